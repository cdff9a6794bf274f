//! Reads and writes registers and variables, in the cases that need no journal, watcher, system or
//! error.
//!
//! Each method gives `None` in any other case, and has then changed nothing.

use super::code::{Filter, Home, Operand, Register};
use super::numbers::{self, Number};
use crate::base::{Entity, Value};
use crate::interpreter::Rules;
use crate::interpreter::builtins::Shortcut;
use crate::world::Entities;

pub(super) struct Places<'p> {
    pub registers: &'p mut [Value],
    pub variables: &'p mut [Value],
    pub flags: &'p [u8],
    pub constants: &'p [Value],
    /// The locals of the frame in which an expression is evaluated by itself.
    pub outer: &'p [Value],
    pub entities: Entities<'p>,
    /// The elements that have passed the `where`s under way.
    pub kept: &'p mut Vec<Value>,
    pub rules: &'p Rules,
    /// The number of a `Halt::Store`.
    pub pending: Number,
    pub steps: u64,
    pub most_steps: u64,
    pub work: u64,
    pub most_work: u64,
    /// How many more calls there may be inside each other.
    pub spare_depth: usize,
}

/// What has become of a value that was read for some place.
pub(super) enum Read {
    /// It is for the caller to store.
    Number(Number),
    Stored,
    Unusual,
}

impl Places<'_> {
    /// It may hold something that has been destroyed.
    #[inline(always)]
    pub fn get(&self, operand: Operand) -> &Value {
        let values: &[Value] = match operand.home {
            Home::Local | Home::Temporary => self.registers,
            Home::Variable => self.variables,
            Home::Constant => self.constants,
        };
        &values[operand.index as usize]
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
                Some(std::mem::take(&mut self.registers[operand.index as usize]))
            }
            other => self.entities.living(other).cloned(),
        }
    }

    /// Lets go of a temporary that has been read.
    #[inline(always)]
    pub fn release(&mut self, operand: Operand) {
        if operand.home == Home::Temporary {
            release(&mut self.registers[operand.index as usize]);
        }
    }

    /// Returns false for a variable that the world must see written.
    #[inline(always)]
    pub fn put_number(&mut self, to: Operand, number: Number) -> bool {
        let Some(slot) = self.open_slot(to) else {
            return false;
        };
        match (slot, number) {
            (Value::Whole(old), Number::Whole(new)) => *old = new,
            (Value::Real(old), Number::Real(new)) => *old = new,
            (slot, Number::Whole(new)) => put_whole(slot, new),
            (slot, Number::Real(new)) => put_real(slot, new),
        }
        true
    }

    #[inline(always)]
    fn open_slot(&mut self, to: Operand) -> Option<&mut Value> {
        let index = to.index as usize;
        if to.home != Home::Variable {
            self.registers.get_mut(index)
        } else if self.flags.get(index) == Some(&0) {
            self.variables.get_mut(index)
        } else {
            None
        }
    }

    /// Stores what `find` gives, unless that is a number.
    #[inline(always)]
    pub fn put_found(&mut self, to: Operand, find: impl FnOnce(&Self) -> Option<&Value>) -> Read {
        let value = match find(self) {
            Some(Value::Whole(whole)) => return Read::Number(Number::Whole(*whole)),
            Some(Value::Real(real)) => return Read::Number(Number::Real(*real)),
            Some(&Value::Entity(entity)) if self.entities.is_alive(entity) => {
                let Some(slot) = self.open_slot(to) else {
                    return Read::Unusual;
                };
                put_entity(slot, entity);
                return Read::Stored;
            }
            Some(Value::Nothing) if to.home == Home::Variable => return Read::Unusual,
            Some(other) if self.entities.living(other).is_some() => other.clone(),
            _ => return Read::Unusual,
        };
        let Some(slot) = self.open_slot(to) else {
            return Read::Unusual;
        };
        overwrite(slot, value);
        Read::Stored
    }

    #[inline(always)]
    pub fn count_step(&mut self) -> Option<()> {
        (self.steps < self.most_steps && self.work <= self.most_work).then(|| self.steps += 1)
    }

    #[inline]
    pub fn copy(&mut self, to: Operand, from: Operand) -> Read {
        let read = self.put_found(to, |places| Some(places.get(from)));
        if matches!(read, Read::Stored) && from != to {
            self.release(from);
        }
        read
    }

    /// Moves a value out of a slot that has held it across a call.
    #[inline(always)]
    pub fn take(&mut self, to: Operand, from: Register) -> Read {
        let read = self.put_found(to, |places| places.registers.get(from as usize));
        if !matches!(read, Read::Unusual) {
            overwrite(&mut self.registers[from as usize], Value::Nothing);
        }
        read
    }

    #[inline(never)]
    pub fn outer(&mut self, to: Operand, slot: Register) -> Read {
        self.put_found(to, |places| places.outer.get(slot as usize))
    }

    #[inline(never)]
    pub fn is_true(&mut self, of: Operand) -> Option<bool> {
        let is_true = self.living(of)?.is_true();
        self.release(of);
        Some(is_true)
    }

    /// What a built-in would give.
    #[inline(always)]
    pub fn shortcut(&mut self, to: Operand, shortcut: Shortcut, given: &[Operand; 3]) -> Read {
        let read = match shortcut {
            Shortcut::First => self.first(to, given[0]),
            _ => self
                .number_of_shortcut(shortcut, given)
                .and_then(numbers::real)
                .map_or(Read::Unusual, Read::Number),
        };
        let is_overwritten = given[0] == to && matches!(read, Read::Stored);
        if !matches!(read, Read::Unusual) && !is_overwritten {
            self.release(given[0]);
        }
        read
    }

    #[inline(never)]
    fn first(&mut self, to: Operand, list: Operand) -> Read {
        self.put_found(to, |places| match places.living(list)? {
            Value::List(list) => list.first(),
            _ => None,
        })
    }

    #[inline(always)]
    fn number_of_shortcut(&self, shortcut: Shortcut, given: &[Operand; 3]) -> Option<f64> {
        if shortcut == Shortcut::Count {
            return match self.living(given[0])? {
                Value::List(list) => Some(list.len() as f64),
                Value::Record(record) => Some(record.len() as f64),
                _ => None,
            };
        }
        // None of these is ever NaN, so a plain comparison will do.
        let least = |a: f64, b: f64| if a < b { a } else { b };
        let most = |a: f64, b: f64| if a > b { a } else { b };
        let first = numbers::of(self.get(given[0]))?;
        let second = numbers::of(self.get(given[1]))?;
        match shortcut {
            Shortcut::Min => Some(least(first, second)),
            Shortcut::Max => Some(most(first, second)),
            Shortcut::Abs => Some(first.abs()),
            Shortcut::Round => Some(first.round()),
            Shortcut::Floor => Some(first.floor()),
            Shortcut::Clamp => {
                let third = numbers::of(self.get(given[2]))?;
                (second <= third).then(|| least(most(first, second), third))
            }
            Shortcut::Count | Shortcut::First => None,
        }
    }

    /// Gives a loop's variable its next item, and returns whether there was one.
    #[inline]
    pub fn next_item(
        &mut self,
        list: Register,
        position: Register,
        variable: Register,
    ) -> Option<bool> {
        let Value::Whole(taken) = self.registers[position as usize] else {
            return None;
        };
        if taken as usize >= self.registers[list as usize].items().len() {
            self.registers[list as usize] = Value::Nothing;
            return Some(false);
        }
        let variable = Operand::local(variable);
        match self.put_found(variable, |places| {
            places.registers[list as usize].items().get(taken as usize)
        }) {
            Read::Number(number) => self.put_number(variable, number),
            Read::Stored => true,
            Read::Unusual => return None,
        };
        Some(self.put_number(Operand::local(position), Number::Whole(taken + 1)))
    }

    /// The same for `it`.
    #[inline(always)]
    pub fn next_element(&mut self, filter: Filter) -> Option<bool> {
        let first = filter.list() as usize;
        let [Value::List(list), Value::Whole(taken), it] =
            self.registers.get_mut(first..first + 3)?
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
        self.kept.push(self.registers[filter.it() as usize].clone());
    }
}

#[inline(never)]
fn put_whole(slot: &mut Value, whole: i64) {
    overwrite(slot, Value::Whole(whole));
}

#[inline(never)]
fn put_real(slot: &mut Value, real: f64) {
    overwrite(slot, Value::Real(real));
}

#[inline(always)]
fn put_entity(slot: &mut Value, entity: Entity) {
    match slot {
        Value::Entity(old) => *old = entity,
        _ => overwrite(slot, Value::Entity(entity)),
    }
}

#[inline(never)]
fn put_copy(slot: &mut Value, value: &Value) {
    *slot = value.clone();
}

/// An assignment that calls no destructor for a value that has none.
#[inline(always)]
pub(super) fn overwrite(slot: &mut Value, value: Value) {
    discard(std::mem::replace(slot, value));
}

#[inline(always)]
pub(super) fn discard(value: Value) {
    if !matches!(value, Value::Text(_) | Value::List(_) | Value::Record(_)) {
        std::mem::forget(value);
    }
}

/// A list or record that a dead register shared would be copied by its next change.
#[inline(always)]
pub(super) fn release(register: &mut Value) {
    if matches!(register, Value::List(_) | Value::Record(_)) {
        *register = Value::Nothing;
    }
}

/// Moves a value to a register. A whole number goes as just that, which is quicker than to copy it
/// whole.
#[inline(always)]
pub(super) fn hand_over(slot: &mut Value, value: Value) {
    match (slot, value) {
        (Value::Whole(old), Value::Whole(new)) => *old = new,
        (slot, Value::Whole(new)) => put_whole(slot, new),
        (slot, value) => overwrite(slot, value),
    }
}
