//! Shares a menu's advice out among the advisors.

use super::Machine;
use super::menu::Choice;
use crate::base::{self, Entity, Name, Outcome, Value, bail};
use crate::compile::{Expr, Symbol, Variable};
use crate::syntax::ast::Advice;

impl Machine<'_> {
    /// The entities in the list that the game calls `Advisors`, a `define` or a variable.
    pub(super) fn advisors(&mut self) -> Outcome<Vec<Entity>> {
        let advisors = match self.program.advisors() {
            Some(Symbol::Define { id, parameters: 0 })
                if !self
                    .program
                    .symbols
                    .effects_of(id)
                    .any(base::Effects::IMPURE) =>
            {
                self.call_define(id, &[])?
            }
            Some(_) => {
                bail!("`Advisors` must be a pure `define` without parameters, or a variable";
                "as in `define Advisors = All('person) where it.onRing`")
            }
            None => self.world.variable(Name::ADVISORS),
        };
        match advisors {
            Value::Nothing => Ok(Vec::new()),
            Value::Entity(only) => Ok(Vec::from_iter(
                Some(only).filter(|&only| !self.world.is_dead(only)),
            )),
            Value::List(list) => self
                .visit(list.len())
                .map(|()| self.world.without_the_dead(list).entities().collect()),
            other => bail!(
                "`Advisors` must be a list of people, but it is {}",
                self.describe(&other)
            ),
        }
    }

    pub(super) fn advise(
        &mut self,
        lines: &[Advice<Expr>],
        visible: &[Choice],
    ) -> Outcome<Vec<base::Advice>> {
        let advisors = if lines.is_empty() {
            Vec::new()
        } else {
            self.advisors()?
        };
        let mut in_turn: Vec<&Advice<Expr>> = lines.iter().collect();
        in_turn.sort_by_key(|line| (!line.has_priority, !line.has_priority && line.who.is_none()));
        let mut said = vec![None; advisors.len()];
        for line in in_turn {
            let is_visible = |number: &u32| visible.iter().any(|choice| choice.number == *number);
            let recommends: Vec<u32> = line.recommends.iter().copied().filter(is_visible).collect();
            if recommends.is_empty() && !line.recommends.is_empty() {
                continue;
            }
            for (&advisor, said) in advisors
                .iter()
                .zip(&mut said)
                .filter(|(_, said)| said.is_none())
            {
                if self.fits(advisor, line)? {
                    *said = Some(self.render_advice(advisor, line, recommends)?);
                    break;
                }
            }
        }
        Ok(said.into_iter().flatten().collect())
    }

    fn fits(&mut self, advisor: Entity, line: &Advice<Expr>) -> Outcome<bool> {
        self.visit(1)?;
        let outer = self.advisor.replace(advisor);
        let fits = line.who.as_ref().map_or(Ok(true), |who| self.holds(who));
        self.advisor = outer;
        fits
    }

    fn render_advice(
        &mut self,
        advisor: Entity,
        line: &Advice<Expr>,
        recommends: Vec<u32>,
    ) -> Outcome<base::Advice> {
        let mark = self.world.mark();
        self.suppose(Variable::Global(Name::SPEAKER), advisor.into());
        let text = self.look(|machine| machine.render(&line.prose));
        self.world.go_back_to(&mark);
        let name =
            self.render_in_both_languages(|machine| Ok(machine.name_of(advisor)?.to_string()))?;
        Ok(base::Advice {
            who: self.world.id(advisor).to_string(),
            name: self.shown(name),
            text: self.shown(text?),
            recommends,
        })
    }
}
