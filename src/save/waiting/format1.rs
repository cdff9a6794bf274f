//! Finds the place of a run in a save of format 1.
//!
//! Such a save knows a hash of its script, what its question said, and the labels of the responses
//! around it. It does not know the guards that it was under. So in an edited script a match is
//! believed only if no other branch has a question that could be the true one reworded.

use super::revision::Placement;
use super::shape::what_it_asks;
use super::{SavedFrame, WaitingPlace};
use crate::base::{Span, fold, hash_text};
use crate::compile::{Construct, Op, Program, Script, Stop};
use crate::save::renames::Renames;
use crate::syntax::{is_name, plain_code, plain_prose, words};

/// What a stop is known by.
pub(in crate::save) struct Landmarks {
    /// While the script has this hash, `stop` is trusted.
    pub fingerprint: String,
    pub stop: usize,
    /// The labels of the responses that it is in.
    pub within: Vec<String>,
    /// Empty unless it is a menu.
    pub menu: Vec<String>,
    /// Its statement, unless it is a menu.
    pub says: String,
    /// How many labels the nearest other place in the script shared with it. A match must beat
    /// that, or deleting the true place would make the run go on in another.
    pub rival: usize,
}

/// A stop of the script as it is now, beside the saved one.
struct Comparison<'a> {
    stop: &'a Stop,
    index: usize,
    /// The guards, loops and outcomes that it stands under, by their lines.
    branch: Vec<usize>,
    is_in_the_same_responses: bool,
    /// The labels that they share, or 1 for the same statement.
    shared: usize,
    shares_a_word: bool,
}

pub(super) fn is_unedited(program: &Program, saved: &SavedFrame) -> bool {
    let code = plain_code(
        &program.sources,
        program.script(saved.script).span,
        &program.settings.limits,
    );
    let fingerprint = format!("{:016x}", hash_text(&code));
    matches!(&saved.place, WaitingPlace::Format1(landmarks) if landmarks.fingerprint == fingerprint)
}

pub(super) fn place<'a>(
    program: &'a Program,
    saved: &SavedFrame,
    landmarks: &Landmarks,
    renames: &Renames,
) -> Option<Placement<'a>> {
    let script = program.script(saved.script);
    let stop = match script.stops.get(landmarks.stop) {
        Some(stop) if is_unedited(program, saved) => stop,
        _ => find(program, saved, landmarks, renames)?,
    };
    let slots = script.sites[stop.site].held.iter().map(|(_, slot)| *slot);
    let saved_operands = slots
        .zip(saved.held.iter().map(|operand| operand.value.clone()))
        .collect();
    Some(Placement {
        stop,
        saved_operands,
        fresh_operands: Vec::new(),
    })
}

/// What a local is called now: what `renamed` says, or the one new parameter if one old one is
/// gone.
pub(super) fn new_name(
    program: &Program,
    script: &Script,
    saved: &SavedFrame,
    name: &str,
    renames: &Renames,
) -> String {
    let is_saved = |name: &str| {
        saved
            .locals
            .iter()
            .any(|(other, _)| fold(other) == fold(name))
    };
    let is_local = |name: &str| {
        program
            .names
            .find(name)
            .is_some_and(|name| script.local_slot(name).is_some())
    };
    let declared = renames.follow(name, is_saved);
    if is_local(declared) {
        return fold(declared).into_owned();
    }
    let gone = saved
        .locals
        .iter()
        .filter(|(other, _)| !is_local(other) && !is_local(renames.apply(other)))
        .count();
    let parameters = script
        .parameters
        .iter()
        .map(|parameter| program.names.text(*parameter).folded());
    match parameters
        .filter(|parameter| !is_saved(parameter))
        .collect::<Vec<_>>()[..]
    {
        [only] if gone == 1 && !is_local(name) => only.to_owned(),
        _ => name.to_owned(),
    }
}

fn find<'a>(
    program: &'a Program,
    saved: &SavedFrame,
    landmarks: &Landmarks,
    renames: &Renames,
) -> Option<&'a Stop> {
    let script = program.script(saved.script);
    let mut all: Vec<Comparison> = (0..script.stops.len())
        .map(|index| compare(program, saved, landmarks, index, renames))
        .collect();
    all.retain(|other| other.is_in_the_same_responses);
    all.sort_by_key(|other| other.shared);
    let best = all.pop()?;
    if best.shared <= landmarks.rival
        || all
            .last()
            .is_some_and(|second| second.shared == best.shared)
    {
        return None;
    }
    let asks = what_it_asks(program, script, best.stop);
    let is_whole_menu = best.shared >= 2 && best.shared == landmarks.menu.len();
    let is_convincing = best.branch.is_empty() || (is_whole_menu && best.index == landmarks.stop);
    let could_be_the_true_one = |other: &Comparison| {
        other.branch != best.branch
            && what_it_asks(program, script, other.stop) == asks
            && (other.shares_a_word || !is_convincing)
    };
    (!all.iter().any(could_be_the_true_one)).then_some(best.stop)
}

fn compare<'a>(
    program: &'a Program,
    saved: &SavedFrame,
    landmarks: &Landmarks,
    index: usize,
    renames: &Renames,
) -> Comparison<'a> {
    let script = program.script(saved.script);
    let stop = &script.stops[index];
    let site = &script.sites[stop.site];
    let label = |span: Span| plain_prose(program.sources.text(span));
    let code = |span: Span| plain_code(&program.sources, span, &program.settings.limits);
    let all_same = |old: &[&String], new: &[String]| {
        old.len() == new.len()
            && old
                .iter()
                .zip(new)
                .all(|(old, new)| is_same(old, new, renames))
    };

    let mut within = Vec::new();
    let mut branch = Vec::new();
    for outer in script.enclosing_lines(stop.line) {
        match script.outline[outer].construct {
            Construct::Response => within.extend(script.outline[outer].prose.map(label)),
            Construct::Menu => {}
            _ => branch.push(outer),
        }
    }
    let (shared, old_words, new_words) = match &script.code[stop.pc as usize].op {
        Op::Menu(menu) => {
            let labels: Vec<String> = menu
                .responses
                .iter()
                .map(|response| label(response.label.span))
                .collect();
            let is_kept = |old: &&String| labels.iter().any(|new| is_same(old, new, renames));
            (
                landmarks.menu.iter().filter(is_kept).count(),
                landmarks.menu.join(" "),
                labels.join(" "),
            )
        }
        _ => {
            let says = code(site.span);
            let held: Vec<String> = site.held[..stop.held]
                .iter()
                .map(|(span, _)| code(*span))
                .collect();
            let was_held: Vec<&String> = saved.held.iter().map(|operand| &operand.code).collect();
            let is_kept = landmarks.menu.is_empty()
                && is_same(&landmarks.says, &says, renames)
                && all_same(&was_held, &held);
            let prompt = |says: &str| says.split('"').nth(1).unwrap_or_default().to_owned();
            (usize::from(is_kept), prompt(&landmarks.says), prompt(&says))
        }
    };
    Comparison {
        stop,
        index,
        branch,
        is_in_the_same_responses: all_same(&landmarks.within.iter().collect::<Vec<_>>(), &within),
        shared,
        shares_a_word: words(&old_words)
            .any(|word| is_name(word) && words(&new_words).any(|other| other == word)),
    }
}

fn is_same(old: &str, new: &str, renames: &Renames) -> bool {
    words(old).eq(words(new))
        || words(old)
            .map(|word| fold(renames.apply(word)))
            .eq(words(new).map(fold))
        || words(&plain_prose(renames.apply(old))).eq(words(new))
}
