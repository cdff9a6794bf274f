//! Works out which deeds some typed words mean, and carries them out.

mod choosing;
mod joined_words;
mod meanings;
mod naming;
mod refusing;
mod several;
mod using;
mod word_order;

use super::deeds::{Acted, Deed, Length, Refusal, Verb};
use super::going::{self, Way};
use super::matching::{self, Matches, are_fillers, words};
use super::verbs::Common;
use super::{sight, state, talking};
use crate::base::{Entity, Minutes, Name, Outcome, Text};
use crate::interpreter::{Machine, phrasebook, prose, translation};
use meanings::{Meaning, Sense};
#[cfg(feature = "tools")]
pub(crate) use refusing::starts_with_verb;

pub(crate) struct Request<'r> {
    pub actor: Entity,
    pub text: &'r str,
    /// Given by a script or a host, with only a verb as the text.
    pub thing: Option<Entity>,
    pub target: Option<Entity>,
    /// While a question waits, and once the game is over, only looking is allowed.
    pub may_change: bool,
    /// A command of the player's does, and what a script has somebody do does not.
    pub takes_time: bool,
}

/// One command being carried out.
struct Turn<'t, 'a> {
    machine: &'t mut Machine<'a>,
    request: &'t Request<'t>,
    reach: Vec<Entity>,
    /// What other people there carry. It is empty until nothing else has fitted.
    belongings: Vec<Entity>,
    exits: Vec<(Text, Entity)>,
    /// What the actor has named in reply to "Which do you mean?".
    chosen: Vec<Entity>,
    /// What the actor means by "it".
    antecedent: Option<Entity>,
    /// The request's, or what the actor has named in reply to "With what?".
    given_target: Option<Entity>,
    /// How long each deed that worked has taken.
    lengths: Vec<Length>,
}

/// Why words mean no deed. Nothing has been done or said.
enum Puzzle {
    /// The thing has no such action.
    Lacking(Entity),
    Unseen(Vec<String>),
    NoVerb,
}

type Understood = Result<Acted, Puzzle>;

impl<'r> Request<'r> {
    /// A line that is tried as a script would have it done.
    pub fn new(actor: Entity, text: &'r str) -> Request<'r> {
        Request {
            actor,
            text,
            thing: None,
            target: None,
            may_change: true,
            takes_time: false,
        }
    }
}

pub(crate) fn act(machine: &mut Machine, request: &Request) -> Outcome<Acted> {
    let referents = state::referents(machine);
    let chosen = std::mem::take(&mut referents.chosen);
    referents.offered.clear();
    let antecedent = referents.antecedent.take();
    let given_target = request.target.or(referents.supplied_target.take());
    machine.visit(request.text.len())?;
    if machine.world.stored(request.actor, Name::DEAD).is_true() {
        return Refusal::plain("dead").tell(machine, request.actor);
    }
    let mut reach = sight::in_reach(machine, request.actor)?;
    let doors = &machine.state::<state::State>().doors_in_hand;
    reach.extend(
        request
            .thing
            .filter(|thing| doors.contains(thing) && !reach.contains(thing)),
    );
    let exits = going::exits_of(machine, request.actor)?;
    let mut turn = Turn {
        machine,
        request,
        reach,
        belongings: Vec::new(),
        exits,
        chosen,
        antecedent,
        given_target,
        lengths: Vec::new(),
    };
    let acted = turn.carry_out()?;
    turn.take_time().map(|()| acted)
}

impl<'a> Turn<'_, 'a> {
    /// A comma counts as "and", and what others carry as in sight, only if the line makes no sense
    /// without.
    fn carry_out(&mut self) -> Outcome<Acted> {
        const COMMAS: [char; 4] = [',', '，', '、', '،'];
        let text = self.request.text;
        let mut spellings = vec![self.typed_words(text)?];
        if text.contains(COMMAS) {
            let and = phrasebook::phrase_list(self.machine, "and");
            let and = format!(" {} ", and.first().unwrap_or(&""));
            spellings.push(self.typed_words(&text.replace(COMMAS, &and))?);
        }
        if let Some(language) = translation::translating(self.machine) {
            for typed in spellings.clone() {
                spellings.extend(self.with_verb_first(&typed, language));
            }
        }
        let mut puzzle = Puzzle::NoVerb;
        for is_wider in [false, true] {
            if is_wider {
                self.belongings = sight::carried_by(self.machine, &self.reach)?;
            }
            for typed in spellings
                .iter()
                .filter(|_| !is_wider || !self.belongings.is_empty())
                .collect::<Vec<_>>()
            {
                match self.understand(typed)? {
                    Ok(acted) => return Ok(acted),
                    Err(latest) => puzzle = latest,
                }
            }
        }
        for typed in &spellings {
            if let Some(acted) = self.use_one_on_another(typed)? {
                return Ok(acted);
            }
        }
        self.explain(puzzle, &spellings[0])
            .map(|()| Acted::NotUnderstood)
    }

    fn typed_words(&mut self, text: &str) -> Outcome<Vec<String>> {
        const MOST_WORDS: usize = 100;
        let mut typed = matching::typed_words(self.machine, text);
        if let Some(language) = translation::translating(self.machine)
            && typed.len() <= MOST_WORDS
        {
            typed = self.parted(typed, language)?;
        }
        if typed.len() > MOST_WORDS {
            typed.clear();
        }
        Ok(typed)
    }

    fn understand(&mut self, typed: &[String]) -> Outcome<Understood> {
        if self.request.thing.is_none()
            && let Some((name, to)) = going::exit_called(self.machine, &self.exits, typed)
        {
            return self.go(Way::Exit(name, to)).map(Ok);
        }
        let meanings = self.meanings(typed);
        let mut puzzle = Puzzle::NoVerb;
        for meaning in &meanings {
            puzzle = match (self.follow(meaning, &meanings)?, puzzle) {
                (Ok(acted), _) => return Ok(Ok(acted)),
                (Err(Puzzle::NoVerb), earlier) | (_, earlier @ Puzzle::Lacking(_)) => earlier,
                (Err(Puzzle::Unseen(later)), Puzzle::Unseen(earlier))
                    if earlier.len() <= later.len() =>
                {
                    Puzzle::Unseen(earlier)
                }
                (Err(later), _) => later,
            };
        }
        match puzzle {
            Puzzle::NoVerb
                if let Some(way) = going::step_toward(self.machine, self.request.actor, typed) =>
            {
                self.go(way).map(Ok)
            }
            puzzle => Ok(Err(puzzle)),
        }
    }

    fn follow(
        &mut self,
        meaning: &Meaning<'_, 'a>,
        all: &[Meaning<'_, 'a>],
    ) -> Outcome<Understood> {
        let reading = &meaning.reading;
        let actor = self.request.actor;
        let things = self.things_meant(meaning, reading.thing)?;
        let is_bare = self.request.thing.is_none()
            && are_fillers(self.machine, reading.thing)
            && things.exact.is_empty();
        match meaning.sense {
            Sense::Common(Common::Go) => return self.go_by_words(reading.thing),
            Sense::Common(Common::Inventory) => {
                return self
                    .run(&Deed::new(Verb::Common(Common::Inventory), actor, None))
                    .map(Ok);
            }
            Sense::Common(Common::Look) if is_bare || self.is_all(reading.thing, "around") => {
                return self
                    .run(&Deed::new(Verb::Common(Common::Look), actor, None))
                    .map(Ok);
            }
            Sense::Common(Common::Look)
                if things.all.is_empty()
                    && let Some(deed) = self.place_called(reading.thing)? =>
            {
                return self.run(&deed).map(Ok);
            }
            // In "ask about the sword", the sword is not who is asked.
            Sense::Common(Common::Ask | Common::Tell)
                if reading.length > 1
                    && reading.target.is_empty()
                    && !reading.thing.is_empty()
                    && all
                        .iter()
                        .any(|other| other.reading.target == reading.thing) =>
            {
                return Ok(Err(Puzzle::NoVerb));
            }
            Sense::Common(verb @ (Common::Ask | Common::Tell)) if !things.all.is_empty() => {
                return self.discuss(verb, &things, reading.target).map(Ok);
            }
            _ => {}
        }
        let targets = self.targets_meant(meaning)?;
        let is_target_unseen =
            targets.all.is_empty() && (!reading.target.is_empty() || self.given_target.is_some());
        // In some languages "key of iron" is typed as "key from iron" would be.
        let is_one_name = meaning.sense == Sense::Common(Common::Take)
            && !reading.target.is_empty()
            && self.describes(&targets, &things);
        if is_one_name {
            return Ok(Err(Puzzle::NoVerb));
        }
        let selection = self.selection(meaning, &things)?;
        match selection {
            None if things.all.is_empty() && !is_bare => {
                Ok(Err(Puzzle::Unseen(reading.thing.to_vec())))
            }
            _ if is_target_unseen && meaning.takes_target() => {
                Ok(Err(Puzzle::Unseen(reading.target.to_vec())))
            }
            Some(selection) => self.several(meaning, all, &selection),
            None => self.one_of(meaning, &things, &targets, is_bare),
        }
    }

    fn go(&mut self, way: Way) -> Outcome<Acted> {
        self.run(&Deed::new(Verb::Go(way), self.request.actor, None))
    }

    fn go_by_words(&mut self, typed: &[String]) -> Outcome<Understood> {
        let given = self
            .exits
            .iter()
            .find(|(_, to)| Some(*to) == self.request.thing);
        if let Some((name, to)) = given.cloned().or_else(|| self.exit_after_fillers(typed)) {
            return self.go(Way::Exit(name, to)).map(Ok);
        }
        let start = self
            .leading_fillers(typed)
            .min(typed.len().saturating_sub(1));
        match going::step_toward(self.machine, self.request.actor, &typed[start..]) {
            Some(way) => self.go(way).map(Ok),
            None => {
                let actor = self.request.actor;
                going::no_such_way(self.machine, actor)?.tell(self.machine, actor)?;
                Ok(Ok(Acted::NotUnderstood))
            }
        }
    }

    fn exit_after_fillers(&self, typed: &[String]) -> Option<(Text, Entity)> {
        let mut starts = 0..=self.leading_fillers(typed);
        starts.find_map(|start| going::exit_called(self.machine, &self.exits, &typed[start..]))
    }

    /// Looking along an exit, or at the location by its name.
    fn place_called(&mut self, noun: &[String]) -> Outcome<Option<Deed<'a>>> {
        let actor = self.request.actor;
        if let Some((name, to)) = self.exit_after_fillers(noun) {
            return Ok(Some(Deed::new(Verb::LookTo(name, to), actor, None)));
        }
        let Some(place) = self.machine.world.location_of(actor) else {
            return Ok(None);
        };
        let name = words(&prose::name_of(self.machine, place)?);
        let telling = &noun[self.leading_fillers(noun)..];
        let is_named = !telling.is_empty() && telling.iter().all(|word| name.contains(word));
        Ok(is_named.then(|| Deed::new(Verb::Common(Common::Look), actor, None)))
    }

    fn discuss(&mut self, verb: Common, people: &Matches, subject: &[String]) -> Outcome<Acted> {
        let actor = self.request.actor;
        let mut subject = subject.to_vec();
        if let Some(thing) = self.given_target {
            subject.extend(words(&super::naming::label(self.machine, thing)?.one));
        }
        let mut deeds = Vec::new();
        for &person in &people.all {
            let topic = talking::topic_for(self.machine, person, actor, &subject)?;
            deeds.push(Deed::new(Verb::Discuss(verb, topic), actor, Some(person)));
        }
        // A table has no topic either, and is not who was meant.
        deeds.sort_by_key(|deed| {
            deed.thing
                .is_none_or(|it| !super::is_being(self.machine, it))
        });
        match deeds.first().and_then(|deed| deed.thing) {
            Some(person)
                if subject.is_empty()
                    && person != actor
                    && super::is_being(self.machine, person) =>
            {
                Refusal::about("ask_about", person).tell(self.machine, actor)
            }
            _ => self.choose_and_run(deeds, people, None, None),
        }
    }

    fn run(&mut self, deed: &Deed<'a>) -> Outcome<Acted> {
        let acted = deed.carry_out(self.machine, self.request.may_change)?;
        if acted == Acted::Did {
            self.lengths.push(deed.length());
        }
        Ok(acted)
    }

    /// A command takes the usual time once, however many things it names.
    fn take_time(&mut self) -> Outcome {
        if !self.request.takes_time {
            return Ok(());
        }
        let calendar = &self.machine.program.settings.calendar;
        let mut usual = 0;
        let mut given: Minutes = 0;
        for length in &self.lengths {
            match length {
                Length::Usual => usual = calendar.action_minutes,
                Length::Walk if calendar.action_minutes > 0 => usual = calendar.walk_minutes,
                Length::Given(minutes) => given = given.saturating_add(*minutes),
                Length::Walk | Length::Instant => {}
            }
        }
        self.machine
            .world
            .add_time(given.saturating_add(usual), calendar)
    }
}
