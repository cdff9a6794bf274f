//! The story so far. It is kept here so that it outlasts the page, and so that undo can take lines
//! back.

use std::collections::VecDeque;

use serde::Serialize;

use crate::base::{Event, HostValue, ScriptKind};

const MOST_LINES: usize = 400;

#[derive(Default, Serialize)]
pub(super) struct Story {
    lines: VecDeque<StoryLine>,
    question: Option<Event>,
    #[serde(skip)]
    last_serial: u64,
}

#[derive(Serialize)]
struct StoryLine {
    serial: u64,
    #[serde(flatten)]
    content: Content,
    /// How many changes the playthrough had once this was said.
    #[serde(skip)]
    changes: Option<usize>,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Content {
    /// What the writer chose or typed.
    Echo {
        text: String,
    },
    Note {
        text: String,
    },
    #[serde(untagged)]
    Event(Event),
}

impl Story {
    pub fn hear(&mut self, event: Event) {
        match event {
            question if question.is_question() => self.question = Some(question),
            Event::Script {
                kind: ScriptKind::Code,
                ..
            }
            | Event::Message { player: false, .. } => {}
            Event::Script { .. }
            | Event::Text { .. }
            | Event::Message { .. }
            | Event::Saga { .. }
            | Event::Cue { .. }
            | Event::Contest { .. }
            | Event::Over { .. }
            | Event::Status { .. }
            | Event::Warning(_)
            | Event::Error(_) => self.add(Content::Event(event), None),
            _ => {}
        }
    }

    pub fn echo(&mut self, text: String) {
        self.add(Content::Echo { text }, None);
    }

    pub fn note(&mut self, text: &str, changes: usize) {
        self.lines.pop_back_if(
            |last| matches!(&last.content, Content::Note { text: said } if said == text),
        );
        self.add(
            Content::Note {
                text: text.to_owned(),
            },
            Some(changes),
        );
    }

    /// Ends a command that began with `before` changes and has left `after`.
    pub fn settle(&mut self, before: usize, after: usize, is_waiting: bool) {
        if after < before {
            self.lines
                .retain(|line| line.changes.is_some_and(|changes| changes <= after));
        }
        for line in &mut self.lines {
            line.changes = line.changes.or(Some(after));
        }
        self.question.take_if(|_| !is_waiting);
    }

    /// Takes back the echo of a command that was refused before it said anything.
    pub fn retract(&mut self) {
        self.lines.pop_back_if(|last| {
            last.changes.is_none() && matches!(last.content, Content::Echo { .. })
        });
    }

    pub fn outlive_undo(&mut self) {
        for line in &mut self.lines {
            line.changes = Some(0);
        }
    }

    pub fn clear(&mut self) {
        *self = Story {
            last_serial: self.last_serial,
            ..Story::default()
        };
    }

    /// An answer to the waiting question, in the words of that question.
    pub fn wording_of(&self, answer: &HostValue) -> String {
        let typed = match answer {
            HostValue::Bool(truth) => if *truth { "Yes" } else { "No" }.to_owned(),
            HostValue::Number(number) => number.to_string(),
            other => other.to_marked().unwrap_or_default(),
        };
        let is_chosen = |number: u32| number.to_string() == typed;
        let (prompt, chosen) = match &self.question {
            Some(Event::Menu { responses, .. }) => {
                let response = responses.iter().find(|response| is_chosen(response.number));
                return response.map_or(typed, |response| response.label.clone());
            }
            Some(Event::ChooseFrom {
                prompt, options, ..
            }) => (
                prompt,
                (1..)
                    .zip(options)
                    .find(|(position, _)| is_chosen(*position))
                    .map(|(_, option)| option),
            ),
            Some(Event::ChooseName { prompt, default }) => {
                (prompt, typed.is_empty().then_some(default))
            }
            Some(Event::ChooseYesNo { prompt } | Event::ChooseNumber { prompt, .. }) => {
                (prompt, None)
            }
            _ => return typed,
        };
        format!("{prompt} {}", chosen.unwrap_or(&typed))
    }

    fn add(&mut self, content: Content, changes: Option<usize>) {
        if self.lines.len() == MOST_LINES {
            self.lines.pop_front();
        }
        self.last_serial += 1;
        self.lines.push_back(StoryLine {
            serial: self.last_serial,
            content,
            changes,
        });
    }
}
