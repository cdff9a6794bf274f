//! Arithmetic that cannot fail. Each function gives `None` for whatever needs an error or is not a
//! number.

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
    pub fn remainder_of(self, number: i64) -> i64 {
        let divisor = i64::from(self.divisor);
        let Ok(positive) = u64::try_from(number) else {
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
    (-MAX_WHOLE..=MAX_WHOLE).contains(&result).then_some(result)
}

#[inline(always)]
pub(super) fn real(result: f64) -> Option<Number> {
    // Below 2^52, adding and taking away this much rounds to a whole number, with no conversion.
    const ROUNDER: f64 = (1_u64 << 52) as f64;
    let size = result.abs();
    if size < ROUNDER && (size + ROUNDER) - ROUNDER != size {
        Some(Number::Real(result))
    } else {
        whole(result as i64)
            .filter(|_| result.is_finite())
            .map(Number::Whole)
    }
}

/// As `Value::as_number`, with the commonest cases first.
#[inline(always)]
pub(super) fn of(value: &Value) -> Option<f64> {
    #[cold]
    #[inline(never)]
    fn of_other(value: &Value) -> Option<f64> {
        value.as_number()
    }
    match value {
        Value::Real(real) => Some(*real),
        Value::Whole(whole) => Some(*whole as f64),
        other => of_other(other),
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
pub(super) fn whole_remainder(left: i64, right: i64) -> Option<i64> {
    (right > 0).then(|| left.rem_euclid(right))
}

#[inline(always)]
pub(super) fn sum(left: &Value, right: &Value) -> Option<Number> {
    both(left, right).and_then(|(left, right)| real(left + right))
}

#[inline(always)]
pub(super) fn difference(left: &Value, right: &Value) -> Option<Number> {
    both(left, right).and_then(|(left, right)| real(left - right))
}

#[inline(always)]
pub(super) fn product(left: &Value, right: &Value) -> Option<Number> {
    real(of(left)? * of(right)?)
}

/// A whole quotient of two whole numbers is exact in floating point too.
#[inline(always)]
pub(super) fn quotient(left: &Value, right: &Value) -> Option<Number> {
    real(of(left)? / of(right)?)
}

#[inline(always)]
pub(super) fn sum_with_whole(left: &Value, right: i64) -> Option<Number> {
    real(of(left)? + right as f64)
}

#[inline(always)]
pub(super) fn product_with_whole(left: &Value, right: i64) -> Option<Number> {
    real(of(left)? * right as f64)
}
