//! How things read in a list: "five wooden bunks", "a stone forge (lit)".

use super::{english, features};
use crate::base::{Entity, List, Map, Name, Outcome, Text, Value};
use crate::compile::context;
use crate::interpreter::eval;
use crate::interpreter::phrasebook;
use crate::interpreter::translation;
use crate::interpreter::translation::agreement;
use crate::interpreter::translation::terms;
use crate::interpreter::{About, Machine};
use crate::things::nouns;
use crate::things::types;

/// A thing as a list shows it, without an article or a count.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub one: String,
    pub tags: Vec<String>,
    /// It takes no article.
    is_proper: bool,
}

pub(crate) fn label(machine: &mut Machine, thing: Entity) -> Outcome<Label> {
    let (noun, is_proper) = noun(machine, thing)?;
    let mut tags = Vec::new();
    if is_proper && machine.world.kind(thing) == Name::PERSON {
        tags.extend(
            nouns::wording(machine, thing, Name::SHORT)?
                .filter(|short| *short != noun)
                .map(|short| short.to_string()),
        );
    }
    for state in types::type_of(machine, thing)
        .into_iter()
        .flat_map(|known| &known.states)
    {
        if let Some(tag) = &state.tag
            && machine.property(thing, state.name)?.is_true()
        {
            tags.push(render_state(machine, thing, state.name, tag, None)?);
        }
    }
    let one = if is_proper {
        noun.to_string()
    } else {
        described(machine, thing, noun, 1)?
    };
    Ok(Label {
        one,
        tags,
        is_proper,
    })
}

/// Words a state's tag or sentence, which sees the parameters of the feature that brought it.
pub(super) fn render_state(
    machine: &mut Machine,
    thing: Entity,
    state: Name,
    prose: &crate::compile::Prose,
    viewer: Option<Entity>,
) -> Outcome<String> {
    let kinds = &machine.program.catalogue.features;
    let feature = features::all(machine, thing).iter().find(|feature| {
        kinds[feature.kind]
            .states
            .iter()
            .any(|each| each.name == state)
    });
    let slots = [thing.into(), viewer.into(), Value::Nothing]
        .into_iter()
        .chain(
            feature
                .into_iter()
                .flat_map(|feature| feature.values.clone()),
        );
    machine.look(|machine| {
        eval::with_slots(machine, slots, |machine| {
            translation::render(machine, prose)
        })
    })
}

/// What a thing is called, and whether that is a name.
fn noun(machine: &mut Machine, thing: Entity) -> Outcome<(Text, bool)> {
    let is_person = machine.world.kind(thing) == Name::PERSON;
    let (noun, is_name) = match (
        nouns::wording(machine, thing, Name::NAME)?,
        nouns::wording(machine, thing, Name::SHORT)?,
    ) {
        // Somebody born where there is no style of names is known by what they are.
        (Some(name), Some(short)) if is_person && name == short => (short, false),
        (Some(name), _) => (
            name.clone(),
            is_person || !name.starts_with(char::is_lowercase),
        ),
        (None, Some(short)) => (short, false),
        (None, None) => (
            nouns::wording(machine, thing, Name::TYPE)?
                .filter(|_| !is_person)
                .unwrap_or_else(|| machine.world.id(thing)),
            is_person,
        ),
    };
    let is_proper = is_name || nouns::has_article(machine, &noun);
    Ok((noun, is_proper))
}

pub(super) fn plural(machine: &mut Machine, thing: Entity, count: usize) -> Outcome<String> {
    let is_own = |name| !machine.world.stored(thing, name).is_nothing();
    let has_own_plural = is_own(Name::PLURAL);
    let has_own_noun = is_own(Name::SHORT) || is_own(Name::NAME);
    if let Some(plural) = nouns::translated_plural(machine, thing, count)? {
        return if has_own_plural {
            Ok(plural)
        } else {
            described(machine, thing, plural.into(), count)
        };
    }
    match nouns::wording(machine, thing, Name::PLURAL)? {
        Some(given) if has_own_plural => Ok(given.to_string()),
        Some(of_type) if !has_own_noun => described(machine, thing, of_type, count),
        _ => {
            let (noun, _) = noun(machine, thing)?;
            described(
                machine,
                thing,
                english::plural(nouns::without_article(machine, &noun)).into(),
                count,
            )
        }
    }
}

/// Adds colour and material, unless the builder has given the thing words of its own.
fn described(machine: &mut Machine, thing: Entity, noun: Text, count: usize) -> Outcome<String> {
    if [Name::SHORT, Name::NAME]
        .iter()
        .any(|&name| !machine.world.stored(thing, name).is_nothing())
        || super::places::is_being(machine, thing)
    {
        return Ok(noun.to_string());
    }
    let is_new = |word: &Text| !noun.folded().split(' ').any(|said| said == word.folded());
    let color = color(machine, thing, count)?.filter(is_new);
    let material = machine
        .property(thing, Name::MATERIAL)?
        .as_text()
        .cloned()
        .filter(is_new);
    let material = material
        .map(|material| adjective(machine, &material, thing, count))
        .filter(is_new);
    let [color, material] = [color, material].map(|word| word.unwrap_or_else(|| "".into()).into());
    let words = phrasebook::phrase(
        machine,
        "described",
        About {
            what: noun.into(),
            color,
            material,
            count: Value::count(count),
            ..About::thing(thing)
        },
    )?;
    Ok(words.split_whitespace().collect::<Vec<_>>().join(" "))
}

pub(super) fn adjective(
    machine: &mut Machine,
    material: &Text,
    thing: Entity,
    count: usize,
) -> Text {
    let source = machine
        .program
        .catalogue
        .adjectives
        .get(material)
        .unwrap_or(material);
    let translated = terms::translated_as(machine, context::ADJECTIVE, source, thing, count);
    translated
        .or_else(|| terms::translated_as(machine, "", material, thing, count))
        .unwrap_or_else(|| source.clone())
}

pub(super) fn color(machine: &mut Machine, thing: Entity, count: usize) -> Outcome<Option<Text>> {
    let source = machine.property(thing, Name::COLOR)?;
    Ok(source.as_text().map(|source| {
        terms::translated_as(machine, "", source, thing, count).unwrap_or_else(|| source.clone())
    }))
}

/// Things that read the same are counted together, in order of first appearance.
pub(crate) fn listed(machine: &mut Machine, things: &[Entity]) -> Outcome<List> {
    let mut groups: Map<Label, Vec<Entity>> = Map::default();
    for &thing in things {
        groups
            .entry(label(machine, thing)?)
            .or_default()
            .push(thing);
    }
    groups
        .into_iter()
        .map(|(label, members)| counted(machine, &label, &members).map(Value::from))
        .collect()
}

fn counted(machine: &mut Machine, label: &Label, members: &[Entity]) -> Outcome<String> {
    let first = members[0];
    let words = match members.len() {
        1 => indefinite(machine, label, first)?,
        count => {
            let gender = if translation::translating(machine).is_some() {
                agreement::grammatical_gender(machine, first)?
            } else {
                0
            };
            let agreeing = |forms: &&str| {
                forms
                    .split('/')
                    .nth(gender)
                    .or(forms.split('/').next())
                    .into()
            };
            let number = phrasebook::own_phrase_list(machine, "numbers")
                .get(count - 1)
                .map_or(Value::count(count), agreeing);
            let spokesman = members
                .iter()
                .find(|&&member| !machine.world.stored(member, Name::PLURAL).is_nothing())
                .unwrap_or(&first);
            let what = plural(machine, *spokesman, count)?.into();
            phrasebook::phrase(
                machine,
                "several",
                About {
                    what,
                    count: number,
                    ..About::thing(first)
                },
            )?
        }
    };
    Ok(label.tagged(words))
}

/// "a wooden chair", without its tags.
pub(super) fn indefinite(machine: &mut Machine, label: &Label, thing: Entity) -> Outcome<String> {
    if label.is_proper {
        Ok(label.one.clone())
    } else {
        with_article(machine, &label.one, About::thing(thing))
    }
}

pub(super) fn with_article(machine: &mut Machine, words: &str, about: About) -> Outcome<String> {
    let is_english = translation::translating(machine)
        .is_none_or(|language| language.phrase_list("a").is_none());
    let key = if is_english && english::takes_an(words) {
        "an"
    } else {
        "a"
    };
    let about = About {
        what: words.into(),
        ..about
    };
    phrasebook::phrase(machine, key, about)
}

/// "the wooden chair (on its side)".
pub(super) fn definite(machine: &mut Machine, thing: Entity) -> Outcome<String> {
    let label = label(machine, thing)?;
    let words = if label.is_proper {
        label.one.clone()
    } else {
        phrasebook::phrase(
            machine,
            "the",
            About {
                what: label.one.as_str().into(),
                ..About::thing(thing)
            },
        )?
    };
    Ok(label.tagged(words))
}

impl Label {
    pub fn tagged(&self, words: String) -> String {
        if self.tags.is_empty() {
            words
        } else {
            format!("{words} ({})", self.tags.join(", "))
        }
    }
}
