//! Who belongs to a community, holds a job or lives in a house. All three are read from the people
//! themselves.

use super::areas::Community;
use crate::base::{Entity, Name};
use crate::world::World;

impl Community {
    /// The living who belong to one of its areas or hold one of its jobs, in order of creation.
    pub fn census(&self, world: &World) -> Vec<Entity> {
        let mut people = self.members(world, Name::PERSON);
        people.retain(|&person| !world.is_dead(person));
        people.extend(
            self.members(world, Name::JOB)
                .into_iter()
                .flat_map(|job| holders(world, job)),
        );
        people.sort_unstable();
        people.dedup();
        people
    }
}

pub(crate) fn holders(world: &World, job: Entity) -> impl Iterator<Item = Entity> {
    living(world, Name::JOB, job)
}

pub(crate) fn residents(world: &World, house: Entity) -> impl Iterator<Item = Entity> {
    living(world, Name::HOME, house)
}

fn living(world: &World, property: Name, target: Entity) -> impl Iterator<Item = Entity> {
    world
        .linked(Name::PERSON, property, target)
        .filter(|&person| !world.is_dead(person))
}
