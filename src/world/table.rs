//! The entities of one kind: a row for each, and a column for each property.
//!
//! A row is living, then destroyed but kept while undo could bring it back, and then freed. Its
//! number is not used again, so that no other entity is ever taken for it. A page goes when all its
//! rows have been freed.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::memory::{COLUMN_PAGE_BYTES, POINTER_BYTES, ROW_BYTES, Scales, TABLE_BYTES};
use super::pages::{Pages, bit_of, page_of, place_of, rows_in};
use super::{Column, Id, World};
use crate::base::{List, Map, Name, Names, Text, Value, WholeTest};

#[derive(Clone, Default)]
pub(crate) struct Table {
    pages: Pages<Page>,
    /// The pages that have a living row.
    living_pages: BTreeSet<usize>,
    next_row: u32,
    pub(super) columns: Map<Name, Column>,
    /// The living, if they have been listed since the last was destroyed.
    pub(super) all: Option<Arc<List>>,
    /// How often an entity has come or gone.
    pub(super) lives: u64,
    /// Whether the world keeps an index of any of the columns.
    pub(super) is_indexed: bool,
    /// The rows from this one on were made in `fresh_epoch` of the journal.
    first_fresh: u32,
    fresh_epoch: u64,
}

#[derive(Clone, Default)]
struct Page {
    /// One bit for each row.
    living: u32,
    /// One bit for each row that has not been freed.
    kept: u32,
    rows: Vec<Row>,
    /// The positions of the columns that have this page, in order.
    columns: Vec<u32>,
}

#[derive(Clone)]
struct Row {
    id: Id,
    /// A generated id as text, once it has been the key of a record.
    key: OnceLock<Text>,
}

/// What a freed row gives for its id. No entity has it.
const NO_ID: Id = Id::Generated(0);

impl Row {
    fn new(id: Id) -> Row {
        Row {
            id,
            key: OnceLock::new(),
        }
    }
}

impl Table {
    #[inline(always)]
    pub(super) fn is_alive(&self, row: u32) -> bool {
        let page = self.pages.get(page_of(row));
        page.is_some_and(|page| page.living & bit_of(row) != 0)
    }

    #[inline]
    pub(super) fn is_kept(&self, row: u32) -> bool {
        let page = self.pages.get(page_of(row));
        page.is_some_and(|page| page.kept & bit_of(row) != 0)
    }

    /// Whether the row was made since the last mark, so that going back removes it whatever it
    /// holds.
    #[inline]
    pub(super) fn is_fresh(&self, row: u32, epoch: u64) -> bool {
        self.fresh_epoch == epoch && row >= self.first_fresh
    }

    pub(super) fn id(&self, row: u32) -> Id {
        self.row(row).map_or(NO_ID, |row| row.id)
    }

    #[inline]
    pub(super) fn id_as_key<'t>(
        &'t self,
        row: u32,
        kind: Name,
        names: &'t Names,
    ) -> Option<&'t Text> {
        let row = self.row(row)?;
        Some(match row.id {
            Id::Named(name) => names.text(name),
            Id::Generated(serial) => row
                .key
                .get_or_init(|| format!("{}-{serial}", names.text(kind).folded()).into()),
        })
    }

    /// How many rows there have been.
    pub(super) fn rows_made(&self) -> u32 {
        self.next_row
    }

    pub(super) fn living_rows(&self) -> impl Iterator<Item = u32> {
        self.living_by_page()
            .flat_map(|(page, rows)| rows_in(page, rows))
    }

    pub(super) fn living_rows_from(&self, first: u32) -> impl Iterator<Item = u32> {
        let pages = self.living_pages.range(page_of(first)..);
        pages
            .flat_map(|&page| rows_in(page, self.living_in(page)))
            .filter(move |&row| row >= first)
    }

    pub(super) fn count_living(&self) -> usize {
        let counts = self.living_by_page().map(|(_, rows)| rows.count_ones());
        counts.sum::<u32>() as usize
    }

    /// The living rows that pass every test. `None` if one holds what is not a small whole number.
    pub(super) fn living_rows_where(&self, tests: &[(&Column, WholeTest)]) -> Option<Vec<u32>> {
        let mut passing = Vec::new();
        for (page, mut rows) in self.living_by_page() {
            for (column, test) in tests {
                rows = column.narrow(*test, page, rows)?;
            }
            passing.extend(rows_in(page, rows));
        }
        Some(passing)
    }

    /// What a row holds, in the order of the columns. Only the columns that have its page are
    /// looked at.
    pub(super) fn values(&self, row: u32) -> impl Iterator<Item = (Name, &Value)> {
        let page = self.pages.get(page_of(row));
        let positions = page.map_or(&[][..], |page| &page.columns);
        positions
            .iter()
            .filter_map(|&position| self.columns.get_index(position as usize))
            .map(move |(name, column)| (*name, column.get(row)))
            .filter(|(_, value)| !value.is_nothing())
    }

    /// Returns whether the next row is the first of this epoch.
    pub(super) fn enter_epoch(&mut self, epoch: u64) -> bool {
        let is_first = self.fresh_epoch != epoch;
        if is_first {
            self.fresh_epoch = epoch;
            self.first_fresh = self.next_row;
        }
        is_first
    }

    /// Adds a living row.
    pub(super) fn push(&mut self, id: Id) -> u32 {
        let row = self.next_row;
        self.next_row = row.saturating_add(1);
        if self.pages.get(page_of(row)).is_none() {
            self.pages.add(page_of(row));
        }
        if let Some(page) = self.pages.get_mut(page_of(row)) {
            // After an undo the page may have more rows than this, or have been freed and have
            // none.
            page.rows.resize(place_of(row), Row::new(NO_ID));
            page.rows.push(Row::new(id));
            page.kept |= bit_of(row);
        }
        self.set_alive(row, true);
        row
    }

    #[inline]
    pub(super) fn set_alive(&mut self, row: u32, is_alive: bool) {
        let Some(page) = self.pages.get_mut(page_of(row)) else {
            return;
        };
        self.lives += 1;
        if is_alive {
            if page.living == 0 {
                self.living_pages.insert(page_of(row));
            }
            page.living |= bit_of(row);
        } else {
            page.living &= !bit_of(row);
            if page.living == 0 {
                self.living_pages.remove(&page_of(row));
            }
        }
    }

    /// A property's column, with a page for the row. `None` if the row has been freed. Adds what
    /// that took to `grown`.
    #[inline]
    pub(super) fn column_for(
        &mut self,
        row: u32,
        property: Name,
        grown: &mut u64,
    ) -> Option<&mut Column> {
        let entry = self.columns.entry(property);
        let position = entry.index() as u32;
        let column = entry.or_default();
        let page = self.pages.get_mut(page_of(row))?;
        if page.kept & bit_of(row) == 0 {
            return None;
        }
        if column.add_page(page_of(row)) {
            let place = page.columns.partition_point(|&other| other < position);
            page.columns.insert(place, position);
            self.is_indexed |= World::is_indexed(property);
            *grown += COLUMN_PAGE_BYTES;
        }
        Some(column)
    }

    /// Frees a destroyed row.
    pub(super) fn free(&mut self, row: u32) {
        self.free_in(page_of(row), bit_of(row));
    }

    /// Takes back the rows from one on, none of which is living.
    pub(super) fn truncate(&mut self, first: u32) {
        let last_page = page_of(self.next_row);
        self.next_row = first;
        self.lives += 1;
        self.free_in(page_of(first), u32::MAX << place_of(first));
        for page in page_of(first) + 1..=last_page {
            self.free_in(page, u32::MAX);
        }
    }

    pub(super) fn weigh(&self, scales: &mut Scales) {
        scales.bytes += TABLE_BYTES + POINTER_BYTES * self.pages.window_length() as u64;
        for page in self.pages.iter() {
            scales.bytes += ROW_BYTES * page.rows.len() as u64;
            for key in page.rows.iter().filter_map(|row| row.key.get()) {
                scales.add_text(key);
            }
        }
        for column in self.columns.values() {
            column.weigh(scales);
        }
    }

    fn free_in(&mut self, number: usize, rows: u32) {
        let Some(page) = self.pages.get_mut(number) else {
            return;
        };
        let freed = page.kept & rows;
        page.kept &= !rows;
        // The page that the next row goes in would only be made again.
        let is_wanted = page.kept != 0 || number == page_of(self.next_row);
        for &position in &page.columns {
            let column = &mut self.columns[position as usize];
            if is_wanted {
                column.clear(number, freed);
            } else {
                column.remove_page(number);
            }
        }
        if !is_wanted {
            self.pages.remove(number);
        }
    }

    #[inline]
    fn row(&self, row: u32) -> Option<&Row> {
        self.pages.get(page_of(row))?.rows.get(place_of(row))
    }

    fn living_by_page(&self) -> impl Iterator<Item = (usize, u32)> {
        let pages = self.living_pages.iter();
        pages.map(|&page| (page, self.living_in(page)))
    }

    fn living_in(&self, page: usize) -> u32 {
        self.pages.get(page).map_or(0, |page| page.living)
    }
}
