//! How a value is written in a field of the page, so that it is read back the same.
//!
//! Scripts have no way to write a record's fields, a very small number, or an entity that was made
//! in play. So those forms are read here, and whatever is left is an expression.

use crate::base::{
    Error, HostValue, Limit, List, Outcome, Record, Set, Text, Value, excerpt, fault, with_stack,
};
use crate::compile::Node;
use crate::engine::Playthrough;
use crate::interpreter::{Machine, host_values, operators};
use crate::syntax::ast::Comparison;
use crate::tools::lints::Vocabulary;

pub(super) fn write(machine: &Machine, value: &Value) -> String {
    let inner = |value| with_stack(|| write(machine, value));
    match &machine.world.living(value) {
        Value::Nothing => "nothing".to_owned(),
        Value::Bool(truth) => truth.to_string(),
        Value::Whole(whole) => whole.to_string(),
        Value::Real(real) => format!("{real:?}"),
        Value::Text(text) => quoted(text),
        Value::Entity(entity) => {
            let id = machine.world.id(*entity);
            word_for(machine, value, &id).unwrap_or_else(|| format!("@{}", quoted(&id)))
        }
        Value::Script(script) => {
            let key = &machine.program.script(*script).key;
            let marked = || format!("@{}", quoted(&format!("{SCRIPT_MARK}{key}")));
            word_for(machine, value, key).unwrap_or_else(marked)
        }
        Value::List(list) => {
            let items: Vec<String> = list.iter().map(inner).collect();
            format!("List({})", items.join(", "))
        }
        Value::Record(record) => {
            let mut fields = Vec::new();
            for (key, field) in record.iter() {
                let key = if is_word(key) {
                    key.to_string()
                } else {
                    quoted(key)
                };
                fields.push(format!("{key}: {}", inner(field)));
            }
            format!("Record({})", fields.join(", "))
        }
    }
}

const SCRIPT_MARK: &str = "script:";

/// The bare word, if it would be read back as this value.
fn word_for(machine: &Machine, value: &Value, word: &str) -> Option<String> {
    let is_same = named(machine, word).is_some_and(|found| found.is_same(value));
    is_same.then(|| word.to_owned())
}

fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
}

/// As in JSON, where `<` means nothing.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn unquoted(text: &str) -> Option<String> {
    serde_json::from_str(text).ok()
}

/// What a lone word stands for, unless that is a variable.
fn named(machine: &Machine, word: &str) -> Option<Value> {
    match word {
        "nothing" => Some(Value::Nothing),
        "true" => Some(Value::Bool(true)),
        "false" => Some(Value::Bool(false)),
        _ if !is_word(word) => None,
        _ => {
            let entity = machine.world.find_by_id(word).map(Value::from);
            entity.or_else(|| machine.program.script_with_key(word).map(Value::from))
        }
    }
}

pub(super) struct Reader<'r> {
    pub play: &'r mut Playthrough,
    pub vocabulary: &'r Vocabulary,
}

impl Reader<'_> {
    pub fn read(&mut self, text: &str) -> Result<Value, Error> {
        self.value(text, 0)
    }

    fn value(&mut self, text: &str, depth: u64) -> Result<Value, Error> {
        let text = text.trim();
        let plain = self.play.inspect(|machine| {
            machine.limits.check(Limit::ValueDepth, depth)?;
            plain(machine, text)
        })?;
        if let Some(value) = plain {
            return Ok(value);
        }
        let value = if let Some(items) = parts_within("List(", text) {
            let items = items.into_iter();
            let items = items.map(|item| with_stack(|| self.value(item, depth + 1)));
            items.collect::<Result<List, _>>()?.into()
        } else if let Some(fields) = parts_within("Record(", text) {
            with_stack(|| self.record(&fields, depth + 1))?.into()
        } else {
            return self.expression(text);
        };
        self.play
            .inspect(|machine| operators::bounded(machine, value))
    }

    fn record(&mut self, written: &[&str], depth: u64) -> Result<Record, Error> {
        let mut keys = Set::default();
        let mut fields = Vec::new();
        for field in written {
            let (key, value) = self.field(field, depth)?;
            let text = Text::from(&*key);
            // Single letters keep their case, as in a grid's legend.
            let is_letter = text.characters() == 1;
            if !keys.insert(if is_letter { &*key } else { text.folded() }.to_owned()) {
                let twice = fault!("the field `{}` is given twice", excerpt(&key));
                return self.play.inspect(|_| Err(twice));
            }
            fields.push((if is_letter { Text::exact(&key) } else { text }, value));
        }
        Ok(fields.into_iter().collect())
    }

    fn field(&mut self, text: &str, depth: u64) -> Result<(String, Value), Error> {
        let parts = split(text, ':').unwrap_or_default();
        let key = parts.first().map_or("", |key| key.trim());
        let key = unquoted(key).or_else(|| is_word(key).then(|| key.to_owned()));
        let (Some(key), [_, value]) = (key, &*parts) else {
            let amiss = fault!(
                "`{}` is not a field of a record", excerpt(text.trim());
                "give each a name and a value, as in Record(cattle: 4, \"black sheep\": 1)"
            );
            return self.play.inspect(|_| Err(amiss));
        };
        Ok((key, self.value(value, depth)?))
    }

    /// Storing `nothing` removes a value, so that must be asked for by name.
    fn expression(&mut self, text: &str) -> Result<Value, Error> {
        self.play.with_expression(text, |machine, expr| {
            self.vocabulary.check(machine, expr)?;
            if matches!(expr.node, Node::Compare(Comparison::Equal, _)) {
                return Err(fault!(
                    "`{}` is a comparison, and would store true or false", excerpt(text);
                    "type only the new value, with no name and no `=`"
                ));
            }
            match machine.eval(expr)? {
                Value::Nothing => {
                    Err(fault!("`{}` has no value now", excerpt(text); "{TO_REMOVE}"))
                }
                value => Ok(value),
            }
        })
    }
}

const TO_REMOVE: &str = "to remove what is stored, type `nothing`";

/// `None` if it is a list, a record or an expression.
fn plain(machine: &Machine, text: &str) -> Outcome<Option<Value>> {
    if text.is_empty() {
        return Err(fault!("a value is missing here"; "{TO_REMOVE}"));
    }
    let is_numeral = text
        .trim_start_matches('-')
        .starts_with(|c: char| c.is_ascii_digit());
    let value = if let Some(number) = text.parse().ok().filter(|_| is_numeral) {
        if !f64::is_finite(number) {
            return Err(fault!("`{}` is too large a number", excerpt(text)));
        }
        HostValue::Number(number)
    } else if let Some(text) = unquoted(text) {
        HostValue::Text(text)
    } else if let Some(id) = text.strip_prefix('@') {
        let id = unquoted(id).unwrap_or_else(|| id.to_owned());
        match id.strip_prefix(SCRIPT_MARK) {
            Some(key) => HostValue::Script(key.to_owned()),
            None => HostValue::Entity(id),
        }
    } else {
        return Ok(named(machine, text));
    };
    host_values::taken_from_host(machine, &value).map(Some)
}

/// What stands between the commas, if the text is one call from end to end.
fn parts_within<'t>(opening: &str, text: &'t str) -> Option<Vec<&'t str>> {
    let inside = text.strip_prefix(opening)?.strip_suffix(')')?;
    let mut parts = split(inside, ',')?;
    parts.pop_if(|last| last.trim().is_empty());
    Some(parts)
}

/// Splits outside quotes and brackets. `None` if a bracket is closed that was not opened.
fn split(text: &str, separator: char) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            '"' => is_quoted = !is_quoted,
            '\\' => _ = chars.next(),
            _ if is_quoted => {}
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.checked_sub(1)?,
            _ if c == separator && depth == 0 => {
                parts.push(&text[start..at]);
                start = at + c.len_utf8();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    Some(parts)
}
