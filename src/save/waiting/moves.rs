//! Notices that a question has gone to another part of its script, and that another one has taken
//! its place.
//!
//! Blocks are aligned one at a time, so the newcomer would pass for the old question reworded. But
//! lines that occur once in each version show where the old one went.

use super::clues::whole_line;
use super::shape::Shape;
use crate::base::Map;
use crate::compile::Construct;

/// For each question of one version, the weight of its lines that each question of the other has.
type Shares = Map<usize, Map<usize, f32>>;

#[derive(Default)]
pub(super) struct Moves {
    went_to: Shares,
    came_from: Shares,
    /// By how much another place must outweigh the one in question.
    margin: f32,
}

impl Moves {
    /// A prompt or a label is often copied, so it counts for less than a line under it.
    const ASKING: f32 = 0.5;

    pub fn find(old: &Shape, new: &Shape, is_only_reworded: bool) -> Moves {
        let mut moves = Moves {
            margin: if is_only_reworded { 1.0 } else { 0.0 },
            ..Moves::default()
        };
        let old_owners = owners(old);
        let new_owners = owners(new);
        let new_lines = unique_lines(new, new.all());
        for (hash, old_line) in unique_lines(old, old.all()) {
            let Some(&new_line) = new_lines.get(&hash) else {
                continue;
            };
            let (Some(from), Some(to)) = (old_owners[old_line], new_owners[new_line]) else {
                continue;
            };
            let is_asking =
                from == old_line || old.lines[old_line].construct == Construct::Response;
            let weight = if is_asking { Moves::ASKING } else { 1.0 };
            *moves
                .went_to
                .entry(from)
                .or_default()
                .entry(to)
                .or_default() += weight;
            *moves
                .came_from
                .entry(to)
                .or_default()
                .entry(from)
                .or_default() += weight;
        }
        moves
    }

    /// Whether either of two questions has more in common with a third.
    pub fn part(&self, old: usize, new: usize, share_a_neighbour: bool) -> bool {
        let support = self.margin
            + if share_a_neighbour {
                Moves::ASKING
            } else {
                0.0
            };
        let is_outweighed = |shares: Option<&Map<usize, f32>>, partner: usize| {
            let Some(shares) = shares else { return false };
            let own = shares.get(&partner).copied().unwrap_or_default() + support;
            shares.values().any(|&other| other > own)
        };
        is_outweighed(self.went_to.get(&old), new) || is_outweighed(self.came_from.get(&new), old)
    }
}

/// Those of some lines that read like no other of them, by their hashes.
pub(super) fn unique_lines(
    shape: &Shape,
    lines: impl IntoIterator<Item = usize>,
) -> Map<u64, usize> {
    let mut found: Map<u64, Option<usize>> = Map::default();
    for index in lines {
        let line = &shape.lines[index];
        if !line.code.is_empty() || !line.words.is_empty() {
            found
                .entry(whole_line(line))
                .and_modify(|only| *only = None)
                .or_insert(Some(index));
        }
    }
    found
        .into_iter()
        .filter_map(|(hash, only)| Some((hash, only?)))
        .collect()
}

/// For each line, the question that it is, or else the nearest that it stands under.
fn owners(shape: &Shape) -> Vec<Option<usize>> {
    let mut owners = vec![None; shape.lines.len()];
    for (index, line) in shape.lines.iter().enumerate() {
        if !line.asks.is_empty() {
            owners[shape.extent(index)].fill(Some(index));
        }
    }
    owners
}
