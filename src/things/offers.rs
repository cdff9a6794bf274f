//! The exits and the things that a host can offer, each with a line that works.
//!
//! Every line is tried and then taken back, so an offer cannot disagree with the command.

use super::commands::{Request, act};
use super::suggestions::{Phrasing, Scene};
use super::{going, naming, state};
use crate::base::{Entity, Event, ExitOffer, Map, Outcome, ThingOffer, VerbOffer};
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

impl<'m, 'a> Offerer<'m, 'a> {
    pub fn new(machine: &'m mut Machine<'a>, who: Entity, may_change: bool) -> Self {
        Offerer {
            machine,
            who,
            may_change,
            tried: Map::default(),
        }
    }

    pub fn exits(&mut self) -> Outcome<Vec<ExitOffer>> {
        let mut offers = Vec::new();
        if !self.may_change {
            return Ok(offers);
        }
        for (name, _) in going::exits_of(self.machine, self.who)? {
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
        Ok(offers)
    }

    pub fn things(&mut self, most: usize) -> Outcome<Vec<ThingOffer>> {
        let scene = Scene::around(self.machine, self.who)?;
        let mut offers = Vec::new();
        for thing in scene.noticed(self.machine)?.into_iter().take(most) {
            self.machine.renew_budget();
            let name = naming::label(self.machine, thing)?.one;
            let mut verbs = Vec::new();
            for phrasing in scene.phrasings(self.machine, thing)? {
                let offer = self
                    .line_for(&phrasing, thing, &name)
                    .map(|line| VerbOffer {
                        verb: format!("{}{}", phrasing.before, phrasing.after),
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

    /// Things that read alike are told apart as "second chair".
    fn line_for(&mut self, phrasing: &Phrasing, thing: Entity, name: &str) -> Option<String> {
        let ordinals = phrasebook::own_phrase_list(self.machine, "ordinals");
        let numbered = ordinals.iter().map(|forms| {
            let ordinal = forms.split('/').next().unwrap_or_default();
            format!("{ordinal} {name}")
        });
        for noun in [name.to_owned()].into_iter().chain(numbered) {
            let line = phrasing.line(&noun);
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
            may_change: self.may_change,
            ..Request::new(self.who, line)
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
            (Ok(acted), _) if acted.has_worked() => Trial::Worked(picked),
            (Ok(_), Some(Event::Message { text, .. })) => Trial::Refused(text),
            (Ok(_), _) => Trial::Refused(String::new()),
            (Err(fault), _) => Trial::Refused(fault.report(machine.sources()).text),
        };
        self.tried.insert(line.to_owned(), trial.clone());
        trial
    }
}
