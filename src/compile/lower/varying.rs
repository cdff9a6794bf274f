//! Lowers `once`, `in turn` and `one of`.

use crate::base::Span;
use crate::compile::effects::Context;
use crate::compile::{Arm, Arms, Compiler, Construct, Op, OutlineLine};
use crate::syntax::ast::{self, StatementKind, Variation};

impl Compiler<'_> {
    pub(super) fn varying(&mut self, variation: Variation, body: &ast::Block, span: Span) {
        match variation {
            Variation::Once => self.once(body, span),
            Variation::InTurn => self.arms(Construct::InTurn, body, span, Op::InTurn),
            Variation::OneOf => self.arms(Construct::OneOf, body, span, Op::OneOf),
        }
    }

    fn once(&mut self, body: &ast::Block, span: Span) {
        let skip = self.emit(Op::Once(self.next_memory(), 0), span);
        self.outline(OutlineLine::new(Construct::Once));
        self.inner_block(body);
        self.land([skip]);
    }

    fn arms(
        &mut self,
        construct: Construct,
        body: &ast::Block,
        span: Span,
        op: fn(Box<Arms>) -> Op,
    ) {
        self.outline(OutlineLine::new(construct));
        let choice = self.emit(Op::Jump(0), span);
        let mut arms = Vec::new();
        let mut exits = Vec::new();
        self.code.depth += 1;
        for statement in body {
            arms.push(self.arm(construct, statement));
            exits.push(self.emit(Op::Jump(0), statement.span));
        }
        self.code.depth -= 1;
        self.land(exits);
        let end = self.pc();
        self.code.instructions[choice as usize].op = op(Arms { arms, end }.into());
    }

    fn arm(&mut self, construct: Construct, statement: &ast::Statement) -> Arm {
        let (guard, body) = match &statement.kind {
            StatementKind::If { arms, otherwise }
                if let [(guard, body)] = arms.as_slice()
                    && otherwise.is_empty()
                    && construct == Construct::OneOf =>
            {
                (Some(guard), body.as_slice())
            }
            _ => (None, std::slice::from_ref(statement)),
        };
        let memory = self.next_memory();
        self.outline(OutlineLine {
            code: guard.map(|guard| guard.span),
            ..OutlineLine::new(Construct::Arm)
        });
        let is_once = matches!(body, [only] if matches!(only.kind, StatementKind::Varying(Variation::Once, _)));
        let place = Context::silent("a guard in `one of`");
        let arm = Arm {
            memory,
            guard: guard.map(|guard| self.within(place, |compiler| compiler.expr(guard))),
            once: is_once.then_some(self.next_memory()),
            body: self.pc(),
        };
        self.inner_block(body);
        arm
    }
}
