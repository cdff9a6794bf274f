//! The `dig` command.

use super::{Bench, Change, here, usage};
use crate::base::{Entity, Name, Outcome, Record, Text, Value, bail, excerpt, fault};
use crate::interpreter::host_values;
use crate::things;
use crate::tools::shell::split_command;

/// Joins this location to another by an exit each way. One that is new takes this one's area.
pub(super) fn dig(bench: &mut Bench, line: &str) -> Outcome<String> {
    let (direction, id) = split_command(line);
    if id.is_empty() {
        return Err(usage("dig"));
    }
    let id = id.trim_start_matches('@');
    let from = here(bench.machine)?;
    let [there, back] = things::opposite(bench.machine, direction).ok_or_else(|| {
        fault!(
            "`{}` is no direction that has an opposite", excerpt(direction);
            "use a point of the compass, up or down"
        )
    })?;
    let known = bench.machine.world.find_by_id(id);
    let to = match known.filter(|&known| bench.machine.world.kind(known) == Name::LOCATION) {
        Some(known) => known,
        None => {
            let new = bench.create(Name::LOCATION, id)?;
            bench.note(new, Change::Add);
            if let Some(area) = bench.machine.world.link(from, Name::AREA) {
                bench.set(new, Name::AREA, area.into())?;
            }
            new
        }
    };
    add_exit(bench, from, &there, to)?;
    add_exit(bench, to, &back, from)?;
    let [from, to] = [from, to].map(|place| bench.machine.world.id(place));
    Ok(format!(
        "Now {there} leads to {to}, and {back} leads back to {from}."
    ))
}

fn add_exit(bench: &mut Bench, place: Entity, name: &Text, to: Entity) -> Outcome {
    let world = &*bench.machine.world;
    if let Some((_, taken)) = things::exits(world, place).find(|(known, _)| *known == name) {
        bail!(
            "from `{}`, {name} already leads to `{}`", world.id(place), world.id(taken);
            "dig in another direction"
        );
    }
    let old = world.own(place, Name::EXITS);
    let others = old.fields().map(|(name, to)| (name.clone(), to.clone()));
    let exits: Record = others.chain([(name.clone(), Value::from(to))]).collect();
    let change = Change::SetField {
        key: "exits".to_owned(),
        field: name.to_string(),
        value: host_values::for_host(bench.machine, &to.into()),
    };
    bench.note(place, change);
    bench
        .machine
        .store_property(place, Name::EXITS, exits.into())
}
