//! Renders prose: fills placeholders, picks alternatives and follows pronouns.

use super::Machine;
use crate::base::{Entity, Limit, Name, Outcome, Text, Value, emphasis, fault, mix, with_stack};
use crate::compile::{Expr, Prose};
use crate::interpreter::eval;
use crate::interpreter::joints::Joints;
use crate::interpreter::spacing::{Draft, Spacing};
use crate::interpreter::translation::{self, agreement, terms};
use crate::interpreter::values;
use crate::syntax::ast::Part;
use crate::world::Dice;

/// What each part of some prose counts as, beside an instruction of register code.
const PART_WORK: u64 = 16;

/// In the order of the choices of a pronoun or a selector.
#[derive(Clone, Copy)]
pub(super) enum Gender {
    Male,
    Female,
    Other,
}

pub(super) fn render_as_written(
    machine: &mut Machine,
    prose: &Prose,
    spacing: Spacing,
) -> Outcome<String> {
    let mut draft = Draft::with_capacity(prose.span.range().len());
    let was_pure = std::mem::replace(&mut machine.scope.is_pure, true);
    let rendered = write_prose(machine, prose, &mut draft);
    machine.scope.is_pure = was_pure;
    let text = draft.finish(spacing);
    rendered
        .and_then(|()| check_length(machine, &text))
        .and_then(|()| machine.visit(text.len()))
        .and_then(|()| {
            let parts = prose.parts.len() as u64;
            machine.budget.count_work(PART_WORK * (parts + 1))
        })
        .map_err(|fault| fault.at(prose.span))?;
    Ok(text)
}

/// A value as a placeholder shows it.
pub(crate) fn show(machine: &mut Machine, value: &Value) -> Outcome<String> {
    let mut text = String::new();
    write_value(machine, value, &mut text)?;
    machine.visit(text.len()).map(|()| text)
}

pub(super) fn write_prose(machine: &mut Machine, prose: &Prose, draft: &mut Draft) -> Outcome {
    for part in &prose.parts {
        let text = &mut draft.text;
        let start = text.len();
        let chosen = match part {
            Part::Plain(plain) => {
                text.push_str(plain);
                continue;
            }
            Part::Value(expr) if machine.language_mode.is_translating => {
                write_in_case(machine, expr, text).map(|()| None)?
            }
            Part::Value(expr) => write_placeholder(machine, expr, text).map(|()| None)?,
            Part::Pronoun { forms, is_capital } => {
                write_pronoun(machine, forms, *is_capital, text).map(|()| None)?
            }
            Part::Selector(subject, choices) if machine.language_mode.is_translating => {
                agreement::write_agreeing(machine, subject, choices, draft).map(|()| None)?
            }
            Part::Selector(subject, choices) => {
                choices.get(select(machine, subject, choices.len())?)
            }
            Part::Alternatives { choices, salt } => {
                // A question must read the same after a save, which does not hold the steps.
                let steps = if machine.scope.is_rendering_question {
                    0
                } else {
                    machine.budget.steps
                };
                let hash = mix(&[
                    machine.world.counters.dice.seed(),
                    *salt,
                    machine.world.counters.runs_and_answers,
                    steps,
                ]);
                choices.get(Dice::scale(hash, choices.len() as u64) as usize)
            }
        };
        if let Some(chosen) = chosen {
            match &chosen.parts[..] {
                [Part::Plain(plain)] => draft.text.push_str(plain),
                _ => with_stack(|| write_prose(machine, chosen, draft))?,
            }
        }
        draft.end_placeholder(start);
    }
    Ok(())
}

fn write_in_case(machine: &mut Machine, expr: &Expr, text: &mut String) -> Outcome {
    let language = translation::translating(machine);
    let case = language.and_then(|language| language.cases.get(&expr.span).copied());
    translation::in_case(machine, case.unwrap_or(0), |machine| {
        write_placeholder(machine, expr, text)
    })
}

fn write_placeholder(machine: &mut Machine, expr: &Expr, text: &mut String) -> Outcome {
    let value = machine.eval(expr)?;
    if value.is_nothing() {
        let unset = fault!(
            expr.span =>
            "{} is nothing, so it is shown as 0", values::quoted(machine, expr.span);
            "give it a value first, or declare one with `var`"
        );
        machine.warn("unset-placeholder", unset);
    }
    let start = text.len();
    write_value(machine, &value, text)?;
    // A player could type the characters that marks are made of.
    if machine.program.settings.has_emphasis && text[start..].contains(emphasis::is_mark) {
        let plain = text[start..].replace(emphasis::is_mark, "\u{fffd}");
        text.replace_range(start.., &plain);
    }
    Ok(())
}

fn write_value(machine: &mut Machine, value: &Value, text: &mut String) -> Outcome {
    match value {
        Value::Nothing => text.push('0'),
        Value::Bool(truth) => text.push_str(if *truth { "true" } else { "false" }),
        Value::Whole(whole) => text.push_str(itoa::Buffer::new().format(*whole)),
        Value::Real(real) => Value::write_number(*real, text),
        Value::Text(plain) if machine.language_mode.translates_values => {
            text.push_str(&terms::translated(machine, plain, None))
        }
        Value::Text(plain) => text.push_str(plain),
        Value::Script(script) => text.push_str(machine.program.script(*script).name()),
        Value::Entity(entity) => write_entity(machine, *entity, text)?,
        Value::List(list) => write_series(
            machine,
            list.iter().map(|item| ("", item)),
            list.len(),
            text,
        )?,
        Value::Record(record) => write_series(
            machine,
            record.iter().map(|(key, field)| (&**key, field)),
            record.len(),
            text,
        )?,
    }
    // No character has more than four bytes; `render` counts them exactly at the end.
    machine
        .limits
        .check(Limit::ValueSize, text.len() as u64 / 4)
}

fn write_entity(machine: &mut Machine, entity: Entity, text: &mut String) -> Outcome {
    note_named(machine, entity)?;
    let supplier = &machine.rules.systems.supplier;
    let name = own_name(machine, entity)?;
    let common = match name {
        None => (supplier.common_name)(machine, entity)?,
        Some(_) if machine.scope.is_narrating => (supplier.name_with_article)(machine, entity)?,
        Some(_) => None,
    };
    // An id such as `smith` stands in for a person's name.
    let takes_capital = common.is_some()
        || (machine.scope.is_narrating
            && name.is_none()
            && machine.world.kind(entity) == Name::PERSON);
    let words = common.or(name).unwrap_or_else(|| machine.world.id(entity));
    if takes_capital && needs_capital(machine, text) {
        text.push_str(&crate::base::capitalized(&words));
    } else {
        text.push_str(&words);
    }
    Ok(())
}

/// Renders the catalogue's wording, which leaves no trace, with these values in its slots.
pub(crate) fn narrate<'a>(
    machine: &mut Machine<'a>,
    slots: impl IntoIterator<Item = Value>,
    render: impl FnOnce(&mut Machine<'a>) -> Outcome<String>,
) -> Outcome<String> {
    let was_narrating = std::mem::replace(&mut machine.scope.is_narrating, true);
    let text = machine.look(|machine| eval::with_slots(machine, slots, render));
    machine.scope.is_narrating = was_narrating;
    text
}

fn write_series<'v>(
    machine: &mut Machine,
    items: impl Iterator<Item = (&'v str, &'v Value)>,
    count: usize,
    text: &mut String,
) -> Outcome {
    machine.visit(count)?;
    let joints = Joints::of(machine, "and");
    for (index, (key, item)) in items.enumerate() {
        text.push_str(joints.before(index, count));
        if !key.is_empty() {
            text.extend([key, ": "]);
        }
        with_stack(|| write_value(machine, item, text))?;
    }
    Ok(())
}

/// What a player reads for an entity: its name, else what it is, else its id.
pub(crate) fn name_of(machine: &mut Machine, entity: Entity) -> Outcome<Text> {
    let name = match own_name(machine, entity)? {
        None => (machine.rules.systems.supplier.common_name)(machine, entity)?,
        name => name,
    };
    Ok(name.unwrap_or_else(|| machine.world.id(entity)))
}

fn own_name(machine: &mut Machine, entity: Entity) -> Outcome<Option<Text>> {
    Ok(match machine.property(entity, Name::NAME)? {
        Value::Text(name) if machine.language_mode.is_translating => {
            Some(terms::translated(machine, &name, Some(entity)))
        }
        Value::Text(name) => Some(name),
        number @ (Value::Whole(_) | Value::Real(_)) => Some(show(machine, &number)?.into()),
        _ => None,
    })
}

fn write_pronoun(
    machine: &mut Machine,
    forms: &[&str; 3],
    is_capital: bool,
    text: &mut String,
) -> Outcome {
    let person = machine
        .run
        .last_named
        .filter(|&person| machine.world.is_alive(person));
    let word = forms[person.map_or(Ok(Gender::Other), |person| gender(machine, person))? as usize];
    let start = text.len();
    text.push_str(word);
    if is_capital || needs_capital(machine, &text[..start]) {
        text[start..=start].make_ascii_uppercase();
    }
    Ok(())
}

/// The position of a selector's choice. It may be past the last, for a selector with one.
pub(super) fn select(machine: &mut Machine, subject: &Expr, choices: usize) -> Outcome<usize> {
    let is_first = match machine.eval(subject)? {
        Value::Entity(entity) if note_named(machine, entity)? => {
            let position = gender(machine, entity)? as usize;
            return Ok(if position < choices { position } else { 0 });
        }
        Value::Entity(entity) if choices > 2 => {
            return gender(machine, entity).map(|gender| gender as usize);
        }
        // Whether there is any, for a selector that has no plural to give.
        value if choices == 1 => value.is_true(),
        Value::Whole(count) => count == 1,
        Value::Real(count) => Value::as_shown(count) == 1.0,
        Value::List(list) => list.len() == 1,
        value => value.is_true(),
    };
    Ok(usize::from(!is_first))
}

/// Makes a person the one that pronouns mean, and returns whether the entity is one.
pub(crate) fn note_named(machine: &mut Machine, entity: Entity) -> Outcome<bool> {
    let is_person = machine.world.kind(entity) == Name::PERSON
        || !machine.property(entity, Name::GENDER)?.is_nothing();
    if is_person {
        machine.run.last_named = Some(entity);
    }
    Ok(is_person)
}

pub(super) fn gender(machine: &mut Machine, entity: Entity) -> Outcome<Gender> {
    Ok(
        match machine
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

pub(crate) fn check_length(machine: &Machine, text: &str) -> Outcome {
    let most = machine.limits[Limit::ValueSize];
    if text.len() as u64 <= most {
        Ok(())
    } else {
        machine
            .limits
            .check(Limit::ValueSize, text.chars().count() as u64)
    }
}

/// Whether what comes after this much of a line starts a sentence.
pub(super) fn needs_capital(machine: &Machine, before: &str) -> bool {
    let goes_on = machine.scope.is_mid_sentence && !before.contains(char::is_alphanumeric);
    starts_sentence(before) && (!goes_on || before.contains(['.', '!', '?']))
}

pub(super) fn starts_sentence(before: &str) -> bool {
    let is_opener = |c: char| {
        emphasis::is_mark(c)
            || matches!(
                c,
                '"' | '\'' | '“' | '‘' | '„' | '«' | '(' | '[' | '¿' | '¡'
            )
    };
    let is_closer =
        |c: char| emphasis::is_mark(c) || matches!(c, '"' | '\'' | '”' | '’' | '»' | ')' | ']');
    let before_spaces = before.trim_end_matches(is_opener);
    let last = before_spaces.trim_end_matches(|c: char| c.is_whitespace() && c != '\n');
    last.is_empty()
        || last.ends_with('\n')
        || last
            .trim_end_matches(is_closer)
            .ends_with(['.', '!', '?', '。', '！', '？'])
            && !last.ends_with("...")
}
