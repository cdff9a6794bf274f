//! Lets an instruction do the work of those that follow it.
//!
//! They all stay in their places. So a jump into their midst is still right, and where the usual
//! case does not apply they are done one by one.

use super::code::{Change, Code, Home, Instruction, Operand, Path, PathKey, PropertyTest, Step};
use super::cycle::Cycle;
use crate::base::Value;
use crate::syntax::ast::Arithmetic;

pub(super) fn fuse(code: &mut Code) {
    for address in 0..code.instructions.len() {
        if let Some(fused) = fused_at(code, address) {
            code.instructions[address] = fused;
        }
    }
    // From the end, so that a jump finds its target already shortened.
    for address in (0..code.instructions.len()).rev() {
        if let Some(jump) = shortened(code, address) {
            code.instructions[address] = jump;
        }
    }
}

fn fused_at(code: &Code, address: usize) -> Option<Instruction> {
    match code.instructions[address..] {
        [
            Instruction::Property {
                to,
                ref key,
                ref path,
                ..
            },
            Instruction::JumpIfOrderToWhole {
                left,
                bound,
                target,
            },
            ..,
        ] if left == to && to.home == Home::Temporary => {
            let test = PropertyTest {
                to,
                path: Path::clone(path),
                key: key.clone(),
                bound,
                target,
            };
            Some(Instruction::JumpIfProperty(test.into()))
        }
        [
            Instruction::Property { to, ref path, .. }
            | Instruction::Item { to, ref path, .. }
            | Instruction::Properties { to, ref path }
            | Instruction::Path { to, ref path },
            _,
            Instruction::Store {
                value,
                ref destination,
            },
            ..,
        ] if is_same_path(path, &destination.path) => Some(Instruction::Change {
            to,
            change: change_at(code, address + 1, to, value)?,
            destination: destination.clone(),
        }),
        [Instruction::AddWhole { to, left, right }, ..] if to == left => {
            cycle_at(code, address).or(Some(Instruction::Increase { to, right }))
        }
        [Instruction::Move { to, from }, ..] if from.home == Home::Constant => {
            match code.constants[from.position()] {
                Value::Whole(whole) => Some(Instruction::PutWhole { to, whole }),
                _ => None,
            }
        }
        [Instruction::Repeat { target, own }, ..] => match code.instructions[target as usize] {
            Instruction::Next { over, .. } => Some(Instruction::RepeatNext { target, own, over }),
            _ => None,
        },
        _ => cycle_at(code, address),
    }
}

fn cycle_at(code: &Code, address: usize) -> Option<Instruction> {
    let cycle = Box::new(Cycle::starting(&code.instructions[address..])?);
    match *code.instructions.get(address + cycle.others + 1)? {
        Instruction::JumpIfOrderToWhole {
            left,
            bound,
            target,
        } if left == cycle.to && left.home == Home::Temporary => Some(Instruction::JumpIfCycle {
            target,
            cycle,
            bound,
        }),
        _ => (cycle.others > 0).then_some(Instruction::Cycle(cycle)),
    }
}

/// What a jump can be instead, if it only leads to another.
fn shortened(code: &Code, address: usize) -> Option<Instruction> {
    let Instruction::Jump(target) = code.instructions[address] else {
        return None;
    };
    match *code.instructions.get(target as usize)? {
        Instruction::Jump(target) => Some(Instruction::Jump(target)),
        Instruction::Repeat { target, own } => Some(Instruction::Repeat { target, own }),
        Instruction::RepeatNext { target, own, over } => {
            Some(Instruction::RepeatNext { target, own, over })
        }
        _ => None,
    }
}

/// What an instruction adds to one temporary in order to make another, if that is all it does.
fn change_at(code: &Code, address: usize, old: Operand, new: Operand) -> Option<Change> {
    let Step::Arithmetic {
        to,
        operator,
        left,
        right,
        ..
    } = code.sites[address].step
    else {
        return None;
    };
    let sign = match operator {
        Arithmetic::Add => 1,
        Arithmetic::Subtract => -1,
        _ => return None,
    };
    let amount = right.operand;
    let are_temporary = old.home == Home::Temporary && new.home == Home::Temporary;
    let fits = are_temporary && left.operand == old && to == new && amount != old;
    fits.then_some(Change { amount, sign })
}

fn is_same_path(read: &Path, stored: &Path) -> bool {
    let is_same_key = |keys: (&PathKey, &PathKey)| match keys {
        (PathKey::Named { name: a, .. }, PathKey::Named { name: b, .. }) => a == b,
        (PathKey::Computed { key: a, .. }, PathKey::Computed { key: b, .. }) => a == b,
        _ => false,
    };
    read.root == stored.root
        && read.keys.len() == stored.keys.len()
        && read.keys.iter().zip(&stored.keys).all(is_same_key)
}
