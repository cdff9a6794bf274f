//! Why a person is where they are.

use super::{Inquiry, Reason, called, date, some_of};
use crate::base::{Entity, Name, Value};
use crate::interpreter::Machine;
use crate::interpreter::builtins::clock;
use crate::population::{self, Destination, Routes, TimetableEntry};
use crate::things;
use crate::tools::timetables;

impl Inquiry<'_> {
    pub fn person(&self, machine: &mut Machine, person: Entity) -> Reason {
        let world = &*machine.world;
        let name = called(machine, person);
        if world.is_dead(person) {
            return Reason::fact(format!("{name} is dead"));
        }
        let text = match world.location_of(person) {
            Some(here) if world.link(person, Name::HOME) == Some(here) => {
                format!("{name} is home, at {}", world.id(here))
            }
            Some(here) if Destination::Work.of(world, person) == Some(here) => {
                format!("{name} is at work, at {}", world.id(here))
            }
            Some(here) => format!("{name} is at {}", world.id(here)),
            None => format!("{name} is in no location"),
        };
        let cause = match world.link(person, Name::JOB) {
            _ if world.slot(Name::PLAYER).as_entity() == Some(person) => {
                Reason::fact("no timetable moves the player")
            }
            None => Reason::fact("they have no job, so no timetable moves them"),
            Some(job) => self.timetable(machine, person, job),
        };
        Reason::fact(text).because([cause])
    }

    pub fn job(&self, machine: &mut Machine, job: Entity) -> Reason {
        let id = machine.world.id(job);
        let holders = population::holders(&machine.world, job).collect::<Vec<_>>();
        let text = match holders.len() {
            0 => format!("nobody holds the job {id}; `Staff` fills empty seats"),
            held => format!(
                "the job {id} has {held} of {} seats filled",
                population::seats(&machine.world, job)
            ),
        };
        Reason::fact(text)
            .at(machine, self.game.places().entity(&id))
            .because(some_of(holders, |holder| self.person(machine, holder)))
    }

    /// Those who work at a place, wherever they are, and then the other job holders who are there.
    pub fn attendance(&self, machine: &mut Machine, place: Entity) -> Vec<Reason> {
        let world = &*machine.world;
        let workers = world
            .of_kind(Name::PERSON)
            .filter(|&person| Destination::Work.of(world, person) == Some(place));
        let visitors = world
            .linked(Name::PERSON, Name::AT, place)
            .filter(|&person| world.link(person, Name::JOB).is_some());
        let people: crate::base::Set<Entity> = workers.chain(visitors).collect();
        let is_vacant = |&job: &Entity| {
            let mut spots = world
                .stored(job, Name::SPOTS)
                .items()
                .iter()
                .filter_map(Value::as_entity);
            (world.link(job, Name::WORKPLACE) == Some(place) || spots.any(|spot| spot == place))
                && population::holders(world, job).next().is_none()
        };
        let vacant: Vec<Entity> = world.of_kind(Name::JOB).filter(is_vacant).collect();
        [
            some_of(people, |person| self.person(machine, person)),
            some_of(vacant, |job| self.job(machine, job)),
        ]
        .concat()
    }

    fn timetable(&self, machine: &mut Machine, person: Entity, job: Entity) -> Reason {
        let id = machine.world.id(job);
        let now = clock::date(machine);
        let Some(entry) = population::in_force(&machine.world, job, now.hour) else {
            return Reason::fact(format!("their job, {id}, has no timetable"))
                .at(machine, self.game.places().entity(&id));
        };
        let shown = |entry: &TimetableEntry| {
            format!(
                "hour = {}, to = \"{}\"",
                entry.hour,
                timetables::destination(&machine.world, entry.to)
            )
        };
        let written_at =
            |entry: &TimetableEntry| timetables::written_at(self.game, &machine.world, job, entry);
        let entries = population::entries(&machine.world, job);
        let next = entries
            .iter()
            .find(|later| later.hour > now.hour)
            .or(entries.first())
            .filter(|next| next.hour != entry.hour);
        let next = next.map(|next| {
            Reason::fact(format!("the next entry is {}", shown(next))).at(machine, written_at(next))
        });
        let text = format!(
            "at {:02}:{:02} the timetable of {id} has this entry in force: {}",
            now.hour,
            now.minute,
            shown(&entry)
        );
        Reason::fact(text)
            .at(machine, written_at(&entry))
            .because(progress(machine, person, &entry))
            .because(next)
    }
}

/// What keeps somebody from being where an entry sends them. `None` if they are there.
fn progress(machine: &mut Machine, person: Entity, entry: &TimetableEntry) -> Option<Reason> {
    let world = &*machine.world;
    let hindered = |text: String| Some(Reason::verdict(false, text));
    let Some(goal) = world
        .link(person, Name::WALK_TO)
        .or(entry.to.of(world, person))
    else {
        let lack = if matches!(entry.to, Destination::Home) {
            "home"
        } else {
            "workplace"
        };
        return hindered(format!("they have no {lack}, so they stay where they are"));
    };
    let Some(here) = world.location_of(person) else {
        return hindered("they have no location to set off from".to_owned());
    };
    if here == goal {
        return None;
    }
    let [from, to] = [here, goal].map(|place| world.id(place));
    let next = Routes::default().next(world, person, here, goal);
    let Some((exit, next)) = things::exits(world, here).find(|(_, end)| Some(*end) == next) else {
        return hindered(format!(
            "there is no route from {from} to {to}, so they stay where they are"
        ));
    };
    let exit = exit.clone();
    let next = world.id(next);
    let due = world.own(person, Name::WALK_DUE);
    match (
        population::barring_guard(machine, person, &exit)
            .ok()
            .flatten(),
        due,
    ) {
        (Some(guard), _) => hindered(format!(
            "the way to {to} is {exit}, where the guard {} stops them",
            called(machine, guard)
        )),
        (None, Value::Whole(due)) => {
            let due = date(
                machine,
                due.clamp(0, machine.world.counters.now + (1 << 30)),
            );
            Some(Reason::fact(format!(
                "they are walking to {to}; the next step, {exit} to {next}, is due at {due}"
            )))
        }
        (None, _) => hindered(format!(
            "they are not at {to}: people set off only on the hour, and they were put here or \
             stopped since {:02}:00",
            entry.hour
        )),
    }
}
