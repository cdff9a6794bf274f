//! What people are seen to do in a loaded location: chatter, and the words of a timetable.

use std::sync::Arc;

use super::state;
use crate::base::{Entity, Map, Name, Outcome, Value, capitalized, hash_text, mix};
use crate::compile::Prose;
use crate::interpreter::Machine;
use crate::interpreter::prose::narrate;
use crate::interpreter::translation;
use crate::things;
use crate::things::telling;
use crate::things::types;
use crate::world::Dice;

#[derive(Default)]
pub(super) struct Compiled(Map<String, Arc<Prose>>);

#[derive(Default)]
pub(super) struct Loaded {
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
    let prose = state::with_cache(
        machine,
        |caches| &mut caches.sayings,
        |machine, Compiled(known)| {
            if !known.contains_key(says) {
                let file = machine
                    .sources_mut()
                    .add("a timetable's `says`", says.to_owned());
                known.insert(
                    says.to_owned(),
                    machine
                        .compile_typed(|program, sources, names| {
                            program.typed_prose(sources, file, names)
                        })?
                        .into(),
                );
            }
            Outcome::Ok(known[says].clone())
        },
    );
    // Where people are must not depend on what is loaded, so faulty wording cannot be allowed to
    // end the walk.
    if let Err(fault) = prose.and_then(|prose| {
        show(machine, walker, place, |machine| {
            translation::render_saying(machine, &prose, says)
        })
    }) {
        machine.report(fault);
    }
    Ok(())
}

/// The loaded locations, if anybody in the game has anything to say.
pub(super) fn stages(machine: &mut Machine) -> Vec<Entity> {
    let mut places = state::with_cache(
        machine,
        |caches| &mut caches.loaded,
        |machine, loaded: &mut Loaded| {
            let world = &*machine.world;
            let revision = machine.world.revision(Name::LOCATION, &[Name::LOADED]);
            if std::mem::replace(&mut loaded.revision, revision) != revision {
                loaded.places = world
                    .of_kind(Name::LOCATION)
                    .filter(|&place| world.stored(place, Name::LOADED).is_true())
                    .collect();
            }
            loaded.places.clone()
        },
    );
    let players =
        crate::things::player(machine).and_then(|player| machine.world.location_of(player));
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
        show(machine, talker, place, |machine| {
            translation::render(machine, line)
        })?;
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
    let others = beings.filter(|&being| {
        Some(being) != crate::things::player(machine) && !machine.world.is_dead(being)
    });
    others
        .filter_map(|being| Some((being, &types::type_of(machine, being)?.chatter[..])))
        .filter(|(_, lines)| !lines.is_empty())
}

fn show(
    machine: &mut Machine,
    who: Entity,
    place: Entity,
    word: impl Fn(&mut Machine) -> Outcome<String>,
) -> Outcome {
    let text = narrate(
        machine,
        [who.into(), who.into(), Value::Nothing],
        |machine| {
            machine.set_last_named(Some(who));
            translation::render_in_both_languages(machine, |machine| {
                Ok(capitalized(&word(machine)?))
            })
        },
    )?;
    let mut onlookers = things::at(machine, &[Name::PERSON], place)?;
    onlookers.retain(|&onlooker| onlooker != who);
    telling::tell_even_nobody(machine, &onlookers, text)
}
