//! Reads and writes registers, variables and paths, in the cases that need no journal, watcher, system or error.
//!
//! Each method gives `None` in any other case, and has then changed nothing.

use std::sync::Arc;

use super::code::{Home, Operand, Path, PathKey, Test};
use super::numbers::Number;
use crate::base::{Entity, Name, Text, Value};
use crate::interpreter::Rules;
use crate::interpreter::systems::Traits;
use crate::syntax::ast::Comparison;
use crate::world::{Column, Entities, Hint};

/// Lists and texts up to this size are compared without counting it as work.
const SMALL: u64 = 128;

pub(super) struct Places<'p, 'w> {
    pub registers: &'p mut [Value],
    pub variables: &'p mut [Value],
    pub flags: &'p [u8],
    pub constants: &'p [Value],
    pub entities: &'p mut Entities<'w>,
    pub rules: &'p Rules,
}

/// A key inside a list or a record.
enum Inside {
    Position(usize),
    Field(Text),
}

impl Places<'_, '_> {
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

    /// Hands the value back if it is for a variable that the world must see written.
    #[inline(always)]
    pub fn put(&mut self, to: Operand, value: Value) -> Result<(), Value> {
        let index = to.index as usize;
        if to.home != Home::Variable {
            overwrite(&mut self.registers[index], value);
        } else if self.flags[index] == 0 && !value.is_nothing() {
            overwrite(&mut self.variables[index], value);
        } else {
            return Err(value);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn put_number(&mut self, to: Operand, number: Number) -> Result<(), Value> {
        let index = to.index as usize;
        let slot = match to.home {
            Home::Variable if self.flags[index] != 0 => return Err(number.into()),
            Home::Variable => &mut self.variables[index],
            _ => &mut self.registers[index],
        };
        match (slot, number) {
            (Value::Whole(old), Number::Whole(new)) => *old = new,
            (slot, number) => overwrite(slot, number.into()),
        }
        Ok(())
    }

    #[inline(always)]
    pub fn entity(&self, operand: Operand) -> Option<Entity> {
        self.get(operand)
            .as_entity()
            .filter(|&entity| self.entities.is_alive(entity))
    }

    #[inline]
    pub fn follow(&self, path: &Path) -> Option<&Value> {
        let mut value = self.living(path.root)?;
        for key in &path.keys {
            value = self.read(value, key)?;
        }
        Some(value)
    }

    #[inline(always)]
    fn read<'v>(&'v self, owner: &'v Value, key: &PathKey) -> Option<&'v Value> {
        let found = match owner {
            Value::Entity(entity) => {
                let (name, traits, hint) = self.property(key)?;
                let own = self.entities.stored(*entity, name, hint);
                let is_own = traits.is_stored() || (traits.is_own_if_set() && !own.is_nothing());
                is_own.then_some(own)?
            }
            Value::Record(record) => record.get(self.field(key)?).unwrap_or(&Value::Nothing),
            Value::List(list) => list.get(self.position(key)?).unwrap_or(&Value::Nothing),
            _ => return None,
        };
        self.entities.living(found)
    }

    #[inline(always)]
    fn property<'k>(&self, key: &'k PathKey) -> Option<(Name, Traits, &'k Hint)> {
        match key {
            PathKey::Named {
                name, traits, hint, ..
            } => Some((*name, *traits, hint)),
            PathKey::Computed { key, hint } => {
                let name = self.entities.name_of(self.get(*key).as_text()?)?;
                Some((name, self.rules.traits(name), hint))
            }
        }
    }

    #[inline(always)]
    fn field<'k>(&'k self, key: &'k PathKey) -> Option<&'k Text> {
        match key {
            PathKey::Named { text, .. } => Some(text),
            PathKey::Computed { key, .. } => self.as_key(self.living(*key)?),
        }
    }

    #[inline(always)]
    fn as_key<'k>(&'k self, value: &'k Value) -> Option<&'k Text> {
        match value {
            Value::Text(text) => Some(text),
            Value::Entity(entity) => self.entities.id(*entity),
            _ => None,
        }
    }

    #[inline(always)]
    fn position(&self, key: &PathKey) -> Option<usize> {
        match key {
            PathKey::Computed { key, .. } if let Value::Whole(position) = self.get(*key) => {
                usize::try_from(position - 1).ok()
            }
            _ => None,
        }
    }

    #[inline]
    pub fn test(&self, test: &Test) -> Option<bool> {
        let left = self.follow(&test.sides[0])?;
        let right = self.follow(&test.sides[1])?;
        if test.comparison == Comparison::In {
            return self.contains(right, left);
        }
        let are_equal = match (left, right) {
            (Value::Text(left), Value::Text(right)) if right.characters() as u64 <= SMALL => {
                left == right
            }
            (Value::Entity(left), Value::Entity(right)) => left == right,
            (Value::Whole(left), Value::Whole(right)) => left == right,
            _ if right.size() <= SMALL => left.equals(right),
            _ => return None,
        };
        Some(are_equal == (test.comparison == Comparison::Equal))
    }

    fn contains(&self, whole: &Value, part: &Value) -> Option<bool> {
        match (whole, part) {
            (Value::Record(record), _) => Some(record.get(self.as_key(part)?).is_some()),
            _ if whole.size() > SMALL => None,
            (Value::List(list), Value::Entity(wanted)) => {
                Some(list.iter().any(|item| item.as_entity() == Some(*wanted)))
            }
            (Value::List(list), Value::Whole(wanted)) => Some(list.iter().any(|item| match item {
                Value::Whole(whole) => whole == wanted,
                other => other.equals(part),
            })),
            (Value::List(list), _) => Some(list.iter().any(|item| item.equals(part))),
            _ => None,
        }
    }

    #[inline(always)]
    fn open_column(&mut self, entity: Entity, name: Name, hint: &Hint) -> Option<&mut Column> {
        let is_followed = self
            .rules
            .traits(self.entities.kind(entity)?)
            .followers_of_kind
            != 0;
        if is_followed {
            None
        } else {
            self.entities.open_column(entity, name, hint)
        }
    }

    #[inline(always)]
    pub fn set_property(
        &mut self,
        entity: Entity,
        name: Name,
        hint: &Hint,
        value: Operand,
    ) -> Option<()> {
        let new = match self.living(value)? {
            Value::Whole(whole) => Value::Whole(*whole),
            other => other.clone(),
        };
        let old = self.open_column(entity, name, hint)?.put(entity.row, new);
        discard(old);
        self.release(value);
        Some(())
    }

    /// Stores to a property, or gives a number in a list or record that nothing else shares another number.
    pub fn set_path(&mut self, path: &Path, value: Operand, may_change_root: bool) -> Option<()> {
        let (last, before) = path.keys.split_last()?;
        let mut holder = None;
        let mut owner = self.living(path.root)?;
        for key in before {
            holder = Some((owner.as_entity(), key));
            owner = self.read(owner, key)?;
        }
        let inside = match owner {
            Value::Entity(entity) => {
                let (name, _, hint) = self
                    .property(last)
                    .filter(|(_, traits, _)| traits.is_freely_stored())?;
                return self.set_property(*entity, name, hint, value);
            }
            Value::List(_) => Inside::Position(self.position(last)?),
            _ => Inside::Field(self.field(last)?.clone()),
        };
        let number = Some(self.get(value))
            .filter(|value| value.is_number())?
            .clone();
        let index = path.root.index as usize;
        let container = match (holder, path.root.home) {
            (Some((entity, key)), _) => {
                let (name, _, hint) = self
                    .property(key)
                    .filter(|(_, traits, _)| traits.is_freely_stored())?;
                self.open_column(entity?, name, hint)?
                    .container_mut(entity?.row)?
            }
            (None, Home::Local) if may_change_root => &mut self.registers[index],
            (None, Home::Variable) if may_change_root && self.flags[index] == 0 => {
                &mut self.variables[index]
            }
            _ => return None,
        };
        let old = match (container, inside) {
            (Value::List(list), Inside::Position(position)) => {
                Arc::get_mut(list)?.number_mut(position)?
            }
            (Value::Record(record), Inside::Field(key)) => {
                Arc::get_mut(record)?.number_mut(&key)?
            }
            _ => return None,
        };
        overwrite(old, number);
        Some(())
    }
}

/// An assignment that calls no destructor for a value that has none.
#[inline(always)]
pub(super) fn overwrite(slot: &mut Value, value: Value) {
    discard(std::mem::replace(slot, value));
}

#[inline(always)]
fn discard(value: Value) {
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
