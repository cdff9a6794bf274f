//! The scripts that `trigger` has queued.

use super::World;
use super::journal::Undo;
use crate::base::{Minutes, Name, ScriptId, Value};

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

impl World {
    pub fn queue(&self) -> impl ExactSizeIterator<Item = (Ticket, &Queued)> {
        self.queue.iter().map(|(ticket, queued)| (*ticket, queued))
    }

    pub fn next_in_queue(&self) -> Option<Ticket> {
        self.queue.keys().next().copied()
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
        self.queue.insert(ticket, queued);
        self.journal.record(Undo::Queue(ticket, None));
    }

    pub fn dequeue(&mut self, ticket: Ticket) -> Option<Queued> {
        let queued = self.queue.remove(&ticket)?;
        self.journal
            .record(Undo::Queue(ticket, Some(queued.clone().into())));
        Some(queued)
    }
}
