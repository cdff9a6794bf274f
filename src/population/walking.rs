//! Walks. A walker has `walk_to`, the minute of the next step in `walk_due`, and until setting off
//! `walk_says`.

use super::routes::Routes;
use super::{areas, census, guards, messages, passage, state, timetable};
use crate::base::{Entity, Map, Minutes, Name, Outcome, Text, Value, fault};
use crate::interpreter::{Bookkeeper, Machine, assign};
use crate::things;

const FEWEST_AT_ONCE: usize = 3;
/// All have set off within this many minutes.
const DEPARTURE_MINUTES: usize = 10;

struct Departure {
    person: Entity,
    says: Option<Text>,
    from: Entity,
    to: Entity,
}

/// Starts the walks that this minute's entries call for.
pub(super) fn set_off(machine: &mut Machine) {
    let mut communities = Map::<_, Vec<Departure>>::default();
    for (owner, entries) in timetable::due_now(machine) {
        let world = &*machine.world;
        let area = areas::area_of(world, owner)
            .or_else(|| areas::area_of(world, world.link(owner, Name::JOB)?));
        let departures = communities
            .entry(area.map(|area| areas::root(world, area)))
            .or_default();
        for person in followers(machine, owner) {
            let mut entry = entries.last();
            if entry.is_some_and(|last| last.when.is_some()) {
                entry = None;
                machine.attempt(|machine| {
                    entry = timetable::last_that_applies(machine, entries.iter(), person)?;
                    Ok(())
                });
            }
            let Some(entry) = entry else { continue };
            stop(machine, person);
            let ends = machine
                .world
                .location_of(person)
                .zip(entry.to.of(&machine.world, person));
            if let Some((from, to)) = ends.filter(|(from, to)| from != to) {
                let says = entry.says.clone();
                departures.push(Departure {
                    person,
                    says,
                    from,
                    to,
                });
            }
        }
    }
    for mut departures in communities.into_values() {
        keep_those_with_a_route(machine, &mut departures);
        departures.sort_by_key(|departure| departure.person);
        let at_once = departures
            .len()
            .div_ceil(DEPARTURE_MINUTES)
            .max(FEWEST_AT_ONCE);
        for (rank, departure) in departures.into_iter().enumerate() {
            let first_exit = match departure.says {
                Some(_) => 0,
                None => machine.program.settings.calendar.walk_minutes,
            };
            let due = machine.world.counters.now + (rank / at_once) as Minutes + first_exit;
            let walk = [
                departure.to.into(),
                Value::Whole(due),
                departure.says.into(),
            ];
            set_walk(machine, departure.person, walk);
        }
    }
}

/// Those who keep to the timetable of a job or a person.
fn followers(machine: &Machine, owner: Entity) -> Vec<Entity> {
    let world = &*machine.world;
    let mut people = match world.kind(owner) {
        Name::JOB => census::holders(world, owner).collect(),
        _ => vec![owner],
    };
    people.retain(|&person| {
        timetable::owner_for(world, person) == Some(owner)
            && !world.is_dead(person)
            && !is_played(machine, person)
    });
    people
}

fn keep_those_with_a_route(machine: &mut Machine, departures: &mut Vec<Departure>) {
    // One search then serves all who go to one place.
    departures.sort_by_key(|departure| departure.to);
    state::with_cache(
        machine,
        |caches| &mut caches.routes,
        |machine, routes: &mut Routes| {
            departures.retain(|walk| {
                let has_route = routes
                    .next(&machine.world, walk.person, walk.from, walk.to)
                    .is_some();
                if !has_route {
                    strand(machine, walk.person, walk.from, walk.to);
                }
                has_route
            })
        },
    );
}

/// Takes each step that is due. A step that fails is undone alone, and ends that walk.
pub(super) fn take_steps(machine: &mut Machine) {
    state::with_cache(
        machine,
        |caches| &mut caches.routes,
        |machine, routes: &mut Routes| {
            while let Some((_, walker)) = machine
                .world
                .next_walker()
                .filter(|(due, _)| *due <= machine.world.counters.now)
            {
                if !machine.attempt(|machine| step(machine, routes, walker)) {
                    stop(machine, walker);
                }
            }
        },
    );
}

fn step(machine: &mut Machine, routes: &mut Routes, walker: Entity) -> Outcome {
    let world = &*machine.world;
    let ends = world.location_of(walker).zip(areas::linked_kind(
        world,
        walker,
        Name::WALK_TO,
        Name::LOCATION,
    ));
    let Some((from, to)) = ends.filter(|(from, to)| from != to && !world.is_dead(walker)) else {
        stop(machine, walker);
        return Ok(());
    };
    let next_due =
        Value::Whole(world.counters.now + machine.program.settings.calendar.walk_minutes);
    if let Some(says) = world.stored(walker, Name::WALK_SAYS).as_text().cloned() {
        set_walk(machine, walker, [to.into(), next_due, Value::Nothing]);
        return messages::say_on_leaving(machine, walker, from, &says);
    }
    let has_route = routes.next(world, walker, from, to).is_some();
    match passage::next_exit(machine, routes, walker, (from, to))? {
        Some((exit, next)) if guards::barring_guard(machine, walker, &exit)?.is_none() => {
            match next == to {
                true => stop(machine, walker),
                false => machine.keep(walker, Name::WALK_DUE, next_due)?,
            }
            return things::walk(machine, walker, &exit, next);
        }
        None if !has_route => strand(machine, walker, from, to),
        // A guard or a locked door is no mistake in the game.
        _ => {}
    }
    stop(machine, walker);
    Ok(())
}

/// The player goes where the player likes, job or no job.
fn is_played(machine: &Machine, person: Entity) -> bool {
    machine.world.slot(Name::PLAYER).as_entity() == Some(person)
}

pub(super) fn stop(machine: &mut Machine, walker: Entity) {
    if !machine.world.stored(walker, Name::WALK_DUE).is_nothing() {
        set_walk(machine, walker, Default::default());
    }
}

fn set_walk(machine: &mut Machine, walker: Entity, values: [Value; 3]) {
    for (name, value) in [Name::WALK_TO, Name::WALK_DUE, Name::WALK_SAYS]
        .into_iter()
        .zip(values)
    {
        assign::keep_regardless(machine, walker, name, value);
    }
}

fn strand(machine: &mut Machine, walker: Entity, from: Entity, to: Entity) {
    let Some(owner) = timetable::owner_for(&machine.world, walker) else {
        return;
    };
    if state::of(machine).stranded.insert(owner) {
        let [id, from, to] = [owner, from, to].map(|entity| machine.world.id(entity));
        let result = match owner == walker {
            true => format!("`{id}` stays there"),
            false => format!("holders of the job `{id}` stay where they are"),
        };
        let stranded = fault!(
            "there is no route from `{from}` to `{to}`, so {result}";
            "add the missing exit; an exit leads only one way"
        );
        machine.warn("no-route", stranded);
    }
}
