//! Entities: their ids, their kinds and their properties.

use std::sync::Arc;

use super::journal::Undo;
use super::links::LINKED;
use super::pages::{bit_of, page_of, place_of};
use super::{Column, Table, World};
use crate::base::{Entity, List, Minutes, Name, Text, Value, WholeTest, same_name};

/// The properties that hold a minute at which something is due.
const SCHEDULED: [Name; 2] = [Name::WALK_DUE, Name::TIMER_DUE];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Id {
    Named(Name),
    /// Written as `clan-12`, which no name in a script can ever be.
    Generated(u64),
}

impl Id {
    /// The number in an id that has the form of a generated one.
    pub fn serial_in(id: &str, kind: &str) -> Option<u64> {
        let (prefix, digits) = id.rsplit_once('-')?;
        let serial = digits
            .parse::<u64>()
            .ok()
            .filter(|&serial| serial < 1 << 53 && !digits.starts_with(['0', '+']));
        serial.filter(|_| same_name(prefix, kind))
    }
}

impl World {
    /// The tables of a world file that are not kinds.
    pub const NOT_KINDS: [&'static str; 5] = ["format", "clock", "vars", "engine", "map"];

    /// Makes sure that the ids generated for a kind from now on have higher numbers.
    pub fn reserve_serial(&mut self, kind: Name, serial: u64) {
        self.settle(kind);
        let last = self.serials.entry(kind).or_default();
        let old = std::mem::replace(last, serial.max(*last));
        self.journal.record(Undo::Serial(kind, old));
    }

    /// 0 if no id has been generated for the kind.
    pub fn last_serial(&self, kind: Name) -> u64 {
        self.serials.get(&kind).copied().unwrap_or_default()
    }

    pub fn serials(&self) -> impl Iterator<Item = (Name, u64)> {
        self.serials
            .iter()
            .map(|(kind, last)| (*kind, *last))
            .filter(|(_, last)| *last > 0)
    }

    /// A number that grows whenever an entity of a kind comes or goes, or one of these properties
    /// of any is written, by undo too. It tells a system whether its cache is still good.
    pub fn revision(&self, kind: Name, properties: &[Name]) -> u64 {
        let Some(table) = self.tables.get(&kind) else {
            return 0;
        };
        table.lives
            + properties
                .iter()
                .filter_map(|name| table.columns.get(name))
                .map(|column| column.writes)
                .sum::<u64>()
    }

    /// Whether any entity of a kind has ever been given this property.
    pub fn has_column(&self, kind: Name, property: Name) -> bool {
        let table = self.tables.get(&kind);
        table.is_some_and(|table| table.columns.contains_key(&property))
    }

    /// A number that grows whenever this property of any entity is written, by undo too.
    pub fn property_revision(&self, property: Name) -> u64 {
        let columns = self
            .tables
            .values()
            .filter_map(|table| table.columns.get(&property));
        columns.map(|column| column.writes).sum()
    }

    /// Who takes the next step of a walk, and when.
    pub fn next_walker(&self) -> Option<(Minutes, Entity)> {
        self.walkers.first().copied()
    }

    /// The things that have a timer running, soonest first.
    pub fn timed(&self) -> impl Iterator<Item = (Minutes, Entity)> {
        self.timed.iter().copied()
    }

    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.table(entity).is_alive(entity.row)
    }

    pub fn entity_count(&self) -> u64 {
        self.counters.entities
    }

    /// The living, kind by kind.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.kinds().flat_map(|kind| self.of_kind(kind))
    }

    pub fn has_named_id(&self, entity: Entity) -> bool {
        self.named_id(entity).is_some()
    }

    pub fn named_id(&self, entity: Entity) -> Option<Name> {
        match self.table(entity).id(entity.row) {
            Id::Named(name) => Some(name),
            Id::Generated(_) => None,
        }
    }

    pub fn kinds(&self) -> impl Iterator<Item = Name> {
        self.tables.keys().copied()
    }

    #[inline]
    pub fn kind(&self, entity: Entity) -> Name {
        *self
            .tables
            .as_slice()
            .get_index(entity.table as usize)
            .map_or(&Name::KIND, |(kind, _)| kind)
    }

    pub fn id(&self, entity: Entity) -> Text {
        match self.table(entity).id(entity.row) {
            Id::Named(name) => self.spelling(name).clone(),
            Id::Generated(serial) => {
                format!("{}-{serial}", self.spelling(self.kind(entity)).folded()).into()
            }
        }
    }

    pub fn find_by_id(&self, id: &str) -> Option<Entity> {
        let generated = || {
            let (kind, _) = id.rsplit_once('-')?;
            let wanted = Id::Generated(Id::serial_in(id, kind)?);
            self.of_kind(self.names.find(kind)?)
                .find(|&entity| self.table(entity).id(entity.row) == wanted)
        };
        let named = self
            .names
            .find(id)
            .and_then(|name| self.entity_with_id(name));
        named
            .or_else(generated)
            .filter(|&entity| self.is_alive(entity))
    }

    /// The living of a kind, in order of creation.
    pub fn of_kind(&self, kind: Name) -> impl Iterator<Item = Entity> {
        let found = self.tables.get_full(&kind);
        found.into_iter().flat_map(|(index, _, table)| {
            table.living_rows().map(move |row| Entity {
                table: index as u32,
                row,
            })
        })
    }

    /// `of_kind` without the dead as a list, and how many entities had to be looked at to make it.
    pub fn all(&mut self, kind: Name) -> (Arc<List>, usize) {
        let Some(index) = self.tables.get_index_of(&kind) else {
            return Default::default();
        };
        let table = &mut self.tables[index];
        let mut looked_at = 0;
        let all = table.all.take().unwrap_or_else(|| {
            let mut rows = Vec::with_capacity(table.count_living());
            for row in table.living_rows() {
                rows.push(row);
            }
            looked_at = rows.len();
            if World::can_die(kind)
                && let Some(dead) = table.columns.get(&Name::DEAD)
            {
                rows.retain(|&row| !dead.get(row).is_true());
            }
            Arc::new(List::of_rows(index as u32, &rows))
        });
        all.summary().mark_alive_at(self.liveness_stamp);
        table.all = Some(all.clone());
        (all, looked_at)
    }

    /// The entities of a list that pass tests on the columns of its first one's kind. `None` if it
    /// holds anything of another kind, or a column holds what is not a small whole number.
    pub fn select(&self, list: &Arc<List>, tests: &[(&Column, WholeTest)]) -> Option<List> {
        let first = list.first()?.as_entity()?;
        let table = self.table(first);
        let is_all = table.all.as_ref().is_some_and(|all| Arc::ptr_eq(all, list));
        let rows = if is_all && list.len() == table.count_living() {
            table.living_rows_where(tests)?
        } else {
            rows_where(list, first.table, tests)?
        };
        let selected = List::of_rows(first.table, &rows);
        if list.summary().is_alive_at(self.liveness_stamp) {
            selected.summary().mark_alive_at(self.liveness_stamp);
        }
        Some(selected)
    }

    /// Whether a kind has used every number that a row can have.
    pub fn is_out_of_rows(&self, kind: Name) -> bool {
        let table = self.tables.get(&kind);
        table.is_some_and(|table| table.rows_made() == u32::MAX)
    }

    #[inline]
    pub fn column(&self, entity: Entity, property: Name) -> Option<&Column> {
        self.table(entity).columns.get(&property)
    }

    /// What the entity itself holds, with nothing derived and no type behind it.
    #[inline]
    pub fn own(&self, entity: Entity, property: Name) -> Value {
        self.column(entity, property)
            .map_or(Value::Nothing, |column| self.living(column.get(entity.row)))
    }

    /// The column's value as it is. It may hold destroyed entities; `own` leaves those out.
    #[inline]
    pub fn stored(&self, entity: Entity, property: Name) -> &Value {
        self.column(entity, property)
            .map_or(&Value::Nothing, |column| column.get(entity.row))
    }

    pub fn own_properties(&self, entity: Entity) -> impl Iterator<Item = (Name, Value)> {
        let values = self.table(entity).values(entity.row);
        values
            .map(|(name, value)| (name, self.living(value)))
            .filter(|(_, value)| !value.is_nothing())
    }

    pub fn set_property(&mut self, entity: Entity, property: Name, value: Value) {
        self.settle(property);
        let epoch = self.journal.epoch();
        let table = &mut self.tables[entity.table as usize];
        let is_fresh = table.is_fresh(entity.row, epoch);
        let Some(column) = table.column_for(entity.row, property, &mut self.journal.grown) else {
            return;
        };
        // The rows after a fresh one are fresh too, and can then be written with nothing else done.
        let rows = if is_fresh {
            u32::MAX << place_of(entity.row)
        } else {
            bit_of(entity.row)
        };
        let is_first_write = column.note_journaled(page_of(entity.row), rows, epoch);
        let old = if World::is_indexed(property) {
            self.put_property(entity, property, value)
        } else {
            column.put(entity.row, value)
        };
        if is_first_write && !is_fresh {
            self.journal.record(Undo::Property(entity, property, old));
        }
    }

    /// Stores without journaling, and returns the old value.
    pub(super) fn put_property(&mut self, entity: Entity, property: Name, value: Value) -> Value {
        let target = value.as_entity();
        let due = minute_in(&value);
        let table = &mut self.tables[entity.table as usize];
        let Some(column) = table.column_for(entity.row, property, &mut self.journal.grown) else {
            return Value::Nothing;
        };
        let old = column.put(entity.row, value);
        if LINKED.contains(&property) && self.is_alive(entity) {
            self.links.relink(entity, property, old.as_entity(), target);
        } else if SCHEDULED.contains(&property) && self.is_alive(entity) {
            self.reschedule(entity, property, minute_in(&old), due);
        } else if property == Name::DEAD {
            self.tables[entity.table as usize].all = None;
        }
        old
    }

    /// Puts an entity in the indexes of its properties, or takes it out.
    pub(super) fn set_indexed(&mut self, entity: Entity, is_in: bool) {
        if !self.table(entity).is_indexed {
            return;
        }
        for property in SCHEDULED {
            let due = minute_in(self.stored(entity, property));
            self.reschedule(entity, property, due, due.filter(|_| is_in));
        }
        for property in LINKED {
            let target = self.stored(entity, property).as_entity();
            self.links
                .relink(entity, property, target, target.filter(|_| is_in));
        }
    }

    fn reschedule(
        &mut self,
        entity: Entity,
        property: Name,
        old: Option<Minutes>,
        new: Option<Minutes>,
    ) {
        let schedule = match property {
            Name::TIMER_DUE => &mut self.timed,
            _ if self.kind(entity) == Name::PERSON => &mut self.walkers,
            _ => return,
        };
        if let Some(old) = old {
            schedule.remove(&(old, entity));
        }
        schedule.extend(new.map(|new| (new, entity)));
    }

    #[inline]
    pub(super) fn table(&self, entity: Entity) -> &Table {
        &self.tables[entity.table as usize]
    }
}

fn rows_where(list: &List, table: u32, tests: &[(&Column, WholeTest)]) -> Option<Vec<u32>> {
    let mut rows = Vec::new();
    for item in list.iter() {
        let entity = item.as_entity().filter(|entity| entity.table == table)?;
        let mut passes = true;
        for (column, test) in tests {
            passes &= test.holds(column.small(entity.row)?.into());
        }
        if passes {
            rows.push(entity.row);
        }
    }
    Some(rows)
}

fn minute_in(value: &Value) -> Option<Minutes> {
    if let Value::Whole(minute) = value {
        Some(*minute)
    } else {
        None
    }
}
