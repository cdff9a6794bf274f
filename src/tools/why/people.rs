//! Why a person is where they are.

use super::{Inquiry, Reason, called, date, some_of};
use crate::base::{Entity, Name, Value};
use crate::interpreter::Machine;
use crate::interpreter::builtins::clock;
use crate::population::{self, Destination, Routes, TimetableEntry};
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
        let cause = match population::owner_for(world, person) {
            _ if world.slot(Name::PLAYER).as_entity() == Some(person) => {
                Reason::fact("no timetable moves the player")
            }
            None => Reason::fact("they have no job, so no timetable moves them"),
            Some(owner) => self.timetable(machine, person, owner),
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

    fn timetable(&self, machine: &mut Machine, person: Entity, owner: Entity) -> Reason {
        let id = machine.world.id(owner);
        let now = clock::date(machine);
        let entries = population::entries(&machine.world, owner);
        let entry = match population::in_force(machine, &entries, person) {
            Ok(Some(entry)) => entry,
            Ok(None) if entries.is_empty() => {
                return Reason::fact(format!("their job, {id}, has no timetable"))
                    .at(machine, self.game.places().entity(&id));
            }
            Ok(None) => return Reason::fact(format!("no `when` in the timetable of {id} holds")),
            Err(fault) => return super::failure(machine, fault),
        };
        let moment = now.hour * 60 + now.minute;
        let next = entries
            .iter()
            .find(|later| later.moment > moment)
            .or(entries.first());
        let mut others = Vec::new();
        for passed in entries
            .iter()
            .filter(|it| it.moment >= entry.moment && it.moment <= moment)
        {
            if !passed.applies(machine, person).unwrap_or_default() {
                others.push(self.entry(machine, owner, "this entry does not apply now:", passed));
            }
        }
        if let Some(next) = next.filter(|next| next.moment != entry.moment) {
            others.push(self.entry(machine, owner, "the next entry is", next));
        }
        let start = format!(
            "at {:02}:{:02} the timetable of {id} has this entry in force:",
            now.hour, now.minute
        );
        self.entry(machine, owner, &start, entry)
            .because(progress(machine, person, entry))
            .because(others)
    }

    /// An entry as it is written, after some words.
    fn entry(
        &self,
        machine: &Machine,
        owner: Entity,
        start: &str,
        entry: &TimetableEntry,
    ) -> Reason {
        let mut text = format!("{start} hour = {}", entry.moment / 60);
        if entry.moment % 60 != 0 {
            text += &format!(", minute = {}", entry.moment % 60);
        }
        text += &format!(
            ", to = \"{}\"",
            timetables::destination(&machine.world, entry.to)
        );
        if let Some(name) = &entry.when {
            text += &format!(", when = \"{name}\"");
        }
        Reason::fact(text).at(
            machine,
            timetables::written_at(self.game, &machine.world, owner, entry),
        )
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
    let mut routes = Routes::default();
    if !routes.exists(world, here, goal) {
        return hindered(format!(
            "there is no route from {from} to {to}, so they stay where they are"
        ));
    }
    let Ok(Some((exit, next))) = population::next_exit(machine, &mut routes, person, (here, goal))
    else {
        return hindered(format!(
            "every route from {from} to {to} has a door that they cannot pass"
        ));
    };
    let next = machine.world.id(next);
    let due = machine.world.own(person, Name::WALK_DUE);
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
            "they are not at {to}: people set off only when an entry is due, and they were put here \
             or stopped since {}",
            entry.time()
        )),
    }
}
