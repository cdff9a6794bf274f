//! `LIST where CONDITION`.

use std::sync::Arc;

use super::Machine;
use crate::base::{Entity, List, Name, Outcome, Value};
use crate::compile::{Expr, Key, Node};
use crate::interpreter::eval;
use crate::interpreter::values;
use crate::world::PAGE_ROWS;

pub(super) fn filter(machine: &mut Machine, source: &Expr, filters: &[Expr]) -> Outcome<Value> {
    let value = machine.eval(source)?;
    let mut list = values::list_in(machine, value, source.span, "`where`")?;
    for filter in filters {
        machine.visit(list.len())?;
        list = match filter_by_columns(machine, &list, filter) {
            Some(kept) => kept.into(),
            None => filter_one_by_one(machine, &list, filter)?.into(),
        };
    }
    Ok(machine.world.living(&Value::List(list)))
}

fn filter_one_by_one(machine: &mut Machine, list: &List, filter: &Expr) -> Outcome<List> {
    let mut kept = Vec::new();
    for element in list.iter() {
        machine.count_items_searched()?;
        if eval::with_it(machine, element.clone(), |machine| machine.holds(filter))? {
            kept.push(element.clone());
        }
    }
    Ok(List::of_distinct(kept))
}

/// The same result straight from the columns, if the filter only compares stored whole numbers
/// of entities of one kind, and the list is a fair share of that kind.
fn filter_by_columns(machine: &Machine, list: &Arc<List>, filter: &Expr) -> Option<List> {
    let first = list
        .first()?
        .as_entity()
        .filter(|_| !machine.host.tracer.is_on)?;
    let (rows, is_every_row) = machine.world.rows_of_kind(first, list);
    let mut passing =
        (rows <= list.len() * PAGE_ROWS).then(|| vec![u32::MAX; rows.div_ceil(PAGE_ROWS)])?;
    for term in filter.terms() {
        let (subject, test) = term.as_whole_test(|bound| eval::whole_at_hand(machine, bound))?;
        machine
            .world
            .column(first, stored_property_of_it(machine, subject)?)?
            .narrow(test, &mut passing)?;
    }
    let mut kept = Vec::with_capacity(passing.iter().map(|page| page.count_ones() as usize).sum());
    if is_every_row {
        for (start, mut page) in (0..).step_by(PAGE_ROWS).zip(passing) {
            while page != 0 {
                kept.push(Entity {
                    row: start + page.trailing_zeros(),
                    ..first
                });
                page &= page - 1;
            }
        }
        while kept.pop_if(|last| last.row as usize >= rows).is_some() {}
    } else {
        for item in list.iter() {
            let entity = item
                .as_entity()
                .filter(|entity| entity.table == first.table)?;
            let is_passing = passing.get(entity.row as usize / PAGE_ROWS)?
                >> (entity.row as usize % PAGE_ROWS)
                & 1
                == 1;
            kept.extend(is_passing.then_some(entity));
        }
    }
    Some(List::of_entities(kept))
}

fn stored_property_of_it(machine: &Machine, expr: &Expr) -> Option<Name> {
    match &expr.node {
        Node::Path(root, keys) if let (Node::It, [Key::Named(key)]) = (&root.node, &**keys) => {
            Some(key.name).filter(|&name| machine.rules.is_stored(name))
        }
        _ => None,
    }
}
