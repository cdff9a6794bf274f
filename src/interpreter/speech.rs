//! Carries out a line of prose: who says it, what the player reads, and what the saga keeps.

use super::translation::{self, terms};
use super::{Machine, paragraphs, prose, values};
use crate::base::{Event, Outcome, Text, Value, emphasis, fault};
use crate::compile::{Expr, Node, Prose};
use crate::syntax::ast::{Audience, Delivery, LineTags};
use crate::world::SagaLine;

#[derive(Default)]
struct Speaker {
    id: Option<String>,
    name: Option<String>,
}

pub(super) fn say(machine: &mut Machine, prose: &Prose, line: &Delivery<Expr>) -> Outcome {
    let speaker = match &line.speaker {
        Some(who) => speaker(machine, who)?,
        None => Speaker::default(),
    };
    let is_shown = line.audience != Audience::Saga;
    machine.scope.is_mid_sentence = is_shown
        && paragraphs::joined_by(machine, line)
            .is_some_and(|paragraph| paragraphs::is_mid_sentence(machine, paragraph));
    let rendered = translation::render(machine, prose);
    machine.scope.is_mid_sentence = false;
    let (text, parts) = emphasis::split(translation::shown(machine, rendered?));

    // A bare `text:` is meant to be blank, but a line of empty placeholders is not.
    let has_text = !text.is_empty() || prose.parts.is_empty();
    let for_saga = (has_text && line.audience != Audience::Player).then(|| text.clone());
    if is_shown {
        let event = has_text.then(|| Event::Text {
            text,
            speaker: speaker.id,
            speaker_name: speaker.name,
            tags: tags_for_host(&line.tags),
            id: id_for_host(&line.tags),
            parts,
        });
        paragraphs::show(machine, line, event)?;
    }
    for_saga.map_or(Ok(()), |text| write_in_saga(machine, text))
}

pub(super) fn tags_for_host(tags: &LineTags) -> Vec<String> {
    tags.others.iter().map(Text::to_string).collect()
}

pub(super) fn id_for_host(tags: &LineTags) -> Option<String> {
    tags.id.as_ref().map(|(id, _)| id.to_string())
}

fn speaker(machine: &mut Machine, who: &Expr) -> Outcome<Speaker> {
    let value = machine.look(|machine| machine.eval(who))?;
    match value {
        Value::Entity(_) | Value::Text(_) => {}
        Value::Nothing => return Ok(nobody(machine, who)),
        _ => {
            let wanted = "an entity or a text";
            return Err(values::mistyped(machine, &value, who.span, "`say`", wanted));
        }
    }
    let name =
        translation::render_in_both_languages(machine, |machine| prose::show(machine, &value))?;
    let entity = value.as_entity();
    machine.run.last_named = entity.or(machine.run.last_named);
    Ok(Speaker {
        id: entity.map(|entity| machine.world.id(entity).to_string()),
        name: Some(translation::shown(machine, name)).filter(|name| !name.is_empty()),
    })
}

/// The line is worth more to a player than its speaker, so it is shown all the same.
fn nobody(machine: &mut Machine, who: &Expr) -> Speaker {
    let unset = fault!(
        who.span =>
        "{} is nothing, so nobody in the world says this", values::quoted(machine, who.span);
        "add that person to the world, or put a name in quotes, as in `say \"A voice\": …`"
    );
    machine.warn("unknown-speaker", unset);
    let is_name = matches!(who.node, Node::Global(_));
    Speaker {
        id: None,
        name: is_name.then(|| machine.host.sources.text(who.span).to_owned()),
    }
}

fn write_in_saga(machine: &mut Machine, text: String) -> Outcome {
    let calendar = &machine.program.settings.calendar;
    let date = calendar.date(machine.world.counters.now);
    let line = SagaLine {
        text: text.as_str().into(),
        year: date.year as u32,
        season: calendar.seasons[date.season].clone(),
    };
    let season = terms::shown_text(machine, &line.season);
    machine.emit(Event::Saga {
        text,
        year: line.year,
        season,
    })?;
    machine.world.unwatched.write_in_saga(line);
    Ok(())
}
