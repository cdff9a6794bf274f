//! Cuts a file into lines of code, and sets aside their prose, strings and comments.
//!
//! The code is masked byte for byte, so a position in it is a position in the file.

use std::ops::Range;

use super::characters::{
    first_line, is_one_of, is_space, is_word_char, opens_string, skip_spaces, split_word,
    string_length,
};
use super::heads::{self, after_short_head, keyword_with_colon};
use super::keywords::{CUE_WORDS, INFIX_WORDS};
use crate::base::{Fault, FileId, Limit, Limits, fault};

/// One statement's worth of text: a line, or several while a bracket is open.
pub(super) struct ScannedLine {
    pub start: usize,
    /// Where the next line starts.
    pub next: usize,
    pub code: String,
    pub prose: Option<Range<usize>>,
    /// On an advice line, its last brackets.
    pub recommends: Option<Range<usize>>,
    /// With their quotes.
    pub strings: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expecting {
    Anything,
    NoAdvice,
    /// One expression, which line ends do not stop.
    Expression,
    /// One condition in brackets, in a catalogue.
    Condition,
    /// A line of a `do` block, where `//` starts a comment too.
    Action,
    /// The same, as far as its first `}`.
    ClosingBrace,
}

struct Scanner<'a> {
    file: FileId,
    text: &'a str,
    limits: &'a Limits,
    line: ScannedLine,
    open_brackets: Vec<usize>,
    /// Where to go on if a bracket turns out never to close.
    first_swallowed: Option<usize>,
    /// Where the colon stands, once a long head has begun.
    colon: Option<usize>,
    /// Each search for a long head may read the whole line, so there are only so many.
    searches_left: u8,
}

/// Scans the line that starts at `start` and lies within `text`.
pub(super) fn line(
    file: FileId,
    text: &str,
    start: usize,
    limits: &Limits,
    expecting: Expecting,
) -> ScannedLine {
    let line = ScannedLine {
        start,
        next: text.len(),
        code: String::new(),
        prose: None,
        recommends: None,
        strings: Vec::new(),
        comments: Vec::new(),
        fault: None,
    };
    let mut scanner = Scanner {
        file,
        text,
        limits,
        line,
        open_brackets: Vec::new(),
        first_swallowed: None,
        colon: None,
        searches_left: 16,
    };
    scanner.scan(expecting);
    scanner.finish()
}

impl Scanner<'_> {
    fn scan(&mut self, mut expecting: Expecting) {
        let text = self.text;
        let starts_with_bracket = skip_spaces(&text[self.line.start..]).starts_with('[');
        while let Some(c) = text[self.at()..].chars().next() {
            let at = self.at();
            let rest = &text[self.at()..];
            match c {
                '\n' if expecting == Expecting::Expression || self.goes_on() => self.fill(' ', 1),
                '\n' => return self.line.next = at + 1,
                '#' => self.comment(),
                ':' if self.colon == Some(at) => return self.take_prose(at + 1),
                '/' if matches!(expecting, Expecting::Action | Expecting::ClosingBrace)
                    && rest.starts_with("//")
                    && self.open_brackets.is_empty() =>
                {
                    self.comment()
                }
                '}' if expecting == Expecting::ClosingBrace => {
                    self.line.code.push(c);
                    return self.line.next = at + 1;
                }
                '(' | '[' => self.open(c),
                ')' | ']' => {
                    self.close(c);
                    if expecting == Expecting::Condition
                        && (self.open_brackets.is_empty() || c == ']')
                    {
                        return;
                    }
                    if starts_with_bracket
                        && expecting == Expecting::Anything
                        && self.open_brackets.is_empty()
                    {
                        if self.take_advice() {
                            return;
                        }
                        expecting = Expecting::NoAdvice;
                    }
                }
                _ if opens_string(c) => self.string(),
                _ if is_space(c) => self.fill(' ', c.len_utf8()),
                _ if is_word_char(c) => {
                    let word = split_word(rest).0;
                    let may_be_head = self.colon.is_none()
                        && !matches!(expecting, Expecting::Expression | Expecting::Condition)
                        && heads::may_start_head(word);
                    if may_be_head && let Some(prose) = after_short_head(rest) {
                        return self.take_prose(text.len() - prose.len());
                    } else if may_be_head {
                        self.look_for_long_head();
                    }
                    self.line.code.push_str(word);
                }
                _ => self.line.code.push(c),
            }
        }
    }

    fn look_for_long_head(&mut self) {
        if self.open_brackets.is_empty() && self.searches_left > 0 {
            self.searches_left -= 1;
            let at = self.at();
            let colon = heads::colon_of_long_head(&self.line.code, &self.text[at..]);
            self.colon = colon.map(|colon| at + colon);
        }
    }

    fn finish(mut self) -> ScannedLine {
        // Of several, blame the innermost on the first line that has one: later lines may be
        // innocent.
        let line_end = self
            .open_brackets
            .first()
            .map_or(0, |&first| first + first_line(&self.text[first..]).len());
        if let Some(&at) = self
            .open_brackets
            .iter()
            .rfind(|&&at| at < line_end)
            .filter(|_| self.line.fault.is_none())
        {
            let (open, close) = if self.text[at..].starts_with('(') {
                ('(', ')')
            } else {
                ('[', ']')
            };
            let fault = match self.text[..at].ends_with('\u{1b}') {
                true => {
                    fault!(
                        "this is a terminal's colour code";
                        "copy the text again without its colours"
                    )
                }
                false => fault!("this `{open}` is never closed"; "add the `{close}` that ends it"),
            };
            self.line.fault = Some(fault.at(self.file.span(at..at + 1)));
            if let Some(next) = self.first_swallowed.filter(|&next| next > at) {
                self.line.code.truncate(next - self.line.start);
                self.line.next = next;
                self.line.prose = None;
            }
        }
        self.line
    }

    fn at(&self) -> usize {
        self.line.start + self.line.code.len()
    }

    fn fill(&mut self, filler: char, length: usize) {
        self.line.code.extend(std::iter::repeat_n(filler, length));
    }

    fn refuse(&mut self, length: usize, fault: Fault) {
        let span = self.file.span(self.at()..self.at() + length);
        self.line.fault.get_or_insert(fault.at(span));
    }

    fn open(&mut self, bracket: char) {
        self.open_brackets.push(self.at());
        if self.open_brackets.len() as u64 > self.limits[Limit::Nesting]
            && self.line.fault.is_none()
        {
            self.refuse(1, self.limits.exceeded(Limit::Nesting));
        }
        self.line.code.push(bracket);
    }

    fn close(&mut self, bracket: char) {
        let opener = if bracket == ')' { '(' } else { '[' };
        match self
            .open_brackets
            .last()
            .map(|&at| self.text[at..].starts_with(opener))
        {
            Some(true) => drop(self.open_brackets.pop()),
            _ if self.line.fault.is_some() => {}
            // The `(` is the one at fault, and `finish` reports it.
            Some(false) if bracket == ']' => {}
            _ => self.refuse(
                1,
                fault!(
                    "this `{bracket}` closes nothing";
                    "remove it, or add the `{opener}` that it belongs to"
                ),
            ),
        }
        self.line.code.push(bracket);
    }

    fn comment(&mut self) {
        let start = self.at();
        let length = first_line(&self.text[start..]).len();
        self.line.comments.push(start..start + length);
        self.fill(' ', length);
    }

    fn string(&mut self) {
        let rest = &self.text[self.at()..];
        let length = string_length(rest).unwrap_or_else(|| {
            let length = first_line(rest).len();
            self.refuse(
                length,
                fault!(
                    "this string is never closed";
                    "end it on its line, with the kind of quote that opened it"
                ),
            );
            self.open_brackets.clear();
            length
        });
        let start = self.at();
        self.line.strings.push(start..start + length);
        self.fill('"', 1);
        self.fill('_', length.saturating_sub(2));
        self.fill('"', length.min(2) - 1);
    }

    /// At a line end: whether a bracket is open and the next line could go on with its expression.
    fn goes_on(&mut self) -> bool {
        let next_start = self.at() + 1;
        let next = skip_spaces(&self.text[next_start..]);
        if self.open_brackets.is_empty()
            || next.starts_with(['[', '{', '}', '@'])
            || keyword_with_colon(next).is_some()
            || heads::colon_of_long_head("", next).is_some()
        {
            return false;
        }
        let (word, after) = split_word(next);
        if word.is_empty() || is_one_of(word, &INFIX_WORDS) || word.eq_ignore_ascii_case("priority")
        {
            return true;
        }
        let code = self.line.code.trim_end();
        let last_word = &code[code.trim_end_matches(is_word_char).len()..];
        let wants_operand = is_one_of(last_word, &INFIX_WORDS)
            || (last_word.is_empty() && !code.ends_with([')', ']', '"', '{', '}']));
        if wants_operand
            && skip_spaces(after)
                .trim_start_matches(['+', '-', '*', '/'])
                .starts_with('=')
        {
            self.first_swallowed.get_or_insert(next_start);
        }
        wants_operand
    }

    fn take_prose(&mut self, start: usize) {
        let head = &self.text[self.at()..start];
        for c in head.chars() {
            if is_space(c) {
                self.fill(' ', c.len_utf8())
            } else {
                self.line.code.push(c)
            }
        }
        let end = start + first_line(&self.text[start..]).len();
        self.line.prose = Some(trimmed(self.text, start..end));
        self.line.next = self.text.len().min(end + 1);
    }

    /// After a line's first brackets: takes the rest if it is advice.
    fn take_advice(&mut self) -> bool {
        let start = self.at();
        let rest = first_line(&self.text[self.at()..]);
        let Some(last) = recommendation(rest).filter(|_| !is_guarded_keyword(rest)) else {
            return false;
        };
        self.line.prose = Some(trimmed(self.text, start..start + last.start));
        self.line.recommends = Some(start + last.start..start + last.end);
        if let Some(sign) = rest[last.end..].find('#') {
            let comment = start + last.end + sign..start + rest.len();
            self.line.comments.push(comment);
        }
        self.line.next = self.text.len().min(start + rest.len() + 1);
        true
    }
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - skip_spaces(&text[range.clone()]).len();
    start..start + text[start..range.end].trim_end_matches(is_space).len()
}

/// Brackets of digits and commas that end a line, but for a comment.
fn recommendation(line: &str) -> Option<Range<usize>> {
    line.match_indices('[').find_map(|(open, _)| {
        let after = line[open + 1..]
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == ',' || is_space(c));
        let after = after.strip_prefix(']')?;
        skip_spaces(after)
            .chars()
            .next()
            .is_none_or(|next| next == '#')
            .then(|| open..line.len() - after.len())
    })
}

/// Whether a keyword with a colon comes next, after any further guards and heads. A long head does
/// not count: `[lore > 3] Say yes: we need cattle. [1]` is advice.
fn is_guarded_keyword(mut rest: &str) -> bool {
    loop {
        rest = rest.trim_start_matches(|c| is_space(c) || c == '{');
        if let Some((_, after)) = rest
            .strip_prefix('[')
            .and_then(|guard| guard.split_once(']'))
        {
            rest = after;
            continue;
        }
        match keyword_with_colon(rest) {
            Some((word, after)) if is_one_of(word, &["yes", "no"]) => rest = after,
            Some((word, _)) => {
                return is_one_of(word, &CUE_WORDS) || after_short_head(rest).is_some();
            }
            None => return false,
        }
    }
}
