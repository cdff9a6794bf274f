//! What `look` and `inventory` say.

use super::deeds::{Deed, Refusal, Verb};
use super::features::{self, CONTAINER, SUPPORTER, UNLISTED};
use super::places::{self, BEINGS};
use super::verbs::Common;
use super::{distance, doors, inscriptions, naming, nouns, sight, suggestions, types};
use crate::base::{Entity, List, Name, Outcome, Set, Value, capitalized, writing};
use crate::compile::context;
use crate::interpreter::joints::Joints;
use crate::interpreter::translation::{self, terms};
use crate::interpreter::{About, Machine, phrasebook, prose};

/// What the actor of a deed that only looks is shown.
pub(super) fn view(machine: &mut Machine, deed: &Deed) -> Outcome<String> {
    match (&deed.verb, deed.thing) {
        (Verb::Common(Common::Inventory), _) => inventory(machine, deed.actor),
        (Verb::Common(Common::Read), Some(thing)) => {
            translation::render_in_both_languages(machine, |machine| {
                inscriptions::read(machine, thing, deed.actor)
            })
        }
        (Verb::LookTo(_, to), _) => {
            let name = prose::name_of(machine, *to)?;
            phrasebook::phrase(machine, "leads_to", About::what(name))
        }
        (_, Some(thing)) => describe(machine, thing, deed.actor),
        (_, None) => surroundings(machine, deed.actor),
    }
}

pub(super) fn refusal_to_read<'a>(
    machine: &mut Machine<'a>,
    thing: Entity,
) -> Outcome<Option<Refusal<'a>>> {
    let is_blank = nouns::wording(machine, thing, Name::INSCRIPTION)?.is_none();
    Ok(is_blank.then(|| Refusal::about("nothing_to_read", thing)))
}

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

fn inventory(machine: &mut Machine, who: Entity) -> Outcome<String> {
    let carried = items_at(machine, who)?;
    let purse = match features::first_trader(machine.program) {
        Some(_) => machine.property(who, Name::PURSE)?,
        None => Value::Nothing,
    };
    translation::render_in_both_languages(machine, |machine| {
        let mut lines = vec![match carried.is_empty() {
            true => phrasebook::phrase(machine, "carrying_nothing", About::default())?,
            false => listing(machine, "carrying", who, &carried)?,
        }];
        if purse.is_number() {
            let about = About {
                count: purse.clone(),
                ..About::default()
            };
            lines.push(phrasebook::phrase(machine, "purse", about)?);
        }
        lines.retain(|line| !line.is_empty());
        Ok(lines.join("\n"))
    })
}

pub(super) fn exit_names(machine: &mut Machine, place: Option<Entity>) -> Outcome<List> {
    let exits = place.map_or(Ok(Vec::new()), |place| doors::known_exits(machine, place))?;
    Ok(exits
        .iter()
        .map(|(name, _)| terms::translated(machine, name, None))
        .collect())
}

fn items_at(machine: &mut Machine, holder: Entity) -> Outcome<Vec<Entity>> {
    let items = places::at(machine, &[Name::ITEM], holder)?;
    sight::noticed(machine, items)
}

/// Empty if there is nothing to list.
fn listing(
    machine: &mut Machine,
    phrase: &str,
    holder: Entity,
    things: &[Entity],
) -> Outcome<String> {
    let Some(&first) = things.first() else {
        return Ok(String::new());
    };
    // "Some boots are", though they are one thing.
    let count = things.len() + usize::from(things.len() == 1 && naming::is_plural(machine, first)?);
    let listed =
        phrasebook::in_case_of(machine, phrase, |machine| naming::listed(machine, things))?;
    let about = About {
        what: listed.into(),
        count: Value::count(count),
        ..About::thing(holder)
    };
    Ok(capitalized(&phrasebook::phrase(machine, phrase, about)?))
}

fn place_lines(machine: &mut Machine, place: Entity, viewer: Entity) -> Outcome<Vec<String>> {
    let exits = exit_names(machine, Some(place))?;
    let phrase = if exits.is_empty() {
        "no_exits"
    } else {
        "exits"
    };
    let exits = phrasebook::phrase(machine, phrase, About::what(exits))?;
    if sight::is_dark(machine, place)? {
        return Ok(vec![
            phrasebook::phrase(machine, "dark", About::thing(place))?,
            exits,
        ]);
    }
    let mut lines = vec![prose::name_of(machine, place)?.to_string()];
    lines.push(place_description(machine, place, viewer)?);
    if distance::has_grid(machine, place) && machine.world.location_of(viewer) == Some(place) {
        let mut cell = distance::cell_under(machine, viewer)?;
        if let Some(name) = cell.as_text() {
            cell = phrasebook::in_case_of(machine, "standing_on", |machine| {
                terms::translated(machine, name, None).into()
            });
        }
        if cell.is_true() {
            lines.push(phrasebook::phrase(
                machine,
                "standing_on",
                About::what(cell),
            )?);
        }
    }
    lines.push(exits);
    let mut beings = places::at(machine, &BEINGS, place)?;
    beings.retain(|&being| being != viewer);
    let beings = sight::noticed(machine, beings)?;
    lines.push(listing(machine, "people", place, &beings)?);
    let mut things = places::at(machine, &[Name::PROP], place)?;
    things.extend(doors::seen_from_behind(machine, place)?);
    things.extend(places::at(machine, &[Name::ITEM], place)?);
    let noticed = sight::noticed(machine, things.clone())?;
    lines.push(listing(machine, "you_see", place, &noticed)?);
    things.reverse();
    while let Some(thing) = things.pop() {
        if features::is_base_active(machine, thing, SUPPORTER)?
            && !sight::is_hidden(machine, thing)?
        {
            let laid_out = items_at(machine, thing)?;
            lines.push(listing(machine, "on_it", thing, &laid_out)?);
            // A tray may stand on a table.
            things.extend(laid_out.into_iter().rev());
        }
    }
    Ok(lines)
}

/// Its own, and then those of its components.
fn place_description(machine: &mut Machine, place: Entity, viewer: Entity) -> Outcome<String> {
    let mut sentences = Vec::from_iter(description(machine, place)?);
    for (_, component) in sight::components(machine, place) {
        if let Some(wording) = &component.description {
            let slots = [place.into(), viewer.into(), Value::Nothing];
            sentences.push(prose::narrate(machine, slots, |machine| {
                translation::render(machine, wording)
            })?);
        }
    }
    Ok(paragraph(sentences))
}

fn description(machine: &mut Machine, entity: Entity) -> Outcome<Option<String>> {
    let description = nouns::wording(machine, entity, Name::DESCRIPTION)?;
    Ok(description.map(|description| description.trim_end().to_owned()))
}

fn paragraph(sentences: Vec<String>) -> String {
    let mut paragraph = String::new();
    for sentence in sentences {
        paragraph.push_str(writing::gap(&paragraph, &sentence));
        paragraph.push_str(&sentence);
    }
    paragraph
}

fn thing_lines(machine: &mut Machine, thing: Entity, viewer: Entity) -> Outcome<Vec<String>> {
    let mut lines = vec![
        thing_description(machine, thing, viewer)?,
        contents(machine, thing, viewer)?,
    ];
    if lines.iter().all(String::is_empty) {
        let phrase = if thing == viewer {
            "plain_self"
        } else {
            "plain"
        };
        lines.push(phrasebook::phrase(machine, phrase, About::thing(thing))?);
    }
    let active = active_features(machine, thing)?;
    let verbs = suggestions::verbs(machine, thing, viewer)?;
    let verbs = verbs.iter().map(|verb| verb.to_string()).collect();
    for (phrase, words) in [("active_features", active), ("you_can", verbs)] {
        if !words.is_empty() {
            let words = Joints::of(machine, "and").plain_list(&words);
            lines.push(phrasebook::phrase(machine, phrase, About::what(words))?);
        }
    }
    Ok(lines)
}

/// Its own, and then a sentence for each state and for each active feature.
fn thing_description(machine: &mut Machine, thing: Entity, viewer: Entity) -> Outcome<String> {
    let mut sentences = Vec::from_iter(description(machine, thing)?);
    for state in types::type_of(machine, thing)
        .into_iter()
        .flat_map(|known| &known.states)
    {
        let is_set = machine.property(thing, state.name)?.is_true();
        if let Some(wording) = if is_set {
            &state.when_set
        } else {
            &state.when_unset
        } {
            sentences.push(naming::render_state(
                machine,
                thing,
                state.name,
                wording,
                Some(viewer),
            )?);
        }
    }
    sentences.extend(naming::feature_lines(
        machine,
        thing,
        Some(viewer),
        |shown| &shown.sentence,
    )?);
    Ok(paragraph(sentences))
}

fn contents(machine: &mut Machine, thing: Entity, viewer: Entity) -> Outcome<String> {
    let phrase = if thing == viewer {
        "carrying"
    } else if places::is_being(machine, thing) {
        "carries"
    } else if features::is_base_active(machine, thing, SUPPORTER)? {
        "on_it"
    } else if features::is_active(machine, thing, CONTAINER)? && !features::is_shut(machine, thing)?
    {
        "holds"
    } else {
        return Ok(String::new());
    };
    let held = items_at(machine, thing)?;
    if held.is_empty() && phrase == "holds" {
        return phrasebook::phrase(machine, "empty", About::thing(thing));
    }
    listing(machine, phrase, thing, &held)
}

fn active_features(machine: &mut Machine, thing: Entity) -> Outcome<Vec<String>> {
    let mut active = Set::default();
    for feature in features::all(machine, thing) {
        let kind = &machine.program.catalogue.features[feature.kind];
        let is_plain_to_see = kind.is_base && [SUPPORTER, UNLISTED].contains(&kind.name.folded());
        if !is_plain_to_see && features::works(machine, thing, feature)? {
            let translated = terms::translated_as(machine, context::FEATURE, &kind.name, thing, 1);
            active.insert(translated.as_ref().unwrap_or(&kind.name).to_string());
        }
    }
    Ok(active.into_iter().collect())
}
