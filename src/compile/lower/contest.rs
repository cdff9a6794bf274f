//! Lowers `test … vs …` and its outcomes.

use crate::base::{Name, Span, Value, fault};
use crate::compile::{
    Compiler, Construct, Contest, ContestRule, Expr, Node, Op, OutlineLine, Symbol,
};
use crate::syntax::ast::{self, Ident};

impl Compiler<'_> {
    pub(super) fn contest(&mut self, tree: &ast::Contest, span: Span) {
        self.outline(OutlineLine::with_code(Construct::Test, span));
        let given = tree
            .person
            .as_ref()
            .map(|person| Box::new(self.expr(person)));
        let person = self.hold(Expr::new(
            Node::Contestant(tree.skill.name, given),
            tree.skill.span,
        ));
        let mut difficulty = self.expr(&tree.difficulty);
        let mut bonus = tree
            .bonus
            .as_ref()
            .map_or(Expr::constant(Value::Whole(0), span), |bonus| {
                self.expr(bonus)
            });
        let rule = match self.symbols.get(Name::CONTEST_SCORE) {
            Some(
                own @ (Symbol::Script { parameters: 5, .. } | Symbol::Define { parameters: 5, .. }),
            ) => {
                let word =
                    |word: Ident| Expr::constant(self.names.text(word.name).clone(), word.span);
                let arguments = vec![
                    Expr::new(Node::Local(person), span),
                    word(tree.skill),
                    word(tree.opposition),
                    difficulty,
                    bonus,
                ];
                let score = self.call_own(
                    own,
                    Ident {
                        name: Name::CONTEST_SCORE,
                        span,
                    },
                    arguments,
                    span,
                );
                ContestRule::Own(self.hoist(score))
            }
            other => {
                if other.is_some() {
                    self.faults.push(fault!(
                        span =>
                        "this contest needs the game's `ContestScore` to take five values";
                        "declare it as `ContestScore(person, skill, opposition, difficulty, \
                         bonus)`"
                    ));
                }
                self.hoist_all([&mut difficulty, &mut bonus]);
                ContestRule::Standard { difficulty, bonus }
            }
        };
        let margin = self.scope.scratch_slot(Name::Q);
        let contest = Contest {
            person,
            skill: tree.skill.name,
            opposition: tree.opposition.name,
            rule,
            margin,
            if_lost: 0,
        };
        let to_lose = self.emit(Op::Contest(contest.into()), span);
        if let Some(win) = &tree.win {
            self.outline(OutlineLine::with_code(Construct::Win, span));
            self.inner_block(win);
        }
        let to_end = self.emit(Op::Jump(0), span);
        self.land([to_lose]);
        if let Some(lose) = &tree.lose {
            self.outline(OutlineLine::with_code(Construct::Lose, span));
            self.inner_block(lose);
        }
        self.land([to_end]);
    }
}
