//! The `props` commands.

use super::{Bench, Change, arguments, here, player, usage};
use crate::base::{
    Entity, Limit, Name, Outcome, Text, Value, bail, excerpt, fault, nearest, same_name,
};
use crate::compile::{ActionRole, TypeKind};
use crate::interpreter::Bookkeeper;
use crate::interpreter::Machine;
use crate::interpreter::prose;
use crate::interpreter::values;
use crate::things;
use crate::things::types;
use crate::tools::table::table;
use crate::world::{Id, World};

pub(super) fn types(machine: &mut Machine) -> Outcome<String> {
    let catalogue = &machine.program.catalogue;
    let mut types: Vec<_> = catalogue
        .types
        .values()
        .filter(|known| known.kind == TypeKind::Prop)
        .collect();
    types.sort_by_key(|known| known.name.folded());
    let joined = |words: Vec<&str>| words.join(", ");
    let rows = types.into_iter().map(|known| {
        let materials = known
            .constant(Name::MATERIALS)
            .items()
            .iter()
            .filter_map(|material| Some(&**material.as_text()?));
        [
            known.name.to_string(),
            joined(materials.collect()),
            joined(
                catalogue
                    .actions_of(known)
                    .filter(|(action, _)| action.role == ActionRole::Action)
                    .map(|(action, _)| &*action.verbs[0])
                    .collect(),
            ),
        ]
    });
    Ok(table(["Type", "Materials", "Actions"], rows))
}

pub(super) fn list(machine: &mut Machine) -> Outcome<String> {
    let mut rows = Vec::new();
    for prop in things::at(machine, &[Name::PROP], here(machine)?)? {
        let own = machine
            .world
            .own_properties(prop)
            .filter(|(name, _)| !matches!(*name, Name::AT | Name::TYPE));
        let mut own: Vec<String> = own
            .map(|(name, value)| {
                format!(
                    "{}={}",
                    machine.world.spelling(name),
                    values::literal(machine, &value)
                )
            })
            .collect();
        own.sort();
        rows.push([
            (rows.len() + 1).to_string(),
            machine.world.id(prop).to_string(),
            reading(machine, prop)?,
            own.join(" "),
        ]);
    }
    Ok(if rows.is_empty() {
        "There are no props here.".to_owned()
    } else {
        table(["#", "Id", "Reads as", "Overrides and state"], rows)
    })
}

pub(super) fn add(bench: &mut Bench, line: &str) -> Outcome<String> {
    let place = here(bench.machine)?;
    let mut given = arguments::read(bench.machine, line)?;
    let typed = Text::from(given.words.join(" "));
    let catalogue = &bench.machine.program.catalogue;
    let known = catalogue
        .types
        .get(&typed)
        .filter(|known| known.kind == TypeKind::Prop)
        .ok_or_else(|| match typed.is_empty() {
            true => usage("props add"),
            false => fault!("there is no prop type \"{}\"", excerpt(&typed))
                .suggest(&typed, catalogue.type_names(Some(TypeKind::Prop)))
                .hint("`props types` lists them"),
        })?;
    bench
        .machine
        .limits
        .check(Limit::Entities, bench.machine.world.entity_count() + 1)?;
    let id = given
        .settings
        .extract_if(.., |(name, _)| *name == Name::ID)
        .last()
        .map(|(_, id)| prose::show(bench.machine, &id))
        .transpose()?;
    let prop = match id {
        Some(id) => bench.create(Name::PROP, &id)?,
        None => bench.create_numbered(place, &known.name),
    };
    bench
        .machine
        .keep(prop, Name::TYPE, known.name.clone().into())?;
    bench.machine.keep(prop, Name::AT, place.into())?;
    things::timers::update(catalogue, bench.machine, prop)?;
    bench.note(prop, Change::Add);
    let doubts = doubts(bench.machine, prop, &given.settings);
    apply(bench, prop, given.settings)?;
    Ok(format!(
        "Added {}, as {}.{doubts}",
        reading(bench.machine, prop)?,
        bench.machine.world.id(prop)
    ))
}

pub(super) fn set(bench: &mut Bench, line: &str) -> Outcome<String> {
    let given = arguments::read(bench.machine, line)?;
    if given.settings.is_empty() {
        return Err(usage("props set"));
    }
    let prop = prop_called(bench.machine, &given.words.join(" "), "props set")?;
    let doubts = doubts(bench.machine, prop, &given.settings);
    apply(bench, prop, given.settings)?;
    Ok(format!(
        "Changed {}.{doubts}",
        reading(bench.machine, prop)?
    ))
}

pub(super) fn reset(bench: &mut Bench, line: &str) -> Outcome<String> {
    let words = arguments::read(bench.machine, line)?.words;
    // The longest run of words that names a prop is the thing, and the rest are keys.
    let mut splits = (1..=words.len().min(20)).rev().map(|length| {
        (
            prop_called(bench.machine, &words[..length].join(" "), "props reset"),
            &words[length..],
        )
    });
    let (prop, keys) = match splits.find(|(prop, _)| prop.is_ok()) {
        Some((prop, keys)) => (prop?, keys),
        None => (
            prop_called(bench.machine, &words.join(" "), "props reset")?,
            &[][..],
        ),
    };
    let states = types::type_of(bench.machine, prop)
        .filter(|_| keys.is_empty())
        .into_iter()
        .flat_map(|known| &known.states)
        .map(|state| state.name);
    let names: Vec<Name> = states
        .chain(keys.iter().map(|key| bench.machine.world.intern(key)))
        .collect();
    let settings = names
        .into_iter()
        .filter(|&name| types::driver(bench.machine, prop, name).is_none())
        .map(|name| (name, Value::Nothing))
        .collect();
    apply(bench, prop, settings)?;
    Ok(format!("Reset {}.", reading(bench.machine, prop)?))
}

pub(super) fn remove(bench: &mut Bench, line: &str) -> Outcome<String> {
    let prop = prop_called(bench.machine, line, "props remove")?;
    let reply = format!("Removed {}.", reading(bench.machine, prop)?);
    bench.note(prop, Change::Remove);
    // Without a note in the files, a component would put the prop back in each new world.
    if let Some((place, known)) = bench
        .machine
        .world
        .link(prop, Name::AT)
        .zip(types::type_of(bench.machine, prop))
    {
        let given = bench.machine.world.own(place, Name::FURNISHED);
        for name in known.lineage.iter().filter(|&name| {
            given
                .items()
                .iter()
                .any(|each| each.as_text() == Some(name))
        }) {
            bench.note(
                place,
                Change::Include {
                    key: "furnished".to_owned(),
                    value: (&**name).into(),
                },
            );
        }
    }
    bench.machine.world.destroy(prop);
    Ok(reply)
}

/// Any key is allowed, since a script may read it. One that is nearly a known key gets a line of
/// its own.
fn doubts(machine: &Machine, prop: Entity, settings: &[(Name, Value)]) -> String {
    const COMMON: [&str; 12] = [
        "exit",
        "key",
        "short",
        "plural",
        "description",
        "material",
        "color",
        "depicts",
        "words",
        "nailed",
        "inscription",
        "language",
    ];
    let of_type = types::type_of(machine, prop)
        .into_iter()
        .flat_map(|known| known.defaults.keys());
    let of_type = of_type
        .filter(|&&name| name != Name::MATERIALS)
        .map(|&name| machine.world.spelling(name).folded());
    let known: Vec<&str> = COMMON.into_iter().chain(of_type).collect();
    let keys = settings
        .iter()
        .filter(|(_, value)| !value.is_nothing())
        .map(|(name, _)| machine.world.spelling(*name).folded());
    let of_keys = keys.filter(|key| !known.contains(key)).filter_map(|key| {
        Some(format!(
            "\nIt now has `{key}`. Did you mean `{}`?",
            nearest(key, &known)?
        ))
    });
    let states = || {
        types::type_of(machine, prop)
            .into_iter()
            .flat_map(|known| &known.states)
    };
    let flags = settings.iter().filter(|(name, _)| {
        machine.world.spelling(*name).folded() == "nailed"
            || states().any(|state| state.name == *name)
    });
    let of_flags = flags.filter_map(|(_, value)| {
        let typed = value.as_text()?;
        Some(format!(
            "\n\"{typed}\" is a text, which counts as true. Did you mean `{}`?",
            nearest(typed, ["true", "false"])?
        ))
    });
    let materials = settings.iter().filter(|(name, _)| *name == Name::MATERIAL);
    let of_materials = materials.filter_map(|(_, material)| {
        let unlisted = things::unlisted_material(types::type_of(machine, prop)?, material)?;
        let report = unlisted.report(machine.sources());
        Some(format!("\n{}.", crate::base::capitalized(&report.text)))
    });
    of_keys.chain(of_flags).chain(of_materials).collect()
}

fn apply(bench: &mut Bench, prop: Entity, settings: Vec<(Name, Value)>) -> Outcome {
    for (name, value) in settings {
        if matches!(name, Name::TYPE | Name::AT | Name::ID) {
            bail!(
                "a prop's `{}` cannot be set", bench.machine.world.spelling(name);
                "remove it and add another"
            );
        }
        if same_name(bench.machine.world.spelling(name), "colour") && !value.is_nothing() {
            bail!("`colour` means nothing to the engine"; "write `color`");
        }
        bench.set(prop, name, value)?;
    }
    Ok(())
}

/// By its id, its number in `props list`, or the words that a player would type.
fn prop_called(machine: &mut Machine, typed: &str, command: &str) -> Outcome<Entity> {
    if typed.trim().is_empty() {
        return Err(usage(command));
    }
    let props = things::at(machine, &[Name::PROP], here(machine)?)?;
    let by_number = typed
        .trim_start_matches('#')
        .parse::<usize>()
        .ok()
        .and_then(|number| props.get(number.checked_sub(1)?).copied());
    let found = [
        machine.world.find_by_id(typed.trim_start_matches('@')),
        by_number,
        things::find(machine, player(machine)?, typed)?,
    ];
    let prop = found
        .into_iter()
        .flatten()
        .find(|&found| machine.world.kind(found) == Name::PROP);
    prop.ok_or_else(|| {
        fault!(
            "there is no prop \"{}\" here", excerpt(typed);
            "`props list` shows those that are"
        )
    })
}

fn reading(machine: &mut Machine, prop: Entity) -> Outcome<String> {
    let listed = things::listed(machine, &[prop])?;
    prose::show(machine, &listed.into())
}

impl Bench<'_, '_> {
    /// A prop that play has destroyed may still be in the files, and `write` must not take the new
    /// one for it.
    fn create_numbered(&mut self, place: Entity, type_name: &str) -> Entity {
        let world = &mut self.machine.world;
        let is_taken = |world: &World, id: &str| {
            world
                .names()
                .find(id)
                .and_then(|id| world.entity_with_id(id))
                .is_some()
        };
        let mut ids = (1..).map(|number| things::prop_id(&world.id(place), type_name, number));
        let id = ids
            .find(|id| !is_taken(world, id) && !is_taken(self.starting_world, id))
            .unwrap_or_default();
        let id = world.intern(&id);
        world.create_with(Name::PROP, Some(Id::Named(id)), &[])
    }

    /// An entity with an id that the builder has chosen.
    pub(super) fn create(&mut self, kind: Name, id: &str) -> Outcome<Entity> {
        let symbols = &self.machine.program.symbols;
        let name = self.machine.world.intern(id);
        let is_taken = !self.machine.world.slot(name).is_nothing()
            || symbols.stores.contains_key(&name)
            || symbols.get(name).is_some();
        let is_word = id
            .chars()
            .all(|c| unicode_ident::is_xid_continue(c) || c == '-')
            && !id.ends_with(|c: char| c.is_ascii_digit() && id.contains('-'));
        if is_taken || name.is_scratch() || id.is_empty() || !is_word {
            bail!(
                "`{}` cannot be a new id", excerpt(id);
                "use one word of two letters or more that no entity, variable or script has"
            );
        }
        Ok(self
            .machine
            .world
            .create_with(kind, Some(Id::Named(name)), &[]))
    }
}
