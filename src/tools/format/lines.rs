//! Deals lexemes into lines. They are the writer's own, but that a block of several lines has its
//! braces to themselves.

use crate::syntax::{Lexeme, Sort, Unit};

const TAB_WIDTH: usize = 4;

pub(super) struct Line<'l> {
    /// Never empty.
    pub lexemes: &'l [Lexeme],
    pub has_blank_above: bool,
    /// In columns, as the writer left it.
    pub typed_indent: usize,
    /// In steps, once `nesting` has set it.
    pub depth: usize,
}

impl Line<'_> {
    pub fn begins(&self) -> Option<Unit> {
        self.lexemes[0].begins
    }

    pub fn is_comment(&self) -> bool {
        self.lexemes[0].sort == Sort::Comment
    }

    pub fn closes_block(&self) -> bool {
        is_closing_brace(&self.lexemes[0])
    }

    pub fn opens_block(&self) -> bool {
        let last = self.lexemes.last();
        last.is_some_and(|last| last.sort == Sort::OpenBrace)
    }
}

pub(super) fn is_closing_brace(lexeme: &Lexeme) -> bool {
    matches!(lexeme.sort, Sort::CloseBrace | Sort::CloseCode)
}

pub(super) fn deal<'l>(text: &str, lexemes: &'l [Lexeme]) -> Vec<Line<'l>> {
    let starts = line_starts(text, lexemes);
    let mut lines = Vec::new();
    let mut first = 0;
    for next in 1..=lexemes.len() {
        if next < lexemes.len() && !starts[next] {
            continue;
        }
        let gap = gap_before(text, lexemes, first);
        let blanks = gap.rsplit('\n').next().unwrap_or_default().chars();
        let widths = blanks.map(|blank| if blank == '\t' { TAB_WIDTH } else { 1 });
        lines.push(Line {
            lexemes: &lexemes[first..next],
            has_blank_above: gap.matches('\n').count() > 1,
            typed_indent: widths.sum(),
            depth: 0,
        });
        first = next;
    }
    lines
}

fn gap_before<'t>(text: &'t str, lexemes: &[Lexeme], index: usize) -> &'t str {
    let start = lexemes[..index].last().map_or(0, |last| last.range.end);
    &text[start..lexemes[index].range.start]
}

/// For each lexeme, whether it is to start a line.
fn line_starts(text: &str, lexemes: &[Lexeme]) -> Vec<bool> {
    let mut starts = vec![false; lexemes.len()];
    let mut open_braces = Vec::new();
    let mut last_start = 0;
    for (index, lexeme) in lexemes.iter().enumerate() {
        let is_after_brace = lexemes[..index].last().is_some_and(is_closing_brace);
        let is_new_statement = matches!(
            lexeme.begins,
            Some(Unit::Statement | Unit::Response | Unit::AfterResponses | Unit::Definition)
        );
        starts[index] |=
            gap_before(text, lexemes, index).contains('\n') || (is_after_brace && is_new_statement);
        if starts[index] {
            last_start = index;
        }
        if lexeme.sort == Sort::OpenBrace {
            open_braces.push(index);
        } else if is_closing_brace(lexeme)
            && let Some(open) = open_braces.pop()
            && open < last_start
        {
            starts[open + 1] |= lexemes[open + 1].sort != Sort::Comment;
            starts[index] = true;
            if let Some(next) = lexemes.get(index + 1) {
                starts[index + 1] = matches!(next.begins, Some(Unit::Entry | Unit::BareValue));
            }
        }
    }
    starts
}
