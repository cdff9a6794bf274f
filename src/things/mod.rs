//! Items, props and locations, and what a player can type about them.
//!
//! `commands` works out what some words mean, which is one `Deed` or several. `deeds` takes each
//! past the hooks, the checks and the rules, whatever its verb. The few features that this system
//! knows by name are listed in `features`.

mod actions;
mod builtins;
mod checks;
mod commands;
mod deeds;
mod distance;
pub(crate) mod doors;
pub(crate) mod english;
pub(crate) mod features;
mod furnishing;
mod going;
mod handling;
mod inscriptions;
mod looking;
mod matching;
mod moving;
mod naming;
pub(crate) mod nouns;
mod offers;
mod places;
pub(crate) mod rules;
pub(crate) mod sight;
pub(crate) mod state;
mod suggestions;
mod talking;
pub(crate) mod telling;
pub(crate) mod timers;
pub(crate) mod types;
mod verbs;
mod wording;

pub(crate) use actions::attempts;
pub(crate) use builtins::GROUP;
pub(crate) use checks::check_world;
pub(crate) use commands::{Request, act};
pub(crate) use deeds::{Acted, why_only_looking};
#[cfg(feature = "tools")]
pub(crate) use features::first_trader;
pub(crate) use furnishing::{furnish, prop_id};
pub(crate) use going::walk;
pub(crate) use matching::words;
pub(crate) use moving::{FOLLOWER, announce, spawn, vacate};
pub(crate) use offers::Offerer;
pub(crate) use places::{BEINGS, at, exits, is_being, is_loaded};
pub(crate) use state::{People, State, people, player};
pub(crate) use wording::GROUP as WORDS;

#[cfg(feature = "tools")]
pub(crate) use {
    actions::{Attempt, blocks},
    checks::unlisted_material,
    commands::starts_with_verb,
    going::opposite,
    looking::surroundings,
    matching::{find, find_among},
    moving::put,
    naming::listed,
    places::within,
    suggestions::{sample_lines, typeable_words},
};
