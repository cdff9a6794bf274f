//! The ways to play that are worth going on from: the nearest to each aim, and the first to do
//! each new thing.

use std::sync::Arc;

use super::moves::Path;
use super::steering::Steering;
use super::whims::Whims;
use crate::base::{Map, Set, Span, Value};

const MOST_NOVELTIES: usize = 300_000;
const MOST_DISCOVERIES: usize = 30_000;

/// The first so many moves of a path.
#[derive(Clone)]
pub(super) struct Entry {
    pub path: Arc<Path>,
    pub length: usize,
    /// How often it has been gone on from.
    pub visits: u32,
}

pub(super) struct Best {
    pub distance: f64,
    pub values: Vec<(Span, Value)>,
    /// `None` until the try that has found it is over.
    pub entry: Option<Entry>,
    length: usize,
}

#[derive(Default)]
pub(super) struct Archive {
    /// By aim, and by whether it is measured digit by digit.
    pub best: Map<(usize, bool), Best>,
    novelties: Set<u64>,
    /// Those that came to new code or a new count of some guard, and those that only came to new values.
    discoveries: [Vec<Entry>; 2],
    /// The aims that the try under way has come nearer to, each with the visits that it starts with.
    new_best: Map<(usize, bool), u32>,
    /// After how many moves it did something new, and whether that was of the first sort.
    new_discoveries: Vec<(usize, bool)>,
}

/// Why an entry was picked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    Nearest((usize, bool)),
    New,
}

impl Archive {
    /// Returns whether it is nearer than ever. A tie takes the place of a longer or older way, so
    /// that the search drifts where nothing gets better.
    pub fn offer(
        &mut self,
        aim: (usize, bool),
        distance: f64,
        length: usize,
        values: Vec<(Span, Value)>,
    ) -> bool {
        let old = self.best.get(&aim);
        let is_nearer = old.is_none_or(|old| distance < old.distance);
        let is_tie = old.is_some_and(|old| {
            distance == old.distance
                && distance > 0.0
                && length <= old.length
                && old.entry.is_some()
        });
        if is_nearer || is_tie {
            let visits = old
                .and_then(|old| old.entry.as_ref())
                .map_or(0, |entry| entry.visits);
            let known = self.new_best.entry(aim).or_insert(visits);
            *known *= u32::from(!is_nearer);
            let entry = None;
            self.best.insert(
                aim,
                Best {
                    distance,
                    values,
                    entry,
                    length,
                },
            );
        }
        is_nearer
    }

    /// Notes something that a try has come to after so many moves, and returns whether it is new.
    pub fn note(&mut self, novelty: u64, length: usize, is_of_code: bool) -> bool {
        let is_new = self.novelties.len() < MOST_NOVELTIES && self.novelties.insert(novelty);
        if is_new {
            let earlier = self.new_discoveries.pop_if(|(last, _)| *last == length);
            let was_of_code = earlier.is_some_and(|(_, is_of_code)| is_of_code);
            self.new_discoveries
                .push((length, is_of_code || was_of_code));
        }
        is_new
    }

    /// Ends a try, whose path is made only if it has found anything.
    pub fn keep(&mut self, path: impl FnOnce() -> Path) {
        if self.new_best.is_empty() && self.new_discoveries.is_empty() {
            return;
        }
        let path = Arc::new(path());
        let entry = |length, visits| Entry {
            path: path.clone(),
            length,
            visits,
        };
        for (aim, visits) in self.new_best.drain(..) {
            let best = &mut self.best[&aim];
            best.entry = Some(entry(best.length, visits));
        }
        for (length, is_of_code) in self.new_discoveries.drain(..) {
            let shelf = &mut self.discoveries[usize::from(!is_of_code)];
            if shelf.len() < MOST_DISCOVERIES {
                shelf.push(entry(length, 0));
            }
        }
    }

    pub fn pick(&mut self, steering: &Steering, whims: &mut Whims) -> Option<(Entry, Reason)> {
        let nearest = whims.chance(55).then(|| self.pick_nearest(steering, whims));
        nearest.flatten().or_else(|| self.pick_discovery(whims))
    }

    /// An aim that is low in rank and has lately come nearer is the likeliest.
    fn pick_nearest(&mut self, steering: &Steering, whims: &mut Whims) -> Option<(Entry, Reason)> {
        let weight = |((aim, _), best): (&(usize, bool), &Best)| {
            let visits = best.entry.as_ref().map_or(0, |entry| entry.visits);
            let share = 1_000_000 >> (2 * steering.aims[*aim].rank);
            usize::from(best.distance > 0.0) * (1 + share / (8 + visits as usize))
        };
        let mut rest = whims.below(self.best.iter().map(weight).sum());
        let position = self.best.iter().position(|each| {
            let is_it = rest < weight(each);
            rest = rest.saturating_sub(weight(each));
            is_it
        })?;
        let (aim, best) = self.best.get_index_mut(position)?;
        let entry = best.entry.as_mut()?;
        entry.visits += 1;
        Some((entry.clone(), Reason::Nearest(*aim)))
    }

    /// Of a few, with a liking for the latest, the one that has been visited least.
    fn pick_discovery(&mut self, whims: &mut Whims) -> Option<(Entry, Reason)> {
        let [of_code, of_values] = &mut self.discoveries;
        let shelf = if of_values.is_empty() || whims.chance(55) {
            of_code
        } else {
            of_values
        };
        let count = shelf.len();
        let positions = [
            count.checked_sub(whims.length(count))?,
            count - whims.length(count),
            whims.below(count),
        ];
        let position = positions
            .into_iter()
            .min_by_key(|&position| shelf[position].visits)?;
        shelf[position].visits += 1;
        Some((shelf[position].clone(), Reason::New))
    }
}
