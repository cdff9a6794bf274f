//! What a game attaches to any verb: `before` and `after` on a thing, the hooks on actions, and
//! `Refuse`.

use super::actions::{Attempt, Obstacle};
use super::{State, telling};
use crate::base::{Entity, Outcome, ScriptId, Value, bail, same_name};
use crate::compile::{Action, ActionRole, Hook};
use crate::interpreter::{Machine, frames, translation};

/// The `before` or the hook that is running, which may `Refuse`.
#[derive(Clone, Copy)]
pub(super) struct Refusable {
    actor: Option<Entity>,
    /// A watcher or an action that it sets off is deeper, and cannot refuse for it.
    hook_depth: u64,
    has_refused: bool,
}

/// What the hooks on actions are told.
pub(crate) struct Occasion {
    pub who: Option<Entity>,
    pub verb: Value,
    pub thing: Value,
    pub target: Value,
}

/// Whether a block is a `before` or an `after` for an action, whose name is given folded.
pub(super) fn is_about(block: &Action, name: &str) -> bool {
    matches!(block.role, ActionRole::Before | ActionRole::After) && block.name.folded() == name
}

/// The first check that fails. A rule of a feature that is not active has no say.
pub(super) fn first_refusal<'a>(
    machine: &mut Machine<'a>,
    rules: &[Attempt<'a>],
) -> Outcome<Option<(Attempt<'a>, Obstacle<'a>)>> {
    for rule in rules {
        if let Some(check @ Obstacle::Check(_)) = rule.obstacle(machine)? {
            return Ok(Some((*rule, check)));
        }
    }
    Ok(None)
}

/// Runs the `do` of each `before`, and returns whether the action may go on.
pub(super) fn run_before<'a>(machine: &mut Machine<'a>, rules: &[Attempt<'a>]) -> Outcome<bool> {
    for rule in rules.iter().filter(|rule| rule.action.script.is_some()) {
        if !machine.world.is_alive(rule.thing) || !rule.is_in_force(machine)? {
            continue;
        }
        let depth = frames::hook_depth(machine) + 1;
        let run = |machine: &mut Machine<'a>| rule.perform_quietly(machine);
        if !unless_refused(machine, Some(rule.actor), depth, run)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Which of them apply is settled first, so that one cannot bring on the next.
pub(super) fn run_after<'a>(machine: &mut Machine<'a>, rules: &[Attempt<'a>]) -> Outcome<bool> {
    let mut applying = Vec::new();
    for rule in rules {
        if rule.obstacle(machine)?.is_none() {
            applying.push(rule);
        }
    }
    for rule in &applying {
        translation::in_source(machine, |machine| rule.perform(machine))?;
    }
    Ok(applying.iter().any(|rule| rule.action.to_actor.is_some()))
}

/// Runs the `@beforeAction` hooks, and returns whether the action may go on.
pub(crate) fn run_hooks_before(machine: &mut Machine, occasion: &Occasion) -> Outcome<bool> {
    for &script in machine.program.hooks(Hook::BeforeAction) {
        let arguments = occasion.arguments(machine, script);
        let may_go_on = frames::as_hook(machine, |machine| {
            let depth = frames::hook_depth(machine);
            unless_refused(machine, occasion.who, depth, |machine| {
                frames::run_nested(machine, script, arguments, |_| {}).map(drop)
            })
        })?;
        if may_go_on == Some(false) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(crate) fn run_hooks_after(machine: &mut Machine, occasion: &Occasion) -> Outcome {
    for &script in machine.program.hooks(Hook::AfterAction) {
        let arguments = occasion.arguments(machine, script);
        translation::in_source(machine, |machine| {
            frames::as_hook(machine, |machine| {
                frames::run_nested(machine, script, arguments, |_| {})
            })
        })?;
    }
    Ok(())
}

/// Tells the actor, and leaves the script by a fault that `unless_refused` knows for what it is.
pub(super) fn refuse(machine: &mut Machine, text: String) -> Outcome {
    let refusable = machine.state::<State>().refusable;
    let Some(refusable) = refusable.filter(|it| it.hook_depth == frames::hook_depth(machine))
    else {
        bail!(
            "`Refuse` works only in a `before` or a `@beforeAction` hook, and none is running";
            "to stop an action from its own block, give it a `needs`"
        );
    };
    telling::reply(machine, refusable.actor, text)?;
    machine.state_mut::<State>().refusable = Some(Refusable {
        has_refused: true,
        ..refusable
    });
    bail!("the action is refused")
}

fn unless_refused<'a>(
    machine: &mut Machine<'a>,
    actor: Option<Entity>,
    hook_depth: u64,
    run: impl FnOnce(&mut Machine<'a>) -> Outcome,
) -> Outcome<bool> {
    let outer = machine.state_mut::<State>().refusable.replace(Refusable {
        actor,
        hook_depth,
        has_refused: false,
    });
    let ran = translation::in_source(machine, run);
    let inner = std::mem::replace(&mut machine.state_mut::<State>().refusable, outer);
    if inner.is_some_and(|inner| inner.has_refused) {
        return Ok(false);
    }
    ran.map(|()| true)
}

impl Occasion {
    /// A hook that uses only the four usual names gets each by its name, and any other in order.
    fn arguments(&self, machine: &Machine, hook: ScriptId) -> Vec<Value> {
        let all = [&self.who.into(), &self.verb, &self.thing, &self.target];
        let all = all.map(|value| machine.world.living(value));
        let parameters = &machine.program.script(hook).parameters;
        let by_name = parameters.iter().map(|&parameter| {
            let typed = machine.world.spelling(parameter);
            let position = Hook::OF_ACTIONS
                .iter()
                .position(|usual| same_name(usual, typed))?;
            Some(all[position].clone())
        });
        let by_name: Option<Vec<Value>> = by_name.collect();
        by_name.unwrap_or_else(|| all.into_iter().take(parameters.len()).collect())
    }
}
