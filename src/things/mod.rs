//! Items, props and locations, and what a player can type about them.
//!
//! Of the catalogue's features it knows only `light`, `wear`, `container` and `fixture` by name.

mod actions;
mod builtins;
mod checks;
mod commands;
mod distance;
pub(crate) mod english;
pub(crate) mod features;
mod furnishing;
mod handling;
mod inscriptions;
mod looking;
mod matching;
mod moving;
mod naming;
pub(crate) mod nouns;
mod offers;
mod places;
pub(crate) mod state;
pub(crate) mod telling;
pub(crate) mod types;
mod verbs;
mod wording;

pub(crate) use actions::attempts;
pub(crate) use builtins::GROUP;
pub(crate) use checks::check_world;
pub(crate) use commands::{Acted, Request, act, why_only_looking};
pub(crate) use furnishing::{furnish, prop_id};
pub(crate) use handling::walk;
pub(crate) use matching::words;
pub(crate) use moving::{FOLLOWER, announce, spawn, vacate};
pub(crate) use offers::Offerer;
pub(crate) use places::{BEINGS, at, exits, is_being, is_loaded};
pub(crate) use state::{People, State, people, player};
pub(crate) use wording::GROUP as WORDS;

#[cfg(feature = "tools")]
pub(crate) use {
    actions::Attempt,
    commands::{sample_lines, typeable_words},
    looking::surroundings,
    matching::{find, find_among},
    moving::put,
    naming::listed,
    places::{in_reach, within},
};
