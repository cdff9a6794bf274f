//! Compiles expressions and prose.

use super::effects::{Context, Unit};
use super::{Compiler, Expr, Key, Node, Prose};
use crate::base::{Effects, Limit, MAX_WHOLE, Span, fault, mix, with_stack};
use crate::syntax::ast::{self, ExprKind, Part};

impl Compiler<'_> {
    pub(super) fn expr(&mut self, tree: &ast::Expr) -> Expr {
        with_stack(|| self.resolve(tree))
    }

    pub(super) fn pure(&mut self, place: &'static str, tree: &ast::Expr) -> Expr {
        self.within(Context::pure(place), |compiler| compiler.expr(tree))
    }

    pub(super) fn prose(&mut self, tree: &ast::Prose<ast::Expr>) -> Prose {
        let parts = tree.parts.iter().map(|part| match part {
            Part::Plain(text) => Part::Plain(text.clone()),
            Part::Pronoun { forms, is_capital } => Part::Pronoun {
                forms,
                is_capital: *is_capital,
            },
            Part::Value(value) => Part::Value(self.pure("a placeholder", value)),
            Part::Selector(subject, choices) => {
                Part::Selector(self.pure("a placeholder", subject), self.choices(choices))
            }
            Part::Alternatives { choices, .. } => {
                self.salt = mix(&[self.salt]);
                Part::Alternatives {
                    salt: self.salt,
                    choices: self.choices(choices),
                }
            }
        });
        Prose {
            parts: parts.collect(),
            span: tree.span,
        }
    }

    pub(super) fn key(&mut self, key: &ast::Key<ast::Expr>) -> Key {
        match key {
            ast::Key::Computed(key) => Key::Computed(self.expr(key)),
            ast::Key::Named(key) => {
                for &(_, define) in self.symbols.derived(key.name) {
                    self.uses(Unit::Define(define), key.span);
                }
                Key::Named(*key)
            }
        }
    }

    fn choices(&mut self, choices: &[ast::Prose<ast::Expr>]) -> Vec<Prose> {
        with_stack(|| choices.iter().map(|choice| self.prose(choice)).collect())
    }

    fn all(&mut self, trees: &[ast::Expr]) -> Box<[Expr]> {
        trees.iter().map(|tree| self.expr(tree)).collect()
    }

    fn resolve(&mut self, tree: &ast::Expr) -> Expr {
        let span = tree.span;
        let node = match &tree.kind {
            ExprKind::Name(name) => return self.name(*name, span),
            ExprKind::Subject => return self.subject(span),
            ExprKind::Call(callee, arguments) => return self.call(*callee, arguments, span),
            ExprKind::Literal(value) => Node::Constant(value.clone()),
            ExprKind::Prose(prose) => Node::Prose(self.prose(prose).into()),
            &ExprKind::Dice { count, sides } => self.dice(count, sides, span),
            ExprKind::It => {
                if !self.scope.has_it {
                    self.faults.push(fault!(
                        span =>
                        "`it` stands for nothing here";
                        "`it` is the element after `where`, or the entity in `define \
                         kind.property = …`"
                    ));
                }
                Node::It
            }
            ExprKind::Path(root, keys) => Node::Path(
                self.expr(root).into(),
                keys.iter().map(|key| self.key(key)).collect(),
            ),
            ExprKind::Not(inner) => Node::Not(self.expr(inner).into()),
            ExprKind::Negate(inner) => Node::Negate(self.expr(inner).into()),
            ExprKind::Arithmetic(first, rest) => Node::Arithmetic(
                self.expr(first).into(),
                rest.iter()
                    .map(|(operator, term)| (*operator, self.expr(term)))
                    .collect(),
            ),
            ExprKind::Compare(comparison, sides) => Node::Compare(
                *comparison,
                sides.each_ref().map(|side| self.expr(side)).into(),
            ),
            ExprKind::And(terms) => Node::And(self.all(terms)),
            ExprKind::Or(terms) => Node::Or(self.all(terms)),
            ExprKind::Where(list, filters) => {
                let list = self.expr(list);
                let had_it = std::mem::replace(&mut self.scope.has_it, true);
                let filters =
                    self.within(Context::silent("`where`"), |compiler| compiler.all(filters));
                self.scope.has_it = had_it;
                Node::Where(list.into(), filters)
            }
        };
        Expr::new(node, span)
    }

    /// `.cattle` is the subject's even in advice, where a bare name may be the advisor's.
    fn subject(&mut self, span: Span) -> Expr {
        let was_in_advice = std::mem::take(&mut self.scope.is_in_advice);
        let subject = self.name(self.symbols.subject, span);
        self.scope.is_in_advice = was_in_advice;
        subject
    }

    fn dice(&mut self, count: u64, sides: u64, span: Span) -> Node {
        self.does(Effects::ROLLS, span);
        if let Err(too_many) = self.settings.limits.check(Limit::Dice, count) {
            self.faults.push(too_many.at(span));
        } else if sides == 0 || sides > MAX_WHOLE as u64 {
            self.faults.push(fault!(
                span =>
                "a die has from 1 to {MAX_WHOLE} sides";
                "`d` and a number is a roll, so it cannot be a name"
            ));
        }
        Node::Dice { count, sides }
    }
}
