//! The deck: the scripts that the season's draw may bring.
//!
//! A condition that reads only variables and the clock is looked at again only when one of those
//! has changed. The rest are evaluated afresh.

use super::{casting, tags};
use crate::base::{Effects, Fault, Map, Minutes, Name, Outcome, ScriptId, ScriptKind, Text, Value, bail};
use crate::compile::Script;
use crate::interpreter::Machine;
use crate::world::Stream;

struct Index {
    /// Every scene, news and quest that has a staging condition.
    cards: Vec<Card>,
    /// One bit for each card whose condition holds, or is not known not to.
    open: Vec<u64>,
    readers: Map<Name, Vec<usize>>,
    clock_readers: Vec<usize>,
    seen_at: Minutes,
    seen_in_era: u64,
    manual: Text,
}

struct Card {
    script: ScriptId,
    is_indexed: bool,
    /// Whether the condition is known to hold.
    holds: bool,
    /// It has no tags, weight or roles to look at.
    is_simple: bool,
}

/// Marks that the index is out, so that a condition which reads the deck is caught.
struct InUse;

impl Index {
    fn new(machine: &mut Machine) -> Index {
        let (cards, readers, clock_readers) = Default::default();
        let (seen_at, seen_in_era) = (machine.world.counters.now, machine.world.era());
        let mut index =
            Index { cards, open: Vec::new(), readers, clock_readers, seen_at, seen_in_era, manual: "manual".into() };
        for (id, script) in machine.program.script_ids().zip(&machine.program.scripts) {
            let Some(condition) = script.condition.as_ref().filter(|_| script.kind != ScriptKind::Code) else {
                continue;
            };
            let (reads, position) = (machine.program.reads(condition), index.cards.len());
            let is_indexed = !reads.effects.any(Effects::READS_WORLD) && !reads.has_locals;
            for &name in reads.variables.iter().filter(|_| is_indexed) {
                index.readers.entry(name).or_default().push(position);
                machine.world.observe(name);
            }
            index.clock_readers.extend(reads.effects.any(Effects::READS_CLOCK).then_some(position));
            let is_simple = script.tags.is_empty() && script.weight.is_none() && script.roles.is_empty();
            index.cards.push(Card { script: id, is_indexed, holds: false, is_simple });
        }
        index.open = vec![0; index.cards.len().div_ceil(64)];
        (0..index.cards.len()).for_each(|position| reopen(&mut index.cards, &mut index.open, position));
        index
    }

    /// Forgets what is known of each condition whose inputs have changed.
    fn catch_up(&mut self, machine: &mut Machine) {
        let Index { cards, open, .. } = self;
        while let Some(name) = machine.world.take_changed() {
            machine.world.observe(name);
            self.readers.get(&name).into_iter().flatten().for_each(|&position| reopen(cards, open, position));
        }
        if std::mem::replace(&mut self.seen_at, machine.world.counters.now) != self.seen_at {
            self.clock_readers.iter().for_each(|&position| reopen(cards, open, position));
        }
        // A variable that held a destroyed entity has changed without being written.
        if std::mem::replace(&mut self.seen_in_era, machine.world.era()) != self.seen_in_era {
            (0..cards.len()).for_each(|position| reopen(cards, open, position));
        }
    }

    fn deal(&mut self, machine: &mut Machine, take: &mut impl FnMut(ScriptId, Outcome<f64>) -> Outcome) -> Outcome {
        self.catch_up(machine);
        for word in 0..self.open.len() {
            let mut bits = self.open[word];
            machine.visit(bits.count_ones() as usize)?;
            while bits != 0 {
                let position = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                match self.odds(machine, position) {
                    Ok(odds) if odds <= 0.0 => {}
                    odds => take(self.cards[position].script, odds)?,
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn odds(&mut self, machine: &mut Machine, position: usize) -> Outcome<f64> {
        let card = &mut self.cards[position];
        let is_untagged = card.is_simple && machine.world.history(card.script).added_tags.is_empty();
        if !is_rested(machine, card.script) || (!is_untagged && tags::has(machine, card.script, &self.manual)) {
            return Ok(0.0);
        }
        if !card.holds {
            if !machine.consider(card.script, &[], condition_holds)? {
                self.open[position / 64] &= !(u64::from(card.is_indexed) << (position % 64));
                return Ok(0.0);
            }
            card.holds = card.is_indexed;
        }
        if card.is_simple { Ok(1.0) } else { machine.consider(card.script, &[], weight_if_cast) }
    }
}

fn reopen(cards: &mut [Card], open: &mut [u64], position: usize) {
    cards[position].holds = false;
    open[position / 64] |= 1 << (position % 64);
}

/// Hands over each script of the deck with its weight, or the fault in its staging.
fn deal(machine: &mut Machine, mut take: impl FnMut(ScriptId, Outcome<f64>) -> Outcome) -> Outcome {
    if let Some(in_use) = machine.take_index::<InUse>() {
        machine.put_index(in_use);
        bail!("the deck depends on itself"; "the condition, weight or roles of a script in the deck cannot read `EligibleScenes`");
    }
    let mut index = machine.take_index().unwrap_or_else(|| Box::new(Index::new(machine)));
    machine.put_index(Box::new(InUse));
    let dealt = index.deal(machine, &mut take);
    machine.take_index::<InUse>();
    machine.put_index(index);
    dealt
}

pub(super) fn eligible_scenes(machine: &mut Machine) -> Outcome<Vec<ScriptId>> {
    let mut scripts = Vec::with_capacity(256);
    deal(machine, |script, odds| odds.map(|_| scripts.push(script)))?;
    Ok(scripts)
}

/// The scripts of the deck with their weights. One whose staging fails is left out, as it is from the draw.
#[cfg(feature = "cli")]
pub(crate) fn weights(machine: &mut Machine) -> Map<ScriptId, f64> {
    let mut weights = Map::default();
    let _ = deal(machine, |script, odds| {
        weights.extend(odds.map(|weight| (script, weight)));
        Ok(())
    });
    weights
}

/// The season's draw. A script whose staging fails is left out, and its fault handed back.
pub(crate) fn draw_from_deck(machine: &mut Machine) -> (Option<ScriptId>, Vec<Fault>) {
    let (mut scripts, mut weights, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    let dealt = deal(machine, |script, odds| {
        match odds {
            Ok(weight) => {
                scripts.push(script);
                weights.push(weight);
            }
            Err(fault) => faults.push(fault),
        }
        Ok(())
    });
    faults.extend(dealt.err());
    (machine.world.counters.dice.weighted(Stream::Scripts, &weights).map(|position| scripts[position]), faults)
}

/// One of any scripts, by the deck's rules.
pub(super) fn draw(machine: &mut Machine, scripts: &[ScriptId]) -> Outcome<Option<ScriptId>> {
    machine.visit(scripts.len())?;
    let odds = |machine: &mut Machine| if condition_holds(machine)? { weight_if_cast(machine) } else { Ok(0.0) };
    let weights = scripts
        .iter()
        .map(|&script| if is_rested(machine, script) { machine.consider(script, &[], odds) } else { Ok(0.0) });
    let weights = weights.collect::<Outcome<Vec<_>>>()?;
    Ok(machine.world.counters.dice.weighted(Stream::Scripts, &weights).map(|position| scripts[position]))
}

/// Whether a triggered script can play: its condition holds and its roles can be filled.
pub(crate) fn is_eligible(machine: &mut Machine, script: ScriptId, with: &[(Name, Value)]) -> Outcome<bool> {
    let given: Vec<Name> = with.iter().map(|(name, _)| *name).collect();
    machine.consider(script, with, |machine| Ok(condition_holds(machine)? && casting::can_cast(machine, &given)?))
}

/// Whether the season's draw could bring a script that has a staging condition.
#[cfg(feature = "cli")]
pub(crate) fn is_in_deck(machine: &mut Machine, script: ScriptId, manual: &Text) -> Outcome<bool> {
    let has_odds = |machine: &mut Machine| Ok(condition_holds(machine)? && weight_if_cast(machine)? > 0.0);
    Ok(is_rested(machine, script) && !tags::has(machine, script, manual) && machine.consider(script, &[], has_odds)?)
}

/// Whether it has not played, or may again by now.
#[inline]
pub(crate) fn is_rested(machine: &Machine, script: ScriptId) -> bool {
    let history = machine.world.history(script);
    let rest = machine.world.counters.now - history.last_played;
    history.times_played == 0
        || (machine.program.script(script).may_repeat && rest >= machine.program.settings.repeat_after())
}

fn condition_holds(machine: &mut Machine) -> Outcome<bool> {
    let Some(Script { condition: Some(condition), .. }) = machine.script() else { return Ok(true) };
    let holds = machine.holds(condition)?;
    machine.trace_test(condition, holds);
    Ok(holds)
}

fn weight_if_cast(machine: &mut Machine) -> Outcome<f64> {
    if !casting::can_cast(machine, &[])? {
        return Ok(0.0);
    }
    machine
        .script()
        .and_then(|script| script.weight.as_ref())
        .map_or(Ok(1.0), |weight| machine.eval_number(weight, "a weight"))
}
