//! Finds the entities that nothing refers to any more, such as the dead whom a save can leave out.

use super::waiting;
use crate::base::{Entity, Name, Set, Value};
use crate::compile::Program;
use crate::interpreter::Run;
use crate::world::World;
use crate::world::{Agenda, Task};

pub(super) fn the_dead(
    program: &Program,
    (world, run, agenda): (&World, &Run, &Agenda),
) -> Set<Entity> {
    let beings = [Name::PERSON, Name::CREATURE]
        .into_iter()
        .flat_map(|kind| world.of_kind(kind));
    // A script that has somebody's id refers to them too.
    let is_nameless = |being: Entity| program.names.find(&world.id(being)).is_none();
    // Whoever is marked `dead` without `Kill` still lies where they were, and can be found there.
    let is_gone = |being: Entity| world.is_dead(being) && world.link(being, Name::AT).is_none();
    let dead: Set<Entity> = beings
        .filter(|&being| is_gone(being) && is_nameless(being))
        .collect();
    if dead.is_empty() {
        return dead;
    }
    let run = Run {
        stack: saved_values(program, run),
        last_named: run.last_named,
        ..Run::default()
    };
    unreferenced(dead, (world, &run, agenda))
}

/// What a save keeps of a run's stack. The stack also has leftovers, such as the last item of a
/// finished loop.
fn saved_values(program: &Program, run: &Run) -> Vec<Value> {
    let mut values = Vec::new();
    for frame in waiting::describe(program, run) {
        values.extend(frame.locals.into_iter().map(|(_, value)| value));
        values.extend(frame.held.into_iter().map(|operand| operand.value));
        for each in frame.loops {
            values.extend([each.item, each.rest]);
        }
    }
    values
}

/// Those of some entities that cannot be reached from the rest of the world.
pub(super) fn unreferenced(
    mut doubtful: Set<Entity>,
    (world, run, agenda): (&World, &Run, &Agenda),
) -> Set<Entity> {
    if doubtful.is_empty() {
        return doubtful;
    }
    let arguments = agenda.tasks().flat_map(|task| {
        if let Task::Run(_, given) = task {
            &given[..]
        } else {
            &[]
        }
    });
    let carried = world
        .queue()
        .flat_map(|(_, queued)| queued.with.iter().map(|(_, value)| value));
    let mut values: Vec<Value> = run
        .stack
        .iter()
        .chain(arguments)
        .chain(carried)
        .cloned()
        .collect();
    values.extend(
        world
            .set_variables()
            .map(|(_, value)| value)
            .chain([run.last_named.into()]),
    );
    let mut kept: Vec<Entity> = world.entities().collect();
    kept.retain(|entity| !doubtful.contains(entity));
    loop {
        match values.pop() {
            Some(Value::Entity(entity)) => kept.extend(doubtful.swap_take(&entity)),
            Some(Value::List(list)) => values.extend(list.iter().cloned()),
            Some(other) => values.extend(other.fields().map(|(_, field)| field.clone())),
            None => match kept.pop() {
                Some(entity) => values.extend(world.own_properties(entity).map(|(_, value)| value)),
                None => return doubtful,
            },
        }
    }
}
