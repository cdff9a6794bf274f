//! The story so far. It is kept here so that it outlasts the page, and so that undo can take lines
//! back.

use std::collections::VecDeque;

use serde::Serialize;

use crate::base::{Cue, Event, HostValue, ScriptKind};
use crate::compile::Script;
use crate::engine::Playthrough;

/// Of those shown, and of those kept for one step.
const MOST_LINES: usize = 400;

#[derive(Default)]
pub(crate) struct Story {
    /// Enough to fill the page however far undo goes back.
    lines: VecDeque<StoryLine>,
    /// Those of the command under way.
    fresh: VecDeque<StoryLine>,
    question: Option<Event>,
    last_serial: u64,
    /// The last that was named in lines which have since been dropped.
    earlier_music: Option<Event>,
}

#[derive(Serialize)]
pub(crate) struct StoryLine {
    serial: u64,
    #[serde(flatten)]
    content: Content,
    /// How many changes the playthrough had once this was said.
    #[serde(skip)]
    changes: usize,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Content {
    /// What was chosen or typed.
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
    pub fn last_lines(&self) -> Vec<&StoryLine> {
        let first = self.lines.len().saturating_sub(MOST_LINES);
        self.lines.range(first..).collect()
    }

    /// Whether the game itself has said anything.
    pub fn has_words(&self) -> bool {
        let is_prose = |event: &Event| matches!(event, Event::Text { .. } | Event::Error(_));
        self.events().any(is_prose)
    }

    /// The name of the music that is playing.
    pub fn music(&self) -> Option<&HostValue> {
        let mut latest_first = self.events().rev().chain(&self.earlier_music);
        latest_first.find_map(|event| match event {
            Event::Cue {
                cue: Cue::Music,
                value,
            } => Some(value),
            _ => None,
        })
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.lines.iter().filter_map(|line| match &line.content {
            Content::Event(event) => Some(event),
            _ => None,
        })
    }

    pub fn question(&self) -> Option<&Event> {
        self.question.as_ref()
    }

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
            | Event::Error(_) => self.add(Content::Event(event)),
            _ => {}
        }
    }

    /// Says where a save waits, which holds no story.
    pub fn join(&mut self, scene: &Script) {
        self.hear(Event::Script {
            name: scene.name().to_owned(),
            kind: scene.kind,
            picture: None,
            side: None,
        });
        let text = format!(
            "The save waits at this question in `{}`. It does not hold what was said before.",
            scene.name()
        );
        self.add(Content::Note { text });
    }

    pub fn echo(&mut self, text: String) {
        self.add(Content::Echo { text });
    }

    pub fn note(&mut self, text: &str, changes: usize) {
        self.lines.pop_back_if(
            |last| matches!(&last.content, Content::Note { text: said } if said == text),
        );
        let text = text.to_owned();
        self.add(Content::Note { text });
        self.keep_fresh(changes);
    }

    /// Ends a command that began with `before` changes.
    pub fn settle(&mut self, before: usize, play: &Playthrough) {
        let changes = play.changes();
        if changes < before {
            self.fresh.clear();
            self.lines.retain(|line| line.changes <= changes);
        }
        self.keep_fresh(changes);
        let earliest = changes - play.undoable_changes();
        let lasting = self.lines.partition_point(|line| line.changes <= earliest);
        for line in self.lines.drain(..lasting.saturating_sub(MOST_LINES)) {
            if let Content::Event(
                cue @ Event::Cue {
                    cue: Cue::Music, ..
                },
            ) = line.content
            {
                self.earlier_music = Some(cue);
            }
        }
        self.question.take_if(|_| !play.is_waiting());
    }

    fn keep_fresh(&mut self, changes: usize) {
        let fresh = self.fresh.drain(..);
        self.lines
            .extend(fresh.map(|line| StoryLine { changes, ..line }));
    }

    /// Takes back the echo of a command that was refused before it said anything.
    pub fn retract(&mut self) {
        self.fresh
            .pop_back_if(|last| matches!(last.content, Content::Echo { .. }));
    }

    /// Drops all that was said since the latest scene began, if that is the one with this name.
    pub fn take_back_scene(&mut self, scene: &str) {
        for (position, line) in self.lines.iter().enumerate().rev() {
            if let Content::Event(Event::Script { name, .. }) = &line.content {
                if name == scene {
                    self.lines.truncate(position);
                }
                return;
            }
        }
    }

    pub fn last_serial(&self) -> u64 {
        self.last_serial
    }

    pub fn take_back_after(&mut self, serial: u64) {
        self.lines.retain(|line| line.serial <= serial);
    }

    pub fn outlive_undo(&mut self) {
        for line in &mut self.lines {
            line.changes = 0;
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

    fn add(&mut self, content: Content) {
        if self.fresh.len() == MOST_LINES {
            self.fresh.pop_front();
        }
        self.last_serial += 1;
        self.fresh.push_back(StoryLine {
            serial: self.last_serial,
            content,
            changes: 0,
        });
    }
}
