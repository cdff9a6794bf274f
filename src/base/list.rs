//! Lists, which never hold `nothing` and hold no entity twice.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Entity, ScriptId, Set, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct List {
    items: Vec<Value>,
    summary: Summary,
    /// No entity in the list is later than this, so a later one is added without a search.
    latest: Option<Entity>,
    members: Members,
}

/// A list this short is searched faster than an index could be kept.
const SHORT_LIST: usize = 64;
/// How many searches of a longer one cost about as much as making an index.
const SEARCHES_PER_INDEX: u8 = 8;

/// An index of a list's entities, made once it has been searched often. A copy starts without.
#[derive(Debug, Default)]
struct Members {
    index: Option<Box<Set<Entity>>>,
    searches: u8,
}

impl Clone for Members {
    fn clone(&self) -> Members {
        Members::default()
    }
}

/// What the limits and the world need to know of a list or record without walking it.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    size: u64,
    /// How many levels of lists and records lie inside.
    inner_depth: u32,
    /// How many items are as deep as that, unless it is 0.
    deepest: u32,
    may_hold_entities: bool,
    /// The world's liveness stamp when every entity inside was last found alive.
    checked_at: AtomicU64,
}

impl List {
    /// For items known to be neither `nothing` nor a repeated entity, such as part of another list.
    pub fn of_distinct(items: Vec<Value>) -> List {
        let latest = items.iter().filter_map(Value::as_entity).max();
        List {
            summary: Summary::of(&items),
            items,
            latest,
            members: Members::default(),
        }
    }

    /// For entities that are known to differ.
    pub fn of_entities(entities: Vec<Entity>) -> List {
        List::of_distinct(entities.into_iter().map(Value::Entity).collect())
    }

    /// For entities of one kind that are known to differ.
    pub fn of_rows(table: u32, rows: &[u32]) -> List {
        let entity = |&row: &u32| Entity { table, row };
        let summary = Summary {
            size: rows.len() as u64,
            may_hold_entities: true,
            ..Summary::default()
        };
        List {
            items: rows.iter().map(entity).map(Value::Entity).collect(),
            summary,
            latest: rows.iter().copied().max().as_ref().map(entity),
            members: Members::default(),
        }
    }

    pub fn of_scripts(scripts: Vec<ScriptId>) -> List {
        let summary = Summary {
            size: scripts.len() as u64,
            ..Summary::default()
        };
        List {
            summary,
            latest: None,
            members: Members::default(),
            items: scripts.into_iter().map(Value::Script).collect(),
        }
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// How many entities its index holds.
    pub fn indexed(&self) -> usize {
        self.members.index.as_ref().map_or(0, |index| index.len())
    }

    /// Whether an item equals a value, and about how many items and characters had to be looked at.
    #[inline]
    pub fn search(&self, wanted: &Value) -> (bool, usize) {
        let is_found = match (wanted, &self.members.index) {
            (Value::Entity(entity), _) if Some(*entity) > self.latest => return (false, 0),
            (Value::Entity(entity), Some(index)) => return (index.contains(entity), 0),
            _ => self.position(wanted).is_some(),
        };
        (is_found, self.summary.size as usize)
    }

    /// Where the first item that equals a value is.
    #[inline]
    pub fn position(&self, wanted: &Value) -> Option<usize> {
        let mut items = self.items.iter();
        match *wanted {
            Value::Entity(entity) => items.position(|item| item.as_entity() == Some(entity)),
            Value::Whole(number) => items.position(|item| match item {
                Value::Whole(held) => *held == number,
                _ => item.equals(wanted),
            }),
            _ => items.position(|item| item.equals(wanted)),
        }
    }

    /// Adds to the end, and returns how many items had to be looked at.
    #[inline]
    pub fn push(&mut self, value: Value) -> usize {
        let (is_new, searched) = match value {
            Value::Nothing => return 0,
            Value::Entity(entity) => self.admit(entity),
            _ => (true, 0),
        };
        if is_new {
            self.summary.add(&value);
            self.items.push(value);
        }
        searched
    }

    /// Notes an entity that is about to be added. Returns whether it is new, and how many items
    /// were looked at.
    fn admit(&mut self, entity: Entity) -> (bool, usize) {
        let is_latest = Some(entity) > self.latest;
        if is_latest {
            self.latest = Some(entity);
        }
        if let Some(index) = &mut self.members.index {
            return (index.insert(entity), 0);
        } else if is_latest {
            return (true, 0);
        }
        let is_new = self.position(&entity.into()).is_none();
        if self.len() > SHORT_LIST {
            self.members.searches += 1;
            if self.members.searches == SEARCHES_PER_INDEX {
                self.members.index = Some(Box::new(self.entities().chain([entity]).collect()));
            }
        }
        (is_new, self.len())
    }

    /// Takes out every item that equals a value, given the `position` of the first.
    pub fn remove_from(&mut self, first: usize, unwanted: &Value) {
        if let Value::Entity(entity) = unwanted {
            self.summary.subtract(&self.items.remove(first));
            if let Some(index) = &mut self.members.index {
                index.swap_remove(entity);
            }
            return;
        }
        let is_unwanted = |item: &mut Value| match (&*item, unwanted) {
            (Value::Whole(held), Value::Whole(number)) => held == number,
            _ => item.equals(unwanted),
        };
        for item in self.items.extract_if(first.., is_unwanted) {
            self.summary.subtract(&item);
        }
        if self.summary.is_too_deep() {
            self.summary = Summary::of(&self.items);
        }
    }

    /// Replaces an item by what `change` makes of it, and returns how many had to be looked at.
    pub fn update<E>(
        &mut self,
        index: usize,
        change: impl FnOnce(Value) -> Result<Value, E>,
    ) -> Result<usize, E> {
        let old = std::mem::take(&mut self.items[index]);
        self.summary.subtract(&old);
        if let (Value::Entity(entity), Some(members)) = (&old, &mut self.members.index) {
            members.swap_remove(entity);
        }
        let new = change(old)?;
        let (fits, searched) = match new {
            Value::Nothing => (false, 0),
            Value::Entity(entity) => self.admit(entity),
            _ => (true, 0),
        };
        self.summary.add(&new);
        self.items[index] = new;
        if fits && !self.summary.is_too_deep() {
            return Ok(searched.max(1));
        }
        *self = std::mem::take(&mut self.items).into_iter().collect();
        Ok(self.len())
    }

    /// An item that is a number, to be given another.
    #[inline]
    pub fn number_mut(&mut self, index: usize) -> Option<&mut Value> {
        self.items.get_mut(index).filter(|item| item.is_number())
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.items.iter().filter_map(Value::as_entity)
    }
}

impl Deref for List {
    type Target = [Value];
    #[inline]
    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl<T: Into<Value>> FromIterator<T> for List {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> List {
        let mut seen = Set::default();
        let is_new = |value: &Value| match value {
            Value::Nothing => false,
            Value::Entity(entity) => seen.insert(*entity),
            _ => true,
        };
        List::of_distinct(values.into_iter().map(Into::into).filter(is_new).collect())
    }
}

impl Summary {
    /// The number of items, with all that they nest, and the characters of texts.
    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn depth(&self) -> u32 {
        self.inner_depth + 1
    }

    /// Whether it is known that nothing inside had been destroyed when the world got this stamp.
    #[inline]
    pub fn is_alive_at(&self, liveness_stamp: u64) -> bool {
        !self.may_hold_entities
            || liveness_stamp == 0
            || self.checked_at.load(Ordering::Relaxed) == liveness_stamp
    }

    pub fn mark_alive_at(&self, liveness_stamp: u64) {
        self.checked_at.store(liveness_stamp, Ordering::Relaxed);
    }

    pub(super) fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Summary {
        let mut summary = Summary::default();
        for value in values {
            summary.add(value);
        }
        summary
    }

    #[inline]
    pub(super) fn add(&mut self, value: &Value) {
        self.size = self.size.saturating_add(value.size());
        match value.summary() {
            Some(inner) => {
                if inner.depth() > self.inner_depth {
                    self.inner_depth = inner.depth();
                    self.deepest = 0;
                }
                self.deepest += u32::from(inner.depth() == self.inner_depth);
                self.may_hold_entities |= inner.may_hold_entities;
            }
            None => self.may_hold_entities |= matches!(value, Value::Entity(_)),
        }
    }

    #[inline]
    pub(super) fn subtract(&mut self, value: &Value) {
        self.size = self.size.saturating_sub(value.size());
        if value.summary().map(Summary::depth) == Some(self.inner_depth) {
            self.deepest = self.deepest.saturating_sub(1);
        }
    }

    /// Whether the last of the deepest items has gone, so that the summary must be redone.
    pub(super) fn is_too_deep(&self) -> bool {
        self.inner_depth > 0 && self.deepest == 0
    }
}

impl Clone for Summary {
    fn clone(&self) -> Summary {
        Summary {
            checked_at: AtomicU64::new(self.checked_at.load(Ordering::Relaxed)),
            ..*self
        }
    }
}
