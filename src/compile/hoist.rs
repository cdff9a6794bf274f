//! Lifts calls and questions out of expressions, so that no native stack lies behind a waiting run.
//!
//! Operands to the left of a lifted call are held in slots, which keeps evaluation left to right.

use super::{Compiler, Expr, Key, Node, Op, Slot};
use crate::base::{Span, Value, with_stack};

impl Compiler<'_> {
    /// Emits whatever in an expression may wait, and returns what is left to evaluate.
    pub(super) fn hoist(&mut self, expr: Expr) -> Expr {
        if expr.may_wait {
            with_stack(|| self.lift(expr))
        } else {
            expr
        }
    }

    /// Hoists operands that are evaluated in order.
    pub(super) fn hoist_all<'e>(&mut self, operands: impl IntoIterator<Item = &'e mut Expr>) {
        let mut operands: Vec<&mut Expr> = operands.into_iter().collect();
        let Some(last_to_wait) = operands.iter().rposition(|operand| operand.may_wait) else {
            return;
        };
        for (position, operand) in operands.iter_mut().enumerate().take(last_to_wait + 1) {
            let lifted = self.hoist(std::mem::replace(
                *operand,
                Expr::constant(Value::Nothing, operand.span),
            ));
            let is_settled = position == last_to_wait || matches!(lifted.node, Node::Constant(_));
            **operand = if is_settled {
                lifted
            } else {
                self.held(lifted)
            };
        }
    }

    /// Evaluates an expression now, into a slot of this statement.
    pub(super) fn hold(&mut self, expr: Expr) -> Slot {
        let expr = self.hoist(expr);
        if let Node::Take(slot) = expr.node {
            return slot;
        }
        let slot = self.slot_for(expr.span);
        let span = expr.span;
        self.emit(Op::Hold(slot, expr), span);
        slot
    }

    fn held(&mut self, expr: Expr) -> Expr {
        let span = expr.span;
        Expr::new(Node::Take(self.hold(expr)), span)
    }

    fn lift(&mut self, Expr { mut node, span, .. }: Expr) -> Expr {
        match node {
            Node::Call(script, mut arguments) => {
                self.hoist_all(&mut arguments);
                node = self.stop_for_value(span, |result| Op::Call {
                    script,
                    arguments,
                    result,
                });
            }
            Node::Ask(kind, arguments) => {
                let arguments = arguments
                    .into_iter()
                    .map(|argument| (argument.span, argument))
                    .map(|(span, argument)| (self.hold(argument), span))
                    .collect();
                node = self.stop_for_value(span, |result| Op::Ask {
                    kind,
                    arguments,
                    result,
                });
            }
            Node::And(terms) => node = self.short_circuit(terms, false, span),
            Node::Or(terms) => node = self.short_circuit(terms, true, span),
            Node::If(parts) => node = self.choice(*parts, span),
            Node::Path(root, keys) => node = self.lift_path(*root, keys),
            Node::Not(ref mut inner)
            | Node::Negate(ref mut inner)
            | Node::Where(ref mut inner, _)
            | Node::Contestant(_, Some(ref mut inner)) => self.hoist_all([&mut **inner]),
            Node::Arithmetic(ref mut first, ref mut rest) => {
                self.hoist_all(
                    [&mut **first]
                        .into_iter()
                        .chain(rest.iter_mut().map(|(_, term)| term)),
                );
            }
            Node::Compare(_, ref mut sides) => self.hoist_all(sides.iter_mut()),
            Node::Builtin(_, ref mut arguments) | Node::Define(_, ref mut arguments) => {
                self.hoist_all(arguments)
            }
            _ => {}
        }
        Expr {
            node,
            span,
            may_wait: false,
            is_shown: false,
            cache: Default::default(),
        }
    }

    fn stop_for_value(&mut self, span: Span, op: impl FnOnce(Slot) -> Op) -> Node {
        self.mark_stop();
        let result = self.slot_for(span);
        self.emit(op(result), span);
        Node::Take(result)
    }

    /// `AND` is decided by a false term and `OR` by a true one.
    fn short_circuit(&mut self, terms: Box<[Expr]>, decisive: bool, span: Span) -> Node {
        let result = self.hold(Expr::constant(decisive, span));
        let mut exits = Vec::new();
        for term in terms {
            let goes_on = if decisive {
                Expr::new(Node::Not(term.into()), span)
            } else {
                term
            };
            exits.push(self.jump_unless(goes_on));
        }
        self.emit(Op::Hold(result, Expr::constant(!decisive, span)), span);
        self.land(exits);
        Node::Take(result)
    }

    fn choice(&mut self, [condition, first, second]: [Expr; 3], span: Span) -> Node {
        let result = self.slot_for(span);
        let to_second = self.jump_unless(condition);
        let first = self.hoist(first);
        self.emit(Op::Hold(result, first), span);
        let to_end = self.emit(Op::Jump(0), span);
        self.land([to_second]);
        let second = self.hoist(second);
        self.emit(Op::Hold(result, second), span);
        self.land([to_end]);
        Node::Take(result)
    }

    fn lift_path(&mut self, root: Expr, keys: Box<[Key]>) -> Node {
        let mut root = self.hoist(root);
        let mut followed = Vec::new();
        for key in keys {
            match key {
                Key::Computed(key) if key.may_wait => {
                    let span = root.span.to(Span {
                        end: key.span.start.saturating_sub(1),
                        ..key.span
                    });
                    root = self.held(Expr::new(
                        Node::Path(root.into(), std::mem::take(&mut followed).into()),
                        span,
                    ));
                    followed.push(Key::Computed(self.hoist(key)));
                }
                key => followed.push(key),
            }
        }
        Node::Path(root.into(), followed.into())
    }
}
