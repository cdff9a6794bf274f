//! What a piece of source says, apart from how it was typed. A save knows statements by this.

use super::characters::{is_space, is_word_char};
use super::scan::{self, Expecting};
use crate::base::{Limits, Sources, Span, fold};

/// Code without its comments, with one line for each statement.
pub(crate) fn plain_code(sources: &Sources, span: Span, limits: &Limits) -> String {
    let text = &sources.file(span.file)[..span.end as usize];
    let mut lines = Vec::new();
    let mut start = span.start as usize;
    while start < text.len() {
        let line = scan::line(span.file, text, start, limits, Expecting::Anything);
        let code_end = start + line.code.len();
        let is_blanked = |at: usize| line.code.as_bytes()[at] == b' ';
        let mut kept: String = text[start..code_end]
            .char_indices()
            .map(|(at, c)| if is_blanked(at) { ' ' } else { c })
            .collect();
        for part in [line.prose, line.recommends].into_iter().flatten() {
            kept.extend([" ", &text[part]]);
        }
        lines.extend(Some(plain_prose(&kept)).filter(|line| !line.is_empty()));
        start = line.next;
    }
    lines.join("\n")
}

/// One statement or expression in its `compact` form with some of its strings emptied, and what
/// those said.
pub(crate) fn code_and_strings(
    sources: &Sources,
    span: Span,
    limits: &Limits,
    is_emptied: impl Fn(Span) -> bool,
) -> (String, Vec<String>) {
    let text = &sources.file(span.file)[..span.end as usize];
    let mut at = span.start as usize;
    let masked = scan::line(span.file, text, at, limits, Expecting::Expression).code;
    let mut code = String::new();
    let mut strings = Vec::new();
    // The mask has a quote at each end of a string and nowhere else.
    for (position, piece) in masked.split('"').enumerate() {
        if position % 2 == 0 {
            code.push_str(piece);
            at += piece.len();
            continue;
        }
        let string = span.file.span(at..at + piece.len() + 2);
        let mut inside = sources.text(string).chars();
        inside.next();
        inside.next_back();
        if is_emptied(string) {
            strings.push(plain_prose(inside.as_str()));
            code.push_str("\"\"");
        } else {
            code.extend(["\"", inside.as_str(), "\""]);
        }
        at = string.end as usize;
    }
    (compact(&plain_prose(&code)), strings)
}

/// Code with a space only where two words meet.
pub(crate) fn compact(code: &str) -> String {
    let mut compact = String::with_capacity(code.len());
    for word in words(code) {
        if compact.ends_with(is_word_char) && word.starts_with(is_word_char) {
            compact.push(' ');
        }
        compact.push_str(word);
    }
    compact
}

/// Text in lower case, with single spaces and the characters of a typewriter.
pub(crate) fn plain_prose(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for word in fold(text).split(is_space).filter(|word| !word.is_empty()) {
        if !plain.is_empty() {
            plain.push(' ');
        }
        for c in word.chars() {
            match c {
                '“' | '”' | '„' => plain.push('"'),
                '‘' | '’' => plain.push('\''),
                '–' | '−' => plain.push('-'),
                '≥' => plain.push_str(">="),
                '≤' => plain.push_str("<="),
                '≠' => plain.push_str("<>"),
                other => plain.push(other),
            }
        }
    }
    plain
}

/// The words and signs of a text, so that spacing does not count when two are compared.
pub(crate) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let first = text.chars().next()?;
        let length = text
            .find(|c| !is_word_char(c))
            .unwrap_or(text.len())
            .max(first.len_utf8());
        let (word, rest) = text.split_at(length);
        text = rest;
        Some(word)
    })
}
