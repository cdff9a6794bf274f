//! How things read in a list: "five wooden bunks", "a stone forge (lit)".

use std::sync::Arc;

use super::english::{self, Number};
use super::{doors, features};
use crate::base::{Entity, List, Map, Name, Outcome, Text, Value};
use crate::compile::{Appearance, Prose, context};
use crate::interpreter::joints::Joints;
use crate::interpreter::phrasebook;
use crate::interpreter::prose::narrate;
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
    /// The same, as they stand in brackets.
    joined_tags: String,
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
    let viewpoint = super::player(machine).and_then(|player| machine.world.location_of(player));
    if let Some((exit, _)) = doors::exit_from(machine, thing, viewpoint) {
        tags.push(terms::translated(machine, &exit, None).to_string());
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
    tags.extend(feature_lines(machine, thing, None, |shown| &shown.tag)?);
    let one = if is_proper {
        noun.to_string()
    } else {
        described(machine, thing, noun, 1)?
    };
    Ok(Label {
        one,
        joined_tags: match &tags[..] {
            [] => String::new(),
            tags => Joints::of(machine, "and").plain_list(tags),
        },
        tags,
        is_proper,
    })
}

/// Words a state's tag or sentence, which sees the parameters of the feature that brought it.
pub(super) fn render_state(
    machine: &mut Machine,
    thing: Entity,
    state: Name,
    prose: &Prose,
    viewer: Option<Entity>,
) -> Outcome<String> {
    let kinds = &machine.program.catalogue.features;
    let feature = features::all(machine, thing).iter().find(|feature| {
        kinds[feature.kind]
            .states
            .iter()
            .any(|each| each.name == state)
    });
    let values = feature.map_or(&[][..], |feature| &feature.values);
    render(machine, prose, (thing, viewer), values)
}

/// The tag or the sentence of each active feature that has one, with none said twice.
pub(super) fn feature_lines(
    machine: &mut Machine,
    thing: Entity,
    viewer: Option<Entity>,
    line: fn(&Appearance) -> &Option<Arc<Prose>>,
) -> Outcome<Vec<String>> {
    let mut lines = Vec::new();
    for feature in features::all(machine, thing) {
        if let Some(prose) = line(&feature.appearance)
            && features::works(machine, thing, feature)?
        {
            let text = render(machine, prose, (thing, viewer), &feature.values)?;
            if !text.is_empty() && !lines.contains(&text) {
                lines.push(text);
            }
        }
    }
    Ok(lines)
}

fn render(
    machine: &mut Machine,
    prose: &Prose,
    (thing, viewer): (Entity, Option<Entity>),
    values: &[Value],
) -> Outcome<String> {
    let slots = [thing.into(), viewer.into(), Value::Nothing].into_iter();
    narrate(machine, slots.chain(values.iter().cloned()), |machine| {
        translation::render(machine, prose)
    })
}

/// "the smith", for a thing whose `name` is only a noun.
pub(super) fn name_with_article(machine: &mut Machine, thing: Entity) -> Outcome<Option<Text>> {
    if !types::is_thing(machine, thing) {
        return Ok(None);
    }
    let (noun, is_proper) = noun(machine, thing)?;
    if is_proper {
        return Ok(None);
    }
    let about = About {
        what: noun.into(),
        ..About::thing(thing)
    };
    Ok(Some(phrasebook::phrase(machine, "the", about)?.into()))
}

/// How English counts a thing. A translation has its own articles, and with a `PLURAL` even "bread"
/// is counted.
fn grammatical_number(machine: &mut Machine, thing: Entity) -> Outcome<Number> {
    let has_own_noun = [Name::SHORT, Name::NAME]
        .iter()
        .any(|&name| !machine.world.stored(thing, name).is_nothing());
    let plural = match has_own_noun {
        true => machine.world.own(thing, Name::PLURAL),
        false => machine.property(thing, Name::PLURAL)?,
    };
    if super::places::is_being(machine, thing)
        || nouns::translated_plural(machine, thing, 2)?.is_some()
    {
        return Ok(Number::Singular);
    }
    let (noun, _) = noun(machine, thing)?;
    Ok(match english::number_of(&noun) {
        Number::Mass if !plural.is_nothing() => Number::Singular,
        number => number,
    })
}

pub(super) fn is_plural(machine: &mut Machine, thing: Entity) -> Outcome<bool> {
    Ok(matches!(
        grammatical_number(machine, thing)?,
        Number::Plural | Number::Pair
    ))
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
            let noun = nouns::without_article(machine, &noun);
            let measure = match grammatical_number(machine, thing)? {
                Number::Singular => {
                    return described(machine, thing, english::plural(noun).into(), count);
                }
                Number::Pair => "pairs",
                Number::Plural | Number::Mass => "lots",
            };
            let words = described(machine, thing, noun.into(), count)?;
            phrasebook::phrase(machine, measure, About::what(words))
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
    listed_with(machine, things, None)
}

/// The same, and each with a property as its price.
pub(super) fn listed_with(
    machine: &mut Machine,
    things: &[Entity],
    price: Option<Name>,
) -> Outcome<List> {
    let mut groups: Map<(Label, Option<String>), Vec<Entity>> = Map::default();
    for &thing in things {
        let price = price
            .map(|name| machine.property(thing, name))
            .transpose()?;
        let price = price
            .map(|price| crate::interpreter::prose::show(machine, &price))
            .transpose()?;
        groups
            .entry((label(machine, thing)?, price))
            .or_default()
            .push(thing);
    }
    let mut items = Vec::new();
    for ((label, price), members) in groups {
        let mut words = counted(machine, &label, &members)?;
        if let Some(price) = price {
            let about = About {
                count: price.into(),
                ..About::what(words)
            };
            words = phrasebook::phrase(machine, "priced", about)?;
        }
        items.push(Value::from(words));
    }
    Ok(items.into_iter().collect())
}

fn counted(machine: &mut Machine, label: &Label, members: &[Entity]) -> Outcome<String> {
    let first = members[0];
    if members.len() == 1 {
        return indefinite(machine, label, first).map(|words| label.tagged(words));
    }
    let has_own_plural =
        |member: &&Entity| !machine.world.stored(**member, Name::PLURAL).is_nothing();
    let spokesman = *members.iter().find(has_own_plural).unwrap_or(&first);
    let about = About {
        count: number(machine, first, members.len())?,
        what: plural(machine, spokesman, members.len())?.into(),
        ..About::thing(first)
    };
    phrasebook::phrase(machine, "several", about).map(|words| label.tagged(words))
}

/// A count of such things in words, where the phrasebook has them.
pub(super) fn number(machine: &mut Machine, thing: Entity, count: usize) -> Outcome<Value> {
    let gender = match translation::translating(machine) {
        Some(_) => agreement::grammatical_gender(machine, thing)?,
        None => 0,
    };
    let agreeing = |forms: &&str| {
        forms
            .split('/')
            .nth(gender)
            .or(forms.split('/').next())
            .into()
    };
    let words = phrasebook::own_phrase_list(machine, "numbers");
    Ok(words.get(count - 1).map_or(Value::count(count), agreeing))
}

/// "a wooden chair", without its tags.
pub(super) fn indefinite(machine: &mut Machine, label: &Label, thing: Entity) -> Outcome<String> {
    if label.is_proper {
        Ok(label.one.clone())
    } else {
        match grammatical_number(machine, thing)? {
            Number::Singular => with_article(machine, &label.one, About::thing(thing)),
            _ => phrasebook::phrase(machine, "some", About::what(label.one.as_str())),
        }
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
            format!("{words} ({})", self.joined_tags)
        }
    }
}
