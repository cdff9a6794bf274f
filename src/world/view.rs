//! The variables and entities as the evaluator's inner loop sees them.
//!
//! A view does only what needs nothing else done: no journal entry, watcher or index. For anything
//! more it gives `None`, and the evaluator asks the world itself.

use std::sync::atomic::{AtomicU32, Ordering};

use indexmap::map::Slice;

use super::column::Cell;
use super::links::LINKED;
use super::{Column, Table, Watched, World};
use crate::base::{Entity, Map, Name, Names, ScriptId, Text, Value};

pub(crate) struct View<'w> {
    /// By name.
    pub variables: &'w mut [Value],
    /// By name. A variable whose flags are 0 can be given any value but `nothing`.
    pub flags: &'w [u8],
    pub entities: Entities<'w>,
}

pub(crate) struct Entities<'w> {
    tables: &'w mut Slice<Name, Table>,
    names: &'w Names,
    watches: &'w Map<Watched, ScriptId>,
    liveness_stamp: u64,
    epoch: u64,
    /// Nothing is destroyed while a view lasts, and code mostly asks about one entity many times.
    last_alive: std::cell::Cell<Entity>,
}

const NO_ENTITY: Entity = Entity {
    table: u32::MAX,
    row: u32::MAX,
};

/// Where a column or a field was last found. Worlds on other threads share it, so it is checked
/// before it is trusted.
#[derive(Default)]
pub(crate) struct Hint(AtomicU32);

impl Clone for Hint {
    fn clone(&self) -> Hint {
        Hint::default()
    }
}

impl Hint {
    #[inline(always)]
    fn column_in_mut<'c>(
        &self,
        columns: &'c mut Map<Name, Column>,
        name: Name,
    ) -> Option<&'c mut Column> {
        let hinted = self.0.load(Ordering::Relaxed) as usize;
        match columns.as_slice().get_index(hinted) {
            Some((found, _)) if *found == name => Some(&mut columns[hinted]),
            _ => {
                let position = self.look_up(columns, name)?;
                Some(&mut columns[position])
            }
        }
    }

    #[inline(always)]
    fn column_in<'c>(&self, columns: &'c Map<Name, Column>, name: Name) -> Option<&'c Column> {
        let hinted = self.0.load(Ordering::Relaxed) as usize;
        match columns.as_slice().get_index(hinted) {
            Some((found, column)) if *found == name => Some(column),
            _ => Some(&columns[self.look_up(columns, name)?]),
        }
    }

    #[cold]
    #[inline(never)]
    fn look_up(&self, columns: &Map<Name, Column>, name: Name) -> Option<usize> {
        let position = columns.get_index_of(&name)?;
        self.0.store(position as u32, Ordering::Relaxed);
        Some(position)
    }
}

impl World {
    #[inline]
    pub fn view(&mut self) -> View<'_> {
        let (variables, flags) = self.variables.parts();
        let entities = Entities {
            tables: self.tables.as_mut_slice(),
            names: &self.names,
            watches: &self.watches,
            liveness_stamp: self.liveness_stamp,
            epoch: self.journal.epoch(),
            last_alive: NO_ENTITY.into(),
        };
        View {
            variables,
            flags,
            entities,
        }
    }

    /// Whether the world keeps an index of a property, and so must see each write to it.
    pub fn is_indexed(property: Name) -> bool {
        LINKED.contains(&property)
            || matches!(property, Name::WALK_DUE | Name::TIMER_DUE | Name::DEAD)
    }
}

/// Whether a variable with these flags has a watcher, and needs nothing else done when it is
/// written.
#[inline(always)]
pub(crate) fn is_only_watched(flags: u8) -> bool {
    flags == super::variables::WATCHED
}

impl Entities<'_> {
    #[inline(always)]
    pub fn is_alive(&self, entity: Entity) -> bool {
        if self.liveness_stamp == 0 || self.last_alive.get() == entity {
            return true;
        }
        let is_alive = self.tables[entity.table as usize].is_alive(entity.row);
        if is_alive {
            self.last_alive.set(entity);
        }
        is_alive
    }

    /// The value, if it is known to hold nothing that has been destroyed.
    #[inline(always)]
    pub fn living<'v>(&self, value: &'v Value) -> Option<&'v Value> {
        let is_living = self.liveness_stamp == 0
            || match value {
                Value::Entity(entity) => self.is_alive(*entity),
                Value::List(list) => list.summary().is_alive_at(self.liveness_stamp),
                Value::Record(record) => record.summary().is_alive_at(self.liveness_stamp),
                _ => true,
            };
        is_living.then_some(value)
    }

    #[inline(always)]
    pub fn kind(&self, entity: Entity) -> Option<Name> {
        Some(*self.tables.get_index(entity.table as usize)?.0)
    }

    /// An entity's id, which is what it stands for as the key of a record.
    #[inline]
    pub fn id(&self, entity: Entity) -> Option<&Text> {
        let (kind, table) = self.tables.get_index(entity.table as usize)?;
        table.id_as_key(entity.row, *kind, self.names)
    }

    /// The watcher of a variable that needs nothing else done when it is written.
    #[inline]
    pub fn watcher_of(&self, variable: Name, flags: &[u8]) -> Option<ScriptId> {
        let wanted = Watched::Variable(variable);
        if !is_only_watched(flags[variable.index()]) {
            None
        } else if self.watches.len() <= 8 {
            // So few are searched sooner than one is hashed.
            self.watches
                .iter()
                .find(|(watched, _)| **watched == wanted)
                .map(|(_, script)| *script)
        } else {
            self.watches.get(&wanted).copied()
        }
    }

    pub fn name_of(&self, text: &Text) -> Option<Name> {
        self.names.find_text(text)
    }

    /// What an entity's column holds. That may have been destroyed.
    #[inline(always)]
    pub fn stored(&self, entity: Entity, property: Name, hint: &Hint) -> &Value {
        let columns = &self.tables[entity.table as usize].columns;
        match hint.column_in(columns, property) {
            Some(column) => column.get(entity.row),
            None => &Value::Nothing,
        }
    }

    /// Where an entity holds a property that is not indexed, if it can be written with nothing else
    /// done.
    #[inline(always)]
    pub fn open_cell(&mut self, entity: Entity, property: Name, hint: &Hint) -> Option<Cell<'_>> {
        if !self.watches.is_empty() && self.is_watched(entity, property) {
            return None;
        }
        let columns = &mut self.tables[entity.table as usize].columns;
        let column = hint.column_in_mut(columns, property)?;
        column.journaled_cell(entity.row, self.epoch)
    }

    #[inline(never)]
    fn is_watched(&self, entity: Entity, property: Name) -> bool {
        self.watches
            .contains_key(&Watched::Property(entity, property))
    }
}
