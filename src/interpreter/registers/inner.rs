//! The inner loop. It carries out the usual case of each instruction with the registers and the world at hand, and
//! stops at the first that needs more. An instruction at which it stops has changed nothing.

use super::Cursor;
use super::code::{Address, Code, Instruction, Operand};
use super::numbers::{self, Number};
use super::places::{Places, overwrite, release};
use crate::base::{Limit, Value};
use crate::interpreter::{Frame, FrameKind, Machine};

/// Why the inner loop has stopped.
pub(super) enum Stop {
    /// The instruction at the cursor must be done in full.
    General,
    /// It has worked out a value for a variable that the world must see written.
    Store(Operand, Value),
    Gave(Value),
}

/// Runs until an instruction needs the whole machine.
pub(super) fn run<'a: 'c, 'c>(machine: &mut Machine<'a>, cursor: &mut Cursor<'c>) -> Stop {
    let rules = machine.rules;
    let mut view = machine.world.unwatched.view();
    let stack = &mut machine.run.stack;
    let frames = &mut machine.run.frames;
    let budget = &mut machine.budget;
    let most_steps = machine.limits[Limit::Steps];
    let most_work = machine.limits[Limit::Work];
    let deepest = machine.limits[Limit::CallDepth] as usize;
    let outer_base = machine.scope.base;
    let is_advising = machine.scope.advisor.is_some();
    let open_defines = &mut machine.nesting.open_defines;
    let mut work = budget.work;
    let mut next = cursor.next as usize;

    let stop = 'frames: loop {
        let code: &'c Code = cursor.code;
        if stack.len() < cursor.base + code.size as usize {
            stack.resize(cursor.base + code.size as usize, Value::Nothing);
        }
        let (below, registers) = stack.split_at_mut(cursor.base);
        let mut places = Places {
            registers,
            variables: view.variables,
            flags: view.flags,
            constants: &code.constants,
            entities: &mut view.entities,
            rules,
        };
        let instructions = &code.instructions[..];

        macro_rules! usual {
            ($case:expr) => {
                match $case {
                    Some(found) => found,
                    None => break 'frames Stop::General,
                }
            };
        }
        macro_rules! put {
            ($method:ident, $to:expr, $value:expr) => {{
                let value = $value;
                if let Err(value) = places.$method(*$to, value) {
                    break 'frames Stop::Store(*$to, value);
                }
            }};
        }
        macro_rules! arithmetic {
            ($function:ident, $to:expr, $left:expr, $right:expr) => {
                put!(
                    put_number,
                    $to,
                    usual!(numbers::$function(places.get(*$left), $right))
                )
            };
        }
        macro_rules! jump_if {
            ($holds:expr, $target:expr) => {
                if $holds {
                    // Without this the jump becomes a conditional move, and the next instruction waits for it.
                    std::hint::black_box(());
                    next = *$target as usize;
                    continue;
                }
            };
        }
        macro_rules! count_step {
            () => {{
                usual!((budget.steps < most_steps && work <= most_work).then_some(()));
                budget.steps += 1;
            }};
        }
        macro_rules! call_define {
            ($define:expr, $first:expr) => {{
                usual!((frames.len() + *open_defines <= deepest && !is_advising).then_some(()));
                count_step!();
                *open_defines += 1;
                cursor.enter_define(
                    rules.define_code(*$define),
                    *$define,
                    next as Address,
                    *$first,
                );
                next = 0;
            }};
        }

        loop {
            work += 1;
            match &instructions[next] {
                Instruction::General => break 'frames Stop::General,
                Instruction::Move { to, from } => put!(put, to, usual!(places.owned(*from))),
                Instruction::Take { to, from } => {
                    usual!(places.living(Operand::local(*from)));
                    put!(
                        put,
                        to,
                        std::mem::take(&mut places.registers[*from as usize])
                    );
                }
                Instruction::Outer { to, slot } => {
                    let outer = usual!(below.get(outer_base + *slot as usize));
                    put!(put, to, usual!(places.entities.living(outer)).clone());
                }
                Instruction::Add { to, left, right } => {
                    arithmetic!(add, to, left, places.get(*right))
                }
                Instruction::Subtract { to, left, right } => {
                    arithmetic!(subtract, to, left, places.get(*right))
                }
                Instruction::Multiply { to, left, right } => {
                    arithmetic!(multiply, to, left, places.get(*right))
                }
                Instruction::Divide { to, left, right } => {
                    arithmetic!(divide, to, left, places.get(*right))
                }
                Instruction::Remainder { to, left, right } => {
                    arithmetic!(remainder, to, left, places.get(*right))
                }
                Instruction::AddWhole { to, left, right } => {
                    arithmetic!(add_whole, to, left, *right)
                }
                Instruction::MultiplyWhole { to, left, right } => {
                    arithmetic!(multiply_whole, to, left, *right)
                }
                Instruction::RemainderWhole { to, left, right } => {
                    arithmetic!(remainder_whole, to, left, *right)
                }
                Instruction::Shortcut {
                    to,
                    shortcut,
                    given,
                } => {
                    let first = usual!(places.living(given[0]));
                    let value =
                        usual!(shortcut.apply(first, places.get(given[1]), places.get(given[2])));
                    places.release(given[0]);
                    put!(put, to, value);
                }
                Instruction::Jump(target) => {
                    next = *target as usize;
                    continue;
                }
                Instruction::JumpIfTruth { of, truth, target } => {
                    let is_true = usual!(places.living(*of)).is_true();
                    places.release(*of);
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
                            orders.hold(usual!(left.as_number()), usual!(right.as_number()))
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
                        left => orders.hold(usual!(left.as_number()), (*right).into()),
                    };
                    jump_if!(holds, target);
                }
                Instruction::JumpIfTest { test, target } => {
                    let holds = usual!(places.test(test));
                    places.release(test.sides[0].root);
                    places.release(test.sides[1].root);
                    // It may have looked through a short list.
                    work += 4;
                    jump_if!(holds == test.truth, target);
                }
                Instruction::Repeat(target) => {
                    count_step!();
                    next = *target as usize;
                    continue;
                }
                Instruction::Property { to, of, name, hint } => {
                    match places
                        .entities
                        .stored(usual!(places.entity(*of)), *name, hint)
                    {
                        Value::Whole(whole) => put!(put_number, to, Number::Whole(*whole)),
                        Value::Real(real) => put!(put_number, to, Number::Real(*real)),
                        other => put!(put, to, usual!(places.entities.living(other)).clone()),
                    }
                }
                Instruction::Path { to, path } => {
                    let value = usual!(places.follow(path)).clone();
                    places.release(path.root);
                    work += 4;
                    put!(put, to, value);
                }
                Instruction::SetProperty {
                    of,
                    name,
                    hint,
                    value,
                } => {
                    let entity = usual!(places.entity(*of));
                    usual!(places.set_property(entity, *name, hint, *value));
                    work += 2;
                }
                Instruction::SetPath {
                    path,
                    value,
                    may_change_root,
                } => {
                    usual!(places.set_path(path, *value, *may_change_root));
                    work += 10;
                }
                Instruction::Next {
                    list,
                    position,
                    variable,
                    exit,
                } => {
                    let taken = usual!(places.registers[*position as usize].as_whole());
                    let Some(item) = places.registers[*list as usize].items().get(taken as usize)
                    else {
                        places.registers[*list as usize] = Value::Nothing;
                        next = *exit as usize;
                        continue;
                    };
                    let item = usual!(places.entities.living(item)).clone();
                    overwrite(
                        &mut places.registers[*position as usize],
                        Value::Whole(taken + 1),
                    );
                    overwrite(&mut places.registers[*variable as usize], item);
                }
                Instruction::NextElement { filter, exit } => {
                    let [list, Value::Whole(taken), it] =
                        &mut places.registers[filter.list() as usize..][..3]
                    else {
                        break 'frames Stop::General;
                    };
                    match list.items().get(*taken as usize) {
                        Some(Value::Entity(entity)) => overwrite(it, Value::Entity(*entity)),
                        Some(item) => overwrite(it, item.clone()),
                        None => {
                            release(it);
                            next = *exit as usize;
                            continue;
                        }
                    }
                    *taken += 1;
                }
                Instruction::Keep { filter, again } => {
                    cursor
                        .kept
                        .push(std::mem::take(&mut places.registers[filter.it() as usize]));
                    next = *again as usize;
                    continue;
                }
                Instruction::Tally { filter, again } => {
                    if let Value::Whole(count) = &mut places.registers[filter.count() as usize] {
                        *count += 1;
                    }
                    next = *again as usize;
                    continue;
                }
                Instruction::Derive {
                    of,
                    kind,
                    define,
                    first,
                } => {
                    let entity = usual!(places.entity(*of));
                    usual!(places.entities.kind(entity).filter(|found| found == kind));
                    call_define!(define, first);
                    overwrite(
                        &mut places.registers[*first as usize],
                        Value::Entity(entity),
                    );
                    continue 'frames;
                }
                Instruction::CallDefine { define, first } => {
                    call_define!(define, first);
                    continue 'frames;
                }
                Instruction::Give(value) => {
                    let value = usual!(places.owned(*value));
                    let Some(caller) = cursor.leave_define() else {
                        break 'frames Stop::Gave(value);
                    };
                    for argument in &mut places.registers[..code.locals as usize] {
                        release(argument);
                    }
                    overwrite(&mut places.registers[0], value);
                    *open_defines -= 1;
                    next = caller as usize + 1;
                    continue 'frames;
                }
                Instruction::Call {
                    script, given, pc, ..
                } => {
                    let callee = rules.program.script(*script);
                    usual!(
                        (frames.len() + *open_defines <= deepest && callee.roles.is_empty())
                            .then_some(())
                    );
                    count_step!();
                    usual!(frames.last_mut()).pc = *pc;
                    cursor.base += code.locals as usize;
                    cursor.code = rules.script_code(*script);
                    frames.push(Frame {
                        script: *script,
                        pc: 0,
                        base: cursor.base,
                        kind: FrameKind::Function,
                    });
                    let unset = places
                        .registers
                        .iter_mut()
                        .skip((code.locals + given) as usize);
                    for local in unset.take(callee.slots.saturating_sub(*given) as usize) {
                        overwrite(local, Value::Nothing);
                    }
                    next = 0;
                    continue 'frames;
                }
                Instruction::Return(value) => {
                    let [
                        ..,
                        caller,
                        Frame {
                            kind: FrameKind::Function,
                            ..
                        },
                    ] = frames[cursor.floor..]
                    else {
                        break 'frames Stop::General;
                    };
                    let callers_code = rules.script_code(caller.script);
                    let after_call = callers_code.entries[caller.pc as usize + 1] as usize;
                    let Instruction::Call { result, .. } =
                        callers_code.instructions[after_call - 1]
                    else {
                        break 'frames Stop::General;
                    };
                    let value = usual!(places.owned(*value));
                    for local in &mut places.registers[..code.locals as usize] {
                        release(local);
                    }
                    overwrite(&mut below[caller.base + result as usize], value);
                    frames.pop();
                    cursor.base = caller.base;
                    cursor.code = callers_code;
                    next = after_call;
                    continue 'frames;
                }
            }
            next += 1;
        }
    };
    budget.work = work;
    cursor.next = next as Address;
    stop
}
