//! What a statement can be recognised by after an edit: its own lines, their spelling, and its
//! neighbours.
//!
//! Each clue is a hash with a weight. The weights are in lines: a line of prose that is unchanged
//! gives 1 for being the same and 1 for its spelling, and one with a typo mended gives most of the
//! second.

use super::shape::{Shape, ShapeLine};
use crate::base::{Map, hash_text, mix};
use crate::compile::Construct;

/// Many menus say "Yes" and "No", so a label tells less of its menu than what follows it does.
const LABEL: f32 = 0.5;
const CODE_SPELLING: f32 = 0.5;
/// For all the neighbours on one side.
const NEIGHBOURS: f32 = 0.5;
/// The prose before a menu is its question, so what comes after tells less.
const AFTER_A_MENU: f32 = 0.25;
/// Spelling is compared in overlapping runs of this many letters, which works for languages without
/// spaces too.
const RUN_OF_LETTERS: usize = 4;

// Where a line stands, which makes its spelling another clue.
const OWN: u64 = 0;
const BEFORE: u64 = 1;
const AFTER: u64 = 2;

#[derive(Default)]
pub(super) struct Weights(pub Map<u64, f32>);

#[derive(Default)]
pub(super) struct Clues {
    pub lines: Weights,
    pub spelling: Weights,
    pub neighbours: Weights,
}

/// How much speaks for each of two candidates and not for the other.
#[derive(Clone, Copy, Default)]
pub(super) struct Lead {
    pub first: f32,
    pub second: f32,
}

impl Weights {
    fn add(&mut self, clue: u64, weight: f32) {
        *self.0.entry(clue).or_default() += weight;
    }

    fn get(&self, clue: u64) -> f32 {
        self.0.get(&clue).copied().unwrap_or_default()
    }

    fn total(&self) -> f32 {
        self.0.values().sum()
    }

    pub fn shared_with(&self, other: &Weights) -> f32 {
        self.0
            .iter()
            .map(|(&clue, weight)| weight.min(other.get(clue)))
            .sum()
    }

    pub fn lead(&self, first: &Weights, second: &Weights) -> Lead {
        let mut lead = Lead::default();
        for (&clue, weight) in &self.0 {
            let difference = weight.min(first.get(clue)) - weight.min(second.get(clue));
            lead.first += difference.max(0.0);
            lead.second += (-difference).max(0.0);
        }
        lead
    }

    fn add_spelling(&mut self, text: &str, weight: f32, side: u64) {
        let letters: Vec<u64> = format!(" {text} ").chars().map(u64::from).collect();
        let runs = letters.windows(RUN_OF_LETTERS.min(letters.len()));
        let each = weight / runs.len() as f32;
        for run in runs {
            self.add(mix(run) ^ side, each);
        }
    }
}

impl Clues {
    /// Those of a line and all that stands under it.
    pub fn of(shape: &Shape, head: usize) -> Clues {
        let mut clues = Clues::default();
        for index in shape.extent(head) {
            let line = &shape.lines[index];
            let weight = if line.construct == Construct::Response && index != head {
                LABEL
            } else {
                1.0
            };
            if !line.words.is_empty() {
                clues.lines.add(hash_text(&line.words), weight);
                clues.spelling.add_spelling(&line.words, weight, OWN);
            }
            if !line.code.is_empty() {
                clues.lines.add(mix(&[hash_text(&line.code)]), weight);
                clues
                    .spelling
                    .add_spelling(&line.code, weight * CODE_SPELLING, OWN);
            }
        }
        clues
    }

    pub fn add_neighbours(&mut self, own: Construct, before: &[&ShapeLine], after: &[&ShapeLine]) {
        for line in before {
            self.neighbours.add_spelling(
                &format!("{}{}", line.code, line.words),
                NEIGHBOURS / before.len() as f32,
                BEFORE,
            );
        }
        let weight = if own == Construct::Menu {
            AFTER_A_MENU
        } else {
            NEIGHBOURS
        };
        for line in after {
            self.neighbours.add_spelling(
                &format!("{}{}", line.code, line.words),
                weight / after.len() as f32,
                AFTER,
            );
        }
    }

    /// What the two have in common, leaving out their neighbours.
    pub fn shared_with(&self, other: &Clues) -> f32 {
        self.lines.shared_with(&other.lines) + self.spelling.shared_with(&other.spelling)
    }

    pub fn share_a_neighbour(&self, other: &Clues) -> bool {
        self.neighbours.shared_with(&other.neighbours) >= Lead::LEAST
    }

    /// From 0 for nothing in common to 1 for the same lines.
    pub fn likeness(&self, other: &Clues) -> f32 {
        let total = self.lines.total()
            + self.spelling.total()
            + other.lines.total()
            + other.spelling.total();
        if total == 0.0 {
            1.0
        } else {
            2.0 * self.shared_with(other) / total
        }
    }
}

impl std::ops::Add for Lead {
    type Output = Lead;

    fn add(self, other: Lead) -> Lead {
        Lead {
            first: self.first + other.first,
            second: self.second + other.second,
        }
    }
}

impl Lead {
    /// The least that can decide anything: a fifth of a line.
    const LEAST: f32 = 0.2;

    /// Whether the first candidate has some times as much for it as the second.
    pub fn is_at_least(self, times: f32) -> bool {
        self.first >= self.second * times && self.first >= self.second + Lead::LEAST
    }
}

/// A hash of all that a line says.
pub(super) fn whole_line(line: &ShapeLine) -> u64 {
    mix(&[
        line.construct as u64,
        hash_text(&line.name),
        hash_text(&line.code),
        hash_text(&line.words),
    ])
}
