//! Works out which parameters, scratch variables, loop variables and roles of a script have new
//! names.
//!
//! Lines that read the same once such names are blanked out are set side by side, and each blank is
//! a vote for one name having become another.

use super::shape::{Shape, ShapeLine};
use crate::base::{Map, Set, same_name};
use crate::compile::Construct;
use crate::syntax::{is_name, words};

/// The names that one version of a script uses.
pub(super) struct Vocabulary {
    /// A property has its dot before it.
    pub all: Set<String>,
    pub locals: Set<String>,
}

impl Vocabulary {
    pub fn of(shape: &Shape) -> Vocabulary {
        let mut vocabulary = Vocabulary {
            all: Set::default(),
            locals: Set::default(),
        };
        for line in &shape.lines {
            with_names_changed(line, &mut |name| {
                vocabulary.all.insert(name.to_owned());
                if is_scratch(name) || name == line.name {
                    vocabulary.locals.insert(name.to_owned());
                }
                None
            });
        }
        vocabulary
    }
}

pub(super) fn is_scratch(name: &str) -> bool {
    matches!(name.as_bytes(), [letter] if letter.is_ascii_alphabetic())
        || same_name(name, "newValue")
}

/// What a change of names gives for a name, or `None` to keep it. A property comes with its dot.
pub(super) type Renaming<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

pub(super) fn with_names_changed(line: &ShapeLine, rename: Renaming) -> ShapeLine {
    let mut changed = line.clone();
    changed.name = in_code(&line.name, rename);
    changed.code = in_code(&line.code, rename);
    if is_name(&line.id) {
        changed.id = in_code(&line.id, rename);
    }
    changed.words = in_placeholders(&line.words, rename);
    for asked in changed
        .asks
        .iter_mut()
        .filter(|asked| !asked.starts_with('?'))
    {
        *asked = in_code(asked, rename);
    }
    changed
}

pub(super) fn in_code(code: &str, rename: Renaming) -> String {
    let mut changed = String::with_capacity(code.len());
    let mut rest = code;
    for word in words(code) {
        let (spaces, after) = rest.split_at(rest.len() - rest.trim_start().len());
        changed.push_str(spaces);
        rest = &after[word.len()..];
        let renamed = match is_name(word) {
            true if changed.ends_with(['.', '\'']) => rename(&format!(".{word}")),
            true => rename(word),
            false => None,
        };
        changed.push_str(
            renamed
                .as_deref()
                .map_or(word, |renamed| renamed.trim_start_matches('.')),
        );
    }
    changed + rest
}

pub(super) fn in_placeholders(prose: &str, rename: Renaming) -> String {
    let mut changed = String::with_capacity(prose.len());
    for piece in prose.split_inclusive('>') {
        let (plain, placeholder) = piece.split_at(piece.find('<').unwrap_or(piece.len()));
        changed.push_str(plain);
        changed.push_str(&in_code(placeholder, rename));
    }
    changed
}

/// The new name of each local that has one.
pub(super) fn infer_renames(old: &Shape, new: &Shape) -> Map<String, String> {
    let before = Vocabulary::of(old);
    let after = Vocabulary::of(new);
    let mut renames: Map<String, String> = Map::default();
    for (name, votes) in votes(old, &before, new, &after) {
        let all: usize = votes.values().sum();
        let winner = votes
            .iter()
            .find(|(_, count)| 2 * **count > all)
            .map(|(winner, _)| winner);
        if let Some(winner) = winner.filter(|_| !votes.contains_key(&name)) {
            renames.insert(name, winner.clone());
        }
    }
    // A parameter or a role whose lines have all changed is still known by its position.
    let side_by_side = |construct| declared(old, construct).zip(declared(new, construct));
    let roles = side_by_side(Construct::Role).filter(|(old, new)| old.code == new.code);
    for (ShapeLine { name, .. }, ShapeLine { name: now, .. }) in
        side_by_side(Construct::Parameter).chain(roles)
    {
        if !after.all.contains(name)
            && !before.all.contains(now)
            && !renames.values().any(|taken| taken == now)
        {
            renames.entry(name.clone()).or_insert(now.clone());
        }
    }
    keep_consistent(&mut renames, &before, &after);
    renames
}

fn declared(shape: &Shape, construct: Construct) -> impl Iterator<Item = &ShapeLine> {
    shape
        .lines
        .iter()
        .filter(move |line| line.construct == construct)
}

/// For each old name, how often each new name stands in its place.
fn votes(
    old: &Shape,
    before: &Vocabulary,
    new: &Shape,
    after: &Vocabulary,
) -> Map<String, Map<String, usize>> {
    // A local may have become a variable of the world, whose name is then new to the script.
    let is_new = |name: &str| !before.all.contains(name) && !name.starts_with('.');
    let new_lines = blanked(new, |name| after.locals.contains(name) || is_new(name));
    let mut votes: Map<String, Map<String, usize>> = Map::default();
    for (pattern, old_names) in blanked(old, |name| before.locals.contains(name)) {
        let Some(new_names) = new_lines
            .get(&pattern)
            .filter(|names| names.len() == old_names.len())
        else {
            continue;
        };
        for (name, now) in old_names.into_iter().zip(new_names) {
            *votes
                .entry(name)
                .or_default()
                .entry(now.clone())
                .or_default() += 1;
        }
    }
    votes
}

/// By what lines say with their locals blanked out, the names that were in the blanks.
fn blanked(shape: &Shape, is_blanked: impl Fn(&str) -> bool) -> Map<String, Vec<String>> {
    let mut lines: Map<String, Vec<String>> = Map::default();
    for line in &shape.lines {
        let mut names = Vec::new();
        let line = with_names_changed(line, &mut |name| {
            is_blanked(name).then(|| {
                names.push(name.to_owned());
                "_".to_owned()
            })
        });
        // Prose may have been reworded around its placeholders.
        let placeholders = line
            .words
            .split('<')
            .skip(1)
            .filter_map(|rest| rest.split('>').next());
        let pattern = format!(
            "{:?} {} {}",
            line.construct,
            line.code,
            placeholders.collect::<String>()
        );
        lines.entry(pattern).or_default().append(&mut names);
    }
    lines
}

/// A name that is still used has not been renamed, and one that was in use is no new name, unless
/// names have moved along as a chain.
fn keep_consistent(renames: &mut Map<String, String>, before: &Vocabulary, after: &Vocabulary) {
    loop {
        let known = renames.clone();
        let times_taken = |name: &String| known.values().filter(|taken| *taken == name).count();
        renames.retain(|name, now| {
            let is_given_up = !after.all.contains(name) || times_taken(name) > 0;
            let was_free = !before.all.contains(now) || known.contains_key(now);
            is_given_up && was_free && times_taken(now) == 1
        });
        if renames.len() == known.len() {
            return;
        }
    }
}
