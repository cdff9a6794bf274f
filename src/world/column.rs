//! One property of all entities of one kind. Pages keep a scan fast and a rare property small.

use super::memory::{COLUMN_BYTES, COLUMN_PAGE_BYTES, POINTER_BYTES, Scales};
use super::pages::{PAGE_ROWS, Pages, bit_of, page_of, place_of, rows_in};
use crate::base::{Value, WholeTest};

#[derive(Clone, Default)]
pub(crate) struct Column {
    pages: Pages<Page>,
    pub(super) writes: u64,
}

#[derive(Clone, Default)]
struct Page {
    values: [Value; PAGE_ROWS],
    /// The same values as small whole numbers, which a processor can compare several at a time.
    small: [i32; PAGE_ROWS],
    /// One bit for each row whose value does not act as such a number.
    others: u32,
    /// One bit for each row that needs no more entries in the journal in `epoch`.
    journaled: u32,
    epoch: u64,
}

/// One row of a column, which is about to be written.
pub(crate) struct Cell<'c> {
    page: &'c mut Page,
    row: u32,
}

impl Column {
    #[inline(always)]
    pub fn get(&self, row: u32) -> &Value {
        match self.pages.get(page_of(row)) {
            Some(page) => &page.values[place_of(row)],
            None => &Value::Nothing,
        }
    }

    /// What a row acts as in arithmetic, if that is a small whole number.
    #[inline]
    pub fn small(&self, row: u32) -> Option<i32> {
        let Some(page) = self.pages.get(page_of(row)) else {
            return Some(0);
        };
        (page.others & bit_of(row) == 0).then_some(page.small[place_of(row)])
    }

    /// Those of some rows of a page that pass a test. `None` if one is not a small whole number.
    #[inline]
    pub(super) fn narrow(&self, test: WholeTest, page: usize, rows: u32) -> Option<u32> {
        let Some(page) = self.pages.get(page) else {
            return Some(if test.holds(0) { rows } else { 0 });
        };
        if page.others & rows != 0 {
            return None;
        }
        let (least, most) = test.small_range()?;
        let within = rows_within(&page.small, least, most);
        Some(rows & if test.is_negated { !within } else { within })
    }

    /// Returns the old value. The row must have its page, as one that is journaled has.
    #[inline]
    pub fn put(&mut self, row: u32, value: Value) -> Value {
        self.writes += 1;
        match self.pages.get_mut(page_of(row)) {
            Some(page) => page.put(row, value),
            None => Value::Nothing,
        }
    }

    /// A row's place, if a write to it in this epoch of the journal needs no entry.
    #[inline(always)]
    pub(super) fn journaled_cell(&mut self, row: u32, epoch: u64) -> Option<Cell<'_>> {
        let page = self.pages.get_mut(page_of(row))?;
        if page.epoch != epoch || page.journaled & bit_of(row) == 0 {
            return None;
        }
        self.writes += 1;
        Some(Cell { page, row })
    }

    /// Notes that some rows of a page need no more entries in this epoch. Returns whether any did.
    pub(super) fn note_journaled(&mut self, page: usize, rows: u32, epoch: u64) -> bool {
        let Some(page) = self.pages.get_mut(page) else {
            return false;
        };
        if page.epoch != epoch {
            page.epoch = epoch;
            page.journaled = 0;
        }
        let is_news = rows & !page.journaled != 0;
        page.journaled |= rows;
        is_news
    }

    /// Returns whether the page was missing.
    #[inline]
    pub(super) fn add_page(&mut self, page: usize) -> bool {
        let is_missing = self.pages.get(page).is_none();
        if is_missing {
            self.pages.add(page);
        }
        is_missing
    }

    pub(super) fn remove_page(&mut self, page: usize) {
        self.pages.remove(page);
    }

    /// Lets go of the values of some rows of a page.
    pub(super) fn clear(&mut self, number: usize, rows: u32) {
        if let Some(page) = self.pages.get_mut(number) {
            for row in rows_in(number, rows) {
                page.put(row, Value::Nothing);
            }
        }
    }

    pub(super) fn weigh(&self, scales: &mut Scales) {
        scales.bytes += COLUMN_BYTES + POINTER_BYTES * self.pages.window_length() as u64;
        for page in self.pages.iter() {
            scales.bytes += COLUMN_PAGE_BYTES;
            for value in &page.values {
                scales.add(value);
            }
        }
    }
}

impl<'c> Cell<'c> {
    #[inline(always)]
    pub fn value(&self) -> &Value {
        &self.page.values[place_of(self.row)]
    }

    /// Returns the old value.
    #[inline(always)]
    pub fn put(self, value: Value) -> Value {
        self.page.put(self.row, value)
    }

    /// `put` for a number, which most often takes the place of another.
    #[inline(always)]
    pub fn put_whole(self, whole: i64) {
        let place = place_of(self.row);
        match (&mut self.page.values[place], i32::try_from(whole)) {
            (Value::Whole(old), Ok(small)) => {
                *old = whole;
                self.page.small[place] = small;
                self.page.others &= !bit_of(self.row);
            }
            _ => self.put_other_whole(whole),
        }
    }

    #[inline(always)]
    pub fn put_real(self, real: f64) {
        match &mut self.page.values[place_of(self.row)] {
            Value::Real(old) => *old = real,
            _ => self.put_other_real(real),
        }
    }

    /// Its list or record, to be changed in place.
    #[inline(always)]
    pub fn into_container(self) -> Option<&'c mut Value> {
        let value = &mut self.page.values[place_of(self.row)];
        value.summary().is_some().then_some(value)
    }

    #[inline(never)]
    fn put_other_whole(self, whole: i64) {
        self.put(Value::Whole(whole));
    }

    #[inline(never)]
    fn put_other_real(self, real: f64) {
        self.put(Value::Real(real));
    }
}

impl Page {
    #[inline(always)]
    fn put(&mut self, row: u32, value: Value) -> Value {
        let place = place_of(row);
        let small = value.as_whole().and_then(|whole| i32::try_from(whole).ok());
        self.small[place] = small.unwrap_or_default();
        self.others = self.others & !(1 << place) | u32::from(small.is_none()) << place;
        std::mem::replace(&mut self.values[place], value)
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
