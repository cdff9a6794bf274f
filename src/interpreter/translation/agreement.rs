//! Selectors in a translation: the language's plurals, and the gender of things.

use crate::base::{Entity, Name, Outcome, Value, capitalized, with_stack};
use crate::compile::{Expr, Prose, Selection};
use crate::interpreter::Machine;
use crate::interpreter::prose::starts_sentence;

impl Machine<'_> {
    pub(in crate::interpreter) fn write_agreeing(
        &mut self,
        subject: &Expr,
        choices: &[Prose],
        text: &mut String,
    ) -> Outcome {
        let selection = self
            .translating()
            .and_then(|language| language.selectors.get(&subject.span).copied());
        let position = match selection {
            Some(selection) if choices.len() > 1 => {
                self.agree(selection, subject, choices.len())?
            }
            _ => self.select(subject, choices.len())?,
        };
        let start = text.len();
        choices.get(position).map_or(Ok(()), |choice| {
            with_stack(|| self.write_prose(choice, text))
        })?;
        if selection == Some(Selection::Pronoun) && starts_sentence(&text[..start]) {
            let pronoun = text.split_off(start);
            text.push_str(&capitalized(&pronoun));
        }
        Ok(())
    }

    fn agree(&mut self, selection: Selection, subject: &Expr, choices: usize) -> Outcome<usize> {
        let Some(language) = self.translating() else {
            return self.select(subject, choices);
        };
        let gender = match (selection, self.eval(subject)?) {
            (Selection::Pronoun, _) => match self
                .run
                .last_named
                .filter(|&person| self.world.is_alive(person))
            {
                Some(person) => self.gender(person)? as usize,
                None => 2,
            },
            (_, Value::Whole(count)) => {
                return Ok(language.grammar.plural_position(count as f64, choices));
            }
            (_, Value::Real(count)) => return Ok(language.grammar.plural_position(count, choices)),
            (_, Value::List(list)) => {
                return Ok(language.grammar.plural_position(list.len() as f64, choices));
            }
            (Selection::Agreement, Value::Entity(entity)) => {
                self.note_named(entity)?;
                self.grammatical_gender(entity)?
            }
            (Selection::Agreement, Value::Text(noun)) if !noun.is_empty() => {
                self.gender_of_noun(&noun, None)
            }
            _ => return self.select(subject, choices),
        };
        Ok(if gender < choices { gender } else { 0 })
    }

    /// The position of a selector's choice: by an entity's `gender`, else by that of what it is called.
    pub fn grammatical_gender(&mut self, entity: Entity) -> Outcome<usize> {
        let is_person = self.world.kind(entity) == Name::PERSON;
        match self.source_noun(entity)? {
            Some(noun) if self.property(entity, Name::GENDER)?.is_nothing() => {
                let is_named =
                    is_person && self.property(entity, Name::SHORT)?.as_text() != Some(&noun);
                Ok(if is_named {
                    2
                } else {
                    self.gender_of_noun(&noun, Some(entity))
                })
            }
            _ => Ok(self.gender(entity)? as usize),
        }
    }

    fn gender_of_noun(&self, noun: &str, of: Option<Entity>) -> usize {
        let Some(language) = self.translating() else {
            return 0;
        };
        let term = self.term_for(noun, of.is_some());
        let by_ending = || match term {
            Some(term) => language.grammar.gender(term.forms[0].prose.as_plain()?),
            None => language.grammar.gender(&self.recent_translation(noun)?),
        };
        term.and_then(|term| term.gender)
            .or_else(by_ending)
            .unwrap_or(0)
    }
}
