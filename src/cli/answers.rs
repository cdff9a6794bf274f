//! Where the answers of `thorp run` come from.

use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal, Read};

use rustyline::DefaultEditor;

use crate::base::{Outcome, fault};

/// Longer than any answer that the engine takes by default, and short enough to hold.
const LONGEST_LINE: u64 = 16 << 20;

/// Lines from a person at a terminal, or from a pipe.
pub(super) struct Input {
    editor: Option<DefaultEditor>,
}

/// The answers in the values of `--choose`. A backslash keeps a comma in an answer.
pub(super) fn split_choices(lists: &[String]) -> VecDeque<String> {
    let mut answers = VecDeque::new();
    for list in lists {
        let mut answer = String::new();
        for piece in list.split(',') {
            match piece.strip_suffix('\\') {
                Some(before_comma) => answer.extend([before_comma, ","]),
                None => answers.push_back(std::mem::take(&mut answer) + piece),
            }
        }
        answers.extend(answer.strip_suffix(',').map(|last| format!("{last}\\")));
    }
    answers
}

impl Input {
    pub fn new(may_prompt: bool) -> Input {
        let is_interactive = may_prompt && io::stdin().is_terminal() && io::stdout().is_terminal();
        Input { editor: is_interactive.then(DefaultEditor::new).and_then(Result::ok) }
    }

    /// Whether what is typed shows among the output.
    pub fn is_echoed(&self) -> bool {
        self.editor.is_some()
    }

    /// `None` at the end of the input, and on Ctrl-C or Ctrl-D.
    pub fn line(&mut self) -> Outcome<Option<String>> {
        if let Some(editor) = &mut self.editor {
            return Ok(editor.readline("> ").ok());
        }
        let mut bytes = Vec::new();
        let read = io::stdin()
            .lock()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes)
            .map_err(|error| fault!("cannot read an answer: {error}"))?;
        if read as u64 == LONGEST_LINE {
            return Err(fault!("a line of the input is over the limit of {LONGEST_LINE} bytes"));
        }
        let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
        Ok((read > 0).then(|| line.trim_end_matches(['\n', '\r']).to_owned()))
    }
}
