//! Taking, dropping, putting and giving.

use super::actions::{self, attempts};
use super::deeds::{self, Deed, Refusal, Verb};
use super::features::{self, CONTAINER, FIXTURE, SUPPORTER};
use super::verbs::Common;
use super::{distance, moving, places, telling};
use crate::base::{Entity, Name, Outcome, Value};
use crate::compile::ActionRole;
use crate::interpreter::{About, Machine, phrasebook};
use crate::world::World;

/// The refusals that are about the second thing of a command.
pub(super) const FAULTS_OF_TARGETS: [&str; 7] = [
    "no_container",
    "is_shut",
    "full",
    "inside_itself",
    "put_where",
    "give_to_whom",
    "declined",
];

pub(super) fn refusal<'a>(
    machine: &mut Machine<'a>,
    deed: &Deed<'a>,
    verb: Common,
    thing: Entity,
) -> Outcome<Option<Refusal<'a>>> {
    let actor = deed.actor;
    let holder = machine.world.link(thing, Name::AT);
    let is_carried = places::carrier(machine, thing) == Some(actor);
    let phrase = match (verb, deed.target) {
        (Common::Take, _) if holder == Some(actor) => "already_held",
        (Common::Take, Some(from)) if holder != Some(from) => "not_inside",
        (Common::Give, _) if !is_carried && places::is_being(machine, thing) => "cannot",
        (Common::Put, Some(target)) if holder == Some(target) => {
            match features::is_base_active(machine, target, SUPPORTER)? {
                true => "already_on",
                false => "already_inside",
            }
        }
        (Common::Take | Common::Put, _) if !is_loose(machine, thing, actor)? => "cannot_take",
        (Common::Drop | Common::Give, _) if !is_carried => "not_held",
        (Common::Drop, _) if machine.world.location_of(actor).is_none() => "cannot_here",
        (Common::Put, None) => "put_where",
        (Common::Give, None) => "give_to_whom",
        (Common::Put, Some(target)) => {
            let phrase = against_filling(machine, target, thing)?;
            return Ok(phrase.map(|phrase| Refusal::about(phrase, target)));
        }
        (Common::Give, Some(target)) if !places::is_being(machine, target) || target == actor => {
            return Ok(Some(Refusal::about("cannot", target)));
        }
        (Common::Give, Some(target)) if !takes_gifts(machine, target, actor)? => "declined",
        (Common::Give, Some(target)) if is_around(machine, thing, target) => "inside_itself",
        _ => return Ok(None),
    };
    let about = About {
        target: deed.target,
        ..About::thing(thing)
    };
    Ok(Some(Refusal::Phrase(phrase, about)))
}

/// Whether it is the sort of thing that can be picked up.
pub(super) fn is_loose(machine: &mut Machine, thing: Entity, actor: Entity) -> Outcome<bool> {
    Ok(machine.world.kind(thing) == Name::ITEM
        && !is_around(machine, thing, actor)
        && !features::is_active(machine, thing, FIXTURE)?)
}

/// What must be done first, where a rule would otherwise be got round: taking what is to be put
/// somewhere, or taking off what is to be parted with.
pub(super) fn first_step<'a>(machine: &Machine<'a>, deed: &Deed<'a>) -> Option<Deed<'a>> {
    let (Verb::Common(verb @ (Common::Put | Common::Drop | Common::Give)), Some(thing)) =
        (&deed.verb, deed.thing)
    else {
        return None;
    };
    let has_rules = |name| {
        let roles = [ActionRole::Before, ActionRole::After].into_iter();
        roles
            .flat_map(|role| actions::blocks(machine, thing, deed.actor, role, name))
            .count()
            > 0
    };
    if *verb == Common::Put && places::carrier(machine, thing) != Some(deed.actor) {
        let taking = deeds::of_common(machine, Common::Take, deed.actor, (thing, None));
        return (has_rules("take") || matches!(taking.verb, Verb::Own(_))).then_some(taking);
    }
    if !machine.world.stored(thing, Name::WORN).is_true() || !has_rules("remove") {
        return None;
    }
    let mut own = attempts(machine, thing, deed.actor).into_iter();
    own.find(|attempt| attempt.action.name.folded() == "remove")
        .map(Deed::own)
}

pub(super) fn perform(machine: &mut Machine, deed: &Deed, verb: Common, thing: Entity) -> Outcome {
    let actor = deed.actor;
    let (to, phrases) = match (verb, deed.target) {
        (Common::Put, Some(target)) if features::is_base_active(machine, target, SUPPORTER)? => {
            (Some(target), ["put_on", "puts_on"])
        }
        (Common::Put, target) => (target, ["put", "puts"]),
        (Common::Give, target) => (target, ["give", "gives"]),
        (Common::Drop, _) => (machine.world.location_of(actor), ["drop", "drops"]),
        _ => (Some(actor), ["take", "takes"]),
    };
    to.map_or(Ok(()), |to| hand_over(machine, actor, thing, to, phrases))
}

fn is_around(machine: &Machine, outer: Entity, inner: Entity) -> bool {
    machine.world.holders(inner).any(|holder| holder == outer)
}

fn takes_gifts(machine: &mut Machine, receiver: Entity, giver: Entity) -> Outcome<bool> {
    for role in [ActionRole::Before, ActionRole::After] {
        for rule in actions::blocks(machine, receiver, giver, role, "receive") {
            if rule.is_in_force(machine)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn against_filling(
    machine: &mut Machine,
    holder: Entity,
    thing: Entity,
) -> Outcome<Option<&'static str>> {
    let mut room = f64::INFINITY;
    if !features::is_base_active(machine, holder, SUPPORTER)? {
        let containers = features::active(machine, holder, CONTAINER)?;
        if containers.is_empty() || machine.world.kind(holder) == Name::PROP {
            return Ok(Some("no_container"));
        } else if features::is_shut(machine, holder)? {
            return Ok(Some("is_shut"));
        }
        let capacities = containers.iter().map(|feature| {
            let capacity = features::value(machine, feature, Name::CAPACITY);
            capacity.as_number().unwrap_or(f64::INFINITY)
        });
        room = capacities.sum();
        room -= places::at(machine, &[Name::ITEM], holder)?.len() as f64;
    }
    if is_around(machine, thing, holder) {
        return Ok(Some("inside_itself"));
    }
    let is_too_deep = machine.world.holders(holder).count() + 1 >= World::DEEPEST_HOLDING;
    Ok((room < 1.0 || is_too_deep).then_some("full"))
}

fn hand_over(
    machine: &mut Machine,
    actor: Entity,
    thing: Entity,
    to: Entity,
    [to_actor, to_others]: [&str; 2],
) -> Outcome {
    let about = About {
        target: Some(to),
        ..About::thing(thing)
    }
    .by(actor);
    let to_actor = phrasebook::phrase(machine, to_actor, about.clone())?;
    let to_others = phrasebook::phrase(machine, to_others, about.clone())?;
    let (x, y) = distance::position(machine, actor);
    moving::put(machine, thing, to)?;
    let place = machine.world.location_of(actor);
    if place.is_some_and(|place| distance::has_grid(machine, place)) {
        let is_on_ground = machine.world.kind(to) == Name::LOCATION;
        for (axis, along) in [(Name::X, x), (Name::Y, y)] {
            let along = is_on_ground.then_some(Value::Whole(along));
            machine.store_property(thing, axis, along.into())?;
        }
    }
    telling::tell(machine, &[actor], to_actor)?;
    let mut onlookers = places::others(machine, actor)?;
    if onlookers.contains(&to) {
        onlookers.retain(|&onlooker| onlooker != to);
        let to_receiver = phrasebook::phrase(machine, "gives_you", about)?;
        telling::tell(machine, &[to], to_receiver)?;
    }
    telling::tell(machine, &onlookers, to_others)
}
