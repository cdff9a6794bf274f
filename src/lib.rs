//! Thorp plays story and simulation games that are written as scripts and data.
//!
//! Load a [`Game`] from its files, open a [`Playthrough`] of it, send it [`Command`]s and show the
//! [`Event`]s that come back. The engine never calls out, reads a file or looks at a clock.
//!
//! ```
//! use thorp::{Command, Event, File, Game, Options, Playthrough};
//!
//! let game = Game::load([File::new("ford.osl", "scene: ford\nResponse 1: Wade.\ntext: Wet.\n")])?;
//! let mut play = Playthrough::open(&game, Options::default())?;
//! play.send(Command::run("ford"))?;
//! assert!(play.is_waiting());
//! let events = play.send(Command::answer(1))?;
//! assert!(matches!(&events[0], Event::Text { text, .. } if text == "Wet."));
//! # Ok::<(), thorp::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// The tools are private, so without the command line nothing in this crate calls them.
#![cfg_attr(
    all(feature = "tools", not(feature = "cli")),
    allow(dead_code, unused_imports)
)]

mod base;
mod compile;
mod engine;
mod interpreter;
mod map;
mod population;
mod save;
mod story;
mod syntax;
mod systems;
mod things;
mod world;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "fuzz")]
#[doc(hidden)]
pub mod fuzz;

#[cfg(feature = "tools")]
mod tools;

#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod web;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;

pub use base::{
    ActionOffer, Advice, Caller, Cue, Diagnostic, Error, Event, ExitOffer, HostValue as Value,
    Ordered, Place, Response, ScriptKind, TextPart, ThingOffer, VerbOffer,
};
#[cfg(feature = "json")]
#[doc(hidden)]
pub use engine::json_line;
pub use engine::{Action, Command, File, Game, Options, Playthrough};
