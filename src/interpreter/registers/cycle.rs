//! Arithmetic that goes round, such as `(day + 3) % 7 + 1`, done in one go.
//!
//! It is a remainder by a constant, with any constant factor and term before it, and any term after.

use super::code::{Instruction, Operand};
use super::numbers::{self, Divisor};
use super::operand::Home;
use crate::base::Value;

pub(super) struct Cycle {
    pub of: Operand,
    factor: i64,
    term_before: i64,
    divisor: Divisor,
    term_after: i64,
    /// Where the last of its instructions puts the result.
    pub to: Operand,
    /// How many instructions it stands for, besides the first.
    pub others: usize,
}

impl Cycle {
    /// The one with which some instructions begin, if they do.
    pub fn starting(instructions: &[Instruction]) -> Option<Cycle> {
        let (Instruction::MultiplyWhole { left: of, .. }
        | Instruction::AddWhole { left: of, .. }
        | Instruction::RemainderWhole { left: of, .. }) = *instructions.first()?
        else {
            return None;
        };
        let mut factor = 1;
        let mut term_before = 0;
        let mut term_after = 0;
        let mut count = 0;
        let mut last = of;
        // Nothing else reads a temporary, so it need not be written.
        let goes_on = |left: Operand, last: Operand, count: usize| {
            count == 0 || (left == last && last.home == Home::Temporary)
        };
        if let Some(&Instruction::MultiplyWhole { to, right, .. }) = instructions.first() {
            factor = right.into();
            last = to;
            count += 1;
        }
        if let Some(&Instruction::AddWhole { to, left, right }) = instructions.get(count)
            && goes_on(left, last, count)
        {
            term_before = right.into();
            last = to;
            count += 1;
        }
        let &Instruction::RemainderWhole {
            to,
            left,
            right: divisor,
        } = instructions.get(count)?
        else {
            return None;
        };
        if !goes_on(left, last, count) {
            return None;
        }
        last = to;
        if let Some(&Instruction::AddWhole { to, left, right }) = instructions.get(count + 1)
            && goes_on(left, last, count + 1)
        {
            term_after = right.into();
            last = to;
            count += 1;
        }
        Some(Cycle {
            of,
            factor,
            term_before,
            divisor,
            term_after,
            to: last,
            others: count,
        })
    }

    #[inline(always)]
    pub fn apply(&self, value: &Value) -> Option<i64> {
        let Value::Whole(whole) = *value else {
            return None;
        };
        let product = numbers::whole_product(whole, self.factor)?;
        let sum = numbers::whole_sum(product, self.term_before)?;
        Some(self.divisor.remainder_of(sum) + self.term_after)
    }
}
