//! Lowers assignments. `a += b` becomes `a = a + b`, with whatever picks `a` evaluated once.

use crate::base::Span;
use crate::compile::{Assignment, Compiler, Expr, Key, Node, Op, Root, Slot, Variable};
use crate::syntax::ast::{self, Arithmetic, ExprKind, Ident};

impl Compiler<'_> {
    pub(super) fn assignment(
        &mut self,
        target: &ast::Expr,
        operator: Option<Arithmetic>,
        value: &ast::Expr,
        span: Span,
    ) -> Op {
        let combine = |old: Node, value: Expr| match operator {
            Some(operator) => Expr::new(
                Node::Arithmetic(
                    Expr::new(old, target.span).into(),
                    [(operator, value)].into(),
                ),
                span,
            ),
            None => value,
        };
        let (root, keys) = match &target.kind {
            &ExprKind::Name(name) => {
                let variable = self.variable(Ident {
                    name,
                    span: target.span,
                });
                let value = combine(variable.into(), self.expr(value));
                return Op::Set(variable, self.hoist(value));
            }
            ExprKind::Path(root, keys) => (root, keys),
            // The parser has refused any other target.
            _ => return Op::Perform(self.expr(value)),
        };
        let mut root = self.expr(root);
        let mut keys: Vec<Key> = keys.iter().map(|key| self.key(key)).collect();
        let value = self.expr(value);
        let variable = match root.node {
            Node::Global(name) | Node::GlobalOr(name, _) => Some(Variable::Global(name)),
            Node::Local(slot) => Some(Variable::Local(slot)),
            _ => None,
        };

        let waits = root.may_wait
            || value.may_wait
            || keys
                .iter()
                .any(|key| matches!(key, Key::Computed(key) if key.may_wait));
        let mut held = Vec::new();
        if variable.is_none() && (waits || operator.is_some()) {
            self.pin(&mut root, &mut held);
        }
        let is_read_twice = operator.is_some() && !self.reads_alike_again(&keys, &value);
        for key in &mut keys {
            match key {
                Key::Computed(key) if waits || is_read_twice => self.pin(key, &mut held),
                _ => {}
            }
        }
        let path = |keys: &[Key]| Node::Path(root.clone().into(), keys.into());
        let owner = value
            .may_wait
            .then(|| self.hold(Expr::new(path(&keys[..keys.len() - 1]), target.span)));
        held.extend(owner);
        let value = self.hoist(combine(path(&keys), value));
        Op::Assign(
            Assignment {
                root: Root {
                    expr: root,
                    variable,
                },
                keys: keys.into(),
                owner,
                value,
                held: held.into(),
            }
            .into(),
        )
    }

    /// Whether nothing runs between reading a target and storing to it that could change a key.
    fn reads_alike_again(&self, keys: &[Key], value: &Expr) -> bool {
        let is_at_hand = |expr: &Expr| {
            matches!(
                expr.node,
                Node::Constant(_) | Node::Global(_) | Node::Local(_)
            )
        };
        let is_underived =
            |key: &Key| matches!(key, Key::Named(key) if self.symbols.derived(key.name).is_empty());
        match keys {
            [before @ .., Key::Computed(last)] => {
                is_at_hand(last) && is_at_hand(value) && before.iter().all(is_underived)
            }
            _ => false,
        }
    }

    /// Evaluates part of a target now, so that it can be read more than once.
    fn pin(&mut self, part: &mut Expr, held: &mut Vec<Slot>) {
        if !matches!(part.node, Node::Constant(_)) {
            let slot = self.hold(part.clone());
            *part = Expr::new(Node::Local(slot), part.span);
            held.push(slot);
        }
    }
}
