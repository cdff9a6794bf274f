//! What a player can do, as a search keeps it.

use std::sync::Arc;

use crate::base::{Calendar, Minutes, TimeUnit, counted};
use crate::tools::links::Spot;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Move {
    /// With the question that it is for.
    Answer(Spot, Arc<str>),
    Act(Arc<str>),
    /// Until the next of these begins.
    Wait(TimeUnit),
    WaitFor(i64, TimeUnit),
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

    /// A wait, in the largest unit that measures it.
    pub fn wait_for(calendar: &Calendar, minutes: Minutes) -> Move {
        let units = [
            TimeUnit::Year,
            TimeUnit::Season,
            TimeUnit::Day,
            TimeUnit::Hour,
        ];
        let unit = units
            .into_iter()
            .find(|&unit| minutes % calendar.length(unit) == 0);
        let unit = unit.unwrap_or(TimeUnit::Minute);
        Move::WaitFor(minutes / calendar.length(unit), unit)
    }

    /// How long it waits, if it is a wait.
    pub fn minutes(&self, calendar: &Calendar, now: Minutes) -> Option<Minutes> {
        match *self {
            Move::Wait(unit) => Some(calendar.start_of_next(unit, now) - now),
            Move::WaitFor(count, unit) => Some(count.saturating_mul(calendar.length(unit))),
            _ => None,
        }
    }

    /// What is typed for it.
    pub fn line(&self) -> String {
        let word = |unit: &TimeUnit| format!("{unit:?}").to_lowercase();
        match self {
            Move::Answer(_, line) | Move::Act(line) => line.to_string(),
            Move::Wait(unit) => format!("wait {}", word(unit)),
            Move::WaitFor(count, unit) => format!("wait {}", counted(*count as usize, &word(unit))),
            Move::Status => "status".to_owned(),
        }
    }
}
