//! One property of all entities of one kind. Pages keep a scan fast and a rare property small.

use super::memory::{Scales, VALUE_BYTES};
use crate::base::{Value, WholeTest};

pub(crate) const PAGE_ROWS: usize = 32;

#[derive(Clone, Default)]
pub(crate) struct Column {
    pages: Vec<Option<Box<Page>>>,
    pub(super) writes: u64,
}

#[derive(Clone, Default)]
struct Page {
    values: [Value; PAGE_ROWS],
    /// The same values as small whole numbers, which a processor can compare several at a time.
    small: [i32; PAGE_ROWS],
    /// One bit for each row whose value does not act as such a number.
    others: u32,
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

    /// What a row acts as in arithmetic, if that is a small whole number.
    #[inline]
    pub fn small(&self, row: u32) -> Option<i32> {
        let Some(Some(page)) = self.pages.get(row as usize / PAGE_ROWS) else {
            return Some(0);
        };
        (page.others >> (row as usize % PAGE_ROWS) & 1 == 0)
            .then_some(page.small[row as usize % PAGE_ROWS])
    }

    /// Clears the bit of each row that fails a test, in one word for each page. `None` if it meets a value that is not
    /// a small whole number.
    pub fn narrow(&self, test: WholeTest, rows: &mut [u32]) -> Option<()> {
        let (least, most) = test.small_range()?;
        for (index, rows) in rows.iter_mut().enumerate() {
            let within = match self.pages.get(index) {
                Some(Some(page)) if page.others != 0 => return None,
                Some(Some(page)) => rows_within(&page.small, least, most),
                _ => {
                    if (least..=most).contains(&0) {
                        u32::MAX
                    } else {
                        0
                    }
                }
            };
            *rows &= if test.is_negated { !within } else { within };
        }
        Some(())
    }

    /// Returns the old value.
    #[inline]
    pub fn put(&mut self, row: u32, value: Value) -> Value {
        self.writes += 1;
        let (page, row) = (self.page(row), row as usize % PAGE_ROWS);
        let small = value.as_whole().and_then(|whole| i32::try_from(whole).ok());
        page.small[row] = small.unwrap_or_default();
        page.others = page.others & !(1 << row) | u32::from(small.is_none()) << row;
        std::mem::replace(&mut page.values[row], value)
    }

    /// Whether the row has been written in this epoch of the journal.
    #[inline(always)]
    pub(super) fn is_journaled(&self, row: u32, epoch: u64) -> bool {
        let Some(Some(page)) = self.pages.get(row as usize / PAGE_ROWS) else {
            return false;
        };
        page.epoch == epoch && page.journaled >> (row as usize % PAGE_ROWS) & 1 == 1
    }

    /// A row's list or record, to be changed in place.
    #[inline]
    pub fn container_mut(&mut self, row: u32) -> Option<&mut Value> {
        self.writes += 1;
        let page = self.pages.get_mut(row as usize / PAGE_ROWS)?.as_mut()?;
        Some(&mut page.values[row as usize % PAGE_ROWS]).filter(|value| value.summary().is_some())
    }

    /// Whether this is the row's first write in this epoch of the journal.
    pub(super) fn note_write(&mut self, row: u32, epoch: u64) -> bool {
        let (page, bit) = (self.page(row), 1 << (row as usize % PAGE_ROWS));
        let journaled = if page.epoch == epoch {
            page.journaled
        } else {
            0
        };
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

/// It has no branches, so the compiler can test several rows with each instruction.
#[inline]
fn rows_within(numbers: &[i32; PAGE_ROWS], least: i32, most: i32) -> u32 {
    let mut rows = 0;
    for (row, &number) in numbers.iter().enumerate() {
        rows |= if (number >= least) & (number <= most) {
            1 << row
        } else {
            0
        };
    }
    rows
}
