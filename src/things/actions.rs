//! The blocks that the catalogue gives a thing: whether one would work, and doing it.

use super::{features, nouns, places, telling, types};
use crate::base::{Entity, Outcome, Value};
use crate::compile::{Action, ActionRole, Check, Feature, Prose};
use crate::interpreter::{About, Machine, eval, frames, phrasebook, prose, translation};

/// One action, rule, topic or timer of one thing, set off by somebody.
#[derive(Clone, Copy)]
pub(crate) struct Attempt<'a> {
    pub thing: Entity,
    pub actor: Entity,
    pub target: Option<Entity>,
    pub action: &'a Action,
    /// The feature that brings the action, unless the type itself does.
    pub feature: Option<&'a Feature>,
}

#[derive(Clone, Copy)]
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
    in_role(machine, thing, actor, ActionRole::Action)
}

pub(super) fn in_role<'a>(
    machine: &Machine<'a>,
    thing: Entity,
    actor: Entity,
    role: ActionRole,
) -> Vec<Attempt<'a>> {
    let Some(known) = types::type_of(machine, thing) else {
        return Vec::new();
    };
    let all = machine.program.catalogue.actions_of(known);
    all.filter(|(action, _)| action.role == role)
        .map(|(action, feature)| Attempt {
            thing,
            actor,
            target: None,
            action,
            feature,
        })
        .collect()
}

/// Those of one role that have a name, which is given folded.
pub(crate) fn blocks<'a>(
    machine: &Machine<'a>,
    thing: Entity,
    actor: Entity,
    role: ActionRole,
    name: &str,
) -> Vec<Attempt<'a>> {
    let mut found = in_role(machine, thing, actor, role);
    found.retain(|attempt| attempt.action.name.folded() == name);
    found
}

impl<'a> Attempt<'a> {
    /// The attempt with each of some targets, if it takes one.
    pub fn aimed_at(self, targets: &[Entity]) -> Vec<Attempt<'a>> {
        if !self.action.takes_target {
            return vec![self];
        }
        let others = targets.iter().filter(|&&target| target != self.thing);
        let aimed: Vec<_> = others.map(|&target| self.with(Some(target))).collect();
        if aimed.is_empty() { vec![self] } else { aimed }
    }

    pub fn with(self, target: Option<Entity>) -> Attempt<'a> {
        Attempt { target, ..self }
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

    pub fn is_in_force(&self, machine: &mut Machine<'a>) -> Outcome<bool> {
        match self.feature {
            Some(feature) if !self.action.works_when_inactive => {
                features::works(machine, self.thing, feature)
            }
            _ => Ok(true),
        }
    }

    /// The first reason why it would not work. With no target, only the checks that need none count.
    pub fn obstacle(&self, machine: &mut Machine<'a>) -> Outcome<Option<Obstacle<'a>>> {
        if !self.is_in_force(machine)? {
            return Ok(Some(Obstacle::Inactive));
        }
        let action = self.action;
        let lacks_target =
            action.role == ActionRole::Action && action.takes_target && self.target.is_none();
        // A later check may count on what an earlier one has made sure of.
        let checks = action
            .checks
            .iter()
            .take_while(|check| !(lacks_target && check.reads_target));
        for check in checks {
            let holds = machine.look(|machine| {
                eval::with_slots(machine, self.slots(), |machine| {
                    machine.holds(&check.condition)
                })
            })?;
            if holds != check.must_hold {
                return Ok(Some(Obstacle::Check(check)));
            }
        }
        Ok(lacks_target.then_some(Obstacle::NoTarget))
    }

    pub fn refusal(&self, machine: &mut Machine<'a>, obstacle: &Obstacle) -> Outcome<String> {
        let verb = nouns::verbs_of(machine, self.action).next();
        let about = About {
            what: verb.unwrap_or(&self.action.name).into(),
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

    /// Runs `do`, and then gives its messages.
    pub(super) fn perform(&self, machine: &mut Machine) -> Outcome {
        let onlookers = places::others(machine, self.actor)?;
        machine.world.count_turn();
        self.perform_quietly(machine)?;
        let [to_actor, to_others] = self.even_if_gone(machine, |machine| {
            [&self.action.to_actor, &self.action.to_others]
                .map(|prose| prose.as_ref().map(|prose| self.render(machine, prose)))
        });
        telling::tell(
            machine,
            &[self.actor],
            to_actor.transpose()?.unwrap_or_default(),
        )?;
        telling::tell(
            machine,
            &onlookers,
            to_others.transpose()?.unwrap_or_default(),
        )
    }

    /// What an action has used up is still spoken of.
    fn even_if_gone<'m, T>(
        &self,
        machine: &mut Machine<'m>,
        word: impl FnOnce(&mut Machine<'m>) -> T,
    ) -> T {
        let parts = [self.thing, self.actor].into_iter().chain(self.target);
        let gone: Vec<Entity> = parts
            .filter(|&part| !machine.world.is_alive(part))
            .collect();
        let mark = (!gone.is_empty()).then(|| machine.world.mark());
        for part in gone {
            machine.world.revive(part);
        }
        let worded = word(machine);
        if let Some(mark) = mark {
            machine.world.go_back_to(&mark);
        }
        worded
    }

    pub(super) fn render(&self, machine: &mut Machine, wording: &Prose) -> Outcome<String> {
        prose::narrate(machine, self.slots(), |machine| {
            machine.set_last_named(Some(self.actor));
            translation::render(machine, wording)
        })
    }
}
