//! What a host can ask of a playthrough.

use serde::{Deserialize, Deserializer, Serialize};

use crate::base::HostValue;

/// A request to a playthrough. In JSON it is tagged by `command`.
///
/// Any command may gain optional fields, so Rust makes each with the function of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum Command {
    /// Does what is pending: `@start` scripts, the question that a save waits at, time still to
    /// pass. Every command that changes the world does this first.
    #[non_exhaustive]
    #[serde(deserialize_with = "no_fields")]
    Resume,
    /// Plays a script, whatever its condition. If a question waits, the script waits its turn.
    #[non_exhaustive]
    Run {
        script: String,
        #[serde(default)]
        arguments: Vec<HostValue>,
    },
    /// Answers the waiting question. A text is read as a player would type it. With the number of a
    /// `question`, it is refused unless that is the one that waits.
    #[non_exhaustive]
    Answer {
        value: HostValue,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        question: Option<u64>,
    },
    /// Drops the waiting run. What it has changed stays.
    #[non_exhaustive]
    #[serde(deserialize_with = "no_fields")]
    Abandon,
    /// Passes a span of time, such as `"3 seasons"`. If a question waits, the time waits its turn.
    #[non_exhaustive]
    Advance { span: String },
    /// Gives the value of a pure expression, at a question too.
    #[non_exhaustive]
    Evaluate { expression: String },
    /// Stores a value in a variable or an `entity.property`, as a script would. A waiting question is put again.
    #[non_exhaustive]
    Set { name: String, value: HostValue },
    /// Does what a player would type, an action of the game included. While a question waits, only
    /// looking works.
    Act(Action),
    /// Takes back the last command that changed the world.
    #[non_exhaustive]
    #[serde(deserialize_with = "no_fields")]
    Undo,
    /// Gives the world as the text of a save.
    #[non_exhaustive]
    #[serde(deserialize_with = "no_fields")]
    Save,
    /// Takes over a `@host` script: from now on its calls come as questions.
    #[non_exhaustive]
    Claim { script: String },
    /// Asks to be told the value of a pure expression, now and whenever it has changed.
    #[non_exhaustive]
    Subscribe { name: String },
    /// Ends a subscription.
    #[non_exhaustive]
    Unsubscribe { name: String },
    /// Gives the actions, exits and things that the player could use now.
    #[non_exhaustive]
    #[serde(deserialize_with = "no_fields")]
    Offers,
    /// Gives each status page whose condition holds, or the one with a name or label. It works at a
    /// question too.
    #[non_exhaustive]
    Status {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
}

/// Something for a person to do: a typed line, or a verb and the ids of what it is done to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Action {
    /// What a player would type. With `thing`, it is only the verb.
    pub text: String,
    /// The id of who acts, if not the player.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub who: Option<String>,
    /// The id of what the verb is done to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thing: Option<String>,
    /// The id of a second thing or person, such as where `thing` is put.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
}

impl Command {
    /// [`Command::Resume`].
    pub fn resume() -> Command {
        Command::Resume
    }

    /// [`Command::Run`] with no arguments.
    pub fn run(script: impl Into<String>) -> Command {
        Command::Run {
            script: script.into(),
            arguments: Vec::new(),
        }
    }

    /// [`Command::Run`] with arguments.
    pub fn run_with(
        script: impl Into<String>,
        arguments: impl IntoIterator<Item: Into<HostValue>>,
    ) -> Command {
        Command::Run {
            script: script.into(),
            arguments: arguments.into_iter().map(Into::into).collect(),
        }
    }

    /// [`Command::Answer`].
    pub fn answer(value: impl Into<HostValue>) -> Command {
        Command::Answer {
            value: value.into(),
            question: None,
        }
    }

    /// [`Command::Answer`] to the question of a [number](crate::Playthrough::question_number).
    pub fn answer_to(question: u64, value: impl Into<HostValue>) -> Command {
        Command::Answer {
            value: value.into(),
            question: Some(question),
        }
    }

    /// [`Command::Abandon`].
    pub fn abandon() -> Command {
        Command::Abandon
    }

    /// [`Command::Advance`].
    pub fn advance(span: impl Into<String>) -> Command {
        Command::Advance { span: span.into() }
    }

    /// [`Command::Evaluate`].
    pub fn evaluate(expression: impl Into<String>) -> Command {
        Command::Evaluate {
            expression: expression.into(),
        }
    }

    /// [`Command::Set`].
    pub fn set(name: impl Into<String>, value: impl Into<HostValue>) -> Command {
        Command::Set {
            name: name.into(),
            value: value.into(),
        }
    }

    /// [`Command::Act`], from the player's typed text or an [`Action`].
    pub fn act(action: impl Into<Action>) -> Command {
        Command::Act(action.into())
    }

    /// [`Command::Undo`].
    pub fn undo() -> Command {
        Command::Undo
    }

    /// [`Command::Save`].
    pub fn save() -> Command {
        Command::Save
    }

    /// [`Command::Claim`].
    pub fn claim(script: impl Into<String>) -> Command {
        Command::Claim {
            script: script.into(),
        }
    }

    /// [`Command::Subscribe`].
    pub fn subscribe(name: impl Into<String>) -> Command {
        Command::Subscribe { name: name.into() }
    }

    /// [`Command::Unsubscribe`].
    pub fn unsubscribe(name: impl Into<String>) -> Command {
        Command::Unsubscribe { name: name.into() }
    }

    /// [`Command::Offers`].
    pub fn offers() -> Command {
        Command::Offers
    }

    /// [`Command::Status`] for every page.
    pub fn status() -> Command {
        Command::Status { name: None }
    }

    /// [`Command::Status`] for one page.
    pub fn status_of(name: impl Into<String>) -> Command {
        Command::Status {
            name: Some(name.into()),
        }
    }
}

impl Action {
    /// The player does what a typed line, or a verb, says.
    pub fn new(text: impl Into<String>) -> Action {
        Action {
            text: text.into(),
            who: None,
            thing: None,
            target: None,
        }
    }

    /// Sets [`who`](Self::who).
    #[must_use]
    pub fn by(self, who: impl Into<String>) -> Action {
        Action {
            who: Some(who.into()),
            ..self
        }
    }

    /// Sets [`thing`](Self::thing).
    #[must_use]
    pub fn on(self, thing: impl Into<String>) -> Action {
        Action {
            thing: Some(thing.into()),
            ..self
        }
    }

    /// Sets [`target`](Self::target).
    #[must_use]
    pub fn to(self, target: impl Into<String>) -> Action {
        Action {
            target: Some(target.into()),
            ..self
        }
    }
}

impl<Text: Into<String>> From<Text> for Action {
    fn from(text: Text) -> Action {
        Action::new(text)
    }
}

/// Serde would pass over the fields of a unit variant, and `{"command":"undo","steps":3}` would take back one.
fn no_fields<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct NoFields {}
    NoFields::deserialize(deserializer).map(|NoFields {}| ())
}
