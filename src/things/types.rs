//! What the catalogue gives an entity: defaults from its type, and driven states.

use super::places::THINGS;
use crate::base::{Entity, List, Name, Outcome, Text, Value, bail, fault};
use crate::compile::{Catalogue, Drive, Program, Type};
use crate::interpreter::eval;
use crate::interpreter::{Machine, Supplier};
use crate::world::World;

pub(crate) const SUPPLIER: Supplier = Supplier {
    properties: supplied_properties,
    overriding: overriding_properties,
    read: own_or_typed,
    check_assignable: check_is_free,
    is_default,
    common_name: super::nouns::common_name,
    name_with_article: super::naming::name_with_article,
};

fn supplied_properties(program: &Program) -> Vec<Name> {
    let mut names = overriding_properties(program);
    names.extend(&program.catalogue.defaulted);
    names.extend(state_names(program));
    names.push(Name::WORKPLACE);
    names
}

fn overriding_properties(program: &Program) -> Vec<Name> {
    let mut names = vec![Name::LOCATION, Name::PROPS];
    names.extend(&program.catalogue.driven);
    names
}

pub(super) fn state_names(program: &Program) -> impl Iterator<Item = Name> {
    let states = program
        .catalogue
        .types
        .values()
        .flat_map(|known| &known.states);
    states.map(|state| state.name)
}

/// A state at its default takes no room in a save.
fn is_default(machine: &Machine, entity: Entity, name: Name, value: &Value) -> bool {
    let Some(known) = type_of(machine, entity) else {
        return false;
    };
    match known.state(name) {
        Some(state) if state.is_occupancy => !value.is_true(),
        Some(_) => value.is_same(known.constant(name)),
        None => false,
    }
}

fn check_is_free(machine: &Machine, entity: Entity, name: Name) -> Outcome {
    if let Some((drive, place)) = driver(machine, entity, name) {
        let driven = fault!(
            "`.{}` is driven by a component of `{}`, so it cannot be assigned to or watched",
            machine.world.spelling(name),
            machine.world.id(place);
            "change what it is worked out from"
        );
        return Err(driven.related("it is worked out here", drive.condition.span));
    } else if is_positional(machine, entity, name) {
        bail!(
            "`.{}` follows from where things are, so it cannot be assigned to or watched",
            machine.world.spelling(name);
            "use `Move`, `Spawn` or `.at`"
        );
    }
    Ok(())
}

/// `None` for what is no thing, has no type, or has one that the game has lost.
#[inline]
pub(crate) fn type_of<'a>(machine: &Machine<'a>, entity: Entity) -> Option<&'a Type> {
    type_in(&machine.program.catalogue, &machine.world, entity)
}

#[inline]
pub(crate) fn type_in<'a>(
    catalogue: &'a Catalogue,
    world: &World,
    entity: Entity,
) -> Option<&'a Type> {
    let name = world.stored(entity, Name::TYPE).as_text()?;
    catalogue
        .types
        .get(name)
        .filter(|_| THINGS.contains(&world.kind(entity)))
}

pub(crate) fn is_thing(machine: &Machine, entity: Entity) -> bool {
    THINGS.contains(&machine.world.kind(entity))
}

pub(crate) fn is_a(machine: &Machine, entity: Entity, name: &Text) -> bool {
    match type_of(machine, entity) {
        Some(known) => known.lineage.contains(name),
        None => machine.world.stored(entity, Name::TYPE).as_text() == Some(name),
    }
}

/// The component's rule that decides a prop's state, if one does, and the prop's location.
pub(crate) fn driver<'a>(
    machine: &Machine<'a>,
    prop: Entity,
    state: Name,
) -> Option<(&'a Drive, Entity)> {
    let catalogue = &machine.program.catalogue;
    let place = (machine.world.kind(prop) == Name::PROP && catalogue.driven.contains(&state))
        .then(|| machine.world.link(prop, Name::AT))??;
    let names = machine
        .world
        .stored(place, Name::COMPONENTS)
        .items()
        .iter()
        .filter_map(Value::as_text);
    let mut drives = names
        .filter_map(|name| catalogue.components.get(name))
        .flat_map(|component| &component.drives);
    drives
        .find(|drive| drive.state == state && is_a(machine, prop, &drive.prop_type))
        .map(|drive| (drive, place))
}

/// A property that the game does not derive.
#[inline]
pub(super) fn own_or_typed(machine: &mut Machine, entity: Entity, name: Name) -> Outcome<Value> {
    if let Some((drive, place)) = driver(machine, entity, name) {
        let slots = [place.into(), Value::Nothing, Value::Nothing];
        return machine
            .look(|machine| {
                eval::with_slots(machine, slots, |machine| machine.holds(&drive.condition))
            })
            .map(Value::Bool);
    }
    match machine.world.own(entity, name) {
        Value::Nothing => fall_back(machine, entity, name),
        own => Ok(own),
    }
}

/// Whether a property follows from where things are.
pub(super) fn is_positional(machine: &Machine, entity: Entity, name: Name) -> bool {
    match name {
        Name::LOCATION => machine.world.link(entity, Name::AT).is_some(),
        Name::PROPS => machine.world.kind(entity) == Name::LOCATION,
        _ => false,
    }
}

fn fall_back(machine: &mut Machine, entity: Entity, name: Name) -> Outcome<Value> {
    match name {
        Name::LOCATION if is_positional(machine, entity, name) => {
            return Ok(machine.world.location_of(entity).into());
        }
        Name::PROPS if is_positional(machine, entity, name) => {
            return Ok(machine
                .world
                .linked(Name::PROP, Name::AT, entity)
                .collect::<List>()
                .into());
        }
        Name::WORKPLACE
            if let Some(place) =
                (super::people(machine).usual_workplace)(&machine.world, entity) =>
        {
            return Ok(place.into());
        }
        _ => {}
    }
    match type_of(machine, entity).and_then(|known| known.defaults.get(&name)) {
        Some(default) if let crate::compile::Node::Constant(value) = &default.node => {
            Ok(value.clone())
        }
        Some(wording) => {
            let slots = [entity.into(), Value::Nothing, Value::Nothing];
            machine.look(|machine| {
                machine.set_last_named(Some(entity));
                eval::with_slots(machine, slots, |machine| machine.eval(wording))
            })
        }
        None => Ok(Value::Nothing),
    }
}
