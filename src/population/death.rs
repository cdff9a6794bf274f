//! What a death does.

use super::{jobs, state, walking};
use crate::base::{Entity, List, Name, Outcome, Value};
use crate::compile::{Hook, Program, Type, Variable};
use crate::interpreter::Bookkeeper;
use crate::interpreter::Machine;
use crate::interpreter::{assign, frames};
use crate::things::{self, types};
use crate::world::World;

pub(super) fn kill(machine: &mut Machine, who: Entity) -> Outcome {
    if machine.world.is_dead(who) || !state::of(machine).dying.insert(who) {
        return Ok(());
    }
    // A hook may destroy the body.
    let mourned = note_spent(machine, who)
        .and_then(|()| frames::run_hooks(machine, Hook::OnDeath, &[who.into()]));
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

pub(super) fn has_types_that_die_once(program: &Program) -> bool {
    let mut types = program.catalogue.types.values();
    program
        .names
        .find("once")
        .is_some_and(|once| types.any(|known| dies_once(known, once)))
}

/// Whether one of a template with `ONCE true` has died. The dead themselves need not stay in a save,
/// so a variable keeps these, under a name that no script can spell.
pub(super) fn is_spent(world: &World, template: &Type) -> bool {
    let is_listed = |name: &Value| name.as_text() == Some(&template.name);
    world.slot(Name::SPENT_TYPES).items().iter().any(is_listed)
        && world
            .names()
            .find("once")
            .is_some_and(|once| dies_once(template, once))
}

pub(super) fn note_spent(machine: &mut Machine, dead: Entity) -> Outcome {
    let template = types::type_of(machine, dead).zip(machine.world.names().find("once"));
    let Some((template, _)) = template.filter(|(template, once)| dies_once(template, *once)) else {
        return Ok(());
    };
    if is_spent(&machine.world, template) {
        return Ok(());
    }
    let earlier = machine
        .world
        .slot(Name::SPENT_TYPES)
        .items()
        .iter()
        .cloned();
    let spent: List = earlier.chain([template.name.clone().into()]).collect();
    assign::store(machine, Variable::Global(Name::SPENT_TYPES), spent.into())
}

fn dies_once(template: &Type, once: Name) -> bool {
    matches!(template.constant(once), Value::Bool(true))
}
