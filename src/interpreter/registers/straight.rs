//! The innermost loop: the usual case of each instruction that stays within one frame.
//!
//! An instruction at which it stops has changed nothing. What is not about numbers is done in
//! functions that are kept out of line, so that the loop's own few values stay in the processor's
//! registers.

use super::code::{Instruction, Operand};
use super::numbers::{self, Number};
use super::places::{Places, Read};
use crate::base::Value;

/// Why the loop has stopped.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    /// The instruction calls or returns, or its usual case does not apply.
    AtInstruction,
    /// It has worked out a number for a variable that the world must see written.
    Store(Operand),
}

/// Runs from an instruction on, and gives the one at which it has stopped.
#[inline(never)]
pub(super) fn run(
    places: &mut Places,
    instructions: &[Instruction],
    mut next: usize,
) -> (usize, Halt) {
    // Work is counted at jumps, by how far the loop has come since the last.
    let mut start = next;

    macro_rules! halt {
        ($halt:expr) => {{
            places.work += (next - start) as u64;
            return (next, $halt);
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
    macro_rules! put_number {
        ($to:expr, $number:expr) => {{
            let number = $number;
            if !places.put_number(*$to, number) {
                places.pending = number;
                halt!(Halt::Store(*$to));
            }
        }};
    }
    macro_rules! put_read {
        ($to:expr, $read:expr) => {
            match $read {
                Read::Number(number) => put_number!($to, number),
                Read::Stored => {}
                Read::Unusual => halt!(Halt::AtInstruction),
            }
        };
    }
    // Two whole numbers are done here, and any other two in a function.
    macro_rules! arithmetic {
        ($to:expr, $left:expr, $right:expr, $whole:ident, $mixed:ident) => {{
            let left = places.get(*$left);
            let right = places.get(*$right);
            if let (Value::Whole(left), Value::Whole(right)) = (left, right) {
                put_number!($to, Number::Whole(usual!(numbers::$whole(*left, *right))))
            } else {
                put_number!($to, usual!(numbers::$mixed(left, right)))
            }
        }};
    }
    macro_rules! arithmetic_with_whole {
        ($to:expr, $left:expr, $right:expr, $whole:ident, $mixed:ident) => {{
            let left = places.get(*$left);
            let right = i64::from(*$right);
            if let Value::Whole(left) = left {
                put_number!($to, Number::Whole(usual!(numbers::$whole(*left, right))))
            } else {
                put_number!($to, usual!(numbers::$mixed(left, right)))
            }
        }};
    }
    macro_rules! jump {
        ($target:expr) => {{
            places.work += (next + 1 - start) as u64;
            next = *$target as usize;
            start = next;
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

    loop {
        match usual!(instructions.get(next)) {
            Instruction::Move { to, from } => match places.get(*from) {
                &Value::Whole(whole) => put_number!(to, Number::Whole(whole)),
                _ => put_read!(to, places.copy(*to, *from)),
            },
            Instruction::Take { to, from } => put_read!(to, places.take(*to, *from)),
            Instruction::Outer { to, slot } => put_read!(to, places.outer(*to, *slot)),
            Instruction::Add { to, left, right } => arithmetic!(to, left, right, whole_sum, sum),
            Instruction::Subtract { to, left, right } => {
                arithmetic!(to, left, right, whole_difference, difference)
            }
            Instruction::Multiply { to, left, right } => {
                arithmetic!(to, left, right, whole_product, product)
            }
            Instruction::Divide { to, left, right } => {
                put_number!(
                    to,
                    usual!(numbers::quotient(places.get(*left), places.get(*right)))
                )
            }
            Instruction::Remainder { to, left, right } => {
                let (Value::Whole(left), Value::Whole(right)) =
                    (places.get(*left), places.get(*right))
                else {
                    halt!(Halt::AtInstruction)
                };
                put_number!(
                    to,
                    Number::Whole(usual!(numbers::whole_remainder(*left, *right)))
                );
            }
            Instruction::AddWhole { to, left, right } => {
                arithmetic_with_whole!(to, left, right, whole_sum, sum_with_whole)
            }
            Instruction::MultiplyWhole { to, left, right } => {
                arithmetic_with_whole!(to, left, right, whole_product, product_with_whole)
            }
            Instruction::RemainderWhole { to, left, right } => {
                let Value::Whole(left) = places.get(*left) else {
                    halt!(Halt::AtInstruction)
                };
                put_number!(to, Number::Whole(right.remainder_of(*left)));
            }
            Instruction::Shortcut {
                to,
                shortcut,
                given,
            } => put_read!(to, places.shortcut(*to, *shortcut, given)),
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
                right,
                orders,
                target,
            } => {
                let holds = match places.get(*left) {
                    Value::Whole(left) => orders.hold(*left, (*right).into()),
                    left => orders.hold(usual!(numbers::of(left)), (*right).into()),
                };
                jump_if!(holds, target);
            }
            Instruction::JumpIfTest { test, target } => {
                jump_if!(usual!(places.test(test)) == test.truth, target)
            }
            Instruction::Repeat(target) => {
                usual!(places.count_step());
                jump!(target);
            }
            Instruction::Inlined { depth } => {
                usual!(((*depth as usize) < places.spare_depth).then_some(()));
                usual!(places.count_step());
            }
            Instruction::Property { to, of, name, hint } => {
                put_read!(to, places.property(*to, *of, *name, hint))
            }
            Instruction::Path { to, path } => put_read!(to, places.path(*to, path)),
            Instruction::SetProperty {
                of,
                name,
                hint,
                value,
            } => usual!(places.set_property_of(*of, *name, hint, *value)),
            Instruction::SetPath {
                path,
                value,
                may_change_root,
            } => usual!(places.set_path(path, *value, *may_change_root)),
            Instruction::Next {
                list,
                position,
                variable,
                exit,
            } => {
                jump_if!(!usual!(places.next_item(*list, *position, *variable)), exit)
            }
            Instruction::NextElement { filter, exit } => {
                jump_if!(!usual!(places.next_element(*filter)), exit)
            }
            Instruction::Keep { filter, again } => {
                places.keep(*filter);
                jump!(again);
            }
            Instruction::Tally { filter, again } => {
                if let Value::Whole(count) = &mut places.registers[filter.count() as usize] {
                    *count += 1;
                }
                jump!(again);
            }
            Instruction::General
            | Instruction::Derive { .. }
            | Instruction::CallDefine { .. }
            | Instruction::Give(_)
            | Instruction::Call { .. }
            | Instruction::Return(_) => halt!(Halt::AtInstruction),
        }
        next += 1;
    }
}
