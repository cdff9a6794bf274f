//! What this system keeps beside a world. None of it is saved.

use super::messages::{Compiled, Loaded};
use super::names::Pools;
use super::routes::Routes;
use super::sweep::Turns;
use super::timetable::ByMoment;
use crate::base::{Entity, Set};
use crate::interpreter::Machine;

#[derive(Default)]
pub(crate) struct State {
    caches: Caches,
    /// The jobs and the people that have been reported as stranded.
    pub(super) stranded: Set<Entity>,
    /// The communities that have been reported as short of houses.
    pub(super) shortages: Set<Entity>,
    /// Those whose `@onDeath` is running, so that a hook which kills them again does nothing.
    pub(super) dying: Set<Entity>,
}

/// Each can be made again from the world, and checks the world's revisions before it is trusted.
#[derive(Default)]
pub(super) struct Caches {
    pub turns: Turns,
    pub sayings: Compiled,
    pub loaded: Loaded,
    pub by_moment: ByMoment,
    pub routes: Routes,
    pub pools: Pools,
}

pub(super) fn of<'m>(machine: &'m mut Machine) -> &'m mut State {
    machine.state_mut()
}

/// Works with one cache. Whatever the work sets off that needs the same cache gets an empty one.
pub(super) fn with_cache<'a, Cache: Default, T>(
    machine: &mut Machine<'a>,
    field: fn(&mut Caches) -> &mut Cache,
    work: impl FnOnce(&mut Machine<'a>, &mut Cache) -> T,
) -> T {
    let mut cache = std::mem::take(field(&mut of(machine).caches));
    let result = work(machine, &mut cache);
    *field(&mut of(machine).caches) = cache;
    result
}
