//! Looks for a way to play, as a fuzzer looks for an input.
//!
//! It keeps the ways that came nearest to some guard or did something new, and tries them again
//! with small changes. The dice are real, so whatever it finds can be played.

mod marching;
mod novelty;
mod rummaging;

use marching::March;
use novelty::{facts_since, rough};
use rummaging::Rummage;

use super::archive::{Archive, Entry, Reason};
use super::cursor::Cursor;
use super::genes::Plan;
use super::moves::{Move, Path};
use super::steering::When;
use super::whims::Whims;
use super::{Find, Survey};
use crate::base::{Diagnostic, Map, Minutes, mix};
use crate::world::Mark;

const LONGEST_PATH: usize = 3000;
/// How many changes of one way are tried together, so that the way itself is played only once.
const TRIES_TOGETHER: usize = 24;
const MOST_FAULTS: usize = 50;
const MOST_DEAD_END_CHECKS: u32 = 2000;
/// A lead to a fault or a dead end is given this many seeds. One to a target has no limit.
const SEEDS_FOR_A_FAULT: u32 = 100;
const MEASURED_PART: u64 = 120;

pub(super) struct Exploration<'s> {
    survey: &'s Survey<'s>,
    pub cursor: Cursor,
    whims: Whims,
    pub archive: Archive,
    pub found: Map<Find, Path>,
    pub errors: Map<Find, Diagnostic>,
    /// Ways that work if the dice fall right, each with how many seeds it has been given.
    leads: Vec<(Find, Vec<Move>, u32)>,
    /// The way that is being played.
    path: Path,
    /// The world before anything was played in it.
    beginning: Option<Mark>,
    /// How many parts of the goal's own guards were amiss after the last move.
    amiss: usize,
    /// How far each aim that is measured after every move was after the last.
    distances: Map<usize, f64>,
    march: Option<March>,
    spent_marching: u64,
    rummage: Option<Rummage>,
    spent_rummaging: u64,
    has_rolled: bool,
    dead_end_checks: u32,
}

impl<'s> Exploration<'s> {
    pub fn new(survey: &'s Survey, cursor: Cursor, number: u64) -> Exploration<'s> {
        cursor.watcher().steering = Some(survey.steering.clone());
        Exploration {
            survey,
            cursor,
            whims: Whims::new(
                survey,
                mix(&[survey.start.seed.unwrap_or_default(), number]),
            ),
            archive: Archive::default(),
            found: Map::default(),
            errors: Map::default(),
            leads: Vec::new(),
            path: Path::default(),
            beginning: None,
            amiss: 0,
            distances: Map::default(),
            march: None,
            spent_marching: 0,
            rummage: None,
            spent_rummaging: 0,
            // Wording follows the seed, though it rolls no die.
            has_rolled: survey.relevance.has_varied_wording,
            dead_end_checks: 0,
        }
    }

    pub fn follow(&mut self, find: Find, path: Path) {
        self.march = None;
        self.play_anew(path.seed, Plan::same(&path.moves));
        if !self.found.contains_key(&find) {
            self.leads.push((find, path.moves, 0));
        }
    }

    /// Whether another seed could still bring something that is known to be possible.
    pub fn has_leads(&self) -> bool {
        let is_open = |(find, ..): &(Find, Vec<Move>, u32)| !self.found.contains_key(find);
        self.leads.iter().any(is_open)
    }

    pub fn work_until(&mut self, spent: u64) {
        if self.beginning.is_none() {
            self.play_anew(self.survey.start.seed, Plan::walk(0, 30));
        }
        while self.cursor.spent() < spent && !self.survey.is_satisfied(&self.found) {
            self.cursor.spend(1000);
            if self.is_marching() {
                self.march_on();
            } else if self.is_time_to_rummage() {
                let before = self.cursor.spent();
                self.rummage_on();
                self.spent_rummaging += self.cursor.spent() - before;
            } else if !self.leads.is_empty() && self.whims.chance(40) {
                self.try_leads();
            } else if let Some((entry, reason)) = self.pick() {
                self.go_on_from(&entry, reason, spent);
            } else {
                let length = self.whims.length(400);
                let seed = self.some_seed();
                self.play_anew(seed, Plan::walk(0, length));
            }
        }
    }

    /// It gets most of the work in an adventure, and a little in a game that has seasons too.
    fn is_time_to_rummage(&self) -> bool {
        let pace = &self.survey.pace;
        let tenths = if pace.has_seasons && !pace.waits.is_empty() {
            1
        } else {
            8
        };
        self.survey.is_placed && self.spent_rummaging < self.cursor.spent() / 10 * tenths
    }

    fn pick(&mut self) -> Option<(Entry, Reason)> {
        let starts_afresh = self.whims.chance(8);
        let picked = self.archive.pick(&self.survey.steering, &mut self.whims);
        picked.filter(|_| !starts_afresh)
    }

    fn some_seed(&mut self) -> Option<u64> {
        if self.has_rolled {
            Some(self.whims.below(1_000_000_000) as u64)
        } else {
            self.survey.start.seed
        }
    }

    fn try_leads(&mut self) {
        let (find, moves, tries) = self.leads.swap_remove(self.whims.below(self.leads.len()));
        for _ in 0..TRIES_TOGETHER {
            if !self.found.contains_key(&find) {
                let seed = self.some_seed();
                self.play_anew(seed, Plan::same(&moves));
            }
        }
        let tries = tries + TRIES_TOGETHER as u32;
        let is_sought = matches!(find, Find::Target(_) | Find::Goal) || tries < SEEDS_FOR_A_FAULT;
        let is_sought = is_sought && self.has_rolled;
        if is_sought && !self.found.contains_key(&find) {
            self.leads.push((find, moves, tries));
        }
    }

    fn go_on_from(&mut self, entry: &Entry, reason: Reason, spent: u64) {
        let moves = &entry.path.moves[..entry.length];
        let mut plans = Vec::new();
        for _ in 0..TRIES_TOGETHER {
            let walks_on = self
                .whims
                .chance(if reason == Reason::New { 65 } else { 10 });
            let most = if self.whims.chance(10) { 300 } else { 12 };
            plans.push(if walks_on || moves.is_empty() {
                Plan::walk(moves.len(), self.whims.length(most))
            } else {
                Plan::varied(moves, &mut self.whims)
            });
        }
        // Going back to one place ends those after it.
        plans.sort_by_key(|plan| std::cmp::Reverse(plan.cut));

        self.cursor.watcher().is_measuring = false;
        self.begin(entry.path.seed);
        let mut places = vec![self.cursor.place()];
        for made in moves {
            self.cursor.make(made);
            places.push(self.cursor.place());
        }
        self.cursor.watcher().is_measuring = true;
        self.cursor.watcher().notes = Default::default();
        let nearest = |archive: &Archive| match reason {
            Reason::Nearest(aim) => archive.best[&aim].distance,
            Reason::New => 0.0,
        };
        let before = nearest(&self.archive);
        for mut plan in plans {
            self.cursor.go_back(&places[plan.cut]);
            self.path.moves = moves[..plan.cut].to_vec();
            self.play(&mut plan);
            if nearest(&self.archive) < before || self.cursor.spent() >= spent {
                return;
            }
        }
        if self.has_rolled {
            let seed = self.some_seed();
            self.play_anew(seed, Plan::same(moves));
        }
    }

    fn begin(&mut self, seed: Option<u64>) -> Mark {
        self.path = Path {
            seed,
            moves: Vec::new(),
        };
        if let Some(rummage) = &mut self.rummage {
            rummage.trail.clear();
        }
        self.cursor.rewind(seed);
        let beginning = self.cursor.stage.world_mut().mark();
        self.beginning = Some(beginning.clone());
        let rolls = self.cursor.rolls();
        self.cursor.begin(self.survey.opener);
        self.has_rolled |= self.cursor.rolls() != rolls;
        beginning
    }

    fn play_anew(&mut self, seed: Option<u64>, mut plan: Plan) {
        let beginning = self.begin(seed);
        if self.take_note(&beginning) {
            self.play(&mut plan);
        }
        self.archive.keep(|| self.path.clone());
    }

    fn play(&mut self, plan: &mut Plan) {
        self.play_until(plan, Minutes::MAX);
    }

    /// Returns false if it has come to an error or a dead end.
    fn play_until(&mut self, plan: &mut Plan, moment: Minutes) -> bool {
        let mut is_sound = true;
        self.whims.change_habits();
        self.path
            .moves
            .iter()
            .for_each(|made| self.whims.remember(made));
        let rolls = self.cursor.rolls();
        while is_sound && self.path.moves.len() < LONGEST_PATH && !self.has_come_to(moment) {
            let before = self.cursor.stage.world_mut().mark();
            let Some(made) = plan.play_next(self.survey, &mut self.cursor, &mut self.whims) else {
                break;
            };
            self.path.moves.push(made);
            is_sound = self.take_note(&before);
        }
        self.has_rolled |= self.cursor.rolls() != rolls;
        self.archive.keep(|| self.path.clone());
        is_sound
    }

    /// Looks at what a move has brought, and returns whether play can go on.
    fn take_note(&mut self, before: &Mark) -> bool {
        let fresh = std::mem::take(&mut self.cursor.watcher().fresh);
        let mut notes = std::mem::take(&mut self.cursor.watcher().notes);
        for spot in fresh
            .iter()
            .filter(|spot| self.survey.targets.contains(*spot))
        {
            self.find(Find::Target(*spot));
        }
        if let Some(error) = self.cursor.error.take() {
            if self.errors.len() < MOST_FAULTS {
                self.find(Find::fault(&error));
                self.errors.entry(Find::fault(&error)).or_insert(error);
            }
            // A way that does not fail may still come to the same code.
            fresh
                .into_iter()
                .for_each(|spot| self.cursor.watcher().forget(spot));
            return false;
        }
        if self.cursor.is_goal_true() {
            self.find(Find::Goal);
        }

        let length = self.path.moves.len();
        let steering = &self.survey.steering;
        self.cursor
            .stage
            .with_machine(|machine| notes.measure_standing(machine, steering));
        self.cursor.spend(MEASURED_PART * notes.parts);
        for (id, pc) in fresh {
            self.archive
                .note(mix(&[0, id.0.into(), pc.into()]), length, true);
        }
        for (holder, count) in notes.stores {
            self.archive
                .note(mix(&[1, holder as u64, rough(count.into())]), length, true);
        }
        self.amiss = 0;
        let mut has_moved = false;
        for (aim, nearest) in notes.nearest {
            let about = &steering.aims[aim.0];
            if !aim.1 && matches!(about.when, When::Standing(_)) {
                has_moved |=
                    self.distances.insert(aim.0, nearest.distance) != Some(nearest.distance);
                self.amiss += nearest.values.len() * usize::from(about.rank == 0);
            }
            let [met, held] = nearest.counts.map(|count| rough(count.into()));
            self.archive
                .note(mix(&[2, aim.0 as u64, met, held]), length, true);
            if self
                .archive
                .offer(aim, nearest.distance, length, nearest.values)
            {
                for (_, value) in &self.archive.best[&aim].values {
                    self.whims.learn(value);
                }
            }
        }
        self.whims.note_effect(self.path.moves.last(), has_moved);
        let (facts, stores) =
            facts_since(self.cursor.stage.world(), before, &self.survey.relevance);
        self.cursor.spend(100 * stores);
        for fact in facts {
            self.archive.note(mix(&[3, fact.number]), length, false);
        }
        !self.is_dead_end()
    }

    fn is_dead_end(&mut self) -> bool {
        let is_checked = self.survey.seeks_dead_ends
            && self.dead_end_checks < MOST_DEAD_END_CHECKS
            && self.cursor.question().is_none();
        self.dead_end_checks += u32::from(is_checked);
        let is_dead = is_checked && self.cursor.is_dead_end(self.survey);
        if is_dead {
            self.find(Find::DeadEnd(self.cursor.last_scene()));
        }
        is_dead
    }

    fn find(&mut self, find: Find) {
        let has_failed = self.cursor.error.is_some() && matches!(find, Find::Target(_));
        let find = match find {
            Find::Target(spot) if has_failed => Find::FailingTarget(spot),
            other => other,
        };
        self.found.entry(find).or_insert_with(|| self.path.clone());
    }
}
