//! What kind of text stands at a place in one line, for an editor. The line need not parse.
#![cfg(feature = "tools")]

use super::characters::{is_one_of, is_word_char, opens_placeholder, skip_spaces, split_word};
use super::keywords::is_reserved;
use super::scan::{self, Expecting};
use crate::base::{FileId, Limits};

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
    /// The line up to its prose, byte for byte, with comments blank and strings as `"__"`.
    pub code: String,
    prose_start: Option<usize>,
}

impl<'a> Regions<'a> {
    pub fn of(line: &'a str, is_catalogue: bool) -> Regions<'a> {
        let expecting = if is_catalogue {
            Expecting::Action
        } else {
            Expecting::Anything
        };
        let scanned = scan::line(FileId::default(), line, 0, &Limits::default(), expecting);
        let prose_start = scanned.prose.map(|_| scanned.code.len());
        let prose_start = prose_start
            .or_else(|| unfinished_advice(line, &scanned.code).filter(|_| !is_catalogue));
        Regions {
            line,
            code: scanned.code,
            prose_start,
        }
    }

    /// What would be typed at an offset.
    pub fn at(&self, offset: usize) -> Region {
        let in_prose = |start: usize, otherwise| match is_in_placeholder(&self.line[start..offset])
        {
            true => Region::Placeholder,
            false => otherwise,
        };
        if let Some(start) = self.prose_start.filter(|&start| start <= offset) {
            return in_prose(start, Region::Plain);
        }
        let code = &self.code.as_bytes()[..offset];
        let typed = &self.line.as_bytes()[..offset];
        if code
            .iter()
            .zip(typed)
            .any(|(masked, typed)| *masked == b' ' && matches!(typed, b'#' | b'/'))
        {
            return Region::Plain;
        }
        let quotes: Vec<usize> = (0..offset).filter(|&at| code[at] == b'"').collect();
        let open = match quotes[..] {
            [.., open] if quotes.len() % 2 == 1 => open,
            // The mask closes a string that the line leaves open.
            [.., open, close]
                if close + 1 == self.line.len() && !self.line.ends_with(['"', '”', '“']) =>
            {
                open
            }
            _ => return Region::Code,
        };
        let start = self.line.ceil_char_boundary(open + 1);
        in_prose(start, Region::Quoted(start))
    }
}

/// Advice that has no `[N]` yet is known by `[Default]`, or by words that no statement starts with.
fn unfinished_advice(line: &str, code: &str) -> Option<usize> {
    let (who, _) = code.trim_start().strip_prefix('[')?.split_once(']')?;
    let start = code.find(']')? + 1;
    let (first, rest) = split_word(skip_spaces(&line[start..]));
    let is_statement =
        is_reserved(first) || first.eq_ignore_ascii_case("if") || code[start..].contains('=');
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
    (is_prose || is_one_of(who.trim(), &["default"])).then_some(start)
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
