//! Finds the `once`, `in turn` and `one of` whose memory a save would lose.

use super::{Loss, is_accepted, word};
use crate::base::Text;
use crate::engine::Game;
use crate::save::{self, Renames};

pub(super) fn losses(old: &Game, new: &Game, renames: &Renames) -> Vec<Loss> {
    let before = old.program();
    let after = new.program();
    let remembering = after.remembering_scripts();
    let mut losses = Vec::new();
    for (key, id) in before.remembering_scripts() {
        let key = Text::from(renames.apply(&key));
        let Some(&now) = remembering
            .get(&key)
            .filter(|_| !is_accepted(old, new, &key))
        else {
            continue;
        };
        let script = before.script(id);
        let lost = save::forgotten_between((before, script), (after, after.script(now)), renames);
        for (line, wording) in lost {
            let mut lines = script.outline[line..].iter();
            let span = lines.find_map(|line| line.prose.or(line.code));
            let place = before.sources.place(span.unwrap_or(script.header()));
            let what = format!(
                "{place}: a save would forget that the player has seen this in `{key}`\n    {}\n\
                 It is gone, or cannot be told from another line. If it is only reworded, write \
                 `renamed {} to \"NEW WORDING\"`.\nIf it is gone, accept that with the line \
                 `retired {}`.",
                place.source.trim(),
                word(&wording),
                word(&key),
            );
            losses.push(Loss { what, mend: None });
        }
    }
    losses
}
