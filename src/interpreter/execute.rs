//! The loop over a script's operations.

use super::{Frame, FrameKind, Machine, endings, registers, speech, varying};
use crate::base::{Fault, Outcome, ScriptId, Value, fault};
use crate::compile::{Instruction, Op, Pc};
use crate::interpreter::assign;
use crate::interpreter::contest;
use crate::interpreter::expect;
use crate::interpreter::frames;
use crate::interpreter::menu;
use crate::interpreter::probe;
use crate::interpreter::questions;
use crate::interpreter::statements;
use crate::interpreter::trace;

/// What an operation counts as, beside an instruction of register code.
const OPERATION_WORK: u64 = 30;

/// Why a run is no longer running.
pub(super) enum Pause {
    Ended(Value),
    Waiting,
}

/// What an operation leads to.
pub(super) enum Flow {
    Next,
    Jump(Pc),
    /// Another frame is now innermost.
    Entered,
    Return(Value),
    Goto(ScriptId),
    Wait,
}

/// Goes on with the run until it ends or waits. If it fails, it is for the caller to undo.
pub(crate) fn go_on(machine: &mut Machine) -> Outcome {
    go_on_with(machine, Flow::Entered)
}

pub(super) fn go_on_with(machine: &mut Machine, flow: Flow) -> Outcome {
    machine.scope.base = machine.run.frames.last().map_or(0, |frame| frame.base);
    machine.run.question = None;
    let pause = execute(machine, flow, 0, true);
    machine.nesting.hook_marks.clear();
    if let Pause::Ended(_) = pause? {
        endings::finish_run(machine);
    }
    Ok(())
}

/// Runs until the frame above `floor` returns, and leaves that frame for the caller to remove.
pub(super) fn execute(
    machine: &mut Machine,
    first: Flow,
    floor: usize,
    may_ask: bool,
) -> Outcome<Pause> {
    let mut flow = Ok(first);
    loop {
        flow = match flow {
            Ok(Flow::Wait) => return Ok(Pause::Waiting),
            Ok(Flow::Return(value)) if machine.run.frames.len() == floor + 1 => {
                return Ok(Pause::Ended(value));
            }
            Ok(Flow::Return(value)) => return_to_caller(machine, value),
            Ok(Flow::Goto(script)) => goto(machine, script),
            Ok(_) => run_frame(machine, floor, may_ask),
            Err(fault) => {
                let hook = undo_failed_hook(machine, fault, floor)?;
                next_hook(machine, Some(hook))
            }
        };
    }
}

/// Runs until control leaves the innermost frame other than by a plain call or return.
fn run_frame(machine: &mut Machine, floor: usize, may_ask: bool) -> Outcome<Flow> {
    // A host that follows the run is told of each operation, so none may be done in register code.
    let is_followed = machine.host.tracer.is_on || machine.host.tracer.probe.is_some();
    loop {
        if is_followed {
            let Frame { script, pc, .. } = *machine.frame();
            probe::follow_operation(machine, script, pc);
        } else if let Some(flow) = registers::run_script(machine, floor)? {
            return Ok(flow);
        }
        let Frame { script, pc, .. } = *machine.frame();
        machine.count_items_searched()?;
        machine.budget.count_work(OPERATION_WORK)?;
        let instruction = &machine.program.script(script).code[pc as usize];
        machine.frame().pc = match operate(machine, instruction, may_ask)? {
            Flow::Next => pc + 1,
            Flow::Jump(target) => target,
            other => return Ok(other),
        };
    }
}

#[inline]
pub(super) fn operate(
    machine: &mut Machine,
    &Instruction { ref op, span }: &Instruction,
    may_ask: bool,
) -> Outcome<Flow> {
    match op {
        Op::Set(variable, value) => assign::set(machine, *variable, value)?,
        Op::Hold(slot, value) => *machine.local(*slot) = machine.eval(value)?,
        Op::Assign(assignment) => assign::assign(machine, assignment)?,
        Op::Perform(call) => drop(machine.eval(call)?),
        Op::Jump(target) => return Ok(Flow::Jump(*target)),
        Op::JumpUnless(condition, target) => {
            let holds = machine.holds(condition)?;
            trace::trace_test(machine, condition, holds);
            return Ok(if holds {
                Flow::Next
            } else {
                Flow::Jump(*target)
            });
        }
        Op::Repeat(start) => return machine.step().map(|()| Flow::Jump(*start)),
        Op::StartLoop(over, list) => statements::start_loop(machine, over, list)?,
        Op::Next(over, exit) => {
            return Ok(if statements::next_turn(machine, over) {
                Flow::Next
            } else {
                Flow::Jump(*exit)
            });
        }
        Op::Once(memory, end) => {
            if !varying::once(machine, *memory) {
                return Ok(Flow::Jump(*end));
            }
        }
        Op::Remember(memory, element) => varying::remember(machine, *memory, *element)?,
        Op::InTurn(choice) => return varying::in_turn(machine, choice).map(Flow::Jump),
        Op::OneOf(choice) => return varying::one_of(machine, choice).map(Flow::Jump),
        Op::Say(prose, delivery) => speech::say(machine, prose, delivery)?,
        Op::Advance(count, unit) => statements::advance(machine, count, *unit)?,
        Op::Cue(cue, value) => statements::cue(machine, *cue, value)?,
        Op::Expect(condition) => expect::expect(machine, condition)?,
        Op::Contest(contest) => {
            return Ok(if contest::contest(machine, contest, span)? {
                Flow::Next
            } else {
                Flow::Jump(contest.if_lost)
            });
        }
        Op::Trigger(trigger) => statements::trigger(machine, trigger)?,
        Op::Untrigger(trigger) => statements::untrigger(machine, trigger)?,
        Op::Return(value) => return machine.eval(value).map(Flow::Return),
        Op::BeforeScene => return next_hook(machine, None),
        Op::Call {
            script, arguments, ..
        } => {
            let arguments = frames::values(machine, arguments)?;
            return frames::enter_function(machine, *script, arguments).map(|()| Flow::Entered);
        }
        Op::Fragment(script) => {
            if let Some(script) = statements::eval_script(machine, script)? {
                return frames::enter_fragment(machine, script).map(|()| Flow::Entered);
            }
        }
        Op::OfferToHost
            if !machine
                .host
                .claimed
                .contains(&machine.run.frames[machine.run.frames.len() - 1].script) => {}
        Op::Goto(_) | Op::Ask { .. } | Op::Menu(_) | Op::OfferToHost if !may_ask => {
            return Err(fault!(
                "a script cannot ask a question or `goto` here";
                "it was reached from `where`, a `define`, a watcher, a `do` block, a status page or \
                 an @on… hook; `trigger` a scene instead"
            ));
        }
        Op::Goto(script) => {
            if let Some(script) = statements::eval_script(machine, script)? {
                return endings::check_goto(machine, script).map(|()| Flow::Goto(script));
            }
        }
        Op::OfferToHost => return questions::offer_to_host(machine),
        Op::Ask {
            kind,
            arguments,
            result,
        } => return questions::ask(machine, *kind, arguments, *result),
        Op::Menu(menu) => return menu::offer_menu(machine, menu, span),
    }
    Ok(Flow::Next)
}

pub(super) fn return_to_caller(machine: &mut Machine, value: Value) -> Outcome<Flow> {
    let left = frames::leave_frame(machine);
    let caller = *machine.frame();
    match machine.program.script(caller.script).code[caller.pc as usize].op {
        Op::Call { result, .. } => *machine.local(result) = value,
        Op::BeforeScene => return next_hook(machine, Some(left.script)),
        _ => {}
    }
    machine.frame().pc += 1;
    Ok(Flow::Entered)
}

fn next_hook(machine: &mut Machine, after: Option<ScriptId>) -> Outcome<Flow> {
    if !frames::enter_next_hook(machine, after)? {
        machine.frame().pc += 1;
    }
    Ok(Flow::Entered)
}

fn goto(machine: &mut Machine, script: ScriptId) -> Outcome<Flow> {
    let from = *machine.frame();
    frames::end_run(machine);
    frames::start(machine, script, FrameKind::Played, Vec::new(), &[]).map_err(|fault| {
        let from_script = machine.program.script(from.script);
        frames::unwind_to(machine, 0);
        fault.within(from_script.name(), from_script.code[from.pc as usize].span)
    })?;
    Ok(Flow::Entered)
}

/// A `@beforeScene` hook that fails is undone alone. Any other fault is handed back, with its
/// chain.
fn undo_failed_hook(machine: &mut Machine, fault: Fault, floor: usize) -> Outcome<ScriptId> {
    let fault = frames::with_chain(machine, fault, floor);
    let frames = machine.run.frames.len();
    let Some((depth, mark)) = machine
        .nesting
        .hook_marks
        .pop_if(|(depth, _)| (floor + 1..frames).contains(depth))
    else {
        return Err(fault);
    };
    let hook = machine.run.frames[depth].script;
    machine.world.go_back_to(&mark);
    frames::unwind_to(machine, depth);
    machine.run.last_named = None;
    machine.report(fault);
    Ok(hook)
}
