//! Carries what a script remembers over an edit: its `once`, `in turn` and `one of`.
//!
//! A memory can follow its line anywhere in the script, which a waiting run cannot. So a line is
//! first looked for by its id, then by all that it says, then by its label, each only if that is
//! unique. Lines that have changed places are then known by the words that only they share. Only
//! then does the alignment that places a waiting run decide.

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
    /// Those that have nothing in common with their counterpart but its place.
    #[cfg(feature = "tools")]
    guessed: Vec<usize>,
}

/// What an update does to the memories of one script, by the lines of its old outline.
#[cfg(feature = "tools")]
pub(crate) struct MemoryChanges {
    /// Each with what it says.
    pub forgotten: Vec<(usize, String)>,
    /// Each with what it said, and what the line says that is taken for it.
    pub guessed: Vec<(usize, [String; 2])>,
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

#[cfg(feature = "tools")]
pub(crate) fn memory_changes(
    old: (&Program, &Script),
    new: (&Program, &Script),
    renames: &Renames,
) -> MemoryChanges {
    let before = Shape::of(old.0, old.1);
    let after = Shape::of(new.0, new.1);
    let moved = find(&before, new.0, new.1, renames);
    let mut changes = MemoryChanges {
        forgotten: Vec::new(),
        guessed: Vec::new(),
    };
    for line in moved.doubtful {
        changes.forgotten.push((line, wording(&before, line)));
    }
    for line in moved.guessed {
        let wordings = [wording(&before, line), wording(&after, moved.lines[&line])];
        changes.guessed.push((line, wordings));
    }
    changes
}

fn find(saved: &Shape, program: &Program, script: &Script, renames: &Renames) -> Moved {
    let new = Shape::of(program, script);
    let wanted = remembered(saved);
    if saved.is_still(&new) {
        return Moved {
            lines: wanted.iter().map(|&line| (line, line)).collect(),
            doubtful: Vec::new(),
            #[cfg(feature = "tools")]
            guessed: Vec::new(),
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
    let mut left = wanted.clone();
    left.retain(|line| !lines.contains_key(line));
    left.retain(|&line| program.times_retired(&wording(old, line)) == 0);
    let alike = by_telling_words((old, &left), (&new, &Vec::from_iter(free.clone())));
    // One shared word may be chance. Two lines that each point at another's place are not.
    let is_claimed = |now: Option<usize>| alike.values().any(|&other| Some(other) == now);
    for (&line, &now) in &alike {
        if is_claimed(revision.counterpart(line))
            && could_be(old, line, &new, now)
            && free.swap_remove(&now)
        {
            lines.insert(line, now);
        }
    }
    let mut doubtful = Vec::new();
    let mut guessed = Vec::new();
    for line in left {
        match revision.counterpart(line) {
            _ if lines.contains_key(&line) => {}
            Some(now) if could_be(old, line, &new, now) && free.swap_remove(&now) => {
                lines.insert(line, now);
                guessed.push(line);
            }
            // It is still there, and no longer needs a memory.
            Some(now) if !new.lines[now].is_remembered => {}
            _ => doubtful.push(line),
        }
    }
    doubtful.retain(|&line| free.iter().any(|&now| could_be(old, line, &new, now)));
    guessed.retain(|line| alike.get(line) != lines.get(line));
    Moved {
        lines,
        doubtful,
        #[cfg(feature = "tools")]
        guessed,
    }
}

/// Pairs each old line with the new one that has all of the telling words which the two sides share.
fn by_telling_words(old: (&Shape, &[usize]), new: (&Shape, &[usize])) -> Map<usize, usize> {
    let new_lines = telling_words(new.0, new.1);
    let mut pairs = Set::default();
    for (word, line) in telling_words(old.0, old.1) {
        pairs.extend(new_lines.get(word).map(|&now| (line, now)));
    }
    let mut of_old = Map::<usize, usize>::default();
    let mut of_new = Map::<usize, usize>::default();
    for &(line, now) in &pairs {
        *of_old.entry(line).or_default() += 1;
        *of_new.entry(now).or_default() += 1;
    }
    pairs.retain(|(line, now)| of_old[line] == 1 && of_new[now] == 1);
    pairs.into_iter().collect()
}

/// The longer words that only one of some lines has, in it or under it and nowhere else.
fn telling_words<'s>(shape: &'s Shape, lines: &[usize]) -> Map<&'s str, usize> {
    const SHORTEST: usize = 4;
    let mut owners = vec![None; shape.lines.len()];
    for &line in lines {
        owners[shape.extent(line)].fill(Some(line));
    }
    let mut found: Map<&str, Option<usize>> = Map::default();
    for (line, owner) in shape.lines.iter().zip(owners) {
        let words = line.words.split(|c: char| !c.is_alphanumeric());
        for word in words.filter(|word| word.chars().count() >= SHORTEST) {
            let known = found.entry(word).or_insert(owner);
            *known = known.filter(|_| *known == owner);
        }
    }
    let owned = found.into_iter();
    owned
        .filter_map(|(word, line)| Some((word, line?)))
        .collect()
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
    let before = &old.lines[line];
    let after = &new.lines[now];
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
