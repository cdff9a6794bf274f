//! What a host can ask of a playthrough.

use serde::{Deserialize, Serialize};

use super::File;
use crate::base::HostValue;

/// A request to a [`Playthrough`](super::Playthrough). In JSON it is tagged by `command`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum Command {
    /// Does what is pending: `@start` scripts, the question that a save waits at, time still to
    /// pass. Every command that changes the world does this first.
    Resume,
    /// Plays a script, whatever its condition. If a question waits, the script waits its turn.
    Run {
        script: String,
        #[serde(default)]
        arguments: Vec<HostValue>,
    },
    /// Answers the waiting question. A text is read as a player would type it.
    Answer { value: HostValue },
    /// Drops the waiting run. What it has changed stays.
    Abandon,
    /// Passes a span of time, such as `"3 seasons"`. If a question waits, the time waits its turn.
    Advance { span: String },
    /// Gives the value of a pure expression, at a question too.
    Evaluate { expression: String },
    /// Stores a value in a variable or an `entity.property`, as a script would. A waiting question is put again.
    Set { name: String, value: HostValue },
    /// Does what a player would type. With `thing`, and perhaps `target`, the text is only the verb. Each of
    /// those and `who` is an id; without `who` the player acts. While a question waits, only looking works.
    Act {
        text: String,
        #[serde(default)]
        who: Option<String>,
        #[serde(default)]
        thing: Option<String>,
        #[serde(default)]
        target: Option<String>,
    },
    /// Takes back the last command that changed the world.
    Undo,
    /// Gives the world as the text of a save.
    Save,
    /// Takes over a `@host` script: from now on its calls come as questions.
    Claim { script: String },
    /// Asks to be told the value of a pure expression, now and whenever it has changed.
    Subscribe { name: String },
    /// Ends a subscription.
    Unsubscribe { name: String },
}

/// How to open a [`Playthrough`](super::Playthrough).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// A save or a hand-written world, in place of the game's starting world.
    pub world: Option<File>,
    /// The seed of the dice. Without one, a save keeps its own and a new world takes 0.
    pub seed: Option<u64>,
    /// Assignments such as `"elk.cattle = 40"`: made first in a world that has begun, else after `@start`.
    pub assignments: Vec<String>,
    /// Whether each statement, test, roll and store is told as an [`Event::Trace`](crate::Event::Trace).
    pub trace: bool,
}

impl Command {
    /// [`Command::Run`] with no arguments.
    pub fn run(script: impl Into<String>) -> Command {
        Command::Run { script: script.into(), arguments: Vec::new() }
    }

    /// [`Command::Answer`].
    pub fn answer(value: impl Into<HostValue>) -> Command {
        Command::Answer { value: value.into() }
    }

    /// [`Command::Act`], by the player's typed text.
    pub fn act(text: impl Into<String>) -> Command {
        Command::Act { text: text.into(), who: None, thing: None, target: None }
    }

    /// [`Command::Advance`].
    pub fn advance(span: impl Into<String>) -> Command {
        Command::Advance { span: span.into() }
    }
}
