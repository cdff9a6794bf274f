//! `LIST where CONDITION`.

use std::sync::Arc;

use super::Machine;
use crate::base::{List, Name};
use crate::compile::{Expr, Key, Node};
use crate::interpreter::eval;

/// The same result straight from the columns, if the filter only compares stored whole numbers of entities of one kind.
pub(super) fn filter_by_columns(
    machine: &Machine,
    list: &Arc<List>,
    filter: &Expr,
) -> Option<List> {
    let first = list.first()?.as_entity()?;
    if machine.is_tracing() {
        return None;
    }
    let mut tests = Vec::new();
    for term in filter.terms() {
        let (subject, test) = term.as_whole_test(|bound| eval::whole_at_hand(machine, bound))?;
        let property = stored_property_of_it(machine, subject)?;
        tests.push((machine.world.column(first, property)?, test));
    }
    machine.world.select(list, &tests)
}

fn stored_property_of_it(machine: &Machine, expr: &Expr) -> Option<Name> {
    match &expr.node {
        Node::Path(root, keys) if let (Node::It, [Key::Named(key)]) = (&root.node, &**keys) => {
            Some(key.name).filter(|&name| machine.rules.is_stored(name))
        }
        _ => None,
    }
}
