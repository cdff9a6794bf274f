//! Reads the values of a world file.

use super::PART_MARK;
use super::read::WorldReader;
use crate::base::toml_input::{Item, Raw};
use crate::base::{
    Entity, HostValue, Limit, List, MAX_WHOLE, Outcome, Record, ScriptId, Set, Span, Text, Value,
    bail, excerpt, fault, with_stack,
};

impl<'a> WorldReader<'a> {
    pub fn value(&mut self, item: Item<'a>) -> Outcome<Value> {
        let value = self.nested_value(item, 1)?;
        // Play can come by a longer list through `All`, and its save must open.
        let size = if self.saved.has_begun {
            0
        } else {
            value
                .size()
                .saturating_sub(value.summary().is_some().into())
        };
        self.program
            .settings
            .limits
            .check(Limit::ValueSize, size)
            .map(|()| value)
            .map_err(|fault| fault.at(item.span()))
    }

    pub fn entity(&self, id: &str, at: Span) -> Outcome<Entity> {
        self.find(id).ok_or_else(|| {
            let listed = self.tables.entities.keys().zip(&self.entities);
            let candidates = listed
                .filter_map(|(id, made)| made.map(|_| id))
                .take(if self.faults.has_few() { 10_000 } else { 0 });
            let dangling =
                fault!(at => "\"@{}\" refers to nothing: no entity has that id", excerpt(id));
            dangling
                .suggest(id, candidates)
                .hint("add the entity; for a text that starts with @, double it: \"@@\"")
        })
    }

    /// A script that a save names, or a warning if it is gone and not `retired`.
    pub fn script(&mut self, name: &str, at: Span, what_is_lost: &str) -> Option<ScriptId> {
        let name = self.renames.apply(name);
        let script = self.program.script_with_key(name);
        if script.is_none() && !self.program.is_retired(name) {
            let gone = fault!(
                at =>
                "the game has no script `{}` any more, so {what_is_lost} is dropped", excerpt(name);
                "if it has a new name, declare `renamed OLD to NEW`; if it is gone for good, \
                 `retired NAME`"
            );
            self.faults.push(gone.warning("script-gone"));
        }
        script
    }

    fn nested_value(&mut self, item: Item<'a>, depth: u64) -> Outcome<Value> {
        let deeper =
            |reader: &mut Self, inner| with_stack(|| reader.nested_value(inner, depth + 1));
        if matches!(item.raw(), Raw::List(_) | Raw::Table(_)) {
            // Settling and furnishing put whatever `zones` or `furnished` held into a list, which
            // adds a level.
            let counted = depth - u64::from(self.saved.has_begun);
            self.program
                .settings
                .limits
                .check(Limit::ValueDepth, counted)
                .map_err(|fault| fault.at(item.span()))?;
        }
        Ok(match item.raw() {
            Raw::Truth(truth) => Value::Bool(*truth),
            Raw::Whole(_) => Value::Whole(item.whole(-MAX_WHOLE..=MAX_WHOLE).map_err(|fault| {
                fault.hint("a larger one would lose digits; add `.0`, or put it in quotes")
            })?),
            Raw::Real(real) => {
                Value::number(*real).ok_or_else(|| item.must_be("a finite number"))?
            }
            Raw::Date => {
                bail!(
                    item.span() =>
                    "a world holds no dates or times of day";
                    "put it in quotes to keep it as text"
                )
            }
            Raw::Text(string) => match string.strip_prefix(PART_MARK) {
                Some(number) => {
                    let part = number
                        .parse()
                        .ok()
                        .and_then(|number: usize| self.parts.get_mut(number)?.take());
                    let part = part.filter(|part| !part.raw().is_text()).ok_or_else(
                        || fault!(item.span() => "this part of a value is missing from [engine]"),
                    )?;
                    return self.nested_value(part, depth);
                }
                None => self.marked(string, item.span())?,
            },
            Raw::List(_) => item
                .items()?
                .map(|inner| deeper(self, inner))
                .collect::<Outcome<List>>()?
                .into(),
            Raw::Table(_) => keyed(item)?
                .into_iter()
                .map(|(key, field)| Ok((key, deeper(self, field)?)))
                .collect::<Outcome<Record>>()?
                .into(),
        })
    }

    fn marked(&mut self, string: &str, at: Span) -> Outcome<Value> {
        // A stray space in a hand-written reference would otherwise make a text of it.
        let is_reference = |id: &str| !self.saved.has_begun && self.find(id).is_some();
        let string = if string.trim().strip_prefix('@').is_some_and(is_reference) {
            string.trim()
        } else {
            string
        };
        Ok(match HostValue::from_marked(string) {
            HostValue::Script(name) => self.script(&name, at, "this mention of it").into(),
            HostValue::Entity(id)
                if let Some(script) = self
                    .program
                    .script_with_key(&id)
                    .filter(|_| self.find(&id).is_none()) =>
            {
                script.into()
            }
            HostValue::Entity(id) => self.entity(&id, at)?.into(),
            HostValue::Text(text) => text.into(),
            _ => Value::Nothing,
        })
    }
}

/// A record's fields. Keys that are single characters may differ only in case, as in a grid's
/// legend.
fn keyed(table: Item) -> Outcome<Vec<(Text, Item)>> {
    let twice = match table.entries() {
        Ok(entries) => {
            return Ok(entries
                .into_iter()
                .map(|entry| (entry.key.into(), entry))
                .collect());
        }
        Err(twice) => twice,
    };
    let key = |key: &str| {
        if key.chars().count() == 1 {
            Text::exact(key)
        } else {
            key.into()
        }
    };
    let fields: Vec<_> = table
        .exact_entries()?
        .map(|entry| (key(entry.key), entry))
        .collect();
    if fields.iter().map(|(key, _)| key).collect::<Set<_>>().len() < fields.len() {
        Err(twice)
    } else {
        Ok(fields)
    }
}
