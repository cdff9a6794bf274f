//! Picks moves at random, with habits that differ from one try to the next.

use super::Survey;
use super::cursor::Cursor;
use super::moves::Move;
use crate::base::{Map, Set, TimeUnit, Value};
use crate::interpreter::Question;
use crate::tools::links::Spot;
use crate::world::{Dice, Stream};

const MOST_LEARNT: usize = 200;

pub(super) struct Whims {
    dice: Dice,
    /// In a hundred: how often a move is the one that was last made in the same place.
    habit: usize,
    /// In a hundred: how often a player who can do other things walks about.
    wanderlust: usize,
    last_moves: Map<Option<Spot>, Move>,
    /// Texts and numbers that guards have been seen to want, which are worth typing.
    words: Set<String>,
    numbers: Set<i64>,
    /// For each action: how often it was taken, and how often it then brought some guard nearer or further.
    effects: Map<Move, (usize, usize)>,
    /// The action whose effect is still to be seen.
    last_action: Option<Move>,
}

impl Whims {
    pub fn new(survey: &Survey, seed: u64) -> Whims {
        Whims {
            dice: Dice::new(seed),
            habit: 0,
            wanderlust: 0,
            last_moves: Map::default(),
            words: survey.words.iter().cloned().collect(),
            numbers: Set::default(),
            effects: Map::default(),
            last_action: None,
        }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.dice.below(Stream::Scripts, bound as u64) as usize
    }

    pub fn chance(&mut self, in_a_hundred: usize) -> bool {
        self.below(100) < in_a_hundred
    }

    pub fn pick<T: Clone>(&mut self, among: &[T]) -> Option<T> {
        among.get(self.below(among.len())).cloned()
    }

    /// From 1 to `most`, and far more often small than large.
    pub fn length(&mut self, most: usize) -> usize {
        let bits = self.below(most.max(1).ilog2() as usize + 2);
        1 + self.below(most.min(1 << bits))
    }

    pub fn change_habits(&mut self) {
        self.habit = self.pick(&[0, 0, 30, 70, 95]).unwrap_or_default();
        self.wanderlust = self.pick(&[0, 0, 0, 0, 0, 10, 50]).unwrap_or_default();
        self.last_moves.clear();
    }

    pub fn remember(&mut self, made: &Move) {
        self.last_moves.insert(made.question(), made.clone());
    }

    /// What an answer brings counts for the action that asked.
    pub fn note_effect(&mut self, made: Option<&Move>, has_effect: bool) {
        if made.is_none_or(|made| made.question().is_none()) {
            self.last_action = made
                .filter(|made| self.effects.contains_key(*made))
                .cloned();
            self.last_action
                .iter()
                .for_each(|action| self.effects[action].0 += 1);
        }
        if let Some(action) = self.last_action.take_if(|_| has_effect) {
            self.effects[&action].1 += 1;
        }
    }

    /// One that has seldom made a difference is seldom taken.
    fn action(&mut self, actions: &[Move]) -> Option<Move> {
        let mut weights = Vec::new();
        for action in actions {
            let (taken, effective) = *self.effects.entry(action.clone()).or_default();
            weights.push(0.05 + (1 + effective) as f64 / (1 + taken) as f64);
        }
        let position = self.dice.weighted(Stream::Scripts, &weights)?;
        actions.get(position).cloned()
    }

    pub fn learn(&mut self, value: &Value) {
        match value {
            Value::Text(text)
                if self.words.len() < MOST_LEARNT && !text.contains(char::is_control) =>
            {
                self.words.insert(text.trim().to_owned());
            }
            Value::Whole(number) if self.numbers.len() < MOST_LEARNT => {
                _ = self.numbers.insert(*number)
            }
            _ => {}
        }
    }

    pub fn next_move(&mut self, survey: &Survey, cursor: &mut Cursor) -> Option<Move> {
        let habitual = self.last_moves.get(&cursor.question()).cloned();
        match habitual {
            // Walking the same way again seldom works.
            Some(Move::Act(_)) if survey.program.actions().is_empty() => {
                self.any_move(survey, cursor, None)
            }
            Some(habitual) if self.chance(self.habit) => Some(habitual),
            _ => self.any_move(survey, cursor, None),
        }
    }

    /// `near` is a move to vary, if it is a number.
    pub fn any_move(
        &mut self,
        survey: &Survey,
        cursor: &mut Cursor,
        near: Option<&Move>,
    ) -> Option<Move> {
        if survey.seeks_status && self.chance(10) {
            return Some(Move::Status);
        }
        if let Some(spot) = cursor.question() {
            return Some(Move::Answer(spot, self.answer(cursor, near)?.into()));
        }
        let actions = cursor.actions();
        let waits = &survey.pace.waits;
        let has_story = !actions.is_empty() || survey.has_deck;
        let walks = if has_story {
            self.chance(self.wanderlust)
        } else {
            waits.is_empty() || self.chance(92)
        };
        if walks || (actions.is_empty() && waits.is_empty()) {
            let walks = cursor.walks();
            let goes = walks.deeds.len() <= 1 || self.chance(35);
            let chosen = if goes { self.pick(&walks.exits) } else { None };
            if let Some(chosen) = chosen.or_else(|| self.pick(&walks.deeds)) {
                return Some(chosen);
            }
        }
        if waits.is_empty() || self.below(actions.len() + 1 + actions.len() / 4) < actions.len() {
            return self.action(&actions);
        }
        let unit = if !survey.pace.has_seasons && self.chance(98) {
            *waits
                .iter()
                .rfind(|&&unit| unit <= TimeUnit::Hour)
                .or(waits.first())?
        } else if self.chance(50) {
            *waits.last()?
        } else {
            self.pick(waits)?
        };
        Some(match unit {
            TimeUnit::Season => Move::Wait(unit),
            _ if self.chance(50) => Move::Wait(unit),
            _ => Move::WaitFor(
                self.length(if unit == TimeUnit::Hour { 24 } else { 60 }) as i64,
                unit,
            ),
        })
    }

    fn answer(&mut self, cursor: &mut Cursor, near: Option<&Move>) -> Option<String> {
        match cursor.stage.run().question.as_ref()? {
            Question::Name { .. } if !self.words.is_empty() && self.chance(80) => {
                let position = self.below(self.words.len());
                self.words.get_index(position).cloned()
            }
            &Question::Number { min, max } => {
                let near = near.and_then(|near| near.line().parse().ok());
                Some(self.number(min, max, near).to_string())
            }
            Question::From { values, .. } => Some((1 + self.below(values.len())).to_string()),
            _ => self.pick(&cursor.stage.question()?.1),
        }
    }

    fn number(&mut self, min: f64, max: f64, near: Option<f64>) -> f64 {
        let is_whole = min.fract() == 0.0 && max.fract() == 0.0;
        let width = (max - min).min(1e18);
        let sign = if self.chance(50) { 1.0 } else { -1.0 };
        let position = self.below(self.numbers.len());
        let learnt = self
            .numbers
            .get_index(position)
            .map(|&number| number as f64);
        let number = match (self.below(10), near, learnt) {
            (0..=4, Some(near), _) if is_whole => near + sign * self.length(width as usize) as f64,
            (0..=4, Some(near), _) => near + sign * width / self.length(1 << 20) as f64,
            (5, Some(near), _) if is_whole => {
                let place = self.below(width.max(1.0).log10() as usize + 1);
                near + sign * (1 + self.below(9)) as f64 * 10_f64.powi(place as i32)
            }
            (6 | 7, _, Some(learnt)) => {
                learnt + self.pick(&[0.0, 0.0, 1.0, -1.0]).unwrap_or_default()
            }
            (8, ..) => {
                if sign > 0.0 {
                    max
                } else {
                    min
                }
            }
            _ if is_whole => min + self.below(width as usize + 1) as f64,
            _ => min + width * self.below(1001) as f64 / 1000.0,
        };
        // Adding zero turns -0 into 0.
        number.clamp(min, max) + 0.0
    }
}
