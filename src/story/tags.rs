//! A script's tags: those written under its header, as play has changed them.

use crate::base::{ScriptId, Text};
use crate::interpreter::Machine;

/// A tag as it is kept, whether or not it was typed with its `@`.
pub(crate) fn bare(tag: &Text) -> Text {
    tag.trim()
        .strip_prefix('@')
        .map_or_else(|| tag.clone(), Text::from)
}

pub(crate) fn has(machine: &Machine, script: ScriptId, tag: &Text) -> bool {
    let history = machine.world.history(script);
    history.added_tags.contains(tag)
        || (is_written(machine, script, tag) && !history.removed_tags.contains(tag))
}

pub(super) fn set(machine: &mut Machine, script: ScriptId, tag: Text, is_wanted: bool) {
    let is_written = is_written(machine, script, &tag);
    let history = machine.world.history_mut(script);
    history.added_tags.retain(|added| *added != tag);
    history.removed_tags.retain(|removed| *removed != tag);
    match (is_wanted, is_written) {
        (true, false) => history.added_tags.push(tag),
        (false, true) => history.removed_tags.push(tag),
        _ => {}
    }
}

fn is_written(machine: &Machine, script: ScriptId, tag: &Text) -> bool {
    machine.program.script(script).tags.contains(tag)
}
