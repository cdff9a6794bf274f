//! Values on their way to and from a host.

use super::Machine;
use crate::base::{HostValue, Limit, List, Outcome, Record, Value, excerpt, fault};

impl Machine<'_> {
    pub fn for_host(&self, value: &Value) -> HostValue {
        match self.world.living(value) {
            Value::Nothing => HostValue::Nothing,
            Value::Bool(truth) => HostValue::Bool(truth),
            Value::Whole(whole) => HostValue::Number(whole as f64),
            Value::Real(real) => HostValue::Number(real),
            Value::Text(text) => HostValue::Text(text.to_string()),
            Value::Entity(entity) => HostValue::Entity(self.world.id(entity).to_string()),
            Value::Script(script) => HostValue::Script(self.program.script(script).key.to_string()),
            Value::List(list) => {
                HostValue::List(list.iter().map(|item| self.for_host(item)).collect())
            }
            Value::Record(record) => HostValue::Record(
                record
                    .iter()
                    .map(|(key, field)| (key.to_string(), self.for_host(field)))
                    .collect(),
            ),
        }
    }

    pub fn taken_from_host(&self, value: &HostValue) -> Outcome<Value> {
        self.take_in(value, 0)
    }

    fn take_in(&self, value: &HostValue, depth: u64) -> Outcome<Value> {
        self.limits.check(Limit::ValueDepth, depth)?;
        let inner = |inner: &HostValue| self.take_in(inner, depth + 1);
        self.bounded(match value {
            HostValue::Nothing => Value::Nothing,
            HostValue::Bool(truth) => Value::Bool(*truth),
            HostValue::Number(number) => Value::number(*number)
                .ok_or_else(|| fault!("{number} is not a number that a script can hold"))?,
            HostValue::Text(text) => self
                .limits
                .check(Limit::ValueSize, text.chars().count() as u64)
                .map(|()| text.as_str().into())?,
            HostValue::Entity(id) => self
                .world
                .find_by_id(id)
                .ok_or_else(|| fault!("no entity has the id `{}`", excerpt(id)))?
                .into(),
            HostValue::Script(name) => self.program.script_called(name)?.into(),
            HostValue::List(items) => items.iter().map(inner).collect::<Outcome<List>>()?.into(),
            HostValue::Record(fields) => fields
                .iter()
                .map(|(key, field)| Ok((key.as_str().into(), inner(field)?)))
                .collect::<Outcome<Record>>()?
                .into(),
        })
    }
}
