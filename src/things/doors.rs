//! Props that stand in an exit.
//!
//! A prop does so if its `exit` names one of its location's, and it has a rule for `go`. It also
//! stands in any exit that leads straight back. What a door does is in the base catalogue.

use super::actions::{self, attempts};
use super::{places, rules, sight, types};
use crate::base::{Entity, Name, Outcome, Set, Text};
use crate::compile::ActionRole;
use crate::interpreter::Machine;
use crate::world::World;

/// The property that puts a prop in an exit. `None` if no prop has ever had it.
fn exit_property(world: &World) -> Option<Name> {
    let name = world.names().find("exit")?;
    world.has_column(Name::PROP, name).then_some(name)
}

pub(crate) fn may_exist(world: &World) -> bool {
    exit_property(world).is_some()
}

/// The exit of its own location that a door stands in, and where that leads.
fn doorway(machine: &Machine, prop: Entity, property: Name) -> Option<(Text, Entity)> {
    let named = machine.world.stored(prop, property).as_text()?;
    let known = types::type_of(machine, prop)?;
    let mut actions = machine.program.catalogue.actions_of(known);
    actions.find(|(action, _)| rules::is_about(action, "go"))?;
    let mut exits = places::exits(&machine.world, machine.world.link(prop, Name::AT)?);
    let (name, to) = exits.find(|(name, _)| *name == named)?;
    Some((name.clone(), to))
}

/// The doors that belong to a location, each with its exit and where that leads.
fn own_doors(machine: &mut Machine, place: Entity) -> Outcome<Vec<(Entity, Text, Entity)>> {
    let Some(property) = exit_property(&machine.world) else {
        return Ok(Vec::new());
    };
    let mut doors = Vec::new();
    for prop in places::at(machine, &[Name::PROP], place)? {
        doors.extend(doorway(machine, prop, property).map(|(exit, to)| (prop, exit, to)));
    }
    Ok(doors)
}

/// The doors of the next locations that stand in exits of this one too.
pub(super) fn seen_from_behind(machine: &mut Machine, place: Entity) -> Outcome<Vec<Entity>> {
    let mut found = Vec::new();
    if !may_exist(&machine.world) {
        return Ok(found);
    }
    let neighbors: Set<Entity> = places::exits(&machine.world, place)
        .map(|(_, to)| to)
        .collect();
    for neighbor in neighbors.into_iter().filter(|&neighbor| neighbor != place) {
        let doors = own_doors(machine, neighbor)?.into_iter();
        found.extend(
            doors
                .filter(|(_, _, to)| *to == place)
                .map(|(door, ..)| door),
        );
    }
    Ok(found)
}

pub(crate) fn in_exit(
    machine: &mut Machine,
    from: Entity,
    exit: &Text,
    to: Entity,
) -> Outcome<Vec<Entity>> {
    let mut doors = own_doors(machine, from)?;
    doors.retain(|(_, name, _)| name == exit);
    if from != to {
        let behind = own_doors(machine, to)?.into_iter();
        doors.extend(behind.filter(|(_, _, back)| *back == from));
    }
    Ok(doors.into_iter().map(|(door, ..)| door).collect())
}

/// The exit that a door stands in for somebody at a location, and where it leads.
pub(super) fn exit_from(
    machine: &Machine,
    door: Entity,
    place: Option<Entity>,
) -> Option<(Text, Entity)> {
    let (name, to) = doorway(machine, door, exit_property(&machine.world)?)?;
    let home = machine.world.link(door, Name::AT)?;
    if place != Some(to) || to == home {
        return Some((name, to));
    }
    let mut exits = places::exits(&machine.world, to);
    let (back, _) = exits.find(|(_, end)| *end == home)?;
    Some((back.clone(), home))
}

/// The exits of a location, but for those behind a hidden door.
pub(crate) fn known_exits(machine: &mut Machine, place: Entity) -> Outcome<Vec<(Text, Entity)>> {
    let all = places::exits(&machine.world, place).map(|(name, to)| (name.clone(), to));
    let mut known = Vec::new();
    for (name, to) in all.collect::<Vec<_>>() {
        let mut is_secret = false;
        for door in in_exit(machine, place, &name, to)? {
            is_secret |= sight::is_hidden(machine, door)?;
        }
        if !is_secret {
            known.push((name, to));
        }
    }
    Ok(known)
}

/// The door, if any, that stops somebody who walks by a timetable. One who could unlock it passes.
pub(crate) fn barring_door(
    machine: &mut Machine,
    walker: Entity,
    from: Entity,
    (exit, to): (&Text, Entity),
) -> Outcome<Option<Entity>> {
    for door in in_exit(machine, from, exit, to)? {
        let checks = actions::blocks(machine, door, walker, ActionRole::Before, "go");
        if rules::first_refusal(machine, &checks)?.is_some()
            && !could_unlock(machine, walker, door)?
        {
            return Ok(Some(door));
        }
    }
    Ok(None)
}

fn could_unlock(machine: &mut Machine, walker: Entity, door: Entity) -> Outcome<bool> {
    let carried = places::within(machine, walker, |_, _| Ok(true))?;
    for attempt in attempts(machine, door, walker) {
        if attempt.action.name.folded() != "unlock" {
            continue;
        }
        for aimed in attempt.aimed_at(&carried) {
            if aimed.obstacle(machine)?.is_none() {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
