//! The loop that works through the queue and the agenda, and passes time.

use super::requests::CommandRunner;
use crate::base::{
    Event, Limit, Limits, Minutes, Name, Outcome, ScriptId, ScriptKind, TimeUnit, Value,
};
use crate::compile::Hook;
use crate::interpreter::FrameKind;
use crate::interpreter::execute;
use crate::interpreter::frames;
use crate::world::{Agenda, Due, Task, Ticket};
use crate::{population, story, things};

/// How often the clock has stopped in one command, and over how long.
#[derive(Default)]
pub(super) struct Pace {
    stops: u64,
    passed: Minutes,
    /// How many runs have added to the time that is to pass.
    pub advances: u64,
}

impl Pace {
    /// Enough stops to judge the rest by, so that a span which would take hours is refused in a
    /// moment.
    const SAMPLE: u64 = 100_000;

    /// After this many, the scripts may be keeping the clock going for ever.
    const FEW_ADVANCES: u64 = 100;

    fn is_self_driven(&self) -> bool {
        self.advances > Self::FEW_ADVANCES
    }

    fn note(&mut self, stride: Minutes, to_pass: Minutes, limits: &Limits) -> Outcome {
        self.stops += 1;
        self.passed += stride;
        let rest = if self.stops < Self::SAMPLE {
            0.0
        } else {
            (to_pass - stride) as f64 / self.passed as f64
        };
        limits.check(Limit::ClockStops, (self.stops as f64 * (1.0 + rest)) as u64)
    }
}

const SELF_DRIVEN: &str = "time that scripts keep passing with `advance` does not count as passing";

const CLOCK_HOOKS: [(TimeUnit, Hook); 3] = [
    (TimeUnit::Season, Hook::EachSeason),
    (TimeUnit::Day, Hook::EachDay),
    (TimeUnit::Hour, Hook::EachHour),
];

impl CommandRunner<'_> {
    /// Works until a question waits, nothing is left, or the host says stop.
    pub fn work(&mut self) {
        *self.are_endings_due = true;
        while self.machine.run().question.is_none() && !self.is_stopped {
            self.undo.trim(&mut self.machine);
            if !self.work_once() {
                break;
            }
            self.deliver();
        }
    }

    /// Does the next thing, and returns whether there was any.
    pub fn work_once(&mut self) -> bool {
        if self.machine.world.is_over() {
            *self.agenda = Agenda::default();
            return false;
        }
        self.machine.renew_budget();
        if self.machine.run().frames.is_empty() {
            if population::is_player_unsettled(&self.machine) {
                self.attempt(|runner| population::settle_around_player(&mut runner.machine));
            }
            self.take_over_added_time();
        }
        let next_trigger = self.machine.world.next_in_queue();
        if !self.machine.run().frames.is_empty() {
            self.attempt(|runner| execute::go_on(&mut runner.machine));
        } else if let Some(ticket) = next_trigger.filter(|ticket| ticket.due == Due::AfterThisRun) {
            self.play_triggered(ticket);
        } else if let Some(ending) = self.due_ending() {
            self.attempt(|runner| runner.play(ending, FrameKind::Played, Vec::new(), &[]));
            // One that has failed would only fail again.
            *self.are_endings_due = false;
        } else if let Some(task) = self.agenda.pop() {
            self.perform(task, next_trigger);
        } else {
            return false;
        }
        true
    }

    fn take_over_added_time(&mut self) {
        let added = self.machine.world.take_added_time();
        if added == 0 {
            return;
        }
        self.pace.advances += 1;
        let calendar = &self.machine.program.settings.calendar;
        let all = added.saturating_add(self.agenda.minutes_to_pass());
        let fits = calendar
            .after(self.machine.world.counters.now, all)
            .and_then(|_| {
                self.machine
                    .limits
                    .check(Limit::Advances, self.pace.advances)
            });
        match fits {
            Ok(()) => self.agenda.add_time(added),
            Err(fault) => {
                self.agenda.drop_time();
                self.machine.report(fault);
            }
        }
    }

    /// The first ending whose condition holds, if it is time to look.
    fn due_ending(&mut self) -> Option<ScriptId> {
        let program = self.machine.program;
        if program.endings().is_empty()
            || self.agenda.is_opening()
            // An action is not over until its hooks have run.
            || matches!(self.agenda.tasks().next(), Some(Task::AfterAction(_)))
            || !std::mem::take(self.are_endings_due)
        {
            return None;
        }
        for &ending in program.endings() {
            if program.script(ending).condition.is_none() {
                continue;
            }
            let holds = story::is_eligible(&mut self.machine, ending, &[]);
            self.machine.renew_budget();
            match holds {
                Ok(true) => return Some(ending),
                Ok(false) => {}
                Err(fault) => self.machine.report(fault),
            }
        }
        None
    }

    fn perform(&mut self, task: Task, next_trigger: Option<Ticket>) {
        match task {
            Task::Start(script) => self.attempt(|runner| {
                runner.machine.world.history_mut(script).has_started = true;
                runner.play(script, FrameKind::Hook, Vec::new(), &[])
            }),
            Task::Hook(script) => {
                self.attempt(|runner| runner.play(script, FrameKind::Hook, Vec::new(), &[]))
            }
            Task::Run(script, arguments) => {
                self.attempt(|runner| runner.play(script, FrameKind::Played, arguments, &[]))
            }
            Task::Assign(assignment) => {
                let refusals = self
                    .assign(&assignment, Value::Nothing)
                    .err()
                    .into_iter()
                    .flat_map(|error| error.diagnostics);
                self.machine
                    .events()
                    .extend(refusals.map(|refusal| Event::Error(refusal.into())));
            }
            Task::Advance(minutes) => self.pass_time(minutes, next_trigger),
            Task::AfterAction(script) => self.attempt(|runner| runner.finish_action(script)),
            Task::Round => {
                things::timers::set_off(&mut self.machine);
                population::round(&mut self.machine);
                *self.are_endings_due = true;
            }
            Task::DueTriggers => {
                if let Some(ticket) = next_trigger
                    .filter(|ticket| ticket.due <= Due::At(self.machine.world.counters.now))
                {
                    self.agenda.push_first(Task::DueTriggers);
                    self.play_triggered(ticket);
                }
            }
            Task::Draw(0) => {}
            Task::Draw(scenes) => self.draw(scenes),
        }
    }

    /// Plays a script in place of the run that waits, and ahead of all that is pending.
    #[cfg(feature = "tools")]
    pub fn interrupt_with(&mut self, script: ScriptId) {
        self.undo
            .push(super::undo::Moment::now(&mut self.machine, self.agenda));
        frames::end_run(&mut self.machine);
        *self.question_number += 1;
        self.machine.renew_budget();
        self.perform(Task::Run(script, Vec::new()), None);
    }

    /// Moves the clock to the next moment at which anything happens, and puts that on the agenda.
    fn pass_time(&mut self, minutes: Minutes, next_trigger: Option<Ticket>) {
        let program = self.machine.program;
        let now = self.machine.world.counters.now;
        let calendar = &program.settings.calendar;
        let matters = |(unit, hook): &&(TimeUnit, Hook)| {
            *unit == TimeUnit::Season || !program.hooks(*hook).is_empty()
        };
        let boundaries = CLOCK_HOOKS
            .iter()
            .filter(matters)
            .map(|(unit, _)| calendar.start_of_next(*unit, now));
        let trigger = next_trigger.and_then(|ticket| {
            if let Due::At(due) = ticket.due {
                Some(due)
            } else {
                None
            }
        });
        // One that is overdue, as in a world whose clock was edited, comes a minute on.
        let timer = self.machine.world.timed().next().map(|(due, _)| due);
        let due = trigger
            .into_iter()
            .chain(timer)
            .chain(population::next_moment(&mut self.machine));
        let next = boundaries
            .chain(due.map(|due| due.max(now + 1)))
            .fold(now + minutes, Minutes::min);
        if next == now {
            return;
        }
        let paced = self.pace.note(next - now, minutes, self.machine.limits);
        let has_room = paced.and_then(|()| self.machine.check_room());
        if let Err(fault) = has_room.and_then(|()| self.renew_row()) {
            return self.machine.report(fault);
        }
        self.machine.world.set_clock(next);
        self.machine.report_progress(now + minutes - next);
        let begins = |unit| calendar.start_of(unit, next) == next;
        let hooks = CLOCK_HOOKS
            .iter()
            .filter(|(unit, _)| begins(*unit))
            .flat_map(|(_, hook)| program.hooks(*hook));
        let draw =
            begins(TimeUnit::Season).then_some(Task::Draw(program.settings.scenes_per_season));
        let rest = Some(now + minutes - next)
            .filter(|&rest| rest > 0)
            .map(Task::Advance);
        let tasks = hooks
            .map(|&hook| Task::Hook(hook))
            .chain([Task::Round, Task::DueTriggers])
            .chain(draw)
            .chain(rest);
        for task in tasks.rev() {
            self.agenda.push_first(task);
        }
    }

    /// Time that passes ends a row of scripts, unless those keep passing it themselves.
    fn renew_row(&mut self) -> Outcome {
        if self.pace.is_self_driven() {
            let prolonged = self.machine.budget.prolong_row_of_scripts();
            return prolonged.map_err(|fault| fault.or_hint(SELF_DRIVEN));
        }
        self.machine.budget.end_row_of_scripts();
        Ok(())
    }

    fn draw(&mut self, scenes: u32) {
        let (drawn, faults) = story::draw_from_deck(&mut self.machine);
        for fault in faults {
            self.machine.report(fault);
        }
        if let Some(scene) = drawn {
            self.agenda.push_first(Task::Draw(scenes - 1));
            self.machine.renew_budget();
            self.attempt(|runner| runner.play(scene, FrameKind::Played, Vec::new(), &[]));
        }
    }

    /// It leaves the queue before its run begins, so a failure does not put it back.
    fn play_triggered(&mut self, ticket: Ticket) {
        let Some(queued) = self.machine.world.dequeue(ticket) else {
            return;
        };
        match story::is_eligible(&mut self.machine, queued.script, &queued.with) {
            Ok(true) => self.attempt(|runner| {
                runner.play(queued.script, FrameKind::Played, Vec::new(), &queued.with)
            }),
            Ok(false) if ticket.due == Due::AfterThisRun => {}
            Ok(false) => {
                let next_season = self
                    .machine
                    .program
                    .settings
                    .calendar
                    .start_of_next(TimeUnit::Season, self.machine.world.counters.now);
                self.machine.world.enqueue_at(
                    Ticket {
                        due: Due::At(next_season),
                        ..ticket
                    },
                    queued,
                );
            }
            Err(fault) => self.machine.report(fault),
        }
    }

    pub fn play(
        &mut self,
        script: ScriptId,
        kind: FrameKind,
        arguments: Vec<Value>,
        with: &[(Name, Value)],
    ) -> Outcome {
        let is_page = self.machine.program.script(script).kind == ScriptKind::Status;
        let before_page = is_page.then(|| self.machine.world.mark());
        frames::start(&mut self.machine, script, kind, arguments, with)?;
        execute::go_on(&mut self.machine)?;
        if let Some(mark) = before_page.filter(|_| self.machine.run().frames.is_empty()) {
            self.machine.world.go_back_to(&mark);
        }
        Ok(())
    }

    /// Runs something, and undoes all of it if it fails.
    pub fn attempt(&mut self, run: impl FnOnce(&mut Self) -> Outcome) {
        *self.are_endings_due = true;
        let mark = self.machine.world.mark();
        let Err(mut fault) = run(self) else { return };
        self.machine.world.go_back_to(&mark);
        if self.machine.budget.is_row_too_long() && self.pace.is_self_driven() {
            self.agenda.drop_time();
            fault = fault.or_hint(SELF_DRIVEN);
        }
        self.machine.report(fault);
        frames::end_run(&mut self.machine);
        *self.question_number += 1;
        if self.machine.budget.is_row_too_long() {
            self.machine.budget.end_row_of_scripts();
            while let Some(ticket) = self
                .machine
                .world
                .next_in_queue()
                .filter(|ticket| ticket.due == Due::AfterThisRun)
            {
                self.machine.world.dequeue(ticket);
            }
        }
    }
}
