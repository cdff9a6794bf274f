//! Plays one world: a `@test` script, or years of random answers and random walks, with a sweep
//! before each run.

use super::attempt::{Attempt, Clock};
use super::findings::{Findings, Rerun};
use super::survey::ScriptFacts;
use super::sweep::FollowUp;
use super::{Job, Plan};
use crate::base::{Cause, Diagnostic, Error, Event, HostValue, Minutes, ScriptId, Set, TimeUnit};
use crate::engine::{Command, Stage, Turn};
use crate::interpreter::Probe;
use crate::interpreter::frames;
use crate::interpreter::phrasebook;
use crate::tools::opener::opener;
use crate::tools::reach::{self, Path};
use crate::world::{Dice, Stream};
use crate::{story, things};

/// A game that asks this often with no time passing has a main loop of its own, and has been seen.
const MOST_ANSWERS_IN_A_ROW: u32 = 2000;
/// A player who has a location goes out at this many random hours of each season, and types so many
/// lines.
const OUTINGS: i64 = 2;
const LINES_IN_AN_OUTING: u32 = 10;
/// Following a trigger costs a copy of the world. The first playthrough follows all, and each other
/// one in this many.
const SHARES: u32 = 4;

pub(super) struct Player<'p> {
    pub survey: &'p ScriptFacts<'p>,
    pub job: Job,
    pub stage: Stage,
    pub findings: Findings,
    pub swept: Set<ScriptId>,
    pub swept_when_due: Set<ScriptId>,
    pub swept_in_season: Set<(ScriptId, usize)>,
    /// Each hook, with a script that it has been seen to trigger at once.
    pub led_to: Set<(ScriptId, ScriptId)>,
    pub followed: Set<ScriptId>,
    pub follow_ups: Vec<FollowUp>,
    /// The stage is a copy that follows a trigger, and no part of the playthrough.
    pub is_aside: bool,
    pub has_just_acted: bool,
    pub is_over: bool,
    /// Whether the stage holds a world that no player need be able to come to.
    pub is_strained: bool,
    /// The playthrough's own moves.
    path: Path,
    plan: &'p Plan,
    /// The player's own, apart from the world's.
    whims: Dice,
    year: u32,
}

enum Move {
    Step,
    Answer(String),
    Act(String),
}

impl<'p> Player<'p> {
    pub fn new(
        survey: &'p ScriptFacts<'p>,
        plan: &'p Plan,
        job: Job,
        seed: u64,
    ) -> Result<Player<'p>, Error> {
        let stage = Stage::new(survey.game, seed)?;
        let findings = Findings::of(job);
        let whims = Dice::new(!seed);
        Ok(Player {
            survey,
            job,
            stage,
            findings,
            swept: Default::default(),
            swept_when_due: Default::default(),
            led_to: Set::default(),
            swept_in_season: Set::default(),
            followed: Default::default(),
            follow_ups: Default::default(),
            is_aside: Default::default(),
            has_just_acted: Default::default(),
            is_over: Default::default(),
            is_strained: matches!(job, Job::Script(_)),
            path: Path {
                seed: Some(seed),
                moves: Vec::new(),
            },
            plan,
            whims,
            year: Default::default(),
        })
    }

    /// Each question takes its first answer, so that a test's path does not hang on the seed.
    pub fn run_test(mut self, script: ScriptId) -> Findings {
        let start = self.stage.bookmark();
        let mut attempt = Attempt::make(
            &mut self.stage,
            Turn::Named(script),
            Clock::Running,
            &[],
            |_| 0,
        );
        if self.stage.play.is_waiting() && attempt.error.is_none() {
            let endless = crate::base::fault!(
                self.survey.program.script(script).header() =>
                "this test does not end";
                "a test gives each question its first answer, and here that leads back to the \
                 question"
            );
            attempt.error = Some(endless.report(&self.survey.program.sources));
        }
        self.stage.go_back(&start);
        self.judge(attempt, Turn::Named(script), None);
        self.finish()
    }

    pub fn play_through(mut self) -> Findings {
        let calendar = &self.survey.program.settings.calendar;
        let mut samples = vec![Vec::new(); self.plan.plots.len()];
        // Endings have their share only of playthroughs that begin as a published page does.
        if !self.survey.program.endings().is_empty()
            && let Some(opener) = opener(self.survey.game)
        {
            self.stage.ask_to_run(opener);
        }
        self.settle();
        if self.goes_on() {
            self.sweep_entries();
        }
        self.sample(&mut samples);
        for year in 0..self.plan.years {
            self.year = year;
            // The world has changed by now, so everything is worth another try.
            if year > 0 && year == self.plan.years.div_ceil(2) {
                self.swept.clear();
                self.swept_when_due.clear();
                self.led_to.clear();
                self.swept_in_season.clear();
            }
            for _ in &calendar.seasons {
                self.play_season();
                self.sample(&mut samples);
            }
        }
        self.findings.samples.push(samples);
        let world = self.stage.world();
        for script in self.survey.program.script_ids() {
            let times = world.history(script).times_played;
            self.findings
                .plays
                .extend((times > 0).then_some((script, (times, 1))));
        }
        if let Some(ending) = self.stage.play.ending() {
            self.findings.endings.insert(ending, (1, self.path.clone()));
        }
        self.finish()
    }

    /// The playthroughs share out the years in which scripts that cannot play are looked at in lean
    /// worlds.
    pub fn is_lean_year(&self) -> bool {
        self.run()
            .checked_rem(self.plan.years)
            .is_none_or(|year| year == self.year)
    }

    pub fn is_share_of_this_run(&self, script: ScriptId) -> bool {
        self.run() == 0 || script.0 % SHARES == self.run() % SHARES
    }

    /// Plays each kept copy until its trigger has been swept, or has waited a year.
    pub fn follow_up(&mut self) {
        if self.is_aside {
            return;
        }
        let calendar = &self.survey.program.settings.calendar;
        let year = calendar.length(TimeUnit::Year);
        let has_just_acted = std::mem::take(&mut self.has_just_acted);
        while let Some(FollowUp {
            mut stage,
            script,
            due,
            is_strained,
        }) = self.follow_ups.pop()
        {
            if due - self.now() > year * i64::from(self.plan.years) {
                continue;
            }
            self.swap_stage(&mut stage);
            self.is_strained = is_strained;
            self.pass_until(due);
            while self.goes_on()
                && !self.swept_when_due.contains(&script)
                && self.now() < due + year
            {
                self.pass_until(calendar.start_of_next(TimeUnit::Season, self.now()));
            }
            self.swap_stage(&mut stage);
            self.is_strained = false;
        }
        self.has_just_acted = has_just_acted;
    }

    fn swap_stage(&mut self, other: &mut Stage) {
        self.note_reach(true);
        other.play.swap_probe(Probe::default());
        std::mem::swap(&mut self.stage, other);
        self.is_aside = !self.is_aside;
    }

    /// Whether there is more to play in the world that is on the stage.
    fn goes_on(&self) -> bool {
        !self.is_over && !self.stage.play.is_over()
    }

    fn run(&self) -> u32 {
        if let Job::Playthrough(run) = self.job {
            run
        } else {
            0
        }
    }

    fn now(&self) -> Minutes {
        self.stage.world().counters.now
    }

    fn finish(mut self) -> Findings {
        self.note_reach(true);
        self.findings
    }

    /// Files what has been come to since the last time.
    pub fn note_reach(&mut self, is_play: bool) {
        let probe = self.stage.play.swap_probe(Probe::default());
        self.findings
            .note_reach(probe, is_play && !self.is_strained);
    }

    /// The playthrough need not take that way, but the search can start from it.
    pub fn note_way_to(&mut self, ending: ScriptId, answers: &[reach::Move]) {
        let mut path = self.path.clone();
        path.moves.extend_from_slice(answers);
        self.findings.endings.entry(ending).or_insert((0, path));
    }

    fn note_move(&mut self, made: reach::Move) {
        self.path.moves.extend((!self.is_aside).then_some(made));
    }

    fn below(&mut self, bound: usize) -> usize {
        self.whims.below(Stream::Scripts, bound as u64) as usize
    }

    fn play_season(&mut self) {
        let end = self
            .survey
            .program
            .settings
            .calendar
            .start_of_next(TimeUnit::Season, self.now());
        self.take_action();
        for outings_left in (1..=OUTINGS).rev() {
            if self.random_line().is_none() {
                break;
            }
            let delay = self.below(((end - self.now()).max(0) / outings_left) as usize) as Minutes;
            self.pass_until(self.now() + delay);
            for _ in 0..LINES_IN_AN_OUTING {
                let Some(line) = self.random_line() else {
                    break;
                };
                self.make(&Move::Act(line));
                self.has_just_acted = true;
                self.settle();
            }
        }
        self.pass_until(end);
    }

    /// Takes one of the open actions, in about every other season.
    fn take_action(&mut self) {
        if self.survey.program.actions().is_empty() || !self.goes_on() || self.below(2) == 0 {
            return;
        }
        let open = self.stage.with_machine(story::actions::open);
        if let Some(&action) = open.get(self.below(open.len())) {
            let name = self.survey.program.script(action).name();
            self.make(&Move::Act(name.to_owned()));
            self.has_just_acted = true;
            self.settle();
        }
    }

    /// `None` if there is no player with anything to do.
    fn random_line(&mut self) -> Option<String> {
        let lines = self.stage.with_machine(|machine| {
            let player = crate::things::player(machine)
                .filter(|&player| machine.world.location_of(player).is_some())?;
            // If naming a thing fails, then so will looking, and that can be repeated.
            let look = phrasebook::phrase_list(machine, "look_verbs")
                .first()
                .map(|verb| verb.to_string());
            let [walks, mut deeds] = machine
                .look(|machine| things::sample_lines(machine, player))
                .unwrap_or_default();
            deeds.extend(look);
            Some([walks, deeds])
        });
        let [walks, deeds] = lines.filter(|_| self.goes_on())?;
        let lines = if walks.is_empty() || self.below(3) > 0 {
            deeds
        } else {
            walks
        };
        lines.get(self.below(lines.len())).cloned()
    }

    fn pass_until(&mut self, moment: Minutes) {
        let minutes = (moment - self.now()).max(0);
        self.is_over |= self
            .survey
            .program
            .settings
            .calendar
            .after(self.now(), minutes)
            .is_err();
        if self.goes_on() {
            let calendar = &self.survey.program.settings.calendar;
            self.note_move(
                match calendar.start_of_next(TimeUnit::Season, self.now()) == moment {
                    true => reach::Move::Wait(TimeUnit::Season),
                    false => reach::Move::wait_for(calendar, minutes),
                },
            );
            self.stage.ask_to_pass(minutes);
            self.settle();
        }
    }

    /// Plays until nothing is left to do.
    fn settle(&mut self) {
        let mut answers = 0;
        let mut since = self.now();
        while !self.is_over {
            if let Some(turn) = self.stage.next_turn() {
                self.sweep_before(turn);
            }
            self.has_just_acted = false;
            let next = match self.stage.play.random_answer() {
                Some(HostValue::Bool(truth)) => {
                    Move::Answer(if truth { "yes" } else { "no" }.to_owned())
                }
                Some(HostValue::Number(number)) => Move::Answer(number.to_string()),
                Some(_) => Move::Answer(String::new()),
                None => Move::Step,
            };
            answers = if self.now() == since {
                answers + u32::from(matches!(next, Move::Answer(_)))
            } else {
                0
            };
            since = self.now();
            self.is_over = self.is_over || answers > MOST_ANSWERS_IN_A_ROW;
            if self.is_over || !self.make(&next) {
                break;
            }
        }
    }

    /// Makes a move of the playthrough itself, and returns whether there was one to make.
    fn make(&mut self, next: &Move) -> bool {
        self.stage.forget();
        let before = self.stage.bookmark();
        let question = self
            .stage
            .run()
            .frames
            .last()
            .map(|frame| (frame.script, frame.pc));
        match (next, question) {
            (Move::Answer(line), Some(spot)) => {
                self.note_move(reach::Move::Answer(spot, line.as_str().into()))
            }
            (Move::Act(line), _) => self.note_move(reach::Move::Act(line.as_str().into())),
            _ => {}
        }
        let has_moved = self.carry_out(next);
        let mut errors = Vec::<Diagnostic>::new();
        for event in self.stage.take_events() {
            match event {
                Event::Warning(warning) => self.findings.warn(*warning),
                Event::Error(error) => errors.push(*error),
                _ => {}
            }
        }
        // `thorp run` stops at the first, so it could not repeat the others.
        let Some(error) = errors.into_iter().next() else {
            return has_moved;
        };
        self.is_over |= error.is_caused_by(Cause::Limit);
        if self.findings.is_news(&error, false) {
            self.stage.go_back(&before);
            self.fail_at(error, next);
            if matches!(next, Move::Answer(_)) {
                self.stage.step();
            }
            self.carry_out(next);
            self.stage.take_events();
        }
        if matches!(next, Move::Answer(_)) {
            // Every answer may fail, so the question is not put again.
            self.stage.with_machine(frames::end_run);
        }
        has_moved
    }

    fn carry_out(&mut self, next: &Move) -> bool {
        let has_moved = match next {
            Move::Step => self.stage.step(),
            Move::Answer(answer) => self.stage.answer(answer).is_ok(),
            Move::Act(line) => self.stage.act(line).is_ok(),
        };
        self.stage.take_contests();
        has_moved
    }

    fn fail_at(&mut self, error: Diagnostic, next: &Move) {
        let calendar = &self.survey.program.settings.calendar;
        let date = calendar.date(self.now());
        let (after, rerun) = match next {
            Move::Step => (String::new(), Rerun::default()),
            Move::Answer(answer) => (
                format!(", after answering {answer}"),
                Rerun {
                    answers: vec![answer.clone()],
                    ..Rerun::default()
                },
            ),
            Move::Act(line) => (
                format!(", after typing `{line}`"),
                Rerun {
                    act: Some(line.clone()),
                    ..Rerun::default()
                },
            ),
        };
        self.fail(
            error,
            format!(
                "in random play, in {} of year {}{after}",
                calendar.seasons[date.season], date.year
            ),
            false,
            rerun,
        );
    }

    fn sample(&mut self, samples: &mut [Vec<Option<f64>>]) {
        let goes_on = self.goes_on();
        for (plot, series) in self.plan.plots.iter().zip(samples).filter(|_| goes_on) {
            let events = self
                .stage
                .play
                .send(Command::Evaluate {
                    expression: plot.clone(),
                })
                .unwrap_or_default();
            series.push(events.into_iter().find_map(|event| match event {
                Event::Value {
                    value: HostValue::Number(number),
                    ..
                } => Some(number),
                Event::Value {
                    value: HostValue::Bool(truth),
                    ..
                } => Some(u8::from(truth).into()),
                Event::Value {
                    value: HostValue::List(items),
                    ..
                } => Some(items.len() as f64),
                Event::Value {
                    value: HostValue::Nothing,
                    ..
                } => Some(0.0),
                _ => None,
            }));
        }
    }
}
