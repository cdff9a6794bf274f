//! Which scripts can play, and with whom: the deck, casting, tags, actions and status pages.

pub(crate) mod actions;
mod builtins;
mod casting;
mod deck;
mod index;
mod matching;
pub(crate) mod status;
mod tags;

pub(crate) use builtins::GROUP;
pub(crate) use casting::cast;
#[cfg(feature = "tools")]
pub(crate) use deck::is_in_deck;
pub(crate) use deck::{State, draw_from_deck, is_eligible};
#[cfg(feature = "tools")]
pub(crate) use {
    casting::{list_of as candidates, trial_casting},
    deck::{is_rested, priority, weights},
    tags::{bare as bare_tag, has as has_tag},
};
