//! Carries out one instruction in full, whatever its operands are.

use super::code::{Filter, Home, Input, Operand, Path, PathKey, Register, Step, Test};
use super::{Cursor, End};
use crate::base::{Limit, List, Name, Outcome, Span, Value};
use crate::compile::{BuiltinId, Expr, Key, Node, Variable};
use crate::interpreter::assign::{self, Incoming};
use crate::interpreter::execute::Flow;
use crate::interpreter::properties::{self, Access};
use crate::interpreter::{
    Arguments, Machine, contest, eval, filter, finite, frames, operators, statements, translation,
    values,
};
use crate::syntax::ast::Arithmetic;

/// What an instruction counts as, beside one that the inner loop has done.
const WORK: u64 = 20;

/// What follows an instruction.
pub(super) enum Next {
    Instruction,
    /// Its result is to be stored first.
    Put(Operand, Value),
    /// A list is to be changed in the place that it is stored to.
    ChangeList(Operand, Box<Incoming>),
    Jump,
    End(End),
}

/// The registers of the code that is running.
#[derive(Clone, Copy)]
struct Registers<'c> {
    base: usize,
    constants: &'c [Value],
}

impl Registers<'_> {
    fn slot<'m>(self, machine: &'m mut Machine, register: Register) -> &'m mut Value {
        &mut machine.run.stack[self.base + register as usize]
    }

    #[inline]
    fn value(self, machine: &mut Machine, operand: Operand) -> Value {
        match operand.home {
            Home::Constant => self.constants[operand.position()].clone(),
            Home::Variable => machine.world.variable(Name::at(operand.index)),
            Home::Local => machine
                .world
                .living(&machine.run.stack[self.base + operand.index as usize]),
            Home::Temporary => std::mem::take(self.slot(machine, operand.index)),
            Home::Held => {
                let held = std::mem::take(self.slot(machine, operand.index));
                machine.world.living(&held)
            }
        }
    }

    fn input(self, machine: &mut Machine, input: Input) -> (Value, Span) {
        (self.value(machine, input.operand), input.span)
    }

    fn arguments(self, machine: &mut Machine, first: Register, count: u32) -> Vec<Value> {
        (first..first + count)
            .map(|register| std::mem::take(self.slot(machine, register)))
            .collect()
    }

    fn access(self, machine: &mut Machine, key: &PathKey) -> Access {
        match key {
            PathKey::Named { name, .. } => Access::Named(*name),
            PathKey::Computed { key, .. } => Access::Computed(self.value(machine, *key)),
        }
    }
}

pub(super) fn step(machine: &mut Machine, cursor: &mut Cursor, step: &Step) -> Outcome<Next> {
    let registers = Registers {
        base: cursor.base,
        constants: &cursor.code.constants,
    };
    let jump_if = |holds: bool| if holds { Next::Jump } else { Next::Instruction };
    machine.count_items_searched()?;
    machine.budget.count_work(WORK)?;
    Ok(match *step {
        Step::Simple => Next::Instruction,
        Step::Move { to, from } => Next::Put(to, registers.value(machine, from)),
        Step::Take { to, from } => {
            let held = std::mem::take(registers.slot(machine, from));
            Next::Put(to, machine.world.living(&held))
        }
        Step::Outer { to, slot, is_taken } => {
            let held = if is_taken {
                std::mem::take(machine.local(slot))
            } else {
                machine.local(slot).clone()
            };
            Next::Put(to, machine.world.living(&held))
        }
        Step::Arithmetic {
            to,
            operator,
            left,
            right,
            is_stored,
        } => {
            let left = registers.input(machine, left);
            let right = registers.input(machine, right);
            let is_additive = matches!(operator, Arithmetic::Add | Arithmetic::Subtract);
            if is_stored && is_additive && matches!(left.0, Value::List(_)) {
                return Ok(Next::ChangeList(
                    to,
                    Box::new(Incoming::List(operator, left, right)),
                ));
            }
            Next::Put(to, operators::arithmetic(machine, operator, left, right)?)
        }
        Step::Negate { to, of } => {
            let (value, span) = registers.input(machine, of);
            Next::Put(
                to,
                finite(-values::number_in(machine, &value, span, "`-`")?)?,
            )
        }
        Step::Builtin {
            to,
            id,
            ref given,
            ref spans,
        } => {
            let span = cursor.code.sites[cursor.next as usize]
                .span
                .unwrap_or_default();
            Next::Put(to, builtin(machine, registers, id, given, (spans, span))?)
        }
        Step::JumpIfTruth { of, truth } => jump_if(registers.value(machine, of).is_true() == truth),
        Step::JumpIfUnset(of) if of.home == Home::Temporary => {
            jump_if(registers.slot(machine, of.index).is_nothing())
        }
        Step::JumpIfUnset(of) => jump_if(registers.value(machine, of).is_nothing()),
        Step::JumpIfTest(ref test, right_span) => {
            jump_if(holds(machine, registers, test, right_span)? == test.truth)
        }
        Step::Repeat => machine.step().map(|()| Next::Jump)?,
        Step::Inlined { depth } => {
            machine.step()?;
            let open = machine.run.frames.len() + machine.nesting.open_defines;
            machine
                .limits
                .check(Limit::CallDepth, open as u64 + u64::from(depth))?;
            Next::Instruction
        }
        Step::Path { to, ref path } => Next::Put(to, follow(machine, registers, path)?),
        Step::Assign { ref keys, value } => {
            let incoming = Incoming::Value(registers.value(machine, value));
            assign_to_path(machine, registers, keys, incoming)?;
            Next::Instruction
        }
        Step::Prose {
            to,
            ref prose,
            spacing,
            it,
        } => {
            let it = it
                .map(|it| registers.slot(machine, it.index).clone())
                .unwrap_or_else(|| machine.scope.it.clone());
            let text = eval::with_it(machine, it, |machine| {
                translation::in_source(machine, |machine| {
                    translation::render_spaced(machine, prose, spacing)
                })
            });
            Next::Put(to, text?.into())
        }
        Step::Leaf { to, ref expr } => Next::Put(to, eval::leaf(machine, expr)?),
        Step::AdvisorsProperty { to, name } => match machine.scope.advisor {
            Some(advisor) => Next::Put(to, machine.property(advisor, name)?),
            None => Next::Put(to, Value::Nothing),
        },
        Step::Contestant { to, skill, person } => {
            let person = person.map(|person| registers.input(machine, person));
            Next::Put(to, contest::contestant(machine, skill, person)?.into())
        }
        Step::ToList { to, from, user } => {
            let (value, span) = registers.input(machine, from);
            Next::Put(
                to,
                Value::List(values::list_in(machine, value, span, user)?),
            )
        }
        Step::Next(ref over) => jump_if(!statements::next_turn(machine, over)),
        Step::BeginFilter {
            filter,
            ref condition,
            only_counts,
        } => {
            let kept_so_far = if only_counts { 0 } else { cursor.kept.len() };
            *registers.slot(machine, filter.position()) = Value::Whole(0);
            *registers.slot(machine, filter.count()) = Value::count(kept_so_far);
            jump_if(filter_at_once(machine, registers, filter, condition)?)
        }
        Step::EndFilter(filter) => {
            let first = registers
                .slot(machine, filter.count())
                .as_whole()
                .unwrap_or_default() as usize;
            Next::Put(
                Operand::local(filter.list()),
                List::of_distinct(cursor.kept.split_off(first)).into(),
            )
        }
        Step::CallDefine {
            define,
            first,
            given,
        } => {
            let arguments = registers.arguments(machine, first, given);
            Next::Put(
                Operand::temporary(first),
                eval::call_define(machine, define, arguments)?,
            )
        }
        Step::Give(value) => {
            // What has been destroyed is left out, after which it is a usual value.
            let value = registers.value(machine, value);
            match cursor.leave_define() {
                Some(call) => {
                    machine.nesting.open_defines -= 1;
                    *registers.slot(machine, 0) = value;
                    cursor.next = call;
                    Next::Instruction
                }
                None => Next::End(End::Value(value)),
            }
        }
        Step::CallNested {
            to,
            script,
            first,
            given,
        } => {
            let arguments = registers.arguments(machine, first, given);
            Next::Put(to, frames::run_nested(machine, script, arguments, |_| {})?)
        }
        Step::Call { script, given } => {
            let locals = cursor.code.locals;
            let arguments = registers.arguments(machine, locals, given);
            machine.run.stack.truncate(registers.base + locals as usize);
            frames::enter_function(machine, script, arguments)?;
            Next::End(End::Flow(Some(Flow::Entered)))
        }
        Step::Return(value) => Next::End(End::Flow(Some(Flow::Return(
            registers.value(machine, value),
        )))),
        Step::Operate => Next::End(End::Flow(None)),
    })
}

/// Adds to a list or takes from it, once the place that holds it has let go of it.
pub(super) fn change_list(
    machine: &mut Machine,
    cursor: &mut Cursor,
    to: Operand,
    incoming: Incoming,
) -> Outcome {
    let registers = Registers {
        base: cursor.base,
        constants: &cursor.code.constants,
    };
    let variable = match to.home {
        Home::Variable => Variable::Global(Name::at(to.index)),
        Home::Local => Variable::Local(to.index),
        _ => {
            // The next instruction would have stored the temporary.
            cursor.next += 1;
            let Step::Assign { keys, .. } = &cursor.code.sites[cursor.next as usize].step else {
                return Ok(());
            };
            return assign_to_path(machine, registers, keys, incoming);
        }
    };
    assign::set_incoming(machine, variable, incoming)
}

fn assign_to_path(
    machine: &mut Machine,
    registers: Registers,
    keys: &[PathKey],
    incoming: Incoming,
) -> Outcome {
    let keys: Vec<Access> = keys
        .iter()
        .map(|key| registers.access(machine, key))
        .collect();
    assign::finish_assignment(machine, &keys, incoming)
}

fn builtin(
    machine: &mut Machine,
    registers: Registers,
    id: BuiltinId,
    given: &[Operand],
    (spans, span): (&[Span], Span),
) -> Outcome<Value> {
    let builtin = machine.rules.builtins[id.0 as usize];
    let mut value_of = |operand: &Operand| {
        let value = registers.value(machine, *operand);
        // A later argument may have destroyed what is in an earlier one.
        if operand.home == Home::Temporary && given.len() > 1 {
            machine.world.living(&value)
        } else {
            value
        }
    };
    let (few, many): ([Value; 2], Vec<Value>);
    let values: &[Value] = if given.len() <= 2 {
        few = std::array::from_fn(|position| {
            given.get(position).map(&mut value_of).unwrap_or_default()
        });
        &few[..given.len()]
    } else {
        many = given.iter().map(value_of).collect();
        &many
    };
    (builtin.run)(
        machine,
        &Arguments {
            values,
            spans,
            name: builtin.signature.name,
            span,
        },
    )
}

fn holds(
    machine: &mut Machine,
    registers: Registers,
    test: &Test,
    right_span: Span,
) -> Outcome<bool> {
    let left = follow(machine, registers, &test.sides[0])?;
    let right = follow(machine, registers, &test.sides[1])?;
    operators::compare(machine, test.comparison, &left, &right, right_span)
}

fn follow(machine: &mut Machine, registers: Registers, path: &Path) -> Outcome<Value> {
    let mut value = registers.value(machine, path.root);
    let Some((written, first)) = &path.written else {
        return Ok(value);
    };
    let Node::Path(root, written_keys) = &written.node else {
        return Ok(value);
    };
    for (position, key) in path.keys.iter().enumerate() {
        let read = match (&value, key) {
            (Value::Entity(entity), PathKey::Named { name, .. }) => {
                machine.property(*entity, *name)
            }
            _ => {
                let access = registers.access(machine, key);
                let followed: &[Key] = &written_keys[..=first + position];
                properties::read(machine, &value, &access)
                    .map_err(|fault| properties::blame(machine, fault, &value, root, followed))
            }
        };
        value = read.map_err(|fault| fault.at(written.span))?;
    }
    Ok(value)
}

/// Answers a `where` from the columns, if it can.
fn filter_at_once(
    machine: &mut Machine,
    registers: Registers,
    filter: Filter,
    condition: &Expr,
) -> Outcome<bool> {
    let Value::List(list) = registers.slot(machine, filter.list()).clone() else {
        return Ok(false);
    };
    machine.visit(list.len())?;
    let Some(kept) = filter::filter_by_columns(machine, &list, condition) else {
        return Ok(false);
    };
    *registers.slot(machine, filter.count()) = Value::count(kept.len());
    *registers.slot(machine, filter.list()) = kept.into();
    Ok(true)
}
