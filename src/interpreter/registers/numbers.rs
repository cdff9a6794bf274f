//! Arithmetic that cannot fail. Each function gives `None` for whatever needs an error or is not a
//! number.

use std::hint::cold_path;

use crate::base::{MAX_WHOLE, Value};

/// A result that is known to hold nothing which must be freed.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Whole(i64),
    Real(f64),
}

/// A constant to divide by. Multiplying by its reciprocal is quicker than the processor's division.
#[derive(Clone, Copy)]
pub(super) struct Divisor {
    divisor: u32,
    /// 2^64 over the divisor, rounded down.
    reciprocal: u64,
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

impl Number {
    #[inline(always)]
    pub fn in_value(value: &Value) -> Option<Number> {
        match *value {
            Value::Whole(whole) => Some(Number::Whole(whole)),
            Value::Real(real) => Some(Number::Real(real)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn times_sign(self, sign: i8) -> Number {
        match self {
            Number::Whole(whole) => Number::Whole(whole * i64::from(sign)),
            Number::Real(real) => Number::Real(real * f64::from(sign)),
        }
    }

    #[inline(always)]
    pub fn equals(self, value: &Value) -> bool {
        match (self, value) {
            (Number::Whole(own), Value::Whole(other)) => own == *other,
            _ => value.equals(&self.into()),
        }
    }
}

impl Divisor {
    pub fn new(divisor: i32) -> Option<Divisor> {
        let divisor = u32::try_from(divisor).ok()?;
        Some(Divisor {
            divisor,
            reciprocal: u64::MAX.checked_div(divisor.into())?,
        })
    }

    #[inline(always)]
    pub fn remainder_in(self, value: &Value) -> Option<i64> {
        match *value {
            Value::Whole(whole) => Some(self.remainder_of(whole)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn remainder_of(self, number: i64) -> i64 {
        let divisor = i64::from(self.divisor);
        let Ok(positive) = u64::try_from(number) else {
            cold_path();
            return number.rem_euclid(divisor);
        };
        // This quotient is right, or too small by one.
        let quotient = ((u128::from(positive) * u128::from(self.reciprocal)) >> 64) as i64;
        let remainder = number - quotient * divisor;
        std::hint::select_unpredictable(remainder >= divisor, remainder - divisor, remainder)
    }
}

#[inline(always)]
fn whole(result: i64) -> Option<i64> {
    // This leaves out `MAX_WHOLE` itself, which the full case gives, for the sake of one shift.
    let offset = result.wrapping_add(MAX_WHOLE) as u64;
    (offset / (2 * MAX_WHOLE as u64) == 0).then_some(result)
}

#[inline(always)]
pub(super) fn real(result: f64) -> Option<Number> {
    // Adding this rounds a number below 2^51 to a whole one, which is then the low bits of the sum.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    const SMALL: f64 = (1_u64 << 51) as f64;
    if result.abs() < SMALL {
        let rounded = result + ROUNDER;
        if (rounded - ROUNDER - result).abs() > 0.0 {
            return Some(Number::Real(result));
        }
        let whole = rounded.to_bits().wrapping_sub(ROUNDER.to_bits());
        return Some(Number::Whole(whole as i64));
    }
    cold_path();
    None
}

/// What a value acts as in arithmetic. The commonest cases come first.
#[inline(always)]
pub(super) fn of(value: &Value) -> Option<f64> {
    match *value {
        Value::Real(real) => Some(real),
        Value::Whole(whole) => Some(whole as f64),
        _ => {
            let number = of_other(value);
            (!number.is_nan()).then_some(number)
        }
    }
}

/// NaN if it acts as no number. Out of line, it keeps `of` from becoming a table of jumps.
#[cold]
#[inline(never)]
fn of_other(value: &Value) -> f64 {
    value.as_number().unwrap_or(f64::NAN)
}

/// The sum, if the old value is a number too.
#[inline(always)]
pub(super) fn changed(old: &Value, amount: Number) -> Option<Number> {
    match (Number::in_value(old)?, amount) {
        (Number::Whole(old), Number::Whole(amount)) => whole_sum(old, amount).map(Number::Whole),
        (Number::Whole(old), Number::Real(amount)) => real(old as f64 + amount),
        (Number::Real(old), Number::Whole(amount)) => real(old + amount as f64),
        (Number::Real(old), Number::Real(amount)) => real(old + amount),
    }
}

/// Two unset values might be lists, so their sum is not a number.
#[inline(always)]
fn both(left: &Value, right: &Value) -> Option<(f64, f64)> {
    if left.is_nothing() && right.is_nothing() {
        None
    } else {
        Some((of(left)?, of(right)?))
    }
}

#[inline(always)]
pub(super) fn whole_sum(left: i64, right: i64) -> Option<i64> {
    whole(left + right)
}

#[inline(always)]
pub(super) fn whole_difference(left: i64, right: i64) -> Option<i64> {
    whole(left - right)
}

#[inline(always)]
pub(super) fn whole_product(left: i64, right: i64) -> Option<i64> {
    whole(left.checked_mul(right)?)
}

#[inline(always)]
pub(super) fn remainder(left: &Value, right: &Value) -> Option<i64> {
    match (left, right) {
        (Value::Whole(left), Value::Whole(right)) if *right > 0 => Some(left.rem_euclid(*right)),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn sum(left: &Value, right: &Value) -> Option<f64> {
    both(left, right).map(|(left, right)| left + right)
}

#[inline(always)]
pub(super) fn difference(left: &Value, right: &Value) -> Option<f64> {
    both(left, right).map(|(left, right)| left - right)
}

#[inline(always)]
pub(super) fn product(left: &Value, right: &Value) -> Option<f64> {
    Some(of(left)? * of(right)?)
}

/// A whole quotient of two whole numbers is exact in floating point too.
#[inline(always)]
pub(super) fn quotient(left: &Value, right: &Value) -> Option<f64> {
    Some(of(left)? / of(right)?)
}
