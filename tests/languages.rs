//! Languages that are unlike English: in their cases, their scripts and their order of words.

use crate::support::{Folder, project, snapshot, thorp_in};

const WORLD: &str = "[person.player]\nat = '@hall'\n[location.hall]\n\
    props = [{ type = 'stool' }]\n[item.bin]\ntype = 'bin'\nat = '@hall'\n[item.coin]\ntype = 'coin'\nat = '@hall'\n";
const THINGS: &str = "prop_type \"stool\" {\nSHORT \"stool\"\naction \"perch\" { ME \"Perched.\" }\n}\n\
    item_type \"bin\" {\nSHORT \"bin\"\nfeature \"container\" {}\n}\nitem_type \"coin\" { SHORT \"coin\" }\n";

fn translated(language: &str, script: &str, entries: &[[&str; 3]]) -> Folder {
    let mut file = String::new();
    for [context, source, text] in entries {
        if !context.is_empty() {
            file += &format!("msgctxt \"{context}\"\n");
        }
        file += &format!("msgid \"{source}\"\nmsgstr \"{text}\"\n\n");
    }
    Folder::with(&[
        ("g/a.osl", script),
        ("g/world.toml", WORLD),
        ("g/a.dat", THINGS),
        (&format!("g/locale/{language}.po"), &file),
    ])
}

#[test]
fn the_starter_game_declines_its_nouns_in_german_and_russian() {
    let games = [
        (
            "de",
            "setz dich auf den Stuhl\nsteh auf\nbetrachte den hölzernen Stuhl\nden Kamin anzünden\n\
             norden\nklopf an den Bienenkorb\n2\n2 Tage warten\nstatus\n",
        ),
        (
            "ru",
            "сесть на стул\nвстать\nосмотреть деревянный стул\nразжечь камин\nсевер\n\
             осмотреть пасеку\nпостучать по пасеке\n1\nждать 2 дня\nстатус\n",
        ),
    ];
    for (language, typed) in games {
        let arguments = format!("play scripts/starter --seed 1 --language {language}");
        let ran = thorp_in(&project(""), &arguments, typed).ends(0);
        assert_eq!(ran.err, "");
        snapshot(&format!("starter_in_{language}"), &ran.out);
    }
}

#[test]
fn a_case_reaches_names_lists_and_calls_and_a_short_one_is_reported() {
    let script =
        "code: main\nwho = \"Anna\"\ntext: For <who>.\ntext: With <An(\"cow\")>.\ntext: Odd.\n";
    let folder = translated(
        "pl",
        script,
        &[
            ["CASES", "nom, acc, dat", "mian, dop, narz"],
            ["", "Anna", "Ann<case: a/y/ą>"],
            ["", "cow", "krow<case: a/y/ą>"],
            ["A", "a <what>", "<what>"],
            ["", "For <who>.", "Dla <dop(who)>. <who>!"],
            [
                "",
                r#"With <An(\"cow\")>."#,
                r#"Z <Capital(narz(An(\"cow\")))>."#,
            ],
            ["", "Odd.", "<case: a/b>"],
        ],
    );
    folder
        .thorp("run g --script main --seed 1 --language pl")
        .prints("Dla Anny. Anna!\nZ Krową.\nOdd.\n")
        .reports("has 2 forms, and the language has 3 cases");
}

#[test]
fn japanese_is_typed_without_spaces_and_with_its_verb_last() {
    let folder = translated(
        "ja",
        "",
        &[
            ["NOUN", "stool", "椅子"],
            ["NOUN", "bin", "箱"],
            ["NOUN", "coin", "硬貨"],
            ["THE", "the <what>", "<what>"],
            ["A", "a <what>", "<what>"],
            ["AND", "and", "と"],
            ["YOU_SEE", "You see <what>.", "<what>がある。"],
            [
                "NOT_HERE",
                r#"You see no \"<what>\" here."#,
                "<what>はない。",
            ],
            ["FILLERS", FILLERS, "を, に, の, 枚"],
            ["PREPOSITIONS", "with, on, to, in, into, at, from", "に"],
            ["POSTPOSITIONS", "ago, aside", "に"],
            ["VERBS", "perch", "座る"],
            ["TAKE_VERBS", "take, get, pick up", "取る"],
            ["PUT_VERBS", "put in, put into", "入れる に"],
            [
                "PUT",
                "You put <self> in <target>.",
                "<self>を<target>に入れた。",
            ],
        ],
    );
    let typed = [
        "椅子に座る",
        "机を取る",
        "硬貨を取る",
        "硬貨を箱に入れる",
        "硬貨を取る",
        "箱に硬貨を入れる",
        "硬貨を２枚取る。椅子に座る",
        "箱、硬貨を取る",
    ];
    snapshot("japanese", &folder.dialogue("g --language ja", &typed));
}

const FILLERS: &str =
    "the, a, an, some, my, on, onto, upon, at, in, into, to, up, down, of, from, with, by, over";

#[test]
fn arabic_is_typed_with_its_article_and_preposition_joined() {
    let folder = translated(
        "ar",
        "",
        &[
            ["NOUN", "bin", "صندوق"],
            ["NOUN", "coin", "قِرْش"],
            ["THE", "the <what>", "ال<what>"],
            ["TAKE_VERBS", "take, get, pick up", "خذ"],
            ["PUT_VERBS", "put in, put into", "ضع ب"],
            ["PREPOSITIONS", "with, on, to, in, into, at, from", "ب"],
        ],
    );
    let played = folder.dialogue("g --language ar", &["خذ القرش", "ضع القرش بالصندوق"]);
    assert!(played.contains("You take القِرْش."), "{played}");
    assert!(played.contains("You put القِرْش in الصندوق."), "{played}");
}

#[test]
fn any_digits_answer_a_question() {
    let script = "code: main\n@start\nn = ChooseNumber(\"How many?\", 1, 99)\ntext: Got <n>.\n";
    for typed in ["１２", "١٢", "۱۲", "१२"] {
        let played = Folder::with(&[("a.osl", script)]).dialogue("a.osl", &[typed]);
        assert!(played.contains("Got 12."), "{played}");
    }
}

#[test]
fn the_phrasebook_sets_the_joints_of_a_list() {
    let folder = Folder::with(&[
        ("g/a.osl", "text: <List(1, 2, 3)>; <List(1, 2)>\n"),
        (
            "g/a.dat",
            "phrasebook \"engine\" { SERIES \"1, 2, <what> 3\" }\n",
        ),
    ]);
    folder
        .thorp("run g --script a --seed 1")
        .prints("1, 2, and 3; 1 and 2\n");
}

#[test]
fn a_line_may_set_its_own_direction_and_no_other_lines() {
    let script = "text: a \u{2067}b\u{2069}\u{2069} \u{202e}c \u{2066}d\n";
    Folder::with(&[("a.osl", script)])
        .thorp("run a.osl --seed 1")
        .prints("a \u{2067}b\u{2069} \u{fffd}c \u{2066}d\u{2069}\n");
}

#[test]
fn a_context_names_the_script_the_type_or_the_entity_that_has_a_line() {
    let script =
        "code: door\ntext: Open.\ntext: <\"Right\">\ncode: shop\ntext: Open.\ntext: <\"Right\">\n";
    let folder = translated(
        "de",
        script,
        &[
            ["", "Open.", "Öffnen."],
            ["Shop", "Open.", "Geöffnet."],
            ["", "Right", "Rechts"],
            ["shop", "Right", "Richtig"],
            ["NOUN", "bin", "Tonne"],
            ["bin", "bin", "Kiste"],
            ["shoop", "Open.", "Auf."],
        ],
    );
    for _ in 0..2 {
        folder
            .thorp("run g --script door --seed 1 --language de")
            .prints("Öffnen.\nRechts\n")
            .reports("nothing called \"shoop\" has its line");
        folder
            .thorp("run g --script shop --seed 1 --language de")
            .prints("Geöffnet.\nRichtig\n");
        assert!(folder.dialogue("g --language de", &[]).contains("Kiste"));
        folder.thorp("strings g").ends(0);
    }
}

#[test]
fn the_readers_word_comes_before_the_sources_and_a_direction_has_several_forms() {
    let short = [
        "n, s, e, w, ne, nw, se, sw, u, d",
        "pn, pd, w, z/zach, a, b, c, e, g, h",
    ];
    let folder = translated(
        "pl",
        "",
        &[
            ["SHORT_DIRECTIONS", short[0], short[1]],
            ["WAIT_VERBS", "wait, z", "czekaj"],
        ],
    );
    let world = WORLD.replace("[location.hall]", "[location.yard]\n[location.hall]");
    folder.write(
        "g/world.toml",
        world.replace("props =", "exits = { west = '@yard' }\nprops ="),
    );
    for typed in ["z", "zach"] {
        let played = folder.dialogue("g --language pl", &[typed]);
        assert!(played.contains(&format!("> {typed}\nyard")), "{played}");
    }
}

#[test]
fn no_space_is_put_between_japanese_pieces_of_a_paragraph() {
    let script = "text+: 雨だ。\ntext+: 寒い。\ntext+: Rain.\ntext: Cold.\n";
    Folder::with(&[("a.osl", script)])
        .thorp("run a.osl --seed 1")
        .prints("雨だ。寒い。 Rain. Cold.\n");
}

#[test]
fn a_context_may_be_the_id_of_an_entity() {
    let entries = [["", "Old.", "Alt."], ["bin", "Old.", "Verbeult."]];
    let folder = translated("de", "", &entries);
    let world = WORLD.replace("[item.coin]", "description = 'Old.'\n[item.coin]");
    folder.write("g/world.toml", world + "description = 'Old.'\n");
    let seen = |thing: &str| folder.dialogue("g --language de", &[&format!("look {thing}")]);
    assert!(seen("bin").contains("Verbeult."));
    assert!(seen("coin").contains("Alt."));
}
