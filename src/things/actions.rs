//! The actions that the catalogue gives a thing: whether one would work, and doing it.

use super::{features, places};
use crate::base::{Entity, Name, Outcome, Set, Text, Value};
use crate::compile::{Action, Check, Feature, Prose};
use crate::interpreter::eval;
use crate::interpreter::frames;
use crate::interpreter::phrasebook;
use crate::interpreter::translation;
use crate::interpreter::{About, Machine};
use crate::things::nouns;
use crate::things::telling;
use crate::things::types;

/// One action of one thing, by somebody.
#[derive(Clone, Copy)]
pub(crate) struct Attempt<'a> {
    pub thing: Entity,
    pub actor: Entity,
    pub target: Option<Entity>,
    pub action: &'a Action,
    /// The feature that brings the action, unless the type itself does.
    pub feature: Option<&'a Feature>,
}

pub(crate) enum Obstacle<'a> {
    Inactive,
    NoTarget,
    Check(&'a Check),
}

/// Each action of a thing, whether or not it would work. None has a target yet.
pub(crate) fn attempts<'a>(
    machine: &Machine<'a>,
    thing: Entity,
    actor: Entity,
) -> Vec<Attempt<'a>> {
    let Some(known) = types::type_of(machine, thing) else {
        return Vec::new();
    };
    let kinds = &machine.program.catalogue.features;
    let of_features = known.features.iter().flat_map(|feature| {
        kinds[feature.kind]
            .actions
            .iter()
            .map(move |action| (action, Some(feature)))
    });
    let all = known
        .actions
        .iter()
        .map(|action| (action, None))
        .chain(of_features);
    all.map(|(action, feature)| Attempt {
        thing,
        actor,
        target: None,
        action,
        feature,
    })
    .collect()
}

/// The first verb of each action that would work now.
pub(super) fn verbs(machine: &mut Machine, thing: Entity, who: Entity) -> Outcome<Vec<Text>> {
    let reach = places::in_reach(machine, who)?;
    let mut verbs = Set::default();
    if !reach.contains(&thing) {
        return Ok(Vec::new());
    }
    for attempt in attempts(machine, thing, who) {
        for aimed in attempt.aimed_at(&reach) {
            if aimed.obstacle(machine)?.is_none() {
                verbs.extend(
                    nouns::verbs_of(machine, attempt.action)
                        .next()
                        .map(Text::from),
                );
                break;
            }
        }
    }
    if nouns::wording(machine, thing, Name::INSCRIPTION)?.is_some() {
        verbs.extend(
            phrasebook::phrase_list(machine, "read_verbs")
                .first()
                .map(|&read| Text::from(read)),
        );
    }
    Ok(verbs.into_iter().collect())
}

impl<'a> Attempt<'a> {
    /// The attempt with each of some targets, if it takes one.
    pub fn aimed_at(self, targets: &[Entity]) -> Vec<Attempt<'a>> {
        let others = targets
            .iter()
            .filter(|&&target| self.action.takes_target && target != self.thing);
        let aimed: Vec<_> = others
            .map(|&target| Attempt {
                target: Some(target),
                ..self
            })
            .collect();
        if aimed.is_empty() { vec![self] } else { aimed }
    }

    pub fn slots(&self) -> Vec<Value> {
        let parameters = self
            .feature
            .into_iter()
            .flat_map(|feature| feature.values.iter().cloned());
        [self.thing.into(), self.actor.into(), self.target.into()]
            .into_iter()
            .chain(parameters)
            .collect()
    }

    /// The first reason why it would not work.
    pub fn obstacle(&self, machine: &mut Machine<'a>) -> Outcome<Option<Obstacle<'a>>> {
        if !self.feature.map_or(Ok(true), |feature| {
            features::works(machine, self.thing, feature)
        })? {
            return Ok(Some(Obstacle::Inactive));
        } else if self.action.takes_target && self.target.is_none() {
            return Ok(Some(Obstacle::NoTarget));
        }
        for check in &self.action.checks {
            if machine.look(|machine| {
                eval::with_slots(machine, self.slots(), |machine| {
                    machine.holds(&check.condition)
                })
            })? != check.must_hold
            {
                return Ok(Some(Obstacle::Check(check)));
            }
        }
        Ok(None)
    }

    pub fn refusal(&self, machine: &mut Machine<'a>, obstacle: &Obstacle) -> Outcome<String> {
        let about = About {
            what: nouns::verbs_of(machine, self.action).next().into(),
            ..About::thing(self.thing)
        }
        .by(self.actor);
        match obstacle {
            Obstacle::Check(Check {
                refusal: Some(refusal),
                ..
            }) => self.render(machine, refusal),
            Obstacle::Check(_) => phrasebook::phrase(machine, "cannot_now", about),
            Obstacle::Inactive => phrasebook::phrase(machine, "inactive", about),
            Obstacle::NoTarget => phrasebook::phrase(machine, "no_target", about),
        }
    }

    /// Runs `do`, and tells nobody.
    pub fn perform_quietly(&self, machine: &mut Machine) -> Outcome {
        let Some(script) = self.action.script else {
            return Ok(());
        };
        let last_named = machine.run().last_named;
        let done = frames::deeper_hook(machine, |machine| {
            frames::run_nested(machine, script, self.slots(), |_| {})
        });
        machine.set_last_named(last_named);
        done.map(drop)
    }

    pub(super) fn perform(&self, machine: &mut Machine) -> Outcome {
        let onlookers = places::others(machine, self.actor)?;
        machine.world.count_turn();
        self.perform_quietly(machine)?;
        // What the action has used up is still spoken of.
        let gone: Vec<Entity> = [self.thing, self.actor]
            .into_iter()
            .chain(self.target)
            .filter(|&part| !machine.world.is_alive(part))
            .collect();
        let mark = (!gone.is_empty()).then(|| machine.world.mark());
        for part in gone {
            machine.world.revive(part);
        }
        let rendered = [&self.action.to_actor, &self.action.to_others]
            .map(|prose| prose.as_ref().map(|prose| self.render(machine, prose)));
        mark.inspect(|mark| machine.world.go_back_to(mark));
        let [to_actor, to_others] = rendered;
        let to_actor =
            to_actor.unwrap_or_else(|| phrasebook::phrase(machine, "done", About::default()))?;
        telling::tell(machine, &[self.actor], to_actor)?;
        telling::tell(
            machine,
            &onlookers,
            to_others.transpose()?.unwrap_or_default(),
        )
    }

    fn render(&self, machine: &mut Machine, prose: &Prose) -> Outcome<String> {
        machine.look(|machine| {
            machine.set_last_named(Some(self.actor));
            eval::with_slots(machine, self.slots(), |machine| {
                translation::render(machine, prose)
            })
        })
    }
}
