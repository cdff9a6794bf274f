//! The names of a world, and how each is spelt.
//!
//! The first store under a name settles its spelling. That is journaled like the store itself.

use super::World;
use super::journal::Undo;
use super::memory::NAME_BYTES;
use crate::base::{Name, Names, Text, fold};

/// Up to this many numbered names are tried afresh each time.
const FEW_NUMBERS: u64 = 8;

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

    /// The first of `stem/1`, `stem/2` and so on that is not settled. An id stays settled when its
    /// entity is destroyed, in a save too.
    pub fn next_numbered(&mut self, stem: &str) -> Name {
        let folded = fold(stem);
        let is_settled = |number: u64| {
            let name = self.names.find(&format!("{stem}/{number}"));
            name.is_some_and(|name| self.names.is_settled(name))
        };
        let mut number = self.first_unsettled.get(&*folded).copied().unwrap_or(1);
        while is_settled(number) {
            number += 1;
        }
        if number > FEW_NUMBERS {
            self.first_unsettled.insert(folded.into_owned(), number);
        }
        self.intern(&format!("{stem}/{number}"))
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

    pub(super) fn unsettle(&mut self, name: Name) {
        self.names.set_settled(name, false);
        if let Some((stem, digits)) = self.names.text(name).rsplit_once('/')
            && let Some(first) = self.first_unsettled.get_mut(&*fold(stem))
            && let Ok(number @ 1..) = digits.parse::<u64>()
        {
            *first = number.min(*first);
        }
    }
}
