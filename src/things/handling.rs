//! Going, taking, dropping and putting.

use super::commands::{Acted, Turn};
use super::features::{self, CONTAINER, FIXTURE};
use super::matching::{Matches, is_among, words};
use super::verbs::Reading;
use super::{distance, looking, moving, places};
use crate::base::{Entity, Name, Outcome, Text, Value};
use crate::interpreter::phrasebook;
use crate::interpreter::translation;
use crate::interpreter::{About, Machine};
use crate::things::telling;
use crate::world::World;

/// A step on a grid for each of the phrasebook's first directions.
const STEPS: [(i64, i64); 8] = [
    (0, -1),
    (0, 1),
    (1, 0),
    (-1, 0),
    (1, -1),
    (-1, -1),
    (1, 1),
    (-1, 1),
];

/// Its position among the phrasebook's directions.
pub(super) fn direction(machine: &Machine, typed: &[String]) -> Option<usize> {
    let typed = typed.concat();
    ["directions", "short_directions"].iter().find_map(|list| {
        let position = phrasebook::phrase_list(machine, list)
            .iter()
            .position(|known| words(known).concat() == typed)?;
        // A translation's list stands before the source's, and is as long.
        position.checked_rem(phrasebook::own_phrase_list(machine, list).len())
    })
}

pub(super) fn exit_called(turn: &Turn, typed: &[String]) -> Option<(Text, Entity)> {
    let machine = &*turn.machine;
    let exits: Vec<_> = places::exits(
        &machine.world,
        machine.world.location_of(turn.request.actor)?,
    )
    .collect();
    let meant = direction(machine, typed);
    let translated = |name: &str| {
        Some(words(
            translation::translating(machine)?.term("", name)?.forms[0]
                .prose
                .as_plain()?,
        ))
    };
    let by_name = exits.iter().find(|(name, _)| {
        words(name) == typed || translated(name).is_some_and(|name| name == typed)
    });
    let by_direction = || {
        exits
            .iter()
            .find(|(name, _)| meant.is_some() && direction(machine, &words(name)) == meant)
    };
    by_name
        .or_else(by_direction)
        .map(|&(name, to)| (name.clone(), to))
}

pub(super) fn go(turn: &mut Turn, typed: &[String]) -> Outcome<Acted> {
    let actor = turn.request.actor;
    let fillers = typed
        .iter()
        .take_while(|word| is_among(turn.machine, word, "fillers"))
        .count();
    let given = turn
        .request
        .thing
        .zip(turn.machine.world.location_of(actor));
    let given = given.and_then(|(wanted, place)| {
        places::exits(&turn.machine.world, place)
            .find(|&(_, to)| to == wanted)
            .map(|(name, to)| (name.clone(), to))
    });
    let Some((exit, to)) =
        given.or_else(|| (0..=fillers).find_map(|skipped| exit_called(turn, &typed[skipped..])))
    else {
        return step(turn, &typed[fillers.min(typed.len().saturating_sub(1))..]);
    };
    if let Some(guard) = (super::people(turn.machine).barring_guard)(turn.machine, actor, &exit)? {
        return turn.refuse("barred", About::thing(guard));
    }
    turn.change(|turn| {
        walk(turn.machine, actor, &exit, to)?;
        let view = looking::surroundings(turn.machine, actor)?;
        telling::tell(turn.machine, &[actor], view)
    })
}

/// Takes somebody through an exit, in sight of whoever is at either end, if that is loaded.
pub(crate) fn walk(machine: &mut Machine, who: Entity, exit: &Text, to: Entity) -> Outcome {
    let from = machine.world.location_of(who);
    for (place, phrase) in [(from, "leaves"), (Some(to), "arrives")] {
        let Some(place) = place.filter(|&place| places::is_loaded(machine, place)) else {
            continue;
        };
        let mut onlookers = places::at(machine, &[Name::PERSON], place)?;
        onlookers.retain(|&onlooker| onlooker != who);
        let text = phrasebook::phrase(machine, phrase, About::what(exit.clone()).by(who))?;
        telling::tell(machine, &onlookers, text)?;
    }
    moving::put(machine, who, to)
}

/// With no exit that way, a step on the grid.
fn step(turn: &mut Turn, typed: &[String]) -> Outcome<Acted> {
    let machine = &*turn.machine;
    let actor = turn.request.actor;
    let place = machine.world.link(actor, Name::AT);
    let way = direction(machine, typed);
    let (x, y) = distance::position(machine, actor);
    let cell = way
        .and_then(|way| STEPS.get(way))
        .map(|(right, down)| (x + right, y + down));
    match cell
        .zip(place)
        .filter(|&(cell, place)| distance::character_at(machine, place, cell).is_some())
    {
        Some(((x, y), place)) => turn.change(|turn| {
            moving::vacate(turn.machine, actor, place, None)?;
            turn.machine
                .store_property(actor, Name::X, Value::Whole(x))?;
            turn.machine
                .store_property(actor, Name::Y, Value::Whole(y))?;
            let cell = distance::cell_under(turn.machine, actor)?;
            let text = phrasebook::phrase(
                turn.machine,
                if cell.is_true() {
                    "stepped_onto"
                } else {
                    "done"
                },
                About::what(cell),
            )?;
            telling::tell(turn.machine, &[actor], text)
        }),
        None => {
            let exits = looking::exit_names(turn.machine, turn.machine.world.location_of(actor));
            turn.refuse(
                if exits.is_empty() {
                    "no_way_out"
                } else {
                    "no_such_exit"
                },
                About::what(exits),
            )
        }
    }
}

fn against_taking(
    turn: &mut Turn,
    thing: Entity,
    from: Option<&Matches>,
) -> Outcome<Option<&'static str>> {
    let world = &*turn.machine.world;
    let holder = world.link(thing, Name::AT);
    Ok(
        if from.is_some_and(|from| holder.is_none_or(|holder| !from.all.contains(&holder))) {
            Some("not_inside")
        } else if holder == Some(turn.request.actor) {
            Some("already_held")
        } else if world.kind(thing) != Name::ITEM
            || world
                .holders(turn.request.actor)
                .any(|outer| outer == thing)
            || features::is_active(turn.machine, thing, FIXTURE)?
        {
            Some("cannot_take")
        } else {
            None
        },
    )
}

fn against_parting(turn: &mut Turn, thing: Entity) -> Outcome<Option<&'static str>> {
    Ok((places::carrier(turn.machine, thing) != Some(turn.request.actor)).then_some("not_held"))
}

pub(super) fn take(
    turn: &mut Turn,
    things: &Matches,
    from: Option<&Matches>,
    is_bare: bool,
) -> Outcome<Acted> {
    let Some(thing) = turn.choose(
        things,
        is_bare.then_some("nothing_to_take"),
        |turn, thing| against_taking(turn, thing, from),
    )?
    else {
        return Ok(Acted::Refused);
    };
    turn.change(|turn| hand_over(turn, thing, turn.request.actor, ["take", "takes"]))
}

pub(super) fn drop(turn: &mut Turn, things: &Matches, is_bare: bool) -> Outcome<Acted> {
    let Some(thing) = turn.choose(
        things,
        is_bare.then_some("carrying_nothing"),
        against_parting,
    )?
    else {
        return Ok(Acted::Refused);
    };
    let Some(place) = turn.machine.world.location_of(turn.request.actor) else {
        return turn.refuse("cannot_here", About::default());
    };
    turn.change(|turn| hand_over(turn, thing, place, ["drop", "drops"]))
}

/// `take all` and `drop all`.
pub(super) fn all(
    turn: &mut Turn,
    is_taking: bool,
    from: &Matches,
    reading: &Reading,
) -> Outcome<Acted> {
    let actor = turn.request.actor;
    let mut acted = Acted::Refused;
    let holders = match is_taking {
        true if reading.target.is_empty() => Vec::from_iter(turn.machine.world.location_of(actor)),
        true => from.all.clone(),
        false => vec![actor],
    };
    for thing in turn.reach.clone() {
        let is_there = turn.machine.world.is_alive(thing)
            && turn
                .machine
                .world
                .link(thing, Name::AT)
                .is_some_and(|holder| holders.contains(&holder));
        if is_there && (!is_taking || against_taking(turn, thing, None)?.is_none()) {
            let only = Matches {
                all: vec![thing],
                exact: Vec::new(),
            };
            match if is_taking {
                take(turn, &only, None, false)
            } else {
                drop(turn, &only, false)
            }? {
                Acted::Did => acted = Acted::Did,
                _ => return Ok(acted),
            }
        }
    }
    if acted == Acted::Did {
        Ok(acted)
    } else {
        turn.refuse(
            if is_taking {
                "nothing_to_take"
            } else {
                "carrying_nothing"
            },
            About::default(),
        )
    }
}

pub(super) fn put(
    turn: &mut Turn,
    things: &Matches,
    targets: &Matches,
    has_target: bool,
) -> Outcome<Acted> {
    let loose = |turn: &mut Turn, thing| {
        let is_put = has_target
            && turn
                .machine
                .world
                .link(thing, Name::AT)
                .is_some_and(|holder| targets.all == [holder]);
        Ok(if is_put {
            Some("already_inside")
        } else {
            against_taking(turn, thing, None)?.filter(|&refusal| refusal == "cannot_take")
        })
    };
    let Some(thing) = turn.choose(things, None, loose)? else {
        return Ok(Acted::Refused);
    };
    let against_filling = |turn: &mut Turn, container| {
        let machine = &mut *turn.machine;
        let open = features::active(machine, container, CONTAINER)?;
        let Some(feature) = open
            .first()
            .filter(|_| machine.world.kind(container) != Name::PROP)
        else {
            return Ok(Some("no_container"));
        };
        let held = places::at(machine, &[Name::ITEM], container)?.len() as f64;
        let is_full = held + 1.0
            > features::value(machine, feature, Name::CAPACITY)
                .as_number()
                .unwrap_or(f64::INFINITY);
        Ok(
            match machine
                .world
                .holders(container)
                .position(|outer| outer == thing)
            {
                Some(_) => Some("inside_itself"),
                None => (is_full
                    || machine.world.holders(container).count() + 1 >= World::DEEPEST_HOLDING)
                    .then_some("full"),
            },
        )
    };
    let Some(container) = turn.choose(
        targets,
        (!has_target).then_some("put_where"),
        against_filling,
    )?
    else {
        return Ok(Acted::Refused);
    };
    turn.change(|turn| hand_over(turn, thing, container, ["put", "puts"]))
}

/// `put all in chest`: what the actor holds, until one is refused.
pub(super) fn put_all(turn: &mut Turn, targets: &Matches, has_target: bool) -> Outcome<Acted> {
    let mut held = places::at(turn.machine, &[Name::ITEM], turn.request.actor)?;
    held.retain(|thing| !has_target || !targets.all.contains(thing));
    if held.is_empty() {
        return turn.refuse("carrying_nothing", About::default());
    }
    let mut acted = Acted::Refused;
    for thing in held {
        match put(
            turn,
            &Matches {
                all: vec![thing],
                exact: Vec::new(),
            },
            targets,
            has_target,
        )? {
            Acted::Did => acted = Acted::Did,
            _ => break,
        }
    }
    Ok(acted)
}

fn hand_over(
    turn: &mut Turn,
    thing: Entity,
    to: Entity,
    [to_actor, to_others]: [&str; 2],
) -> Outcome {
    let machine = &mut *turn.machine;
    let actor = turn.request.actor;
    let about = About {
        target: Some(to),
        ..About::thing(thing)
    }
    .by(actor);
    let to_actor = phrasebook::phrase(machine, to_actor, about.clone())?;
    let to_others = phrasebook::phrase(machine, to_others, about)?;
    let (x, y) = distance::position(machine, actor);
    moving::put(machine, thing, to)?;
    if machine
        .world
        .location_of(actor)
        .is_some_and(|place| distance::has_grid(machine, place))
    {
        let is_on_ground = machine.world.kind(to) == Name::LOCATION;
        for (axis, along) in [(Name::X, x), (Name::Y, y)] {
            machine.store_property(
                thing,
                axis,
                is_on_ground.then_some(Value::Whole(along)).into(),
            )?;
        }
    }
    telling::tell(machine, &[actor], to_actor)?;
    let onlookers = places::others(machine, actor)?;
    telling::tell(machine, &onlookers, to_others)
}
