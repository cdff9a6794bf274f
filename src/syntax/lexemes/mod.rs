//! A sound file as a row of its words, signs, prose and comments, for laying it out again.
//!
//! Only blanks lie between them. The grammar says what each one is, so a minus is known to be a
//! prefix or an operator, and a dot to start a path or to go on with one.
#![cfg(feature = "tools")]

mod catalogue;
mod code;

use std::ops::Range;

use super::ast::StatementKind;
use super::characters::is_space;
use super::pieces::Piece;
use super::scan::{Expecting, ScannedLine};
use super::{Rule, SourceReader};
use crate::base::{Map, Outcome};

pub(crate) struct Lexeme {
    pub range: Range<usize>,
    pub sort: Sort,
    /// What it is the first lexeme of.
    pub begins: Option<Unit>,
    rule: Option<Rule>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    /// Also a value, an operator, a whole string or a line's prose.
    Word,
    /// As in `-1`, `.cattle` and `+text:`.
    Prefix,
    /// A comma, a colon, or the plus of `text+:`.
    Suffix,
    /// The dot of `elk.cattle`.
    Joint,
    OpenBracket,
    OpenArguments,
    /// After `trigger NAME`, where only the compiler can tell a delay from an argument.
    OpenDelay,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    /// The closing brace of a `do` block. `do {}` is no block at all, and `do { }` is an empty one.
    CloseCode,
    Comment,
}

/// A piece of a script or an entry of a catalogue, as far as layout tells them apart.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Header,
    Declaration,
    /// With the guards before it.
    Response,
    /// Advice, `afterwards:` or `part:`, before which a response without braces ends.
    AfterResponses,
    /// `else` or an outcome, which may follow a `}`.
    Branch,
    Brace,
    Statement,
    Definition,
    Entry,
    /// A value that has no parameter's name before it.
    BareValue,
}

impl Lexeme {
    fn new(range: Range<usize>, sort: Sort) -> Lexeme {
        Lexeme {
            range,
            sort,
            begins: None,
            rule: None,
        }
    }

    /// Whether the grammar has taken two lexemes for the same thing.
    pub fn is_read_as(&self, other: &Lexeme) -> bool {
        self.sort == other.sort && self.begins == other.begins && self.rule == other.rule
    }
}

impl SourceReader<'_> {
    /// The lexemes of an `.osl` file in which `script_file` finds no error.
    pub fn script_lexemes(mut self) -> Outcome<Vec<Lexeme>> {
        self.lexemes_of_lines(0, Expecting::Anything)
    }

    fn lexemes_of_lines(&mut self, mut start: usize, expecting: Expecting) -> Outcome<Vec<Lexeme>> {
        let mut all = Vec::new();
        while start < self.text.len() {
            let mut line = self.scan(start, expecting);
            let mut tokens = Vec::new();
            self.line(&mut line, &mut tokens)?;
            let mut units = Map::default();
            let mut first_guard = None;
            for token in &tokens {
                let at = token.span.range().start;
                let unit = unit(&token.piece);
                match (&token.piece, first_guard) {
                    (Piece::Condition(_), Some(_)) => continue,
                    (Piece::Condition(_), None) => first_guard = Some(at),
                    (Piece::Response(_), Some(guard)) => {
                        units.insert(guard, unit);
                        continue;
                    }
                    _ => first_guard = None,
                }
                units.insert(at, unit);
            }
            let mut lexemes = self.lexemes_of_line(&line)?;
            for lexeme in &mut lexemes {
                lexeme.begins = units.get(&lexeme.range.start).copied();
            }
            // The span of advice starts with its line's blanks.
            if line.recommends.is_some()
                && let Some(first) = lexemes.first_mut()
            {
                first.begins = Some(Unit::AfterResponses);
            }
            all.append(&mut lexemes);
            start = line.next;
        }
        Ok(all)
    }

    fn lexemes_of_line(&mut self, line: &ScannedLine) -> Outcome<Vec<Lexeme>> {
        let rule = match line.recommends {
            Some(_) => Rule::adviser,
            None => Rule::line,
        };
        let mut lexemes = self.lexemes_of_code(rule, &line.code, line.start)?;
        for words in [&line.prose, &line.recommends].into_iter().flatten() {
            if !words.is_empty() {
                lexemes.push(Lexeme::new(words.clone(), Sort::Word));
            }
        }
        self.add_comments(&line.comments, &mut lexemes);
        Ok(lexemes)
    }

    fn add_comments(&self, comments: &[Range<usize>], lexemes: &mut Vec<Lexeme>) {
        for comment in comments {
            let length = self.text[comment.clone()].trim_end_matches(is_space).len();
            let range = comment.start..comment.start + length;
            lexemes.push(Lexeme::new(range, Sort::Comment));
        }
        lexemes.sort_by_key(|lexeme| lexeme.range.start);
    }
}

fn unit(piece: &Piece) -> Unit {
    match piece {
        Piece::Header { .. } => Unit::Header,
        Piece::Declaration(_) => Unit::Declaration,
        Piece::Response(_) => Unit::Response,
        Piece::Advice(_) | Piece::Afterwards | Piece::Statement(StatementKind::Part(_)) => {
            Unit::AfterResponses
        }
        Piece::Else | Piece::Label(_) => Unit::Branch,
        Piece::Open | Piece::Close => Unit::Brace,
        _ => Unit::Statement,
    }
}
