//! Runs a program on a world.
//!
//! A run is data: frames and a stack of values. Only what cannot ask a question (expressions,
//! watchers, `@on…` hooks) nests on the native stack.

mod advice;
mod answers;
mod arguments;
mod assign;
pub(crate) mod builtins;
mod contest;
mod eval;
mod execute;
mod expect;
mod filter;
mod frames;
mod host_values;
mod menu;
mod operators;
mod phrases;
mod probe;
mod properties;
mod prose;
mod questions;
mod quick;
mod statements;
mod store;
mod trace;
mod translation;
mod types;

use std::any::{Any, TypeId};
use std::sync::OnceLock;

use crate::base::{
    Entity, Event, Fault, Faults, Limit, Limits, Map, Minutes, Name, Outcome, ScriptId, Set,
    Sources, Span, Text, Value,
};
use crate::compile::{Pc, Program};
use crate::world::{Mark, World};
pub(crate) use arguments::Arguments;
pub(crate) use builtins::{Builtin, Group, builtin};
pub(crate) use eval::finite;
pub(crate) use phrases::About;
pub(crate) use probe::Probe;
pub(crate) use questions::{Answer, Question};
pub(crate) use store::{Bookkeeper, Opening, Store};
pub(crate) use translation::LanguageMode;

/// Whatever makes a value counts visits, so the memory can grow only so far in this many.
const WEIGHED_EVERY: usize = 8_000_000;

/// A program, and what the systems above the interpreter have lent it.
pub(crate) struct Rules {
    pub program: Program,
    /// In the order of the program's `BuiltinId`s.
    builtins: Vec<&'static Builtin>,
    systems: Systems,
    /// By script, made when it first runs.
    quick: Vec<OnceLock<quick::Code>>,
}

pub(crate) struct Systems {
    /// Fills the roles of the innermost frame's script, but for those given.
    pub cast: fn(&mut Machine, given: &[Name]) -> Outcome,
    /// Follows up a store to `at`, an occupancy, or any property of a location, an area, a job, a citizenship or a zone.
    pub stored: fn(&mut Machine, Entity, Name, old: &Value) -> Outcome,
    /// The guard, if any, who stops somebody from leaving by an exit.
    pub barring_guard: fn(&mut Machine, who: Entity, exit: &Text) -> Outcome<Option<Entity>>,
    /// Somebody has left a location, or come to one.
    pub moved: fn(&mut Machine, who: Entity, from: Option<Entity>) -> Outcome,
    /// Gives a character that `Spawn` has made its name, level and kit.
    pub born: fn(&mut Machine, Entity) -> Outcome,
}

/// The scripts that are under way. Between commands it is empty or waits at a question.
#[derive(Clone, Default)]
pub(crate) struct Run {
    pub frames: Vec<Frame>,
    pub stack: Vec<Value>,
    /// Whom `<he/she>` means.
    pub last_named: Option<Entity>,
    /// `None` until the question at which the run waits has been put.
    pub question: Option<Question>,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub script: ScriptId,
    /// In a frame that has called another, the call.
    pub pc: Pc,
    /// Where its slots start in the stack.
    pub base: usize,
    pub kind: FrameKind,
}

/// How a frame came to be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FrameKind {
    /// The host is told of its start and end.
    Played,
    Hook,
    Function,
    /// It has its caller's scratch variables on loan.
    Fragment,
    /// Only its staging is being looked at.
    Considered,
}

/// What belongs to the host, and not to the world.
#[derive(Default)]
pub(crate) struct Host {
    pub events: Vec<Event>,
    /// The game's files, and for a moment any line that the host typed.
    pub sources: Sources,
    pub claimed: Set<ScriptId>,
    pub is_tracing: bool,
    pub probe: Option<Probe>,
    /// Whether each of the next contests is to be won, whatever the dice say.
    pub forced: std::collections::VecDeque<bool>,
    /// Whom a builder plays, in place of the player.
    pub acting_as: Option<Entity>,
    /// The things of which the player was last asked "Which do you mean?", and those that were then named.
    pub offered: Vec<Entity>,
    pub chosen: Vec<Entity>,
    /// What "it" means in the next command, and the first thing that a command has picked. A shell keeps these.
    pub antecedent: Option<Entity>,
    pub picked: Option<Entity>,
    /// Is told how many minutes are still to pass, while they do.
    pub progress: Option<Box<dyn FnMut(Minutes) + Send>>,
    /// The visits since the memory was last weighed.
    unweighed: usize,
    recent_translations: translation::RecentTranslations,
    /// Caches that systems keep beside the world, by their type.
    indexes: Map<TypeId, Box<dyn Any + Send>>,
}

/// Lives for one command.
pub(crate) struct Machine<'a> {
    pub program: &'a Program,
    pub limits: &'a Limits,
    pub world: Store<'a>,
    pub run: &'a mut Run,
    pub host: &'a mut Host,
    pub scripts_in_a_row: u64,
    pub language_mode: LanguageMode<'a>,
    rules: &'a Rules,
    /// Where the slots of the code being evaluated start.
    base: usize,
    it: Value,
    /// Whose property a bare name in advice is.
    advisor: Option<Entity>,
    is_pure: bool,
    is_rendering_question: bool,
    spent: Spent,
    /// Calls of a `define`, which have no frame.
    open_defines: usize,
    open_watchers: Vec<ScriptId>,
    open_hooks: u64,
    /// Each `@beforeScene` hook begun since the last answer: its frame, and the world before it.
    hook_marks: Vec<(usize, Mark)>,
    warned_at: Set<Option<Span>>,
}

/// What a run has used of its limits since its last answer.
#[derive(Default)]
struct Spent {
    steps: u64,
    visits: u64,
    events: u64,
}

impl Rules {
    pub fn new(program: Program, builtins: Vec<&'static Builtin>, systems: Systems) -> Rules {
        let quick = program.scripts.iter().map(|_| OnceLock::new()).collect();
        Rules {
            program,
            builtins,
            systems,
            quick,
        }
    }
}

impl<'a> Machine<'a> {
    pub fn new(
        rules: &'a Rules,
        world: &'a mut World,
        run: &'a mut Run,
        host: &'a mut Host,
    ) -> Machine<'a> {
        Machine {
            program: &rules.program,
            limits: &rules.program.settings.limits,
            base: run.frames.last().map_or(0, |frame| frame.base),
            world: Store { unwatched: world },
            run,
            host,
            rules,
            scripts_in_a_row: 0,
            language_mode: LanguageMode::default(),
            it: Value::Nothing,
            advisor: None,
            is_pure: false,
            is_rendering_question: false,
            spent: Spent::default(),
            open_defines: 0,
            open_watchers: Vec::new(),
            open_hooks: 0,
            hook_marks: Vec::new(),
            warned_at: Set::default(),
        }
    }

    pub fn systems(&self) -> &'a Systems {
        &self.rules.systems
    }

    /// Starts the count toward the limits on one run afresh.
    pub fn renew_budget(&mut self) {
        self.spent = Spent::default();
        self.world.unwatched.take_items_searched();
    }

    /// Forgets the steps that understanding a typed line took, which differ from one language to another.
    pub fn renew_steps(&mut self) {
        self.spent.steps = 0;
    }

    /// Counts a loop turn or a call.
    #[inline]
    pub fn step(&mut self) -> Outcome {
        self.spent.steps += 1;
        self.count_items_searched()?;
        self.limits.check(Limit::Steps, self.spent.steps)
    }

    /// The loop turns and calls so far. They vary the wording, so no cache or fast path may change their number.
    pub fn steps(&self) -> u64 {
        self.spent.steps
    }

    /// Counts the steps of work whose result a cache has kept. If that would pass the limit it counts none and returns
    /// false, and the work must be done so that it fails in its own place.
    pub fn repeat_steps(&mut self, steps: u64) -> bool {
        let fits = self.spent.steps + steps <= self.limits[Limit::Steps];
        if fits {
            self.spent.steps += steps;
        }
        fits
    }

    #[inline]
    pub fn visit(&mut self, elements: usize) -> Outcome {
        self.spent.visits = self.spent.visits.saturating_add(elements as u64);
        self.host.unweighed = self.host.unweighed.saturating_add(elements);
        if self.host.unweighed > WEIGHED_EVERY {
            self.check_memory()?;
        }
        self.limits.check(Limit::Visits, self.spent.visits)
    }

    /// Reading a list leaves out its destroyed entities, where no limit can be checked.
    #[inline]
    fn count_items_searched(&mut self) -> Outcome {
        match self.world.unwatched.take_items_searched() {
            0 => Ok(()),
            items => self.visit(items as usize),
        }
    }

    #[cold]
    fn check_memory(&mut self) -> Outcome {
        self.host.unweighed = 0;
        self.limits
            .check(Limit::Memory, self.world.memory(&self.run.stack))
    }

    pub fn emit(&mut self, event: Event) -> Outcome {
        self.spent.events += 1;
        self.limits.check(Limit::Events, self.spent.events)?;
        self.host.events.push(event);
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
        self.host
            .events
            .push(Event::Error(fault.report(&self.host.sources).into()));
    }

    /// Evaluates something pure, which leaves no trace in the run either.
    pub fn look<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let (was_pure, last_named) = (
            std::mem::replace(&mut self.is_pure, true),
            self.run.last_named,
        );
        let result = evaluate(self);
        (self.is_pure, self.run.last_named) = (was_pure, last_named);
        result
    }

    /// Takes a system's index out for a while. `None` if it has not been made, or is already out.
    pub fn take_index<T: Any>(&mut self) -> Option<Box<T>> {
        self.host
            .indexes
            .swap_remove(&TypeId::of::<T>())?
            .downcast()
            .ok()
    }

    /// Works with a system's cache. Whatever the work sets off that needs the same cache gets an empty one.
    pub fn with_cache<C: Any + Send + Default, T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut C) -> T,
    ) -> T {
        let mut cache = self.take_index::<C>().unwrap_or_default();
        let result = work(self, &mut cache);
        self.put_index(cache);
        result
    }

    pub fn put_index<T: Any + Send>(&mut self, index: Box<T>) {
        self.host.indexes.insert(TypeId::of::<T>(), index);
    }
}
