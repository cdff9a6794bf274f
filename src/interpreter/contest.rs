//! `test Skill(person) vs Opposition DIFFICULTY`.

use std::cmp::Ordering;

use super::{Machine, finite};
use crate::base::{Entity, Event, Name, Outcome, Span, Value, bail};
use crate::compile::{Contest, ContestRule, Expr, Variable};
use crate::world::Stream;

impl Machine<'_> {
    pub(super) fn contestant(&mut self, skill: Name, given: Option<&Expr>) -> Outcome<Entity> {
        if let Some(given) = given {
            let person = self.eval(given)?;
            return person.as_entity().ok_or_else(|| {
                self.mistyped(&person, given.span, "a contest", "somebody to test")
            });
        }
        let advisors: Vec<Value> = self.advisors()?.into_iter().map(Value::Entity).collect();
        match self.extreme(&advisors, Some(skill), Ordering::Greater)? {
            Value::Entity(best) => Ok(best),
            _ => bail!("there is no advisor to take this test";
                "name somebody, as in `test {}(envoy) vs …`, or `define Advisors`", self.world.spelling(skill)),
        }
    }

    /// Returns whether it was won.
    pub(super) fn contest(&mut self, contest: &Contest, span: Span) -> Outcome<bool> {
        let Some(person) = self.local(contest.person).as_entity() else {
            bail!("whoever was to take this test is gone")
        };
        let score = match &contest.rule {
            ContestRule::Own(score) => self.eval_number(score, "a contest")?,
            ContestRule::Standard { difficulty, bonus } => {
                let difficulty = self.eval_number(difficulty, "a difficulty")?;
                let bonus = self.eval_number(bonus, "a bonus")?;
                let skill = self.property(person, contest.skill)?;
                let Some(skill) = skill.as_number() else {
                    bail!(span => "a skill must be a number, but `{}.{}` is {}", self.world.id(person), self.world.spelling(contest.skill), self.describe(&skill));
                };
                let (luck, mishap) = (
                    self.roll(Stream::Scripts, 1, 6)?,
                    self.roll(Stream::Scripts, 1, 6)?,
                );
                let score = skill + bonus + luck - mishap - difficulty;
                self.trace(span, |_| {
                    format!(
                        "skill {skill} + bonus {bonus} + {luck} - {mishap} - difficulty {difficulty} scores {score}"
                    )
                });
                score
            }
        };
        *self.local(contest.person) = Value::Nothing;
        let score = self.forced_score(score, span);
        let (won, margin) = (score >= 0.0, score.abs());
        self.store(Variable::Local(contest.margin), finite(margin)?)?;
        let [skill, opposition] =
            [contest.skill, contest.opposition].map(|name| self.world.spelling(name).to_string());
        self.trace(span, |machine| {
            format!(
                "{} {} by {margin}",
                machine.world.id(person),
                if won { "wins" } else { "loses" }
            )
        });
        self.emit(Event::Contest {
            who: self.world.id(person).to_string(),
            skill,
            opposition,
            won,
            margin,
        })?;
        Ok(won)
    }
}
