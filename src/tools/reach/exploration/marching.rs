//! Plays a long game from start to end, a few seasons at a time, and each time goes on from the
//! best of several tries.
//!
//! Where every season rolls dice, a change early in a path spoils all that came after it. Then
//! this gets further than changing whole paths does.

use super::{Exploration, LONGEST_PATH};
use crate::base::{Minutes, TimeUnit};
use crate::tools::reach::Move;
use crate::tools::reach::genes::Plan;

const MOST_STRIDES: u32 = 120;
const MOST_MOVES_IN_A_SEASON: usize = 15;
/// What it counts against a try that the game has ended or a script has failed.
const CUT_SHORT: f64 = 1000.0;

pub(super) struct March {
    /// The aims whose distances it adds up.
    aims: Vec<usize>,
    /// How many seasons it looks ahead.
    horizon: i64,
    tries: usize,
    strides: u32,
    /// The part of the last best try that has not yet been played.
    ahead: Vec<Move>,
}

impl Exploration<'_> {
    /// Begins a march if it is time for one. They get half of the work, in a game that has seasons.
    pub(super) fn is_marching(&mut self) -> bool {
        let steering = &self.survey.steering;
        let is_due = self.march.is_none()
            && self.survey.pace.waits.contains(&TimeUnit::Season)
            && self.survey.pace.has_seasons
            && !steering.standing.is_empty()
            && self.spent_marching < self.cursor.spent() / 2;
        if is_due {
            let mut aims = steering.standing.clone();
            if self.whims.chance(50) {
                aims.retain(|_| self.whims.chance(60));
            }
            self.march = Some(March {
                aims,
                horizon: self.whims.pick(&[1, 2, 2, 4, 8]).unwrap_or(1),
                tries: self.whims.pick(&[6, 12, 24]).unwrap_or(1),
                strides: 0,
                ahead: Vec::new(),
            });
            let seed = self.some_seed();
            self.play_anew(seed, Plan::walk(0, 0));
        }
        self.march.is_some()
    }

    pub(super) fn march_on(&mut self) {
        let Some(mut march) = self.march.take() else {
            return;
        };
        let spent = self.cursor.spent();
        let calendar = &self.survey.program.settings.calendar;
        let season = calendar.length(TimeUnit::Season);
        let start = calendar.start_of(TimeUnit::Season, self.now());
        let here = self.cursor.place();
        let length = self.path.moves.len();
        let mut best = (f64::INFINITY, Vec::new());
        for number in 0..march.tries {
            let kept = if number % 3 == 0 {
                &march.ahead[..]
            } else {
                &[]
            };
            let seasons = march.horizon as usize;
            let mut plan = Plan::stride(kept, MOST_MOVES_IN_A_SEASON * seasons, seasons);
            let is_sound = self.play_until(&mut plan, start + march.horizon * season);
            let distances = march.aims.iter().filter_map(|aim| self.distances.get(aim));
            let is_cut_short = !is_sound || self.cursor.stage.play.is_over();
            let score = distances.sum::<f64>() + CUT_SHORT * f64::from(is_cut_short);
            let moves = self.path.moves.split_off(length);
            if score < best.0 {
                best = (score, moves);
            }
            self.cursor.go_back(&here);
        }

        let mut moves = best.1.into_iter();
        let until = start + (march.horizon / 2).max(1) * season;
        self.cursor.watcher().is_measuring = false;
        while let Some(made) = (!self.has_come_to(until)).then(|| moves.next()).flatten() {
            self.cursor.make(&made);
            self.path.moves.push(made);
        }
        self.cursor.watcher().is_measuring = true;
        march.ahead = moves.collect();
        march.strides += 1;
        let goes_on = march.strides < MOST_STRIDES
            && (length + 1..LONGEST_PATH).contains(&self.path.moves.len())
            && self.cursor.error.is_none()
            && !self.cursor.stage.play.is_over();
        self.march = goes_on.then_some(march);
        self.spent_marching += self.cursor.spent() - spent + 1000;
    }

    fn now(&self) -> Minutes {
        self.cursor.stage.world().counters.now
    }

    /// Whether it is that late, and no question waits.
    pub(super) fn has_come_to(&self, moment: Minutes) -> bool {
        self.now() >= moment && self.cursor.question().is_none()
    }
}
