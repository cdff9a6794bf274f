//! The scripts that `trigger` has queued.
//!
//! Once `untrigger` has searched a long queue, the queue keeps an index by script and by what each
//! trigger carries.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::World;
use super::journal::Undo;
use super::memory::{QUEUED_BYTES, VALUE_BYTES};
use crate::base::{Minutes, Name, ScriptId, Value};

/// Up to this length a queue is searched from end to end.
const SHORT_QUEUE: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Queue {
    waiting: BTreeMap<Ticket, Queued>,
    /// Each ticket under each of its keys.
    index: Option<BTreeSet<(u64, Ticket)>>,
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
            index.extend(keys(queued.script, &queued.with).map(|key| (key, ticket)));
        }
        self.waiting.insert(ticket, queued);
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Queued> {
        let queued = self.waiting.remove(&ticket)?;
        if let Some(index) = &mut self.index {
            for key in keys(queued.script, &queued.with) {
                index.remove(&(key, ticket));
            }
        }
        Some(queued)
    }

    /// The tickets of all the triggers that may match, in order.
    fn candidates(&mut self, script: ScriptId, wanted: &[(Name, Value)]) -> Vec<Ticket> {
        if self.waiting.len() <= SHORT_QUEUE {
            return self.waiting.keys().copied().collect();
        }
        let index = self.index.get_or_insert_with(|| {
            let entries = self.waiting.iter().flat_map(|(&ticket, queued)| {
                keys(queued.script, &queued.with).map(move |key| (key, ticket))
            });
            entries.collect()
        });
        let first = Ticket {
            due: Due::AfterThisRun,
            order: 0,
        };
        let under = |key: u64| {
            let entries = index.range((key, first)..);
            entries.map_while(move |&(found, ticket)| (found == key).then_some(ticket))
        };
        // A match is under every key, so the key with the fewest will do: the first to run out.
        let mut searches: Vec<_> = keys(script, wanted).map(|key| (key, under(key))).collect();
        loop {
            for (key, tickets) in &mut searches {
                if tickets.next().is_none() {
                    return under(*key).collect();
                }
            }
        }
    }
}

/// One key for the script, and one for each carried value that has one.
fn keys(script: ScriptId, with: &[(Name, Value)]) -> impl Iterator<Item = u64> {
    let carried = with
        .iter()
        .filter_map(move |(name, value)| Some(hash((script, name, key_of(value)?))));
    std::iter::once(hash(script)).chain(carried)
}

/// The same for equal values. What is false has none, since it equals an entity that has since been
/// destroyed, and neither has a list or a record, which such an entity leaves.
fn key_of(value: &Value) -> Option<u64> {
    match value {
        _ if !value.is_true() => None,
        Value::Entity(entity) => Some(hash(entity)),
        Value::Script(script) => Some(hash(script)),
        Value::Text(text) => Some(hash(text)),
        _ => value.as_number().map(f64::to_bits),
    }
}

fn hash(of: impl Hash) -> u64 {
    FxBuildHasher.hash_one(of)
}

impl World {
    /// The triggers of a script that carry all these values, in order, and how many had to be
    /// looked at.
    pub fn triggers_of(
        &mut self,
        script: ScriptId,
        wanted: &[(Name, Value)],
    ) -> (Vec<Ticket>, usize) {
        let mut tickets = self.queue.candidates(script, wanted);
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
