//! Arithmetic, comparison, and adding to and taking from lists.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Machine, finite};
use crate::base::{Fault, Limit, List, MAX_WHOLE, Outcome, Set, Span, Value, bail, fault};
use crate::interpreter::properties;
use crate::interpreter::values;
use crate::syntax::ast::{Arithmetic, Comparison};

/// The result, if it is a whole number that needs no floating point.
#[inline(always)]
pub(super) fn whole_arithmetic(operator: Arithmetic, left: i64, right: i64) -> Option<i64> {
    let result = match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left.checked_mul(right)?,
        Arithmetic::Divide => left
            .checked_div(right)
            .filter(|quotient| quotient * right == left)?,
        Arithmetic::Remainder => {
            let remainder = left.checked_rem(right)?;
            if remainder != 0 && (remainder < 0) != (right < 0) {
                remainder + right
            } else {
                remainder
            }
        }
    };
    (-MAX_WHOLE..=MAX_WHOLE).contains(&result).then_some(result)
}

#[inline]
pub(super) fn arithmetic(
    machine: &mut Machine,
    operator: Arithmetic,
    left: (Value, Span),
    right: (Value, Span),
) -> Outcome<Value> {
    if let (Value::Whole(left), Value::Whole(right)) = (&left.0, &right.0)
        && let Some(result) = whole_arithmetic(operator, *left, *right)
    {
        return Ok(Value::Whole(result));
    }
    mixed_arithmetic(machine, operator, left, right)
}

fn mixed_arithmetic(
    machine: &mut Machine,
    operator: Arithmetic,
    (left, left_span): (Value, Span),
    (right, right_span): (Value, Span),
) -> Outcome<Value> {
    let is_additive = matches!(operator, Arithmetic::Add | Arithmetic::Subtract);
    let list = match left {
        // Two unset values might be numbers or lists, and `nothing` acts as either.
        Value::Nothing if is_additive && right.is_nothing() => return Ok(Value::Nothing),
        Value::Nothing if is_additive && right.as_number().is_none() => Arc::default(),
        Value::List(list) if is_additive => list,
        _ => {
            let user = format_args!("`{}`", operator.symbol());
            let numbers = left.as_number().zip(right.as_number());
            let (left, right) = numbers.ok_or_else(|| {
                not_numbers(
                    machine,
                    &user.to_string(),
                    (&left, left_span),
                    (&right, right_span),
                )
            })?;
            return real_arithmetic(machine, operator, left, right, right_span);
        }
    };
    if operator == Arithmetic::Add {
        append(machine, list, right)
    } else {
        remove(machine, list, &right)
    }
}

fn not_numbers(
    machine: &Machine,
    user: &str,
    left: (&Value, Span),
    right: (&Value, Span),
) -> Fault {
    let (culprit, span) = if left.0.as_number().is_none() {
        left
    } else {
        right
    };
    let fault = values::mistyped(machine, culprit, span, user, "a number");
    match culprit {
        Value::Text(_) => {
            fault.hint("texts are joined with placeholders, as in \"<first> <second>\"")
        }
        Value::List(_) => {
            fault.hint("to count it write `Count(…)`; to add to it, put the list first")
        }
        _ => fault,
    }
}

fn real_arithmetic(
    machine: &Machine,
    operator: Arithmetic,
    left: f64,
    right: f64,
    divisor: Span,
) -> Outcome<Value> {
    finite(match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        _ if right == 0.0 => {
            let typed = values::quoted(machine, divisor);
            bail!(
                divisor =>
                "division by zero: {typed} is 0";
                "guard the line with a condition, or divide by `Max(1, …)`"
            )
        }
        Arithmetic::Divide => left / right,
        Arithmetic::Remainder => {
            let remainder = left % right;
            if remainder != 0.0 && (remainder < 0.0) != (right < 0.0) {
                remainder + right
            } else {
                remainder
            }
        }
    })
}

/// In place, unless the list is shared.
pub(super) fn append(
    machine: &mut Machine,
    mut list: Arc<List>,
    addition: Value,
) -> Outcome<Value> {
    let mut visited = 0;
    if Arc::strong_count(&list) > 1 || list.is_empty() {
        visited = list.len();
        machine.note_container(0);
    }
    let items = Arc::make_mut(&mut list);
    match addition {
        Value::List(more) => {
            for item in more.iter() {
                visited += 1 + items.push(item.clone());
            }
        }
        item => visited += 1 + items.push(item),
    }
    machine.visit(visited)?;
    bounded(machine, Value::List(list))
}

/// One item is taken out in place, unless the list is shared.
pub(super) fn remove(
    machine: &mut Machine,
    mut list: Arc<List>,
    unwanted: &Value,
) -> Outcome<Value> {
    match unwanted {
        Value::Nothing => {}
        Value::List(items) => return remove_all(machine, &list, items),
        item => {
            machine.visit(list.summary().size() as usize + 1)?;
            if let Some(first) = list.position(item) {
                Arc::make_mut(&mut list).remove_from(first, item);
            }
        }
    }
    Ok(Value::List(list))
}

fn remove_all(machine: &mut Machine, list: &List, unwanted: &[Value]) -> Outcome<Value> {
    let entities: Set<_> = unwanted.iter().filter_map(Value::as_entity).collect();
    let others: Vec<_> = unwanted
        .iter()
        .filter(|item| item.as_entity().is_none())
        .collect();
    machine.visit(
        (list.summary().size() as usize)
            .saturating_mul(others.len().max(1))
            .saturating_add(unwanted.len()),
    )?;
    let is_kept = |item: &&Value| match item {
        Value::Entity(entity) => !entities.contains(entity),
        item => !others.iter().any(|other| other.equals(item)),
    };
    Ok(List::of_distinct(list.iter().filter(is_kept).cloned().collect()).into())
}

/// Refuses a list or record that has grown too large or too deep.
pub(crate) fn bounded(machine: &Machine, value: Value) -> Outcome<Value> {
    if let Some(summary) = value.summary() {
        machine.limits.check(Limit::ValueSize, summary.size())?;
        machine
            .limits
            .check(Limit::ValueDepth, summary.depth().into())?;
    }
    Ok(value)
}

pub(super) fn compare(
    machine: &mut Machine,
    comparison: Comparison,
    left: &Value,
    right: &Value,
    right_span: Span,
) -> Outcome<bool> {
    if comparison == Comparison::In {
        return is_in(machine, left, right, right_span);
    }
    if matches!(right, Value::Text(_) | Value::List(_) | Value::Record(_)) {
        machine.visit(left.size().min(right.size()) as usize)?;
    }
    Ok(match comparison {
        Comparison::Equal => left.equals(right),
        Comparison::Unequal => !left.equals(right),
        _ => comparison.decides(order(machine, left, right)?) == Some(true),
    })
}

#[inline]
fn is_in(machine: &mut Machine, item: &Value, holder: &Value, holder_span: Span) -> Outcome<bool> {
    match holder {
        Value::Nothing => Ok(false),
        Value::List(list) => {
            let (is_found, visited) = list.search(item);
            machine.visit(visited + 1)?;
            Ok(is_found)
        }
        Value::Record(record) => {
            let key = properties::key_text(machine, item);
            Ok(key.is_some_and(|key| record.get(&key).is_some()))
        }
        _ => Err(values::mistyped(
            machine,
            holder,
            holder_span,
            "`in`",
            "a list",
        )),
    }
}

/// Numbers go by size and texts by their folded characters.
pub(crate) fn order(machine: &Machine, left: &Value, right: &Value) -> Outcome<Ordering> {
    fn text(value: &Value) -> Option<&str> {
        if value.is_nothing() {
            Some("")
        } else {
            value.as_text().map(|text| text.folded())
        }
    }
    let by_number = left
        .as_number()
        .zip(right.as_number())
        .and_then(|(left, right)| left.partial_cmp(&right));
    by_number.or_else(|| Some(text(left)?.cmp(text(right)?))).ok_or_else(|| {
        fault!(
            "{} and {} cannot be put in order",
            values::describe(machine, left),
            values::describe(machine, right);
            "only two numbers or two texts can; for a list use `Count(…)`, and for an entity one \
             of its properties"
        )
    })
}
