//! Answers a pure `where` for a whole list of entities at once, one part of the condition at a
//! time.
//!
//! Each part reads a column for just the rows that would have come to it, so the outcome and the
//! steps that it counts are those of taking the elements one by one. It gives up on anything that
//! could fail or is not only read, and the evaluator's loop then takes the list.

use std::sync::Arc;

use super::{Machine, eval, properties};
use crate::base::{Entity, Limit, List, MAX_WHOLE, Name, Value};
use crate::compile::{DefineId, Expr, Key, Node};
use crate::syntax::ast::{Arithmetic, Comparison};

/// For a shorter list the loop is as quick.
const SHORTEST: usize = 16;
/// In levels of a condition, through `define`s. It rules out recursion.
const DEEPEST: usize = 24;

struct Scan<'m, 'a> {
    machine: &'m Machine<'a>,
    /// Any entity of the list's one kind.
    sample: Entity,
    rows: Vec<u32>,
    /// The calls of a `define` that it stands for.
    steps: u64,
    depth: usize,
    open_defines: usize,
}

/// Positions in the list, in order.
type Selection = Vec<u32>;

/// `None` if the elements must be taken one by one.
pub(super) fn filter_by_columns(
    machine: &mut Machine,
    list: &Arc<List>,
    condition: &Expr,
) -> Option<List> {
    let sample = list
        .first()?
        .as_entity()
        .filter(|_| !machine.is_tracing())?;
    if let Some(kept) = by_whole_tests(machine, sample, list, condition) {
        return Some(kept);
    }
    let open_calls = machine.run.frames.len() + machine.nesting.open_defines;
    if list.len() < SHORTEST || (open_calls + DEEPEST) as u64 > machine.limits[Limit::CallDepth] {
        return None;
    }
    let mut rows = Vec::with_capacity(list.len());
    for item in list.iter() {
        rows.push(
            item.as_entity()
                .filter(|entity| entity.table == sample.table)?
                .row,
        );
    }
    let mut scan = Scan {
        machine,
        sample,
        rows,
        steps: 0,
        depth: 0,
        open_defines: 0,
    };
    let all: Selection = (0..list.len() as u32).collect();
    let passing = scan.with_truth(condition, &all, true)?;
    let kept = passing
        .iter()
        .map(|&position| Entity {
            row: scan.rows[position as usize],
            ..sample
        })
        .collect();
    let steps = scan.steps;
    machine
        .budget
        .repeat_steps(steps)
        .then(|| List::of_entities(kept))
}

/// Comparisons of stored whole numbers with fixed ones, which the processor makes several at a
/// time.
fn by_whole_tests(
    machine: &Machine,
    sample: Entity,
    list: &Arc<List>,
    condition: &Expr,
) -> Option<List> {
    let mut tests = Vec::new();
    for term in condition.terms() {
        let (subject, test) = term.as_whole_test(|bound| eval::whole_at_hand(machine, bound))?;
        let property = property_of_it(subject).filter(|&name| machine.rules.is_stored(name))?;
        tests.push((machine.world.column(sample, property)?, test));
    }
    machine.world.select(list, &tests)
}

fn property_of_it(expr: &Expr) -> Option<Name> {
    match &expr.node {
        Node::Path(root, keys) if let (Node::It, [Key::Named(key)]) = (&root.node, &**keys) => {
            Some(key.name)
        }
        _ => None,
    }
}

impl<'m, 'a> Scan<'m, 'a> {
    /// Those of a selection for which a condition has some truth.
    fn with_truth(
        &mut self,
        condition: &Expr,
        selection: &[u32],
        truth: bool,
    ) -> Option<Selection> {
        self.deeper(|scan| match &condition.node {
            Node::Not(inner) => scan.with_truth(inner, selection, !truth),
            Node::And(terms) => scan.decide(terms, selection, false, truth),
            Node::Or(terms) => scan.decide(terms, selection, true, truth),
            Node::Compare(comparison, sides) => scan.compare(*comparison, sides, selection, truth),
            _ if let Some(define) = scan.define_in(condition) => {
                scan.in_define(define, selection, |scan, body| {
                    scan.with_truth(body, selection, truth)
                })
            }
            _ => {
                let values = scan.stored(condition, selection)?;
                // A list may have lost all that it held.
                let is_true = |value: &Value| {
                    value
                        .summary()
                        .is_none()
                        .then(|| scan.living(value).is_true())
                };
                select(selection, |at| Some(is_true(values[at])? == truth))
            }
        })
    }

    /// The first term that is `decisive` gives the whole its truth.
    fn decide(
        &mut self,
        terms: &[Expr],
        selection: &[u32],
        decisive: bool,
        truth: bool,
    ) -> Option<Selection> {
        let mut undecided = selection.to_vec();
        for term in terms {
            undecided = self.with_truth(term, &undecided, !decisive)?;
        }
        if truth != decisive {
            return Some(undecided);
        }
        let mut passed = 0;
        select(selection, |at| {
            let is_undecided = undecided.get(passed) == Some(&selection[at]);
            passed += usize::from(is_undecided);
            Some(!is_undecided)
        })
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        sides: &[Expr; 2],
        selection: &[u32],
        truth: bool,
    ) -> Option<Selection> {
        if matches!(comparison, Comparison::Equal | Comparison::Unequal)
            && let (Some(left), Some(right)) = (
                self.stored(&sides[0], selection),
                self.stored(&sides[1], selection),
            )
        {
            let wanted = truth == (comparison == Comparison::Equal);
            return select(selection, |at| {
                Some(self.are_equal(left[at], right[at])? == wanted)
            });
        }
        let orders =
            [-1, 0, 1].map(|side: i8| comparison.decides(side.cmp(&0)).map(|holds| holds == truth));
        let orders = [orders[0]?, orders[1]?, orders[2]?];
        let left = self.numbers(&sides[0], selection)?;
        let right = self.numbers(&sides[1], selection)?;
        select(selection, |at| {
            Some(orders[usize::from(left[at] >= right[at]) + usize::from(left[at] > right[at])])
        })
    }

    #[inline]
    fn are_equal(&self, left: &Value, right: &Value) -> Option<bool> {
        match (self.living(left), self.living(right)) {
            (Value::Text(left), Value::Text(right)) if right.characters() < 100 => {
                Some(left == right)
            }
            (Value::Entity(left), Value::Entity(right)) => Some(left == right),
            (left, right) if left.size() == 1 && right.size() == 1 => Some(left.equals(right)),
            (Value::Nothing, Value::Text(text)) | (Value::Text(text), Value::Nothing) => {
                Some(text.is_empty())
            }
            _ => None,
        }
    }

    #[inline]
    fn living<'v>(&self, value: &'v Value) -> &'v Value {
        match value {
            Value::Entity(entity)
                if self.machine.world.liveness_stamp() != 0
                    && !self.machine.world.is_alive(*entity) =>
            {
                &Value::Nothing
            }
            _ => value,
        }
    }

    fn numbers(&mut self, expr: &Expr, selection: &[u32]) -> Option<Vec<f64>> {
        self.deeper(|scan| match &expr.node {
            Node::Arithmetic(first, rest) => {
                let mut results = scan.numbers(first, selection)?;
                for (operator, term) in rest {
                    apply(*operator, &mut results, &scan.numbers(term, selection)?)?;
                }
                Some(results)
            }
            _ if let Some(define) = scan.define_in(expr) => {
                scan.in_define(define, selection, |scan, body| {
                    scan.numbers(body, selection)
                })
            }
            _ if let Some(fixed) = scan.fixed(expr) => {
                Some(vec![fixed.as_number()?; selection.len()])
            }
            _ => {
                let mut numbers = Vec::with_capacity(selection.len());
                for value in scan.stored(expr, selection)? {
                    numbers.push(if let Value::Whole(whole) = value {
                        *whole as f64
                    } else {
                        value.as_number()?
                    });
                }
                Some(numbers)
            }
        })
    }

    /// For each of a selection, the value of a stored property of `it` or of something fixed.
    fn stored<'v>(&self, expr: &'v Expr, selection: &[u32]) -> Option<Vec<&'v Value>>
    where
        'm: 'v,
    {
        if let Some(fixed) = self.fixed(expr) {
            return Some(vec![fixed; selection.len()]);
        }
        let property = property_of_it(expr).filter(|&name| self.machine.rules.is_stored(name))?;
        let Some(column) = self.machine.world.column(self.sample, property) else {
            return Some(vec![&Value::Nothing; selection.len()]);
        };
        Some(
            selection
                .iter()
                .map(|&position| column.get(self.rows[position as usize]))
                .collect(),
        )
    }

    /// The value of what is the same for every element, and is at hand.
    fn fixed<'v>(&self, expr: &'v Expr) -> Option<&'v Value>
    where
        'm: 'v,
    {
        let machine = self.machine;
        let value = match &expr.node {
            Node::Constant(value) => value,
            Node::Global(name) => machine.world.slot(*name),
            Node::Local(slot) if self.open_defines == 0 => {
                machine.run.stack.get(machine.scope.base + *slot as usize)?
            }
            Node::Path(root, keys) => {
                let mut value = self.fixed(root)?;
                for key in keys {
                    let Key::Named(key) = key else { return None };
                    let entity = value.as_entity().filter(|&entity| {
                        machine.world.is_alive(entity) && machine.rules.is_stored(key.name)
                    })?;
                    value = machine.world.stored(entity, key.name);
                }
                value
            }
            _ => return None,
        };
        // A variable whose entity is gone has its default again.
        value
            .as_entity()
            .is_none_or(|entity| machine.world.is_alive(entity))
            .then_some(value)
    }

    /// The `define` that an expression stands for: one with no parameters, or a derived property of
    /// `it`.
    fn define_in(&self, expr: &Expr) -> Option<DefineId> {
        match &expr.node {
            Node::Define(define, given) if given.is_empty() => Some(*define),
            _ => properties::derivation(self.machine, self.sample, property_of_it(expr)?),
        }
    }

    fn in_define<T>(
        &mut self,
        define: DefineId,
        selection: &[u32],
        work: impl FnOnce(&mut Self, &'a Expr) -> Option<T>,
    ) -> Option<T> {
        self.steps += selection.len() as u64;
        self.open_defines += 1;
        let done = work(self, &self.machine.program.define(define).body);
        self.open_defines -= 1;
        done
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let done = if self.depth < DEEPEST {
            work(self)
        } else {
            None
        };
        self.depth -= 1;
        done
    }
}

/// `passes` is given each index into the selection in turn.
#[inline]
fn select(selection: &[u32], mut passes: impl FnMut(usize) -> Option<bool>) -> Option<Selection> {
    let mut kept = selection.to_vec();
    let mut count = 0;
    // There is no branch on the outcome, which would be mispredicted half the time.
    for (at, &position) in selection.iter().enumerate() {
        kept[count] = position;
        count += usize::from(passes(at)?);
    }
    kept.truncate(count);
    Some(kept)
}

/// `None` for a result that is an error, or so large that whole numbers and fractions would
/// disagree on it.
fn apply(operator: Arithmetic, results: &mut [f64], terms: &[f64]) -> Option<()> {
    let mut are_all_small = true;
    for (result, &term) in results.iter_mut().zip(terms) {
        *result = match operator {
            Arithmetic::Add => *result + term,
            Arithmetic::Subtract => *result - term,
            Arithmetic::Multiply => *result * term,
            Arithmetic::Divide => *result / term,
            Arithmetic::Remainder if term > 0.0 && *result >= 0.0 => *result % term,
            Arithmetic::Remainder => return None,
        };
        are_all_small &= result.abs() < MAX_WHOLE as f64;
    }
    are_all_small.then_some(())
}
