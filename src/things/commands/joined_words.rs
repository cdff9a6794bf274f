//! Lines typed in languages that join their words.

use super::Turn;
use crate::base::writing::{is_unspaced, joins_words};
use crate::base::{Outcome, Set};
use crate::compile::{ActionRole, Language};
use crate::interpreter::phrasebook;
use crate::things::matching::{Vocabulary, words};
use crate::things::{actions, nouns, verbs};

/// The lists of the phrasebook whose words may stand in a command, beside its verbs.
const SMALL_WORDS: [&str; 12] = [
    "numbers",
    "use_verbs",
    "fillers",
    "prepositions",
    "everything",
    "except",
    "oneself",
    "last_thing",
    "around",
    "and",
    "directions",
    "ordinals",
];

/// In letters. They bound the work of parting a word.
const LONGEST_JOINED: usize = 200;
const LONGEST_PIECE: usize = 30;

impl Turn<'_, '_> {
    /// Parts each word that is not known here into words that are.
    pub(super) fn parted(
        &mut self,
        typed: Vec<String>,
        language: &Language,
    ) -> Outcome<Vec<String>> {
        if !typed.iter().any(|word| word.contains(joins_words)) {
            return Ok(typed);
        }
        let known = self.known_words(language)?;
        let mut parted = Vec::new();
        for word in typed {
            self.machine.visit(word.len() * LONGEST_PIECE)?;
            match pieces(&word, &known) {
                Some(pieces) if word.contains(joins_words) => parted.extend(pieces),
                _ => parted.push(word),
            }
        }
        Ok(parted)
    }

    fn known_words(&mut self, language: &Language) -> Outcome<Set<String>> {
        let machine = &mut *self.machine;
        let mut texts: Vec<&str> = Vec::new();
        let verb_lists = verbs::lists(machine).map(|list| list.list);
        for list in SMALL_WORDS.into_iter().chain(verb_lists) {
            texts.extend(phrasebook::phrase_list(machine, list));
        }
        let mut known = Set::default();
        for &thing in &self.reach {
            known.extend(Vocabulary::of(machine, thing)?.all);
            let actor = self.request.actor;
            let mut blocks = actions::attempts(machine, thing, actor);
            for role in [ActionRole::Before, ActionRole::Topic] {
                blocks.extend(actions::in_role(machine, thing, actor, role));
            }
            for block in blocks {
                texts.extend(nouns::verbs_of(machine, block.action));
            }
        }
        for (exit, _) in &self.exits {
            let term = language.term("", exit);
            let form = term.and_then(|term| language.plain_form(term, 0));
            known.extend(words(&form.unwrap_or_default()));
        }
        known.extend(texts.into_iter().flat_map(words));
        Ok(known)
    }
}

/// The fewest known words that a word is made of. Where a script has no spaces at all, what lies
/// between known words is a word too, so that the reply can name it.
fn pieces(word: &str, known: &Set<String>) -> Option<Vec<String>> {
    let letters: Vec<char> = word.chars().collect();
    if letters.len() > LONGEST_JOINED {
        return None;
    }
    let takes_unknown = word.contains(is_unspaced);
    // For each number of letters: the unknown ones among them, and their pieces.
    let mut best: Vec<Option<(usize, Vec<String>)>> = vec![Some((0, Vec::new()))];
    for end in 1..=letters.len() {
        let mut ways = Vec::new();
        for start in end.saturating_sub(LONGEST_PIECE)..end {
            let Some((unknown, earlier)) = &best[start] else {
                continue;
            };
            let piece: String = letters[start..end].iter().collect();
            let is_known = known.contains(&piece) || piece.parse::<u64>().is_ok();
            if is_known || takes_unknown {
                let unknown = unknown + if is_known { 0 } else { end - start };
                ways.push((unknown, [&earlier[..], &[piece]].concat()));
            }
        }
        let ways = ways.into_iter();
        best.push(ways.min_by_key(|(unknown, pieces)| (*unknown, pieces.len())));
    }
    best.pop()?.map(|(_, pieces)| pieces)
}
