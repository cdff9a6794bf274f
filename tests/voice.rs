//! What `thorp strings` does for actors and editors: counts, sheets and ids.

use crate::support::Folder;

const WORLD: (&str, &str) = ("g/world.toml", "[person.zoe]\nname = \"Zoë\"\n");

fn ids_in(text: &str) -> Vec<&str> {
    let tags = text.split(" @line_").skip(1);
    tags.map(|rest| &rest[..10]).collect()
}

#[test]
fn plain_keeps_alternatives_apart() {
    let lines = [
        ("<one/two><three/four>", "one two three four"),
        ("<un/re>do it", "undo redo it"),
        ("a <cow/bull><n: /s>.", "a cow bull bulls."),
        ("Go<n: , softly/ loudly>.", "Go, softly loudly."),
        ("<very /quite >good", "very quite good"),
        ("<a/b<c/d>> *now*", "a bc bd now"),
    ];
    for (typed, plain) in lines {
        let folder = Folder::with(&[
            ("g/a.osl", &format!("text: {typed}\n")),
            ("g/thorp.toml", "[prose]\nemphasis = true\n"),
        ]);
        let printed = folder.thorp("strings g --plain").ends(0).out;
        assert_eq!(printed.lines().next(), Some(plain));
    }
}

#[test]
fn a_sheet_has_each_line_once_and_no_formula() {
    let script = "scene: one\nsay zoe @sly @low @line_a: =1+1, she said.\nsay \"-x\": …\n\
        Response @rude: \"No.\"\n    text: <If(zoe, \"Yes\", \"No\")>\n    x = ChooseYesNo(\"Is\\nit?\")\n\
        Response: @home\n";
    let folder = Folder::with(&[WORLD, ("g/a.osl", script)]);
    folder.thorp("strings g --csv lines.csv").ends(0);
    let rows = [
        "\u{feff}id,script,speaker,tags,text,file,line",
        "line_a,one,Zoë,sly low,\"'=1+1, she said.\",g/a.osl,2",
        ",one,'-x,,…,g/a.osl,3",
        ",one,,rude,\"\"\"No.\"\"\",g/a.osl,4",
        ",one,,,\"<If(zoe, \"\"Yes\"\", \"\"No\"\")>\",g/a.osl,5",
        ",one,,,\"Is\nit?\",g/a.osl,6",
        ",one,,,'@home,g/a.osl,7",
    ];
    assert_eq!(folder.read("lines.csv"), rows.join("\r\n") + "\r\n");
    folder.thorp("strings g --csv g/a.osl").ends(1);
    assert_eq!(folder.read("g/a.osl"), script);
}

#[test]
fn adding_ids_changes_nothing_else() {
    let script = "\u{feff}# say zoe: no\r\nsay zoe :  A: b. \n[zoe] say \"a: b\"@x:\r\ntext: C\r\n\
        say zoe @Line_kept: D";
    let catalogue = "prop_type \"bell\" { action \"ring\" { do {\nsay actor: Ding.\n} } }\n\
        prop_type \"gong\" extends \"bell\" {}\n";
    let folder = Folder::with(&[WORLD, ("g/a.osl", script), ("g/a.dat", catalogue)]);
    folder.thorp("strings g --add-ids --csv lines.csv").ends(0);
    for (name, original, count) in [("g/a.osl", script, 2), ("g/a.dat", catalogue, 1)] {
        let tagged = folder.read(name);
        assert_eq!(ids_in(&tagged).len(), count);
        let mut untagged = tagged.clone();
        for id in ids_in(&tagged) {
            untagged = untagged.replace(&format!(" @line_{id}"), "");
        }
        assert_eq!(untagged, original);
        assert!(folder.read("lines.csv").contains(ids_in(&tagged)[0]));
        folder.thorp("strings g --add-ids").ends(0);
        assert_eq!(folder.read(name), tagged);
    }
}

#[test]
fn a_deleted_line_s_id_does_not_come_back() {
    let folder = Folder::with(&[WORLD]);
    let tagged = || {
        folder.write("g/a.osl", "say zoe: Yes.\n");
        folder.thorp("strings g --add-ids").ends(0);
        folder.read("g/a.osl")
    };
    assert_ne!(tagged(), tagged());
}

#[test]
fn lines_keep_their_translations_when_they_get_ids() {
    let script = "say zoe: Yes.\nsay zoe: Yes.\nsay zoe: No.\ntext: No.\n";
    let translation = "#: a.osl:1\nmsgid \"Yes.\"\nmsgstr \"Sí.\"\n\n\
        #: a.osl:3\nmsgid \"No.\"\nmsgstr \"Nunca.\"\n";
    let folder = Folder::with(&[WORLD, ("g/a.osl", script), ("g/locale/es.po", translation)]);
    for command in ["strings g --add-ids", "strings g", "strings g"] {
        folder.thorp(command).ends(0);
        let ran = folder.thorp("run g --script a --language es").ends(0);
        ran.prints("Zoë: Sí.\nZoë: Sí.\nZoë: Nunca.\nNunca.\n");
    }
    let updated = folder.read("g/locale/es.po");
    assert_eq!(updated.matches("msgctxt \"line_").count(), 3);
    assert!(!updated.contains("#~"), "{updated}");
}

#[test]
fn a_save_keeps_its_place_and_its_memories_when_lines_get_ids() {
    let twin = "Response: Ask.\nonce say zoe: Yes.\nin turn {\nsay zoe: So.\nsay zoe: So.\n\
        say zoe: Done.\n}\nask again\n";
    let script = format!("scene: talk\n{twin}{twin}Response: Go.\n");
    let folder = Folder::with(&[WORLD, ("g/a.osl", &script)]);
    let begun = folder.typing("run g --script talk --seed 1 --save s.toml", "2\n");
    begun.ends(3);
    let go_on = || {
        folder
            .typing("run g --world s.toml", "2\n2\n1\n3\n")
            .ends(0)
    };
    let before = go_on();
    folder.thorp("strings g --add-ids").ends(0);
    assert_eq!(go_on(), before);
}

#[test]
fn the_lines_of_a_test_are_not_given_to_actors() {
    let script = "scene: s\ntext: Heard.\ncode: t\n@test\ntext: Unheard.\n";
    let folder = Folder::with(&[("g/a.osl", script)]);
    folder.thorp("strings g --csv lines.csv").ends(0);
    let sheet = folder.read("lines.csv");
    assert!(sheet.contains("Heard."), "{sheet}");
    assert!(!sheet.contains("Unheard."), "{sheet}");
}
