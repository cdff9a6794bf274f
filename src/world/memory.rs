//! An estimate of the memory that a world takes. The limit on one value does not bound how many
//! there are.
//!
//! Weighing walks the whole world, so it is seldom done. Between times the world only adds up what
//! it takes.

use std::sync::Arc;

use super::pages::PAGE_ROWS;
use super::{History, Queued, World};
use crate::base::{Set, Text, Value, with_stack};

// Fixed, so that a limit is passed at the same point on every machine.
pub(super) const POINTER_BYTES: u64 = 8;
pub(crate) const VALUE_BYTES: u64 = 16;
/// A list or a record with nothing in it.
pub(crate) const CONTAINER_BYTES: u64 = 96;
const TEXT_BYTES: u64 = 64;
const FIELD_BYTES: u64 = 48;
pub(super) const NAME_BYTES: u64 = 96;
pub(super) const TABLE_BYTES: u64 = 640;
pub(super) const ROW_BYTES: u64 = 36;
pub(super) const COLUMN_BYTES: u64 = 96;
pub(super) const COLUMN_PAGE_BYTES: u64 = VALUE_BYTES * PAGE_ROWS as u64;
pub(super) const LINK_BYTES: u64 = 144;
pub(super) const ENTRY_BYTES: u64 = 40;
pub(super) const QUEUED_BYTES: u64 = 96;
const HISTORY_BYTES: u64 = 80;

/// Adds up values, and counts each shared one once.
#[derive(Default)]
pub(super) struct Scales {
    pub bytes: u64,
    seen: Set<usize>,
}

impl Scales {
    #[inline]
    pub fn add(&mut self, value: &Value) {
        if matches!(value, Value::Text(_) | Value::List(_) | Value::Record(_)) {
            self.add_contents(value);
        }
    }

    pub fn add_queued(&mut self, queued: &Queued) {
        self.bytes += QUEUED_BYTES;
        for (_, value) in &queued.with {
            self.bytes += 2 * VALUE_BYTES;
            self.add(value);
        }
    }

    pub fn add_history(&mut self, history: &History) {
        self.bytes += HISTORY_BYTES + POINTER_BYTES * history.memories.size();
        for tag in history.tags() {
            self.bytes += POINTER_BYTES;
            self.add_text(tag);
        }
    }

    fn add_contents(&mut self, value: &Value) {
        match value {
            Value::Text(text) => self.add_text(text),
            Value::List(list) if self.is_new(list) => {
                self.bytes += CONTAINER_BYTES + VALUE_BYTES * (list.len() + list.indexed()) as u64;
                with_stack(|| list.iter().for_each(|item| self.add(item)));
            }
            Value::Record(record) if self.is_new(record) => {
                self.bytes += CONTAINER_BYTES;
                for (key, field) in record.iter() {
                    self.bytes += FIELD_BYTES;
                    self.add_text(key);
                    with_stack(|| self.add(field));
                }
            }
            _ => {}
        }
    }

    pub fn add_text(&mut self, text: &Text) {
        if !text.is_shared() || self.seen.insert(text.as_ptr().addr()) {
            self.bytes += TEXT_BYTES + text.bytes_held();
        }
    }

    fn is_new<T>(&mut self, shared: &Arc<T>) -> bool {
        Arc::strong_count(shared) == 1 || self.seen.insert(Arc::as_ptr(shared).addr())
    }
}

impl World {
    /// About how many bytes have been taken since the last weighing, whether or not they were given
    /// back.
    #[inline]
    pub fn growth(&self) -> u64 {
        self.journal.grown
    }

    #[inline]
    pub fn note_growth(&mut self, bytes: u64) {
        // A weighing comes long before any amount could overflow this.
        self.journal.grown += bytes.min(u32::MAX.into());
    }

    /// With what its journal keeps, and the values of a run.
    pub fn weigh(&mut self, of_run: &[Value]) -> u64 {
        self.journal.grown = 0;
        let mut scales = Scales::default();
        for value in of_run {
            scales.add(value);
        }
        for name in self.names.all() {
            scales.bytes += NAME_BYTES + self.spelling(name).len() as u64;
            scales.add_text(self.spelling(name));
            scales.add(self.slot(name));
        }
        for table in self.tables.values() {
            table.weigh(&mut scales);
        }
        for (_, queued) in self.queue() {
            scales.add_queued(queued);
        }
        for history in &self.histories {
            scales.add_history(history);
        }
        for line in &self.saga {
            scales.bytes += FIELD_BYTES;
            scales.add_text(&line.text);
        }
        self.journal.weigh(&mut scales);
        scales.bytes + self.links.bytes() + FIELD_BYTES * self.watches.len() as u64
    }
}
