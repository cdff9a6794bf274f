//! The values that scripts compute with.

use std::fmt::Write;
use std::sync::Arc;

use super::{List, Record, Summary, Text};

/// Up to here every whole number is exact as an `f64`, so `Whole` and `Real` agree.
pub(crate) const MAX_WHOLE: i64 = 1 << 53;

/// Scripts see one kind of number. It is held as `Whole` whenever it can be, for speed.
#[derive(Clone, Debug, Default)]
// With a whole word for its tag, a value is copied as two words.
#[repr(u64)]
pub(crate) enum Value {
    #[default]
    Nothing,
    Bool(bool),
    Whole(i64),
    Real(f64),
    Entity(Entity),
    Script(ScriptId),
    Text(Text),
    List(Arc<List>),
    Record(Arc<Record>),
}

/// A row of one kind's table. Within a kind, rows are in order of creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(align(8))]
pub(crate) struct Entity {
    pub table: u32,
    pub row: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ScriptId(pub u32);

impl ScriptId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Value {
    /// `None` for infinities and NaN, which scripts never see.
    #[inline]
    pub fn number(number: f64) -> Option<Value> {
        let whole = number as i64;
        if whole as f64 == number && (-MAX_WHOLE..=MAX_WHOLE).contains(&whole) {
            Some(Value::Whole(whole))
        } else {
            number.is_finite().then_some(Value::Real(number))
        }
    }

    pub fn count(count: usize) -> Value {
        Value::Whole(count as i64)
    }

    #[inline]
    pub fn is_nothing(&self) -> bool {
        matches!(self, Value::Nothing)
    }

    /// Whether it is a number or a truth value, which adds the same to the size of any list or
    /// record.
    #[inline]
    pub fn is_number(&self) -> bool {
        matches!(self, Value::Whole(_) | Value::Real(_) | Value::Bool(_))
    }

    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Value::Nothing => false,
            Value::Bool(truth) => *truth,
            Value::Whole(number) => *number != 0,
            Value::Text(text) => !text.is_empty(),
            Value::List(list) => !list.is_empty(),
            Value::Real(_) | Value::Entity(_) | Value::Script(_) | Value::Record(_) => true,
        }
    }

    /// The whole number that this acts as in arithmetic.
    #[inline]
    pub fn as_whole(&self) -> Option<i64> {
        match self {
            Value::Whole(number) => Some(*number),
            Value::Nothing => Some(0),
            Value::Bool(truth) => Some(i64::from(*truth)),
            _ => None,
        }
    }

    /// The number that this acts as in arithmetic.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Real(number) => Some(*number),
            other => other.as_whole().map(|whole| whole as f64),
        }
    }

    #[inline]
    pub fn as_entity(&self) -> Option<Entity> {
        match self {
            Value::Entity(entity) => Some(*entity),
            _ => None,
        }
    }

    /// The elements of a list. Any other value but `nothing` counts as a list of one.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(list) => list,
            Value::Nothing => &[],
            one => std::slice::from_ref(one),
        }
    }

    /// The fields of a record. Any other value has none.
    pub fn fields(&self) -> impl Iterator<Item = (&Text, &Value)> {
        if let Value::Record(record) = self {
            Some(record.iter())
        } else {
            None
        }
        .into_iter()
        .flatten()
    }

    pub fn as_text(&self) -> Option<&Text> {
        match self {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    #[inline]
    pub fn summary(&self) -> Option<&Summary> {
        match self {
            Value::List(list) => Some(list.summary()),
            Value::Record(record) => Some(record.summary()),
            _ => None,
        }
    }

    /// What this adds to the size of a list or record that holds it.
    #[inline]
    pub fn size(&self) -> u64 {
        match self {
            Value::Text(text) => text.characters().max(1) as u64,
            other => 1 + other.summary().map_or(0, Summary::size),
        }
    }

    /// Whether it is equal, and would also be shown alike.
    pub fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Text(a), Value::Text(b)) => **a == **b,
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.is_same(b))
            }
            (Value::Record(a), Value::Record(b)) => {
                a.len() == b.len()
                    && a.iter()
                        .zip(b.iter())
                        .all(|(a, b)| a.0 == b.0 && a.1.is_same(b.1))
            }
            _ => {
                std::mem::discriminant(self) == std::mem::discriminant(other) && self.equals(other)
            }
        }
    }

    /// The language's `=`.
    pub fn equals(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Nothing, value) | (value, Value::Nothing) => !value.is_true(),
            (Value::Entity(a), Value::Entity(b)) => a == b,
            (Value::Script(a), Value::Script(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.equals(b))
            }
            (Value::Record(a), Value::Record(b)) => {
                a.len() == b.len()
                    && a.iter()
                        .all(|(key, a)| b.get(key).is_some_and(|b| a.equals(b)))
            }
            (a, b) => a.as_number().is_some_and(|a| b.as_number() == Some(a)),
        }
    }

    /// Writes a number as prose shows it: whole, or to at most two decimals.
    pub fn write_number(number: f64, out: &mut String) {
        // Adding zero turns -0 into 0. Writing to a `String` cannot fail.
        let _ = write!(out, "{}", Value::as_shown(number) + 0.0);
    }

    /// A number to at most two decimals.
    pub fn as_shown(number: f64) -> f64 {
        if number.abs() < 1e13 {
            (number * 100.0).round() / 100.0
        } else {
            number
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Bool(truth)
    }
}

impl From<Entity> for Value {
    fn from(entity: Entity) -> Value {
        Value::Entity(entity)
    }
}

impl From<ScriptId> for Value {
    fn from(script: ScriptId) -> Value {
        Value::Script(script)
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Value {
        Value::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Text(text.into())
    }
}

impl From<List> for Value {
    fn from(list: List) -> Value {
        Value::List(Arc::new(list))
    }
}

impl From<Record> for Value {
    fn from(record: Record) -> Value {
        Value::Record(Arc::new(record))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Nothing, Into::into)
    }
}
