//! Which conditions of the deck hold.
//!
//! A condition that reads only variables, stored properties and the clock is looked at again only
//! when one has changed. The rest are evaluated afresh. A kept answer counts the steps that it took
//! each time it is used, so a run reads alike whatever the index knows.

use super::deck::{condition_holds, is_rested, weight_if_cast};
use super::tags;
use crate::base::{Effects, Map, Minutes, Name, Outcome, ScriptId, Text, WholeTest};
use crate::compile::{Expr, Node};
use crate::interpreter::Machine;
use crate::interpreter::{frames, try_conditions};

pub(super) struct Index {
    /// Every scene, news and quest that has a staging condition.
    cards: Vec<Card>,
    /// What is known of the cards, 64 to an element.
    groups: Vec<CardBits>,
    /// By variable.
    readers: Vec<Vec<u32>>,
    clock_readers: Vec<u32>,
    property_readers: Map<Name, PropertyReaders>,
    seen_at: Minutes,
    seen_liveness: u64,
    seen_history: Option<u64>,
    manual: Text,
}

#[derive(Default)]
struct PropertyReaders {
    cards: Vec<u32>,
    seen_revision: u64,
}

/// One bit for each card.
#[derive(Clone, Default)]
struct CardBits {
    /// Its condition has not been looked at since what it reads changed.
    unknown: u64,
    holding: u64,
    /// It has no tags, weight, roles or plays, so its condition is all that matters.
    plain: u64,
    /// Its condition has taken steps, which must be counted whether or not it holds.
    costly: u64,
    /// The index knows all that its condition reads.
    indexed: u64,
}

struct Card {
    script: ScriptId,
    is_indexed: bool,
    is_simple: bool,
    /// The calls that its condition made when it was last looked at.
    steps: u64,
    /// Its condition, if that only compares variables with whole numbers.
    tests: Option<Box<[(Name, WholeTest)]>>,
}

impl Index {
    pub fn new(machine: &mut Machine) -> Index {
        let mut cards = Vec::new();
        let mut readers = vec![Vec::new(); machine.program.names.len()];
        let mut clock_readers = Vec::new();
        let mut property_readers = Map::<Name, PropertyReaders>::default();
        for (id, script) in machine.program.script_ids().zip(&machine.program.scripts) {
            let Some(condition) = script.condition.as_ref().filter(|_| script.is_card()) else {
                continue;
            };
            let reads = machine.program.reads(condition);
            let position = cards.len() as u32;
            let is_indexed = !reads.effects.any(Effects::READS_WORLD)
                && !reads.has_locals
                && reads
                    .properties
                    .iter()
                    .all(|&name| machine.rules.is_stored_or_derived(name));
            for &name in reads.properties.iter().filter(|_| is_indexed) {
                property_readers
                    .entry(name)
                    .or_default()
                    .cards
                    .push(position);
            }
            for &name in reads.variables.iter().filter(|_| is_indexed) {
                readers[name.index()].push(position);
                machine.world.observe(name);
            }
            clock_readers.extend(reads.effects.any(Effects::READS_CLOCK).then_some(position));
            let is_simple =
                script.tags.is_empty() && script.weight.is_none() && script.roles.is_empty();
            cards.push(Card {
                script: id,
                is_indexed,
                is_simple,
                steps: 0,
                tests: condition.terms().iter().map(variable_test).collect(),
            });
        }
        let mut groups = vec![CardBits::default(); cards.len().div_ceil(64)];
        forget(&mut groups, 0..cards.len() as u32);
        for (position, card) in cards.iter().enumerate() {
            groups[position / 64].indexed |= u64::from(card.is_indexed) << (position % 64);
        }
        let seen_at = machine.world.counters.now;
        let seen_liveness = machine.world.liveness_stamp();
        Index {
            cards,
            groups,
            readers,
            clock_readers,
            property_readers,
            seen_at,
            seen_liveness,
            seen_history: None,
            manual: "manual".into(),
        }
    }

    /// Hands over each script of the deck with its weight, or the fault in its staging.
    pub fn deal(
        &mut self,
        machine: &mut Machine,
        take: &mut impl FnMut(ScriptId, Outcome<f64>) -> Outcome,
    ) -> Outcome {
        self.catch_up(machine);
        for group in 0..self.groups.len() {
            if !machine.is_tracing() {
                self.test_quickly(machine, group);
                self.test_together(machine, group);
            }
            let CardBits {
                unknown,
                holding,
                plain,
                costly,
                ..
            } = self.groups[group];
            let certain = plain & !unknown;
            machine.visit((unknown | holding).count_ones() as usize)?;
            for bit in ones(unknown | holding | costly) {
                let Card { script, steps, .. } = self.cards[group * 64 + bit];
                if certain >> bit & 1 == 1 && machine.budget.repeat_steps(steps) {
                    if holding >> bit & 1 == 1 {
                        take(script, Ok(1.0))?;
                    }
                    continue;
                }
                match self.odds(machine, group, bit) {
                    Ok(odds) if odds <= 0.0 => {}
                    odds => take(script, odds)?,
                }
            }
        }
        Ok(())
    }

    /// Forgets what is known of each card whose inputs have changed.
    fn catch_up(&mut self, machine: &mut Machine) {
        // A trace shows each condition on a property at every draw.
        let is_tracing = machine.is_tracing();
        let world = &mut machine.world;
        let groups = &mut self.groups;
        while let Some(name) = world.take_changed() {
            world.observe(name);
            forget(
                groups,
                self.readers
                    .get(name.index())
                    .into_iter()
                    .flatten()
                    .copied(),
            );
        }
        if std::mem::replace(&mut self.seen_at, world.counters.now) != self.seen_at {
            forget(groups, self.clock_readers.iter().copied());
        }
        for (&name, readers) in &mut self.property_readers {
            let revision = world.property_revision(name);
            let has_changed = std::mem::replace(&mut readers.seen_revision, revision) != revision;
            if has_changed || is_tracing {
                forget(groups, readers.cards.iter().copied());
            }
        }
        // A variable that held a destroyed entity has changed without being written.
        if std::mem::replace(&mut self.seen_liveness, world.liveness_stamp()) != self.seen_liveness
        {
            forget(groups, 0..self.cards.len() as u32);
        }
        if self.seen_history.replace(world.history_revision()) != self.seen_history {
            let is_plain = |card: &Card| {
                card.is_simple
                    && world.history(card.script).times_played == 0
                    && world.history(card.script).added_tags.is_empty()
            };
            for (group, cards) in groups.iter_mut().zip(self.cards.chunks(64)) {
                group.plain = cards
                    .iter()
                    .rfold(0, |bits, card| bits << 1 | u64::from(is_plain(card)));
            }
        }
    }

    /// Settles the conditions that need no evaluator.
    fn test_quickly(&mut self, machine: &Machine, group: usize) {
        let cards = &self.cards[group * 64..];
        let group = &mut self.groups[group];
        for bit in ones(group.unknown) {
            // Every term is tested, since stopping early would be a branch that is often
            // mispredicted.
            let holds = |all, (name, test): &(Name, WholeTest)| {
                Some(all & test.holds(machine.world.slot(*name).as_whole()?))
            };
            if let Some(holds) = cards[bit]
                .tests
                .as_ref()
                .and_then(|tests| tests.iter().try_fold(true, holds))
            {
                group.learn(bit, holds);
            }
        }
    }

    /// Settles the conditions of plain cards that need only the evaluator's inner loop.
    fn test_together(&mut self, machine: &mut Machine, group: usize) {
        let cards = &mut self.cards[group * 64..];
        let group = &mut self.groups[group];
        let wanted = group.unknown & group.plain & group.indexed;
        if wanted == 0 {
            return;
        }
        let mut steps = [0; 64];
        let scripts = ones(wanted).map(|bit| (bit, cards[bit].script));
        try_conditions(machine, scripts, |bit, verdict| {
            steps[bit] = verdict.steps;
            group.costly |= u64::from(verdict.steps > 0) << bit;
            group.learn(bit, verdict.holds);
        });
        for bit in ones(wanted & !group.unknown) {
            cards[bit].steps = steps[bit];
        }
    }

    fn odds(&mut self, machine: &mut Machine, group: usize, bit: usize) -> Outcome<f64> {
        let card = &mut self.cards[group * 64 + bit];
        let group = &mut self.groups[group];
        if !is_rested(machine, card.script) || tags::has(machine, card.script, &self.manual) {
            return Ok(0.0);
        }
        let mut holds = group.holding >> bit & 1 == 1;
        if group.unknown >> bit & 1 == 1 || !machine.budget.repeat_steps(card.steps) {
            let steps_before = machine.budget.steps();
            holds = holds_now(machine, card)?;
            if card.is_indexed {
                card.steps = machine.budget.steps() - steps_before;
                group.costly |= u64::from(card.steps > 0) << bit;
                group.learn(bit, holds);
            }
        }
        if !holds {
            return Ok(0.0);
        }
        if card.is_simple {
            Ok(1.0)
        } else {
            frames::consider(machine, card.script, &[], weight_if_cast)
        }
    }
}

fn holds_now(machine: &mut Machine, card: &Card) -> Outcome<bool> {
    let script = machine.program.script(card.script);
    match &script.condition {
        // It has no locals, and so needs no frame.
        Some(condition) if card.is_indexed && !machine.is_tracing() => {
            let holds = machine.look(|machine| machine.holds(condition));
            holds.map_err(|fault| fault.within(script.name(), script.header()))
        }
        _ => frames::consider(machine, card.script, &[], condition_holds),
    }
}

impl CardBits {
    fn learn(&mut self, bit: usize, holds: bool) {
        self.unknown &= !(1 << bit);
        self.holding = self.holding & !(1 << bit) | u64::from(holds) << bit;
    }
}

fn variable_test(term: &Expr) -> Option<(Name, WholeTest)> {
    let constant = |bound: &Expr| {
        if let Node::Constant(value) = &bound.node {
            value.as_whole()
        } else {
            None
        }
    };
    let (subject, test) = term.as_whole_test(constant)?;
    if let Node::Global(name) = subject.node {
        Some((name, test))
    } else {
        None
    }
}

fn forget(groups: &mut [CardBits], positions: impl Iterator<Item = u32>) {
    for position in positions {
        groups[position as usize / 64].unknown |= 1 << (position % 64);
    }
}

/// The positions of the bits that are set, lowest first.
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
