//! The map: zones, who has settled them, and the hexes that have been explored.

mod builtins;
#[cfg(feature = "tools")]
pub(crate) mod draw;
mod hexes;
mod picture;
mod read;
mod settling;
mod shapes;

pub(crate) use builtins::GROUP;
#[cfg(feature = "tools")]
pub(crate) use draw::{View, draw, live_text};
pub(crate) use hexes::explored_rows;
pub(crate) use picture::Pictures;
pub(crate) use read::{MapSources, moved_marks, read};
pub(crate) use settling::{FOLLOWER, match_owners};
