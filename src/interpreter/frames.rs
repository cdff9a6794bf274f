//! Starting scripts, calling them, and coming back.

use super::execute::{Flow, Pause};
use super::{Frame, FrameKind, Machine};
use crate::base::{
    Cause, Event, Fault, Limit, Name, Outcome, ScriptId, ScriptKind, Value, bail, check_stack,
    counted, with_stack,
};
use crate::compile::{Expr, Hook, Script, Slot, Variable};
use crate::interpreter::assign;
use crate::interpreter::execute;
use crate::interpreter::trace;

impl<'a> Machine<'a> {
    /// Only for code that runs inside a frame.
    #[inline]
    pub(super) fn frame(&mut self) -> &mut Frame {
        let last = self.run.frames.len() - 1;
        &mut self.run.frames[last]
    }

    #[inline]
    pub(super) fn local(&mut self, slot: Slot) -> &mut Value {
        &mut self.run.stack[self.scope.base + slot as usize]
    }
}

/// Makes a script the run, which must be empty. `with` gives variables their values first.
pub(crate) fn start(
    machine: &mut Machine,
    id: ScriptId,
    kind: FrameKind,
    arguments: Vec<Value>,
    with: &[(Name, Value)],
) -> Outcome {
    let script = machine.program.script(id);
    if arguments.len() > script.parameters.len() {
        bail!(
            "`{}` takes {}, but is given {}",
            script.name(),
            counted(script.parameters.len(), "value"),
            arguments.len()
        );
    }
    machine.budget.scripts_in_a_row += 1;
    machine
        .limits
        .check(Limit::ScriptsInARow, machine.budget.scripts_in_a_row)
        .map_err(|fault| fault.at(script.header()))?;
    if machine.host.notes_entries {
        machine.host.entry = Some(super::host::Entry {
            mark: machine.world.mark(),
            arguments: arguments.clone(),
            with: with.to_vec(),
        });
    }
    machine.world.count_turn();
    machine.close_paragraph();
    machine.run.last_named = None;
    push_frame(machine, id, kind, arguments)?;
    trace::trace_start(machine, script);
    for (name, value) in with {
        let Some(variable) = given_variable(machine, *name) else {
            continue;
        };
        assign::store(machine, variable, machine.world.living(value))
            .map_err(|fault| fault.at(script.header()))?;
    }
    begin_play(
        machine,
        &with.iter().map(|(name, _)| *name).collect::<Vec<_>>(),
    )?;
    if kind == FrameKind::Played {
        let picture = script.picture.as_deref().map(str::to_owned);
        let side = script.side.map(str::to_owned);
        machine.host.events.push(Event::Script {
            name: script.name().to_owned(),
            kind: script.kind,
            picture,
            side,
        });
    }
    Ok(())
}

/// Makes a frame whose slots are in the stack already the innermost.
pub(crate) fn reenter(machine: &mut Machine, frame: Frame) {
    machine.run.frames.push(frame);
    machine.scope.base = frame.base;
    if frame.kind == FrameKind::Fragment {
        machine
            .run
            .swap_scratch_with_caller(machine.program, machine.run.frames.len() - 1);
    }
}

/// Evaluates something pure in the innermost frame, and keeps it at a position in the stack.
pub(crate) fn evaluate_into(machine: &mut Machine, expr: &Expr, position: usize) -> Outcome {
    machine.run.stack[position] = machine.look(|machine| machine.eval(expr))?;
    Ok(())
}

/// Empties the run, and tells the host that its script is over.
pub(crate) fn end_run(machine: &mut Machine) {
    if let Some(frame) = machine
        .run
        .frames
        .first()
        .filter(|frame| frame.kind == FrameKind::Played)
    {
        machine.host.events.push(Event::End {
            name: machine.program.script(frame.script).name().to_owned(),
        });
    }
    unwind_to(machine, 0);
    machine.close_paragraph();
    machine.run.question = None;
    machine.run.last_named = None;
}

/// Looks at a script's staging from inside it, as if a trigger had given it these values.
pub(crate) fn consider<'a, T>(
    machine: &mut Machine<'a>,
    id: ScriptId,
    with: &[(Name, Value)],
    look: impl FnOnce(&mut Machine<'a>) -> Outcome<T>,
) -> Outcome<T> {
    let depth = machine.run.frames.len();
    let base = machine.scope.base;
    push_frame(machine, id, FrameKind::Considered, [])?;
    let mark = (!with.is_empty()).then(|| machine.world.mark());
    for (name, value) in with {
        let Some(variable) = given_variable(machine, *name) else {
            continue;
        };
        assign::suppose(machine, variable, machine.world.living(value));
    }
    let seen = machine.look(look).map_err(|fault| {
        fault.within(
            machine.program.script(id).name(),
            machine.program.script(id).header(),
        )
    });
    mark.inspect(|mark| machine.world.go_back_to(mark));
    unwind_to(machine, depth);
    machine.scope.base = base;
    seen
}

/// Runs a script to its end in the middle of an expression or a store. It cannot ask.
pub(crate) fn run_nested<'a>(
    machine: &mut Machine<'a>,
    id: ScriptId,
    arguments: Vec<Value>,
    prepare: impl FnOnce(&mut Machine<'a>),
) -> Outcome<Value> {
    let floor = machine.run.frames.len();
    let base = machine.scope.base;
    let pause = enter_function(machine, id, arguments).and_then(|()| {
        prepare(machine);
        with_stack(|| execute::execute(machine, Flow::Entered, floor, false))
    });
    unwind_to(machine, floor);
    machine.scope.base = base;
    match pause? {
        Pause::Ended(value) => Ok(value),
        Pause::Waiting => Ok(Value::Nothing),
    }
}

/// Runs the `@on…` hooks of one tag. One that fails is undone alone, with any hooks that it set
/// off.
pub(crate) fn run_hooks(machine: &mut Machine, hook: Hook, arguments: &[Value]) -> Outcome {
    for &script in machine.program.hooks(hook) {
        let arguments = arguments
            .iter()
            .take(machine.program.script(script).parameters.len())
            .cloned()
            .collect();
        as_hook(machine, |machine| {
            run_nested(machine, script, arguments, |_| {})
        })?;
    }
    Ok(())
}

/// Runs something as one of those hooks. `None` if it has failed and been undone.
pub(crate) fn as_hook<'a, T>(
    machine: &mut Machine<'a>,
    run: impl FnOnce(&mut Machine<'a>) -> Outcome<T>,
) -> Outcome<Option<T>> {
    let mark = (machine.nesting.open_hooks == 0).then(|| machine.world.mark());
    let last_named = machine.run.last_named.take();
    let ran = deeper_hook(machine, run);
    machine.run.last_named = last_named;
    let fault = match ran {
        Ok(result) => return Ok(Some(result)),
        Err(fault) => fault,
    };
    let Some(mark) = mark.filter(|_| machine.step().and_then(|()| machine.visit(0)).is_ok()) else {
        return Err(fault);
    };
    machine.world.go_back_to(&mark);
    let report = fault
        .because(Cause::ScriptFailed)
        .report(&machine.host.sources);
    machine.emit(Event::Error(report.into())).map(|()| None)
}

/// How many watchers, actions and hooks are under way inside each other.
pub(crate) fn hook_depth(machine: &Machine) -> u64 {
    machine.nesting.open_hooks
}

/// Counts a watcher, an action or an `@on…` hook toward the limit on their depth.
pub(crate) fn deeper_hook<'a, T>(
    machine: &mut Machine<'a>,
    run: impl FnOnce(&mut Machine<'a>) -> Outcome<T>,
) -> Outcome<T> {
    machine
        .limits
        .check(Limit::HookDepth, machine.nesting.open_hooks + 1)?;
    machine.nesting.open_hooks += 1;
    let result = run(machine);
    machine.nesting.open_hooks -= 1;
    result
}

pub(super) fn enter_function(
    machine: &mut Machine,
    id: ScriptId,
    arguments: Vec<Value>,
) -> Outcome {
    machine.step()?;
    push_frame(machine, id, FrameKind::Function, arguments)?;
    if machine.program.script(id).roles.is_empty() {
        Ok(())
    } else {
        (machine.rules.systems.cast)(machine, &[])
    }
}

pub(super) fn enter_fragment(machine: &mut Machine, id: ScriptId) -> Outcome {
    super::endings::check_call(machine.program.script(id))?;
    machine.step()?;
    push_frame(machine, id, FrameKind::Fragment, [])?;
    machine
        .run
        .swap_scratch_with_caller(machine.program, machine.run.frames.len() - 1);
    begin_play(machine, &[])
}

/// Enters the `@beforeScene` hook that comes after another, if there is one.
pub(super) fn enter_next_hook(machine: &mut Machine, after: Option<ScriptId>) -> Outcome<bool> {
    let hooks = machine.program.hooks(Hook::BeforeScene);
    let Some(&hook) = hooks.iter().find(|&&hook| Some(hook) > after) else {
        return Ok(false);
    };
    let scene = machine.frame().script;
    machine
        .nesting
        .hook_marks
        .push((machine.run.frames.len(), machine.world.mark()));
    push_frame(
        machine,
        hook,
        FrameKind::Hook,
        [scene.into()]
            .into_iter()
            .take(machine.program.script(hook).parameters.len()),
    )?;
    begin_play(machine, &[]).map(|()| true)
}

pub(super) fn leave_frame(machine: &mut Machine) -> Frame {
    let frame = *machine.frame();
    let depth = machine.run.frames.len() - 1;
    if frame.kind == FrameKind::Fragment {
        machine.run.swap_scratch_with_caller(machine.program, depth);
    }
    unwind_to(machine, depth);
    frame
}

pub(super) fn unwind_to(machine: &mut Machine, depth: usize) {
    if let Some(frame) = machine.run.frames.get(depth) {
        machine.run.stack.truncate(frame.base);
        machine.run.frames.truncate(depth);
    }
    while machine
        .nesting
        .hook_marks
        .pop_if(|(hook_depth, _)| *hook_depth >= depth)
        .is_some()
    {}
    machine.scope.base = machine.run.frames.last().map_or(0, |frame| frame.base);
}

/// Adds the frames from `floor` up to a fault's chain.
pub(super) fn with_chain(machine: &Machine, fault: Fault, floor: usize) -> Fault {
    machine
        .run
        .frames
        .iter()
        .skip(floor)
        .rev()
        .fold(fault, |fault, frame| {
            let script = machine.program.script(frame.script);
            let span = script.code[frame.pc as usize].span;
            fault.at(span).within(script.name(), span)
        })
}

/// The scene, news or quest that is playing or being considered, else the run's first script.
pub(crate) fn this_scene(machine: &Machine) -> Option<ScriptId> {
    let is_scene = |frame: &&Frame| {
        frame.kind == FrameKind::Considered
            || machine.program.script(frame.script).kind != ScriptKind::Code
    };
    machine
        .run
        .frames
        .iter()
        .rev()
        .find(is_scene)
        .or(machine.run.frames.first())
        .map(|frame| frame.script)
}

/// The script of the innermost frame.
pub(crate) fn script<'a>(machine: &Machine<'a>) -> Option<&'a Script> {
    machine
        .run
        .frames
        .last()
        .map(|frame| machine.program.script(frame.script))
}

/// A scratch variable of the innermost script, or of the caller that lent it its own.
pub(super) fn callers_scratch(machine: &Machine, name: Name) -> Value {
    for frame in machine.run.frames.iter().rev() {
        match machine.program.script(frame.script).scratch_slot(name) {
            Some(slot) => {
                return machine
                    .world
                    .living(&machine.run.stack[frame.base + slot as usize]);
            }
            None if frame.kind == FrameKind::Fragment => {}
            None => break,
        }
    }
    Value::Nothing
}

pub(super) fn values(machine: &mut Machine, exprs: &[Expr]) -> Outcome<Vec<Value>> {
    exprs.iter().map(|expr| machine.eval(expr)).collect()
}

pub(super) fn check_call_depth(machine: &Machine) -> Outcome {
    check_stack()?;
    machine.limits.check(
        Limit::CallDepth,
        (machine.run.frames.len() + machine.nesting.open_defines) as u64,
    )
}

fn push_frame(
    machine: &mut Machine,
    id: ScriptId,
    kind: FrameKind,
    arguments: impl IntoIterator<Item = Value>,
) -> Outcome {
    check_call_depth(machine)?;
    machine.scope.base = machine.run.stack.len();
    machine.run.stack.extend(arguments);
    machine.run.stack.resize(
        machine.scope.base + machine.program.script(id).slots as usize,
        Value::Nothing,
    );
    machine.run.frames.push(Frame {
        script: id,
        pc: 0,
        base: machine.scope.base,
        kind,
    });
    Ok(())
}

/// Casts the innermost script, and counts it as played.
fn begin_play(machine: &mut Machine, given: &[Name]) -> Outcome {
    let id = machine.frame().script;
    let now = machine.world.counters.now;
    if !machine.program.script(id).roles.is_empty() {
        (machine.rules.systems.cast)(machine, given)?;
    }
    let history = machine.world.history_mut(id);
    history.times_played += 1;
    history.last_played = now;
    Ok(())
}

/// Where a trigger's `with` puts a value for the innermost script.
fn given_variable(machine: &Machine, name: Name) -> Option<Variable> {
    let local = script(machine)
        .and_then(|script| script.local_slot(name))
        .map(Variable::Local);
    local.or(
        (!name.is_scratch() && machine.world.entity_with_id(name).is_none())
            .then_some(Variable::Global(name)),
    )
}
