//! What `look` and `inventory` say.

use super::features::{self, CONTAINER};
use super::places::{self, BEINGS};
use super::{actions, distance, naming};
use crate::base::{Entity, List, Name, Outcome, Set, Value};
use crate::compile::context;
use crate::interpreter::phrasebook;
use crate::interpreter::prose;
use crate::interpreter::translation;
use crate::interpreter::translation::terms;
use crate::interpreter::{About, Machine};
use crate::things::nouns;
use crate::things::types;

pub(crate) fn surroundings(machine: &mut Machine, viewer: Entity) -> Outcome<String> {
    match machine.world.location_of(viewer) {
        Some(place) => describe(machine, place, viewer),
        None => phrasebook::phrase(machine, "nowhere", About::default()),
    }
}

pub(super) fn describe(machine: &mut Machine, thing: Entity, viewer: Entity) -> Outcome<String> {
    translation::render_in_both_languages(machine, |machine| {
        let lines = if machine.world.kind(thing) == Name::LOCATION {
            place_lines(machine, thing, viewer)?
        } else {
            thing_lines(machine, thing, viewer)?
        };
        Ok(lines
            .into_iter()
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join("\n"))
    })
}

pub(super) fn inventory(machine: &mut Machine, who: Entity) -> Outcome<String> {
    let carried = places::at(machine, &[Name::ITEM], who)?;
    if carried.is_empty() {
        phrasebook::phrase(machine, "carrying_nothing", About::default())
    } else {
        translation::render_in_both_languages(machine, |machine| {
            listing(machine, "carrying", who, &carried)
        })
    }
}

pub(super) fn exit_names(machine: &mut Machine, place: Option<Entity>) -> List {
    let names: Vec<_> = place
        .into_iter()
        .flat_map(|place| places::exits(&machine.world, place))
        .map(|(name, _)| name.clone())
        .collect();
    names
        .iter()
        .map(|name| terms::translated(machine, name, None))
        .collect()
}

/// Empty if there is nothing to list.
fn listing(
    machine: &mut Machine,
    phrase: &str,
    holder: Entity,
    things: &[Entity],
) -> Outcome<String> {
    if things.is_empty() {
        return Ok(String::new());
    }
    let what = naming::listed(machine, things)?.into();
    let line = phrasebook::phrase(
        machine,
        phrase,
        About {
            what,
            count: Value::count(things.len()),
            ..About::thing(holder)
        },
    )?;
    Ok(crate::base::capitalized(&line))
}

fn place_lines(machine: &mut Machine, place: Entity, viewer: Entity) -> Outcome<Vec<String>> {
    let mut lines = vec![prose::name_of(machine, place)?.to_string()];
    lines.extend(
        nouns::wording(machine, place, Name::DESCRIPTION)?
            .map(|description| description.trim_end().to_owned()),
    );
    if distance::has_grid(machine, place) && machine.world.location_of(viewer) == Some(place) {
        let cell = distance::cell_under(machine, viewer)?;
        let cell = cell.as_text().map_or(cell.clone(), |cell| {
            terms::translated(machine, cell, None).into()
        });
        lines.extend(
            cell.is_true()
                .then(|| phrasebook::phrase(machine, "standing_on", About::what(cell)))
                .transpose()?,
        );
    }
    let exits = exit_names(machine, Some(place));
    lines.push(phrasebook::phrase(
        machine,
        if exits.is_empty() {
            "no_exits"
        } else {
            "exits"
        },
        About::what(exits),
    )?);
    let mut beings = places::at(machine, &BEINGS, place)?;
    beings.retain(|&being| being != viewer);
    lines.push(listing(machine, "people", place, &beings)?);
    let things = places::at(machine, &[Name::PROP, Name::ITEM], place)?;
    lines.push(listing(machine, "you_see", place, &things)?);
    Ok(lines)
}

fn thing_lines(machine: &mut Machine, thing: Entity, viewer: Entity) -> Outcome<Vec<String>> {
    let description = nouns::wording(machine, thing, Name::DESCRIPTION)?;
    let mut sentences =
        Vec::from_iter(description.map(|description| description.trim_end().to_owned()));
    for state in types::type_of(machine, thing)
        .into_iter()
        .flat_map(|known| &known.states)
    {
        let sentence = if machine.property(thing, state.name)?.is_true() {
            &state.when_set
        } else {
            &state.when_unset
        };
        sentences.extend(
            sentence
                .as_ref()
                .map(|prose| naming::render_state(machine, thing, state.name, prose, Some(viewer)))
                .transpose()?,
        );
    }
    sentences.retain(|sentence| !sentence.is_empty());
    let mut lines = vec![sentences.join(" ")];
    let held = places::at(machine, &[Name::ITEM], thing)?;
    if places::is_being(machine, thing) {
        lines.push(listing(machine, "carries", thing, &held)?);
    } else if features::is_active(machine, thing, CONTAINER)? {
        lines.push(if held.is_empty() {
            phrasebook::phrase(machine, "empty", About::thing(thing))?
        } else {
            listing(machine, "holds", thing, &held)?
        });
    }
    if lines.iter().all(String::is_empty) {
        lines.push(phrasebook::phrase(machine, "plain", About::thing(thing))?);
    }
    let mut active = Set::default();
    for feature in features::all(machine, thing) {
        if features::works(machine, thing, feature)? {
            let name = &machine.program.catalogue.features[feature.kind].name;
            active.insert(
                terms::translated_as(machine, context::FEATURE, name, thing, 1)
                    .as_ref()
                    .unwrap_or(name)
                    .to_string(),
            );
        }
    }
    let verbs = actions::verbs(machine, thing, viewer)?
        .iter()
        .map(|verb| verb.to_string())
        .collect();
    for (phrase, words) in [
        ("active_features", Vec::from_iter(active)),
        ("you_can", verbs),
    ] {
        lines.extend(
            (!words.is_empty())
                .then(|| phrasebook::phrase(machine, phrase, About::what(words.join(", "))))
                .transpose()?,
        );
    }
    Ok(lines)
}
