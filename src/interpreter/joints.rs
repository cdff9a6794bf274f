//! What stands between the items of a list, as the phrase `SERIES` shows it.

use super::{Machine, phrasebook, translation};
use crate::base::writing::is_unspaced;
use crate::syntax::ast::Part;

#[derive(Clone, Default)]
pub(crate) struct Joints {
    between: String,
    /// It holds the word for "and" or "or".
    last: String,
}

/// What a sample has between its first two items, and on either side of the word.
type Sample<'a> = [&'a str; 3];

const SPACED: Sample = [", ", " ", " "];
const UNSPACED: Sample = ["、", "", ""];

impl Joints {
    /// With the word of a phrase, which is "and" or "or".
    pub fn of(machine: &Machine, phrase: &str) -> Joints {
        let word = phrasebook::first_line(machine, phrase).and_then(|line| line.as_plain());
        let word = word.unwrap_or_default();
        // A translation may go on with other words that a player can type for it.
        let listed = translation::translating(machine).and_then(|it| it.phrase_list(phrase));
        let word = listed.and_then(|words| words.first()).map_or(word, |it| it);
        let [between, before, after] = match sample(machine).unwrap_or(SPACED) {
            SPACED if word.starts_with(is_unspaced) => UNSPACED,
            given => given,
        };
        Joints {
            between: between.to_owned(),
            last: [before, word, after].concat(),
        }
    }

    /// What goes before one of so many items.
    pub fn before(&self, index: usize, count: usize) -> &str {
        match index {
            0 => "",
            // Those who write "a, b, and c" still write "a and b".
            1 if count == 2 => self.last.strip_prefix(',').unwrap_or(&self.last),
            _ if index + 1 == count => &self.last,
            _ => &self.between,
        }
    }

    /// "a, b and c".
    pub fn series(&self, items: &[String]) -> String {
        let mut text = String::new();
        for (index, item) in items.iter().enumerate() {
            text.extend([self.before(index, items.len()), item]);
        }
        text
    }

    /// "a, b, c".
    pub fn plain_list(&self, items: &[String]) -> String {
        items.join(&self.between)
    }
}

/// Reads "1, 2 <what> 3".
fn sample<'a>(machine: &Machine<'a>) -> Option<Sample<'a>> {
    let line = phrasebook::first_line(machine, "series")?;
    let [Part::Plain(start), Part::Value(_), Part::Plain(end)] = &line.parts[..] else {
        return None;
    };
    let (between, before) = start.strip_prefix('1')?.split_once('2')?;
    Some([between, before, end.strip_suffix('3')?])
}
