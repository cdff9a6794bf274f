//! Cuts masked code into lexemes: the leaves of pest's tree, and the signs between them.

use std::ops::Range;

use pest::iterators::{Pair, Pairs};

use super::{Lexeme, Sort};
use crate::base::{Map, Outcome};
use crate::syntax::characters::is_word_char;
use crate::syntax::{Rule, SourceReader};

/// By position, the brackets and dots that are not of the usual sort.
type Exceptions = Map<usize, Sort>;

impl SourceReader<'_> {
    pub(super) fn lexemes_of_code(
        &mut self,
        rule: Rule,
        code: &str,
        offset: usize,
    ) -> Outcome<Vec<Lexeme>> {
        let mut lexemes = self.parse(rule, code, offset, |_, pairs| Ok(cut(code, pairs)))?;
        for lexeme in &mut lexemes {
            lexeme.range = offset + lexeme.range.start..offset + lexeme.range.end;
        }
        Ok(lexemes)
    }
}

fn cut(code: &str, pairs: Pairs<Rule>) -> Vec<Lexeme> {
    let mut lexemes: Vec<Lexeme> = Vec::new();
    let mut exceptions = Exceptions::default();
    let mut reached = 0;
    for pair in pairs.flatten() {
        note_exceptions(&pair, &mut exceptions);
        let Some(sort) = sort_of_leaf(&pair) else {
            continue;
        };
        let range = pair.as_span().start()..pair.as_span().end();
        add_signs(code, reached..range.start, &exceptions, &mut lexemes);
        reached = range.end;
        // A save knows `3days` as one word, so it stays one.
        let is_joined = code[..range.start].ends_with(is_word_char)
            && pair.as_str().starts_with(is_word_char)
            && pair.as_rule() != Rule::digits;
        match lexemes.last_mut() {
            Some(last) if is_joined => last.range.end = range.end,
            _ => lexemes.push(Lexeme {
                rule: Some(pair.as_rule()),
                ..Lexeme::new(range, sort)
            }),
        }
    }
    add_signs(code, reached..code.len(), &exceptions, &mut lexemes);
    lexemes
}

fn sort_of_leaf(pair: &Pair<Rule>) -> Option<Sort> {
    Some(match pair.as_rule() {
        Rule::EOI | Rule::arguments | Rule::parameters => return None,
        _ if pair.clone().into_inner().next().is_some() => return None,
        Rule::open => Sort::OpenBrace,
        Rule::close => Sort::CloseBrace,
        Rule::prefix if !pair.as_str().starts_with(is_word_char) => Sort::Prefix,
        Rule::joins_last => Sort::Prefix,
        Rule::stays_open => Sort::Suffix,
        _ => Sort::Word,
    })
}

fn note_exceptions(pair: &Pair<Rule>, exceptions: &mut Exceptions) {
    let rule = pair.as_rule();
    if matches!(rule, Rule::arguments | Rule::parameters) {
        let at = pair.as_span().start();
        exceptions.insert(at, Sort::OpenArguments);
    }
    let mut previous = None;
    for part in pair.clone().into_inner() {
        let sort = match (rule, previous, part.as_rule()) {
            (_, None | Some(Rule::prefix | Rule::operator), Rule::field) => Some(Sort::Prefix),
            (Rule::contest, _, Rule::group) => Some(Sort::OpenArguments),
            (Rule::trigger, Some(Rule::name), Rule::expression) => {
                part.as_str().starts_with('(').then_some(Sort::OpenDelay)
            }
            _ => None,
        };
        exceptions.extend(sort.map(|sort| (part.as_span().start(), sort)));
        previous = Some(part.as_rule());
    }
}

fn add_signs(code: &str, gap: Range<usize>, exceptions: &Exceptions, lexemes: &mut Vec<Lexeme>) {
    for (at, sign) in code[gap.clone()].char_indices() {
        let usual = match sign {
            ' ' => continue,
            '(' | '[' => Sort::OpenBracket,
            ')' | ']' => Sort::CloseBracket,
            ',' | ':' => Sort::Suffix,
            '.' => Sort::Joint,
            _ => Sort::Word,
        };
        let at = gap.start + at;
        let sort = exceptions.get(&at).copied().unwrap_or(usual);
        lexemes.push(Lexeme::new(at..at + sign.len_utf8(), sort));
    }
}
