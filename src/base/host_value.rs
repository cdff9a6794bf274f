//! Values as a host sends and receives them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use super::ordered::{self, Ordered};

/// A value of the script language.
///
/// In JSON it is written as in a world file: an entity is `"@id"`, a script is `"@script:name"`,
/// and a text that starts with `@` doubles it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Plain")]
#[non_exhaustive]
pub enum Value {
    /// What an unset variable holds.
    #[default]
    Nothing,
    /// `true` or `false`.
    Bool(bool),
    /// A finite number.
    Number(f64),
    /// A text.
    Text(String),
    /// An entity, by its id.
    Entity(String),
    /// A script, by its name.
    Script(String),
    /// A list.
    List(Vec<Value>),
    /// A record's fields.
    Record(BTreeMap<String, Value>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Plain {
    Nothing(()),
    Bool(bool),
    Number(f64),
    String(String),
    List(Vec<Value>),
    Record(BTreeMap<String, Value>),
}

const SCRIPT_MARK: &str = "@script:";

impl Value {
    /// This value with the fields of its records in their order, given the `keys` of the
    /// [`Event::Value`](crate::Event::Value) that brought it. Fields that `keys` lacks come last.
    pub fn in_order(&self, keys: &[Vec<String>]) -> Ordered<'_> {
        ordered::in_order(self, &mut keys.iter())
    }

    /// Reads a string of a world file or of the protocol.
    pub(crate) fn from_marked(string: &str) -> Value {
        match (string.strip_prefix(SCRIPT_MARK), string.strip_prefix('@')) {
            (Some(script), _) => Value::Script(script.to_owned()),
            (_, Some(text)) if text.starts_with('@') => Value::Text(text.to_owned()),
            (_, Some(id)) => Value::Entity(id.to_owned()),
            _ => Value::Text(string.to_owned()),
        }
    }

    /// The string that stands for a text, an entity or a script.
    pub(crate) fn to_marked(&self) -> Option<String> {
        match self {
            Value::Text(text) if !text.starts_with('@') => Some(text.clone()),
            Value::Text(marked) | Value::Entity(marked) => Some(format!("@{marked}")),
            Value::Script(name) => Some(format!("{SCRIPT_MARK}{name}")),
            _ => None,
        }
    }
}

impl From<Plain> for Value {
    fn from(plain: Plain) -> Value {
        match plain {
            Plain::Nothing(()) => Value::Nothing,
            Plain::Bool(truth) => Value::Bool(truth),
            Plain::Number(number) => Value::Number(number),
            Plain::String(string) => Value::from_marked(&string),
            Plain::List(items) => Value::List(items),
            Plain::Record(fields) => Value::Record(fields),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Nothing => serializer.serialize_unit(),
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Number(number) => serialize_number(number, serializer),
            Value::List(items) => items.serialize(serializer),
            Value::Record(fields) => fields.serialize(serializer),
            marked => marked.to_marked().serialize(serializer),
        }
    }
}

/// Writes a whole number with no `.0`, which a host with typed integers would refuse.
pub(super) fn serialize_number<S: Serializer>(
    number: &f64,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match super::Value::number(*number) {
        Some(super::Value::Whole(whole)) => serializer.serialize_i64(whole),
        _ => serializer.serialize_f64(*number),
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Bool(truth)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Value {
        Value::Number(number)
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Value {
        Value::Number(number.into())
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Value {
        Value::Number(number.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Text(text)
    }
}

impl<Item: Into<Value>> FromIterator<Item> for Value {
    fn from_iter<Items: IntoIterator<Item = Item>>(items: Items) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.to_owned())
    }
}
