//! Built-ins that word a noun or a number, in the language that is being rendered.

use super::{english, naming, nouns};
use crate::base::{Outcome, Text, Value, capitalized};
use crate::interpreter::translation::{self, terms};
use crate::interpreter::{About, Arguments, Group, Machine, builtin, phrasebook, prose};

pub(crate) const GROUP: Group = Group {
    title: "Words",
    builtins: &[
        builtin!(An("value") READS_WORLD as Rewords, "A noun or a thing with \"a\" or \"an\". An entity's \
            proper name takes neither.",
            "An(\"ox\")" => "an ox", |machine, given| worded(machine, given, with_article)),
        builtin!(Plural("value") READS_WORLD as Rewords, "The plural of a noun or a thing.",
            "Plural(\"ox\")" => "oxen", |machine, given| worded(machine, given, plural)),
        builtin!(Capital("value") READS_WORLD as Rewords, "A value as a placeholder shows it, with a \
            capital first letter.",
            "Capital(\"ox\")" => "Ox", |machine, given| worded(machine, given, capital)),
        builtin!(Spelled("number") READS_WORLD, "A whole number from 0 to 100 in words, and any \
            other in digits.",
            "Spelled(3)" => "three", |machine, given| worded(machine, given, spelled)),
    ],
};

type Wording = fn(&mut Machine, &Arguments) -> Outcome<String>;

/// A script gets the source's words. If it stores them and shows them later, they are translated.
fn worded(machine: &mut Machine, given: &Arguments, wording: Wording) -> Outcome<Value> {
    let words = translation::render_in_both_languages(machine, |machine| wording(machine, given))?;
    machine.visit(words.len())?;
    prose::check_length(machine, &words)?;
    Ok(words.into())
}

fn with_article(machine: &mut Machine, given: &Arguments) -> Outcome<String> {
    if let Value::Entity(thing) = given.get(0) {
        prose::note_named(machine, *thing)?;
        let label = naming::label(machine, *thing)?;
        return naming::indefinite(machine, &label, *thing);
    }
    let noun = noun(machine, given)?;
    let words = terms::translated_noun(machine, noun);
    if words.trim().is_empty() || nouns::has_article(machine, &words) {
        return Ok(words.to_string());
    }
    let is_translated = *words != **noun;
    if !is_translated && english::number_of(&words) != english::Number::Singular {
        return phrasebook::phrase(machine, "some", About::what(words));
    }
    let about = About {
        noun: Some(noun.clone()),
        ..About::default()
    };
    naming::with_article(machine, &words, about)
}

fn plural(machine: &mut Machine, given: &Arguments) -> Outcome<String> {
    if let Value::Entity(thing) = given.get(0) {
        return naming::plural(machine, *thing, 2);
    }
    let noun = noun(machine, given)?;
    let translated = nouns::plural_of_term(machine, noun, None, 2);
    Ok(translated.unwrap_or_else(|| english::plural(nouns::without_article(machine, noun))))
}

fn noun<'g>(machine: &Machine, given: &'g Arguments) -> Outcome<&'g Text> {
    let noun = given.get(0).as_text();
    noun.ok_or_else(|| given.mistyped(machine, 0, "a text or an entity"))
}

fn capital(machine: &mut Machine, given: &Arguments) -> Outcome<String> {
    let shown = prose::show(machine, given.get(0))?;
    // A quotation mark or a "¿" may come before the first letter.
    let start = shown.find(char::is_alphanumeric).unwrap_or_default();
    let (marks, words) = shown.split_at(start);
    Ok(marks.to_owned() + &capitalized(words))
}

fn spelled(machine: &mut Machine, given: &Arguments) -> Outcome<String> {
    let mut digits = String::new();
    Value::write_number(given.number(machine, 0)?, &mut digits);
    let Ok(number) = digits.parse::<usize>() else {
        return Ok(digits);
    };
    if number == 0 {
        return phrasebook::phrase(machine, "zero", About::default());
    }
    let mut words = phrasebook::own_phrase_list(machine, "numbers");
    // Digits are better than the source's words among the reader's.
    let has_higher = translation::translating(machine).is_none_or(|language| {
        language.phrase_list("numbers").is_some()
            == language.phrase_list("higher_numbers").is_some()
    });
    if has_higher && words.len() == FIRST_HIGHER_NUMBER - 1 {
        words.extend(phrasebook::own_phrase_list(machine, "higher_numbers"));
    }
    let word = words
        .get(number - 1)
        .and_then(|forms| forms.split('/').next());
    Ok(word.map_or(digits, str::to_owned))
}

const FIRST_HIGHER_NUMBER: usize = 21;
