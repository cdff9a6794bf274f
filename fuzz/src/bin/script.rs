//! Any `.osl` file: its first few scripts are run.

#![no_main]

use thorp::Command;
use thorp_fuzz::{Session, Stage};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((stage, source)) = Stage::pick(input) else {
        return;
    };
    let Some(mut session) = stage
        .with(".osl", source)
        .and_then(|game| Session::open(&game, None))
    else {
        return;
    };
    let text = String::from_utf8_lossy(source);
    let headers = text.lines().filter_map(|line| line.split_once(':'));
    let names =
        headers.filter(|(kind, _)| ["scene", "news", "quest", "code", "ending"].contains(kind));
    for name in ["input"]
        .into_iter()
        .chain(names.map(|(_, name)| name.trim()))
        .take(8)
    {
        session.send(Command::run(name));
    }
    session.wander();
    session.check_save();
});
