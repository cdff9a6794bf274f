//! What somebody can see, and so name.

use super::features::{self, CONTAINER, HIDDEN, UNLISTED};
use super::{doors, places};
use crate::base::{Entity, Name, Outcome, Value};
use crate::compile::Component;
use crate::interpreter::Machine;

/// What somebody can look at and act on: what is in their location and its exits, what they carry,
/// and what is on or in any of those that is open.
pub(crate) fn in_reach(machine: &mut Machine, who: Entity) -> Outcome<Vec<Entity>> {
    let mut lit_place = machine.world.location_of(who);
    if let Some(place) = lit_place
        && is_dark(machine, place)?
    {
        lit_place = None;
    }
    let holders: Vec<Entity> = machine.world.holders(who).collect();
    let mut things = places::within(machine, lit_place.unwrap_or(who), |machine, inner| {
        Ok(holders.contains(&inner)
            || (features::shows_contents(machine, inner)? && !is_hidden(machine, inner)?))
    })?;
    things.retain(|&thing| thing != who);
    if let Some(place) = lit_place {
        things.extend(doors::seen_from_behind(machine, place)?);
    }
    without(machine, things, is_hidden)
}

/// What the people and creatures among some things carry, where it is not in reach.
pub(super) fn carried_by(machine: &mut Machine, things: &[Entity]) -> Outcome<Vec<Entity>> {
    let mut carried = Vec::new();
    for &being in things {
        if places::is_being(machine, being) && !features::shows_contents(machine, being)? {
            carried.extend(places::at(machine, &[Name::ITEM], being)?);
        }
    }
    without(machine, carried, is_hidden)
}

/// Whoever carries a thing out of somebody's reach.
pub(super) fn keeper(machine: &mut Machine, thing: Entity, who: Entity) -> Outcome<Option<Entity>> {
    let Some(carrier) = places::carrier(machine, thing) else {
        return Ok(None);
    };
    let is_shared = thing == who
        || machine.world.holders(who).any(|holder| holder == carrier)
        || features::is_active(machine, carrier, CONTAINER)?
        || features::shows_contents(machine, carrier)?;
    Ok((!is_shared).then_some(carrier))
}

/// Those of some things that a list shows.
pub(super) fn noticed(machine: &mut Machine, things: Vec<Entity>) -> Outcome<Vec<Entity>> {
    without(machine, things, |machine, thing| {
        Ok(is_hidden(machine, thing)? || features::is_base_active(machine, thing, UNLISTED)?)
    })
}

pub(crate) fn is_hidden(machine: &mut Machine, thing: Entity) -> Outcome<bool> {
    features::is_base_active(machine, thing, HIDDEN)
}

pub(crate) fn is_dark(machine: &mut Machine, place: Entity) -> Outcome<bool> {
    let needs_light = components(machine, place)
        .iter()
        .any(|(name, component)| *name == "dark" && component.is_base);
    Ok(needs_light && features::light(machine, place)? <= 0.0)
}

/// Each with its folded name.
pub(super) fn components<'a>(
    machine: &Machine<'a>,
    place: Entity,
) -> Vec<(&'a str, &'a Component)> {
    let known = &machine.program.catalogue.components;
    let names = machine.world.stored(place, Name::COMPONENTS).items().iter();
    names
        .filter_map(Value::as_text)
        .filter_map(|name| known.get_key_value(name))
        .map(|(name, component)| (name.folded(), component))
        .collect()
}

fn without(
    machine: &mut Machine,
    things: Vec<Entity>,
    is_left_out: impl Fn(&mut Machine, Entity) -> Outcome<bool>,
) -> Outcome<Vec<Entity>> {
    let mut kept = Vec::with_capacity(things.len());
    for thing in things {
        if !is_left_out(machine, thing)? {
            kept.push(thing);
        }
    }
    Ok(kept)
}
