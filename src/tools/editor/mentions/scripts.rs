//! The names in scripts, expressions and prose.

use super::{Act, Finder, Nature, Sort, sort_named_by};
use crate::base::{Name, Named, ScriptKind, Span, Text, Value, same_name, with_stack};
use crate::engine::builtin_called;
use crate::syntax::ast::{self, Declaration, Expr, ExprKind, Ident, Key, Prose, StatementKind};

impl Finder<'_> {
    pub(super) fn script_file(&mut self, file: &ast::File) {
        for script in file.headerless.iter().chain(&file.scripts) {
            self.script(script);
        }
        for declaration in &file.declarations {
            match declaration {
                Declaration::Var { name, .. } => {
                    self.ident(Sort::Global, *name, Act::Declares(Nature::Variable))
                }
                Declaration::Define(define) => self.define(define),
                Declaration::Renamed { old, new } => {
                    for name in [old, new] {
                        self.ident(Sort::Word, *name, Act::Uses);
                    }
                }
                Declaration::Retired(name) => self.ident(Sort::Word, *name, Act::Uses),
            }
        }
    }

    /// All the statements of a script or a `do` block.
    pub(super) fn body(&mut self, body: &ast::Block) {
        self.parts.clear();
        for statement in body {
            statement.walk(&mut |inner| {
                if let StatementKind::Part(part) = inner.kind {
                    self.parts.insert(part.name);
                }
            });
        }
        self.block(body);
    }

    fn block(&mut self, block: &ast::Block) {
        with_stack(|| block.iter().for_each(|statement| self.statement(statement)));
    }

    pub(super) fn prose(&mut self, prose: &Prose<Expr>) {
        prose.for_each_expr(&mut |expr| self.expr(expr));
    }

    pub(super) fn expr(&mut self, expr: &Expr) {
        with_stack(|| match &expr.kind {
            &ExprKind::Name(name) => self.variable(
                Ident {
                    name,
                    span: expr.span,
                },
                Act::Uses,
            ),
            ExprKind::Call(callee, arguments) => self.call(*callee, arguments),
            ExprKind::Path(root, keys) => self.path(root, keys, Act::Uses),
            ExprKind::Prose(prose) => self.prose(prose),
            ExprKind::Not(inner) | ExprKind::Negate(inner) => self.expr(inner),
            ExprKind::Arithmetic(first, rest) => self.all(
                [&**first]
                    .into_iter()
                    .chain(rest.iter().map(|(_, term)| term)),
            ),
            ExprKind::Compare(_, sides) => {
                self.naming(sort_compared_with(&sides[1]), &sides[0]);
                self.naming(sort_compared_with(&sides[0]), &sides[1]);
            }
            ExprKind::And(terms) | ExprKind::Or(terms) => self.all(terms),
            ExprKind::Where(list, filters) => self.all([&**list].into_iter().chain(filters)),
            ExprKind::Literal(_) | ExprKind::Dice { .. } | ExprKind::It | ExprKind::Subject => {}
        });
    }

    fn ident(&mut self, sort: Sort, ident: Ident, act: Act) {
        let span = self.bare_span(ident.span);
        if same_name(self.text(span), self.trees.names.text(ident.name)) {
            self.push(sort, span, act, Some(ident.name));
        }
    }

    fn variable(&mut self, ident: Ident, act: Act) {
        let name = self.trees.names.text(ident.name);
        let sort = match self.locals.iter().rfind(|(local, _)| local == name) {
            Some((_, sort)) => sort.clone(),
            None if ident.name.is_scratch() => Sort::Local(self.within),
            None => self.bare.clone(),
        };
        self.ident(sort, ident, act);
    }

    /// A single letter is the scratch variable, whatever declares it.
    fn declare(&mut self, local: Ident, scope: Span) {
        let sort = Sort::Local(if local.name.is_scratch() {
            self.within
        } else {
            scope
        });
        self.ident(sort.clone(), local, Act::Declares(Nature::Parameter));
        self.locals
            .push((self.trees.names.text(local.name).clone(), sort));
    }

    fn define(&mut self, define: &ast::Define) {
        self.within = define.name.span.to(define.body.span);
        if define.kind.is_some() {
            let (_, line) = self.trees.sources.line(define.name.span);
            let head = Span {
                start: line.start as u32,
                end: define.name.span.start,
                ..self.within
            };
            let kind = self
                .text(head)
                .trim_end()
                .trim_end_matches('.')
                .split_whitespace()
                .last();
            if let Some(kind) = kind {
                self.push(Sort::Kind, self.span_of(head, kind), Act::Uses, define.kind);
            }
            self.ident(Sort::Property, define.name, Act::Declares(Nature::Property));
        } else {
            self.ident(Sort::Global, define.name, Act::Declares(Nature::Function));
        }
        for parameter in &define.parameters {
            self.declare(*parameter, self.within);
        }
        self.expr(&define.body);
        self.locals.clear();
    }

    fn script(&mut self, script: &ast::Script) {
        self.within = script.span;
        let nature = if script.kind == ScriptKind::Code {
            Nature::Function
        } else {
            Nature::Scene
        };
        if let Some(name) = script.name {
            self.ident(Sort::Global, name, Act::Declares(nature));
        }
        for parameter in &script.parameters {
            self.declare(*parameter, script.span);
        }
        for tag in &script.tags {
            self.ident(Sort::Tag, *tag, Act::Sets);
        }
        self.all(script.staging.condition.iter().chain(&script.weight));
        self.all(&script.priority);
        self.needs(&script.offer.needs);
        if let Some(label) = &script.offer.label {
            self.prose(label);
        }
        for role in &script.roles {
            self.variable(role.name, Act::Sets);
            self.expr(&role.from);
            if let Some(by) = &role.by {
                self.naming(Some(Sort::Property), by);
            }
        }
        self.body(&script.body);
        self.locals.clear();
    }

    fn statement(&mut self, statement: &ast::Statement) {
        match &statement.kind {
            StatementKind::Assign { target, value, .. } => {
                match &target.kind {
                    &ExprKind::Name(name) => self.variable(
                        Ident {
                            name,
                            span: target.span,
                        },
                        Act::Sets,
                    ),
                    ExprKind::Path(root, keys) => self.path(root, keys, Act::Sets),
                    _ => {}
                }
                self.naming(sort_compared_with(target), value);
            }
            StatementKind::Perform(expr)
            | StatementKind::Cue(_, expr)
            | StatementKind::Advance(expr, _)
            | StatementKind::Expect(expr) => self.expr(expr),
            StatementKind::Return(value) => self.all(value),
            StatementKind::Say { prose, delivery } => {
                self.all(&delivery.speaker);
                self.prose(prose);
            }
            StatementKind::If { arms, otherwise } => {
                self.all(arms.iter().map(|(condition, _)| condition));
                for body in arms.iter().map(|(_, body)| body).chain([otherwise]) {
                    self.block(body);
                }
            }
            StatementKind::Foreach {
                variable,
                list,
                body,
            } => {
                let mut scope = statement.span;
                statement.walk(&mut |inner| scope.end = scope.end.max(inner.span.end));
                self.expr(list);
                self.declare(*variable, scope);
                self.block(body);
                self.locals.pop();
            }
            StatementKind::While { condition, body } => {
                self.expr(condition);
                self.block(body);
            }
            StatementKind::Goto(place)
                if let Some(part) = place.as_name()
                    && self.parts.contains(&part.name) =>
            {
                self.ident(Sort::Part(self.within), part, Act::Uses);
            }
            StatementKind::Call(script) | StatementKind::Goto(script) => self.expr(script),
            StatementKind::Trigger {
                script,
                delay,
                with,
            } => {
                match (script.as_name(), delay) {
                    (Some(function), Some(delay)) if delay.may_be_argument => {
                        self.call(function, std::slice::from_ref(&delay.count));
                    }
                    _ => self.all(
                        [script]
                            .into_iter()
                            .chain(delay.iter().map(|delay| &delay.count)),
                    ),
                }
                for name in with {
                    self.variable(*name, Act::Uses);
                }
            }
            StatementKind::Untrigger { script, with } => {
                for name in [script].into_iter().chain(with) {
                    self.variable(*name, Act::Uses);
                }
            }
            StatementKind::Contest(contest) => {
                self.ident(Sort::Property, contest.skill, Act::Uses);
                self.ident(Sort::Word, contest.opposition, Act::Uses);
                self.all(
                    contest
                        .person
                        .iter()
                        .chain([&contest.difficulty])
                        .chain(&contest.bonus),
                );
                for outcome in contest.win.iter().chain(&contest.lose) {
                    self.block(outcome);
                }
            }
            StatementKind::Menu(menu) => self.menu(menu),
            StatementKind::Block(block) | StatementKind::Varying(_, block) => self.block(block),
            StatementKind::Part(part) => {
                self.ident(Sort::Part(self.within), *part, Act::Declares(Nature::Word));
            }
            StatementKind::Break | StatementKind::Continue | StatementKind::AskAgain => {}
        }
    }

    fn menu(&mut self, menu: &ast::Menu) {
        for response in &menu.responses {
            self.response(response);
        }
        for advice in &menu.advice {
            let outer = std::mem::replace(&mut self.bare, Sort::Advised);
            self.all(&advice.who);
            self.bare = outer;
            self.prose(&advice.prose);
        }
    }

    fn response(&mut self, response: &ast::Response) {
        let outer_locals = self.locals.len();
        if let Some((variable, list)) = &response.each {
            let guard = response
                .guard
                .as_ref()
                .map_or(response.span, |guard| guard.span);
            let mut scope = guard.to(response.label.span);
            for (_, reason) in &response.needs {
                scope = scope.to(reason.span);
            }
            for statement in &response.body {
                statement.walk(&mut |inner| scope.end = scope.end.max(inner.span.end));
            }
            self.expr(list);
            self.declare(*variable, scope);
        }
        if let Some(counter) = response.counter {
            self.variable(counter, Act::Sets);
        }
        self.all(&response.guard);
        self.prose(&response.label);
        self.needs(&response.needs);
        self.block(&response.body);
        self.locals.truncate(outer_locals);
    }

    fn needs(&mut self, needs: &[(Expr, Prose<Expr>)]) {
        for (condition, reason) in needs {
            self.expr(condition);
            self.prose(reason);
        }
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        for expr in exprs {
            self.expr(expr);
        }
    }

    fn path(&mut self, root: &Expr, keys: &[Key<Expr>], last_act: Act) {
        self.expr(root);
        for (position, key) in (1..).zip(keys) {
            match key {
                Key::Named(key) => self.ident(
                    Sort::Property,
                    *key,
                    if position == keys.len() {
                        last_act
                    } else {
                        Act::Uses
                    },
                ),
                Key::Computed(key) => self.naming(Some(Sort::Property), key),
            }
        }
    }

    fn call(&mut self, callee: Ident, arguments: &[Expr]) {
        self.ident(Sort::Called, callee, Act::Uses);
        let Some(builtin) = builtin_called(self.trees.names.text(callee.name)) else {
            return self.all(arguments);
        };
        for (position, argument) in arguments.iter().enumerate() {
            match (builtin.named_by(position), text_in(argument)) {
                (Some(Named::Watched), Some(_)) => {
                    self.add_path(self.bare_span(argument.span), '.', &Sort::Property)
                }
                (Some(Named::Parameter), _) => self.naming(
                    arguments
                        .get(1)
                        .and_then(text_in)
                        .cloned()
                        .map(Sort::Parameter),
                    argument,
                ),
                (named, _) => self.naming(named.and_then(sort_named_by), argument),
            }
        }
    }

    /// An expression that names something of a sort, if it is a plain text.
    fn naming(&mut self, sort: Option<Sort>, expr: &Expr) {
        match sort.filter(|_| text_in(expr).is_some()) {
            Some(sort) => self.add(sort, expr.span, Act::Uses),
            None => self.expr(expr),
        }
    }
}

fn text_in(expr: &Expr) -> Option<&Text> {
    if let ExprKind::Literal(Value::Text(text)) = &expr.kind {
        Some(text)
    } else {
        None
    }
}

/// What a text names if it is compared with this, or stored in it.
fn sort_compared_with(expr: &Expr) -> Option<Sort> {
    let ExprKind::Path(_, keys) = &expr.kind else {
        return None;
    };
    match keys.last()? {
        Key::Named(Ident { name: Name::ID, .. }) => Some(Sort::Global),
        Key::Named(Ident {
            name: Name::KIND, ..
        }) => Some(Sort::Kind),
        Key::Named(Ident {
            name: Name::TYPE, ..
        }) => Some(Sort::Type),
        _ => None,
    }
}
