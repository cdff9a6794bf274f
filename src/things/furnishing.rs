//! Gives props their ids, and locations the props that their components ask for.

use crate::base::{Entity, List, Name, Outcome, Text, Value};
use crate::compile::Catalogue;
use crate::interpreter::Bookkeeper;

/// The id of a prop that was given none. It stays the same when other things are added to the
/// world's file, so a save can follow a patch, and need not spell it out.
pub(crate) fn prop_id(place: &str, type_name: &str, number: u64) -> String {
    format!("{}/{number}", stem_of_id(place, type_name))
}

fn stem_of_id(place: &str, type_name: &str) -> String {
    format!("{place}/{}", type_name.replace(['@', ':'], "_"))
}

/// Adds a prop with the lowest id that the world does not have, even among the destroyed.
fn add_prop(keeper: &mut impl Bookkeeper, place: Entity, type_name: &Text) {
    let stem = stem_of_id(&keeper.world().id(place), type_name);
    let properties = [
        (Name::TYPE, type_name.clone().into()),
        (Name::AT, place.into()),
    ];
    keeper.create_numbered(Name::PROP, &stem, &properties);
}

/// The location remembers what it has been given, so that a prop which play destroyed stays so.
pub(crate) fn furnish(
    catalogue: &Catalogue,
    keeper: &mut impl Bookkeeper,
    place: Entity,
) -> Outcome {
    let components = keeper.world().own(place, Name::COMPONENTS);
    for wanted in components
        .items()
        .iter()
        .filter_map(|name| catalogue.components.get(name.as_text()?))
        .flat_map(|component| &component.props)
    {
        let world = keeper.world();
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
            add_prop(keeper, place, wanted);
        }
        let given: List = given
            .items()
            .iter()
            .cloned()
            .chain([Value::Text(wanted.clone())])
            .collect();
        keeper.keep(place, Name::FURNISHED, given.into())?;
    }
    Ok(())
}
