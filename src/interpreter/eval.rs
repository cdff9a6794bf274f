//! Evaluates an expression or a `define` from outside register code, and the expressions that have
//! no parts.

use super::{Machine, frames, registers, trace, values};
use crate::base::{Limit, Outcome, Value, fault, with_stack};
use crate::compile::{DefineId, Expr, Key, Node};
use crate::world::Stream;

impl Machine<'_> {
    #[inline]
    pub fn eval(&mut self, expr: &Expr) -> Outcome<Value> {
        match &expr.node {
            Node::Constant(value) => Ok(value.clone()),
            Node::Global(name) => Ok(self.world.variable(*name)),
            Node::Local(slot) => Ok(self
                .world
                .living(&self.run.stack[self.scope.base + *slot as usize])),
            Node::Path(root, keys) if let Some(value) = stored_at(self, root, keys) => Ok(value),
            _ => registers::evaluate(self, expr),
        }
    }

    #[inline]
    pub fn holds(&mut self, expr: &Expr) -> Outcome<bool> {
        self.eval(expr).map(|value| value.is_true())
    }
}

/// What a variable and some stored properties lead to. Most placeholders are no more than that.
fn stored_at(machine: &Machine, root: &Expr, keys: &[Key]) -> Option<Value> {
    if keys.len() > registers::MOST_KEYS {
        return None;
    }
    let mut value = match root.node {
        Node::Global(name) => machine.world.slot(name),
        Node::Local(slot) => &machine.run.stack[machine.scope.base + slot as usize],
        _ => return None,
    };
    for key in keys {
        let (&Value::Entity(entity), Key::Named(key)) = (value, key) else {
            return None;
        };
        if !machine.rules.is_stored(key.name) || !machine.world.is_alive(entity) {
            return None;
        }
        value = machine.world.stored(entity, key.name);
    }
    (!keys.is_empty()).then(|| machine.world.living(value))
}

/// The whole number that a constant or a variable acts as, read in place.
#[inline]
pub(super) fn whole_at_hand(machine: &Machine, expr: &Expr) -> Option<i64> {
    match &expr.node {
        Node::Constant(value) => value.as_whole(),
        Node::Global(name) => machine.world.slot(*name).as_whole(),
        Node::Local(slot) => machine.run.stack[machine.scope.base + *slot as usize].as_whole(),
        _ => None,
    }
}

pub(crate) fn eval_number(machine: &mut Machine, expr: &Expr, user: &str) -> Outcome<f64> {
    let value = machine.eval(expr)?;
    values::number_in(machine, &value, expr.span, user)
}

/// Evaluates with `it` standing for a value.
pub(crate) fn with_it<'a, T>(
    machine: &mut Machine<'a>,
    it: Value,
    evaluate: impl FnOnce(&mut Machine<'a>) -> T,
) -> T {
    let outer = std::mem::replace(&mut machine.scope.it, it);
    let result = evaluate(machine);
    machine.scope.it = outer;
    result
}

/// Evaluates code that has no frame, such as the catalogue's, with these values in its slots.
pub(crate) fn with_slots<'a, T>(
    machine: &mut Machine<'a>,
    slots: impl IntoIterator<Item = Value>,
    evaluate: impl FnOnce(&mut Machine<'a>) -> Outcome<T>,
) -> Outcome<T> {
    machine.step()?;
    frames::check_call_depth(machine)?;
    let base = machine.run.stack.len();
    machine.run.stack.extend(slots);
    let callers_base = std::mem::replace(&mut machine.scope.base, base);
    let advisor = machine.scope.advisor.take();
    machine.nesting.open_defines += 1;

    let result = with_stack(|| evaluate(machine));

    machine.nesting.open_defines -= 1;
    machine.scope.advisor = advisor;
    machine.scope.base = callers_base;
    machine.run.stack.truncate(base);
    result
}

pub(crate) fn roll(machine: &mut Machine, stream: Stream, count: u64, sides: u64) -> Outcome<f64> {
    machine.limits.check(Limit::Dice, count)?;
    machine.visit(count as usize)?;
    // Only the total matters, and it has far fewer falls than the dice have between them.
    let spread = count.saturating_mul(sides.saturating_sub(1));
    if let Some(fall) = machine.world.dice().rigged_fall(spread.saturating_add(1)) {
        return Ok(count as f64 + fall as f64);
    }
    let total = (0..count)
        .map(|_| (machine.world.dice().below(stream, sides) + 1) as f64)
        .sum::<f64>()
        + 0.0;
    trace::trace_roll(machine, count, sides, total);
    Ok(total)
}

/// A derived property takes its entity as its one argument.
pub(crate) fn call_define(
    machine: &mut Machine,
    id: DefineId,
    arguments: impl IntoIterator<Item = Value>,
) -> Outcome<Value> {
    let define = machine.program.define(id);
    with_slots(machine, arguments, |machine| {
        registers::evaluate_define(machine, id)
            .map_err(|fault| fault.within(&define.name, define.body.span))
    })
}

/// The value of an expression that has no parts and that no register holds.
pub(super) fn leaf(machine: &mut Machine, expr: &Expr) -> Outcome<Value> {
    match expr.node {
        Node::CallersScratch(name) => Ok(frames::callers_scratch(machine, name)),
        Node::It => Ok(machine.world.living(&machine.scope.it)),
        Node::Dice { count, sides } => finite(roll(machine, Stream::Scripts, count, sides)?),
        Node::SeasonsUntil(season) => {
            let calendar = &machine.program.settings.calendar;
            let present = calendar.date(machine.world.counters.now).season;
            let seasons = calendar.seasons.len();
            Ok(Value::count((season + seasons - present) % seasons))
        }
        _ => {
            Err(fault!("a question cannot be asked here"; "ask it in a statement before this one"))
        }
    }
}

/// A result of arithmetic as a value, unless it has overflowed.
pub(crate) fn finite(number: f64) -> Outcome<Value> {
    Value::number(number).ok_or_else(|| {
        fault!(
            "this number is too large: the arithmetic overflows";
            "keep it in bounds with `Clamp` or `%`"
        )
    })
}
