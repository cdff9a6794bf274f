//! Compiles `state` blocks.

use std::sync::Arc;

use super::{Builder, State};
use crate::base::Value;
use crate::syntax::CatalogueEntry;

impl Builder<'_> {
    pub(super) fn state(&mut self, entry: &CatalogueEntry) -> Option<Arc<State>> {
        let key = (entry.span, self.work.parameters.clone());
        if !self.work.states.contains_key(&key) {
            let state = self.compile_state(entry).map(Arc::new);
            self.work.states.insert(key.clone(), state);
        }
        self.work.states[&key].clone()
    }

    fn compile_state(&mut self, head: &CatalogueEntry) -> Option<State> {
        let (name, at) = self.block_name(head)?;
        let name = self.property_name(name, at);
        let name = self.faults.keep(name)?;
        let mut state = State {
            name,
            default: Default::default(),
            is_occupancy: Default::default(),
            tag: Default::default(),
            when_set: Default::default(),
            when_unset: Default::default(),
        };
        self.check_repeats(head.entries());
        for entry in head.entries() {
            match entry.word.folded() {
                "default" => state.default = self.any_value(entry).unwrap_or_default(),
                "occupancy" => state.is_occupancy = self.truth(entry),
                "tag" => state.tag = self.wording(entry),
                "set" => state.when_set = self.wording(entry),
                "unset" => state.when_unset = self.wording(entry),
                _ => self.misplaced(
                    entry,
                    "a state",
                    &["DEFAULT", "TAG", "SET", "UNSET", "OCCUPANCY"],
                ),
            }
        }
        if state.is_occupancy {
            self.work.catalogue.occupancies.insert(name);
        } else if state.default.is_nothing() {
            state.default = Value::Bool(false);
        }
        Some(state)
    }
}
