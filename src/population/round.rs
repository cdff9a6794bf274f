//! What the population does as time passes.

use super::{messages, sweep, timetable, walking};
use crate::base::{Minutes, Name};
use crate::interpreter::Machine;

/// The next minute at which the round has anything to do. It may be overdue.
pub(crate) fn next_moment(machine: &mut Machine) -> Option<Minutes> {
    if is_deserted(machine) {
        return None;
    }
    let next_hour = (machine.world.counters.now / 60 + 1) * 60;
    let sweep =
        sweep::next_need(machine).map(|need| (need.saturating_add(59) / 60 * 60).max(next_hour));
    let chatter = (!messages::stages(machine).is_empty()).then_some(next_hour);
    let step = machine.world.next_walker().map(|(due, _)| due);
    [timetable::next_due(machine), sweep, chatter, step]
        .into_iter()
        .flatten()
        .min()
}

/// Runs once at each minute at which the clock stops.
pub(crate) fn round(machine: &mut Machine) {
    if is_deserted(machine) {
        return;
    }
    walking::take_steps(machine);
    let is_on_the_hour = machine.world.counters.now % 60 == 0;
    if is_on_the_hour {
        machine.attempt(sweep::take_turn);
    }
    walking::set_off(machine);
    walking::take_steps(machine);
    if is_on_the_hour {
        machine.attempt(messages::chatter);
    }
}

/// A game that has never had a location or a job pays for none of this.
fn is_deserted(machine: &Machine) -> bool {
    machine.world.revision(Name::LOCATION, &[]) + machine.world.revision(Name::JOB, &[]) == 0
}
