//! Built-ins about people and where they live.

use super::areas::{self, Community};
use super::{census, death, guards, jobs, sweep};
use crate::base::{Entity, List, Name, Outcome, Value};
use crate::interpreter::{Arguments, Group, Machine, builtin};
use crate::things;

pub(crate) const GROUP: Group = Group {
    title: "Population",
    builtins: &[
        builtin!(Staff("area") CHANGES, "Fills the empty seats of an area's community, houses \
            everybody, and gives the number hired.",
            "Staff(town)" => "1", |machine, given| jobs::staff(machine, &community(machine, given)?).map(Value::count)),
        builtin!(Sweep("area") CHANGES, "Adds at most ten people and creatures toward a \
            community's caps, and gives the number added.",
            "Sweep(town)" => "0", |machine, given| sweep::sweep(machine, &community(machine, given)?).map(Value::count)),
        builtin!(Census("area") READS_WORLD, "The living people of an area's community.",
            "Census(town)" => "Orm", |machine, given| listed(machine, community(machine, given)?.census(&machine.world))),
        builtin!(Holders("job") READS_WORLD, "The people who hold a job.",
            "Holders(skalds)" => "Orm",
            |machine, given| listed(machine, census::holders(&machine.world, of_kind(machine, given, Name::JOB, "a job")?).collect())),
        builtin!(Residents("house") READS_WORLD, "The people whose `home` a location is.",
            "Residents(hall)" => "Orm",
            |machine, given| listed(machine, census::residents(&machine.world, place(machine, given)?).collect())),
        builtin!(Load("place") CHANGES, "Keeps a location loaded, with its creatures and \
            messages, until `Unload`.",
            "Load(yard) OR Count(CreaturesAt(yard)) = 2" => "true", |machine, given| set_loaded(machine, given, true)),
        builtin!(Unload("place") CHANGES, "Ends a `Load`. A location with the player in it stays \
            loaded.",
            "Load(yard) OR Unload(yard) OR Count(CreaturesAt(yard)) = 0" => "true", |machine, given| set_loaded(machine, given, false)),
        builtin!(Kill("who") CHANGES, "Runs `@onDeath`, drops what was carried, sets `dead`, and \
            frees the seat, house and slot.",
            "Kill(orm) OR orm.dead" => "true", |machine, given| death::kill(machine, being(machine, given, 0)?).map(|()| Value::Nothing)),
        builtin!(AtWar("one", "other") READS_WORLD, "Whether two people or citizenships are at \
            war.",
            "AtWar(asa, orm)" => "false", at_war),
        builtin!(Attack("attacker", "victim") CHANGES, "Runs `@onAttack`, and again for each \
            bodyguard who steps in.",
            "NOT Attack(asa, orm)" => "true",
            |machine, given| guards::attack(machine, given.entity(machine, 0)?, given.entity(machine, 1)?).map(|()| Value::Nothing)),
    ],
};

fn of_kind(machine: &Machine, given: &Arguments, kind: Name, wanted: &str) -> Outcome<Entity> {
    let entity = given
        .get(0)
        .as_entity()
        .filter(|&entity| machine.world.kind(entity) == kind);
    entity.ok_or_else(|| given.mistyped(machine, 0, wanted))
}

fn place(machine: &Machine, given: &Arguments) -> Outcome<Entity> {
    of_kind(machine, given, Name::LOCATION, "a location")
}

fn being(machine: &Machine, given: &Arguments, position: usize) -> Outcome<Entity> {
    let being = given
        .get(position)
        .as_entity()
        .filter(|&being| things::is_being(machine, being));
    being.ok_or_else(|| given.mistyped(machine, position, "a person or a creature"))
}

fn community(machine: &Machine, given: &Arguments) -> Outcome<Community> {
    let area = of_kind(machine, given, Name::AREA, "an area").map_err(|fault| {
        match given
            .get(0)
            .as_entity()
            .and_then(|member| areas::area_of(&machine.world, member))
        {
            Some(area) => fault.hint(format!("its area is `{}`", machine.world.id(area))),
            None => fault,
        }
    })?;
    Ok(Community::of(&machine.world, area))
}

fn listed(machine: &mut Machine, people: Vec<Entity>) -> Outcome<Value> {
    machine
        .visit(people.len())
        .map(|()| List::of_entities(people).into())
}

fn set_loaded(machine: &mut Machine, given: &Arguments, is_loaded: bool) -> Outcome<Value> {
    machine
        .store_property(
            place(machine, given)?,
            Name::LOADED,
            is_loaded.then_some(true).into(),
        )
        .map(|()| Value::Nothing)
}

/// Who has no citizenship is at war with nobody.
fn at_war(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    if given.values.iter().any(Value::is_nothing) {
        return Ok(false.into());
    }
    guards::at_war(
        machine,
        given.entity(machine, 0)?,
        given.entity(machine, 1)?,
    )
    .map(Value::Bool)
}
