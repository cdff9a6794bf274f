//! Finds the `once`, `in turn` and `one of` whose memory a save would lose, or keep by a guess.

use super::{Loss, is_accepted, word};
use crate::base::Text;
use crate::engine::Game;
use crate::save::{self, Renames};

#[derive(Default)]
pub(super) struct Findings {
    pub losses: Vec<Loss>,
    pub guesses: Vec<String>,
}

pub(super) fn compare(old: &Game, new: &Game, renames: &Renames) -> Findings {
    let before = old.program();
    let after = new.program();
    let remembering = after.remembering_scripts();
    let mut findings = Findings::default();
    for (key, id) in before.remembering_scripts() {
        let key = Text::from(renames.apply(&key));
        let Some(&now) = remembering
            .get(&key)
            .filter(|_| !is_accepted(old, new, &key))
        else {
            continue;
        };
        let script = before.script(id);
        let changes = save::memory_changes((before, script), (after, after.script(now)), renames);
        let place_of = |line: usize| {
            let mut lines = script.outline[line..].iter();
            let span = lines.find_map(|line| line.prose.or(line.code));
            before.sources.place(span.unwrap_or(script.header()))
        };
        for (line, wording) in changes.forgotten {
            let place = place_of(line);
            let what = format!(
                "{place}: a save would forget that the player has seen this in `{key}`\n    {}\n\
                 It is gone, or cannot be told from another line. If it is only reworded, write \
                 `renamed {wording} to \"NEW WORDING\"`.\nIf it is gone, accept that with the line \
                 `retired {wording}`.",
                place.source.trim(),
                wording = word(&wording),
            );
            findings.losses.push(Loss { what, mend: None });
        }
        for (line, [was, is]) in changes.guessed {
            findings.guesses.push(format!(
                "{}: whoever has seen {was} counts as having seen {}, which stands in its place. \
                 If that is a new line, write `retired {was}`.",
                place_of(line),
                word(&is),
                was = word(&was),
            ));
        }
    }
    findings
}
