//! The usual cases of calls and returns, between which `straight` runs each frame.
//!
//! It has the registers and a view of the world at hand, and stops at the first instruction that
//! needs more.

use super::code::{Address, Code, Instruction, Operand};
use super::numbers::Number;
use super::places::{Places, hand_over, overwrite, release};
use super::straight::{self, Halt};
use super::{Cursor, Watching};
use crate::base::{Limit, Name, Value};
use crate::interpreter::{Frame, FrameKind, Machine};
use crate::world::is_only_watched;

/// Why the inner loops have stopped.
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
pub(super) fn run<'a: 'c, 'c>(machine: &mut Machine<'a>, cursor: &mut Cursor<'c>) -> Stop {
    let rules = machine.rules;
    let mut view = machine.world.unwatched.view();
    let stack = &mut machine.run.stack;
    let frames = &mut machine.run.frames;
    let budget = &mut machine.budget;
    let nesting = &mut machine.nesting;
    let limits = machine.limits;
    let mut next = cursor.next as usize;

    let stop = loop {
        let code: &'c Code = cursor.code;
        while stack.len() < cursor.base + code.size as usize {
            stack.push(Value::Nothing);
        }
        let depth = frames.len() + nesting.open_defines;
        let (below, registers) = stack.split_at_mut(cursor.base);
        let mut places = Places {
            registers,
            variables: view.variables,
            flags: view.flags,
            constants: &code.constants,
            outer: below.get(machine.scope.base..).unwrap_or_default(),
            entities: view.entities.reborrow(),
            kept: &mut cursor.kept,
            rules,
            pending: Number::Whole(0),
            steps: budget.steps,
            most_steps: limits[Limit::Steps],
            work: budget.work,
            most_work: limits[Limit::Work],
            spare_depth: (limits[Limit::CallDepth] as usize + 1).saturating_sub(depth),
        };
        let (at, halt) = straight::run(&mut places, &code.instructions, next);
        next = at;
        budget.steps = places.steps;
        budget.work = places.work + CALL_WORK;
        let may_call = places.spare_depth > 0 && places.count_step().is_some();

        match (halt, &code.instructions[next]) {
            (Halt::Store(to), _) => {
                let name = Name::at(to.index);
                let number = places.pending;
                let Some(watcher) = places.entities.watcher_of(name, places.flags) else {
                    break Stop::Store(to, number);
                };
                if nesting.open_watchers.contains(&watcher) || number.equals(places.get(to)) {
                    hand_over(&mut places.variables[name.index()], number.into());
                    next += 1;
                    continue;
                }
                let script = rules.program.script(watcher);
                let callee = rules.script_code(watcher);
                let fits = callee.is_self_contained
                    && script.roles.is_empty()
                    && script.parameters.is_empty();
                if !(fits && may_call && nesting.open_hooks < limits[Limit::HookDepth]) {
                    break Stop::Store(to, number);
                }
                let base = cursor.base + code.size as usize;
                while stack.len() < base + callee.size as usize {
                    stack.push(Value::Nothing);
                }
                for local in &mut stack[base..][..callee.locals as usize] {
                    overwrite(local, Value::Nothing);
                }
                if let Some(slot) = script.scratch_slot(Name::NEW_VALUE) {
                    hand_over(&mut stack[base + slot as usize], number.into());
                }
                if let Some(caller) = frames.last_mut() {
                    caller.pc = code.sites[next].pc;
                }
                frames.push(Frame {
                    script: watcher,
                    pc: 0,
                    base,
                    kind: FrameKind::Function,
                });
                nesting.open_watchers.push(watcher);
                nesting.open_hooks += 1;
                cursor.watching.push(Watching {
                    name,
                    number,
                    code,
                    store: next as Address,
                    base: cursor.base,
                });
                cursor.base = base;
                cursor.code = callee;
            }
            (
                _,
                &Instruction::Derive {
                    of,
                    kind,
                    define,
                    first,
                },
            ) if may_call => {
                let Some(entity) = places
                    .entity(of)
                    .filter(|&entity| places.entities.kind(entity) == Some(kind))
                else {
                    break Stop::General;
                };
                overwrite(&mut places.registers[first as usize], Value::Entity(entity));
                nesting.open_defines += 1;
                cursor.enter_define(rules.define_code(define), define, next as Address, first);
            }
            (_, &Instruction::CallDefine { define, first }) if may_call => {
                nesting.open_defines += 1;
                cursor.enter_define(rules.define_code(define), define, next as Address, first);
            }
            (
                _,
                &Instruction::Call {
                    script, given, pc, ..
                },
            ) if may_call => {
                let callee = rules.script_code(script);
                let Some(caller) = frames.last_mut().filter(|_| !callee.has_roles) else {
                    break Stop::General;
                };
                caller.pc = pc;
                let unset = places
                    .registers
                    .iter_mut()
                    .skip((code.locals + given) as usize);
                for local in unset.take(callee.locals.saturating_sub(given) as usize) {
                    overwrite(local, Value::Nothing);
                }
                cursor.base += code.locals as usize;
                cursor.code = callee;
                frames.push(Frame {
                    script,
                    pc: 0,
                    base: cursor.base,
                    kind: FrameKind::Function,
                });
            }
            (_, &Instruction::Give(value)) => {
                let Some(value) = places.owned(value) else {
                    break Stop::General;
                };
                for argument in &mut places.registers[..code.locals as usize] {
                    release(argument);
                }
                if cursor.callers.is_empty() {
                    break Stop::Gave(value);
                }
                hand_over(&mut places.registers[0], value);
                nesting.open_defines -= 1;
                next = cursor.leave_define().unwrap_or_default() as usize + 1;
                continue;
            }
            // A watcher that runs here calls no script, so this return is its own.
            (_, Instruction::Return(_)) if let Some(watching) = cursor.watching.pop() => {
                let Watching { name, number, .. } = watching;
                for local in &mut places.registers[..code.locals as usize] {
                    release(local);
                }
                frames.pop();
                nesting.open_watchers.pop();
                nesting.open_hooks -= 1;
                cursor.base = watching.base;
                cursor.code = watching.code;
                next = watching.store as usize;
                if !is_only_watched(view.flags[name.index()]) {
                    break Stop::Watched(name, number);
                }
                hand_over(&mut view.variables[name.index()], number.into());
                next += 1;
                continue;
            }
            (_, &Instruction::Return(value)) => {
                let [
                    ..,
                    caller,
                    Frame {
                        kind: FrameKind::Function,
                        ..
                    },
                ] = frames[cursor.floor..]
                else {
                    break Stop::General;
                };
                let callers_code = rules.script_code(caller.script);
                let after_call = callers_code.entries[caller.pc as usize + 1] as usize;
                let Instruction::Call { result, .. } = callers_code.instructions[after_call - 1]
                else {
                    break Stop::General;
                };
                let Some(value) = places.owned(value) else {
                    break Stop::General;
                };
                for local in &mut places.registers[..code.locals as usize] {
                    release(local);
                }
                hand_over(&mut stack[caller.base + result as usize], value);
                frames.pop();
                cursor.base = caller.base;
                cursor.code = callers_code;
                next = after_call;
                continue;
            }
            _ => break Stop::General,
        }
        // What comes this far has entered other code.
        budget.steps += 1;
        next = 0;
    };
    cursor.next = next as Address;
    stop
}

/// What a call or a return counts as, beside an instruction on numbers.
const CALL_WORK: u64 = 4;
