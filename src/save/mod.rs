//! World files. A save and a hand-written world have one format, which docs/saves.md describes.
//!
//! A save holds names and never positions in a table or in code, so that internals can change.

mod ending;
mod forgotten;
mod listing;
mod memories;
mod patch;
mod places;
mod read;
mod read_engine;
mod read_run;
mod read_values;
mod renames;
mod spellings;
mod start;
mod waiting;
mod write;
mod write_engine;
mod write_map;
mod write_props;
mod write_run;

use crate::base::{FileId, Text};
use crate::interpreter::Run;
use crate::world::{Agenda, History, World};
pub(crate) use ending::decode;
#[cfg(feature = "tools")]
pub(crate) use places::Places;
pub(crate) use read::{GameParts, read};
#[cfg(feature = "tools")]
pub(crate) use renames::{Namespace, Renames};
pub(crate) use start::{Origin, StartingWorld};
#[cfg(feature = "tools")]
pub(crate) use waiting::{Doubt, Revision, memory_changes};
pub(crate) use write::write;

const FORMAT: i64 = 2;
/// A value nested more deeply than a TOML parser may allow is saved in parts, which this marks.
const PART_MARK: &str = "@part:";

/// All that a world file holds.
#[derive(Clone)]
pub(crate) struct Saved {
    pub world: World,
    pub run: Run,
    /// What must be done to the run before it goes on.
    pub repairs: waiting::Repairs,
    pub agenda: Agenda,
    pub update_notes: UpdateNotes,
    pub has_begun: bool,
    /// Whether it held a waiting run, even one that could not be resumed.
    pub was_interrupted: bool,
}

/// What a save knows of scripts and renamings that the game lacks now. They may come back with a
/// mod.
#[derive(Clone, Default)]
pub(crate) struct UpdateNotes {
    histories: Vec<(Text, History)>,
    memories: Vec<(Text, waiting::SavedMemories)>,
    renames: Vec<String>,
    /// `None` for a world that follows no starting world.
    pub origin: Option<Origin>,
}

pub(crate) struct WorldFile {
    pub file: FileId,
    /// A mod's entities and variables replace those of an earlier layer.
    pub layer: usize,
}
