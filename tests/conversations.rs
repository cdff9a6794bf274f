//! What a host gets of speech and emphasis, and what a save remembers of `once` under edits.

use proptest::prelude::*;
use serde_json::{Value, json};
use thorp::{Command, Event, Game, Options, Playthrough};

use crate::support::{Folder, game, new_world, reopen, said, seeded};

const EMPHASIS: (&str, &str) = ("thorp.toml", "[prose]\nemphasis = true\n");

fn event_as_json(events: &[Event], kind: &str) -> Value {
    let mut all = events.iter().map(|event| json!(event));
    all.find(|event| event["event"] == kind)
        .unwrap_or_else(|| panic!("no {kind} in {events:?}"))
}

/// A line of prose with `<i>` and `<b>` around its emphasised parts.
fn marked_up(prose: &str) -> String {
    let script = format!("yes = true\nstars = \"*x*\"\ntext: {prose}\n");
    let mut play = new_world(&game(&[("a.osl", &script), EMPHASIS]), 1);
    let event = event_as_json(&play.send(Command::run("a")).unwrap(), "text");
    let Some(parts) = event["parts"].as_array() else {
        return event["text"].as_str().unwrap().to_owned();
    };
    let mut plain = String::new();
    let mut marked = String::new();
    for part in parts {
        let mut text = part["text"].as_str().unwrap().to_owned();
        plain.push_str(&text);
        for (field, tag) in [("emphasis", "i"), ("strong", "b")] {
            if part[field] == true {
                text = format!("<{tag}>{text}</{tag}>");
            }
        }
        marked.push_str(&text);
    }
    assert_eq!(event["text"], plain);
    marked
}

#[test]
fn stars_pair_as_in_markdown() {
    let cases = [
        ("*a* and **b**", "<i>a</i> and <b>b</b>"),
        ("***a***", "<b><i>a</i></b>"),
        ("*a **b** c*", "<i>a </i><b><i>b</i></b><i> c</i>"),
        ("*a**b**c*", "<i>a</i><b><i>b</i></b><i>c</i>"),
        ("**a*", "*<i>a</i>"),
        ("un*believ*able", "un<i>believ</i>able"),
        ("2 * 3 * 4", "2 * 3 * 4"),
        ("* * *", "* * *"),
        ("a lone *star", "a lone *star"),
        ("\"*Go!*\" she said", "\"<i>Go!</i>\" she said"),
        (r"\*a\* *b*", "*a* <i>b</i>"),
        ("<stars> *<stars>*", "*x* <i>*x*</i>"),
        ("<yes: *so*/not> it is", "<i>so</i> it is"),
        ("*<he/she> came*", "<i>They came</i>"),
        ("I nod *<(NOT yes): slowly>*.", "I nod."),
        ("*very <(NOT yes): much>* so", "<i>very</i> so"),
    ];
    for (prose, expected) in cases {
        assert_eq!(marked_up(prose), expected, "{prose}");
    }
}

#[test]
fn a_player_cannot_type_emphasis() {
    let script = "name = ChooseName(\"Who?\")\ntext: <name>\n";
    let mut play = new_world(&game(&[("a.osl", script), EMPHASIS]), 1);
    play.send(Command::run("a")).unwrap();
    let events = play.send(Command::answer("\u{fdd0}A\u{fdd1}")).unwrap();
    let expected = json!({"event": "text", "text": "\u{fffd}A\u{fffd}"});
    assert_eq!(event_as_json(&events, "text"), expected);
}

#[test]
fn joined_lines_labels_and_advice_keep_their_tags_and_parts() {
    let script = "define Advisors = asa\nsagaText+ @slow: It is\n+text @line_2 @slow @end: *late*.\n\
        Response @bold @line_3: **Go**.\n[Default] *Do*. [1]\n";
    let files = [("a.osl", script), ("world.toml", "[person.asa]"), EMPHASIS];
    let events = new_world(&game(&files), 1).send(Command::run("a")).unwrap();
    let text = json!({
        "event": "text", "text": "It is late.", "tags": ["slow", "end"], "id": "line_2",
        "parts": [{"text": "It is "}, {"text": "late", "emphasis": true}, {"text": "."}],
    });
    assert_eq!(event_as_json(&events, "text"), text);
    assert_eq!(event_as_json(&events, "saga")["text"], "It is");
    let menu = event_as_json(&events, "menu");
    let response = json!({
        "number": 1, "label": "Go.", "tags": ["bold"], "id": "line_3",
        "parts": [{"text": "Go", "strong": true}, {"text": "."}],
    });
    assert_eq!(menu["responses"][0], response);
    assert_eq!(
        menu["advice"][0]["parts"][0],
        json!({"text": "Do", "emphasis": true})
    );
}

#[test]
fn a_speaker_who_is_nobody_is_named_by_check_and_still_heard() {
    let folder = Folder::with(&[
        ("g/a.osl", "say Mable: Hello.\n"),
        ("g/world.toml", "[person.mabel]"),
    ]);
    folder.thorp("check g").reports("did you mean `mabel`?");
    let ran = folder.thorp("run g --script a --seed 1").ends(0);
    ran.prints("Mable: Hello.\n").reports("unknown-speaker");
}

#[test]
fn a_translation_has_speakers_ids_emphasis_and_actions() {
    let script = "action: hail\nlabel: *Hail* her\nverbs: \"shout\"\nneeds [true] \"Hoarse.\"\n\
        say \"A voice\" @line_a: Well.\ntext @line_b: Well.\ntext+: It is\ntext: *very* late.\n";
    let spanish = r#"
msgid "*Hail* her"
msgstr "*Llamarla*"

msgctxt "VERBS"
msgid "shout"
msgstr "gritar, grita"

msgid "A voice"
msgstr "Una voz"

msgctxt "line_a"
msgid "Well."
msgstr "Bueno."

msgctxt "line_b"
msgid "Well."
msgstr "Pozo."

msgid "It is"
msgstr "Es"

msgid "*very* late."
msgstr "**muy** tarde."
"#;
    let folder = Folder::with(&[
        ("g/a.osl", script),
        ("g/thorp.toml", EMPHASIS.1),
        ("g/locale/es.po", spanish),
    ]);
    let heard = "Una voz: Bueno.\nPozo.\nEs muy tarde.\n";
    let ran = folder.typing(
        "play g --language es --seed 1",
        "acciones\ngrita\nllamarla\nshout\n",
    );
    let (_, played) = ran.out.split_once('\n').unwrap();
    assert_eq!(played, format!("gritar  Llamarla\n{}", heard.repeat(3)));
    folder.thorp("strings g --language es").ends(0);
    let merged = folder.read("g/locale/es.po");
    assert!(merged.contains("msgid \"Hoarse.\""), "{merged}");
    assert!(!merged.contains("#~"), "{merged}");
}

fn labels(play: &mut Playthrough) -> Vec<String> {
    let events = play.send(Command::run("a")).unwrap();
    let Some(Event::Menu { responses, .. }) = events.last() else {
        panic!("{events:?}");
    };
    responses
        .iter()
        .map(|response| response.label.clone())
        .collect()
}

fn script(text: &str) -> Game {
    game(&[("a.osl", text)])
}

/// The save of a world in which a script has been run once with some answers.
fn played(text: &str, answers: &[u32]) -> String {
    let mut play = new_world(&script(text), 1);
    play.send(Command::run("a")).unwrap();
    for &answer in answers {
        play.send(Command::answer(answer)).unwrap();
    }
    play.save().unwrap()
}

#[test]
fn a_once_response_is_found_again_after_an_edit() {
    let old = "Response once: River.\ntext: High.\nResponse once as fare: Fare.\ntext: Dear.\nResponse: Go.\n";
    let edits = [
        // It moves under a guard, and into another menu.
        (
            1,
            "[true] {\nResponse: Wait.\nResponse once: River.\ntext: Low.\n}\n",
            "Wait.",
        ),
        // Only its `as` is left.
        (
            2,
            "Response once as fare: Price?\ngold = 1\nResponse once: Boat.\n",
            "Boat.",
        ),
        (
            1,
            "Response once: Boat.\nResponse once: Is it deep?\nrenamed \"River.\" to \"Is it deep?\"\n",
            "Boat.",
        ),
    ];
    for (answer, new, left) in edits {
        let mut play = reopen(&script(new), &played(old, &[answer]));
        assert_eq!(labels(&mut play), [left], "{new}");
    }
}

#[test]
fn lines_with_different_ids_are_never_one() {
    let save = played("Response once @line_1: Ask.\nResponse: Go.\n", &[1]);
    let mut play = reopen(
        &script("Response once @line_2: Ask.\nResponse: Go.\n"),
        &save,
    );
    assert_eq!(labels(&mut play), ["Ask.", "Go."]);
}

#[test]
fn in_turn_goes_on_after_the_last_line_seen() {
    let save = played("in turn {\ntext: One.\ntext: Two.\ntext: Three.\n}\n", &[]);
    let edits = [
        "in turn {\ntext: Naught.\ntext: One.\ntext: Two.\ntext: Three.\n}\n",
        "in turn {\ntext: Two.\ntext: Three.\n}\n",
        "in turn {\ntext: Firstly.\ntext: Two.\ntext: Lastly.\n}\n",
    ];
    for new in edits {
        let events = reopen(&script(new), &save).send(Command::run("a")).unwrap();
        assert_eq!(said(&events), ["Two."], "{new}");
    }
}

#[test]
fn an_element_that_has_been_chosen_follows_its_new_id() {
    let menu = "Response once for p in All('person): <p>\n";
    let old = game(&[
        ("a.osl", menu),
        ("world.toml", "[person.asa]\n[person.orm]"),
    ]);
    let mut play = new_world(&old, 1);
    play.send(Command::run("a")).unwrap();
    play.send(Command::answer(1)).unwrap();
    let new = game(&[
        ("a.osl", &format!("{menu}renamed asa to ada\n")),
        ("world.toml", "[person.ada]\n[person.orm]"),
    ]);
    assert_eq!(labels(&mut reopen(&new, &play.save().unwrap())), ["orm"]);
}

#[test]
fn memories_outlast_a_mod_that_is_taken_out_and_put_back() {
    let text = "once text: Hello.\ntext: Sit.\n";
    let without = reopen(&game(&[("b.osl", "x = 1")]), &played(text, &[]));
    let mut play = reopen(&script(text), &without.save().unwrap());
    assert_eq!(said(&play.send(Command::run("a")).unwrap()), ["Sit."]);
}

#[test]
fn each_do_block_has_its_own_memory_in_a_save() {
    let thing = |name: &str| {
        format!(
            "item_type \"{name}\" {{\naction \"ring\" {{\nVERBS \"ring\"\ndo {{\nonce text: A {name}.\n}}\n}}\n}}\n"
        )
    };
    let world = "[location.hall]\n[person.player]\nat = \"@hall\"\n\
        [item.one]\ntype = \"bell\"\nat = \"@hall\"\n[item.two]\ntype = \"gong\"\nat = \"@hall\"\n";
    let version = |catalogue: String| game(&[("a.dat", &catalogue), ("world.toml", world)]);
    let mut play = new_world(&version(thing("bell") + &thing("gong")), 1);
    assert_eq!(
        said(&play.send(Command::act("ring bell")).unwrap()),
        ["A bell."]
    );
    let mut play = reopen(
        &version(thing("gong") + &thing("bell")),
        &play.save().unwrap(),
    );
    assert_eq!(
        said(&play.send(Command::act("ring bell")).unwrap()),
        [""; 0]
    );
    assert_eq!(
        said(&play.send(Command::act("ring gong")).unwrap()),
        ["A gong."]
    );
}

#[test]
fn compat_and_opening_name_a_memory_that_would_be_lost() {
    let old = "scene: talk\nonce text: Good morning.\n";
    let new = "scene: talk\nonce text: Who are you?\nonce text: Sit by the fire.\n";
    let folder = Folder::with(&[("old/a.osl", old), ("new/a.osl", new)]);
    folder
        .thorp("run old --script talk --seed 1 --save s.toml")
        .ends(0);
    let report = folder.thorp("compat old new").ends(1).out;
    assert!(report.contains("once text: Good morning."), "{report}");
    folder
        .thorp("run new --world s.toml")
        .ends(0)
        .reports("memory-lost");

    folder.write(
        "new/b.osl",
        "renamed \"Good morning.\" to \"Sit by the fire.\"\n",
    );
    folder.thorp("compat old new s.toml").ends(0);
    let ran = folder.thorp("run new --world s.toml --script talk").ends(0);
    ran.prints("Who are you?\n");
}

#[test]
fn a_run_that_waits_in_a_for_response_keeps_its_element() {
    let old =
        "Response for gift in List('pie, 'hat): <gift>\n[ChooseYesNo(\"Sure?\")] text: A <gift>.\n";
    let save = played(old, &[2]);
    let mut play = reopen(&script(&old.replace("gift", "thing")), &save);
    assert_eq!(said(&play.send(Command::answer(true)).unwrap()), ["A hat."]);

    let plain = "gift = 1\nResponse: <gift>\n[ChooseYesNo(\"Sure?\")] text: A <gift>.\n";
    let folder = Folder::with(&[("old/a.osl", old), ("new/a.osl", plain)]);
    let report = folder.thorp("compat old new").ends(1).out;
    assert!(report.contains("would lose its run"), "{report}");
    let options = Options::default().with_world(thorp::File::new("s.toml", save));
    assert!(
        !Playthrough::open(&script(plain), options)
            .unwrap()
            .is_waiting()
    );
}

const TOPICS: [(&str, &str); 7] = [
    ("the river", "It has been rising since the thaw."),
    ("the fare", "Two pennies, or three for talkers."),
    ("her husband", "Drowned, and good riddance."),
    ("the far bank", "Wolves and a tax collector."),
    ("the weather", "It will rain before morning."),
    ("that old boat", "She leaks only on the left."),
    ("an inn", "Try the barn, if you like hens."),
];

fn hub(topics: &[usize], asking: &str) -> String {
    let mut text = String::new();
    for &topic in topics {
        let (about, reply) = TOPICS[topic];
        text += &format!("Response once: {asking} {about}.\ntext: {reply}\nask again\n");
    }
    text + "Response: Leave.\n"
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn once_survives_rewording_insertion_and_reordering_at_once(
        order in Just(Vec::from_iter(0..TOPICS.len())).prop_shuffle(), first in 1..=5_u32, second in 1..=4_u32,
    ) {
        let mut unasked = vec![0, 1, 2, 3, 4];
        let save = played(&hub(&unasked, "Ask about"), &[first, second, 4]);
        let asked = [first, second].map(|answer| unasked.remove(answer as usize - 1));
        let mut play = reopen(&script(&hub(&order, "Bring up")), &save);
        let left = order.iter().filter(|topic| !asked.contains(topic));
        let mut expected: Vec<String> = left.map(|&topic| format!("Bring up {}.", TOPICS[topic].0)).collect();
        expected.push("Leave.".to_owned());
        prop_assert_eq!(labels(&mut play), expected);
    }
}
