//! What sets the run of an ending apart: it leads only to another, and the game ends with it.

use super::{Machine, frames};
use crate::base::{Event, Outcome, ScriptId, ScriptKind, bail};
use crate::compile::Script;

/// Ends the run, and the game too if the run is an ending's.
pub(crate) fn finish_run(machine: &mut Machine) {
    let ending = playing(machine);
    frames::end_run(machine);
    let Some(ending) = ending else { return };
    let world = &mut *machine.world.unwatched;
    world.counters.ending = Some(ending.key.clone());
    world.counters.added_time = 0;
    while let Some(ticket) = world.next_in_queue() {
        world.dequeue(ticket);
    }
    announce(machine);
}

/// Tells the host that the game is over, if it is.
pub(crate) fn announce(machine: &mut Machine) {
    if let Some(ending) = &machine.world.counters.ending {
        machine.host.events.push(Event::Over {
            ending: ending.to_string(),
        });
    }
}

pub(super) fn check_goto(machine: &Machine, to: ScriptId) -> Outcome {
    let to = machine.program.script(to);
    if let Some(ending) = playing(machine).filter(|_| to.kind != ScriptKind::Ending) {
        bail!(
            "the ending `{}` is playing, and `{}` is not another", ending.name(), to.name();
            "an ending can `goto` only an ending; to play a script and come back, write `call`"
        );
    }
    Ok(())
}

pub(super) fn check_call(called: &Script) -> Outcome {
    if called.kind == ScriptKind::Ending {
        bail!(
            "`{}` is an ending, so it cannot be called", called.name();
            "write `goto` or `trigger` in place of `call`"
        );
    }
    Ok(())
}

fn playing<'a>(machine: &Machine<'a>) -> Option<&'a Script> {
    let first = machine.program.script(machine.run.frames.first()?.script);
    (first.kind == ScriptKind::Ending).then_some(first)
}
