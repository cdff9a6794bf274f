//! Tries every response and outcome of a script, in the world as it is and in lean ones. The
//! journal undoes each try.

use std::collections::VecDeque;

use super::attempt::{self, Attempt, Clock, Decision};
use super::findings::{Failure, Repeat, Rerun};
use super::lean::{Given, Lean};
use super::random_play::Player;
use super::reads::Read;
use crate::base::{Cause, Diagnostic, Outcome, ScriptId, ScriptKind, Set, Span, mix, series};
use crate::engine::{Stage, Turn};
use crate::interpreter::builtins::clock;
use crate::story;
use crate::story::actions::{self, Standing};
use crate::world::{Dice, Due};

/// How many tries go to decisions that have been tried already, but not after the same ones.
const SECOND_TRIES: usize = 100;
const LEAN_SECOND_TRIES: usize = 20;

/// The ways through a script that are still to be tried.
#[derive(Default)]
struct Ways {
    new: VecDeque<Vec<Decision>>,
    in_new_company: VecDeque<Vec<Decision>>,
    second_tries: usize,
    seen: Set<(Span, Decision)>,
    seen_in_company: Set<(Company, Span, Decision)>,
}

/// The last answer and the last outcome before a decision.
type Company = [Option<(Span, Decision)>; 2];

impl Ways {
    fn next(&mut self) -> Option<Vec<Decision>> {
        self.new.pop_front().or_else(|| {
            self.second_tries = self.second_tries.checked_sub(1)?;
            self.in_new_company.pop_front()
        })
    }

    fn branch_from(&mut self, attempt: &Attempt) {
        let mut company = Company::default();
        let decisions = attempt.decisions();
        self.seen.extend(
            attempt
                .forks
                .iter()
                .map(|fork| (fork.at, fork.taken.clone())),
        );
        for (depth, fork) in attempt.forks.iter().enumerate() {
            self.seen_in_company
                .insert((company.clone(), fork.at, fork.taken.clone()));
            for other in &fork.others {
                let way = || [&decisions[..depth], std::slice::from_ref(other)].concat();
                let is_in_new_company =
                    self.seen_in_company
                        .insert((company.clone(), fork.at, other.clone()));
                if self.seen.insert((fork.at, other.clone())) {
                    self.new.push_back(way());
                } else if is_in_new_company && self.in_new_company.len() < self.second_tries {
                    self.in_new_company.push_back(way());
                }
            }
            company[usize::from(matches!(fork.taken, Decision::Contest { .. }))] =
                Some((fork.at, fork.taken.clone()));
        }
    }
}

impl Player<'_> {
    /// Sweeps the script that is about to run, or all that a draw could bring.
    pub fn sweep_before(&mut self, turn: Turn) {
        match turn {
            Turn::Draw if !self.is_aside => {
                for &script in &self.survey.cards {
                    self.sweep_by_name(script, true);
                }
                self.sweep_entries();
            }
            Turn::Opening(script) if self.swept.insert(script) => self.try_every_way(turn, None),
            Turn::Hook(script)
                if !self.is_aside
                    && (self.leads_somewhere_new(script) | self.is_new_in_season(script)) =>
            {
                self.sweep(turn, &self.survey.reads(script), &Given::default());
            }
            Turn::Trigger(script, ticket) if !self.swept_when_due.contains(&script) => {
                let queued = self
                    .stage
                    .world()
                    .queue()
                    .find(|(queued, _)| *queued == ticket);
                let with = queued
                    .map(|(_, queued)| queued.with.clone())
                    .unwrap_or_default();
                if !self
                    .stage
                    .with_machine(|machine| story::is_eligible(machine, script, &with))
                    .unwrap_or(false)
                {
                    return;
                }
                // One that follows a script at once is leaned with that script, whose guards then
                // protect it.
                let mut reads = Set::default();
                // An action is leaned as an entry, where its `needs` protect it.
                let is_action = self.survey.program.script(script).kind == ScriptKind::Action;
                if ticket.due != Due::AfterThisRun || (self.has_just_acted && !is_action) {
                    reads = self.survey.reads(script);
                }
                if ticket.due == Due::AfterThisRun {
                    reads = &reads - &self.survey.read_before(script);
                }
                self.swept_when_due.insert(script);
                self.sweep(
                    turn,
                    &reads,
                    &Given {
                        with,
                        variables: self.survey.handed_to(script),
                    },
                );
            }
            _ => {}
        }
        self.follow_up();
    }

    fn is_new_in_season(&mut self, hook: ScriptId) -> bool {
        self.swept_in_season.insert((
            hook,
            self.stage
                .with_machine(|machine| clock::date(machine).season),
        ))
    }

    /// Whether a hook is about to trigger, at once, a script that no sweep of it has come to.
    fn leads_somewhere_new(&mut self, hook: ScriptId) -> bool {
        if self
            .survey
            .started_by(hook)
            .all(|script| self.led_to.contains(&(hook, script)))
        {
            return false;
        }
        let before = self.stage.bookmark();
        let known = self.led_to.len();
        self.stage.isolate(Turn::Hook(hook));
        self.stage.step();
        let triggered = self
            .stage
            .world()
            .queue()
            .filter(|(ticket, _)| ticket.due == Due::AfterThisRun);
        self.led_to
            .extend(triggered.map(|(_, queued)| (hook, queued.script)));
        drop((self.stage.take_events(), self.stage.take_contests()));
        self.stage.go_back(&before);
        self.led_to.len() > known
    }

    pub fn sweep_entries(&mut self) {
        for &script in &self.survey.entries {
            self.sweep_by_name(script, false);
        }
    }

    fn sweep_by_name(&mut self, script: ScriptId, is_card: bool) {
        if self.swept.contains(&script) {
            return;
        }
        let reads = match self.can_play(script, is_card) {
            Ok(false) if !self.is_lean_year() => return,
            // A famine's scene may hold only in a lean world.
            Ok(false) => self.survey.staging_reads(script),
            _ => {
                self.swept.insert(script);
                self.try_if_it_can_play(script, is_card, None);
                self.survey.reads(script)
            }
        };
        self.in_lean_worlds(&reads, &Given::default(), |player, lack| {
            player.try_if_it_can_play(script, is_card, Some(lack))
        });
        self.follow_up();
    }

    fn can_play(&mut self, script: ScriptId, is_card: bool) -> Outcome<bool> {
        let manual = &self.survey.manual;
        self.stage.with_machine(|machine| match is_card {
            true => story::is_in_deck(machine, script, manual),
            false if machine.program.script(script).kind == ScriptKind::Action => {
                Ok(actions::standing(machine, script)? == Standing::Open)
            }
            false => story::is_eligible(machine, script, &[]),
        })
    }

    fn try_if_it_can_play(&mut self, script: ScriptId, is_card: bool, lack: Option<&str>) {
        match self.can_play(script, is_card) {
            Ok(false) => {}
            Ok(true) => self.try_every_way(Turn::Named(script), lack),
            // `--script` would not look at the staging that is at fault.
            Err(_) => self.try_every_way(
                if is_card {
                    Turn::Draw
                } else {
                    Turn::Queued(script)
                },
                lack,
            ),
        }
    }

    fn sweep(&mut self, turn: Turn, reads: &Set<Read>, given: &Given) {
        self.try_every_way(turn, None);
        self.in_lean_worlds(reads, given, |player, lack| {
            player.try_every_way(turn, Some(lack))
        });
    }

    fn in_lean_worlds(
        &mut self,
        reads: &Set<Read>,
        given: &Given,
        mut work: impl FnMut(&mut Self, &str),
    ) {
        let before = self.stage.bookmark();
        let survey = self.survey;
        for read in reads {
            let mut lean = Lean {
                survey,
                given,
                world: self.stage.world_mut(),
            };
            if let Some(lack) = lean.take(read) {
                work(self, &lack);
                self.stage.go_back(&before);
            }
        }
    }

    fn try_every_way(&mut self, turn: Turn, lack: Option<&str>) {
        self.note_reach(true);
        let before = self.stage.bookmark();
        self.stage.isolate(turn);
        let start = self.stage.bookmark();
        let last_queued = self
            .stage
            .world()
            .queue()
            .map(|(ticket, _)| ticket.order)
            .max();
        let second_tries = if lack.is_some() {
            LEAN_SECOND_TRIES
        } else {
            SECOND_TRIES
        };
        let mut ways = Ways {
            new: [Vec::new()].into(),
            second_tries,
            ..Ways::default()
        };
        while let Some(way) = ways.next().filter(|_| !self.is_over) {
            let mut bits = self.findings.tries;
            let attempt = Attempt::make(&mut self.stage, turn, Clock::Held, &way, |answers| {
                bits = mix(&[bits]);
                Dice::scale(bits, answers as u64) as usize
            });
            self.findings.tries += 1;
            self.note_reach(lack.is_none() && !attempt.is_forced);
            if lack.is_none() && attempt.error.is_none() && !self.stage.play.is_waiting() {
                self.keep_for_follow_up(last_queued, attempt.is_forced);
            }
            let is_in_its_turn =
                !self.is_aside && !matches!(turn, Turn::Named(_) | Turn::Queued(_));
            if let Some(ending) = self.stage.play.ending()
                && is_in_its_turn
                && lack.is_none()
                && !attempt.is_forced
            {
                self.note_way_to(ending, &attempt.answers);
            }
            self.stage.go_back(&start);
            ways.branch_from(&attempt);
            self.judge(attempt, turn, lack);
        }
        self.stage.go_back(&before);
    }

    /// Records what went wrong in a try. The stage must be back where the try began.
    pub fn judge(&mut self, attempt: Attempt, turn: Turn, lack: Option<&str>) {
        let decisions = attempt.decisions();
        for warning in attempt.warnings.into_iter().filter(|_| lack.is_none()) {
            self.findings.warn(warning);
        }
        let Some(error) = attempt.error else { return };
        // Each further try might take as long as the limit allows.
        self.is_over |= error.is_caused_by(Cause::Limit);
        if !self.findings.is_news(&error, lack.is_some())
            || (lack.is_some() && self.is_excused(&error))
        {
            return;
        }
        let name = |script| self.survey.program.script(script).name().to_owned();
        let (script, what) = match turn {
            Turn::Draw => (None, "the draw".to_owned()),
            Turn::Named(script) => (Some(name(script)), name(script)),
            Turn::Opening(script)
            | Turn::Hook(script)
            | Turn::Trigger(script, _)
            | Turn::Queued(script) => (None, name(script)),
        };
        let steps = decisions.iter().take(12).map(|decision| match decision {
            Decision::Answer(answer) if answer.is_empty() => "an empty answer".to_owned(),
            Decision::Answer(answer) => format!("answering {answer}"),
            Decision::Contest { is_won } => {
                format!("{} a contest", if *is_won { "winning" } else { "losing" })
            }
        });
        let steps: Vec<String> = steps
            .chain((decisions.len() > 12).then(|| "more".to_owned()))
            .collect();
        let after = if steps.is_empty() {
            String::new()
        } else {
            format!(", after {}", series(steps, "and"))
        };
        let lean = lack.map_or_else(String::new, |lack| {
            format!(", in a lean world where {lack}")
        });
        let wins = attempt::wins(&decisions)
            .filter(|_| attempt.is_forced)
            .collect();
        let rerun = Rerun {
            script,
            answers: attempt::answers(&decisions).collect(),
            wins,
            ..Rerun::default()
        };
        self.fail(
            error,
            format!("in {what}{after}{lean}"),
            lack.is_some(),
            rerun,
        );
    }

    /// Records a failure that `rerun` repeats from the world as it is now.
    pub fn fail(&mut self, error: Diagnostic, account: String, is_lean: bool, rerun: Rerun) {
        let (account, repeat) = match self.stage.play.save() {
            Ok(world) => (
                format!("Found {account}."),
                Repeat::Run(Rerun { world, ..rerun }),
            ),
            Err(refusal) => (
                format!("Found {account}. Its world cannot be saved: {refusal}"),
                Repeat::Needless,
            ),
        };
        self.findings.fail(Failure {
            error,
            account,
            is_lean,
            repeat,
        });
    }

    /// Whether the writer has marked the faulty line, or a line that led to it, with
    /// `# allow: lean-world`.
    fn is_excused(&self, error: &Diagnostic) -> bool {
        let program = self.survey.program;
        let spans = program
            .scripts
            .iter()
            .map(|script| script.span)
            .chain(program.defines.iter().map(|define| define.body.span));
        let files: Set<_> = spans.map(|span| span.file).collect();
        error
            .place
            .iter()
            .chain(error.chain.iter().map(|caller| &caller.place))
            .any(|place| {
                files
                    .iter()
                    .filter(|&&file| program.sources.path(file) == place.file)
                    .any(|&file| {
                        let start = program
                            .sources
                            .file(file)
                            .split_inclusive('\n')
                            .take(place.line - 1)
                            .map(str::len)
                            .sum();
                        self.survey
                            .game
                            .allows(file.span(start..start), "lean-world")
                    })
            })
    }

    /// Play may never take this way, so a copy of the world goes on from here to what the try has
    /// triggered.
    fn keep_for_follow_up(&mut self, last_queued: Option<u64>, is_forced: bool) {
        let queue = self
            .stage
            .world()
            .queue()
            .filter(|(ticket, _)| Some(ticket.order) > last_queued);
        let triggered: Vec<_> = queue
            .map(|(ticket, queued)| (queued.script, ticket.due))
            .collect();
        for (script, due) in triggered {
            if let Due::At(due) = due
                && !self.swept_when_due.contains(&script)
                && self.is_share_of_this_run(script)
                && self.followed.insert(script)
            {
                self.follow_ups.push(FollowUp {
                    stage: self.stage.fork(),
                    script,
                    due,
                    is_strained: self.is_strained || is_forced,
                });
            }
        }
    }
}

pub(super) struct FollowUp {
    pub stage: Stage,
    pub script: ScriptId,
    pub due: crate::base::Minutes,
    pub is_strained: bool,
}
