//! The one path that every command takes, whatever its verb and however its thing was named.
//!
//! In order: the `@beforeAction` hooks, the checks, the `do` of each `before`, the action itself,
//! each `after`, and the `@afterAction` hooks.

use super::actions::{self, Attempt, Obstacle};
use super::going::Way;
use super::rules::{self, Occasion};
use super::verbs::Common;
use super::{State, going, handling, looking, sight, talking, telling};
use crate::base::{Entity, Minutes, Outcome, Text, Value};
use crate::compile::ActionRole;
use crate::interpreter::{About, Machine, phrasebook, translation};
use crate::story;
use crate::world::Due;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Acted {
    NotUnderstood,
    Refused,
    Looked,
    Did,
}

/// One verb done to at most one thing, with at most one other.
#[derive(Clone)]
pub(super) struct Deed<'a> {
    pub verb: Verb<'a>,
    pub actor: Entity,
    /// What the player names first.
    pub thing: Option<Entity>,
    pub target: Option<Entity>,
}

#[derive(Clone)]
pub(super) enum Verb<'a> {
    Own(Attempt<'a>),
    Common(Common),
    Go(Way),
    /// Looking along an exit.
    LookTo(Text, Entity),
    /// Asking or telling, with the topic that fits.
    Discuss(Common, Option<Attempt<'a>>),
}

pub(super) enum Refusal<'a> {
    Phrase(&'static str, About),
    Of(Attempt<'a>, Obstacle<'a>),
}

/// How long a deed takes, when the player has typed it.
pub(super) enum Length {
    Instant,
    Usual,
    Walk,
    Given(Minutes),
}

/// These are so general that a rule's own refusal says more.
const VAGUE_REFUSALS: [&str; 4] = ["cannot_take", "no_container", "nothing_to_read", "no_topic"];

/// The phrase for a request that may change nothing.
pub(crate) fn why_only_looking(machine: &Machine) -> &'static str {
    if machine.world.is_over() {
        "game_is_over"
    } else {
        "answer_first"
    }
}

impl Acted {
    pub fn has_worked(self) -> bool {
        matches!(self, Acted::Looked | Acted::Did)
    }
}

impl<'a> Refusal<'a> {
    pub fn about(phrase: &'static str, thing: Entity) -> Refusal<'a> {
        Refusal::Phrase(phrase, About::thing(thing))
    }

    pub fn plain(phrase: &'static str) -> Refusal<'a> {
        Refusal::Phrase(phrase, About::default())
    }

    /// Whether the second thing is what stands in the way.
    pub fn blames_target(&self) -> bool {
        match self {
            Refusal::Of(_, Obstacle::Check(check)) => check.reads_target,
            Refusal::Of(_, obstacle) => matches!(obstacle, Obstacle::NoTarget),
            Refusal::Phrase(phrase, _) => handling::FAULTS_OF_TARGETS.contains(phrase),
        }
    }

    pub fn tell(self, machine: &mut Machine<'a>, actor: Entity) -> Outcome<Acted> {
        let text = match self {
            Refusal::Phrase(
                "cannot" | "cannot_take" | "not_held" | "no_container" | "no_topic",
                about,
            ) if about.thing == Some(actor) => {
                phrasebook::phrase(machine, "cannot_self", about.by(actor))?
            }
            Refusal::Phrase(phrase, about) => phrasebook::phrase(machine, phrase, about.by(actor))?,
            Refusal::Of(attempt, obstacle) => attempt.refusal(machine, &obstacle)?,
        };
        telling::tell(machine, &[actor], text).map(|()| Acted::Refused)
    }
}

impl<'a> Deed<'a> {
    pub fn own(attempt: Attempt<'a>) -> Deed<'a> {
        let (thing, target) = match attempt.target {
            Some(target) if attempt.action.is_target_first => (target, Some(attempt.thing)),
            target => (attempt.thing, target),
        };
        Deed {
            verb: Verb::Own(attempt),
            actor: attempt.actor,
            thing: Some(thing),
            target,
        }
    }

    pub fn new(verb: Verb<'a>, actor: Entity, thing: Option<Entity>) -> Deed<'a> {
        Deed {
            verb,
            actor,
            thing,
            target: None,
        }
    }

    /// The action's name, folded.
    pub fn name(&self) -> &'a str {
        match &self.verb {
            Verb::Own(attempt) => attempt.action.name.folded(),
            Verb::Common(common) | Verb::Discuss(common, _) => common.name(),
            Verb::Go(_) => Common::Go.name(),
            Verb::LookTo(..) => Common::Look.name(),
        }
    }

    pub fn length(&self) -> Length {
        match &self.verb {
            Verb::Own(own) if let Some(minutes) = own.action.minutes => Length::Given(minutes),
            Verb::Go(Way::Exit(..)) => Length::Walk,
            _ if matches!(self.name(), "look" | "read" | "inventory") => Length::Instant,
            _ => Length::Usual,
        }
    }

    /// The first reason why it would not work. Only the hooks and `Refuse` can still stop it.
    pub fn refusal(&self, machine: &mut Machine<'a>) -> Outcome<Option<Refusal<'a>>> {
        machine.visit(1)?;
        let own = self.own_refusal(machine)?;
        let is_vague =
            matches!(&own, Some(Refusal::Phrase(phrase, _)) if VAGUE_REFUSALS.contains(phrase));
        if own.is_some() && !is_vague {
            return Ok(own);
        }
        let before = self.rules(machine, ActionRole::Before)?;
        if let Some((rule, obstacle)) = rules::first_refusal(machine, &before)? {
            return Ok(Some(Refusal::Of(rule, obstacle)));
        }
        match handling::first_step(machine, self) {
            Some(first) if own.is_none() => first.refusal(machine),
            _ => Ok(own),
        }
    }

    /// While nothing may change, looking still passes the hooks and the rules, but leaves no trace.
    pub fn carry_out(&self, machine: &mut Machine<'a>, may_change: bool) -> Outcome<Acted> {
        if may_change {
            return self.follow_path(machine);
        } else if !self.is_looking() {
            let refusal = self.refusal(machine)?;
            let refusal = refusal.unwrap_or(Refusal::plain(why_only_looking(machine)));
            return refusal.tell(machine, self.actor);
        }
        let mark = machine.world.mark();
        let looked = self.follow_path(machine);
        machine.world.go_back_to(&mark);
        looked
    }

    /// Shows it to the hooks, and then gives a refusal that its choice has led to.
    pub fn refuse(
        &self,
        machine: &mut Machine<'a>,
        refusal: Refusal<'a>,
        may_change: bool,
    ) -> Outcome<Acted> {
        if may_change && !rules::run_hooks_before(machine, &self.occasion())? {
            return Ok(Acted::Refused);
        }
        refusal.tell(machine, self.actor)
    }

    fn is_looking(&self) -> bool {
        match self.verb {
            Verb::Common(common) => {
                matches!(common, Common::Look | Common::Read | Common::Inventory)
            }
            Verb::LookTo(..) => true,
            _ => false,
        }
    }

    fn follow_path(&self, machine: &mut Machine<'a>) -> Outcome<Acted> {
        if machine.run().frames.is_empty() && !self.is_looking() {
            machine.budget.renew_steps();
        }
        let occasion = self.occasion();
        let start = machine.world.location_of(self.actor);
        if !rules::run_hooks_before(machine, &occasion)? || self.is_overtaken(machine, start) {
            return Ok(Acted::Refused);
        }
        if let Some(refusal) = self.refusal(machine)? {
            return refusal.tell(machine, self.actor);
        }
        if let Some(first) = handling::first_step(machine, self)
            && first.follow_path(machine)? != Acted::Did
        {
            return Ok(Acted::Refused);
        }
        let after = self.rules(machine, ActionRole::After)?;
        if !self.run_before(machine)? || self.is_overtaken(machine, start) {
            return Ok(Acted::Refused);
        }
        let queued = scenes_to_come(machine).count();
        self.perform(machine)?;
        let has_replied = rules::run_after(machine, &after)?;
        if self.has_no_reply() && !has_replied && !has_scene_to_come(machine, queued) {
            let done = phrasebook::phrase(machine, "done", About::default())?;
            telling::tell(machine, &[self.actor], done)?;
        }
        rules::run_hooks_after(machine, &occasion)?;
        Ok(if self.is_looking() {
            Acted::Looked
        } else {
            Acted::Did
        })
    }

    /// Whether a hook or a rule has destroyed something that it needs, or moved the actor away.
    fn is_overtaken(&self, machine: &Machine, start: Option<Entity>) -> bool {
        let mut parts = [Some(self.actor), self.thing, self.target]
            .into_iter()
            .flatten();
        parts.any(|part| !machine.world.is_alive(part))
            || machine.world.location_of(self.actor) != start
    }

    fn run_before(&self, machine: &mut Machine<'a>) -> Outcome<bool> {
        let before = self.rules(machine, ActionRole::Before)?;
        if !matches!(self.verb, Verb::Go(_)) {
            return rules::run_before(machine, &before);
        }
        let doors = before.iter().map(|rule| rule.thing).collect();
        let outer = std::mem::replace(&mut machine.state_mut::<State>().doors_in_hand, doors);
        let may_go_on = rules::run_before(machine, &before);
        machine.state_mut::<State>().doors_in_hand = outer;
        may_go_on
    }

    fn own_refusal(&self, machine: &mut Machine<'a>) -> Outcome<Option<Refusal<'a>>> {
        for part in self
            .thing
            .into_iter()
            .chain(self.target)
            .filter(|_| !self.is_looking())
        {
            if let Some(keeper) = sight::keeper(machine, part, self.actor)?
                && !matches!(&self.verb, Verb::Own(own) if own.action.is_target_first && own.thing == keeper)
            {
                let about = About {
                    target: Some(keeper),
                    ..About::thing(part)
                };
                return Ok(Some(Refusal::Phrase("not_yours", about)));
            }
        }
        match (&self.verb, self.thing) {
            (Verb::Own(attempt), _) => {
                let obstacle = attempt.obstacle(machine)?;
                Ok(obstacle.map(|obstacle| Refusal::Of(*attempt, obstacle)))
            }
            (Verb::Go(way), _) => going::refusal(machine, self.actor, way),
            (Verb::Common(Common::Read), Some(thing)) => looking::refusal_to_read(machine, thing),
            (Verb::Common(Common::Talk | Common::Attack) | Verb::Discuss(..), Some(thing)) => {
                talking::refusal(machine, self, thing)
            }
            (Verb::Common(common), Some(thing)) => handling::refusal(machine, self, *common, thing),
            _ => Ok(None),
        }
    }

    fn perform(&self, machine: &mut Machine<'a>) -> Outcome {
        let actor = self.actor;
        if self.is_looking() {
            let view = looking::view(machine, self)?;
            return telling::tell(machine, &[actor], view);
        }
        translation::in_source(machine, |machine| match (&self.verb, self.thing) {
            (Verb::Own(attempt), _) => perform_with_its_twins(machine, attempt),
            (Verb::Discuss(_, Some(topic)), _) => topic.perform(machine),
            (Verb::Go(way), _) => going::perform(machine, actor, way),
            (Verb::Common(Common::Talk), Some(thing)) => talking::talk(machine, thing),
            (Verb::Common(Common::Attack), Some(thing)) => talking::attack(machine, actor, thing),
            (Verb::Common(common), Some(thing)) => handling::perform(machine, self, *common, thing),
            _ => Ok(()),
        })
    }

    fn has_no_reply(&self) -> bool {
        match &self.verb {
            Verb::Own(block) | Verb::Discuss(_, Some(block)) => block.action.to_actor.is_none(),
            _ => false,
        }
    }

    /// Those of its thing, and then those of whatever receives the thing or owns the action.
    fn rules(&self, machine: &mut Machine<'a>, role: ActionRole) -> Outcome<Vec<Attempt<'a>>> {
        let name = self.name();
        let mut owners = Vec::new();
        match (&self.verb, self.thing, self.target) {
            (Verb::Go(way), ..) => {
                let doors = going::doors_on(machine, self.actor, way)?;
                owners.extend(doors.into_iter().map(|door| (door, name, None)));
            }
            (Verb::Own(own), Some(thing), Some(target)) if own.action.is_target_first => {
                owners.extend([(thing, name, Some(target)), (target, name, Some(thing))]);
            }
            (_, Some(thing), Some(target)) if matches!(name, "put" | "give") => {
                owners.extend([
                    (thing, name, Some(target)),
                    (target, "receive", Some(thing)),
                ]);
            }
            (_, Some(thing), target) => owners.push((thing, name, target)),
            _ => {}
        }
        let mut found = Vec::new();
        for (owner, name, target) in owners {
            let blocks = actions::blocks(machine, owner, self.actor, role, name);
            found.extend(blocks.into_iter().map(|rule| rule.with(target)));
        }
        Ok(found)
    }

    fn occasion(&self) -> Occasion {
        let (thing, target) = match &self.verb {
            Verb::Go(way) => (way.name().clone().into(), Value::Nothing),
            Verb::LookTo(exit, _) => (exit.clone().into(), Value::Nothing),
            Verb::Discuss(_, topic) => {
                let name = topic.map(|topic| topic.action.name.clone());
                (self.thing.into(), name.into())
            }
            _ => (self.thing.into(), self.target.into()),
        };
        Occasion {
            who: Some(self.actor),
            verb: self.name().into(),
            thing,
            target,
        }
    }
}

/// A feature that stands twice with parameters acts twice, if its checks still pass the second time.
fn perform_with_its_twins<'a>(machine: &mut Machine<'a>, first: &Attempt<'a>) -> Outcome {
    first.perform(machine)?;
    let Some(feature) = first.feature.filter(|feature| !feature.values.is_empty()) else {
        return Ok(());
    };
    let is_first = |twin: &Attempt| twin.feature.is_some_and(|it| std::ptr::eq(it, feature));
    let twins = actions::attempts(machine, first.thing, first.actor).into_iter();
    let twins =
        twins.filter(|twin| twin.feature.is_some() && std::ptr::eq(twin.action, first.action));
    for twin in twins.skip_while(|twin| !is_first(twin)).skip(1) {
        let twin = twin.with(first.target);
        let mut parts = [twin.thing].into_iter().chain(twin.target);
        if parts.all(|part| machine.world.is_alive(part)) && twin.obstacle(machine)?.is_none() {
            twin.perform(machine)?;
        }
    }
    Ok(())
}

fn scenes_to_come<'m>(machine: &'m Machine) -> impl Iterator<Item = &'m crate::world::Queued> {
    let queue = machine.world.queue();
    queue
        .take_while(|(ticket, _)| ticket.due == Due::AfterThisRun)
        .map(|(_, queued)| queued)
}

/// Whether a script has been triggered, since so many were, that will play at once.
fn has_scene_to_come(machine: &mut Machine, earlier: usize) -> bool {
    let later: Vec<_> = scenes_to_come(machine).skip(earlier).cloned().collect();
    later
        .iter()
        .any(|queued| story::is_eligible(machine, queued.script, &queued.with).unwrap_or(true))
}

/// Each thing's deed for a built-in verb. An action of its own that answers to the verb's name takes
/// the verb's place, whichever word was typed.
pub(super) fn of_common<'a>(
    machine: &Machine<'a>,
    common: Common,
    actor: Entity,
    (thing, target): (Entity, Option<Entity>),
) -> Deed<'a> {
    let stands_in = |attempt: &Attempt| {
        let action = attempt.action;
        matches!(common, Common::Take | Common::Drop)
            && !action.takes_target
            && action
                .verbs
                .iter()
                .any(|verb| verb.folded() == common.name())
    };
    match actions::attempts(machine, thing, actor)
        .into_iter()
        .find(stands_in)
    {
        Some(own) => Deed::own(own),
        None => Deed {
            target,
            ..Deed::new(Verb::Common(common), actor, Some(thing))
        },
    }
}
