//! Renders prose: fills placeholders, picks alternatives and follows pronouns.

use super::Machine;
use crate::base::{Entity, Limit, Name, Outcome, Text, Value, fault, mix, with_stack};
use crate::compile::{Expr, Prose};
use crate::syntax::ast::Part;
use crate::world::Dice;

/// In the order of the choices of a pronoun or a selector.
#[derive(Clone, Copy)]
pub(super) enum Gender {
    Male,
    Female,
    Other,
}

impl Machine<'_> {
    pub(super) fn render_as_written(&mut self, prose: &Prose) -> Outcome<String> {
        let mut text = String::with_capacity(prose.span.range().len());
        let was_pure = std::mem::replace(&mut self.is_pure, true);
        let rendered = self.write_prose(prose, &mut text);
        self.is_pure = was_pure;
        rendered
            .and_then(|()| self.check_length(&text))
            .and_then(|()| self.visit(text.len()))
            .map_err(|fault| fault.at(prose.span))?;
        Ok(text)
    }

    /// A value as a placeholder shows it.
    pub fn show(&mut self, value: &Value) -> Outcome<String> {
        let mut text = String::new();
        self.write_value(value, &mut text)?;
        self.visit(text.len()).map(|()| text)
    }

    pub(super) fn write_prose(&mut self, prose: &Prose, text: &mut String) -> Outcome {
        for part in &prose.parts {
            let chosen = match part {
                Part::Plain(plain) => {
                    text.push_str(plain);
                    None
                }
                Part::Value(expr) => self.write_placeholder(expr, text).map(|()| None)?,
                Part::Pronoun { forms, is_capital } => self
                    .write_pronoun(forms, *is_capital, text)
                    .map(|()| None)?,
                Part::Selector(subject, choices) if self.language_mode.is_translating => {
                    self.write_agreeing(subject, choices, text).map(|()| None)?
                }
                Part::Selector(subject, choices) => {
                    choices.get(self.select(subject, choices.len())?)
                }
                Part::Alternatives { choices, salt } => {
                    // A question must read the same after a save, which does not hold the steps.
                    let steps = if self.is_rendering_question {
                        0
                    } else {
                        self.spent.steps
                    };
                    let hash = mix(&[
                        self.world.counters.dice.seed(),
                        *salt,
                        self.world.counters.runs_and_answers,
                        steps,
                    ]);
                    choices.get(Dice::scale(hash, choices.len() as u64) as usize)
                }
            };
            if let Some(chosen) = chosen {
                with_stack(|| self.write_prose(chosen, text))?;
            }
        }
        Ok(())
    }

    fn write_placeholder(&mut self, expr: &Expr, text: &mut String) -> Outcome {
        let value = self.eval(expr)?;
        if value.is_nothing() {
            let unset = fault!(expr.span => "{} is nothing, so it is shown as 0", self.quoted(expr.span);
                "give it a value first, or declare one with `var`");
            self.warn("unset-placeholder", unset);
        }
        self.write_value(&value, text)
    }

    fn write_value(&mut self, value: &Value, text: &mut String) -> Outcome {
        match value {
            Value::Nothing => text.push('0'),
            Value::Bool(truth) => text.push_str(if *truth { "true" } else { "false" }),
            Value::Whole(whole) => text.push_str(itoa::Buffer::new().format(*whole)),
            Value::Real(real) => Value::write_number(*real, text),
            Value::Text(plain) if self.language_mode.translates_values => {
                text.push_str(&self.translated(plain, None))
            }
            Value::Text(plain) => text.push_str(plain),
            Value::Script(script) => text.push_str(self.program.script(*script).name()),
            Value::Entity(entity) => {
                self.note_named(*entity)?;
                match self.own_name(*entity)? {
                    Some(name) => text.push_str(&name),
                    None => match self.common_name(*entity)? {
                        Some(common) if starts_sentence(text) => {
                            text.push_str(&crate::base::capitalized(&common))
                        }
                        common => text.push_str(&common.unwrap_or_else(|| self.world.id(*entity))),
                    },
                }
            }
            Value::List(list) => {
                self.write_series(list.iter().map(|item| ("", item)), list.len(), text)?
            }
            Value::Record(record) => self.write_series(
                record.iter().map(|(key, field)| (&**key, field)),
                record.len(),
                text,
            )?,
        }
        // No character has more than four bytes; `render` counts them exactly at the end.
        self.limits.check(Limit::ValueSize, text.len() as u64 / 4)
    }

    fn write_series<'v>(
        &mut self,
        items: impl Iterator<Item = (&'v str, &'v Value)>,
        count: usize,
        text: &mut String,
    ) -> Outcome {
        self.visit(count)?;
        for (index, (key, item)) in items.enumerate() {
            match index {
                0 => {}
                _ if index + 1 == count => text.extend([" ", self.last_joint(), " "]),
                _ => text.push_str(", "),
            }
            if !key.is_empty() {
                text.extend([key, ": "]);
            }
            with_stack(|| self.write_value(item, text))?;
        }
        Ok(())
    }

    /// What a player reads for an entity: its name, else what it is, else its id.
    pub fn name_of(&mut self, entity: Entity) -> Outcome<Text> {
        let name = match self.own_name(entity)? {
            None => self.common_name(entity)?,
            name => name,
        };
        Ok(name.unwrap_or_else(|| self.world.id(entity)))
    }

    fn own_name(&mut self, entity: Entity) -> Outcome<Option<Text>> {
        Ok(match self.property(entity, Name::NAME)? {
            Value::Text(name) if self.language_mode.is_translating => {
                Some(self.translated(&name, Some(entity)))
            }
            Value::Text(name) => Some(name),
            number @ (Value::Whole(_) | Value::Real(_)) => Some(self.show(&number)?.into()),
            _ => None,
        })
    }

    fn write_pronoun(&mut self, forms: &[&str; 3], is_capital: bool, text: &mut String) -> Outcome {
        let person = self
            .run
            .last_named
            .filter(|&person| self.world.is_alive(person));
        let word = forms[person.map_or(Ok(Gender::Other), |person| self.gender(person))? as usize];
        let start = text.len();
        text.push_str(word);
        if is_capital || starts_sentence(&text[..start]) {
            text[start..=start].make_ascii_uppercase();
        }
        Ok(())
    }

    /// The position of a selector's choice. It may be past the last, for a selector with one.
    pub(super) fn select(&mut self, subject: &Expr, choices: usize) -> Outcome<usize> {
        let is_first = match self.eval(subject)? {
            Value::Entity(entity) if self.note_named(entity)? => {
                let position = self.gender(entity)? as usize;
                return Ok(if position < choices { position } else { 0 });
            }
            Value::Entity(entity) if choices > 2 => {
                return self.gender(entity).map(|gender| gender as usize);
            }
            // Whether there is any, for a selector that has no plural to give.
            value if choices == 1 => value.is_true(),
            Value::Whole(count) => count == 1,
            Value::Real(_) => false,
            Value::List(list) => list.len() == 1,
            value => value.is_true(),
        };
        Ok(usize::from(!is_first))
    }

    /// Makes a person the one that pronouns mean, and returns whether the entity is one.
    pub(super) fn note_named(&mut self, entity: Entity) -> Outcome<bool> {
        let is_person = self.world.kind(entity) == Name::PERSON
            || !self.property(entity, Name::GENDER)?.is_nothing();
        if is_person {
            self.run.last_named = Some(entity);
        }
        Ok(is_person)
    }

    pub(super) fn gender(&mut self, entity: Entity) -> Outcome<Gender> {
        Ok(
            match self
                .property(entity, Name::GENDER)?
                .as_text()
                .map(|gender| gender.folded().trim())
            {
                Some("male") => Gender::Male,
                Some("female") => Gender::Female,
                _ => Gender::Other,
            },
        )
    }

    fn check_length(&self, text: &str) -> Outcome {
        let most = self.limits[Limit::ValueSize];
        if text.len() as u64 <= most {
            Ok(())
        } else {
            self.limits
                .check(Limit::ValueSize, text.chars().count() as u64)
        }
    }
}

pub(super) fn starts_sentence(before: &str) -> bool {
    let is_opener = |c: char| {
        matches!(
            c,
            '"' | '\'' | '“' | '‘' | '„' | '«' | '(' | '[' | '¿' | '¡'
        )
    };
    let is_closer = |c: char| matches!(c, '"' | '\'' | '”' | '’' | '»' | ')' | ']');
    let before_spaces = before.trim_end_matches(is_opener);
    let last = before_spaces.trim_end_matches(|c: char| c.is_whitespace() && c != '\n');
    last.is_empty()
        || last.ends_with('\n')
        || last.trim_end_matches(is_closer).ends_with(['.', '!', '?']) && !last.ends_with("...")
}
