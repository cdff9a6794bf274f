//! Areas and citizenships, which each form trees by their `parent`.

use crate::base::{Entity, Name, Set, Value};
use crate::world::World;

/// A longer chain of parents is refused, which also ends any walk around a cycle.
pub(super) const DEEPEST_CHAIN: usize = 1000;

/// An area with no parent and all the areas under it. They share one census, and their jobs, houses
/// and caps.
pub(crate) struct Community {
    pub root: Entity,
    areas: Set<Entity>,
}

impl Community {
    pub fn of(world: &World, area: Entity) -> Community {
        let root = root(world, area);
        let mut areas = Set::from_iter([root]);
        let mut next = 0;
        while let Some(&parent) = areas.get_index(next) {
            areas.extend(world.linked(Name::AREA, Name::PARENT, parent));
            next += 1;
        }
        Community { root, areas }
    }

    /// The entities of a kind whose `area` is one of these, in order of creation.
    pub fn members(&self, world: &World, kind: Name) -> Vec<Entity> {
        let mut members: Vec<_> = self
            .areas
            .iter()
            .flat_map(|&area| world.linked(kind, Name::AREA, area))
            .collect();
        members.sort_unstable();
        members
    }
}

/// An area or a citizenship, then its parent, and so on.
pub(super) fn chain(world: &World, start: Entity) -> impl Iterator<Item = Entity> {
    let parent = move |&child: &Entity| linked_kind(world, child, Name::PARENT, world.kind(start));
    std::iter::successors(Some(start), parent).take(DEEPEST_CHAIN)
}

pub(super) fn root(world: &World, start: Entity) -> Entity {
    chain(world, start).last().unwrap_or(start)
}

/// A setting of an area or a citizenship, or of its nearest ancestor that has one.
pub(super) fn inherited(world: &World, start: Option<Entity>, name: Name) -> &Value {
    let mut values = start
        .into_iter()
        .flat_map(|start| chain(world, start))
        .map(|each| world.stored(each, name));
    values
        .find(|value| !value.is_nothing())
        .unwrap_or(&Value::Nothing)
}

/// What a property holds, if that is an entity of the right kind.
pub(super) fn linked_kind(world: &World, entity: Entity, name: Name, kind: Name) -> Option<Entity> {
    world
        .link(entity, name)
        .filter(|&target| world.kind(target) == kind)
}

pub(super) fn area_of(world: &World, member: Entity) -> Option<Entity> {
    linked_kind(world, member, Name::AREA, Name::AREA)
}

/// The citizenship that an area belongs to now.
pub(super) fn culture(world: &World, area: Option<Entity>) -> Option<Entity> {
    inherited(world, area, Name::CITIZENSHIP)
        .as_entity()
        .filter(|&culture| world.is_alive(culture))
}
