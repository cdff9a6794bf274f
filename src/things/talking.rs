//! What is done to people: talking, asking and telling, and attacking.

use super::actions::{self, Attempt};
use super::deeds::{Deed, Refusal, Verb};
use super::matching::words;
use super::verbs::Common;
use super::{english, nouns, places, telling};
use crate::base::{Entity, Name, Outcome, Value};
use crate::compile::ActionRole;
use crate::interpreter::{About, Machine, phrasebook};
use crate::story;
use crate::world::{Due, Queued};

pub(super) fn refusal<'a>(
    machine: &mut Machine<'a>,
    deed: &Deed<'a>,
    thing: Entity,
) -> Outcome<Option<Refusal<'a>>> {
    let is_somebody = places::is_being(machine, thing) && !machine.world.is_dead(thing);
    let phrase = match &deed.verb {
        _ if thing == deed.actor || machine.world.is_dead(thing) => "cannot",
        Verb::Discuss(_, Some(_)) => return Ok(None),
        Verb::Common(Common::Talk) if conversation(machine, thing)?.is_some() => return Ok(None),
        _ if !is_somebody => "cannot",
        Verb::Common(Common::Attack) => return Ok(None),
        Verb::Common(_)
            if !actions::in_role(machine, thing, deed.actor, ActionRole::Topic).is_empty() =>
        {
            "ask_about"
        }
        Verb::Common(_) => "nothing_to_say",
        _ => "no_topic",
    };
    Ok(Some(Refusal::about(phrase, thing)))
}

/// The script that somebody's `talk` names, if it could play now.
pub(super) fn conversation(machine: &mut Machine, person: Entity) -> Outcome<Option<Queued>> {
    let Some(property) = machine.world.names().find("talk") else {
        return Ok(None);
    };
    let script = match machine.property(person, property)? {
        Value::Script(script) => Some(script),
        Value::Text(name) => machine.program.script_with_text(&name),
        _ => None,
    };
    let with = vec![(Name::SPEAKER, person.into())];
    match script {
        Some(script) if story::is_eligible(machine, script, &with)? => {
            Ok(Some(Queued { script, with }))
        }
        _ => Ok(None),
    }
}

pub(super) fn talk(machine: &mut Machine, person: Entity) -> Outcome {
    if let Some(queued) = conversation(machine, person)? {
        machine.world.enqueue(Due::AfterThisRun, queued);
    }
    Ok(())
}

/// The topics whose `when` holds, in the order written.
pub(super) fn open_topics<'a>(
    machine: &mut Machine<'a>,
    person: Entity,
    actor: Entity,
) -> Outcome<Vec<Attempt<'a>>> {
    let mut open = Vec::new();
    for topic in actions::in_role(machine, person, actor, ActionRole::Topic) {
        if topic.obstacle(machine)?.is_none() {
            open.push(topic);
        }
    }
    Ok(open)
}

/// The first open topic that some words speak of, or else the default one.
pub(super) fn topic_for<'a>(
    machine: &mut Machine<'a>,
    person: Entity,
    actor: Entity,
    typed: &[String],
) -> Outcome<Option<Attempt<'a>>> {
    let open = open_topics(machine, person, actor)?;
    let fits = |topic: &&Attempt<'a>| {
        !topic.action.is_default_topic()
            && nouns::verbs_of(machine, topic.action).any(|known| mentions(typed, known))
    };
    let default = || open.iter().find(|topic| topic.action.is_default_topic());
    Ok(open.iter().find(fits).or_else(default).copied())
}

/// Whether the words of a phrase stand together among those typed, in the singular or the plural.
fn mentions(typed: &[String], phrase: &str) -> bool {
    let wanted = words(phrase);
    let is_alike = |(typed, wanted): (&String, &String)| {
        let typed = typed.strip_suffix("'s").unwrap_or(typed);
        let wanted = wanted.strip_suffix("'s").unwrap_or(wanted);
        typed == wanted || english::plural(typed) == wanted || typed == english::plural(wanted)
    };
    !wanted.is_empty()
        && typed
            .windows(wanted.len())
            .any(|run| run.iter().zip(&wanted).all(is_alike))
}

pub(super) fn attack(machine: &mut Machine, attacker: Entity, victim: Entity) -> Outcome {
    let about = About::thing(victim).by(attacker);
    let to_attacker = phrasebook::phrase(machine, "attack", about.clone())?;
    telling::tell(machine, &[attacker], to_attacker)?;
    let (victims, onlookers): (Vec<_>, Vec<_>) = places::others(machine, attacker)?
        .into_iter()
        .partition(|&person| person == victim);
    for (readers, phrase) in [(victims, "attacks_you"), (onlookers, "attacks")] {
        let text = phrasebook::phrase(machine, phrase, about.clone())?;
        telling::tell(machine, &readers, text)?;
    }
    machine.world.count_turn();
    (super::people(machine).attack)(machine, attacker, victim)
}
