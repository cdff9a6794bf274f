//! The moments that `undo` can go back to.

use std::collections::VecDeque;

use super::agenda::Agenda;
use crate::interpreter::{Machine, Run};
use crate::world::{Mark, World};

const MOST_COMMANDS: usize = 100;
/// Passing years in a large world would otherwise keep every change in memory.
const MOST_CHANGES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct UndoStack(VecDeque<Moment>);

pub(super) struct Moment {
    mark: Mark,
    run: Run,
    agenda: Agenda,
}

impl UndoStack {
    pub fn push(&mut self, machine: &mut Machine, agenda: &Agenda) {
        if self.0.len() == MOST_COMMANDS {
            self.0.pop_front();
        }
        // The question is put afresh when the moment comes back.
        let question = machine.run.question.take();
        self.0.push_back(Moment { mark: machine.world.mark(), run: machine.run.clone(), agenda: agenda.clone() });
        machine.run.question = question;
    }

    pub fn pop(&mut self) -> Option<Moment> {
        self.0.pop_back()
    }

    /// Frees the journal as far as it can. Only between runs, when nobody else holds a mark.
    pub fn trim(&mut self, world: &mut World) {
        while self.0.pop_front_if(|oldest| world.changes_since(&oldest.mark) > MOST_CHANGES).is_some() {}
        world.forget_before(self.0.front().map(|oldest| &oldest.mark));
    }
}

impl Moment {
    pub fn restore(self, machine: &mut Machine, agenda: &mut Agenda) {
        machine.world.go_back_to(&self.mark);
        (*machine.run, *agenda) = (self.run, self.agenda);
    }
}
