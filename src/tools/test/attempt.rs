//! One try of a run: some answers and outcomes are set, and the rest come as they may.

use crate::base::{Diagnostic, Event, Span};
use crate::engine::{Stage, Turn};
use crate::tools::reach::Move;

/// A try that has made this many decisions is going round a loop.
const MOST_DECISIONS: usize = 1000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Decision {
    Answer(String),
    Contest { is_won: bool },
}

/// Whether the time passes that a script asks for. Its hooks and draws have tries of their own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clock {
    Running,
    Held,
}

/// A place where the run could have gone another way.
pub(super) struct Fork {
    pub at: Span,
    pub taken: Decision,
    pub others: Vec<Decision>,
}

#[derive(Default)]
pub(super) struct Attempt {
    pub forks: Vec<Fork>,
    /// Whether any contest went against its dice.
    pub is_forced: bool,
    /// The first, which ends the try as it ends `thorp run`.
    pub error: Option<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub answers: Vec<Move>,
}

impl Attempt {
    /// Plays an isolated turn. After the set decisions, `pick` says which of so many answers to
    /// give.
    pub fn make(
        stage: &mut Stage,
        turn: Turn,
        clock: Clock,
        set: &[Decision],
        mut pick: impl FnMut(usize) -> usize,
    ) -> Attempt {
        let mut attempt = Attempt::default();
        let mut set_answers = answers(set);
        stage.begin_command();
        stage.play.force_contests(wins(set));
        if let Turn::Named(script) = turn {
            stage.ask_to_run(script);
        }
        while attempt.error.is_none() && attempt.forks.len() < MOST_DECISIONS {
            let went_on = stage.step() || attempt.answer(stage, set_answers.next(), &mut pick);
            attempt.take_note(stage);
            if clock == Clock::Held {
                stage.hold_clock();
            }
            if !went_on {
                break;
            }
        }
        stage.play.force_contests([]);
        attempt
    }

    pub fn decisions(&self) -> Vec<Decision> {
        self.forks.iter().map(|fork| fork.taken.clone()).collect()
    }

    /// Returns whether there was a question.
    fn answer(
        &mut self,
        stage: &mut Stage,
        set: Option<String>,
        pick: &mut impl FnMut(usize) -> usize,
    ) -> bool {
        let Some((at, mut others)) = stage.question() else {
            return false;
        };
        let answer = set.unwrap_or_else(|| others[pick(others.len())].clone());
        others.retain(|other| *other != answer);
        let frame = stage.run().frames.last();
        self.answers.extend(
            frame.map(|frame| Move::Answer((frame.script, frame.pc), answer.as_str().into())),
        );
        let is_taken = stage.answer(&answer).is_ok();
        self.forks.push(Fork {
            at,
            taken: Decision::Answer(answer),
            others: others.into_iter().map(Decision::Answer).collect(),
        });
        is_taken
    }

    fn take_note(&mut self, stage: &mut Stage) {
        for (at, is_won, is_forced) in stage.take_contests().into_iter().take(MOST_DECISIONS) {
            self.is_forced |= is_forced;
            self.forks.push(Fork {
                at,
                taken: Decision::Contest { is_won },
                others: vec![Decision::Contest { is_won: !is_won }],
            });
        }
        for event in stage.take_events() {
            match event {
                Event::Error(error) => drop(self.error.get_or_insert(*error)),
                Event::Warning(warning) => self.warnings.push(*warning),
                _ => {}
            }
        }
    }
}

pub(super) fn answers(decisions: &[Decision]) -> impl Iterator<Item = String> {
    decisions.iter().filter_map(|decision| {
        if let Decision::Answer(answer) = decision {
            Some(answer.clone())
        } else {
            None
        }
    })
}

pub(super) fn wins(decisions: &[Decision]) -> impl Iterator<Item = bool> {
    decisions.iter().filter_map(|decision| {
        if let Decision::Contest { is_won } = decision {
            Some(*is_won)
        } else {
            None
        }
    })
}
