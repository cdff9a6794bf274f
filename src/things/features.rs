//! Whether a feature is active, which is worked out whenever it is asked, and what active ones add
//! up to.

use std::sync::Arc;

use super::{distance, places};
use crate::base::{Entity, Name, Outcome, Span, Value, with_stack};
use crate::compile::{Condition, Feature, Program, Test};
use crate::interpreter::Machine;
use crate::interpreter::builtins::numbers;
use crate::interpreter::eval;
use crate::things::types;
use crate::world::Stream;

pub(super) const CONTAINER: &str = "container";
pub(super) const FIXTURE: &str = "fixture";
const LIGHT: &str = "light";

// These mean something only while they are the base catalogue's. A game may have its own.
pub(super) const HIDDEN: &str = "hidden";
pub(super) const UNLISTED: &str = "unlisted";
pub(super) const SUPPORTER: &str = "supporter";
const OPENABLE: &str = "openable";
const TRADER: &str = "trader";

/// Where the first type stands that buys and sells.
pub(crate) fn first_trader(program: &Program) -> Option<Span> {
    let catalogue = &program.catalogue;
    let is_trade = |feature: &Feature| {
        let kind = &catalogue.features[feature.kind];
        kind.is_base && kind.name.folded() == TRADER
    };
    let mut types = catalogue.types.values();
    let trader = types.find(|known| known.features.iter().any(is_trade))?;
    Some(trader.span)
}

pub(crate) fn all<'a>(machine: &Machine<'a>, thing: Entity) -> &'a [Feature] {
    types::type_of(machine, thing).map_or(&[], |known| &known.features)
}

/// A thing's features of one kind, whose name is given folded.
pub(crate) fn called<'a, 'n>(
    machine: &Machine<'a>,
    thing: Entity,
    name: &'n str,
) -> impl Iterator<Item = &'a Feature> + use<'a, 'n> {
    let kinds = &machine.program.catalogue.features;
    all(machine, thing)
        .iter()
        .filter(move |feature| kinds[feature.kind].name.folded() == name)
}

/// The slots of a condition: the thing, no actor or target, and the values of the parameters.
pub(crate) fn slots(thing: Entity, values: &[Value]) -> impl Iterator<Item = Value> {
    [thing.into(), Value::Nothing, Value::Nothing]
        .into_iter()
        .chain(values.iter().cloned())
}

/// Those of its kind, then its own.
pub(crate) fn conditions<'a>(
    machine: &Machine<'a>,
    feature: &'a Feature,
) -> impl Iterator<Item = &'a Arc<Condition>> + use<'a> {
    machine.program.catalogue.features[feature.kind]
        .conditions
        .iter()
        .chain(&feature.conditions)
}

pub(crate) fn works<'a>(
    machine: &mut Machine<'a>,
    thing: Entity,
    feature: &'a Feature,
) -> Outcome<bool> {
    let conditions = conditions(machine, feature);
    machine.look(|machine| {
        eval::with_slots(machine, slots(thing, &feature.values), |machine| {
            Ok(!any_is(machine, thing, conditions, false)?)
        })
    })
}

/// Evaluates one node of a tree, with its feature's or condition's slots in place.
pub(crate) fn holds(machine: &mut Machine, thing: Entity, condition: &Condition) -> Outcome<bool> {
    let holds = match &condition.test {
        Test::When(expr) => machine.holds(expr),
        Test::All(inner) => any_is(machine, thing, inner, false).map(|any_fails| !any_fails),
        Test::Any(inner) => any_is(machine, thing, inner, true),
        Test::Not(inner) => any_is(machine, thing, inner, false),
        Test::Named(kind, values) => {
            let inner = &machine.program.catalogue.conditions[*kind].conditions;
            eval::with_slots(machine, slots(thing, values), |machine| {
                Ok(!any_is(machine, thing, inner, false)?)
            })
        }
    };
    holds.map_err(|fault| fault.at(condition.span))
}

fn any_is<'c>(
    machine: &mut Machine,
    thing: Entity,
    conditions: impl IntoIterator<Item = &'c Arc<Condition>>,
    wanted: bool,
) -> Outcome<bool> {
    for condition in conditions {
        if with_stack(|| holds(machine, thing, condition))? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn active<'a>(
    machine: &mut Machine<'a>,
    thing: Entity,
    name: &str,
) -> Outcome<Vec<&'a Feature>> {
    let worked = called(machine, thing, name)
        .map(|feature| Ok(works(machine, thing, feature)?.then_some(feature)));
    worked.filter_map(Result::transpose).collect()
}

pub(super) fn is_active(machine: &mut Machine, thing: Entity, name: &str) -> Outcome<bool> {
    Ok(!active(machine, thing, name)?.is_empty())
}

/// Whether a thing has one of the base catalogue's features, active or not.
pub(super) fn has_base(machine: &Machine, thing: Entity, name: &str) -> bool {
    let kinds = &machine.program.catalogue.features;
    called(machine, thing, name).any(|feature| kinds[feature.kind].is_base)
}

pub(super) fn is_base_active(machine: &mut Machine, thing: Entity, name: &str) -> Outcome<bool> {
    Ok(has_base(machine, thing, name) && is_active(machine, thing, name)?)
}

/// Whether a thing has a lid or a door, which is closed.
pub(super) fn is_shut(machine: &mut Machine, thing: Entity) -> Outcome<bool> {
    match machine.world.names().find("open") {
        Some(open) if has_base(machine, thing, OPENABLE) => {
            Ok(!machine.property(thing, open)?.is_true())
        }
        _ => Ok(false),
    }
}

pub(super) fn is_open_container(machine: &mut Machine, thing: Entity) -> Outcome<bool> {
    Ok(is_active(machine, thing, CONTAINER)? && !is_shut(machine, thing)?)
}

/// Whether what a thing holds can be seen and reached.
pub(super) fn shows_contents(machine: &mut Machine, thing: Entity) -> Outcome<bool> {
    Ok(is_open_container(machine, thing)? || is_base_active(machine, thing, SUPPORTER)?)
}

pub(super) fn value<'a>(machine: &Machine, feature: &'a Feature, parameter: Name) -> &'a Value {
    let position = machine.program.catalogue.features[feature.kind]
        .parameters
        .iter()
        .position(|each| each.name == parameter);
    position.map_or(&Value::Nothing, |position| &feature.values[position])
}

/// What people in a location carry is theirs, and not the location's.
pub(super) fn total(
    machine: &mut Machine,
    holder: Entity,
    name: &str,
    parameter: Name,
) -> Outcome<f64> {
    let mut total = 0.0;
    for thing in places::within(machine, holder, |machine, inner| {
        Ok(!places::is_being(machine, inner))
    })? {
        for feature in active(machine, thing, name)? {
            total +=
                numbers::roll_text(machine, value(machine, feature, parameter), Stream::Scripts)?;
        }
    }
    Ok(total)
}

/// The light in a location, or where a thing is.
pub(crate) fn light(machine: &mut Machine, spot: Entity) -> Outcome<f64> {
    let Some(place) = machine.world.location_of(spot) else {
        return Ok(0.0);
    };
    let is_on_grid = spot != place && distance::has_grid(machine, place);
    let mut light = machine
        .property(place, Name::LIGHT)?
        .as_number()
        .unwrap_or_default();
    let sources = places::within(machine, place, |machine, holder| {
        Ok(!is_shut(machine, holder)?)
    })?;
    for source in sources {
        for feature in active(machine, source, LIGHT)? {
            let number = |parameter| {
                value(machine, feature, parameter)
                    .as_number()
                    .unwrap_or_default()
            };
            if !is_on_grid
                || distance::cells_between(machine, spot, source) as f64 <= number(Name::RANGE)
            {
                light += number(Name::AMOUNT);
            }
        }
    }
    Ok(light)
}
