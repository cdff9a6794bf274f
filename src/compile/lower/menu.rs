//! Lowers a menu: one operation that asks, then the body of each response.

use crate::base::{Effects, Span, Value, fault};
use crate::compile::{Compiler, Construct, Expr, Menu, Op, OutlineLine, Prose, Response};
use crate::syntax::ast::{self, Advice, Arithmetic, ExprKind, Ident};

impl Compiler<'_> {
    pub(super) fn menu(&mut self, tree: &ast::Menu, span: Span) {
        self.does(Effects::ASKS, span);
        self.outline(OutlineLine::new(Construct::Menu));
        self.mark_stop();
        let question = self.emit(Op::Jump(0), span);
        let mut responses = Vec::new();
        let mut exits = Vec::new();
        self.code.depth += 1;
        self.code.menus.push(question);
        for response in &tree.responses {
            responses.push(self.response(response, tree.is_numbered));
            exits.push(self.emit(Op::Jump(0), response.span));
        }
        self.code.menus.pop();
        self.code.depth -= 1;
        self.land(exits);
        let advice = tree
            .advice
            .iter()
            .map(|advice| self.advice(advice, &responses))
            .collect();
        self.code.instructions[question as usize].op = Op::Menu(
            Menu {
                is_numbered: tree.is_numbered,
                responses,
                advice,
                end: self.pc(),
            }
            .into(),
        );
    }

    pub(super) fn ask_again(&mut self, span: Span) {
        match self.code.menus.last() {
            Some(&question) => _ = self.emit(Op::Repeat(question), span),
            None => self.faults.push(fault!(
                span =>
                "this is not inside a response, so there is no menu to put again";
                "to go back to a menu from elsewhere, put `part: NAME` above it and `goto NAME`"
            )),
        }
    }

    pub(super) fn needs(
        &mut self,
        trees: &[(ast::Expr, ast::Prose<ast::Expr>)],
    ) -> Vec<(Expr, Prose)> {
        let mut needs = Vec::new();
        for (condition, reason) in trees {
            needs.push((self.pure("`needs`", condition), self.prose(reason)));
        }
        needs
    }

    fn response(&mut self, tree: &ast::Response, is_numbered: bool) -> Response {
        let Some((variable, list)) = &tree.each else {
            return self.single_response(tree, is_numbered);
        };
        let list = self.pure("a response's list", list);
        let (over, hidden) = self.begin_turns(*variable);
        let response = self.single_response(tree, is_numbered);
        self.end_turns(over, hidden);
        Response {
            each: Some((over, list)),
            ..response
        }
    }

    fn single_response(&mut self, tree: &ast::Response, is_numbered: bool) -> Response {
        let response = Response {
            number: tree.number,
            once: tree.is_once.then_some(self.next_memory()),
            each: None,
            tags: tree.tags.clone(),
            guard: tree
                .guard
                .as_ref()
                .map(|guard| self.pure("a response's guard", guard)),
            label: self.shown_prose(&tree.label),
            needs: self.needs(&tree.needs),
            body: self.pc(),
            span: tree.span,
        };
        let variable = tree.each.as_ref().map(|(variable, _)| variable.name);
        let id = tree.tags.id.as_ref().map(|(_, span)| *span);
        self.outline(OutlineLine {
            number: if is_numbered { tree.number } else { 0 },
            name: variable,
            code: tree.guard.as_ref().map(|guard| guard.span),
            prose: Some(tree.label.span),
            id: id.or(tree.counter.map(|counter| counter.span)),
            is_remembered: tree.is_once,
            ..OutlineLine::new(Construct::Response)
        });
        if let Some(counter) = tree.counter {
            self.reach_place(counter);
        }
        if let Some(memory) = response.once {
            let element = variable.and_then(|name| self.scope.declared(name));
            self.emit(Op::Remember(memory, element), tree.span);
        }
        if let Some(counter) = tree.counter {
            self.count_choice(counter);
        }
        self.inner_block(&tree.body);
        response
    }

    fn count_choice(&mut self, counter: Ident) {
        let one = ast::Expr {
            kind: ExprKind::Literal(Value::Whole(1)),
            span: counter.span,
        };
        self.begin_statement(counter.span);
        let target = ast::Expr::name(counter);
        let op = self.assignment(&target, Some(Arithmetic::Add), &one, counter.span);
        self.emit(op, counter.span);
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
            prose: self.shown_prose(&tree.prose),
            has_priority: tree.has_priority,
            recommends: tree.recommends.clone(),
            span: tree.span,
        }
    }
}
