//! Shares a menu's advice out among the advisors.

use super::Machine;
use super::menu::Choice;
use crate::base::{self, Entity, Name, Outcome, Value, bail};
use crate::compile::{Expr, Symbol, Variable};
use crate::interpreter::assign;
use crate::interpreter::eval;
use crate::interpreter::prose;
use crate::interpreter::translation;
use crate::interpreter::values;
use crate::syntax::ast::Advice;

/// The entities in the list that the game calls `Advisors`, a `define` or a variable.
pub(super) fn advisors(machine: &mut Machine) -> Outcome<Vec<Entity>> {
    let advisors = match machine.program.advisors() {
        Some(Symbol::Define { id, parameters: 0 })
            if !machine
                .program
                .symbols
                .effects_of(id)
                .any(base::Effects::IMPURE) =>
        {
            eval::call_define(machine, id, [])?
        }
        Some(_) => {
            bail!("`Advisors` must be a pure `define` without parameters, or a variable";
            "as in `define Advisors = All('person) where it.onRing`")
        }
        None => machine.world.variable(Name::ADVISORS),
    };
    match advisors {
        Value::Nothing => Ok(Vec::new()),
        Value::Entity(only) => Ok(Vec::from_iter(
            Some(only).filter(|&only| !machine.world.is_dead(only)),
        )),
        Value::List(list) => machine
            .visit(list.len())
            .map(|()| machine.world.without_the_dead(list).entities().collect()),
        other => bail!(
            "`Advisors` must be a list of people, but it is {}",
            values::describe(machine, &other)
        ),
    }
}

pub(super) fn advise(
    machine: &mut Machine,
    lines: &[Advice<Expr>],
    visible: &[Choice],
) -> Outcome<Vec<base::Advice>> {
    let advisors = if lines.is_empty() {
        Vec::new()
    } else {
        advisors(machine)?
    };
    let mut in_turn: Vec<&Advice<Expr>> = lines.iter().collect();
    in_turn.sort_by_key(|line| (!line.has_priority, !line.has_priority && line.who.is_none()));
    let mut said = vec![None; advisors.len()];
    for line in in_turn {
        let mut recommends = Vec::new();
        for &written in &line.recommends {
            let meant = visible.iter().filter(|choice| choice.written == written);
            recommends.extend(meant.map(|choice| choice.number));
        }
        if recommends.is_empty() && !line.recommends.is_empty() {
            continue;
        }
        for (&advisor, said) in advisors
            .iter()
            .zip(&mut said)
            .filter(|(_, said)| said.is_none())
        {
            if fits(machine, advisor, line)? {
                *said = Some(render_advice(machine, advisor, line, recommends)?);
                break;
            }
        }
    }
    Ok(said.into_iter().flatten().collect())
}

fn fits(machine: &mut Machine, advisor: Entity, line: &Advice<Expr>) -> Outcome<bool> {
    machine.visit(1)?;
    let outer = machine.scope.advisor.replace(advisor);
    let fits = line.who.as_ref().map_or(Ok(true), |who| machine.holds(who));
    machine.scope.advisor = outer;
    fits
}

fn render_advice(
    machine: &mut Machine,
    advisor: Entity,
    line: &Advice<Expr>,
    recommends: Vec<u32>,
) -> Outcome<base::Advice> {
    let mark = machine.world.mark();
    assign::suppose(machine, Variable::Global(Name::SPEAKER), advisor.into());
    let text = machine.look(|machine| translation::render(machine, &line.prose));
    machine.world.go_back_to(&mark);
    let name = translation::render_in_both_languages(machine, |machine| {
        Ok(prose::name_of(machine, advisor)?.to_string())
    })?;
    let (text, parts) = base::emphasis::split(translation::shown(machine, text?));
    Ok(base::Advice {
        who: machine.world.id(advisor).to_string(),
        name: translation::shown(machine, name),
        text,
        recommends,
        parts,
    })
}
