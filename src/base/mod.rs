//! What every layer needs: names, values, diagnostics, limits, events and built-in signatures.

mod calendar;
mod cause;
mod diagnostic;
mod dice_text;
pub(crate) mod emphasis;
mod event;
mod fault;
mod hash;
mod host_value;
mod ignored;
mod limits;
mod list;
mod names;
mod offers;
mod ordered;
pub(crate) mod po;
mod record;
mod settings;
mod signature;
mod source;
mod stack;
mod text;
pub(crate) mod toml_input;
mod value;
mod whole_test;
pub(crate) mod writing;

pub(crate) use calendar::{Calendar, Date, Duration, Minutes, TimeUnit};
pub(crate) use cause::Cause;
pub use diagnostic::{Caller, Diagnostic, Error, Place};
pub(crate) use dice_text::DiceText;
pub use emphasis::TextPart;
pub use event::{Advice, Cue, Event, Response, ScriptKind};
pub(crate) use fault::{Fault, Faults, Outcome, bail, fault};
pub(crate) use hash::{hash_text, mix};
pub use host_value::Value as HostValue;
pub(crate) use ignored::Ignored;
pub(crate) use limits::{Limit, Limits};
pub(crate) use list::{List, Summary};
pub(crate) use names::{Name, Names, fold, nearest, same_name};
pub use offers::{ActionOffer, ExitOffer, ThingOffer, VerbOffer};
pub use ordered::Ordered;
pub(crate) use record::Record;
pub(crate) use settings::Settings;
pub(crate) use signature::{Effects, Form, Named, Purpose, QuestionKind, Signature};
pub(crate) use source::{FileId, Sources, Span};
pub(crate) use text::{Text, capitalized, counted, excerpt, series};
pub(crate) use value::{Entity, MAX_WHOLE, ScriptId, Value};

pub(crate) use stack::{check_stack, with_stack, with_stack_of};
pub(crate) use whole_test::WholeTest;

/// A map that iterates in the order of insertion, so that no result depends on a hash.
pub(crate) type Map<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
pub(crate) type Set<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
pub(crate) use writing::typed_form;
