//! Numbered pages, most of which may be missing.
//!
//! The latest are found by position in a window, which is never much longer than there are pages.
//! Any that the window has left behind are found in a tree. So memory follows the pages that there
//! are, not the highest number.

use std::collections::BTreeMap;

pub(crate) const PAGE_ROWS: usize = 32;

/// How long a new window is, for each page that there is.
const PLACES_PER_PAGE: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Pages<Page> {
    /// The number of the first place in the window.
    first: usize,
    window: Vec<Option<Box<Page>>>,
    earlier: BTreeMap<usize, Box<Page>>,
    count: usize,
    /// How many have been added before the window since it was laid.
    strays: usize,
}

#[inline(always)]
pub(super) fn page_of(row: u32) -> usize {
    row as usize / PAGE_ROWS
}

#[inline(always)]
pub(super) fn place_of(row: u32) -> usize {
    row as usize % PAGE_ROWS
}

/// A row's bit in a word that stands for its page.
#[inline(always)]
pub(super) fn bit_of(row: u32) -> u32 {
    1 << place_of(row)
}

/// The rows of a page whose bits are set, lowest first.
#[inline]
pub(super) fn rows_in(page: usize, mut bits: u32) -> impl Iterator<Item = u32> {
    let start = (page * PAGE_ROWS) as u32;
    (0..bits.count_ones()).map(move |_| {
        let row = start + bits.trailing_zeros();
        bits &= bits - 1;
        row
    })
}

impl<Page: Default> Pages<Page> {
    #[inline(always)]
    pub fn get(&self, number: usize) -> Option<&Page> {
        match self.window.get(number.wrapping_sub(self.first)) {
            Some(place) => place.as_deref(),
            None => find(&self.earlier, number),
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, number: usize) -> Option<&mut Page> {
        match self.window.get_mut(number.wrapping_sub(self.first)) {
            Some(place) => place.as_deref_mut(),
            None => find_mut(&mut self.earlier, number),
        }
    }

    /// Adds an empty page, which must be missing.
    pub fn add(&mut self, number: usize) {
        self.count += 1;
        let place = number.checked_sub(self.first);
        if let Some(place) = place.filter(|&place| place < self.longest_window()) {
            if self.window.len() <= place {
                self.window.resize_with(place + 1, || None);
            }
            self.window[place] = Some(Box::default());
            return;
        }
        self.earlier.insert(number, Box::default());
        self.strays += 1;
        if place.is_some() || self.strays > self.count / 2 {
            self.lay_window();
        }
    }

    pub fn remove(&mut self, number: usize) -> Option<Box<Page>> {
        let page = match self.window.get_mut(number.wrapping_sub(self.first)) {
            Some(place) => place.take(),
            None => self.earlier.remove(&number),
        }?;
        self.count -= 1;
        if self.window.len() > 2 * self.longest_window() {
            self.lay_window();
        }
        Some(page)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Page> {
        let in_window = self.window.iter().flatten();
        self.earlier.values().chain(in_window).map(|page| &**page)
    }

    pub fn window_length(&self) -> usize {
        self.window.len()
    }

    /// A window may grow to twice its length, so that laying one is rare.
    fn longest_window(&self) -> usize {
        2 * PLACES_PER_PAGE * self.count
    }

    /// Makes a new window, which ends at the last page.
    #[cold]
    fn lay_window(&mut self) {
        for (place, page) in std::mem::take(&mut self.window).into_iter().enumerate() {
            if let Some(page) = page {
                self.earlier.insert(self.first + place, page);
            }
        }
        let end = self
            .earlier
            .last_key_value()
            .map_or(0, |(last, _)| last + 1);
        self.first = end.saturating_sub(PLACES_PER_PAGE * self.count);
        self.window.resize_with(end - self.first, || None);
        for (number, page) in self.earlier.split_off(&self.first) {
            self.window[number - self.first] = Some(page);
        }
        if self.earlier.is_empty() {
            // An emptied tree still holds a node.
            self.earlier = BTreeMap::new();
        }
        self.strays = 0;
    }
}

#[cold]
#[inline(never)]
fn find<Page>(pages: &BTreeMap<usize, Box<Page>>, number: usize) -> Option<&Page> {
    pages.get(&number).map(|page| &**page)
}

#[cold]
#[inline(never)]
fn find_mut<Page>(pages: &mut BTreeMap<usize, Box<Page>>, number: usize) -> Option<&mut Page> {
    pages.get_mut(&number).map(|page| &mut **page)
}
