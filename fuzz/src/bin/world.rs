//! Any world file, hand-written or saved.

#![no_main]

use thorp_fuzz::{Session, Stage};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((stage, world)) = Stage::pick(input) else {
        return;
    };
    let Some(mut session) = Session::open(&stage.game, Some(world)) else {
        return;
    };
    session.check_save();
    session.wander();
    session.check_save();
});
