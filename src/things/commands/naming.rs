//! Which things the nouns of a command mean.

use super::Turn;
use super::meanings::{Meaning, Sense};
use crate::base::{Entity, Name, Outcome, Set};
use crate::things::matching::{self, Matches, are_fillers, is_among};
use crate::things::verbs::Common;
use crate::things::{features, places, sight};

impl Turn<'_, '_> {
    /// For "buy", what the seller carries is as near as anything else.
    pub(super) fn things_meant(&mut self, meaning: &Meaning, noun: &[String]) -> Outcome<Matches> {
        let mut near = self.reach.clone();
        if meaning.sense == Sense::OfTarget {
            let owners: Set<Entity> = meaning.blocks.iter().map(|block| block.thing).collect();
            near.extend(sight::carried_by(self.machine, &Vec::from_iter(owners))?);
        }
        self.meant_among(near, noun, self.request.thing)
    }

    /// With no words for it, whatever could be the second thing.
    pub(super) fn targets_meant(&mut self, meaning: &Meaning) -> Outcome<Matches> {
        let mut targets = self.meant_among(
            self.reach.clone(),
            meaning.reading.target,
            self.given_target,
        )?;
        let (Sense::Common(verb) | Sense::Added(verb)) = meaning.sense else {
            return Ok(targets);
        };
        if !self.has_target(meaning) {
            let mut fitting = Vec::new();
            for target in targets.all {
                let fits = match verb {
                    Common::Put => features::shows_contents(self.machine, target)?,
                    Common::Give => places::is_being(self.machine, target),
                    _ => false,
                };
                fitting.extend(fits.then_some(target));
            }
            targets.all = fitting;
        }
        Ok(targets)
    }

    pub(super) fn meant(&mut self, noun: &[String]) -> Outcome<Matches> {
        self.meant_among(self.reach.clone(), noun, None)
    }

    /// With no words, anything near is meant.
    fn meant_among(
        &mut self,
        near: Vec<Entity>,
        noun: &[String],
        given: Option<Entity>,
    ) -> Outcome<Matches> {
        let actor = self.request.actor;
        let is_seen = |thing: &Entity| near.contains(thing) || self.belongings.contains(thing);
        match given {
            Some(thing) if is_seen(&thing) || thing == actor => return Ok(Matches::only(thing)),
            Some(_) => return Ok(Matches::default()),
            None if noun.is_empty() => return Ok(Matches::any_of(near)),
            None => {}
        }
        let antecedent = self.antecedent.filter(is_seen);
        let found = matching::matching(self.machine, &near, noun)?;
        let is_pronoun = noun.split_last().is_some_and(|(last, rest)| {
            is_among(self.machine, last, "last_thing") && are_fillers(self.machine, rest)
        });
        Ok(match antecedent {
            _ if !found.all.is_empty() => found,
            _ if self.is_all(noun, "oneself") => Matches::only(actor),
            Some(thing) if is_pronoun => Matches::only(thing),
            _ if are_fillers(self.machine, noun) => Matches::any_of(near),
            _ => matching::matching(self.machine, &self.belongings, noun)?,
        })
    }

    /// Whether the words for a holder fit one of the things themselves, and nothing that holds one.
    pub(super) fn describes(&self, holders: &Matches, things: &Matches) -> bool {
        let holders: Set<Entity> = holders.all.iter().copied().collect();
        let is_held = |&thing: &Entity| {
            let holder = self.machine.world.link(thing, Name::AT);
            holder.is_some_and(|holder| holders.contains(&holder))
        };
        things.all.iter().any(|thing| holders.contains(thing)) && !things.all.iter().any(is_held)
    }

    /// Whether there are words, and all are in one list of the phrasebook.
    pub(super) fn is_all(&self, typed: &[String], list: &str) -> bool {
        !typed.is_empty() && typed.iter().all(|word| is_among(self.machine, word, list))
    }

    pub(super) fn leading_fillers(&self, typed: &[String]) -> usize {
        let fillers = typed
            .iter()
            .take_while(|word| is_among(self.machine, word, "fillers"));
        fillers.count()
    }
}
