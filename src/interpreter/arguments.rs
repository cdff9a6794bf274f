//! The arguments of a built-in.

use super::Machine;
use crate::base::{Entity, Fault, Name, Outcome, ScriptId, Span, Text, Value};
use crate::interpreter::values;

/// What a built-in was given.
pub(crate) struct Arguments<'a> {
    pub values: &'a [Value],
    pub(super) spans: &'a [Span],
    pub(super) name: &'static str,
    pub span: Span,
}

impl Arguments<'_> {
    /// `nothing`, for one that was left out.
    pub fn get(&self, position: usize) -> &Value {
        self.values.get(position).unwrap_or(&Value::Nothing)
    }

    pub fn span_of(&self, position: usize) -> Span {
        self.spans.get(position).copied().unwrap_or(self.span)
    }

    pub fn mistyped(&self, machine: &Machine, position: usize, wanted: &str) -> Fault {
        values::mistyped(
            machine,
            self.get(position),
            self.span_of(position),
            &format!("`{}`", self.name),
            wanted,
        )
    }

    pub fn number(&self, machine: &Machine, position: usize) -> Outcome<f64> {
        self.get(position)
            .as_number()
            .ok_or_else(|| self.mistyped(machine, position, "a number"))
    }

    pub fn whole(&self, machine: &Machine, position: usize) -> Outcome<i64> {
        self.get(position)
            .as_whole()
            .ok_or_else(|| self.mistyped(machine, position, "a whole number"))
    }

    pub fn text(&self, machine: &Machine, position: usize) -> Outcome<&Text> {
        self.get(position)
            .as_text()
            .ok_or_else(|| self.mistyped(machine, position, "a text"))
    }

    pub fn entity(&self, machine: &Machine, position: usize) -> Outcome<Entity> {
        self.get(position)
            .as_entity()
            .ok_or_else(|| self.mistyped(machine, position, "an entity"))
    }

    pub fn optional_entity(&self, machine: &Machine, position: usize) -> Outcome<Option<Entity>> {
        (position < self.values.len())
            .then(|| self.entity(machine, position))
            .transpose()
    }

    /// A text that names a kind or a property.
    pub fn name(&self, machine: &mut Machine, position: usize) -> Outcome<Name> {
        match self.get(position) {
            Value::Text(text) => Ok(machine.world.intern_text(text)),
            _ => Err(self
                .mistyped(machine, position, "a name")
                .hint("put an apostrophe before it, as in 'cattle")),
        }
    }

    pub fn list(&self, machine: &Machine, position: usize) -> Outcome<&[Value]> {
        match self.get(position) {
            Value::List(list) => Ok(list),
            Value::Nothing => Ok(&[]),
            _ => Err(self.mistyped(machine, position, "a list")),
        }
    }

    pub fn script(&self, machine: &Machine, position: usize) -> Outcome<ScriptId> {
        values::script_in(machine, self.get(position), self.span_of(position))
    }
}
