//! Puts the body of a small `define` in the place of its call.
//!
//! The call still counts as a step and toward the depth of calls, and an error inside still names
//! the `define`.

use super::builder::Builder;
use super::code::{Home, Instruction, Operand, Step};
use super::expressions;
use crate::base::Span;
use crate::compile::{DefineId, Expr, Key, Node};

/// In parts of expressions, with those of the `define`s that it calls. It also rules out recursion.
const LARGEST: usize = 40;

/// Emits a call, with `body` to emit what is done with the `define`'s own expression. `None` if it
/// must be a real call.
pub(super) fn call<T>(
    builder: &mut Builder,
    (define, given, span): (DefineId, &[Expr], Span),
    body: impl FnOnce(&mut Builder, &Expr) -> T,
) -> Option<T> {
    let expr = &builder.rules.program.define(define).body;
    let takes_only_numbers = survey(builder, expr)?;
    // A list left in a register would be copied by its next change.
    let could_linger = |given: &Expr| {
        !matches!(
            given.node,
            Node::Constant(_) | Node::Global(_) | Node::Local(_) | Node::It
        )
    };
    if !takes_only_numbers && given.iter().any(could_linger) {
        return None;
    }
    let mut parameters = Vec::new();
    for (position, argument) in given.iter().enumerate() {
        let operand = expressions::operand_before(builder, argument, &given[position + 1..]);
        // A parameter may be read more than once.
        parameters.push(if operand.home == Home::Temporary {
            Operand::local(operand.index)
        } else {
            operand
        });
    }
    let depth = builder.inlined.len() as u32;
    builder.emit(
        Instruction::Inlined { depth },
        Step::Inlined { depth },
        span,
    );
    builder.inlined.push(define);
    let outer = builder.parameters.replace(parameters);
    let done = body(builder, expr);
    builder.parameters = outer;
    builder.inlined.pop();
    Some(done)
}

/// `None` if a body is too large or does more than read. Otherwise, whether it has no use for a
/// list or a record.
fn survey(builder: &Builder, body: &Expr) -> Option<bool> {
    let mut takes_only_numbers = true;
    let mut unvisited = vec![body];
    for _ in 0..LARGEST {
        let Some(expr) = unvisited.pop() else {
            return Some(takes_only_numbers);
        };
        match &expr.node {
            Node::Constant(_)
            | Node::Global(_)
            | Node::Local(_)
            | Node::Arithmetic(..)
            | Node::Negate(_) => {}
            Node::Not(_) | Node::And(_) | Node::Or(_) | Node::If(_) => {}
            Node::Compare(comparison, _) => {
                takes_only_numbers &= comparison.decides(std::cmp::Ordering::Less).is_some()
            }
            Node::Define(id, _) => unvisited.push(&builder.rules.program.define(*id).body),
            Node::Builtin(id, _) if builder.rules.builtins[id.0 as usize].shortcut.is_some() => {
                takes_only_numbers = false
            }
            Node::Path(root, keys) => {
                let is_stored =
                    |key: &Key| matches!(key, Key::Named(key) if builder.rules.is_stored(key.name));
                keys.iter().all(is_stored).then_some(())?;
                takes_only_numbers &= matches!(root.node, Node::Global(_));
            }
            _ => return None,
        }
        expr.for_each_child(&mut |child| unvisited.push(child));
    }
    None
}
