//! Visits every state of a game, with every move and every fall of the dice.
//!
//! If it runs out of states with no doubt, then what it has not come to cannot be reached. It goes
//! depth first, so that only the journal need remember the way back.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::cursor::{Cursor, Place};
use super::key::Key;
use super::moves::Move;
use super::relevance::Holder;
use super::{Find, Survey};
use crate::base::{Minutes, Set};
use crate::compile::{Hook, Op, Origin};
use crate::interpreter::Question;
use crate::tools::links::Spot;
use crate::world::Rigging;

const DEEPEST: usize = 20_000;
const MOST_STATES: usize = 4_000_000;
const MOST_NUMBERS: f64 = 100_000.0;
const MOST_LEADS: usize = 300;
const LONGEST_SLEEP: i64 = 3000;

pub(super) struct Exhaustion<'s> {
    survey: &'s Survey<'s>,
    pub cursor: Cursor,
    rigging: Arc<Mutex<Rigging>>,
    /// The way to the present state. The first is the game's opening.
    levels: Vec<Level>,
    visited: Set<Key>,
    /// Why running out of states would prove nothing.
    pub doubt: Option<&'static str>,
    pub has_seen_goal: bool,
    /// Ways that work if the dice fall right, each with what it comes to.
    pub leads: Vec<(Find, Vec<Move>)>,
    lead_count: usize,
    unseen_targets: usize,
}

struct Level {
    place: Place,
    /// The one that is being tried is last. `None` is the opening.
    untried: Vec<Option<Move>>,
    /// How the dice fell in the last try of that move, if it has been tried.
    falls: Option<Vec<(u64, u64)>>,
}

impl<'s> Exhaustion<'s> {
    pub fn new(survey: &'s Survey, mut cursor: Cursor) -> Exhaustion<'s> {
        let rigging = Arc::<Mutex<Rigging>>::default();
        cursor.rewind(None);
        cursor.stage.world_mut().counters.dice.rig(rigging.clone());
        let opening = Level {
            place: cursor.place(),
            untried: vec![None],
            falls: None,
        };
        Exhaustion {
            survey,
            cursor,
            rigging,
            levels: vec![opening],
            visited: Set::default(),
            doubt: survey.doubt,
            has_seen_goal: false,
            leads: Vec::new(),
            lead_count: 0,
            unseen_targets: survey.targets.len(),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.levels.is_empty()
    }

    /// How many states there are, if every one has been visited.
    pub fn proof(&self) -> Option<usize> {
        (self.is_finished() && self.doubt.is_none()).then_some(self.visited.len())
    }

    pub fn work_until(&mut self, spent: u64) {
        while self.cursor.spent() < spent && !self.is_finished() {
            self.try_next();
        }
    }

    fn rigging(&self) -> MutexGuard<'_, Rigging> {
        self.rigging.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn try_next(&mut self) {
        let Some(level) = self.levels.last_mut() else {
            return;
        };
        let mut falls = Vec::new();
        if let Some(last_falls) = level.falls.take() {
            match next_falls(last_falls) {
                Some(next) => falls = next,
                None => drop(level.untried.pop()),
            }
        }
        let Some(chosen) = level.untried.last().cloned() else {
            self.levels.pop();
            return;
        };
        self.cursor.go_back(&level.place);
        *self.rigging() = Rigging {
            falls,
            ..Rigging::default()
        };
        let start = self.cursor.stage.world().counters.now;
        let is_made = match &chosen {
            Some(chosen) => self.cursor.make(chosen),
            None => {
                self.cursor.begin(self.survey.opener);
                true
            }
        };
        let rigging = std::mem::take(&mut *self.rigging());
        if let Some(level) = self.levels.last_mut() {
            level.falls = Some(rigging.falls);
        }
        if rigging.is_open_ended {
            self.give_up("it makes people or things at random, in more ways than can be tried");
        } else if is_made {
            if let Some(chosen) = &chosen {
                self.sleep_past_ending(chosen, start);
            }
            self.arrive();
        }
    }

    /// Endings are looked at where a wait stops, so a longer wait may pass one by.
    fn sleep_past_ending(&mut self, made: &Move, start: Minutes) {
        let pace = &self.survey.pace;
        let calendar = &self.survey.program.settings.calendar;
        let now = self.cursor.stage.world().counters.now;
        let Some(grain) = pace.grain else {
            return;
        };
        let is_whole_wait = made.minutes(calendar, start) == Some(now - start);
        if !is_whole_wait || !self.cursor.is_ending() || pace.has_come_round(calendar, start, now) {
            return;
        }
        let minutes = calendar.start_of_next(grain, now) - start;
        if minutes / calendar.length(grain) > LONGEST_SLEEP {
            self.doubt
                .get_or_insert("a long wait might pass an ending by");
            return;
        }
        let longer = Some(Move::wait_for(calendar, minutes));
        if let Some(level) = self.levels.last_mut()
            && !level.untried.contains(&longer)
        {
            level.untried.insert(0, longer);
        }
    }

    fn arrive(&mut self) {
        let fresh = std::mem::take(&mut self.cursor.watcher().fresh);
        for spot in fresh {
            self.come_to(spot);
        }
        if let Some(error) = self.cursor.error.take() {
            self.doubt.get_or_insert("a script fails on the way");
            return self.lead_to(Find::fault(&error));
        }
        if self.cursor.is_goal_true() {
            self.has_seen_goal = true;
            self.lead_to(Find::Goal);
        }
        let is_all_seen = self.unseen_targets == 0 && !self.survey.seeks_faults;
        if self.has_seen_goal || (is_all_seen && self.cursor.goal.is_none()) {
            return self.give_up("it can be reached if the dice fall right");
        }
        if !self.visited.insert(self.cursor.key(self.survey)) {
            return;
        }
        if self.levels.len() == DEEPEST || self.visited.len() == MOST_STATES {
            return self.give_up("it has more states than can be visited");
        }
        if self.survey.seeks_dead_ends && self.is_dead_end() {
            self.lead_to(Find::DeadEnd(self.cursor.last_scene()));
        }
        let moves = match self.moves() {
            Ok(moves) => moves,
            Err(doubt) => return self.give_up(doubt),
        };
        self.levels.push(Level {
            place: self.cursor.place(),
            untried: moves.into_iter().rev().map(Some).collect(),
            falls: None,
        });
    }

    fn is_dead_end(&mut self) -> bool {
        let is_dead = self.cursor.is_dead_end(self.survey);
        is_dead && std::mem::take(&mut *self.rigging()).rolled == 0
    }

    fn come_to(&mut self, spot @ (id, _): Spot) {
        if self.survey.program.script(id).hooks.contains(&Hook::Host) {
            self.doubt
                .get_or_insert("a host may answer otherwise than its `@host` script does");
        }
        if self.survey.targets.contains(&spot) {
            self.unseen_targets -= 1;
            self.lead_to(Find::Target(spot));
        }
    }

    fn lead_to(&mut self, find: Find) {
        let is_wanted =
            matches!(find, Find::Target(_) | Find::Goal) || self.lead_count < MOST_LEADS;
        if is_wanted {
            self.lead_count += 1;
            let moves = self
                .levels
                .iter()
                .filter_map(|level| level.untried.last()?.clone());
            self.leads.push((find, moves.collect()));
        }
    }

    fn give_up(&mut self, doubt: &'static str) {
        self.doubt = Some(doubt);
        self.levels.clear();
    }

    /// Every move that can be made now.
    fn moves(&mut self) -> Result<Vec<Move>, &'static str> {
        let survey = self.survey;
        let mut moves = Vec::from_iter(survey.seeks_status.then_some(Move::Status));
        if self.cursor.stage.play.is_over() {
            return Ok(moves);
        }
        if self.cursor.has_own_time() {
            return Err("timers or people go on by the minute");
        }
        if survey.relevance.has_systems && self.cursor.stage.world().atlas().is_some() {
            return Err("it has a map");
        }
        let walks = self.cursor.walks();
        let has_rules = survey.program.scripts.iter().any(|script| {
            let is_own_rule =
                script.origin == Origin::Action && !survey.game.is_base(script.span.file);
            is_own_rule
                || script
                    .hooks
                    .iter()
                    .any(|hook| matches!(hook, Hook::BeforeAction | Hook::AfterAction))
        });
        // Looking is always among the deeds of somebody who can type at all.
        if walks.deeds.len() > 1 || (!walks.deeds.is_empty() && has_rules) {
            return Err("a player can type more at its things than can be tried");
        }
        if let Some(spot) = self.cursor.question() {
            let answers = self.answers(spot).into_iter();
            moves.extend(answers.map(|line| Move::Answer(spot, line.into())));
            return Ok(moves);
        }
        moves.extend(self.cursor.actions());
        moves.extend(walks.exits.into_iter().chain(walks.deeds));
        moves.extend(survey.pace.grain.map(Move::Wait));
        Ok(moves)
    }

    fn answers(&mut self, (id, pc): Spot) -> Vec<String> {
        let program = self.survey.program;
        let is_used = match program.script(id).code[pc as usize].op {
            Op::Ask { result, .. } => self
                .survey
                .relevance
                .has(Holder::local(program, id, result)),
            _ => true,
        };
        let (_, mut answers) = self.cursor.stage.question().unwrap_or_default();
        match self.cursor.stage.run().question {
            _ if !is_used => answers.truncate(1),
            Some(Question::Name { .. }) => {
                self.doubt
                    .get_or_insert("it depends on a name that the player types");
                answers.extend(self.survey.words.iter().take(20).cloned());
            }
            Some(Question::Number { min, max }) => {
                if min.fract() != 0.0 || max.fract() != 0.0 || max - min > MOST_NUMBERS {
                    self.doubt
                        .get_or_insert("it asks for more numbers than can be tried");
                } else {
                    answers = (min as i64..=max as i64)
                        .map(|number| number.to_string())
                        .collect();
                }
            }
            Some(Question::From { ref values, .. }) => {
                answers = (1..=values.len())
                    .map(|position| position.to_string())
                    .collect();
            }
            _ => {}
        }
        self.cursor.spend(50 * answers.len() as u64);
        answers
    }
}

/// The next way for the dice to fall, as an odometer turns. `None` after the last.
fn next_falls(mut falls: Vec<(u64, u64)>) -> Option<Vec<(u64, u64)>> {
    while let Some((fall, bound)) = falls.pop() {
        if fall + 1 < bound {
            falls.push((fall + 1, bound));
            return Some(falls);
        }
    }
    None
}
