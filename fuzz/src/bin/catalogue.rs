//! Any `.dat` file: its first few types are made, and the quoted words near them tried as verbs.

#![no_main]

use thorp::Command;
use thorp_fuzz::{Session, Stage};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((stage, source)) = Stage::pick(input) else {
        return;
    };
    let Some(mut session) = stage
        .with(".dat", source)
        .and_then(|game| Session::open(&game, None))
    else {
        return;
    };
    session.send(Command::resume());
    let text = String::from_utf8_lossy(source);
    let quoted_after = |keyword: &'static str| {
        text.split(keyword)
            .skip(1)
            .filter_map(|rest| rest.split('"').nth(1))
    };
    for thing in quoted_after("_type").take(6) {
        for verb in ["look", "take", "wear", "open"]
            .into_iter()
            .chain(quoted_after("action").take(6))
        {
            session.send(Command::act(format!("{verb} {thing}")));
        }
    }
    session.wander();
    session.check_save();
});
