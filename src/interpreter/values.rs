//! Takes values as the types that their places need, and says what is wrong when they are not.

use std::sync::Arc;

use super::Machine;
use crate::base::{Fault, List, Outcome, ScriptId, Span, Value, excerpt, fault};

pub(crate) fn number_in(machine: &Machine, value: &Value, span: Span, user: &str) -> Outcome<f64> {
    value
        .as_number()
        .ok_or_else(|| mistyped(machine, value, span, user, "a number"))
}

pub(crate) fn list_in(
    machine: &Machine,
    value: Value,
    span: Span,
    user: &str,
) -> Outcome<Arc<List>> {
    match value {
        Value::List(list) => Ok(list),
        Value::Nothing => Ok(Arc::default()),
        Value::Record(_) => Err(mistyped(machine, &value, span, user, "a list")
            .hint("`Keys(…)` lists a record's fields")),
        _ => Err(mistyped(machine, &value, span, user, "a list")),
    }
}

/// A script, or a text that is the name of one.
pub(crate) fn script_in(machine: &Machine, value: &Value, span: Span) -> Outcome<ScriptId> {
    match value {
        Value::Script(script) => Ok(*script),
        Value::Text(name) => machine
            .program
            .script_called(name)
            .map_err(|fault| fault.at(span)),
        _ => Err(mistyped(machine, value, span, "this", "a script")
            .hint("check the name, or guard the line with a condition")),
    }
}

#[cold]
pub(crate) fn mistyped(
    machine: &Machine,
    value: &Value,
    span: Span,
    user: &str,
    wanted: &str,
) -> Fault {
    fault!(
        span =>
        "{user} needs {wanted}, but {} is {}", quoted(machine, span), describe(machine, value)
    )
}

/// The code at a span, for a message.
pub(crate) fn quoted(machine: &Machine, span: Span) -> String {
    match machine.host.sources.text(span) {
        "" => format!(
            "`{}`",
            machine.world.spelling(machine.program.symbols.subject)
        ),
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
pub(crate) fn describe(machine: &Machine, value: &Value) -> String {
    let shown = literal(machine, value);
    match value {
        Value::Nothing | Value::Bool(_) => shown,
        Value::Whole(_) | Value::Real(_) => format!("the number {shown}"),
        Value::Text(_) => format!("the text {shown}"),
        Value::Entity(entity) => format!(
            "the {} {shown}",
            machine.world.spelling(machine.world.kind(*entity))
        ),
        Value::Script(_) => format!("the script {shown}"),
        Value::List(_) => "a list".to_owned(),
        Value::Record(_) => "a record".to_owned(),
    }
}

/// A value as a writer would type it, cut short.
pub(crate) fn literal(machine: &Machine, value: &Value) -> String {
    fn inside(items: impl Iterator<Item = String>, count: usize) -> String {
        let shown = items.take(5).chain((count > 5).then(|| "…".to_owned()));
        shown.collect::<Vec<_>>().join(", ")
    }
    let item = |item: &Value| {
        if item.summary().is_some() {
            "…".to_owned()
        } else {
            literal(machine, item)
        }
    };
    match value {
        Value::Nothing => "nothing".to_owned(),
        Value::Bool(truth) => truth.to_string(),
        Value::Whole(whole) => whole.to_string(),
        Value::Real(real) => format!("{real:?}"),
        Value::Text(text) => format!("\"{}\"", excerpt(text)),
        Value::Entity(entity) => machine.world.id(*entity).to_string(),
        Value::Script(script) => machine.program.script(*script).name().to_owned(),
        Value::List(list) => format!("List({})", inside(list.iter().map(item), list.len())),
        Value::Record(record) => {
            format!(
                "Record({})",
                inside(
                    record
                        .iter()
                        .map(|(key, field)| format!("{}: {}", excerpt(key), item(field))),
                    record.len()
                )
            )
        }
    }
}
