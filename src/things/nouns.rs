//! What things are called, and the verbs of their actions, in the language that is being rendered.

use crate::base::{Entity, Name, Outcome, Text, Value};
use crate::compile::{Action, ActionRole, context};
use crate::interpreter::eval;
use crate::interpreter::phrasebook;
use crate::interpreter::prose;
use crate::interpreter::translation;
use crate::interpreter::translation::terms;
use crate::interpreter::{About, Machine};
use crate::things::types;

/// A property that is wording, if it is set.
pub(crate) fn wording(machine: &mut Machine, entity: Entity, name: Name) -> Outcome<Option<Text>> {
    Ok(match machine.property(entity, name)? {
        Value::Text(text) if text.trim().is_empty() => None,
        Value::Text(text) if translation::translating(machine).is_some() => {
            Some(terms::translated(machine, &text, Some(entity)))
        }
        Value::Text(text) => Some(text),
        Value::Nothing | Value::Bool(false) => None,
        other => Some(
            machine
                .look(|machine| {
                    crate::base::with_stack(|| {
                        eval::with_slots(machine, [], |machine| prose::show(machine, &other))
                    })
                })?
                .into(),
        ),
    })
}

/// Whether a thing's words take no article: "a heap of straw" has one, and "Orm's hammer" needs none.
pub(crate) fn has_article(machine: &Machine, words: &str) -> bool {
    starts_with_article(machine, words) || super::english::starts_with_owner(words)
}

fn starts_with_article(machine: &Machine, words: &str) -> bool {
    let first = words.split_whitespace().next().unwrap_or_default();
    first.len() < words.len()
        && phrasebook::phrase_list(machine, "articles")
            .iter()
            .any(|article| crate::base::same_name(article, first))
}

pub(crate) fn without_article<'w>(machine: &Machine, words: &'w str) -> &'w str {
    words
        .split_once(' ')
        .filter(|_| starts_with_article(machine, words))
        .map_or(words, |(_, rest)| rest)
}

/// "the stool", for a thing that has no name of its own.
pub(crate) fn common_name(machine: &mut Machine, entity: Entity) -> Outcome<Option<Text>> {
    if !types::is_thing(machine, entity) {
        return Ok(None);
    }
    let short = wording(machine, entity, Name::SHORT)?;
    let of_lost_type = || {
        machine
            .world
            .stored(entity, Name::TYPE)
            .as_text()
            .filter(|_| machine.world.kind(entity) != Name::PERSON)
            .cloned()
    };
    match short.or_else(of_lost_type) {
        Some(short) if !has_article(machine, &short) => Ok(Some(
            phrasebook::phrase(
                machine,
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

/// What so many of a thing are called, if its noun is translated.
pub(crate) fn translated_plural(
    machine: &mut Machine,
    thing: Entity,
    count: usize,
) -> Outcome<Option<String>> {
    if translation::translating(machine).is_none() {
        return Ok(None);
    }
    let Some(noun) = terms::source_noun(machine, thing)? else {
        return Ok(None);
    };
    let is_own = |name| !machine.world.stored(thing, name).is_nothing();
    let has_fitting_plural = is_own(Name::PLURAL) || !(is_own(Name::SHORT) || is_own(Name::NAME));
    let given = machine
        .property(thing, Name::PLURAL)?
        .as_text()
        .filter(|given| has_fitting_plural && **given != noun)
        .cloned();
    if let Some(plural) =
        given.and_then(|given| terms::translated_as(machine, "", &given, thing, count))
    {
        return Ok(Some(plural.to_string()));
    }
    Ok(plural_of_term(machine, &noun, Some(thing), count))
}

/// The plural of a noun of the source in the language being rendered, if it is translated.
pub(super) fn plural_of_term(
    machine: &mut Machine,
    noun: &str,
    of: Option<Entity>,
    count: usize,
) -> Option<String> {
    let language = translation::translating(machine)?;
    let one = match terms::term_for(machine, noun, of, true).map(|term| &term.forms[..]) {
        Some([one]) => terms::render_form(machine, one, of, 1),
        Some(forms) => {
            let form = &forms[language.grammar.plurals.position(count as f64, forms.len())];
            return terms::render_form(machine, form, of, count);
        }
        None => translation::recent_translation(machine, noun)
            .filter(|recent_translation| recent_translation != noun),
    };
    one.map(|one| language.grammar.plural(without_article(machine, &one)))
}

/// A block's verbs or words in the language being understood, and then in the source's.
pub(crate) fn verbs_of<'a>(
    machine: &Machine<'a>,
    action: &'a Action,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let context = match action.role {
        ActionRole::Topic => context::WORDS,
        _ => context::VERBS,
    };
    let translated = translation::translating(machine)
        .map_or(&[][..], |language| language.list(context, &action.verbs));
    translated
        .iter()
        .map(String::as_str)
        .chain(action.verbs.iter().map(|verb| &**verb))
}
