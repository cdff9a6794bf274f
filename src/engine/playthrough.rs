//! One world of a game, being played.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::requests::{CommandRunner, Subscription};
use super::undo::UndoStack;
use super::{Command, Game, Options};
use crate::base::{Cause, Error, Event, Faults};
use crate::compile::Hook;
use crate::compile::Language;
use crate::interpreter::{Host, Machine};
use crate::save::{self, GameParts, Origin, Saved, WorldFile};
use crate::things;
use crate::world::Dice;
use crate::world::Task;

/// A world and whatever is under way in it. It can be sent to another thread.
pub struct Playthrough {
    pub(super) game: Game,
    pub(super) state: Saved,
    pub(super) host: Host,
    pub(super) undo: UndoStack,
    subscriptions: Vec<Subscription>,
    pub(super) are_endings_due: bool,
    /// Of the question that waits, or else of the next. It never goes down, even with undo.
    pub(super) question_number: u64,
    #[cfg(feature = "tools")]
    pub(super) scene_starts: super::scene_starts::SceneStarts,
    /// The reader's language, unless it is the source's.
    pub(super) language: Option<Arc<Language>>,
}

impl Playthrough {
    /// Opens a world of a game. Nothing runs until the first command.
    pub fn open(game: &Game, options: Options) -> Result<Playthrough, Error> {
        let program = &game.0.rules.program;
        let mut host = Host::new(&game.0.rules, program.sources.clone());
        host.tracer.is_on = options.trace;
        let (language, warnings) = options
            .language
            .as_deref()
            .map(|code| game.language(code))
            .transpose()?
            .unwrap_or_default();
        if let Some(language) = &language {
            host.sources = language.sources.clone();
        }
        host.events.extend(
            warnings
                .into_iter()
                .map(|warning| Event::Warning(warning.into())),
        );
        let language = language.map(Arc::new);
        let mut state = match &options.world {
            None => {
                let mut state = game.0.starting_world.state.clone();
                state.update_notes.origin = Some(Origin::new(&game.0.starting_world));
                state
            }
            Some(file) => {
                let mut sources = program.sources.clone();
                let mut faults = Faults::default();
                let decoded = save::decode(
                    &mut sources,
                    &file.full_path(),
                    &file.bytes,
                    &program.settings.limits,
                );
                let file =
                    decoded.map_err(|fault| fault.because(Cause::BadWorld).into_error(&sources))?;
                let state = save::read(
                    GameParts {
                        program,
                        pictures: &game.0.pictures,
                        starting_world: Some(&game.0.starting_world),
                    },
                    &sources,
                    &[WorldFile { file, layer: 0 }],
                    &mut faults,
                );
                faults.blame(Cause::BadWorld);
                host.events.extend(
                    faults
                        .finish(&sources)?
                        .into_iter()
                        .map(|warning| Event::Warning(warning.into())),
                );
                state
            }
        };
        if let Some(seed) = options.seed {
            state.world.counters.dice = Dice::new(seed);
        }
        let is_new = |script: &&_| {
            !state.world.history(**script).has_started && !state.agenda.will_start(**script)
        };
        let starts: Vec<Task> = program
            .hooks(Hook::Start)
            .iter()
            .filter(is_new)
            .map(|&script| Task::Start(script))
            .collect();
        for task in starts {
            state.agenda.push(task);
        }
        let mut play = Playthrough {
            game: game.clone(),
            state,
            host,
            undo: UndoStack::default(),
            subscriptions: Vec::new(),
            are_endings_due: true,
            question_number: 1,
            #[cfg(feature = "tools")]
            scene_starts: Default::default(),
            language,
        };
        let has_begun = play.state.has_begun;
        let repairs = std::mem::take(&mut play.state.repairs);
        let assigned = play.with_runner(&mut |_| ControlFlow::Continue(()), |runner| {
            repairs.carry_out(&mut runner.machine);
            // Not with the starting world, from which an update may add things to a later save.
            let machine = &mut runner.machine;
            things::timers::start_all(&program.catalogue, machine)
                .map_err(|fault| fault.into_error(machine.sources()))?;
            options
                .assignments
                .iter()
                .try_for_each(|assignment| runner.assign_on_opening(assignment, has_begun))
        });
        assigned.map(|()| play)
    }

    /// Carries out a command, and gives what happened.
    ///
    /// An `Err` means that the command was refused and changed nothing. A script that fails is
    /// undone and told as an [`Event::Error`], and the rest of the command goes on.
    pub fn send(&mut self, command: Command) -> Result<Vec<Event>, Error> {
        let mut events = Vec::new();
        self.host.is_gathering = true;
        let sent = self.stream(command, |event| {
            events.push(event);
            ControlFlow::Continue(())
        });
        self.host.is_gathering = false;
        match sent {
            Ok(()) => Ok(events),
            Err(refusal) => {
                // What pending work gave before the refusal comes with the next command.
                self.host.events = events;
                Err(refusal)
            }
        }
    }

    /// As [`send`](Self::send), but hands over the events of each run as soon as it ends or asks.
    ///
    /// After a `Break` no further run starts; [`Command::Resume`] goes on with what is left.
    pub fn stream(
        &mut self,
        command: Command,
        mut receive: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.with_runner(&mut receive, |runner| runner.carry_out(command))
    }

    /// Whether a run waits for an answer.
    pub fn is_waiting(&self) -> bool {
        !self.state.run.frames.is_empty()
    }

    /// The number of the waiting question, for [`Command::answer_to`]. No other question of this
    /// playthrough has it, nor has the same one when `undo` brings it back.
    pub fn question_number(&self) -> Option<u64> {
        self.is_waiting().then_some(self.question_number)
    }

    /// Whether an ending has played. Only looking, saving and undoing still work then.
    pub fn is_over(&self) -> bool {
        self.state.world.is_over()
    }

    /// The world as TOML, to be opened again through [`Options::world`].
    pub fn save(&self) -> Result<String, Error> {
        let Saved {
            world,
            run,
            agenda,
            update_notes,
            ..
        } = &self.state;
        save::write(
            &self.game.0.rules.program,
            (world, run, agenda),
            update_notes,
        )
        .map_err(|fault| fault.into_error(&self.host.sources))
    }

    /// The same world, with nothing of the host's and nothing to undo.
    #[cfg(feature = "tools")]
    pub(super) fn copy(&self) -> Playthrough {
        let host = Host::new(&self.game.0.rules, self.host.sources.clone());
        Playthrough {
            game: self.game.clone(),
            state: self.state.clone(),
            host,
            undo: UndoStack::default(),
            subscriptions: Vec::new(),
            are_endings_due: true,
            question_number: 1,
            scene_starts: Default::default(),
            language: self.language.clone(),
        }
    }

    pub(super) fn with_runner<T>(
        &mut self,
        receive: &mut dyn FnMut(Event) -> ControlFlow<()>,
        act: impl FnOnce(&mut CommandRunner) -> T,
    ) -> T {
        let Saved {
            world,
            run,
            agenda,
            update_notes,
            ..
        } = &mut self.state;
        let machine = Machine::new(
            &self.game.0.rules,
            world,
            run,
            &mut self.host,
            self.language.as_deref(),
        );
        act(&mut CommandRunner {
            machine,
            agenda,
            update_notes,
            undo: &mut self.undo,
            subscriptions: &mut self.subscriptions,
            receive,
            is_stopped: false,
            are_endings_due: &mut self.are_endings_due,
            question_number: &mut self.question_number,
            #[cfg(feature = "tools")]
            scene_starts: &mut self.scene_starts,
            pace: Default::default(),
        })
    }
}

impl std::fmt::Debug for Playthrough {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Playthrough")
            .field("is_waiting", &self.is_waiting())
            .finish_non_exhaustive()
    }
}
