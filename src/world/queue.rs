//! The scripts that `trigger` has queued.
//!
//! Once `untrigger` has searched a long queue, the queue keeps an index by script and by what each
//! trigger carries.

use std::collections::BTreeMap;

use super::World;
use super::journal::Undo;
use super::memory::{QUEUED_BYTES, VALUE_BYTES};
use super::queue_index::QueueIndex;
use crate::base::{Entity, Minutes, Name, ScriptId, Value};

/// Up to this length a queue is searched from end to end.
const SHORT_QUEUE: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Queue {
    waiting: BTreeMap<Ticket, Queued>,
    index: Option<QueueIndex>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Due {
    AfterThisRun,
    At(Minutes),
}

/// A place in the queue: by time, then in the order queued.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket {
    pub due: Due,
    pub order: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Queued {
    pub script: ScriptId,
    pub with: Vec<(Name, Value)>,
}

impl Queue {
    pub fn insert(&mut self, ticket: Ticket, queued: Queued) {
        if let Some(index) = &mut self.index {
            index.add(ticket);
        }
        self.waiting.insert(ticket, queued);
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Queued> {
        let queued = self.waiting.remove(&ticket)?;
        if let Some(index) = &mut self.index {
            index.remove(ticket);
        }
        Some(queued)
    }

    #[inline]
    pub fn note_life_or_death(&mut self, entity: Entity) {
        if let Some(index) = &mut self.index {
            index.unfile_carriers_of(entity);
        }
    }

    fn take_index(&mut self) -> QueueIndex {
        self.index.take().unwrap_or_else(|| {
            let mut index = QueueIndex::default();
            for &ticket in self.waiting.keys() {
                index.add(ticket);
            }
            index
        })
    }
}

impl World {
    /// The tickets of all the triggers that may match, in order.
    fn candidates(&mut self, script: ScriptId, wanted: &[(Name, Value)]) -> Vec<Ticket> {
        if self.queue.waiting.len() <= SHORT_QUEUE {
            return self.queue.waiting.keys().copied().collect();
        }
        let mut index = self.queue.take_index();
        index.file(self, &self.queue.waiting);
        let tickets = index.candidates(self, script, wanted);
        self.queue.index = Some(index);
        tickets
    }

    /// The triggers of a script that carry all these values, in order, and how many had to be
    /// looked at.
    pub fn triggers_of(
        &mut self,
        script: ScriptId,
        wanted: &[(Name, Value)],
    ) -> (Vec<Ticket>, usize) {
        let mut tickets = self.candidates(script, wanted);
        let looked_at = tickets.len();
        let carries = |queued: &Queued, (name, value): &(Name, Value)| {
            let mut with = queued.with.iter();
            with.any(|(carried, held)| carried == name && self.living(held).equals(value))
        };
        tickets.retain(|ticket| {
            self.queue.waiting.get(ticket).is_some_and(|queued| {
                queued.script == script && wanted.iter().all(|each| carries(queued, each))
            })
        });
        (tickets, looked_at)
    }

    pub fn queue(&self) -> impl ExactSizeIterator<Item = (Ticket, &Queued)> {
        self.queue
            .waiting
            .iter()
            .map(|(ticket, queued)| (*ticket, queued))
    }

    pub fn next_in_queue(&self) -> Option<Ticket> {
        self.queue.waiting.keys().next().copied()
    }

    pub fn enqueue(&mut self, due: Due, queued: Queued) {
        for (name, _) in &queued.with {
            self.settle(*name);
        }
        self.counters.triggers += 1;
        self.enqueue_at(
            Ticket {
                due,
                order: self.counters.triggers,
            },
            queued,
        );
    }

    /// Puts back one that must wait, with its first place in the order.
    pub fn enqueue_at(&mut self, ticket: Ticket, queued: Queued) {
        self.note_growth(QUEUED_BYTES + 2 * VALUE_BYTES * queued.with.len() as u64);
        self.queue.insert(ticket, queued);
        self.journal.record(Undo::Queue(ticket, None));
    }

    pub fn dequeue(&mut self, ticket: Ticket) -> Option<Queued> {
        let queued = self.queue.remove(ticket)?;
        self.journal
            .record(Undo::Queue(ticket, Some(queued.clone().into())));
        Some(queued)
    }
}
