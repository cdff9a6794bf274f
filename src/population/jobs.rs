//! Filling a job's empty seats.

use super::areas::{self, Community};
use super::births::{Nursery, is_unborn};
use super::{census, houses, timetable};
use crate::base::{
    Duration, Entity, Limit, List, Map, Minutes, Name, Outcome, Record, Text, Value,
};
use crate::compile::{Program, Type};
use crate::interpreter::Bookkeeper;
use crate::interpreter::Machine;
use crate::things;
use crate::world::{Stream, World};

/// Fills every empty seat of a community, and returns how many people that took.
pub(crate) fn staff(machine: &mut Machine, community: &Community) -> Outcome<usize> {
    let jobs = community.members(&machine.world, Name::JOB);
    let empty: Vec<_> = jobs
        .into_iter()
        .map(|job| (job, empty_seats(&machine.world, job)))
        .collect();
    let wanted = empty
        .iter()
        .map(|(_, seats)| *seats as u64)
        .fold(machine.world.entity_count(), u64::saturating_add);
    machine.limits.check(Limit::Entities, wanted)?;
    let mut nursery = Nursery::new(Some(community.root), Stream::Population);
    let mut hires = Vec::new();
    for (job, seats) in empty {
        hires.extend(hire(machine, &mut nursery, job, seats)?);
    }
    houses::house_everybody(machine, community)?;
    place(machine, &hires).map(|()| hires.len())
}

/// A job that does not say has one.
pub(crate) fn seats(world: &World, job: Entity) -> usize {
    match world.stored(job, Name::SEATS) {
        Value::Nothing => 1,
        seats => seats.as_whole().unwrap_or_default().max(0) as usize,
    }
}

pub(super) fn empty_seats(world: &World, job: Entity) -> usize {
    seats(world, job).saturating_sub(census::holders(world, job).count())
}

/// The names in a table of weights such as `types`, with their weights. In a plain list all weigh
/// the same.
pub(super) fn weights(table: &Value) -> Vec<(Text, f64)> {
    let weighed = table
        .fields()
        .map(|(name, weight)| (name.clone(), weight.as_number().unwrap_or_default()));
    weighed
        .chain(
            table
                .items()
                .iter()
                .filter_map(|name| Some((name.as_text()?.clone(), 1.0))),
        )
        .collect()
}

/// Takes on new people, who are as yet nowhere. It gives fewer if no type is left to draw on.
pub(super) fn hire(
    machine: &mut Machine,
    nursery: &mut Nursery,
    job: Entity,
    count: usize,
) -> Outcome<Vec<Entity>> {
    let catalogue = &machine.program.catalogue;
    let known = weights(machine.world.stored(job, Name::TYPES)).into_iter();
    let known = known.filter_map(|(name, weight)| Some((catalogue.types.get(&name)?, weight)));
    let is_open = |(known, _): &(&Type, f64)| {
        count > 0 && known.entity_kind() == Name::PERSON && is_unborn(&machine.world, known)
    };
    let (types, mut odds): (Vec<&Type>, Vec<f64>) = known.filter(is_open).unzip();
    let mut spots = crowds(&machine.world, job);
    let mut hires = Vec::new();
    while hires.len() < count {
        machine.visit(odds.len() + spots.len())?;
        let Some(drawn) = machine.world.dice().weighted(Stream::Population, &odds) else {
            break;
        };
        if !types[drawn].constant(Name::NAME).is_nothing() {
            odds[drawn] = 0.0;
        }
        let person = nursery.bear(
            machine,
            types[drawn],
            areas::area_of(&machine.world, job),
            Some(job),
        )?;
        let emptiest = spots
            .iter_mut()
            .min_by_key(|(_, crowd)| **crowd)
            .map(|(spot, crowd)| {
                *crowd += 1;
                *spot
            });
        let workplace = emptiest.or(machine.world.link(job, Name::WORKPLACE));
        machine.keep(person, Name::WORKPLACE, workplace.into())?;
        hires.push(person);
    }
    note_vacancies(machine.program, machine, job)?;
    Ok(hires)
}

/// How many of a job's holders work at each of its spots.
fn crowds(world: &World, job: Entity) -> Map<Entity, usize> {
    let mut crowds: Map<_, _> = world
        .own(job, Name::SPOTS)
        .items()
        .iter()
        .filter_map(|spot| Some((spot.as_entity()?, 0)))
        .collect();
    for spot in census::holders(world, job).filter_map(|holder| world.link(holder, Name::WORKPLACE))
    {
        crowds.entry(spot).and_modify(|crowd| *crowd += 1);
    }
    crowds
}

/// Puts new hires where their timetables have them now. Failing that they go to work, home, or
/// anywhere in the area.
pub(super) fn place(machine: &mut Machine, hires: &[Entity]) -> Outcome {
    let mut timetables = Map::default();
    for &person in hires {
        let Some(job) = machine.world.link(person, Name::JOB) else {
            continue;
        };
        let entries = timetables
            .entry(job)
            .or_insert_with(|| timetable::entries(&machine.world, job));
        let entry = timetable::in_force(machine, entries, person)?;
        let world = &*machine.world;
        let place = (entry.and_then(|entry| entry.to.of(world, person)))
            .or(world.link(person, Name::WORKPLACE))
            .or(world.link(person, Name::HOME))
            .or_else(|| {
                world
                    .linked(Name::LOCATION, Name::AREA, areas::area_of(world, job)?)
                    .next()
            });
        machine.keep(person, Name::AT, place.into())?;
        things::announce(machine, person, None, place)?;
    }
    Ok(())
}

/// How long a seat of this job stays empty before the sweep fills it, if it ever does.
pub(super) fn repopulation_delay(program: &Program, world: &World, job: Entity) -> Option<Minutes> {
    let span =
        areas::inherited(world, areas::area_of(world, job), Name::REPOPULATE_AFTER).as_text()?;
    Some(
        program
            .settings
            .calendar
            .minutes(&span.parse::<Duration>().ok()?),
    )
}

/// Since which minute how many seats have been empty, oldest first.
pub(super) fn vacancies(world: &World, job: Entity) -> Vec<(Minutes, usize)> {
    let read = |batch: &Value| {
        let Value::Record(batch) = batch else {
            return None;
        };
        Some((
            batch.field("since").as_whole()?,
            usize::try_from(batch.field("seats").as_whole()?).ok()?,
        ))
    };
    world
        .stored(job, Name::VACANT)
        .items()
        .iter()
        .filter_map(read)
        .collect()
}

/// Brings a job's `vacant` into line with its empty seats. The seats that were filled are the
/// oldest.
pub(super) fn note_vacancies(
    program: &Program,
    keeper: &mut impl Bookkeeper,
    job: Entity,
) -> Outcome {
    let world = keeper.world();
    let noted = vacancies(world, job);
    let mut rest = if repopulation_delay(program, world, job).is_some() {
        empty_seats(world, job)
    } else {
        0
    };
    let mut batches = Vec::new();
    for &(since, seats) in noted.iter().rev() {
        batches.push((since, seats.min(rest)));
        rest = rest.saturating_sub(seats);
    }
    batches.reverse();
    match batches.last_mut() {
        Some((since, seats)) if *since == world.counters.now => *seats += rest,
        _ => batches.push((world.counters.now, rest)),
    }
    batches.retain(|(_, seats)| *seats > 0);
    if batches != noted {
        let record = |(since, seats)| {
            Record::from_iter([
                ("since".into(), Value::Whole(since)),
                ("seats".into(), Value::count(seats)),
            ])
        };
        let list: List = batches.into_iter().map(record).collect();
        keeper.keep(job, Name::VACANT, (!list.is_empty()).then_some(list).into())?;
    }
    Ok(())
}
