//! The names of a world, and how each is spelt.
//!
//! The first store under a name settles its spelling. That is journaled like the store itself.

use super::World;
use super::journal::Undo;
use super::memory::NAME_BYTES;
use crate::base::{Name, Names, Text};

impl World {
    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn spelling(&self, name: Name) -> &Text {
        self.names.text(name)
    }

    pub fn intern(&mut self, spelling: &str) -> Name {
        self.add_names(|names| names.intern(spelling))
    }

    pub fn intern_text(&mut self, text: &Text) -> Name {
        match self.names.find_text(text) {
            Some(name) if self.names.is_settled(name) => name,
            _ => self.intern(text),
        }
    }

    /// Settles a name as a world file spells it, whatever it was before. Only for a world being
    /// opened.
    pub fn spell(&mut self, spelling: &str) -> Name {
        let name = self.intern(spelling);
        self.names.respell(name, spelling);
        self.settle(name);
        name
    }

    /// Lends out the table of names, and gives each new name its variable.
    pub fn add_names<T>(&mut self, add: impl FnOnce(&mut Names) -> T) -> T {
        let before = self.names.len();
        let result = add(&mut self.names);
        self.note_growth(NAME_BYTES * self.names.len().saturating_sub(before) as u64);
        self.variables.grow(self.names.len());
        result
    }

    #[inline]
    pub(super) fn settle(&mut self, name: Name) {
        if !self.names.is_settled(name) {
            self.names.set_settled(name, true);
            self.journal.record(Undo::Settled(name));
        }
    }
}
