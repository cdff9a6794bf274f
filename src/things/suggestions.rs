//! What could be typed now: the deeds whose checks pass, as verbs, words and whole lines.

use super::actions::{self, Attempt};
use super::deeds::{self, Deed, Verb};
use super::verbs::{self, Common, first_of};
use super::{features, naming, nouns, places, sight, talking};
use crate::base::{Entity, Name, Outcome, Set, Text};
use crate::interpreter::Machine;

/// The words of a command, on both sides of its thing.
pub(super) struct Phrasing {
    pub before: String,
    pub after: String,
}

/// What is around somebody, gathered once for all the things there.
pub(super) struct Scene<'a> {
    who: Entity,
    pub reach: Vec<Entity>,
    /// What other people there carry.
    pub belongings: Vec<Entity>,
    holders: Vec<Entity>,
    beings: Vec<Entity>,
    /// The actions whose target is named first.
    services: Vec<Attempt<'a>>,
}

impl Phrasing {
    pub fn line(&self, noun: &str) -> String {
        format!("{} {noun}{}", self.before, self.after)
    }
}

impl<'a> Scene<'a> {
    pub fn around(machine: &mut Machine<'a>, who: Entity) -> Outcome<Scene<'a>> {
        let reach = sight::in_reach(machine, who)?;
        let mut scene = Scene {
            who,
            belongings: sight::carried_by(machine, &reach)?,
            reach: Vec::new(),
            holders: Vec::new(),
            beings: Vec::new(),
            services: Vec::new(),
        };
        for &thing in &reach {
            scene
                .holders
                .extend(features::shows_contents(machine, thing)?.then_some(thing));
            scene
                .beings
                .extend(places::is_being(machine, thing).then_some(thing));
            let attempts = actions::attempts(machine, thing, who).into_iter();
            scene
                .services
                .extend(attempts.filter(|attempt| attempt.action.is_target_first));
        }
        Ok(Scene { reach, ..scene })
    }

    /// The things that are worth a button. A host does not give away one that is unlisted.
    pub fn noticed(&self, machine: &mut Machine) -> Outcome<Vec<Entity>> {
        sight::noticed(machine, [&self.reach[..], &self.belongings].concat())
    }

    /// The deeds on a thing that no check would refuse. One whose check fails to be worked out is
    /// among them, so that trying it shows the fault.
    pub fn phrasings(&self, machine: &mut Machine<'a>, thing: Entity) -> Outcome<Vec<Phrasing>> {
        let mut found = Vec::new();
        for (verb, deed) in self.candidates(machine, thing)? {
            if matches!(deed.refusal(machine), Ok(Some(_))) {
                continue;
            }
            let object = match (&deed.verb, deed.target) {
                (Verb::Discuss(_, Some(topic)), _) => nouns::verbs_of(machine, topic.action)
                    .next()
                    .map(str::to_owned),
                (_, Some(target)) => Some(naming::label(machine, target)?.one),
                _ => None,
            };
            let (head, joint) = verbs::around_thing(machine, verb);
            found.push(Phrasing {
                before: if object.is_some() { head } else { verb }.to_owned(),
                after: object
                    .map(|object| format!(" {joint} {object}"))
                    .unwrap_or_default(),
            });
        }
        Ok(found)
    }

    /// Each with the first of its verbs.
    fn candidates(
        &self,
        machine: &mut Machine<'a>,
        thing: Entity,
    ) -> Outcome<Vec<(&'a str, Deed<'a>)>> {
        let who = self.who;
        let mut common = vec![
            ("look_verbs", Common::Look, None),
            ("read_verbs", Common::Read, None),
        ];
        if machine.world.kind(thing) == Name::ITEM {
            common.push(("take_verbs", Common::Take, None));
        }
        if places::carrier(machine, thing) == Some(who) {
            common.push(("drop_verbs", Common::Drop, None));
            for &holder in &self.holders {
                let is_supporter = features::is_base_active(machine, holder, features::SUPPORTER)?;
                let list = if is_supporter {
                    "put_on_verbs"
                } else {
                    "put_verbs"
                };
                common.push((list, Common::Put, Some(holder)));
            }
            common.extend(
                self.beings
                    .iter()
                    .map(|&being| ("give_verbs", Common::Give, Some(being))),
            );
        }
        common.push(("talk_verbs", Common::Talk, None));
        let mut found = Vec::new();
        for (list, verb, target) in common {
            let deed = deeds::of_common(machine, verb, who, (thing, target));
            found.extend(first_of(machine, list).map(|word| (word, deed)));
        }
        for topic in talking::open_topics(machine, thing, who)? {
            let deed = Deed::new(Verb::Discuss(Common::Ask, Some(topic)), who, Some(thing));
            let word = first_of(machine, "ask_verbs").filter(|_| !topic.action.is_default_topic());
            found.extend(word.map(|word| (word, deed)));
        }
        if verbs::lists(machine).any(|list| list.verb == Common::Attack) {
            let word =
                first_of(machine, "attack_verbs").map(|word| verbs::around_thing(machine, word).0);
            let deed = Deed::new(Verb::Common(Common::Attack), who, Some(thing));
            found.extend(word.map(|word| (word, deed)));
        }
        let own = actions::attempts(machine, thing, who).into_iter();
        let own = own
            .filter(|own| !own.action.is_target_first)
            .flat_map(|own| own.aimed_at(&self.reach));
        let services = self
            .services
            .iter()
            .filter(|service| service.thing != thing);
        for attempt in own.chain(services.map(|service| service.with(Some(thing)))) {
            let word = nouns::verbs_of(machine, attempt.action).next();
            found.extend(word.map(|word| (word, Deed::own(attempt))));
        }
        Ok(found)
    }
}

/// What "You can" lists: the first verb of each action of a thing that would work now, and reading
/// and talking.
pub(super) fn verbs(machine: &mut Machine, thing: Entity, who: Entity) -> Outcome<Vec<Text>> {
    let scene = Scene::around(machine, who)?;
    scene_verbs(machine, &scene, thing)
}

fn scene_verbs<'a>(
    machine: &mut Machine<'a>,
    scene: &Scene<'a>,
    thing: Entity,
) -> Outcome<Vec<Text>> {
    let mut candidates = Vec::new();
    if scene.reach.contains(&thing) || scene.belongings.contains(&thing) {
        candidates = scene.candidates(machine, thing)?;
    }
    candidates.retain(|(_, deed)| match &deed.verb {
        Verb::Common(verb) => matches!(verb, Common::Read | Common::Talk),
        _ => true,
    });
    // Its own actions come first.
    candidates.sort_by_key(|(_, deed)| !matches!(deed.verb, Verb::Own(_)));
    let mut verbs = Set::default();
    for (word, deed) in candidates {
        let word = match &deed.verb {
            Verb::Own(own) if own.action.is_target_first => verbs::around_thing(machine, word).0,
            Verb::Own(own) => nouns::verbs_of(machine, own.action).next().unwrap_or(word),
            _ => word,
        };
        if !verbs.contains(&Text::from(word)) && deed.refusal(machine)?.is_none() {
            verbs.insert(Text::from(word));
        }
    }
    Ok(verbs.into_iter().collect())
}

/// The verbs, and the words for exits and things, that somebody could type now.
#[cfg(feature = "tools")]
pub(crate) fn typeable_words(machine: &mut Machine, who: Entity) -> Outcome<[Vec<String>; 2]> {
    let exits = super::looking::exit_names(machine, machine.world.location_of(who))?;
    let mut nouns: Vec<String> = exits
        .iter()
        .filter_map(|exit| Some(exit.as_text()?.to_string()))
        .collect();
    let mut verbs = nouns.clone();
    for list in verbs::lists(machine) {
        let first_word = first_of(machine, list.list).and_then(|verb| verb.split(' ').next());
        verbs.extend(first_word.map(str::to_owned));
    }
    let scene = Scene::around(machine, who)?;
    for thing in scene.noticed(machine)? {
        nouns.extend(super::words(&naming::label(machine, thing)?.one));
        verbs.extend(
            scene_verbs(machine, &scene, thing)?
                .iter()
                .map(|verb| verb.to_string()),
        );
    }
    Ok([verbs, nouns])
}

/// Lines that somebody could type now: those that take an exit, and those that do something to a
/// thing. They also try to take what cannot be taken, and what is unlisted.
#[cfg(feature = "tools")]
pub(crate) fn sample_lines(machine: &mut Machine, who: Entity) -> Outcome<[Vec<String>; 2]> {
    let exits = super::going::exits_of(machine, who)?;
    let walks = exits.iter().map(|(name, _)| name.to_string()).collect();
    let scene = Scene::around(machine, who)?;
    let things = [&scene.reach[..], &scene.belongings].concat();
    let ordinals = crate::interpreter::phrasebook::own_phrase_list(machine, "ordinals");
    let mut labels = Vec::new();
    for &thing in &things {
        labels.push(naming::label(machine, thing)?.one);
    }
    let mut lines = Vec::new();
    for (position, thing) in things.into_iter().enumerate() {
        let label = &labels[position];
        let twins_before = labels[..position]
            .iter()
            .filter(|other| *other == label)
            .count();
        let has_twin = twins_before > 0 || labels[position + 1..].contains(label);
        let ordinal = ordinals
            .get(twins_before)
            .and_then(|forms| forms.split('/').next());
        let noun = match ordinal.filter(|_| has_twin) {
            Some(ordinal) => format!("{ordinal} {label}"),
            None => label.clone(),
        };
        lines.extend(
            scene
                .phrasings(machine, thing)?
                .iter()
                .map(|phrasing| phrasing.line(&noun)),
        );
        if machine.world.kind(thing) != Name::ITEM {
            lines.extend(first_of(machine, "take_verbs").map(|verb| format!("{verb} {noun}")));
        }
    }
    Ok([walks, lines])
}
