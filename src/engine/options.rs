//! How to open a playthrough.

use serde::Deserialize;

use super::File;

/// How to open a playthrough. In JSON it has every field but `world`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// A save or a hand-written world, in place of the game's starting world.
    #[serde(skip)]
    pub world: Option<File>,
    /// The seed of the dice. Without one, a save keeps its own and a new world takes 0.
    pub seed: Option<u64>,
    /// Assignments such as `"elk.cattle = 40"`: made first in a world that has begun, else after `@start`.
    pub assignments: Vec<String>,
    /// Whether each statement, test, roll and store is told as a `trace` event.
    pub trace: bool,
    /// The language that the player reads and types, such as `"es"`. It changes no roll.
    pub language: Option<String>,
}

impl Options {
    /// Opens a save or a hand-written world. Messages call it by the file's path.
    #[must_use]
    pub fn with_world(self, world: File) -> Options {
        Options {
            world: Some(world),
            ..self
        }
    }

    /// Sets [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Options {
        Options {
            seed: Some(seed),
            ..self
        }
    }

    /// Adds to [`assignments`](Self::assignments).
    #[must_use]
    pub fn with_assignment(mut self, assignment: impl Into<String>) -> Options {
        self.assignments.push(assignment.into());
        self
    }

    /// Sets [`trace`](Self::trace).
    #[must_use]
    pub fn with_trace(self, trace: bool) -> Options {
        Options { trace, ..self }
    }

    /// Sets [`language`](Self::language).
    #[must_use]
    pub fn with_language(self, code: impl Into<String>) -> Options {
        Options {
            language: Some(code.into()),
            ..self
        }
    }
}
