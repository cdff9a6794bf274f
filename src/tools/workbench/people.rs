//! Who is where at this hour.

use serde::Serialize;

use super::name_or_id;
use super::views::{Filter, Page};
use crate::base::{Entity, Name};
use crate::interpreter::Machine;

#[derive(Serialize)]
pub(crate) struct Person {
    id: String,
    name: String,
    job: Option<String>,
    at: Option<Location>,
    going_to: Option<String>,
    is_player: bool,
}

#[derive(Serialize)]
struct Location {
    id: String,
    name: String,
}

/// The living, location by location: the player's first, and last those who are in none.
pub(super) fn whereabouts(machine: &mut Machine, filter: &Filter) -> Page<Person> {
    let player = crate::things::player(machine);
    let world = &*machine.world;
    let here = player.and_then(|player| world.location_of(player));
    let mut people: Vec<Entity> = world
        .of_kind(Name::PERSON)
        .filter(|&person| !world.is_dead(person))
        .collect();
    people.sort_by_cached_key(|&person| {
        let place = world.location_of(person);
        (
            place.is_none(),
            place != here,
            place,
            Some(person) != player,
        )
    });
    let page = filter.page(people, |&entity| {
        let Person {
            id, name, job, at, ..
        } = person(machine, entity);
        let place = at.map(|at| format!("{} {}", at.id, at.name));
        [id, name, job.unwrap_or_default(), place.unwrap_or_default()].join(" ")
    });
    page.map(|entity| person(machine, entity))
}

fn person(machine: &mut Machine, person: Entity) -> Person {
    Person {
        id: machine.world.id(person).to_string(),
        name: name_or_id(machine, person),
        job: machine
            .world
            .link(person, Name::JOB)
            .map(|job| machine.world.id(job).to_string()),
        at: machine.world.location_of(person).map(|place| Location {
            id: machine.world.id(place).to_string(),
            name: name_or_id(machine, place),
        }),
        going_to: machine
            .world
            .link(person, Name::WALK_TO)
            .map(|place| name_or_id(machine, place)),
        is_player: crate::things::player(machine) == Some(person),
    }
}
