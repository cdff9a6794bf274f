//! Why a feature is active, an action works, or a driven state is set.

use std::sync::Arc;

use super::{Inquiry, Reason, called, code, failure, or_failure, some_of};
use crate::base::{Entity, Event, Name, Outcome, Text, Value, counted};
use crate::compile::{ActionRole, Check, Condition, Feature, Test};
use crate::interpreter::Machine;
use crate::interpreter::eval;
use crate::things::timers::{self, Count};
use crate::things::types;
use crate::things::{self, Attempt, Request, features};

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
        let reach = things::sight::in_reach(machine, actor)?;
        let carried = things::within(machine, thing, |_, _| Ok(false))?;
        let targets = if action.is_target_first {
            [carried, reach.clone()].concat()
        } else {
            reach.clone()
        };
        let aimed = attempt.aimed_at(&targets);
        let working = aimed
            .iter()
            .find(|attempt| matches!(attempt.obstacle(machine), Ok(None)))
            .copied();
        let attempt = working.or(aimed.first().copied()).unwrap_or(attempt);
        let name = action.name.folded();
        let (named, second) = match attempt.target {
            Some(target) if action.is_target_first => (target, Some(thing)),
            target => (thing, target),
        };
        let request = Request {
            thing: Some(named),
            target: second,
            ..Request::new(actor, name)
        };

        let mut causes = Vec::from_iter(hindrance(machine, actor, thing, &reach));
        let passes = working.is_some() && causes.is_empty();
        // A rule or a hook may still refuse it. A `do` that fails is another matter.
        let refusal = passes
            .then(|| tried(machine, &request).ok())
            .flatten()
            .filter(|(works, _)| !works);
        let works = passes && refusal.is_none();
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
                let others = if passes {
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
        causes.extend(self.rules(machine, (thing, actor, attempt.target), name));
        causes.extend(refusal.and_then(|(_, reply)| reply));
        if let Ok(Some(obstacle)) = attempt.obstacle(machine) {
            let refusal = attempt.refusal(machine, &obstacle);
            causes.push(refusal.map_or_else(|fault| failure(machine, fault), |text| told(&text)));
        }
        Ok(ability(machine, works, (actor, &action.verbs[0], thing)).because(causes))
    }

    /// A built-in verb has no conditions of its own to show, so it is tried and taken back.
    pub fn common_verb(
        &mut self,
        machine: &mut Machine,
        actor: Entity,
        verb: &str,
        thing: Entity,
    ) -> Outcome<Reason> {
        let request = Request {
            thing: Some(thing),
            ..Request::new(actor, verb)
        };
        let (works, reply) = tried(machine, &request)?;
        let reach = things::sight::in_reach(machine, actor)?;
        let hindrance = hindrance(machine, actor, thing, &reach).filter(|_| !works);
        Ok(ability(machine, works, (actor, verb, thing))
            .because(hindrance)
            .because(self.rules(machine, (thing, actor, None), verb))
            .because(reply))
    }

    /// Each `before` of a thing for an action, with its checks.
    pub fn rules(
        &mut self,
        machine: &mut Machine,
        (thing, actor, target): (Entity, Entity, Option<Entity>),
        name: &str,
    ) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for rule in things::blocks(machine, thing, actor, ActionRole::Before, name) {
            let rule = rule.with(target);
            if rule.action.checks.is_empty() || !rule.is_in_force(machine).unwrap_or(true) {
                continue;
            }
            let checks: Vec<Reason> = rule
                .action
                .checks
                .iter()
                .map(|check| self.check(machine, &rule, check))
                .collect();
            let passes = checks.iter().all(|check| check.holds == Some(true));
            let text = format!("{} has a rule `before \"{name}\"`", called(machine, thing));
            reasons.push(
                Reason::verdict(passes, text)
                    .at(machine, rule.action.span)
                    .because(checks),
            );
        }
        reasons
    }

    /// How far each timer of a thing has counted.
    pub fn timers(&self, machine: &Machine, thing: Entity) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for timer in timers::timers_of(&machine.program.catalogue, &machine.world, thing) {
            let left = timers::minutes_left(machine, thing, &timer.name).unwrap_or_default();
            let state = match (
                timers::count_of(&machine.world, thing, &timer.name),
                timer.counts_while,
            ) {
                (Count::Done, _) => "has gone off".to_owned(),
                (Count::Counted(_), Some((state, _))) => format!(
                    "waits for `{}`, with {} to go",
                    machine.world.spelling(state),
                    counted(left as usize, "minute")
                ),
                _ => format!("is due in {}", counted(left as usize, "minute")),
            };
            let text = format!(
                "the timer \"{}\" of {} {state}",
                timer.name,
                called(machine, thing)
            );
            reasons.push(Reason::fact(text).at(machine, timer.span));
        }
        reasons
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

/// Whether a command works, and the reply that settles it. The world is left as it was.
pub(super) fn tried(machine: &mut Machine, request: &Request) -> Outcome<(bool, Option<Reason>)> {
    let mark = machine.world.mark();
    let events = machine.events().len();
    let acted = things::act(machine, request);
    machine.world.go_back_to(&mark);
    let works = acted?.has_worked();
    let id = machine.world.id(request.actor).to_string();
    let mut replies = machine
        .events()
        .drain(events..)
        .filter_map(|event| match event {
            Event::Message { to, text, .. } if to.contains(&id) => Some(told(&text)),
            _ => None,
        });
    Ok((
        works,
        if works {
            replies.next()
        } else {
            replies.next_back()
        },
    ))
}

fn hindrance(
    machine: &mut Machine,
    actor: Entity,
    thing: Entity,
    reach: &[Entity],
) -> Option<Reason> {
    let place = machine.world.location_of(actor);
    let is_in_the_dark = place == machine.world.location_of(thing)
        && place.is_some_and(|place| things::sight::is_dark(machine, place).unwrap_or_default());
    let holder = |machine: &Machine, entity| {
        machine
            .world
            .link(entity, Name::AT)
            .map_or("no place".to_owned(), |at| called(machine, at))
    };
    let text = if machine.world.is_dead(actor) {
        format!("{} is dead", called(machine, actor))
    } else if things::sight::is_hidden(machine, thing).unwrap_or_default() {
        "it is hidden".to_owned()
    } else if !reach.contains(&thing) && is_in_the_dark {
        "it is dark, so only what is carried can be named".to_owned()
    } else if !reach.contains(&thing) && thing != actor {
        format!(
            "it is out of reach: it is at {}, and {} is at {}",
            holder(machine, thing),
            called(machine, actor),
            holder(machine, actor)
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
