//! A world in which a search makes moves, and takes them back by the journal.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::key::{self, Key};
use super::moves::Move;
use super::watcher::{Repeats, Watcher};
use super::{Start, Survey};
use crate::base::{Cause, Diagnostic, Error, Event, Name, ScriptId, ScriptKind};
use crate::compile::{Expr, Hook};
use crate::engine::{Bookmark, Command, Game, Stage, action_called, verbs_of};
use crate::interpreter::{Probe, Question, phrasebook};
use crate::story::actions::{self, Standing};
use crate::things;
use crate::tools::links::Spot;
use crate::world::{Dice, Stream};

// What each of these costs, in instructions. The sum stands for time, but is the same on any machine.
const STEP: u64 = 500;
const EVENT: u64 = 150;
const KEY_PART: u64 = 8;
const ACTION_LOOKED_AT: u64 = 200;
const LINE: u64 = 8_000;
const LINE_AMONG_THINGS: u64 = 40_000;
const PASSED_LIMIT: u64 = 1_000_000_000;

/// A world that has not come round again after so many waits is not taken for a dead end.
const MOST_IDLE_WAITS: usize = 200;

pub(super) struct Cursor {
    pub stage: Stage,
    watcher: Arc<Mutex<Watcher>>,
    beginning: Place,
    /// The expression that is to become true, as this world knows its names.
    pub goal: Option<Expr>,
    /// The first error since this was last taken.
    pub error: Option<Diagnostic>,
    /// Whether a scene has started since this was last taken.
    has_told_anything: bool,
    last_scene: Option<ScriptId>,
    spent: u64,
}

/// A moment to go back to. Going back to one ends all that were made after it.
pub(super) struct Place {
    bookmark: Bookmark,
    question: Option<Question>,
    last_scene: Option<ScriptId>,
    repeats: Repeats,
}

/// What can be done between scenes, but for waiting.
#[derive(Default)]
pub(super) struct Walks {
    pub exits: Vec<Move>,
    pub deeds: Vec<Move>,
}

impl Cursor {
    pub fn new(game: &Game, start: &Start, goal: Option<&str>) -> Result<Cursor, Error> {
        let mut stage = Stage::of(start.history(None).open(game)?.play);
        let watcher = Arc::new(Mutex::new(Watcher::new(game.program())));
        stage.play.swap_probe(Probe {
            observer: Some(watcher.clone()),
            ..Probe::default()
        });
        Ok(Cursor {
            goal: goal.map(|text| stage.compile(text)).transpose()?,
            beginning: Place {
                bookmark: stage.bookmark(),
                question: None,
                last_scene: None,
                repeats: Repeats::default(),
            },
            stage,
            watcher,
            error: None,
            has_told_anything: false,
            last_scene: None,
            spent: 0,
        })
    }

    pub fn watcher(&self) -> MutexGuard<'_, Watcher> {
        self.watcher.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn spent(&self) -> u64 {
        self.spent.saturating_add(self.stage.spent)
    }

    pub fn spend(&mut self, work: u64) {
        self.spent = self.spent.saturating_add(work);
    }

    pub fn place(&mut self) -> Place {
        Place {
            bookmark: self.stage.bookmark(),
            question: self.stage.run().question.clone(),
            last_scene: self.last_scene,
            repeats: self.watcher().repeats.clone(),
        }
    }

    pub fn go_back(&mut self, place: &Place) {
        self.spend(STEP);
        self.stage.go_back(&place.bookmark);
        self.stage.put_back(place.question.clone());
        self.last_scene = place.last_scene;
        self.watcher().repeats.clone_from(&place.repeats);
        self.error = None;
    }

    /// Goes back to before anything has been played.
    pub fn rewind(&mut self, seed: Option<u64>) {
        self.stage.go_back(&self.beginning.bookmark);
        self.last_scene = None;
        self.watcher().repeats.clear();
        self.error = None;
        if let Some(seed) = seed {
            self.stage.world_mut().counters.dice = Dice::new(seed);
        }
    }

    /// Plays up to the player's first move.
    pub fn begin(&mut self, opener: Option<ScriptId>) {
        opener.inspect(|&script| self.stage.ask_to_run(script));
        self.settle();
    }

    /// Returns whether the move could be made.
    pub fn make(&mut self, chosen: &Move) -> bool {
        let is_free = self.question().is_none() && !self.stage.play.is_over();
        match chosen {
            Move::Status => drop(self.stage.play.send(Command::status())),
            Move::Answer(_, line) => {
                if self.question().is_none() || self.stage.answer(line).is_err() {
                    return false;
                }
            }
            _ if !is_free => return false,
            Move::Act(line) => {
                let before = self.stage.world_mut().mark();
                let is_taken = self.stage.act(line).is_ok();
                let is_placed = self.is_placed();
                self.spend(if is_placed {
                    LINE_AMONG_THINGS
                } else {
                    LINE / 4
                });
                // A refusal changes nothing, unless a hook or a rule has.
                if !is_taken || self.stage.world().kept_since(&before) == 0 && !self.has_worked() {
                    self.take_events();
                    return self.error.is_some();
                }
            }
            Move::Wait(_) | Move::WaitFor(..) => {
                let calendar = &self.stage.play.game().program().settings.calendar;
                let now = self.stage.world().counters.now;
                let minutes = chosen.minutes(calendar, now).unwrap_or_default();
                if calendar.after(now, minutes).is_err() {
                    return false;
                }
                self.stage.ask_to_pass(minutes);
            }
        }
        self.settle();
        true
    }

    fn has_worked(&self) -> bool {
        let events = self.stage.play.pending_events();
        events.contains(&Event::Acted { worked: true })
    }

    fn settle(&mut self) {
        self.stage.begin_command();
        self.take_events();
        while self.error.is_none() && self.stage.step() {
            self.take_events();
        }
    }

    fn take_events(&mut self) {
        self.spend(STEP);
        self.stage.take_contests();
        for event in self.stage.take_events() {
            self.spend(EVENT);
            match event {
                Event::Error(error) => {
                    self.spend(PASSED_LIMIT * u64::from(error.is_caused_by(Cause::Limit)));
                    self.error.get_or_insert(*error);
                }
                Event::Script { name, kind, .. } => {
                    self.has_told_anything |= kind != ScriptKind::Code;
                    self.last_scene = self.stage.play.game().program().script_with_key(&name);
                }
                _ => {}
            }
        }
    }

    /// Where the question stands that waits.
    pub fn question(&self) -> Option<Spot> {
        let run = self.stage.run();
        let frame = run.frames.last().filter(|_| run.question.is_some())?;
        Some((frame.script, frame.pc))
    }

    pub fn is_goal_true(&mut self) -> bool {
        let Some(goal) = &self.goal else { return false };
        let holds = self
            .stage
            .with_machine(|machine| machine.look(|machine| machine.holds(goal)));
        self.stage.take_events();
        holds.unwrap_or_default()
    }

    pub fn key(&mut self, survey: &Survey) -> Key {
        let digest = key::digest(survey, &self.stage);
        let key = digest.key;
        let size = digest.size;
        self.spend(KEY_PART * size + survey.program.scripts.len() as u64);
        key
    }

    /// The script that was played last, of those that a player sees.
    pub fn last_scene(&self) -> Option<ScriptId> {
        self.last_scene
    }

    /// Whether an ending has played, or waits at a question.
    pub fn is_ending(&self) -> bool {
        let program = self.stage.play.game().program();
        let mut frames = self.stage.run().frames.iter();
        self.stage.play.is_over()
            || frames.any(|frame| program.script(frame.script).kind == ScriptKind::Ending)
    }

    pub fn rolls(&self) -> u64 {
        let dice = &self.stage.world().counters.dice;
        Stream::ALL
            .iter()
            .map(|(stream, _): &(Stream, _)| dice.rolls(*stream))
            .sum()
    }

    /// Each action that can be typed. A locked one still runs the hooks that come before it.
    pub fn actions(&mut self) -> Vec<Move> {
        let found = self.stage.with_machine(|machine| {
            let program = machine.program;
            let has_hooks = !program.hooks(Hook::BeforeAction).is_empty();
            let mut found = Vec::new();
            for &action in program.actions() {
                match actions::standing(machine, action) {
                    Ok(Standing::Hidden) => continue,
                    Ok(Standing::Locked(_)) if !has_hooks => continue,
                    _ => {}
                }
                let script = program.script(action);
                let is_shared = |word: &str| {
                    let others = program.actions().iter().filter(|&&other| other != action);
                    let mut others = others.map(|&other| program.script(other));
                    others.any(|other| other.offer.verbs.contains(&word.into()) || other.key == word.into())
                };
                let mut words: Vec<&str> = verbs_of(machine, action).collect();
                words.retain(|word| {
                    let means_it = |machine| matches!(action_called(machine, word), Ok(Some((meant, _))) if meant == action);
                    !is_shared(word) || means_it(machine)
                });
                let word = words.first().copied().unwrap_or(script.name());
                found.push(Move::Act(word.into()));
            }
            found
        });
        self.stage.take_events();
        let count = self.stage.play.game().program().actions().len();
        self.spend(ACTION_LOOKED_AT * count as u64);
        found
    }

    pub fn is_placed(&mut self) -> bool {
        self.stage.with_machine(|machine| {
            things::player(machine)
                .is_some_and(|player| machine.world.location_of(player).is_some())
        })
    }

    /// What could be typed at the things around. It is not all that could.
    pub fn walks(&mut self) -> Walks {
        let lines = self.stage.with_machine(|machine| {
            let player = things::player(machine)?;
            let [exits, mut deeds] = machine
                .look(|machine| things::sample_lines(machine, player))
                .ok()?;
            let look = phrasebook::phrase_list(machine, "look_verbs");
            deeds.extend(look.first().map(|&verb| verb.to_owned()));
            Some([exits, deeds])
        });
        self.stage.take_events();
        let to_moves = |lines: Vec<String>| {
            lines
                .into_iter()
                .map(|line| Move::Act(line.into()))
                .collect()
        };
        let [exits, deeds]: [Vec<Move>; 2] = lines.unwrap_or_default().map(to_moves);
        self.spend(LINE * (1 + deeds.len() as u64));
        Walks { exits, deeds }
    }

    /// Whether timers, walks or a town go on as time passes.
    pub fn has_own_time(&self) -> bool {
        let world = self.stage.world();
        world.timed().next().is_some()
            || world.next_walker().is_some()
            || world.of_kind(Name::AREA).next().is_some()
    }

    /// Whether it is certain that nothing can be done, and that no wait will bring anything.
    pub fn is_dead_end(&mut self, survey: &Survey) -> bool {
        let is_idle = |cursor: &mut Cursor| {
            cursor.question().is_none()
                && cursor.error.is_none()
                && !cursor.stage.play.is_over()
                && !cursor.is_placed()
                && !cursor.has_own_time()
                && cursor.actions().is_empty()
        };
        if !is_idle(self) {
            return false;
        }
        let Some(grain) = survey.pace.waits.first().copied() else {
            return true;
        };
        let here = self.place();
        let rolls = self.rolls();
        let mut keys = vec![self.key(survey)];
        self.has_told_anything = false;
        self.watcher().is_paused = true;
        let is_dead = loop {
            let has_waited = keys.len() <= MOST_IDLE_WAITS && self.make(&Move::Wait(grain));
            if !has_waited || self.has_told_anything || self.rolls() != rolls || !is_idle(self) {
                break false;
            }
            let key = self.key(survey);
            if keys.contains(&key) {
                break true;
            }
            keys.push(key);
        };
        self.go_back(&here);
        self.watcher().is_paused = false;
        is_dead
    }
}
