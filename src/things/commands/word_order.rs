//! Lines typed in languages that put the verb last.

use super::Turn;
use crate::compile::Language;
use crate::things::matching::{count, is_among, words};

/// In words.
const LONGEST_VERB: usize = 3;

impl Turn<'_, '_> {
    /// The ways to read a line that ends with its verb, each with the verb put first.
    pub(super) fn with_verb_first(
        &self,
        typed: &[String],
        language: &Language,
    ) -> Vec<Vec<String>> {
        let mut lines = Vec::new();
        if !self.meanings(typed).is_empty() {
            return lines;
        }
        for length in (1..typed.len().min(LONGEST_VERB + 1)).rev() {
            let (nouns, verb) = typed.split_at(typed.len() - length);
            if self.meanings(verb).is_empty() {
                continue;
            }
            for nouns in self.with_prepositions(nouns, language) {
                lines.push([verb, &nouns].concat());
            }
        }
        lines
    }

    /// Turns "coin two" into "two coin", and "key but all" into "all but key". Particles at the end,
    /// such as Japanese を, are dropped.
    fn with_amount_first(&self, noun: &[String]) -> Vec<String> {
        let is = |word: &String, list| is_among(self.machine, word, list);
        let mut noun = noun.to_vec();
        let mut amount = Vec::new();
        while noun.len() > 1
            && let Some(last) = noun.last()
        {
            if is(last, "everything") || is(last, "except") || count(self.machine, last).is_some() {
                amount.push(last.clone());
            } else if !is(last, "fillers") {
                break;
            }
            noun.pop();
        }
        [amount, noun].concat()
    }

    /// Turns "box in key" and "key box in" into "key in box", where "in" follows its noun.
    fn with_prepositions(&self, nouns: &[String], language: &Language) -> Vec<Vec<String>> {
        let postpositions = language.grammar.postpositions();
        let is_postposition = |word: &String| {
            let mut known = postpositions.iter().flat_map(|known| words(known));
            known.any(|known| known == *word)
        };
        let is_filler = |word: &String| is_among(self.machine, word, "fillers");
        let Some(position) = nouns.iter().rposition(is_postposition) else {
            return vec![self.with_amount_first(nouns)];
        };
        let before = &nouns[..position];
        let joint = &nouns[position..=position];
        let after = &nouns[position + 1..];
        if !after.is_empty() {
            return vec![[&self.with_amount_first(after), joint, before].concat()];
        }
        let mut orders = vec![[joint, before].concat()];
        // The first thing most likely ends at a particle.
        let mut starts: Vec<usize> = (1..before.len()).collect();
        starts.sort_by_key(|&start| !is_filler(&before[start - 1]));
        for start in starts {
            orders.push([&before[..start], joint, &before[start..]].concat());
        }
        orders
    }
}
