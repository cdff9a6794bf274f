//! The codes by which a host tells errors apart.

use thorp::{Command, Error, Event, File, Game, Options, Playthrough, Value};

use crate::support::{game, new_world};

#[track_caller]
fn code(error: Error) -> String {
    assert!(!error.diagnostics[0].is_warning);
    error.diagnostics[0].code.clone().unwrap()
}

#[test]
fn a_game_that_does_not_load_says_what_is_at_fault() {
    for (path, text, expected) in [
        ("a.osl", "x = (1\n", "syntax"),
        ("a.dat", "item_type \"a\" {\n", "syntax"),
        ("a.osl", "x = NowhereAtAll(1)\n", "unknown-name"),
        ("a.osl", "x = Abs(1, 2)\n", "bad-source"),
        ("thorp.toml", "[limits]\nsteps = \"many\"\n", "bad-settings"),
        ("world.toml", "[clock\n", "bad-world"),
    ] {
        let error = Game::load([File::new(path, text)]).unwrap_err();
        assert_eq!(code(error), expected, "{text}");
    }
}

#[test]
fn a_world_that_does_not_open_says_why() {
    let game = game(&[
        ("a.osl", "x = 1\n"),
        ("locale/es.po", "msgid \"a\nnonsense"),
    ]);
    let refusal = |options| code(Playthrough::open(&game, options).unwrap_err());
    let save = new_world(&game, 1).save().unwrap();
    for (text, expected) in [
        (&save[..save.len() - 10], "cut-save"),
        (&save[..5], "cut-save"),
        ("format = 999\n", "newer-save"),
        ("[clock]\nyear = \"soon\"\n", "bad-world"),
    ] {
        let options = Options::default().with_world(File::new("slot", text));
        assert_eq!(refusal(options), expected, "{text}");
    }
    assert_eq!(
        refusal(Options::default().with_language("es")),
        "bad-translation"
    );
    assert_eq!(
        refusal(Options::default().with_language("fi")),
        "unknown-name"
    );
}

#[test]
fn a_refused_command_says_why() {
    let game = game(&[("a.osl", "x = ChooseNumber(\"How many?\", 1, 3)\n")]);
    let mut play = new_world(&game, 1);
    assert_eq!(code(play.send(Command::undo()).unwrap_err()), "bad-command");
    play.send(Command::run("a")).unwrap();
    for (command, expected) in [
        (Command::answer(9), "bad-answer"),
        (Command::run("b"), "unknown-name"),
        (
            Command::set("x", Value::Entity("nobody".into())),
            "unknown-name",
        ),
        (Command::evaluate("1 +"), "syntax"),
        (Command::evaluate("1 / 0"), "bad-command"),
    ] {
        assert_eq!(code(play.send(command).unwrap_err()), expected);
    }
}

#[test]
fn a_run_that_passes_a_limit_is_told_from_one_that_fails_otherwise() {
    for (script, expected) in [
        ("x = 1 / y\n", "script-failed"),
        ("x = Range(1, 9999999)\n", "limit"),
    ] {
        let game = game(&[("a.osl", script)]);
        let events = new_world(&game, 1).send(Command::run("a")).unwrap();
        let code = events.iter().find_map(|event| match event {
            Event::Error(error) => error.code.as_deref(),
            _ => None,
        });
        assert_eq!(code, Some(expected));
    }
}
