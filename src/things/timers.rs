//! Timers, which cost nothing until they are due.
//!
//! A thing keeps a count for each of its timers: the minute `since` which it has run as if without a
//! break, or the minutes that it had `counted` when its state stopped it, or that it is `done`. No
//! span is kept, so an update may change one. The world indexes the minute when the first is due.
//! The two properties have a hyphen in their names, so that no game's own can be taken for them.

use super::actions::{self, Attempt};
use super::places::{self, THINGS};
use super::{telling, types};
use crate::base::{Entity, Map, Minutes, Name, Outcome, Record, Text, Value, excerpt, fault};
use crate::compile::{Action, ActionRole, Catalogue, Type};
use crate::interpreter::{Bookkeeper, Machine};
use crate::world::World;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Count {
    Since(Minutes),
    Counted(Minutes),
    Done,
}

/// Starts the timers of a world that has just been opened. Those of a save go on as they were.
pub(crate) fn start_all(catalogue: &Catalogue, keeper: &mut impl Bookkeeper) -> Outcome {
    for kind in THINGS.into_iter().filter(|_| catalogue.has_timers) {
        for thing in keeper.world().of_kind(kind).collect::<Vec<_>>() {
            update(catalogue, keeper, thing)?;
        }
    }
    Ok(())
}

/// Starts and stops a thing's timers to agree with its type and its states.
pub(crate) fn update(
    catalogue: &Catalogue,
    keeper: &mut impl Bookkeeper,
    thing: Entity,
) -> Outcome {
    if !catalogue.has_timers {
        return Ok(());
    }
    let counts = counts(keeper.world(), thing);
    store(catalogue, keeper, thing, counts)
}

/// Sets off every timer that is due. One that fails is undone alone, and counts as gone off.
pub(crate) fn set_off(machine: &mut Machine) {
    let now = machine.world.counters.now;
    let due = machine.world.timed().take_while(|(due, _)| *due <= now);
    let mut things: Vec<Entity> = due.map(|(_, thing)| thing).collect();
    // The order of the kinds' tables is not saved.
    things.sort_by_key(|&thing| {
        let kind = machine.world.kind(thing);
        (THINGS.iter().position(|known| *known == kind), thing)
    });
    for thing in things {
        for timer in timers_of(&machine.program.catalogue, &machine.world, thing) {
            if machine.world.is_alive(thing) && is_due(&machine.world, thing, timer) {
                let next = if timer.repeats {
                    Count::Since(now)
                } else {
                    Count::Done
                };
                machine.attempt(|machine| set_count(machine, thing, &timer.name, next));
                machine.attempt(|machine| go_off(machine, thing, &timer.name));
            }
        }
        if machine.world.is_alive(thing) {
            // Its type may have been lost, and its timers with it.
            let counts = counts(&machine.world, thing);
            machine.attempt(|machine| store(&machine.program.catalogue, machine, thing, counts));
        }
    }
}

pub(super) fn restart(machine: &mut Machine, thing: Entity, name: &Text) -> Outcome {
    let timer = timer_called(machine, thing, name)?;
    set_count(machine, thing, &timer.name, Count::Counted(0))
}

/// How many more minutes a timer must count before it goes off. 0 if it is done.
pub(crate) fn minutes_left(machine: &Machine, thing: Entity, name: &Text) -> Outcome<Minutes> {
    let timer = timer_called(machine, thing, name)?;
    let counted = match count_of(&machine.world, thing, name) {
        Count::Since(start) => machine.world.counters.now.saturating_sub(start),
        Count::Counted(minutes) => minutes,
        Count::Done => return Ok(0),
    };
    Ok(span_of(timer).saturating_sub(counted).max(0))
}

pub(crate) fn count_of(world: &World, thing: Entity, name: &Text) -> Count {
    counts(world, thing)
        .get(name)
        .copied()
        .unwrap_or(Count::Counted(0))
}

/// Of several timers with one name, the type's own or else the first keeps the time for all.
pub(crate) fn timers_of<'a>(
    catalogue: &'a Catalogue,
    world: &World,
    thing: Entity,
) -> Vec<&'a Action> {
    let mut timers = Map::<&Text, &Action>::default();
    if let Some(known) = types::type_in(catalogue, world, thing) {
        for (action, _) in catalogue.actions_of(known) {
            if action.role == ActionRole::Timer {
                timers.entry(&action.name).or_insert(action);
            }
        }
    }
    timers.into_values().collect()
}

fn timer_called<'a>(machine: &Machine<'a>, thing: Entity, name: &Text) -> Outcome<&'a Action> {
    let timers = timers_of(&machine.program.catalogue, &machine.world, thing);
    let found = timers.iter().find(|timer| timer.name == *name);
    found.copied().ok_or_else(|| {
        fault!(
            "`{}` has no timer \"{}\"",
            machine.world.id(thing),
            excerpt(name)
        )
        .suggest(name, timers.iter().map(|timer| &timer.name))
        .hint("give its type a `timer` block")
    })
}

fn go_off(machine: &mut Machine, thing: Entity, name: &Text) -> Outcome {
    if machine.world.is_dead(thing) {
        return Ok(());
    }
    let carrier = places::carrier(machine, thing).unwrap_or(thing);
    for timer in actions::blocks(machine, thing, carrier, ActionRole::Timer, name.folded()) {
        if machine.world.is_alive(thing) && timer.is_in_force(machine)? {
            machine.world.count_turn();
            announce(machine, &timer)?;
            timer.perform_quietly(machine)?;
        }
    }
    Ok(())
}

fn announce(machine: &mut Machine, timer: &Attempt) -> Outcome {
    let place = machine.world.location_of(timer.thing);
    let place = place.filter(|&place| places::is_loaded(machine, place));
    let Some((place, wording)) = place.zip(timer.action.to_actor.as_ref()) else {
        return Ok(());
    };
    let text = timer.render(machine, wording)?;
    let people = places::at(machine, &[Name::PERSON], place)?;
    telling::tell_even_nobody(machine, &people, text)
}

fn is_due(world: &World, thing: Entity, timer: &Action) -> bool {
    let due = due_at(timer, count_of(world, thing, &timer.name));
    due.is_some_and(|due| due <= world.counters.now)
}

fn due_at(timer: &Action, count: Count) -> Option<Minutes> {
    match count {
        Count::Since(start) => Some(start.saturating_add(span_of(timer))),
        _ => None,
    }
}

fn span_of(timer: &Action) -> Minutes {
    timer.minutes.unwrap_or(Minutes::MAX)
}

fn set_count(machine: &mut Machine, thing: Entity, name: &Text, count: Count) -> Outcome {
    let mut counts = counts(&machine.world, thing);
    counts.insert(name.clone(), count);
    store(&machine.program.catalogue, machine, thing, counts)
}

fn should_count(world: &World, thing: Entity, known: &Type, timer: &Action) -> bool {
    let holds = |(state, _)| match world.own(thing, state) {
        Value::Nothing => known.constant(state).is_true(),
        own => own.is_true(),
    };
    timer.counts_while.is_none_or(holds) && !world.is_dead(thing)
}

/// The count of a timer that the type no longer has is kept, since it may come back with a mod.
fn store(
    catalogue: &Catalogue,
    keeper: &mut impl Bookkeeper,
    thing: Entity,
    mut counts: Map<Text, Count>,
) -> Outcome {
    let world = keeper.world();
    let now = world.counters.now;
    let known = types::type_in(catalogue, world, thing);
    let mut dues = Vec::new();
    for timer in timers_of(catalogue, world, thing) {
        let is_running = known.is_some_and(|known| should_count(world, thing, known, timer));
        let count = counts
            .entry(timer.name.clone())
            .or_insert(Count::Counted(0));
        *count = match *count {
            Count::Counted(minutes) if is_running => Count::Since(now.saturating_sub(minutes)),
            Count::Since(start) if !is_running => Count::Counted(now.saturating_sub(start)),
            unchanged => unchanged,
        };
        dues.extend(due_at(timer, *count));
    }
    counts.retain(|_, count| *count != Count::Counted(0));
    counts.sort_by(|a, _, b, _| a.folded().cmp(b.folded()));
    let record: Record = counts
        .into_iter()
        .map(|(name, count)| (name, count.to_value()))
        .collect();
    let due = dues
        .into_iter()
        .min()
        .and_then(|due| Value::number(due as f64));
    for (name, value) in [
        (
            Name::TIMERS,
            Value::from((record.len() > 0).then_some(record)),
        ),
        (Name::TIMER_DUE, due.into()),
    ] {
        if !keeper.world().stored(thing, name).is_same(&value) {
            keeper.keep(thing, name, value)?;
        }
    }
    Ok(())
}

fn counts(world: &World, thing: Entity) -> Map<Text, Count> {
    let kept = world.stored(thing, Name::TIMERS).fields();
    kept.filter_map(|(name, count)| Some((name.clone(), Count::from_value(count)?)))
        .collect()
}

impl Count {
    fn to_value(self) -> Value {
        let (key, value) = match self {
            Count::Since(start) => ("since", Value::Whole(start)),
            Count::Counted(minutes) => ("counted", Value::Whole(minutes)),
            Count::Done => ("done", Value::Bool(true)),
        };
        Record::from_iter([(key.into(), value)]).into()
    }

    fn from_value(value: &Value) -> Option<Count> {
        let (key, value) = value.fields().next()?;
        match key.folded() {
            "since" => value.as_whole().map(Count::Since),
            "counted" => value.as_whole().map(Count::Counted),
            _ => Some(Count::Done),
        }
    }
}
