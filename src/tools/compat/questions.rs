//! Finds the questions at which a save would lose its run, and the locals that it would lose.

use super::{Loss, is_accepted, renamed_line, word};
use crate::base::{Map, ScriptId, series};
use crate::compile::{Hook, Program, Script};
use crate::engine::Game;
use crate::save::{Doubt, Renames, Revision};

pub(super) fn losses(old: &Game, new: &Game, renames: &Renames) -> Vec<Loss> {
    let before = old.program();
    let after = new.program();
    let mut losses = Vec::new();
    for id in before.script_ids() {
        let script = before.script(id);
        let can_wait =
            script.stops.iter().any(|stop| stop.may_wait) && !script.hooks.contains(&Hook::Test);
        let Some(now) = after
            .script_with_key(renames.apply(&script.key))
            .map(|now| after.script(now))
        else {
            continue;
        };
        if can_wait && !is_accepted(old, new, &now.key) {
            let revision = Revision::between((before, script), (after, now), renames);
            let lost = lost_questions(before, id, now, &revision);
            if lost.is_empty() {
                losses.extend(lost_locals(before, script, now, &revision, |name| {
                    is_accepted(old, new, name)
                }));
            }
            losses.extend(lost);
        }
    }
    losses
}

fn lost_questions(before: &Program, id: ScriptId, now: &Script, revision: &Revision) -> Vec<Loss> {
    let script = before.script(id);
    let mut doubts: Map<usize, Doubt> = Map::default();
    for stop in script.stops.iter().filter(|stop| stop.may_wait) {
        if let Some(doubt) = revision.doubt_at(before, id, stop) {
            doubts.entry(stop.site).or_insert(doubt);
        }
    }
    let mut losses = Vec::new();
    for (site, doubt) in doubts {
        let place = before.sources.place(script.sites[site].span);
        let name = script.name();
        let line = place.source.trim();
        let advice = advice(&doubt);
        let what = format!(
            "{place}: a save that waits at this question of `{name}` would lose its run\n    \
             {line}\n{advice}"
        );
        losses.push(Loss { what, mend: None });
    }
    if let Some(last) = losses.last_mut() {
        last.what += &format!(
            "\nOr keep `{}` as it was, tagged @manual, and give the new version another name: \
             saves then finish the old one.\nOnly if the loss is meant, accept it with the line \
             `retired {}`.",
            script.name(),
            word(&now.key)
        );
    }
    losses
}

fn advice(doubt: &Doubt) -> String {
    match doubt {
        Doubt::Question => "It is gone, is under another guard, or cannot be told from another \
            question.\nKeep some of its wording or of the lines around it, or add questions and \
            reword them in separate updates."
            .to_owned(),
        Doubt::Response(label) => format!(
            "The response that it is under is gone, or cannot be told from another.\nIf that is \
             only reworded, write `renamed {} to \"NEW LABEL\"`.",
            word(label)
        ),
        Doubt::Guard(code) if code.is_empty() => "The `else` that it is under is gone, or \
            follows another condition.\nIf the branch means the same, write `renamed \"[OLD \
            CONDITION]\" to \"[NEW CONDITION]\"`."
            .to_owned(),
        Doubt::Guard(code) => format!(
            "The condition, loop or contest that it is under is gone or has changed.\nIf the \
             branch means the same, write `renamed {} to \"[NEW CODE]\"`.",
            word(&format!("[{code}]"))
        ),
        Doubt::Operand => "Its statement now rolls dice or runs a script before it asks.\nLeave \
            the statement as it was, and do that on the next line."
            .to_owned(),
    }
}

/// A local that is gone is a loss only if a new one may be it under another name.
fn lost_locals(
    before: &Program,
    script: &Script,
    now: &Script,
    revision: &Revision,
    is_accepted: impl Fn(&str) -> bool,
) -> Vec<Loss> {
    let (gone, fresh) = revision.unmatched_locals();
    let mut losses = Vec::new();
    for name in gone
        .iter()
        .filter(|name| !fresh.is_empty() && !is_accepted(name))
    {
        let place = before.sources.place(script.header());
        let others = series(fresh.iter().map(|other| format!("`{other}`")), "or");
        let what = format!(
            "{place}: a save that waits in `{}` would lose `{name}`, which may have become \
             {others}.\nIf it has, write `{}`.",
            now.name(),
            renamed_line(name, if fresh.len() == 1 { &fresh[0] } else { "NEW" })
        );
        losses.push(Loss {
            what,
            mend: Some(format!("retired {name}")),
        });
    }
    losses
}
