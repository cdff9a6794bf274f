//! `expect [condition]`, which shows the values involved when it fails.

use super::Machine;
use crate::base::{Outcome, Set, Value, bail, series, with_stack};
use crate::compile::{Expr, Node};
use crate::interpreter::operators;
use crate::interpreter::values;

pub(super) fn expect(machine: &mut Machine, condition: &Expr) -> Outcome {
    let mut involved = Set::default();
    if observe(machine, condition, &mut involved)?.is_true() {
        return Ok(());
    }
    let quoted = values::quoted(machine, condition.span);
    match involved.len() {
        0 => bail!(condition.span => "expected {quoted}, but it does not hold"),
        _ => {
            bail!(
                condition.span =>
                "expected {quoted}, but {}", series(involved.iter().take(12), "and")
            )
        }
    }
}

/// Evaluates as `eval` does, once and in order, and notes the value of each operand.
fn observe(machine: &mut Machine, expr: &Expr, involved: &mut Set<String>) -> Outcome<Value> {
    let mut observe =
        |machine: &mut Machine, part: &Expr| with_stack(|| observe(machine, part, involved));
    let value = match &expr.node {
        Node::Constant(value) => return Ok(value.clone()),
        Node::Not(inner) => return Ok((!observe(machine, inner)?.is_true()).into()),
        Node::And(terms) | Node::Or(terms) => {
            let decisive = matches!(expr.node, Node::Or(_));
            for term in terms {
                if observe(machine, term)?.is_true() == decisive {
                    return Ok(decisive.into());
                }
            }
            return Ok((!decisive).into());
        }
        Node::Compare(comparison, sides) => {
            let left = observe(machine, &sides[0])?;
            let right = observe(machine, &sides[1])?;
            return operators::compare(machine, *comparison, &left, &right, sides[1].span)
                .map(Value::Bool)
                .map_err(|fault| fault.at(expr.span));
        }
        Node::Arithmetic(first, rest) => {
            let mut value = observe(machine, first)?;
            for (operator, term) in rest {
                let right = observe(machine, term)?;
                value = operators::arithmetic(
                    machine,
                    *operator,
                    (value, first.span),
                    (right, term.span),
                )
                .map_err(|fault| fault.at(expr.span))?;
            }
            value
        }
        _ => machine.eval(expr)?,
    };
    involved.insert(format!(
        "{} is {}",
        values::quoted(machine, expr.span),
        values::literal(machine, &value)
    ));
    Ok(value)
}
