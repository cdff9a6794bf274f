//! The record of changes, from which they can be undone.

use std::collections::VecDeque;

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
}

/// A state that the world can be put back in.
#[derive(Clone)]
pub(crate) struct Mark {
    position: usize,
    size: u64,
    counters: Counters,
}

/// What to put back.
#[derive(Clone)]
pub(super) enum Undo {
    Variable(Name, Value),
    Property(Entity, Name, Value),
    Created(Entity),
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
    fn value(&self) -> Option<&Value> {
        if let Undo::Variable(_, old) | Undo::Property(_, _, old) = self {
            Some(old)
        } else {
            None
        }
    }
}

impl Journal {
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let dequeued = self.entries.iter().filter_map(|undo| {
            if let Undo::Queue(_, old) = undo {
                old.as_ref()
            } else {
                None
            }
        });
        self.entries
            .iter()
            .filter_map(Undo::value)
            .chain(dequeued.flat_map(|old| &old.with).map(|(_, value)| value))
    }

    #[inline]
    pub fn record(&mut self, undo: Undo) {
        if self.epoch > 0 {
            self.size += ENTRY_SIZE + undo.value().map_or(0, Value::size);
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
                Undo::Created(entity) => self.uncreate(entity),
                Undo::Serial(kind, old) => drop(self.serials.insert(kind, old)),
                Undo::Settled(name) => self.names.set_settled(name, false),
                Undo::Destroyed(entity) => self.set_alive(entity, true),
                Undo::Revived(entity) => self.set_alive(entity, false),
                Undo::Queue(ticket, Some(old)) => drop(self.queue.insert(ticket, *old)),
                Undo::Queue(ticket, None) => drop(self.queue.remove(&ticket)),
                Undo::Watch(watched, old) => drop(self.put_watch(watched, old)),
                Undo::History(script, old) => {
                    (self.histories[script.index()], self.history_writes) =
                        (*old, self.history_writes + 1)
                }
                Undo::Explored(hexes) => self.unexplore(&hexes),
                Undo::SagaLine => drop(self.saga.pop()),
            }
        }
        (self.counters, self.journal.size) = (mark.counters.clone(), mark.size);
        self.begin_epoch();
    }

    /// How much the journal must keep for the sake of a mark, in items and characters.
    pub fn kept_since(&self, mark: &Mark) -> u64 {
        self.journal.size.saturating_sub(mark.size)
    }

    fn changes_since(&self, mark: &Mark) -> usize {
        (self.journal.forgotten + self.journal.entries.len()).saturating_sub(mark.position)
    }

    /// Frees the journal up to a mark, or all of it. No earlier mark may be gone back to afterwards.
    pub fn forget_before(&mut self, mark: Option<&Mark>) {
        let count = self
            .journal
            .entries
            .len()
            .saturating_sub(mark.map_or(0, |mark| self.changes_since(mark)));
        self.journal.entries.drain(..count);
        self.journal.forgotten += count;
    }

    fn begin_epoch(&mut self) {
        self.journal.epoch += 1;
        self.variables.rearm();
    }
}
