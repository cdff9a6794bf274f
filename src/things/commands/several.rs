//! Handling several things in one command: "two apples", "all apples", "jug and bowl".

use super::{Acted, Common, Turn};
use crate::base::{Entity, Name, Outcome};
use crate::interpreter::phrasebook;
use crate::things::matching::{self, Matches, is_among, words};
use crate::things::verbs::Reading;

/// The things of one sort that are named, and how many of them are wanted.
pub(super) type Portion = (Matches, usize);

impl Turn<'_, '_> {
    /// `None` if the words ask for one thing, or for something that is not here.
    pub(super) fn portions(
        &mut self,
        noun: &[String],
        whole: &Matches,
    ) -> Outcome<Option<Vec<Portion>>> {
        let and = phrasebook::phrase_list(self.machine, "and")
            .iter()
            .flat_map(|word| words(word))
            .collect::<Vec<_>>();
        let mut portions = Vec::new();
        // A thing may be called "salt and pepper".
        for part in noun.split(|word| whole.all.is_empty() && and.contains(word)) {
            let start = part
                .iter()
                .take_while(|word| is_among(self.machine, word, "fillers"))
                .count();
            let Some((first, rest)) = part[start..].split_first() else {
                return Ok(None);
            };
            portions.push(match matching::count(self.machine, first) {
                _ if is_among(self.machine, first, "everything") && whole.exact.is_empty() => {
                    (self.meant(rest, None)?, usize::MAX)
                }
                Some(count) if whole.exact.is_empty() || self.meant(rest, None)?.all.len() > 1 => {
                    (self.meant(part, None)?, count)
                }
                _ => (self.meant(part, None)?, 1),
            });
        }
        let is_several = portions.len() > 1 || portions.iter().any(|(_, count)| *count > 1);
        Ok(
            (is_several && portions.iter().all(|(things, _)| !things.all.is_empty()))
                .then_some(portions),
        )
    }

    pub(super) fn several(
        &mut self,
        verb: Common,
        reading: &Reading,
        portions: &[Portion],
        targets: &Matches,
    ) -> Outcome<Acted> {
        let mut acted = Acted::Refused;
        for (things, count) in portions {
            let waiting = things
                .all
                .iter()
                .filter(|&&thing| *count > 1 && !self.is_there_already(verb, thing, targets));
            let each: Vec<_> = waiting
                .take(*count)
                .map(|&thing| Matches {
                    all: vec![thing],
                    exact: Vec::new(),
                })
                .collect();
            // With none to single out, the usual choice or refusal follows.
            for things in if each.is_empty() {
                std::slice::from_ref(things)
            } else {
                &each
            } {
                match self.common(verb, reading, (things, targets), false)? {
                    Acted::Did => acted = Acted::Did,
                    _ => break,
                }
            }
        }
        Ok(acted)
    }

    fn is_there_already(&self, verb: Common, thing: Entity, targets: &Matches) -> bool {
        let holder = self.machine.world.link(thing, Name::AT);
        match verb {
            Common::Take => holder == Some(self.request.actor),
            Common::Put => holder.is_some_and(|holder| targets.all == [holder]),
            _ => crate::things::places::carrier(self.machine, thing) != Some(self.request.actor),
        }
    }
}
