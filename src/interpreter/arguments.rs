//! Takes values as the types that their places need, and says what is wrong when they are not.

use std::sync::Arc;

use super::Machine;
use crate::base::{
    Entity, Fault, List, Name, Outcome, ScriptId, Span, Text, Value, excerpt, fault,
};
use crate::compile::Expr;

/// What a built-in was given.
pub(crate) struct Arguments<'a> {
    pub values: &'a [Value],
    pub(super) exprs: &'a [Expr],
    pub(super) name: &'static str,
    pub span: Span,
}

impl Arguments<'_> {
    /// `nothing`, for one that was left out.
    pub fn get(&self, position: usize) -> &Value {
        self.values.get(position).unwrap_or(&Value::Nothing)
    }

    pub fn span_of(&self, position: usize) -> Span {
        self.exprs.get(position).map_or(self.span, |expr| expr.span)
    }

    pub fn mistyped(&self, machine: &Machine, position: usize, wanted: &str) -> Fault {
        machine.mistyped(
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
        machine.script_in(self.get(position), self.span_of(position))
    }
}

impl Machine<'_> {
    pub fn number_in(&self, value: &Value, span: Span, user: &str) -> Outcome<f64> {
        value
            .as_number()
            .ok_or_else(|| self.mistyped(value, span, user, "a number"))
    }

    pub fn list_in(&self, value: Value, span: Span, user: &str) -> Outcome<Arc<List>> {
        match value {
            Value::List(list) => Ok(list),
            Value::Nothing => Ok(Arc::default()),
            Value::Record(_) => Err(self
                .mistyped(&value, span, user, "a list")
                .hint("`Keys(…)` lists a record's fields")),
            _ => Err(self.mistyped(&value, span, user, "a list")),
        }
    }

    /// A script, or a text that is the name of one.
    pub fn script_in(&self, value: &Value, span: Span) -> Outcome<ScriptId> {
        match value {
            Value::Script(script) => Ok(*script),
            Value::Text(name) => self
                .program
                .script_called(name)
                .map_err(|fault| fault.at(span)),
            _ => Err(self
                .mistyped(value, span, "this", "a script")
                .hint("check the name, or guard the line with a condition")),
        }
    }

    #[cold]
    pub fn mistyped(&self, value: &Value, span: Span, user: &str, wanted: &str) -> Fault {
        fault!(span => "{user} needs {wanted}, but {} is {}", self.quoted(span), self.describe(value))
    }

    /// The code at a span, for a message.
    pub fn quoted(&self, span: Span) -> String {
        match self.host.sources.text(span) {
            "" => format!("`{}`", self.world.spelling(self.program.symbols.subject)),
            code => format!(
                "`{}`",
                excerpt(
                    &code
                        .split_whitespace()
                        .take(60)
                        .collect::<Vec<_>>()
                        .join(" ")
                )
            ),
        }
    }

    /// A value with its type, for a message.
    pub fn describe(&self, value: &Value) -> String {
        let shown = self.literal(value);
        match value {
            Value::Nothing | Value::Bool(_) => shown,
            Value::Whole(_) | Value::Real(_) => format!("the number {shown}"),
            Value::Text(_) => format!("the text {shown}"),
            Value::Entity(entity) => format!(
                "the {} {shown}",
                self.world.spelling(self.world.kind(*entity))
            ),
            Value::Script(_) => format!("the script {shown}"),
            Value::List(_) => "a list".to_owned(),
            Value::Record(_) => "a record".to_owned(),
        }
    }

    /// A value as a writer would type it, cut short.
    pub fn literal(&self, value: &Value) -> String {
        fn inside(items: impl Iterator<Item = String>, count: usize) -> String {
            let shown = items.take(5).chain((count > 5).then(|| "…".to_owned()));
            shown.collect::<Vec<_>>().join(", ")
        }
        let item = |item: &Value| {
            if item.summary().is_some() {
                "…".to_owned()
            } else {
                self.literal(item)
            }
        };
        match value {
            Value::Nothing => "nothing".to_owned(),
            Value::Bool(truth) => truth.to_string(),
            Value::Whole(whole) => whole.to_string(),
            Value::Real(real) => format!("{real:?}"),
            Value::Text(text) => format!("\"{}\"", excerpt(text)),
            Value::Entity(entity) => self.world.id(*entity).to_string(),
            Value::Script(script) => self.program.script(*script).name().to_owned(),
            Value::List(list) => format!("List({})", inside(list.iter().map(item), list.len())),
            Value::Record(record) => {
                format!(
                    "Record({})",
                    inside(
                        record.iter().map(|(key, field)| format!(
                            "{}: {}",
                            excerpt(key),
                            item(field)
                        )),
                        record.len()
                    )
                )
            }
        }
    }
}
