//! What belongs to whoever plays a world, and is never saved with it.

use super::trace::Tracer;
use super::translation::RecentTranslations;
use super::{Rules, States};
use crate::base::{Event, Minutes, Name, ScriptId, Set, Sources, Value};
use crate::world::Mark;

pub(crate) struct Host {
    /// Those that have not been handed over yet.
    pub events: Vec<Event>,
    /// The game's files, and for a moment any line that the host typed.
    pub sources: Sources,
    /// The `@host` scripts that it has taken over.
    pub claimed: Set<ScriptId>,
    pub tracer: Tracer,
    pub states: States,
    /// Is told how many minutes are still to pass, while they do.
    pub progress: Option<Box<dyn FnMut(Minutes) + Send>>,
    /// Whether it keeps every event until the command is over.
    pub is_gathering: bool,
    /// Whether each start of a run is noted in `entry`.
    pub notes_entries: bool,
    pub entry: Option<Entry>,
    pub(super) recent_translations: RecentTranslations,
}

/// How a run began.
#[cfg_attr(
    not(feature = "tools"),
    expect(dead_code, reason = "only the workbench starts a scene again")
)]
pub(crate) struct Entry {
    pub mark: Mark,
    pub arguments: Vec<Value>,
    pub with: Vec<(Name, Value)>,
}

impl Host {
    pub fn new(rules: &Rules, sources: Sources) -> Host {
        Host {
            events: Vec::new(),
            sources,
            claimed: Set::default(),
            tracer: Tracer::default(),
            states: (rules.systems.new_states)(),
            progress: None,
            is_gathering: false,
            notes_entries: false,
            entry: None,
            recent_translations: RecentTranslations::default(),
        }
    }
}
