//! Tells a host that asked for it of each statement, test, roll and store.

use super::Machine;
use crate::base::{Date, Effects, Event, ScriptId, Set, Span, Value, excerpt};
use crate::compile::{Expr, Instruction, Node, Op, Script, Slot};
use crate::interpreter::frames;
use crate::interpreter::values;
use crate::world::Due;

/// How closely the host follows a run.
#[derive(Default)]
pub(crate) struct Tracer {
    pub is_on: bool,
    pub probe: Option<super::Probe>,
    /// Whether each of the next contests is to be won, whatever the dice say.
    pub forced: std::collections::VecDeque<bool>,
}

#[inline]
pub(crate) fn trace<'a>(
    machine: &mut Machine<'a>,
    span: Span,
    text: impl FnOnce(&Machine<'a>) -> String,
) {
    if machine.host.tracer.is_on {
        write_trace(machine, span, &text(machine));
    }
}

pub(super) fn trace_start(machine: &mut Machine, script: &Script) {
    trace(machine, script.header(), |_| {
        format!("{} starts", script.name())
    });
}

pub(super) fn trace_statement(machine: &mut Machine, Instruction { op, span }: &Instruction) {
    let is_written = match op {
        Op::Hold(..)
        | Op::Jump(_)
        | Op::JumpUnless(..)
        | Op::Repeat(_)
        | Op::Next(..)
        | Op::Menu(_)
        | Op::Remember(..)
        | Op::BeforeScene
        | Op::OfferToHost => false,
        Op::Perform(Expr {
            node: Node::Take(_),
            ..
        }) => false,
        Op::Return(value) => {
            frames::script(machine).is_some_and(|script| script.header() != value.span)
        }
        _ => true,
    };
    if is_written {
        trace(machine, *span, |machine| {
            excerpt(machine.host.sources.text(*span)).into_owned()
        });
    }
}

#[inline]
pub(crate) fn trace_test(machine: &mut Machine, condition: &Expr, holds: bool) {
    if machine.host.tracer.is_on {
        let mut values = Set::default();
        variables_in(machine, condition, &mut values);
        let values = if values.is_empty() {
            String::new()
        } else {
            format!(" ({})", Vec::from_iter(values).join(", "))
        };
        write_trace(
            machine,
            condition.span,
            &format!(
                "[{}] is {holds}{values}",
                excerpt(machine.host.sources.text(condition.span))
            ),
        );
    }
}

#[inline]
pub(super) fn trace_store<'a>(
    machine: &mut Machine<'a>,
    target: impl FnOnce(&Machine<'a>) -> String,
    value: &Value,
) {
    trace_here(machine, |machine| {
        format!(
            "{} becomes {}",
            target(machine),
            values::literal(machine, value)
        )
    });
}

pub(super) fn trace_queued(machine: &mut Machine, script: ScriptId, due: Due) {
    trace_here(machine, |machine| {
        let name = machine.program.script(script).name();
        let calendar = &machine.program.settings.calendar;
        let Due::At(moment) = due else {
            return format!("{name} is due when this run ends");
        };
        let Date {
            year,
            season,
            day,
            hour,
            minute,
        } = calendar.date(moment);
        let time = if (day, hour, minute) == (1, 0, 0) {
            String::new()
        } else {
            format!(", day {day}, {hour:02}:{minute:02}")
        };
        format!(
            "{name} is due in {} of year {year}{time}",
            calendar.seasons[season]
        )
    });
}

pub(super) fn trace_roll(machine: &mut Machine, count: u64, sides: u64, total: f64) {
    trace_here(machine, |_| format!("{count}d{sides} rolls {total}"));
}

pub(super) fn name_of_local(machine: &Machine, slot: Slot) -> String {
    let name = frames::script(machine).and_then(|script| {
        let mut loops = Vec::new();
        for instruction in &script.code {
            match &instruction.op {
                Op::Next(over, _) => loops.push(over),
                Op::Menu(menu) => {
                    let lists = menu.responses.iter().flat_map(|response| &response.each);
                    loops.extend(lists.map(|(over, _)| over));
                }
                _ => {}
            }
        }
        let mut locals = script
            .parameters
            .iter()
            .copied()
            .zip(0..)
            .chain(script.scratch.iter().copied())
            .chain(loops.iter().map(|over| (over.name, over.variable)));
        locals.find(|(_, held_in)| *held_in == slot)
    });
    name.map_or_else(String::new, |(name, _)| {
        machine.world.spelling(name).to_string()
    })
}

/// At the operation that is being carried out, if a script is running.
#[inline]
fn trace_here<'a>(machine: &mut Machine<'a>, text: impl FnOnce(&Machine<'a>) -> String) {
    if let Some(frame) = machine
        .run
        .frames
        .last()
        .filter(|_| machine.host.tracer.is_on)
    {
        trace(
            machine,
            machine.program.script(frame.script).code[frame.pc as usize].span,
            text,
        );
    }
}

#[cold]
fn write_trace(machine: &mut Machine, span: Span, text: &str) {
    let place = machine.host.sources.place(span);
    // A runaway loop is stopped by its own limit; its trace only must not fill the memory.
    if (machine.host.events.len() as u64) < machine.limits[crate::base::Limit::Events] {
        machine.host.events.push(Event::Trace {
            file: place.file,
            line: place.line,
            text: text.to_owned(),
        });
    }
}

/// The variables, stored properties and parts of the date that a condition names, with their
/// values.
fn variables_in(machine: &mut Machine, expr: &Expr, values: &mut Set<String>) {
    match peek(machine, expr) {
        Some(value) if values.len() < 12 => {
            values.insert(format!(
                "{} = {}",
                excerpt(machine.host.sources.text(expr.span)),
                values::literal(machine, &value)
            ));
        }
        None if !matches!(expr.node, Node::Path(..)) => {
            expr.for_each_child(&mut |child| variables_in(machine, child, values))
        }
        _ => {}
    }
}

/// A value that can be read without running anything.
fn peek(machine: &mut Machine, expr: &Expr) -> Option<Value> {
    match &expr.node {
        Node::GlobalOr(name, builtin) if machine.world.slot(*name).is_nothing() => {
            peek(machine, builtin)
        }
        Node::GlobalOr(name, _) => Some(machine.world.variable(*name)),
        Node::SeasonsUntil(_) => machine.eval(expr).ok(),
        Node::Builtin(id, given)
            if given.is_empty()
                && machine.program.symbols.signature(*id).effects == Effects::READS_CLOCK =>
        {
            machine.eval(expr).ok()
        }
        Node::Global(name) => Some(machine.world.variable(*name)),
        Node::Local(slot) => Some(
            machine
                .world
                .living(&machine.run.stack[machine.scope.base + *slot as usize]),
        ),
        Node::Path(root, keys) => {
            keys.iter()
                .try_fold(peek(machine, root)?, |owner, key| match key {
                    crate::compile::Key::Named(key) if machine.rules.is_stored(key.name) => {
                        Some(machine.world.own(owner.as_entity()?, key.name))
                    }
                    _ => None,
                })
        }
        _ => None,
    }
}
