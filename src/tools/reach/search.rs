//! Has the searches work side by side, and gathers what they have found.

use rayon::prelude::*;

use super::exhaustion::Exhaustion;
use super::exploration::Exploration;
use super::{Find, Path, Survey, shortening};
use crate::base::{Diagnostic, Error};
use crate::tools::links::Spot;
use crate::tools::shell::history::History;

/// The work that one point of effort allows, in instructions.
const WORK_PER_EFFORT: u64 = 150_000_000;
/// They search apart, so that one which is stuck does not hold up the other.
const EXPLORATIONS: u64 = 2;
const FIRST_ROUND: u64 = 500_000;
const LONGEST_ROUND: u64 = 100_000_000;

pub(crate) struct Search<'s> {
    pub(super) survey: &'s Survey<'s>,
    pub(super) exhaustion: Exhaustion<'s>,
    pub(super) explorations: Vec<Exploration<'s>>,
    work: u64,
}

enum Worker<'w, 's> {
    Exhaustion(&'w mut Exhaustion<'s>),
    Exploration(&'w mut Exploration<'s>),
}

impl<'s> Search<'s> {
    pub fn new(survey: &'s Survey<'s>, effort: u64) -> Result<Search<'s>, Error> {
        let mut explorations = Vec::new();
        for number in 0..EXPLORATIONS {
            explorations.push(Exploration::new(survey, survey.cursor()?, number));
        }
        Ok(Search {
            survey,
            exhaustion: Exhaustion::new(survey, survey.cursor()?),
            explorations,
            work: effort.saturating_mul(WORK_PER_EFFORT),
        })
    }

    /// Starts from a way that is known to come to a target.
    pub fn suggest(&mut self, target: Spot, path: Path) {
        self.explorations[0].follow(Find::Target(target), path);
    }

    /// `report` is told what share of the work is done.
    pub fn run(&mut self, report: impl Fn(f64)) {
        let mut round = FIRST_ROUND;
        while self.spent() < self.work && !self.is_settled() {
            // With a doubt it can prove nothing, though it may still find something.
            let own_round = if self.exhaustion.doubt.is_some() {
                round / 4
            } else {
                2 * round
            };
            let mut workers = vec![Worker::Exhaustion(&mut self.exhaustion)];
            workers.extend(self.explorations.iter_mut().map(Worker::Exploration));
            workers
                .into_par_iter()
                .with_max_len(1)
                .for_each(|worker| match worker {
                    Worker::Exhaustion(worker) => {
                        worker.work_until(worker.cursor.spent() + own_round)
                    }
                    Worker::Exploration(worker) => worker.work_until(worker.cursor.spent() + round),
                });
            for (find, moves) in std::mem::take(&mut self.exhaustion.leads) {
                if self.path_to(&find).is_none() {
                    let seed = self.survey.start.seed;
                    self.explorations[0].follow(find, Path { seed, moves });
                }
            }
            let rest = self.work.saturating_sub(self.spent());
            round = (2 * round).min(LONGEST_ROUND).min(rest / 4 + FIRST_ROUND);
            report(self.spent() as f64 / self.work as f64);
        }
    }

    fn spent(&self) -> u64 {
        let explored = self.explorations.iter().map(|each| each.cursor.spent());
        explored.fold(self.exhaustion.cursor.spent(), u64::saturating_add)
    }

    fn is_settled(&self) -> bool {
        let has_leads = self.explorations.iter().any(Exploration::has_leads);
        let is_complete = self.exhaustion.proof().is_some() && !has_leads;
        let mut targets = self.survey.targets.iter();
        let is_all_found = targets.all(|&spot| self.path_to(&Find::Target(spot)).is_some())
            && (self.survey.goal.is_none() || self.path_to(&Find::Goal).is_some());
        // A dead end is at no line of the code, so it is looked for a little longer.
        let has_looked_around = !self.survey.seeks_dead_ends || self.spent() > self.work / 4;
        is_complete || (is_all_found && has_looked_around)
    }

    /// The shortest that has been found.
    pub fn path_to(&self, find: &Find) -> Option<&Path> {
        let paths = self
            .explorations
            .iter()
            .filter_map(|each| each.found.get(find));
        paths.min_by_key(|path| path.moves.len())
    }

    pub fn is_ruled_out(&self, spot: Spot) -> bool {
        let is_unvisited =
            self.exhaustion.proof().is_some() && !self.exhaustion.cursor.watcher().has_seen(spot);
        !self.survey.targets.contains(&spot) || is_unvisited
    }

    /// Each error and each dead end. An error comes with its report.
    pub fn faults(&self) -> Vec<(Find, Option<Diagnostic>)> {
        let mut faults: Vec<(Find, Option<Diagnostic>)> = Vec::new();
        for exploration in &self.explorations {
            for find in exploration.found.keys() {
                let is_new = faults.iter().all(|(known, _)| known != find);
                if is_new && matches!(find, Find::Fault(_) | Find::DeadEnd(_)) {
                    faults.push((find.clone(), exploration.errors.get(find).cloned()));
                }
            }
        }
        faults
    }

    /// A short way to a find, which has been played once more as a player would type it. `share`
    /// is the part of the search's work that shortening may take.
    pub fn history_of(&self, find: &Find, share: u64) -> Result<Option<History>, Error> {
        let Some(path) = self.path_to(find) else {
            return Ok(None);
        };
        let mut cursor = self.survey.cursor()?;
        let short = shortening::shortened(self.survey, &mut cursor, find, path, self.work / share);
        shortening::checked(self.survey, find, &short)
    }
}
