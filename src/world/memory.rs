//! An estimate of the memory that a world's values take. The limit on one value does not bound how many there are.

use std::sync::Arc;

use super::World;
use crate::base::{Set, Text, Value, with_stack};

/// Fixed, so that a limit is passed at the same point on every machine.
pub(super) const VALUE_BYTES: u64 = 16;
const TEXT_BYTES: u64 = 64;
const FIELD_BYTES: u64 = 48;

/// Adds up values, and counts each shared one once.
#[derive(Default)]
pub(super) struct Scales {
    pub bytes: u64,
    seen: Set<usize>,
}

impl Scales {
    pub fn add(&mut self, value: &Value) {
        match value {
            Value::Text(text) => self.add_text(text),
            Value::List(list) if self.is_new(list) => {
                self.bytes += VALUE_BYTES * list.len() as u64;
                with_stack(|| list.iter().for_each(|item| self.add(item)));
            }
            Value::Record(record) if self.is_new(record) => {
                for (key, field) in record.iter() {
                    self.bytes += FIELD_BYTES;
                    self.add_text(key);
                    with_stack(|| self.add(field));
                }
            }
            _ => {}
        }
    }

    fn add_text(&mut self, text: &Text) {
        if !text.is_shared() || self.seen.insert(text.as_ptr().addr()) {
            self.bytes += TEXT_BYTES + text.bytes_held();
        }
    }

    fn is_new<T>(&mut self, shared: &Arc<T>) -> bool {
        Arc::strong_count(shared) == 1 || self.seen.insert(Arc::as_ptr(shared).addr())
    }
}

impl World {
    /// With what its journal keeps, and the values of a run.
    pub fn memory(&self, of_run: &[Value]) -> u64 {
        let mut scales = Scales::default();
        let carried = self
            .queue
            .values()
            .flat_map(|queued| &queued.with)
            .map(|(_, value)| value);
        let variables = self.names.all().map(|name| self.slot(name));
        variables
            .chain(carried)
            .chain(of_run)
            .chain(self.journal.values())
            .for_each(|value| scales.add(value));
        self.saga
            .iter()
            .for_each(|line| scales.add_text(&line.text));
        for name in self.names.all() {
            scales.bytes += FIELD_BYTES + self.spelling(name).len() as u64;
            scales.add_text(self.spelling(name));
        }
        self.tables
            .values()
            .flat_map(|table| table.columns())
            .for_each(|column| column.weigh(&mut scales));
        scales.bytes
    }
}
