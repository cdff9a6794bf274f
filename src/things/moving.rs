//! What follows when something is moved or takes a seat, whether by a command or by an assignment.

use super::{checks, distance, features, furnish, places, timers};
use crate::base::{Entity, Event, List, Name, Outcome, Value, bail};
use crate::compile::{Hook, Type};
use crate::interpreter::Bookkeeper;
use crate::interpreter::builtins::entities;
use crate::interpreter::frames;
use crate::interpreter::values;
use crate::interpreter::{Follower, Machine};
use crate::things::types;
use crate::world::World;

pub(crate) const FOLLOWER: Follower = Follower {
    kinds: &[Name::LOCATION],
    properties: |program| {
        let of_timers = [Name::TYPE, Name::DEAD].into_iter();
        super::types::state_names(program)
            .chain([Name::AT])
            .chain(of_timers.filter(|_| program.catalogue.has_timers))
            .collect()
    },
    stored,
};

fn stored(machine: &mut Machine, entity: Entity, name: Name, old: &Value) -> Outcome {
    if name != Name::AT {
        timers::update(&machine.program.catalogue, machine, entity)?;
    }
    match name {
        Name::AT if types::is_thing(machine, entity) => moved(machine, entity, old.as_entity()),
        Name::AT => check_circle(machine, entity),
        Name::GRID if machine.world.kind(entity) == Name::LOCATION => {
            checks::wrong_grid(&machine.world, entity).map_or(Ok(()), Err)
        }
        Name::COMPONENTS | Name::FURNISHED if machine.world.kind(entity) == Name::LOCATION => {
            furnish(&machine.program.catalogue, machine, entity)?;
            for prop in places::at(machine, &[Name::PROP], entity)? {
                timers::update(&machine.program.catalogue, machine, prop)?;
            }
            Ok(())
        }
        _ if types::type_of(machine, entity)
            .and_then(|known| known.state(name))
            .is_some_and(|state| state.is_occupancy) =>
        {
            seated(machine, entity, name)
        }
        _ => Ok(()),
    }
}

pub(crate) fn put(machine: &mut Machine, thing: Entity, to: Entity) -> Outcome {
    machine.store_property(thing, Name::AT, to.into())
}

/// Makes a thing of a type. Appearing is not moving, so no hook runs.
pub(crate) fn spawn(machine: &mut Machine, of: &Type, at: Option<Entity>) -> Outcome<Entity> {
    let properties = [(Name::TYPE, of.name.clone().into()), (Name::AT, at.into())];
    let thing = entities::create(machine, of.entity_kind(), &properties)?;
    check_holder(machine, thing)?;
    timers::update(&machine.program.catalogue, machine, thing)?;
    if places::is_being(machine, thing) {
        announce(machine, thing, None, machine.world.location_of(thing))?;
    }
    Ok(thing)
}

/// Tells the host of a move to or from a loaded location.
pub(crate) fn announce(
    machine: &mut Machine,
    who: Entity,
    from: Option<Entity>,
    to: Option<Entity>,
) -> Outcome {
    if crate::things::player(machine) != Some(who)
        && ![from, to]
            .into_iter()
            .flatten()
            .any(|place| places::is_loaded(machine, place))
    {
        return Ok(());
    }
    let id = |entity: Entity| machine.world.id(entity).to_string();
    machine.emit(Event::Moved {
        who: id(who),
        from: from.map(id),
        to: to.map(id),
    })
}

fn check_holder(machine: &Machine, thing: Entity) -> Outcome {
    let Some(holder) = machine.world.link(thing, Name::AT) else {
        return Ok(());
    };
    let [this, that] =
        [thing, holder].map(|entity| move || values::describe(machine, &entity.into()));
    match (machine.world.kind(thing), machine.world.kind(holder)) {
        (_, Name::LOCATION) => return check_circle(machine, thing),
        (Name::PROP, _) => {
            bail!(
                "{} belongs to a location, and cannot be at {}", this(), that();
                "what can be carried is an `item_type`"
            )
        }
        (Name::ITEM, Name::PROP) if !features::has_base(machine, holder, features::SUPPORTER) => {
            bail!(
                "{} holds nothing", that();
                "give it the feature \"supporter\", or make it an item with \"container\" and \"fixture\""
            )
        }
        _ if machine.world.holders(holder).any(|outer| outer == thing) => {
            bail!("{} would be inside itself", this(); "take the other thing out of it first")
        }
        _ if machine.world.holders(thing).count() == World::DEEPEST_HOLDING => {
            bail!(
                "things can be at most {} deep inside each other",
                World::DEEPEST_HOLDING
            )
        }
        _ => {}
    }
    Ok(())
}

/// Anything can be `at` anything, as a boat's cabin is at a harbour, so long as no thing ends up
/// inside itself.
fn check_circle(machine: &Machine, moved: Entity) -> Outcome {
    let Some(holder) = machine.world.link(moved, Name::AT) else {
        return Ok(());
    };
    let is_circle = machine.world.holders(holder).any(|outer| outer == moved);
    if is_circle
        && machine
            .world
            .holders(holder)
            .any(|outer| types::is_thing(machine, outer))
    {
        bail!(
            "{} would be inside itself, because {} is in it",
            values::describe(machine, &moved.into()),
            values::describe(machine, &holder.into());
            "what moves comes first, as in Move(person, place)"
        );
    }
    Ok(())
}

fn moved(machine: &mut Machine, thing: Entity, old_holder: Option<Entity>) -> Outcome {
    if old_holder == machine.world.link(thing, Name::AT) {
        return Ok(());
    }
    check_holder(machine, thing)?;
    let from = old_holder.and_then(|old| machine.world.location_of(old));
    let to = machine.world.location_of(thing);
    if machine.world.stored(thing, Name::WORN).is_true() {
        machine.store_property(thing, Name::WORN, false.into())?;
    }
    if from == to {
        return Ok(());
    }
    let is_outside = |place| {
        distance::has_grid(machine, place)
            && distance::character_at(machine, place, distance::position(machine, thing)).is_none()
    };
    if to.is_some_and(is_outside) {
        for axis in [Name::X, Name::Y] {
            machine.keep(thing, axis, Value::Nothing)?;
        }
    }
    if !places::is_being(machine, thing) {
        return unseat(machine, thing, None, |world, occupant| {
            world.location_of(occupant) != to
        });
    }
    from.map_or(Ok(()), |from| vacate(machine, thing, from, None))?;
    announce(machine, thing, from, to)?;
    (super::people(machine).moved)(machine, thing, from)?;
    for (hook, place) in [(Hook::OnLeave, from), (Hook::OnEnter, to)] {
        place.map_or(Ok(()), |place| {
            frames::run_hooks(machine, hook, &[thing.into(), place.into()])
        })?;
    }
    Ok(())
}

/// Whoever is now in an occupancy state leaves any other thing.
fn seated(machine: &mut Machine, seat: Entity, state: Name) -> Outcome {
    for occupant in machine
        .world
        .own(seat, state)
        .items()
        .iter()
        .filter_map(Value::as_entity)
    {
        let own = machine.world.location_of(occupant);
        let seats = machine.world.location_of(seat);
        for place in own.into_iter().chain(seats.filter(|_| seats != own)) {
            vacate(machine, occupant, place, Some(seat))?;
        }
    }
    Ok(())
}

/// Takes somebody out of all that they occupy in a location.
pub(crate) fn vacate(
    machine: &mut Machine,
    who: Entity,
    place: Entity,
    but_for: Option<Entity>,
) -> Outcome {
    let kinds = &machine.program.catalogue.occupied_kinds;
    for seat in places::at(machine, kinds, place)? {
        unseat(machine, seat, but_for, |_, occupant| occupant == who)?;
    }
    Ok(())
}

fn unseat(
    machine: &mut Machine,
    seat: Entity,
    but_for: Option<Entity>,
    must_go: impl Fn(&World, Entity) -> bool,
) -> Outcome {
    let states = types::type_of(machine, seat)
        .filter(|_| Some(seat) != but_for)
        .into_iter()
        .flat_map(|known| &known.states);
    for state in states.filter(|state| state.is_occupancy) {
        let held = machine.world.own(seat, state.name);
        let stays = |occupant: &&Value| {
            occupant
                .as_entity()
                .is_none_or(|occupant| !must_go(&machine.world, occupant))
        };
        if !held.items().iter().all(|occupant| stays(&occupant)) {
            let rest: List = held.items().iter().filter(stays).cloned().collect();
            machine.store_property(seat, state.name, (!rest.is_empty()).then_some(rest).into())?;
        }
    }
    Ok(())
}
