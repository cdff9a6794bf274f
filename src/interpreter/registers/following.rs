//! Reads and writes properties, fields and positions, in the cases that need no journal, watcher,
//! system or error.

use std::sync::Arc;

use super::code::{Home, Operand, Path, PathKey, Test};
use super::numbers::Number;
use super::places::{Places, Read, discard, overwrite};
use crate::base::{Entity, Name, Text, Value};
use crate::interpreter::systems::Traits;
use crate::syntax::ast::Comparison;
use crate::world::{Column, Hint};

/// Lists and texts up to this size are compared without counting it as work.
const SMALL: u64 = 128;

/// A key inside a list or a record.
enum Inside {
    Position(usize),
    Field(Text),
}

impl Places<'_> {
    #[inline(always)]
    pub fn property(&mut self, to: Operand, of: Operand, name: Name, hint: &Hint) -> Read {
        let Some(entity) = self.entity(of) else {
            return Read::Unusual;
        };
        match self.entities.stored(entity, name, hint) {
            Value::Whole(whole) => Read::Number(Number::Whole(*whole)),
            Value::Real(real) => Read::Number(Number::Real(*real)),
            _ => self.other_property(to, entity, name, hint),
        }
    }

    #[inline(never)]
    fn other_property(&mut self, to: Operand, entity: Entity, name: Name, hint: &Hint) -> Read {
        self.put_found(to, |places| {
            Some(places.entities.stored(entity, name, hint))
        })
    }

    #[inline(always)]
    pub fn path(&mut self, to: Operand, path: &Path) -> Read {
        let read = self.put_found(to, |places| places.follow(path));
        if !matches!(read, Read::Unusual) && path.root != to {
            self.release(path.root);
        }
        self.work += 2;
        read
    }

    #[inline(never)]
    pub fn set_property_of(
        &mut self,
        of: Operand,
        name: Name,
        hint: &Hint,
        value: Operand,
    ) -> Option<()> {
        self.set_property(self.entity(of)?, name, hint, value)
    }

    #[inline(always)]
    pub fn entity(&self, operand: Operand) -> Option<Entity> {
        self.get(operand)
            .as_entity()
            .filter(|&entity| self.entities.is_alive(entity))
    }

    #[inline(always)]
    fn follow(&self, path: &Path) -> Option<&Value> {
        let mut value = self.living(path.root)?;
        for key in &path.keys {
            value = match (value, key) {
                (
                    Value::Entity(entity),
                    PathKey::Named {
                        name, traits, hint, ..
                    },
                ) if traits.is_stored() => self
                    .entities
                    .living(self.entities.stored(*entity, *name, hint))?,
                _ => self.read(value, key)?,
            };
        }
        Some(value)
    }

    #[inline]
    fn read<'v>(&'v self, owner: &'v Value, key: &PathKey) -> Option<&'v Value> {
        let found = match owner {
            Value::Entity(entity) => {
                let (name, traits, hint) = self.property_of_key(key)?;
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
    fn property_of_key<'k>(&self, key: &'k PathKey) -> Option<(Name, Traits, &'k Hint)> {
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

    #[inline(never)]
    pub fn test(&mut self, test: &Test) -> Option<bool> {
        let holds = self.holds(test)?;
        self.release(test.sides[0].root);
        self.release(test.sides[1].root);
        // It may have looked through a short list.
        self.work += if test.comparison == Comparison::In {
            20
        } else {
            2
        };
        Some(holds)
    }

    #[inline(always)]
    fn holds(&self, test: &Test) -> Option<bool> {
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
        self.work += 2;
        match *self.get(value) {
            Value::Whole(whole) => self
                .open_column(entity, name, hint)?
                .put_whole(entity.row, whole),
            Value::Real(real) => self
                .open_column(entity, name, hint)?
                .put_real(entity.row, real),
            _ => {
                let new = self.living(value)?.clone();
                discard(self.open_column(entity, name, hint)?.put(entity.row, new));
                self.release(value);
            }
        }
        Some(())
    }

    /// Stores to a property, or gives a number in a list or record that nothing else shares another
    /// number.
    #[inline(never)]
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
                    .property_of_key(last)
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
                    .property_of_key(key)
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
        self.work += 10;
        Some(())
    }
}
