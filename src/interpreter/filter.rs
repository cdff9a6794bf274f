//! `LIST where CONDITION`.

use super::Machine;
use crate::base::{List, Name, Outcome, Value};
use crate::compile::{Expr, Key, Node};
use crate::syntax::ast::Comparison;
use crate::world::Column;

/// A term of the form `it.property < number`, whose number is the same for every element.
struct ColumnTest {
    property: Name,
    /// Whether it holds for a value below, at and above the bound.
    holds: [bool; 3],
    bound: i64,
}

impl Machine<'_> {
    pub(super) fn filter(&mut self, source: &Expr, filters: &[Expr]) -> Outcome<Value> {
        let value = self.eval(source)?;
        let mut list = self.list_in(value, source.span, "`where`")?;
        for filter in filters {
            self.visit(list.len())?;
            let kept = match self.filter_by_columns(&list, filter) {
                Some(kept) => kept,
                None => self.filter_one_by_one(&list, filter)?,
            };
            list = List::of_distinct(kept).into();
        }
        Ok(self.world.living(&Value::List(list)))
    }

    fn filter_one_by_one(&mut self, list: &List, filter: &Expr) -> Outcome<Vec<Value>> {
        let mut kept = Vec::new();
        for element in list.iter() {
            self.count_sifting()?;
            if self.with_it(element.clone(), |machine| machine.holds(filter))? {
                kept.push(element.clone());
            }
        }
        Ok(kept)
    }

    /// The same result straight from the columns, if the filter only compares stored whole numbers
    /// of entities of one kind.
    fn filter_by_columns(&self, list: &List, filter: &Expr) -> Option<Vec<Value>> {
        let first = list.first()?.as_entity().filter(|_| !self.host.is_tracing)?;
        let terms = if let Node::And(terms) = &filter.node { terms } else { std::slice::from_ref(filter) };
        let mut rows: Vec<u32> = list
            .iter()
            .map(|item| Some(item.as_entity().filter(|entity| entity.table == first.table)?.row))
            .collect::<Option<_>>()?;
        for term in terms {
            let test = self.column_test(term)?;
            test.keep_rows(self.world.column(first, test.property)?, &mut rows)?;
        }
        Some(rows.into_iter().map(|row| Value::Entity(crate::base::Entity { row, ..first })).collect())
    }

    fn column_test(&self, term: &Expr) -> Option<ColumnTest> {
        let stored_property = |side: &Expr| match &side.node {
            Node::Path(root, keys) => match (&root.node, &**keys) {
                (Node::It, [Key::Named(key)]) if self.is_stored(key.name) => Some(key.name),
                _ => None,
            },
            _ => None,
        };
        let (comparison, property, bound) = match &term.node {
            Node::Compare(comparison, sides) => {
                (*comparison, stored_property(&sides[0])?, self.whole_at_hand(&sides[1])?)
            }
            Node::Not(inner) => (Comparison::Equal, stored_property(inner)?, 0),
            _ => (Comparison::Unequal, stored_property(term)?, 0),
        };
        let [below, at, above] = [-1, 0, 1].map(|side: i8| comparison.decides(side.cmp(&0)));
        Some(ColumnTest { property, holds: [below?, at?, above?], bound })
    }
}

impl ColumnTest {
    /// It writes every row and advances by the result, since a branch here would often be mispredicted.
    fn keep_rows(&self, column: &Column, rows: &mut Vec<u32>) -> Option<()> {
        let mut kept = 0;
        for index in 0..rows.len() {
            let row = rows[index];
            let side = column.get(row).as_whole()?.cmp(&self.bound) as isize + 1;
            rows[kept] = row;
            kept += usize::from(self.holds[side as usize]);
        }
        rows.truncate(kept);
        Some(())
    }
}
