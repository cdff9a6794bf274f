//! What a player could do now, for a host to draw as buttons.

use serde::{Deserialize, Serialize};

/// An action of the game whose condition holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ActionOffer {
    /// What to send as `act`.
    pub name: String,
    /// What the player reads.
    pub label: String,
    /// Why it cannot be done now, if it cannot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locked: Option<String>,
}

/// A way out of the player's location.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ExitOffer {
    /// What the player reads.
    pub name: String,
    /// What to send as `act`.
    pub line: String,
    /// Why it cannot be taken now, if it cannot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locked: Option<String>,
}

/// A thing or a person in the player's reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ThingOffer {
    /// Its id.
    pub id: String,
    /// What the player reads.
    pub name: String,
    /// What would work on it now.
    pub verbs: Vec<VerbOffer>,
}

/// One thing to do with a thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct VerbOffer {
    /// What the player reads.
    pub verb: String,
    /// What to send as `act`.
    pub line: String,
}
