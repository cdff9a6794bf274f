//! Turns the rooms of an LPC mudlib into locations.
//!
//! A file goes through `tokens`, `preprocess`, `statements` and `evaluate`, which leaves a `Room`.
//! `areas` links the rooms, and `merge` adds to a game what its `Ledger` does not list.

mod areas;
mod evaluate;
mod expressions;
mod functions;
mod ledger;
mod lineage;
mod macros;
mod merge;
mod mudlib;
mod operators;
mod preprocess;
mod props;
mod report;
mod room;
mod statements;
mod text;
mod tokens;

pub(crate) use areas::survey;
pub(crate) use ledger::Ledger;
pub(crate) use merge::{Destination, merge};
pub(crate) use mudlib::{Files, Mudlib};

use std::fmt;
use std::rc::Rc;

/// A line of an LPC file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct LpcLine {
    file: Rc<str>,
    number: usize,
}

/// What was not understood. A header's faults are met once for each room, and kept once.
#[derive(Clone, Default)]
struct Notes(std::collections::BTreeSet<(LpcLine, String)>);

impl Notes {
    fn add(&mut self, at: &LpcLine, text: impl Into<String>) {
        self.0.insert((at.clone(), text.into()));
    }

    fn extend(&mut self, more: &Notes) {
        self.0.extend(more.0.iter().cloned());
    }
}

impl fmt::Display for LpcLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.number)
    }
}
