//! Creating, destroying and freeing entities.
//!
//! Going back to a mark removes every entity made since, so the journal has one entry for all those
//! of a kind and none for what happens to them. A destroyed entity is freed once no mark can bring
//! it back: when the journal forgets its entry, or at the next `free_the_destroyed` if it never had
//! one.

use std::sync::Arc;

use super::journal::Undo;
use super::memory::{ROW_BYTES, TABLE_BYTES};
use super::{Id, World};
use crate::base::{Entity, Name};

/// The destroyed entities that have no entry in the journal and are still to be freed.
#[derive(Clone, Default)]
pub(super) struct Unfreed {
    entities: Vec<Entity>,
    /// How many have been freed from the front.
    freed: usize,
}

impl Unfreed {
    pub fn position(&self) -> usize {
        self.freed + self.entities.len()
    }

    pub fn go_back_to(&mut self, position: usize) {
        self.entities.truncate(position.saturating_sub(self.freed));
    }
}

impl World {
    /// Makes an entity. A named id must be free.
    pub fn create(&mut self, kind: Name, id: Option<Id>) -> Entity {
        self.settle(kind);
        let last_serial = self.last_serial(kind);
        let id = id.unwrap_or(Id::Generated(last_serial + 1));
        let entry = self.tables.entry(kind);
        let index = entry.index() as u32;
        let table = entry.or_default();
        let is_first = table.enter_epoch(self.journal.epoch());
        let entity = Entity {
            table: index,
            row: table.push(id),
        };
        if let Some(all) = table.all.as_mut().and_then(Arc::get_mut) {
            all.push(entity.into());
        } else {
            table.all = None;
        }
        if is_first {
            self.journal.record(Undo::CreatedFrom(entity));
            self.journal.record(Undo::Serial(kind, last_serial));
        }
        match id {
            Id::Named(name) => {
                self.settle(name);
                self.variables.bind(name, Some(entity));
                self.journal.record(Undo::Bound(name));
            }
            Id::Generated(serial) => drop(self.serials.insert(kind, serial.max(last_serial))),
        }
        self.counters.entities += 1;
        self.note_growth(if entity.row == 0 {
            TABLE_BYTES
        } else {
            ROW_BYTES
        });
        entity
    }

    pub fn destroy(&mut self, entity: Entity) {
        if !self.is_alive(entity) {
            return;
        }
        self.set_alive(entity, false);
        self.counters.entities -= 1;
        let table = self.table(entity);
        if table.is_fresh(entity.row, self.journal.epoch()) {
            self.unfreed.entities.push(entity);
        } else {
            let held = table.values(entity.row).map(|(_, value)| value.size());
            let size = held.sum();
            self.journal.record_with(Undo::Destroyed(entity), size);
        }
    }

    /// Brings a destroyed entity back until the caller goes back to a mark, so that it can be
    /// spoken of.
    pub fn revive(&mut self, entity: Entity) {
        if !self.is_alive(entity) && self.table(entity).is_kept(entity.row) {
            self.set_alive(entity, true);
            self.journal.record(Undo::Revived(entity));
        }
    }

    /// Frees those that no mark ever saw alive. Only while no system is at work, since one may
    /// still speak of them.
    pub fn free_the_destroyed(&mut self) {
        while let Some(entity) = self.unfreed.entities.pop() {
            self.unfreed.freed += 1;
            self.free(entity);
        }
    }

    /// One with a named id is kept, since the map and the tools may still ask for that. Only props
    /// get such ids in play, so only they could pile up.
    pub(super) fn free(&mut self, entity: Entity) {
        let is_kept = self.has_named_id(entity) && self.kind(entity) != Name::PROP;
        if !self.is_alive(entity) && !is_kept {
            self.tables[entity.table as usize].free(entity.row);
        }
    }

    pub(super) fn set_alive(&mut self, entity: Entity, is_alive: bool) {
        let table = &mut self.tables[entity.table as usize];
        table.set_alive(entity.row, is_alive);
        table.all = None;
        self.renew_liveness_stamp();
        self.set_indexed(entity, is_alive);
        self.queue.note_life_or_death(entity);
    }

    /// Takes back the creation of an entity and of every later one of its kind.
    pub(super) fn uncreate_from(&mut self, first: Entity) {
        let index = first.table as usize;
        let rows: Vec<u32> = self.tables[index].living_rows_from(first.row).collect();
        for row in rows {
            self.set_indexed(Entity { row, ..first }, false);
            self.tables[index].set_alive(row, false);
        }
        self.tables[index].truncate(first.row);
        self.tables[index].all = None;
    }
}
