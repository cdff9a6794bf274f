//! People and creatures: who lives in an area, what they do, and where they are at each hour.
//!
//! All of its state is properties of entities. Its caches are keyed by the world's revisions, so a
//! save, an undo or a script's change can never leave one stale.

mod areas;
mod births;
mod builtins;
mod census;
mod checks;
mod death;
mod guards;
mod houses;
mod jobs;
mod loading;
mod messages;
mod names;
mod passage;
mod round;
mod routes;
mod state;
mod sweep;
mod timetable;
mod timetable_checks;
mod walking;

use crate::base::{Entity, Name, Outcome};
use crate::compile::Program;
use crate::interpreter::{Bookkeeper, Follower, Machine, Opening};
pub(crate) use births::spawned;
pub(crate) use builtins::GROUP;
pub(crate) use checks::check_world;
pub(crate) use guards::{attack, barring_guard};
pub(crate) use loading::{is_player_unsettled, moved, settle_around_player};
pub(crate) use round::{next_moment, round};
pub(crate) use state::State;
pub(crate) use timetable::usual_workplace;
#[cfg(feature = "tools")]
pub(crate) use {
    areas::Community,
    census::{holders, residents},
    checks::POINTS_OF_INTEREST,
    guards::{is_post, watched_exits},
    jobs::{seats, staff},
    passage::next_exit,
    routes::Routes,
    timetable::{Destination, TimetableEntry, entries, in_force, moment_of, owner_for},
};

/// Gives a world that has not begun its creatures, and starts the wait of its empty seats.
pub(crate) fn begin(program: &Program, opening: &mut Opening) -> Outcome {
    loading::fill_to_caps(&program.catalogue, opening)?;
    for job in opening.world().of_kind(Name::JOB).collect::<Vec<_>>() {
        jobs::note_vacancies(program, opening, job)?;
    }
    Ok(())
}

pub(crate) const FOLLOWER: Follower = Follower {
    kinds: &[Name::LOCATION, Name::AREA, Name::JOB, Name::CITIZENSHIP],
    properties: |program| {
        Vec::from_iter(death::has_types_that_die_once(program).then_some(Name::DEAD))
    },
    stored: |machine, entity, name, _| stored(machine, entity, name),
};

fn stored(machine: &mut Machine, entity: Entity, name: Name) -> Outcome {
    checks::check_store(machine, entity, name)?;
    match (machine.world.kind(entity), name) {
        (Name::LOCATION, Name::LOADED) => loading::settle(machine, entity),
        (_, Name::DEAD) if machine.world.is_dead(entity) => death::note_spent(machine, entity),
        (Name::AREA, Name::MAP_FINAL) => {
            houses::found_families(machine, &areas::Community::of(&machine.world, entity))
        }
        _ => Ok(()),
    }
}
