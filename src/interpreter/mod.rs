//! Runs a program on a world.
//!
//! A run is data: frames and a stack of values. Only what cannot ask a question (expressions,
//! watchers, `@on…` hooks) nests on the native stack.

mod advice;
pub(crate) mod answers;
mod arguments;
pub(crate) mod assign;
mod budget;
pub(crate) mod builtins;
mod contest;
pub(crate) mod endings;
pub(crate) mod eval;
mod event_bytes;
pub(crate) mod execute;
mod expect;
mod filter;
pub(crate) mod frames;
mod host;
pub(crate) mod host_values;
pub(crate) mod joints;
mod machine;
pub(crate) mod menu;
pub(crate) mod operators;
mod paragraphs;
pub(crate) mod phrasebook;
pub(crate) mod probe;
pub(crate) mod properties;
pub(crate) mod prose;
pub(crate) mod questions;
mod registers;
mod run;
mod spacing;
mod speech;
mod statements;
mod store;
mod systems;
pub(crate) mod trace;
pub(crate) mod translation;
pub(crate) mod values;
mod varying;

pub(crate) use arguments::Arguments;
pub(crate) use budget::Budget;
pub(crate) use builtins::{Builtin, Group, builtin};
pub(crate) use eval::finite;
pub(crate) use host::Host;
pub(crate) use machine::Machine;
pub(crate) use phrasebook::About;
pub(crate) use probe::Probe;
pub(crate) use questions::{Answer, Question};
pub(crate) use registers::try_conditions;
pub(crate) use run::{Frame, FrameKind, Run};
pub(crate) use store::{Bookkeeper, Opening, Store};
pub(crate) use systems::{Follower, Rules, States, Supplier, Systems};
