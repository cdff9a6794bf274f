//! Built-ins that make and destroy entities.

use crate::base::{Entity, Limit, Name, Outcome, Value, bail, excerpt};
use crate::interpreter::{Arguments, Group, Machine, builtin};
use crate::syntax::is_name;
use crate::world::World;

pub(super) const GROUP: Group = Group {
    title: "Entities",
    builtins: &[
        builtin!(Create("kind") CHANGES as Creates, "A new entity of a kind, with an id of its \
            own and no other properties.",
            "Create('clan).kind" => "clan", create_of_kind),
        builtin!(Destroy("entity") CHANGES as Destroys, "Removes an entity, or each in a list. \
            It then reads as `nothing` and leaves every list.",
            "Destroy(orm) OR Count(All('person)) = 1" => "true", destroy),
    ],
};

pub(crate) fn create(
    machine: &mut Machine,
    kind: Name,
    properties: &[(Name, Value)],
) -> Outcome<Entity> {
    machine
        .limits
        .check(Limit::Entities, machine.world.entity_count() + 1)?;
    machine.check_growth()?;
    if machine.world.is_out_of_rows(kind) {
        bail!("no more entities of the kind `{}` can be made", machine.world.spelling(kind);
            "save the world and open it again");
    }
    Ok(machine.world.create_with(kind, None, properties))
}

fn create_of_kind(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let kind = given.name(machine, 0)?;
    let spelling = machine.world.spelling(kind);
    if !is_name(spelling) || World::NOT_KINDS.contains(&spelling.folded()) {
        bail!(given.span_of(0) => "`{}` cannot be a kind of entity", excerpt(spelling);
            "a kind is one word, and none of {}", crate::base::series(World::NOT_KINDS, "or"));
    }
    create(machine, kind, &[]).map(Value::Entity)
}

fn destroy(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    // A system that called this script may still speak of what the script destroys.
    if machine.nesting.open_hooks == 0 && machine.nesting.open_watchers.is_empty() {
        machine.world.unwatched.free_the_destroyed();
    }
    let doomed = if let Value::List(list) = given.get(0) {
        list
    } else {
        given.values
    };
    for value in doomed.iter().filter(|value| !value.is_nothing()) {
        let entity = value
            .as_entity()
            .ok_or_else(|| given.mistyped(machine, 0, "an entity"))?;
        machine.world.destroy(entity);
    }
    machine.visit(doomed.len()).map(|()| Value::Nothing)
}
