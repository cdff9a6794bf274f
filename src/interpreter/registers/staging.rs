//! Runs many staging conditions for the price of entering the inner loop once.

use super::builder::Builder;
use super::calls::Calls;
use super::code::{Code, Instruction};
use super::places::Places;
use super::{Cursor, finish_expression, inner, straight};
use crate::base::ScriptId;
use crate::interpreter::{Machine, Rules};

/// Room for a condition and the `define`s that it calls. One that needs more is left out.
const REGISTERS: usize = 16;

pub(crate) struct Verdict {
    pub holds: bool,
    /// They have not been counted.
    pub steps: u64,
}

/// Reports on each script whose condition needs only usual cases. A condition must have no locals
/// and no effects. The number that comes with a script is handed back with its verdict.
pub(crate) fn try_conditions(
    machine: &mut Machine,
    scripts: impl Iterator<Item = (usize, ScriptId)>,
    mut report: impl FnMut(usize, Verdict),
) {
    let base = machine.run.stack.len();
    inner::lengthen_stack(machine, base + REGISTERS);
    let no_code = Code::default();
    let mut cursor = Cursor::new(&no_code, 0, base, 0);
    inner::lend(machine, &mut cursor, |places, calls| {
        for (number, script) in scripts {
            if let Some(verdict) = try_condition(places, calls, script) {
                report(number, verdict);
            }
        }
    });
    machine.run.stack.truncate(base);
}

#[inline(always)]
fn try_condition<'p, 'c: 'p>(
    places: &mut Places<'p>,
    calls: &mut Calls<'p, 'c>,
    script: ScriptId,
) -> Option<Verdict> {
    let code = condition_code(calls.rules, script)?;
    if code.size as usize > REGISTERS {
        return None;
    }
    let steps_before = places.steps;
    let base = places.base;
    calls.code = code;
    places.constants = &code.constants;
    let mut address = 0;
    straight::run(places, calls, &mut address);
    let steps = std::mem::replace(&mut places.steps, steps_before);
    if let Instruction::Give(value) = calls.code.instructions[address]
        && calls.callers.is_empty()
    {
        return Some(Verdict {
            holds: places.living(value)?.is_true(),
            steps: steps - steps_before,
        });
    }
    calls.abandon_defines();
    places.base = base;
    places.kept.clear();
    None
}

#[inline(always)]
fn condition_code(rules: &Rules, script: ScriptId) -> Option<&Code> {
    let cache = &rules.code.conditions[script.index()];
    if let Some(code) = cache.get() {
        return Some(code);
    }
    let condition = rules.program.script(script).condition.as_ref()?;
    Some(cache.get_or_init(|| {
        let builder = Builder::new(rules, &rules.program.names, 0);
        finish_expression(builder, condition)
    }))
}
