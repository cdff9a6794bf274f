//! One thing that a player did, as it stands after the `>` of a transcript. Most are typed lines.
//! The others are what only a published page can do, and start with `!`.

use std::fmt;

use super::{Errand, Shell, own_words, split_command};
use crate::base::{Error, Event, typed_form};
use crate::engine::{Command, Receiver};
use crate::interpreter::phrasebook;
use crate::tools::story_text::StoryText;

#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) enum Step {
    Typed(String),
    /// An answer or an action that the shell would take for a word of its own, such as "Help".
    Chosen(String),
    /// The world is saved and opened again, in this language or the source's.
    Reopened(Option<String>),
    /// Plays a script, in a game that nothing else starts.
    Run(String),
}

impl Step {
    pub fn parse(text: &str) -> Step {
        let special = text.strip_prefix('!').map(split_command);
        match special {
            Some(("choose", line)) => Step::Chosen(line.to_owned()),
            Some(("reopen", "")) => Step::Reopened(None),
            Some(("reopen", language)) => Step::Reopened(Some(language.to_owned())),
            Some(("run", script)) => Step::Run(script.to_owned()),
            _ => Step::Typed(text.to_owned()),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Step::Typed(line) => f.write_str(line),
            Step::Chosen(line) => write!(f, "!choose {line}"),
            Step::Reopened(None) => f.write_str("!reopen"),
            Step::Reopened(Some(language)) => write!(f, "!reopen {language}"),
            Step::Run(script) => write!(f, "!run {script}"),
        }
    }
}

impl From<String> for Step {
    fn from(text: String) -> Step {
        Step::parse(&text)
    }
}

impl From<Step> for String {
    fn from(step: Step) -> String {
        step.to_string()
    }
}

impl Shell {
    pub fn take(&mut self, step: &Step, receive: Receiver) -> Result<Option<Errand>, Error> {
        let command = match step {
            Step::Typed(line) => return self.line(line, receive),
            Step::Chosen(line) if self.play.is_waiting() => Command::answer(&**line),
            Step::Chosen(line) => Command::act(&**line),
            Step::Reopened(language) => {
                let play = self.play.reopened_in(language.clone())?;
                self.change_to(play);
                Command::Resume
            }
            Step::Run(script) => Command::run(&**script),
        };
        self.play.stream(command, receive).map(|()| None)
    }

    /// The step for a line that is meant as an answer or an action, whatever it says.
    pub fn step_for_game(&mut self, line: String) -> Step {
        match Step::parse(&line) {
            typed @ Step::Typed(_) if !self.starts_with_own_word(&line) => typed,
            _ => Step::Chosen(line),
        }
    }

    fn starts_with_own_word(&mut self, line: &str) -> bool {
        let first = typed_form(split_command(line).0);
        let is_own = self.play.inspect_for_reader(|machine| {
            let mut lists = own_words(machine).into_iter();
            Ok(lists.any(|(_, list)| phrasebook::is_among(machine, &first, list)))
        });
        is_own.unwrap_or(true)
    }

    /// Takes a step of a transcript, or with none begins the game. Errors and warnings are not
    /// printed, but handed on.
    pub fn replay(
        &mut self,
        step: Option<&Step>,
        mut note: impl FnMut(Event),
    ) -> (Vec<String>, Option<Errand>) {
        let mut events = Vec::new();
        let receive = &mut |event| {
            events.push(event);
            std::ops::ControlFlow::Continue(())
        };
        let done = match step {
            Some(step) => self.take(step, receive),
            None => self.begin(receive).map(|()| None),
        };
        let captions = self.play.captions();
        let mut text = String::new();
        for event in events {
            match event {
                Event::Error(_) | Event::Warning(_) => note(event),
                _ => StoryText::new(None, false).render(&event, &captions, &mut text),
            }
        }
        if let Err(refusal) = &done {
            text += &refusal.to_string();
        }
        let lines = text.lines().map(str::trim_end);
        let lines = lines.filter(|line| !line.is_empty());
        (lines.map(str::to_owned).collect(), done.ok().flatten())
    }
}

/// A printed line as it stands in a transcript.
pub(crate) fn escaped(line: &str) -> String {
    if line.starts_with(['>', '#', '\\']) {
        format!("\\{line}")
    } else {
        line.to_owned()
    }
}
