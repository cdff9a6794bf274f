//! Finds near names among many, at a cost that does not grow with the square of a game's size.

use std::cell::Cell;

use crate::base::{Fault, Text, excerpt, nearest};

/// Shorter words are too often one letter apart by chance.
pub(super) const SHORTEST_SLIP: usize = 5;
/// After so many searches, or so many words compared in full, nothing more is found.
const MOST_SEARCHES: usize = 1000;
const MOST_COMPARISONS: usize = 50_000;

pub(super) struct Dictionary<'w> {
    /// Each with the set of its letters, by which most are ruled out at once.
    words: Vec<(u32, &'w Text)>,
    searches: Cell<usize>,
    comparisons: Cell<usize>,
}

impl<'w> Dictionary<'w> {
    pub fn of(words: impl IntoIterator<Item = &'w Text>) -> Dictionary<'w> {
        let words = words
            .into_iter()
            .map(|word| (letters(word), word))
            .collect();
        Dictionary {
            words,
            searches: Cell::new(0),
            comparisons: Cell::new(0),
        }
    }

    /// `raid1` is no slip for `raid2`.
    pub fn near(&self, typed: &Text) -> Option<&'w Text> {
        self.searches.update(|searches| searches + 1);
        if self.searches.get() > MOST_SEARCHES || self.comparisons.get() > MOST_COMPARISONS {
            return None;
        }
        let own = letters(typed);
        let most_changed = 2 * (typed.len() as u32 / 3).clamp(1, 3);
        let likely = self
            .words
            .iter()
            .filter(|(other, _)| (own ^ other).count_ones() <= most_changed)
            .map(|(_, word)| *word);
        let likely = likely.inspect(|_| self.comparisons.update(|comparisons| comparisons + 1));
        nearest(
            typed,
            likely.filter(|word| !without_digits(word).eq(without_digits(typed))),
        )
    }
}

/// Gives a fault a near name as its hint, if there is one.
pub(super) fn suggesting(fault: Fault, near: Option<&Text>) -> Fault {
    near.into_iter().fold(fault, |fault, near| {
        fault.hint(format!("did you mean `{}`?", excerpt(near)))
    })
}

/// A short word counts only if its letters are the other's, out of order.
pub(super) fn is_likely_slip(typed: &Text, meant: &Text) -> bool {
    typed.len() >= SHORTEST_SLIP
        || (typed.len() == SHORTEST_SLIP - 1 && letters(typed) == letters(meant))
}

fn letters(word: &Text) -> u32 {
    word.folded()
        .chars()
        .fold(0, |set, letter| set | 1 << (letter as u32 % 32))
}

fn without_digits(word: &Text) -> impl Iterator<Item = char> {
    word.folded()
        .chars()
        .filter(|letter| !letter.is_ascii_digit())
}
