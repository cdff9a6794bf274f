//! Built-ins that make, count, order and pick from lists.

use std::cmp::Ordering;

use super::Shortcut;
use crate::base::{Limit, List, Name, Outcome, Record, Value, bail};
use crate::interpreter::operators;
use crate::interpreter::properties;
use crate::interpreter::values;
use crate::interpreter::{Arguments, Group, Machine, builtin, finite};
use crate::world::Stream;

pub(super) const GROUP: Group = Group {
    title: "Lists and records",
    builtins: &[
        builtin!(All("kind") READS_WORLD, "Every entity of a kind, in order of creation.",
            "All('person)" => "Asa and Orm", all),
        builtin!(List("value…") NONE as MakesList, "A list of the values given, but for \
            `nothing` and an entity given twice.",
            "List(1, 2, 3)" => "1, 2 and 3", list_of),
        builtin!(Range("first", "last") NONE, "The whole numbers from one to the other, both \
            included.",
            "Range(2, 4)" => "2, 3 and 4", range),
        builtin!(Count("list") NONE as Counts, "How many elements a list has, or fields a record.",
            "Count(All('person))" => "2", count).with_shortcut(Shortcut::Count),
        builtin!(First("list") NONE, "The first element.",
            "First(All('person))" => "Asa", |machine, given| Ok(given.list(machine, 0)?.first().cloned().into())).with_shortcut(Shortcut::First),
        builtin!(RandomElement("list") ROLLS, "One element, at random.",
            "RandomElement(All('clan))" => "Elk", random_element),
        builtin!(Shuffle("list") ROLLS, "The same elements in a random order.",
            "Sum(Shuffle(Range(1, 4)))" => "10", shuffle),
        builtin!(Sum("list", "property?") READS_WORLD as Sums, "The total of a property, or of \
            the elements themselves.",
            "Sum(All('person), 'lore)" => "7", sum),
        builtin!(Best("list", "property?") READS_WORLD, "The element with the highest value of a \
            property; the first on a tie.",
            "Best(All('person), 'lore)" => "Orm", |machine, given| pick(machine, given, Ordering::Greater)),
        builtin!(WhoHasHighestSkill("list", "property") READS_WORLD, "The same as `Best`.",
            "WhoHasHighestSkill(All('person), 'lore)" => "Orm", |machine, given| pick(machine, given, Ordering::Greater)),
        builtin!(Worst("list", "property?") READS_WORLD, "The element with the lowest value of a \
            property; the first on a tie.",
            "Worst(All('person), 'lore)" => "Asa", |machine, given| pick(machine, given, Ordering::Less)),
        builtin!(SortBy("list", "property?", "order?") READS_WORLD, "The elements from lowest to \
            highest, or with `'descending` from highest to lowest; equal ones keep their order. \
            With `nothing` for the property, they are compared themselves.",
            "SortBy(All('person), 'age)" => "Orm and Asa", sort_by),
        builtin!(Record() NONE, "An empty record.",
            "Count(Record)" => "0", empty_record),
        builtin!(Keys("record") NONE, "The names of a record's fields, in the order they were \
            first stored.",
            "Keys(elk.herds)" => "cattle and sheep", keys),
    ],
};

/// The first element whose property, or which itself, is not passed in one direction by any other.
pub(crate) fn extreme(
    machine: &mut Machine,
    list: &[Value],
    property: Option<Name>,
    direction: Ordering,
) -> Outcome<Value> {
    machine.visit(list.len())?;
    if let Some(best) =
        property.and_then(|property| extreme_in_column(machine, list, property, direction))
    {
        return Ok(best.clone());
    }
    let mut best: Option<(&Value, Value)> = None;
    for element in list {
        let score = score(machine, element, property)?;
        let order = match (&score, &best) {
            (Value::Whole(score), Some((_, Value::Whole(best)))) => score.cmp(best),
            (_, Some((_, best))) => operators::order(machine, &score, best)?,
            (_, None) => direction,
        };
        if order == direction {
            best = Some((element, score));
        }
    }
    Ok(best.map(|(element, _)| element.clone()).into())
}

/// The same straight from a column, for entities of one kind whose property is a stored whole
/// number.
fn extreme_in_column<'l>(
    machine: &Machine,
    list: &'l [Value],
    property: Name,
    direction: Ordering,
) -> Option<&'l Value> {
    let score_of = column_scores(machine, list, property)?;
    let mut best = None;
    let mut best_score = i64::MIN;
    for item in list {
        let score = score_of(item)? * direction as i64;
        if score > best_score {
            best = Some(item);
            best_score = score;
        }
    }
    best
}

/// Reads a stored property of the entities that are of the first one's kind, where it is a small
/// whole number.
#[inline]
fn column_scores<'m>(
    machine: &'m Machine,
    list: &[Value],
    property: Name,
) -> Option<impl Fn(&Value) -> Option<i64> + use<'m>> {
    let first = list.first()?.as_entity()?;
    if machine.is_tracing() || !machine.rules.is_stored(property) {
        return None;
    }
    let column = machine.world.column(first, property)?;
    Some(move |item: &Value| {
        let entity = item
            .as_entity()
            .filter(|entity| entity.table == first.table)?;
        column.small(entity.row).map(i64::from)
    })
}

/// `sorted`, if each element or its stored property is a small whole number.
fn sorted_as_numbers(
    list: &[Value],
    is_descending: bool,
    score_of: impl Fn(&Value) -> Option<i64>,
) -> Option<Vec<Value>> {
    // With the score above the position in one number, a plain sort of numbers is stable.
    let mut keys = Vec::with_capacity(list.len());
    for (position, item) in list.iter().enumerate() {
        let score = i32::try_from(score_of(item)?).ok()?;
        let rank = if is_descending { !score } else { score };
        keys.push(i64::from(rank) << 32 | position as i64);
    }
    keys.sort_unstable();
    Some(
        keys.iter()
            .map(|&key| list[key as u32 as usize].clone())
            .collect(),
    )
}

/// A stable sort by a property, with the lowest first or last.
pub(crate) fn sorted(
    machine: &mut Machine,
    list: &[Value],
    property: Option<Name>,
    is_descending: bool,
) -> Outcome<Vec<Value>> {
    machine.visit(list.len() * list.len().max(2).ilog2() as usize)?;
    let as_numbers = match property {
        Some(property) => column_scores(machine, list, property)
            .and_then(|score_of| sorted_as_numbers(list, is_descending, score_of)),
        None => sorted_as_numbers(list, is_descending, Value::as_whole),
    };
    if let Some(sorted) = as_numbers {
        return Ok(sorted);
    }
    let mut scored = list
        .iter()
        .map(|element| Ok((score(machine, element, property)?, element)))
        .collect::<Outcome<Vec<_>>>()?;
    // If all can be ordered against one that is not `nothing`, all can against each other.
    if let Some((sample, _)) = scored.iter().find(|(score, _)| !score.is_nothing()) {
        for (score, _) in &scored {
            operators::order(machine, sample, score).map(drop)?;
        }
    }
    scored.sort_by(|(a, _), (b, _)| {
        if is_descending {
            operators::order(machine, b, a)
        } else {
            operators::order(machine, a, b)
        }
        .unwrap_or(Ordering::Equal)
    });
    Ok(scored
        .into_iter()
        .map(|(_, element)| element.clone())
        .collect())
}

#[inline]
fn score(machine: &mut Machine, element: &Value, property: Option<Name>) -> Outcome<Value> {
    property.map_or_else(
        || Ok(element.clone()),
        |property| properties::measure(machine, element, property),
    )
}

fn optional_property(machine: &mut Machine, given: &Arguments) -> Outcome<Option<Name>> {
    (given.values.len() > 1)
        .then(|| given.name(machine, 1))
        .transpose()
}

fn all(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let kind = given.name(machine, 0)?;
    let (all, visited) = machine.world.all(kind);
    machine.visit(visited).map(|()| Value::List(all))
}

fn list_of(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    machine.note_container(given.values.len());
    let list: List = given.values.iter().cloned().collect();
    operators::bounded(machine, list.into())
}

fn empty_record(machine: &mut Machine, _: &Arguments) -> Outcome<Value> {
    machine.note_container(0);
    Ok(Record::default().into())
}

fn range(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let first = given.whole(machine, 0)?;
    let last = given.whole(machine, 1)?;
    let length = (last - first + 1).max(0) as u64;
    machine.limits.check(Limit::ValueSize, length)?;
    machine.note_container(0);
    machine.visit(length as usize)?;
    Ok(List::of_distinct((first..=last).map(Value::Whole).collect()).into())
}

fn count(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    match given.get(0) {
        Value::Record(record) => Ok(Value::count(record.len())),
        _ => Ok(Value::count(given.list(machine, 0)?.len())),
    }
}

fn random_element(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let list = given.list(machine, 0)?;
    let index = (!list.is_empty()).then(|| {
        machine
            .world
            .dice()
            .below(Stream::Scripts, list.len() as u64)
    });
    Ok(index.map(|index| list[index as usize].clone()).into())
}

fn shuffle(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let mut items = given.list(machine, 0)?.to_vec();
    machine.visit(items.len())?;
    for last in (1..items.len()).rev() {
        items.swap(
            last,
            machine.world.dice().below(Stream::Scripts, last as u64 + 1) as usize,
        );
    }
    Ok(List::of_distinct(items).into())
}

fn sum(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let list = given.list(machine, 0)?;
    let property = optional_property(machine, given)?;
    machine.visit(list.len())?;
    let mut total = 0.0;
    for element in list {
        let score = score(machine, element, property)?;
        let Some(number) = score.as_number() else {
            bail!(
                "`Sum` adds numbers, but met {}",
                values::describe(machine, &score)
            )
        };
        total += number;
    }
    finite(total)
}

fn pick(machine: &mut Machine, given: &Arguments, direction: Ordering) -> Outcome<Value> {
    let list = given.list(machine, 0)?;
    let property = optional_property(machine, given)?;
    extreme(machine, list, property, direction)
}

fn sort_by(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let list = given.list(machine, 0)?;
    let has_order = given.values.len() > 2;
    let property = match given.get(1) {
        Value::Nothing if has_order => None,
        _ => optional_property(machine, given)?,
    };
    let is_descending = match given.get(2).as_text().map(|order| order.folded()) {
        Some("descending") => true,
        Some("ascending") => false,
        _ if has_order => return Err(given.mistyped(machine, 2, "'ascending or 'descending")),
        _ => false,
    };
    Ok(List::of_distinct(sorted(machine, list, property, is_descending)?).into())
}

fn keys(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let keys: List = match given.get(0) {
        Value::Record(record) => record.keys().collect(),
        Value::Nothing => List::default(),
        _ => return Err(given.mistyped(machine, 0, "a record")),
    };
    machine.visit(keys.len()).map(|()| keys.into())
}
