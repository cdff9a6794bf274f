//! The `ignore` of thorp.toml, for each reader of a game.

use crate::support::editor::Editor;
use crate::support::{Folder, game, new_world, said, snapshot};

const SCRIPT: &str = "code: go\n@start\ntext: Fine.\n";

#[test]
fn another_programs_file_gets_one_error_whose_hint_mends_it() {
    let mut errors = String::new();
    for content in [
        "\0\u{1} packed",
        "width = 3\nheight = 4\n",
        "{\"width\": 3}\n",
    ] {
        let folder = Folder::with(&[("g/a.osl", SCRIPT), ("g/build/engine.dat", content)]);
        errors += &folder.thorp("check g").ends(1).err;
        folder.write("g/thorp.toml", "ignore = [\"build/engine.dat\"]");
        folder.thorp("run g").ends(0).prints("Fine.\n");
    }
    snapshot("foreign_files", &errors);
    let slip = Folder::with(&[("g/a.dat", "item_type \"cap\" {")])
        .thorp("check g")
        .ends(1);
    assert!(!slip.err.contains("ignore"), "{}", slip.err);
}

#[test]
fn it_covers_whole_names_in_its_own_folder() {
    let folder = Folder::with(&[
        ("g/thorp.toml", "ignore = [\"./Build/\", 'tests\\old']"),
        ("g/build/deep/b.osl", "text: ("),
        ("g/build/c.osl", "gold = ("),
        ("g/tests/old/day.play", "> wait\nNot so.\n"),
        ("g/builder/a.osl", SCRIPT),
        ("m/build/a.osl", "code: more\n@start\ntext: More.\n"),
    ]);
    folder.thorp("run g m").ends(0).prints("Fine.\nMore.\n");
    folder
        .thorp("test g --runs 1")
        .ends(0)
        .reports("0 transcripts");
    folder
        .thorp("check g g/build/c.osl")
        .ends(1)
        .reports("c.osl:1");
}

#[test]
fn a_path_that_cannot_be_meant_is_refused_with_its_place() {
    for (value, cause) in [
        ("\"build\"", "must be a list"),
        ("[3]", "must be text"),
        ("[\"../x\"]", "inside the game's folder"),
        ("[\".\"]", "inside the game's folder"),
        ("[\"*.dat\"]", "no patterns"),
        ("[\"thorp.toml\"]", "cannot ignore itself"),
    ] {
        let folder = Folder::with(&[
            ("g/a.osl", SCRIPT),
            ("g/thorp.toml", &format!("ignore = {value}")),
        ]);
        folder
            .thorp("check g")
            .ends(1)
            .reports(cause)
            .reports("thorp.toml:1:");
    }
}

#[test]
fn a_host_may_hand_over_ignored_files() {
    let game = game(&[
        ("a.osl", SCRIPT),
        ("build/x.dat", "\0"),
        ("thorp.toml", "ignore = [\"build\"]"),
    ]);
    assert_eq!(
        said(&new_world(&game, 1).send(thorp::Command::resume()).unwrap()),
        ["Fine."]
    );
}

#[test]
fn an_editor_passes_over_them_even_when_they_are_open() {
    let mut editor = Editor::on(&[
        ("a.osl", SCRIPT),
        ("build/a.osl", SCRIPT),
        ("thorp.toml", "ignore = [\"build\"]"),
    ]);
    editor.open("a.osl");
    editor.open("build/a.osl");
    assert_eq!(editor.marks(), [""; 0]);
    editor.folder.write("thorp.toml", "");
    editor.open("a.osl");
    assert_eq!(editor.marks(), ["build/a.osl:1 go"]);
}
