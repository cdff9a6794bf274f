//! Finds queued triggers by their script and by what they carry.
//!
//! A trigger is filed under a key for its script, one for each value as that now reads, and one for
//! each entity inside. Destroying an entity changes how a value reads, so the triggers under it are
//! taken out, and filed again before the next search.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::{Due, Queued, Ticket, World};
use crate::base::{Entity, Name, ScriptId, Value, fold, mix};

/// A value with more items or entities than these gets no key, and is compared at every search.
/// Many triggers may share one huge list, and each would pay for all of it.
const MOST_ITEMS: usize = 1024;
const MOST_ENTITIES: usize = 64;
/// Nor does one that is nested more deeply.
const DEEPEST: usize = 16;

#[derive(Clone, Default)]
pub(super) struct QueueIndex {
    /// Each ticket under each of its keys.
    filed: BTreeSet<(u64, Ticket)>,
    keys: BTreeMap<Ticket, Vec<u64>>,
    unfiled: BTreeSet<Ticket>,
}

impl QueueIndex {
    pub fn add(&mut self, ticket: Ticket) {
        self.unfiled.insert(ticket);
    }

    pub fn remove(&mut self, ticket: Ticket) {
        self.unfiled.remove(&ticket);
        for key in self.keys.remove(&ticket).unwrap_or_default() {
            self.filed.remove(&(key, ticket));
        }
    }

    /// For an entity that has been destroyed or has come back.
    pub fn unfile_carriers_of(&mut self, entity: Entity) {
        let carriers: Vec<Ticket> = self.under(hash(entity)).collect();
        for ticket in carriers {
            self.remove(ticket);
            self.add(ticket);
        }
    }

    pub fn file(&mut self, world: &World, waiting: &BTreeMap<Ticket, Queued>) {
        for ticket in std::mem::take(&mut self.unfiled) {
            let Some(Queued { script, with }) = waiting.get(&ticket) else {
                continue;
            };
            let mut keys = vec![key_of_script(*script)];
            for (name, value) in with {
                let mut digester = Digester::new(world);
                let digest = digester.carried(value);
                keys.push(key(*script, *name, digest));
                if digest.is_some() {
                    keys.extend(digester.entities.iter().map(hash));
                }
            }
            self.filed.extend(keys.iter().map(|&key| (key, ticket)));
            self.keys.insert(ticket, keys);
        }
    }

    /// The tickets of all the filed triggers that may match, in order.
    pub fn candidates(
        &self,
        world: &World,
        script: ScriptId,
        wanted: &[(Name, Value)],
    ) -> Vec<Ticket> {
        let mut searches = Vec::new();
        for (name, value) in wanted {
            let digest = Digester::new(world).carried(value);
            let alike = self.under(key(script, *name, digest));
            let undigested = self.under(key(script, *name, None));
            searches.push((alike.chain(undigested), BTreeSet::new()));
        }
        if searches.is_empty() {
            return self.under(key_of_script(script)).collect();
        }
        // Every search finds every match, so the shortest will do: the first to run out.
        loop {
            for (tickets, found) in &mut searches {
                let Some(ticket) = tickets.next() else {
                    return found.iter().copied().collect();
                };
                found.insert(ticket);
            }
        }
    }

    fn under(&self, key: u64) -> impl Iterator<Item = Ticket> {
        let first = Ticket {
            due: Due::AfterThisRun,
            order: 0,
        };
        let entries = self.filed.range((key, first)..);
        entries.map_while(move |&(found, ticket)| (found == key).then_some(ticket))
    }
}

/// Works out a number that is the same for values that are equal without their destroyed entities.
struct Digester<'a> {
    world: &'a World,
    items: usize,
    /// The destroyed too.
    entities: Vec<Entity>,
}

impl Digester<'_> {
    fn new(world: &World) -> Digester<'_> {
        Digester {
            world,
            items: 0,
            entities: Vec::new(),
        }
    }

    /// Whatever is false equals `nothing`, so it all has one digest.
    fn carried(&mut self, value: &Value) -> Option<u64> {
        let digest = self.digest(value, 0)?;
        let is_emptied = value.items().iter().all(|item| self.is_destroyed(item));
        let is_false = is_emptied || !value.is_true();
        Some(if is_false { 0 } else { digest })
    }

    fn digest(&mut self, value: &Value, depth: usize) -> Option<u64> {
        self.items += 1;
        self.entities.extend(value.as_entity());
        if self.items > MOST_ITEMS || self.entities.len() > MOST_ENTITIES || depth > DEEPEST {
            return None;
        }
        Some(match value {
            Value::Entity(entity) => hash(entity),
            Value::Script(script) => hash(script),
            Value::Text(text) => hash(text),
            Value::List(list) => {
                let mut digest = 1;
                for item in list.iter() {
                    let inner = self.digest(item, depth + 1)?;
                    if !self.is_destroyed(item) {
                        digest = mix(&[digest, inner]);
                    }
                }
                digest
            }
            Value::Record(record) => {
                // A sum, since the order of fields does not count.
                let mut digest = 2_u64;
                for (key, field) in record.iter() {
                    // A legend's capital may match either case.
                    if key.folded() != fold(key) {
                        return None;
                    }
                    let inner = self.digest(field, depth + 1)?;
                    if !self.is_destroyed(field) {
                        digest = digest.wrapping_add(mix(&[hash(key), inner]));
                    }
                }
                digest
            }
            _ => value.as_number()?.to_bits(),
        })
    }

    fn is_destroyed(&self, value: &Value) -> bool {
        let entity = value.as_entity();
        entity.is_some_and(|entity| !self.world.is_alive(entity))
    }
}

fn key_of_script(script: ScriptId) -> u64 {
    mix(&[hash(script)])
}

fn key(script: ScriptId, name: Name, digest: Option<u64>) -> u64 {
    mix(&[key_of_script(script), hash(name), hash(digest)])
}

fn hash(of: impl Hash) -> u64 {
    FxBuildHasher.hash_one(of)
}
