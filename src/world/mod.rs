//! The state of one playthrough. It is passive: it runs no script and knows no program.
//!
//! Every change is journaled, so that anything since a [`Mark`] can be undone.

mod agenda;
mod atlas;
mod column;
mod dead;
mod dice;
mod entities;
mod journal;
mod links;
mod lives;
mod living;
mod memory;
mod pages;
mod queue;
mod queue_index;
mod spelling;
mod story;
mod table;
mod variables;
mod view;

use std::collections::BTreeSet;

use crate::base::{Entity, Fault, Map, Minutes, Name, Names, ScriptId, Text};
pub(crate) use agenda::{Agenda, Task};
pub(crate) use atlas::{Atlas, Ground, Mark as MapMark, NO_ZONE, Plan, Shapes};
pub(crate) use column::{Cell, Column};
#[cfg(feature = "tools")]
pub(crate) use dice::Rigging;
pub(crate) use dice::{Dice, Stream};
pub(crate) use entities::Id;
pub(crate) use journal::Mark;
pub(crate) use memory::{CONTAINER_BYTES, VALUE_BYTES};
pub(crate) use queue::{Due, Queued, Ticket};
pub(crate) use story::{History, Memories, SagaLine, Watched};
pub(crate) use table::Table;
pub(crate) use view::{Entities, Hint, is_only_watched};

#[derive(Clone)]
pub(crate) struct World {
    names: Names,
    /// By folded stem, a number below which every `stem/number` is a settled name.
    first_unsettled: Map<String, u64>,
    variables: variables::Variables,
    tables: Map<Name, Table>,
    unfreed: lives::Unfreed,
    links: links::Links,
    /// The last number used in a generated id of each kind. Kinds count apart, so that the
    /// creatures which loading makes do not change the ids of people.
    serials: Map<Name, u64>,
    /// An index of people by their `walk_due`.
    walkers: BTreeSet<(Minutes, Entity)>,
    /// Each thing that has a timer running, by when the first is due.
    timed: BTreeSet<(Minutes, Entity)>,
    queue: queue::Queue,
    watches: Map<Watched, ScriptId>,
    /// How many watches were left when those on freed entities were last dropped.
    watches_kept: usize,
    saga: Vec<SagaLine>,
    atlas: Option<Atlas>,
    /// By script.
    histories: Vec<History>,
    /// The epoch of the journal in which each of those was last recorded.
    history_epochs: Vec<u64>,
    history_writes: u64,
    /// The small things, which a mark copies whole and the journal so need not follow.
    pub counters: Counters,
    journal: journal::Journal,
    /// Changes whenever an entity is destroyed or comes back; 0 until one has been.
    liveness_stamp: u64,
    items_searched: living::Tally,
}

#[derive(Clone)]
pub(crate) struct Counters {
    pub now: Minutes,
    pub dice: Dice,
    /// How many runs have started and answers been given. It varies the wording. A save calls it
    /// `occasion`.
    pub runs_and_answers: u64,
    /// Where the player was when last looked for. A script can change who the player is, which
    /// moves nobody.
    pub players_place: Option<Entity>,
    /// What `advance` has asked for, until the run has ended and the agenda takes it over.
    pub added_time: Minutes,
    /// The name of the ending that has played, once the game is over.
    pub ending: Option<Text>,

    entities: u64,
    triggers: u64,
}

/// Something amiss with an entity's property. Whoever has the world's file can give it its line.
pub(crate) struct Finding {
    pub entity: Entity,
    pub property: Name,
    /// The keys and positions that lead to the fault within the property.
    pub inside: Vec<String>,
    pub fault: Fault,
}

impl Finding {
    pub fn new(entity: Entity, property: Name, fault: Fault) -> Finding {
        Finding {
            entity,
            property,
            inside: Vec::new(),
            fault,
        }
    }
}

impl World {
    pub fn new(names: Names, scripts: usize, seed: u64) -> World {
        let counters = Counters {
            now: 0,
            dice: Dice::new(seed),
            runs_and_answers: 0,
            players_place: None,
            added_time: 0,
            ending: None,
            entities: 0,
            triggers: 0,
        };
        let histories = vec![History::default(); scripts];
        let mut world = World {
            atlas: None,
            unfreed: Default::default(),
            watches_kept: 0,
            history_epochs: vec![0; scripts],
            items_searched: Default::default(),
            history_writes: 0,
            first_unsettled: Map::default(),
            serials: Map::default(),
            walkers: BTreeSet::new(),
            timed: BTreeSet::new(),
            names: names.for_a_world(),
            variables: Default::default(),
            tables: Default::default(),
            links: Default::default(),
            queue: Default::default(),
            watches: Default::default(),
            saga: Default::default(),
            histories,
            counters,
            journal: Default::default(),
            liveness_stamp: 0,
        };
        world.variables.grow(world.names.len());
        world
    }

    pub fn is_over(&self) -> bool {
        self.counters.ending.is_some()
    }
}
