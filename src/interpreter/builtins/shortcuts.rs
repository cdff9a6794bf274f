//! The usual cases of the commonest built-ins, which the evaluator's inner loop does without a call.

use crate::base::Value;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shortcut {
    Min,
    Max,
    Abs,
    Round,
    Floor,
    Clamp,
    Count,
    First,
}

impl Shortcut {
    /// The number of arguments with which it applies.
    pub fn arity(self) -> usize {
        match self {
            Shortcut::Min | Shortcut::Max => 2,
            Shortcut::Clamp => 3,
            _ => 1,
        }
    }

    /// What the built-in would give. `None` if the built-in itself must be called.
    #[inline(always)]
    pub fn apply(self, first: &Value, second: &Value, third: &Value) -> Option<Value> {
        match (self, first) {
            (Shortcut::Count, Value::List(list)) => Some(Value::count(list.len())),
            (Shortcut::Count, Value::Record(record)) => Some(Value::count(record.len())),
            (Shortcut::First, Value::List(list)) => list.first().cloned(),
            (Shortcut::Count | Shortcut::First, _) => None,
            (Shortcut::Min, _) => Value::number(first.as_number()?.min(second.as_number()?)),
            (Shortcut::Max, _) => Value::number(first.as_number()?.max(second.as_number()?)),
            (Shortcut::Abs, _) => Value::number(first.as_number()?.abs()),
            (Shortcut::Round, _) => Value::number(first.as_number()?.round()),
            (Shortcut::Floor, _) => Value::number(first.as_number()?.floor()),
            (Shortcut::Clamp, _) => {
                let least = second.as_number()?;
                let most = third.as_number().filter(|&most| least <= most)?;
                Value::number(first.as_number()?.clamp(least, most))
            }
        }
    }
}
