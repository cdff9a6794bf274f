//! How many lines and words a game has, by file and by speaker.

use super::rows::rows;
use crate::base::{Map, Text, counted};
use crate::engine::Game;
use crate::tools::table::table;

const NOBODY: &str = "(no speaker)";

#[derive(Clone, Copy, Default)]
struct Tally {
    lines: usize,
    words: usize,
}

pub(crate) fn count(game: &Game) -> String {
    let mut by_file = Map::<&str, Tally>::default();
    let mut by_speaker = Map::<Text, Tally>::default();
    let mut all = Tally::default();
    for row in rows(game) {
        let words = words_in(&row.bare);
        let path = game.program().sources.path(row.span.file);
        let speaker = match row.speaker.as_str() {
            "" => NOBODY,
            name => name,
        };
        by_file.entry(path).or_default().add(words);
        by_speaker.entry(speaker.into()).or_default().add(words);
        all.add(words);
    }
    by_speaker.sort_by(|_, first, _, second| second.words.cmp(&first.words));
    let files = by_file.iter().map(|(path, tally)| tally.cells(path));
    let speakers = by_speaker.iter().map(|(name, tally)| tally.cells(name));
    format!(
        "{}\n\n{}\n\nIn all: {} in {}.\n",
        table(["File", "Words", "Lines"], files),
        table(["Speaker", "Words", "Lines"], speakers),
        counted(all.words, "word"),
        counted(all.lines, "line"),
    )
}

impl Tally {
    fn add(&mut self, words: usize) {
        self.lines += 1;
        self.words += words;
    }

    fn cells(self, name: &str) -> [String; 3] {
        [
            name.to_owned(),
            self.words.to_string(),
            self.lines.to_string(),
        ]
    }
}

fn words_in(text: &str) -> usize {
    text.split(|c: char| c.is_whitespace() || matches!(c, '—' | '…'))
        .filter(|word| word.contains(char::is_alphanumeric))
        .count()
}
