//! The engine's own words for a player, which stand in the catalogue's phrasebook.

use super::Machine;
use crate::base::{Entity, Event, Name, Outcome, Text, Value};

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
        About { thing: Some(thing), ..About::default() }
    }

    pub fn what(what: impl Into<Value>) -> About {
        About { what: what.into(), ..About::default() }
    }

    pub fn by(self, actor: Entity) -> About {
        About { actor: Some(actor), ..self }
    }
}

impl<'a> Machine<'a> {
    pub fn phrase(&mut self, key: &str, about: About) -> Outcome<String> {
        let Some(prose) = self.program.catalogue.phrases.get(key).and_then(|lines| lines.first()) else {
            return Ok(key.to_owned());
        };
        let About { thing, actor, target, what, count, color, material } = about;
        let slots = [thing.into(), actor.into(), target.into(), what, count, color, material];
        self.look(|machine| machine.with_slots(slots, |machine| machine.word(prose)))
    }

    /// A list of the phrasebook, such as the verbs for looking.
    pub fn phrase_list(&self, key: &str) -> Vec<&'a str> {
        self.program.catalogue.phrases.get(key).into_iter().flatten().filter_map(|word| word.as_plain()).collect()
    }

    /// Whoever types the commands.
    pub fn player(&self) -> Option<Entity> {
        self.host.acting_as.or(self.world.slot(Name::PLAYER).as_entity()).filter(|&player| self.world.is_alive(player))
    }

    pub fn tell(&mut self, readers: &[Entity], text: String) -> Outcome {
        if readers.is_empty() { Ok(()) } else { self.tell_even_nobody(readers, text) }
    }

    /// For what goes on in a loaded location, which the host may be showing.
    pub fn tell_even_nobody(&mut self, readers: &[Entity], text: String) -> Outcome {
        if text.is_empty() {
            return Ok(());
        }
        self.visit(readers.len())?;
        let to = readers.iter().map(|&reader| self.world.id(reader).to_string()).collect();
        self.emit(Event::Message { to, text, player: self.player().is_some_and(|player| readers.contains(&player)) })
    }

    /// A property that is wording, if it is set.
    pub fn wording(&mut self, entity: Entity, name: Name) -> Outcome<Option<Text>> {
        Ok(match self.property(entity, name)? {
            Value::Text(text) => Some(text).filter(|text| !text.trim().is_empty()),
            Value::Nothing | Value::Bool(false) => None,
            other => Some(
                self.look(|machine| {
                    crate::base::with_stack(|| machine.with_slots([], |machine| machine.show(&other)))
                })?
                .into(),
            ),
        })
    }

    /// Whether a thing's words begin with an article, as "a heap of straw" does.
    pub fn has_article(&self, words: &str) -> bool {
        let first = words.split_whitespace().next().unwrap_or_default();
        first.len() < words.len()
            && self.phrase_list("articles").iter().any(|article| crate::base::same_name(article, first))
    }

    /// "the stool", for a thing that has no name of its own.
    pub(super) fn common_name(&mut self, entity: Entity) -> Outcome<Option<Text>> {
        if !self.is_thing(entity) {
            return Ok(None);
        }
        let short = self.wording(entity, Name::SHORT)?;
        let of_lost_type = || {
            self.world.stored(entity, Name::TYPE).as_text().filter(|_| self.world.kind(entity) != Name::PERSON).cloned()
        };
        match short.or_else(of_lost_type) {
            Some(short) if !self.has_article(&short) => {
                Ok(Some(self.phrase("the", About { what: short.into(), ..About::thing(entity) })?.into()))
            }
            short => Ok(short),
        }
    }
}
