//! What a run has used of its limits since its last answer.

use crate::base::{Limit, Limits, Outcome};

pub(crate) struct Budget<'a> {
    limits: &'a Limits,
    /// Loop turns and calls. They vary the wording, so no cache or fast path may change their
    /// number.
    pub(super) steps: u64,
    pub(super) visits: u64,
    events: u64,
    /// Since the last answer or passing of time.
    pub scripts_in_a_row: u64,
    /// The instructions since then, with anything slower counted as several. It stands for time.
    pub(super) work: u64,
}

impl<'a> Budget<'a> {
    pub(super) fn new(limits: &'a Limits) -> Budget<'a> {
        Budget {
            limits,
            steps: 0,
            visits: 0,
            events: 0,
            scripts_in_a_row: 0,
            work: 0,
        }
    }

    pub(super) fn renew(&mut self) {
        *self = Budget {
            scripts_in_a_row: self.scripts_in_a_row,
            // Scripts that trigger each other must not get new time with each turn.
            work: if self.scripts_in_a_row > 0 {
                self.work
            } else {
                0
            },
            ..Budget::new(self.limits)
        };
    }

    /// After an answer, or when time has passed.
    pub fn end_row_of_scripts(&mut self) {
        self.scripts_in_a_row = 0;
        self.work = 0;
    }

    /// For time that scripts keep passing by themselves, which must not give them new work.
    pub fn prolong_row_of_scripts(&mut self) -> Outcome {
        /// What a stop of the clock counts as.
        const STOP_WORK: u64 = 500;
        self.scripts_in_a_row = 1;
        self.count_work(STOP_WORK)
    }

    /// Whether what has been triggered must be dropped, because it would be refused one script
    /// after another.
    pub fn is_row_too_long(&self) -> bool {
        self.scripts_in_a_row > self.limits[Limit::ScriptsInARow]
            || self.work > self.limits[Limit::Work]
    }

    #[inline]
    pub(super) fn count_work(&mut self, work: u64) -> Outcome {
        self.work = self.work.saturating_add(work);
        self.limits.check(Limit::Work, self.work)
    }

    /// About how long the work so far has taken, in instructions.
    #[cfg(feature = "tools")]
    pub fn spent(&self) -> u64 {
        self.work.saturating_add(self.visits)
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Forgets the steps that understanding a typed line took, which differ from one language to
    /// another.
    pub fn renew_steps(&mut self) {
        self.steps = 0;
    }

    /// Counts the steps of work whose result a cache has kept. If that would pass the limit it
    /// counts none and returns false, and the work must be done so that it fails in its own place.
    pub fn repeat_steps(&mut self, steps: u64) -> bool {
        let fits = self.steps + steps <= self.limits[Limit::Steps];
        if fits {
            self.steps += steps;
        }
        fits
    }

    pub(super) fn count_event(&mut self) -> Outcome {
        self.events += 1;
        self.limits.check(Limit::Events, self.events)
    }
}
