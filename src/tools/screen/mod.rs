//! What a page shows of a playthrough, whether it is the workbench or a published game.

pub(super) mod moment;
mod story;
mod words;

pub(super) use story::{Story, StoryLine};
pub(super) use words::{Words, words};
