//! What the engine tells its host.

use serde::{Deserialize, Serialize};

use super::host_value::serialize_number;
use super::{ActionOffer, Diagnostic, ExitOffer, HostValue, TextPart, ThingOffer};

/// Something that happened, or a question that now waits. Entities are named by id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum Event {
    /// A script starts, with the picture and side of its staging line. Hooks and calls are silent.
    #[non_exhaustive]
    Script {
        name: String,
        kind: ScriptKind,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        picture: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        side: Option<String>,
    },
    /// The script that started has ended.
    #[non_exhaustive]
    End { name: String },
    /// A paragraph for the player. A line of `say` has a `speaker_name`, and a `speaker` if that is
    /// an entity. One with emphasis has its text once more, as `parts`.
    #[non_exhaustive]
    Text {
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        speaker: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        speaker_name: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tags: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        id: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        parts: Vec<TextPart>,
    },
    /// What some people read of an action or of what goes on around them. `player` is whether the player is one.
    #[non_exhaustive]
    Message {
        to: Vec<String>,
        text: String,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        player: bool,
    },
    /// Somebody came to or left a loaded location.
    #[non_exhaustive]
    Moved {
        who: String,
        from: Option<String>,
        to: Option<String>,
    },
    /// Whether the action that the host asked for worked.
    #[non_exhaustive]
    Acted { worked: bool },
    /// A line was written in the saga.
    #[non_exhaustive]
    Saga {
        text: String,
        year: u32,
        season: String,
    },
    /// A cue for the host's screen or speakers.
    #[non_exhaustive]
    Cue { cue: Cue, value: HostValue },
    /// A contest was decided, by this margin.
    #[non_exhaustive]
    Contest {
        who: String,
        skill: String,
        opposition: String,
        won: bool,
        #[serde(serialize_with = "serialize_number")]
        margin: f64,
    },
    /// A question: answer with a response's number.
    #[non_exhaustive]
    Menu {
        responses: Vec<Response>,
        advice: Vec<Advice>,
    },
    /// A question: answer yes or no.
    #[non_exhaustive]
    ChooseYesNo { prompt: String },
    /// A question: answer with a text. An empty one takes the default.
    #[non_exhaustive]
    ChooseName { prompt: String, default: String },
    /// A question: answer with a number from `min` to `max`, whole if they are.
    #[non_exhaustive]
    ChooseNumber {
        prompt: String,
        #[serde(serialize_with = "serialize_number")]
        min: f64,
        #[serde(serialize_with = "serialize_number")]
        max: f64,
    },
    /// A question: answer with a position in `options`, from 1. `values` are what they stand for.
    #[non_exhaustive]
    ChooseFrom {
        prompt: String,
        options: Vec<String>,
        values: Vec<HostValue>,
    },
    /// A question: a claimed `@host` script was called. Answer with what it returns.
    #[non_exhaustive]
    HostCall {
        script: String,
        arguments: Vec<HostValue>,
    },
    /// An expression that the host subscribed to has a new value.
    #[non_exhaustive]
    Changed { name: String, value: HostValue },
    /// The value of an evaluated expression, and how prose would show it. `keys` has the keys of
    /// each record in it, in their order: a record's own, then those of the records inside it.
    #[non_exhaustive]
    Value {
        value: HostValue,
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        keys: Vec<Vec<String>>,
    },
    /// The world as the text of a save.
    #[non_exhaustive]
    Saved { world: String },
    /// A step of a run, when tracing is on.
    #[non_exhaustive]
    Trace {
        file: String,
        line: usize,
        text: String,
    },
    /// Ends the reply to a command in JSON. `ok` is false if the command was refused, and `waiting` is
    /// whether a question now waits. `question` is its number, which an answer may name.
    #[non_exhaustive]
    Ready {
        ok: bool,
        waiting: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        question: Option<u64>,
    },
    /// Something is amiss, but play goes on.
    Warning(Box<Diagnostic>),
    /// A run failed and was undone. The world is still playable.
    Error(Box<Diagnostic>),
    /// An ending has played, and the game is over.
    #[non_exhaustive]
    Over { ending: String },
    /// What the player could do now.
    #[non_exhaustive]
    Offers {
        actions: Vec<ActionOffer>,
        exits: Vec<ExitOffer>,
        things: Vec<ThingOffer>,
    },
    /// A status page, as it reads now. If a line has emphasis, `parts` has those of every line.
    #[non_exhaustive]
    Status {
        name: String,
        label: String,
        lines: Vec<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        parts: Vec<Vec<TextPart>>,
    },
}

/// The header that a script has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ScriptKind {
    /// `scene:`
    Scene,
    /// `news:`
    News,
    /// `quest:`
    Quest,
    /// `code:`, or the statements before a file's first header.
    Code,
    /// `ending:`
    Ending,
    /// `action:`
    Action,
    /// `status:`
    Status,
}

impl ScriptKind {
    /// Whether a staging condition puts it in the deck.
    pub(crate) fn is_card(self) -> bool {
        matches!(
            self,
            ScriptKind::Scene | ScriptKind::News | ScriptKind::Quest
        )
    }

    /// Whether `Draw` may pick it.
    pub(crate) fn can_be_drawn(self) -> bool {
        self.is_card() || self == ScriptKind::Code
    }
}

/// The statement that gave a cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cue {
    /// `music:`
    Music,
    /// `speaker:`
    Speaker,
    /// `picture:`
    Picture,
    /// `sound:`
    Sound,
}

/// One visible response of a menu.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Response {
    /// What to answer in order to choose it.
    pub number: u32,
    /// What the player reads.
    pub label: String,
    /// Why it cannot be chosen now, if it cannot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locked: Option<String>,
    /// Its tags, without their `@`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Its `@line_` tag, without the `@`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The label in pieces, if it has emphasis.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<TextPart>,
}

/// What one advisor says of a menu.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Advice {
    /// The advisor's id.
    pub who: String,
    /// The advisor's name.
    pub name: String,
    /// The advice.
    pub text: String,
    /// The numbers of the visible responses that it recommends.
    pub recommends: Vec<u32>,
    /// The advice in pieces, if it has emphasis.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<TextPart>,
}

impl Event {
    /// Whether this is a question, which waits for [`Command::Answer`](crate::Command::Answer).
    pub fn is_question(&self) -> bool {
        matches!(
            self,
            Event::Menu { .. }
                | Event::ChooseYesNo { .. }
                | Event::ChooseName { .. }
                | Event::ChooseNumber { .. }
                | Event::ChooseFrom { .. }
                | Event::HostCall { .. }
        )
    }
}
