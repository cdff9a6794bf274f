//! `test Skill(person) vs Opposition DIFFICULTY`.

use std::cmp::Ordering;

use super::{Machine, finite};
use crate::base::{Entity, Event, Name, Outcome, Span, Value, bail};
use crate::compile::{Contest, ContestRule, Variable};
use crate::interpreter::advice;
use crate::interpreter::assign;
use crate::interpreter::builtins::lists;
use crate::interpreter::eval;
use crate::interpreter::probe;
use crate::interpreter::trace;
use crate::interpreter::values;
use crate::world::Stream;

pub(super) fn contestant(
    machine: &mut Machine,
    skill: Name,
    given: Option<(Value, Span)>,
) -> Outcome<Entity> {
    if let Some((person, span)) = given {
        return person.as_entity().ok_or_else(|| {
            values::mistyped(machine, &person, span, "a contest", "somebody to test")
        });
    }
    let advisors: Vec<Value> = advice::advisors(machine)?
        .into_iter()
        .map(Value::Entity)
        .collect();
    match lists::extreme(machine, &advisors, Some(skill), Ordering::Greater)? {
        Value::Entity(best) => Ok(best),
        _ => bail!(
            "there is no advisor to take this test";
            "name somebody, as in `test {}(envoy) vs …`, or `define Advisors`",
            machine.world.spelling(skill)
        ),
    }
}

/// Returns whether it was won.
pub(super) fn contest(machine: &mut Machine, contest: &Contest, span: Span) -> Outcome<bool> {
    let Some(person) = machine.local(contest.person).as_entity() else {
        bail!("whoever was to take this test is gone")
    };
    let score = match &contest.rule {
        ContestRule::Own(score) => eval::eval_number(machine, score, "a contest")?,
        ContestRule::Standard { difficulty, bonus } => {
            let difficulty = eval::eval_number(machine, difficulty, "a difficulty")?;
            let bonus = eval::eval_number(machine, bonus, "a bonus")?;
            let skill = machine.property(person, contest.skill)?;
            let Some(skill) = skill.as_number() else {
                bail!(
                    span =>
                    "a skill must be a number, but `{}.{}` is {}",
                    machine.world.id(person),
                    machine.world.spelling(contest.skill),
                    values::describe(machine, &skill)
                );
            };
            let luck = eval::roll(machine, Stream::Scripts, 1, 6)?;
            let mishap = eval::roll(machine, Stream::Scripts, 1, 6)?;
            let score = skill + bonus + luck - mishap - difficulty;
            trace::trace(machine, span, |_| {
                format!(
                    "skill {skill} + bonus {bonus} + {luck} - {mishap} - difficulty {difficulty} \
                     scores {score}"
                )
            });
            score
        }
    };
    *machine.local(contest.person) = Value::Nothing;
    let score = probe::forced_score(machine, score, span);
    let won = score >= 0.0;
    let margin = score.abs();
    assign::store(machine, Variable::Local(contest.margin), finite(margin)?)?;
    let [skill, opposition] =
        [contest.skill, contest.opposition].map(|name| machine.world.spelling(name).to_string());
    trace::trace(machine, span, |machine| {
        format!(
            "{} {} by {margin}",
            machine.world.id(person),
            if won { "wins" } else { "loses" }
        )
    });
    machine.emit(Event::Contest {
        who: machine.world.id(person).to_string(),
        skill,
        opposition,
        won,
        margin,
    })?;
    Ok(won)
}
