//! Distance and cells: by exits, or on a location's grid.

use super::places::{self, BEINGS};
use crate::base::{Entity, Map, Name, Outcome, Value};
use crate::interpreter::Machine;

pub(super) fn has_grid(machine: &Machine, place: Entity) -> bool {
    machine.world.stored(place, Name::GRID).is_true()
}

/// The cell of a thing, or of whoever holds it.
pub(super) fn position(machine: &Machine, thing: Entity) -> (i64, i64) {
    let outermost = machine
        .world
        .holders(thing)
        .take_while(|&holder| machine.world.kind(holder) != Name::LOCATION)
        .last();
    let along = |axis| {
        outermost
            .and_then(|holder| machine.world.stored(holder, axis).as_number())
            .unwrap_or_default()
            .floor() as i32
    };
    (along(Name::X).into(), along(Name::Y).into())
}

pub(super) fn character_at(machine: &Machine, place: Entity, (x, y): (i64, i64)) -> Option<char> {
    let row = machine
        .world
        .stored(place, Name::GRID)
        .items()
        .get(usize::try_from(y).ok()?)?;
    row.as_text()?.chars().nth(usize::try_from(x).ok()?)
}

pub(super) fn cell_under(machine: &mut Machine, thing: Entity) -> Outcome<Value> {
    let Some(place) = machine.world.location_of(thing) else {
        return Ok(Value::Nothing);
    };
    if !has_grid(machine, place) || thing == place {
        return machine.property(place, Name::TERRAIN);
    }
    let Some(character) = character_at(machine, place, position(machine, thing)) else {
        return Ok(Value::Nothing);
    };
    let Value::Record(legend) = machine.world.own(place, Name::LEGEND) else {
        return machine.property(place, Name::TERRAIN);
    };
    let meaning = legend.iter().find(|(key, _)| key.chars().eq([character]));
    meaning.map_or_else(
        || machine.property(place, Name::TERRAIN),
        |(_, cell)| Ok(cell.clone()),
    )
}

/// A diagonal step is one.
pub(super) fn cells_between(machine: &Machine, a: Entity, b: Entity) -> i64 {
    let (ax, ay) = position(machine, a);
    let (bx, by) = position(machine, b);
    (ax - bx).abs().max((ay - by).abs())
}

/// `None` if the second is out of any range of the first.
pub(super) fn distance(machine: &mut Machine, from: Entity, to: Entity) -> Outcome<Option<i64>> {
    let Some((start, goal)) = machine
        .world
        .location_of(from)
        .zip(machine.world.location_of(to))
    else {
        return Ok(None);
    };
    if has_grid(machine, start) && from != start {
        return Ok((start == goal).then(|| {
            if to == goal {
                0
            } else {
                cells_between(machine, from, to)
            }
        }));
    }
    Ok(spread(machine, start, f64::INFINITY, Some(goal))?
        .get(&goal)
        .copied())
}

/// The people and creatures within a range of something, but for itself.
pub(super) fn near(machine: &mut Machine, center: Entity, range: f64) -> Outcome<Vec<Entity>> {
    let Some(start) = machine.world.location_of(center).filter(|_| range >= 0.0) else {
        return Ok(Vec::new());
    };
    let is_on_grid = has_grid(machine, start) && center != start;
    let mut found = Vec::new();
    for place in spread(machine, start, if is_on_grid { 0.0 } else { range }, None)?.into_keys() {
        found.extend(places::at(machine, &BEINGS, place)?);
    }
    found.retain(|&being| {
        being != center && (!is_on_grid || cells_between(machine, center, being) as f64 <= range)
    });
    Ok(found)
}

/// How many exits away each location within a range is, nearest first. It stops at the goal.
fn spread(
    machine: &mut Machine,
    start: Entity,
    range: f64,
    goal: Option<Entity>,
) -> Outcome<Map<Entity, i64>> {
    let mut reached = Map::from_iter([(start, 0)]);
    let mut next = 0;
    while let Some((&place, &steps)) = reached
        .get_index(next)
        .filter(|&(&place, &steps)| Some(place) != goal && (steps + 1) as f64 <= range)
    {
        next += 1;
        for (_, to) in places::exits(&machine.world, place) {
            reached.entry(to).or_insert(steps + 1);
        }
    }
    machine.visit(reached.len()).map(|()| reached)
}
