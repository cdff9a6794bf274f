//! Turns a script's operations into register code.
//!
//! Stores, jumps, loops, calls and returns become instructions. Any other operation is left for
//! `execute`, so a new statement needs nothing here.

use super::builder::Builder;
use super::code::{
    Address, Code, Destination, Instruction, Operand, Path, PathKey, Site, Step, StoredKey, Turns,
};
use super::{conditions, expressions, paths};
use crate::base::{Name, Value};
use crate::compile::{Assignment, Key, Op, Pc, Script, Variable};
use crate::interpreter::Rules;

pub(super) fn script(rules: &Rules, script: &Script) -> Code {
    let mut builder = Builder::new(rules, &rules.program.names, script.slots);
    builder.can_wait = script.stops.iter().any(|stop| stop.may_wait);
    let mut jumps: Vec<(Address, Pc)> = Vec::new();
    for (pc, instruction) in (0..).zip(&script.code) {
        builder.pc = pc;
        builder.free = script.slots;
        builder.code.entries.push(builder.here());
        operation(&mut builder, &instruction.op, &mut jumps);
    }
    for (jump, pc) in jumps {
        builder.aim(jump, builder.code.entries[pc as usize]);
    }
    let leaves = |site: &Site| matches!(site.step, Step::Operate | Step::Call { .. });
    let mut code = builder.finish();
    code.has_roles = !script.roles.is_empty();
    code.is_simple_watcher =
        !code.has_roles && script.parameters.is_empty() && !code.sites.iter().any(leaves);
    code.new_value = script.scratch_slot(Name::NEW_VALUE);
    code
}

fn operation(builder: &mut Builder, op: &Op, jumps: &mut Vec<(Address, Pc)>) {
    match op {
        Op::Set(Variable::Local(slot), value) => {
            expressions::put_arithmetic(builder, Operand::local(*slot), value, true)
        }
        Op::Set(Variable::Global(name), value) => {
            expressions::put_arithmetic(builder, Operand::variable(*name), value, true)
        }
        Op::Hold(slot, value) => expressions::put(builder, Operand::local(*slot), value),
        Op::Assign(assignment) if can_be_located_last(builder, assignment) => {
            assign(builder, assignment)
        }
        Op::Perform(call) => {
            let unused = builder.temporary();
            expressions::put(builder, unused, call);
            builder.emit(Instruction::Release(unused.index), Step::Simple, None);
        }
        Op::Jump(target) => jumps.push((builder.emit_jump(), *target)),
        Op::JumpUnless(condition, target) => {
            jumps.extend(
                conditions::jump_if(builder, condition, false)
                    .into_iter()
                    .map(|jump| (jump, *target)),
            );
        }
        Op::Repeat(start) => {
            let own = builder.here();
            let repeat = Instruction::Repeat { target: 0, own };
            jumps.push((builder.emit(repeat, Step::Repeat, None), *start));
        }
        Op::StartLoop(over, list) => {
            let from = expressions::input(builder, list);
            builder.emit_general(
                Step::ToList {
                    to: Operand::local(over.list),
                    from,
                    user: "`foreach`",
                },
                None,
            );
            let zero = builder.constant(Value::Whole(0));
            builder.emit_move(Operand::local(over.position), zero);
        }
        Op::Next(over, exit) => {
            let next = Instruction::Next {
                over: Turns {
                    list: over.list,
                    position: over.position,
                    variable: over.variable,
                },
                exit: 0,
            };
            jumps.push((builder.emit(next, Step::Next(*over), None), *exit));
        }
        &Op::Call {
            script,
            ref arguments,
            result,
        } => {
            expressions::arguments(builder, arguments);
            let given = arguments.len() as u32;
            let call = Instruction::Call {
                script,
                given,
                pc: builder.pc,
                result,
            };
            builder.emit(call, Step::Call { script, given }, None);
        }
        Op::Return(value) => {
            let value = expressions::last_operand(builder, value);
            builder.emit(Instruction::Return(value), Step::Return(value), None);
        }
        _ => {
            builder.emit_general(Step::Operate, None);
        }
    }
}

/// Whether an assignment's target is the same if it is found after its value has been worked out.
fn can_be_located_last(builder: &mut Builder, assignment: &Assignment) -> bool {
    let is_quiet = |key: &Key| match key {
        Key::Named(key) => !builder.rules.traits(key.name).is_worked_out,
        Key::Computed(key) => {
            !builder.may_change_the_world(key) && !builder.rules.derives_with_effects
        }
    };
    assignment.keys.iter().all(is_quiet)
        && !builder.may_change_the_world(&assignment.value)
        && expressions::in_place(builder, &assignment.root.expr).is_some()
}

fn assign(builder: &mut Builder, assignment: &Assignment) {
    let keys: Box<[PathKey]> = assignment
        .keys
        .iter()
        .map(|key| paths::key(builder, key))
        .collect();
    let value = expressions::in_place(builder, &assignment.value).unwrap_or_else(|| {
        let value = builder.temporary();
        expressions::put_arithmetic(builder, value, &assignment.value, true);
        value
    });
    let (root, followed) = match assignment.owner {
        Some(owner) => (Operand::local(owner), &keys[keys.len() - 1..]),
        None => (
            expressions::operand(builder, &assignment.root.expr),
            &keys[..],
        ),
    };
    let only_key = match followed {
        [PathKey::Named { name, traits, .. }] if traits.is_freely_stored() => {
            Some(StoredKey::new(*name))
        }
        _ => None,
    };
    let destination = Box::new(Destination {
        path: Path::new(root, followed.into(), None),
        only_key,
        may_change_root: assignment.root.variable.is_some() && assignment.owner.is_none(),
    });
    let instruction = Instruction::Store { value, destination };
    builder.emit(instruction, Step::Assign { keys, value }, None);
    // Only a save could see what these still hold.
    let can_wait = builder.can_wait;
    for &held in assignment.held.iter().filter(|_| can_wait) {
        let nothing = builder.constant(Value::Nothing);
        builder.emit_move(Operand::local(held), nothing);
    }
}
