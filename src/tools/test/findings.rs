//! What the jobs found, with each fault kept once.

use super::Job;
use crate::base::{Diagnostic, Map, ScriptId, Set};
use crate::interpreter::Probe;
use crate::tools::links::Spot;
use crate::tools::reach::Path;

#[derive(Default)]
pub(crate) struct Findings {
    /// Each job that was done, and the faults that it met.
    pub jobs: Vec<(Job, Set<FaultKey>)>,
    pub failures: Map<FaultKey, Failure>,
    /// Only from worlds that play reached.
    pub warnings: Map<FaultKey, Diagnostic>,
    /// The new text of each transcript that has changed.
    pub rewritten: Vec<(usize, String)>,
    /// The operations that were come to as a player could come to them.
    pub(super) reached: Reached,
    /// Those that were come to in a lean world, a `@test`, the builder or by a forced contest.
    pub(super) strained: Reached,
    /// Those that the search has shown that no player can come to.
    pub(super) ruled_out: Set<Spot>,
    /// Each ending that was come to: how many playthroughs ended with it, and a way to it.
    pub(super) endings: Map<ScriptId, (u64, Path)>,
    /// The game's own transcripts, by the ending that they come to.
    pub ending_transcripts: Map<ScriptId, String>,
    /// The ways that the search has found to the other endings.
    pub ways_to_endings: Map<ScriptId, String>,
    /// How often random play brought each script, and in how many playthroughs.
    pub(super) plays: Map<ScriptId, (u64, u64)>,
    /// For each playthrough and each plot, its value as each season began.
    pub(super) samples: Vec<Vec<Vec<Option<f64>>>>,
    pub tries: u64,
}

pub(super) type Reached = Map<ScriptId, Vec<bool>>;

/// Faults at one place are the same, whatever values their messages name.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum FaultKey {
    At(String, usize, usize),
    Unplaced(String),
}

pub(crate) struct Failure {
    pub error: Diagnostic,

    /// What led to it, or how a transcript differs.
    pub account: String,
    pub is_lean: bool,
    pub repeat: Repeat,
}

/// How to see a failure again.
pub(crate) enum Repeat {
    Run(Rerun),
    /// The text of a `.play` file.
    Transcript(String),
    /// The error says it all.
    Needless,
}

/// The world and the options for `thorp run`.
#[derive(Default)]
pub(crate) struct Rerun {
    pub world: String,
    pub script: Option<String>,
    pub act: Option<String>,
    pub answers: Vec<String>,
    pub wins: Vec<bool>,
}

impl FaultKey {
    pub fn of(diagnostic: &Diagnostic) -> FaultKey {
        match &diagnostic.place {
            Some(place) => FaultKey::At(place.file.clone(), place.line, place.column),
            None => FaultKey::Unplaced(diagnostic.text.clone()),
        }
    }
}

impl Findings {
    pub(super) fn of(job: Job) -> Findings {
        Findings {
            jobs: vec![(job, Set::default())],
            ..Findings::default()
        }
    }

    /// A fault that play can reach says more than the same one in a lean world.
    pub(super) fn is_news(&self, error: &Diagnostic, is_lean: bool) -> bool {
        self.failures
            .get(&FaultKey::of(error))
            .is_none_or(|known| known.is_lean && !is_lean)
    }

    pub(super) fn fail(&mut self, failure: Failure) {
        self.jobs
            .last_mut()
            .map(|(_, met)| met.insert(FaultKey::of(&failure.error)));
        self.keep(failure);
    }

    pub(super) fn warn(&mut self, warning: Diagnostic) {
        self.warnings
            .entry(FaultKey::of(&warning))
            .or_insert(warning);
    }

    pub(super) fn note_reach(&mut self, probe: Probe, is_play: bool) {
        merge(
            if is_play {
                &mut self.reached
            } else {
                &mut self.strained
            },
            probe.reached,
        );
    }

    pub(super) fn join(mut self, later: Findings) -> Findings {
        self.jobs.extend(later.jobs);
        self.rewritten.extend(later.rewritten);
        self.samples.extend(later.samples);
        self.tries += later.tries;
        for failure in later.failures.into_values() {
            self.keep(failure);
        }
        for warning in later.warnings.into_values() {
            self.warn(warning);
        }
        merge(&mut self.reached, later.reached);
        merge(&mut self.strained, later.strained);
        for (ending, (count, path)) in later.endings {
            self.endings.entry(ending).or_insert((0, path)).0 += count;
        }
        for (ending, path) in later.ending_transcripts {
            self.ending_transcripts.entry(ending).or_insert(path);
        }
        for (script, (times, runs)) in later.plays {
            let ours = self.plays.entry(script).or_default();
            *ours = (ours.0 + times, ours.1 + runs);
        }
        self.failures.sort_keys();
        self.warnings.sort_keys();
        self
    }

    fn keep(&mut self, failure: Failure) {
        if self.is_news(&failure.error, failure.is_lean) {
            self.failures.insert(FaultKey::of(&failure.error), failure);
        }
    }
}

fn merge(all: &mut Reached, more: Reached) {
    for (script, theirs) in more {
        let ours = all
            .entry(script)
            .or_insert_with(|| vec![false; theirs.len()]);
        for (ours, theirs) in ours.iter_mut().zip(theirs) {
            *ours |= theirs;
        }
    }
}

pub(super) fn has(reached: &Reached, (script, pc): Spot) -> bool {
    reached
        .get(&script)
        .is_some_and(|reached| reached[pc as usize])
}
