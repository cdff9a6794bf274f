//! Walks. A walker has `walk_to`, the minute of the next step in `walk_due`, and until setting off
//! `walk_says`.

use super::routes::Routes;
use super::state;
use super::timetable::{self, TimetableEntry};
use super::{areas, census, guards, messages};
use crate::base::{Entity, Map, Minutes, Name, Outcome, Text, Value, fault};
use crate::interpreter::Bookkeeper;
use crate::interpreter::Machine;
use crate::interpreter::assign;
use crate::things;

const FEWEST_AT_ONCE: usize = 3;
/// All have set off within this many minutes.
const DEPARTURE_MINUTES: usize = 10;

struct Departure<'e> {
    person: Entity,
    job: Entity,
    entry: &'e TimetableEntry,
    from: Entity,
    to: Entity,
}

/// Starts the walks that this hour's entries call for.
pub(super) fn set_off(machine: &mut Machine) {
    let due = timetable::due_now(machine);
    let mut communities = Map::<_, Vec<Departure>>::default();
    for (job, entry) in &due {
        let root =
            areas::area_of(&machine.world, *job).map(|area| areas::root(&machine.world, area));
        let departures = communities.entry(root).or_default();
        for person in census::holders(&machine.world, *job)
            .filter(|&person| !is_played(machine, person))
            .collect::<Vec<_>>()
        {
            stop(machine, person);
            let ends = machine
                .world
                .location_of(person)
                .zip(entry.to.of(&machine.world, person));
            departures.extend(
                ends.filter(|(from, to)| from != to)
                    .map(|(from, to)| Departure {
                        person,
                        job: *job,
                        entry,
                        from,
                        to,
                    }),
            );
        }
    }
    for mut departures in communities.into_values() {
        // One search then serves all who go to one place.
        departures.sort_by_key(|departure| departure.to);
        state::with_cache(
            machine,
            |caches| &mut caches.routes,
            |machine, routes: &mut Routes| {
                departures.retain(
                    |&Departure {
                         person,
                         job,
                         from,
                         to,
                         ..
                     }| {
                        let has_route = routes.next(&machine.world, person, from, to).is_some();
                        if !has_route {
                            strand(machine, job, from, to);
                        }
                        has_route
                    },
                )
            },
        );
        departures.sort_by_key(|departure| departure.person);
        let at_once = departures
            .len()
            .div_ceil(DEPARTURE_MINUTES)
            .max(FEWEST_AT_ONCE);
        for (
            rank,
            Departure {
                person, entry, to, ..
            },
        ) in departures.into_iter().enumerate()
        {
            let first_exit = if entry.says.is_some() {
                0
            } else {
                machine.program.settings.calendar.walk_minutes
            };
            let due = machine.world.counters.now + (rank / at_once) as Minutes + first_exit;
            set_walk(
                machine,
                person,
                [to.into(), Value::Whole(due), entry.says.clone().into()],
            );
        }
    }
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
                if !super::round::attempt(machine, |machine| step(machine, routes, walker)) {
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
    let next = routes.next(world, walker, from, to);
    let exit: Option<(Text, Entity)> = things::exits(world, from)
        .find(|(_, end)| Some(*end) == next)
        .map(|(name, end)| (name.clone(), end));
    match exit {
        Some((exit, next)) if guards::barring_guard(machine, walker, &exit)?.is_none() => {
            match next == to {
                true => stop(machine, walker),
                false => machine.keep(walker, Name::WALK_DUE, next_due)?,
            }
            return things::walk(machine, walker, &exit, next);
        }
        Some(_) => {}
        None => {
            if let Some(job) = machine.world.link(walker, Name::JOB) {
                strand(machine, job, from, to);
            }
        }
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

fn strand(machine: &mut Machine, job: Entity, from: Entity, to: Entity) {
    if state::of(machine).stranded.insert(job) {
        let [job, from, to] = [job, from, to].map(|entity| machine.world.id(entity));
        let stranded = fault!(
            "there is no route from `{from}` to `{to}`, so holders of the job `{job}` stay where \
             they are";
            "add the missing exit; an exit leads only one way"
        );
        machine.warn("no-route", stranded);
    }
}
