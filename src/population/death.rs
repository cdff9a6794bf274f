//! What a death does.

use super::{jobs, state, walking};
use crate::base::{Entity, Name, Outcome, Value};
use crate::compile::Hook;
use crate::interpreter::Bookkeeper;
use crate::interpreter::Machine;
use crate::interpreter::frames;
use crate::things;

pub(super) fn kill(machine: &mut Machine, who: Entity) -> Outcome {
    if machine.world.is_dead(who) || !state::of(machine).dying.insert(who) {
        return Ok(());
    }
    let mourned = frames::run_hooks(machine, Hook::OnDeath, &[who.into()]);
    state::of(machine).dying.swap_remove(&who);
    if mourned.is_err() || !machine.world.is_alive(who) {
        return mourned;
    }
    let place = machine.world.location_of(who);
    let job = machine.world.link(who, Name::JOB);
    for held in things::at(machine, &[Name::ITEM, Name::PERSON, Name::CREATURE], who)? {
        machine.store_property(held, Name::AT, place.into())?;
        for axis in [Name::X, Name::Y] {
            machine.keep(held, axis, machine.world.own(who, axis))?;
        }
    }
    place.map_or(Ok(()), |place| things::vacate(machine, who, place, None))?;
    machine.store_property(who, Name::DEAD, true.into())?;
    things::announce(machine, who, place, None)?;
    walking::stop(machine, who);
    for name in [
        Name::AT,
        Name::AREA,
        Name::JOB,
        Name::WORKPLACE,
        Name::HOME,
        Name::COUNTED,
    ] {
        machine.keep(who, name, Value::Nothing)?;
    }
    if let Some(job) = job {
        jobs::note_vacancies(machine.program, machine, job)?;
    }
    super::loading::moved(machine, who, place)
}
