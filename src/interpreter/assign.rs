//! The one door for writes: run the watcher, then let the world journal and set.

use std::sync::Arc;

use super::execute::Flow;
use super::properties::Access;
use super::{Bookkeeper, Machine};
use crate::base::{Entity, Name, Outcome, Span, Value, bail, fault, with_stack};
use crate::compile::{Assignment, Expr, Node, Op, Script, Variable};
use crate::syntax::ast::Arithmetic;
use crate::world::{Id, Watched, World};

/// Where a whole value lives.
#[derive(Clone, Copy)]
enum Cell {
    Variable(Variable),
    Property(Entity, Name),
}

/// The right side of an assignment. Its last `+` is left undone until the target has let go of
/// its list, so that `list += x` need not copy the list.
enum Incoming {
    Value(Value),
    Sum((Value, Span), (Value, Span)),
}

impl Machine<'_> {
    #[inline]
    pub fn store(&mut self, variable: Variable, value: Value) -> Outcome {
        match variable {
            Variable::Local(slot) => {
                self.trace_store(|machine| machine.name_of_local(slot), &value);
                *self.local(slot) = value;
            }
            Variable::Global(name) => {
                self.trace_store(|machine| machine.world.spelling(name).to_string(), &value);
                if self.world.is_watched_or_id(name) {
                    if self.world.entity_with_id(name).is_some() {
                        bail!("`{}` is an entity's id, so it cannot be assigned to", self.world.spelling(name); "give the variable another name");
                    }
                    self.run_watcher(Watched::Variable(name), self.world.variable(name), &value)?;
                }
                self.world.unwatched.set_variable(name, value);
            }
        }
        Ok(())
    }

    pub fn store_property(&mut self, entity: Entity, name: Name, value: Value) -> Outcome {
        self.check_assignable(entity, name)?;
        self.trace_store(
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
            self.run_watcher(Watched::Property(entity, name), old, &value)?;
        }
        let state = self
            .type_of(entity)
            .and_then(|known| Some((known.state(name)?, known.constant(name))));
        // A state at its default takes no room in a save.
        let is_default = state.is_some_and(|(state, default)| {
            if state.is_occupancy {
                !value.is_true()
            } else {
                value.is_same(default)
            }
        });
        let is_followed = name == Name::AT
            || matches!(
                self.world.kind(entity),
                Name::LOCATION | Name::AREA | Name::JOB | Name::CITIZENSHIP | Name::ZONE
            )
            || state.is_some_and(|(state, _)| state.is_occupancy);
        let old = is_followed.then(|| self.world.own(entity, name));
        self.world.unwatched.set_property(
            entity,
            name,
            if is_default { Value::Nothing } else { value },
        );
        old.filter(|_| self.world.is_alive(entity))
            .map_or(Ok(()), |old| {
                (self.systems().stored)(self, entity, name, &old)
            })
    }

    /// As `keep`, for bookkeeping that cannot be left undone. A watcher that fails is undone alone.
    pub fn keep_regardless(&mut self, entity: Entity, name: Name, value: Value) {
        if self
            .world
            .watcher(Watched::Property(entity, name))
            .is_some()
        {
            let mark = self.world.mark();
            if let Err(fault) = self.keep(entity, name, value.clone()) {
                self.world.go_back_to(&mark);
                self.report(fault);
            }
        }
        self.world.unwatched.set_property(entity, name, value);
    }

    /// Gives a variable a value that the caller will take back. No watcher hears of it.
    pub fn suppose(&mut self, variable: Variable, value: Value) {
        match variable {
            Variable::Local(slot) => *self.local(slot) = value,
            Variable::Global(name) => self.world.unwatched.set_variable(name, value),
        }
    }

    /// Carries out an assignment from outside, whether or not a run is waiting. It may read `newValue`.
    pub fn run_assignment(&mut self, assignment: &Script, new_value: Value) -> Outcome {
        let (base, callers_base) = (self.run.stack.len(), self.base);
        self.run
            .stack
            .resize(base + assignment.slots as usize, Value::Nothing);
        self.base = base;
        if let Some(slot) = assignment.scratch_slot(Name::NEW_VALUE) {
            *self.local(slot) = new_value;
        }
        let last_named = self.run.last_named;
        let done = self.run_frameless(assignment);
        self.run.stack.truncate(base);
        (self.base, self.run.last_named) = (callers_base, last_named);
        done
    }

    fn run_frameless(&mut self, script: &Script) -> Outcome {
        let mut pc = 0;
        loop {
            let instruction = &script.code[pc];
            if matches!(instruction.op, Op::Fragment(_)) {
                bail!(instruction.span => "`call` works only inside a script"; "call a code script as `Name()`");
            }
            match self
                .operate(instruction, false)
                .map_err(|fault| fault.at(instruction.span))?
            {
                Flow::Next => pc += 1,
                Flow::Jump(target) => pc = target as usize,
                _ => return Ok(()),
            }
        }
    }

    pub(super) fn check_assignable(&self, entity: Entity, name: Name) -> Outcome {
        if matches!(name, Name::ID | Name::KIND) {
            bail!("an entity's `.{}` never changes", self.world.spelling(name); "use a property of another name");
        } else if self.derivation(entity, name).is_some() {
            bail!("`.{}` is derived by a `define`, so it cannot be assigned to or watched", self.world.spelling(name);
                "change what it is worked out from");
        } else if let Some((drive, place)) = self.driver(entity, name) {
            let driven = fault!("`.{}` is driven by a component of `{}`, so it cannot be assigned to or watched", self.world.spelling(name), self.world.id(place); "change what it is worked out from");
            return Err(driven.related("it is worked out here", drive.condition.span));
        } else if self.is_positional(entity, name) {
            bail!("`.{}` follows from where things are, so it cannot be assigned to or watched", self.world.spelling(name); "use `Move`, `Spawn` or `.at`");
        }
        Ok(())
    }

    #[inline]
    pub(super) fn set(&mut self, variable: Variable, value: &Expr) -> Outcome {
        match self.incoming(value)? {
            Incoming::Value(value) => self.store(variable, value),
            sum => self.change(Cell::Variable(variable), &[], sum),
        }
    }

    pub(super) fn assign(&mut self, assignment: &Assignment) -> Outcome {
        let (cell, inside) = self.locate(assignment)?;
        let incoming = self.incoming(&assignment.value)?;
        assignment
            .held
            .iter()
            .for_each(|&slot| *self.local(slot) = Value::Nothing);
        self.change(cell, &inside, incoming)
    }

    /// The last variable or property along a path, and the keys that lead on into its value.
    fn locate(
        &mut self,
        Assignment {
            root, keys, owner, ..
        }: &Assignment,
    ) -> Outcome<(Cell, Vec<Access>)> {
        let (mut value, first) = match owner
            .and_then(|slot| self.local(slot).as_entity())
            .filter(|&owner| self.world.is_alive(owner))
        {
            Some(owner) => (owner.into(), keys.len() - 1),
            None => (self.eval(&root.expr)?, 0),
        };
        let (mut cell, mut inside) = (root.variable.map(Cell::Variable), Vec::new());
        for (position, key) in keys.iter().enumerate().skip(first) {
            let access = self.access(key)?;
            let blame = |machine: &Self, fault| {
                machine.blame(fault, &value, &root.expr, &keys[..=position])
            };
            match (&value, &access) {
                (Value::Entity(entity), Access::Named(name)) => {
                    (cell, inside) = (Some(Cell::Property(*entity, *name)), Vec::new())
                }
                (Value::Entity(entity), _) => {
                    let key = self
                        .field_key(&access)
                        .map_err(|fault| blame(self, fault))?;
                    if self.world.names().find_text(&key).is_none() {
                        // A new column has a page, and a place for each page before it.
                        self.visit(64 + entity.row as usize / 32)?;
                    }
                    (cell, inside) = (
                        Some(Cell::Property(*entity, self.world.intern_text(&key))),
                        Vec::new(),
                    );
                }
                (Value::List(_) | Value::Record(_), _) => inside.push(access.clone()),
                _ => return Err(blame(self, self.has_no_properties(&value))),
            }
            if position + 1 < keys.len() {
                value = self
                    .read(&value, &access)
                    .map_err(|fault| blame(self, fault))?;
            }
        }
        match cell {
            Some(cell) => Ok((cell, inside)),
            None => {
                bail!(root.expr.span => "this is a copy, so a change to it would be lost"; "put it in a variable first, and change that")
            }
        }
    }

    #[inline]
    fn incoming(&mut self, expr: &Expr) -> Outcome<Incoming> {
        if let Node::Arithmetic(first, rest) = &expr.node
            && let [(Arithmetic::Add, second)] = &**rest
        {
            let (left, right) = (
                (self.eval(first)?, first.span),
                (self.eval(second)?, second.span),
            );
            return match left.0 {
                Value::List(_) => Ok(Incoming::Sum(left, right)),
                _ => self
                    .arithmetic(Arithmetic::Add, left, right)
                    .map(Incoming::Value)
                    .map_err(|fault| fault.at(expr.span)),
            };
        }
        self.eval(expr).map(Incoming::Value)
    }

    fn change(&mut self, cell: Cell, inside: &[Access], incoming: Incoming) -> Outcome {
        let new = match incoming {
            Incoming::Value(value) if inside.is_empty() => value,
            incoming => {
                let old = self.let_go(cell)?;
                let new = self.changed(old, inside, incoming)?;
                self.bounded(new)?
            }
        };
        match cell {
            Cell::Variable(variable) => self.store(variable, new),
            Cell::Property(entity, name) => self.store_property(entity, name, new),
        }
    }

    /// Reads a cell and, unless a watcher needs its old value, empties it.
    fn let_go(&mut self, cell: Cell) -> Outcome<Value> {
        let old = match cell {
            Cell::Variable(Variable::Local(slot)) => self
                .world
                .living(&self.run.stack[self.base + slot as usize]),
            Cell::Variable(Variable::Global(name)) => self.world.variable(name),
            Cell::Property(entity, name) => self.property(entity, name)?,
        };
        match cell {
            Cell::Variable(Variable::Global(name)) if self.world.is_watched_or_id(name) => {}
            Cell::Variable(variable) => self.suppose(variable, Value::Nothing),
            Cell::Property(entity, name)
                if self
                    .world
                    .watcher(Watched::Property(entity, name))
                    .is_some() => {}
            Cell::Property(entity, name) => {
                self.world
                    .unwatched
                    .set_property(entity, name, Value::Nothing)
            }
        }
        Ok(old)
    }

    /// A value with what lies at the end of some keys replaced.
    fn changed(&mut self, mut whole: Value, keys: &[Access], incoming: Incoming) -> Outcome<Value> {
        let Some((key, deeper)) = keys.split_first() else {
            drop(whole);
            return match incoming {
                Incoming::Value(value) => Ok(value),
                Incoming::Sum(list, addition) => self.arithmetic(Arithmetic::Add, list, addition),
            };
        };
        let visited = match &mut whole {
            Value::Record(record) => {
                let (key, copied) = (
                    self.field_key(key)?,
                    if Arc::strong_count(record) > 1 {
                        record.len()
                    } else {
                        0
                    },
                );
                copied
                    + Arc::make_mut(record).update(&key, |old| {
                        with_stack(|| self.changed(old, deeper, incoming))
                    })?
            }
            Value::List(list) => {
                let (position, copied) = (
                    self.position(key)?,
                    if Arc::strong_count(list) > 1 {
                        list.len()
                    } else {
                        0
                    },
                );
                if !(1..=list.len() as i64).contains(&position) {
                    bail!("there is no position {position} in a list of {}", list.len(); "positions count from 1; add to the end with `+=`");
                }
                copied
                    + Arc::make_mut(list).update(position as usize - 1, |old| {
                        with_stack(|| self.changed(old, deeper, incoming))
                    })?
            }
            other => return Err(self.has_no_properties(other)),
        };
        self.visit(visited)?;
        Ok(whole)
    }

    fn run_watcher(&mut self, watched: Watched, old: Value, new: &Value) -> Outcome {
        let Some(watcher) = self
            .world
            .watcher(watched)
            .filter(|watcher| !self.open_watchers.contains(watcher))
        else {
            return Ok(());
        };
        self.visit(new.summary().map_or(0, |summary| summary.size() as usize))?;
        if old.equals(new) {
            return Ok(());
        }
        let script = self.program.script(watcher);
        let arguments = script
            .parameters
            .iter()
            .take(1)
            .map(|_| new.clone())
            .collect();
        let give_new_value = |machine: &mut Self| {
            script
                .scratch_slot(Name::NEW_VALUE)
                .into_iter()
                .for_each(|slot| *machine.local(slot) = new.clone())
        };
        self.open_watchers.push(watcher);
        let ran =
            self.deeper_hook(|machine| machine.run_nested(watcher, arguments, give_new_value));
        self.open_watchers.pop();
        ran.map(drop)
    }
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
            self.run_watcher(Watched::Property(entity, name), old, &value)?;
        }
        self.world.unwatched.set_property(entity, name, value);
        Ok(())
    }

    fn create_named(&mut self, kind: Name, id: &str, properties: &[(Name, Value)]) -> Entity {
        let id = self.world.intern(id);
        self.world
            .create_with(kind, Some(Id::Named(id)), properties)
    }
}
