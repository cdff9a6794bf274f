//! "use key on door", which players type for any action that takes a second thing.

use super::Turn;
use crate::base::Outcome;
use crate::interpreter::phrasebook;
use crate::things::actions;
use crate::things::deeds::{Acted, Deed};
use crate::things::verbs::readings;

impl Turn<'_, '_> {
    /// It acts only if exactly one of the second thing's actions would work with the first.
    pub(super) fn use_one_on_another(&mut self, typed: &[String]) -> Outcome<Option<Acted>> {
        for verb in phrasebook::phrase_list(self.machine, "use_verbs") {
            for reading in readings(self.machine, verb, true, typed) {
                if !reading.thing.is_empty()
                    && !reading.target.is_empty()
                    && let Some(acted) = self.use_on(reading.thing, reading.target)?
                {
                    return Ok(Some(acted));
                }
            }
        }
        Ok(None)
    }

    fn use_on(&mut self, tool: &[String], thing: &[String]) -> Outcome<Option<Acted>> {
        let tools = self.meant(tool)?.all;
        let mut working = Vec::new();
        let mut refused = Vec::new();
        for thing in self.meant(thing)?.all {
            for attempt in actions::attempts(self.machine, thing, self.request.actor) {
                if !attempt.action.takes_target || attempt.action.is_target_first {
                    continue;
                }
                for deed in attempt.aimed_at(&tools).into_iter().map(Deed::own) {
                    match deed.refusal(self.machine)? {
                        None => working.push(deed),
                        Some(refusal) if refusal.blames_target() => refused.push(deed),
                        Some(_) => {}
                    }
                }
            }
        }
        match (&working[..], &refused[..]) {
            ([deed], _) | ([], [deed, ..]) => self.run(deed).map(Some),
            _ => Ok(None),
        }
    }
}
