//! Files as people really save and type them give the same play and the same save as clean ones.

use crate::support::{Folder, game, new_world};

const SCRIPT: &str = "scene: scene_Ford\nford, left, [.cattle >= 5 AND Season <> 'Storm]\nx = .cattle - 1\nwho = \"café\"\n\
                      text: <who>:<x>:<.chief>\nResponse 1: Wade.\n{\n    [ChooseYesNo(\"Sure?\")] x = 1\n}\n";
const WORLD: &str = "[clock]\nseason = \"Fire\"\n[vars]\nourClan = \"@elk\"\n[clan.elk]\ncattle = 9\ndebt = -2\nchief = \"@asa\"\n\
                     motto = \"\"\"one\ntwo\"\"\"\n[person.asa]\nname = \"Asa’s\"\nbold = true\n";

fn play(retype: impl Fn(&str) -> Vec<u8>) -> (String, String) {
    let folder = Folder::with(&[]);
    for (name, text) in [
        ("g/a.osl", SCRIPT),
        ("g/world.toml", WORLD),
        ("g/thorp.toml", "[deck]\nrepeat_after = \"1year\"\n"),
    ] {
        folder.write(name, retype(text));
    }
    (
        folder
            .thorp("run g --script scene_Ford --seed 1 --choose 1 --save w.toml")
            .ends(3)
            .out,
        folder.read("w.toml"),
    )
}

fn curly(text: &str) -> String {
    let text = text.replace("\"\"\"", "'''");
    let pieces = text
        .split('"')
        .zip(["“", "”"].into_iter().cycle())
        .flat_map(|(piece, quote)| [piece, quote]);
    pieces
        .collect::<String>()
        .trim_end_matches('“')
        .replace("'Storm", "‘Storm")
        .replace(">=", "≥")
        .replace('-', "–")
}

#[test]
fn encodings_line_ends_and_typography_change_nothing() {
    let clean = play(|text| text.into());
    assert_eq!(
        play(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
        clean
    );
    assert_eq!(
        play(|text| text.replace('\n', "\r").trim_end().into()),
        clean
    );
    assert_eq!(
        play(|text| format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()),
        clean
    );
    assert_eq!(play(|text| text.replace(' ', "\u{a0}").into()), clean);
    assert_eq!(play(|text| curly(text).into()), clean);
}

#[test]
fn letter_case_and_normal_form_change_only_the_spelling() {
    let shout = |text: &str| text.to_uppercase().replace('É', "E\u{301}").into();
    assert_eq!(
        play(shout).0.replace("E\u{301}", "É").to_lowercase(),
        play(|text| text.into()).0.to_lowercase()
    );
}

#[test]
fn a_file_in_another_encoding_is_refused_at_its_first_odd_character() {
    let folder = Folder::with(&[]);
    folder.write("a.osl", b"x = 1\ntext: caf\xe9\n");
    folder
        .thorp("run a.osl")
        .ends(1)
        .reports("a.osl:2:10")
        .reports("UTF-8");
}

#[test]
fn what_came_along_with_pasted_text_is_named() {
    let folder = Folder::with(&[
        ("a.osl", "\u{1b}[32m# Green\n"),
        ("g/world.toml", "```toml\n[vars]\n```\n"),
    ]);
    folder
        .thorp("check a.osl")
        .ends(1)
        .reports("a terminal's colour code");
    folder.thorp("check g").ends(1).reports("a Markdown fence");
}

#[test]
fn a_world_may_be_typed_loosely() {
    let save = |world: &str| {
        new_world(&game(&[("world.toml", world)]), 1)
            .save()
            .unwrap()
    };
    let clean = "# Hers.\n[clock]\nhour = 7\nday = 2\n[person.\"Åsa\"]\nat = \"@hall\"\n\"mód\" = 0.05\n[location.hall]\n";
    let slips = [
        ("= 7", "= 07"),
        ("= 2", "= 2.0"),
        ("\"Åsa\"", "Åsa"),
        ("\"mód\"", "mód"),
        ("@hall", " @hall "),
        ("[person", "\u{feff}[person"),
        ("]\n", "]\u{200b}\n"),
        ("\n", "\u{2028}"),
    ];
    for (tidy, typed) in slips {
        assert_eq!(save(&clean.replace(tidy, typed)), save(clean), "{typed}");
    }
}

#[test]
fn quotes_that_do_not_match_are_named() {
    for world in ["[vars]\nmotto = “Onward\"\n", "[vars]\nmotto = \"Onward”\n"] {
        Folder::with(&[("g/world.toml", world)])
            .thorp("check g")
            .ends(1)
            .reports("a curly one");
    }
}

#[test]
fn a_capital_does_not_change_a_plural() {
    let world = "[person.player]\nat = \"@yard\"\n[location.yard]\nclones = { goose = 2 }\n";
    let folder = Folder::with(&[
        ("g/a.dat", "npc_type \"Goose\" {}"),
        ("g/world.toml", world),
    ]);
    assert!(
        folder
            .typing("play g", "")
            .ends(0)
            .out
            .contains("Two Geese")
    );
}
