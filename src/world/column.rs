//! One property of all entities of one kind. Pages keep a scan fast and a rare property small.

use super::memory::{Scales, VALUE_BYTES};
use crate::base::Value;

const PAGE_ROWS: usize = 32;

#[derive(Clone, Default)]
pub(crate) struct Column {
    pages: Vec<Option<Box<Page>>>,
    pub(super) writes: u64,
}

#[derive(Clone, Default)]
struct Page {
    values: [Value; PAGE_ROWS],
    /// One bit for each row that has been journaled in `epoch`.
    journaled: u32,
    epoch: u64,
}

impl Column {
    #[inline]
    pub fn get(&self, row: u32) -> &Value {
        match self.pages.get(row as usize / PAGE_ROWS) {
            Some(Some(page)) => &page.values[row as usize % PAGE_ROWS],
            _ => &Value::Nothing,
        }
    }

    /// Returns the old value.
    pub(super) fn put(&mut self, row: u32, value: Value) -> Value {
        self.writes += 1;
        std::mem::replace(&mut self.page(row).values[row as usize % PAGE_ROWS], value)
    }

    /// Whether this is the row's first write in this epoch of the journal.
    pub(super) fn note_write(&mut self, row: u32, epoch: u64) -> bool {
        let (page, bit) = (self.page(row), 1 << (row as usize % PAGE_ROWS));
        let journaled = if page.epoch == epoch { page.journaled } else { 0 };
        (page.epoch, page.journaled) = (epoch, journaled | bit);
        journaled & bit == 0
    }

    pub(super) fn weigh(&self, scales: &mut Scales) {
        scales.bytes += 8 * self.pages.len() as u64;
        for page in self.pages.iter().flatten() {
            scales.bytes += VALUE_BYTES * PAGE_ROWS as u64;
            page.values.iter().for_each(|value| scales.add(value));
        }
    }

    fn page(&mut self, row: u32) -> &mut Page {
        let index = row as usize / PAGE_ROWS;
        if self.pages.len() <= index {
            self.pages.resize(index + 1, None);
        }
        self.pages[index].get_or_insert_default()
    }
}
