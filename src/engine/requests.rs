//! Carries out one command of a host.

use std::ops::ControlFlow;

use super::undo::{Moment, UndoStack};
use super::{Action, Command};
use crate::base::{
    Cause, Error, Event, Fault, FileId, HostValue, Limit, Outcome, Value, bail, counted, excerpt,
    fault,
};
use crate::compile::{Expr, Hook, Script};
use crate::interpreter::answers;
use crate::interpreter::assign;
use crate::interpreter::endings;
use crate::interpreter::host_values;
use crate::interpreter::prose;
use crate::interpreter::questions;
use crate::interpreter::translation;
use crate::interpreter::{Answer, Machine};
use crate::save::{self, UpdateNotes};
use crate::things::{self, Acted, Request};
use crate::world::{Agenda, Task};

/// A playthrough for the length of one command.
pub(super) struct CommandRunner<'a> {
    pub machine: Machine<'a>,
    pub agenda: &'a mut Agenda,
    pub update_notes: &'a UpdateNotes,
    pub undo: &'a mut UndoStack,
    pub subscriptions: &'a mut Vec<Subscription>,
    pub receive: &'a mut dyn FnMut(Event) -> ControlFlow<()>,
    pub is_stopped: bool,
    /// Whether anything has happened since the conditions of the endings were looked at.
    pub are_endings_due: &'a mut bool,
    pub question_number: &'a mut u64,
    #[cfg(feature = "tools")]
    pub scene_starts: &'a mut super::scene_starts::SceneStarts,
    pub pace: super::agenda::Pace,
}

pub(super) struct Subscription {
    name: String,
    expr: Expr,
    last_told: Option<HostValue>,
}

impl CommandRunner<'_> {
    pub fn carry_out(&mut self, command: Command) -> Result<(), Error> {
        match command {
            Command::Evaluate { expression } => {
                self.with_typed("expression", &expression, Self::evaluate)
            }
            Command::Subscribe { name } => self.subscribe(name),
            Command::Set { name, value } => self.set(&name, |machine| {
                host_values::taken_from_host(machine, &value)
            }),
            other => self
                .carry_out_untyped(other)
                .map_err(|fault| fault.into_error(self.machine.sources())),
        }?;
        self.deliver();
        Ok(())
    }

    /// Hands the host what has happened, with any change to what it subscribed to before a
    /// question.
    pub fn deliver(&mut self) {
        #[cfg(feature = "tools")]
        self.keep_scene_start();
        let question = self.machine.events().pop_if(|last| last.is_question());
        for Subscription {
            name,
            expr,
            last_told,
        } in self.subscriptions.iter_mut()
        {
            self.machine.renew_budget();
            let value = self
                .machine
                .look(|machine| machine.eval(expr))
                .unwrap_or_default();
            let value = host_values::for_host(&self.machine, &value);
            if last_told.replace(value.clone()).as_ref() != Some(&value) {
                self.machine.events().push(Event::Changed {
                    name: name.clone(),
                    value,
                });
            }
        }
        for event in self.machine.hand_over_events().chain(question) {
            self.is_stopped |= (self.receive)(event).is_break();
        }
    }

    pub fn assign_on_opening(&mut self, assignment: &str, has_begun: bool) -> Result<(), Error> {
        if has_begun {
            return self.assign(assignment, Value::Nothing);
        }
        self.agenda.push(Task::Assign(assignment.to_owned()));
        self.with_typed("assignment", assignment, |runner, file| {
            runner.compile_assignment(file).map(drop)
        })
    }

    /// Makes a typed assignment, or none of it.
    pub fn assign(&mut self, assignment: &str, new_value: Value) -> Result<(), Error> {
        self.with_typed("assignment", assignment, |runner, file| {
            let script = runner.compile_assignment(file)?;
            let mark = runner.machine.world.mark();
            runner.machine.renew_budget();
            assign::run_assignment(&mut runner.machine, &script, new_value)
                .inspect_err(|_| runner.machine.world.go_back_to(&mark))
        })
    }

    fn carry_out_untyped(&mut self, command: Command) -> Outcome {
        let program = self.machine.program;
        if let Command::Answer {
            question: Some(question),
            ..
        } = command
        {
            self.check_is_waiting(question)?;
        }
        if matches!(
            command,
            Command::Run { .. }
                | Command::Advance { .. }
                | Command::Answer { .. }
                | Command::Abandon
        ) {
            self.check_not_over()?;
        }
        match command {
            Command::Resume => {
                self.machine.take_question();
                endings::announce(&mut self.machine);
            }
            Command::Run { script, arguments } => {
                let id = program.script_called(&script)?;
                let given = arguments.len();
                let taken = program.script(id).parameters.len();
                if given > taken {
                    bail!(
                        "`{}` takes {}, but is given {given}",
                        excerpt(&script),
                        counted(taken, "value")
                    );
                }
                let arguments = arguments
                    .iter()
                    .map(|argument| host_values::taken_from_host(&self.machine, argument))
                    .collect::<Outcome<_>>()?;
                self.remember();
                self.agenda.push(Task::Run(id, arguments));
            }
            Command::Advance { span } => {
                let calendar = &program.settings.calendar;
                let minutes = calendar.minutes(&span.parse()?);
                calendar.after(
                    self.machine.world.counters.now,
                    minutes.saturating_add(self.agenda.minutes_to_pass()),
                )?;
                self.remember();
                self.agenda.push(Task::Advance(minutes));
            }
            Command::Answer { value, .. } => {
                // An answer to a saved host call is the host's, even if it has not claimed the
                // script again.
                let lent = questions::offered_script(&self.machine)
                    .filter(|&script| self.machine.claimed_scripts().insert(script));
                self.work();
                self.machine
                    .claimed_scripts()
                    .retain(|&script| Some(script) != lent);
                let answer = answers::understand(&mut self.machine, &value)
                    .map_err(|fault| fault.because(Cause::BadAnswer))?;
                self.answer(answer);
            }
            Command::Act(Action {
                thing: None,
                target: Some(_),
                ..
            }) => {
                bail!(
                    "this action has a `target` but no `thing`";
                    "give the id of what the verb is done to as `thing`"
                )
            }
            Command::Act(Action {
                text,
                who,
                thing,
                target,
            }) => {
                self.work();
                self.act(&text, [who, thing, target])?;
            }
            Command::Abandon if self.machine.run().frames.is_empty() => {
                bail!("no run is waiting, so there is none to abandon")
            }
            Command::Abandon => {
                self.remember();
                *self.question_number += 1;
                endings::finish_run(&mut self.machine);
            }
            Command::Undo => {
                let moment = self
                    .undo
                    .pop()
                    .ok_or_else(|| fault!("there is nothing to undo"))?;
                *self.question_number += 1;
                moment.restore(&mut self.machine, self.agenda);
            }
            other => return self.carry_out_without_playing(other),
        }
        self.work();
        Ok(())
    }

    fn carry_out_without_playing(&mut self, command: Command) -> Outcome {
        let program = self.machine.program;
        match command {
            Command::Save => {
                let state = (&*self.machine.world, self.machine.run(), &*self.agenda);
                let world = save::write(program, state, self.update_notes)?;
                self.machine.events().push(Event::Saved { world });
            }
            Command::Offers => {
                self.work();
                self.offers();
            }
            Command::Status { name } => {
                self.work();
                self.status(name.as_deref())?;
            }
            Command::Claim { script } => {
                let id = program.script_called(&script)?;
                if !program.script(id).hooks.contains(&Hook::Host) {
                    bail!(
                        "`{}` is not tagged @host, so a host cannot take it over",
                        excerpt(&script)
                    );
                }
                self.machine.claimed_scripts().insert(id);
            }
            Command::Unsubscribe { name } => {
                let names = || {
                    self.subscriptions
                        .iter()
                        .map(|subscription| &subscription.name)
                };
                let unknown = || {
                    fault!("there is no subscription to `{}`", excerpt(&name))
                        .suggest(&name, names())
                };
                let position = names()
                    .position(|known| *known == name)
                    .ok_or_else(unknown)?;
                self.subscriptions.remove(position);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn check_not_over(&self) -> Outcome {
        let Some(ending) = &self.machine.world.counters.ending else {
            return Ok(());
        };
        let over = fault!(
            "the game is over: it has come to the ending `{}`", excerpt(ending);
            "`undo` takes back the last step; or begin a new world"
        );
        Err(over.because(Cause::GameOver))
    }

    fn check_is_waiting(&self, question: u64) -> Outcome {
        if question == *self.question_number {
            return Ok(());
        }
        let stale = fault!(
            "that answer is for a question that no longer waits";
            "nothing has changed; the story had already moved on"
        );
        Err(stale.because(Cause::StaleAnswer))
    }

    /// A run that fails after an answer goes back to its question.
    fn answer(&mut self, answer: Answer) {
        self.undo.trim(&mut self.machine);
        self.answer_quietly(answer);
        self.deliver();
    }

    /// As `answer`, but the events stay with the host.
    pub fn answer_quietly(&mut self, answer: Answer) {
        self.remember();
        *self.are_endings_due = true;
        *self.question_number += 1;
        if let Err(fault) = questions::answer(&mut self.machine, answer) {
            if let Some(question) = self.undo.pop() {
                question.restore(&mut self.machine, self.agenda);
            }
            self.machine.report(fault);
        }
    }

    pub fn act(&mut self, text: &str, ids: [Option<String>; 3]) -> Outcome {
        let find = |id: String| {
            host_values::taken_from_host(
                &self.machine,
                &HostValue::Entity(id.trim_start_matches('@').to_owned()),
            )
            .map(|found| found.as_entity())
        };
        let [who, thing, target] = ids.map(|id| id.map_or(Ok(None), find));
        let nobody = || {
            fault!(
                "this world has no player";
                "give a person the id `player`, or set the variable `player` to one"
            )
        };
        let who = who?;
        *self.are_endings_due = true;
        if matches!(thing, Ok(None))
            && let Some(taken) = self.take_action(text, who).transpose()
        {
            let worked = taken.map_err(|fault| self.machine.report(fault)) == Ok(true);
            self.machine.events().push(Event::Acted { worked });
            return Ok(());
        }
        if let Some(thing) = who.filter(|&who| !things::is_being(&self.machine, who)) {
            bail!(
                "`{}` is not a person or a creature, so it cannot act",
                excerpt(&self.machine.world.id(thing))
            );
        }
        let actor = who
            .or(crate::things::player(&self.machine))
            .ok_or_else(nobody)?;
        let request = Request {
            actor,
            text,
            thing: thing?,
            target: target?,
            may_change: self.may_act(),
            takes_time: things::player(&self.machine) == Some(actor),
        };
        let acted = self.undoably(
            |machine| translation::for_reader(machine, |machine| things::act(machine, &request)),
            |acted| *acted == Acted::Did,
        );
        let worked = acted
            .map_err(|fault| self.machine.report(fault))
            .is_ok_and(Acted::has_worked);
        self.machine.events().push(Event::Acted { worked });
        Ok(())
    }

    /// Makes a change that `undo` can take back, or none of it. One that `is_change` denies leaves
    /// nothing to undo, unless a hook or a rule has changed the world on the way.
    pub fn undoably<T>(
        &mut self,
        change: impl FnOnce(&mut Machine) -> Outcome<T>,
        is_change: impl FnOnce(&T) -> bool,
    ) -> Outcome<T> {
        let before = Moment::now(&mut self.machine, self.agenda);
        self.machine.renew_budget();
        let changed = change(&mut self.machine);
        match &changed {
            Ok(done) if is_change(done) || before.is_past(&self.machine) => self.undo.push(before),
            Ok(_) => {}
            Err(_) => before.take_back(&mut self.machine),
        }
        changed
    }

    pub fn set(
        &mut self,
        name: &str,
        value: impl FnOnce(&Machine) -> Outcome<Value>,
    ) -> Result<(), Error> {
        self.with_typed("name", name, |runner, file| {
            runner.machine.compile_typed(|program, sources, names| {
                program.check_settable(sources, file, names)
            })
        })?;
        self.work();
        let value = self
            .check_not_over()
            .and_then(|()| value(&self.machine))
            .map_err(|fault| fault.into_error(self.machine.sources()))?;
        self.remember();
        self.assign(&format!("{name} = newValue"), value)
            .inspect_err(|_| drop(self.undo.pop()))?;
        self.machine.take_question();
        self.work();
        Ok(())
    }

    fn evaluate(&mut self, file: FileId) -> Outcome {
        let expr = self.compile_expression(file)?;
        let event = self.machine.look(|machine| {
            let value = machine.eval(&expr)?;
            let mut keys = Vec::new();
            host_values::list_keys(machine, &value, &mut keys);
            Ok::<_, Fault>(Event::Value {
                value: host_values::for_host(machine, &value),
                text: translation::for_reader(machine, |machine| prose::show(machine, &value))?,
                keys,
            })
        })?;
        self.machine.events().push(event);
        Ok(())
    }

    fn subscribe(&mut self, name: String) -> Result<(), Error> {
        self.with_typed("expression", &name, |runner, file| {
            runner.compile_expression(file).map(drop)
        })?;
        // Its text stays among the sources for as long as the playthrough lasts.
        let file = self.machine.sources_mut().add("expression", name.clone());
        let expr = self
            .compile_expression(file)
            .map_err(|fault| fault.into_error(self.machine.sources()))?;
        self.subscriptions
            .retain(|subscription| subscription.name != name);
        self.subscriptions.push(Subscription {
            name,
            expr,
            last_told: None,
        });
        Ok(())
    }

    pub fn remember(&mut self) {
        self.undo.push(Moment::now(&mut self.machine, self.agenda));
    }

    pub fn compile_expression(&mut self, file: FileId) -> Outcome<Expr> {
        self.machine
            .compile_typed(|program, sources, names| program.typed_expression(sources, file, names))
    }

    fn compile_assignment(&mut self, file: FileId) -> Outcome<Script> {
        self.machine
            .compile_typed(|program, sources, names| program.typed_assignment(sources, file, names))
    }

    /// Makes a typed line a source file for a moment, so that errors can point into it.
    pub fn with_typed<T>(
        &mut self,
        label: &str,
        text: &str,
        act: impl FnOnce(&mut Self, FileId) -> Outcome<T>,
    ) -> Result<T, Error> {
        self.machine
            .limits
            .check(Limit::SourceBytes, text.len() as u64)
            .map_err(|fault| fault.into_error(self.machine.sources()))?;
        let file = self.machine.sources_mut().add(label, text.to_owned());
        let result = act(self, file).map_err(|fault| fault.into_error(self.machine.sources()));
        self.machine.sources_mut().pop();
        result
    }
}
