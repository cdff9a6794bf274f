//! What `thorp test` learns of a run, and the contests that it decides. Without a probe none of
//! this is on the hot path.

use std::sync::{Arc, Mutex};

use super::Machine;
use crate::base::{Map, ScriptId, Span};
use crate::compile::Pc;
use crate::interpreter::trace;

#[derive(Default)]
pub(crate) struct Probe {
    /// For each script that has begun, which of its operations have.
    pub reached: Map<ScriptId, Vec<bool>>,
    /// Each contest since this was emptied: its place, whether it was won, and whether against the
    /// dice.
    pub contests: Vec<(Span, bool, bool)>,
    /// Takes the place of `reached`.
    pub observer: Option<Arc<Mutex<dyn Observer>>>,
}

/// Is told of each operation before it is carried out.
pub(crate) trait Observer: Send {
    fn observe(&mut self, machine: &mut Machine, script: ScriptId, pc: Pc);
}

/// Evaluates pure code in the middle of a run, which goes on as if that had not been done.
#[cfg(feature = "tools")]
pub(crate) fn aside<T>(machine: &mut Machine, evaluate: impl FnOnce(&mut Machine) -> T) -> T {
    let base = machine.scope.base.min(machine.run.stack.len());
    // Reading an operand that is held across a call empties its slot.
    let locals = machine.run.stack[base..].to_vec();
    let steps = machine.budget.steps;
    let events = machine.host.events.len();
    let result = machine.look(evaluate);
    machine.run.stack.truncate(base);
    machine.run.stack.extend(locals);
    machine.budget.steps = steps;
    machine.host.events.truncate(events);
    result
}

#[cold]
pub(super) fn follow_operation(machine: &mut Machine, script: ScriptId, pc: Pc) {
    let code = &machine.program.script(script).code;
    let probe = machine.host.tracer.probe.as_ref();
    if let Some(observer) = probe.and_then(|probe| probe.observer.clone()) {
        // It is locked already if what it evaluates runs a script.
        if let Ok(mut observer) = observer.try_lock() {
            observer.observe(machine, script, pc);
        }
    } else if let Some(probe) = &mut machine.host.tracer.probe {
        probe
            .reached
            .entry(script)
            .or_insert_with(|| vec![false; code.len()])[pc as usize] = true;
    }
    if machine.host.tracer.is_on {
        trace::trace_statement(machine, &code[pc as usize]);
    }
}

/// The score as rolled, or else the nearest one that has the outcome which the host asked for.
pub(super) fn forced_score(machine: &mut Machine, rolled: f64, span: Span) -> f64 {
    let score = match machine.host.tracer.forced.pop_front() {
        Some(true) if rolled < 0.0 => 0.0,
        Some(false) if rolled >= 0.0 => -1.0,
        _ => rolled,
    };
    if score != rolled {
        trace::trace(machine, span, |_| {
            format!("the score of {rolled} is forced to {score}")
        });
    }
    if let Some(probe) = &mut machine.host.tracer.probe {
        probe.contests.push((span, score >= 0.0, score != rolled));
    }
    score
}
