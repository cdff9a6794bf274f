//! Lines from a person at a terminal, with history and completion, or from a pipe.

use std::io::{self, BufRead, IsTerminal, Read};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use crate::base::{Fault, Outcome, fault, fold};
use crate::tools::story_text::printable;

/// Longer than any answer that the engine takes by default, and short enough to hold.
const LONGEST_LINE: u64 = 16 << 20;

pub(super) struct Input {
    editor: Option<Editor<Words, DefaultHistory>>,
}

/// For a line's first word, and for the others.
struct Words([Vec<String>; 2]);

impl Input {
    pub fn new(may_prompt: bool) -> Input {
        let is_interactive = may_prompt && io::stdin().is_terminal() && io::stdout().is_terminal();
        let config = Config::builder()
            .auto_add_history(true)
            .completion_type(CompletionType::List)
            .build();
        Input {
            editor: is_interactive
                .then(|| Editor::with_config(config))
                .and_then(Result::ok),
        }
    }

    /// Whether what is typed shows among the output.
    pub fn is_echoed(&self) -> bool {
        self.editor.is_some()
    }

    pub fn complete_with(&mut self, words: impl FnOnce() -> [Vec<String>; 2]) {
        if let Some(editor) = &mut self.editor {
            editor.set_helper(Some(Words(words())));
        }
    }

    /// As `line`, but Ctrl-C only clears what was typed, so that a slip does not end an unsaved
    /// game.
    pub fn command(&mut self) -> Outcome<Option<String>> {
        let Some(editor) = &mut self.editor else {
            return self.line();
        };
        loop {
            match prompt(editor) {
                Err(ReadlineError::Interrupted) => {}
                read => return Ok(read.ok()),
            }
        }
    }

    /// `None` at the end of the input, and on Ctrl-C or Ctrl-D.
    pub fn line(&mut self) -> Outcome<Option<String>> {
        if let Some(editor) = &mut self.editor {
            return Ok(prompt(editor).ok());
        }
        let text = |bytes: Vec<u8>| {
            String::from_utf8_lossy(&bytes)
                .trim_end_matches(['\n', '\r'])
                .to_owned()
        };
        Ok(piped_line()?.transpose()?.map(text))
    }
}

/// Asks again after a byte that is not UTF-8, as a key may send in a terminal with another
/// encoding.
fn prompt(editor: &mut Editor<Words, DefaultHistory>) -> rustyline::Result<String> {
    loop {
        match editor.readline("> ") {
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {}
            read => return read,
        }
    }
}

/// The next line of standard input, with no byte order mark. The inner fault is of that line alone.
pub(super) fn piped_line() -> Outcome<Option<Outcome<Vec<u8>>>> {
    let mut bytes = Vec::new();
    let read = io::stdin()
        .lock()
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut bytes)
        .map_err(unreadable)?;
    if read as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
        return Ok(Some(Err(fault!(
            "a line of the input is over the limit of {LONGEST_LINE} bytes"
        ))));
    }
    Ok((read > 0).then(|| {
        Ok(bytes
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&bytes)
            .to_vec())
    }))
}

/// Passes over what is left of a line that was too long.
pub(super) fn skip_line() -> Outcome {
    io::stdin()
        .lock()
        .skip_until(b'\n')
        .map(drop)
        .map_err(unreadable)
}

fn unreadable(error: io::Error) -> Fault {
    fault!("cannot read the input: {error}")
}

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start = line[..cursor].rfind(' ').map_or(0, |space| space + 1);
        let words = &self.0[usize::from(!line[..start].trim().is_empty())];
        let typed = fold(&line[start..cursor]);
        let mut fitting: Vec<String> = words
            .iter()
            .filter(|word| fold(word).starts_with(&*typed))
            .map(|word| format!("{} ", printable(word)))
            .collect();
        fitting.sort();
        fitting.dedup();
        Ok((start, fitting))
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}
impl rustyline::Helper for Words {}
