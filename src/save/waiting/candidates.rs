//! The statements of one block that could be paired with those of its other version.

use std::ops::Range;

use super::clues::{Clues, Weights};
use super::guards::{self, Guard};
use super::shape::{Shape, ShapeLine};
use crate::base::{Map, hash_text, mix};
use crate::compile::Construct;

/// How many lines on each side of a statement count as its neighbours.
const NEAREST_LINES: usize = 3;
/// A clue that more statements have says too little to search by, and would make the search
/// quadratic.
const COMMONEST_CLUE: usize = 16;
const MOST_LOOKALIKES: usize = 8;

/// A statement that asks, or that others stand under.
pub(super) struct Candidate<'a> {
    /// Its position in its shape.
    pub index: usize,
    pub line: &'a ShapeLine,
    pub guard: Guard,
    pub is_retuned: bool,
    /// Statements of one form could be each other reworded.
    pub form: u64,
    pub clues: Clues,
}

/// One version of a block.
pub(super) struct Block<'a> {
    pub shape: &'a Shape,
    pub extent: Range<usize>,
    pub candidates: Vec<Candidate<'a>>,
    /// Its other statements.
    pub plain_lines: Vec<usize>,
}

impl<'a> Block<'a> {
    /// The old version and the new.
    pub fn both(
        old: (&'a Shape, Range<usize>),
        new: (&'a Shape, Range<usize>),
    ) -> (Block<'a>, Block<'a>) {
        let mut old_guards = guards::of_block(old.0, &old.0.outermost(old.1.clone()));
        let new_guards = guards::of_block(new.0, &new.0.outermost(new.1.clone()));
        let retuned = guards::retune(&mut old_guards, &new_guards);
        (
            Block::new(old.0, old.1, old_guards, &retuned),
            Block::new(new.0, new.1, new_guards, &[]),
        )
    }

    fn new(
        shape: &'a Shape,
        extent: Range<usize>,
        guards: Vec<Guard>,
        retuned: &[bool],
    ) -> Block<'a> {
        let lines = shape.outermost(extent.clone());
        let forms: Vec<u64> = lines
            .iter()
            .zip(&guards)
            .map(|(&index, guard)| form(shape, index, guard))
            .collect();
        let mut block = Block {
            shape,
            extent,
            candidates: Vec::new(),
            plain_lines: Vec::new(),
        };
        for (position, guard) in guards.into_iter().enumerate() {
            let index = lines[position];
            let line = &shape.lines[index];
            if line.asks.is_empty() && !guards::is_guard(line) {
                block.plain_lines.push(index);
                continue;
            }
            let mut clues = Clues::of(shape, index);
            if line.construct != Construct::Response {
                let neighbours = |positions: &mut dyn Iterator<Item = usize>| -> Vec<&ShapeLine> {
                    let nearest = positions
                        .take_while(|&other| forms[other] != forms[position])
                        .take(NEAREST_LINES);
                    let nearest = nearest.map(|other| &shape.lines[lines[other]]);
                    nearest
                        .filter(|line| !line.code.is_empty() || !line.words.is_empty())
                        .collect()
                };
                let before = neighbours(&mut (0..position).rev());
                let after = neighbours(&mut (position + 1..lines.len()));
                clues.add_neighbours(line.construct, &before, &after);
            }
            let is_retuned = retuned.get(position) == Some(&true);
            block.candidates.push(Candidate {
                index,
                line,
                guard,
                is_retuned,
                form: forms[position],
                clues,
            });
        }
        block
    }

    /// Whether another version differs only in what a player reads.
    pub fn is_reworded_as(&self, other: &Block) -> bool {
        let own = &self.shape.lines[self.extent.clone()];
        let others = &other.shape.lines[other.extent.clone()];
        own.len() == others.len()
            && own
                .iter()
                .zip(others)
                .all(|(old, new)| old.is_reworded_as(new))
    }

    /// For each candidate, those of another version that share most with it.
    pub fn lookalikes(&self, other: &Block) -> Vec<Vec<usize>> {
        let mut holders: Map<u64, Vec<usize>> = Map::default();
        for (position, candidate) in other.candidates.iter().enumerate() {
            for (&clue, _) in candidate.all_clues() {
                holders.entry(clue).or_default().push(position);
            }
        }
        holders.retain(|_, positions| positions.len() <= COMMONEST_CLUE);
        let mut lookalikes = Vec::new();
        for candidate in &self.candidates {
            let mut shared: Map<usize, f32> = Map::default();
            for (clue, weight) in candidate.all_clues() {
                for &position in holders.get(clue).into_iter().flatten() {
                    *shared.entry(position).or_default() += weight;
                }
            }
            shared.retain(|&position, _| candidate.could_be(&other.candidates[position]));
            shared.sort_by(|_, a, _, b| b.total_cmp(a));
            lookalikes.push(shared.into_keys().take(MOST_LOOKALIKES).collect());
        }
        lookalikes
    }
}

impl Candidate<'_> {
    pub fn could_be(&self, other: &Candidate) -> bool {
        let asks_the_same = !self.line.asks.is_empty() && self.line.asks == other.line.asks;
        asks_the_same || (guards::is_guard(self.line) && self.guard.admits(&other.guard))
    }

    fn all_clues(&self) -> impl Iterator<Item = (&u64, &f32)> {
        let Clues {
            lines,
            spelling,
            neighbours,
        } = &self.clues;
        [lines, spelling, neighbours]
            .into_iter()
            .flat_map(|Weights(weights)| weights)
    }
}

fn form(shape: &Shape, index: usize, guard: &Guard) -> u64 {
    let line = &shape.lines[index];
    match line.construct {
        Construct::Menu => mix(&[0, shape.outermost(shape.inside(index)).len() as u64]),
        Construct::Response => mix(&[1, shape.holds_a_question(index).into()]),
        _ if !line.asks.is_empty() => mix(&[2, hash_text(&line.asks.join("\n"))]),
        _ => mix(&[3, guard.hash(), shape.holds_a_question(index).into()]),
    }
}
