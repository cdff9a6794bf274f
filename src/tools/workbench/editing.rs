//! Stores what a writer has typed for a variable or a property.

use serde::Deserialize;

use super::{Workbench, notation, variables};
use crate::base::{Entity, Error, HostValue, Name, Outcome, Value, bail, excerpt};
use crate::engine::Command;
use crate::interpreter::{Machine, host_values, values};
use crate::things;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NewValue {
    Text(String),
    Expression(String),
}

impl Workbench {
    pub(super) fn check_unset(&mut self, owner: Option<&str>, name: &str) -> Result<(), Error> {
        self.shell.play.inspect(|machine| {
            let stored = stored(machine, owner, name)?;
            if !stored.is_nothing() {
                bail!(
                    "`{}` is {} already", excerpt(name), values::describe(machine, &stored);
                    "change it in its own row"
                );
            }
            Ok(())
        })
    }

    pub(super) fn set(
        &mut self,
        owner: Option<&str>,
        name: &str,
        to: NewValue,
    ) -> Result<(), Error> {
        let play = &mut self.shell.play;
        let value = match to {
            NewValue::Text(text) => play
                .inspect(|machine| host_values::taken_from_host(machine, &HostValue::Text(text)))?,
            NewValue::Expression(text) => {
                let vocabulary = &self.vocabulary;
                notation::Reader { play, vocabulary }.read(&text)?
            }
        };
        let (is_stored, shown) = play.inspect(|machine| {
            let shown = notation::write(machine, &value);
            let stored = stored(machine, owner, name)?;
            Ok((notation::write(machine, &stored) == shown, shown))
        })?;
        // Storing it again would set off its watcher.
        if is_stored {
            return Ok(());
        }
        let path = owner.map_or_else(|| name.to_owned(), |owner| format!("{owner}.{name}"));
        let echo = format!("{path} = {}", excerpt(&shown));
        self.recording(Some(&echo), |shell, receive| {
            let Some(owner) = owner else {
                return shell.play.set(receive, name, value);
            };
            // `set` takes an expression, and none can name an entity that was made in play.
            shell
                .play
                .edit(receive, |machine| store(machine, owner, name, value))?;
            shell.play.stream(Command::Resume, receive)
        })
    }
}

fn stored(machine: &mut Machine, owner: Option<&str>, name: &str) -> Outcome<Value> {
    let owner = owner.map(|id| variables::entity(machine, id)).transpose()?;
    let is_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    match (machine.world.names().find(name), owner) {
        (Some(name), Some(owner)) => machine.property(owner, name),
        (Some(name), None) => Ok(machine.world.variable(name)),
        (None, _) if is_name => Ok(Value::Nothing),
        (None, _) => bail!(
            "`{}` cannot be a name", excerpt(name);
            "a name starts with a letter, and goes on with letters, digits and _"
        ),
    }
}

fn store(machine: &mut Machine, owner: &str, name: &str, value: Value) -> Outcome {
    let entity = variables::entity(machine, owner)?;
    let name = machine.world.add_names(|names| names.intern(name));
    check_link(machine, entity, name, &value)?;
    machine.store_property(entity, name, value)?;
    // A script may store these, but a world file with them would be refused or warned of.
    let findings = things::check_world(machine.program, &machine.world, true);
    let mut findings = findings.into_iter();
    match findings.find(|found| (found.entity, found.property) == (entity, name)) {
        Some(finding) => Err(finding.fault),
        None => Ok(()),
    }
}

/// Anything but an entity here would take a person or a thing out of the world in silence.
fn check_link(machine: &Machine, entity: Entity, name: Name, value: &Value) -> Outcome {
    let is_link = match name {
        Name::AT => true,
        Name::HOME | Name::JOB | Name::AREA => machine.world.link(entity, name).is_some(),
        _ => false,
    };
    if is_link && !value.is_nothing() && value.as_entity().is_none() {
        bail!(
            "`{}` needs an entity, but this is {}",
            machine.world.spelling(name), values::describe(machine, value);
            "type an id from Entities, or `nothing`"
        );
    }
    Ok(())
}
