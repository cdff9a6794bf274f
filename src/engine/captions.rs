//! The words that stand around a question or a speech when it is shown as plain text.

#![cfg(feature = "tools")]

use super::Playthrough;
use crate::base::Value;
use crate::interpreter::About;
use crate::interpreter::joints::Joints;
use crate::interpreter::phrasebook;

/// Stand where a phrase has `what` and `count`.
const MARKS: [char; 2] = ['\u{1}', '\u{2}'];

/// Phrases of the phrasebook, in the reader's language.
#[derive(Clone, Default)]
pub(crate) struct Captions {
    pub yes_or_no: Caption,
    pub name_default: Caption,
    pub number_range: Caption,
    pub locked: Caption,
    pub advises: Caption,
    pub speaker: Caption,
    pub the_end: String,
    pub or: Joints,
    pub yes: String,
    pub no: String,
}

#[derive(Clone, Default)]
pub(crate) struct Caption(String);

impl Caption {
    /// Adds it to a line, with its `what` and its `count`.
    pub fn after(&self, line: &str, values: [&str; 2]) -> String {
        format!("{line} {}", self.with(values))
    }

    pub fn with(&self, values: [&str; 2]) -> String {
        let mut text = String::new();
        for c in self.0.chars() {
            match MARKS.iter().position(|&mark| mark == c) {
                Some(position) => text.push_str(values[position]),
                None => text.push(c),
            }
        }
        text
    }
}

impl Playthrough {
    pub(crate) fn captions(&mut self) -> Captions {
        let captions = self.inspect_for_reader(|machine| {
            let [what, count] = MARKS.map(|mark| Value::from(mark.to_string()));
            let about = About {
                count,
                ..About::what(what)
            };
            let [yes, no] = [
                phrasebook::phrase_list(machine, "yes_words"),
                phrasebook::phrase_list(machine, "no_words"),
            ]
            .map(|words| {
                words
                    .first()
                    .map_or_else(String::new, |word| (*word).to_owned())
            });
            Ok(Captions {
                yes_or_no: Caption(phrasebook::phrase(machine, "yes_or_no", about.clone())?),
                name_default: Caption(phrasebook::phrase(machine, "name_default", about.clone())?),
                number_range: Caption(phrasebook::phrase(machine, "number_range", about.clone())?),
                locked: Caption(phrasebook::phrase(machine, "locked", about.clone())?),
                advises: Caption(phrasebook::phrase(machine, "advises", about.clone())?),
                speaker: Caption(phrasebook::phrase(machine, "speaker", about.clone())?),
                the_end: phrasebook::phrase(machine, "the_end", about)?,
                or: Joints::of(machine, "or"),
                yes,
                no,
            })
        });
        captions.unwrap_or_default()
    }
}
