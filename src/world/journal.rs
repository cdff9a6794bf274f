//! The record of changes, from which they can be undone.

use std::collections::VecDeque;

use super::memory::{ENTRY_BYTES, POINTER_BYTES, Scales};
use super::{Counters, History, Queued, Ticket, Watched, World};
use crate::base::{Entity, Name, ScriptId, Value};

#[derive(Clone, Default)]
pub(super) struct Journal {
    entries: VecDeque<Undo>,
    /// How many entries have been forgotten from the front.
    forgotten: usize,
    /// The size of all that has been recorded and not undone, forgotten entries too.
    size: u64,
    /// How many marks have been made or gone back to. Nothing is recorded before the first.
    epoch: u64,
    /// About how many bytes the world has taken since it was last weighed.
    pub grown: u64,
}

/// A state that the world can be put back in.
#[derive(Clone)]
pub(crate) struct Mark {
    position: usize,
    size: u64,
    unfreed: usize,
    counters: Counters,
}

/// What to put back.
#[derive(Clone)]
pub(super) enum Undo {
    Variable(Name, Value),
    Property(Entity, Name, Value),
    /// The first of its kind since a mark. It stands for the later ones too.
    CreatedFrom(Entity),
    Bound(Name),
    Serial(Name, u64),
    Settled(Name),
    Explored(Box<[u32]>),
    Destroyed(Entity),
    Revived(Entity),
    Queue(Ticket, Option<Box<Queued>>),
    Watch(Watched, Option<ScriptId>),
    History(ScriptId, Box<History>),
    SagaLine,
}

/// What an entry counts as beside its value, in items.
const ENTRY_SIZE: u64 = 8;

impl Undo {
    /// The items and characters that it keeps.
    #[inline]
    fn size(&self) -> u64 {
        match self {
            Undo::Variable(_, old) | Undo::Property(_, _, old) => old.size(),
            Undo::Queue(_, Some(old)) => old.with.iter().map(|(_, value)| value.size()).sum(),
            Undo::History(_, old) => old.tags().count() as u64 + old.memories.size(),
            _ => 0,
        }
    }
}

impl Journal {
    pub fn weigh(&self, scales: &mut Scales) {
        scales.bytes += ENTRY_BYTES * self.entries.len() as u64;
        for undo in &self.entries {
            match undo {
                Undo::Variable(_, old) | Undo::Property(_, _, old) => scales.add(old),
                Undo::Queue(_, Some(old)) => scales.add_queued(old),
                Undo::History(_, old) => scales.add_history(old),
                _ => {}
            }
        }
    }

    #[inline]
    pub fn record(&mut self, undo: Undo) {
        let size = undo.size();
        if let Undo::History(..) = undo {
            // Its tags are a copy, where any other entry takes over what the world had.
            self.grown += POINTER_BYTES * size;
        }
        self.record_with(undo, size);
    }

    /// Records an entry for whose sake so many items and characters are kept.
    #[inline]
    pub fn record_with(&mut self, undo: Undo, size: u64) {
        if self.epoch > 0 {
            self.size += ENTRY_SIZE + size;
            self.grown += ENTRY_BYTES;
            self.entries.push_back(undo);
        }
    }

    pub fn epoch(&self) -> u64 {
        self.epoch
    }
}

impl World {
    pub fn mark(&mut self) -> Mark {
        self.begin_epoch();
        Mark {
            position: self.journal.forgotten + self.journal.entries.len(),
            size: self.journal.size,
            unfreed: self.unfreed.position(),
            counters: self.counters.clone(),
        }
    }

    /// Undoes every change since a mark.
    pub fn go_back_to(&mut self, mark: &Mark) {
        while self.changes_since(mark) > 0 {
            let Some(undo) = self.journal.entries.pop_back() else {
                break;
            };
            match undo {
                Undo::Variable(name, old) => drop(self.variables.put(name, old)),
                Undo::Property(entity, name, old) => drop(self.put_property(entity, name, old)),
                Undo::CreatedFrom(first) => self.uncreate_from(first),
                Undo::Bound(name) => self.variables.bind(name, None),
                Undo::Serial(kind, old) => {
                    if let Some(last) = self.serials.get_mut(&kind) {
                        *last = old;
                    }
                }
                Undo::Settled(name) => self.unsettle(name),
                Undo::Destroyed(entity) => self.set_alive(entity, true),
                Undo::Revived(entity) => self.set_alive(entity, false),
                Undo::Queue(ticket, Some(old)) => self.queue.insert(ticket, *old),
                Undo::Queue(ticket, None) => drop(self.queue.remove(ticket)),
                Undo::Watch(watched, old) => drop(self.put_watch(watched, old)),
                Undo::History(script, old) => {
                    (self.histories[script.index()], self.history_writes) =
                        (*old, self.history_writes + 1)
                }
                Undo::Explored(hexes) => self.unexplore(&hexes),
                Undo::SagaLine => drop(self.saga.pop()),
            }
        }
        self.unfreed.go_back_to(mark.unfreed);
        self.counters = mark.counters.clone();
        self.journal.size = mark.size;
        self.begin_epoch();
    }

    /// How much the journal must keep for the sake of a mark, in items and characters.
    pub fn kept_since(&self, mark: &Mark) -> u64 {
        self.journal.size.saturating_sub(mark.size)
    }

    /// The variables, and the properties with their owners, that have been stored since a mark, the
    /// latest first. Each comes with what it held before.
    #[cfg(feature = "tools")]
    pub fn stored_since(
        &self,
        mark: &Mark,
    ) -> impl Iterator<Item = ((Option<Entity>, Name), &Value)> {
        let entries = self.journal.entries.iter().rev();
        entries
            .take(self.changes_since(mark))
            .filter_map(|undo| match undo {
                Undo::Variable(name, old) => Some(((None, *name), old)),
                Undo::Property(owner, name, old) => Some(((Some(*owner), *name), old)),
                _ => None,
            })
    }

    fn changes_since(&self, mark: &Mark) -> usize {
        (self.journal.forgotten + self.journal.entries.len()).saturating_sub(mark.position)
    }

    /// Frees the journal up to a mark, or all of it, and the entities that only it could bring
    /// back. No earlier mark may be gone back to afterwards.
    pub fn forget_before(&mut self, mark: Option<&Mark>) {
        let count = self
            .journal
            .entries
            .len()
            .saturating_sub(mark.map_or(0, |mark| self.changes_since(mark)));
        for _ in 0..count {
            if let Some(Undo::Destroyed(entity)) = self.journal.entries.pop_front() {
                self.free(entity);
            }
        }
        self.journal.forgotten += count;
        self.free_the_destroyed();
    }

    fn begin_epoch(&mut self) {
        self.journal.epoch += 1;
        self.variables.rearm();
    }
}
