//! The machine: one world, one run and one host, held together for the length of a command.
//!
//! It has only what every construct needs: counting work, telling the host, and the scope of the
//! code that is being evaluated. The constructs themselves are functions of it, each in its own
//! module.

use std::any::Any;

use super::event_bytes::{EVENT_BYTES, bytes_in};
use super::paragraphs::Paragraph;
use super::translation::LanguageMode;
use super::{Budget, Host, Question, Rules, Run, Store};
use crate::base::{
    Cause, Entity, Event, Fault, Faults, Limit, Limits, Minutes, Names, Outcome, ScriptId, Set,
    Sources, Span, Value,
};
use crate::compile::{Language, Program};
use crate::world::{CONTAINER_BYTES, Mark, VALUE_BYTES, World};

/// The memory is weighed whenever it may have grown by this share of the limit.
const WEIGHINGS_PER_LIMIT: u64 = 8;

pub(crate) struct Machine<'a> {
    pub program: &'a Program,
    pub limits: &'a Limits,
    pub rules: &'a Rules,
    pub world: Store<'a>,
    pub budget: Budget<'a>,
    pub(super) run: &'a mut Run,
    pub(super) host: &'a mut Host,
    pub(super) scope: Scope,
    pub(super) nesting: Nesting,
    pub(super) language_mode: LanguageMode<'a>,
    /// The last paragraph of the run, for as long as a line could still join it.
    pub(super) paragraph: Option<Paragraph>,
    warned_at: Set<Option<Span>>,
    /// What the texts and values of the pending events take, and all that the host has gathered.
    bytes_in_events: u64,
    /// Whether the last weighing passed the limit.
    was_too_heavy: bool,
}

/// What the code that is being evaluated sees, and may do.
#[derive(Default)]
pub(super) struct Scope {
    /// Where its slots start in the stack.
    pub base: usize,
    pub it: Value,
    /// Whose property a bare name in advice is.
    pub advisor: Option<Entity>,
    pub is_pure: bool,
    pub is_rendering_question: bool,
    /// The prose being rendered goes on with a sentence that another line has begun.
    pub is_mid_sentence: bool,
    /// The prose being rendered is the catalogue's, which gives no article of its own to a thing.
    pub is_narrating: bool,
}

/// What is under way that has no frame to show for it.
#[derive(Default)]
pub(super) struct Nesting {
    pub open_defines: usize,
    pub open_watchers: Vec<ScriptId>,
    pub open_hooks: u64,
    /// Each `@beforeScene` hook begun since the last answer: its frame, and the world before it.
    pub hook_marks: Vec<(usize, Mark)>,
}

impl<'a> Machine<'a> {
    /// `language` is the reader's, unless it is the source's.
    pub fn new(
        rules: &'a Rules,
        world: &'a mut World,
        run: &'a mut Run,
        host: &'a mut Host,
        language: Option<&'a Language>,
    ) -> Machine<'a> {
        let limits = &rules.program.settings.limits;
        let base = run.frames.last().map_or(0, |frame| frame.base);
        Machine {
            program: &rules.program,
            limits,
            rules,
            world: Store { unwatched: world },
            budget: Budget::new(limits),
            run,
            host,
            scope: Scope {
                base,
                ..Scope::default()
            },
            nesting: Nesting::default(),
            language_mode: LanguageMode::of(language),
            paragraph: None,
            warned_at: Set::default(),
            bytes_in_events: 0,
            was_too_heavy: false,
        }
    }

    pub fn run(&self) -> &Run {
        self.run
    }

    /// Puts another run in place of the present one, and says nothing to the host.
    pub fn replace_run(&mut self, run: Run) -> Run {
        self.scope.base = run.frames.last().map_or(0, |frame| frame.base);
        std::mem::replace(self.run, run)
    }

    /// The waiting question is put afresh when the run next goes on.
    pub fn take_question(&mut self) -> Option<Question> {
        self.run.question.take()
    }

    /// Says whom `<he/she>` means from now on.
    pub fn set_last_named(&mut self, person: Option<Entity>) {
        self.run.last_named = person;
    }

    /// How the latest run began, if the host notes that and has not asked since.
    #[cfg(feature = "tools")]
    pub fn take_entry(&mut self) -> Option<super::host::Entry> {
        self.host.entry.take()
    }

    pub fn sources(&self) -> &Sources {
        &self.host.sources
    }

    /// For a typed line, which is a source file while errors may point into it.
    pub fn sources_mut(&mut self) -> &mut Sources {
        &mut self.host.sources
    }

    /// Compiles such a line, whose new names are the world's.
    pub fn compile_typed<T>(
        &mut self,
        compile: impl FnOnce(&Program, &Sources, &mut Names) -> T,
    ) -> T {
        self.world
            .add_names(|names| compile(self.program, &self.host.sources, names))
    }

    /// Those that the host has not been handed yet. Only `emit` counts one toward the limit.
    pub fn events(&mut self) -> &mut Vec<Event> {
        &mut self.host.events
    }

    /// Takes the pending events for the host. They still count as memory if it only gathers them.
    pub fn hand_over_events(&mut self) -> impl Iterator<Item = Event> {
        self.bytes_in_events = if self.host.is_gathering {
            self.weight_of_events()
        } else {
            0
        };
        self.close_paragraph();
        self.host.events.drain(..)
    }

    pub fn claimed_scripts(&mut self) -> &mut Set<ScriptId> {
        &mut self.host.claimed
    }

    pub fn report_progress(&mut self, minutes_left: Minutes) {
        if let Some(report) = &mut self.host.progress {
            report(minutes_left);
        }
    }

    pub fn is_tracing(&self) -> bool {
        self.host.tracer.is_on
    }

    /// What a system keeps beside the world.
    pub fn state<State: Any>(&self) -> &State {
        self.host.states.get()
    }

    pub fn state_mut<State: Any>(&mut self) -> &mut State {
        self.host.states.get_mut()
    }

    /// Starts the count toward the limits on one run afresh.
    pub fn renew_budget(&mut self) {
        self.budget.renew();
        self.world.unwatched.take_items_searched();
    }

    /// Counts a loop turn or a call.
    #[inline]
    pub fn step(&mut self) -> Outcome {
        self.budget.steps += 1;
        self.count_items_searched()?;
        self.limits.check(Limit::Steps, self.budget.steps)
    }

    #[inline]
    pub fn visit(&mut self, elements: usize) -> Outcome {
        self.budget.visits = self.budget.visits.saturating_add(elements as u64);
        // Whatever makes a long value counts visits, so each may have taken a value's room.
        let bytes = VALUE_BYTES.saturating_mul(elements as u64);
        self.world.unwatched.note_growth(bytes);
        self.check_growth()?;
        self.limits.check(Limit::Visits, self.budget.visits)?;
        self.budget.count_work((elements as u64).saturating_mul(2))
    }

    /// Reading a list leaves out its destroyed entities, and writing grows the world, where no
    /// limit can be checked.
    #[inline]
    pub(super) fn count_items_searched(&mut self) -> Outcome {
        match self.world.unwatched.take_items_searched() {
            0 => self.check_growth(),
            items => self.visit(items as usize),
        }
    }

    /// Counts a new list or record toward the next weighing.
    #[inline]
    pub(super) fn note_container(&mut self, items: usize) {
        let bytes = CONTAINER_BYTES + VALUE_BYTES * items as u64;
        self.world.unwatched.note_growth(bytes);
    }

    /// Weighs the memory, if the world has grown enough for that to be worth the time.
    #[inline]
    pub fn check_growth(&mut self) -> Outcome {
        if self.world.growth() > self.limits[Limit::Memory] / WEIGHINGS_PER_LIMIT {
            return self.check_memory();
        }
        Ok(())
    }

    /// Whether there is still room for more runs. Undoing one that failed frees neither its events
    /// nor what the runs before it kept.
    pub fn check_room(&mut self) -> Outcome {
        if self.was_too_heavy {
            self.check_memory()?;
        }
        self.check_growth()?;
        self.limits.check(Limit::Memory, self.weight_of_events())
    }

    #[cold]
    fn check_memory(&mut self) -> Outcome {
        let bytes = self.world.unwatched.weigh(&self.run.stack) + self.weight_of_events();
        self.was_too_heavy = bytes > self.limits[Limit::Memory];
        self.limits.check(Limit::Memory, bytes)
    }

    fn weight_of_events(&self) -> u64 {
        self.bytes_in_events + EVENT_BYTES * self.host.events.len() as u64
    }

    pub fn close_paragraph(&mut self) {
        self.paragraph = None;
    }

    pub fn emit(&mut self, event: Event) -> Outcome {
        self.count_event(&event)?;
        self.host.events.push(event);
        Ok(())
    }

    pub(super) fn count_event(&mut self, event: &Event) -> Outcome {
        self.budget.count_event()?;
        let bytes = bytes_in(event);
        self.limits
            .check(Limit::Memory, self.weight_of_events() + bytes)?;
        self.world.unwatched.note_growth(EVENT_BYTES + bytes);
        self.check_growth()?;
        self.bytes_in_events += bytes;
        Ok(())
    }

    /// Warns once a command for each place.
    pub fn warn(&mut self, code: &'static str, fault: Fault) {
        if self.warned_at.len() < Faults::MOST
            && (self.warned_at.insert(fault.span()) || fault.span().is_none())
        {
            self.host.events.push(Event::Warning(
                fault.warning(code).report(&self.host.sources).into(),
            ));
        }
    }

    /// Tells the host of a failure that has been undone.
    pub fn report(&mut self, fault: Fault) {
        self.host.events.push(Event::Error(
            fault
                .because(Cause::ScriptFailed)
                .report(&self.host.sources)
                .into(),
        ));
    }

    /// Does one part of what passing time brings, within limits of its own, or none of it. Returns
    /// whether it was done.
    pub fn attempt(&mut self, part: impl FnOnce(&mut Self) -> Outcome) -> bool {
        let mark = self.world.mark();
        self.renew_budget();
        let Err(fault) = part(self) else {
            return true;
        };
        self.world.go_back_to(&mark);
        self.report(fault);
        false
    }

    /// Evaluates something pure, which leaves no trace in the run either.
    pub fn look<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let was_pure = std::mem::replace(&mut self.scope.is_pure, true);
        let last_named = self.run.last_named;
        let result = evaluate(self);
        self.scope.is_pure = was_pure;
        self.run.last_named = last_named;
        result
    }
}
