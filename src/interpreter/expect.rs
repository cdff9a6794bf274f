//! `expect [condition]`, which shows the values involved when it fails.

use super::Machine;
use crate::base::{Outcome, Set, Value, bail, series, with_stack};
use crate::compile::{Expr, Node};

impl Machine<'_> {
    pub(super) fn expect(&mut self, condition: &Expr) -> Outcome {
        let mut involved = Set::default();
        if self.observe(condition, &mut involved)?.is_true() {
            return Ok(());
        }
        let quoted = self.quoted(condition.span);
        match involved.len() {
            0 => bail!(condition.span => "expected {quoted}, but it does not hold"),
            _ => {
                bail!(condition.span => "expected {quoted}, but {}", series(involved.iter().take(12), "and"))
            }
        }
    }

    /// Evaluates as `eval` does, once and in order, and notes the value of each operand.
    fn observe(&mut self, expr: &Expr, involved: &mut Set<String>) -> Outcome<Value> {
        let mut observe =
            |machine: &mut Self, part: &Expr| with_stack(|| machine.observe(part, involved));
        let value = match &expr.node {
            Node::Constant(value) => return Ok(value.clone()),
            Node::Not(inner) => return Ok((!observe(self, inner)?.is_true()).into()),
            Node::And(terms) | Node::Or(terms) => {
                let decisive = matches!(expr.node, Node::Or(_));
                for term in terms {
                    if observe(self, term)?.is_true() == decisive {
                        return Ok(decisive.into());
                    }
                }
                return Ok((!decisive).into());
            }
            Node::Compare(comparison, sides) => {
                let (left, right) = (observe(self, &sides[0])?, observe(self, &sides[1])?);
                return self
                    .compare(*comparison, &left, &right, sides[1].span)
                    .map(Value::Bool)
                    .map_err(|fault| fault.at(expr.span));
            }
            Node::Arithmetic(first, rest) => {
                let mut value = observe(self, first)?;
                for (operator, term) in rest {
                    let right = observe(self, term)?;
                    value = self
                        .arithmetic(*operator, (value, first.span), (right, term.span))
                        .map_err(|fault| fault.at(expr.span))?;
                }
                value
            }
            _ => self.eval(expr)?,
        };
        involved.insert(format!(
            "{} is {}",
            self.quoted(expr.span),
            self.literal(&value)
        ));
        Ok(value)
    }
}
