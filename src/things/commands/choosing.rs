//! Picks one of several things that a command could mean, or says why it means none.

use super::{Acted, COMMON, Turn};
use crate::base::{Entity, Name, Outcome, Set, Value, excerpt, nearest, series, typed_form};
use crate::interpreter::About;
use crate::interpreter::phrasebook;
use crate::things::matching::{self, Matches, are_fillers, words};
use crate::things::nouns;
use crate::things::{handling, naming};

impl Turn<'_, '_> {
    /// One of the things for which there is no obstacle. Otherwise the actor is told why not.
    pub fn choose(
        &mut self,
        things: &Matches,
        if_none: Option<&'static str>,
        obstacle: impl Fn(&mut Turn, Entity) -> Outcome<Option<&'static str>>,
    ) -> Outcome<Option<Entity>> {
        let mut working = Vec::new();
        let mut first_refusal = None;
        for &thing in &things.all {
            match obstacle(self, thing)? {
                None => working.push(thing),
                Some(refusal) => {
                    first_refusal = first_refusal.or(Some((refusal, About::thing(thing))))
                }
            }
        }
        if !working.is_empty() {
            return self.pick(working, things);
        }
        let (refusal, about) = if_none
            .map(|refusal| (refusal, About::default()))
            .or(first_refusal)
            .unwrap_or(("cannot_here", About::default()));
        self.refuse(refusal, about).map(|_| None)
    }

    /// The first, if all read the same. Otherwise the actor is asked which.
    pub(super) fn pick(
        &mut self,
        mut things: Vec<Entity>,
        typed: &Matches,
    ) -> Outcome<Option<Entity>> {
        if let Some(&chosen) = things.iter().find(|thing| self.chosen.contains(thing)) {
            crate::things::state::referents(self.machine)
                .picked
                .get_or_insert(chosen);
            return Ok(Some(chosen));
        }
        let exact: Set<Entity> = typed.exact.iter().copied().collect();
        if things.iter().any(|thing| exact.contains(thing)) {
            things.retain(|thing| exact.contains(thing));
        }
        let readings = things
            .iter()
            .map(|&thing| naming::definite(self.machine, thing))
            .collect::<Outcome<Set<_>>>()?;
        if readings.len() < 2 || self.request.thing.is_some() {
            crate::things::state::referents(self.machine).picked =
                crate::things::state::referents(self.machine)
                    .picked
                    .or(things.first().copied());
            return Ok(things.first().copied());
        }
        if crate::things::player(self.machine) == Some(self.request.actor) {
            crate::things::state::referents(self.machine).offered = things;
        }
        let or = phrasebook::phrase(self.machine, "or", About::default())?;
        self.refuse("which", About::what(series(readings, &or)))
            .map(|_| None)
    }

    pub(super) fn refuse_unseen(&mut self, noun: &[String]) -> Outcome<Acted> {
        let telling: Vec<String> = noun
            .iter()
            .skip_while(|word| matching::is_among(self.machine, word, "fillers"))
            .map(|word| self.as_typed(word))
            .collect();
        match self.request.thing {
            Some(thing) if telling.is_empty() => self.refuse("out_of_reach", About::thing(thing)),
            _ => self.refuse("not_here", About::what(&*excerpt(&telling.join(" ")))),
        }
    }

    /// Whether the words for a holder fit one of the things themselves, and nothing that holds one.
    pub(super) fn describes(&self, holders: &Matches, things: &Matches) -> bool {
        let holders: Set<Entity> = holders.all.iter().copied().collect();
        let is_held = |&thing: &Entity| {
            self.machine
                .world
                .link(thing, Name::AT)
                .is_some_and(|holder| holders.contains(&holder))
        };
        things.all.iter().any(|thing| holders.contains(thing)) && !things.all.iter().any(is_held)
    }

    /// A word of the command with its accents, for a reply to quote.
    fn as_typed(&self, word: &str) -> String {
        let mut typed = self.request.text.split(|c: char| !c.is_alphanumeric());
        typed
            .find(|typed| typed_form(typed) == word)
            .map_or_else(|| word.to_owned(), str::to_lowercase)
    }

    /// Tells a verb that is no use here from one that nothing in the game has.
    pub(super) fn refuse_verb(&mut self, typed: &[String]) -> Outcome<Acted> {
        let Some(first) = typed.first() else {
            return self.refuse("say_what", About::default());
        };
        if handling::direction(self.machine, typed).is_some() {
            return handling::go(self, typed);
        }
        let catalogue = &self.machine.program.catalogue;
        let actions = catalogue
            .types
            .values()
            .flat_map(|known| &known.actions)
            .chain(catalogue.features.values().flat_map(|kind| &kind.actions));
        let common = COMMON
            .iter()
            .flat_map(|(_, list, _)| phrasebook::phrase_list(self.machine, list));
        let known: Set<String> = common
            .chain(actions.flat_map(|action| nouns::verbs_of(self.machine, action)))
            .filter_map(|verb| words(verb).into_iter().next())
            .collect();
        if known.contains(first) {
            let named = if typed.len() > 1 {
                self.meant(&typed[1..], None)?.all
            } else {
                Vec::from_iter(self.request.thing)
            };
            return match named
                .first()
                .filter(|_| typed.len() == 1 || !are_fillers(self.machine, &typed[1..]))
            {
                Some(&thing) => self.refuse("cannot", About::thing(thing)),
                None => self.refuse("cannot_here", About::default()),
            };
        }
        if let Some(&thing) = matching::matching(self.machine, &self.reach, typed)?
            .all
            .first()
        {
            let label = naming::label(self.machine, thing)?;
            return self.refuse("no_verb", About::what(label.one));
        }
        let what = Value::from(&*excerpt(&self.as_typed(first)));
        match nearest(
            first,
            known.iter().filter(|verb| {
                verb.len() > 2 && (verb.len() > 4 || verb.chars().next() == first.chars().next())
            }),
        ) {
            Some(near) => self.refuse(
                "unknown_verb_near",
                About {
                    count: near.as_str().into(),
                    ..About::what(what)
                },
            ),
            None => self.refuse("unknown_verb", About::what(what)),
        }
    }
}
