//! Looks for a way to play, as a fuzzer looks for an input.
//!
//! It keeps the ways that came nearest to some guard or did something new, and tries them again
//! with small changes. The dice are real, so whatever it finds can be played.

use super::archive::{Archive, Entry, Reason};
use super::cursor::Cursor;
use super::genes::Plan;
use super::key::Digest;
use super::moves::{Move, Path};
use super::relevance::Holder;
use super::whims::Whims;
use super::{Find, Survey};
use crate::base::{Diagnostic, Entity, Map, Name, Set, Value, mix};
use crate::world::{Mark, World};

const LONGEST_PATH: usize = 3000;
/// How many changes of one way are tried together, so that the way itself is played only once.
const TRIES_TOGETHER: usize = 24;
const MOST_FAULTS: usize = 50;
const MOST_DEAD_END_CHECKS: u32 = 2000;
/// A lead to a fault or a dead end is given this many seeds. One to a target has no limit.
const SEEDS_FOR_A_FAULT: u32 = 100;
const MOST_CHANGES: usize = 64;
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
            has_rolled: false,
            dead_end_checks: 0,
        }
    }

    pub fn follow(&mut self, find: Find, path: Path) {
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
            if !self.leads.is_empty() && self.whims.chance(40) {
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

        let steering = self.cursor.watcher().steering.take();
        self.begin(entry.path.seed);
        let mut places = vec![self.cursor.place()];
        for made in moves {
            self.cursor.make(made);
            places.push(self.cursor.place());
        }
        self.cursor.watcher().steering = steering;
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
        self.whims.change_habits();
        self.path
            .moves
            .iter()
            .for_each(|made| self.whims.remember(made));
        let rolls = self.cursor.rolls();
        while self.path.moves.len() < LONGEST_PATH {
            let before = self.cursor.stage.world_mut().mark();
            let Some(made) = plan.play_next(self.survey, &mut self.cursor, &mut self.whims) else {
                break;
            };
            self.path.moves.push(made);
            if !self.take_note(&before) {
                break;
            }
        }
        self.has_rolled |= self.cursor.rolls() != rolls;
        self.archive.keep(|| self.path.clone());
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
        for (aim, nearest) in notes.nearest {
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
        self.note_values(before);
        !self.is_dead_end()
    }

    /// A value is new in itself, and for a player who walks also in each location.
    fn note_values(&mut self, before: &Mark) {
        let world = self.cursor.stage.world();
        let length = self.path.moves.len();
        let relevance = &self.survey.relevance;
        let matters = |(owner, name): &(Option<Entity>, Name)| {
            relevance.has(if owner.is_some() {
                Holder::Property(*name)
            } else {
                Holder::Variable(*name)
            })
        };
        let mut work = 0;
        for stored in world
            .stored_since(before)
            .take(MOST_CHANGES)
            .filter(matters)
        {
            self.archive
                .note(mix(&[3, fact(world, stored)]), length, false);
            work += 100;
        }
        if let Some(beginning) = &self.beginning
            && let Some(place) = world.place_of_player()
            && matches!(self.path.moves.last(), Some(Move::Act(_)))
            && world.stored_since(before).any(|(_, name)| name == Name::AT)
        {
            let is_of_a_thing = |(owner, _): &(Option<Entity>, Name)| {
                owner.is_none_or(|owner| [Name::ITEM, Name::PROP].contains(&world.kind(owner)))
            };
            let stored = world.stored_since(beginning).take(50 * MOST_CHANGES);
            let changed: Set<_> = stored
                .inspect(|_| work += 5)
                .filter(is_of_a_thing)
                .filter(matters)
                .collect();
            let is_carried = |(owner, name): &&(Option<Entity>, Name)| {
                let holder = owner.and_then(|owner| world.link(owner, Name::AT));
                *name == Name::AT && holder.is_some_and(|holder| world.kind(holder) == Name::PERSON)
            };
            let carried = changed.iter().filter(is_carried).count() as u64;
            self.archive
                .note(mix(&[4, place.row.into(), carried]), length, true);
            for &stored in changed.iter().take(MOST_CHANGES) {
                let is_about_holding = is_carried(&&stored);
                self.archive.note(
                    mix(&[5, place.row.into(), fact(world, stored)]),
                    length,
                    is_about_holding,
                );
                work += 100;
            }
        }
        self.cursor.spend(work);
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

/// Small numbers as they are, and others by their size.
fn rough(number: i64) -> u64 {
    match number.unsigned_abs() {
        0..=32 => number as u64,
        size => 64 + u64::from(size.ilog2()) * 2 + u64::from(number < 0),
    }
}

/// A number for a variable or a property together with about what it holds.
fn fact(world: &World, (owner, name): (Option<Entity>, Name)) -> u64 {
    let value = owner.map_or(world.slot(name), |owner| world.stored(owner, name));
    let mut digest = Digest::new(world);
    digest.value(&owner.into());
    digest.value(&Value::Text(world.spelling(name).clone()));
    digest.value(&match value {
        Value::Whole(_) | Value::Real(_) => {
            Value::Whole(rough(value.as_number().unwrap_or_default() as i64) as i64)
        }
        Value::List(list) => Value::count(list.len()),
        Value::Record(_) => Value::count(value.fields().count()),
        other => other.clone(),
    });
    digest.key[0]
}
