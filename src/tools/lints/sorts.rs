//! Whether a value is a count or a truth, as far as the code that stores it shows.

use super::survey::{GameFacts, Holder, holder_of};
use crate::base::{Purpose, Value};
use crate::compile::{Expr, Node, Program};
use crate::syntax::ast::Arithmetic;

/// Of two sorts that one holder is given, the later here is the holder's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sort {
    /// `true` and `false`, or 1 and 0.
    Truth,
    Unknown,
    /// A number that may be more than 1.
    Count,
    Other,
}

impl Sort {
    pub fn of_value(value: &Value) -> Sort {
        match value {
            Value::Nothing | Value::Bool(_) | Value::Whole(0 | 1) => Sort::Truth,
            Value::Whole(_) | Value::Real(_) => Sort::Count,
            _ => Sort::Other,
        }
    }

    /// What an expression shows by its form alone.
    pub fn of_form(program: &Program, expr: &Expr) -> Sort {
        match &expr.node {
            Node::Constant(value) => Sort::of_value(value),
            Node::Not(_) | Node::Compare(..) | Node::And(_) | Node::Or(_) => Sort::Truth,
            Node::Dice { .. } | Node::SeasonsUntil(_) => Sort::Count,
            Node::Arithmetic(_, rest) if rest.iter().any(is_on_numbers) => Sort::Count,
            Node::Builtin(id, _) => match program.symbols.signature(*id).purpose {
                Some(Purpose::Counts | Purpose::Sums) => Sort::Count,
                Some(Purpose::MakesList | Purpose::Creates) => Sort::Other,
                _ => Sort::Unknown,
            },
            Node::Prose(_) | Node::Where(..) => Sort::Other,
            _ => Sort::Unknown,
        }
    }
}

/// `+` and `-` work on lists too.
fn is_on_numbers((operator, term): &(Arithmetic, Expr)) -> bool {
    !matches!(operator, Arithmetic::Add | Arithmetic::Subtract)
        || matches!(
            term.node,
            Node::Constant(Value::Whole(_) | Value::Real(_)) | Node::Dice { .. }
        )
}

impl GameFacts<'_> {
    pub fn note_sort(&mut self, holder: Holder, sort: Sort) {
        let known = self.sorts.entry(holder).or_insert(sort);
        *known = sort.max(*known);
    }

    pub fn sort_of(&self, program: &Program, expr: &Expr) -> Sort {
        let expr = match expr.node {
            Node::Define(id, _) => &program.define(id).body,
            _ => expr,
        };
        match holder_of(expr) {
            Some(holder) => self.sorts.get(&holder).copied().unwrap_or(Sort::Unknown),
            None => Sort::of_form(program, expr),
        }
    }
}
