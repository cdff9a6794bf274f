//! Why somebody can take an exit, or cannot: its doors, its guard and its rules.

use super::things::tried;
use super::{Inquiry, Reason, called};
use crate::base::{Entity, Name, Outcome, Text};
use crate::compile::Hook;
use crate::interpreter::Machine;
use crate::population;
use crate::things::{self, Request, doors, sight};

impl Inquiry<'_> {
    /// For the player, as if they stood there. `None` if the location has no such exit.
    pub fn exit(
        &mut self,
        machine: &mut Machine,
        place: Entity,
        typed: &Text,
    ) -> Outcome<Option<Reason>> {
        let full = things::opposite(machine, typed).map(|[full, _]| full);
        let exit = things::exits(&machine.world, place)
            .find(|(name, _)| *name == typed || Some(*name) == full.as_ref());
        let Some((name, to)) = exit.map(|(name, to)| (name.clone(), to)) else {
            return Ok(None);
        };
        let [from_id, to_id] = [place, to].map(|end| machine.world.id(end));
        let Some(actor) =
            things::player(machine).or_else(|| machine.world.of_kind(Name::PERSON).next())
        else {
            return Ok(Some(Reason::fact(format!(
                "from {from_id}, {name} leads to {to_id}"
            ))));
        };
        let mark = machine.world.mark();
        crate::interpreter::assign::suppose_property(machine, actor, Name::AT, place.into());
        let explained = self.obstacles(machine, actor, place, (&name, to));
        machine.world.go_back_to(&mark);
        let (works, causes) = explained?;
        let not = if works { "" } else { "not " };
        let text = format!(
            "going {name} from {from_id} to {to_id} would {not}work for {}",
            called(machine, actor)
        );
        let written = self.game.places().property(&from_id, "exits");
        Ok(Some(
            Reason::verdict(works, text)
                .at(machine, written)
                .because(causes),
        ))
    }

    fn obstacles(
        &mut self,
        machine: &mut Machine,
        actor: Entity,
        place: Entity,
        (name, to): (&Text, Entity),
    ) -> Outcome<(bool, Vec<Reason>)> {
        let mut causes = Vec::new();
        for door in doors::in_exit(machine, place, name, to)? {
            let mut rules = self.rules(machine, (door, actor, None), "go");
            if sight::is_hidden(machine, door)? {
                rules.push(Reason::verdict(false, "it is hidden, and the exit with it"));
            }
            let passes = rules.iter().all(|rule| rule.holds != Some(false));
            let text = format!("{} stands in it", called(machine, door));
            causes.push(Reason::verdict(passes, text).because(rules));
        }
        match population::barring_guard(machine, actor, name)? {
            Some(guard) => causes.push(Reason::verdict(
                false,
                format!("the guard {} stops them", called(machine, guard)),
            )),
            None if population::is_post(&machine.world, place) => {
                causes.push(Reason::verdict(true, "no guard stops them"))
            }
            None => {}
        }
        for &hook in machine.program.hooks(Hook::BeforeAction) {
            let hook = machine.program.script(hook);
            let text = format!(
                "the hook `{}` sees it first, and may refuse it",
                hook.name()
            );
            causes.push(Reason::fact(text).at(machine, hook.header()));
        }
        let (works, reply) = tried(machine, &Request::new(actor, name))?;
        causes.extend(reply.filter(|_| !works));
        if causes.is_empty() {
            causes.push(Reason::fact("it has no door, guard or rule"));
        }
        Ok((works, causes))
    }
}
