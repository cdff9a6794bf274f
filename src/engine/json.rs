//! Commands as JSON, for every host that is not written in Rust.

use std::ops::ControlFlow;

use super::{Command, Playthrough};
use crate::base::{Event, Outcome, bail, fault};

impl Playthrough {
    /// Carries out a command that is written in JSON. A refusal comes as [`Event::Error`]s, and the
    /// last event is always [`Event::Ready`]. It needs the feature `json`.
    pub fn send_json(&mut self, command: impl AsRef<[u8]>) -> Vec<Event> {
        let mut events = Vec::new();
        self.stream_json(Ok(command), &mut |event| {
            events.push(event);
            ControlFlow::Continue(())
        });
        events
    }

    /// Replies to a line, or to the reason why it could not be read.
    pub(crate) fn stream_json(
        &mut self,
        line: Outcome<impl AsRef<[u8]>>,
        receive: &mut dyn FnMut(Event) -> ControlFlow<()>,
    ) {
        let command = line
            .and_then(|line| read_command(line.as_ref()))
            .map_err(|fault| fault.into_error(&self.host.sources));
        let done = command.and_then(|command| self.stream(command, &mut *receive));
        let ready = Event::Ready {
            ok: done.is_ok(),
            waiting: self.is_waiting(),
            question: self.question_number(),
        };
        let refusals = done.err().into_iter().flat_map(|error| error.diagnostics);
        let _ = refusals
            .map(|refusal| Event::Error(refusal.into()))
            .chain([ready])
            .try_for_each(receive);
    }
}

/// One line of the protocol, with its line feed. The pipe and the C library share it.
#[doc(hidden)]
pub fn json_line(event: &impl serde::Serialize) -> String {
    let mut line = String::new();
    for c in serde_json::to_string(event).unwrap_or_default().chars() {
        match c {
            // JSON may hold these as they are, but a terminal would obey them, or a reader end the line.
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' => {
                line += &format!("\\u{:04x}", u32::from(c));
            }
            _ => line.push(c),
        }
    }
    line + "\n"
}

fn read_command(line: &[u8]) -> Outcome<Command> {
    const FORM: &str = r#"write one JSON object, as in {"command":"run","script":"ford"}"#;
    let Some(line) = str::from_utf8(line)
        .ok()
        .filter(|line| !line.contains('\0'))
    else {
        bail!("this command is not UTF-8 text"; "have the host encode its commands as UTF-8");
    };
    let line = line.trim_start_matches('\u{feff}');
    // Serde would also take a list of the fields in their order, which no release promises to keep.
    if !line.trim_start().starts_with('{') {
        bail!("this is not a command"; "{FORM}");
    }
    serde_json::from_str(line).map_err(|error| {
        // It quotes what it did not expect, however long.
        let cause: String = error.to_string().chars().take(300).collect();
        let fault = fault!("this is not a command: {cause}");
        if error.is_data() {
            fault
        } else {
            fault.hint(FORM)
        }
    })
}
