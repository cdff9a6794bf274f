//! Which exit a walker takes, where doors may bar the shortest route.
//!
//! It is the first of the shortest route through exits that they can pass, and so it too follows
//! from where they stand. They leave each door as it is.

use super::routes::Routes;
use crate::base::{Entity, Map, Outcome, Text};
use crate::interpreter::Machine;
use crate::things::{self, doors};

/// An exit's name, and where it leads.
type Exit = (Text, Entity);

/// `None` if there is no way.
pub(crate) fn next_exit(
    machine: &mut Machine,
    routes: &mut Routes,
    walker: Entity,
    (from, to): (Entity, Entity),
) -> Outcome<Option<Exit>> {
    let Some(next) = routes.next(&machine.world, walker, from, to) else {
        return Ok(None);
    };
    let first_exit = |machine: &Machine, from, next| {
        let exit = things::exits(&machine.world, from).find(|(_, end)| *end == next);
        exit.map(|(name, end)| (name.clone(), end))
    };
    if doors::may_exist(&machine.world) {
        for hop in routes.rest_of_walk(walker, from).windows(2) {
            if let Some((exit, end)) = first_exit(machine, hop[0], hop[1])
                && doors::barring_door(machine, walker, hop[0], (&exit, end))?.is_some()
            {
                return way_around(machine, walker, from, to);
            }
        }
    }
    Ok(first_exit(machine, from, next))
}

fn way_around(
    machine: &mut Machine,
    walker: Entity,
    from: Entity,
    to: Entity,
) -> Outcome<Option<Exit>> {
    // Each location that has been reached, with the exit by which the way to it begins.
    let mut reached = Map::<Entity, Option<Exit>>::from_iter([(from, None)]);
    let mut searched = 0;
    while let Some((&place, first)) = reached
        .get_index(searched)
        .filter(|_| !reached.contains_key(&to))
    {
        searched += 1;
        let first = first.clone();
        let exits = things::exits(&machine.world, place).map(|(name, end)| (name.clone(), end));
        for (exit, end) in exits.collect::<Vec<_>>() {
            machine.visit(1)?;
            if !reached.contains_key(&end)
                && doors::barring_door(machine, walker, place, (&exit, end))?.is_none()
            {
                reached.insert(end, first.clone().or(Some((exit, end))));
            }
        }
    }
    Ok(reached.swap_remove(&to).flatten())
}
