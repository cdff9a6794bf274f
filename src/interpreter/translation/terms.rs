//! Translates the texts that the world and the catalogue hold as values: names, nouns, verbs and lists of words.

use crate::base::{Entity, Name, Outcome, Text, Value};
use crate::compile::{Action, Term, Translation, context};
use crate::interpreter::Machine;

impl<'a> Machine<'a> {
    /// A text in the language being rendered, agreeing with an entity if it is that one's.
    pub fn translated(&mut self, text: &Text, of: Option<Entity>) -> Text {
        if self.translating().is_none() {
            return text.clone();
        }
        let rendered = self
            .term_for(text, of.is_some())
            .and_then(|term| self.render_form(&term.forms[0], of, 1));
        rendered
            .or_else(|| self.recent_translation(text))
            .map_or_else(|| text.clone(), Text::from)
    }

    /// As `translated`, for a word that has an entry of its own in some context.
    pub fn translated_as(
        &mut self,
        context: &str,
        text: &str,
        of: Entity,
        count: usize,
    ) -> Option<Text> {
        let term = self.translating()?.term(context, text)?;
        self.render_form(&term.forms[0], Some(of), count)
            .map(Text::from)
    }

    /// What the reader gets for a text, whatever is being rendered.
    pub fn shown_text(&mut self, text: &Text) -> String {
        self.aside(|machine| Ok(machine.translated(text, None).to_string()))
            .unwrap_or_else(|| text.to_string())
    }

    /// What so many of a thing are called, if its noun is translated.
    pub fn translated_plural(&mut self, thing: Entity, count: usize) -> Outcome<Option<String>> {
        let Some(language) = self.translating() else {
            return Ok(None);
        };
        let Some(noun) = self.source_noun(thing)? else {
            return Ok(None);
        };
        let is_own = |name| !self.world.stored(thing, name).is_nothing();
        let has_fitting_plural =
            is_own(Name::PLURAL) || !(is_own(Name::SHORT) || is_own(Name::NAME));
        let given = self
            .property(thing, Name::PLURAL)?
            .as_text()
            .filter(|given| has_fitting_plural && **given != noun)
            .cloned();
        if let Some(plural) = given.and_then(|given| self.translated_as("", &given, thing, count)) {
            return Ok(Some(plural.to_string()));
        }
        let one = match self.term_for(&noun, true).map(|term| &term.forms[..]) {
            Some([one]) => self.render_form(one, Some(thing), 1),
            Some(forms) => {
                let form = &forms[language.grammar.plural_position(count as f64, forms.len())];
                return Ok(self.render_form(form, Some(thing), count));
            }
            None => self
                .recent_translation(&noun)
                .filter(|recent_translation| *recent_translation != *noun),
        };
        Ok(one.map(|one| language.grammar.plural(self.without_article(&one))))
    }

    /// An action's verbs in the language being understood, and then in the source's. Never empty.
    pub fn verbs_of(&self, action: &'a Action) -> impl Iterator<Item = &'a str> + use<'a> {
        let translated = self.translating().map_or(&[][..], |language| {
            language.list(context::VERBS, &action.verbs)
        });
        translated
            .iter()
            .map(String::as_str)
            .chain(action.verbs.iter().map(|verb| &**verb))
    }

    pub(super) fn source_noun(&mut self, entity: Entity) -> Outcome<Option<Text>> {
        let (name, short) = (
            self.property(entity, Name::NAME)?,
            self.property(entity, Name::SHORT)?,
        );
        Ok(name.as_text().or(short.as_text()).cloned())
    }

    /// "well" is one word as what a thing is called, and may be another as a value.
    pub(super) fn term_for(&self, text: &str, is_noun: bool) -> Option<&'a Term> {
        let (language, contexts) = (
            self.translating()?,
            if is_noun {
                [context::NOUN, ""]
            } else {
                ["", context::NOUN]
            },
        );
        contexts
            .into_iter()
            .find_map(|context| language.term(context, text))
    }

    fn render_form(
        &mut self,
        form: &Translation,
        of: Option<Entity>,
        count: usize,
    ) -> Option<String> {
        if let Some(plain) = form.prose.as_plain() {
            return Some(plain.to_owned());
        }
        // With nothing to agree with, a selector on `self` gives its first choice.
        let slots = [
            of.map_or(Value::Bool(true), Value::from),
            Value::count(count),
        ];
        self.for_reader(|machine| {
            machine.look(|machine| {
                machine.with_slots(slots, |machine| Ok(machine.render_translation(form)))
            })
        })
        .ok()?
    }
}
