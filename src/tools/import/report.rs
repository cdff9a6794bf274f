//! Tells what was converted, what is suggested and what was not understood.

use std::collections::{BTreeMap, BTreeSet};

use super::Notes;
use super::areas::{ImportedAreas, Place};
use crate::base::{Map, Set, Text, counted, excerpt, series};
use crate::tools::table::table;

const HEADINGS: [&str; 6] = ["Area", "Locations", "Exits", "Props", "Scenery", "Caps"];
const MOST_LINES_FOR_A_CALL: usize = 3;

#[derive(Default)]
pub(super) struct Report {
    /// By area, and then by column.
    added: Map<String, [usize; HEADINGS.len()]>,
    pub has_added: bool,
    pub removed: usize,
    pub renamed: Vec<String>,
    pub start: Option<String>,
    suggestions: Vec<String>,
    lacking: Vec<String>,
    pub notes: Notes,
}

impl Report {
    pub const LOCATIONS: usize = 1;
    pub const EXITS: usize = 2;
    pub const PROPS: usize = 3;
    pub const SCENERY: usize = 4;
    pub const CAPS: usize = 5;

    pub fn of(survey: &ImportedAreas) -> Report {
        Report {
            notes: survey.notes.clone(),
            ..Report::default()
        }
    }

    pub fn count(&mut self, area: &str, column: usize) {
        self.added.entry(area.to_owned()).or_default()[column] += 1;
        self.has_added = true;
    }

    pub fn suggest(&mut self, location: &str, types: Set<&Text>) {
        self.suggestions
            .extend((!types.is_empty()).then(|| format!("{location}: {}", series(types, "and"))));
    }

    pub fn check(&mut self, location: &str, place: &Place, has_exits: bool) {
        let is_blank = |text: &Option<String>| text.as_ref().is_none_or(String::is_empty);
        let parts = [
            ("no name", is_blank(&place.room.short)),
            ("no description", is_blank(&place.room.long)),
            ("no exit", !has_exits),
        ];
        let lacks = parts.iter().filter(|(_, is_lacking)| *is_lacking);
        let lacks = series(lacks.map(|(lack, _)| lack), "and");
        if !lacks.is_empty() {
            let file = &place.file;
            self.lacking.push(format!("{location} ({file}): {lacks}"));
        }
    }

    pub fn text(&self, survey: &ImportedAreas) -> String {
        let rooms = counted(survey.places.len(), "room");
        let mut parts = vec![match self.has_added {
            true => format!("Converted {rooms}."),
            false => format!("Read {rooms}, and found nothing new."),
        }];
        let row = |(area, counts): (&String, &[usize; 6])| {
            std::array::from_fn(|nth| {
                if nth == 0 {
                    area.clone()
                } else {
                    counts[nth].to_string()
                }
            })
        };
        parts.extend((!self.added.is_empty()).then(|| table(HEADINGS, self.added.iter().map(row))));
        parts.extend(
            self.start
                .as_ref()
                .map(|start| format!("The player starts at {start}.")),
        );
        parts.extend((self.removed > 0).then(|| {
            format!(
                "Removed by hand, and not added again: {}.",
                counted(self.removed, "location")
            )
        }));
        let notes = self
            .notes
            .0
            .iter()
            .map(|(at, text)| format!("{at}: {text}"))
            .collect();
        let lists = [
            ("Numbered", &self.renamed),
            (
                "Suggested props, which a description mentions",
                &self.suggestions,
            ),
            ("Rooms that lack something", &self.lacking),
            ("Passed over, as no rooms", &survey.no_rooms),
            ("Calls that are not imported", &calls(survey)),
            ("Not understood", &notes),
        ];
        for (heading, lines) in lists.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            parts.push(lines.iter().fold(format!("{heading}:"), |list, line| {
                list + "\n  " + &line.replace('\n', " ")
            }));
        }
        parts.join("\n\n") + "\n"
    }
}

fn calls(survey: &ImportedAreas) -> Vec<String> {
    let mut places = BTreeMap::<&str, BTreeSet<_>>::new();
    for (name, at) in survey
        .places
        .iter()
        .flat_map(|place| &place.room.passed_over)
    {
        places.entry(name).or_default().insert(at);
    }
    let line = |(name, lines): (&str, BTreeSet<&super::LpcLine>)| {
        let more = lines
            .len()
            .checked_sub(MOST_LINES_FOR_A_CALL)
            .filter(|&more| more > 0)
            .map(|more| format!("{more} more"));
        format!(
            "{}: {}",
            excerpt(name),
            series(
                lines
                    .iter()
                    .take(MOST_LINES_FOR_A_CALL)
                    .map(ToString::to_string)
                    .chain(more),
                "and"
            )
        )
    };
    places.into_iter().map(line).collect()
}
