//! The sweep, by which a community grows back toward its caps and refills seats that have long been
//! empty.

use super::areas::{self, Community};
use super::births::{Nursery, is_unborn};
use super::state;
use super::{houses, jobs, loading};
use crate::base::{Entity, Map, Minutes, Name, Outcome, Set, Text};
use crate::compile::Type;
use crate::interpreter::Bookkeeper;
use crate::interpreter::Machine;
use crate::things;
use crate::world::{Stream, World};

const MOST_AT_ONCE: usize = 10;

/// Which communities need no sweep, so that a quiet hour costs nothing.
#[derive(Default)]
pub(super) struct Turns {
    roots: Vec<Entity>,
    roots_revision: u64,
    /// Each community that is at its caps, with the minute at which a seat of it falls due.
    settled: Map<Entity, Minutes>,
    soonest: Option<Minutes>,
    settled_revision: u64,
}

/// What a community lacks of one type.
struct Lack<'a> {
    template: &'a Type,
    count: usize,
    /// Each location that declares the type, and how far it is below its own share.
    places: Vec<(Entity, usize)>,
}

/// The first minute at which the hourly sweep may have something to do.
pub(super) fn next_need(machine: &mut Machine) -> Option<Minutes> {
    state::with_cache(
        machine,
        |caches| &mut caches.turns,
        |machine, turns: &mut Turns| {
            turns.catch_up(&machine.world);
            if turns.settled.len() < turns.roots.len() {
                Some(0)
            } else {
                turns.soonest
            }
        },
    )
}

/// Sweeps the community whose turn this hour is.
pub(super) fn take_turn(machine: &mut Machine) -> Outcome {
    state::with_cache(
        machine,
        |caches| &mut caches.turns,
        |machine, turns: &mut Turns| {
            turns.catch_up(&machine.world);
            let now = machine.world.counters.now;
            let Some(turn) = ((now / 60) as usize).checked_rem(turns.roots.len()) else {
                return Ok(());
            };
            let root = turns.roots[turn];
            if turns.settled.get(&root).is_some_and(|&until| now < until) {
                return Ok(());
            }
            let community = Community::of(&machine.world, root);
            turns.settled.swap_remove(&root);
            if sweep(machine, &community)? == 0 {
                turns.catch_up(&machine.world);
                let jobs = community.members(&machine.world, Name::JOB).into_iter();
                let until = jobs
                    .flat_map(|job| due_seats(machine, job))
                    .map(|(due, _)| due)
                    .filter(|&due| due > now)
                    .min();
                turns.settled.insert(root, until.unwrap_or(Minutes::MAX));
                turns.soonest = match turns.settled.len() == turns.roots.len() {
                    true => turns
                        .settled
                        .values()
                        .copied()
                        .filter(|&until| until < Minutes::MAX)
                        .min(),
                    false => None,
                };
            }
            Ok(())
        },
    )
}

impl Turns {
    fn catch_up(&mut self, world: &World) {
        let of_areas = world.revision(Name::AREA, &[Name::PARENT]);
        if std::mem::replace(&mut self.roots_revision, of_areas) != of_areas {
            self.roots = world
                .of_kind(Name::AREA)
                .filter(|&area| areas::chain(world, area).nth(1).is_none())
                .collect();
        }
        let revision = of_areas
            + world.revision(Name::AREA, &[Name::REPOPULATE_AFTER])
            + world.revision(Name::LOCATION, &[Name::AREA, Name::CLONES, Name::COUNTED])
            + world.revision(
                Name::JOB,
                &[Name::AREA, Name::SEATS, Name::TYPES, Name::VACANT],
            )
            + world.revision(
                Name::PERSON,
                &[Name::AREA, Name::JOB, Name::TYPE, Name::DEAD],
            )
            + world.revision(
                Name::CREATURE,
                &[Name::AT, Name::COUNTED, Name::TYPE, Name::DEAD],
            );
        if std::mem::replace(&mut self.settled_revision, revision) != revision {
            (self.settled, self.soonest) = Default::default();
        }
    }
}

/// Returns how many people and creatures it added.
pub(super) fn sweep(machine: &mut Machine, community: &Community) -> Outcome<usize> {
    let mut nursery = Nursery::new(Some(community.root), Stream::Population);
    let mut hires = Vec::new();
    for job in community.members(&machine.world, Name::JOB) {
        jobs::note_vacancies(machine.program, machine, job)?;
        let now = machine.world.counters.now;
        let due: usize = due_seats(machine, job)
            .into_iter()
            .filter(|(due, _)| *due <= now)
            .map(|(_, seats)| seats)
            .sum();
        if due > 0 {
            hires.extend(jobs::hire(
                machine,
                &mut nursery,
                job,
                due.min(MOST_AT_ONCE - hires.len()),
            )?);
        }
    }
    let mut lacks = lacks(machine, community)?;
    let mut added = hires.len();
    let mut has_people = !hires.is_empty();
    while added < MOST_AT_ONCE {
        let odds: Vec<f64> = lacks.iter().map(|lack| lack.count as f64).collect();
        let Some(drawn) = machine.world.dice().weighted(Stream::Population, &odds) else {
            break;
        };
        has_people |= lacks[drawn].template.entity_kind() == Name::PERSON;
        add_one(machine, &mut nursery, &mut lacks[drawn])?;
        added += 1;
    }
    if has_people {
        houses::house_everybody(machine, community)?;
    }
    jobs::place(machine, &hires).map(|()| added)
}

/// When each batch of a job's empty seats is to be filled.
fn due_seats(machine: &Machine, job: Entity) -> Vec<(Minutes, usize)> {
    let Some(delay) = jobs::repopulation_delay(machine.program, &machine.world, job) else {
        return Vec::new();
    };
    jobs::vacancies(&machine.world, job)
        .into_iter()
        .map(|(since, seats)| (since.saturating_add(delay), seats))
        .collect()
}

fn lacks<'a>(machine: &mut Machine<'a>, community: &Community) -> Outcome<Vec<Lack<'a>>> {
    let world = &*machine.world;
    let catalogue = &machine.program.catalogue;
    let places = community.members(world, Name::LOCATION);
    let mut present = Map::<&Text, usize>::default();
    let mut lacks = Map::<&Text, Lack>::default();
    for &place in &places {
        let mut here = Map::<&Text, usize>::default();
        let made = loading::counted_creatures(world, place).map(|(_, name)| (name, 1));
        for (name, count) in loading::numbers(world.stored(place, Name::COUNTED)).chain(made) {
            for counts in [&mut here, &mut present] {
                *counts.entry(name).or_default() += count;
            }
        }
        for (name, share) in
            loading::numbers(world.stored(place, Name::CLONES)).filter(|(_, share)| *share > 0)
        {
            let Some(template) = catalogue.types.get(name) else {
                continue;
            };
            let lack = lacks.entry(name).or_insert(Lack {
                template,
                count: 0,
                places: Vec::new(),
            });
            lack.count = lack.count.saturating_add(share);
            lack.places.push((
                place,
                share.saturating_sub(here.get(name).copied().unwrap_or_default()),
            ));
        }
    }
    let people = if lacks.is_empty() {
        Vec::new()
    } else {
        community.census(world)
    };
    for name in people
        .iter()
        .filter_map(|&person| world.stored(person, Name::TYPE).as_text())
    {
        *present.entry(name).or_default() += 1;
    }
    let drawn_on = community
        .members(world, Name::JOB)
        .into_iter()
        .flat_map(|job| jobs::weights(world.stored(job, Name::TYPES)));
    let hired: Set<Text> = drawn_on
        .filter(|(_, weight)| *weight > 0.0)
        .map(|(name, _)| name)
        .collect();
    let lacking = lacks.into_iter().filter_map(|(name, lack)| {
        let is_particular = !lack.template.constant(Name::NAME).is_nothing();
        let cap = if is_particular || super::death::is_spent(world, lack.template) {
            usize::from(is_unborn(world, lack.template))
        } else {
            lack.count
        };
        let count = cap.saturating_sub(present.get(name).copied().unwrap_or_default());
        let is_swept =
            things::BEINGS.contains(&lack.template.entity_kind()) && !hired.contains(name);
        (count > 0 && is_swept).then_some(Lack { count, ..lack })
    });
    let lacking = lacking.collect();
    machine.visit(places.len() + people.len()).map(|()| lacking)
}

fn add_one(machine: &mut Machine, nursery: &mut Nursery, lack: &mut Lack) -> Outcome {
    let odds: Vec<f64> = lack.places.iter().map(|(_, room)| *room as f64).collect();
    let drawn = machine
        .world
        .dice()
        .weighted(Stream::Population, &odds)
        .unwrap_or_default();
    let (place, room) = &mut lack.places[drawn];
    lack.count -= 1;
    *room = room.saturating_sub(1);
    if lack.template.entity_kind() == Name::CREATURE {
        loading::add_to_count(machine, *place, [(lack.template.name.clone(), 1)])?;
        return if things::is_loaded(machine, *place) {
            loading::settle(machine, *place)
        } else {
            Ok(())
        };
    }
    let person = nursery.bear(
        machine,
        lack.template,
        areas::area_of(&machine.world, *place),
        None,
    )?;
    machine.keep(person, Name::AT, (*place).into())?;
    things::announce(machine, person, None, Some(*place))
}
