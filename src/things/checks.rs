//! What can be wrong with the things and locations of a world that has just been read.

use crate::base::{Entity, Fault, Name, Set, Value, excerpt, fault};
use crate::compile::{Program, TypeKind};
use crate::world::{Finding, World};

const KINDS: [Name; 4] = [Name::ITEM, Name::PROP, Name::PERSON, Name::CREATURE];

/// A world that `has_begun` is refused only for what play cannot have done.
pub(crate) fn check_world(program: &Program, world: &World, has_begun: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut followed = Set::default();
    for kind in KINDS {
        for thing in world.of_kind(kind) {
            if findings.len() < 1000 {
                findings.extend(unknown_type(program, world, thing));
            }
            findings.extend(wrong_holder(world, thing));
            // Play can go past the depth, by putting a full bag into another.
            if is_too_deep(world, thing)
                && (!has_begun || leads_into_circle(world, thing, &mut followed))
            {
                let fault = fault!(
                    "`{}` is inside itself, or more than {} holders deep",
                    excerpt(&world.id(thing)),
                    World::DEEPEST_HOLDING;
                    "follow `at` from holder to holder, and end it at a location"
                );
                findings.push(Finding::new(thing, Name::AT, fault));
            }
            findings.extend(
                [Name::X, Name::Y]
                    .into_iter()
                    .find_map(|axis| quoted_number(world, thing, axis)),
            );
        }
    }
    for place in world.of_kind(Name::LOCATION) {
        let components = &program.catalogue.components;
        for name in world
            .stored(place, Name::COMPONENTS)
            .items()
            .iter()
            .filter_map(Value::as_text)
        {
            if !components.contains_key(name) && !program.is_retired(name) {
                let unknown = fault!("the catalogue has no component \"{}\"", excerpt(name))
                    .suggest(name, components.keys());
                findings.push(Finding::new(
                    place,
                    Name::COMPONENTS,
                    unknown
                        .hint("define it with `component_type`")
                        .warning("unknown-type"),
                ));
            }
        }
        findings.extend(wrong_exit(world, place));
        findings.extend(quoted_number(world, place, Name::LIGHT));
        if let Some(fault) = wrong_grid(world, place) {
            // The first release let scripts store one, and saved it.
            let fault = if has_begun {
                fault.warning("bad-grid")
            } else {
                fault
            };
            findings.push(Finding::new(place, Name::GRID, fault));
        }
    }
    findings
}

pub(super) fn wrong_grid(world: &World, place: Entity) -> Option<Fault> {
    if world
        .own(place, Name::GRID)
        .items()
        .iter()
        .all(|row| row.as_text().is_some())
    {
        return None;
    }
    Some(fault!(
        "a grid is a list of texts, one for each row";
        "a row is written like \"..~\"; for anything else, use a property of another name"
    ))
}

fn is_too_deep(world: &World, thing: Entity) -> bool {
    let is_held = world
        .link(thing, Name::AT)
        .is_some_and(|holder| world.kind(holder) != Name::LOCATION);
    is_held && world.holders(thing).count() == World::DEEPEST_HOLDING
}

/// Whether the things that hold a thing go round in a circle that none of those `followed` before
/// has led to.
fn leads_into_circle(world: &World, thing: Entity, followed: &mut Set<Entity>) -> bool {
    let first = followed.len();
    let mut next = Some(thing);
    while let Some(holder) = next.filter(|&holder| KINDS.contains(&world.kind(holder))) {
        let (position, is_new) = followed.insert_full(holder);
        if !is_new {
            return position >= first;
        }
        next = world.link(holder, Name::AT);
    }
    false
}

fn unknown_type(program: &Program, world: &World, thing: Entity) -> Option<Finding> {
    let catalogue = &program.catalogue;
    let name = world.stored(thing, Name::TYPE).as_text()?;
    let kind = match world.kind(thing) {
        Name::ITEM => TypeKind::Item,
        Name::PROP => TypeKind::Prop,
        _ => TypeKind::Character,
    };
    if let Some(known) = catalogue.types.get(name).filter(|known| known.kind != kind) {
        let id = world.id(thing);
        let is = world.spelling(world.kind(thing));
        let hint = match known.kind {
            TypeKind::Prop => "list it among the `props` of a location".to_owned(),
            _ => format!(
                "give it a table of its own, such as [{}.ID], with `type` and `at`",
                world.spelling(known.entity_kind())
            ),
        };
        let wrong = fault!(
            "\"{}\" is defined by `{}`, but the kind of `{}` is {is}",
            excerpt(name),
            known.kind.word(),
            excerpt(&id)
        );
        return Some(Finding::new(
            thing,
            Name::TYPE,
            wrong.hint(hint).warning("wrong-kind"),
        ));
    }
    // A game with no characters in its catalogue is free to use `type` for its own ends.
    if catalogue.types.contains_key(name)
        || program.is_retired(name)
        || (kind == TypeKind::Character && catalogue.type_names(Some(kind)).next().is_none())
    {
        return None;
    }
    let unknown = fault!(
        "the catalogue has no type \"{}\", so `{}` is kept but does nothing",
        excerpt(name),
        excerpt(&world.id(thing))
    );
    let unknown = unknown
        .suggest(name, catalogue.type_names(Some(kind)))
        .hint(format!(
            "define it with `{}`, or declare it `renamed` or `retired`",
            kind.word()
        ));
    Some(Finding::new(
        thing,
        Name::TYPE,
        unknown.warning("unknown-type"),
    ))
}

fn wrong_holder(world: &World, thing: Entity) -> Option<Finding> {
    let fault = match world.stored(thing, Name::AT) {
        Value::Text(id) if world.find_by_id(id).is_some() => fault!(
            "`at` is a text here, and not the entity of that name";
            "write \"@{}\"", excerpt(id)
        )
        .warning("missing-at-sign"),
        Value::Entity(holder) if world.kind(*holder) == Name::LOCATION => return None,
        Value::Entity(_) if world.kind(thing) == Name::PROP => {
            fault!("a prop belongs to a location"; "what can be carried is an item")
        }
        _ => return None,
    };
    Some(Finding::new(thing, Name::AT, fault))
}

fn quoted_number(world: &World, entity: Entity, name: Name) -> Option<Finding> {
    let number = world
        .stored(entity, name)
        .as_text()?
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite())?;
    let fault = fault!(
        "`{}` is a text here, so it counts as 0", world.spelling(name);
        "write {number} without quotes"
    );
    Some(Finding::new(entity, name, fault.warning("quoted-number")))
}

fn wrong_exit(world: &World, place: Entity) -> Option<Finding> {
    let leads_nowhere = |to: &Value| {
        to.as_entity()
            .is_none_or(|to| world.kind(to) != Name::LOCATION)
    };
    let fault = match world.stored(place, Name::EXITS) {
        Value::Nothing => return None,
        Value::Record(exits) => fault!(
            "the exit `{}` does not lead to a location",
            excerpt(exits.iter().find(|(_, to)| leads_nowhere(to))?.0)
        ),
        _ => fault!("`exits` is not a table"),
    };
    Some(Finding::new(
        place,
        Name::EXITS,
        fault
            .hint("an exit names a location with an @, as in exits = { south = \"@yard\" }")
            .warning("bad-exit"),
    ))
}

/// A type with no `MATERIALS` may be of any.
#[cfg(feature = "tools")]
pub(crate) fn unlisted_material(known: &crate::compile::Type, material: &Value) -> Option<Fault> {
    let material = material.as_text()?;
    let listed = known.constant(Name::MATERIALS).items().iter();
    let listed: Vec<_> = listed.filter_map(Value::as_text).collect();
    if listed.is_empty() || listed.contains(&material) {
        return None;
    }
    let unlisted = fault!(
        "\"{}\" is not among the materials of \"{}\", which are {}",
        excerpt(material),
        known.name,
        crate::base::series(&listed, "and")
    );
    Some(
        unlisted
            .suggest(material, &listed)
            .hint("choose one of those, or add it to the type's `MATERIALS`"),
    )
}
