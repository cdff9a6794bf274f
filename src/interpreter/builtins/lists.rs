//! Built-ins that make, count, order and pick from lists.

use std::cmp::Ordering;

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
        builtin!(List("value…") NONE as MakesList, "A list of the values given, but for `nothing` and an entity given twice.",
            "List(1, 2, 3)" => "1, 2 and 3", |machine, given| operators::bounded(machine, given.values.iter().cloned().collect::<List>().into())),
        builtin!(Range("first", "last") NONE, "The whole numbers from one to the other, both included.",
            "Range(2, 4)" => "2, 3 and 4", range),
        builtin!(Count("list") NONE, "How many elements a list has, or fields a record.",
            "Count(All('person))" => "2", count),
        builtin!(First("list") NONE, "The first element.",
            "First(All('person))" => "Asa", |machine, given| Ok(given.list(machine, 0)?.first().cloned().into())),
        builtin!(RandomElement("list") ROLLS, "One element, at random.",
            "RandomElement(All('clan))" => "Elk", random_element),
        builtin!(Shuffle("list") ROLLS, "The same elements in a random order.",
            "Sum(Shuffle(Range(1, 4)))" => "10", shuffle),
        builtin!(Sum("list", "property?") READS_WORLD as Sums, "The total of a property, or of the elements themselves.",
            "Sum(All('person), 'lore)" => "7", sum),
        builtin!(Best("list", "property?") READS_WORLD, "The element with the highest value of a property; the first on a tie.",
            "Best(All('person), 'lore)" => "Orm", |machine, given| pick(machine, given, Ordering::Greater)),
        builtin!(WhoHasHighestSkill("list", "property") READS_WORLD, "The same as `Best`.",
            "WhoHasHighestSkill(All('person), 'lore)" => "Orm", |machine, given| pick(machine, given, Ordering::Greater)),
        builtin!(Worst("list", "property?") READS_WORLD, "The element with the lowest value of a property; the first on a tie.",
            "Worst(All('person), 'lore)" => "Asa", |machine, given| pick(machine, given, Ordering::Less)),
        builtin!(SortBy("list", "property?") READS_WORLD, "The elements from lowest to highest; equal ones keep their order.",
            "SortBy(All('person), 'age)" => "Orm and Asa", sort_by),
        builtin!(Record() NONE, "An empty record.",
            "Count(Record)" => "0", |_, _| Ok(Record::default().into())),
        builtin!(Keys("record") NONE, "The names of a record's fields, in the order they were first stored.",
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

/// The same straight from a column, for entities of one kind whose property is a stored whole number.
fn extreme_in_column<'l>(
    machine: &Machine,
    list: &'l [Value],
    property: Name,
    direction: Ordering,
) -> Option<&'l Value> {
    let first = list
        .first()?
        .as_entity()
        .filter(|_| !machine.host.tracer.is_on && machine.rules.is_stored(property))?;
    let (column, mut best) = (machine.world.column(first, property)?, (i64::MIN, None));
    for item in list {
        let score = i64::from(
            column.small(
                item.as_entity()
                    .filter(|entity| entity.table == first.table)?
                    .row,
            )?,
        ) * direction as i64;
        if score > best.0 {
            best = (score, Some(item));
        }
    }
    best.1
}

/// A stable sort by a property, with the lowest first or last.
pub(crate) fn sorted(
    machine: &mut Machine,
    list: &[Value],
    property: Option<Name>,
    is_descending: bool,
) -> Outcome<Vec<Value>> {
    machine.visit(list.len() * list.len().max(2).ilog2() as usize)?;
    let mut scored = list
        .iter()
        .map(|element| Ok((score(machine, element, property)?, element)))
        .collect::<Outcome<Vec<_>>>()?;
    // If all can be ordered against one that is not `nothing`, all can against each other.
    if let Some((sample, _)) = scored.iter().find(|(score, _)| !score.is_nothing()) {
        scored
            .iter()
            .try_for_each(|(score, _)| operators::order(machine, sample, score).map(drop))?;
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

fn range(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let (first, last) = (given.whole(machine, 0)?, given.whole(machine, 1)?);
    let length = (last - first + 1).max(0) as u64;
    machine.limits.check(Limit::ValueSize, length)?;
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
    let (list, property) = (given.list(machine, 0)?, optional_property(machine, given)?);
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
    let (list, property) = (given.list(machine, 0)?, optional_property(machine, given)?);
    extreme(machine, list, property, direction)
}

fn sort_by(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let (list, property) = (given.list(machine, 0)?, optional_property(machine, given)?);
    Ok(List::of_distinct(sorted(machine, list, property, false)?).into())
}

fn keys(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let keys: List = match given.get(0) {
        Value::Record(record) => record.keys().collect(),
        Value::Nothing => List::default(),
        _ => return Err(given.mistyped(machine, 0, "a record")),
    };
    machine.visit(keys.len()).map(|()| keys.into())
}
