//! `thorp import lpc`, on the small mudlib in tests/mudlib and on files that are made to be wrong.

use proptest::prelude::*;

use crate::support::{Folder, project, seeded, snapshot};

const IMPORT: &str = "import lpc mud/d --mudlib mud --out game";

fn with_mudlib() -> Folder {
    let (folder, root) = (Folder::with(&[]), project("tests/mudlib"));
    for entry in walkdir::WalkDir::new(&root)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
    {
        let name = entry.path().strip_prefix(&root).unwrap().display();
        folder.write(&format!("mud/{name}"), std::fs::read(entry.path()).unwrap());
    }
    folder
}

fn room(setup: &str) -> String {
    format!("inherit \"/std/room\";\nvoid setup() {{\n{setup}\n}}\n")
}

fn files_of_game(folder: &Folder) -> Vec<(String, String)> {
    let entries = walkdir::WalkDir::new(folder.path("game"))
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        (
            entry.file_name().display().to_string(),
            std::fs::read_to_string(entry.path()).unwrap(),
        )
    };
    entries
        .filter(|entry| entry.path().is_file())
        .map(read)
        .collect()
}

#[test]
fn each_family_of_mudlibs_is_converted() {
    for area in ["fen", "keep", "pass", "croft", "slips"] {
        let folder = with_mudlib();
        let report = folder
            .thorp(&format!("import lpc mud/d/{area} --mudlib mud --out game"))
            .ends(0)
            .out;
        let files = files_of_game(&folder)
            .into_iter()
            .filter(|(name, _)| name != "imported.toml");
        snapshot(
            &format!("import_{area}"),
            &files.fold(report, |all, (name, text)| {
                format!("{all}\n==== {name}\n{text}")
            }),
        );
        folder.thorp("check game").ends(0);
    }
}

#[test]
fn the_result_can_be_walked_and_its_text_stays_text() {
    let folder = with_mudlib();
    folder
        .thorp("import lpc mud/d/fen --mudlib mud --out game")
        .ends(0);
    snapshot(
        "import_walk",
        &folder.dialogue(
            "game",
            &["look at tally", "n", "sit on the settle", "look at eels"],
        ),
    );
}

#[test]
fn importing_again_adds_only_what_is_new() {
    let hut = |more: &str| {
        room(&format!(
            r#"set_short("Hut"); add_item("stool", "Low."); add_item("net", "Torn."); add_exit("out", "/d/mere/bank"); {more}"#
        ))
    };
    let folder = Folder::with(&[
        ("mud/d/mere/hut.c", &hut("")),
        ("mud/d/mere/bank.c", &room(r#"set_short("Bank");"#)),
    ]);
    folder.thorp(IMPORT).ends(0);
    let first = files_of_game(&folder);
    assert!(
        folder
            .thorp(IMPORT)
            .ends(0)
            .out
            .starts_with("Read 2 rooms, and found nothing new.")
    );
    assert_eq!(files_of_game(&folder), first);

    let world = folder
        .read("game/world/mere.toml")
        .replace("\"Hut\"", "\"Eel hut\" # mine");
    let kept = world
        .lines()
        .filter(|line| !line.contains("stool") && !line.starts_with("exits"));
    folder.write(
        "game/world/mere.toml",
        kept.flat_map(|line| [line, "\r\n"]).collect::<String>(),
    );
    let edited = files_of_game(&folder);
    folder.thorp(IMPORT).ends(0);
    assert_eq!(files_of_game(&folder), edited);

    folder.write(
        "mud/d/mere/hut.c",
        hut(r#"add_item("bed", "Damp."); add_exit("up", "/d/hill/top");"#),
    );
    folder.write("mud/d/hill/top.c", room(r#"set_short("Top");"#));
    folder.thorp(IMPORT).ends(0);
    let world = folder.read("game/world/mere.toml");
    assert_eq!(world.matches('\n').count(), world.matches("\r\n").count());
    snapshot("import_again", &world.replace('\r', ""));
}

#[test]
fn the_encoding_and_the_language_are_chosen() {
    let folder = Folder::with(&[("mud/d/sur/.lang.es.h", "#define _SHORT \"Plaza\"")]);
    folder.write("mud/d/sur/plaza.c", b"#include <language.h>\r\ninherit \"/lib/room\";\r\nvoid setup() { set_short(_SHORT); set_long(\"Ca\xf1as.\"); }");
    let report = folder.thorp(&format!("{IMPORT} --language es")).ends(0).out;
    assert!(
        report.contains(
            "plaza.c:3: `set_long` is left out: this text is not UTF-8; name its encoding"
        ),
        "{report}"
    );
    folder
        .thorp(&format!("{IMPORT} --language es --encoding latin-1"))
        .ends(0);
    assert_eq!(
        folder
            .dialogue("game", &[])
            .lines()
            .take(2)
            .collect::<Vec<_>>(),
        ["Plaza", "Cañas."]
    );
    folder
        .thorp(&format!("{IMPORT} --encoding runic"))
        .ends(2)
        .reports("no encoding has this name");
}

#[test]
fn what_runs_away_is_refused_by_name() {
    let doubling: String = (1..60)
        .map(|n| format!("#define M{n} M{0} M{0}\n", n - 1))
        .collect();
    let brackets = format!("set_long({}1{});", "(".repeat(5000), ")".repeat(5000));
    let rooms = [
        ("circle", "#include \"a.h\"".to_owned()),
        (
            "doubling",
            format!("#define M0 \"x\"\n{doubling}set_long(M59);"),
        ),
        (
            "itself",
            "#define HERE THERE\n#define THERE HERE\nset_long(HERE);".to_owned(),
        ),
        ("brackets", brackets),
        ("growth", "string s = \"x\"; while (1) s += s;".to_owned()),
        ("recursion", "setup();".to_owned()),
    ];
    let folder = Folder::with(&[
        ("mud/d/pit/a.h", "#include \"b.h\""),
        ("mud/d/pit/b.h", "#include \"a.h\""),
    ]);
    for (name, setup) in rooms {
        folder.write(
            &format!("mud/d/pit/{name}.c"),
            room(&format!("set_short(\"{name}\");\n{setup}")),
        );
    }
    snapshot("import_runaways", &folder.thorp(IMPORT).ends(0).out);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_named_folders_is_read() {
    let setup = "#include \"../../../private/key.h\"\n#include \"/../private/key.h\"\n#include \"link.h\"\nset_short(KEY);";
    let folder = Folder::with(&[
        ("private/key.h", "#define KEY \"Hidden\""),
        ("mud/d/pit/cell.c", &room(setup)),
    ]);
    folder.write("private/vault.c", room("set_short(\"Hidden\");"));
    std::os::unix::fs::symlink(
        folder.path("private/key.h"),
        folder.path("mud/d/pit/link.h"),
    )
    .unwrap();
    std::os::unix::fs::symlink(
        folder.path("private/vault.c"),
        folder.path("mud/d/pit/vault.c"),
    )
    .unwrap();
    assert_eq!(
        folder
            .thorp(IMPORT)
            .ends(0)
            .out
            .matches("is outside the mudlib")
            .count(),
        4
    );
    assert!(!folder.read("game/world/pit.toml").contains("Hidden"));
    folder
        .thorp("import lpc private --mudlib mud --out game")
        .ends(1)
        .reports("private is outside the mudlib");
    folder.thorp(&format!("{IMPORT} --include private")).ends(0);
    assert!(folder.read("game/world/pit.toml").contains("Hidden"));
}

#[test]
fn ids_keep_clear_of_each_other_and_of_the_game() {
    let folder = Folder::with(&[("game/rules.osl", "code: opening\n@start\nwood = 1\n")]);
    for file in ["wood/a-b", "wood/a_b", "2nd floor/x", "player/x"] {
        folder.write(
            &format!("mud/d/{file}.c"),
            room("set_short(\"Here\"); add_clone(\"/npc/statue\");"),
        );
    }
    snapshot(
        "import_ids",
        &(folder.thorp(IMPORT).ends(0).out + &folder.read("game/imported.toml")),
    );
    folder.thorp("check game").ends(0);
}

#[test]
fn nothing_is_written_without_rooms_or_into_a_broken_game() {
    let folder = Folder::with(&[("mud/d/pit/notes.c", "int x;")]);
    folder.thorp(IMPORT).ends(1).reports("holds no rooms");
    assert!(!folder.path("game").exists());
    folder.write("mud/d/pit/hall.c", room("set_short(\"Hall\");"));
    folder.write("game/world.toml", "[vars]\nchief = \"@nobody\"\n");
    folder.thorp(IMPORT).ends(1).reports("refers to nothing");
    assert_eq!(files_of_game(&folder).len(), 1);
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn damaged_rooms_never_stop_the_rest(cuts in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, "[(){}\"#@\\\\;:,é\n]{0,2}"), 150)) {
        let sources = ["fen/rooms/causeway", "keep/hall", "pass/col", "croft/byre", "slips/cellar"];
        let folder = with_mudlib();
        folder.write("mud/d/sound/lane.c", room("set_short(\"Lane\");"));
        for (nth, (at, length, new)) in cuts.iter().enumerate() {
            let name = sources[nth % sources.len()];
            let mut text = folder.read(&format!("mud/d/{name}.c"));
            let start = at.index(text.len());
            text.replace_range(start..text.len().min(start + length), new);
            folder.write(&format!("mud/d/{name}{nth}.c"), text);
        }
        folder.thorp(IMPORT).ends(0);
        prop_assert!(folder.read("game/world/sound.toml").contains("\"Lane\""));
    }
}
