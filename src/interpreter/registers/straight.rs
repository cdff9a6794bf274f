//! The inner loop: the usual case of each instruction.
//!
//! An instruction at which it stops has changed nothing. What is rare is done in functions that are
//! kept out of line, so that the loop's own few values stay in the processor's registers.

use std::hint::cold_path;
use std::slice::Iter;

use super::calls::{self, Calls};
use super::code::{Instruction, Operand};
use super::numbers::{self, Number};
use super::places::{Places, Read, put_entity, release};
use crate::base::{Name, Value};

// What these count as, beyond an instruction on whole numbers.
const SLOW_ARITHMETIC_WORK: i64 = 3;
const SHORTCUT_WORK: i64 = 4;
const PATH_WORK: i64 = 10;

/// Why the loop has stopped.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    /// The usual case of the instruction does not apply.
    AtInstruction,
    /// It has worked out a pending number for a variable that the world must see written.
    Store(Operand),
    /// The same, and the variable's watcher has run.
    Watched(Name),
}

#[inline(always)]
fn work_in(instructions: &Iter<Instruction>) -> i64 {
    size_of_val(instructions.as_slice()) as i64
}

/// Runs from the instruction at an address, and leaves there that of the one at which it stops.
#[inline(never)]
pub(super) fn run<'p, 'c: 'p>(
    places: &mut Places<'p>,
    calls: &mut Calls<'p, 'c>,
    address: &mut usize,
) -> Halt {
    let mut rest = calls.code.instructions[*address..].iter();
    places.work += work_in(&rest);

    macro_rules! current {
        () => {
            calls.code.instructions.len() - rest.len() - 1
        };
    }
    // The address is in the running code, which a call or a return may just have changed.
    macro_rules! move_to {
        ($address:expr) => {{
            let onward = calls.code.instructions[$address..].iter();
            places.work += work_in(&onward) - work_in(&rest);
            rest = onward;
        }};
    }
    macro_rules! skip {
        ($count:expr) => {
            rest = rest.as_slice()[$count..].iter()
        };
    }
    macro_rules! halt {
        ($halt:expr) => {{
            cold_path();
            *address = current!();
            places.work -= work_in(&rest);
            return $halt;
        }};
    }
    macro_rules! usual {
        ($case:expr) => {
            match $case {
                Some(found) => found,
                None => halt!(Halt::AtInstruction),
            }
        };
    }
    macro_rules! jump {
        ($target:expr) => {{
            move_to!(*$target as usize);
            continue;
        }};
    }
    macro_rules! jump_if {
        ($holds:expr, $target:expr) => {
            if $holds {
                jump!($target)
            }
        };
    }
    macro_rules! go_on_at {
        ($target:expr) => {{
            let target = $target;
            jump!(&target)
        }};
    }
    // For a value that was meant for some place. The last case says what to do if it was unusual.
    macro_rules! put {
        ($to:expr, $read:expr) => {
            put!($to, $read, halt!(Halt::AtInstruction))
        };
        ($to:expr, $read:expr, $otherwise:expr) => {
            match $read {
                Read::Stored => {}
                Read::Pending => {
                    cold_path();
                    let to: &Operand = $to;
                    match calls.store_watched(places, Name::at(to.index), current!()) {
                        Some(target) => go_on_at!(target),
                        None => halt!(Halt::Store(*to)),
                    }
                }
                Read::Unusual => $otherwise,
            }
        };
    }
    macro_rules! put_whole {
        ($to:expr, $whole:expr) => {
            put!($to, places.put_number(*$to, Number::Whole(usual!($whole))))
        };
    }
    macro_rules! put_result {
        ($to:expr, $result:expr) => {{
            let result = $result;
            places.count_work(SLOW_ARITHMETIC_WORK);
            put!($to, places.put_result(*$to, result))
        }};
    }
    macro_rules! put_path {
        ($to:expr, $path:expr) => {
            put!($to, places.path(*$to, $path))
        };
    }
    macro_rules! arithmetic {
        ($to:expr, $left:expr, $right:expr, $whole:ident, $mixed:ident) => {
            match ($left, $right) {
                (&Value::Whole(left), &Value::Whole(right)) => {
                    put_whole!($to, numbers::$whole(left, right))
                }
                (left, right) => put_result!($to, numbers::$mixed(left, right)),
            }
        };
    }
    macro_rules! add_whole {
        ($to:expr, $left:expr, $right:expr) => {
            match places.get(*$left) {
                &Value::Whole(left) => put_whole!($to, numbers::whole_sum(left, (*$right).into())),
                left => put_result!($to, numbers::of(left).map(|left| left + f64::from(*$right))),
            }
        };
    }
    macro_rules! count_turn {
        ($repeat:expr) => {
            if places.count_step().is_none() {
                move_to!(*$repeat as usize + 1);
                halt!(Halt::AtInstruction)
            }
        };
    }

    loop {
        match usual!(rest.next()) {
            Instruction::Move { to, from } => put!(to, places.copy(*to, *from)),
            Instruction::Take { to, from } => put!(to, places.take(*to, *from)),
            Instruction::Release(register) => release(places.register(*register)),
            Instruction::Outer { to, slot } => put!(to, places.outer(*to, *slot)),
            Instruction::Add { to, left, right } => {
                arithmetic!(to, places.get(*left), places.get(*right), whole_sum, sum)
            }
            Instruction::Subtract { to, left, right } => {
                let left = places.get(*left);
                arithmetic!(to, left, places.get(*right), whole_difference, difference)
            }
            Instruction::Multiply { to, left, right } => {
                let left = places.get(*left);
                arithmetic!(to, left, places.get(*right), whole_product, product)
            }
            Instruction::Divide { to, left, right } => {
                put_result!(to, numbers::quotient(places.get(*left), places.get(*right)))
            }
            Instruction::Remainder { to, left, right } => {
                put_whole!(
                    to,
                    numbers::remainder(places.get(*left), places.get(*right))
                )
            }
            Instruction::AddWhole { to, left, right } => add_whole!(to, left, right),
            Instruction::Increase { to, right } => {
                if places.increase(*to, *right).is_none() {
                    add_whole!(to, to, right)
                }
            }
            Instruction::PutWhole { to, whole } => put_whole!(to, Some(*whole)),
            Instruction::MultiplyWhole { to, left, right } => match places.get(*left) {
                &Value::Whole(left) => {
                    put_whole!(to, numbers::whole_product(left, (*right).into()))
                }
                left => put_result!(to, numbers::of(left).map(|left| left * f64::from(*right))),
            },
            Instruction::MultiplyReal { to, left, right } => {
                put_result!(to, numbers::of(places.get(*left)).map(|left| left * right))
            }
            Instruction::RemainderWhole { to, left, right } => {
                put_whole!(to, right.remainder_in(places.get(*left)))
            }
            Instruction::Cycle(cycle) => {
                let whole = usual!(cycle.apply(places.get(cycle.of)));
                places.count_work(SLOW_ARITHMETIC_WORK);
                skip!(cycle.others);
                put_whole!(&cycle.to, Some(whole))
            }
            Instruction::JumpIfCycle {
                target,
                cycle,
                bound,
            } => {
                let whole = usual!(cycle.apply(places.get(cycle.of)));
                skip!(cycle.others + 1);
                jump_if!(bound.admits(whole), target)
            }
            Instruction::Shortcut {
                to,
                shortcut,
                given,
            } => {
                places.count_work(SHORTCUT_WORK);
                put!(to, places.shortcut(*to, *shortcut, given))
            }
            Instruction::Jump(target) => jump!(target),
            Instruction::JumpIfTruth { of, truth, target } => {
                let is_true = match places.get(*of) {
                    Value::Bool(is_true) => *is_true,
                    _ => usual!(places.is_true(*of)),
                };
                jump_if!(is_true == *truth, target);
            }
            Instruction::JumpIfUnset { of, target } => {
                jump_if!(usual!(places.living(*of)).is_nothing(), target)
            }
            Instruction::JumpIfOrder {
                left,
                right,
                orders,
                target,
            } => {
                let holds = match (places.get(*left), places.get(*right)) {
                    (Value::Whole(left), Value::Whole(right)) => orders.hold(left, right),
                    (left, right) => {
                        orders.hold(usual!(numbers::of(left)), usual!(numbers::of(right)))
                    }
                };
                jump_if!(holds, target);
            }
            Instruction::JumpIfOrderToWhole {
                left,
                bound,
                target,
            } => match places.get(*left) {
                Value::Whole(left) => jump_if!(bound.admits(*left), target),
                left => jump_if!(bound.admits_real(usual!(numbers::of(left))), target),
            },
            Instruction::JumpIfTest { test, target } => {
                jump_if!(usual!(places.test(test)) == test.truth, target)
            }
            Instruction::Repeat { target, own } => {
                count_turn!(own);
                jump!(target);
            }
            Instruction::RepeatNext { target, own, over } => {
                count_turn!(own);
                match places.next_item(*over) {
                    Some(true) => jump!(&(target + 1)),
                    // The `Next` itself ends the loop, or finds the item unusual.
                    _ => jump!(target),
                }
            }
            Instruction::Inlined { depth } => {
                usual!((i64::from(*depth) < calls.spare_depth).then_some(()));
                usual!(places.count_step());
            }
            Instruction::JumpIfText { test, target } => {
                places.count_work(PATH_WORK);
                jump_if!(
                    usual!(places.leads_to(&test.path, &test.text)) == test.if_equal,
                    target
                )
            }
            Instruction::Property { to, of, key, path } => {
                put!(to, places.property(*to, *of, key), put_path!(to, path))
            }
            Instruction::Properties { to, path } => {
                places.count_work(PATH_WORK);
                put!(to, places.properties(*to, path), put_path!(to, path))
            }
            Instruction::Item {
                to,
                list,
                position,
                path,
            } => {
                put!(to, places.item(*to, *list, *position), put_path!(to, path))
            }
            Instruction::Path { to, path } => put_path!(to, path),
            Instruction::JumpIfProperty(test) => match places.stored(test.path.root, &test.key) {
                Some(&Value::Whole(whole)) => {
                    jump_if!(test.bound.admits(whole), &test.target);
                    skip!(1);
                }
                Some(&Value::Real(real)) => {
                    jump_if!(test.bound.admits_real(real), &test.target);
                    skip!(1);
                }
                _ => put_path!(&test.to, &test.path),
            },
            Instruction::Change {
                to,
                change,
                destination,
            } => match places.change(destination, *change) {
                Some(()) => skip!(2),
                None => put_path!(to, &destination.path),
            },
            Instruction::Store { value, destination } => usual!(places.set(destination, *value)),
            Instruction::Next { over, exit } => {
                if !usual!(places.next_item(*over)) {
                    release(places.register(over.list));
                    jump!(exit)
                }
            }
            Instruction::NextElement { filter, exit } => {
                jump_if!(!usual!(places.next_element(*filter)), exit)
            }
            Instruction::Keep { filter, again } => {
                places.keep(*filter);
                jump!(again);
            }
            Instruction::Tally { filter, again } => {
                if let Value::Whole(count) = places.register(filter.count()) {
                    *count += 1;
                }
                jump!(again);
            }
            Instruction::Derive {
                of,
                kind,
                define,
                first,
            } => {
                let entity = usual!(places.entity(*of));
                usual!((places.entities.kind(entity) == Some(*kind)).then_some(()));
                let target = usual!(calls.call_define(places, *define, *first, current!()));
                put_entity(places.register(0), entity);
                go_on_at!(target)
            }
            Instruction::CallDefine { define, first } => {
                go_on_at!(usual!(calls.call_define(
                    places,
                    *define,
                    *first,
                    current!()
                )))
            }
            Instruction::Give(value) => go_on_at!(usual!(calls.give(places, *value))),
            Instruction::Call {
                script, given, pc, ..
            } => go_on_at!(usual!(calls.call_script(places, *script, *given, *pc))),
            Instruction::Return(value) => {
                let Some(watching) = calls.return_from_watcher(places) else {
                    go_on_at!(usual!(calls.return_from_script(places, *value)))
                };
                move_to!(watching.store as usize + 1);
                if calls::finish_store(places, &watching).is_none() {
                    places.pending = watching.number;
                    halt!(Halt::Watched(watching.name))
                }
            }
            Instruction::General => halt!(Halt::AtInstruction),
        }
    }
}
