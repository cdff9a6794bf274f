//! What the population does as time passes.

use super::{messages, sweep, timetable, walking};
use crate::base::{Minutes, Name, Outcome};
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
    [timetable::next_hour(machine), sweep, chatter, step]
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
    if machine.world.counters.now % 60 == 0 {
        attempt(machine, sweep::take_turn);
        walking::set_off(machine);
        walking::take_steps(machine);
        attempt(machine, messages::chatter);
    }
}

/// Does one part of the round, within limits of its own, or none of it. Returns whether it was
/// done.
pub(super) fn attempt(machine: &mut Machine, part: impl FnOnce(&mut Machine) -> Outcome) -> bool {
    let mark = machine.world.mark();
    machine.renew_budget();
    let Err(fault) = part(machine) else {
        return true;
    };
    machine.world.go_back_to(&mark);
    machine.report(fault);
    false
}

/// A game that has never had a location or a job pays for none of this.
fn is_deserted(machine: &Machine) -> bool {
    machine.world.revision(Name::LOCATION, &[]) + machine.world.revision(Name::JOB, &[]) == 0
}
