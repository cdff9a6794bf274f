//! Who points at whom by the properties that systems look things up by, such as `at`.
//!
//! It is only an index: it follows the columns, through undo too.

use std::collections::BTreeSet;

use super::World;
use super::memory::{LINK_BYTES, VALUE_BYTES};
use crate::base::{Entity, Map, Name};

pub(super) const LINKED: [Name; 6] = [
    Name::AT,
    Name::AREA,
    Name::JOB,
    Name::HOME,
    Name::PARENT,
    Name::OWNER,
];

#[derive(Clone, Default)]
pub(super) struct Links(Map<(Name, Entity), BTreeSet<Entity>>);

impl Links {
    pub fn bytes(&self) -> u64 {
        let sources: usize = self.0.values().map(BTreeSet::len).sum();
        LINK_BYTES * self.0.len() as u64 + VALUE_BYTES * sources as u64
    }

    pub fn relink(
        &mut self,
        entity: Entity,
        property: Name,
        old: Option<Entity>,
        new: Option<Entity>,
    ) {
        if let Some(old) = old
            && let Some(sources) = self.0.get_mut(&(property, old))
        {
            sources.remove(&entity);
            if sources.is_empty() {
                self.0.swap_remove(&(property, old));
            }
        }
        if let Some(new) = new {
            self.0.entry((property, new)).or_default().insert(entity);
        }
    }
}

impl World {
    /// The entities of one kind whose property is the target, in order of creation.
    pub fn linked(
        &self,
        kind: Name,
        property: Name,
        target: Entity,
    ) -> impl Iterator<Item = Entity> + Clone + use<'_> {
        debug_assert!(LINKED.contains(&property));
        let table = self.tables.get_index_of(&kind).map(|table| table as u32);
        let sources = self.links.0.get(&(property, target)).zip(table);
        sources
            .into_iter()
            .flat_map(|(sources, table)| {
                sources.range(
                    Entity { table, row: 0 }..=Entity {
                        table,
                        row: u32::MAX,
                    },
                )
            })
            .copied()
    }

    /// The living entity that an entity's own property holds.
    #[inline]
    pub fn link(&self, entity: Entity, property: Name) -> Option<Entity> {
        self.stored(entity, property)
            .as_entity()
            .filter(|&target| self.liveness_stamp == 0 || self.is_alive(target))
    }

    /// The location that an entity is or is in, through any holders.
    pub fn location_of(&self, entity: Entity) -> Option<Entity> {
        self.holders(entity)
            .find(|&holder| self.kind(holder) == Name::LOCATION)
    }

    pub fn place_of_player(&self) -> Option<Entity> {
        self.location_of(self.variable(Name::PLAYER).as_entity()?)
    }

    /// An entity, what it is at, what that is at, and so on. Whoever sets `at` keeps it free of
    /// cycles.
    pub fn holders(&self, entity: Entity) -> impl Iterator<Item = Entity> + use<'_> {
        std::iter::successors(Some(entity), |&held| self.link(held, Name::AT))
            .take(World::DEEPEST_HOLDING)
    }

    /// How far `holders` looks, which bounds what a pile of nested bags can cost.
    pub const DEEPEST_HOLDING: usize = 100;
}
