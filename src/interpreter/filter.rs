//! `LIST where CONDITION`.

use std::sync::Arc;

use super::Machine;
use crate::base::{Entity, List, Name, Outcome, Value};
use crate::compile::{Expr, Key, Node};
use crate::world::PAGE_ROWS;

impl Machine<'_> {
    pub(super) fn filter(&mut self, source: &Expr, filters: &[Expr]) -> Outcome<Value> {
        let value = self.eval(source)?;
        let mut list = self.list_in(value, source.span, "`where`")?;
        for filter in filters {
            self.visit(list.len())?;
            list = match self.filter_by_columns(&list, filter) {
                Some(kept) => kept.into(),
                None => self.filter_one_by_one(&list, filter)?.into(),
            };
        }
        Ok(self.world.living(&Value::List(list)))
    }

    fn filter_one_by_one(&mut self, list: &List, filter: &Expr) -> Outcome<List> {
        let mut kept = Vec::new();
        for element in list.iter() {
            self.count_items_searched()?;
            if self.with_it(element.clone(), |machine| machine.holds(filter))? {
                kept.push(element.clone());
            }
        }
        Ok(List::of_distinct(kept))
    }

    /// The same result straight from the columns, if the filter only compares stored whole numbers
    /// of entities of one kind, and the list is a fair share of that kind.
    fn filter_by_columns(&self, list: &Arc<List>, filter: &Expr) -> Option<List> {
        let first = list
            .first()?
            .as_entity()
            .filter(|_| !self.host.is_tracing)?;
        let (rows, is_every_row) = self.world.rows_of_kind(first, list);
        let mut passing =
            (rows <= list.len() * PAGE_ROWS).then(|| vec![u32::MAX; rows.div_ceil(PAGE_ROWS)])?;
        for term in filter.terms() {
            let (subject, test) = term.as_whole_test(|bound| self.whole_at_hand(bound))?;
            self.world
                .column(first, self.stored_property_of_it(subject)?)?
                .narrow(test, &mut passing)?;
        }
        let mut kept =
            Vec::with_capacity(passing.iter().map(|page| page.count_ones() as usize).sum());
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

    fn stored_property_of_it(&self, expr: &Expr) -> Option<Name> {
        match &expr.node {
            Node::Path(root, keys) if let (Node::It, [Key::Named(key)]) = (&root.node, &**keys) => {
                Some(key.name).filter(|&name| self.is_stored(name))
            }
            _ => None,
        }
    }
}
