//! Every way to read a line as a verb that is known here, in the order in which they are tried.

use super::Turn;
use crate::base::{Entity, Map, Outcome};
use crate::compile::ActionRole;
use crate::interpreter::phrasebook;
use crate::things::actions::{self, Attempt};
use crate::things::deeds::{self, Deed, Verb};
use crate::things::going::Way;
use crate::things::matching::words;
use crate::things::verbs::{self, Common, Reading, readings};
use crate::things::{doors, nouns, places};

pub(super) struct Meaning<'w, 'a> {
    pub reading: Reading<'w>,
    pub sense: Sense,
    /// The actions that read so, or the rules that add these words to a built-in verb.
    pub blocks: Vec<Attempt<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sense {
    Own,
    /// An action of the second thing, as in "buy loaf from baker".
    OfTarget,
    Common(Common),
    /// A built-in verb, in words that a rule of the thing has added.
    Added(Common),
    /// Putting or giving, in words that a rule of the receiver has added.
    Receive,
}

/// The lowest is tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Rank {
    yields: bool,
    shortness: usize,
    /// A bare `look` is always the built-in one.
    is_not_bare_look: bool,
    is_common: bool,
    /// "put on cloak" is only a loose reading of "put X on Y".
    is_loose: bool,
}

type Found<'w, 'a> = Map<(Rank, Reading<'w>, Sense), Vec<Attempt<'a>>>;

impl<'a> Turn<'_, 'a> {
    pub(super) fn meanings<'w>(&self, typed: &'w [String]) -> Vec<Meaning<'w, 'a>> {
        let mut found = Found::default();
        for &thing in &self.reach {
            self.add_verbs_of(thing, typed, &mut found);
        }
        for list in verbs::lists(self.machine) {
            let sense = Sense::Common(list.verb);
            for verb in phrasebook::phrase_list(self.machine, list.list) {
                let mut all = readings(self.machine, verb, list.takes_target, typed);
                if list.verb == Common::Give {
                    all.extend(receiver_first(verb, typed));
                }
                for reading in all {
                    let rank = Rank {
                        yields: list.yields,
                        ..self.rank(reading, sense)
                    };
                    found.entry((rank, reading, sense)).or_default();
                }
            }
        }
        found.sort_by(|(a, ..), _, (b, ..), _| a.cmp(b));
        let meanings = found
            .into_iter()
            .map(|((_, reading, sense), blocks)| Meaning {
                reading,
                sense,
                blocks,
            });
        meanings.collect()
    }

    fn add_verbs_of<'w>(&self, thing: Entity, typed: &'w [String], found: &mut Found<'w, 'a>) {
        let machine = &*self.machine;
        let actor = self.request.actor;
        let mut add = |verb: &str, takes_target: bool, sense, block| {
            for reading in readings(machine, verb, takes_target, typed) {
                let is_loose = verb.contains(' ')
                    && match self.request.target {
                        Some(_) => !takes_target,
                        None => {
                            takes_target && (reading.thing.is_empty() || reading.target.is_empty())
                        }
                    };
                let rank = Rank {
                    // A well's "drop in" is not what a plain "drop" means.
                    yields: sense != Sense::Own && takes_target && reading.target.is_empty(),
                    is_loose,
                    ..self.rank(reading, sense)
                };
                found.entry((rank, reading, sense)).or_default().push(block);
            }
        };
        let rules = actions::in_role(machine, thing, actor, ActionRole::Before);
        for attempt in actions::attempts(machine, thing, actor) {
            let action = attempt.action;
            let added = rules.iter().filter(|rule| rule.action.name == action.name);
            let added = added.flat_map(|rule| nouns::verbs_of(machine, rule.action));
            let mut known: Vec<&str> = nouns::verbs_of(machine, action).chain(added).collect();
            // A script may give the action's name, whatever its verbs are.
            if self.request.thing.is_some() && !action.verbs.contains(&action.name) {
                known.push(&action.name);
            }
            let sense = if action.is_target_first {
                Sense::OfTarget
            } else {
                Sense::Own
            };
            for verb in known {
                add(verb, action.takes_target, sense, attempt);
            }
        }
        for rule in &rules {
            let (sense, takes_target) = match (
                rule.action.name.folded(),
                Common::named(rule.action.name.folded()),
            ) {
                ("receive", _) => (Sense::Receive, true),
                (_, Some(Common::Ask | Common::Tell) | None) => continue,
                (_, Some(verb)) => (Sense::Added(verb), verb.needs_target()),
            };
            for verb in nouns::verbs_of(machine, rule.action) {
                add(verb, takes_target, sense, *rule);
            }
        }
    }

    fn rank(&self, reading: Reading, sense: Sense) -> Rank {
        let is_bare_look = reading.thing.is_empty()
            && self.request.thing.is_none()
            && matches!(sense, Sense::Common(Common::Look | Common::Inventory));
        Rank {
            yields: false,
            shortness: usize::MAX - reading.length,
            is_not_bare_look: !is_bare_look,
            is_common: matches!(sense, Sense::Common(_)),
            is_loose: false,
        }
    }

    /// What a meaning comes to for one thing, with each of some targets. Empty if the thing has no
    /// such verb.
    pub(super) fn deeds_for(
        &mut self,
        meaning: &Meaning<'_, 'a>,
        thing: Entity,
        targets: &[Entity],
    ) -> Outcome<Vec<Deed<'a>>> {
        let actor = self.request.actor;
        let has_target = self.has_target(meaning);
        let machine = &mut *self.machine;
        machine.visit(meaning.blocks.len())?;
        let own = || meaning.blocks.iter().filter(|block| block.thing == thing);
        let of_targets = || {
            let blocks = meaning.blocks.iter();
            blocks.filter(|block| block.thing != thing && targets.contains(&block.thing))
        };
        let common = |verb, target| deeds::of_common(machine, verb, actor, (thing, target));
        Ok(match meaning.sense {
            Sense::Own => own()
                .flat_map(|own| own.aimed_at(targets))
                .map(Deed::own)
                .collect(),
            Sense::OfTarget => of_targets()
                .map(|block| Deed::own(block.with(Some(thing))))
                .collect(),
            Sense::Receive => of_targets()
                .map(|rule| match places::is_being(machine, rule.thing) {
                    true => common(Common::Give, Some(rule.thing)),
                    false => common(Common::Put, Some(rule.thing)),
                })
                .collect(),
            Sense::Added(_) if own().next().is_none() => Vec::new(),
            Sense::Added(Common::Go) => {
                let exit = doors::exit_from(machine, thing, machine.world.location_of(actor));
                let going =
                    |(name, to)| Deed::new(Verb::Go(Way::Exit(name, to)), actor, Some(thing));
                Vec::from_iter(exit.map(going))
            }
            Sense::Common(verb) | Sense::Added(verb) if has_target || verb.needs_target() => {
                let others = targets
                    .iter()
                    .filter(|&&target| has_target || target != thing);
                let mut aimed: Vec<_> = others.map(|&target| common(verb, Some(target))).collect();
                if aimed.is_empty() {
                    aimed.push(common(verb, None));
                }
                aimed
            }
            Sense::Common(verb) | Sense::Added(verb) => vec![common(verb, None)],
        })
    }

    /// Whether the actor has named a second thing.
    pub(super) fn has_target(&self, meaning: &Meaning) -> bool {
        meaning.takes_target()
            && (!meaning.reading.target.is_empty() || self.given_target.is_some())
    }
}

impl Meaning<'_, '_> {
    pub fn takes_target(&self) -> bool {
        match self.sense {
            Sense::Own => self.blocks.iter().any(|block| block.action.takes_target),
            Sense::OfTarget | Sense::Receive => true,
            Sense::Common(verb) | Sense::Added(verb) => {
                verb.needs_target() || matches!(verb, Common::Take | Common::Attack)
            }
        }
    }
}

/// "give Mabel the rose", with the receiver's words ending at each place in turn.
fn receiver_first<'w>(verb: &str, typed: &'w [String]) -> Vec<Reading<'w>> {
    const LONGEST_NAME: usize = 6;
    let verb = words(verb);
    let head = &verb[..verb.len().saturating_sub(1).max(1).min(verb.len())];
    let Some(rest) = typed.strip_prefix(head) else {
        return Vec::new();
    };
    let ends = (1..rest.len()).take(LONGEST_NAME);
    ends.map(|end| Reading {
        length: 0,
        thing: &rest[end..],
        target: &rest[..end],
    })
    .collect()
}
