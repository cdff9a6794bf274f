//! What a player can do, as a search keeps it.

use std::sync::Arc;

use crate::base::{Minutes, TimeUnit, counted};
use crate::tools::links::Spot;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Move {
    /// With the question that it is for.
    Answer(Spot, Arc<str>),
    Act(Arc<str>),
    /// Until the next of these begins.
    Wait(TimeUnit),
    WaitFor(Minutes),
    Status,
}

/// A way to play.
#[derive(Clone, Default)]
pub(crate) struct Path {
    /// `None` keeps the dice of the save that it starts from.
    pub seed: Option<u64>,
    pub moves: Vec<Move>,
}

impl Move {
    /// `None` between scenes.
    pub fn question(&self) -> Option<Spot> {
        match self {
            Move::Answer(question, _) => Some(*question),
            _ => None,
        }
    }

    /// What is typed for it.
    pub fn line(&self) -> String {
        const DAY: Minutes = 24 * 60;
        let wait = |count: Minutes, unit| format!("wait {}", counted(count as usize, unit));
        match self {
            Move::Answer(_, line) | Move::Act(line) => line.to_string(),
            Move::Wait(unit) => format!("wait {unit:?}").to_lowercase(),
            Move::WaitFor(minutes) if minutes % DAY == 0 => wait(minutes / DAY, "day"),
            Move::WaitFor(minutes) if minutes % 60 == 0 => wait(minutes / 60, "hour"),
            Move::WaitFor(minutes) => wait(*minutes, "minute"),
            Move::Status => "status".to_owned(),
        }
    }
}
