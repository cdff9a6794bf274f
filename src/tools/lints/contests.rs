//! Contests whose result nothing uses.

use super::Lints;
use crate::base::{fault, with_stack};
use crate::compile::{Expr, Node, Op, Slot};

impl Lints<'_> {
    pub(super) fn contests(&mut self) {
        for script in &self.program.scripts {
            for (pc, instruction) in (0..).zip(&script.code) {
                let Op::Contest(contest) = &instruction.op else {
                    continue;
                };
                // With no outcomes, all that follows it is the jump from the end of `win:` over
                // `lose:`.
                let [jump, next, ..] = &script.code[pc as usize + 1..] else {
                    continue;
                };
                let mut uses_margin = false;
                next.op
                    .for_each_expr(&mut |expr| uses_margin |= reads(expr, contest.margin));
                if contest.if_lost == pc + 2
                    && matches!(jump.op, Op::Jump(end) if end == pc + 2)
                    && !uses_margin
                {
                    let idle = fault!(
                        instruction.span =>
                        "this contest has no outcome, so winning and losing are the same";
                        "follow it with `win: {{ … }}` or `lose: {{ … }}`"
                    );
                    self.warn("no-outcome", idle);
                }
            }
        }
    }
}

fn reads(expr: &Expr, slot: Slot) -> bool {
    let mut found = matches!(expr.node, Node::Local(read) if read == slot);
    with_stack(|| expr.for_each_child(&mut |child| found |= reads(child, slot)));
    found
}
