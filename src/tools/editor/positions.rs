//! Places as editors count them, which is in the text as it was typed.

use serde::Deserialize;

use super::Analysis;
use crate::base::{FileId, Place, Span};

/// From 0, and along a line in UTF-16 units. A byte-order mark does not count.
#[derive(Clone, Copy, Default, Deserialize)]
pub(crate) struct Position {
    pub line: usize,
    pub character: usize,
}

impl Analysis {
    /// The empty span at a position. One beyond the end of its line or file is at that end.
    pub fn point(&self, file: FileId, position: Position) -> Span {
        let (start, line) = numbered_line(self.typed_text(file), position.line);
        let mut units = 0;
        let passed = line.char_indices().find(|(_, letter)| {
            units += letter.len_utf16();
            units > position.character
        });
        let at = start + passed.map_or(line.len(), |(at, _)| at);
        let at = self
            .typed
            .get(&file)
            .map_or(at, |typed| typed.plain_offset(at));
        let at = self.trees.sources.file(file).floor_char_boundary(at);
        file.span(at..at)
    }

    pub fn ends(&self, span: Span) -> [Position; 2] {
        let text = self.typed_text(span.file);
        [span.start, span.end].map(|at| {
            let (number, _) = self.trees.sources.line(Span {
                start: at,
                end: at,
                ..span
            });
            let before = &text[..self.typed_offset(span.file, at)];
            let in_line = before.rsplit('\n').next().unwrap_or_default();
            Position {
                line: number - 1,
                character: in_line.encode_utf16().count(),
            }
        })
    }

    /// What a diagnostic marks.
    pub fn marked(&self, place: &Place) -> Option<Span> {
        let file = self.file(&place.file)?;
        let (start, line) = numbered_line(self.trees.sources.file(file), place.line - 1);
        let offset = |letters| {
            start
                + line
                    .char_indices()
                    .nth(letters)
                    .map_or(line.len(), |(at, _)| at)
        };
        Some(file.span(
            offset(place.column - 1)
                ..offset(place.column - 1 + place.marked_text().chars().count()),
        ))
    }

    /// The text of the line on which a span starts, and where that line starts.
    pub(super) fn line_of(&self, span: Span) -> (usize, &str) {
        let (_, line) = self.trees.sources.line(span);
        (line.start, &self.trees.sources.file(span.file)[line])
    }

    pub(super) fn typed_text(&self, file: FileId) -> &str {
        self.typed
            .get(&file)
            .map_or(self.trees.sources.file(file), |typed| &typed.text)
    }

    /// Where an end of a span is in `typed_text`.
    pub(super) fn typed_offset(&self, file: FileId, at: u32) -> usize {
        let at = self
            .typed
            .get(&file)
            .map_or(at as usize, |typed| typed.typed_offset(at as usize));
        self.typed_text(file).floor_char_boundary(at)
    }
}

fn numbered_line(text: &str, number: usize) -> (usize, &str) {
    let start: usize = text.split_inclusive('\n').take(number).map(str::len).sum();
    (start, text[start..].lines().next().unwrap_or_default())
}
