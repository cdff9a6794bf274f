//! What the page can do to the world. Each action is one step for undo.

use std::ops::ControlFlow;

use serde::Deserialize;

use super::Workbench;
use super::editing::NewValue;
use crate::base::{Error, Event, HostValue, bail, excerpt, fault};
use crate::engine::{Command, Receiver};
use crate::tools::shell::{Errand, Shell};

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Action {
    Answer {
        value: HostValue,
        question: Option<u64>,
    },
    /// A line of `thorp play --builder`, with the number of the question that the page showed, or 0.
    Type {
        text: String,
        question: Option<u64>,
    },
    /// A line for the player alone, which no word of the shell's can be mistaken for.
    Act {
        text: String,
        /// What the story shows in its place.
        label: Option<String>,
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
        /// Whether it is refused if the name has a value already.
        #[serde(default)]
        is_new: bool,
    },
    /// Adds a status page to the story.
    Status {
        name: String,
    },
    Undo,
}

impl Workbench {
    pub fn act(&mut self, action: Action) -> Result<Option<Errand>, Error> {
        if !self.has_begun() {
            let unready = fault!("the game cannot begin until its errors are mended");
            return Err(unready.into_error(&Default::default()));
        }
        match action {
            Action::Type { text, question } => {
                // A name has a field of its own, so "look" in this one is never a name.
                let asks_name = matches!(self.story.question(), Some(Event::ChooseName { .. }));
                let is_seen = question.is_none() || question == self.shell.play.question_number();
                self.shell.takes_answers = is_seen && !asks_name;
                return self.recording(Some(&text), |shell, receive| shell.line(&text, receive));
            }
            Action::Answer { value, question } => {
                let echo = self.story.wording_of(&value);
                self.recording(Some(&echo), |shell, receive| {
                    shell
                        .play
                        .stream(Command::Answer { value, question }, receive)
                })
            }
            Action::Act { text, label } => self
                .recording(label.as_deref().or(Some(&text)), |shell, receive| {
                    shell.play.stream(Command::act(&*text), receive)
                }),
            Action::Wait { span } => {
                self.recording(None, |shell, receive| shell.wait(&span, receive))
            }
            Action::Start { script } => self.recording(None, |shell, receive| {
                check_playable(shell, &script)?;
                shell.play.start_now(receive, &script)
            }),
            Action::Set {
                owner,
                name,
                to,
                is_new,
            } => {
                if is_new {
                    self.check_unset(owner.as_deref(), &name)?;
                }
                self.set(owner.as_deref(), &name, to)
            }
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
            version,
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
        story.settle(before, &shell.play);
        version.revision += 1;
        done
    }
}

fn check_playable(shell: &mut Shell, name: &str) -> Result<(), Error> {
    shell.play.inspect(|machine| {
        let script = machine.program.script(machine.program.script_called(name)?);
        if !script.parameters.is_empty() {
            bail!(
                "`{}` needs values, so only a call can play it",
                excerpt(name)
            );
        }
        Ok(())
    })
}
