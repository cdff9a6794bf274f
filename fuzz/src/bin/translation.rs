//! Any `.po` file: the game is played in its language, and its first texts are typed.

#![no_main]

use thorp::Command;
use thorp_fuzz::{LANGUAGE, Session, Stage};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((stage, entries)) = Stage::pick(input) else {
        return;
    };
    let Some(mut session) = stage
        .with(".po", entries)
        .and_then(|game| Session::translated(&game, LANGUAGE))
    else {
        return;
    };
    session.wander();
    let text = String::from_utf8_lossy(entries);
    for typed in text
        .lines()
        .filter_map(|line| line.strip_prefix("msgstr"))
        .take(12)
    {
        session.send(Command::act(typed));
    }
    session.check_save();
});
