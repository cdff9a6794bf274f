//! Where everything in a script stands, the comments included, which the tree leaves out.
//!
//! Every byte that is not blank lies in a piece, in prose or in a comment, so the file can be
//! written out again from its layout. Each list is in the order of the file, and what belongs to a
//! line is what starts within it. One list for the file spares an allocation for each line.

#[cfg(test)]
mod tests;

use super::scan::ScannedLine;
use crate::base::{FileId, Span};

#[derive(Clone, Default)]
pub(crate) struct Layout {
    /// With their line ends. A line runs on while a bracket is open. They stop short of the end of
    /// a file that has too many errors to be read through.
    pub(super) lines: Vec<Span>,
    /// Statements, heads, guards and braces, which may hold strings, prose and comments. The code
    /// of a line that does not parse is one piece.
    pub(super) pieces: Vec<Span>,
    /// Those in code, with their quotes. One that is never closed ends with its line.
    pub(super) strings: Vec<Span>,
    /// From the colon or the adviser's `]`. Advice takes in its last brackets.
    pub(super) prose: Vec<Span>,
    pub(super) comments: Vec<Span>,
}

impl Layout {
    pub(super) fn add(
        &mut self,
        file: FileId,
        line: &ScannedLine,
        pieces: impl IntoIterator<Item = Span>,
    ) {
        self.lines.push(file.span(line.start..line.next));
        for piece in pieces {
            // All that is salvaged of a faulty line has one span.
            if self.pieces.last() != Some(&piece) {
                self.pieces.push(piece);
            }
        }
        let code_end = line.start + line.code.len();
        let last_part = line.recommends.as_ref().or(line.prose.as_ref());
        let prose = last_part.map(|last| code_end..last.end);
        let lists = [
            (&mut self.strings, line.strings.as_slice()),
            (&mut self.prose, prose.as_slice()),
            (&mut self.comments, line.comments.as_slice()),
        ];
        for (list, ranges) in lists {
            for range in ranges {
                // After a bracket that never closes, the scanner has looked into later lines.
                if range.end <= line.next {
                    list.push(file.span(range.clone()));
                }
            }
        }
    }
}

#[cfg(feature = "tools")]
impl Layout {
    pub(super) fn reaches(&self, at: usize) -> bool {
        covers(&self.lines, at)
    }

    /// The line in which a span starts.
    pub fn line_at(&self, span: Span) -> Option<Span> {
        last_before(&self.lines, span.start as usize + 1)
    }

    /// The piece in which a span starts.
    pub fn piece_at(&self, span: Span) -> Option<Span> {
        last_before(&self.pieces, span.start as usize + 1)
    }

    /// The first piece that starts at the end of a span, or later.
    pub fn piece_after(&self, span: Span) -> Option<Span> {
        let count = self.pieces.partition_point(|piece| piece.start < span.end);
        self.pieces.get(count).copied()
    }

    pub(super) fn is_code(&self, at: usize) -> bool {
        covers(&self.pieces, at)
            && !covers(&self.strings, at)
            && !covers(&self.prose, at)
            && !covers(&self.comments, at)
    }
}

/// Of one of a layout's lists, the last span that starts before a position.
#[cfg(feature = "tools")]
pub(super) fn last_before(spans: &[Span], at: usize) -> Option<Span> {
    let count = spans.partition_point(|span| span.range().start < at);
    spans[..count].last().copied()
}

#[cfg(feature = "tools")]
fn covers(spans: &[Span], at: usize) -> bool {
    last_before(spans, at + 1).is_some_and(|span| span.range().contains(&at))
}
