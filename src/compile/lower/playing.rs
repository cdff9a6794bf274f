//! Lowers the statements that play another script: `call`, `goto` and `trigger`.

use crate::base::{Effects, ScriptKind, Span, TimeUnit, Value, fault};
use crate::compile::effects::Unit;
use crate::compile::{Compiler, Expr, Node, Op, Symbol, Trigger};
use crate::syntax::ast::{self, Delay, ExprKind, Ident};

impl Compiler<'_> {
    pub(super) fn call_fragment(&mut self, tree: &ast::Expr, span: Span) {
        if self.kind_named(tree) == Some(ScriptKind::Ending) {
            self.faults.push(fault!(
                span =>
                "an ending cannot be called, since nothing comes after it";
                "write `goto` or `trigger` in place of `call`"
            ));
        }
        let script = self.played(tree);
        let script = self.hoist(script);
        if let Node::Constant(Value::Script(id)) = script.node {
            self.uses(Unit::Script(id), span);
        }
        self.mark_stop();
        self.emit(Op::Fragment(script), span);
    }

    pub(super) fn goto(&mut self, tree: &ast::Expr, span: Span) {
        if let Some(name) = tree
            .as_name()
            .filter(|name| self.code.places.has(name.name))
        {
            return self.go_to_place(name, span);
        }
        self.refuse_status_page(tree);
        if self.code.is_ending
            && self
                .kind_named(tree)
                .is_some_and(|kind| kind != ScriptKind::Ending)
        {
            self.faults.push(fault!(
                span =>
                "an ending can `goto` only another ending";
                "to play a script and come back, write `call`"
            ));
        }
        self.does(Effects::ASKS, span);
        let script = self.played(tree);
        let script = self.hoist(script);
        self.emit(Op::Goto(script), span);
    }

    pub(super) fn trigger(
        &mut self,
        tree: &ast::Expr,
        delay: Option<&Delay>,
        with: &[Ident],
    ) -> Op {
        self.refuse_status_page(tree);
        let function = tree
            .as_name()
            .filter(|name| self.needs_arguments(name.name));
        if let Some((function, delay)) = function.zip(delay.filter(|delay| delay.may_be_argument)) {
            let argument = std::slice::from_ref(&delay.count);
            let script = self.call(function, argument, tree.span.to(delay.count.span));
            return Op::Trigger(self.queued(script, None, with));
        }
        let delay = delay.map(|delay| (self.expr(&delay.count), delay.unit));
        let script = self.played(tree);
        Op::Trigger(self.queued(script, delay, with))
    }

    pub(super) fn untrigger(&mut self, name: Ident, with: &[Ident]) -> Op {
        let script = self.script_word(name);
        Op::Untrigger(self.queued(script, None, with))
    }

    fn queued(
        &mut self,
        mut script: Expr,
        mut delay: Option<(Expr, TimeUnit)>,
        with: &[Ident],
    ) -> Box<Trigger> {
        self.hoist_all(
            [&mut script]
                .into_iter()
                .chain(delay.as_mut().map(|(delay, _)| delay)),
        );
        let with = with.iter().map(|variable| {
            (
                variable.name,
                Expr::variable(self.variable(*variable), variable.span),
            )
        });
        Trigger {
            with: with.collect(),
            script,
            delay,
        }
        .into()
    }

    fn played(&mut self, tree: &ast::Expr) -> Expr {
        let Some(name) = tree.as_name() else {
            return self.expr(tree);
        };
        if self.code.places.has(name.name)
            && self.symbols.get(name.name).is_none()
            && !self.symbols.assigned.contains(&name.name)
        {
            self.faults.push(fault!(
                name.span =>
                "`{}` is a part of this script, and only `goto` leads to one",
                self.names.text(name.name);
                "to come back from it or play it later, make it a script of its own"
            ));
            return Expr::constant(Value::Nothing, name.span);
        }
        self.script_word(name)
    }

    fn kind_named(&self, tree: &ast::Expr) -> Option<ScriptKind> {
        let ExprKind::Name(name) = tree.kind else {
            return None;
        };
        match self.own_symbol(name)? {
            Symbol::Script { kind, .. } => Some(kind),
            Symbol::Define { .. } => None,
        }
    }

    fn refuse_status_page(&mut self, tree: &ast::Expr) {
        if self.kind_named(tree) == Some(ScriptKind::Status) {
            self.faults.push(fault!(
                tree.span =>
                "a status page is read by the player, and is not played";
                "to show its lines here, write `call`"
            ));
        }
    }
}
