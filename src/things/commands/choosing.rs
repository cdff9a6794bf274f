//! Picks one of the deeds that a command could mean, or the one whose refusal is to be given.

use super::meanings::{Meaning, Sense};
use super::{Puzzle, Turn, Understood};
use crate::base::{Entity, Outcome, Set};
use crate::interpreter::joints::Joints;
use crate::interpreter::{About, phrasebook};
use crate::things::actions::Obstacle;
use crate::things::deeds::{Acted, Deed, Refusal, Verb};
use crate::things::matching::Matches;
use crate::things::verbs::{self, Common};
use crate::things::{naming, nouns, state};

impl<'a> Turn<'_, 'a> {
    /// Does a verb to one of some things.
    pub(super) fn one_of(
        &mut self,
        meaning: &Meaning<'_, 'a>,
        things: &Matches,
        targets: &Matches,
        is_bare: bool,
    ) -> Outcome<Understood> {
        let mut deeds = Vec::new();
        for &thing in &things.all {
            deeds.extend(self.deeds_for(meaning, thing, &targets.all)?);
        }
        let if_none = match meaning.sense {
            _ if !is_bare => None,
            Sense::Common(verb) => Some(nothing_for(verb)),
            Sense::OfTarget | Sense::Receive => Some("cannot_here"),
            _ => None,
        };
        if deeds.is_empty() && if_none.is_none() {
            let is_about_target = matches!(meaning.sense, Sense::OfTarget | Sense::Receive)
                && self.has_target(meaning);
            let lacking = if is_about_target { targets } else { things }.all.first();
            return Ok(Err(
                lacking.map_or(Puzzle::NoVerb, |&thing| Puzzle::Lacking(thing))
            ));
        }
        let named_targets = Some(targets).filter(|_| self.has_target(meaning));
        self.choose_and_run(deeds, things, named_targets, if_none)
            .map(Ok)
    }

    /// `if_none` is the phrase for when none would work and no thing was named.
    pub(super) fn choose_and_run(
        &mut self,
        deeds: Vec<Deed<'a>>,
        things: &Matches,
        named_targets: Option<&Matches>,
        if_none: Option<&'static str>,
    ) -> Outcome<Acted> {
        let mut working = Vec::new();
        let mut refused = Vec::new();
        for deed in deeds {
            match deed.refusal(self.machine)? {
                None => working.push(deed),
                Some(refusal) => refused.push((deed, refusal)),
            }
        }
        if working.is_empty() {
            return self.refuse_one(refused, things, named_targets.is_some(), if_none);
        }
        let Some(thing) = self.pick(
            working.iter().filter_map(|deed| deed.thing).collect(),
            things,
        )?
        else {
            return Ok(Acted::Refused);
        };
        working.retain(|deed| deed.thing == Some(thing));
        if working[0].target.is_some() {
            let targets = working.iter().filter_map(|deed| deed.target).collect();
            let Some(target) = self.pick(targets, named_targets.unwrap_or(&Matches::default()))?
            else {
                return Ok(Acted::Refused);
            };
            working.retain(|deed| deed.target == Some(target));
        }
        self.run(&working[0])
    }

    fn refuse_one(
        &mut self,
        mut refused: Vec<(Deed<'a>, Refusal<'a>)>,
        things: &Matches,
        is_target_named: bool,
        if_none: Option<&'static str>,
    ) -> Outcome<Acted> {
        let actor = self.request.actor;
        // "take" alone is not told that a table cannot be taken, but is told what a rule says.
        if if_none.is_some() {
            refused.retain(|(deed, refusal)| {
                let is_by_rule =
                    matches!((&deed.verb, refusal), (Verb::Common(_), Refusal::Of(..)));
                is_by_rule && !refusal.blames_target()
            });
        }
        let exact: Set<Entity> = things.exact.iter().copied().collect();
        refused.sort_by_key(|(deed, refusal)| {
            let is_exact = deed.thing.is_some_and(|thing| exact.contains(&thing));
            std::cmp::Reverse((progress(deed, refusal), is_exact))
        });
        let Some((deed, refusal)) = refused.into_iter().next() else {
            let deed = Refusal::plain(if_none.unwrap_or("cannot_here"));
            return deed.tell(self.machine, actor);
        };
        if let Some(thing) = deed.thing {
            state::referents(self.machine).picked.get_or_insert(thing);
        }
        match self
            .question_for(&deed, &refusal)
            .filter(|_| !is_target_named)
        {
            Some(question) => {
                if state::player(self.machine) == Some(actor) {
                    let referents = state::referents(self.machine);
                    referents.offered = self.reach.clone();
                    referents.wants_target = true;
                }
                let deed = Deed {
                    target: None,
                    ..deed
                };
                deed.refuse(self.machine, question, self.request.may_change)
            }
            None => self.run(&deed),
        }
    }

    /// What to ask in place of a refusal that would blame a second thing which nobody has named.
    fn question_for(&self, deed: &Deed<'a>, refusal: &Refusal<'a>) -> Option<Refusal<'a>> {
        let about = About::thing(deed.thing?);
        match (&deed.verb, refusal) {
            _ if !refusal.blames_target() => None,
            (Verb::Own(own), _) if own.action.takes_target && !own.action.is_target_first => {
                let verb = nouns::verbs_of(self.machine, own.action).next()?;
                let (head, joint) = verbs::around_thing(self.machine, verb);
                let about = About {
                    what: head.into(),
                    count: joint.into(),
                    ..about
                };
                Some(Refusal::Phrase("with_what", about))
            }
            (Verb::Common(Common::Put), _) => Some(Refusal::Phrase("put_in_what", about)),
            (Verb::Common(Common::Give), _) => Some(Refusal::Phrase("give_to_whom", about)),
            _ => None,
        }
    }

    /// The first, if all read the same. Otherwise the actor is asked which.
    pub(super) fn pick(
        &mut self,
        mut things: Vec<Entity>,
        typed: &Matches,
    ) -> Outcome<Option<Entity>> {
        let exact: Set<Entity> = typed.exact.iter().copied().collect();
        if let Some(&chosen) = things.iter().find(|thing| self.chosen.contains(thing)) {
            things = vec![chosen];
        } else if things.iter().any(|thing| exact.contains(thing)) {
            things.retain(|thing| exact.contains(thing));
        }
        things.dedup();
        let mut readings = Set::default();
        for &thing in things.iter().filter(|_| things.len() > 1) {
            let reading = phrasebook::in_case_of(self.machine, "which", |machine| {
                naming::definite(machine, thing)
            });
            readings.insert(reading?);
        }
        let is_player = state::player(self.machine) == Some(self.request.actor);
        let referents = state::referents(self.machine);
        if readings.len() < 2 || self.request.thing.is_some() {
            referents.picked = referents.picked.or(things.first().copied());
            return Ok(things.first().copied());
        } else if is_player {
            referents.offered = things;
        }
        let readings = Joints::of(self.machine, "or").series(&Vec::from_iter(readings));
        let question = Refusal::Phrase("which", About::what(readings));
        question
            .tell(self.machine, self.request.actor)
            .map(|_| None)
    }
}

/// The phrase for a verb that has nothing here to be done to.
pub(super) fn nothing_for(verb: Common) -> &'static str {
    match verb {
        Common::Take => "nothing_to_take",
        Common::Drop => "carrying_nothing",
        Common::Give => "say_what",
        Common::Read => "nothing_here_to_read",
        Common::Put => "put_where",
        _ => "cannot_here",
    }
}

/// How near a refused deed came to working. Of two loaves, the one that is too dear is more likely to
/// be meant than the one that is not for sale.
fn progress(deed: &Deed, refusal: &Refusal) -> usize {
    match (&deed.verb, refusal) {
        (_, Refusal::Phrase("not_yours", _)) => 0,
        (_, Refusal::Of(block, Obstacle::Check(failed))) if block.action.is_target_first => {
            let checks = block.action.checks.iter();
            1 + checks
                .take_while(|check| !std::ptr::eq(*check, *failed))
                .count()
        }
        (Verb::Own(own), Refusal::Of(block, _)) if std::ptr::eq(own.action, block.action) => 1,
        (_, Refusal::Of(..)) => usize::MAX,
        (_, Refusal::Phrase(..)) if refusal.blames_target() => 2,
        (_, Refusal::Phrase(..)) => 1,
    }
}
