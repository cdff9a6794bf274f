//! The statements that neither store nor ask: loops, cues, triggers and `advance`.

use super::Machine;
use crate::base::{Cue, Event, Limit, Minutes, Name, Outcome, ScriptId, TimeUnit, Value, bail};
use crate::compile::{Expr, Loop, Node, Trigger, Variable};
use crate::interpreter::assign;
use crate::interpreter::eval;
use crate::interpreter::host_values;
use crate::interpreter::trace;
use crate::interpreter::values;
use crate::world::{Due, Queued};

pub(super) fn start_loop(machine: &mut Machine, over: &Loop, list: &Expr) -> Outcome {
    let value = machine.eval(list)?;
    *machine.local(over.list) =
        Value::List(values::list_in(machine, value, list.span, "`foreach`")?);
    *machine.local(over.position) = Value::Whole(0);
    Ok(())
}

/// Gives the loop's variable the next item that has not been destroyed meanwhile.
pub(super) fn next_turn(machine: &mut Machine, over: &Loop) -> bool {
    let taken = machine.local(over.position).as_whole().unwrap_or_default() as usize;
    let Value::List(list) = &machine.run.stack[machine.scope.base + over.list as usize] else {
        return false;
    };
    let mut rest = list
        .iter()
        .enumerate()
        .skip(taken)
        .map(|(index, item)| (index, machine.world.living(item)));
    let Some((index, item)) = rest.find(|(_, item)| !item.is_nothing()) else {
        *machine.local(over.list) = Value::Nothing;
        return false;
    };
    trace::trace_store(
        machine,
        |machine| machine.world.spelling(over.name).to_string(),
        &item,
    );
    *machine.local(over.position) = Value::count(index + 1);
    *machine.local(over.variable) = item;
    true
}

pub(super) fn cue(machine: &mut Machine, cue: Cue, value: &Expr) -> Outcome {
    let value = machine.eval(value)?;
    machine.visit(value.size() as usize)?;
    machine.close_paragraph();
    machine.emit(Event::Cue {
        cue,
        value: host_values::for_host(machine, &value),
    })?;
    if cue == Cue::Speaker {
        assign::store(machine, Variable::Global(Name::SPEAKER), value)
    } else {
        Ok(())
    }
}

/// `None` if it is a call that gives `nothing`. A variable that holds nothing is more likely a slip.
pub(super) fn eval_script(machine: &mut Machine, expr: &Expr) -> Outcome<Option<ScriptId>> {
    let value = machine.eval(expr)?;
    let is_variable = matches!(
        expr.node,
        Node::Global(_) | Node::GlobalOr(..) | Node::Local(_) | Node::CallersScratch(_)
    );
    if value.is_nothing() && !is_variable {
        return Ok(None);
    }
    values::script_in(machine, &value, expr.span).map(Some)
}

pub(super) fn advance(machine: &mut Machine, count: &Expr, unit: TimeUnit) -> Outcome {
    let number = eval::eval_number(machine, count, "`advance`")?;
    if number < 0.0 {
        bail!(count.span => "time cannot go back, but this is {number}"; "use `Max(0, …)`");
    }
    let calendar = &machine.program.settings.calendar;
    let minutes = (number * calendar.length(unit) as f64).round() as Minutes;
    let added = machine.world.add_time(minutes, calendar);
    added.map_err(|fault| fault.at(count.span))
}

pub(super) fn trigger(machine: &mut Machine, trigger: &Trigger) -> Outcome {
    let Some(script) = eval_script(machine, &trigger.script)? else {
        return Ok(());
    };
    let due = match &trigger.delay {
        Some((delay, unit)) => {
            due_after(machine, delay, *unit).map_err(|fault| fault.at(delay.span))?
        }
        None => Due::AfterThisRun,
    };
    let with = carried(machine, trigger)?;
    machine
        .limits
        .check(Limit::Queue, machine.world.queue().len() as u64 + 1)?;
    trace::trace_queued(machine, script, due);
    machine.world.enqueue(due, Queued { script, with });
    machine.check_growth()
}

pub(super) fn untrigger(machine: &mut Machine, trigger: &Trigger) -> Outcome {
    let Some(script) = eval_script(machine, &trigger.script)? else {
        return Ok(());
    };
    let wanted = carried(machine, trigger)?;
    let (tickets, looked_at) = machine.world.unwatched.triggers_of(script, &wanted);
    machine.visit(looked_at)?;
    for ticket in tickets {
        machine.world.dequeue(ticket);
    }
    Ok(())
}

fn carried(machine: &mut Machine, trigger: &Trigger) -> Outcome<Vec<(Name, Value)>> {
    trigger
        .with
        .iter()
        .map(|(name, variable)| Ok((*name, machine.eval(variable)?)))
        .collect()
}

fn due_after(machine: &mut Machine, delay: &Expr, unit: TimeUnit) -> Outcome<Due> {
    let count = eval::eval_number(machine, delay, "a delay")?;
    let calendar = &machine.program.settings.calendar;
    let now = machine.world.counters.now;
    if count < 0.0 {
        bail!("a delay cannot be below 0, but this is {count}"; "use `Max(0, …)`");
    } else if unit == TimeUnit::Season && count.fract() != 0.0 {
        bail!(
            "a delay in seasons must be whole, but this is {count}";
            "use `Round(…)`, or give it in days"
        );
    }
    let minutes = (count * calendar.length(unit) as f64).round() as i64;
    let from = if unit == TimeUnit::Season {
        calendar.start_of(unit, now)
    } else {
        now
    };
    Ok(if minutes == 0 {
        Due::AfterThisRun
    } else {
        Due::At(calendar.after(from, minutes)?)
    })
}
