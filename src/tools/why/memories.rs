//! What a world has used up of a script: its `once` lines and responses.

use super::{Reason, some_of};
use crate::base::{ScriptId, excerpt, series};
use crate::compile::{Instruction, Op};
use crate::interpreter::Machine;

pub(super) fn seen(machine: &Machine, id: ScriptId) -> Vec<Reason> {
    let script = machine.program.script(id);
    let memories = &machine.world.history(id).memories;
    let mut used = Vec::new();
    for Instruction { op, span } in &script.code {
        let (Op::Once(memory, _) | Op::Remember(memory, _)) = *op else {
            continue;
        };
        let label = script.outline[memory as usize].prose;
        let label = label.map(|label| excerpt(machine.program.sources.text(label)));
        let text = match (label, memories.elements.get(&memory)) {
            (Some(label), Some(chosen)) => {
                let chosen = series(chosen.iter().map(|one| one.trim_start_matches('@')), "and");
                format!(
                    "the `once` response \"{label}\" is used up for {}",
                    excerpt(&chosen)
                )
            }
            _ if memories.uses_of(memory) == 0 => continue,
            (Some(label), _) => format!("the `once` response \"{label}\" is used up"),
            (None, _) => "a `once` has run, and will not again".to_owned(),
        };
        used.push((text, *span));
    }
    some_of(used, |(text, span)| Reason::fact(text).at(machine, span))
}
