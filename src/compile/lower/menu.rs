//! Lowers a menu: one operation that asks, then the body of each response.

use crate::base::{Effects, Span, fault};
use crate::compile::{Compiler, Construct, Expr, Menu, Op, OutlineLine, Response};
use crate::syntax::ast::{self, Advice};

impl Compiler<'_> {
    pub(super) fn menu(&mut self, tree: &ast::Menu, span: Span) {
        self.does(Effects::ASKS, span);
        self.outline(OutlineLine::new(Construct::Menu));
        self.mark_stop();
        let question = self.emit(Op::Jump(0), span);
        let mut responses = Vec::new();
        let mut exits = Vec::new();
        self.code.depth += 1;
        for response in &tree.responses {
            responses.push(self.response(response));
            self.outline(OutlineLine {
                number: response.number,
                code: response.guard.as_ref().map(|guard| guard.span),
                prose: Some(response.label.span),
                ..OutlineLine::new(Construct::Response)
            });
            self.inner_block(&response.body);
            exits.push(self.emit(Op::Jump(0), response.span));
        }
        self.code.depth -= 1;
        self.land(exits);
        let advice = tree
            .advice
            .iter()
            .map(|advice| self.advice(advice, &responses))
            .collect();
        self.code.instructions[question as usize].op = Op::Menu(
            Menu {
                responses,
                advice,
                end: self.pc(),
            }
            .into(),
        );
    }

    fn response(&mut self, tree: &ast::Response) -> Response {
        Response {
            number: tree.number,
            guard: tree
                .guard
                .as_ref()
                .map(|guard| self.pure("a response's guard", guard)),
            label: self.prose(&tree.label),
            needs: tree
                .needs
                .iter()
                .map(|(condition, reason)| (self.pure("`needs`", condition), self.prose(reason)))
                .collect(),
            body: self.pc(),
            span: tree.span,
        }
    }

    fn advice(&mut self, tree: &Advice<ast::Expr>, responses: &[Response]) -> Advice<Expr> {
        let is_missing =
            |number: &&u32| !responses.iter().any(|response| response.number == **number);
        if let Some(missing) = tree.recommends.iter().find(is_missing) {
            let stray = fault!(
                tree.span =>
                "this advice recommends response {missing}, which its menu does not have";
                "each digit is one response; for a number above 9 add a comma, as in `[12,]`"
            );
            self.faults.push(stray.warning("missing-response"));
        }
        self.scope.is_in_advice = true;
        let who = tree.who.as_ref().map(|who| self.pure("advice", who));
        self.scope.is_in_advice = false;
        Advice {
            who,
            prose: self.prose(&tree.prose),
            has_priority: tree.has_priority,
            recommends: tree.recommends.clone(),
            span: tree.span,
        }
    }
}
