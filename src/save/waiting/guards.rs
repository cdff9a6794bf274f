//! What the lines under a guard, a loop, an outcome or a response depend on.
//!
//! A run goes on only under the guard that it was under. One edit is allowed: a threshold that has
//! been retuned, as from `[gold > 5]` to `[gold > 8]`, where the block has no other guard that it
//! could be taken for.

use super::shape::{Shape, ShapeLine};
use crate::base::{Map, Set, hash_text, mix};
use crate::compile::Construct;
use crate::syntax::words;

pub(super) struct Guard {
    /// An `else if` counts as an `if`.
    construct: Construct,
    condition: String,
    /// The conditions of the earlier branches, which must have failed.
    failed: Vec<String>,
}

/// For each of the lines of one block, what the lines under it depend on.
pub(super) fn of_block(shape: &Shape, lines: &[usize]) -> Vec<Guard> {
    let mut guards = Vec::new();
    let mut failed = Vec::new();
    for &index in lines {
        let line = &shape.lines[index];
        if !matches!(line.construct, Construct::ElseIf | Construct::Else) {
            failed.clear();
        }
        let construct = if line.construct == Construct::ElseIf {
            Construct::If
        } else {
            line.construct
        };
        let condition = if is_guard(line) {
            line.code.clone()
        } else {
            String::new()
        };
        guards.push(Guard {
            construct,
            condition: condition.clone(),
            failed: failed.clone(),
        });
        failed.push(condition);
    }
    guards
}

/// Whether other lines can stand under it.
pub(super) fn is_guard(line: &ShapeLine) -> bool {
    use Construct::{Do, Parameter, Role, Say, Start, Test};
    !matches!(line.construct, Parameter | Role | Start | Say | Do | Test)
}

/// Gives the old guards the numbers that they have been retuned to. Returns whether each was
/// changed.
pub(super) fn retune(old: &mut [Guard], new: &[Guard]) -> Vec<bool> {
    let gone = only_in(old, new);
    let added = only_in(new, old);
    let mut retuned: Map<String, String> = Map::default();
    for (pattern, conditions) in gone {
        if let ([before], Some([after])) = (
            conditions.as_slice(),
            added.get(&pattern).map(Vec::as_slice),
        ) {
            retuned.insert(before.clone(), after.clone());
        }
    }
    let mut changed = Vec::new();
    for guard in old {
        let mut is_changed = false;
        for condition in guard.failed.iter_mut().chain([&mut guard.condition]) {
            if let Some(now) = retuned.get(condition) {
                condition.clone_from(now);
                is_changed = true;
            }
        }
        changed.push(is_changed);
    }
    changed
}

/// The conditions that one version has and the other lacks, by what they say apart from their
/// tuning.
fn only_in(these: &[Guard], others: &[Guard]) -> Map<String, Vec<String>> {
    let mut seen: Set<&str> = others
        .iter()
        .map(|guard| guard.condition.as_str())
        .collect();
    let mut found: Map<String, Vec<String>> = Map::default();
    for guard in these {
        if seen.insert(&guard.condition) {
            found
                .entry(guard.without_tuning())
                .or_default()
                .push(guard.condition.clone());
        }
    }
    found
}

impl Guard {
    /// Whether a run that was under this may go on under another.
    pub fn admits(&self, new: &Guard) -> bool {
        if self.construct != new.construct {
            return false;
        }
        // The guard of a response only decides whether it is offered.
        if self.construct == Construct::Response
            && (self.condition.is_empty() || new.condition.is_empty())
        {
            return true;
        }
        // A branch may have been added to a chain, or taken from it.
        let lie_within =
            |some: &[String], all: &[String]| some.iter().all(|condition| all.contains(condition));
        self.condition == new.condition
            && (lie_within(&self.failed, &new.failed) || lie_within(&new.failed, &self.failed))
    }

    pub fn hash(&self) -> u64 {
        // An `else` has nothing of its own to be known by.
        let first = self
            .failed
            .first()
            .filter(|_| self.construct == Construct::Else);
        mix(&[
            self.construct as u64,
            hash_text(first.unwrap_or(&self.condition)),
        ])
    }

    fn without_tuning(&self) -> String {
        let mut kept = String::new();
        let mut earlier = ["", ""];
        let mut is_in_number = false;
        for word in words(&self.condition) {
            let is_threshold =
                matches!(earlier, [_, "<" | ">"] | ["<" | ">", "="]) && earlier != ["<", ">"];
            let is_tuned = is_threshold || is_in_number || self.construct == Construct::Foreach;
            let is_digits = word.bytes().all(|byte| byte.is_ascii_digit());
            is_in_number = is_tuned && (is_digits || (is_in_number && word == "."));
            if !is_in_number {
                kept.extend([word, " "]);
            }
            // What follows the opposition of a contest is its difficulty.
            if earlier[1] == "vs" && matches!(self.construct, Construct::Win | Construct::Lose) {
                break;
            }
            earlier = [earlier[1], word];
        }
        kept
    }
}
