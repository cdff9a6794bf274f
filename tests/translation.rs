//! Playing in another language.

use proptest::prelude::*;
use thorp::{Command, Event, File, Game, Options, Playthrough};

use crate::support::{Folder, game, project, said, seeded, snapshot};

const WORLD: &str = r#"
[vars]
envoy = "@asa"
[person.player]
name = "Robin"
at = "@hall"
[person.asa]
name = "Asa"
gender = "female"
at = "@hall"
[location.hall]
name = "The hall"
description = "It is long."
exits = { north = "@yard", hatch = "@yard" }
props = [
  { type = "bunk" }, { type = "bunk" }, { type = "bunk" }, { type = "bunk" }, { type = "bunk" },
  { type = "chair", color = "red" }, { type = "throne" }, { type = "sign", inscription = "Keep out" },
]
[item.lamp]
type = "lamp"
material = "iron"
at = "@hall"
[location.yard]
name = "The yard"
exits = { south = "@hall" }
"#;

const THINGS: &str = "item_type \"lamp\" { feature \"onoff\" {} }";

/// A PO file as somebody might write it by hand, with three lines to an entry.
fn po(entries: &[(&str, &str)]) -> String {
    entries
        .iter()
        .map(|(source, text)| format!("msgid {source:?}\nmsgstr {text:?}\n\n"))
        .collect()
}

fn open(game: &Game, language: Option<&str>, save: Option<&str>) -> Playthrough {
    let mut options = Options::default();
    (options.language, options.world) = (
        language.map(str::to_owned),
        save.map(|save| File::new("save.toml", save)),
    );
    options.seed = save.is_none().then_some(7);
    Playthrough::open(game, options).unwrap()
}

fn read_in(language: &str, script: &str, entries: &[(&str, &str)]) -> Vec<String> {
    let (script, file) = (
        format!("code: main\n{script}"),
        format!("locale/{language}.po"),
    );
    let game = game(&[
        ("a.osl", &script),
        ("world.toml", WORLD),
        ("a.dat", THINGS),
        (&file, &po(entries)),
    ]);
    said(
        &open(&game, Some(language), None)
            .send(Command::run("main"))
            .unwrap(),
    )
}

#[test]
fn a_player_reads_and_types_spanish() {
    let entries = po(&[
        ("The hall", "La sala"),
        ("It is long.", "Es larga."),
        ("The yard", "El patio"),
        ("hatch", "trampilla"),
        ("lamp", "lámpara"),
        ("Keep out", "Prohibido el paso"),
    ]);
    let folder = Folder::with(&[
        ("g/world.toml", WORLD),
        ("g/a.dat", THINGS),
        ("g/locale/es.po", &entries),
    ]);
    let typed = "sentarse en la silla; mirar silla roja; siéntate en el trono; levantarse; volcar la silla; \
        tumbarse en la tercera litera; x litera 3; coger lampara de hierro; encender la LÁMPARA; i; leer el letrero; \
        mirar el cañón; setnarse; drop lamp; trampilla; oeste; ir al sur; esperar dos días; esperar mucho; ayuda";
    snapshot(
        "spanish_walk",
        &folder.dialogue("g --language es", &typed.split("; ").collect::<Vec<_>>()),
    );
}

#[test]
fn a_translator_reorders_and_adds_selectors() {
    let script = "n = 3\ntext: <envoy> is tired, and has <n> <n: cow/cows>.\ntext: <he/she> sleeps.\n\
        seat = Find(envoy, \"throne\")\ntext: Far from <seat>.\ntext: <seat: Found/Lost>.\n\
        foreach who in List(player, envoy) {\ntext: Welcome.\n}\ntext: <List(envoy, \"Ivar\")>\ntext: It is <Season>.\n";
    let entries = [
        (
            "<envoy> is tired, and has <n> <n: cow/cows>.",
            "<n> <n: vaca/vacas> tiene <envoy>, <envoy: cansado/cansada>.",
        ),
        ("<he/she> sleeps.", "<él/ella> duerme."),
        (
            "Far from <seat>.",
            "Lejos de <seat>, tan <seat: alto/alta>.",
        ),
        ("<seat: Found/Lost>.", "<seat: Hallado/Perdido>."),
        ("Welcome.", "<who: Bienvenido/Bienvenida>."),
    ];
    let expected = [
        "3 vacas tiene Asa, cansada.",
        "Ella duerme.",
        "Lejos del trono, tan alto.",
        "Hallado.",
        "Bienvenido.",
        "Bienvenida.",
        "Asa e Ivar",
        "It is Sea.",
    ];
    assert_eq!(read_in("es", script, &entries), expected);
}

#[test]
fn plurals_follow_the_language() {
    let script = "foreach n in List(0, 1, 2, 5, 22) {\ntext: <n: cow/cows>\n}\n";
    let polish = read_in("pl", script, &[("<n: cow/cows>", "<n: krowa/krowy/krów>")]);
    assert_eq!(polish, ["krów", "krowa", "krowy", "krów", "krowy"]);
    let french = read_in("fr", script, &[("<n: cow/cows>", "<n: vache/vaches>")]);
    assert_eq!(french, ["vache", "vache", "vaches", "vaches", "vaches"]);
}

#[test]
fn scripts_compare_and_act_in_the_source_language() {
    let script = "mood = \"glad\"\ngreeting = \"Hail, <envoy>\"\n[mood = \"glad\" AND greeting = \"Hail, Asa\"] text: <greeting>: <mood>\n\
        text: <(Find(envoy, \"silla\") = nothing)>\nworked = Act(envoy, \"sentarse\")\ntext: <worked>\n\
        worked = Act(envoy, \"sit on chair\")\ntext: <worked>\n";
    let read = read_in(
        "es",
        script,
        &[("glad", "alegre"), ("Hail, <envoy>", "Salve, <envoy>")],
    );
    assert_eq!(read, ["Salve, Asa: alegre", "true", "false", "true"]);
}

#[test]
fn a_third_language_needs_only_data() {
    let french = r#"
msgctxt "A"
msgid "a <what>"
msgstr "<self: un/une> <what>"

msgctxt "THE"
msgid "the <what>"
msgstr "<self: le/la> <what>"

msgctxt "CONTRACTIONS"
msgid "can not=cannot, a e*=an e"
msgstr "la e*=l'e"

msgctxt "FILLERS"
msgid "the, a, an, some, my, on, onto, upon, at, in, into, to, up, down, of, from, with, by, over"
msgstr "le, la, l"

msgctxt "DESCRIBED"
msgid "<color> <material> <what>"
msgstr "<what> <material: en <material>>"
"#;
    let words = [
        ("anvil", "enclume|enclumes|f"),
        ("metal", "métal"),
        ("You see <what>.", "Tu vois <what>."),
        ("strike", "frapper"),
    ];
    let line = [(
        "You strike <self>. The note hangs in the air.",
        "Tu frappes <self>.",
    )];
    let world =
        "[person.player]\nat = \"@hall\"\n[location.hall]\nprops = [{ type = \"anvil\" }]\n";
    let file = [french, "\n", &po(&words), &po(&line)].concat();
    let folder = Folder::with(&[
        ("g/a.osl", ""),
        ("g/world.toml", world),
        ("g/locale/fr.po", &file),
    ]);
    let played = folder
        .typing("play g --seed 1 --language fr", "frapper l'enclume\n")
        .ends(0);
    played.prints(
        "hall\nThere is no way out.\nTu vois une enclume en métal.\nTu frappes l'enclume.\n",
    );
}

#[test]
fn questions_are_put_and_answered_in_the_language_even_after_a_save() {
    let script = "code: main\nn = 2\ngift = ChooseYesNo(\"Give <n> cows?\")\npick = ChooseFrom(\"What?\", List(\"tin\", \"amber\"))\n\
        Response 1: Stay.\n{\ntext: <pick> <(pick = \"amber\")>\n}\n";
    let entries = po(&[
        ("Give <n> cows?", "¿Dar <n> vacas?"),
        ("What?", "¿Qué?"),
        ("tin", "estaño"),
        ("amber", "ámbar"),
        ("Stay.", "Quedarse."),
    ]);
    let folder = Folder::with(&[("a.osl", script), ("locale/es.po", &entries)]);
    folder
        .thorp("run a.osl --seed 1 --save s.toml")
        .ends(3)
        .prints("Give 2 cows? (yes or no)\n");
    let ran = folder
        .typing(
            "run a.osl --world s.toml --language ES_mx",
            "quizá\nSi\nambar\n1\n",
        )
        .ends(0);
    ran.reports("«quizá» no es una respuesta a esta pregunta (responde sí o no)").prints(
        "¿Dar 2 vacas? (sí o no)\n> quizá\n> Si\n¿Qué?\n  1. estaño\n  2. ámbar\n> ambar\n  1. Quedarse.\n> 1\námbar true\n",
    );
    folder
        .thorp("run a.osl --language de")
        .ends(1)
        .reports("it can be played in es or en");
}

#[test]
fn a_faulty_translation_is_reported_and_its_source_is_shown() {
    let script = "code: main\ngold = 3\ntext: One <gold>.\ntext: Two <gold>.\ntext: Three <gold>.\ntext: Four <gold>.\ntext: Five.\n";
    let entries = [
        ("One <gold>.", "Uno <oro>."),
        ("Two <gold>.", "Dos <gold."),
        ("Three <gold>.", "<gold uno/una>."),
        ("Four <gold>.", "Cuatro <gold.name>."),
    ];
    let file = format!("{}#, fuzzy\n{}", po(&entries), po(&[("Five.", "Cinco.")]));
    let folder = Folder::with(&[("g/a.osl", script), ("g/locale/es.po", &file)]);
    folder
        .thorp("check g --deny-warnings")
        .ends(1)
        .reports("g/locale/es.po:2:")
        .reports("`oro`")
        .reports("es.po:5:")
        .reports("es.po:8:");
    let ran = folder
        .thorp("run g --script main --seed 1 --language es")
        .ends(0)
        .reports("es.po:2:")
        .reports("es.po:11:");
    ran.prints("One 3.\nTwo 3.\nThree 3.\nFour 3.\nFive.\n");
}

#[test]
fn a_timetables_words_are_translated() {
    let entries = po(&[("<actor> banks the fire.", "<actor> cubre el fuego.")]);
    let folder = Folder::with(&[("mod/a.osl", ""), ("mod/locale/es.po", &entries)]);
    let arguments = "mod --seed 1 --set smithy.loaded=true --advance 2days --json --language es";
    let ran = folder
        .thorp(&format!("run {:?} {arguments}", project("scripts/town")))
        .ends(0);
    assert!(
        ran.out.contains(" cubre el fuego.") && !ran.out.contains("banks"),
        "{}",
        ran.out
    );
}

fn starter() -> Game {
    let read = |name| {
        File::new(
            name,
            std::fs::read(project("scripts/starter").join(name)).unwrap(),
        )
    };
    let varied =
        "code: vary\n@eachSeason\nomen = \"<crow/owl/hare> by <PropsAt(cottage)>\"\ntext: <omen>\n";
    let files = [
        "story.osl",
        "things.dat",
        "world.toml",
        "thorp.toml",
        "locale/es.po",
    ]
    .map(read);
    Game::load(files.into_iter().chain([File::new("vary.osl", varied)])).unwrap()
}

fn without_saga(save: &str) -> String {
    save.lines()
        .filter(|line| !(line.contains("text = ") && line.contains("season = ")))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 20, ..seeded(8) })]

    #[test]
    fn the_language_changes_nothing_in_a_save_but_the_saga(moves in prop::collection::vec((0..7_usize, any::<bool>()), 1..14)) {
        let game = starter();
        let mut english = open(&game, None, None);
        let mut save = open(&game, Some("es"), None).save().unwrap();
        for (choice, is_spanish) in moves {
            let typed = [["north", "norte"], ["south", "sur"], ["knock on hive", "golpear la colmena"], ["tip chair", "volcar la silla"]];
            let command = |is_spanish: bool| match typed.get(choice) {
                Some(line) => Command::act(line[usize::from(is_spanish)]),
                None if choice == 4 => Command::advance("1 season"),
                None => Command::answer(choice as i32 - 4),
            };
            let mut mixed = open(&game, is_spanish.then_some("es"), Some(&save));
            let (plain, other) = (english.send(command(false)), mixed.send(command(is_spanish)));
            prop_assert_eq!(plain.is_ok(), other.is_ok());
            prop_assert!(!other.unwrap_or_default().iter().any(|event| matches!(event, Event::Warning(_) | Event::Error(_))));
            save = mixed.save().unwrap();
            prop_assert_eq!(without_saga(&save), without_saga(&english.save().unwrap()));
        }
    }
}

#[test]
fn nouns_and_numbers_are_worded_for_the_reader() {
    let line = "<Capital(An(beast))>, <Spelled(22)> <Plural(beast)>, <Plural(\"ox\")>, <kept>.";
    let script = format!("beast = \"sheep\"\nkept = An(\"ox\")\ntext: {line}\ntext: <An(beast)>");
    let entries = [(line, line), ("sheep", "oveja"), ("ox", "buey|bueyes|m")];
    assert_eq!(
        read_in("es", &script, &entries),
        ["Una oveja, veintidós ovejas, bueyes, un buey.", "una oveja"]
    );
}

#[test]
fn an_empty_placeholder_leaves_no_gap_in_a_translation() {
    let script =
        "calm = false\nherd = 1.001\ntext: <calm: Peace.>\ntext: I see <herd> <calm: calm> cow.";
    let entries = [
        ("<calm: Peace.>", "<calm: Paz.>"),
        (
            "I see <herd> <calm: calm> cow.",
            "Veo <herd> <herd: vaca/vacas> <calm: mansa>.",
        ),
    ];
    assert_eq!(read_in("es", script, &entries), ["Veo 1 vaca."]);
}
