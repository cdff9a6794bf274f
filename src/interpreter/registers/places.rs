//! Reads and writes registers and variables, in the cases that need no journal, watcher, system or
//! error.
//!
//! Each method gives `None` in any other case, and has then changed nothing.

use std::hint::cold_path;

use super::code::{Filter, Instruction, Turns};
use super::numbers::{self, Number};
use super::operand::{Home, Operand, Register};
use crate::base::{Entity, Name, Text, Value};
use crate::interpreter::Rules;
use crate::world::Entities;

/// The inner loop measures work in bytes of code, which needs no division.
pub(super) const WORK_UNIT: i64 = size_of::<Instruction>() as i64;

pub(super) struct Places<'p> {
    pub stack: &'p mut [Value],
    /// Where the registers of the running code start in it.
    pub base: usize,
    pub variables: &'p mut [Value],
    pub flags: &'p [u8],
    pub constants: &'p [Value],
    /// Where in the stack the locals are of the frame in which an expression is evaluated by itself.
    pub outer_base: usize,
    pub entities: Entities<'p>,
    /// The elements that have passed the `where`s under way.
    pub kept: &'p mut Vec<Value>,
    pub rules: &'p Rules,
    pub steps: u64,
    pub most_steps: u64,
    /// In bytes of instructions. While the loop runs, this counts the rest of the running code as done already. So
    /// only a jump has to count.
    pub work: i64,
    pub most_work: i64,
    /// A number for a variable that cannot simply be overwritten.
    pub pending: Number,
}

/// What has become of a value that was meant for some place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Read {
    Stored,
    /// It is the pending number.
    Pending,
    Unusual,
}

impl Places<'_> {
    /// It may hold something that has been destroyed.
    #[inline(always)]
    pub fn get(&self, operand: Operand) -> &Value {
        let index = operand.index as usize;
        if operand.home == Home::Variable {
            return &self.variables[index];
        }
        match self.stack.get(self.base + index) {
            Some(value) => value,
            None => &self.constants[operand.position()],
        }
    }

    /// The registers of the running code, and the rest of the stack above them.
    #[inline(always)]
    pub fn registers(&mut self) -> &mut [Value] {
        &mut self.stack[self.base..]
    }

    #[inline(always)]
    pub fn register(&mut self, register: Register) -> &mut Value {
        &mut self.stack[self.base + register as usize]
    }

    #[inline(always)]
    pub fn variable(&mut self, name: Name) -> &mut Value {
        &mut self.variables[name.index()]
    }

    #[inline(always)]
    pub fn living(&self, operand: Operand) -> Option<&Value> {
        self.entities.living(self.get(operand))
    }

    /// A value of its own for an operand.
    #[inline(always)]
    pub fn owned(&mut self, operand: Operand) -> Option<Value> {
        match self.get(operand) {
            Value::Whole(whole) => Some(Value::Whole(*whole)),
            _ if operand.home == Home::Temporary => {
                Some(std::mem::take(self.register(operand.index)))
            }
            other => self.entities.living(other).cloned(),
        }
    }

    /// Lets go of a temporary that has been read.
    #[inline(always)]
    pub fn release(&mut self, operand: Operand) {
        if operand.home == Home::Temporary {
            release(self.register(operand.index));
        }
    }

    #[inline(always)]
    pub fn put_number(&mut self, to: Operand, number: Number) -> Read {
        let Some(slot) = self.open_slot(to) else {
            self.pending = number;
            return Read::Pending;
        };
        put_in(slot, number);
        Read::Stored
    }

    /// Adds to a whole number in its place.
    #[inline(always)]
    pub fn increase(&mut self, of: Operand, amount: i32) -> Option<()> {
        let Value::Whole(whole) = self.open_slot(of)? else {
            return None;
        };
        *whole = numbers::whole_sum(*whole, amount.into())?;
        Some(())
    }

    /// Stores the result of arithmetic on fractions, which may have come out whole.
    #[inline(always)]
    pub fn put_result(&mut self, to: Operand, result: Option<f64>) -> Read {
        match result.and_then(numbers::real) {
            Some(Number::Real(real)) => self.put_number(to, Number::Real(real)),
            Some(Number::Whole(whole)) => self.put_number(to, Number::Whole(whole)),
            None => Read::Unusual,
        }
    }

    #[inline(always)]
    fn open_slot(&mut self, to: Operand) -> Option<&mut Value> {
        let index = to.index as usize;
        if to.home != Home::Variable {
            return Some(&mut self.stack[self.base + index]);
        }
        if self.flags[index] != 0 {
            cold_path();
            return None;
        }
        Some(&mut self.variables[index])
    }

    /// Stores what `find` gives.
    #[inline(always)]
    pub fn put_found(&mut self, to: Operand, find: impl FnOnce(&Self) -> Option<&Value>) -> Read {
        let Some(found) = find(self) else {
            return Read::Unusual;
        };
        if let Value::Whole(whole) = *found {
            return self.put_number(to, Number::Whole(whole));
        }
        if let Value::Real(real) = *found {
            return self.put_number(to, Number::Real(real));
        }
        if let Value::Entity(entity) = *found {
            if self.entities.is_alive(entity)
                && let Some(slot) = self.open_slot(to)
            {
                put_entity(slot, entity);
                return Read::Stored;
            }
            cold_path();
            return Read::Unusual;
        }
        if let Value::Text(text) = found {
            let text = text.clone();
            return self.put_text(to, text);
        }
        let copy = self.copy_for(to, found);
        self.put_other(to, copy)
    }

    /// It takes the bare text, so that no whole value is laid out in memory on the way.
    #[inline(never)]
    fn put_text(&mut self, to: Operand, text: Text) -> Read {
        match self.open_slot(to) {
            Some(Value::Text(old)) => *old = text,
            Some(slot) => overwrite(slot, Value::Text(text)),
            None => return Read::Unusual,
        }
        Read::Stored
    }

    /// `nothing` for a variable is unusual, since it then takes its declared value.
    #[inline(never)]
    fn copy_for(&self, to: Operand, value: &Value) -> Option<Value> {
        match value {
            Value::Nothing if to.home == Home::Variable => None,
            _ => self.entities.living(value).cloned(),
        }
    }

    #[inline(never)]
    fn put_other(&mut self, to: Operand, value: Option<Value>) -> Read {
        let (Some(value), Some(slot)) = (value, self.open_slot(to)) else {
            return Read::Unusual;
        };
        discard(std::mem::replace(slot, value));
        Read::Stored
    }

    /// Counts as much work as so many instructions on numbers.
    #[inline(always)]
    pub fn count_work(&mut self, instructions: i64) {
        self.work += instructions * WORK_UNIT;
    }

    #[inline(always)]
    pub fn count_step(&mut self) -> Option<()> {
        (self.steps < self.most_steps && self.work <= self.most_work).then(|| self.steps += 1)
    }

    #[inline(always)]
    pub fn copy(&mut self, to: Operand, from: Operand) -> Read {
        let read = self.put_found(
            to,
            #[inline(always)]
            |places| Some(places.get(from)),
        );
        if from.home == Home::Temporary && matches!(read, Read::Stored) && from != to {
            self.release(from);
        }
        read
    }

    /// Moves a value out of a slot that has held it across a call.
    #[inline(always)]
    pub fn take(&mut self, to: Operand, from: Register) -> Read {
        let read = self.put_found(
            to,
            #[inline(always)]
            |places| Some(places.get(Operand::local(from))),
        );
        if !matches!(read, Read::Unusual) {
            put_nothing(self.register(from));
        }
        read
    }

    #[inline(never)]
    pub fn outer(&mut self, to: Operand, slot: Register) -> Read {
        self.put_found(
            to,
            #[inline(always)]
            |places| places.stack.get(places.outer_base + slot as usize),
        )
    }

    #[inline(never)]
    pub fn is_true(&mut self, of: Operand) -> Option<bool> {
        let is_true = self.living(of)?.is_true();
        self.release(of);
        Some(is_true)
    }

    /// Gives a loop's variable its next item, and returns whether there was one.
    #[inline(always)]
    pub fn next_item(&mut self, over: Turns) -> Option<bool> {
        let Turns {
            list,
            position,
            variable,
        } = over;
        let Value::Whole(taken) = *self.register(position) else {
            return None;
        };
        let Value::List(items) = &self.stack[self.base + list as usize] else {
            return None;
        };
        match items.get(taken as usize) {
            Some(&Value::Whole(whole)) => put_whole(self.register(variable), whole),
            Some(&Value::Entity(entity)) if self.entities.is_alive(entity) => {
                put_entity(self.register(variable), entity)
            }
            Some(other) => {
                let item = self.entities.living(other)?.clone();
                *self.register(variable) = item;
            }
            None => return Some(false),
        }
        put_whole(self.register(position), taken + 1);
        Some(true)
    }

    /// The same for `it`.
    #[inline(always)]
    pub fn next_element(&mut self, filter: Filter) -> Option<bool> {
        let first = filter.list() as usize;
        let [Value::List(list), Value::Whole(taken), it] =
            self.registers().get_mut(first..first + 3)?
        else {
            return None;
        };
        match list.get(*taken as usize) {
            Some(Value::Entity(entity)) => put_entity(it, *entity),
            Some(item) => put_copy(it, item),
            None => {
                release(it);
                return Some(false);
            }
        }
        *taken += 1;
        Some(true)
    }

    #[inline(never)]
    pub fn keep(&mut self, filter: Filter) {
        let it = self.register(filter.it()).clone();
        self.kept.push(it);
    }
}

/// Defines a store of one sort of value. Its slow half takes the bare number or entity, so the
/// quick half need not lay out a whole value in memory first.
macro_rules! plain_store {
    ($name:ident, $variant:ident, $type:ty) => {
        #[inline(always)]
        pub(super) fn $name(slot: &mut Value, new: $type) {
            #[cold]
            #[inline(never)]
            fn replace(slot: &mut Value, new: $type) {
                *slot = Value::$variant(new);
            }
            if is_shared(slot) {
                replace(slot, new);
            } else {
                std::mem::forget(std::mem::replace(slot, Value::$variant(new)));
            }
        }
    };
}

plain_store!(put_whole, Whole, i64);
plain_store!(put_real, Real, f64);
plain_store!(put_entity, Entity, Entity);

#[inline(always)]
pub(super) fn put_nothing(slot: &mut Value) {
    #[cold]
    #[inline(never)]
    fn replace(slot: &mut Value) {
        *slot = Value::Nothing;
    }
    if is_shared(slot) {
        replace(slot);
    } else {
        std::mem::forget(std::mem::take(slot));
    }
}

#[inline(always)]
pub(super) fn put_in(slot: &mut Value, number: Number) {
    match number {
        Number::Whole(whole) => put_whole(slot, whole),
        Number::Real(real) => put_real(slot, real),
    }
}

#[inline(never)]
fn put_copy(slot: &mut Value, value: &Value) {
    *slot = value.clone();
}

/// An assignment that calls no destructor for a value that has none.
#[inline(always)]
pub(super) fn overwrite(slot: &mut Value, value: Value) {
    if is_shared(slot) {
        replace_shared(slot, value);
    } else {
        std::mem::forget(std::mem::replace(slot, value));
    }
}

#[inline(always)]
fn is_shared(value: &Value) -> bool {
    matches!(value, Value::Text(_) | Value::List(_) | Value::Record(_))
}

#[cold]
#[inline(never)]
fn replace_shared(slot: &mut Value, value: Value) {
    *slot = value;
}

#[inline(always)]
pub(super) fn discard(value: Value) {
    if !is_shared(&value) {
        std::mem::forget(value);
    }
}

/// A list or record that a dead register shared would be copied by its next change.
#[inline(always)]
pub(super) fn release(register: &mut Value) {
    if matches!(register, Value::List(_) | Value::Record(_)) {
        replace_shared(register, Value::Nothing);
    }
}
