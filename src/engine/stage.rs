//! A playthrough that is taken one step at a time, and put back by the journal. It is what
//! `thorp test` and `thorp reach` drive.

use std::ops::ControlFlow;

use super::requests::CommandRunner;
use super::undo::{Moment, UndoStack};
use super::{Game, Options, Playthrough};
use crate::base::{Error, Event, Minutes, Outcome, ScriptId, Span};
use crate::compile::Expr;
use crate::interpreter::answers;
use crate::interpreter::{Machine, Probe, Question, Run};
use crate::world::{Agenda, Task};
use crate::world::{Due, Queued, Ticket, World};

pub(crate) struct Stage {
    pub play: Playthrough,
    /// A runner counts these only for itself, and here each step has its own.
    scripts_in_a_row: u64,
    advances: u64,
    /// What all its steps have taken, in instructions.
    pub spent: u64,
}

/// A way in which a run begins.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Turn {
    /// A `@start` script, and those after it.
    Opening(ScriptId),
    Hook(ScriptId),
    Trigger(ScriptId, Ticket),
    /// The season's first draw.
    Draw,
    /// As by `--script`.
    Named(ScriptId),
    /// As by a `trigger` with no delay.
    Queued(ScriptId),
}

pub(crate) struct Bookmark(Moment, u64);

impl Stage {
    pub fn new(game: &Game, seed: u64) -> Result<Stage, Error> {
        let mut play = Playthrough::open(
            game,
            Options {
                seed: Some(seed),
                ..Options::default()
            },
        )?;
        play.swap_probe(Probe::default());
        Ok(Stage::of(play))
    }

    pub fn of(play: Playthrough) -> Stage {
        Stage {
            play,
            scripts_in_a_row: 0,
            advances: 0,
            spent: 0,
        }
    }

    /// A copy that can go on by itself.
    pub fn fork(&self) -> Stage {
        Stage::of(self.play.copy())
    }

    pub fn world(&self) -> &World {
        &self.play.state.world
    }

    pub fn run(&self) -> &Run {
        &self.play.state.run
    }

    pub fn agenda(&self) -> &Agenda {
        &self.play.state.agenda
    }

    /// Has a question wait again after `go_back`, without the cost of wording it.
    pub fn put_back(&mut self, question: Option<Question>) {
        self.play.state.run.question = question;
    }

    /// Compiles a pure expression, whose text stays among the sources.
    pub fn compile(&mut self, text: &str) -> Result<Expr, Error> {
        self.with_runner(|runner| {
            runner.with_typed("expression", text, |runner, file| {
                runner.compile_expression(file)
            })?;
            let file = runner
                .machine
                .sources_mut()
                .add("expression", text.to_owned());
            let compiled = runner.compile_expression(file);
            compiled.map_err(|fault| fault.into_error(runner.machine.sources()))
        })
    }

    /// The world, to be rearranged past its watchers.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.play.state.world
    }

    pub fn with_machine<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        self.with_runner(|runner| work(&mut runner.machine))
    }

    pub fn bookmark(&mut self) -> Bookmark {
        Bookmark(
            self.with_runner(|runner| Moment::now(&mut runner.machine, runner.agenda)),
            self.scripts_in_a_row,
        )
    }

    /// A question that waited then is put again by the next step.
    pub fn go_back(&mut self, Bookmark(moment, scripts_in_a_row): &Bookmark) {
        self.scripts_in_a_row = *scripts_in_a_row;
        self.with_runner(|runner| moment.clone().restore(&mut runner.machine, runner.agenda));
    }

    /// Frees the journal. No earlier bookmark may be gone back to afterwards.
    pub fn forget(&mut self) {
        self.play.state.world.forget_before(None);
    }

    /// The run that the next step would begin, if it would begin one.
    pub fn next_turn(&self) -> Option<Turn> {
        let state = &self.play.state;
        let draws = self.play.game.program().settings.scenes_per_season;
        let due = |by: Due| {
            let (ticket, queued) = state
                .world
                .queue()
                .next()
                .filter(|(ticket, _)| ticket.due <= by)?;
            Some(Turn::Trigger(queued.script, ticket))
        };
        let from_agenda = || match *state.agenda.tasks().next()? {
            Task::Start(script) => Some(Turn::Opening(script)),
            Task::Hook(script) => Some(Turn::Hook(script)),
            Task::DueTriggers => due(Due::At(state.world.counters.now)),
            Task::Draw(scenes) if scenes == draws => Some(Turn::Draw),
            _ => None,
        };
        due(Due::AfterThisRun)
            .or_else(from_agenda)
            .filter(|_| state.run.frames.is_empty())
    }

    /// Leaves nothing to be done but one turn. A save made now holds it, unless it is a named
    /// script.
    pub fn isolate(&mut self, turn: Turn) {
        let world = &mut self.play.state.world;
        let agenda = &mut self.play.state.agenda;
        world.counters.added_time = 0;
        if !matches!(turn, Turn::Opening(_)) {
            *agenda = Agenda::default();
        }
        match turn {
            Turn::Opening(_) | Turn::Named(_) => {}
            Turn::Hook(script) => agenda.push(Task::Hook(script)),
            Turn::Draw => agenda.push(Task::Draw(1)),
            Turn::Queued(script) => world.enqueue(
                Due::AfterThisRun,
                Queued {
                    script,
                    with: Vec::new(),
                },
            ),
            Turn::Trigger(_, ticket) => {
                if let Some(queued) = world.dequeue(ticket) {
                    world.enqueue_at(
                        Ticket {
                            due: Due::AfterThisRun,
                            ..ticket
                        },
                        queued,
                    );
                }
            }
        }
    }

    pub fn ask_to_run(&mut self, script: ScriptId) {
        self.play.state.agenda.push(Task::Run(script, Vec::new()));
    }

    /// Lets none of the time pass that the last run has asked for.
    pub fn hold_clock(&mut self) {
        self.play.state.world.counters.added_time = 0;
    }

    /// Looks at the endings before the next step, as the first command after opening a save does.
    pub fn begin_command(&mut self) {
        self.play.are_endings_due = true;
        self.advances = 0;
    }

    pub fn ask_to_pass(&mut self, minutes: Minutes) {
        self.advances = 0;
        self.scripts_in_a_row = 0;
        self.play.state.agenda.push(Task::Advance(minutes));
    }

    /// Does the next thing, and returns whether there was any short of a question.
    pub fn step(&mut self) -> bool {
        self.play.state.run.question.is_none() && self.with_runner(|runner| runner.work_once())
    }

    pub fn answer(&mut self, typed: &str) -> Outcome {
        self.advances = 0;
        self.with_runner(|runner| {
            let answer = answers::understand(&mut runner.machine, &typed.into())?;
            runner.answer_quietly(answer);
            Ok(())
        })
    }

    pub fn act(&mut self, typed: &str) -> Outcome {
        self.scripts_in_a_row = 0;
        self.advances = 0;
        self.with_runner(|runner| runner.act(typed, [None, None, None]))
    }

    /// The place of the waiting question and the answers worth trying, of which there is at least
    /// one.
    pub fn question(&self) -> Option<(Span, Vec<String>)> {
        const MOST_POSITIONS: usize = 12;
        let run = &self.play.state.run;
        let program = self.play.game.program();
        let answers = match run.question.as_ref()? {
            Question::Menu(choices) => choices
                .iter()
                .filter(|choice| choice.body.is_ok())
                .map(|choice| choice.number.to_string())
                .collect(),
            Question::YesNo => vec!["yes".to_owned(), "no".to_owned()],
            Question::Name { .. } | Question::HostCall => vec![String::new()],
            &Question::Number { min, max } => {
                let zero = (min < 0.0 && max > 0.0).then_some(0.0);
                [min]
                    .into_iter()
                    .chain(zero)
                    .chain((max > min).then_some(max))
                    .map(|end| end.to_string())
                    .collect()
            }
            Question::From { values, .. } => {
                let is_tried =
                    |&position: &usize| position < MOST_POSITIONS || position == values.len();
                (1..=values.len())
                    .filter(is_tried)
                    .map(|position| position.to_string())
                    .collect()
            }
        };
        let frame = run.frames.last()?;
        Some((
            program.script(frame.script).code[frame.pc as usize].span,
            answers,
        ))
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.play.host.events)
    }

    pub fn take_contests(&mut self) -> Vec<(Span, bool, bool)> {
        self.play
            .host
            .tracer
            .probe
            .as_mut()
            .map(|probe| std::mem::take(&mut probe.contests))
            .unwrap_or_default()
    }

    fn with_runner<T>(&mut self, work: impl FnOnce(&mut CommandRunner) -> T) -> T {
        let done = self
            .play
            .with_runner(&mut |_| ControlFlow::Continue(()), |runner| {
                runner.machine.budget.scripts_in_a_row = self.scripts_in_a_row;
                runner.pace.advances = self.advances;
                let done = work(runner);
                self.spent = self.spent.saturating_add(runner.machine.budget.spent());
                self.advances = runner.pace.advances;
                self.scripts_in_a_row = runner.machine.budget.scripts_in_a_row;
                done
            });
        // Its moments may lie beyond a bookmark that is gone back to.
        self.play.undo = UndoStack::default();
        done
    }
}
