//! Arithmetic that cannot fail. Each function gives `None` for whatever needs an error or is not a number.

use std::num::NonZeroU32;

use crate::base::{MAX_WHOLE, Value};

/// A result that is known to hold nothing which must be freed.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Whole(i64),
    Real(f64),
}

impl From<Number> for Value {
    #[inline(always)]
    fn from(number: Number) -> Value {
        match number {
            Number::Whole(whole) => Value::Whole(whole),
            Number::Real(real) => Value::Real(real),
        }
    }
}

#[inline(always)]
fn whole(result: i64) -> Option<Number> {
    (-MAX_WHOLE..=MAX_WHOLE)
        .contains(&result)
        .then_some(Number::Whole(result))
}

#[inline(always)]
fn real(result: f64) -> Option<Number> {
    let truncated = result as i64;
    if truncated as f64 == result {
        whole(truncated)
    } else {
        result.is_finite().then_some(Number::Real(result))
    }
}

/// Two unset values might be lists, so their sum is not a number.
#[inline(always)]
fn both(left: &Value, right: &Value) -> Option<(f64, f64)> {
    match (left, right) {
        (Value::Real(left), Value::Real(right)) => Some((*left, *right)),
        (Value::Nothing, Value::Nothing) => None,
        _ => Some((left.as_number()?, right.as_number()?)),
    }
}

#[inline(always)]
pub(super) fn add(left: &Value, right: &Value) -> Option<Number> {
    match (left, right) {
        (Value::Whole(left), Value::Whole(right)) => whole(left + right),
        _ => both(left, right).and_then(|(left, right)| real(left + right)),
    }
}

#[inline(always)]
pub(super) fn subtract(left: &Value, right: &Value) -> Option<Number> {
    match (left, right) {
        (Value::Whole(left), Value::Whole(right)) => whole(left - right),
        _ => both(left, right).and_then(|(left, right)| real(left - right)),
    }
}

#[inline(always)]
pub(super) fn multiply(left: &Value, right: &Value) -> Option<Number> {
    match (left, right) {
        (Value::Whole(left), Value::Whole(right)) => whole(left.checked_mul(*right)?),
        _ => both(left, right).and_then(|(left, right)| real(left * right)),
    }
}

/// A whole quotient of two whole numbers is exact in floating point too.
#[inline(always)]
pub(super) fn divide(left: &Value, right: &Value) -> Option<Number> {
    both(left, right).and_then(|(left, right)| real(left / right))
}

#[inline(always)]
pub(super) fn remainder(left: &Value, right: &Value) -> Option<Number> {
    match (left, right) {
        (Value::Whole(left), Value::Whole(right)) if *right > 0 => {
            Some(Number::Whole(left.rem_euclid(*right)))
        }
        _ => None,
    }
}

#[inline(always)]
pub(super) fn add_whole(left: &Value, right: i32) -> Option<Number> {
    match left {
        Value::Whole(left) => whole(left + i64::from(right)),
        _ => real(left.as_number()? + f64::from(right)),
    }
}

#[inline(always)]
pub(super) fn multiply_whole(left: &Value, right: i32) -> Option<Number> {
    match left {
        Value::Whole(left) => whole(left.checked_mul(right.into())?),
        _ => real(left.as_number()? * f64::from(right)),
    }
}

#[inline(always)]
pub(super) fn remainder_whole(left: &Value, right: NonZeroU32) -> Option<Number> {
    let Value::Whole(left) = left else {
        return None;
    };
    // Dividing 32 bits is the quicker instruction.
    Some(Number::Whole(match u32::try_from(*left) {
        Ok(small) => (small % right).into(),
        Err(_) => left.rem_euclid(right.get().into()),
    }))
}
