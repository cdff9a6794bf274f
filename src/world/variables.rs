//! Global variables: one slot and one byte of flags for each name.

use super::World;
use super::journal::Undo;
use crate::base::{Entity, Name, Value};

/// The next write must be journaled.
const UNJOURNALED: u8 = 1;
/// The next write must be reported to the index of conditions.
const OBSERVED: u8 = 2;
/// The slot holds the value of a `var`, which is not saved.
const DEFAULTED: u8 = 4;
pub(super) const WATCHED: u8 = 8;
/// The name is an entity's id.
const BOUND: u8 = 16;

#[derive(Clone, Default)]
pub(super) struct Variables {
    values: Vec<Value>,
    flags: Vec<u8>,
    defaults: crate::base::Map<Name, Value>,
    /// Those written since the last mark.
    journaled: Vec<Name>,
    /// The observed ones that were written since anybody asked.
    changed: Vec<Name>,
}

impl World {
    /// The slot as it is. It may hold destroyed entities; `variable` leaves those out.
    #[inline]
    pub fn slot(&self, name: Name) -> &Value {
        &self.variables.values[name.index()]
    }

    #[inline]
    pub fn variable(&self, name: Name) -> Value {
        match self.living(self.slot(name)) {
            Value::Nothing if !self.slot(name).is_nothing() => {
                self.default_of(name).cloned().unwrap_or_default()
            }
            value => value,
        }
    }

    pub fn default_of(&self, name: Name) -> Option<&Value> {
        self.variables.defaults.get(&name)
    }

    /// The variables that a save holds.
    pub fn set_variables(&self) -> impl Iterator<Item = (Name, Value)> {
        let own = self
            .names
            .all()
            .filter(|name| self.variables.flags[name.index()] & (DEFAULTED | BOUND) == 0);
        own.map(|name| (name, self.living(self.slot(name))))
            .filter(|(_, value)| !value.is_nothing())
    }

    /// Whether a store to this variable is the interpreter's business too.
    #[inline]
    pub fn is_watched_or_id(&self, name: Name) -> bool {
        self.variables.flags[name.index()] & (WATCHED | BOUND) != 0
    }

    pub fn entity_with_id(&self, name: Name) -> Option<Entity> {
        self.slot(name)
            .as_entity()
            .filter(|_| self.variables.flags[name.index()] & BOUND != 0)
    }

    #[inline]
    pub fn set_variable(&mut self, name: Name, value: Value) {
        if self.variables.flags[name.index()] == 0 && !value.is_nothing() {
            self.variables.values[name.index()] = value;
        } else {
            self.set_flagged(name, value);
        }
    }

    /// Gives a variable the value that it has while the world has none. Only for a world being
    /// opened.
    pub fn declare(&mut self, name: Name, default: Value) {
        self.variables.defaults.insert(name, default);
        self.variables.put(name, Value::Nothing);
    }

    /// Asks for the next change of this variable to be listed by `take_changed`.
    pub fn observe(&mut self, name: Name) {
        self.variables.flags[name.index()] |= OBSERVED;
    }

    pub fn take_changed(&mut self) -> Option<Name> {
        self.variables.changed.pop()
    }

    fn set_flagged(&mut self, name: Name, value: Value) {
        self.settle(name);
        let old = self.variables.put(name, value);
        if self.variables.clear(name, UNJOURNALED) {
            self.variables.journaled.push(name);
            self.journal.record(Undo::Variable(name, old));
        }
    }
}

impl Variables {
    pub fn parts(&mut self) -> (&mut [Value], &[u8]) {
        (&mut self.values, &self.flags)
    }

    pub fn grow(&mut self, names: usize) {
        self.values.resize(names, Value::Nothing);
        self.flags.resize(names, UNJOURNALED);
    }

    /// Stores without journaling, and returns what the world itself had there.
    pub fn put(&mut self, name: Name, value: Value) -> Value {
        if self.clear(name, OBSERVED) {
            self.changed.push(name);
        }
        let was_defaulted = self.clear(name, DEFAULTED);
        let default = if value.is_nothing() {
            self.defaults.get(&name).cloned()
        } else {
            None
        };
        if default.is_some() {
            self.flags[name.index()] |= DEFAULTED;
        }
        let old = std::mem::replace(&mut self.values[name.index()], default.unwrap_or(value));
        if was_defaulted { Value::Nothing } else { old }
    }

    pub fn bind(&mut self, name: Name, entity: Option<Entity>) {
        self.put(name, entity.into());
        self.set_flag(name, BOUND, entity.is_some());
    }

    pub fn set_watched(&mut self, name: Name, is_watched: bool) {
        self.set_flag(name, WATCHED, is_watched);
    }

    /// After a mark, the first write to each variable is journaled again.
    pub fn rearm(&mut self) {
        for name in self.journaled.drain(..) {
            self.flags[name.index()] |= UNJOURNALED;
        }
    }

    fn set_flag(&mut self, name: Name, flag: u8, is_on: bool) {
        self.clear(name, flag);
        self.flags[name.index()] |= if is_on { flag } else { 0 };
    }

    /// Returns whether the flag was set.
    fn clear(&mut self, name: Name, flag: u8) -> bool {
        let flags = &mut self.flags[name.index()];
        std::mem::replace(flags, *flags & !flag) & flag != 0
    }
}
