//! Timetables, and the index from an hour to the jobs whose holders set off then.

use super::areas;
use super::state;
use crate::base::{Entity, Minutes, Name, Text, Value};
use crate::interpreter::Machine;
use crate::interpreter::builtins::clock;
use crate::world::World;

#[derive(Clone)]
pub(crate) struct TimetableEntry {
    pub hour: i64,
    pub to: Destination,
    pub says: Option<Text>,
}

#[derive(Clone, Copy)]
pub(crate) enum Destination {
    Work,
    Home,
    Place(Entity),
}

#[derive(Default)]
pub(super) struct ByHour {
    revision: u64,
    due: [Vec<(Entity, TimetableEntry)>; 24],
}

impl Destination {
    pub(super) fn read(world: &World, to: &Value) -> Option<Destination> {
        let place = match to {
            Value::Text(word) if word.folded().trim() == "work" => return Some(Destination::Work),
            Value::Text(word) if word.folded().trim() == "home" => return Some(Destination::Home),
            Value::Text(id) => world.find_by_id(id.trim()),
            other => other.as_entity(),
        };
        place
            .filter(|&place| world.is_alive(place) && world.kind(place) == Name::LOCATION)
            .map(Destination::Place)
    }

    /// Where this is for one holder of the job, who may have no home.
    pub fn of(self, world: &World, person: Entity) -> Option<Entity> {
        let location = |owner, name| areas::linked_kind(world, owner, name, Name::LOCATION);
        match self {
            Destination::Work => location(person, Name::WORKPLACE)
                .or_else(|| location(world.link(person, Name::JOB)?, Name::WORKPLACE)),
            Destination::Home => location(person, Name::HOME),
            Destination::Place(place) => Some(place).filter(|&place| world.is_alive(place)),
        }
    }
}

/// A job's timetable by hour, without any entry that makes no sense.
pub(crate) fn entries(world: &World, job: Entity) -> Vec<TimetableEntry> {
    let read = |entry: &Value| {
        let Value::Record(entry) = entry else {
            return None;
        };
        let hour = entry
            .get(&"hour".into())?
            .as_whole()
            .filter(|hour| (0..24).contains(hour))?;
        Some(TimetableEntry {
            hour,
            to: Destination::read(world, entry.field("to"))?,
            says: entry.field("says").as_text().cloned(),
        })
    };
    let mut entries: Vec<TimetableEntry> = world
        .stored(job, Name::TIMETABLE)
        .items()
        .iter()
        .filter_map(read)
        .collect();
    entries.sort_by_key(|entry| entry.hour);
    entries
}

/// The latest entry at or before an hour, which may be yesterday's last.
pub(crate) fn in_force(world: &World, job: Entity, hour: i64) -> Option<TimetableEntry> {
    let entries = entries(world, job);
    entries
        .iter()
        .rfind(|entry| entry.hour <= hour)
        .or(entries.last())
        .cloned()
}

/// The jobs that have an entry for this hour, in order of creation.
pub(super) fn due_now(machine: &mut Machine) -> Vec<(Entity, TimetableEntry)> {
    let hour = clock::date(machine).hour as usize;
    with_index(machine, |index| index.due[hour].clone())
}

/// The start of the next hour that any timetable names.
pub(super) fn next_hour(machine: &mut Machine) -> Option<Minutes> {
    let hours = machine.world.counters.now / 60;
    with_index(machine, |index| {
        (hours + 1..=hours + 24).find(|hour| !index.due[(hour % 24) as usize].is_empty())
    })
    .map(|hour| hour * 60)
}

fn with_index<T>(machine: &mut Machine, read: impl FnOnce(&ByHour) -> T) -> T {
    state::with_cache(
        machine,
        |caches| &mut caches.by_hour,
        |machine, index: &mut ByHour| {
            let world = &*machine.world;
            let revision =
                world.revision(Name::JOB, &[Name::TIMETABLE]) + world.revision(Name::LOCATION, &[]);
            if index.revision != revision {
                *index = ByHour {
                    revision,
                    ..ByHour::default()
                };
                for job in world.of_kind(Name::JOB) {
                    for entry in entries(world, job) {
                        index.due[entry.hour as usize].push((job, entry));
                    }
                }
            }
            read(index)
        },
    )
}
