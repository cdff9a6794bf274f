//! What each command may write over, and what it keeps.

#![cfg(unix)]

use crate::support::{Folder, project};

const OWN: &str = "is one of the game's own files";
const LOADED: &str = "would be loaded";
const GAME: [(&str, &str); 7] = [
    ("g/a.osl", "code: opening\n@start\ngold = 1\n"),
    ("g/deep/Things.DAT", "item_type \"cap\" {}\n"),
    ("g/thorp.toml", "ignore = [\"build\"]\n"),
    ("g/world.toml", "format = 1\n[vars]\ngold = 0\n"),
    ("g/locale/es.po", "# Mine.\n"),
    ("g/tests/day.play", "# Mine.\n"),
    ("g/imported.toml", "# Mine.\n"),
];
const WRITERS: [&str; 4] = [
    "run g --save",
    "play g --json --save",
    "test g --runs 0 --junit",
    "test g --runs 0 --report",
];

fn link(folder: &Folder, name: &str, target: &str) {
    std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
}

fn names_in(folder: &Folder, inner: &str) -> Vec<String> {
    let entries = folder.path(inner).read_dir().unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn no_output_replaces_a_file_of_the_game_under_any_name() {
    let folder = Folder::with(&GAME);
    link(&folder, "link.xml", "g/a.osl");
    link(&folder, "inner", "g/deep");
    std::fs::hard_link(folder.path("g/a.osl"), folder.path("hard.toml")).unwrap();
    let other_names = [
        "link.xml",
        "hard.toml",
        "inner/Things.DAT",
        "inner/../a.osl",
        "g/tests/../world.toml",
    ];
    for path in GAME.map(|(path, _)| path).into_iter().chain(other_names) {
        for writer in WRITERS {
            folder
                .thorp(&format!("{writer} {path}"))
                .ends(1)
                .reports(OWN);
        }
        folder
            .typing("play g", &format!("save {path}\n"))
            .ends(0)
            .reports(OWN);
    }
    folder
        .thorp("run g --world g/world.toml --save g/world.toml")
        .ends(1)
        .reports(OWN);
    for (path, text) in GAME {
        assert_eq!(folder.read(path), text);
    }
}

#[test]
fn no_output_goes_where_the_game_would_load_it() {
    let folder = Folder::with(&GAME);
    std::fs::create_dir(folder.path("g/world")).unwrap();
    link(&folder, "dangling.xml", "g/new.osl");
    link(&folder, "saves", "g/world");
    for path in [
        "g/slot.dat",
        "g/B.OSL",
        "g/locale/fr.po",
        "g/tests/b.play",
        "dangling.xml",
        "saves/s.TOML",
    ] {
        for writer in WRITERS {
            folder
                .thorp(&format!("{writer} {path}"))
                .ends(1)
                .reports(LOADED);
        }
        assert!(!folder.path(path).exists());
    }
    std::fs::create_dir(folder.path("g/build")).unwrap();
    for path in ["g/save.toml", "g/.slot.dat", "g/build/slot.dat", "slot.dat"] {
        folder.thorp(&format!("run g --save {path}")).ends(0);
    }
    folder.thorp("check g").ends(0);
}

#[test]
fn the_worlds_of_failures_stay_out_of_the_starting_world() {
    let folder = Folder::with(&[("g/a.osl", "scene: ford\nResponse 1: Wade.\nx = 1 / 0\n")]);
    folder
        .thorp("test g --runs 1 --failures g/world")
        .ends(1)
        .reports(LOADED);
    assert!(!folder.path("g/world").exists());
}

#[test]
fn a_game_of_one_file_has_that_and_its_translations() {
    let folder = Folder::with(&GAME);
    folder
        .thorp("run g/a.osl --save g/a.osl")
        .ends(1)
        .reports(OWN);
    folder
        .thorp("run g/a.osl --save g/locale/es.po")
        .ends(1)
        .reports(OWN);
    folder
        .thorp("run g/a.osl --save g/locale/fr.po")
        .ends(1)
        .reports(LOADED);
    folder
        .thorp("test g/a.osl --runs 0 --junit g/world.toml")
        .ends(0)
        .reports("kept as g/world.toml.bak");
    assert_eq!(folder.read("g/world.toml.bak"), GAME[3].1);
}

#[test]
fn a_map_replaces_an_earlier_drawing_but_no_picture_that_a_map_names() {
    let map = "[zone.vale]\nkey = \"a\"\n[map]\ngrid = [\"aa\"]\n";
    let folder = Folder::with(&[("g/world.toml", map), ("m/a.osl", "")]);
    for out in ["g/map.png", "g/map.png", "g/Art.png"] {
        folder.thorp(&format!("map g --out {out} --zones")).ends(0);
    }
    let art = std::fs::read(folder.path("g/Art.png")).unwrap();
    folder.write("g/world.toml", format!("{map}detailed = \"./art.png\"\n"));
    link(&folder, "link.svg", "g/Art.png");
    folder.thorp("map g --out g/Art.png").ends(1).reports(OWN);
    folder.thorp("map g --out link.svg").ends(1).reports(OWN);
    folder
        .thorp("map g m --out m/art.png")
        .ends(1)
        .reports(LOADED);
    folder.thorp("run g --save g/Art.png").ends(1).reports(OWN);
    assert_eq!(std::fs::read(folder.path("g/Art.png")).unwrap(), art);
}

#[test]
fn a_save_over_another_file_keeps_it_however_many_slips_follow() {
    let folder = Folder::with(&GAME);
    folder
        .thorp("run g --seed 1 --advance 10years --save s.toml")
        .ends(0);
    let campaign = folder.read("s.toml");
    folder
        .thorp("run g --seed 2 --save s.toml")
        .ends(0)
        .reports("kept as s.toml.bak.\n");
    let first_slip = folder.read("s.toml");
    for _ in 0..2 {
        folder
            .thorp("play g --seed 2 --json --save s.toml")
            .ends(0)
            .reports("kept as s.toml.bak.");
        folder.write("s.toml", &first_slip);
    }
    assert_eq!(folder.read("s.toml.bak"), campaign);
    assert_eq!(folder.read("s.toml.bak.2"), first_slip);
    assert_eq!(
        names_in(&folder, ""),
        ["g", "s.toml", "s.toml.bak", "s.toml.bak.2"]
    );
}

#[test]
fn a_playthrough_replaces_its_own_saves_without_a_backup() {
    let folder = Folder::with(&GAME);
    folder.write("other.toml", "# Somebody else's.\n");
    folder
        .typing("play g --save s.toml", "save\nwait\nsave ./s.toml\nwait\n")
        .ends(0);
    link(&folder, "link.toml", "s.toml");
    folder
        .thorp("run g --world link.toml --advance 1year --save g/../s.toml")
        .ends(0);
    folder
        .typing(
            "play g --world s.toml",
            "save other.toml\nwait\nsave other.toml\nsave s.toml\n",
        )
        .ends(0);
    assert_eq!(folder.read("other.toml.bak"), "# Somebody else's.\n");
    assert_eq!(
        names_in(&folder, ""),
        ["g", "link.toml", "other.toml", "other.toml.bak", "s.toml"]
    );
}

#[test]
fn links_are_written_through_and_never_replaced() {
    let folder = Folder::with(&GAME);
    std::fs::create_dir(folder.path("saves")).unwrap();
    link(&folder, "s.toml", "saves/next.toml");
    link(&folder, "saves/next.toml", "real.toml");
    folder.thorp("run g --save s.toml").ends(0);
    assert!(
        folder.path("s.toml").is_symlink() && folder.read("saves/real.toml").contains("gold = 1")
    );
    link(&folder, "saves/real.toml.bak", "../g/a.osl");
    folder
        .thorp("run g --save s.toml")
        .ends(0)
        .reports("saves/real.toml.bak.2");
    assert_eq!(folder.read("g/a.osl"), GAME[0].1);
    link(&folder, "circle", "circle");
    folder
        .thorp("run g --save circle")
        .ends(1)
        .reports("go round in a circle");
    folder
        .thorp("run g --save missing/")
        .ends(1)
        .reports("is a directory");
}

#[test]
fn a_save_removes_abandoned_drafts_but_not_one_that_is_being_written() {
    let folder = Folder::with(&GAME);
    for name in [".thorp-dead01", ".thorp-live01", ".thorp-notes.txt"] {
        folder.write(name, "half");
    }
    let live = std::fs::File::open(folder.path(".thorp-live01")).unwrap();
    live.lock().unwrap();
    folder.thorp("run g --save s.toml").ends(0);
    assert_eq!(
        names_in(&folder, ""),
        [".thorp-live01", ".thorp-notes.txt", "g", "s.toml"]
    );
}

#[test]
fn tests_that_cannot_run_leave_a_failing_junit_file() {
    for (path, fault) in [
        ("g/a.osl", &b"gold = (\n"[..]),
        ("g/tests/day.play", b"\xff"),
    ] {
        let folder = Folder::with(&[GAME[0]]);
        folder.thorp("test g --runs 1 --junit j.xml").ends(0);
        assert!(folder.read("j.xml").contains("failures=\"0\""));
        folder.write(path, fault);
        folder.thorp("test g --runs 1 --junit j.xml").ends(1);
        let junit = folder.read("j.xml");
        assert!(
            junit.contains("failures=\"1\"") && junit.contains(path),
            "{junit}"
        );
        folder
            .thorp(&format!("test g --junit {path}"))
            .ends(1)
            .reports(OWN);
    }
}

#[test]
fn strings_and_import_replace_no_file_that_they_have_not_read() {
    let folder = Folder::with(&GAME);
    folder.write("g/thorp.toml", "ignore = [\"locale\", \"world\"]\n");
    folder
        .thorp("strings g --language es")
        .ends(1)
        .reports("under `ignore`");
    assert_eq!(folder.read("g/locale/es.po"), "# Mine.\n");
    link(&folder, "mud", project("tests/mudlib").to_str().unwrap());
    folder.write("h/thorp.toml", "ignore = [\"world\", \"world.toml\"]\n");
    folder
        .thorp("import lpc mud/d --mudlib mud --out h")
        .ends(1)
        .reports("under `ignore`");
    assert_eq!(names_in(&folder, "h"), ["thorp.toml"]);
}
