//! Tells people what goes on around them.

use crate::base::{Entity, Event, Outcome};
use crate::interpreter::Machine;
use crate::interpreter::translation;

pub(crate) fn tell(machine: &mut Machine, readers: &[Entity], text: String) -> Outcome {
    if readers.is_empty() {
        Ok(())
    } else {
        tell_even_nobody(machine, readers, text)
    }
}

/// Answers whoever has acted. In a game with no `player` that is the reader all the same.
pub(crate) fn reply(machine: &mut Machine, actor: Option<Entity>, text: String) -> Outcome {
    match actor {
        Some(actor) => tell(machine, &[actor], text),
        None if text.is_empty() => Ok(()),
        None => machine.emit(Event::Message {
            to: Vec::new(),
            text: translation::shown(machine, text),
            player: true,
        }),
    }
}

/// For what goes on in a loaded location, which the host may be showing.
pub(crate) fn tell_even_nobody(machine: &mut Machine, readers: &[Entity], text: String) -> Outcome {
    if text.is_empty() {
        return Ok(());
    }
    machine.visit(readers.len())?;
    let text = translation::shown(machine, text);
    let to = readers
        .iter()
        .map(|&reader| machine.world.id(reader).to_string())
        .collect();
    machine.emit(Event::Message {
        to,
        text,
        player: super::player(machine).is_some_and(|player| readers.contains(&player)),
    })
}
