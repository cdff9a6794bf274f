//! What goes by a script's memories: `once`, `in turn`, `one of`, and `once` responses.

use super::{Machine, trace};
use crate::base::{Outcome, Value, fold, with_stack};
use crate::compile::{Arm, Arms, Memory, Pc, Slot};
use crate::world::{Memories, Stream};

/// Returns whether this is the first time.
pub(super) fn once(machine: &mut Machine, memory: Memory) -> bool {
    let is_first = memories(machine).uses_of(memory) == 0;
    if is_first {
        count_use(machine, memory);
    }
    is_first
}

/// It goes by the last statement that has run, and not by a count, so that an update can add or
/// remove earlier ones.
pub(super) fn in_turn(machine: &mut Machine, choice: &Arms) -> Outcome<Pc> {
    machine.visit(choice.arms.len())?;
    let seen = memories(machine);
    let last = choice
        .arms
        .iter()
        .rposition(|arm| seen.uses_of(arm.memory) > 0);
    let next = last.map_or(0, |last| last + 1);
    let Some(arm) = choice.arms.get(next).or(choice.arms.last()) else {
        return Ok(choice.end);
    };
    once(machine, arm.memory);
    Ok(arm.body)
}

pub(super) fn one_of(machine: &mut Machine, choice: &Arms) -> Outcome<Pc> {
    machine.visit(8 * choice.arms.len())?;
    let mut possible = Vec::new();
    for arm in &choice.arms {
        if is_possible(machine, arm)? {
            possible.push(arm);
        }
    }
    let seen = memories(machine);
    let rank = |arm: &Arm| {
        let is_plain = arm.guard.is_none() && arm.once.is_none();
        (seen.uses_of(arm.memory), is_plain)
    };
    let best = possible.iter().map(|arm| rank(arm)).min();
    possible.retain(|arm| Some(rank(arm)) == best);
    let arm = match possible[..] {
        [] => return Ok(choice.end),
        [only] => only,
        _ => {
            let rolled = machine
                .world
                .dice()
                .below(Stream::Scripts, possible.len() as u64);
            possible[rolled as usize]
        }
    };
    count_use(machine, arm.memory);
    Ok(arm.body)
}

/// Whether a `once` response has been chosen, for this element if it has a `for`.
pub(super) fn was_chosen(machine: &mut Machine, memory: Memory, element: &Value) -> Outcome<bool> {
    if element.is_nothing() {
        return Ok(memories(machine).uses_of(memory) > 0);
    }
    let key = key_of(machine, element)?;
    Ok(memories(machine).has_element(memory, &key))
}

pub(super) fn remember(machine: &mut Machine, memory: Memory, element: Option<Slot>) -> Outcome {
    let Some(slot) = element else {
        once(machine, memory);
        return Ok(());
    };
    let element = machine.local(slot).clone();
    let key = key_of(machine, &element)?;
    let chosen = memories_mut(machine).elements.entry(memory).or_default();
    chosen.insert(key.into());
    Ok(())
}

fn is_possible(machine: &mut Machine, arm: &Arm) -> Outcome<bool> {
    if arm
        .once
        .is_some_and(|once| memories(machine).uses_of(once) > 0)
    {
        return Ok(false);
    }
    let Some(guard) = &arm.guard else {
        return Ok(true);
    };
    let holds = machine.holds(guard)?;
    trace::trace_test(machine, guard, holds);
    Ok(holds)
}

fn memories<'m>(machine: &'m mut Machine) -> &'m Memories {
    let script = machine.frame().script;
    &machine.world.history(script).memories
}

fn memories_mut<'m>(machine: &'m mut Machine) -> &'m mut Memories {
    let script = machine.frame().script;
    &mut machine.world.history_mut(script).memories
}

fn count_use(machine: &mut Machine, memory: Memory) {
    *memories_mut(machine).uses.entry(memory).or_default() += 1;
}

/// What an element is remembered by. It is marked as in a save, but keeps no entity alive.
fn key_of(machine: &mut Machine, element: &Value) -> Outcome<String> {
    machine.visit(element.size() as usize)?;
    Ok(fold(&written(machine, element)).into_owned())
}

fn written(machine: &Machine, value: &Value) -> String {
    match value {
        Value::Entity(entity) if machine.world.is_alive(*entity) => {
            format!("@{}", machine.world.id(*entity))
        }
        Value::Nothing | Value::Entity(_) => String::new(),
        Value::Bool(truth) => truth.to_string(),
        Value::Whole(whole) => whole.to_string(),
        Value::Real(real) => real.to_string(),
        Value::Text(text) if text.starts_with('@') => format!("@{text}"),
        Value::Text(text) => text.to_string(),
        Value::Script(script) => format!("@script:{}", machine.program.script(*script).key),
        Value::List(list) => {
            let items = list
                .iter()
                .map(|item| with_stack(|| written(machine, item)));
            format!("[{}]", items.collect::<Vec<_>>().join(", "))
        }
        Value::Record(record) => {
            let fields = record
                .iter()
                .map(|(key, field)| format!("{key} = {}", with_stack(|| written(machine, field))));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
    }
}
