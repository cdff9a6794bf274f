//! The one door for writes: run the watcher, let the world journal and set, then tell the systems
//! that follow.

use std::sync::Arc;

use super::execute::Flow;
use super::properties::Access;
use super::{Bookkeeper, Machine};
use crate::base::{Entity, Fault, Name, Outcome, Span, Value, bail, with_stack};
use crate::compile::{Assignment, Expr, Key, Node, Op, Script, Variable};
use crate::interpreter::execute;
use crate::interpreter::frames;
use crate::interpreter::operators;
use crate::interpreter::properties;
use crate::interpreter::trace;
use crate::syntax::ast::Arithmetic;
use crate::world::{Id, Watched, World};

/// Where a whole value lives.
#[derive(Clone, Copy)]
enum Cell {
    Variable(Variable),
    Property(Entity, Name),
}

/// The right side of an assignment.
pub(super) enum Incoming {
    Value(Value),
    /// A list and what is added to it or taken from it. That is left undone until the target has
    /// let go of the list, so that `list += x` need not copy it.
    List(Arithmetic, (Value, Span), (Value, Span)),
}

impl Machine<'_> {
    pub fn store_property(&mut self, entity: Entity, name: Name, value: Value) -> Outcome {
        check_assignable(self, entity, name)?;
        trace::trace_store(
            self,
            |machine| {
                format!(
                    "{}.{}",
                    machine.world.id(entity),
                    machine.world.spelling(name)
                )
            },
            &value,
        );
        if self
            .world
            .watcher(Watched::Property(entity, name))
            .is_some()
        {
            let old = self.property(entity, name)?;
            run_watcher(self, Watched::Property(entity, name), old, &value)?;
        }
        let systems = &self.rules.systems;
        let traits = self.rules.traits(name);
        let is_default =
            traits.is_supplied && (systems.supplier.is_default)(self, entity, name, &value);
        let followers = traits.followers_of_property
            | self.rules.traits(self.world.kind(entity)).followers_of_kind;
        let old = if followers == 0 {
            Value::Nothing
        } else {
            self.world.own(entity, name)
        };
        let kept = if is_default { Value::Nothing } else { value };
        self.world.unwatched.set_property(entity, name, kept);
        for (position, follower) in systems.followers.iter().enumerate() {
            if followers >> position & 1 == 1 && self.world.is_alive(entity) {
                (follower.stored)(self, entity, name, &old)?;
            }
        }
        Ok(())
    }
}

#[inline]
pub(crate) fn store(machine: &mut Machine, variable: Variable, value: Value) -> Outcome {
    match variable {
        Variable::Local(slot) => {
            trace::trace_store(
                machine,
                |machine| trace::name_of_local(machine, slot),
                &value,
            );
            *machine.local(slot) = value;
        }
        Variable::Global(name) => {
            trace::trace_store(
                machine,
                |machine| machine.world.spelling(name).to_string(),
                &value,
            );
            if machine.world.is_watched_or_id(name) {
                if machine.world.entity_with_id(name).is_some() {
                    bail!(
                        "`{}` is an entity's id, so it cannot be assigned to",
                        machine.world.spelling(name);
                        "give the variable another name"
                    );
                }
                run_watcher(
                    machine,
                    Watched::Variable(name),
                    machine.world.variable(name),
                    &value,
                )?;
            }
            machine.world.unwatched.set_variable(name, value);
        }
    }
    Ok(())
}

/// As `keep`, for bookkeeping that cannot be left undone. A watcher that fails is undone alone.
pub(crate) fn keep_regardless(machine: &mut Machine, entity: Entity, name: Name, value: Value) {
    if machine
        .world
        .watcher(Watched::Property(entity, name))
        .is_some()
    {
        let mark = machine.world.mark();
        if let Err(fault) = machine.keep(entity, name, value.clone()) {
            machine.world.go_back_to(&mark);
            machine.report(fault);
        }
    }
    machine.world.unwatched.set_property(entity, name, value);
}

/// Gives a variable a value that the caller will take back. No watcher hears of it.
pub(crate) fn suppose(machine: &mut Machine, variable: Variable, value: Value) {
    match variable {
        Variable::Local(slot) => *machine.local(slot) = value,
        Variable::Global(name) => machine.world.unwatched.set_variable(name, value),
    }
}

/// The same for a property. No system follows it up.
#[cfg(feature = "tools")]
pub(crate) fn suppose_property(machine: &mut Machine, entity: Entity, name: Name, value: Value) {
    machine.world.unwatched.set_property(entity, name, value);
}

/// Carries out an assignment from outside, whether or not a run is waiting. It may read `newValue`.
pub(crate) fn run_assignment(
    machine: &mut Machine,
    assignment: &Script,
    new_value: Value,
) -> Outcome {
    let base = machine.run.stack.len();
    let callers_base = machine.scope.base;
    machine
        .run
        .stack
        .resize(base + assignment.slots as usize, Value::Nothing);
    machine.scope.base = base;
    if let Some(slot) = assignment.scratch_slot(Name::NEW_VALUE) {
        *machine.local(slot) = new_value;
    }
    let last_named = machine.run.last_named;
    let done = run_frameless(machine, assignment);
    machine.run.stack.truncate(base);
    machine.scope.base = callers_base;
    machine.run.last_named = last_named;
    done
}

fn run_frameless(machine: &mut Machine, script: &Script) -> Outcome {
    let mut pc = 0;
    loop {
        let instruction = &script.code[pc];
        if matches!(instruction.op, Op::Fragment(_)) {
            bail!(
                instruction.span =>
                "`call` works only inside a script";
                "call a code script as `Name()`"
            );
        }
        if matches!(instruction.op, Op::Once(..) | Op::InTurn(_) | Op::OneOf(_)) {
            bail!(
                instruction.span =>
                "this works only inside a script, which can remember what it has shown";
                "put it in a code script, and call that as `Name()`"
            );
        }
        match execute::operate(machine, instruction, false)
            .map_err(|fault| fault.at(instruction.span))?
        {
            Flow::Next => pc += 1,
            Flow::Jump(target) => pc = target as usize,
            _ => return Ok(()),
        }
    }
}

pub(crate) fn check_assignable(machine: &Machine, entity: Entity, name: Name) -> Outcome {
    if matches!(name, Name::ID | Name::KIND) {
        bail!(
            "an entity's `.{}` never changes", machine.world.spelling(name);
            "use a property of another name"
        );
    } else if properties::derivation(machine, entity, name).is_some() {
        bail!(
            "`.{}` is derived by a `define`, so it cannot be assigned to or watched",
            machine.world.spelling(name);
            "change what it is worked out from"
        );
    }
    (machine.rules.systems.supplier.check_assignable)(machine, entity, name)
}

pub(super) fn set(machine: &mut Machine, variable: Variable, value: &Expr) -> Outcome {
    let incoming = incoming(machine, value)?;
    set_incoming(machine, variable, incoming)
}

pub(super) fn set_incoming(
    machine: &mut Machine,
    variable: Variable,
    incoming: Incoming,
) -> Outcome {
    change(machine, Cell::Variable(variable), &[], incoming)
}

pub(super) fn assign(machine: &mut Machine, assignment: &Assignment) -> Outcome {
    let (cell, inside) = locate(machine, assignment, &[])?;
    let incoming = incoming(machine, &assignment.value)?;
    release_held(machine, assignment);
    change(machine, cell, &inside, incoming)
}

/// Carries out the assignment at which the innermost frame stands, whose keys and value have been
/// worked out.
pub(super) fn finish_assignment(
    machine: &mut Machine,
    keys: &[Access],
    incoming: Incoming,
) -> Outcome {
    let Some(assignment) = present_assignment(machine) else {
        return Ok(());
    };
    let (cell, inside) = locate(machine, assignment, keys)?;
    release_held(machine, assignment);
    change(machine, cell, &inside, incoming)
}

/// What is wrong with the target of that assignment, which is to be told before any fault of its
/// value.
pub(super) fn fault_of_target(machine: &mut Machine) -> Option<Fault> {
    let assignment = present_assignment(machine)?;
    let is_plain = |key: &Key| match key {
        Key::Computed(key) => matches!(
            key.node,
            Node::Constant(_) | Node::Global(_) | Node::Local(_)
        ),
        Key::Named(_) => true,
    };
    if !assignment.keys.iter().all(is_plain) {
        return None;
    }
    locate(machine, assignment, &[]).err()
}

fn present_assignment<'a>(machine: &Machine<'a>) -> Option<&'a Assignment> {
    let frame = machine.run.frames.last()?;
    match &machine.program.script(frame.script).code[frame.pc as usize].op {
        Op::Assign(assignment) => Some(assignment),
        _ => None,
    }
}

fn release_held(machine: &mut Machine, assignment: &Assignment) {
    for &slot in &assignment.held {
        *machine.local(slot) = Value::Nothing;
    }
}

/// The last variable or property along a path, and the keys that lead on into its value.
fn locate(
    machine: &mut Machine,
    Assignment {
        root, keys, owner, ..
    }: &Assignment,
    known_keys: &[Access],
) -> Outcome<(Cell, Vec<Access>)> {
    /// What each key counts as, beside an instruction of register code.
    const KEY_WORK: u64 = 8;
    machine.budget.count_work(KEY_WORK * keys.len() as u64)?;
    let (mut value, first) = match owner
        .and_then(|slot| machine.local(slot).as_entity())
        .filter(|&owner| machine.world.is_alive(owner))
    {
        Some(owner) => (owner.into(), keys.len() - 1),
        None => (machine.eval(&root.expr)?, 0),
    };
    let mut cell = root.variable.map(Cell::Variable);
    let mut inside = Vec::new();
    for (position, key) in keys.iter().enumerate().skip(first) {
        let access = match known_keys.get(position) {
            Some(known) => known.clone(),
            None => properties::access(machine, key)?,
        };
        let blame = |machine: &Machine, fault| {
            properties::blame(machine, fault, &value, &root.expr, &keys[..=position])
        };
        match (&value, &access) {
            (Value::Entity(entity), Access::Named(name)) => {
                (cell, inside) = (Some(Cell::Property(*entity, *name)), Vec::new())
            }
            (Value::Entity(entity), _) => {
                let key = properties::field_key(machine, &access)
                    .map_err(|fault| blame(machine, fault))?;
                if machine.world.names().find_text(&key).is_none() {
                    // A new column has a page.
                    machine.visit(64)?;
                }
                cell = Some(Cell::Property(*entity, machine.world.intern_text(&key)));
                inside = Vec::new();
            }
            (Value::List(_) | Value::Record(_), _) => inside.push(access.clone()),
            _ => {
                return Err(blame(
                    machine,
                    properties::has_no_properties(machine, &value),
                ));
            }
        }
        if position + 1 < keys.len() {
            value = properties::read(machine, &value, &access)
                .map_err(|fault| blame(machine, fault))?;
        }
    }
    match cell {
        Some(cell) => Ok((cell, inside)),
        None => {
            bail!(
                root.expr.span =>
                "this is a copy, so a change to it would be lost";
                "put it in a variable first, and change that"
            )
        }
    }
}

#[inline]
fn incoming(machine: &mut Machine, expr: &Expr) -> Outcome<Incoming> {
    if let Node::Arithmetic(first, rest) = &expr.node
        && let &[(operator @ (Arithmetic::Add | Arithmetic::Subtract), ref second)] = &**rest
    {
        let left = (machine.eval(first)?, first.span);
        let right = (machine.eval(second)?, second.span);
        return match left.0 {
            Value::List(_) => Ok(Incoming::List(operator, left, right)),
            _ => operators::arithmetic(machine, operator, left, right)
                .map(Incoming::Value)
                .map_err(|fault| fault.at(expr.span)),
        };
    }
    machine.eval(expr).map(Incoming::Value)
}

fn change(machine: &mut Machine, cell: Cell, inside: &[Access], incoming: Incoming) -> Outcome {
    let new = match incoming {
        Incoming::Value(value) if inside.is_empty() => value,
        incoming => {
            let old = let_go(machine, cell)?;
            let new = changed(machine, old, inside, incoming)?;
            operators::bounded(machine, new)?
        }
    };
    match cell {
        Cell::Variable(variable) => store(machine, variable, new),
        Cell::Property(entity, name) => machine.store_property(entity, name, new),
    }
}

/// Reads a cell and, unless a watcher needs its old value, empties it.
fn let_go(machine: &mut Machine, cell: Cell) -> Outcome<Value> {
    let old = match cell {
        Cell::Variable(Variable::Local(slot)) => machine
            .world
            .living(&machine.run.stack[machine.scope.base + slot as usize]),
        Cell::Variable(Variable::Global(name)) => machine.world.variable(name),
        Cell::Property(entity, name) => machine.property(entity, name)?,
    };
    match cell {
        Cell::Variable(Variable::Global(name)) if machine.world.is_watched_or_id(name) => {}
        Cell::Variable(variable) => suppose(machine, variable, Value::Nothing),
        Cell::Property(entity, name)
            if machine
                .world
                .watcher(Watched::Property(entity, name))
                .is_some() => {}
        Cell::Property(entity, name) => {
            machine
                .world
                .unwatched
                .set_property(entity, name, Value::Nothing)
        }
    }
    Ok(old)
}

/// A value with what lies at the end of some keys replaced.
fn changed(
    machine: &mut Machine,
    mut whole: Value,
    keys: &[Access],
    incoming: Incoming,
) -> Outcome<Value> {
    let Some((key, deeper)) = keys.split_first() else {
        drop(whole);
        return match incoming {
            Incoming::Value(value) => Ok(value),
            Incoming::List(operator, list, other) => {
                operators::arithmetic(machine, operator, list, other)
            }
        };
    };
    let visited = match &mut whole {
        Value::Record(record) => {
            let key = properties::field_key(machine, key)?;
            let copied = if Arc::strong_count(record) > 1 {
                record.len()
            } else {
                0
            };
            copied
                + Arc::make_mut(record).update(&key, |old| {
                    with_stack(|| changed(machine, old, deeper, incoming))
                })?
        }
        Value::List(list) => {
            let position = properties::position(machine, key)?;
            let copied = if Arc::strong_count(list) > 1 {
                list.len()
            } else {
                0
            };
            if !(1..=list.len() as i64).contains(&position) {
                bail!(
                    "there is no position {position} in a list of {}", list.len();
                    "positions count from 1; add to the end with `+=`"
                );
            }
            copied
                + Arc::make_mut(list).update(position as usize - 1, |old| {
                    with_stack(|| changed(machine, old, deeper, incoming))
                })?
        }
        other => return Err(properties::has_no_properties(machine, other)),
    };
    machine.visit(visited)?;
    Ok(whole)
}

fn run_watcher(machine: &mut Machine, watched: Watched, old: Value, new: &Value) -> Outcome {
    let Some(watcher) = machine
        .world
        .watcher(watched)
        .filter(|watcher| !machine.nesting.open_watchers.contains(watcher))
    else {
        return Ok(());
    };
    machine.visit(new.summary().map_or(0, |summary| summary.size() as usize))?;
    if old.equals(new) {
        return Ok(());
    }
    let script = machine.program.script(watcher);
    let arguments = script
        .parameters
        .iter()
        .take(1)
        .map(|_| new.clone())
        .collect();
    let give_new_value = |machine: &mut Machine| {
        if let Some(slot) = script.scratch_slot(Name::NEW_VALUE) {
            *machine.local(slot) = new.clone();
        }
    };
    machine.nesting.open_watchers.push(watcher);
    let ran = frames::deeper_hook(machine, |machine| {
        frames::run_nested(machine, watcher, arguments, give_new_value)
    });
    machine.nesting.open_watchers.pop();
    ran.map(drop)
}

impl Bookkeeper for Machine<'_> {
    fn world(&self) -> &World {
        &self.world
    }

    fn keep(&mut self, entity: Entity, name: Name, value: Value) -> Outcome {
        if self
            .world
            .watcher(Watched::Property(entity, name))
            .is_some()
        {
            let old = self.world.own(entity, name);
            run_watcher(self, Watched::Property(entity, name), old, &value)?;
        }
        self.world.unwatched.set_property(entity, name, value);
        Ok(())
    }

    fn create_numbered(&mut self, kind: Name, stem: &str, properties: &[(Name, Value)]) -> Entity {
        let id = self.world.unwatched.next_numbered(stem);
        self.world
            .create_with(kind, Some(Id::Named(id)), properties)
    }
}
