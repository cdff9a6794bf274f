//! The one evaluator of expressions.

use super::{Arguments, Machine};
use crate::base::{Limit, Outcome, Span, Value, fault, with_stack};
use crate::compile::{BuiltinId, DefineId, Expr, Node};
use crate::interpreter::contest;
use crate::interpreter::filter;
use crate::interpreter::frames;
use crate::interpreter::operators;
use crate::interpreter::properties;
use crate::interpreter::trace;
use crate::interpreter::translation;
use crate::interpreter::values;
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
            _ => eval_compound(self, expr),
        }
    }

    #[inline]
    pub fn holds(&mut self, expr: &Expr) -> Outcome<bool> {
        if let Node::Compare(comparison, sides) = &expr.node
            && let [Some(left), Some(right)] = [
                whole_at_hand(self, &sides[0]),
                whole_at_hand(self, &sides[1]),
            ]
            && let Some(holds) = comparison.decides(left.cmp(&right))
        {
            return Ok(holds);
        }
        self.eval(expr).map(|value| value.is_true())
    }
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

/// Evaluates code of the catalogue, with these values in its slots.
pub(crate) fn with_slots<'a, T>(
    machine: &mut Machine<'a>,
    slots: impl IntoIterator<Item = Value>,
    evaluate: impl FnOnce(&mut Machine<'a>) -> Outcome<T>,
) -> Outcome<T> {
    machine.step()?;
    frames::check_call_depth(machine)?;
    let (base, callers_base, advisor) = (
        machine.run.stack.len(),
        machine.scope.base,
        machine.scope.advisor.take(),
    );
    machine.run.stack.extend(slots);
    (machine.scope.base, machine.nesting.open_defines) = (base, machine.nesting.open_defines + 1);
    let result = crate::base::with_stack(|| evaluate(machine));
    (
        machine.scope.base,
        machine.nesting.open_defines,
        machine.scope.advisor,
    ) = (callers_base, machine.nesting.open_defines - 1, advisor);
    machine.run.stack.truncate(base);
    result
}

pub(crate) fn roll(machine: &mut Machine, stream: Stream, count: u64, sides: u64) -> Outcome<f64> {
    machine.limits.check(Limit::Dice, count)?;
    machine.visit(count as usize)?;
    let total = (0..count)
        .map(|_| (machine.world.dice().below(stream, sides) + 1) as f64)
        .sum::<f64>()
        + 0.0;
    trace::trace_roll(machine, count, sides, total);
    Ok(total)
}

pub(super) fn call_define(
    machine: &mut Machine,
    id: DefineId,
    arguments: &[Expr],
) -> Outcome<Value> {
    let (define, arguments) = (
        machine.program.define(id),
        frames::values(machine, arguments)?,
    );
    machine.step()?;
    frames::check_call_depth(machine)?;
    let (base, callers_base, advisor) = (
        machine.run.stack.len(),
        machine.scope.base,
        machine.scope.advisor.take(),
    );
    machine.run.stack.extend(arguments);
    (machine.scope.base, machine.nesting.open_defines) = (base, machine.nesting.open_defines + 1);
    let value = machine.eval(&define.body);
    (
        machine.scope.base,
        machine.nesting.open_defines,
        machine.scope.advisor,
    ) = (callers_base, machine.nesting.open_defines - 1, advisor);
    machine.run.stack.truncate(base);
    value.map_err(|fault| fault.within(&define.name, define.body.span))
}

fn eval_compound(machine: &mut Machine, expr: &Expr) -> Outcome<Value> {
    with_stack(|| evaluate(machine, expr)).map_err(|fault| fault.at(expr.span))
}

fn evaluate(machine: &mut Machine, expr: &Expr) -> Outcome<Value> {
    Ok(match &expr.node {
        Node::Constant(_) | Node::Global(_) | Node::Local(_) => return machine.eval(expr),
        Node::Take(slot) => {
            let held = std::mem::take(machine.local(*slot));
            machine.world.living(&held)
        }
        Node::CallersScratch(name) => frames::callers_scratch(machine, *name),
        Node::It => machine.world.living(&machine.scope.it),
        Node::GlobalOr(name, builtin) => match machine.world.variable(*name) {
            Value::Nothing => return machine.eval(builtin),
            own => own,
        },
        Node::AdvisorsOr(name, otherwise) => {
            match machine
                .scope
                .advisor
                .map(|advisor| machine.property(advisor, *name))
                .transpose()?
            {
                Some(own) if !own.is_nothing() => own,
                _ => return machine.eval(otherwise),
            }
        }
        Node::Path(root, keys) => return properties::follow(machine, root, keys),
        Node::Prose(prose) => {
            translation::in_source(machine, |machine| translation::render(machine, prose))?.into()
        }
        &Node::Dice { count, sides } => finite(roll(machine, Stream::Scripts, count, sides)?)?,
        Node::SeasonsUntil(season) => {
            let calendar = &machine.program.settings.calendar;
            let (present, seasons) = (
                calendar.date(machine.world.counters.now).season,
                calendar.seasons.len(),
            );
            Value::count((season + seasons - present) % seasons)
        }
        Node::Not(inner) => (!machine.holds(inner)?).into(),
        Node::Negate(inner) => finite(-eval_number(machine, inner, "`-`")?)?,
        Node::Arithmetic(first, rest) => {
            let (mut value, mut span) = (machine.eval(first)?, first.span);
            for (operator, term) in rest {
                let right = machine.eval(term)?;
                value =
                    operators::arithmetic(machine, *operator, (value, span), (right, term.span))?;
                span = span.to(term.span);
            }
            value
        }
        Node::Compare(comparison, sides) => {
            let (left, right) = (machine.eval(&sides[0])?, machine.eval(&sides[1])?);
            operators::compare(machine, *comparison, &left, &right, sides[1].span)?.into()
        }
        Node::And(terms) => (!any_is(machine, false, terms)?).into(),
        Node::Or(terms) => any_is(machine, true, terms)?.into(),
        Node::If(parts) => {
            let chosen = if machine.holds(&parts[0])? {
                &parts[1]
            } else {
                &parts[2]
            };
            return machine.eval(chosen);
        }
        Node::Where(list, filters) => return filter::filter(machine, list, filters),
        Node::Builtin(id, arguments) => return call_builtin(machine, *id, arguments, expr.span),
        Node::Define(id, arguments) => return call_define(machine, *id, arguments),
        Node::Call(script, arguments) => {
            let arguments = frames::values(machine, arguments)?;
            return frames::run_nested(machine, *script, arguments, |_| {});
        }
        Node::Ask(..) => {
            return Err(
                fault!("a question cannot be asked here"; "ask it in a statement before this one"),
            );
        }
        Node::Contestant(skill, person) => {
            contest::contestant(machine, *skill, person.as_deref())?.into()
        }
    })
}

fn any_is(machine: &mut Machine, decisive: bool, terms: &[Expr]) -> Outcome<bool> {
    for term in terms {
        if machine.holds(term)? == decisive {
            return Ok(true);
        }
    }
    Ok(false)
}

fn call_builtin(
    machine: &mut Machine,
    id: BuiltinId,
    exprs: &[Expr],
    span: Span,
) -> Outcome<Value> {
    let builtin = machine.rules.builtins[id.0 as usize];
    let liveness_stamp = machine.world.liveness_stamp();
    let mut values = frames::values(machine, exprs)?;
    if machine.world.liveness_stamp() != liveness_stamp {
        values
            .iter_mut()
            .for_each(|value| *value = machine.world.living(value));
    }
    (builtin.run)(
        machine,
        &Arguments {
            values: &values,
            exprs,
            name: builtin.signature.name,
            span,
        },
    )
}

/// A result of arithmetic as a value, unless it has overflowed.
pub(crate) fn finite(number: f64) -> Outcome<Value> {
    Value::number(number).ok_or_else(
        || fault!("this number is too large: the arithmetic overflows"; "keep it in bounds with `Clamp` or `%`"),
    )
}
