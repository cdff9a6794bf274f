//! The usual cases of the commonest built-ins.

use super::code::Operand;
use super::numbers::{self, Number};
use super::places::{Places, Read};
use crate::base::Value;
use crate::interpreter::builtins::Shortcut;

impl Places<'_> {
    /// Stores what a built-in would give.
    #[inline(always)]
    pub fn shortcut(&mut self, to: Operand, shortcut: Shortcut, given: &[Operand; 3]) -> Read {
        let read = match shortcut {
            Shortcut::First => self.first(to, given[0]),
            Shortcut::Count => self.count(to, given[0]),
            _ => return self.put_result(to, self.calculate(shortcut, given)),
        };
        let is_overwritten = given[0] == to && matches!(read, Read::Stored);
        if !matches!(read, Read::Unusual) && !is_overwritten {
            self.release(given[0]);
        }
        read
    }

    #[inline(never)]
    fn first(&mut self, to: Operand, list: Operand) -> Read {
        self.put_found(to, |places| match places.living(list)? {
            Value::List(list) => list.first(),
            _ => None,
        })
    }

    #[inline(always)]
    fn count(&mut self, to: Operand, of: Operand) -> Read {
        let count = match self.living(of) {
            Some(Value::List(list)) => list.len(),
            Some(Value::Record(record)) => record.len(),
            _ => return Read::Unusual,
        };
        self.put_number(to, Number::Whole(count as i64))
    }

    #[inline(always)]
    fn number(&self, operand: Operand) -> Option<f64> {
        numbers::of(self.get(operand))
    }

    #[inline(always)]
    fn calculate(&self, shortcut: Shortcut, given: &[Operand; 3]) -> Option<f64> {
        // None of these is ever NaN, so a plain comparison will do.
        let least = |a: f64, b: f64| if a < b { a } else { b };
        let most = |a: f64, b: f64| if a > b { a } else { b };
        let [first, second, third] = *given;
        let first = self.number(first)?;
        match shortcut {
            Shortcut::Min => Some(least(first, self.number(second)?)),
            Shortcut::Max => Some(most(first, self.number(second)?)),
            Shortcut::Abs => Some(first.abs()),
            Shortcut::Round => Some(first.round()),
            Shortcut::Floor => Some(first.floor()),
            Shortcut::Clamp => {
                let low = self.number(second)?;
                let high = self.number(third)?;
                (low <= high).then(|| least(most(first, low), high))
            }
            Shortcut::Count | Shortcut::First => None,
        }
    }
}
