//! What counts as new among the values of a world.

use crate::base::{Entity, Map, Name, Value};
use crate::tools::reach::key::Digest;
use crate::tools::reach::relevance::{Holder, Relevance};
use crate::world::{Mark, World};

/// No more of the journal than this is looked at.
const MOST_STORES: usize = 3000;

/// A variable, or a property with its owner.
type Cell = (Option<Entity>, Name);

/// A cell that has changed, with about what it holds.
pub(super) struct Fact {
    pub number: u64,
    pub sort: Sort,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    /// That the player holds something.
    Carried,
    /// Anything about what has been destroyed.
    Gone,
    /// That something lies elsewhere than it did.
    Placed,
    /// That a flag is set or a number has moved.
    Other,
}

/// What matters and differs from how it was at a mark, and how many stores were looked at.
pub(super) fn facts_since(world: &World, mark: &Mark, relevance: &Relevance) -> (Vec<Fact>, u64) {
    let mut before = Map::default();
    let mut stores = 0;
    for (cell @ (owner, name), old) in world.stored_since(mark).take(MOST_STORES) {
        stores += 1;
        let matters = match owner {
            None => relevance.has(Holder::Variable(name)),
            Some(owner) => relevance.has(Holder::Property(name)) && !is_routine(world, owner, name),
        };
        if matters {
            before.insert(cell, old);
        }
    }
    let mut facts = Vec::new();
    for (cell @ (owner, name), old) in before {
        let value = owner.map_or(world.slot(name), |owner| world.stored(owner, name));
        let number = fact(world, cell, value);
        if number == fact(world, cell, old) {
            continue;
        }
        let player = world.variable(Name::PLAYER).as_entity();
        let sort = match owner.filter(|_| name == Name::AT) {
            _ if owner.is_some_and(|owner| !world.is_alive(owner)) => Sort::Gone,
            Some(thing) if world.holders(thing).any(|holder| Some(holder) == player) => {
                Sort::Carried
            }
            Some(_) => Sort::Placed,
            None => Sort::Other,
        };
        facts.push(Fact { number, sort });
    }
    (facts, stores)
}

/// One fact for each type of thing in the player's hands. The journal does not tell of a thing that
/// was made there, and a third eel is nothing new.
pub(super) fn types_carried(world: &World) -> Vec<Fact> {
    let Some(player) = world.variable(Name::PLAYER).as_entity() else {
        return Vec::new();
    };
    let mut numbers = Vec::new();
    for thing in world.linked(Name::ITEM, Name::AT, player) {
        numbers.push(fact(
            world,
            (None, Name::TYPE),
            world.stored(thing, Name::TYPE),
        ));
    }
    numbers.sort_unstable();
    numbers.dedup();
    let sort = Sort::Other;
    numbers
        .into_iter()
        .map(|number| Fact { number, sort })
        .collect()
}

/// What the engine keeps changing by itself, such as where people are and how timers stand.
fn is_routine(world: &World, owner: Entity, name: Name) -> bool {
    let is_thing = [Name::ITEM, Name::PROP].contains(&world.kind(owner));
    match name {
        Name::TIMERS | Name::TIMER_DUE => true,
        Name::PURSE | Name::DEAD => false,
        _ => name.is_known() && !is_thing,
    }
}

/// Small numbers as they are, and others by their size.
pub(super) fn rough(number: i64) -> u64 {
    match number.unsigned_abs() {
        0..=32 => number as u64,
        size => 64 + u64::from(size.ilog2()) * 2 + u64::from(number < 0),
    }
}

fn fact(world: &World, (owner, name): Cell, value: &Value) -> u64 {
    let mut digest = Digest::new(world);
    digest.value(&owner.into());
    digest.value(&Value::Text(world.spelling(name).clone()));
    digest.value(&match value {
        Value::List(list) => Value::count(list.len()),
        Value::Record(_) => Value::count(value.fields().count()),
        other => match other.as_number() {
            Some(number) => Value::Whole(rough(number as i64) as i64),
            None => other.clone(),
        },
    });
    digest.key[0]
}
