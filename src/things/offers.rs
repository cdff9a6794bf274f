//! The exits and the things that a host can offer, each with a line that works.
//!
//! Every line is tried and then taken back, so an offer cannot disagree with the command.

use super::commands::{Acted, Request, act};
use super::{actions, features, naming, nouns, places, state};
use crate::base::{Entity, Event, ExitOffer, Map, Name, Outcome, ThingOffer, VerbOffer};
use crate::interpreter::translation::terms;
use crate::interpreter::{Machine, phrasebook};

pub(crate) struct Offerer<'m, 'a> {
    machine: &'m mut Machine<'a>,
    who: Entity,
    may_change: bool,
    tried: Map<String, Trial>,
}

#[derive(Clone)]
enum Trial {
    /// With the thing that it was done to.
    Worked(Option<Entity>),
    Refused(String),
}

/// The words of a command, on both sides of its thing.
pub(super) struct Deed {
    before: String,
    after: String,
}

impl Deed {
    pub fn new(machine: &mut Machine, verb: &str, target: Option<Entity>) -> Outcome<Deed> {
        let Some(target) = target else {
            return Ok(Deed {
                before: verb.to_owned(),
                after: String::new(),
            });
        };
        let usual = first_of(machine, "prepositions").unwrap_or_default();
        let (head, joint) = verb.rsplit_once(' ').unwrap_or((verb, usual));
        Ok(Deed {
            before: head.to_owned(),
            after: format!(" {joint} {}", naming::label(machine, target)?.one),
        })
    }

    pub fn line(&self, noun: &str) -> String {
        format!("{} {noun}{}", self.before, self.after)
    }
}

impl<'m, 'a> Offerer<'m, 'a> {
    pub fn new(machine: &'m mut Machine<'a>, who: Entity, may_change: bool) -> Self {
        Offerer {
            machine,
            who,
            may_change,
            tried: Map::default(),
        }
    }

    pub fn exits(&mut self) -> Vec<ExitOffer> {
        let world = &self.machine.world;
        let place = world.location_of(self.who).filter(|_| self.may_change);
        let exits = place
            .into_iter()
            .flat_map(|place| places::exits(world, place));
        let names: Vec<_> = exits.map(|(name, _)| name.clone()).collect();
        let mut offers = Vec::new();
        for name in names {
            let name = terms::translated(self.machine, &name, None).to_string();
            let locked = match self.trial(&name) {
                Trial::Worked(_) => None,
                Trial::Refused(reason) => Some(reason),
            };
            offers.push(ExitOffer {
                line: name.clone(),
                name,
                locked,
            });
        }
        offers
    }

    pub fn things(&mut self) -> Outcome<Vec<ThingOffer>> {
        let reach = places::in_reach(self.machine, self.who)?;
        let mut containers = Vec::new();
        for &thing in &reach {
            if features::is_active(self.machine, thing, features::CONTAINER)? {
                containers.push(thing);
            }
        }
        let mut offers = Vec::new();
        for &thing in &reach {
            self.machine.renew_budget();
            let name = naming::label(self.machine, thing)?.one;
            let mut verbs = Vec::new();
            for deed in self.deeds(thing, &reach, &containers)? {
                let offer = self.line_for(&deed, thing, &name).map(|line| VerbOffer {
                    verb: format!("{}{}", deed.before, deed.after),
                    line,
                });
                verbs.extend(offer.filter(|offer| !verbs.contains(offer)));
            }
            offers.push(ThingOffer {
                id: self.machine.world.id(thing).to_string(),
                name,
                verbs,
            });
        }
        Ok(offers)
    }

    /// What is worth trying on a thing.
    fn deeds(
        &mut self,
        thing: Entity,
        reach: &[Entity],
        containers: &[Entity],
    ) -> Outcome<Vec<Deed>> {
        let machine = &mut *self.machine;
        let mut common = vec![("look_verbs", None)];
        if nouns::wording(machine, thing, Name::INSCRIPTION)?.is_some() {
            common.push(("read_verbs", None));
        }
        if machine.world.kind(thing) == Name::ITEM {
            common.push(("take_verbs", None));
        }
        if places::carrier(machine, thing) == Some(self.who) {
            common.push(("drop_verbs", None));
            common.extend(containers.iter().map(|&holder| ("put_verbs", Some(holder))));
        }
        let mut deeds = Vec::new();
        for (list, target) in common {
            if let Some(verb) = first_of(machine, list) {
                deeds.push(Deed::new(machine, verb, target)?);
            }
        }
        for attempt in actions::attempts(machine, thing, self.who) {
            let Some(verb) = nouns::verbs_of(machine, attempt.action).next() else {
                continue;
            };
            for aimed in attempt.aimed_at(reach) {
                if aimed.obstacle(machine)?.is_none() {
                    deeds.push(Deed::new(machine, verb, aimed.target)?);
                }
            }
        }
        Ok(deeds)
    }

    /// Things that read alike are told apart as "second chair".
    fn line_for(&mut self, deed: &Deed, thing: Entity, name: &str) -> Option<String> {
        let ordinals = phrasebook::own_phrase_list(self.machine, "ordinals");
        let numbered = ordinals.iter().map(|forms| {
            let ordinal = forms.split('/').next().unwrap_or_default();
            format!("{ordinal} {name}")
        });
        for noun in [name.to_owned()].into_iter().chain(numbered) {
            let line = deed.line(&noun);
            if matches!(self.trial(&line), Trial::Worked(Some(picked)) if picked == thing) {
                return Some(line);
            }
        }
        None
    }

    fn trial(&mut self, line: &str) -> Trial {
        if let Some(known) = self.tried.get(line) {
            return known.clone();
        }
        let machine = &mut *self.machine;
        let request = Request {
            actor: self.who,
            text: line,
            thing: None,
            target: None,
            may_change: self.may_change,
        };
        let mark = machine.world.mark();
        let first = machine.events().len();
        let last_named = machine.run().last_named;
        let referents = std::mem::take(state::referents(machine));
        machine.renew_budget();
        let acted = act(machine, &request);
        let picked = std::mem::replace(state::referents(machine), referents).picked;
        machine.set_last_named(last_named);
        machine.close_paragraph();
        machine.world.go_back_to(&mark);
        let said = machine.events().split_off(first).pop();
        let trial = match (acted, said) {
            (Ok(Acted::Did | Acted::Looked), _) => Trial::Worked(picked),
            (Ok(Acted::Refused), Some(Event::Message { text, .. })) => Trial::Refused(text),
            (Ok(Acted::Refused), _) => Trial::Refused(String::new()),
            (Err(fault), _) => Trial::Refused(fault.report(machine.sources()).text),
        };
        self.tried.insert(line.to_owned(), trial.clone());
        trial
    }
}

fn first_of<'a>(machine: &Machine<'a>, list: &str) -> Option<&'a str> {
    let forms = *phrasebook::phrase_list(machine, list).first()?;
    forms.split('/').next()
}
