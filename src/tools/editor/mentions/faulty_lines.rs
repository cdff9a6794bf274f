//! The names on lines that do not parse, which are known only by the signs around them.

use super::{Act, Finder, Sort};
use crate::base::{Faults, Set, Span, Text};
use crate::syntax::{Region, is_name, is_reserved, words};
use crate::tools::editor::regions::regions_of;

/// A word in prose is placed by reading the prose from its start.
const LONGEST_LINE: usize = 2000;

impl Finder<'_> {
    pub(super) fn faulty_lines(&mut self, faults: &Faults) {
        let errors = faults
            .iter()
            .filter(|fault| fault.code().is_none())
            .filter_map(|fault| fault.span());
        let lines: Set<Span> = errors
            .map(|span| span.file.span(self.trees.sources.line(span).1))
            .collect();
        for line in lines {
            self.words_in(line);
        }
    }

    pub(super) fn words_in(&mut self, line: Span) {
        let text = self.text(line);
        let regions = regions_of(self.trees, line);
        for word in words(text).filter(|word| is_name(word) && text.len() <= LONGEST_LINE) {
            let span = self.span_of(line, word);
            let start = (span.start - line.start) as usize;
            let before = &text[..start];
            let after = &text[start + word.len()..];
            match regions.at(start) {
                Region::Code if !after.starts_with(':') => {}
                Region::Placeholder
                    if after.matches(['/', '>', ':', '(', ')']).next() != Some("/") => {}
                _ => continue,
            }
            let sort = match before.chars().next_back() {
                Some('.') => Sort::Property,
                Some('@') => Sort::Tag,
                Some('\'' | '‘' | '’') => continue,
                _ if is_reserved(word) => continue,
                _ if after.starts_with('(') => Sort::Called,
                _ => self.local_at(span, &word.into()).unwrap_or(Sort::Global),
            };
            self.push(sort, span, Act::Uses, None);
        }
    }

    fn local_at(&self, at: Span, name: &Text) -> Option<Sort> {
        let is_in_reach = |sort: &&Sort| matches!(sort, Sort::Local(scope) if scope.start <= at.start && at.start <= scope.end);
        self.found
            .iter()
            .filter(|mention| mention.name == *name)
            .map(|mention| &mention.sort)
            .rfind(is_in_reach)
            .cloned()
    }
}
