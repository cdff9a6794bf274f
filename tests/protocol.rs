//! The protocol over a pipe, beyond what its page shows.

use serde_json::{Value, json};

use thorp::Command;

use crate::support::{Folder, game, new_world, project, snapshot};

const RAID: &str =
    "x = Battle(3)\ntext: <x>\ncode: Battle(foes)\n@host\nreturn foes\ncode: plain\ntext: Hello.\n";

fn piped(input: &str) -> String {
    Folder::with(&[("a.osl", RAID)])
        .typing("play a.osl --json --seed 1", input)
        .ends(0)
        .out
}

#[test]
fn each_bad_line_is_refused_with_its_cause_and_changes_nothing() {
    let mut play = new_world(
        &game(&[
            ("a.osl", RAID),
            ("world.toml", "[person.player]\n[location.yard]\n"),
        ]),
        1,
    );
    play.send_json(r#"{"command":"resume"}"#);
    let (before, mut replies) = (play.save().unwrap(), String::new());
    let deep = format!(
        r#"{{"command":"set","name":"gold","value":{}"#,
        "[".repeat(100_000)
    );
    let lines: [&[u8]; _] = [
        b"",
        b"look",
        br#"["resume"]"#,
        b"{}",
        br#"{"command":"run""#,
        br#"{"command":"resume"} {"command":"resume"}"#,
        br#"{"command":"Run","script":"a"}"#,
        br#"{"command":"run"}"#,
        br#"{"command":"run","script":3}"#,
        br#"{"command":"run","script":"a","args":[]}"#,
        br#"{"command":"run","script":"plain","arguments":[1]}"#,
        br#"{"command":"undo","steps":3}"#,
        br#"{"command":"undo"}"#,
        br#"{"command":"abandon"}"#,
        br#"{"command":"answer","value":1}"#,
        br#"{"command":"advance","span":"soon"}"#,
        br#"{"command":"evaluate","expression":"1 +"}"#,
        br#"{"command":"set","name":"gold","value":"@nobody"}"#,
        br#"{"command":"set","name":"gold","value":1e999}"#,
        br#"{"command":"set","name":"","value":1}"#,
        br#"{"command":"set","name":"gold = 5 #","value":1}"#,
        br#"{"command":"set","name":"x +","value":1}"#,
        br#"{"command":"claim","script":"plain"}"#,
        br#"{"command":"subscribe","name":"d6"}"#,
        br#"{"command":"unsubscribe","name":"x"}"#,
        br#"{"command":"act","text":"take","thing":"moon"}"#,
        br#"{"command":"act","text":"look","who":"yard"}"#,
        br#"{"command":"act","text":"put","target":"player"}"#,
        b"{\"command\":\"run\",\"script\":\"caf\xe9\"}",
        b"{\0}\0",
        deep.as_bytes(),
    ];
    for line in lines {
        let reply = serde_json::to_value(play.send_json(line)).unwrap();
        let shown = line[..line.len().min(60)]
            .escape_ascii()
            .to_string()
            .replace("\\\"", "\"");
        assert_eq!(
            reply[1],
            json!({"event": "ready", "ok": false, "waiting": false}),
            "{shown}: {reply}"
        );
        assert_eq!(play.save().unwrap(), before, "{shown}");
        let said = |field| {
            reply[0][field]
                .as_str()
                .map(|text| format!("{field}: {text}\n"))
        };
        replies.extend(
            [Some(format!("\n> {shown}\n")), said("text"), said("hint")]
                .into_iter()
                .flatten(),
        );
    }
    snapshot("protocol_refusals", &replies);
}

#[test]
fn a_byte_order_mark_line_endings_and_empty_lines_change_no_reply() {
    let [claim, run] = [
        r#"{"command":"claim","script":"Battle"}"#,
        r#"{"command":"run","script":"a"}"#,
    ];
    let clean = piped(&format!("{claim}\n{run}\n"));
    assert!(
        clean.contains(r#"{"event":"host_call","script":"Battle","arguments":[3]}"#),
        "{clean}"
    );
    assert_eq!(
        piped(&format!("\u{feff}{claim}\r\n\r\n \t\r\n{run}")),
        clean
    );
}

#[test]
fn a_line_that_is_too_long_is_refused_once_and_the_pipe_goes_on() {
    let out = piped(&format!(
        "{}\n{{\"command\":\"resume\"}}\n",
        "x".repeat(17 << 20)
    ));
    let events: Vec<Value> = out
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let ready = |ok| json!({"event": "ready", "ok": ok, "waiting": false});
    let error = json!({
        "event": "error",
        "code": "bad-command",
        "text": "a line of the input is over the limit of 16777216 bytes",
    });
    assert_eq!(events, [error, ready(false), ready(true)]);
}

#[test]
fn every_kind_of_value_comes_back_as_it_was_sent() {
    let mut play = new_world(
        &game(&[("a.osl", RAID), ("world.toml", "[person.asa]\n")]),
        1,
    );
    let value = json!([true, -3, 0.1 + 0.2, 1.0715660391465826e-75, "é\0\n🐄", "@@home", "@asa", "@script:plain", {"a": [[]]}]);
    play.send_json(json!({"command": "set", "name": "gold", "value": value}).to_string());
    let reply =
        serde_json::to_value(play.send_json(r#"{"command":"evaluate","expression":"gold"}"#))
            .unwrap();
    assert_eq!(reply[0]["value"], value, "{reply}");
}

#[test]
fn a_subscription_to_a_new_name_outlives_undo() {
    let out = piped(
        r#"{"command":"run","script":"plain"}
           {"command":"subscribe","name":"fresh"}
           {"command":"undo"}
           {"command":"set","name":"other","value":1}
           {"command":"set","name":"fresh","value":2}
           {"command":"undo"}"#,
    );
    let events = out
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let values: Value = events
        .filter(|event| event["event"] == "changed")
        .map(|event| event["value"].clone())
        .collect();
    assert_eq!(values, json!([null, 2, null]));
}

#[test]
fn acting_by_verb_and_id_is_acting_by_text() {
    let play = |actions: &[Value]| {
        let lines: String = actions.iter().map(|action| format!("{action}\n")).collect();
        let input = format!("{lines}{{\"command\":\"save\"}}");
        crate::support::thorp_in(&project("scripts"), "play inn --json --seed 1", &input)
            .ends(0)
            .out
    };
    let typed = |text| json!({"command": "act", "text": text});
    let by_text = play(&["north", "take sword", "up", "put sword in chest"].map(typed));
    let by_id = play(&[
        typed("north"),
        json!({"command": "act", "text": "take", "thing": "blade", "who": "player"}),
        typed("up"),
        json!({"command": "act", "text": "put", "thing": "blade", "target": "@chest"}),
    ]);
    assert_eq!(by_text.matches(r#""worked":true"#).count(), 4, "{by_text}");
    assert_eq!(by_id, by_text);
}

#[test]
fn a_host_may_write_its_paths_as_windows_does() {
    let game = game(&[
        (r".\world\clans.toml", "[vars]\ngold = 4\n"),
        ("./thorp.toml", ""),
    ]);
    let reply = new_world(&game, 1).send_json(r#"{"command":"evaluate","expression":"gold"}"#);
    assert_eq!(serde_json::to_value(reply).unwrap()[0]["value"], 4);
}

#[test]
fn an_answer_that_names_a_question_which_no_longer_waits_is_refused() {
    let script = "first = ChooseYesNo(\"One?\")\nsecond = ChooseYesNo(\"Two?\")\n";
    let mut play = new_world(&game(&[("a.osl", script)]), 1);
    assert_eq!(play.question_number(), None);
    play.send(Command::run("a")).unwrap();
    let mut earlier = vec![play.question_number().unwrap()];
    for same in [
        Command::resume(),
        Command::set("other", 1),
        Command::status(),
    ] {
        play.send(same).unwrap();
        assert_eq!(play.question_number(), Some(earlier[0]));
    }
    let steps = [
        vec![Command::answer_to(earlier[0], true)],
        vec![Command::undo()],
        vec![Command::abandon(), Command::run("a")],
    ];
    for step in steps {
        for command in step {
            play.send(command).unwrap();
        }
        let before = play.save().unwrap();
        for &stale in &earlier {
            let refusal = play.send(Command::answer_to(stale, true)).unwrap_err();
            assert_eq!(refusal.diagnostics[0].code.as_deref(), Some("stale-answer"));
        }
        assert_eq!(play.save().unwrap(), before);
        earlier.push(play.question_number().unwrap());
    }
}
