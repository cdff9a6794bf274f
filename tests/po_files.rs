//! PO files as other tools leave them.

use crate::support::Folder;

const SCRIPT: &str = "text: The ford is deep.\ntext: The hill is steep.\n";

#[test]
fn what_has_not_changed_keeps_its_lines() {
    let folder = Folder::with(&[("g/a.osl", SCRIPT)]);
    folder.thorp("strings g --language sr@latin").ends(0);
    let wrapped = "#, fuzzy\n#| msgid \"The ford is wide.\"\nmsgid \"\"\n\"The ford \"\n\"is deep.\"\n\
        msgstr \"\"\n\"Gaz je \"\n\"dubok.\"\n";
    let plural =
        "#~ msgid \"ox\"\n#~ msgid_plural \"oxen\"\n#~ msgstr[0] \"vo\"\n#~ msgstr[1] \"vola\"\n";
    let path = "g/locale/sr@latin.po";
    let edited = folder
        .read(path)
        .replace("msgid \"The ford is deep.\"\nmsgstr \"\"\n", wrapped)
        .replace(
            "steep.\"\nmsgstr \"\"",
            "steep.\"\nmsgstr \"\\305\\240\\xc4\\x8d \\\\\\\\303\"",
        )
        + "\n"
        + plural;
    folder.write(path, &edited);
    folder.thorp("strings g").ends(0);
    assert_eq!(folder.read(path), edited);
    folder
        .thorp("run g --script a --seed 1 --language sr_RS@latin")
        .prints("The ford is deep.\nŠč \\303\n");

    folder.write("g/a.osl", format!("\n{SCRIPT}"));
    folder.thorp("strings g").ends(0);
    assert!(
        folder
            .read(path)
            .contains(&format!("#: a.osl:2\n{wrapped}"))
    );
}

#[test]
fn a_template_follows_the_game_and_lists_what_is_translated_apart() {
    let folder = Folder::with(&[("g/a.osl", SCRIPT)]);
    folder.thorp("strings g").ends(0);
    let entry = "msgctxt \"a\"\nmsgid \"The hill is steep.\"\n";
    folder.write("g/locale/de.po", format!("{entry}msgstr \"Steil.\"\n"));
    folder.write("g/a.osl", SCRIPT.replace("deep", "dry"));
    folder.thorp("strings g --language de").ends(0);
    let template = folder.read("g/locale/template.pot");
    assert!(template.contains("is dry") && !template.contains("is deep"));
    assert!(template.contains(entry), "{template}");
    assert_eq!(folder.read("g/locale/de.po").matches("is steep").count(), 1);
}
