//! `Game` and `Playthrough`: wires the systems together, carries out commands, and works through
//! the agenda.

mod access;
mod agenda;
mod assets;
mod auto;
mod captions;
mod command;
mod file;
mod foreign;
mod game;
#[cfg(feature = "json")]
mod json;
mod locales;
mod offers;
mod options;
mod origins;
mod pictures;
mod playthrough;
#[cfg(test)]
mod reference;
mod requests;
mod scene_starts;
#[cfg(feature = "tools")]
mod stage;
mod trees;
mod undo;

#[cfg(feature = "tools")]
pub(crate) use access::Receiver;
#[cfg(feature = "tools")]
pub(crate) use assets::{Asset, asset_name};
pub use command::{Action, Command};
pub use file::File;
pub(crate) use file::Role;
pub use game::Game;
#[cfg(feature = "json")]
pub use json::json_line;
#[cfg(feature = "tools")]
pub(crate) use offers::{action_called, offer_of, verbs_of};
pub use options::Options;
#[cfg(feature = "tools")]
pub(crate) use origins::{builtin_called, builtin_signatures, is_base_path};
pub use playthrough::Playthrough;
#[cfg(feature = "tools")]
pub(crate) use scene_starts::Rewind;
#[cfg(feature = "tools")]
pub(crate) use stage::{Bookmark, Stage, Turn};
pub(crate) use trees::Trees;
#[cfg(feature = "tools")]
pub(crate) use {captions::Captions, locales::plain_code};
