//! A host's view of a value with its records' fields in the order that scripts see.
//!
//! `Value::Record` is sorted by key, and a JSON object has no order, so the order travels beside
//! the value. It is a flat list, so that an event is nested no deeper than its value.

use std::slice::Iter;

use super::{HostValue, Set};

/// A [`Value`](crate::Value) with the fields of each record in their order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ordered<'a> {
    /// Anything but a list or a record.
    Plain(&'a HostValue),
    /// A list's items.
    List(Vec<Ordered<'a>>),
    /// A record's keys and fields.
    Record(Vec<(&'a str, Ordered<'a>)>),
}

pub(super) fn in_order<'a>(value: &'a HostValue, keys: &mut Iter<Vec<String>>) -> Ordered<'a> {
    match value {
        HostValue::List(items) => {
            Ordered::List(items.iter().map(|item| in_order(item, keys)).collect())
        }
        HostValue::Record(fields) => {
            // The keys may be another value's, and no field must be lost by that.
            let listed = keys.next().into_iter().flatten();
            let order: Set<&String> = listed.chain(fields.keys()).collect();
            let fields = order
                .into_iter()
                .filter_map(|key| fields.get_key_value(key))
                .map(|(key, field)| (key.as_str(), in_order(field, keys)));
            Ordered::Record(fields.collect())
        }
        plain => Ordered::Plain(plain),
    }
}
