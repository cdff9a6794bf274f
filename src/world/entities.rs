//! Entities: a table for each kind, with a row for each entity and a column for each property.

use std::sync::{Arc, OnceLock};

use super::journal::Undo;
use super::links::LINKED;
use super::{Column, World};
use crate::base::{Entity, List, Map, Minutes, Name, Names, Text, Value, same_name};

#[derive(Clone, Default)]
pub(crate) struct Table {
    /// A destroyed entity keeps its row, so that no other is ever taken for it.
    rows: Vec<Row>,
    pub(super) columns: Map<Name, Column>,
    /// The living, if they have been listed since the last was destroyed.
    all: Option<Arc<List>>,
    /// How often an entity has come or gone.
    lives: u64,
}

#[derive(Clone)]
struct Row {
    id: Id,
    /// A generated id as text, once it has been the key of a record.
    key: OnceLock<Text>,
    is_alive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Id {
    Named(Name),
    /// Written as `clan-12`, which no name in a script can ever be.
    Generated(u64),
}

impl Table {
    #[inline(always)]
    pub(super) fn is_alive(&self, row: u32) -> bool {
        self.rows.get(row as usize).is_some_and(|row| row.is_alive)
    }

    #[inline]
    pub(super) fn id_as_key<'t>(
        &'t self,
        row: u32,
        kind: Name,
        names: &'t Names,
    ) -> Option<&'t Text> {
        let row = self.rows.get(row as usize)?;
        Some(match row.id {
            Id::Named(name) => names.text(name),
            Id::Generated(serial) => row
                .key
                .get_or_init(|| format!("{}-{serial}", names.text(kind).folded()).into()),
        })
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.values()
    }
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

    /// Makes an entity. A named id must be free.
    pub fn create(&mut self, kind: Name, id: Option<Id>) -> Entity {
        let id = id.unwrap_or(Id::Generated(self.last_serial(kind) + 1));
        let entry = self.tables.entry(kind);
        let index = entry.index();
        let table = entry.or_default();
        let entity = Entity {
            table: index as u32,
            row: table.rows.len() as u32,
        };
        table.rows.push(Row {
            id,
            key: OnceLock::new(),
            is_alive: true,
        });
        table.lives += 1;
        if let Some(all) = table.all.as_mut().and_then(Arc::get_mut) {
            all.push(entity.into());
        } else {
            table.all = None;
        }
        self.settle(kind);
        match id {
            Id::Named(name) => {
                self.settle(name);
                self.variables.bind(name, Some(entity));
            }
            Id::Generated(serial) => self.reserve_serial(kind, serial),
        }
        self.counters.entities += 1;
        self.journal.record(Undo::Created(entity));
        entity
    }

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

    /// A number that grows whenever an entity of a kind comes or goes, or one of these properties of any is
    /// written, by undo too. It tells a system whether its cache is still good.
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

    /// Who takes the next step of a walk, and when.
    pub fn next_walker(&self) -> Option<(Minutes, Entity)> {
        self.walkers.first().copied()
    }

    pub fn destroy(&mut self, entity: Entity) {
        if self.is_alive(entity) {
            self.set_alive(entity, false);
            self.counters.entities -= 1;
            self.journal.record(Undo::Destroyed(entity));
        }
    }

    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.table(entity)
            .rows
            .get(entity.row as usize)
            .is_some_and(|row| row.is_alive)
    }

    /// Brings a destroyed entity back until the caller goes back to a mark, so that it can be spoken of.
    pub fn revive(&mut self, entity: Entity) {
        if !self.is_alive(entity) {
            self.set_alive(entity, true);
            self.journal.record(Undo::Revived(entity));
        }
    }

    pub fn entity_count(&self) -> u64 {
        self.counters.entities
    }

    /// The living, kind by kind.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.kinds().flat_map(|kind| self.of_kind(kind))
    }

    pub fn has_named_id(&self, entity: Entity) -> bool {
        matches!(
            self.table(entity).rows[entity.row as usize].id,
            Id::Named(_)
        )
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
        match self.table(entity).rows[entity.row as usize].id {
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
                .find(|&entity| self.table(entity).rows[entity.row as usize].id == wanted)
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
        self.tables
            .get_full(&kind)
            .into_iter()
            .flat_map(|(index, _, table)| {
                let living = table.rows.iter().zip(0..).filter(|(row, _)| row.is_alive);
                living.map(move |(_, row)| Entity {
                    table: index as u32,
                    row,
                })
            })
    }

    /// `of_kind` without the dead as a list, and how many rows had to be looked at to make it.
    pub fn all(&mut self, kind: Name) -> (Arc<List>, usize) {
        let Some(index) = self.tables.get_index_of(&kind) else {
            return Default::default();
        };
        if let Some(all) = &self.tables[index].all {
            return (all.clone(), 0);
        }
        let living = self.of_kind(kind).filter(|&entity| !self.is_dead(entity));
        let all = Arc::new(List::of_entities(living.collect()));
        self.tables[index].all = Some(all.clone());
        (all, self.tables[index].rows.len())
    }

    /// How many rows an entity's kind has, and whether a list is exactly those.
    pub fn rows_of_kind(&self, member: Entity, list: &Arc<List>) -> (usize, bool) {
        let table = self.table(member);
        (
            table.rows.len(),
            list.len() == table.rows.len()
                && table.all.as_ref().is_some_and(|all| Arc::ptr_eq(all, list)),
        )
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
        let all = self
            .table(entity)
            .columns
            .iter()
            .map(move |(name, column)| (*name, self.living(column.get(entity.row))));
        all.filter(|(_, value)| !value.is_nothing())
    }

    pub fn set_property(&mut self, entity: Entity, property: Name, value: Value) {
        let column = self.tables[entity.table as usize]
            .columns
            .entry(property)
            .or_default();
        let is_first_write = column.note_write(entity.row, self.journal.epoch());
        let old = self.put_property(entity, property, value);
        self.settle(property);
        if is_first_write {
            self.journal.record(Undo::Property(entity, property, old));
        }
    }

    /// Stores without journaling, and returns the old value.
    pub(super) fn put_property(&mut self, entity: Entity, property: Name, value: Value) -> Value {
        let (target, due) = (value.as_entity(), minute_in(&value));
        let old = self.tables[entity.table as usize]
            .columns
            .entry(property)
            .or_default()
            .put(entity.row, value);
        if LINKED.contains(&property) && self.is_alive(entity) {
            self.links.relink(entity, property, old.as_entity(), target);
        } else if property == Name::WALK_DUE && self.is_alive(entity) {
            self.reschedule(entity, minute_in(&old), due);
        } else if property == Name::DEAD {
            self.tables[entity.table as usize].all = None;
        }
        old
    }

    pub(super) fn set_alive(&mut self, entity: Entity, is_alive: bool) {
        let table = &mut self.tables[entity.table as usize];
        table.rows[entity.row as usize].is_alive = is_alive;
        table.lives += 1;
        table.all = None;
        self.renew_liveness_stamp();
        let due = minute_in(self.stored(entity, Name::WALK_DUE));
        self.reschedule(entity, due, due.filter(|_| is_alive));
        for property in LINKED {
            let target = self.stored(entity, property).as_entity();
            self.links
                .relink(entity, property, target, target.filter(|_| is_alive));
        }
    }

    /// Takes back the creation of a kind's newest entity.
    pub(super) fn uncreate(&mut self, entity: Entity) {
        let table = &mut self.tables[entity.table as usize];
        table.lives += 1;
        table.all = None;
        if let Some(Row {
            id: Id::Named(name),
            ..
        }) = table.rows.pop()
        {
            self.variables.bind(name, None);
        }
    }

    fn reschedule(&mut self, person: Entity, old: Option<Minutes>, new: Option<Minutes>) {
        if self.kind(person) == Name::PERSON {
            old.map(|old| self.walkers.remove(&(old, person)));
            self.walkers.extend(new.map(|new| (new, person)));
        }
    }

    #[inline]
    fn table(&self, entity: Entity) -> &Table {
        &self.tables[entity.table as usize]
    }
}

fn minute_in(value: &Value) -> Option<Minutes> {
    if let Value::Whole(minute) = value {
        Some(*minute)
    } else {
        None
    }
}
