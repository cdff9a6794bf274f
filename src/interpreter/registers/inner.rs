//! Lends the inner loop the registers and a view of the world, and takes back what it has counted.

use super::Cursor;
use super::calls::Calls;
use super::code::{Address, Instruction, Operand};
use super::numbers::Number;
use super::places::{Places, WORK_UNIT};
use super::straight::{self, Halt};
use crate::base::{Limit, Name, Value};
use crate::interpreter::Machine;

/// A stack that is too short for a call grows by this much more, for the calls inside it.
const SPARE_REGISTERS: usize = 16;

/// Why the inner loop has stopped.
pub(super) enum Stop {
    /// The instruction at the cursor must be done in full.
    General,
    /// It has worked out a number for a variable that the world must see written.
    Store(Operand, Number),
    /// The same, and the variable's watcher has run.
    Watched(Name, Number),
    Gave(Value),
}

/// Runs until an instruction needs the whole machine.
#[inline]
pub(super) fn run<'a: 'c, 'c>(machine: &mut Machine<'a>, cursor: &mut Cursor<'c>) -> Stop {
    lengthen_stack(machine, cursor.base + cursor.code.size as usize);
    loop {
        let mut next = cursor.next as usize;
        let (stop, wanted_stack) = lend(machine, cursor, |places, calls| {
            let halt = straight::run(places, calls, &mut next);
            (stop_for(halt, places, calls, next), calls.wanted_stack)
        });
        cursor.next = next as Address;
        if wanted_stack == 0 {
            return stop;
        }
        lengthen_stack(machine, wanted_stack + SPARE_REGISTERS);
        // A call has changed nothing and can be tried again. A store has used up its operands.
        if matches!(stop, Stop::Store(..)) {
            return stop;
        }
    }
}

#[inline(always)]
pub(super) fn lengthen_stack(machine: &mut Machine, length: usize) {
    while machine.run.stack.len() < length {
        machine.run.stack.push(Value::Nothing);
    }
}

#[inline(always)]
fn stop_for(halt: Halt, places: &mut Places, calls: &Calls, next: usize) -> Stop {
    match halt {
        Halt::Store(to) => Stop::Store(to, places.pending),
        Halt::Watched(name) => Stop::Watched(name, places.pending),
        Halt::AtInstruction => match calls.code.instructions[next] {
            Instruction::Give(value) if calls.callers.is_empty() => {
                places.owned(value).map_or(Stop::General, Stop::Gave)
            }
            _ => Stop::General,
        },
    }
}

#[inline(always)]
pub(super) fn lend<'a: 'c, 'c, T>(
    machine: &mut Machine<'a>,
    cursor: &mut Cursor<'c>,
    borrow: impl for<'p> FnOnce(&mut Places<'p>, &mut Calls<'p, 'c>) -> T,
) -> T {
    let view = machine.world.unwatched.view();
    let limits = machine.limits;
    let depth = machine.run.frames.len() + machine.nesting.open_defines;
    let mut places = Places {
        stack: &mut machine.run.stack,
        base: cursor.base,
        variables: view.variables,
        flags: view.flags,
        constants: &cursor.code.constants,
        outer_base: machine.scope.base,
        entities: view.entities,
        kept: &mut cursor.kept,
        rules: machine.rules,
        steps: machine.budget.steps,
        most_steps: limits[Limit::Steps],
        work: signed(machine.budget.work) * WORK_UNIT,
        pending: Number::Whole(0),
        most_work: signed(limits[Limit::Work]) * WORK_UNIT,
    };
    let mut calls = Calls {
        rules: machine.rules,
        code: cursor.code,
        frames: &mut machine.run.frames,
        floor: cursor.floor,
        nesting: &mut machine.nesting,
        callers: &mut cursor.callers,
        watching: &mut cursor.watching,
        spare_depth: signed(limits[Limit::CallDepth]) + 1 - depth as i64,
        most_hooks: limits[Limit::HookDepth],
        wanted_stack: 0,
    };
    let result = borrow(&mut places, &mut calls);
    cursor.code = calls.code;
    cursor.base = places.base;
    machine.budget.steps = places.steps;
    machine.budget.work = places.work as u64 / WORK_UNIT as u64 + ENTRY_WORK;
    result
}

/// Leaves room for arithmetic on it.
#[inline(always)]
fn signed(count: u64) -> i64 {
    count.min(1 << 56) as i64
}

/// What entering the loop counts as, beside an instruction on numbers.
const ENTRY_WORK: u64 = 4;
