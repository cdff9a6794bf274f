//! The deck: the scripts that the season's draw may bring.

use super::casting;
use super::index::Index;
use crate::base::{Fault, Name, Outcome, ScriptId, Value, bail};
use crate::compile::Script;
use crate::interpreter::Machine;
use crate::interpreter::eval;
use crate::interpreter::frames;
use crate::interpreter::trace;
use crate::world::Stream;

/// What this system keeps beside a world.
#[derive(Default)]
pub(crate) struct State {
    /// `None` until it is first needed, and while it is in use.
    index: Option<Box<Index>>,
    /// So that a condition which reads the deck is caught.
    is_dealing: bool,
}

/// Hands over each script of the deck with its weight, or the fault in its staging.
fn deal(machine: &mut Machine, mut take: impl FnMut(ScriptId, Outcome<f64>) -> Outcome) -> Outcome {
    let state = machine.state_mut::<State>();
    if std::mem::replace(&mut state.is_dealing, true) {
        bail!(
            "the deck depends on itself";
            "the condition, weight or roles of a script in the deck cannot read `EligibleScenes`"
        );
    }
    let mut index = state
        .index
        .take()
        .unwrap_or_else(|| Box::new(Index::new(machine)));
    let dealt = index.deal(machine, &mut take);
    *machine.state_mut() = State {
        index: Some(index),
        is_dealing: false,
    };
    dealt
}

pub(super) fn eligible_scenes(machine: &mut Machine) -> Outcome<Vec<ScriptId>> {
    let mut scripts = Vec::with_capacity(256);
    deal(machine, |script, odds| odds.map(|_| scripts.push(script)))?;
    Ok(scripts)
}

/// The scripts that the season's draw could bring, with their weights. One whose staging fails is
/// left out.
#[cfg(feature = "tools")]
pub(crate) fn weights(machine: &mut Machine) -> crate::base::Map<ScriptId, f64> {
    let (hand, _) = in_the_draw(machine);
    hand.scripts.into_iter().zip(hand.weights).collect()
}

/// The season's draw. A script whose staging fails is left out, and its fault handed back.
pub(crate) fn draw_from_deck(machine: &mut Machine) -> (Option<ScriptId>, Vec<Fault>) {
    let (hand, faults) = in_the_draw(machine);
    (hand.draw(machine), faults)
}

fn in_the_draw(machine: &mut Machine) -> (Hand, Vec<Fault>) {
    let mut eligible = Vec::new();
    let mut faults = Vec::new();
    let dealt = deal(machine, |script, odds| {
        match odds {
            Ok(weight) => eligible.push((script, weight)),
            Err(fault) => faults.push(fault),
        }
        Ok(())
    });
    faults.extend(dealt.err());
    let mut hand = Hand::default();
    for (script, weight) in eligible {
        faults.extend(hand.offer(machine, script, weight).err());
    }
    (hand, faults)
}

/// One of any scripts, by the deck's rules.
pub(super) fn draw(machine: &mut Machine, scripts: &[ScriptId]) -> Outcome<Option<ScriptId>> {
    machine.visit(scripts.len())?;
    let odds = |machine: &mut Machine| {
        if condition_holds(machine)? {
            weight_if_cast(machine)
        } else {
            Ok(0.0)
        }
    };
    let mut hand = Hand::default();
    for &script in scripts {
        if machine.program.script(script).kind.can_be_drawn() && is_rested(machine, script) {
            let weight = frames::consider(machine, script, &[], odds)?;
            hand.offer(machine, script, weight)?;
        }
    }
    Ok(hand.draw(machine))
}

/// The scripts that take part in a draw: those of the highest priority so far.
#[derive(Default)]
struct Hand {
    priority: Option<f64>,
    scripts: Vec<ScriptId>,
    weights: Vec<f64>,
}

impl Hand {
    fn offer(&mut self, machine: &mut Machine, script: ScriptId, weight: f64) -> Outcome {
        if weight <= 0.0 {
            return Ok(());
        }
        let priority = Some(priority(machine, script)?);
        if priority > self.priority {
            *self = Hand {
                priority,
                ..Hand::default()
            };
        }
        if priority == self.priority {
            self.scripts.push(script);
            self.weights.push(weight);
        }
        Ok(())
    }

    fn draw(&self, machine: &mut Machine) -> Option<ScriptId> {
        let dice = machine.world.dice();
        let position = dice.weighted(Stream::Scripts, &self.weights)?;
        Some(self.scripts[position])
    }
}

pub(crate) fn priority(machine: &mut Machine, script: ScriptId) -> Outcome<f64> {
    let Some(priority) = &machine.program.script(script).priority else {
        return Ok(0.0);
    };
    frames::consider(machine, script, &[], |machine| {
        eval::eval_number(machine, priority, "a priority")
    })
}

/// Whether a triggered script can play: its condition holds and its roles can be filled.
pub(crate) fn is_eligible(
    machine: &mut Machine,
    script: ScriptId,
    with: &[(Name, Value)],
) -> Outcome<bool> {
    let given: Vec<Name> = with.iter().map(|(name, _)| *name).collect();
    frames::consider(machine, script, with, |machine| {
        Ok(condition_holds(machine)? && casting::can_cast(machine, &given)?)
    })
}

/// Whether the season's draw could bring a script that has a staging condition.
#[cfg(feature = "tools")]
pub(crate) fn is_in_deck(
    machine: &mut Machine,
    script: ScriptId,
    manual: &crate::base::Text,
) -> Outcome<bool> {
    let has_odds =
        |machine: &mut Machine| Ok(condition_holds(machine)? && weight_if_cast(machine)? > 0.0);
    Ok(is_rested(machine, script)
        && !super::tags::has(machine, script, manual)
        && frames::consider(machine, script, &[], has_odds)?)
}

/// Whether it has not played, or may again by now.
#[inline]
pub(crate) fn is_rested(machine: &Machine, script: ScriptId) -> bool {
    let history = machine.world.history(script);
    let since = machine.world.counters.now - history.last_played;
    let rest = machine.program.script(script).rest;
    history.times_played == 0 || rest.is_some_and(|rest| rest == 0 || since >= rest)
}

pub(super) fn condition_holds(machine: &mut Machine) -> Outcome<bool> {
    let Some(Script {
        condition: Some(condition),
        ..
    }) = frames::script(machine)
    else {
        return Ok(true);
    };
    let holds = machine.holds(condition)?;
    trace::trace_test(machine, condition, holds);
    Ok(holds)
}

pub(super) fn weight_if_cast(machine: &mut Machine) -> Outcome<f64> {
    if !casting::can_cast(machine, &[])? {
        return Ok(0.0);
    }
    frames::script(machine)
        .and_then(|script| script.weight.as_ref())
        .map_or(Ok(1.0), |weight| {
            eval::eval_number(machine, weight, "a weight")
        })
}
