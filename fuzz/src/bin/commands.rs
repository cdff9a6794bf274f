//! Anything that a player types or a host sends, one command a line.

#![no_main]

use thorp::{Command, Value};
use thorp_fuzz::{Session, Stage};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((stage, typed)) = Stage::pick(input) else {
        return;
    };
    let mut session = Session::open(&stage.game, None).unwrap();
    for line in String::from_utf8_lossy(typed).lines().take(30) {
        session.send(match line.split_once(' ').unwrap_or((line, "")) {
            // Years of a town's life are rightly slow.
            ("wait", span) if !span.contains(['y', 'Y', 'a', 'A']) && span.len() < 10 => {
                Command::advance(span)
            }
            ("offers", _) => Command::offers(),
            ("status", name) => Command::status_of(name),
            ("undo", _) => Command::undo(),
            ("run", script) => Command::run(script),
            ("=", expression) => Command::evaluate(expression),
            ("watch", name) => Command::subscribe(name),
            ("set", rest) => {
                let (name, value) = rest.split_once('=').unwrap_or((rest, ""));
                Command::set(
                    name,
                    value.parse::<f64>().map_or(Value::from(value), Value::from),
                )
            }
            _ => Command::act(line),
        });
    }
    session.check_save();
});
