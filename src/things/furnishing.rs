//! Gives props their ids, and locations the props that their components ask for.

use crate::base::{Entity, List, Name, Text, Value};
use crate::compile::Catalogue;
use crate::world::{Id, World};

/// The id of a prop that was given none. It stays the same when other things are added to the world's
/// file, so a save can follow a patch, and need not spell it out.
pub(crate) fn prop_id(place: &str, type_name: &str, number: u64) -> String {
    format!("{place}/{}/{number}", type_name.replace(['@', ':'], "_"))
}

/// Adds a prop with the lowest id that the world does not have, even among the destroyed.
pub(crate) fn add_prop(world: &mut World, place: Entity, type_name: &Text) -> Entity {
    let id = |world: &World, number| prop_id(&world.id(place), type_name, number);
    // An id stays settled when its prop is destroyed, in a save too.
    let is_unused = |number: &u64| {
        world
            .names()
            .find(&id(world, *number))
            .is_none_or(|name| !world.names().is_settled(name))
    };
    let number = (1..).find(is_unused).unwrap_or_default();
    let id = world.intern(&id(world, number));
    let prop = world.create(Name::PROP, Some(Id::Named(id)));
    world.set_property(prop, Name::TYPE, type_name.clone().into());
    world.set_property(prop, Name::AT, place.into());
    prop
}

/// The location remembers what it has been given, so that a prop which play destroyed stays so.
pub(crate) fn furnish(catalogue: &Catalogue, world: &mut World, place: Entity) {
    let components = world.own(place, Name::COMPONENTS);
    for wanted in components
        .items()
        .iter()
        .filter_map(|name| catalogue.components.get(name.as_text()?))
        .flat_map(|component| &component.props)
    {
        let given = world.own(place, Name::FURNISHED);
        if given
            .items()
            .iter()
            .any(|name| name.as_text() == Some(wanted))
        {
            continue;
        }
        let type_of = |prop| {
            catalogue
                .types
                .get(world.stored(prop, Name::TYPE).as_text()?)
        };
        if !world
            .linked(Name::PROP, Name::AT, place)
            .filter_map(type_of)
            .any(|present| present.lineage.contains(wanted))
        {
            add_prop(world, place, wanted);
        }
        let given: List = given
            .items()
            .iter()
            .cloned()
            .chain([Value::Text(wanted.clone())])
            .collect();
        world.set_property(place, Name::FURNISHED, given.into());
    }
}
