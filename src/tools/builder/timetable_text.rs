//! Changes one hour of a timetable in a world file, and leaves the other hours as they are written.

use toml_edit::{Array, InlineTable, Item, TableLike, Value};

use super::Hour;
use super::world_files::{key_in, push, remove, set};
use crate::base::HostValue;

pub(super) fn set_hour(job: &mut dyn TableLike, new: &Hour) {
    let key = key_in(job, "timetable").unwrap_or_else(|| "timetable".to_owned());
    if job
        .get(&key)
        .is_none_or(|timetable| !timetable.is_array() && !timetable.is_array_of_tables())
    {
        set(job, &key, &HostValue::List(Vec::new()));
    }
    let Some(timetable) = job.get_mut(&key) else {
        return;
    };
    let hours = hours_of(timetable);
    let wanted = Some(new.moment as f64);
    let is_removal = new.to == HostValue::Nothing;
    // An entry that is changed in its place keeps its comments.
    let changed = hours
        .iter()
        .position(|hour| *hour == wanted)
        .filter(|_| !is_removal);
    for position in (0..hours.len()).rev() {
        if hours[position] == wanted && Some(position) != changed {
            remove_entry(timetable, position);
        }
    }
    if let Some(position) = changed {
        if let Some(entry) = timetable
            .get_mut(position)
            .and_then(Item::as_table_like_mut)
        {
            fill(entry, new);
        }
    } else if !is_removal {
        let mut entry = InlineTable::from_iter([("hour", new.moment / 60)]);
        if new.moment % 60 != 0 {
            entry.insert("minute", (new.moment % 60).into());
        }
        fill(&mut entry, new);
        add_entry(
            timetable,
            entry,
            hours.iter().position(|hour| *hour > wanted),
        );
    }
    if timetable.get(0).is_none() {
        set(job, &key, &HostValue::Nothing);
    }
}

/// The minute of the day of each entry, where it has one. One with a `when` counts as a little later,
/// so that it is left alone, and stays after the usual one.
fn hours_of(timetable: &Item) -> Vec<Option<f64>> {
    let hour_of = |entry: &Item| {
        let entry = entry.as_table_like()?;
        let number = |key| {
            let number = entry.get(&key_in(entry, key)?)?;
            number
                .as_float()
                .or(number.as_integer().map(|whole| whole as f64))
        };
        let delay = if key_in(entry, "when").is_some() {
            0.5
        } else {
            0.0
        };
        Some(number("hour")? * 60.0 + number("minute").unwrap_or_default() + delay)
    };
    (0..)
        .map_while(|position: usize| timetable.get(position))
        .map(hour_of)
        .collect()
}

fn fill(entry: &mut dyn TableLike, new: &Hour) {
    set(entry, "to", &new.to);
    set(entry, "says", &new.says);
}

fn remove_entry(timetable: &mut Item, position: usize) {
    match timetable {
        Item::ArrayOfTables(tables) => drop(tables.remove(position)),
        Item::Value(Value::Array(array)) => remove(array, position),
        _ => {}
    }
}

/// `later` is the position of the first entry with a later hour.
fn add_entry(timetable: &mut Item, entry: InlineTable, later: Option<usize>) {
    match (timetable.as_array_mut(), later) {
        (Some(array), Some(position)) => insert(array, position, entry),
        (Some(array), None) if array.is_empty() => array.push(entry),
        _ => push(timetable, entry),
    }
}

/// A comment at the end of the line above stays there, and those on lines of their own stay with
/// the next entry.
fn insert(array: &mut Array, position: usize, entry: InlineTable) {
    let Some(next) = array.get_mut(position) else {
        return;
    };
    let before = next
        .decor()
        .prefix()
        .and_then(|prefix| prefix.as_str())
        .unwrap_or_default()
        .to_owned();
    let prefix = if let (Some(first), Some(last)) = (before.find('\n'), before.rfind('\n')) {
        next.decor_mut().set_prefix(&before[first..]);
        format!("{}{}", &before[..first], &before[last..])
    } else {
        next.decor_mut().set_prefix(" ");
        if position > 0 { " ".to_owned() } else { before }
    };
    array.insert_formatted(position, Value::from(entry).decorated(prefix, ""));
}
