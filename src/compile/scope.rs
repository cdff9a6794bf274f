//! The local names of what is being compiled, and their slots.

use super::Slot;
use crate::base::{Map, Name, Set};
use crate::syntax::ast::Ident;

#[derive(Default)]
pub(super) struct Scope {
    pub slots: u32,
    pub scratch: Vec<(Name, Slot)>,
    /// The scratch variables that this script sets, which hide a script or `define` of one letter.
    pub assigned: Set<Name>,
    pub sees_callers_scratch: bool,
    pub has_it: bool,
    pub is_in_advice: bool,
    pub has_read_target: bool,
    /// Parameters and loop variables.
    declared: Map<Name, Slot>,
    spare: Vec<Slot>,
}

impl Scope {
    pub fn fresh(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    /// A slot that is in use only until `release`.
    pub fn temporary(&mut self) -> Slot {
        self.spare.pop().unwrap_or_else(|| self.fresh())
    }

    pub fn release(&mut self, slot: Slot) {
        self.spare.push(slot);
    }

    /// Makes a name local, and returns its slot and the slot that it hides. A single letter is
    /// the scratch variable, so that a fragment sees it.
    pub fn declare(&mut self, name: Name) -> (Slot, Option<Slot>) {
        let slot = if name.is_scratch() {
            self.scratch_slot(name)
        } else {
            self.fresh()
        };
        (slot, self.declared.insert(name, slot))
    }

    pub fn declare_parameters(&mut self, parameters: &[Ident]) {
        for parameter in parameters {
            self.declare(parameter.name);
        }
    }

    /// Makes names local in the first slots, single letters too.
    pub fn declare_in_order(&mut self, locals: &[Ident]) {
        for local in locals {
            let slot = self.fresh();
            self.declared.insert(local.name, slot);
        }
    }

    /// Makes a name stand for a slot that other code has been given.
    pub fn see(&mut self, name: Name, slot: Slot) {
        self.declared.insert(name, slot);
    }

    pub fn undeclare(&mut self, name: Name, hidden: Option<Slot>) {
        match hidden {
            Some(slot) => self.declared.insert(name, slot),
            None => self.declared.swap_remove(&name),
        };
    }

    pub fn declared(&self, name: Name) -> Option<Slot> {
        self.declared.get(&name).copied()
    }

    pub fn scratch_slot(&mut self, name: Name) -> Slot {
        if let Some((_, slot)) = self.scratch.iter().find(|(letter, _)| *letter == name) {
            return *slot;
        }
        let slot = self.fresh();
        self.scratch.push((name, slot));
        slot
    }
}
