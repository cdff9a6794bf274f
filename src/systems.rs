//! The one place that knows every system.

use crate::base::{Name, Outcome};
use crate::compile::Program;
use crate::interpreter::{Bookkeeper, Builtin, Group, Opening, States, Systems, builtins};
use crate::world::{Finding, World};
use crate::{map, population, story, things};

pub(crate) const SYSTEMS: Systems = Systems {
    cast: story::cast,
    supplier: things::types::SUPPLIER,
    followers: &[things::FOLLOWER, map::FOLLOWER, population::FOLLOWER],
    new_states,
};

fn new_states() -> States {
    let people = things::People {
        barring_guard: population::barring_guard,
        moved: population::moved,
        born: population::spawned,
        attack: population::attack,
        usual_workplace: population::usual_workplace,
    };
    States(vec![
        Box::new(story::State::default()),
        Box::new(things::State::new(people)),
        Box::new(population::State::default()),
    ])
}

/// The base catalogue, by the names that messages give its files.
pub(crate) const BASE_CATALOGUE: [(&str, &str); 6] = [
    (
        "<base>/features.dat",
        include_str!("../catalogue/features.dat"),
    ),
    ("<base>/doors.dat", include_str!("../catalogue/doors.dat")),
    (
        "<base>/fittings.dat",
        include_str!("../catalogue/fittings.dat"),
    ),
    (
        "<base>/furniture.dat",
        include_str!("../catalogue/furniture.dat"),
    ),
    (
        "<base>/ornaments.dat",
        include_str!("../catalogue/ornaments.dat"),
    ),
    (
        "<base>/phrases.dat",
        include_str!("../catalogue/phrases.dat"),
    ),
];

/// Its translations: each one's language, the name that messages give its file, and its text.
pub(crate) const BASE_LOCALES: [(&str, &str, &str); 1] =
    [("es", "<base>/es.po", include_str!("../catalogue/es.po"))];

pub(crate) fn builtin_groups() -> impl Iterator<Item = Group> {
    builtins::GROUPS.into_iter().chain([
        things::WORDS,
        story::GROUP,
        things::GROUP,
        population::GROUP,
        map::GROUP,
    ])
}

pub(crate) fn all_builtins() -> Vec<&'static Builtin> {
    builtin_groups().flat_map(|group| group.builtins).collect()
}

/// Checks a world that has just been read, and adds what the systems give every world.
pub(crate) fn prepare_world(
    program: &Program,
    world: &mut World,
    has_begun: bool,
) -> Outcome<Vec<Finding>> {
    let mut findings = things::check_world(program, world, has_begun);
    findings.extend(population::check_world(program, world, has_begun));
    let opening = &mut Opening::new(world);
    if !has_begun {
        population::begin(program, opening)?;
        map::match_owners(opening)?;
    }
    for place in opening.world().of_kind(Name::LOCATION).collect::<Vec<_>>() {
        things::furnish(&program.catalogue, opening, place)?;
    }
    Ok(findings)
}
