//! Carries out what somebody types: finds the verb and the things, and picks among several.

mod choosing;
mod several;

use super::actions::{self, Attempt};
use super::matching::{self, Matches, are_fillers, words};
use super::verbs::{Reading, readings};
use super::{handling, inscriptions, looking, places};
use crate::base::{Entity, List, Map, Name, Outcome, Value};
use crate::interpreter::phrasebook;
use crate::interpreter::prose;
use crate::interpreter::translation;
#[cfg(feature = "tools")]
use crate::interpreter::translation::terms;
use crate::interpreter::{About, Machine};
use crate::things::nouns;
use crate::things::telling;

pub(crate) struct Request<'r> {
    pub actor: Entity,
    pub text: &'r str,
    /// Given by a script or a host, with only a verb as the text.
    pub thing: Option<Entity>,
    pub target: Option<Entity>,
    /// While a question waits, and once the game is over, only looking is allowed.
    pub may_change: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Acted {
    Refused,
    Looked,
    Did,
}

/// The verbs that need no catalogue, each with its list in the phrasebook and whether it takes a
/// target.
const COMMON: [(Common, &str, bool); 8] = [
    (Common::Look, "look_verbs", false),
    (Common::Inventory, "inventory_verbs", false),
    (Common::Read, "read_verbs", false),
    (Common::Go, "go_verbs", false),
    (Common::Take, "take_from_verbs", true),
    (Common::Take, "take_verbs", false),
    (Common::Drop, "drop_verbs", false),
    (Common::Put, "put_verbs", true),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Common {
    Look,
    Inventory,
    Read,
    Go,
    Take,
    Drop,
    Put,
}

/// One command being carried out.
pub(super) struct Turn<'t, 'a> {
    pub machine: &'t mut Machine<'a>,
    pub request: &'t Request<'t>,
    pub reach: Vec<Entity>,
    /// What the actor has named in reply to "Which do you mean?".
    chosen: Vec<Entity>,
    /// What the actor means by "it".
    antecedent: Option<Entity>,
}

pub(crate) fn act(machine: &mut Machine, request: &Request) -> Outcome<Acted> {
    const MOST_WORDS: usize = 100;
    let chosen = std::mem::take(&mut crate::things::state::referents(machine).chosen);
    let antecedent = crate::things::state::referents(machine).antecedent.take();
    machine.visit(request.text.len())?;
    if machine.world.stored(request.actor, Name::DEAD).is_true() {
        return phrasebook::phrase(machine, "dead", About::default())
            .and_then(|text| telling::tell(machine, &[request.actor], text))
            .map(|()| Acted::Refused);
    }
    let typed = matching::typed_words(machine, request.text);
    let reach = places::in_reach(machine, request.actor)?;
    Turn {
        machine,
        request,
        reach,
        chosen,
        antecedent,
    }
    .carry_out(if typed.len() > MOST_WORDS {
        &typed[..0]
    } else {
        &typed
    })
}

/// The phrase for a request that may change nothing.
pub(crate) fn why_only_looking(machine: &Machine) -> &'static str {
    if machine.world.is_over() {
        "game_is_over"
    } else {
        "answer_first"
    }
}

/// The verbs, and the words for exits and things, that somebody could type now.
#[cfg(feature = "tools")]
pub(crate) fn typeable_words(machine: &mut Machine, who: Entity) -> Outcome<[Vec<String>; 2]> {
    let exits = machine
        .world
        .location_of(who)
        .into_iter()
        .flat_map(|place| places::exits(&machine.world, place));
    let exits: Vec<_> = exits.map(|(name, _)| name.clone()).collect();
    let mut nouns: Vec<String> = exits
        .iter()
        .map(|name| terms::translated(machine, name, None).to_string())
        .collect();
    let mut verbs = nouns.clone();
    verbs.extend(COMMON.iter().filter_map(|(_, list, _)| {
        Some(
            phrasebook::phrase_list(machine, list)
                .first()?
                .split(' ')
                .next()?
                .to_owned(),
        )
    }));
    for thing in places::in_reach(machine, who)? {
        nouns.extend(words(&super::naming::label(machine, thing)?.one));
        verbs.extend(
            actions::verbs(machine, thing, who)?
                .iter()
                .map(|verb| verb.to_string()),
        );
    }
    Ok([verbs, nouns])
}

/// Lines that somebody could type now: those that take an exit, and those that do something to a
/// thing. With `takes_anything` they try to take people and props too.
#[cfg(feature = "tools")]
pub(crate) fn sample_lines(
    machine: &mut Machine,
    who: Entity,
    takes_anything: bool,
) -> Outcome<[Vec<String>; 2]> {
    let exits = machine
        .world
        .location_of(who)
        .into_iter()
        .flat_map(|place| places::exits(&machine.world, place));
    let walks = exits.map(|(name, _)| name.to_string()).collect();
    let mut deeds = Vec::new();
    let reach = places::in_reach(machine, who)?;
    for &thing in &reach {
        let handling = if places::carrier(machine, thing) == Some(who) {
            "drop_verbs"
        } else {
            "take_verbs"
        };
        let common = ["look_verbs", handling]
            .map(|list| phrasebook::phrase_list(machine, list).first().copied());
        let noun = super::naming::label(machine, thing)?.one;
        let offered = if takes_anything || machine.world.kind(thing) == Name::ITEM {
            2
        } else {
            1
        };
        deeds.extend(
            common
                .into_iter()
                .take(offered)
                .flatten()
                .map(|verb| format!("{verb} {noun}")),
        );
        for attempt in actions::attempts(machine, thing, who)
            .into_iter()
            .flat_map(|attempt| attempt.aimed_at(&reach))
        {
            // One whose condition fails to be worked out is worth typing too.
            if !matches!(attempt.obstacle(machine), Ok(Some(_))) {
                let verb = &attempt.action.verbs[0];
                deeds.push(super::offers::Deed::new(machine, verb, attempt.target)?.line(&noun));
            }
        }
    }
    Ok([walks, deeds])
}

impl<'a> Turn<'_, 'a> {
    fn carry_out(&mut self, typed: &[String]) -> Outcome<Acted> {
        if self.request.thing.is_none() && handling::exit_called(self, typed).is_some() {
            return handling::go(self, typed);
        }
        let mut ways = self.ways_to_read(typed);
        let mut unseen = None;
        let mut lacking = None;
        // A thing's own action comes before a common verb of the same length, but a bare `look` is
        // always that.
        ways.sort_by_key(|(reading, common), _| {
            let is_bare_look = reading.thing.is_empty()
                && self.request.thing.is_none()
                && matches!(common, Some(Common::Look | Common::Inventory));
            (usize::MAX - reading.length, !is_bare_look, common.is_some())
        });
        for ((reading, common), attempts) in &ways {
            let things = self.meant(reading.thing, self.request.thing)?;
            let targets = self.meant(reading.target, self.request.target)?;
            let is_bare = self.request.thing.is_none()
                && are_fillers(self.machine, reading.thing)
                && things.exact.is_empty();
            match common {
                Some(Common::Go) => return handling::go(self, reading.thing),
                Some(Common::Inventory) => {
                    return looking::inventory(self.machine, self.request.actor)
                        .and_then(|text| self.show(text));
                }
                Some(Common::Look) if is_bare || self.is_all(reading.thing, "around") => {
                    return looking::surroundings(self.machine, self.request.actor)
                        .and_then(|text| self.show(text));
                }
                _ if targets.all.is_empty() && !reading.target.is_empty() => {
                    unseen = unseen.or(Some(reading.target))
                }
                Some(common @ (Common::Take | Common::Drop))
                    if self.is_all(reading.thing, "everything") =>
                {
                    return handling::all(self, *common == Common::Take, &targets, reading);
                }
                // In some languages "key of iron" is typed as "key from iron" would be.
                Some(Common::Take)
                    if !reading.target.is_empty() && self.describes(&targets, &things) => {}
                Some(Common::Put) if self.is_all(reading.thing, "everything") => {
                    return handling::put_all(self, &targets, !reading.target.is_empty());
                }
                Some(Common::Look)
                    if things.all.is_empty()
                        && let Some(text) = self.place_called(reading.thing)? =>
                {
                    return self.show(text);
                }
                Some(common @ (Common::Take | Common::Drop | Common::Put))
                    if let Some(portions) = self.portions(reading.thing, &things)? =>
                {
                    return self.several(*common, reading, &portions, &targets);
                }
                _ if things.all.is_empty() && !is_bare => {
                    unseen = Some(reading.thing)
                        .filter(|_| reading.target.is_empty() || unseen.is_none())
                        .or(unseen)
                }
                Some(common) => return self.common(*common, reading, (&things, &targets), is_bare),
                None => match self.attempt(attempts, &things, &targets)? {
                    Some(acted) => return Ok(acted),
                    None => lacking = lacking.or(things.all.first().copied()),
                },
            }
        }
        match (lacking, unseen) {
            (Some(thing), _) => self.refuse("cannot", About::thing(thing)),
            (_, Some(noun)) => self.refuse_unseen(noun),
            _ => self.refuse_verb(typed),
        }
    }

    /// Each reading of the words, with its common verb or with the actions that read so.
    fn ways_to_read<'w>(
        &self,
        typed: &'w [String],
    ) -> Map<(Reading<'w>, Option<Common>), Vec<Attempt<'a>>> {
        let mut ways: Map<_, Vec<Attempt>> = Map::default();
        for attempt in self
            .reach
            .iter()
            .flat_map(|&thing| actions::attempts(self.machine, thing, self.request.actor))
        {
            let all = nouns::verbs_of(self.machine, attempt.action)
                .flat_map(|verb| readings(self.machine, verb, attempt.action.takes_target, typed));
            for reading in all {
                ways.entry((reading, None)).or_default().push(attempt);
            }
        }
        for (common, list, takes_target) in COMMON {
            let all = phrasebook::phrase_list(self.machine, list)
                .into_iter()
                .flat_map(|verb| readings(self.machine, verb, takes_target, typed));
            for reading in all {
                drop(ways.insert((reading, Some(common)), Vec::new()));
            }
        }
        ways
    }

    /// With no words, anything in reach is meant.
    fn meant(&mut self, noun: &[String], given: Option<Entity>) -> Outcome<Matches> {
        let only = |thing: Entity| Matches {
            all: vec![thing],
            exact: Vec::new(),
        };
        let found = match given {
            Some(thing) if self.reach.contains(&thing) || thing == self.request.actor => {
                return Ok(only(thing));
            }
            Some(_) => return Ok(Matches::default()),
            None if noun.is_empty() => Matches::default(),
            None => matching::matching(self.machine, &self.reach, noun)?,
        };
        Ok(match found.all.is_empty() {
            true if self.is_all(noun, "oneself") => only(self.request.actor),
            true if let Some(thing) =
                self.antecedent.filter(|thing| self.reach.contains(thing))
                && noun
                    .last()
                    .is_some_and(|last| matching::is_among(self.machine, last, "last_thing"))
                && are_fillers(self.machine, &noun[..noun.len() - 1]) =>
            {
                only(thing)
            }
            true if are_fillers(self.machine, noun) => Matches {
                all: self.reach.clone(),
                exact: Vec::new(),
            },
            _ => found,
        })
    }

    /// What there is to see of an exit, or of the location by its name.
    fn place_called(&mut self, noun: &[String]) -> Outcome<Option<String>> {
        let actor = self.request.actor;
        let fillers = noun
            .iter()
            .take_while(|word| matching::is_among(self.machine, word, "fillers"))
            .count();
        if let Some((_, to)) =
            (0..=fillers).find_map(|skipped| handling::exit_called(self, &noun[skipped..]))
        {
            let name = prose::name_of(self.machine, to)?;
            return phrasebook::phrase(self.machine, "leads_to", About::what(name)).map(Some);
        }
        let Some(place) = self.machine.world.location_of(actor) else {
            return Ok(None);
        };
        let name = words(&prose::name_of(self.machine, place)?);
        let is_named =
            fillers < noun.len() && noun[fillers..].iter().all(|word| name.contains(word));
        is_named
            .then(|| looking::surroundings(self.machine, actor))
            .transpose()
    }

    fn is_all(&self, noun: &[String], list: &str) -> bool {
        !noun.is_empty()
            && noun
                .iter()
                .all(|word| matching::is_among(self.machine, word, list))
    }

    /// `None` if none of the things has such an action.
    fn attempt(
        &mut self,
        attempts: &[Attempt<'a>],
        things: &Matches,
        targets: &Matches,
    ) -> Outcome<Option<Acted>> {
        let mut working = Vec::new();
        let mut refusals = Vec::new();
        let meant: crate::base::Set<Entity> = things.all.iter().copied().collect();
        for attempt in attempts
            .iter()
            .filter(|attempt| meant.contains(&attempt.thing))
            .flat_map(|attempt| attempt.aimed_at(&targets.all))
        {
            match attempt.obstacle(self.machine)? {
                None => working.push(attempt),
                Some(obstacle) => refusals.push((attempt, obstacle)),
            }
        }
        if working.is_empty() {
            let Some((attempt, obstacle)) = refusals
                .iter()
                .find(|(attempt, _)| things.exact.contains(&attempt.thing))
                .or(refusals.first())
            else {
                return Ok(None);
            };
            let refusal = attempt.refusal(self.machine, obstacle)?;
            return telling::tell(self.machine, &[self.request.actor], refusal)
                .map(|()| Some(Acted::Refused));
        }
        let Some(thing) = self.pick(
            working.iter().map(|attempt| attempt.thing).collect(),
            things,
        )?
        else {
            return Ok(Some(Acted::Refused));
        };
        working.retain(|attempt| attempt.thing == thing);
        if working[0].target.is_some() {
            let Some(target) = self.pick(
                working
                    .iter()
                    .filter_map(|attempt| attempt.target)
                    .collect(),
                targets,
            )?
            else {
                return Ok(Some(Acted::Refused));
            };
            working.retain(|attempt| attempt.target == Some(target));
        }
        self.change(|turn| working[0].perform(turn.machine))
            .map(Some)
    }

    fn common(
        &mut self,
        verb: Common,
        reading: &Reading,
        (things, targets): (&Matches, &Matches),
        is_bare: bool,
    ) -> Outcome<Acted> {
        let has_target = !reading.target.is_empty() || self.request.target.is_some();
        match verb {
            Common::Take => {
                handling::take(self, things, Some(targets).filter(|_| has_target), is_bare)
            }
            Common::Drop => handling::drop(self, things, is_bare),
            Common::Put => handling::put(self, things, targets, has_target),
            Common::Read => {
                let obstacle = |turn: &mut Turn, thing| {
                    Ok(nouns::wording(turn.machine, thing, Name::INSCRIPTION)?
                        .is_none()
                        .then_some("nothing_to_read"))
                };
                let Some(thing) =
                    self.choose(things, is_bare.then_some("nothing_here_to_read"), obstacle)?
                else {
                    return Ok(Acted::Refused);
                };
                let reader = self.request.actor;
                translation::render_in_both_languages(self.machine, |machine| {
                    inscriptions::read(machine, thing, reader)
                })
                .and_then(|text| self.show(text))
            }
            _ => {
                let Some(thing) = self.pick(things.all.clone(), things)? else {
                    return Ok(Acted::Refused);
                };
                looking::describe(self.machine, thing, self.request.actor)
                    .and_then(|text| self.show(text))
            }
        }
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Turn<'_, 'a>) -> Outcome) -> Outcome<Acted> {
        if !self.request.may_change {
            return self.refuse(why_only_looking(self.machine), About::default());
        }
        if self.machine.run().frames.is_empty() {
            self.machine.budget.renew_steps();
        }
        let request = self.request;
        let reach = self.reach.clone();
        let chosen = self.chosen.clone();
        let antecedent = self.antecedent;
        translation::in_source(self.machine, |machine| {
            change(&mut Turn {
                machine,
                request,
                reach,
                chosen,
                antecedent,
            })
        })
        .map(|()| Acted::Did)
    }

    pub fn refuse(&mut self, phrase: &str, about: About) -> Outcome<Acted> {
        let text = phrasebook::phrase(self.machine, phrase, about.by(self.request.actor))?;
        telling::tell(self.machine, &[self.request.actor], text).map(|()| Acted::Refused)
    }

    fn show(&mut self, text: String) -> Outcome<Acted> {
        telling::tell(self.machine, &[self.request.actor], text).map(|()| Acted::Looked)
    }
}

pub(super) fn list_of(things: Vec<Entity>) -> Value {
    List::of_entities(things).into()
}
