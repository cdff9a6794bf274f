//! Puts a builder's edits into the text of world files, and leaves their comments and layout alone.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike};
use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::{Change, Edit, timetable_text};
use crate::base::{HostValue, Map, fold, same_name};
use crate::things::prop_id;

/// Applies the edits to the starting world's files, of which there must be one. Returns the ids
/// that no file has.
pub(crate) fn apply(documents: &mut [DocumentMut], edits: &[Edit]) -> Vec<String> {
    let mut missing: Vec<String> = edits
        .iter()
        .filter(|edit| apply_one(documents, edit).is_none())
        .map(|edit| edit.id.clone())
        .collect();
    missing.dedup();
    missing
}

fn apply_one(documents: &mut [DocumentMut], edit: &Edit) -> Option<()> {
    if let Some(document) = documents.iter().rposition(|document| {
        key_in(document.as_table(), &edit.kind)
            .and_then(|kind| key_in(document[&kind].as_table_like()?, &edit.id))
            .is_some()
    }) {
        let members = child(documents[document].as_table_mut(), &edit.kind)?;
        match &edit.change {
            Change::Include { key, value } => include(child(members, &edit.id)?, key, value),
            Change::SetField { key, field, value } => {
                set_field(child(members, &edit.id)?, key, field, value)
            }
            Change::SetHour(hour) => timetable_text::set_hour(child(members, &edit.id)?, hour),
            Change::Set(key, value) => set(child(members, &edit.id)?, key, value),
            Change::Remove => drop(members.remove(&key_in(members, &edit.id)?)),
            Change::Add => {}
        }
        return Some(());
    }
    match (&edit.listing, &edit.change) {
        (Some(listing), _) => edit_prop(documents, edit, listing),
        (None, Change::Add) => {
            let document = documents
                .iter()
                .rposition(|document| key_in(document.as_table(), &edit.kind).is_some())
                .unwrap_or_default();
            let top = documents.get_mut(document)?.as_table_mut();
            if key_in(top, &edit.kind).is_none() {
                let mut members = Table::new();
                members.set_implicit(true);
                top.insert(&edit.kind, members.into());
            }
            child(top, &edit.kind)?.insert(&edit.id, toml_edit::table());
            Some(())
        }
        _ => None,
    }
}

fn edit_prop(
    documents: &mut [DocumentMut],
    edit: &Edit,
    (place, type_name): &(String, String),
) -> Option<()> {
    let location = documents
        .iter_mut()
        .rev()
        .find_map(|document| child(child(document.as_table_mut(), "location")?, place))?;
    let key = key_in(location, "props").unwrap_or_else(|| "props".to_owned());
    let is_native = edit.id.starts_with(&format!("{place}/"));
    let is_listed = location.get(&key).is_some_and(|props| {
        ids_of(props, place)
            .iter()
            .any(|id| same_name(id, &edit.id))
    });
    // One that a component gave is listed once it is changed, but one that play made or brought
    // never is.
    match edit.change {
        Change::Remove if !is_listed => return is_native.then_some(()),
        Change::Set(..) if !is_listed && !is_native => return None,
        _ => {}
    }
    let props = location
        .entry(&key)
        .or_insert(toml_edit::value(Array::new()));
    let mut ids = ids_of(props, place);
    let position = match ids.iter().position(|id| same_name(id, &edit.id)) {
        Some(position) => position,
        None => {
            push(
                props,
                InlineTable::from_iter([("type", type_name.as_str())]),
            );
            ids.push(edit.id.clone());
            ids.len() - 1
        }
    };
    match (&edit.change, &mut *props) {
        (Change::Set(key, value), props) => {
            set(props.get_mut(position)?.as_table_like_mut()?, key, value)
        }
        (Change::Remove, Item::ArrayOfTables(tables)) => {
            drop((tables.remove(position), ids.remove(position)))
        }
        (Change::Remove, Item::Value(toml_edit::Value::Array(array))) => {
            drop((remove(array, position), ids.remove(position)))
        }
        _ => {}
    }
    // Each prop keeps its id, which saves know it by.
    for (position, id) in ids.iter().enumerate() {
        if !same_name(&ids_of(props, place)[position], id) {
            let number = id
                .strip_prefix(place.as_str())
                .and_then(|rest| rest.rsplit_once('/')?.1.parse::<u32>().ok());
            set(
                props.get_mut(position)?.as_table_like_mut()?,
                "id",
                &number.map_or(id.as_str().into(), HostValue::from),
            );
        }
    }
    Some(())
}

/// The ids that the props of a list have when it is read.
fn ids_of(props: &Item, place: &str) -> Vec<String> {
    let mut numbers = Map::<String, u64>::default();
    let tables = (0..).map_while(|position: usize| props.get(position)?.as_table_like());
    let id_of = |table: &dyn TableLike| {
        let [type_name, id] = ["type", "id"].map(|key| table.get(&key_in(table, key)?));
        id.and_then(Item::as_str)
            .map(str::to_owned)
            .unwrap_or_else(|| {
                let type_name = type_name.and_then(Item::as_str).unwrap_or_default();
                let last = numbers.entry(fold(type_name).into_owned()).or_default();
                *last = id
                    .and_then(Item::as_integer)
                    .map_or(*last + 1, |number| number as u64);
                prop_id(place, type_name, *last)
            })
    };
    tables.map(id_of).collect()
}

/// Adds to a list of tables, however that is written.
pub(crate) fn push(props: &mut Item, table: InlineTable) {
    match props {
        Item::ArrayOfTables(tables) => tables.push(table.into_table()),
        Item::Value(toml_edit::Value::Array(array)) => append(array, table.into()),
        _ => {}
    }
}

/// A new element follows the layout of the last, and any comment after that stays with it.
fn append(array: &mut Array, new: toml_edit::Value) {
    let indent = array
        .iter()
        .filter_map(|element| {
            Some(
                element
                    .decor()
                    .prefix()?
                    .as_str()?
                    .rsplit_once('\n')?
                    .1
                    .to_owned(),
            )
        })
        .last();
    let indent = indent
        .or_else(|| (array.is_empty() && new.is_inline_table()).then(|| open_over_lines(array)));
    let Some(indent) = indent else {
        return array.push(new);
    };
    let mut ending = array.trailing().as_str().unwrap_or_default().to_owned();
    if let Some(last) = array.iter_mut().last() {
        ending.insert_str(0, suffix(last).unwrap_or_default());
        last.decor_mut().set_suffix("");
    }
    let (comments, closing) = ending.split_at(ending.rfind('\n').unwrap_or_default());
    array.push_formatted(new.decorated(format!("{comments}\n{indent}"), ""));
    array.set_trailing(closing);
}

/// Lays an empty list out with one element a line, and gives their indent.
fn open_over_lines(array: &mut Array) -> String {
    array.set_trailing_comma(true);
    if !array
        .trailing()
        .as_str()
        .is_some_and(|ending| ending.contains('\n'))
    {
        array.set_trailing("\n");
    }
    "  ".to_owned()
}

/// The comments before an element may be about the one above it, so they stay.
pub(super) fn remove(array: &mut Array, position: usize) {
    let before = array
        .remove(position)
        .decor()
        .prefix()
        .and_then(|prefix| prefix.as_str())
        .unwrap_or_default()
        .to_owned();
    let (comments, line_start) = before.split_at(before.rfind('\n').unwrap_or_default());
    // One that followed the element keeps its line, and does not join the line above.
    let joined = |after: &str| match after.trim_start_matches([' ', '\t']) {
        comment if comment.starts_with('#') => format!("{comments}{line_start}{comment}"),
        _ => format!("{comments}{after}"),
    };
    match array.get_mut(position) {
        Some(next) => {
            let own = next
                .decor()
                .prefix()
                .and_then(|prefix| prefix.as_str())
                .unwrap_or_default();
            let prefix = if own.contains('\n') {
                joined(own)
            } else {
                before.clone()
            };
            next.decor_mut().set_prefix(prefix);
        }
        None => {
            let own = array.trailing().as_str().unwrap_or_default();
            array.set_trailing(
                joined(own)
                    + if comments.is_empty() || own.contains('\n') {
                        ""
                    } else {
                        "\n"
                    },
            );
        }
    }
}

pub(crate) fn set(table: &mut dyn TableLike, key: &str, value: &HostValue) {
    let key = key_in(table, key).unwrap_or_else(|| key.to_owned());
    match (to_toml(value), table.get_mut(&key)) {
        (None, _) => {
            let ending = table
                .remove(&key)
                .and_then(|old| Some(suffix(old.as_value()?)? == " "));
            let last = table
                .iter_mut()
                .filter_map(|(_, item)| item.as_value_mut())
                .last();
            if let Some(last) =
                last.filter(|last| ending == Some(true) && suffix(last).is_none_or(str::is_empty))
            {
                last.decor_mut().set_suffix(" ");
            }
        }
        (Some(mut new), Some(Item::Value(old))) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (Some(new), _) => {
            // In an inline table the space before `}` belongs to the last value.
            if let Some(last) = table
                .iter_mut()
                .filter_map(|(_, item)| item.as_value_mut())
                .last()
                .filter(|last| suffix(last) == Some(" "))
            {
                last.decor_mut().set_suffix("");
            }
            table.insert(&key, new.into());
        }
    }
}

fn include(table: &mut dyn TableLike, key: &str, value: &HostValue) {
    let key = key_in(table, key).unwrap_or_else(|| key.to_owned());
    let Some(list) = table.get_mut(&key).and_then(Item::as_array_mut) else {
        return set(table, &key, &HostValue::List(vec![value.clone()]));
    };
    let Some(new) = to_toml(value) else { return };
    let is_listed = list.iter().any(|old| {
        old.as_str()
            .zip(new.as_str())
            .is_some_and(|(old, new)| same_name(old, new))
    });
    if !is_listed {
        append(list, new);
    }
}

fn set_field(table: &mut dyn TableLike, key: &str, field: &str, value: &HostValue) {
    if child(table, key).is_none() {
        set(table, key, &HostValue::Record(Default::default()));
    }
    let Some(record) = child(table, key) else {
        return;
    };
    set(record, field, value);
    if record.is_empty() {
        set(table, key, &HostValue::Nothing);
    }
}

fn suffix(value: &toml_edit::Value) -> Option<&str> {
    value.decor().suffix()?.as_str()
}

pub(crate) fn to_toml(value: &HostValue) -> Option<toml_edit::Value> {
    Some(match value {
        HostValue::Bool(truth) => (*truth).into(),
        HostValue::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            (*number as i64).into()
        }
        HostValue::Number(number) => (*number).into(),
        HostValue::List(items) => items.iter().filter_map(to_toml).collect(),
        HostValue::Record(fields) => fields
            .iter()
            .filter_map(|(key, field)| Some((key.as_str(), to_toml(field)?)))
            .collect(),
        // Left to itself, `toml_edit` spreads a text with line breaks over several lines.
        marked => TomlStringBuilder::new(&marked.to_marked()?)
            .as_basic()
            .to_toml_value()
            .parse()
            .ok()?,
    })
}

pub(crate) fn key_in(table: &dyn TableLike, wanted: &str) -> Option<String> {
    table
        .iter()
        .map(|(key, _)| key)
        .find(|key| same_name(key, wanted))
        .map(str::to_owned)
}

pub(crate) fn child<'t>(table: &'t mut dyn TableLike, key: &str) -> Option<&'t mut dyn TableLike> {
    table.get_mut(&key_in(table, key)?)?.as_table_like_mut()
}
