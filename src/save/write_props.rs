//! Writes props inside their locations, with no more than they need.

use super::write::{Inline, WorldWriter, quoted};
use crate::base::{Entity, Map, Name, Outcome};
use crate::things::prop_id;
use crate::world::World;

/// Whether a prop is saved inside its location.
pub(super) fn is_inline(world: &World, prop: Entity) -> bool {
    world
        .link(prop, Name::AT)
        .is_some_and(|place| world.kind(place) == Name::LOCATION)
        && world.stored(prop, Name::TYPE).as_text().is_some()
}

/// The positions in the file of the props that were created out of that order, in the order they
/// were.
pub(super) fn late_props(world: &World) -> Vec<usize> {
    let inline = world
        .of_kind(Name::LOCATION)
        .flat_map(|place| world.linked(Name::PROP, Name::AT, place))
        .filter(|&prop| is_inline(world, prop));
    let positions: Map<Entity, usize> = inline
        .chain(
            world
                .of_kind(Name::PROP)
                .filter(|&prop| !is_inline(world, prop)),
        )
        .zip(0..)
        .collect();
    let mut created: Vec<usize> = world
        .of_kind(Name::PROP)
        .map(|prop| positions[&prop])
        .collect();
    let in_order = created
        .windows(2)
        .take_while(|pair| pair[0] < pair[1])
        .count();
    created.split_off(created.len().min(in_order + 1))
}

impl WorldWriter<'_> {
    pub fn props(&mut self, place: Entity) -> Outcome {
        let world = self.world;
        let mut numbers = Map::<_, u64>::default();
        let mut tables = Vec::new();
        for prop in world.linked(Name::PROP, Name::AT, place) {
            let Some(type_name) = world.stored(prop, Name::TYPE).as_text() else {
                continue;
            };
            let id = world.id(prop);
            let number = id.rsplit('/').next().and_then(|digits| digits.parse().ok());
            let number = number.filter(|&number| {
                // The reader makes the id from the type as it is written, where a first `@` is
                // doubled.
                (1..=1 << 53).contains(&number)
                    && !type_name.starts_with('@')
                    && *id == *prop_id(&world.id(place), type_name, number)
            });
            let id = match number {
                Some(number) => (numbers.insert(type_name, number).unwrap_or_default() + 1
                    != number)
                    .then(|| number.to_string()),
                None => Some(quoted(&id)),
            };
            let mut overrides: Vec<_> = world
                .own_properties(prop)
                .filter(|(name, _)| !matches!(*name, Name::TYPE | Name::AT))
                .collect();
            overrides.sort_by_key(|(name, _)| world.spelling(*name).folded());
            let mut table = Inline::default()
                .with_any(
                    world.spelling(Name::TYPE),
                    self.value(&type_name.clone().into())?,
                )
                .with_any(world.spelling(Name::ID), id);
            for (name, value) in overrides {
                self.written.insert(name);
                table = table.with_any(world.spelling(name), self.value(&value)?);
            }
            tables.push(table);
        }
        self.array_entry(world.spelling(Name::PROPS), tables);
        Ok(())
    }
}
