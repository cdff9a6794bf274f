//! What `thorp export` takes in and leaves out. `web/tests` plays its page.

use std::io::Read;

use base64::Engine;
use serde_json::Value;

use crate::support::{Folder, project, thorp_in};

const STORY: &str = "scene: door\nhall\ntext: A door.\n";
const TITLE: (&str, &str) = ("g/thorp.toml", "[game]\ntitle = \"Door\"\n");

/// What a page carries of its game.
fn edition(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn unpacked(edition: &Value) -> String {
    let packed = edition["packed"].as_str().unwrap();
    let packed = base64::engine::general_purpose::STANDARD
        .decode(packed)
        .unwrap();
    let mut text = String::new();
    flate2::read::GzDecoder::new(&*packed)
        .read_to_string(&mut text)
        .unwrap();
    text
}

fn each(list: &Value, field: &str) -> Vec<String> {
    let items = list.as_array().unwrap().iter();
    items
        .map(|item| item[field].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn tests_notes_and_the_writers_paths_stay_behind() {
    let folder = Folder::with(&[
        TITLE,
        (
            "g/a.osl",
            "code: check\n@test\n# secret\nexpect [1]\n\nscene: door\ntext: A door.\n",
        ),
        (
            "g/tests/rules.osl",
            "# secret\ncode: rules\n@test\nexpect [\"secret\"]\n",
        ),
        ("g/tests/won.play", "> secret\n"),
        ("g/notes.txt", "secret"),
        ("g/sketch.png", "secret"),
        ("g/assets/notes.txt", "secret"),
        ("g/assets/.hidden.svg", "secret"),
        ("g/assets/other.css", "secret"),
    ]);
    let path = folder.path("g").display().to_string();
    folder
        .thorp(&format!("export '{path}' --out g.html"))
        .ends(0);
    let page = folder.read("g.html");
    let edition = edition(&page);
    assert_eq!(each(&edition["files"], "path"), ["a.osl", "thorp.toml"]);
    assert_eq!(each(&edition["assets"], "name"), [""; 0]);
    assert_eq!(
        unpacked(&edition),
        format!("\n\n\n\n\nscene: door\ntext: A door.\n{}", TITLE.1)
    );
    assert!(!page.contains(&path));
}

#[test]
fn a_game_with_errors_is_not_exported() {
    for (file, text, cause) in [
        ("g/a.osl", "goto nowhere\n", "nowhere"),
        ("g/locale/fr.po", "msgid \"open\n", "fr.po"),
        (
            "g/thorp.toml",
            "[game]\nlanguage = \"French\"\n",
            "a language's code",
        ),
        (
            "g/thorp.toml",
            "[game]\ntitel = \"Door\"\n",
            "did you mean `title`",
        ),
    ] {
        let folder = Folder::with(&[("g/b.osl", STORY), (file, text)]);
        folder.thorp("export g --out site").ends(1).reports(cause);
        assert!(!folder.path("site").exists());
    }
}

#[test]
fn a_folder_has_the_assets_as_files_and_a_mods_take_their_place() {
    let folder = Folder::with(&[
        TITLE,
        ("g/a.osl", STORY),
        ("g/assets/hall.svg", "old"),
        ("g/assets/tunes/jig.mp3", "jig"),
        ("m/b.osl", "var more = 1\n"),
        ("m/assets/hall.svg", "new"),
    ]);
    folder
        .thorp("export g m --out site/g")
        .ends(0)
        .reports("site/g/index.html");
    assert_eq!(folder.read("site/g/assets/hall.svg"), "new");
    assert_eq!(folder.read("site/g/assets/tunes/jig.mp3"), "jig");
    let edition = edition(&folder.read("site/g/index.html"));
    assert_eq!(
        each(&edition["assets"], "name"),
        ["tunes/jig.mp3", "hall.svg"]
    );
    assert_eq!(edition["assets"][0]["data"], Value::Null);
}

#[test]
fn an_export_does_not_write_over_a_games_own_assets() {
    let folder = Folder::with(&[
        ("g/a.osl", STORY),
        ("g/assets/hall.svg", "old"),
        ("m/b.osl", "var more = 1\n"),
        ("m/assets/hall.svg", "new"),
    ]);
    for out in ["g", "g/.", "g/assets/site"] {
        folder
            .thorp(&format!("export g m --out {out}"))
            .ends(1)
            .reports("own assets");
    }
    assert_eq!(folder.read("g/assets/hall.svg"), "old");
}

#[cfg(unix)]
#[test]
fn no_file_outside_the_game_is_taken_in() {
    let folder = Folder::with(&[
        TITLE,
        ("g/a.osl", STORY),
        ("g/assets/a.svg", ""),
        ("private/key.svg", "secret"),
    ]);
    let link = |to, name| std::os::unix::fs::symlink(folder.path(to), folder.path(name)).unwrap();
    link("private", "g/assets/more");
    folder.thorp("export g --out g.html").ends(0);
    assert_eq!(
        each(&edition(&folder.read("g.html"))["assets"], "name"),
        ["a.svg"]
    );
    link("private/key.svg", "g/assets/hall.svg");
    folder
        .thorp("export g --out h.html")
        .ends(1)
        .reports("not a file inside the game's folder");
    assert!(!folder.path("h.html").exists());
}

#[test]
fn check_names_each_missing_asset_once_there_is_a_folder_for_them() {
    let script =
        "scene: door\nhall\nmusic: \"Jig.MP3\"\nmusic: \"\"\nsound: \"hall\"\npicture: \"jig\"\n";
    let world = "[person.asa]\nportrait = \"faces/asa\"\n";
    let folder = Folder::with(&[("g/a.osl", script), ("g/world.toml", world)]);
    folder.thorp("check g --deny-warnings").ends(0);
    folder.write("g/assets/HALL.webp", "");
    folder.write("g/assets/jig.mp3", "");
    folder
        .thorp("check g")
        .reports("no sound \"hall\"")
        .reports("no picture \"jig\"")
        .reports("no picture \"faces/asa\"")
        .reports("world.toml:2")
        .reports("3 warnings");
}

#[test]
fn compat_notices_a_title_that_would_lose_the_players_saves() {
    let folder = Folder::with(&[TITLE, ("g/a.osl", STORY), ("h/a.osl", STORY)]);
    folder.write("h/thorp.toml", "[game]\ntitle = \"Gate\"\n");
    assert!(
        folder
            .thorp("compat g h")
            .ends(1)
            .out
            .contains("id = \"Door\"")
    );
    folder.write("h/thorp.toml", "[game]\ntitle = \"Gate\"\nid = \"Door\"\n");
    folder.thorp("compat g h").ends(0);
}

#[test]
fn the_valley_without_its_assets_is_within_two_and_a_half_megabytes() {
    let folder = Folder::with(&[]);
    let out = folder.path("site").display().to_string();
    thorp_in(
        &project(""),
        &format!("export scripts/valley --out '{out}'"),
        "",
    )
    .ends(0);
    assert!(folder.read("site/index.html").len() <= 2_500_000);
}
