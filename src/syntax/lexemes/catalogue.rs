//! The lexemes of a `.dat` file. Its conditions and `do` blocks are cut up as a script's are.

use std::ops::Range;

use super::{Lexeme, Sort, Unit};
use crate::base::{Map, Outcome};
use crate::syntax::characters::{first_line, is_space, split_word};
use crate::syntax::scan::Expecting;
use crate::syntax::{Rule, SourceReader};

impl SourceReader<'_> {
    /// The lexemes of a `.dat` file in which `catalogue_file` finds no error.
    pub fn catalogue_lexemes(mut self) -> Outcome<Vec<Lexeme>> {
        let mut all = Vec::new();
        let mut start = 0;
        let mut reached = 0;
        while start < self.text.len() {
            let code = self.masked_definition(start);
            let units = self.entries_in(&code, start)?;
            for mut lexeme in self.lexemes_of_code(Rule::entries, &code, start)? {
                self.add_blanked(reached..lexeme.range.start, &mut all);
                reached = lexeme.range.end;
                match lexeme.rule {
                    Some(Rule::bracketed) => all.extend(self.condition_lexemes(lexeme.range)?),
                    Some(Rule::code) => all.extend(self.do_block_lexemes(lexeme.range)?),
                    _ => {
                        lexeme.begins = units.get(&lexeme.range.start).copied();
                        all.push(lexeme);
                    }
                }
            }
            start += code.len();
        }
        self.add_blanked(reached..self.text.len(), &mut all);
        Ok(all)
    }

    /// What begins at each position of one masked definition.
    fn entries_in(&mut self, code: &str, start: usize) -> Outcome<Map<usize, Unit>> {
        self.parse(Rule::entries, code, start, |_, pairs| {
            let mut units = Map::default();
            for pair in pairs.flatten() {
                let at = start + pair.as_span().start();
                let unit = match pair.as_rule() {
                    Rule::entry if units.is_empty() => Unit::Definition,
                    Rule::entry | Rule::param | Rule::action_code => Unit::Entry,
                    Rule::open | Rule::close => Unit::Brace,
                    Rule::bare => {
                        for value in pair.into_inner() {
                            units.insert(start + value.as_span().start(), Unit::BareValue);
                        }
                        continue;
                    }
                    _ => continue,
                };
                units.insert(at, unit);
            }
            Ok(units)
        })
    }

    fn condition_lexemes(&mut self, brackets: Range<usize>) -> Outcome<Vec<Lexeme>> {
        let line = self.scan(brackets.start, Expecting::Condition);
        let mut lexemes = self.lexemes_of_code(Rule::condition, &line.code, line.start)?;
        self.add_comments(&line.comments, &mut lexemes);
        Ok(lexemes)
    }

    fn do_block_lexemes(&mut self, braces: Range<usize>) -> Outcome<Vec<Lexeme>> {
        let whole = self.text;
        self.text = &whole[..braces.end - 1];
        let inside = self.lexemes_of_lines(braces.start + 1, Expecting::Action);
        self.text = whole;
        let mut lexemes = vec![brace(braces.start, Sort::OpenBrace)];
        lexemes.extend(inside?);
        lexemes.push(brace(braces.end - 1, Sort::CloseCode));
        Ok(lexemes)
    }

    /// Adds what the mask has hidden from pest: comments, and any `do {}`.
    fn add_blanked(&self, gap: Range<usize>, lexemes: &mut Vec<Lexeme>) {
        let mut at = gap.start;
        while let Some(first) = self.text[at..gap.end].chars().next() {
            let rest = &self.text[at..gap.end];
            let lexeme = match first {
                _ if first == '\n' || is_space(first) => {
                    at += first.len_utf8();
                    continue;
                }
                '#' | '/' => {
                    let comment = first_line(rest).trim_end_matches(is_space);
                    Lexeme::new(at..at + comment.len(), Sort::Comment)
                }
                '{' => brace(at, Sort::OpenBrace),
                '}' => brace(at, Sort::CloseCode),
                _ => {
                    let length = split_word(rest).0.len().max(first.len_utf8());
                    Lexeme {
                        begins: Some(Unit::Entry),
                        ..Lexeme::new(at..at + length, Sort::Word)
                    }
                }
            };
            at = lexeme.range.end;
            lexemes.push(lexeme);
        }
    }
}

fn brace(at: usize, sort: Sort) -> Lexeme {
    Lexeme {
        begins: Some(Unit::Brace),
        ..Lexeme::new(at..at + 1, sort)
    }
}
