//! Values on their way to and from a host.

use super::Machine;
use crate::base::{Cause, HostValue, Limit, List, Outcome, Record, Value, excerpt, fault};
use crate::interpreter::operators;

pub(crate) fn for_host(machine: &Machine, value: &Value) -> HostValue {
    match machine.world.living(value) {
        Value::Nothing => HostValue::Nothing,
        Value::Bool(truth) => HostValue::Bool(truth),
        Value::Whole(whole) => HostValue::Number(whole as f64),
        Value::Real(real) => HostValue::Number(real),
        Value::Text(text) => HostValue::Text(text.to_string()),
        Value::Entity(entity) => HostValue::Entity(machine.world.id(entity).to_string()),
        Value::Script(script) => HostValue::Script(machine.program.script(script).key.to_string()),
        Value::List(list) => {
            HostValue::List(list.iter().map(|item| for_host(machine, item)).collect())
        }
        Value::Record(record) => HostValue::Record(
            record
                .iter()
                .map(|(key, field)| (key.to_string(), for_host(machine, field)))
                .collect(),
        ),
    }
}

/// Adds the keys of each record in a value, depth first, which `for_host` leaves sorted.
pub(crate) fn list_keys(machine: &Machine, value: &Value, keys: &mut Vec<Vec<String>>) {
    match machine.world.living(value) {
        Value::List(list) => {
            for item in list.iter() {
                list_keys(machine, item, keys);
            }
        }
        Value::Record(record) => {
            keys.push(record.iter().map(|(key, _)| key.to_string()).collect());
            for (_, field) in record.iter() {
                list_keys(machine, field, keys);
            }
        }
        _ => {}
    }
}

pub(crate) fn taken_from_host(machine: &Machine, value: &HostValue) -> Outcome<Value> {
    take_in(machine, value, 0)
}

fn take_in(machine: &Machine, value: &HostValue, depth: u64) -> Outcome<Value> {
    machine.limits.check(Limit::ValueDepth, depth)?;
    let inner = |inner: &HostValue| take_in(machine, inner, depth + 1);
    operators::bounded(
        machine,
        match value {
            HostValue::Nothing => Value::Nothing,
            HostValue::Bool(truth) => Value::Bool(*truth),
            HostValue::Number(number) => Value::number(*number)
                .ok_or_else(|| fault!("{number} is not a number that a script can hold"))?,
            HostValue::Text(text) => machine
                .limits
                .check(Limit::ValueSize, text.chars().count() as u64)
                .map(|()| text.as_str().into())?,
            HostValue::Entity(id) => machine
                .world
                .find_by_id(id)
                .ok_or_else(|| {
                    fault!("no entity has the id `{}`", excerpt(id)).because(Cause::UnknownName)
                })?
                .into(),
            HostValue::Script(name) => machine.program.script_called(name)?.into(),
            HostValue::List(items) => items.iter().map(inner).collect::<Outcome<List>>()?.into(),
            HostValue::Record(fields) => fields
                .iter()
                .map(|(key, field)| Ok((key.as_str().into(), inner(field)?)))
                .collect::<Outcome<Record>>()?
                .into(),
        },
    )
}
