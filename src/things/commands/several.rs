//! Several things in one command: "apples", "two apples", "jug and bowl", "all but the jug".

use super::choosing::nothing_for;
use super::meanings::{Meaning, Sense};
use super::{Puzzle, Turn, Understood};
use crate::base::{Entity, Name, Outcome, Set, Value};
use crate::interpreter::About;
use crate::things::deeds::{Acted, Refusal, Verb};
use crate::things::matching::{self, Matches, is_among};
use crate::things::verbs::Common;
use crate::things::{features, handling, naming, places, sight, state, types};

pub(super) struct Selection {
    portions: Vec<Portion>,
    excepted: Set<Entity>,
}

/// The things of one sort that are named, and how many of them are wanted.
struct Portion {
    things: Matches,
    amount: Amount,
}

#[derive(Clone, Copy, PartialEq)]
enum Amount {
    One,
    Number(usize),
    /// "apples" or "all apples".
    Each,
    /// "all", with no noun.
    Everything,
}

impl<'a> Turn<'_, 'a> {
    /// `None` if the words ask for one thing, or for something that is not here. `whole` is what
    /// they mean as one name.
    pub(super) fn selection(
        &mut self,
        meaning: &Meaning,
        whole: &Matches,
    ) -> Outcome<Option<Selection>> {
        let noun = meaning.reading.thing;
        let is_for_one = match meaning.sense {
            Sense::Common(verb) | Sense::Added(verb) => match verb {
                Common::Take | Common::Drop | Common::Put | Common::Give => false,
                // "look at the bunks" asks about them as one.
                Common::Look | Common::Read => !whole.all.is_empty(),
                _ => true,
            },
            _ => whole.all.iter().any(|&thing| self.can_be_occupied(thing)),
        };
        if is_for_one || self.request.thing.is_some() {
            return Ok(None);
        }
        // A thing may be called "salt and pepper".
        let is_joint = |list| {
            move |turn: &Self, word: &String| {
                whole.all.is_empty() && is_among(turn.machine, word, list)
            }
        };
        let end = noun.iter().position(|word| is_joint("except")(self, word));
        let (wanted, unwanted) =
            end.map_or((noun, &[][..]), |end| (&noun[..end], &noun[end + 1..]));
        let mut lists = [Vec::new(), Vec::new()];
        for (words, portions) in [wanted, unwanted].into_iter().zip(&mut lists) {
            let parts: Vec<&[String]> = words.split(|word| is_joint("and")(self, word)).collect();
            for part in parts.into_iter().filter(|part| !part.is_empty()) {
                match self.portion(meaning, part, whole)? {
                    Some(portion) => portions.push(portion),
                    None => return Ok(None),
                }
            }
        }
        let [portions, unwanted] = lists;
        let is_several = portions.len() > 1 || portions.iter().any(|it| it.amount != Amount::One);
        let excepted = unwanted
            .into_iter()
            .flat_map(|portion| portion.things.all)
            .collect();
        Ok(is_several.then_some(Selection { portions, excepted }))
    }

    fn can_be_occupied(&self, thing: Entity) -> bool {
        let known = types::type_of(self.machine, thing);
        known.is_some_and(|known| known.states.iter().any(|state| state.is_occupancy))
    }

    fn portion(
        &mut self,
        meaning: &Meaning,
        part: &[String],
        whole: &Matches,
    ) -> Outcome<Option<Portion>> {
        let Some((first, rest)) = part[self.leading_fillers(part)..].split_first() else {
            return Ok(None);
        };
        let (things, amount) =
            if is_among(self.machine, first, "everything") && whole.exact.is_empty() {
                let is_bare = rest
                    .iter()
                    .all(|word| is_among(self.machine, word, "everything"));
                match is_bare || matching::are_fillers(self.machine, rest) {
                    true => (self.things_meant(meaning, &[])?, Amount::Everything),
                    false => (self.things_meant(meaning, rest)?, Amount::Each),
                }
            } else {
                let things = self.things_meant(meaning, part)?;
                let amount = match matching::count(self.machine, first) {
                    // "2 apple" is the second one.
                    Some(_) if things.all.len() < self.things_meant(meaning, rest)?.all.len() => {
                        Amount::One
                    }
                    Some(count)
                        if whole.exact.is_empty()
                            || self.things_meant(meaning, rest)?.all.len() > 1 =>
                    {
                        if count > 1 {
                            Amount::Number(count)
                        } else {
                            Amount::One
                        }
                    }
                    _ if things.is_plural => Amount::Each,
                    _ => Amount::One,
                };
                (things, amount)
            };
        Ok((amount == Amount::Everything || !things.all.is_empty())
            .then_some(Portion { things, amount }))
    }

    /// Each thing takes the first meaning of these words that it has, so that its own action comes
    /// before a built-in verb.
    pub(super) fn several(
        &mut self,
        first: &Meaning<'_, 'a>,
        all: &[Meaning<'_, 'a>],
        selection: &Selection,
    ) -> Outcome<Understood> {
        let mut peers = Vec::new();
        for meaning in all {
            if (meaning.reading.thing, meaning.reading.target)
                == (first.reading.thing, first.reading.target)
            {
                peers.push((meaning, self.targets_meant(meaning)?));
            }
        }
        let common = peers.iter().find_map(|(meaning, _)| match meaning.sense {
            Sense::Common(verb) => Some(verb),
            _ => None,
        });
        let start = self.machine.world.location_of(self.request.actor);
        let mut outcome = Acted::Refused;
        for portion in &selection.portions {
            let mut things = portion.things.all.clone();
            things.retain(|thing| !selection.excepted.contains(thing));
            let each = self.singled_out(&peers, common, &things, portion.amount)?;
            let groups = match (&each[..], portion.amount) {
                ([], Amount::Everything) => {
                    let phrase = match common {
                        _ if !selection.excepted.is_empty() => "nothing_else",
                        Some(Common::Put | Common::Give) => "carrying_nothing",
                        verb => verb.map_or("cannot_here", nothing_for),
                    };
                    Refusal::plain(phrase).tell(self.machine, self.request.actor)?;
                    continue;
                }
                // With none to single out, the usual choice or refusal follows.
                ([], _) => vec![portion.things.clone()],
                _ => each.iter().map(|&thing| Matches::only(thing)).collect(),
            };
            for group in groups {
                let is_there = group
                    .all
                    .iter()
                    .all(|&thing| self.machine.world.is_alive(thing));
                if !is_there || self.machine.world.location_of(self.request.actor) != start {
                    continue;
                }
                let acted = self.one_of_any(&peers, &group)?;
                if acted.has_worked() && outcome != Acted::Did {
                    outcome = acted;
                }
                // A question is for the whole command, and a full bag stays full.
                let is_asked = !state::referents(self.machine).offered.is_empty();
                if is_asked || (!acted.has_worked() && !self.request.may_change) {
                    return Ok(Ok(outcome));
                } else if !acted.has_worked()
                    && self.would_repeat(&peers, &group, portion.amount)?
                {
                    break;
                }
            }
            if let (Amount::Number(wanted), [one, ..]) = (portion.amount, &each[..])
                && each.len() < wanted
            {
                self.say_how_few(*one, each.len())?;
            }
        }
        Ok(Ok(outcome))
    }

    fn one_of_any(
        &mut self,
        peers: &[(&Meaning<'_, 'a>, Matches)],
        things: &Matches,
    ) -> Outcome<Acted> {
        let mut puzzle = Puzzle::NoVerb;
        for (meaning, targets) in peers {
            match self.one_of(meaning, things, targets, false)? {
                Ok(acted) => return Ok(acted),
                Err(latest) => puzzle = latest,
            }
        }
        self.explain(puzzle, &[]).map(|()| Acted::Refused)
    }

    /// Whether the next thing of a portion would only get the same refusal.
    fn would_repeat(
        &mut self,
        peers: &[(&Meaning<'_, 'a>, Matches)],
        refused: &Matches,
        amount: Amount,
    ) -> Outcome<bool> {
        let Some(&thing) = refused
            .all
            .first()
            .filter(|&&it| self.machine.world.is_alive(it))
        else {
            return Ok(false);
        };
        let refusals = self.refusals_of(peers, thing)?;
        Ok(refusals.iter().any(|(_, refusal)| match refusal {
            Some(Refusal::Phrase("full" | "no_container" | "is_shut", _)) => true,
            Some(Refusal::Of(block, _)) => {
                amount != Amount::Everything && block.action.is_target_first
            }
            _ => false,
        }))
    }

    /// The verb and any refusal of each deed that a thing's first meaning comes to.
    fn refusals_of(
        &mut self,
        peers: &[(&Meaning<'_, 'a>, Matches)],
        thing: Entity,
    ) -> Outcome<Vec<(Verb<'a>, Option<Refusal<'a>>)>> {
        for (meaning, targets) in peers {
            let mut found = Vec::new();
            for deed in self.deeds_for(meaning, thing, &targets.all)? {
                let refusal = deed.refusal(self.machine)?;
                found.push((deed.verb, refusal));
            }
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    /// The things that a portion stands for. One that only a rule would refuse is among them.
    fn singled_out(
        &mut self,
        peers: &[(&Meaning<'_, 'a>, Matches)],
        common: Option<Common>,
        things: &[Entity],
        amount: Amount,
    ) -> Outcome<Vec<Entity>> {
        let (things, most) = match amount {
            Amount::One => return Ok(Vec::new()),
            Amount::Number(count) => (things.to_vec(), count),
            Amount::Each => (things.to_vec(), usize::MAX),
            Amount::Everything => (sight::noticed(self.machine, things.to_vec())?, usize::MAX),
        };
        let (meaning, targets) = &peers[peers.len() - 1];
        let named = if self.has_target(meaning) {
            &targets.all[..]
        } else {
            &[]
        };
        let mut found = Vec::new();
        for thing in things {
            let is_meant = match common {
                Some(verb @ (Common::Take | Common::Drop | Common::Put | Common::Give)) => {
                    self.is_at_hand(verb, thing, named, amount)?
                }
                _ => self
                    .refusals_of(peers, thing)?
                    .iter()
                    .any(|outcome| match outcome {
                        (Verb::Own(own), Some(Refusal::Of(block, _))) => {
                            !std::ptr::eq(own.action, block.action)
                        }
                        (_, refusal) => !matches!(refusal, Some(Refusal::Phrase(..))),
                    }),
            };
            if is_meant && found.len() < most {
                found.push(thing);
            }
        }
        Ok(found)
    }

    /// Whether a thing is where the verb would have it, and not yet where the verb would put it.
    fn is_at_hand(
        &mut self,
        verb: Common,
        thing: Entity,
        targets: &[Entity],
        amount: Amount,
    ) -> Outcome<bool> {
        let machine = &mut *self.machine;
        let actor = self.request.actor;
        let Some(holder) = machine.world.link(thing, Name::AT) else {
            return Ok(false);
        };
        let is_everything = amount == Amount::Everything;
        Ok(match verb {
            Common::Take
                if holder == actor
                    || (is_everything && !handling::is_loose(machine, thing, actor)?) =>
            {
                false
            }
            Common::Take if !targets.is_empty() => targets.contains(&holder),
            Common::Take if is_everything => {
                let is_laid_out = features::is_base_active(machine, holder, features::SUPPORTER)?
                    && places::carrier(machine, thing).is_none();
                is_laid_out || machine.world.location_of(actor) == Some(holder)
            }
            Common::Take => true,
            _ if is_everything => holder == actor && !targets.contains(&thing),
            Common::Put => targets != [holder] && !targets.contains(&thing),
            _ => places::carrier(machine, thing) == Some(actor),
        })
    }

    fn say_how_few(&mut self, one: Entity, count: usize) -> Outcome {
        let about = About {
            what: naming::number(self.machine, one, count)?,
            count: Value::count(count),
            ..About::thing(one)
        };
        let remark = Refusal::Phrase("only_so_many", about);
        remark.tell(self.machine, self.request.actor).map(drop)
    }
}
