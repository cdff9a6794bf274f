//! Places as editors count them.

use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::base::{FileId, Place, Span};

/// From 0, and along a line in UTF-16 units. A byte-order mark does not count.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Position {
    pub line: usize,
    pub character: usize,
}

impl Analysis {
    /// The empty span at a position. One beyond the end of its line or file is at that end.
    pub fn point(&self, file: FileId, position: Position) -> Span {
        let (start, line) = self.numbered_line(file, position.line);
        let mut units = 0;
        let passed = line.char_indices().find(|(_, letter)| {
            units += letter.len_utf16();
            units > position.character
        });
        let at = start + passed.map_or(line.len(), |(at, _)| at);
        file.span(at..at)
    }

    pub fn ends(&self, span: Span) -> [Position; 2] {
        let (sources, text) = (&self.trees.sources, self.trees.sources.file(span.file));
        [span.start, span.end].map(|at| {
            let at = text.floor_char_boundary(at as usize);
            let (number, line) = sources.line(span.file.span(at..at));
            Position { line: number - 1, character: text[line.start..at].encode_utf16().count() }
        })
    }

    /// What a diagnostic marks.
    pub fn marked(&self, place: &Place) -> Option<Span> {
        let file = self.file(&place.file)?;
        let (start, line) = self.numbered_line(file, place.line - 1);
        let offset = |letters| start + line.char_indices().nth(letters).map_or(line.len(), |(at, _)| at);
        Some(file.span(offset(place.column - 1)..offset(place.column - 1 + place.marked_text().chars().count())))
    }

    /// The text of the line on which a span starts, and where that line starts.
    pub(super) fn line_of(&self, span: Span) -> (usize, &str) {
        let (_, line) = self.trees.sources.line(span);
        (line.start, &self.trees.sources.file(span.file)[line])
    }

    fn numbered_line(&self, file: FileId, number: usize) -> (usize, &str) {
        let text = self.trees.sources.file(file);
        let start: usize = text.split_inclusive('\n').take(number).map(str::len).sum();
        (start, text[start..].lines().next().unwrap_or_default())
    }
}
