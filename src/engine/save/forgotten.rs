//! Finds the entities that nothing refers to any more, such as the dead whom a save can leave out.

use crate::base::{Entity, Name, Set, Value};
use crate::compile::Program;
use crate::engine::agenda::{Agenda, Task};
use crate::interpreter::Run;
use crate::world::World;

pub(super) fn the_dead(program: &Program, (world, run, agenda): (&World, &Run, &Agenda)) -> Set<Entity> {
    let beings = [Name::PERSON, Name::CREATURE].into_iter().flat_map(|kind| world.of_kind(kind));
    // A script that has somebody's id refers to them too.
    let is_nameless = |being: Entity| program.names.find(&world.id(being)).is_none();
    unreferenced(beings.filter(|&being| world.is_dead(being) && is_nameless(being)).collect(), (world, run, agenda))
}

/// Those of some entities that cannot be reached from the rest of the world.
pub(super) fn unreferenced(mut doubtful: Set<Entity>, (world, run, agenda): (&World, &Run, &Agenda)) -> Set<Entity> {
    if doubtful.is_empty() {
        return doubtful;
    }
    let arguments = agenda.tasks().flat_map(|task| if let Task::Run(_, given) = task { &given[..] } else { &[] });
    let carried = world.queue().flat_map(|(_, queued)| queued.with.iter().map(|(_, value)| value));
    let mut values: Vec<Value> = run.stack.iter().chain(arguments).chain(carried).cloned().collect();
    values.extend(world.set_variables().map(|(_, value)| value).chain([run.last_named.into()]));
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
