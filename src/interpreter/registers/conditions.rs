//! Turns conditions into jumps, so that `AND`, `OR`, `NOT` and a comparison make no value.

use super::builder::{Builder, Jumps};
use super::code::{Bound, Home, Instruction, Operand, Orders, Path, Step, Test, TextTest};
use super::following::SMALL;
use super::{expressions, inlining, paths};
use crate::base::{Value, with_stack};
use crate::compile::{Expr, Node};
use crate::syntax::ast::Comparison;

/// Emits jumps that are taken if a condition has some truth.
pub(super) fn jump_if(builder: &mut Builder, condition: &Expr, truth: bool) -> Jumps {
    let free = builder.free;
    let jumps = with_stack(|| match &condition.node {
        Node::Not(inner) => jump_if(builder, inner, !truth),
        Node::And(terms) => decide(builder, terms, false, truth),
        Node::Or(terms) => decide(builder, terms, true, truth),
        Node::Compare(comparison, sides) => compare(builder, condition, *comparison, sides, truth),
        Node::Define(define, given)
            if let Some(jumps) = inlining::call(
                builder,
                (*define, given, condition.span),
                |builder, body| jump_if(builder, body, truth),
            ) =>
        {
            jumps
        }
        _ => {
            let of = expressions::operand(builder, condition);
            let instruction = Instruction::JumpIfTruth {
                of,
                truth,
                target: 0,
            };
            vec![builder.emit(instruction, Step::JumpIfTruth { of, truth }, None)]
        }
    });
    builder.free = free;
    jumps
}

/// The first term that is `decisive` gives the whole its truth.
fn decide(builder: &mut Builder, terms: &[Expr], decisive: bool, truth: bool) -> Jumps {
    let Some((last, others)) = terms.split_last() else {
        return Jumps::new();
    };
    let mut decided = Jumps::new();
    for term in others {
        decided.extend(jump_if(builder, term, decisive));
    }
    let mut jumps = jump_if(builder, last, truth);
    if decisive == truth {
        jumps.extend(decided);
    } else {
        builder.land(decided);
    }
    jumps
}

fn compare(
    builder: &mut Builder,
    whole: &Expr,
    comparison: Comparison,
    sides: &[Expr; 2],
    truth: bool,
) -> Jumps {
    let is_number = |side: &Expr| match &side.node {
        Node::Constant(value) => value.is_number(),
        Node::Arithmetic(..) => true,
        _ => false,
    };
    let is_equality = matches!(comparison, Comparison::Equal | Comparison::Unequal);
    let orders =
        Orders::of(comparison, truth).filter(|_| !is_equality || sides.iter().any(is_number));
    let Some(orders) = orders else {
        return test_in_place(builder, whole, comparison, sides, truth);
    };
    let left = expressions::first_operand(builder, &sides[0], &sides[1]);
    let right = expressions::last_operand(builder, &sides[1]);
    let target = 0;
    let instruction = match (builder.whole_in(left), builder.whole_in(right)) {
        (_, Some(right)) => Instruction::JumpIfOrderToWhole {
            left,
            bound: Bound::new(right, orders),
            target,
        },
        (Some(whole), _) => Instruction::JumpIfOrderToWhole {
            left: right,
            bound: Bound::new(whole, orders.reversed()),
            target,
        },
        _ => Instruction::JumpIfOrder {
            left,
            right,
            orders,
            target,
        },
    };
    let test = Test {
        comparison,
        sides: [left, right].map(bare),
        truth,
    };
    vec![builder.emit(
        instruction,
        Step::JumpIfTest(test, sides[1].span),
        whole.span,
    )]
}

/// Compares texts, entities and lists where they lie, with no copy into a register.
fn test_in_place(
    builder: &mut Builder,
    whole: &Expr,
    comparison: Comparison,
    sides: &[Expr; 2],
    truth: bool,
) -> Jumps {
    let right = paths::in_place(builder, &sides[1]);
    // The left side must be read before anything is done for the right.
    let left = match paths::in_place(builder, &sides[0]) {
        Some(left) if right.is_some() => left,
        _ => bare(expressions::operand_before(builder, &sides[0], [&sides[1]])),
    };
    let right = right.unwrap_or_else(|| bare(expressions::operand(builder, &sides[1])));
    let test = Test {
        comparison,
        sides: [left, right],
        truth,
    };
    let instruction = match text_test(builder, &test) {
        Some(test) => Instruction::JumpIfText {
            test: test.into(),
            target: 0,
        },
        None => Instruction::JumpIfTest {
            test: test.clone().into(),
            target: 0,
        },
    };
    vec![builder.emit(
        instruction,
        Step::JumpIfTest(test, sides[1].span),
        whole.span,
    )]
}

/// The same test, if it is whether one side equals a constant text.
fn text_test(builder: &Builder, test: &Test) -> Option<TextTest> {
    let if_equal = match test.comparison {
        Comparison::Equal => test.truth,
        Comparison::Unequal => !test.truth,
        _ => return None,
    };
    let [left, right] = &test.sides;
    for (path, other) in [(left, right), (right, left)] {
        if let Some(Value::Text(text)) = builder.constant_in(other.root)
            && other.keys.is_empty()
            && text.characters() as u64 <= SMALL
            && path.root.home != Home::Temporary
        {
            return Some(TextTest {
                path: path.clone(),
                text: text.clone(),
                if_equal,
            });
        }
    }
    None
}

pub(super) fn bare(root: Operand) -> Path {
    Path::new(root, [].into(), None)
}
