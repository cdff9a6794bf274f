//! Timetables, and the index from a minute of the day to those who set off then.

use std::collections::BTreeMap;

use super::{areas, state};
use crate::base::{Entity, Minutes, Name, Outcome, Record, Text, Value};
use crate::compile::{DefineId, Program, Symbol};
use crate::interpreter::{Machine, eval};
use crate::world::World;

const DAY: Minutes = 24 * 60;

#[derive(Clone)]
pub(crate) struct TimetableEntry {
    /// The minute of the day.
    pub moment: Minutes,
    pub to: Destination,
    pub says: Option<Text>,
    /// The name of a `define`.
    pub when: Option<Text>,
}

#[derive(Clone, Copy)]
pub(crate) enum Destination {
    Work,
    Home,
    Place(Entity),
}

/// A job or a person, with its entries for one moment.
type Due = (Entity, Vec<TimetableEntry>);

#[derive(Default)]
pub(super) struct ByMoment {
    revision: u64,
    due: BTreeMap<Minutes, Vec<Due>>,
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

    /// Where this is for one person, who may have no home.
    pub fn of(self, world: &World, person: Entity) -> Option<Entity> {
        let location = |name| areas::linked_kind(world, person, name, Name::LOCATION);
        match self {
            Destination::Work => {
                location(Name::WORKPLACE).or_else(|| usual_workplace(world, person))
            }
            Destination::Home => location(Name::HOME),
            Destination::Place(place) => Some(place).filter(|&place| world.is_alive(place)),
        }
    }
}

impl TimetableEntry {
    /// As in "06:30".
    #[cfg(feature = "tools")]
    pub fn time(&self) -> String {
        format!("{:02}:{:02}", self.moment / 60, self.moment % 60)
    }

    /// An entry whose `when` names no `define` never applies. `check` says so.
    pub fn applies(&self, machine: &mut Machine, person: Entity) -> Outcome<bool> {
        let Some(name) = &self.when else {
            return Ok(true);
        };
        let Some((define, parameters)) = define_called(machine.program, name) else {
            return Ok(false);
        };
        let arguments = [Value::from(person)].into_iter().take(parameters);
        let holds = machine.look(|machine| eval::call_define(machine, define, arguments))?;
        Ok(holds.is_true())
    }
}

/// A pure `define` that takes at most the person, and how many values it takes.
pub(super) fn define_called(program: &Program, name: &str) -> Option<(DefineId, usize)> {
    let Symbol::Define { id, parameters } =
        program.symbols.get(program.names.find(name.trim())?)?
    else {
        return None;
    };
    let is_pure = !program
        .symbols
        .effects_of(id)
        .any(crate::base::Effects::IMPURE);
    (parameters <= 1 && is_pure).then_some((id, parameters))
}

/// The workplace of somebody's job.
pub(crate) fn usual_workplace(world: &World, person: Entity) -> Option<Entity> {
    areas::linked_kind(
        world,
        world.link(person, Name::JOB)?,
        Name::WORKPLACE,
        Name::LOCATION,
    )
}

/// The minute of the day that an entry's `hour` and `minute` give.
pub(crate) fn moment_of(entry: &Record) -> Option<Minutes> {
    let hour = entry
        .get(&"hour".into())?
        .as_whole()
        .filter(|hour| (0..24).contains(hour))?;
    let minute = entry
        .field("minute")
        .as_whole()
        .filter(|minute| (0..60).contains(minute))?;
    Some(hour * 60 + minute)
}

/// A job's or a person's timetable in order of time, without any entry that makes no sense.
pub(crate) fn entries(world: &World, owner: Entity) -> Vec<TimetableEntry> {
    let read = |entry: &Value| {
        let Value::Record(entry) = entry else {
            return None;
        };
        Some(TimetableEntry {
            moment: moment_of(entry)?,
            to: Destination::read(world, entry.field("to"))?,
            says: entry.field("says").as_text().cloned(),
            when: entry.field("when").as_text().cloned(),
        })
    };
    let written = world.stored(owner, Name::TIMETABLE).items();
    let mut entries: Vec<TimetableEntry> = written.iter().filter_map(read).collect();
    entries.sort_by_key(|entry| entry.moment);
    entries
}

/// Whose timetable a person keeps to: their own, or else their job's.
pub(crate) fn owner_for(world: &World, person: Entity) -> Option<Entity> {
    match entries(world, person).is_empty() {
        true => world.link(person, Name::JOB),
        false => Some(person),
    }
}

/// The last of some entries that applies to a person.
pub(super) fn last_that_applies<'e>(
    machine: &mut Machine,
    entries: impl DoubleEndedIterator<Item = &'e TimetableEntry>,
    person: Entity,
) -> Outcome<Option<&'e TimetableEntry>> {
    for entry in entries.rev() {
        if entry.applies(machine, person)? {
            return Ok(Some(entry));
        }
    }
    Ok(None)
}

/// The latest entry up to now that applies, which may be yesterday's last.
pub(crate) fn in_force<'e>(
    machine: &mut Machine,
    entries: &'e [TimetableEntry],
    person: Entity,
) -> Outcome<Option<&'e TimetableEntry>> {
    let now = machine.world.counters.now % DAY;
    let (today, yesterday) = entries.split_at(entries.partition_point(|entry| entry.moment <= now));
    last_that_applies(machine, yesterday.iter().chain(today), person)
}

/// The jobs and then the people that have entries for this minute, each in order of creation.
pub(super) fn due_now(machine: &mut Machine) -> Vec<Due> {
    let moment = machine.world.counters.now % DAY;
    with_index(machine, |index| {
        index.due.get(&moment).cloned().unwrap_or_default()
    })
}

/// The next minute that any timetable names.
pub(super) fn next_due(machine: &mut Machine) -> Option<Minutes> {
    let now = machine.world.counters.now;
    let midnight = now - now % DAY;
    with_index(machine, |index| {
        let today = index
            .due
            .range(now % DAY + 1..)
            .next()
            .map(|(moment, _)| midnight + moment);
        today.or_else(|| Some(midnight + DAY + index.due.keys().next()?))
    })
}

fn with_index<T>(machine: &mut Machine, read: impl FnOnce(&ByMoment) -> T) -> T {
    state::with_cache(
        machine,
        |caches| &mut caches.by_moment,
        |machine, index: &mut ByMoment| {
            let world = &*machine.world;
            // Births and deaths matter only once some person has had a timetable.
            let owners = [Name::JOB, Name::PERSON].into_iter();
            let owners = owners.filter(|&kind| world.has_column(kind, Name::TIMETABLE));
            let of_owners = owners
                .clone()
                .map(|kind| world.revision(kind, &[Name::TIMETABLE]));
            let revision = of_owners.sum::<u64>() + world.revision(Name::LOCATION, &[]);
            if std::mem::replace(&mut index.revision, revision) != revision {
                index.due.clear();
                for owner in owners.flat_map(|kind| world.of_kind(kind)) {
                    for same in entries(world, owner).chunk_by(|a, b| a.moment == b.moment) {
                        index
                            .due
                            .entry(same[0].moment)
                            .or_default()
                            .push((owner, same.to_vec()));
                    }
                }
            }
            read(index)
        },
    )
}
