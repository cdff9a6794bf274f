//! The moments that `undo` can go back to.

use std::collections::VecDeque;

use crate::base::{Entity, Limit};
use crate::interpreter::{Machine, Run};
use crate::things;
use crate::world::Agenda;
use crate::world::Mark;

const MOST_COMMANDS: usize = 100;
/// Passing years in a large world would otherwise keep every change in memory.
const MOST_KEPT: u64 = 10_000_000;
/// Under a low `memory` less is kept, so that undo alone never passes it.
const MEMORY_PER_ITEM_KEPT: u64 = 100;

#[derive(Default)]
pub(super) struct UndoStack {
    moments: VecDeque<Moment>,
    /// How many have been pushed and not popped, forgotten ones too.
    height: usize,
}

#[derive(Clone)]
pub(super) struct Moment {
    mark: Mark,
    run: Run,
    agenda: Agenda,
    acting_as: Option<Entity>,
}

impl UndoStack {
    pub fn push(&mut self, moment: Moment) {
        if self.moments.len() == MOST_COMMANDS {
            self.moments.pop_front();
        }
        self.moments.push_back(moment);
        self.height += 1;
    }

    pub fn pop(&mut self) -> Option<Moment> {
        self.moments.pop_back().inspect(|_| self.height -= 1)
    }

    #[cfg(feature = "tools")]
    pub fn height(&self) -> usize {
        self.height
    }

    /// How many steps can still be taken back.
    #[cfg(feature = "tools")]
    pub fn reach(&self) -> usize {
        self.moments.len()
    }

    /// Frees the journal as far as it can. Only between runs, when nobody else holds a mark.
    pub fn trim(&mut self, machine: &mut Machine) {
        let most_kept = MOST_KEPT.min(machine.limits[Limit::Memory] / MEMORY_PER_ITEM_KEPT);
        let world = &mut machine.world;
        while self
            .moments
            .pop_front_if(|oldest| world.kept_since(&oldest.mark) > most_kept)
            .is_some()
        {}
        world.forget_before(self.moments.front().map(|oldest| &oldest.mark));
    }
}

impl Moment {
    pub fn now(machine: &mut Machine, agenda: &Agenda) -> Moment {
        let run = machine.run();
        // The question is put afresh when the moment comes back.
        let run = Run {
            frames: run.frames.clone(),
            stack: run.stack.clone(),
            last_named: run.last_named,
            question: None,
        };
        Moment {
            mark: machine.world.mark(),
            run,
            agenda: agenda.clone(),
            acting_as: machine.state::<things::State>().acting_as,
        }
    }

    /// Whether the world has changed since.
    pub fn is_past(&self, machine: &Machine) -> bool {
        machine.world.kept_since(&self.mark) > 0
    }

    /// Undoes the changes to the world, for work that has left the run and the agenda alone.
    pub fn take_back(self, machine: &mut Machine) {
        machine.world.go_back_to(&self.mark);
    }

    pub fn restore(self, machine: &mut Machine, agenda: &mut Agenda) {
        machine.world.go_back_to(&self.mark);
        machine.state_mut::<things::State>().acting_as = self.acting_as;
        machine.replace_run(self.run);
        *agenda = self.agenda;
    }
}
