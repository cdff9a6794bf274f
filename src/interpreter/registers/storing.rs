//! Writes properties, fields and positions, in the cases that need no journal, watcher, system or
//! error.

use std::sync::Arc;

use super::code::{Change, Destination, Home, Operand, PathKey, StoredKey};
use super::following::KEY_WORK;
use super::numbers::{self, Number};
use super::places::{Places, discard, put_in};
use crate::base::{Entity, Name, Value};
use crate::world::{Cell, Hint};

/// What a path leads to, if it can be written.
enum Target<'k> {
    Property(Entity, Name, &'k Hint),
    /// An item or a field, by position, of the list or record that is the value of a property.
    InProperty(Entity, Name, &'k Hint, usize),
    /// The same in the path's root.
    InRoot(usize),
}

impl Places<'_> {
    #[inline(always)]
    pub fn set(&mut self, destination: &Destination, value: Operand) -> Option<()> {
        match self.own_cell_of(destination) {
            Some((entity, key)) => self.store(entity, key.name, &key.hint, value),
            None => self.set_path(destination, value),
        }
    }

    /// Adds to a number, which is looked for only once.
    #[inline(always)]
    pub fn change(&mut self, destination: &Destination, change: Change) -> Option<()> {
        match self.own_cell_of(destination) {
            Some((entity, key)) => self.add_to(entity, key.name, &key.hint, self.amount(change)?),
            None => self.change_path(destination, change),
        }
    }

    /// The entity and the key, if a destination is no more than those.
    #[inline(always)]
    fn own_cell_of<'d>(&self, destination: &'d Destination) -> Option<(Entity, &'d StoredKey)> {
        let key = destination.only_key.as_ref()?;
        Some((self.entity(destination.path.root)?, key))
    }

    /// Stores to a property, or gives a number in a list or record that nothing else shares another
    /// number.
    #[inline(never)]
    fn set_path(&mut self, destination: &Destination, value: Operand) -> Option<()> {
        self.count_work(KEY_WORK * destination.path.keys.len() as i64);
        let target = self.target(destination)?;
        if let Target::Property(entity, name, hint) = target {
            return self.store(entity, name, hint, value);
        }
        let number = Number::in_value(self.get(value))?;
        put_in(self.number_inside(destination.path.root, target)?, number);
        self.count_work(10);
        Some(())
    }

    #[inline(never)]
    fn change_path(&mut self, destination: &Destination, change: Change) -> Option<()> {
        self.count_work(KEY_WORK * destination.path.keys.len() as i64);
        let amount = self.amount(change)?;
        let target = self.target(destination)?;
        if let Target::Property(entity, name, hint) = target {
            return self.add_to(entity, name, hint, amount);
        }
        let old = self.number_inside(destination.path.root, target)?;
        put_in(old, numbers::changed(old, amount)?);
        self.count_work(10);
        Some(())
    }

    #[inline(always)]
    fn amount(&self, change: Change) -> Option<Number> {
        let amount = Number::in_value(self.get(change.amount))?;
        Some(amount.times_sign(change.sign))
    }

    #[inline(always)]
    fn store(&mut self, entity: Entity, name: Name, hint: &Hint, value: Operand) -> Option<()> {
        self.count_work(2);
        match *self.get(value) {
            Value::Whole(whole) => self.open_cell(entity, name, hint)?.put_whole(whole),
            Value::Real(real) => self.open_cell(entity, name, hint)?.put_real(real),
            _ => {
                let new = self.living(value)?.clone();
                discard(self.open_cell(entity, name, hint)?.put(new));
                self.release(value);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn add_to(&mut self, entity: Entity, name: Name, hint: &Hint, amount: Number) -> Option<()> {
        self.count_work(2);
        let cell = self.open_cell(entity, name, hint)?;
        match numbers::changed(cell.value(), amount)? {
            Number::Whole(whole) => cell.put_whole(whole),
            Number::Real(real) => cell.put_real(real),
        }
        Some(())
    }

    #[inline(always)]
    fn open_cell(&mut self, entity: Entity, name: Name, hint: &Hint) -> Option<Cell<'_>> {
        let kind = self.entities.kind(entity)?;
        if self.rules.is_followed(kind) {
            return None;
        }
        self.entities.open_cell(entity, name, hint)
    }

    #[inline(always)]
    fn target<'k>(&self, destination: &'k Destination) -> Option<Target<'k>> {
        let path = &destination.path;
        let (last, before) = path.keys.split_last()?;
        let Some((holding_key, first_keys)) = before.split_last() else {
            let root = self.living(path.root)?;
            if let Value::Entity(entity) = *root {
                let (name, hint) = self.free_property(last)?;
                return Some(Target::Property(entity, name, hint));
            }
            let index = self.index_in(root, last)?;
            return destination.may_change_root.then_some(Target::InRoot(index));
        };
        let holder = self.follow_keys(path.root, first_keys)?;
        let owner = self.read(holder, holding_key)?;
        if let Value::Entity(entity) = *owner {
            let (name, hint) = self.free_property(last)?;
            return Some(Target::Property(entity, name, hint));
        }
        let (name, hint) = self.free_property(holding_key)?;
        let index = self.index_in(owner, last)?;
        Some(Target::InProperty(holder.as_entity()?, name, hint, index))
    }

    #[inline(always)]
    fn free_property<'k>(&self, key: &'k PathKey) -> Option<(Name, &'k Hint)> {
        let (name, traits, hint) = self.property_of_key(key)?;
        traits.is_freely_stored().then_some((name, hint))
    }

    #[inline(always)]
    fn index_in(&self, container: &Value, key: &PathKey) -> Option<usize> {
        match container {
            Value::List(_) => self.position(key),
            Value::Record(record) => self.field(record, key)?,
            _ => None,
        }
    }

    #[inline(always)]
    fn number_inside(&mut self, root: Operand, target: Target) -> Option<&mut Value> {
        let (container, index) = match (target, root.home) {
            (Target::InProperty(entity, name, hint, index), _) => {
                (self.open_cell(entity, name, hint)?.into_container()?, index)
            }
            (Target::InRoot(index), Home::Local) => (self.register(root.index), index),
            (Target::InRoot(index), Home::Variable) if self.flags[root.index as usize] == 0 => {
                (self.variable(Name::at(root.index)), index)
            }
            _ => return None,
        };
        match container {
            Value::List(list) => Arc::get_mut(list)?.number_mut(index),
            Value::Record(record) => Arc::get_mut(record)?.number_mut(index),
            _ => None,
        }
    }
}
