//! Pairs the lines of an old shape with those of a new one, a block at a time from the outside in.
//!
//! In each block, statements are first paired by what they have in common, if each is clearly the
//! other's best match. Those that are left are paired in order, if as many of their form stand
//! between the same landmarks as before; that is how a question can be wholly reworded. Whatever is
//! then left has no counterpart, since a guess could resume a run in the wrong place.

use std::collections::BTreeMap;

use super::candidates::{Block, Candidate};
use super::clues::Lead;
use super::guards;
use super::moves::{Moves, unique_lines};
use super::shape::Shape;
use crate::base::{Map, Set, mix};
use crate::compile::Construct;

/// The likeness of a statement that is the same but for small changes.
const ALIKE: f32 = 0.6;
/// Below this likeness, what two statements share is chance.
const RELATED: f32 = 0.2;
/// How many times as much must speak for a match as for a rival.
const CLEARLY_BETTER: f32 = 1.5;
/// The same, if the rival stands where the statement stood.
const ENOUGH_TO_REORDER: f32 = 3.0;
/// The same, if the match has also passed other statements.
const ENOUGH_TO_PASS: f32 = 5.0;

/// Positions among the candidates of the old block and of the new.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pair {
    old: usize,
    new: usize,
}

struct Pairing<'a> {
    old: Block<'a>,
    new: Block<'a>,
    is_only_reworded: bool,
    /// The best match of each candidate first.
    for_old: Vec<Vec<usize>>,
    for_new: Vec<Vec<usize>>,
}

/// For each candidate of a block, a hash of the set of landmarks that come before it.
struct Gaps {
    old: Vec<u64>,
    new: Vec<u64>,
}

/// For some lines of the old shape and those that they stand under, their lines in the new one.
/// `wanted` is in order.
pub(super) fn counterparts(old: &Shape, new: &Shape, wanted: &[usize]) -> Vec<Option<usize>> {
    let mut counterparts = vec![None; old.lines.len()];
    let mut blocks = vec![Block::both((old, old.all()), (new, new.all()))];
    let moves = Moves::find(old, new, blocks[0].0.is_reworded_as(&blocks[0].1));
    while let Some((old_block, new_block)) = blocks.pop() {
        let pairing = Pairing::new(old_block, new_block);
        for pair in pairing.pairs() {
            let (before, after) = pairing.candidates(pair);
            let share_a_neighbour = before.clues.share_a_neighbour(&after.clues);
            let next_wanted = wanted.get(wanted.partition_point(|&line| line < before.index));
            let is_wanted = next_wanted.is_some_and(|line| old.extent(before.index).contains(line));
            if !is_wanted || moves.part(before.index, after.index, share_a_neighbour) {
                continue;
            }
            counterparts[before.index] = Some(after.index);
            if guards::is_guard(before.line) && before.guard.admits(&after.guard) {
                blocks.push(Block::both(
                    (old, old.inside(before.index)),
                    (new, new.inside(after.index)),
                ));
            }
        }
    }
    counterparts
}

impl<'a> Pairing<'a> {
    fn new(old: Block<'a>, new: Block<'a>) -> Pairing<'a> {
        Pairing {
            is_only_reworded: old.is_reworded_as(&new),
            for_old: best_first(&old, &new),
            for_new: best_first(&new, &old),
            old,
            new,
        }
    }

    fn candidates(&self, pair: Pair) -> (&Candidate<'a>, &Candidate<'a>) {
        (
            &self.old.candidates[pair.old],
            &self.new.candidates[pair.new],
        )
    }

    fn pairs(&self) -> Vec<Pair> {
        let all_old: Vec<usize> = (0..self.old.candidates.len()).collect();
        let all_new: Vec<usize> = (0..self.new.candidates.len()).collect();
        let in_order = self.in_order(&all_old, &all_new, &self.gaps(&[], false));
        let in_order_of_old: Map<usize, usize> =
            in_order.iter().map(|pair| (pair.old, pair.new)).collect();
        let in_order_of_new: Map<usize, usize> =
            in_order.iter().map(|pair| (pair.new, pair.old)).collect();

        let mut pairs = Vec::new();
        let mut contested = Vec::new();
        for pair in self.best_matches() {
            let usual_new = in_order_of_old
                .get(&pair.old)
                .copied()
                .filter(|&new| new != pair.new);
            let usual_old = in_order_of_new
                .get(&pair.new)
                .copied()
                .filter(|&old| old != pair.old);
            match self.is_reordered(pair, usual_old, usual_new) {
                Some(true) => pairs.push(pair),
                Some(false) => {}
                None => contested.push(pair),
            }
        }

        let gaps = self.gaps(&pairs, !self.is_only_reworded);
        pairs.retain(|&pair| {
            gaps.old[pair.old] == gaps.new[pair.new] || self.could_have_passed(pair)
        });

        let taken_old: Set<usize> = pairs
            .iter()
            .chain(&contested)
            .map(|pair| pair.old)
            .collect();
        let taken_new: Set<usize> = pairs
            .iter()
            .chain(&contested)
            .map(|pair| pair.new)
            .collect();
        let rest_old: Vec<usize> = all_old
            .into_iter()
            .filter(|old| !taken_old.contains(old))
            .collect();
        let rest_new: Vec<usize> = all_new
            .into_iter()
            .filter(|new| !taken_new.contains(new))
            .collect();
        let gaps = self.gaps(&pairs, !self.is_only_reworded);
        let reworded = self.in_order(&rest_old, &rest_new, &gaps);
        pairs.extend(
            reworded
                .into_iter()
                .filter(|&pair| self.could_be_reworded(pair)),
        );
        pairs
    }

    /// The pairs in which each is clearly the best match of the other.
    fn best_matches(&self) -> Vec<Pair> {
        let mut pairs = Vec::new();
        for (old, matches) in self.for_old.iter().enumerate() {
            let Some(&new) = matches.first() else {
                continue;
            };
            let pair = Pair { old, new };
            let (before, after) = self.candidates(pair);
            let is_related =
                before.clues.likeness(&after.clues) >= RELATED || has_the_same_head(before, after);
            if self.is_mutual(pair) && is_related && self.beats_its_rivals(pair, CLEARLY_BETTER) {
                pairs.push(pair);
            }
        }
        pairs
    }

    fn is_mutual(&self, pair: Pair) -> bool {
        self.for_old[pair.old].first() == Some(&pair.new)
            && self.for_new[pair.new].first() == Some(&pair.old)
    }

    /// A rival that has a better match of its own does not count.
    fn beats_its_rivals(&self, pair: Pair, times: f32) -> bool {
        let (before, after) = self.candidates(pair);
        for &new in self.for_old[pair.old]
            .iter()
            .filter(|&&new| new != pair.new)
        {
            let rival = &self.new.candidates[new];
            let is_spoken_for = self.for_new[new].first().is_some_and(|&old| {
                self.is_mutual(Pair { old, new })
                    && lead(rival, &self.old.candidates[old], before).is_at_least(1.0)
            });
            if !is_spoken_for && !lead(before, after, rival).is_at_least(times) {
                return false;
            }
        }
        for &old in self.for_new[pair.new]
            .iter()
            .filter(|&&old| old != pair.old)
        {
            let rival = &self.old.candidates[old];
            let is_spoken_for = self.for_old[old].first().is_some_and(|&new| {
                self.is_mutual(Pair { old, new })
                    && lead(rival, &self.new.candidates[new], after).is_at_least(1.0)
            });
            if !is_spoken_for && !lead(after, before, rival).is_at_least(times) {
                return false;
            }
        }
        true
    }

    /// Whether a match is to be believed over the partners that its two would have if nothing had
    /// moved. `None` if that cannot be told.
    fn is_reordered(
        &self,
        pair: Pair,
        usual_old: Option<usize>,
        usual_new: Option<usize>,
    ) -> Option<bool> {
        let (before, after) = self.candidates(pair);
        let usual_after = usual_new.map(|new| (before, after, &self.new.candidates[new]));
        let usual_before = usual_old.map(|old| (after, before, &self.old.candidates[old]));
        let mut verdict = Some(true);
        for (subject, matched, usual) in usual_after.into_iter().chain(usual_before) {
            let by_lines = lead_by_lines(subject, matched, usual);
            if by_lines.is_at_least(ENOUGH_TO_REORDER) {
                continue;
            }
            // Spelling is often shared by chance, and must not move a run where only words have
            // changed.
            let by_all = lead(subject, matched, usual);
            if self.is_only_reworded || by_all.first < by_all.second + ALIKE {
                return Some(false);
            }
            if !by_all.is_at_least(ENOUGH_TO_REORDER) {
                verdict = None;
            }
        }
        verdict
    }

    /// Whether a match holds though it is now on the other side of some landmark.
    fn could_have_passed(&self, pair: Pair) -> bool {
        let (before, after) = self.candidates(pair);
        let is_alike =
            before.clues.likeness(&after.clues) >= ALIKE || has_the_same_head(before, after);
        is_alike && self.beats_its_rivals(pair, ENOUGH_TO_PASS)
    }

    /// Whether two statements that have only their form and their place in common could be one.
    fn could_be_reworded(&self, pair: Pair) -> bool {
        let (before, after) = self.candidates(pair);
        let is_renumbered =
            before.line.number != after.line.number && before.line.words != after.line.words;
        if !before.could_be(after) || before.is_retuned || is_renumbered {
            return false;
        }
        // One that neither says nor does anything that the other did has replaced it.
        let old_code = statements(&self.old, before);
        let new_code = statements(&self.new, after);
        let does_otherwise =
            !old_code.is_empty() && !new_code.is_empty() && old_code.is_disjoint(&new_code);
        !does_otherwise || before.clues.likeness(&after.clues) >= RELATED
    }

    /// Pairs candidates in order, wherever both versions have as many of one form in one gap.
    fn in_order(&self, old: &[usize], new: &[usize], gaps: &Gaps) -> Vec<Pair> {
        let mut groups: Map<(u64, u64), (Vec<usize>, Vec<usize>)> = Map::default();
        for &old in old {
            groups
                .entry((gaps.old[old], self.old.candidates[old].form))
                .or_default()
                .0
                .push(old);
        }
        for &new in new {
            groups
                .entry((gaps.new[new], self.new.candidates[new].form))
                .or_default()
                .1
                .push(new);
        }
        let mut pairs = Vec::new();
        for (old, new) in groups
            .into_values()
            .filter(|(old, new)| old.len() == new.len())
        {
            pairs.extend(old.into_iter().zip(new).map(|(old, new)| Pair { old, new }));
        }
        pairs
    }

    /// The landmarks are some pairs, and perhaps the plain lines that occur once in each version.
    fn gaps(&self, pairs: &[Pair], with_plain_lines: bool) -> Gaps {
        let mut landmarks: Vec<(usize, usize)> = Vec::new();
        for &pair in pairs {
            let (before, after) = self.candidates(pair);
            let asks = self.old.shape.holds_a_question(before.index);
            if with_plain_lines || asks || before.line.construct == Construct::Response {
                landmarks.push((before.index, after.index));
            }
        }
        if with_plain_lines {
            let new_lines = unique_lines(self.new.shape, self.new.plain_lines.iter().copied());
            for (hash, old_line) in
                unique_lines(self.old.shape, self.old.plain_lines.iter().copied())
            {
                landmarks.extend(new_lines.get(&hash).map(|&new_line| (old_line, new_line)));
            }
        }
        let mark = |old_line: usize| mix(&[old_line as u64]);
        Gaps {
            old: gaps_of(
                &self.old,
                landmarks.iter().map(|&(old, _)| (old, mark(old))).collect(),
            ),
            new: gaps_of(
                &self.new,
                landmarks
                    .iter()
                    .map(|&(old, new)| (new, mark(old)))
                    .collect(),
            ),
        }
    }
}

fn gaps_of(block: &Block, mut marks: BTreeMap<usize, u64>) -> Vec<u64> {
    let mut gaps = Vec::new();
    let mut passed = 0;
    for candidate in &block.candidates {
        while let Some(landmark) = marks
            .first_entry()
            .filter(|landmark| *landmark.key() < candidate.index)
        {
            passed ^= landmark.remove();
        }
        gaps.push(passed);
    }
    gaps
}

fn best_first(these: &Block, others: &Block) -> Vec<Vec<usize>> {
    let mut lookalikes = these.lookalikes(others);
    for (candidate, positions) in these.candidates.iter().zip(&mut lookalikes) {
        let mut scored = Vec::new();
        for &position in positions.iter() {
            let other = &others.candidates[position];
            let mut score = candidate.clues.shared_with(&other.clues);
            if is_alike(candidate, other) {
                score += candidate
                    .clues
                    .neighbours
                    .shared_with(&other.clues.neighbours);
            }
            scored.push((score, position));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        *positions = scored.into_iter().map(|(_, position)| position).collect();
    }
    lookalikes
}

fn is_alike(one: &Candidate, other: &Candidate) -> bool {
    one.clues.likeness(&other.clues) >= ALIKE
}

/// Whether a response has kept its label.
fn has_the_same_head(old: &Candidate, new: &Candidate) -> bool {
    old.line.construct == Construct::Response && old.line.words == new.line.words
}

fn lead(subject: &Candidate, first: &Candidate, second: &Candidate) -> Lead {
    lead_by_lines(subject, first, second)
        + subject
            .clues
            .spelling
            .lead(&first.clues.spelling, &second.clues.spelling)
}

/// Neighbours tell twins apart, but cannot make a match: a new question may have been put between
/// them.
fn lead_by_lines(subject: &Candidate, first: &Candidate, second: &Candidate) -> Lead {
    let mut by_neighbours = subject
        .clues
        .neighbours
        .lead(&first.clues.neighbours, &second.clues.neighbours);
    if !is_alike(subject, first) {
        by_neighbours.first = 0.0;
    }
    by_neighbours
        + subject
            .clues
            .lines
            .lead(&first.clues.lines, &second.clues.lines)
}

/// The code of the simple statements under a candidate.
fn statements<'a>(block: &Block<'a>, candidate: &Candidate) -> Set<&'a str> {
    let lines = block.shape.lines[block.shape.inside(candidate.index)].iter();
    lines
        .filter(|line| line.construct == Construct::Do)
        .map(|line| line.code.as_str())
        .collect()
}
