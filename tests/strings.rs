//! `thorp strings`, and the PO files that it reads and writes.

use proptest::prelude::*;
use thorp::{File, Game, Options, Playthrough};

use crate::support::{Folder, project, seeded, snapshot};

const SCRIPT: &str = r#"scene: ford
text: The river is "high" \<today>, and <envoy> says <he/she> will not cross it for <n: a cow/any number of cows>.
text: Back\\slash.\nTwo lines.
mood = 'sour
[mood = "compared"] text: We are <mood>.
Tell(envoy, "A draught.")
Response 1: Wade across.
{
    gift = ChooseYesNo("Give \"<n>\" cows?")
}
Response 2: Wait for the ferry.
needs [gift] "We have nothing to pay with."
[Default] Keep your feet dry. [2]
"#;

const WORLD: &str = "[location.bank]\nname = \"The bank\"\ndescription = \"\"\"\nMud.\n\tReeds.\n\"\"\"\nexits = { north = \"@bank\", ford = \"@bank\" }\n";

fn folder() -> Folder {
    let folder = Folder::with(&[("g/a.osl", SCRIPT), ("g/world.toml", WORLD)]);
    folder.thorp("strings g --language es").ends(0);
    folder
}

fn edit(folder: &Folder, file: &str, old: &str, new: &str) {
    assert!(
        folder.read(file).contains(old),
        "no {old:?} in:\n{}",
        folder.read(file)
    );
    folder.write(file, folder.read(file).replace(old, new));
}

/// One line is kept, one is changed, and one is gone.
fn translated_and_edited() -> Folder {
    let folder = folder();
    for (source, text) in [
        ("Wade across.", "Vadear."),
        ("Wait for the ferry.", "Esperar la \\\"barca\\\"."),
        ("Keep your feet dry.", "Ojo."),
    ] {
        let entry = |text| format!("msgid \"{source}\"\nmsgstr \"{text}\"");
        edit(
            &folder,
            "g/locale/es.po",
            &entry(""),
            &format!("# A note.\n{}", entry(text)),
        );
    }
    edit(&folder, "g/a.osl", "Wade across.", "Wade across now.");
    edit(
        &folder,
        "g/a.osl",
        "[Default] Keep your feet dry. [2]\n",
        "",
    );
    folder.thorp("strings g").ends(0).reports("1 fuzzy");
    folder
}

#[test]
fn an_update_keeps_a_translators_work() {
    let folder = translated_and_edited();
    let written = folder.read("g/locale/es.po");
    snapshot("strings_updated", &written);
    folder.write(
        "g/locale/es.po",
        format!("\u{feff}{}", written.replace('\n', "\r\n")),
    );
    folder.thorp("strings g --language ES").ends(0);
    assert_eq!(folder.read("g/locale/es.po"), written.replace('\n', "\r\n"));
}

#[test]
fn plain_prose_has_no_placeholders() {
    snapshot(
        "strings_plain",
        &folder().thorp("strings g --plain").ends(0).out,
    );
}

#[test]
fn a_language_that_is_not_shipped_gets_the_base_lines_too() {
    let folder = folder();
    folder.thorp("strings g --language fr").ends(0);
    for line in [
        "msgid \"You sit on <self>.\"",
        "msgctxt \"CONTRACTIONS\"",
        "msgctxt \"NUMBERS\"",
    ] {
        assert!(
            folder.read("g/locale/fr.po").contains(line)
                && !folder.read("g/locale/es.po").contains(line),
            "{line}"
        );
    }
    folder
        .thorp("strings g --language ../x")
        .ends(2)
        .reports("write a language's code");
}

#[test]
fn the_base_and_the_starter_game_are_wholly_translated() {
    let folder = Folder::with(&[]);
    folder.thorp("new game").ends(0);
    let shipped = folder.read("game/locale/es.po");
    folder
        .thorp("strings game")
        .ends(0)
        .reports(" 0 untranslated, 0 fuzzy");
    assert_eq!(folder.read("game/locale/es.po"), shipped);
    folder.thorp("check game --deny-warnings").ends(0);
}

#[test]
fn a_damaged_file_is_refused_with_its_line_and_left_as_it_is() {
    let damages = [
        ("msgstr \"Va\ndear\"", "not between two straight quotes"),
        ("msgstr “Vadear”", "not between two straight quotes"),
        ("msgstr[99999999999] \"\"", "no plural entries"),
        ("<<<<<<< HEAD", "not valid in a PO file"),
    ];
    for (damage, cause) in damages {
        let file = format!("\n\nmsgid \"Wade across.\"\n{damage}\n");
        let folder = Folder::with(&[("g/a.osl", SCRIPT), ("g/locale/es.po", &file)]);
        for command in ["strings g", "check g", "run g --language es"] {
            folder
                .thorp(command)
                .ends(1)
                .reports("es.po:4:")
                .reports(cause);
        }
        assert_eq!(folder.read("g/locale/es.po"), file);
    }
}

#[test]
#[ignore = "needs gettext; .ci/run has it"]
fn gettext_takes_the_files_and_gives_them_back() {
    let folder = translated_and_edited();
    let gettext = |line: &str| {
        let words = shlex::split(line).unwrap();
        let ran = std::process::Command::new(&words[0])
            .args(&words[1..])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert!(
            ran.status.success(),
            "{line}: {}",
            String::from_utf8_lossy(&ran.stderr)
        );
    };
    folder.thorp("strings g --language fr").ends(0);
    for file in [
        folder.path("g/locale/es.po"),
        folder.path("g/locale/fr.po"),
        project("catalogue/es.po"),
        project("scripts/starter/locale/es.po"),
    ] {
        gettext(&format!("msgfmt --check -o out.mo {file:?}"));
    }
    let entries = || {
        folder
            .read("g/locale/es.po")
            .lines()
            .filter(|line| !line.starts_with("#. The source was"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    gettext("msgcat --no-wrap -o g/locale/es.po g/locale/es.po");
    let before = entries();
    folder.write("template.pot", folder.read("g/locale/es.po"));
    for tool in [
        "msgcat --width 30 -o g/locale/es.po g/locale/es.po",
        "msgmerge --previous --update g/locale/es.po template.pot",
    ] {
        gettext(tool);
        folder.thorp("strings g --language es").ends(0);
        gettext("msgcat --no-wrap -o g/locale/es.po g/locale/es.po");
        assert_eq!(entries(), before, "{tool}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_file_is_used_or_refused_with_a_place(lines in prop::collection::vec(r##"(msgid "Hi <n>\."|(#~ |#~\| |#, |#: |#)?(msgid |msgstr |msgctxt )?"([<>/:|né ]|\\[é"\\x0n]){0,8}"?)"##, 0..6)) {
        let game = Game::load([File::new("a.osl", "n = 1\ntext: Hi <n>.\n"), File::new("locale/fr.po", lines.join("\n"))]).unwrap();
        match Playthrough::open(&game, Options::default().with_language("fr")) {
            Ok(mut play) => prop_assert!(play.send(thorp::Command::run("a")).unwrap().iter().any(|event| matches!(event, thorp::Event::Text { .. })), "no text"),
            Err(error) => prop_assert_eq!(&error.diagnostics[0].place.as_ref().unwrap().file, "locale/fr.po"),
        }
    }
}
