//! Lowers branches, loops and the simple statements.

use super::OpenLoop;
use crate::base::{Cue, Name, Span, Value, fault};
use crate::compile::{Compiler, Construct, Expr, Loop, Op, OutlineLine, Pc, Slot};
use crate::syntax::ast::{self, Ident, StatementKind};

impl Compiler<'_> {
    pub(super) fn statement(&mut self, &ast::Statement { ref kind, span }: &ast::Statement) {
        self.begin_statement(span);
        match kind {
            // These add their own lines.
            StatementKind::Say { .. }
            | StatementKind::Varying(..)
            | StatementKind::If { .. }
            | StatementKind::While { .. }
            | StatementKind::Foreach { .. }
            | StatementKind::Contest(_)
            | StatementKind::Menu(_)
            | StatementKind::Block(_) => {}
            _ => self.outline(OutlineLine::with_code(Construct::Do, span)),
        }
        let op = match kind {
            StatementKind::Assign {
                target,
                operator,
                value,
            } => self.assignment(target, *operator, value, span),
            StatementKind::Perform(call) => Op::Perform(self.hoisted(call)),
            StatementKind::Say { prose, delivery } => self.say(prose, delivery),
            StatementKind::Expect(condition) => Op::Expect(self.hoisted(condition)),
            StatementKind::Return(None) => Op::Return(Expr::constant(Value::Nothing, span)),
            StatementKind::Return(Some(value)) => Op::Return(self.hoisted(value)),
            StatementKind::Cue(cue, value) => {
                if *cue == Cue::Speaker {
                    self.global(Ident {
                        name: Name::SPEAKER,
                        span,
                    });
                }
                Op::Cue(*cue, self.hoisted(value))
            }
            StatementKind::Advance(count, unit) => Op::Advance(self.hoisted(count), *unit),
            StatementKind::Trigger {
                script,
                delay,
                with,
            } => self.trigger(script, delay.as_ref(), with),
            StatementKind::Untrigger { script, with } => self.untrigger(*script, with),
            StatementKind::Call(script) => return self.call_fragment(script, span),
            StatementKind::Goto(script) => return self.goto(script, span),
            StatementKind::Part(name) => return self.reach_place(*name),
            StatementKind::AskAgain => return self.ask_again(span),
            StatementKind::Varying(variation, body) => return self.varying(*variation, body, span),
            StatementKind::If { arms, otherwise } => return self.conditional(arms, otherwise),
            StatementKind::While { condition, body } => {
                return self.while_loop(condition, body, span);
            }
            StatementKind::Foreach {
                variable,
                list,
                body,
            } => return self.foreach_loop(*variable, list, body, span),
            StatementKind::Break | StatementKind::Continue => {
                return self.leave_loop(matches!(kind, StatementKind::Break), span);
            }
            StatementKind::Contest(contest) => return self.contest(contest, span),
            StatementKind::Menu(menu) => return self.menu(menu, span),
            StatementKind::Block(block) => return self.block(block),
        };
        self.emit(op, span);
    }

    fn hoisted(&mut self, tree: &ast::Expr) -> Expr {
        let expr = self.expr(tree);
        self.hoist(expr)
    }

    fn conditional(&mut self, arms: &[(ast::Expr, ast::Block)], otherwise: &ast::Block) {
        let mut exits = Vec::new();
        for (position, (condition, body)) in arms.iter().enumerate() {
            let construct = if position == 0 {
                Construct::If
            } else {
                Construct::ElseIf
            };
            let to_next = self.test(construct, condition);
            self.inner_block(body);
            if position + 1 < arms.len() || !otherwise.is_empty() {
                exits.push(self.emit(Op::Jump(0), condition.span));
            }
            self.land([to_next]);
        }
        if !otherwise.is_empty() {
            self.outline(OutlineLine::new(Construct::Else));
            self.inner_block(otherwise);
        }
        self.land(exits);
    }

    /// A condition is a statement of its own to a save, so that the block after it can be edited.
    fn test(&mut self, construct: Construct, condition: &ast::Expr) -> Pc {
        self.outline(OutlineLine::with_code(construct, condition.span));
        self.begin_statement(condition.span);
        let condition = self.expr(condition);
        self.jump_unless(condition)
    }

    fn while_loop(&mut self, condition: &ast::Expr, body: &ast::Block, span: Span) {
        let start = self.pc();
        let exit = self.test(Construct::While, condition);
        self.code.places.fences.push(start);
        self.loop_body(start, exit, body, span);
        self.code.places.fences.pop();
    }

    fn foreach_loop(&mut self, variable: Ident, list: &ast::Expr, body: &ast::Block, span: Span) {
        self.outline(OutlineLine {
            name: Some(variable.name),
            ..OutlineLine::with_code(Construct::Foreach, list.span)
        });
        let items = self.hoisted(list);
        let (over, hidden) = self.begin_turns(variable);
        self.emit(Op::StartLoop(over, items), span);
        let start = self.emit(Op::Next(over, 0), span);
        self.loop_body(start, start, body, span);
        self.end_turns(over, hidden);
    }

    /// Declares the variable of a `foreach` or a `for`. Also returns the slot that it hides.
    pub(super) fn begin_turns(&mut self, variable: Ident) -> (Loop, Option<Slot>) {
        let (slot, hidden) = self.scope.declare(variable.name);
        let over = Loop {
            name: variable.name,
            variable: slot,
            list: self.scope.fresh(),
            position: self.scope.fresh(),
        };
        self.code.turns.push(over);
        self.code.places.fences.push(self.pc());
        (over, hidden)
    }

    pub(super) fn end_turns(&mut self, over: Loop, hidden: Option<Slot>) {
        self.code.places.fences.pop();
        self.code.turns.pop();
        self.scope.undeclare(over.name, hidden);
    }

    fn loop_body(&mut self, start: Pc, exit: Pc, body: &ast::Block, span: Span) {
        self.code.loops.push(OpenLoop {
            start,
            breaks: vec![exit],
        });
        self.inner_block(body);
        self.emit(Op::Repeat(start), span);
        let breaks = self.code.loops.pop().map(|open| open.breaks);
        self.land(breaks.unwrap_or_default());
    }

    fn leave_loop(&mut self, is_break: bool, span: Span) {
        let here = self.pc();
        let op = match self.code.loops.last_mut() {
            Some(open) if is_break => {
                open.breaks.push(here);
                Op::Jump(0)
            }
            Some(open) => Op::Repeat(open.start),
            None => {
                return self.faults.push(fault!(
                    span =>
                    "this is not inside a loop";
                    "to end the script, write `return`"
                ));
            }
        };
        self.emit(op, span);
    }
}
