//! The commands and events of a host.

use thorp::{Command, Event, Game, Ordered, Playthrough, Value};

use crate::support::{game, new_world, reopen, said};

fn json(play: &mut Playthrough, command: &str) -> String {
    let events = play.send(serde_json::from_str(command).unwrap()).unwrap();
    let text = serde_json::to_string(&events).unwrap();
    assert_eq!(serde_json::from_str::<Vec<Event>>(&text).unwrap(), events);
    text
}

#[test]
fn a_game_is_shared_between_threads_and_a_playthrough_is_sent() {
    let game: Game = game(&[("a.osl", "x = d6\ntext: <x>\n")]);
    let mut play = new_world(&game, 3);
    let sent = std::thread::spawn(move || play.send(Command::run("a")).unwrap())
        .join()
        .unwrap();
    let shared = std::thread::scope(|scope| {
        scope
            .spawn(|| new_world(&game, 3).send(Command::run("a")).unwrap())
            .join()
            .unwrap()
    });
    assert_eq!(sent, shared);
}

#[test]
fn a_run_that_fails_after_an_answer_goes_back_to_its_question() {
    let game = game(&[(
        "a.osl",
        "gold = 1\nResponse 1: Gamble.\ngold = d6\ngoto ruin\nResponse 2: Stop.\ntext: <gold>\ncode: ruin\nx = 1 / 0\n",
    )]);
    let mut play = new_world(&game, 1);
    let question = play.send(Command::run("a")).unwrap().pop();
    let before = play.save().unwrap();
    let mut events = play.send(Command::answer(1)).unwrap();
    assert_eq!(
        (said(&events), events.pop()),
        (
            vec!["error: division by zero: `0` is 0".to_owned()],
            question
        )
    );
    assert_eq!(play.save().unwrap(), before);
    assert_eq!(
        play.send(Command::answer(3)).unwrap_err().to_string(),
        "\"3\" is not an answer to this question (answer 1 or 2)"
    );
    assert_eq!(said(&play.send(Command::answer(2)).unwrap()), ["1"]);
}

#[test]
fn a_failing_hook_is_undone_alone_and_a_failing_trigger_leaves_the_queue() {
    let script = "code: broken\n@beforeScene\ngold = 9\nexpect [false]\ncode: sound\n@beforeScene\ngold += 1\n\
                  scene: feast\ntext: <gold>\ntrigger fails 1\ncode: fails\ngold = 1 / 0\n";
    let mut play = new_world(&game(&[("a.osl", script)]), 1);
    assert_eq!(
        said(&play.send(Command::run("feast")).unwrap()),
        ["error: expected `false`, but it does not hold", "1"]
    );
    assert_eq!(
        said(&play.send(Command::advance("2 years")).unwrap()),
        ["error: division by zero: `0` is 0"]
    );
}

#[test]
fn a_host_evaluates_sets_and_subscribes_at_a_question() {
    let game = game(&[
        (
            "a.osl",
            "x = 4\nResponse 1: Stay.\n[gold > 1] Response 2: Buy.\ngold -= 1\n",
        ),
        ("world.toml", "[person.asa]\n"),
    ]);
    let mut play = new_world(&game, 1);
    play.send(Command::run("a")).unwrap();
    assert_eq!(
        json(
            &mut play,
            r#"{"command":"evaluate","expression":"List(x, asa, \"@\")"}"#
        ),
        r#"[{"event":"value","value":[4,"@asa","@@"],"text":"4, asa and @"}]"#
    );
    assert_eq!(
        json(&mut play, r#"{"command":"subscribe","name":"gold"}"#),
        r#"[{"event":"changed","name":"gold","value":null}]"#
    );
    assert!(
        json(&mut play, r#"{"command":"set","name":"gold","value":2}"#)
            .contains(r#"{"number":2,"label":"Buy."}"#)
    );
    assert!(
        json(&mut play, r#"{"command":"answer","value":2}"#)
            .contains(r#"{"event":"changed","name":"gold","value":1}"#)
    );
    let impure = play.send(Command::evaluate("d6")).unwrap_err();
    assert_eq!(
        impure.diagnostics[0].text,
        "an evaluated expression must be pure, but this rolls dice"
    );
}

#[test]
fn a_claimed_script_is_answered_by_the_host_now_or_after_a_save() {
    let game = game(&[(
        "a.osl",
        "x = 1 + Battle(3)\ntext: <x>\ncode: Battle(foes)\n@host\nreturn foes\n",
    )]);
    let claim = Command::claim("Battle");
    let mut play = new_world(&game, 1);
    play.send(claim.clone()).unwrap();
    let call = play.send(Command::run("a")).unwrap().pop().unwrap();
    assert!(
        matches!(call, Event::HostCall { script, arguments, .. } if script == "Battle" && arguments == [Value::Number(3.0)])
    );
    let save = play.save().unwrap();
    assert_eq!(
        said(&reopen(&game, &save).send(Command::resume()).unwrap()),
        ["4"]
    );
    let mut later = reopen(&game, &save);
    later.send(claim).unwrap();
    assert_eq!(said(&later.send(Command::answer(10)).unwrap()), ["11"]);
}

#[test]
fn abandoning_keeps_what_the_run_changed_and_goes_on_with_the_agenda() {
    let mut play = new_world(
        &game(&[(
            "a.osl",
            "gold = 2\nResponse 1: Go.\ncode: Show(n)\ntext: <gold> <n>\n",
        )]),
        1,
    );
    play.send(Command::run("a")).unwrap();
    assert_eq!(play.send(Command::run_with("show", ["x"])).unwrap(), []);
    assert_eq!(said(&play.send(Command::abandon()).unwrap()), ["2 x"]);
    assert!(
        play.send(Command::undo())
            .unwrap()
            .last()
            .is_some_and(Event::is_question)
    );
}

#[test]
fn a_saved_host_call_takes_its_answer_without_a_new_claim() {
    let script = "foreach n in Range(1, 2) {\nwon = Battle()\ntext: <won>\n}\n\ncode: Battle()\n@host\nreturn false\n";
    let game = game(&[("raid.osl", script)]);
    let mut play = new_world(&game, 1);
    play.send(Command::claim("Battle")).unwrap();
    play.send(Command::run("raid")).unwrap();
    let events = reopen(&game, &play.save().unwrap())
        .send(Command::answer(true))
        .unwrap();
    assert_eq!(said(&events), ["true", "false"]);
}

#[test]
fn a_host_gets_the_fields_of_nested_records_in_their_order() {
    fn outline(value: &Ordered) -> String {
        let parts: Vec<String> = match value {
            Ordered::List(items) => items.iter().map(outline).collect(),
            Ordered::Record(fields) => fields
                .iter()
                .map(|(key, field)| format!("{key}{}", outline(field)))
                .collect(),
            _ => return String::new(),
        };
        format!("({})", parts.join(" "))
    }
    let script = "one = Record()\none.up = 1\none.down = 2\n\
                  two = Record()\ntwo.west = List(one, Record())\ntwo.east = one\n";
    let mut play = new_world(&game(&[("a.osl", script)]), 1);
    play.send(Command::run("a")).unwrap();
    let events = play.send(Command::evaluate("two")).unwrap();
    let [Event::Value { value, keys, .. }] = &events[..] else {
        panic!("{events:?}");
    };
    assert_eq!(
        outline(&value.in_order(keys)),
        "(west((up down) ()) east(up down))"
    );

    let foreign = [["north", "west", "west"].map(String::from).to_vec()];
    assert_eq!(
        outline(&value.in_order(&foreign)),
        "(west((down up) ()) east(down up))"
    );
}
