//! The engine's own words for a player, which stand in the catalogue's phrasebook.

use super::Machine;
use crate::base::{Entity, Event, Name, Outcome, Text, Value, typed_form};

/// What a phrase can speak of.
#[derive(Clone, Default)]
pub(crate) struct About {
    pub thing: Option<Entity>,
    pub actor: Option<Entity>,
    pub target: Option<Entity>,
    pub what: Value,
    pub count: Value,
    pub color: Value,
    pub material: Value,
}

impl About {
    pub fn thing(thing: Entity) -> About {
        About {
            thing: Some(thing),
            ..About::default()
        }
    }

    pub fn what(what: impl Into<Value>) -> About {
        About {
            what: what.into(),
            ..About::default()
        }
    }

    pub fn by(self, actor: Entity) -> About {
        About {
            actor: Some(actor),
            ..self
        }
    }
}

impl<'a> Machine<'a> {
    pub fn phrase(&mut self, key: &str, about: About) -> Outcome<String> {
        let Some(prose) = self
            .program
            .catalogue
            .phrases
            .get(key)
            .and_then(|lines| lines.first())
        else {
            return Ok(key.to_owned());
        };
        let About {
            thing,
            actor,
            target,
            what,
            count,
            color,
            material,
        } = about;
        let slots = [
            thing.into(),
            actor.into(),
            target.into(),
            what,
            count,
            color,
            material,
        ];
        self.with_language_mode(self.language_mode.for_phrase(), |machine| {
            machine.look(|machine| machine.with_slots(slots, |machine| machine.render(prose)))
        })
    }

    /// A list of the phrasebook, such as the verbs for looking: in the reader's language, and then in the source's.
    pub fn phrase_list(&self, key: &str) -> Vec<&'a str> {
        let translated = self
            .translating()
            .and_then(|language| language.phrase_list(key))
            .unwrap_or_default();
        let source = self
            .program
            .catalogue
            .phrases
            .get(key)
            .into_iter()
            .flatten()
            .filter_map(|word| word.as_plain());
        translated
            .iter()
            .map(String::as_str)
            .chain(source)
            .collect()
    }

    /// A list of the phrasebook in one language alone.
    pub fn own_phrase_list(&self, key: &str) -> Vec<&'a str> {
        let translated = self
            .translating()
            .and_then(|language| language.phrase_list(key));
        translated.map_or_else(
            || self.phrase_list(key),
            |list| list.iter().map(String::as_str).collect(),
        )
    }

    /// Whether a typed word is in a list, where `/` stands between the forms of one item.
    pub fn is_among(&self, word: &str, list: &str) -> bool {
        self.phrase_list(list)
            .iter()
            .flat_map(|forms| forms.split('/'))
            .any(|known| typed_form(known) == word)
    }

    /// Where such a word stands in the reader's own list.
    pub fn position_in(&self, word: &str, list: &str) -> Option<usize> {
        self.own_phrase_list(list)
            .iter()
            .position(|forms| forms.split('/').any(|known| typed_form(known) == word))
    }

    /// The word before the last item of a series.
    pub(super) fn last_joint(&self) -> &'a str {
        let translated = || Some(self.translating()?.phrase_list("and")?.first()?.as_str());
        translated()
            .or_else(|| {
                self.program
                    .catalogue
                    .phrases
                    .get("and")?
                    .first()?
                    .as_plain()
            })
            .unwrap_or_default()
    }

    /// Whoever types the commands.
    pub fn player(&self) -> Option<Entity> {
        self.host
            .acting_as
            .or(self.world.slot(Name::PLAYER).as_entity())
            .filter(|&player| self.world.is_alive(player))
    }

    pub fn tell(&mut self, readers: &[Entity], text: String) -> Outcome {
        if readers.is_empty() {
            Ok(())
        } else {
            self.tell_even_nobody(readers, text)
        }
    }

    /// For what goes on in a loaded location, which the host may be showing.
    pub fn tell_even_nobody(&mut self, readers: &[Entity], text: String) -> Outcome {
        if text.is_empty() {
            return Ok(());
        }
        self.visit(readers.len())?;
        let text = self.shown(text);
        let to = readers
            .iter()
            .map(|&reader| self.world.id(reader).to_string())
            .collect();
        self.emit(Event::Message {
            to,
            text,
            player: self
                .player()
                .is_some_and(|player| readers.contains(&player)),
        })
    }

    /// A property that is wording, if it is set.
    pub fn wording(&mut self, entity: Entity, name: Name) -> Outcome<Option<Text>> {
        Ok(match self.property(entity, name)? {
            Value::Text(text) if text.trim().is_empty() => None,
            Value::Text(text) if self.language_mode.is_translating => {
                Some(self.translated(&text, Some(entity)))
            }
            Value::Text(text) => Some(text),
            Value::Nothing | Value::Bool(false) => None,
            other => Some(
                self.look(|machine| {
                    crate::base::with_stack(|| {
                        machine.with_slots([], |machine| machine.show(&other))
                    })
                })?
                .into(),
            ),
        })
    }

    /// Whether a thing's words begin with an article, as "a heap of straw" does.
    pub fn has_article(&self, words: &str) -> bool {
        let first = words.split_whitespace().next().unwrap_or_default();
        first.len() < words.len()
            && self
                .phrase_list("articles")
                .iter()
                .any(|article| crate::base::same_name(article, first))
    }

    pub fn without_article<'w>(&self, words: &'w str) -> &'w str {
        words
            .split_once(' ')
            .filter(|_| self.has_article(words))
            .map_or(words, |(_, rest)| rest)
    }

    /// "the stool", for a thing that has no name of its own.
    pub(super) fn common_name(&mut self, entity: Entity) -> Outcome<Option<Text>> {
        if !self.is_thing(entity) {
            return Ok(None);
        }
        let short = self.wording(entity, Name::SHORT)?;
        let of_lost_type = || {
            self.world
                .stored(entity, Name::TYPE)
                .as_text()
                .filter(|_| self.world.kind(entity) != Name::PERSON)
                .cloned()
        };
        match short.or_else(of_lost_type) {
            Some(short) if !self.has_article(&short) => Ok(Some(
                self.phrase(
                    "the",
                    About {
                        what: short.into(),
                        ..About::thing(entity)
                    },
                )?
                .into(),
            )),
            short => Ok(short),
        }
    }
}
