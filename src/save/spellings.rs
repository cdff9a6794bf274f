//! Keeps how names are spelt, so that `.kind`, a record's keys and events read the same after a
//! save.
//!
//! A save starts from the game's spellings, and each name that it holds is spelt as written there.
//! That leaves the names which the world has held and holds no longer, such as the kind of the last
//! wolf. `[engine]` lists those.

use super::UpdateNotes;
use super::write::{WorldWriter, quoted};
use crate::base::{Name, Names};

impl WorldWriter<'_> {
    /// Only once every entity and variable has been written.
    pub fn spellings(&mut self, update_notes: &UpdateNotes) {
        let known = match &update_notes.origin {
            Some(origin) => origin.start().names(),
            None => &self.program.names,
        };
        let mut spellings = Vec::new();
        for name in self.world.names().all() {
            if self.world.names().is_settled(name) && self.would_lose(name, known) {
                spellings.push(quoted(self.world.spelling(name)));
            }
        }
        spellings.sort();
        self.array_entry("spellings", spellings);
    }

    fn would_lose(&self, name: Name, known: &Names) -> bool {
        let spelling = self.world.spelling(name);
        // A world's names extend those that it began with.
        let is_known = name.index() < known.len() && known.is_settled(name);
        if is_known && **known.text(name) == **spelling {
            return false;
        }
        let owner = self.world.entity_with_id(name);
        let is_a_saved_id = owner
            .is_some_and(|owner| self.world.is_alive(owner) && !self.forgotten.contains(&owner));
        if is_a_saved_id || self.written.contains(&name) {
            return false;
        }
        // `last_ids` names its kinds in small letters.
        let is_in_last_ids = self.world.last_serial(name) > 0 && **spelling == *spelling.folded();
        is_known || !is_in_last_ids
    }
}
