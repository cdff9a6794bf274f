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
}

/// What the limits and the world need to know of a list or record without walking it.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    size: u64,
    /// How many levels of lists and records lie inside.
    inner_depth: u32,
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
        }
    }

    /// For entities that are known to differ.
    pub fn of_entities(entities: Vec<Entity>) -> List {
        let summary = Summary {
            size: entities.len() as u64,
            may_hold_entities: true,
            ..Summary::default()
        };
        let items = entities
            .iter()
            .map(|&entity| Value::Entity(entity))
            .collect();
        // Any entity at least as late as the latest will do, and finding that one is not worth a pass.
        List {
            summary,
            latest: Some(Entity {
                table: u32::MAX,
                row: u32::MAX,
            })
            .filter(|_| !entities.is_empty()),
            items,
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
            items: scripts.into_iter().map(Value::Script).collect(),
        }
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Adds to the end, and returns how many items had to be looked at.
    pub fn push(&mut self, value: Value) -> usize {
        let mut searched = 0;
        match value {
            Value::Nothing => return 0,
            Value::Entity(entity) if Some(entity) > self.latest => self.latest = Some(entity),
            Value::Entity(entity) if self.entities().any(|held| held == entity) => {
                return self.len();
            }
            Value::Entity(entity) => {
                (searched, self.latest) = (self.len(), self.entities().chain([entity]).max())
            }
            _ => {}
        }
        self.summary.add(&value);
        self.items.push(value);
        searched
    }

    /// Replaces an item by what `change` makes of it, and returns how many had to be looked at.
    pub fn update<E>(
        &mut self,
        index: usize,
        change: impl FnOnce(Value) -> Result<Value, E>,
    ) -> Result<usize, E> {
        let old = std::mem::take(&mut self.items[index]);
        let old_depth = self.summary.subtract(&old);
        let new = change(old)?;
        let is_simple = !matches!(new, Value::Nothing | Value::Entity(_))
            && Summary::depth_of(&new) >= old_depth;
        self.summary.add(&new);
        self.items[index] = new;
        if is_simple {
            return Ok(1);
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
        values.into_iter().for_each(|value| summary.add(value));
        summary
    }

    pub(super) fn depth_of(value: &Value) -> u32 {
        value.summary().map_or(0, Summary::depth)
    }

    #[inline]
    pub(super) fn add(&mut self, value: &Value) {
        self.size = self.size.saturating_add(value.size());
        match value.summary() {
            Some(inner) => {
                self.inner_depth = self.inner_depth.max(inner.depth());
                self.may_hold_entities |= inner.may_hold_entities;
            }
            None => self.may_hold_entities |= matches!(value, Value::Entity(_)),
        }
    }

    /// Returns the value's depth: if what replaces it is shallower, the summary must be redone.
    pub(super) fn subtract(&mut self, value: &Value) -> u32 {
        self.size = self.size.saturating_sub(value.size());
        Summary::depth_of(value)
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
