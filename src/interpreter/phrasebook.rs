//! The engine's own words for a player, which stand in the catalogue's phrasebook.

use super::Machine;
use crate::base::{Entity, Outcome, Text, Value, typed_form};
use crate::compile::Prose;
use crate::interpreter::prose::narrate;
use crate::interpreter::translation;

/// What a phrase can speak of.
#[derive(Clone, Default)]
pub(crate) struct About {
    pub thing: Option<Entity>,
    /// Stands in for a thing, as what an article agrees with. It is in the source language.
    pub noun: Option<Text>,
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

pub(crate) fn phrase(machine: &mut Machine, key: &str, about: About) -> Outcome<String> {
    let Some(prose) = machine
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
        noun,
        actor,
        target,
        what,
        count,
        color,
        material,
    } = about;
    let slots = [
        noun.map_or(thing.into(), Value::from),
        actor.into(),
        target.into(),
        what,
        count,
        color,
        material,
    ];
    translation::with_language_mode(machine, machine.language_mode.for_phrase(), |machine| {
        narrate(machine, slots, |machine| {
            translation::render(machine, prose)
        })
    })
}

/// A list of the phrasebook, such as the verbs for looking: in the reader's language, and then in
/// the source's.
pub(crate) fn phrase_list<'a>(machine: &Machine<'a>, key: &str) -> Vec<&'a str> {
    let translated = translation::translating(machine)
        .and_then(|language| language.phrase_list(key))
        .unwrap_or_default();
    let source = machine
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
pub(crate) fn own_phrase_list<'a>(machine: &Machine<'a>, key: &str) -> Vec<&'a str> {
    let translated =
        translation::translating(machine).and_then(|language| language.phrase_list(key));
    translated.map_or_else(
        || phrase_list(machine, key),
        |list| list.iter().map(String::as_str).collect(),
    )
}

/// Whether a typed word is in a list, where `/` stands between the forms of one item.
pub(crate) fn is_among(machine: &Machine, word: &str, list: &str) -> bool {
    phrase_list(machine, list)
        .iter()
        .flat_map(|forms| forms.split('/'))
        .any(|known| typed_form(known) == word)
}

/// Where such a word stands in the reader's own list.
pub(crate) fn position_in(machine: &Machine, word: &str, list: &str) -> Option<usize> {
    own_phrase_list(machine, list)
        .iter()
        .position(|forms| forms.split('/').any(|known| typed_form(known) == word))
}

/// A phrase as it is written, in the language that is being rendered.
pub(super) fn first_line<'a>(machine: &Machine<'a>, key: &str) -> Option<&'a Prose> {
    let source = machine.program.catalogue.phrases.get(key)?.first()?;
    let translated = translation::translating(machine).and_then(|it| it.prose.get(&source.span));
    Some(translated.map_or(source, |translation| &translation.prose))
}

/// Words the `what` of a phrase, in the grammatical case that the phrase puts it in.
pub(crate) fn in_case_of<'a, T>(
    machine: &mut Machine<'a>,
    key: &str,
    word: impl FnOnce(&mut Machine<'a>) -> T,
) -> T {
    let source = machine.program.catalogue.phrases.get(key);
    let case = match (translation::translating(machine), source.map(|it| &it[..])) {
        (Some(language), Some([source])) => language.case_of_what(source),
        _ => 0,
    };
    translation::in_case(machine, case, word)
}
