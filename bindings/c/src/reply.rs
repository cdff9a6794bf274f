//! Turns events, refusals and panics into the text that C gets back.

use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value, json};
use thorp::{Event, json_line};

pub(crate) enum Refusal {
    Engine(thorp::Error),
    /// The call itself is at fault, or it panicked.
    Call(String),
}

impl Refusal {
    pub fn null(what: &str) -> Refusal {
        Refusal::Call(format!("{what} is null"))
    }

    pub fn into_reply(self, is_waiting: bool) -> *mut c_char {
        let (errors, own): (Vec<_>, _) = match self {
            Refusal::Engine(error) => (
                error
                    .diagnostics
                    .into_iter()
                    .map(|each| Event::Error(each.into()))
                    .collect(),
                None,
            ),
            Refusal::Call(text) => (Vec::new(), Some(json!({"event": "error", "text": text}))),
        };
        reply(&errors, own.into_iter().chain([ready(false, is_waiting)]))
    }
}

impl From<thorp::Error> for Refusal {
    fn from(error: thorp::Error) -> Refusal {
        Refusal::Engine(error)
    }
}

/// The reply of a call that makes something. The work gives its events, and whether a question waits.
pub(crate) fn reply_or_refusal(
    work: impl FnOnce() -> Result<(Vec<Event>, bool), Refusal>,
) -> *mut c_char {
    let replied =
        guarded(|| work().map(|(events, is_waiting)| reply(&events, [ready(true, is_waiting)])));
    replied.unwrap_or_else(|refusal| refusal.into_reply(false))
}

/// The engine's events, then this library's own.
pub(crate) fn reply(events: &[Event], own: impl IntoIterator<Item = Value>) -> *mut c_char {
    let mut lines: String = events.iter().map(json_line).collect();
    for event in own {
        lines += &json_line(&event);
    }
    // JSON escapes every zero byte.
    CString::new(lines).unwrap_or_default().into_raw()
}

/// A panic that reached C would end the host's process.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Refusal::Call(format!(
            "a bug in Thorp stopped this call: {}",
            cause.unwrap_or("cause unknown")
        )))
    })
}

fn ready(ok: bool, waiting: bool) -> Value {
    json!({"event": "ready", "ok": ok, "waiting": waiting})
}
