//! What kind of text stands at a place in one line, for an editor. The line need not parse.
#![cfg(feature = "tools")]

use std::borrow::Cow;
use std::ops::Range;

use super::characters::{
    is_one_of, is_space, is_word_char, opens_placeholder, skip_spaces, split_word,
};
use super::keywords::is_reserved;
use super::layout::{Layout, last_before};
use super::scan::{self, Expecting, ScannedLine};
use crate::base::{FileId, Limits, Span};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Region {
    Code,
    /// The part of a placeholder that may be an expression.
    Placeholder,
    /// The words of a string, which start at this offset.
    Quoted(usize),
    /// Prose or a comment.
    Plain,
}

pub(crate) struct Regions<'a> {
    line: &'a str,
    layout: Cow<'a, Layout>,
    /// Where the line starts in the layout. All other offsets are within the line.
    line_start: usize,
    prose_start: Option<usize>,
}

impl<'a> Regions<'a> {
    pub fn in_script(line: &'a str, line_start: usize, layout: &'a Layout) -> Regions<'a> {
        let mut regions = if layout.reaches(line_start) {
            Regions::new(line, line_start, Cow::Borrowed(layout))
        } else {
            Regions::alone(line, Expecting::Anything)
        };
        if regions.prose_start.is_none() {
            regions.prose_start = unfinished_advice(&regions);
        }
        regions
    }

    /// A catalogue is not read by lines, so it has no layout.
    pub fn in_catalogue(line: &'a str) -> Regions<'a> {
        Regions::alone(line, Expecting::Action)
    }

    fn alone(line: &'a str, expecting: Expecting) -> Regions<'a> {
        let file = FileId::default();
        let scanned = scan_alone(line, expecting);
        let mut layout = Layout::default();
        layout.add(file, &scanned, [file.span(0..scanned.code.len())]);
        Regions::new(line, 0, Cow::Owned(layout))
    }

    fn new(line: &'a str, line_start: usize, layout: Cow<'a, Layout>) -> Regions<'a> {
        let mut regions = Regions {
            line,
            layout,
            line_start,
            prose_start: None,
        };
        // Empty prose starts at the very end of its line.
        let prose = regions.last_before(&regions.layout.prose, line.len() + 1);
        regions.prose_start = prose.map(|prose| prose.start);
        regions
    }

    /// What would be typed at an offset.
    pub fn at(&self, offset: usize) -> Region {
        if let Some(start) = self.prose_start.filter(|&start| start <= offset) {
            return self.in_words(start..offset, Region::Plain);
        }
        if self.last_before(&self.layout.comments, offset).is_some() {
            return Region::Plain;
        }
        if let Some(string) = self.last_before(&self.layout.strings, offset)
            && (offset < string.end || self.is_left_open(&string))
        {
            let start = self.line.ceil_char_boundary(string.start + 1);
            return self.in_words(start..offset, Region::Quoted(start));
        }
        Region::Code
    }

    fn in_words(&self, typed: Range<usize>, otherwise: Region) -> Region {
        if self.line.get(typed).is_some_and(is_in_placeholder) {
            Region::Placeholder
        } else {
            otherwise
        }
    }

    fn is_left_open(&self, string: &Range<usize>) -> bool {
        let has_last_quote = string.len() > 1 && self.line.ends_with(['"', '”', '“']);
        string.end == self.line.len() && !has_last_quote
    }

    /// The last of some spans that starts on this line before an offset.
    fn last_before(&self, spans: &[Span], offset: usize) -> Option<Range<usize>> {
        let found = last_before(spans, self.line_start + offset)?.range();
        let start = found.start.checked_sub(self.line_start)?;
        Some(start..start + found.len())
    }

    /// The offsets of a sign, outside strings and comments.
    fn in_code(&self, sign: char) -> impl Iterator<Item = usize> {
        self.line
            .match_indices(sign)
            .map(|(at, _)| at)
            .filter(|at| self.layout.is_code(self.line_start + at))
    }
}

/// The line up to its prose, byte for byte, with comments blank and strings as `"__"`.
pub(crate) fn masked_catalogue_line(line: &str) -> String {
    scan_alone(line, Expecting::Action).code
}

fn scan_alone(line: &str, expecting: Expecting) -> ScannedLine {
    scan::line(FileId::default(), line, 0, &Limits::default(), expecting)
}

/// Advice that has no `[N]` yet is known by `[Default]`, or by words that no statement starts with.
fn unfinished_advice(regions: &Regions) -> Option<usize> {
    let close = regions.in_code(']').next()?;
    let who = skip_spaces(&regions.line[..close]).strip_prefix('[')?;
    let start = close + 1;
    let (first, rest) = split_word(skip_spaces(&regions.line[start..]));
    let is_statement = is_reserved(first)
        || first.eq_ignore_ascii_case("if")
        || regions.in_code('=').any(|at| at >= start);
    let goes_on_as_prose = rest.starts_with([',', '\'', '’'])
        || (rest.starts_with(' ')
            && skip_spaces(rest)
                .chars()
                .next()
                .is_none_or(|next| next == '<' || is_word_char(next)));
    let is_prose = if first.is_empty() {
        rest.starts_with('<')
    } else {
        goes_on_as_prose && !is_statement
    };
    (is_prose || is_one_of(who.trim_matches(is_space), &["default"])).then_some(start)
}

/// Whether prose that ends so is in a placeholder, ahead of any sign that makes the rest of it
/// words.
fn is_in_placeholder(prose: &str) -> bool {
    let mut parentheses = None::<usize>;
    let mut letters = prose.char_indices();
    while let Some((at, letter)) = letters.next() {
        match (letter, parentheses) {
            ('\\', _) => drop(letters.next()),
            ('<', None | Some(0)) => {
                parentheses =
                    (at + 1 == prose.len() || opens_placeholder(&prose[at + 1..])).then_some(0)
            }
            ('/' | ':' | '>', Some(0)) => parentheses = None,
            ('(', Some(open)) => parentheses = Some(open + 1),
            (')', Some(open)) => parentheses = Some(open.saturating_sub(1)),
            _ => {}
        }
    }
    parentheses.is_some()
}
