//! How far a condition is from coming out a certain way.
//!
//! The distance is 0 when it does. Otherwise each part that is amiss adds between a quarter and 1,
//! by how far its numbers are apart, so that mending one more part always counts.

use crate::base::{Effects, Span, Value, with_stack};
use crate::compile::{Expr, Node, Program};
use crate::interpreter::{Machine, eval};
use crate::syntax::ast::Comparison;

const DEEPEST_DEFINE: u32 = 4;
/// What is wrong at all is at least this far.
const NEAREST_MISS: f64 = 0.25;

pub(super) enum Gauge {
    All(Vec<Gauge>),
    Any(Vec<Gauge>),
    Compare(Comparison, Box<[Expr; 2]>, bool),
    Truth(Box<Expr>, bool),
    /// The body of a `define`, with the values that it is given.
    Given(Vec<Expr>, Box<Gauge>),
    /// It rolls dice or runs a script, so it cannot be tried out.
    Unknown,
}

/// One use of a gauge.
#[derive(Default)]
pub(super) struct Reading {
    /// Whether long numbers that should be equal are compared digit by digit, as a code is.
    pub is_by_digits: bool,
    pub has_long_numbers: bool,
    /// Each value that a part which is amiss has looked at.
    pub values: Vec<(Span, Value)>,
    pub parts: u64,
}

/// Whether an expression gives only true or false.
pub(super) fn is_condition(program: &Program, expr: &Expr) -> bool {
    let mut expr = expr;
    for _ in 0..=DEEPEST_DEFINE {
        match &expr.node {
            Node::Compare(..) | Node::And(_) | Node::Or(_) | Node::Not(_) => return true,
            Node::Define(id, _) => expr = &program.define(*id).body,
            _ => break,
        }
    }
    false
}

impl Gauge {
    pub fn new(program: &Program, condition: &Expr, wanted: bool) -> Gauge {
        Gauge::within(program, condition, wanted, DEEPEST_DEFINE)
    }

    fn within(program: &Program, condition: &Expr, wanted: bool, depth: u32) -> Gauge {
        let of = |part: &Expr, wanted| with_stack(|| Gauge::within(program, part, wanted, depth));
        match &condition.node {
            Node::Not(inner) => of(inner, !wanted),
            Node::And(parts) | Node::Or(parts) => {
                let parts = parts.iter().map(|part| of(part, wanted)).collect();
                if matches!(condition.node, Node::And(_)) == wanted {
                    Gauge::All(parts)
                } else {
                    Gauge::Any(parts)
                }
            }
            _ if !is_pure(program, condition) => Gauge::Unknown,
            Node::Compare(comparison, sides) => Gauge::Compare(*comparison, sides.clone(), wanted),
            Node::Define(id, given) if depth > 0 && is_condition(program, condition) => {
                let body = Gauge::within(program, &program.define(*id).body, wanted, depth - 1);
                Gauge::Given(given.to_vec(), body.into())
            }
            _ => Gauge::Truth(condition.clone().into(), wanted),
        }
    }

    pub fn is_certain(&self) -> bool {
        match self {
            Gauge::All(parts) | Gauge::Any(parts) => {
                with_stack(|| parts.iter().all(Gauge::is_certain))
            }
            Gauge::Given(_, body) => body.is_certain(),
            Gauge::Unknown => false,
            _ => true,
        }
    }

    pub fn distance(&self, machine: &mut Machine, reading: &mut Reading) -> f64 {
        reading.parts += 1;
        let mut of = |part: &Gauge| with_stack(|| part.distance(machine, reading));
        match self {
            Gauge::All(parts) => parts.iter().map(of).sum(),
            Gauge::Any(parts) => parts.iter().map(&mut of).fold(f64::MAX, f64::min),
            Gauge::Unknown => NEAREST_MISS,
            Gauge::Given(given, body) => {
                let values = given.iter().map(|value| machine.eval(value)).collect();
                let measured = Result::and_then(values, |values: Vec<Value>| {
                    eval::with_slots(machine, values, |machine| {
                        Ok(body.distance(machine, reading))
                    })
                });
                measured.unwrap_or(1.0)
            }
            Gauge::Truth(expr, wanted) => match machine.eval(expr) {
                Ok(value) if value.is_true() == *wanted => 0.0,
                Ok(value) => {
                    let gap = value.as_number().filter(|_| !wanted).map_or(1.0, f64::abs);
                    reading.values.push((expr.span, value));
                    scaled(gap, 1.0)
                }
                Err(_) => 1.0,
            },
            Gauge::Compare(comparison, sides, wanted) => {
                let [Ok(left), Ok(right)] = sides.each_ref().map(|side| machine.eval(side)) else {
                    return 1.0;
                };
                let is_constant = sides
                    .each_ref()
                    .map(|side| matches!(side.node, Node::Constant(_)));
                let values = [left, right];
                let distance = apart(*comparison, *wanted, &values, is_constant, reading);
                if distance > 0.0 {
                    reading
                        .values
                        .extend(sides.iter().map(|side| side.span).zip(values));
                }
                distance
            }
        }
    }
}

fn is_pure(program: &Program, expr: &Expr) -> bool {
    program.parts_of(expr).iter().all(|part| match part.node {
        Node::Dice { .. } | Node::Call(..) => false,
        Node::Builtin(id, _) => !program.symbols.signature(id).effects.any(Effects::IMPURE),
        _ => true,
    })
}

fn apart(
    comparison: Comparison,
    wanted: bool,
    [left, right]: &[Value; 2],
    is_constant: [bool; 2],
    reading: &mut Reading,
) -> f64 {
    let wants_equal = (comparison == Comparison::Equal) == wanted;
    if comparison == Comparison::In {
        let is_key = |(key, _): (&crate::base::Text, _)| left.as_text() == Some(key);
        let is_in = right
            .items()
            .iter()
            .any(|item| unlikeness(left, item) == 0.0)
            || right.fields().any(is_key);
        return f64::from(is_in != wanted);
    }
    let Some((a, b)) = left.as_number().zip(right.as_number()) else {
        return match (comparison, unlikeness(left, right)) {
            (Comparison::Equal | Comparison::Unequal, share) if wants_equal && share > 0.0 => {
                NEAREST_MISS + (1.0 - NEAREST_MISS) * share
            }
            (Comparison::Equal | Comparison::Unequal, share) => {
                f64::from(!wants_equal && share == 0.0)
            }
            _ => 1.0,
        };
    };
    if comparison.decides(a.total_cmp(&b)) == Some(wanted) {
        return 0.0;
    }
    let is_equality = matches!(comparison, Comparison::Equal | Comparison::Unequal);
    if is_equality && a.abs().max(b.abs()) >= 1000.0 {
        reading.has_long_numbers = true;
        if reading.is_by_digits && wants_equal {
            let [a, b] = [a, b].map(|number| format!("{:0>16}", number.abs()));
            return scaled(
                a.chars().zip(b.chars()).filter(|(a, b)| a != b).count() as f64,
                8.0,
            );
        }
    }
    let scale = match is_constant {
        [true, _] => a.abs(),
        [_, true] => b.abs(),
        _ => 10.0,
    };
    scaled((a - b).abs(), scale.max(1.0))
}

fn scaled(gap: f64, scale: f64) -> f64 {
    NEAREST_MISS + (1.0 - NEAREST_MISS) * gap / (gap + scale)
}

/// From 0 for equal values to 1: the share of their letters or items that differ.
fn unlikeness(left: &Value, right: &Value) -> f64 {
    let share =
        |same: usize, lengths: [usize; 2]| 1.0 - same as f64 / lengths[0].max(lengths[1]) as f64;
    match (left, right) {
        (Value::Text(a), Value::Text(b)) if a == b => 0.0,
        (Value::Text(a), Value::Text(b)) => {
            let [a, b] = [a, b].map(|text| text.folded().chars());
            let same = a.clone().zip(b.clone()).filter(|(a, b)| a == b).count();
            share(same, [a.count(), b.count()])
        }
        (Value::List(a), Value::List(b)) if a.is_empty() && b.is_empty() => 0.0,
        (Value::List(a), Value::List(b)) => {
            let is_same = |(a, b): &(&Value, &Value)| with_stack(|| unlikeness(a, b)) == 0.0;
            share(
                a.iter().zip(b.iter()).filter(is_same).count(),
                [a.len(), b.len()],
            )
        }
        (Value::Entity(a), Value::Entity(b)) => f64::from(a != b),
        (Value::Script(a), Value::Script(b)) => f64::from(a != b),
        _ => f64::from(left.as_number().is_none() || left.as_number() != right.as_number()),
    }
}
