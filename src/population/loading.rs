//! Counted creatures. An unloaded location holds only their numbers, in `counted`; a loaded one
//! holds the creatures.

use super::areas;
use super::births::{Nursery, is_unborn};
use crate::base::{Entity, Limit, Map, Name, Outcome, Record, Text, Value};
use crate::compile::Catalogue;
use crate::interpreter::Bookkeeper;
use crate::interpreter::{Machine, Opening};
use crate::things;
use crate::world::{Stream, World};

/// The numbers of a table such as `clones` or `counted`.
pub(super) fn numbers(table: &Value) -> impl Iterator<Item = (&Text, usize)> {
    table
        .fields()
        .filter_map(|(name, number)| Some((name, usize::try_from(number.as_whole()?).ok()?)))
}

pub(super) fn fill_to_caps(catalogue: &Catalogue, opening: &mut Opening) -> Outcome {
    let is_creature = |name: &Text| {
        catalogue
            .types
            .get(name)
            .is_some_and(|known| known.entity_kind() == Name::CREATURE)
    };
    for place in opening.world().of_kind(Name::LOCATION).collect::<Vec<_>>() {
        if opening.world().stored(place, Name::COUNTED).is_nothing() {
            let caps = opening.world().own(place, Name::CLONES);
            let creatures = numbers(&caps).filter(|(name, _)| is_creature(name));
            add_to_count(
                opening,
                place,
                creatures.map(|(name, cap)| (name.clone(), cap)),
            )?;
        }
    }
    Ok(())
}

pub(super) fn add_to_count(
    keeper: &mut impl Bookkeeper,
    place: Entity,
    more: impl IntoIterator<Item = (Text, usize)>,
) -> Outcome {
    let mut counts: Map<Text, usize> = numbers(keeper.world().stored(place, Name::COUNTED))
        .map(|(name, count)| (name.clone(), count))
        .collect();
    let before = counts.clone();
    for (name, count) in more.into_iter().filter(|(_, count)| *count > 0) {
        *counts.entry(name).or_default() += count;
    }
    if counts != before {
        counts.sort_by(|a, _, b, _| a.folded().cmp(b.folded()));
        let record: Record = counts
            .into_iter()
            .map(|(name, count)| (name, Value::count(count)))
            .collect();
        keeper.keep(place, Name::COUNTED, record.into())?;
    }
    Ok(())
}

/// The creatures in a location that count toward the caps. One that `Spawn` made does not.
pub(super) fn counted_creatures(
    world: &World,
    place: Entity,
) -> impl Iterator<Item = (Entity, &Text)> {
    let counted = world
        .linked(Name::CREATURE, Name::AT, place)
        .filter(|&creature| world.stored(creature, Name::COUNTED).is_true());
    counted.filter_map(|creature| Some((creature, world.stored(creature, Name::TYPE).as_text()?)))
}

pub(crate) fn moved(machine: &mut Machine, who: Entity, from: Option<Entity>) -> Outcome {
    if crate::things::player(machine) != Some(who) {
        return Ok(());
    }
    for place in from.into_iter().chain(machine.world.location_of(who)) {
        settle(machine, place)?;
    }
    Ok(())
}

pub(crate) fn is_player_unsettled(machine: &Machine) -> bool {
    let here = crate::things::player(machine).and_then(|player| machine.world.location_of(player));
    machine.world.counters.players_place != here
        || here.is_some_and(|here| has_unmade(machine, here))
}

pub(crate) fn settle_around_player(machine: &mut Machine) -> Outcome {
    let here = crate::things::player(machine).and_then(|player| machine.world.location_of(player));
    let last = machine.world.swap_players_place(here);
    let places: Vec<_> = last
        .into_iter()
        .chain(here)
        .filter(|&place| machine.world.is_alive(place))
        .collect();
    for place in places {
        settle(machine, place)?;
    }
    Ok(())
}

fn has_unmade(machine: &Machine, place: Entity) -> bool {
    numbers(machine.world.stored(place, Name::COUNTED))
        .any(|(name, _)| machine.program.catalogue.types.contains_key(name))
}

/// Makes a loaded location's creatures, or discards those of one that is not.
pub(super) fn settle(machine: &mut Machine, place: Entity) -> Outcome {
    match things::is_loaded(machine, place) {
        true if has_unmade(machine, place) => make_creatures(machine, place),
        true => Ok(()),
        false => discard_creatures(machine, place),
    }
}

fn make_creatures(machine: &mut Machine, place: Entity) -> Outcome {
    let counts = machine.world.own(place, Name::COUNTED);
    let area = areas::area_of(&machine.world, place);
    let wanted = numbers(&counts)
        .map(|(_, count)| count as u64)
        .fold(machine.world.entity_count(), u64::saturating_add);
    machine.limits.check(Limit::Entities, wanted)?;
    machine.keep(place, Name::COUNTED, Value::Nothing)?;
    let mut nursery = Nursery::new(None, Stream::Loading);
    for (name, count) in numbers(&counts) {
        let Some(template) = machine.program.catalogue.types.get(name) else {
            // Its type may come back with a mod.
            add_to_count(machine, place, [(name.clone(), count)])?;
            continue;
        };
        for _ in 0..count {
            if template.entity_kind() != Name::CREATURE || !is_unborn(&machine.world, template) {
                break;
            }
            let creature = things::spawn(machine, template, Some(place))?;
            machine.keep(creature, Name::COUNTED, true.into())?;
            nursery.raise(machine, creature, template, area, None)?;
        }
    }
    Ok(())
}

fn discard_creatures(machine: &mut Machine, place: Entity) -> Outcome {
    let creatures: Vec<_> = counted_creatures(&machine.world, place)
        .map(|(creature, name)| (creature, name.clone()))
        .collect();
    let mut doomed: Vec<Entity> = creatures.iter().map(|(creature, _)| *creature).collect();
    add_to_count(
        machine,
        place,
        creatures.into_iter().map(|(_, name)| (name, 1)),
    )?;
    while let Some(thing) = doomed.pop() {
        doomed.extend(things::at(machine, &[Name::ITEM], thing)?);
        for rider in things::at(machine, &things::BEINGS, thing)? {
            machine.keep(rider, Name::AT, place.into())?;
        }
        machine.world.destroy(thing);
    }
    Ok(())
}
