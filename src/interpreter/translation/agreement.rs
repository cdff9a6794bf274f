//! Selectors in a translation: the language's plurals, and the gender of things.

use crate::base::{Entity, Name, Outcome, Value, capitalized, with_stack};
use crate::compile::{Expr, Prose, Selection};
use crate::interpreter::Machine;
use crate::interpreter::prose;
use crate::interpreter::prose::needs_capital;
use crate::interpreter::spacing::Draft;
use crate::interpreter::translation;
use crate::interpreter::translation::terms;

pub(in crate::interpreter) fn write_agreeing(
    machine: &mut Machine,
    subject: &Expr,
    choices: &[Prose],
    draft: &mut Draft,
) -> Outcome {
    let selection = translation::translating(machine)
        .and_then(|language| language.selectors.get(&subject.span).copied());
    let position = match selection {
        Some(Selection::Case) => machine.language_mode.case,
        Some(selection) if choices.len() > 1 => agree(machine, selection, subject, choices.len())?,
        _ => prose::select(machine, subject, choices.len())?,
    };
    let start = draft.text.len();
    choices.get(position).map_or(Ok(()), |choice| {
        with_stack(|| prose::write_prose(machine, choice, draft))
    })?;
    let text = &mut draft.text;
    if selection == Some(Selection::Pronoun) && needs_capital(machine, &text[..start]) {
        let pronoun = text.split_off(start);
        text.push_str(&capitalized(&pronoun));
    }
    Ok(())
}

fn agree(
    machine: &mut Machine,
    selection: Selection,
    subject: &Expr,
    choices: usize,
) -> Outcome<usize> {
    let Some(language) = translation::translating(machine) else {
        return prose::select(machine, subject, choices);
    };
    let gender = match (selection, machine.eval(subject)?) {
        (Selection::Pronoun, _) => match machine
            .run
            .last_named
            .filter(|&person| machine.world.is_alive(person))
        {
            Some(person) => prose::gender(machine, person)? as usize,
            None => 2,
        },
        (_, Value::Whole(count)) => {
            return Ok(language.grammar.plurals.position(count as f64, choices));
        }
        (_, Value::Real(count)) => return Ok(language.grammar.plurals.position(count, choices)),
        (_, Value::List(list)) => {
            return Ok(language
                .grammar
                .plurals
                .position(list.len() as f64, choices));
        }
        (Selection::Agreement, Value::Entity(entity)) => {
            prose::note_named(machine, entity)?;
            grammatical_gender(machine, entity)?
        }
        (Selection::Agreement, Value::Text(noun)) if !noun.is_empty() => {
            gender_of_noun(machine, &noun, None)
        }
        _ => return prose::select(machine, subject, choices),
    };
    Ok(if gender < choices { gender } else { 0 })
}

/// The position of a selector's choice: by an entity's `gender`, else by that of what it is called.
pub(crate) fn grammatical_gender(machine: &mut Machine, entity: Entity) -> Outcome<usize> {
    let is_person = machine.world.kind(entity) == Name::PERSON;
    match terms::source_noun(machine, entity)? {
        Some(noun) if machine.property(entity, Name::GENDER)?.is_nothing() => {
            let is_named =
                is_person && machine.property(entity, Name::SHORT)?.as_text() != Some(&noun);
            Ok(if is_named {
                2
            } else {
                gender_of_noun(machine, &noun, Some(entity))
            })
        }
        _ => Ok(prose::gender(machine, entity)? as usize),
    }
}

fn gender_of_noun(machine: &Machine, noun: &str, of: Option<Entity>) -> usize {
    let Some(language) = translation::translating(machine) else {
        return 0;
    };
    let term = terms::term_for(machine, noun, of, of.is_some());
    let by_ending = || match term {
        Some(term) => language.grammar.gender(&language.plain_form(term, 0)?),
        None => language
            .grammar
            .gender(&translation::recent_translation(machine, noun)?),
    };
    term.and_then(|term| term.gender)
        .or_else(by_ending)
        .unwrap_or(0)
}
