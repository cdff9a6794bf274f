//! A destroyed entity reads as `nothing` and leaves lists.
//!
//! Values are filtered as they are read, so that destroying costs nothing in a large world.

use std::sync::atomic::{AtomicU64, Ordering};

use super::World;
use crate::base::{List, Record, Value};

/// Worlds on other threads may share a list, so no stamp is used twice anywhere. The stamps
/// only key a cache, and never reach a result.
static LAST_STAMP: AtomicU64 = AtomicU64::new(0);

/// A count that reading can add to.
#[derive(Default)]
pub(super) struct Tally(AtomicU64);

impl Clone for Tally {
    fn clone(&self) -> Tally {
        Tally::default()
    }
}

impl World {
    /// How many items have been searched for the destroyed since this was last asked.
    #[inline]
    pub fn take_items_searched(&mut self) -> u64 {
        std::mem::take(self.items_searched.0.get_mut())
    }

    pub fn liveness_stamp(&self) -> u64 {
        self.liveness_stamp
    }

    /// A copy of a value without the entities that are gone.
    #[inline(always)]
    pub fn living(&self, value: &Value) -> Value {
        match value {
            Value::Whole(whole) => Value::Whole(*whole),
            Value::Text(text) => Value::Text(text.clone()),
            Value::Entity(entity) if self.liveness_stamp == 0 => Value::Entity(*entity),
            _ => self.other_living(value),
        }
    }

    #[inline(never)]
    fn other_living(&self, value: &Value) -> Value {
        let is_whole = self.liveness_stamp == 0;
        let thinned = (!is_whole).then(|| self.without_the_destroyed(value));
        thinned.flatten().unwrap_or_else(|| value.clone())
    }

    pub(super) fn renew_liveness_stamp(&mut self) {
        self.liveness_stamp = LAST_STAMP.fetch_add(1, Ordering::Relaxed) + 1;
    }

    /// `None` if nothing in the value has been destroyed.
    fn without_the_destroyed(&self, value: &Value) -> Option<Value> {
        if let Value::Entity(entity) = value {
            return (!self.is_alive(*entity)).then_some(Value::Nothing);
        }
        let summary = value
            .summary()
            .filter(|summary| !summary.is_alive_at(self.liveness_stamp))?;
        self.items_searched
            .0
            .fetch_add(summary.size(), Ordering::Relaxed);
        let has_losses = |item: &Value| self.has_losses(item);
        let filtered = match value {
            Value::List(list) if list.iter().any(has_losses) => List::of_distinct(
                list.iter()
                    .map(|item| self.living(item))
                    .filter(|item| !item.is_nothing())
                    .collect(),
            )
            .into(),
            Value::Record(record) if record.iter().map(|(_, field)| field).any(has_losses) => {
                record
                    .iter()
                    .map(|(key, field)| (key.clone(), self.living(field)))
                    .collect::<Record>()
                    .into()
            }
            _ => {
                summary.mark_alive_at(self.liveness_stamp);
                return None;
            }
        };
        Some(filtered)
    }

    fn has_losses(&self, value: &Value) -> bool {
        match value {
            Value::Entity(entity) => !self.is_alive(*entity),
            _ if value
                .summary()
                .is_none_or(|summary| summary.is_alive_at(self.liveness_stamp)) =>
            {
                false
            }
            Value::List(list) => list.iter().any(|item| self.has_losses(item)),
            Value::Record(record) => record.iter().any(|(_, field)| self.has_losses(field)),
            _ => false,
        }
    }
}
