//! Built-ins about zones.

use super::hexes::{self, Hexes};
use super::settling;
use crate::base::{Entity, Limit, List, Name, Outcome, Value, fault};
use crate::compile::Hook;
use crate::interpreter::frames;
use crate::interpreter::values;
use crate::interpreter::{Arguments, Group, Machine, builtin};
use crate::world::{Atlas, Due, Queued};

pub(crate) const GROUP: Group = Group {
    title: "The map",
    builtins: &[
        builtin!(Settle("clan", "zones", "count") CHANGES,
            "Gives a clan so many free, adjoining zones of a list, at random. If they cannot be \
             had it gives `false` and changes nothing.",
            "Settle(elk, All('zone), 2) AND vale.owner = elk" => "true", settle),
        builtin!(Cede("zone", "clan") CHANGES, "Moves a zone to a clan, or to \
            `nothing`.", "Cede(vale, elk) OR vale in elk.zones" => "true", cede),
        builtin!(Neighbors("place") READS_WORLD, "The zones that share an edge with a zone, or \
            the clans that do with a clan.",
            "Neighbors(vale)" => "High Moor", neighbors),
        builtin!(IsExplored("zone") READS_WORLD, "Whether all of a zone's hexes are \
            explored.", "IsExplored(vale)" => "false",
        |machine, given| {
            let (atlas, position) = ground(machine, given)?;
            Ok(hexes::is_explored(atlas, position).into())
        }),
        builtin!(Explore("zone") CHANGES, "An expedition: reveals a zone, runs `@onExplore`, and \
            triggers the zone's `script`.",
            "Explore(vale) OR IsExplored(vale)" => "true", explore),
        builtin!(Reveal("zone", "hexes?") CHANGES, "Only reveals a zone, and so many hexes \
            around it.",
            "Reveal(vale, 9) OR IsExplored(moor)" => "true",
            |machine, given| reveal(machine, given, given.whole(machine, 1)?).map(|()| Value::Nothing)),
    ],
};

fn zone_in(
    machine: &Machine,
    given: &Arguments,
    position: usize,
    value: &Value,
) -> Outcome<Entity> {
    let zone = value
        .as_entity()
        .filter(|&zone| machine.world.kind(zone) == Name::ZONE);
    zone.ok_or_else(|| {
        given.mistyped(
            machine,
            position,
            if position == 0 {
                "a zone"
            } else {
                "a list of zones"
            },
        )
    })
}

/// The map, and the first argument's position among its shapes.
fn ground<'m>(machine: &'m Machine, given: &Arguments) -> Outcome<(&'m Atlas, usize)> {
    let zone = zone_in(machine, given, 0, given.get(0))?;
    let found = machine
        .world
        .atlas()
        .and_then(|atlas| Some((atlas, atlas.position(zone)?)));
    found.ok_or_else(|| {
        fault!(
            "the zone `{}` is not on the map", machine.world.id(zone);
            "it needs a `key` or a `color` that the world's [map] has"
        )
    })
}

fn settle(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let offered = given
        .get(1)
        .items()
        .iter()
        .map(|zone| zone_in(machine, given, 1, zone))
        .collect::<Outcome<Vec<_>>>()?;
    let count = usize::try_from(given.whole(machine, 2)?)
        .map_err(|_| given.mistyped(machine, 2, "a number of zones"))?;
    settling::settle(machine, given.entity(machine, 0)?, &offered, count).map(Value::Bool)
}

fn cede(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let clan = (!given.get(1).is_nothing())
        .then(|| given.entity(machine, 1))
        .transpose()?;
    machine
        .store_property(
            zone_in(machine, given, 0, given.get(0))?,
            Name::OWNER,
            clan.into(),
        )
        .map(|()| Value::Nothing)
}

fn neighbors(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let world = &*machine.world;
    let center = given.entity(machine, 0)?;
    let mut found: Vec<Entity> = match world.kind(center) {
        Name::ZONE => settling::neighbors(world, center).collect(),
        _ => {
            let bordering = world
                .linked(Name::ZONE, Name::OWNER, center)
                .flat_map(|zone| settling::neighbors(world, zone));
            bordering
                .filter_map(|zone| world.link(zone, Name::OWNER))
                .filter(|&clan| clan != center)
                .collect()
        }
    };
    found.sort_unstable();
    machine
        .visit(found.len())
        .map(|()| List::from_iter(found).into())
}

fn reveal(machine: &mut Machine, given: &Arguments, steps: i64) -> Outcome {
    let (atlas, position) = ground(machine, given)?;
    let revealed =
        Hexes::over(&atlas.shapes).around(hexes::of_zone(&atlas.shapes, position), steps);
    machine
        .visit(revealed.len() * 6)
        .map(|()| machine.world.explore(revealed))
}

fn explore(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    reveal(machine, given, 0)?;
    frames::run_hooks(machine, Hook::OnExplore, &[given.get(0).clone()])?;
    match machine.world.own(given.entity(machine, 0)?, Name::SCRIPT) {
        Value::Nothing => {}
        Value::Text(name) if machine.program.is_retired(&name) => {}
        script => {
            let script = values::script_in(machine, &script, given.span)?;
            machine
                .limits
                .check(Limit::Queue, machine.world.queue().len() as u64 + 1)?;
            machine.world.enqueue(
                Due::AfterThisRun,
                Queued {
                    script,
                    with: Vec::new(),
                },
            );
        }
    }
    Ok(Value::Nothing)
}
