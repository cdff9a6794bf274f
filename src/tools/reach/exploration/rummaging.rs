//! Goes through an adventure as a thorough player does: tries everything once wherever it stands,
//! and goes on from whatever was new.
//!
//! What is new is judged afresh at each level of progress, so that a key is carried to every door.
//! Among planners this is known as best-first width search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Exploration;
use super::novelty::{Fact, Sort, facts_since, types_carried};
use crate::base::{Set, TimeUnit, mix};
use crate::tools::reach::Move;
use crate::tools::reach::cursor::Place;

/// After so many setbacks it begins again, and takes things in another order.
const FIRST_PATIENCE: usize = 30;

/// The most promising comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Newness {
    Unseen,
    UnseenHere,
    UnseenAtThisProgress,
    /// Something has been put down or undone.
    Setback,
    /// The player has gone on from there.
    LeftBehind,
}

/// Parts of the goal amiss, how new it is, progress, a random number, and the world's own.
type Priority = Reverse<(usize, Newness, Reverse<u64>, usize, usize)>;

pub(super) struct Rummage {
    seed: Option<u64>,
    /// Each but the first with the one that it comes from, and the move between them.
    worlds: Vec<Option<(usize, Move)>>,
    waiting: BinaryHeap<Priority>,
    seen: Set<u64>,
    /// The worlds on the way to the one that the cursor is in. It is empty if the cursor has been
    /// used for something else.
    pub trail: Vec<(usize, Place)>,
    setbacks: usize,
    patience: usize,
    /// How far chance may count against a short way.
    noise: usize,
}

impl Exploration<'_> {
    /// Tries every move in one more world.
    pub(super) fn rummage_on(&mut self) {
        let mut rummage = match self.rummage.take() {
            Some(old) if !old.waiting.is_empty() && old.setbacks < old.patience => old,
            old => Rummage {
                seed: self.some_seed(),
                worlds: vec![None],
                waiting: [Reverse((0, Newness::Unseen, Reverse(0), 0, 0))].into(),
                seen: Set::default(),
                trail: Vec::new(),
                setbacks: 0,
                patience: old.map_or(FIRST_PATIENCE, |old| old.patience + old.patience / 2),
                noise: self.whims.pick(&[2, 2, 8]).unwrap_or(1),
            },
        };
        if let Some(Reverse((_, newness, .., world))) = rummage.waiting.pop() {
            rummage.setbacks += usize::from(newness >= Newness::Setback);
            self.go_to(&mut rummage, world);
            self.try_everything(&mut rummage, world);
        }
        self.rummage = Some(rummage);
    }

    fn go_to(&mut self, rummage: &mut Rummage, world: usize) {
        let mut way = Vec::new();
        let mut earlier = world;
        while let Some((from, made)) = &rummage.worlds[earlier] {
            way.push((earlier, made.clone()));
            earlier = *from;
        }
        way.reverse();
        self.cursor.watcher().is_measuring = false;
        if rummage.trail.is_empty() {
            self.begin(rummage.seed);
            rummage.trail.push((0, self.cursor.place()));
        }
        let trodden = rummage.trail[1..].iter().zip(&way);
        let shared = trodden
            .take_while(|((old, _), (new, _))| old == new)
            .count();
        rummage.trail.truncate(shared + 1);
        self.cursor.go_back(&rummage.trail[shared].1);
        for (world, made) in &way[shared..] {
            self.cursor.make(made);
            rummage.trail.push((*world, self.cursor.place()));
        }
        self.cursor.watcher().is_measuring = true;
        self.path.moves = way.into_iter().map(|(_, made)| made).collect();
    }

    fn try_everything(&mut self, rummage: &mut Rummage, world: usize) {
        let here = self.cursor.place();
        let length = self.path.moves.len();
        let (_, progress_before) = self.standing();
        for tried in self.every_move() {
            let before = self.cursor.stage.world_mut().mark();
            if self.cursor.make(&tried) {
                self.path.moves.push(tried.clone());
                let has_new_code = !self.cursor.watcher().fresh.is_empty();
                let is_sound = self.take_note(&before);
                self.archive.keep(|| self.path.clone());
                let goes_on = is_sound && !self.cursor.stage.play.is_over();
                if goes_on
                    && let Some((newness, progress)) =
                        self.newness(rummage, progress_before, has_new_code)
                {
                    let order = length + self.whims.below(rummage.noise);
                    let number = rummage.worlds.len();
                    rummage.waiting.push(Reverse((
                        self.amiss,
                        newness,
                        Reverse(progress),
                        order,
                        number,
                    )));
                    rummage.worlds.push(Some((world, tried)));
                }
                self.path.moves.truncate(length);
            }
            self.cursor.go_back(&here);
        }
    }

    fn every_move(&mut self) -> Vec<Move> {
        if let Some(spot) = self.cursor.question() {
            let (_, answers) = self.cursor.stage.question().unwrap_or_default();
            let mut moves: Vec<Move> = answers
                .into_iter()
                .map(|line| Move::Answer(spot, line.into()))
                .collect();
            moves.extend(self.whims.any_move(self.survey, &mut self.cursor, None));
            return moves;
        }
        let walks = self.cursor.walks();
        let mut moves = [walks.exits, walks.deeds, self.cursor.actions()].concat();
        let waits = self
            .survey
            .pace
            .waits
            .iter()
            .filter(|&&unit| unit != TimeUnit::Minute);
        moves.extend(waits.take(1).map(|&unit| Move::Wait(unit)));
        moves
    }

    /// What differs from the beginning, and how much of it counts as progress.
    fn standing(&mut self) -> (Vec<Fact>, u64) {
        let Some(beginning) = &self.beginning else {
            return (Vec::new(), 0);
        };
        let world = self.cursor.stage.world();
        let (mut facts, stores) = facts_since(world, beginning, &self.survey.relevance);
        facts.extend(types_carried(world));
        let gains = facts
            .iter()
            .filter(|fact| matches!(fact.sort, Sort::Carried | Sort::Other));
        let progress = gains.count() as u64;
        self.cursor.spend(5 * stores + 100 * facts.len() as u64);
        (facts, progress)
    }

    /// How new the world is, with what its progress is worth. `None` if nothing is new.
    fn newness(
        &mut self,
        rummage: &mut Rummage,
        progress_before: u64,
        has_new_code: bool,
    ) -> Option<(Newness, u64)> {
        let (facts, progress) = self.standing();
        let world = self.cursor.stage.world();
        let room = world
            .place_of_player()
            .map_or(0, |place| 1 + u64::from(place.row));
        let question = self
            .cursor
            .question()
            .map_or(0, |(id, pc)| mix(&[id.0.into(), pc.into()]));
        let stage = self.amiss as u64;
        let here = mix(&[room, question]);
        let mut signs = vec![
            (Newness::Unseen, mix(&[0, stage, here])),
            (Newness::UnseenHere, mix(&[1, stage, progress, here])),
        ];
        for fact in &facts {
            let anywhere = mix(&[2, stage, fact.number]);
            let in_this_room = mix(&[anywhere, here]);
            if fact.sort == Sort::Placed {
                signs.push((Newness::Setback, anywhere));
                signs.push((Newness::LeftBehind, in_this_room));
            } else {
                signs.push((Newness::Unseen, anywhere));
                signs.push((Newness::UnseenHere, in_this_room));
                signs.push((
                    Newness::UnseenAtThisProgress,
                    mix(&[in_this_room, progress]),
                ));
            }
        }
        signs.retain(|(_, sign)| rummage.seen.insert(*sign));
        let newest = signs.iter().map(|(newness, _)| *newness).min();
        let mut newness = has_new_code.then_some(Newness::Unseen).or(newest)?;
        if progress < progress_before && newness != Newness::Unseen {
            newness = newness.max(Newness::Setback);
        }
        // A lamp that is lit too soon is a loss, not a gain.
        let burning = world.timed().count() as u64;
        Some((newness, progress.saturating_sub(2 * burning)))
    }
}
