//! What the tools can do with a playthrough, beyond the commands that any host has.
#![cfg(feature = "tools")]

use std::ops::ControlFlow;

use super::{File, Game, Options, Playthrough};
use crate::base::{Diagnostic, Error, Event, Outcome, ScriptId, Value};
use crate::compile::Expr;
use crate::interpreter::assign;
use crate::interpreter::translation;
use crate::interpreter::{Machine, Probe};
use crate::things;
use crate::world::Dice;

/// Takes each event as it comes.
pub(crate) type Receiver<'r> = &'r mut dyn FnMut(Event) -> ControlFlow<()>;

impl Playthrough {
    /// The same world in another version of its game.
    pub(crate) fn reopened(&self, game: &Game) -> Result<Playthrough, Error> {
        self.reopened_from(self.save()?, game)
    }

    /// The same world, as a player finds it who comes back to its save.
    pub(crate) fn reopened_in(&mut self, language: Option<String>) -> Result<Playthrough, Error> {
        let options = Options {
            world: Some(File::new("save", self.save()?)),
            language,
            ..Options::default()
        };
        let mut play = Playthrough::open(&self.game, options)?;
        play.host.tracer.probe = self.host.tracer.probe.take();
        play.question_number = self.question_number + 1;
        Ok(play)
    }

    /// What is amiss is given no place in the save, which is no file that a writer could open.
    pub(super) fn reopened_from(&self, save: String, game: &Game) -> Result<Playthrough, Error> {
        const NAME: &str = "the world in play";
        let unplace = |diagnostic: &mut Diagnostic| {
            diagnostic.place.take_if(|place| place.file == NAME);
        };
        let world = Some(File::new(NAME, save));
        let language = self.language.as_ref().map(|language| language.code.clone());
        let options = Options {
            world,
            language,
            ..Options::default()
        };
        let mut play = Playthrough::open(game, options).map_err(|mut error| {
            error.diagnostics.iter_mut().for_each(unplace);
            error
        })?;
        for event in &mut play.host.events {
            if let Event::Warning(warning) = event {
                unplace(warning);
            }
        }
        play.take_scene_start_from(self);
        if let Some(person) = self.host.states.get::<things::State>().acting_as {
            let id = self.state.world.id(person);
            play.host.states.get_mut::<things::State>().acting_as =
                play.state.world.find_by_id(&id);
        }
        Ok(play)
    }

    pub(crate) fn sources(&self) -> &crate::base::Sources {
        &self.host.sources
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// Whether the world came from a save, and whether that save waited at a question.
    pub(crate) fn was_saved(&self) -> (bool, bool) {
        (self.state.has_begun, self.state.was_interrupted)
    }

    pub(crate) fn ending(&self) -> Option<ScriptId> {
        let name = self.state.world.counters.ending.as_ref()?;
        self.game.program().script_with_text(name)
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.state.world.counters.dice = Dice::new(seed);
    }

    pub(crate) fn force_contests(&mut self, wins: impl IntoIterator<Item = bool>) {
        self.host.tracer.forced = wins.into_iter().collect();
    }

    /// Notes from now on what is reached, and gives what has been noted so far.
    pub(crate) fn swap_probe(&mut self, probe: Probe) -> Probe {
        self.host.tracer.probe.replace(probe).unwrap_or_default()
    }

    pub(crate) fn report_progress_to(
        &mut self,
        report: impl FnMut(crate::base::Minutes) + Send + 'static,
    ) {
        self.host.progress = Some(Box::new(report));
    }

    /// What the next command will tell first, such as the warnings of opening.
    pub(crate) fn pending_events(&self) -> &[Event] {
        &self.host.events
    }

    /// How many commands have changed the world and not been undone.
    pub(crate) fn changes(&self) -> usize {
        self.undo.height()
    }

    /// How many of those can still be undone.
    pub(crate) fn undoable_changes(&self) -> usize {
        self.undo.reach()
    }

    /// Keeps the numbers of its questions apart from those of a playthrough that it replaces.
    pub(crate) fn number_questions_from(&mut self, first: u64) {
        self.question_number = first;
    }

    /// Compiles a pure expression, and looks at the world with it.
    pub(crate) fn with_expression<T>(
        &mut self,
        text: &str,
        look: impl FnOnce(&mut Machine, &Expr) -> Outcome<T>,
    ) -> Result<T, Error> {
        self.with_runner(&mut |_| ControlFlow::Continue(()), |runner| {
            runner.with_typed("expression", text, |runner, file| {
                let expr = runner.compile_expression(file)?;
                runner.machine.renew_budget();
                runner.machine.look(|machine| look(machine, &expr))
            })
        })
    }

    /// As `Command::Set`, whose value would lose the order of a record's fields.
    pub(crate) fn set(&mut self, receive: Receiver, name: &str, value: Value) -> Result<(), Error> {
        self.with_runner(receive, |runner| {
            runner.set(name, |_| Ok(value))?;
            runner.deliver();
            Ok(())
        })
    }

    /// Looks at the world. Whatever that changes or says is dropped.
    pub(crate) fn inspect<T>(
        &mut self,
        look: impl FnOnce(&mut Machine) -> Outcome<T>,
    ) -> Result<T, Error> {
        self.with_runner(&mut |_| ControlFlow::Continue(()), |runner| {
            let machine = &mut runner.machine;
            let mark = machine.world.mark();
            let events = machine.events().len();
            let seen = machine.look(look);
            machine.world.go_back_to(&mark);
            machine.events().truncate(events);
            seen.map_err(|fault| fault.into_error(machine.sources()))
        })
    }

    /// As `inspect`, in the reader's language.
    pub(crate) fn inspect_for_reader<T>(
        &mut self,
        look: impl FnOnce(&mut Machine) -> Outcome<T>,
    ) -> Result<T, Error> {
        self.inspect(|machine| translation::for_reader(machine, look))
    }

    /// Changes the world as one command that can be undone, and plays what that brings.
    pub(crate) fn edit<T>(
        &mut self,
        receive: Receiver,
        change: impl FnOnce(&mut Machine) -> Outcome<T>,
    ) -> Result<T, Error> {
        self.with_runner(receive, |runner| {
            let changed = runner
                .undoably(change, |_| true)
                .map_err(|fault| fault.into_error(runner.machine.sources()));
            runner.work();
            runner.deliver();
            changed
        })
    }

    /// Plays a script at once, as one command that can be undone. A run that waits is dropped.
    pub(crate) fn start_now(&mut self, receive: Receiver, script: &str) -> Result<(), Error> {
        let script = self.inspect(|machine| machine.program.script_called(script))?;
        self.with_runner(receive, |runner| {
            runner
                .check_not_over()
                .map_err(|fault| fault.into_error(runner.machine.sources()))?;
            runner.interrupt_with(script);
            runner.work();
            runner.deliver();
            Ok(())
        })
    }

    /// Runs typed statements.
    pub(crate) fn perform(&mut self, receive: Receiver, statements: &str) -> Result<(), Error> {
        self.with_runner(receive, |runner| {
            let done = runner.with_typed("statement", statements, |runner, file| {
                let script = runner.machine.compile_typed(|program, sources, names| {
                    program.typed_statements(sources, file, names)
                })?;
                runner.undoably(
                    |machine| assign::run_assignment(machine, &script, Value::Nothing),
                    |()| true,
                )
            });
            if done.is_ok() {
                runner.machine.take_question();
            }
            runner.work();
            runner.deliver();
            done
        })
    }
}
