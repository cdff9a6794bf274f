//! Says why a line means nothing here, naming only the words that are at fault.

use super::{Puzzle, Turn};
use crate::base::{Outcome, Set, Value, excerpt, nearest, typed_form};
use crate::compile::ActionRole;
use crate::interpreter::{About, Machine, phrasebook};
use crate::things::deeds::Refusal;
use crate::things::matching::{self, are_fillers, is_among, words};
use crate::things::{actions, naming, nouns, sight, state, telling, verbs};

impl<'a> Turn<'_, 'a> {
    pub(super) fn explain(&mut self, puzzle: Puzzle, typed: &[String]) -> Outcome {
        let refusal = match puzzle {
            Puzzle::Lacking(thing) => Refusal::about("cannot", thing),
            Puzzle::Unseen(noun) => self.unseen(&noun)?,
            Puzzle::NoVerb => self.unknown_verb(typed)?,
        };
        let is_lost = matches!(refusal, Refusal::Phrase("unknown_verb", _));
        let actor = self.request.actor;
        refusal.tell(self.machine, actor)?;
        if is_lost
            && !self.machine.program.actions().is_empty()
            && state::player(self.machine) == Some(actor)
        {
            let advice = phrasebook::phrase(self.machine, "how_to_act", About::default())?;
            telling::tell(self.machine, &[actor], advice)?;
        }
        Ok(())
    }

    /// Of "lamp and banana" or "door with banana", only the banana is missing.
    fn unseen(&mut self, noun: &[String]) -> Outcome<Refusal<'a>> {
        const JOINTS: [&str; 4] = ["prepositions", "and", "except", "everything"];
        let is_joint = |word: &String| JOINTS.iter().any(|list| is_among(self.machine, word, list));
        let pieces: Vec<&[String]> = noun.split(is_joint).collect();
        let mut seen = Vec::new();
        let mut unseen = Vec::new();
        for piece in pieces {
            match self.meant(piece)?.all.first() {
                _ if are_fillers(self.machine, piece) => {}
                Some(&thing) => seen.push(thing),
                None => unseen.push(piece),
            }
        }
        let missing = match (&seen[..], &unseen[..]) {
            ([thing, _, ..], []) => return Ok(Refusal::about("cannot", *thing)),
            ([_, ..], [piece, ..]) => *piece,
            _ => noun,
        };
        let telling = &missing[self.leading_fillers(missing)..];
        let given = [self.request.thing, self.given_target]
            .into_iter()
            .flatten();
        let mut out_of_reach =
            given.filter(|thing| !self.reach.contains(thing) && *thing != self.request.actor);
        if let Some(thing) = out_of_reach.next().filter(|_| telling.is_empty()) {
            return Ok(Refusal::about("out_of_reach", thing));
        }
        let telling: Vec<String> = telling.iter().map(|word| self.as_typed(word)).collect();
        let phrase = if self.is_in_the_dark()? {
            "not_in_the_dark"
        } else {
            "not_here"
        };
        Ok(Refusal::Phrase(
            phrase,
            About::what(&*excerpt(&telling.join(" "))),
        ))
    }

    /// Tells a verb that is no use here from one that nothing in the game has.
    fn unknown_verb(&mut self, typed: &[String]) -> Outcome<Refusal<'a>> {
        let Some((first, rest)) = typed.split_first() else {
            return Ok(Refusal::plain("say_what"));
        };
        let known = first_words(self.machine);
        if known.contains(first) {
            return self.useless_verb(rest);
        }
        if let Some(&thing) = matching::matching(self.machine, &self.reach, typed)?
            .all
            .first()
        {
            let label = naming::label(self.machine, thing)?;
            return Ok(Refusal::Phrase("no_verb", About::what(label.one)));
        }
        let about = About::what(Value::from(&*excerpt(&self.as_typed(first))));
        let usable = self.first_words_here();
        let likely = usable.iter().filter(|verb| {
            verb.len() > 2 && (verb.len() > 4 || verb.chars().next() == first.chars().next())
        });
        Ok(match nearest(first, likely) {
            Some(near) => {
                let count = near.as_str().into();
                Refusal::Phrase("unknown_verb_near", About { count, ..about })
            }
            None => Refusal::Phrase("unknown_verb", about),
        })
    }

    /// The first word of every verb that is of any use here.
    fn first_words_here(&self) -> Set<String> {
        let machine = &*self.machine;
        let mut verbs = common_verbs(machine);
        for &thing in &self.reach {
            for attempt in actions::attempts(machine, thing, self.request.actor) {
                verbs.extend(nouns::verbs_of(machine, attempt.action));
            }
        }
        verbs.into_iter().filter_map(first_word).collect()
    }

    /// For a verb that nothing in reach has.
    fn useless_verb(&mut self, noun: &[String]) -> Outcome<Refusal<'a>> {
        let is_bare = are_fillers(self.machine, noun);
        let named = match is_bare {
            true => self.request.thing.filter(|_| noun.is_empty()),
            false => self.meant(noun)?.all.first().copied(),
        };
        let Some(thing) = named else {
            return match !is_bare && self.is_in_the_dark()? {
                true => self.unseen(noun),
                false => Ok(Refusal::plain("cannot_here")),
            };
        };
        let keeper = sight::keeper(self.machine, thing, self.request.actor)?;
        let about = About {
            target: keeper,
            ..About::thing(thing)
        };
        let is_anothers = keeper.is_some() && self.belongings.contains(&thing);
        Ok(Refusal::Phrase(
            if is_anothers { "not_yours" } else { "cannot" },
            about,
        ))
    }

    fn is_in_the_dark(&mut self) -> Outcome<bool> {
        let place = self.machine.world.location_of(self.request.actor);
        place.map_or(Ok(false), |place| sight::is_dark(self.machine, place))
    }

    /// A word of the command with its accents, for a reply to quote.
    fn as_typed(&self, word: &str) -> String {
        let mut typed = self.request.text.split(|c: char| !c.is_alphanumeric());
        let found = typed.find(|typed| typed_form(typed) == word);
        found.map_or_else(|| word.to_owned(), str::to_lowercase)
    }
}

/// Whether a line starts as a command would, wherever it were typed.
#[cfg(feature = "tools")]
pub(crate) fn starts_with_verb(machine: &Machine, line: &str) -> bool {
    let typed = words(line);
    typed.first().is_some_and(|first| {
        first_words(machine).contains(first)
            || crate::things::going::direction(machine, &typed).is_some()
    })
}

/// The first word of every verb in the game.
fn first_words(machine: &Machine) -> Set<String> {
    let mut verbs = common_verbs(machine);
    for block in machine.program.catalogue.all_actions() {
        if block.role != ActionRole::Topic {
            verbs.extend(nouns::verbs_of(machine, block));
        }
    }
    verbs.into_iter().filter_map(first_word).collect()
}

fn common_verbs<'a>(machine: &Machine<'a>) -> Vec<&'a str> {
    let lists = verbs::lists(machine);
    let verbs = lists.flat_map(|list| phrasebook::phrase_list(machine, list.list));
    verbs.collect()
}

fn first_word(verb: &str) -> Option<String> {
    words(verb).into_iter().next()
}
