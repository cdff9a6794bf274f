//! What people are seen to do in a loaded location: chatter, and the words of a timetable.

use std::sync::Arc;

use crate::base::{Entity, Map, Name, Outcome, Value, capitalized, hash_text, mix};
use crate::compile::Prose;
use crate::interpreter::Machine;
use crate::things;
use crate::world::Dice;

#[derive(Default)]
struct Compiled(Map<String, Arc<Prose>>);

#[derive(Default)]
struct Loaded {
    revision: u64,
    places: Vec<Entity>,
}

pub(super) fn say_on_leaving(
    machine: &mut Machine,
    walker: Entity,
    place: Entity,
    says: &str,
) -> Outcome {
    if !things::is_loaded(machine, place) {
        return Ok(());
    }
    let prose = machine.with_cache(|machine, Compiled(known)| {
        if !known.contains_key(says) {
            let Machine {
                program,
                world,
                host,
                ..
            } = machine;
            let file = host.sources.add("a timetable's `says`", says.to_owned());
            known.insert(
                says.to_owned(),
                world
                    .add_names(|names| program.typed_prose(&host.sources, file, names))?
                    .into(),
            );
        }
        Outcome::Ok(known[says].clone())
    });
    // Where people are must not depend on what is loaded, so faulty wording cannot be allowed to end the walk.
    if let Err(fault) = prose.and_then(|prose| {
        show(machine, walker, place, |machine| {
            machine.render_saying(&prose, says)
        })
    }) {
        machine.report(fault);
    }
    Ok(())
}

/// The loaded locations, if anybody in the game has anything to say.
pub(super) fn stages(machine: &mut Machine) -> Vec<Entity> {
    let mut places = machine.with_cache(|machine, loaded: &mut Loaded| {
        let (world, revision) = (
            &*machine.world,
            machine.world.revision(Name::LOCATION, &[Name::LOADED]),
        );
        if std::mem::replace(&mut loaded.revision, revision) != revision {
            loaded.places = world
                .of_kind(Name::LOCATION)
                .filter(|&place| world.stored(place, Name::LOADED).is_true())
                .collect();
        }
        loaded.places.clone()
    });
    let players = machine
        .player()
        .and_then(|player| machine.world.location_of(player));
    places.extend(players.filter(|place| !places.contains(place)));
    places.retain(|&place| talkers(machine, place).next().is_some());
    places
}

/// One line in each loaded location. It is picked by a hash, so that loading uses up no dice.
pub(super) fn chatter(machine: &mut Machine) -> Outcome {
    for place in stages(machine) {
        let counters = &machine.world.counters;
        let bits = mix(&[
            counters.dice.seed(),
            counters.now as u64,
            hash_text(machine.world.id(place).folded()),
        ]);
        let talkers: Vec<_> = talkers(machine, place).collect();
        let (talker, lines) = talkers[Dice::scale(bits, talkers.len() as u64) as usize];
        let line = &lines[Dice::scale(mix(&[bits]), lines.len() as u64) as usize];
        show(machine, talker, place, |machine| machine.render(line))?;
    }
    Ok(())
}

fn talkers<'a>(
    machine: &Machine<'a>,
    place: Entity,
) -> impl Iterator<Item = (Entity, &'a [Arc<Prose>])> {
    let beings = things::BEINGS
        .into_iter()
        .flat_map(move |kind| machine.world.linked(kind, Name::AT, place));
    let others =
        beings.filter(|&being| Some(being) != machine.player() && !machine.world.is_dead(being));
    others
        .filter_map(|being| Some((being, &machine.type_of(being)?.chatter[..])))
        .filter(|(_, lines)| !lines.is_empty())
}

fn show(
    machine: &mut Machine,
    who: Entity,
    place: Entity,
    word: impl Fn(&mut Machine) -> Outcome<String>,
) -> Outcome {
    let text = machine.look(|machine| {
        machine.run.last_named = Some(who);
        machine.with_slots([who.into(), who.into(), Value::Nothing], |machine| {
            machine.render_in_both_languages(|machine| Ok(capitalized(&word(machine)?)))
        })
    })?;
    let mut onlookers = things::at(machine, &[Name::PERSON], place)?;
    onlookers.retain(|&onlooker| onlooker != who);
    machine.tell_even_nobody(&onlookers, text)
}
