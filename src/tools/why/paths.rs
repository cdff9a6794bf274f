//! What leads to a script that the deck does not hold, and how the guards on the way stand.

use super::{Inquiry, Reason, or_failure, some_of};
use crate::base::{ScriptId, ScriptKind, series};
use crate::compile::{Expr, Hook, Node, Script};
use crate::interpreter::{Machine, frames};
use crate::tools::links::{self, Link, Turn};

/// How many scripts back it looks.
const FURTHEST: usize = 3;

impl Inquiry<'_> {
    pub fn ways_in(&mut self, machine: &mut Machine, id: ScriptId) -> Vec<Reason> {
        let links = links::links(machine.program);
        let mut ways = self.ways_through(machine, &links, &mut vec![id]);
        let holder = links::named_in_world(&machine.world).swap_remove(&id);
        ways.extend(holder.map(|holder| Reason::fact(format!("{holder} names it"))));
        let script = machine.program.script(id);
        if ways.is_empty() && starts_by_itself(script).is_none() {
            return vec![Reason::fact("no script leads to it")];
        }
        ways
    }

    /// `trail` ends with the script that is asked about.
    fn ways_through(
        &mut self,
        machine: &mut Machine,
        links: &[Link],
        trail: &mut Vec<ScriptId>,
    ) -> Vec<Reason> {
        let program = machine.program;
        let is_wanted = |link: &&Link| {
            Some(&link.to) == trail.last()
                && !trail.contains(&link.from.0)
                && !program.script(link.from.0).hooks.contains(&Hook::Test)
        };
        let leading: Vec<&Link> = links.iter().filter(is_wanted).collect();
        some_of(leading, |link| {
            let (from, pc) = link.from;
            let script = program.script(from);
            let turns = links::way_to(script, pc);
            let mut causes: Vec<Reason> = turns
                .iter()
                .map(|(_, turn)| self.turn(machine, from, turn))
                .collect();
            if let Some(condition) = &script.condition {
                causes.insert(0, self.turn(machine, from, &Turn::Test(condition, true)));
            }
            match starts_by_itself(script) {
                Some(how) => causes.push(Reason::fact(format!("{} {how}", script.name()))),
                None if trail.len() < FURTHEST => {
                    trail.push(from);
                    causes.extend(self.deeper(|this| this.ways_through(machine, links, trail)));
                    trail.pop();
                }
                None => {}
            }
            let manner = links::manner_in_words(program, link);
            let to = program.script(link.to).name();
            Reason::fact(format!("{} leads to {to}: {manner}", script.name()))
                .at(machine, link.span)
                .because(causes)
        })
    }

    fn turn(&mut self, machine: &mut Machine, script: ScriptId, turn: &Turn) -> Reason {
        let program = machine.program;
        let words = links::turn_in_words(program, turn);
        let (condition, wanted) = match *turn {
            Turn::Test(condition, wanted) => (condition, wanted),
            Turn::Choice(response) => {
                return Reason::fact(format!("the player must choose {words}"))
                    .at(machine, response.span);
            }
            Turn::Contest(_, span, _) => {
                return Reason::fact(format!("somebody must {words}")).at(machine, span);
            }
        };
        let guard = links::code(program, condition.span);
        let must = if wanted { "must hold" } else { "must not hold" };
        if depends_on_the_run(machine, condition) {
            let text = format!("[{guard}] {must}, which only playing that script can show");
            return Reason::fact(text).at(machine, condition.span);
        }
        machine.renew_budget();
        let trees = frames::consider(machine, script, &[], |machine| {
            Ok(vec![self.condition(machine, condition)])
        });
        let trees = or_failure(machine, trees);
        let holds = trees.iter().all(|tree| tree.holds == Some(true));
        let now = if holds { "does" } else { "does not" };
        let joint = if holds == wanted { "and" } else { "but" };
        Reason::verdict(
            holds == wanted,
            format!("[{guard}] {must}, {joint} now it {now}"),
        )
        .at(machine, condition.span)
        .because(trees)
    }
}

fn depends_on_the_run(machine: &Machine, condition: &Expr) -> bool {
    let program = machine.program;
    let is_of_the_run = |part: &&Expr| {
        matches!(
            part.node,
            Node::Take(_) | Node::Dice { .. } | Node::Call(..)
        )
    };
    let reads = program.reads(condition);
    reads.has_locals
        || reads.effects.any(crate::base::Effects::IMPURE)
        || program.parts_of(condition).iter().any(is_of_the_run)
}

fn starts_by_itself(script: &Script) -> Option<String> {
    let hooks = Hook::ALL
        .iter()
        .filter(|(hook, ..)| *hook != Hook::Host && script.hooks.contains(hook));
    let tags: Vec<String> = hooks.map(|(_, tag, _)| format!("@{tag}")).collect();
    Some(match script.kind {
        ScriptKind::Action => "is an action of the player's".to_owned(),
        ScriptKind::Status => "is a status page".to_owned(),
        ScriptKind::Ending if script.condition.is_some() => {
            "plays when its condition holds".to_owned()
        }
        _ if script.is_card() => "comes from the deck".to_owned(),
        _ if !tags.is_empty() => format!("is a hook: {}", series(tags, "and")),
        _ => {
            return script
                .owner
                .as_ref()
                .map(|owner| format!("belongs to {owner}"));
        }
    })
}
