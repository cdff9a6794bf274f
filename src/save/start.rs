//! How a world stands to its game's starting world: what play has changed, added and destroyed of
//! it.

use std::sync::{Arc, OnceLock};

use super::Saved;
use super::write::{Inline, WorldWriter, quoted};
use crate::base::{Entity, List, Map, Name, Record, Set, Text, Value, hash_text, mix, with_stack};
use crate::compile::Program;
use crate::world::{Id, World};

/// What a game's world files hold.
pub(crate) struct StartingWorld {
    pub state: Saved,
    /// False for a game that is given as bare scripts.
    pub has_files: bool,
    /// Worked out when a save first needs it.
    fingerprint: OnceLock<String>,
}

impl StartingWorld {
    pub fn new(state: Saved, has_files: bool) -> Arc<StartingWorld> {
        Arc::new(StartingWorld {
            state,
            has_files,
            fingerprint: OnceLock::new(),
        })
    }
}

/// The starting world that a world began from, and so follows.
#[derive(Clone)]
pub(crate) struct Origin {
    start: Arc<StartingWorld>,
    /// What play once did that a comparison no longer shows, because a patch has since done the
    /// same.
    pub(super) hidden: Notes,
}

#[derive(Clone, Default)]
pub(super) struct Notes {
    /// Variables and properties by name, and a record's fields as `exits.north`.
    pub variables: Set<Text>,
    pub changed: Map<Text, Set<Text>>,
    /// Only named ids. A generated one is play's if its number is above those of the starting
    /// world.
    pub added: Set<Text>,
    pub destroyed: Set<Text>,
}

/// Finds the entities of the starting world in another.
pub(super) struct Counterparts<'a> {
    start: &'a World,
    world: &'a World,
    /// By id. It is empty if the starting world has no such ids.
    generated: Map<Text, Entity>,
}

impl Origin {
    pub fn new(start: &Arc<StartingWorld>) -> Origin {
        Origin {
            start: start.clone(),
            hidden: Notes::default(),
        }
    }

    pub(super) fn start(&self) -> &World {
        &self.start.state.world
    }

    pub(super) fn fingerprint(&self, program: &Program) -> &str {
        self.start
            .fingerprint
            .get_or_init(|| format!("{:016x}", fingerprint(program, self.start())))
    }

    /// `left_out` are in the world but will not be in its save.
    pub(super) fn notes(&self, world: &World, left_out: &Set<Entity>) -> Notes {
        let start = self.start();
        let mut notes = self.hidden.clone();
        let counterparts = Counterparts::new(start, world);
        let counterpart = |old| counterparts.of(old).filter(|new| !left_out.contains(new));
        for old in start.entities() {
            let Some(new) = counterpart(old) else {
                notes.destroyed.insert(start.id(old));
                continue;
            };
            let changed = differences(
                carried_over(start, start.own_properties(old), &counterpart),
                named(world, world.own_properties(new)),
            );
            if !changed.is_empty() {
                notes
                    .changed
                    .entry(start.id(old))
                    .or_default()
                    .extend(changed);
            }
        }
        let added = world.entities().filter(|&entity| {
            world.has_named_id(entity)
                && namesake(world, entity, start).is_none()
                && !left_out.contains(&entity)
        });
        notes.added.extend(added.map(|entity| world.id(entity)));
        notes.variables.extend(differences(
            carried_over(start, start.set_variables(), &counterpart),
            named(world, world.set_variables()),
        ));
        notes
    }
}

impl<'a> Counterparts<'a> {
    pub fn new(start: &'a World, world: &'a World) -> Counterparts<'a> {
        let mut generated = Map::default();
        if start.serials().next().is_some() {
            for entity in world.entities() {
                if !world.has_named_id(entity) {
                    generated.insert(world.id(entity), entity);
                }
            }
        }
        Counterparts {
            start,
            world,
            generated,
        }
    }

    pub fn of(&self, old: Entity) -> Option<Entity> {
        if !self.start.is_alive(old) {
            None
        } else if self.start.has_named_id(old) {
            namesake(self.start, old, self.world)
        } else {
            self.generated.get(&self.start.id(old)).copied()
        }
    }
}

/// The living entity of another world that has the same named id.
fn namesake(world: &World, entity: Entity, other: &World) -> Option<Entity> {
    let name = other
        .names()
        .find_from(world.names(), world.named_id(entity)?)?;
    let namesake = other.entity_with_id(name)?;
    other.is_alive(namesake).then_some(namesake)
}

/// Properties or variables of the starting world, as they would be in the other.
pub(super) fn carried_over(
    start: &World,
    values: impl Iterator<Item = (Name, Value)>,
    counterpart: &impl Fn(Entity) -> Option<Entity>,
) -> Record {
    let values = values.map(|(name, value)| (name, carried(&value, counterpart)));
    named(start, values)
}

fn carried(value: &Value, counterpart: &impl Fn(Entity) -> Option<Entity>) -> Value {
    let inner = |inner| with_stack(|| carried(inner, counterpart));
    match value {
        Value::Entity(entity) => counterpart(*entity).into(),
        Value::List(list) => list.iter().map(inner).collect::<List>().into(),
        Value::Record(record) => record
            .iter()
            .map(|(key, field)| (key.clone(), inner(field)))
            .collect::<Record>()
            .into(),
        plain => plain.clone(),
    }
}

pub(super) fn named(world: &World, values: impl Iterator<Item = (Name, Value)>) -> Record {
    values
        .map(|(name, value)| (world.spelling(name).clone(), value))
        .collect()
}

/// The keys at which two records differ, and within a record that both have, the keys inside it.
fn differences(old: Record, new: Record) -> Vec<Text> {
    let mut found = Vec::new();
    let mut unvisited = vec![(String::new(), Arc::new(old), Arc::new(new))];
    while let Some((path, old, new)) = unvisited.pop() {
        for (key, _) in old
            .iter()
            .chain(new.iter().filter(|(key, _)| old.get(key).is_none()))
        {
            match (old.get(key), new.get(key)) {
                (Some(before), Some(after)) if before.is_same(after) => {}
                (Some(Value::Record(before)), Some(Value::Record(after))) => {
                    unvisited.push((format!("{path}{key}."), before.clone(), after.clone()))
                }
                // So that a patch can give a location its first exits, though play has given it one
                // too.
                (None, Some(Value::Record(after))) if after.len() > 0 => {
                    unvisited.push((format!("{path}{key}."), Default::default(), after.clone()))
                }
                _ => found.push(format!("{path}{key}").into()),
            }
        }
    }
    found
}

/// It depends on what the world holds, and not on the order, comments or layout of its files.
fn fingerprint(program: &Program, start: &World) -> u64 {
    fn of_value(program: &Program, world: &World, value: &Value) -> u64 {
        let inner = |inner| with_stack(|| of_value(program, world, inner));
        match value {
            Value::Text(text) => hash_text(text),
            Value::Entity(entity) => mix(&[hash_text(world.id(*entity).folded())]),
            Value::Script(script) => mix(&[hash_text(program.script(*script).key.folded()), 1]),
            Value::List(list) => list.iter().fold(2, |hash, item| mix(&[hash, inner(item)])),
            Value::Record(record) => record.iter().fold(3, |hash, (key, field)| {
                mix(&[hash, hash_text(key.folded()), inner(field)])
            }),
            plain => mix(&[
                plain.as_number().unwrap_or_default().to_bits(),
                matches!(plain, Value::Bool(_)).into(),
            ]),
        }
    }
    let of_named = |owner: u64, (name, value): (Name, Value)| {
        mix(&[
            owner,
            hash_text(start.spelling(name).folded()),
            of_value(program, start, &value),
        ])
    };
    let of_entity = |entity| {
        let id = hash_text(start.id(entity).folded());
        start
            .own_properties(entity)
            .map(|property| of_named(id, property))
            .fold(id, u64::wrapping_add)
    };
    let map = start.atlas().map_or(0, |atlas| {
        hash_text(&super::write_map::source(atlas, start).concat())
    });
    start
        .entities()
        .map(of_entity)
        .chain(start.set_variables().map(|variable| of_named(0, variable)))
        .fold(map, u64::wrapping_add)
}

impl WorldWriter<'_> {
    pub fn origin(&mut self, origin: &Origin) {
        let mut notes = origin.notes(self.world, &self.forgotten);
        let sorted = |texts: &Set<Text>| {
            let mut texts: Vec<String> = texts.iter().map(|text| quoted(text.folded())).collect();
            texts.sort();
            texts
        };
        self.header("[engine.start]");
        self.entry("fingerprint", quoted(origin.fingerprint(self.program)));
        self.last_ids(origin.start());
        for (key, texts) in [
            ("vars", &notes.variables),
            ("added", &notes.added),
            ("destroyed", &notes.destroyed),
        ] {
            self.array_entry(key, sorted(texts));
        }
        if !notes.changed.is_empty() {
            self.header("[engine.start.changed]");
        }
        notes
            .changed
            .sort_by(|a, _, b, _| a.folded().cmp(b.folded()));
        for (id, keys) in &notes.changed {
            self.array_entry(id.folded(), sorted(keys));
        }
    }

    pub fn last_ids(&mut self, world: &World) {
        let mut serials: Vec<_> = world
            .serials()
            .map(|(kind, last)| (world.spelling(kind).folded(), last))
            .collect();
        serials.sort();
        if !serials.is_empty() {
            self.entry(
                "last_ids",
                serials
                    .into_iter()
                    .fold(Inline::default(), |table, (kind, last)| {
                        table.with(kind, last)
                    }),
            );
        }
    }
}

/// The id that an entity of the starting world is to have in another.
pub(super) fn id_in(world: &mut World, start: &World, entity: Entity) -> Id {
    let id = start.id(entity);
    match Id::serial_in(&id, start.spelling(start.kind(entity))) {
        Some(serial) => Id::Generated(serial),
        None => Id::Named(world.intern_text(&id)),
    }
}
