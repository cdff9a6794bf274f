//! Endings, actions, offers and status pages, through the library and the command.

use serde_json::{Value, json};
use thorp::{Command, Event, Playthrough};

use crate::support::{Folder, game, new_world, project, reopen, said, snapshot};

fn world(script: &str) -> Playthrough {
    new_world(&game(&[("a.osl", script)]), 1)
}

fn ending_among(events: &[Event]) -> Option<&str> {
    events.iter().find_map(|event| match event {
        Event::Over { ending, .. } => Some(ending.as_str()),
        _ => None,
    })
}

fn offers(play: &mut Playthrough) -> Value {
    json!(play.send(Command::offers()).unwrap().pop().unwrap())
}

const FAMINE: &str = "var cattle = 1\nending: starved\n[cattle <= 0]\ntext: Starved.\n";

#[test]
fn an_ending_waits_for_the_start_the_run_and_what_is_triggered_at_once() {
    let mut play = world(&format!(
        "{FAMINE}code: empty\n@start\ncattle = 0\ncode: fill\n@start\ncattle = 1\n\
         scene: scare\ncattle = 0\n[ChooseYesNo(\"Pray?\")] trigger miracle\nnews: miracle\ncattle = 1\n"
    ));
    for (prays, ending) in [(true, None), (false, Some("starved"))] {
        assert_eq!(
            ending_among(&play.send(Command::run("scare")).unwrap()),
            None
        );
        assert_eq!(
            ending_among(&play.send(Command::answer(prays)).unwrap()),
            ending
        );
    }
}

#[test]
fn the_first_ending_written_wins_and_drops_the_time_and_the_queue() {
    let mut play = world(
        "code: begin\n@start\ntrigger later 9\nnews: later\ntext: Later.\n\
         ending: byName\ntext: Never.\nending: old\n[Year > 1]\ntrigger later\nadvance 1 year\n\
         ending: older\n[Year > 1]\n",
    );
    let events = play.send(Command::advance("9 years")).unwrap();
    assert_eq!(ending_among(&events), Some("old"));
    assert_eq!(said(&events), [""; 0]);
    let save = play.save().unwrap();
    assert!(save.contains("year = 2\nseason = \"Sea\""), "{save}");
    assert!(
        !save.contains("queue") && !save.contains("agenda"),
        "{save}"
    );
}

#[test]
fn after_the_end_only_looking_saving_and_undo_work() {
    let script = format!("{FAMINE}action: feast\ncattle = 0\nstatus: herd\ntext: <cattle>\n");
    let game = game(&[("a.osl", &script)]);
    let mut play = new_world(&game, 1);
    play.send(Command::act("feast")).unwrap();
    let save = play.save().unwrap();
    let mut reopened = reopen(&game, &save);
    for play in [&mut play, &mut reopened] {
        assert_eq!(
            ending_among(&play.send(Command::resume()).unwrap()),
            Some("starved")
        );
        let refused = [
            Command::run("feast"),
            Command::advance("1 day"),
            Command::answer(1),
            Command::abandon(),
            Command::set("cattle", 5),
        ];
        for command in refused {
            let refusal = play.send(command).unwrap_err();
            assert_eq!(refusal.diagnostics[0].code.as_deref(), Some("game-over"));
        }
        let acted = json!(play.send(Command::act("feast")).unwrap());
        assert_eq!(acted[0]["text"], "The game is over.");
        assert_eq!(acted[1]["worked"], false);
        assert_eq!(offers(play)["actions"], json!([]));
        assert_eq!(
            json!(play.send(Command::status()).unwrap())[0]["lines"],
            json!(["0"])
        );
        assert_eq!(play.save().unwrap(), save);
    }
    play.send(Command::undo()).unwrap();
    assert!(!play.is_over());
    assert_eq!(offers(&mut play)["actions"][0]["name"], "feast");
}

#[test]
fn an_ending_can_ask_be_saved_and_lead_to_another() {
    let script =
        "scene: go\ngoto first\nending: first\nResponse: On.\ngoto second\nending: second\n";
    let game = game(&[("a.osl", script)]);
    let mut play = new_world(&game, 1);
    play.send(Command::run("go")).unwrap();
    assert!(!play.is_over());
    let events = reopen(&game, &play.save().unwrap())
        .send(Command::answer(1))
        .unwrap();
    assert_eq!(ending_among(&events), Some("second"));
}

#[test]
fn an_ending_that_fails_is_told_once_and_the_game_goes_on() {
    let scripts = [
        ("ending: bad\n[true]\nx = 1 / 0\n", "division by zero"),
        ("ending: bad\n[1 / 0]\n", "division by zero"),
        (
            "ending: bad\n[true]\ncall away\ncode: away\ngoto more\nscene: more\n",
            "the ending `bad` is playing",
        ),
    ];
    for (script, cause) in scripts {
        let mut play = world(script);
        let told = said(&play.send(Command::resume()).unwrap());
        assert!(
            matches!(&told[..], [only] if only.contains(cause)),
            "{told:?}"
        );
        assert!(!play.is_over());
    }
}

#[test]
fn run_stops_at_an_ending_with_status_0() {
    let folder = Folder::with(&[("a.osl", &format!("{FAMINE}scene: more\ntext: More.\n"))]);
    let ran = folder
        .thorp("run a.osl --set cattle=0 --script more --advance 1year --seed 1 --save s.toml");
    ran.ends(0).prints("Starved.\nTHE END\n");
    let ran = folder
        .thorp("run a.osl --world s.toml --advance 1year")
        .ends(0);
    ran.prints("THE END\n").reports("game that is over");
}

#[test]
fn time_that_scripts_keep_adding_is_refused_by_name() {
    let mut play = world("code: again\n@eachDay\nadvance 2 days\n");
    let told = said(&play.send(Command::advance("1 day")).unwrap());
    assert!(
        matches!(&told[..], [only] if only.contains("`advances`")),
        "{told:?}"
    );
    let folder = Folder::with(&[("a.osl", "code: again\n@eachDay\nadvance 2 days\n")]);
    folder
        .thorp("test a.osl --runs 1")
        .ends(1)
        .reports("`advances`");
}

#[test]
fn advance_is_saved_with_a_waiting_run_and_undone_with_a_failed_one() {
    let script =
        "scene: trip\nadvance 3 days\nResponse: On.\nscene: slip\nadvance 9 days\nx = 1 / 0\n";
    let game = game(&[("a.osl", script)]);
    let mut play = new_world(&game, 1);
    play.send(Command::run("slip")).unwrap();
    play.send(Command::run("trip")).unwrap();
    let mut play = reopen(&game, &play.save().unwrap());
    play.send(Command::answer(1)).unwrap();
    assert!(play.save().unwrap().contains("day = 4\n"));
}

#[test]
fn a_session_with_actions_and_status_pages() {
    let script = "var gold = 0\naction: dig\nlabel: Dig for *gold*\nverbs: \"dig down\" \"mine\"\ngold += 1\ntext: <gold>.\n\
        action: help\nneeds [gold > 1] \"Nobody comes for <gold>.\"\nname = ChooseName(\"Who?\")\ntext: <name> comes.\n\
        action: retire\n[gold > 2]\ncast heir from All('person)\ngoto rich\n\
        status: purse\nlabel: Your purse\n[gold]\nsay \"Clerk\": **<gold>** gold.\n\
        ending: rich\nsagaText: <heir> has it all.\n";
    let folder = Folder::with(&[
        ("g/a.osl", script),
        ("g/world.toml", "[person.asa]\nname = \"Asa\""),
        ("g/thorp.toml", "[prose]\nemphasis = true"),
    ]);
    let lines = [
        "actions",
        "status",
        "retire",
        "help",
        "DIG FOR GOLD!",
        "mine",
        "?",
        "help",
        "status your purse",
        "status",
        "actions",
        "dig down",
        "status prse",
        "retire",
        "dig",
        "wait",
        "saga",
        "undo",
        "actions",
    ];
    snapshot("play_actions", &folder.dialogue("g", &lines));
}

#[test]
fn a_game_with_no_actions_or_pages_keeps_those_words_for_itself() {
    let world = "[location.hall]\nexits = { status = \"@vault\" }\n[location.vault]\nname = \"The vault\"\n\
        [person.player]\nat = \"@hall\"\n";
    let folder = Folder::with(&[("g/world.toml", world)]);
    assert!(
        folder
            .typing("play g --seed 1", "status\n")
            .out
            .contains("The vault\n")
    );
}

#[test]
fn auto_and_test_take_only_open_actions() {
    let script = "var spears = 0\naction: drill\nspears += 1\ntext: Drilled.\nadvance 3 days\n\
        action: share\nneeds [spears > 0] \"None.\"\neach = 6 / spears\n[spears > 2] x = 1 / (each - each)\n";
    let folder = Folder::with(&[("a.osl", script)]);
    let ran = folder
        .thorp("run a.osl --advance 20years --auto --seed 1")
        .ends(1);
    assert!(ran.out.contains("> drill\nDrilled.\n"), "{}", ran.out);
    ran.reports("each - each");
    let report = folder
        .thorp("test a.osl")
        .ends(1)
        .reports("each - each")
        .err;
    assert!(!report.contains("6 / spears"), "{report}");
}

#[test]
fn why_explains_endings_actions_priorities_and_used_responses() {
    let script = format!(
        "{FAMINE}action: raid\nneeds [cattle > 5] \"Too few.\"\n\
         scene: talk\n[true]\nrepeat: 2 days\nResponse once: Ask.\nscene: storm\n[true]\npriority: cattle\n"
    );
    let folder = Folder::with(&[("a.osl", &script)]);
    folder
        .thorp("run a.osl --script talk --choose 1 --seed 1 --save s.toml")
        .ends(0);
    let subjects = ["starved", "raid", "talk", "storm"];
    let told = subjects.map(|subject| {
        folder
            .thorp(&format!("why a.osl {subject} --world s.toml"))
            .out
    });
    snapshot("why_undrawn", &told.join("\n"));
}

#[test]
fn every_line_that_is_offered_in_the_inn_works() {
    let folder = project("tests/released/games/inn");
    let files = ["inn.osl", "things.dat", "world.toml"].map(|name| {
        let text = std::fs::read_to_string(folder.join(name)).unwrap();
        (name, text)
    });
    let inn = game(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    let mut play = new_world(&inn, 1);
    let mut tried = 0;
    for turn in 0..40 {
        while play.is_waiting() {
            play.send(Command::abandon()).unwrap();
        }
        let offered = offers(&mut play);
        let before = play.save().unwrap();
        let things = offered["things"].as_array().unwrap();
        let verbs = things
            .iter()
            .flat_map(|thing| thing["verbs"].as_array().unwrap());
        let exits = offered["exits"].as_array().unwrap();
        let open = exits.iter().filter(|exit| exit["locked"].is_null());
        let lines: Vec<&str> = verbs
            .chain(open)
            .map(|offer| offer["line"].as_str().unwrap())
            .collect();
        for line in &lines {
            let events = reopen(&inn, &before).send(Command::act(*line)).unwrap();
            let worked = |event: &Event| matches!(event, Event::Acted { worked: true, .. });
            assert!(events.iter().any(worked), "{line}: {events:?}");
        }
        tried += lines.len();
        let next = if turn % 3 == 0 {
            lines.len() - 1 - turn % exits.len()
        } else {
            turn * 7 % lines.len()
        };
        play.send(Command::act(lines[next])).unwrap();
    }
    assert!(tried > 200, "{tried}");
}
