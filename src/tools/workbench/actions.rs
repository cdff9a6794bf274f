//! What the page can do to the world. Each action is one step for undo.

use std::ops::ControlFlow;

use serde::Deserialize;

use super::Workbench;
use crate::base::{Error, Event, HostValue, excerpt, fault};
use crate::engine::{Command, Receiver};
use crate::interpreter::host_values;
use crate::interpreter::values;
use crate::tools::shell::{Errand, Shell};

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Action {
    Answer {
        value: HostValue,
    },
    /// A line of `thorp play --builder`.
    Type {
        text: String,
    },
    /// A line for the player alone, which no word of the shell's can be mistaken for.
    Act {
        text: String,
    },
    /// A span, or a unit such as `season` to wait for the start of the next.
    Wait {
        span: String,
    },
    /// Plays a script now, in place of the run that waits.
    Start {
        script: String,
    },
    /// Stores in a variable, or in a property of the entity with the id `owner`.
    Set {
        owner: Option<String>,
        name: String,
        to: NewValue,
    },
    /// Adds a status page to the story.
    Status {
        name: String,
    },
    Undo,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NewValue {
    Text(String),
    Expression(String),
}

impl Workbench {
    pub fn act(&mut self, action: Action) -> Result<Option<Errand>, Error> {
        match action {
            Action::Type { text } => {
                return self.recording(Some(&text), |shell, receive| shell.line(&text, receive));
            }
            Action::Answer { value } => {
                let echo = self.story.wording_of(&value);
                self.recording(Some(&echo), |shell, receive| {
                    shell.play.stream(Command::answer(value), receive)
                })
            }
            Action::Act { text } => self.recording(Some(&text), |shell, receive| {
                shell.play.stream(Command::act(&*text), receive)
            }),
            Action::Wait { span } => {
                self.recording(None, |shell, receive| shell.wait(&span, receive))
            }
            Action::Start { script } => self.recording(None, |shell, receive| {
                shell.play.start_now(receive, &script)
            }),
            Action::Set { owner, name, to } => self.set(owner, name, to),
            Action::Status { name } => self.recording(None, |shell, receive| {
                shell.play.stream(Command::status_of(name), receive)
            }),
            Action::Undo => self.recording(None, |shell, receive| shell.undo(receive)),
        }
        .map(|()| None)
    }

    /// Does some work, and adds what it says to the story.
    pub(super) fn recording<T>(
        &mut self,
        echo: Option<&str>,
        work: impl FnOnce(&mut Shell, Receiver) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Workbench {
            shell,
            story,
            revision,
            ..
        } = self;
        let before = shell.play.changes();
        if let Some(text) = echo {
            story.echo(text.to_owned());
        }
        let done = work(shell, &mut |event| {
            story.hear(event);
            ControlFlow::Continue(())
        });
        if done.is_err() {
            story.retract();
        }
        story.settle(before, shell.play.changes(), shell.play.is_waiting());
        *revision += 1;
        done
    }

    fn set(&mut self, owner: Option<String>, name: String, to: NewValue) -> Result<(), Error> {
        let value = match to {
            NewValue::Text(text) => HostValue::Text(text),
            NewValue::Expression(expression) => {
                let mut events = self
                    .shell
                    .play
                    .send(Command::Evaluate { expression })?
                    .into_iter();
                let value = events.find_map(|event| {
                    if let Event::Value { value, .. } = event {
                        Some(value)
                    } else {
                        None
                    }
                });
                value.unwrap_or_default()
            }
        };
        let shown = self.shell.play.inspect(|machine| {
            Ok(values::literal(
                machine,
                &host_values::taken_from_host(machine, &value)?,
            ))
        })?;
        let echo = format!(
            "{}{name} = {shown}",
            owner
                .as_ref()
                .map(|id| format!("{id}."))
                .unwrap_or_default()
        );
        self.recording(Some(&echo), |shell, receive| {
            let Some(owner) = owner else {
                return shell.play.stream(Command::Set { name, value }, receive);
            };
            // `Command::Set` takes an expression, and none can name an entity that was made in
            // play.
            shell.play.edit(receive, |machine| {
                let entity = super::variables::entity(machine, &owner)?;
                let value = host_values::taken_from_host(machine, &value)?;
                let unknown = || fault!("there is no property called `{}`", excerpt(&name));
                machine.store_property(
                    entity,
                    machine.world.names().find(&name).ok_or_else(unknown)?,
                    value,
                )
            })?;
            shell.play.stream(Command::Resume, receive)
        })
    }
}
