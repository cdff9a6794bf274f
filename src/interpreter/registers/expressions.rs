//! Turns expressions into register code.
//!
//! `operand` gives a place from which an expression's value can be read, which for a variable or a
//! constant takes no instruction at all. `put` sends the value to a given place.

use super::builder::Builder;
use super::code::{Filter, Home, Input, Instruction, Operand, Register, Step};
use super::numbers::Divisor;
use super::{conditions, inlining, paths};
use crate::base::{Span, Value, with_stack};
use crate::compile::{BuiltinId, Expr, Node};
use crate::interpreter::builtins::Shortcut;
use crate::interpreter::spacing::Spacing;
use crate::syntax::ast::Arithmetic;

/// Where an expression's value lies already, if it does.
pub(super) fn in_place(builder: &mut Builder, expr: &Expr) -> Option<Operand> {
    match &expr.node {
        Node::Constant(value) => Some(builder.constant(value.clone())),
        Node::Global(name) => Some(Operand::variable(*name)),
        Node::Local(slot) if let Some(parameters) = &builder.parameters => {
            parameters.get(*slot as usize).copied()
        }
        Node::Local(slot) if builder.owns_locals => Some(Operand::local(*slot)),
        Node::It => builder.it,
        _ => None,
    }
}

pub(super) fn operand(builder: &mut Builder, expr: &Expr) -> Operand {
    in_place(builder, expr).unwrap_or_else(|| copy(builder, expr))
}

/// An operand that keeps its value while some later expressions are evaluated.
pub(super) fn operand_before<'e>(
    builder: &mut Builder,
    expr: &Expr,
    later: impl IntoIterator<Item = &'e Expr>,
) -> Operand {
    match in_place(builder, expr) {
        Some(found) if found.home == Home::Constant => found,
        Some(found)
            if !later
                .into_iter()
                .any(|later| builder.may_change_the_world(later)) =>
        {
            found
        }
        _ => copy(builder, expr),
    }
}

/// For an instruction whose usual case is only for numbers, or which ends the frame. It can read
/// what was held across a call in place.
pub(super) fn last_operand(builder: &mut Builder, expr: &Expr) -> Operand {
    held(builder, expr).unwrap_or_else(|| operand(builder, expr))
}

/// The same for the operand before that.
pub(super) fn first_operand(builder: &mut Builder, expr: &Expr, later: &Expr) -> Operand {
    match held(builder, expr) {
        Some(held) if !builder.may_change_the_world(later) => held,
        _ => operand_before(builder, expr, [later]),
    }
}

fn held(builder: &Builder, expr: &Expr) -> Option<Operand> {
    match expr.node {
        Node::Take(slot) if !builder.can_wait => Some(Operand::held(slot)),
        _ => None,
    }
}

pub(super) fn input(builder: &mut Builder, expr: &Expr) -> Input {
    Input {
        operand: operand(builder, expr),
        span: expr.span,
    }
}

fn copy(builder: &mut Builder, expr: &Expr) -> Operand {
    let to = builder.temporary();
    put(builder, to, expr);
    to
}

/// Puts some values in the next registers, and returns the first of those.
pub(super) fn arguments(builder: &mut Builder, exprs: &[Expr]) -> Register {
    let first = builder.free;
    for expr in exprs {
        copy(builder, expr);
    }
    first
}

/// Ends the code with an expression's value. Each branch of a choice ends by itself.
pub(super) fn give(builder: &mut Builder, expr: &Expr) {
    let truth = |truth: bool| Expr::constant(truth, expr.span);
    match &expr.node {
        Node::Not(_) | Node::Compare(..) | Node::And(_) | Node::Or(_) => {
            give_either(builder, [expr, &truth(true), &truth(false)])
        }
        Node::If(parts) => with_stack(|| give_either(builder, parts.each_ref())),
        _ => {
            let free = builder.free;
            let value = operand(builder, expr);
            builder.emit(Instruction::Give(value), Step::Give(value), None);
            builder.free = free;
        }
    }
}

fn give_either(builder: &mut Builder, [condition, first, second]: [&Expr; 3]) {
    let unless = conditions::jump_if(builder, condition, false);
    give(builder, first);
    builder.land(unless);
    give(builder, second);
}

/// It writes to `to` once, after all else.
pub(super) fn put(builder: &mut Builder, to: Operand, expr: &Expr) {
    let free = builder.free;
    match in_place(builder, expr) {
        Some(from) => builder.emit_move(to, from),
        None => with_stack(|| put_compound(builder, to, expr)),
    }
    builder.free = free;
}

fn put_compound(builder: &mut Builder, to: Operand, expr: &Expr) {
    let span = expr.span;
    match &expr.node {
        &Node::Local(slot) => {
            builder.emit(
                Instruction::Outer { to, slot },
                Step::Outer {
                    to,
                    slot,
                    is_taken: false,
                },
                span,
            );
        }
        &Node::Take(from) if builder.owns_locals => {
            builder.emit(
                Instruction::Take { to, from },
                Step::Take { to, from },
                span,
            );
        }
        &Node::Take(slot) => {
            builder.emit_general(
                Step::Outer {
                    to,
                    slot,
                    is_taken: true,
                },
                span,
            );
        }
        Node::GlobalOr(name, otherwise) => {
            put_unless_unset(builder, to, Operand::variable(*name), otherwise)
        }
        Node::AdvisorsOr(name, otherwise) => {
            let own = builder.temporary();
            builder.emit_general(
                Step::AdvisorsProperty {
                    to: own,
                    name: *name,
                },
                span,
            );
            put_unless_unset(builder, to, own, otherwise);
        }
        Node::Path(root, keys) if keys.is_empty() => put(builder, to, root),
        Node::Path(root, keys) => paths::put(builder, to, expr, root, keys),
        Node::Prose(prose) => {
            builder.emit_general(
                Step::Prose {
                    to,
                    prose: prose.clone(),
                    spacing: if expr.is_shown {
                        Spacing::Tidy
                    } else {
                        Spacing::AsTyped
                    },
                    it: builder.it,
                },
                span,
            );
        }
        Node::Not(_) | Node::Compare(..) | Node::And(_) | Node::Or(_) => {
            let truth = |truth: bool| Expr::constant(truth, span);
            put_either(builder, to, [expr, &truth(true), &truth(false)]);
        }
        Node::If(parts) => put_either(builder, to, parts.each_ref()),
        Node::Negate(inner) => {
            let of = input(builder, inner);
            builder.emit_general(Step::Negate { to, of }, span);
        }
        Node::Arithmetic(..) => put_arithmetic(builder, to, expr, false),
        Node::Where(source, conditions) => {
            put_where(builder, to, expr, (source, conditions), false)
        }
        Node::Builtin(id, given) => put_builtin(builder, to, *id, given, span),
        Node::Define(define, given) => {
            if inlining::call(builder, (*define, given, span), |builder, body| {
                put(builder, to, body)
            })
            .is_some()
            {
                return;
            }
            let first = call_area(builder, to);
            arguments(builder, given);
            builder.reserve(1);
            let step = Step::CallDefine {
                define: *define,
                first,
                given: given.len() as u32,
            };
            builder.emit(
                Instruction::CallDefine {
                    define: *define,
                    first,
                },
                step,
                span,
            );
            collect(builder, to, first);
        }
        Node::Call(script, given) => {
            let first = arguments(builder, given);
            builder.emit_general(
                Step::CallNested {
                    to,
                    script: *script,
                    first,
                    given: given.len() as u32,
                },
                span,
            );
        }
        Node::Contestant(skill, person) => {
            let person = person.as_ref().map(|person| input(builder, person));
            builder.emit_general(
                Step::Contestant {
                    to,
                    skill: *skill,
                    person,
                },
                span,
            );
        }
        _ => {
            builder.emit_general(
                Step::Leaf {
                    to,
                    expr: expr.clone().into(),
                },
                span,
            );
        }
    }
}

/// Where the frame of a `define` is to start. If that can be where its value is wanted, no move is
/// needed.
pub(super) fn call_area(builder: &mut Builder, to: Operand) -> Register {
    if to.home == Home::Temporary && to.index + 1 == builder.free {
        builder.free -= 1;
    }
    builder.free
}

pub(super) fn collect(builder: &mut Builder, to: Operand, first: Register) {
    if to != Operand::temporary(first) {
        builder.emit_move(to, Operand::temporary(first));
    }
}

fn put_unless_unset(builder: &mut Builder, to: Operand, of: Operand, otherwise: &Expr) {
    let if_unset = builder.emit(
        Instruction::JumpIfUnset { of, target: 0 },
        Step::JumpIfUnset(of),
        None,
    );
    builder.emit_move(to, of);
    let done = builder.emit_jump();
    builder.land([if_unset]);
    put(builder, to, otherwise);
    builder.land([done]);
}

fn put_either(builder: &mut Builder, to: Operand, [condition, first, second]: [&Expr; 3]) {
    let unless = conditions::jump_if(builder, condition, false);
    put(builder, to, first);
    let done = builder.emit_jump();
    builder.land(unless);
    put(builder, to, second);
    builder.land([done]);
}

/// `is_stored` if the result is all that a statement stores.
pub(super) fn put_arithmetic(builder: &mut Builder, to: Operand, expr: &Expr, is_stored: bool) {
    let Node::Arithmetic(first, rest) = &expr.node else {
        return put(builder, to, expr);
    };
    let Some((_, second)) = rest.first() else {
        return put(builder, to, first);
    };
    let partial = builder.temporary();
    builder.free -= 1;
    let mut left = Input {
        operand: first_operand(builder, first, second),
        span: first.span,
    };
    for (position, (operator, term)) in rest.iter().enumerate() {
        let right = Input {
            operand: last_operand(builder, term),
            span: term.span,
        };
        let to = if position + 1 == rest.len() {
            to
        } else {
            partial
        };
        let instruction = arithmetic(builder, to, *operator, left.operand, right.operand);
        let is_stored = is_stored && rest.len() == 1;
        builder.emit(
            instruction,
            Step::Arithmetic {
                to,
                operator: *operator,
                left,
                right,
                is_stored,
            },
            expr.span,
        );
        left = Input {
            operand: partial,
            span: left.span.to(term.span),
        };
        builder.free = partial.index + 1;
    }
}

fn arithmetic(
    builder: &Builder,
    to: Operand,
    operator: Arithmetic,
    left: Operand,
    right: Operand,
) -> Instruction {
    // These two give the same in either order, and a constant is quicker on the right.
    let commutes = matches!(operator, Arithmetic::Add | Arithmetic::Multiply);
    if commutes
        && right.home != Home::Constant
        && builder.constant_in(left).is_some_and(Value::is_number)
    {
        return arithmetic(builder, to, operator, right, left);
    }
    let whole = builder.whole_in(right);
    let divisor = whole.and_then(Divisor::new);
    match operator {
        Arithmetic::Add if let Some(right) = whole => Instruction::AddWhole { to, left, right },
        Arithmetic::Subtract if let Some(right) = whole.and_then(i32::checked_neg) => {
            Instruction::AddWhole { to, left, right }
        }
        Arithmetic::Multiply if let Some(right) = whole => {
            Instruction::MultiplyWhole { to, left, right }
        }
        Arithmetic::Multiply if let Some(&Value::Real(right)) = builder.constant_in(right) => {
            Instruction::MultiplyReal { to, left, right }
        }
        Arithmetic::Remainder if let Some(right) = divisor => {
            Instruction::RemainderWhole { to, left, right }
        }
        Arithmetic::Add => Instruction::Add { to, left, right },
        Arithmetic::Subtract => Instruction::Subtract { to, left, right },
        Arithmetic::Multiply => Instruction::Multiply { to, left, right },
        Arithmetic::Divide => Instruction::Divide { to, left, right },
        Arithmetic::Remainder => Instruction::Remainder { to, left, right },
    }
}

fn put_builtin(builder: &mut Builder, to: Operand, id: BuiltinId, exprs: &[Expr], span: Span) {
    let shortcut = builder.rules.builtins[id.0 as usize]
        .shortcut
        .filter(|shortcut| shortcut.arity() == exprs.len());
    if let (Some(Shortcut::Count), [list]) = (shortcut, exprs)
        && let Node::Where(source, conditions) = &list.node
        && !conditions
            .iter()
            .any(|condition| builder.may_change_the_world(condition))
    {
        return put_where(builder, to, list, (source, conditions), true);
    }
    let mut given = Vec::new();
    for (position, expr) in exprs.iter().enumerate() {
        // Looking ahead from each of very many would be quadratic.
        let is_near_the_end = exprs.len() - position < 8 || matches!(expr.node, Node::Constant(_));
        given.push(if is_near_the_end {
            operand_before(builder, expr, &exprs[position + 1..])
        } else {
            copy(builder, expr)
        });
    }
    let instruction = match shortcut {
        Some(shortcut) => {
            let given = std::array::from_fn(|position| given[position.min(given.len() - 1)]);
            Instruction::Shortcut {
                to,
                shortcut,
                given,
            }
        }
        None => Instruction::General,
    };
    let spans = exprs.iter().map(|expr| expr.span).collect();
    builder.emit(
        instruction,
        Step::Builtin {
            to,
            id,
            given: given.into(),
            spans,
        },
        span,
    );
}

/// With `counts`, only the number of elements that pass is wanted, and the last condition makes no
/// list.
fn put_where(
    builder: &mut Builder,
    to: Operand,
    whole: &Expr,
    (source, conditions): (&Expr, &[Expr]),
    counts: bool,
) {
    let filter = Filter(builder.reserve(Filter::REGISTERS));
    let list = Operand::local(filter.list());
    let from = input(builder, source);
    builder.emit_general(
        Step::ToList {
            to: list,
            from,
            user: "`where`",
        },
        whole.span,
    );
    let outer_it = builder.it.replace(Operand::local(filter.it()));
    for (position, condition) in conditions.iter().enumerate() {
        let only_counts = counts && position + 1 == conditions.len();
        let begin = Step::BeginFilter {
            filter,
            condition: condition.clone().into(),
            only_counts,
        };
        let answered = builder.emit_general(begin, whole.span);
        let again = builder.emit(
            Instruction::NextElement { filter, exit: 0 },
            Step::Simple,
            None,
        );
        for failed in conditions::jump_if(builder, condition, false) {
            builder.aim(failed, again);
        }
        let passed = if only_counts {
            Instruction::Tally { filter, again }
        } else {
            Instruction::Keep { filter, again }
        };
        builder.emit(passed, Step::Simple, None);
        builder.land([again]);
        if !only_counts {
            builder.emit_general(Step::EndFilter(filter), whole.span);
        }
        builder.land([answered]);
    }
    builder.it = outer_it;
    if counts {
        let nothing = builder.constant(Value::Nothing);
        builder.emit_move(list, nothing);
        builder.emit_move(to, Operand::temporary(filter.count()));
    } else {
        let from = filter.list();
        builder.emit(
            Instruction::Take { to, from },
            Step::Take { to, from },
            whole.span,
        );
    }
}
