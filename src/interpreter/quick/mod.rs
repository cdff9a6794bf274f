//! A second form of a script's operations, for those that work only on whole numbers.
//!
//! Each has no effect until its last step. So on meeting anything else (a fraction, a list, a
//! watched variable, a limit) it can hand the whole operation to the plain interpreter.

mod translate;

use super::Machine;
use super::operators::whole_arithmetic;
use crate::base::{Limit, Name, Value};
use crate::compile::{Pc, Slot, Variable};
use crate::syntax::ast::Arithmetic;

/// How many partial results can be set aside at once.
const SPARES: usize = 8;

pub(super) struct Code {
    steps: Vec<Step>,
    /// The operation that each step belongs to.
    owners: Vec<Pc>,
    /// The first step of each operation.
    entries: Vec<u32>,
}

/// Steps work on one accumulator. Jumps lead to steps.
#[derive(Clone, Copy)]
enum Step {
    Leave,
    Constant(i64),
    /// Takes only a number, since `x = y` must copy `nothing` and `true` as they are.
    Global(Name),
    Local(Slot),
    /// Takes `nothing`, `true` and `false` as numbers too.
    Load(Operand),
    AddConstant(i64),
    MultiplyConstant(i64),
    RemainderConstant(u32),
    AddGlobal(Name),
    Apply(Arithmetic, Operand),
    /// A subtraction whose sign is all that matters.
    Difference(Operand),
    SetAside(u8),
    StoreGlobal(Name),
    StoreLocal(Slot),
    Jump(u32),
    JumpIfEqual(i64, u32),
    JumpIfUnequal(i64, u32),
    JumpIfBelow(i64, u32),
    JumpIfAbove(i64, u32),
    Repeat(u32),
}

#[derive(Clone, Copy)]
enum Operand {
    Constant(i64),
    Variable(Variable),
    Spare(u8),
}

impl Code {
    #[inline]
    pub fn entry(&self, pc: Pc) -> Option<usize> {
        let entry = self.entries[pc as usize] as usize;
        (!matches!(self.steps[entry], Step::Leave)).then_some(entry)
    }
}

/// Runs as far as it can, and returns the operation that the plain interpreter must do next.
pub(super) fn run_quickly(machine: &mut Machine, code: &Code, mut next: usize) -> Pc {
    let mut globals = machine.world.unwatched.whole_variables();
    let locals = &mut machine.run.stack[machine.scope.base..];
    let (mut turns, most_turns) = (machine.budget.steps, machine.limits[Limit::Steps]);
    let (mut value, mut spares) = (0_i64, [0_i64; SPARES]);

    macro_rules! or_leave {
        ($option:expr) => {
            match $option {
                Some(found) => found,
                None => break,
            }
        };
    }
    macro_rules! read {
        ($operand:expr) => {
            match $operand {
                Operand::Constant(constant) => constant,
                Operand::Variable(Variable::Global(name)) => {
                    or_leave!(globals.get(name).and_then(Value::as_whole))
                }
                Operand::Variable(Variable::Local(slot)) => {
                    or_leave!(locals.get(slot as usize).and_then(Value::as_whole))
                }
                Operand::Spare(spare) => spares[spare as usize % SPARES],
            }
        };
    }
    loop {
        let step = &code.steps[next];
        next += 1;
        match *step {
            Step::Leave => break,
            Step::Constant(constant) => value = constant,
            Step::Global(name) => value = or_leave!(whole(globals.get(name))),
            Step::Local(slot) => value = or_leave!(whole(locals.get(slot as usize))),
            Step::Load(operand) => value = read!(operand),
            Step::AddConstant(constant) => {
                value = or_leave!(whole_arithmetic(Arithmetic::Add, value, constant))
            }
            Step::MultiplyConstant(constant) => {
                value = or_leave!(whole_arithmetic(Arithmetic::Multiply, value, constant))
            }
            // Dividing 32 bits is the quicker instruction.
            Step::RemainderConstant(divisor) => match u32::try_from(value) {
                Ok(small) => value = or_leave!(small.checked_rem(divisor)).into(),
                Err(_) => value = or_leave!(value.checked_rem_euclid(divisor.into())),
            },
            Step::AddGlobal(name) => {
                value = or_leave!(whole_arithmetic(
                    Arithmetic::Add,
                    value,
                    read!(Operand::Variable(Variable::Global(name)))
                ))
            }
            Step::Apply(operator, operand) => {
                value = or_leave!(whole_arithmetic(operator, value, read!(operand)))
            }
            Step::Difference(operand) => value -= read!(operand),
            Step::SetAside(spare) => spares[spare as usize % SPARES] = value,
            Step::StoreGlobal(name) => match whole_mut(globals.unguarded(name)) {
                Some(slot) => *slot = value,
                None => {
                    let is_stored = store_flagged(machine.world.unwatched, name, value);
                    globals = machine.world.unwatched.whole_variables();
                    or_leave!(is_stored.then_some(()));
                }
            },
            Step::StoreLocal(slot) => {
                *or_leave!(locals.get_mut(slot as usize)) = Value::Whole(value)
            }
            Step::Jump(target) => next = target as usize,
            Step::JumpIfEqual(constant, target) => jump_if(value == constant, target, &mut next),
            Step::JumpIfUnequal(constant, target) => jump_if(value != constant, target, &mut next),
            Step::JumpIfBelow(constant, target) => jump_if(value < constant, target, &mut next),
            Step::JumpIfAbove(constant, target) => jump_if(value > constant, target, &mut next),
            Step::Repeat(_) if turns >= most_turns => break,
            Step::Repeat(target) => (turns, next) = (turns + 1, target as usize),
        }
    }
    machine.budget.steps = turns;
    code.owners[next - 1]
}

/// For a variable that must be journaled or reported first, or that holds no number yet.
#[cold]
#[inline(never)]
fn store_flagged(world: &mut crate::world::World, name: Name, value: i64) -> bool {
    let is_free = !world.is_watched_or_id(name);
    if is_free {
        world.set_variable(name, Value::Whole(value));
    }
    is_free
}

#[inline(always)]
fn jump_if(condition: bool, target: u32, next: &mut usize) {
    if condition {
        // Without this the jump becomes a conditional move, and the next step waits for the value.
        std::hint::black_box(());
        *next = target as usize;
    }
}

#[inline(always)]
fn whole(value: Option<&Value>) -> Option<i64> {
    if let Some(Value::Whole(whole)) = value {
        Some(*whole)
    } else {
        None
    }
}

#[inline(always)]
fn whole_mut(value: Option<&mut Value>) -> Option<&mut i64> {
    if let Some(Value::Whole(whole)) = value {
        Some(whole)
    } else {
        None
    }
}
