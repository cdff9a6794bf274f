//! Carries what a script remembers over an edit: its `once`, `in turn` and `one of`.
//!
//! A memory can follow its line anywhere in the script, which a waiting run cannot. So a line is
//! first looked for by its id, then by all that it says, then by its label, each only if that is
//! unique. Only then does the alignment that places a waiting run decide.

use super::clues::whole_line;
use super::revision::Revision;
use super::shape::{Shape, ShapeLine};
use crate::base::{Map, Set, hash_text, mix};
use crate::compile::{Construct, Program, Script};
use crate::save::renames::Renames;
use crate::world::Memories;

/// A script's memories as a save holds them, by the lines of the shape that it had.
#[derive(Clone)]
pub(in crate::save) struct SavedMemories {
    pub shape: Shape,
    pub memories: Memories,
}

/// Where the remembered lines of an old shape are now.
struct Moved {
    lines: Map<usize, usize>,
    /// Those that have no counterpart, though there is a new line that could be one.
    doubtful: Vec<usize>,
}

/// Also returns what the lines say whose memory may have been lost.
pub(in crate::save) fn carry_over(
    saved: &SavedMemories,
    program: &Program,
    script: &Script,
    renames: &Renames,
) -> (Memories, Vec<String>) {
    let moved = find(&saved.shape, program, script, renames);
    let now = |line: &u32| Some(*moved.lines.get(&(*line as usize))? as u32);
    let Memories { uses, elements } = &saved.memories;
    let mut memories = Memories::default();
    for (line, count) in uses {
        memories.uses.extend(now(line).map(|line| (line, *count)));
    }
    for (line, chosen) in elements {
        let renamed = chosen.iter().map(|element| renamed(element, renames));
        memories
            .elements
            .extend(now(line).map(|line| (line, renamed.collect())));
    }
    let mut lost = Vec::new();
    for line in moved.doubtful {
        if uses.contains_key(&(line as u32)) || elements.contains_key(&(line as u32)) {
            lost.push(wording(&saved.shape, line));
        }
    }
    (memories, lost)
}

/// The lines of the old script's outline whose memory a save may lose, each with what it says.
#[cfg(feature = "tools")]
pub(crate) fn forgotten_between(
    old: (&Program, &Script),
    new: (&Program, &Script),
    renames: &Renames,
) -> Vec<(usize, String)> {
    let shape = Shape::of(old.0, old.1);
    let doubtful = find(&shape, new.0, new.1, renames).doubtful.into_iter();
    doubtful.map(|line| (line, wording(&shape, line))).collect()
}

fn find(saved: &Shape, program: &Program, script: &Script, renames: &Renames) -> Moved {
    let new = Shape::of(program, script);
    let wanted = remembered(saved);
    if saved.is_still(&new) {
        return Moved {
            lines: wanted.iter().map(|&line| (line, line)).collect(),
            doubtful: Vec::new(),
        };
    }
    let revision = Revision::new(saved, &wanted, program, script, renames);
    let old = revision.old();
    let mut lines = Map::default();
    let mut free: Set<usize> = remembered(&new).into_iter().collect();
    for clue in [by_id, by_all_it_says, by_label] {
        let new_lines = unique(&new, &remembered(&new), clue);
        for (hash, line) in unique(old, &wanted, clue) {
            if let Some(&now) = new_lines.get(&hash)
                && !lines.contains_key(&line)
                && could_be(old, line, &new, now)
                && free.swap_remove(&now)
            {
                lines.insert(line, now);
            }
        }
    }
    let mut doubtful = Vec::new();
    for &line in &wanted {
        match revision.counterpart(line) {
            _ if lines.contains_key(&line) => {}
            Some(now) if could_be(old, line, &new, now) && free.swap_remove(&now) => {
                lines.insert(line, now);
            }
            // It is still there, and no longer needs a memory.
            Some(now) if !new.lines[now].is_remembered => {}
            _ => doubtful.push(line),
        }
    }
    doubtful.retain(|&line| free.iter().any(|&now| could_be(old, line, &new, now)));
    Moved { lines, doubtful }
}

fn remembered(shape: &Shape) -> Vec<usize> {
    let lines = shape.all();
    lines
        .filter(|&line| shape.lines[line].is_remembered)
        .collect()
}

/// Those of some lines that share their clue with no other of them.
fn unique(
    shape: &Shape,
    lines: &[usize],
    clue: fn(&Shape, usize) -> Option<u64>,
) -> Map<u64, usize> {
    let mut found: Map<u64, Vec<usize>> = Map::default();
    for &line in lines {
        if let Some(hash) = clue(shape, line) {
            let construct = shape.lines[line].construct as u64;
            found.entry(mix(&[construct, hash])).or_default().push(line);
        }
    }
    found.retain(|_, lines| lines.len() == 1);
    found
        .into_iter()
        .map(|(hash, lines)| (hash, lines[0]))
        .collect()
}

fn by_id(shape: &Shape, line: usize) -> Option<u64> {
    Some(&first_said(shape, line)?.id)
        .filter(|id| !id.is_empty())
        .map(|id| hash_text(id))
}

fn by_all_it_says(shape: &Shape, line: usize) -> Option<u64> {
    let lines = shape.lines[shape.extent(line)].iter();
    Some(mix(&lines.map(whole_line).collect::<Vec<_>>()))
}

fn by_label(shape: &Shape, line: usize) -> Option<u64> {
    first_said(shape, line).map(|said| hash_text(&said.words))
}

/// A response itself, or the first line of prose in a block.
fn first_said(shape: &Shape, line: usize) -> Option<&ShapeLine> {
    let is_said =
        |line: &&ShapeLine| matches!(line.construct, Construct::Response | Construct::Say);
    shape.lines[shape.extent(line)].iter().find(is_said)
}

/// Two lines with different `@line_` ids are never one.
fn could_be(old: &Shape, line: usize, new: &Shape, now: usize) -> bool {
    let line_id = |shape, line| Some(&first_said(shape, line)?.id).filter(|id| id.starts_with('@'));
    let ids = line_id(old, line).zip(line_id(new, now));
    let (before, after) = (&old.lines[line], &new.lines[now]);
    before.construct == after.construct
        && before.name.is_empty() == after.name.is_empty()
        && ids.is_none_or(|(old, new)| old == new)
}

fn wording(shape: &Shape, line: usize) -> String {
    let by_code = || {
        shape.lines[shape.extent(line)]
            .iter()
            .map(|line| &line.code)
    };
    let said = first_said(shape, line).map(|said| &said.words);
    said.or_else(|| by_code().find(|code| !code.is_empty()))
        .cloned()
        .unwrap_or_default()
}

/// An element that is an entity or a script follows its new name.
fn renamed(element: &str, renames: &Renames) -> Box<str> {
    for mark in ["@script:", "@"] {
        if let Some(name) = element.strip_prefix(mark) {
            return format!("{mark}{}", crate::base::fold(renames.apply(name))).into();
        }
    }
    element.into()
}
