//! Whether the player can take an action now, and what it is called.

use super::deck::is_eligible;
use crate::base::{Outcome, ScriptId, emphasis};
use crate::interpreter::{Machine, frames, menu, translation};

#[derive(PartialEq)]
pub(crate) enum Standing {
    Hidden,
    /// With the reason, in the reader's language.
    Locked(String),
    Open,
}

/// What the player reads for an action or a status page.
pub(crate) struct Label {
    pub in_source: String,
    pub for_reader: String,
}

pub(crate) fn standing(machine: &mut Machine, action: ScriptId) -> Outcome<Standing> {
    machine.renew_budget();
    if !is_eligible(machine, action, &[])? {
        return Ok(Standing::Hidden);
    }
    let needs = &machine.program.script(action).offer.needs;
    let lock = frames::consider(machine, action, &[], |machine| menu::lock(machine, needs))?;
    Ok(lock.map_or(Standing::Open, Standing::Locked))
}

/// Those that could be taken now. One whose staging fails is left out.
#[cfg(feature = "tools")]
pub(crate) fn open(machine: &mut Machine) -> Vec<ScriptId> {
    let mut open = machine.program.actions().to_vec();
    open.retain(|&action| matches!(standing(machine, action), Ok(Standing::Open)));
    open
}

/// Without a `label:` line, it is the script's name.
pub(crate) fn label(machine: &mut Machine, id: ScriptId) -> Outcome<Label> {
    let script = machine.program.script(id);
    let Some(label) = &script.offer.label else {
        return Ok(Label {
            in_source: script.name().to_owned(),
            for_reader: script.name().to_owned(),
        });
    };
    // Steps decide among alternatives, and a label must read the same wherever it is asked for.
    machine.renew_budget();
    let in_source = frames::consider(machine, id, &[], |machine| {
        translation::render(machine, label)
    })?;
    let for_reader = translation::shown(machine, in_source.clone());
    Ok(Label {
        in_source: emphasis::split(in_source).0,
        for_reader: emphasis::split(for_reader).0,
    })
}
