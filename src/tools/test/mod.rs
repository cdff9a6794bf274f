//! `thorp test`: a game's own tests, random playthroughs, and the sweep of every response.
//!
//! The work is a list of jobs. Each depends only on the game and the plan, and their results are
//! joined in order, so nothing depends on how many run at once.

mod attempt;
mod coverage;
mod findings;
mod junit;
mod lean;
mod plot;
mod random_play;
mod reads;
mod report;
mod searching;
mod summary;
mod survey;
mod sweep;
mod transcript;

use crate::base::Diagnostic;
use crate::tools::lints::Vocabulary;
use rayon::prelude::*;

use crate::base::{Error, ScriptId, mix};
use crate::compile::Hook;
use crate::engine::{Game, Options, Playthrough, Stage};
pub(crate) use coverage::{Coverage, Standing};
pub(crate) use findings::{Failure, FaultKey, Findings, Repeat};
pub(crate) use junit::{junit, junit_of_refusal};
pub(crate) use report::Report;
pub(crate) use summary::summary;
use survey::ScriptFacts;
pub(crate) use transcript::Transcript;

pub(crate) struct Plan {
    pub seed: u64,
    pub runs: u32,
    pub years: u32,
    /// Which share of the jobs to do, from 0, and of how many.
    pub shard: (usize, usize),
    /// The expressions to follow over the years.
    pub plots: Vec<String>,
    pub transcripts: Vec<Transcript>,
    pub is_updating: bool,
    /// Of the search for what the playthroughs miss. With 0 there is none.
    pub effort: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Job {
    Script(ScriptId),
    Transcript(usize),
    Playthrough(u32),
    /// It comes after the others, and in the first shard only.
    Search,
}

impl Plan {
    pub fn jobs(&self, game: &Game) -> Vec<Job> {
        let scripts = game
            .program()
            .hooks(Hook::Test)
            .iter()
            .copied()
            .map(Job::Script);
        let all = scripts.chain((0..self.transcripts.len()).map(Job::Transcript));
        all.chain((0..self.runs).map(Job::Playthrough))
            .skip(self.shard.0)
            .step_by(self.shard.1)
            .collect()
    }

    /// Refuses a plot that is not a pure expression, before any time is spent. One with a name that
    /// the game lacks would be a line at 0, so it is left out, with a warning.
    pub fn check_plots(&mut self, game: &Game) -> Result<Vec<Diagnostic>, Error> {
        let mut play = Playthrough::open(game, Options::default())?;
        let vocabulary = Vocabulary::of(game);
        let mut warnings = Vec::new();
        for plot in std::mem::take(&mut self.plots) {
            let slip = play.with_expression(&plot, |machine, expr| {
                let slip = vocabulary.check(machine, expr).err();
                Ok(slip.map(|slip| slip.warning("never-set").report(machine.sources())))
            })?;
            match slip {
                None => self.plots.push(plot),
                Some(slip) => warnings.push(Diagnostic {
                    text: format!("{}, so it is not plotted", slip.text),
                    ..slip
                }),
            }
        }
        Ok(warnings)
    }

    pub fn name_of(&self, game: &Game, job: Job) -> String {
        match job {
            Job::Script(script) => game.program().script(script).name().to_owned(),
            Job::Transcript(index) => self.transcripts[index].path.clone(),
            Job::Playthrough(run) => format!("playthrough {}", run + 1),
            Job::Search => "the search".to_owned(),
        }
    }
}

/// What to plot when nobody has chosen.
pub(crate) fn likely_plots(game: &Game) -> Result<Vec<String>, Error> {
    Ok(plot::likely(game.program(), Stage::new(game, 0)?.world()))
}

pub(crate) fn run(game: &Game, plan: &Plan, job_done: impl Fn() + Sync) -> Result<Findings, Error> {
    let survey = ScriptFacts::new(game)?;
    let carry_out = |job| {
        let findings = match job {
            Job::Script(script) => {
                random_play::Player::new(&survey, plan, job, plan.seed)?.run_test(script)
            }
            Job::Search => Findings::default(),
            Job::Transcript(index) => plan.transcripts[index].play(game, plan, index)?,
            Job::Playthrough(run) => {
                // Short, so that it is easy to read in a world file.
                let seed = mix(&[plan.seed, run.into()]) >> 32;
                random_play::Player::new(&survey, plan, job, seed)?.play_through()
            }
        };
        job_done();
        Ok(findings)
    };
    plan.jobs(game)
        .into_par_iter()
        .map(carry_out)
        .try_reduce(Findings::default, |earlier, later| Ok(earlier.join(later)))
}

/// `report` is told what share of the search is done.
pub(crate) fn search(
    game: &Game,
    plan: &Plan,
    findings: &mut Findings,
    report: impl Fn(f64),
) -> Result<(), Error> {
    if plan.effort == 0 || plan.runs == 0 || plan.shard.0 > 0 {
        return Ok(());
    }
    searching::search(game, plan, findings, report)
}
