//! What is where.

use crate::base::{Entity, Name, Outcome, Text, Value};
use crate::interpreter::Machine;

pub(crate) const BEINGS: [Name; 2] = [Name::PERSON, Name::CREATURE];
pub(super) const THINGS: [Name; 4] = [Name::PROP, Name::ITEM, Name::PERSON, Name::CREATURE];

/// What is directly at a location or a holder, kind by kind, each in order of creation.
pub(crate) fn at(machine: &mut Machine, kinds: &[Name], holder: Entity) -> Outcome<Vec<Entity>> {
    let found: Vec<Entity> = kinds
        .iter()
        .flat_map(|&kind| machine.world.linked(kind, Name::AT, holder))
        .collect();
    machine.visit(found.len()).map(|()| found)
}

/// All that is at a holder, and inside those of them that `is_open`.
pub(crate) fn within(
    machine: &mut Machine,
    holder: Entity,
    mut is_open: impl FnMut(&mut Machine, Entity) -> Outcome<bool>,
) -> Outcome<Vec<Entity>> {
    let mut found = at(machine, &THINGS, holder)?;
    let mut next = 0;
    while let Some(&inner) = found.get(next) {
        next += 1;
        if is_open(machine, inner)? {
            found.extend(
                at(machine, &THINGS, inner)?
                    .into_iter()
                    .filter(|&held| held != holder),
            );
        }
    }
    Ok(found)
}

pub(crate) fn is_being(machine: &Machine, entity: Entity) -> bool {
    BEINGS.contains(&machine.world.kind(entity))
}

/// The person or creature that carries a thing, in any number of bags.
pub(super) fn carrier(machine: &Machine, thing: Entity) -> Option<Entity> {
    machine
        .world
        .holders(thing)
        .skip(1)
        .find(|&holder| is_being(machine, holder))
}

/// The people in somebody's location, but for that one.
pub(crate) fn others(machine: &mut Machine, who: Entity) -> Outcome<Vec<Entity>> {
    let mut people = machine
        .world
        .location_of(who)
        .map_or(Ok(Vec::new()), |place| at(machine, &[Name::PERSON], place))?;
    people.retain(|&person| person != who);
    Ok(people)
}

pub(crate) fn is_loaded(machine: &Machine, place: Entity) -> bool {
    machine.world.stored(place, Name::LOADED).is_true()
        || crate::things::player(machine)
            .is_some_and(|player| machine.world.location_of(player) == Some(place))
}

/// Each exit's name and where it leads, as written.
pub(crate) fn exits(
    world: &crate::world::World,
    place: Entity,
) -> impl Iterator<Item = (&Text, Entity)> {
    let record = if let Value::Record(exits) = world.stored(place, Name::EXITS) {
        Some(exits.iter())
    } else {
        None
    };
    let all = record
        .into_iter()
        .flatten()
        .filter_map(|(name, to)| Some((name, to.as_entity()?)));
    all.filter(|&(_, to)| world.is_alive(to))
}
