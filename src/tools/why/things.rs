//! Why a feature is active, an action works, or a driven state is set.

use std::sync::Arc;

use super::{Inquiry, Reason, called, code, failure, or_failure, some_of};
use crate::base::{Entity, Event, Name, Outcome, Text, Value};
use crate::compile::{Check, Condition, Feature, Test};
use crate::interpreter::Machine;
use crate::interpreter::eval;
use crate::things::types;
use crate::things::{self, Acted, Attempt, Request, features};

impl Inquiry<'_> {
    /// Each of a thing's features of one kind.
    pub fn features(&mut self, machine: &mut Machine, thing: Entity, kind: &Text) -> Vec<Reason> {
        let mut reasons: Vec<Reason> = features::called(machine, thing, kind.folded())
            .map(|feature| self.feature(machine, thing, feature))
            .collect();
        if reasons.is_empty() {
            reasons.push(Reason::verdict(
                false,
                format!("{} has no feature \"{kind}\"", called(machine, thing)),
            ));
        }
        reasons
    }

    pub fn feature<'a>(
        &mut self,
        machine: &mut Machine<'a>,
        thing: Entity,
        feature: &'a Feature,
    ) -> Reason {
        let is_active = features::works(machine, thing, feature).unwrap_or_default();
        let conditions = features::conditions(machine, feature);
        let slots = features::slots(thing, &feature.values);
        let causes = eval::with_slots(machine, slots, |machine| {
            Ok(self.conditions(machine, thing, conditions))
        });
        let mut causes = or_failure(machine, causes);
        if causes.is_empty() {
            causes.push(Reason::fact("it has no conditions"));
        }
        let kind = &machine.program.catalogue.features[feature.kind].name;
        let not = if is_active { "" } else { "not " };
        Reason::verdict(
            is_active,
            format!(
                "the feature \"{kind}\" of {} is {not}active",
                called(machine, thing)
            ),
        )
        .at(
            machine,
            types::type_of(machine, thing).map(|known| known.span),
        )
        .because(causes)
    }

    /// The light features in the location of a spot.
    pub fn lights(&mut self, machine: &mut Machine, spot: Entity) -> Vec<Reason> {
        let Some(place) = machine.world.location_of(spot) else {
            return Vec::new();
        };
        let present = things::within(machine, place, |_, _| Ok(true)).unwrap_or_default();
        let lights = present.iter().flat_map(|&thing| {
            features::called(machine, thing, "light").map(move |light| (thing, light))
        });
        some_of(lights.collect::<Vec<_>>(), |(thing, light)| {
            self.feature(machine, thing, light)
        })
    }

    /// `None` unless a component drives the state.
    pub fn driven(&mut self, machine: &mut Machine, prop: Entity, state: Name) -> Option<Reason> {
        let (drive, place) = types::driver(machine, prop, state)?;
        let slots = [place.into(), Value::Nothing, Value::Nothing];
        let tree = eval::with_slots(machine, slots, |machine| {
            Ok(vec![self.condition(machine, &drive.condition)])
        });
        let text = format!(
            "a component of {} drives `{}`",
            called(machine, place),
            machine.world.spelling(state)
        );
        Some(
            Reason::fact(text)
                .at(machine, drive.condition.span)
                .because(or_failure(machine, tree)),
        )
    }

    /// Of an action that takes a target, the first target with which it works is shown, or else the
    /// first of all.
    pub fn action<'a>(
        &mut self,
        machine: &mut Machine<'a>,
        attempt: Attempt<'a>,
    ) -> Outcome<Reason> {
        let Attempt {
            thing,
            actor,
            action,
            ..
        } = attempt;
        let reach = things::in_reach(machine, actor)?;
        let aimed = attempt.aimed_at(&reach);
        let working = aimed
            .iter()
            .find(|attempt| matches!(attempt.obstacle(machine), Ok(None)))
            .copied();
        let attempt = working.or(aimed.first().copied()).unwrap_or(attempt);

        let mut causes = Vec::from_iter(hindrance(machine, actor, thing, &reach));
        let works = working.is_some() && causes.is_empty();
        causes.extend(
            attempt
                .feature
                .map(|feature| self.feature(machine, thing, feature)),
        );
        match attempt.target {
            None if action.takes_target => causes.push(Reason::verdict(
                false,
                "it takes a second thing, and none is in reach",
            )),
            target => {
                let others = if works {
                    ""
                } else {
                    "; nothing else in reach does better"
                };
                causes.extend(target.map(|target| {
                    Reason::fact(format!("the target is {}{others}", called(machine, target)))
                }));
                causes.extend(
                    action
                        .checks
                        .iter()
                        .map(|check| self.check(machine, &attempt, check)),
                );
            }
        }
        if let Ok(Some(obstacle)) = attempt.obstacle(machine) {
            let refusal = attempt.refusal(machine, &obstacle);
            causes.push(refusal.map_or_else(|fault| failure(machine, fault), |text| told(&text)));
        }
        Ok(ability(machine, works, (actor, &action.verbs[0], thing)).because(causes))
    }

    fn check(&mut self, machine: &mut Machine, attempt: &Attempt, check: &Check) -> Reason {
        let holds = eval::with_slots(machine, attempt.slots(), |machine| {
            machine.holds(&check.condition)
        });
        let tree = eval::with_slots(machine, attempt.slots(), |machine| {
            Ok(vec![self.condition(machine, &check.condition)])
        });
        let word = if check.must_hold {
            "needs"
        } else {
            "blocked_by"
        };
        let passes = holds.is_ok_and(|holds| holds == check.must_hold);
        let text = format!(
            "{word} [{}] {}",
            code(machine, check.condition.span),
            if passes { "passes" } else { "stops it" }
        );
        Reason::verdict(passes, text)
            .at(machine, check.condition.span)
            .because(or_failure(machine, tree))
    }

    fn conditions<'c>(
        &mut self,
        machine: &mut Machine,
        thing: Entity,
        conditions: impl IntoIterator<Item = &'c Arc<Condition>>,
    ) -> Vec<Reason> {
        self.deeper(|inquiry| {
            conditions
                .into_iter()
                .map(|condition| inquiry.test(machine, thing, condition))
                .collect()
        })
    }

    fn test(&mut self, machine: &mut Machine, thing: Entity, condition: &Condition) -> Reason {
        let (text, causes) = match &condition.test {
            Test::When(expr) => return self.condition(machine, expr),
            Test::All(inner) => (
                "all of these".to_owned(),
                self.conditions(machine, thing, inner),
            ),
            Test::Any(inner) => (
                "any of these".to_owned(),
                self.conditions(machine, thing, inner),
            ),
            Test::Not(inner) => ("not".to_owned(), self.conditions(machine, thing, inner)),
            Test::Named(kind, values) => {
                let kind = &machine.program.catalogue.conditions[*kind];
                let causes = eval::with_slots(machine, features::slots(thing, values), |machine| {
                    Ok(self.conditions(machine, thing, &kind.conditions))
                });
                (
                    format!("condition \"{}\"", kind.name),
                    or_failure(machine, causes),
                )
            }
        };
        let holds = features::holds(machine, thing, condition).unwrap_or_default();
        Reason::verdict(holds, text)
            .at(machine, condition.span)
            .because(causes)
    }
}

/// A verb such as `take` has no conditions to show, so it is tried and taken back.
pub(super) fn common_verb(
    machine: &mut Machine,
    actor: Entity,
    verb: &str,
    thing: Entity,
) -> Outcome<Reason> {
    let mark = machine.world.mark();
    let events = machine.events().len();
    let acted = things::act(
        machine,
        &Request {
            actor,
            text: verb,
            thing: Some(thing),
            target: None,
            may_change: true,
        },
    );
    machine.world.go_back_to(&mark);
    let works = acted? != Acted::Refused;
    let id = machine.world.id(actor).to_string();
    let reply = machine
        .events()
        .drain(events..)
        .find_map(|event| match event {
            Event::Message { to, text, .. } if to.contains(&id) => Some(told(&text)),
            _ => None,
        });
    Ok(ability(machine, works, (actor, verb, thing)).because(reply))
}

fn hindrance(machine: &Machine, actor: Entity, thing: Entity, reach: &[Entity]) -> Option<Reason> {
    let holder = |entity| {
        machine
            .world
            .link(entity, Name::AT)
            .map_or("no place".to_owned(), |at| called(machine, at))
    };
    let text = if machine.world.is_dead(actor) {
        format!("{} is dead", called(machine, actor))
    } else if !reach.contains(&thing) {
        format!(
            "it is out of reach: it is at {}, and {} is at {}",
            holder(thing),
            called(machine, actor),
            holder(actor)
        )
    } else {
        return None;
    };
    Some(Reason::verdict(false, text))
}

fn ability(machine: &Machine, works: bool, (actor, verb, thing): (Entity, &str, Entity)) -> Reason {
    let actor = called(machine, actor);
    let thing = called(machine, thing);
    Reason::verdict(
        works,
        format!(
            "`{verb}` on {thing} would {}work for {actor}",
            if works { "" } else { "not " }
        ),
    )
}

fn told(reply: &str) -> Reason {
    Reason::fact(format!("the reply is \"{reply}\""))
}
