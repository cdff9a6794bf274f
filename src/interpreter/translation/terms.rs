//! Translates the texts that the world and the catalogue hold as values: names, nouns, verbs and
//! lists of words.

use crate::base::{Entity, Name, Outcome, Text, Value};
use crate::compile::{Term, Translation, context};
use crate::interpreter::Machine;
use crate::interpreter::eval;
use crate::interpreter::spacing::Spacing;
use crate::interpreter::translation;

/// A text in the language being rendered, agreeing with an entity if it is that one's.
pub(crate) fn translated(machine: &mut Machine, text: &Text, of: Option<Entity>) -> Text {
    translated_term(machine, text, of, of.is_some())
}

/// The same for a text that is known to be a noun, though it is no entity's.
pub(crate) fn translated_noun(machine: &mut Machine, text: &Text) -> Text {
    translated_term(machine, text, None, true)
}

fn translated_term(machine: &mut Machine, text: &Text, of: Option<Entity>, is_noun: bool) -> Text {
    if translation::translating(machine).is_none() {
        return text.clone();
    }
    let rendered = term_for(machine, text, of, is_noun)
        .and_then(|term| render_form(machine, &term.forms[0], of, 1));
    rendered
        .or_else(|| translation::recent_translation(machine, text))
        .map_or_else(|| text.clone(), Text::from)
}

/// As `translated`, for a word that has an entry of its own in some context.
pub(crate) fn translated_as(
    machine: &mut Machine,
    context: &str,
    text: &str,
    of: Entity,
    count: usize,
) -> Option<Text> {
    let term = translation::translating(machine)?.term(context, text)?;
    render_form(machine, &term.forms[0], Some(of), count).map(Text::from)
}

/// What the reader gets for a text, whatever is being rendered.
pub(crate) fn shown_text(machine: &mut Machine, text: &Text) -> String {
    translation::aside(machine, |machine| {
        Ok(translated(machine, text, None).to_string())
    })
    .unwrap_or_else(|| text.to_string())
}

pub(crate) fn source_noun(machine: &mut Machine, entity: Entity) -> Outcome<Option<Text>> {
    let name = machine.property(entity, Name::NAME)?;
    let short = machine.property(entity, Name::SHORT)?;
    Ok(name.as_text().or(short.as_text()).cloned())
}

/// "well" is one word as what a thing is called, and may be another as a value.
pub(crate) fn term_for<'a>(
    machine: &Machine<'a>,
    text: &str,
    of: Option<Entity>,
    is_noun: bool,
) -> Option<&'a Term> {
    let language = translation::translating(machine)?;
    if language.has_owned_terms() {
        for owner in owners(machine, of) {
            if let Some(term) = language.owned_term(&owner, text) {
                return Some(term);
            }
        }
    }
    let contexts = if is_noun {
        [context::NOUN, ""]
    } else {
        ["", context::NOUN]
    };
    contexts
        .into_iter()
        .find_map(|context| language.term(context, text))
}

/// The names that an entry's context may give: the entity's, its type's, or the running script's.
fn owners(machine: &Machine, of: Option<Entity>) -> Vec<Text> {
    let mut owners = Vec::new();
    if let Some(entity) = of {
        owners.push(machine.world.id(entity));
        owners.extend(machine.world.stored(entity, Name::TYPE).as_text().cloned());
    }
    if let Some(frame) = machine.run.frames.last() {
        owners.push(machine.program.script(frame.script).name().into());
    }
    owners
}

pub(crate) fn render_form(
    machine: &mut Machine,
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
    translation::for_reader(machine, |machine| {
        machine.look(|machine| {
            eval::with_slots(machine, slots, |machine| {
                Ok(translation::render_translation(
                    machine,
                    form,
                    Spacing::AsTyped,
                ))
            })
        })
    })
    .ok()?
}
