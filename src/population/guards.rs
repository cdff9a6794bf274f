//! Wars between citizenships, and the guards who act on them.

use super::areas;
use super::timetable::Destination;
use crate::base::{Entity, Name, Outcome, Text, Value};
use crate::compile::Hook;
use crate::interpreter::Machine;
use crate::interpreter::frames;
use crate::things;
use crate::world::World;

/// The guard, if any, who stops somebody from leaving by an exit.
pub(crate) fn barring_guard(
    machine: &mut Machine,
    who: Entity,
    exit: &Text,
) -> Outcome<Option<Entity>> {
    let world = &*machine.world;
    let Some(place) = world
        .location_of(who)
        .filter(|&place| is_post(world, place))
    else {
        return Ok(None);
    };
    let citizens_only = world.stored(place, Name::CITIZENS_ONLY).is_true();
    let theirs = citizenship(machine, who)?;
    for guard in guards_at(machine, place)?
        .into_iter()
        .filter(|&guard| guard != who)
    {
        let area = areas::area_of(&machine.world, guard)
            .or_else(|| areas::area_of(&machine.world, machine.world.link(guard, Name::JOB)?));
        if !watched_exits(&machine.world, place, area).contains(exit) {
            continue;
        }
        let sides = sides(machine, guard, place)?;
        let is_enemy = theirs.is_some_and(|theirs| {
            sides
                .iter()
                .any(|&side| are_at_war(&machine.world, side, theirs))
        });
        if is_enemy || (citizens_only && !is_under(&machine.world, theirs, sides.first().copied()))
        {
            return Ok(Some(guard));
        }
    }
    Ok(None)
}

/// Whether a guard who works at a location has any exit to watch over.
pub(crate) fn is_post(world: &World, place: Entity) -> bool {
    let has_orders = world.stored(place, Name::WATCH).as_text().is_some();
    (has_orders || is_poi(world, place, "entrance")) && !is_poi(world, place, "square")
}

/// A post's `watch`, or else the exits that lead into the community of the post or of its guard.
pub(crate) fn watched_exits(world: &World, post: Entity, guards_area: Option<Entity>) -> Vec<Text> {
    if let Some(exit) = world.stored(post, Name::WATCH).as_text() {
        return vec![exit.clone()];
    }
    let root = |area: Option<Entity>| area.map(|area| areas::root(world, area));
    let community = root(areas::area_of(world, post).or(guards_area));
    let exits = things::exits(world, post);
    exits
        .filter(|(_, to)| community.is_some() && root(areas::area_of(world, *to)) == community)
        .map(|(name, _)| name.clone())
        .collect()
}

/// Runs `@onAttack`, and again for each bodyguard of the victim.
pub(crate) fn attack(machine: &mut Machine, attacker: Entity, victim: Entity) -> Outcome {
    let post = machine.world.location_of(victim);
    let theirs = citizenship(machine, victim)?;
    frames::run_hooks(machine, Hook::OnAttack, &[attacker.into(), victim.into()])?;
    let Some(post) = post.filter(|&post| is_poi(&machine.world, post, "bodyguard")) else {
        return Ok(());
    };
    for guard in guards_at(machine, post)?
        .into_iter()
        .filter(|guard| ![attacker, victim].contains(guard))
    {
        let own = sides(machine, guard, post)?.first().copied();
        let is_standing = |being| machine.world.is_alive(being) && !machine.world.is_dead(being);
        if theirs.is_some()
            && is_under(&machine.world, theirs, own)
            && is_standing(guard)
            && is_standing(attacker)
        {
            frames::run_hooks(machine, Hook::OnAttack, &[guard.into(), attacker.into()])?;
        }
    }
    Ok(())
}

/// Of two people or citizenships. A guard at its post also has the wars of the area.
pub(super) fn at_war(machine: &mut Machine, a: Entity, b: Entity) -> Outcome<bool> {
    let [ours, theirs] = [a, b].map(|party| match Destination::Work.of(&machine.world, party) {
        Some(post) if is_guard(machine, party)? => sides(machine, party, post),
        _ => citizenship(machine, party).map(Vec::from_iter),
    });
    let ours = ours?;
    let theirs = theirs?;
    Ok(ours.iter().any(|&our| {
        theirs
            .iter()
            .any(|&their| are_at_war(&machine.world, our, their))
    }))
}

fn are_at_war(world: &World, a: Entity, b: Entity) -> bool {
    let declares = |one, other| {
        let enemies =
            areas::chain(world, one).flat_map(|side| world.stored(side, Name::ENEMIES).items());
        enemies
            .filter_map(Value::as_entity)
            .any(|enemy| is_under(world, Some(other), Some(enemy)))
    };
    declares(a, b) || declares(b, a)
}

fn is_under(world: &World, citizenship: Option<Entity>, top: Option<Entity>) -> bool {
    citizenship.map_or(top.is_none(), |citizenship| {
        areas::chain(world, citizenship).any(|each| Some(each) == top)
    })
}

/// A template gives one by its id.
fn citizenship(machine: &mut Machine, party: Entity) -> Outcome<Option<Entity>> {
    if machine.world.kind(party) == Name::CITIZENSHIP {
        return Ok(Some(party));
    }
    Ok(match machine.property(party, Name::CITIZENSHIP)? {
        Value::Text(id) => machine.world.find_by_id(id.trim_start_matches('@')),
        other => other.as_entity(),
    })
}

/// A guard's own citizenship, and then that of the area it guards.
fn sides(machine: &mut Machine, guard: Entity, post: Entity) -> Outcome<Vec<Entity>> {
    let area = areas::area_of(&machine.world, guard).or(areas::area_of(&machine.world, post));
    Ok(citizenship(machine, guard)?
        .into_iter()
        .chain(areas::culture(&machine.world, area))
        .collect())
}

fn guards_at(machine: &mut Machine, place: Entity) -> Outcome<Vec<Entity>> {
    let mut guards = Vec::new();
    for person in things::at(machine, &[Name::PERSON], place)? {
        if Destination::Work.of(&machine.world, person) == Some(place) && is_guard(machine, person)?
        {
            guards.push(person);
        }
    }
    Ok(guards)
}

fn is_guard(machine: &mut Machine, person: Entity) -> Outcome<bool> {
    let components = machine.property(person, Name::COMPONENTS)?;
    let has_component = components
        .items()
        .iter()
        .filter_map(Value::as_text)
        .any(|name| name.folded() == "guard");
    Ok(has_component && !machine.world.is_dead(person))
}

fn is_poi(world: &World, place: Entity, kind: &str) -> bool {
    world
        .stored(place, Name::POI)
        .as_text()
        .is_some_and(|poi| poi.folded().trim() == kind)
}
