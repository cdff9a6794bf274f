//! Fills a script's roles, going back on earlier choices when a later role cannot be filled.

use std::sync::Arc;

use super::matching::can_match;
use crate::base::{Entity, List, Name, Outcome, Value, fault, mix, with_stack};
use crate::compile::{Expr, Role};
use crate::interpreter::Machine;
use crate::interpreter::assign;
use crate::interpreter::builtins::lists;
use crate::interpreter::frames;
use crate::interpreter::values;
use crate::world::{Dice, Stream};

struct Search<'a> {
    roles: Vec<&'a Role>,
    /// The list of each role that does not depend on the others, once a dead end has made it worth
    /// knowing.
    fixed_lists: Option<Vec<Option<Arc<List>>>>,
    taken: Vec<Entity>,
    chosen: Vec<Value>,
    /// The source of random choices. `None` when any casting will do.
    luck: Option<u64>,
    /// The last role that any attempt reached.
    furthest: usize,
}

/// Fills the roles of the innermost script, but for those given.
pub(crate) fn cast(machine: &mut Machine, given: &[Name]) -> Outcome {
    let mut search = Search::new(machine, given)?;
    let is_random = search.roles.iter().any(|role| role.by.is_none());
    search.luck = Some(if is_random && !machine.world.dice().is_rigged() {
        machine.world.dice().bits(Stream::Scripts)
    } else {
        0
    });
    if !search.run(machine)? {
        let role = search.roles[search.furthest];
        return Err(fault!(
            role.span =>
            "nobody can fill the role `{}`", machine.world.spelling(role.name);
            "its list is empty, or other roles take all in it; `trigger` waits until a \
             script can be cast, but `goto`, `call` and --script do not"
        ));
    }
    for (role, actor) in search.roles.iter().zip(search.chosen) {
        assign::store(machine, role.variable, actor).map_err(|fault| fault.at(role.span))?;
    }
    Ok(())
}

/// Whether any assignment fills the roles of the innermost script. It rolls no dice.
pub(super) fn can_cast(machine: &mut Machine, given: &[Name]) -> Outcome<bool> {
    let mut search = Search::new(machine, given)?;
    if search.roles.is_empty() {
        Ok(true)
    } else {
        search.run(machine)
    }
}

/// Who could fill the roles of the innermost script, in order, up to the first that nobody can.
#[cfg(feature = "tools")]
pub(crate) fn trial_casting(machine: &mut Machine, given: &[Name]) -> Outcome<Vec<Value>> {
    let mut search = Search::new(machine, given)?;
    while !search.run(machine)? {
        let roles = search.roles[..search.roles.len() - 1].to_vec();
        search = Search::new(machine, given)?;
        search.roles = roles;
    }
    Ok(search.chosen)
}

impl<'a> Search<'a> {
    fn new(machine: &mut Machine<'a>, given: &[Name]) -> Outcome<Search<'a>> {
        let all = frames::script(machine).map_or(&[][..], |script| &script.roles);
        let (filled, roles): (Vec<&Role>, _) =
            all.iter().partition(|role| given.contains(&role.name));
        let actors = filled
            .iter()
            .map(|role| machine.eval(&Expr::variable(role.variable, role.span)));
        let taken = actors
            .collect::<Outcome<Vec<_>>>()?
            .iter()
            .filter_map(Value::as_entity)
            .collect();
        Ok(Search {
            roles,
            fixed_lists: None,
            taken,
            chosen: Vec::new(),
            luck: None,
            furthest: 0,
        })
    }

    fn run(&mut self, machine: &mut Machine) -> Outcome<bool> {
        let mark = machine.world.mark();
        let is_cast = machine.look(|machine| self.fill(machine));
        machine.world.go_back_to(&mark);
        is_cast
    }

    /// Fills the next role and all after it.
    fn fill(&mut self, machine: &mut Machine) -> Outcome<bool> {
        let position = self.chosen.len();
        let Some(&role) = self.roles.get(position) else {
            return Ok(true);
        };
        self.furthest = self.furthest.max(position);
        let mut candidates = self.candidates(machine, role)?;
        while let Some(actor) = self.next_candidate(machine, role, &mut candidates) {
            let taken = self.taken.len();
            machine.visit(taken + 1)?;
            if actor
                .as_entity()
                .is_some_and(|actor| self.taken.contains(&actor))
            {
                continue;
            }
            machine.step().map_err(|fault| fault.at(role.span))?;
            assign::suppose(machine, role.variable, actor.clone());
            self.taken.extend(actor.as_entity());
            self.chosen.push(actor);
            if self.has_hope(machine)? && with_stack(|| self.fill(machine))? {
                return Ok(true);
            }
            self.chosen.pop();
            self.taken.truncate(taken);
            self.find_fixed_lists(machine);
        }
        Ok(false)
    }

    /// In the reverse of the order in which they are to be tried.
    fn candidates(&self, machine: &mut Machine, role: &Role) -> Outcome<Vec<Value>> {
        let list = list_of(machine, role)?;
        machine.visit(list.len())?;
        let mut candidates = match &role.by {
            Some(by) if self.luck.is_some() => match machine.eval(by)? {
                Value::Text(property) => {
                    let property = machine.world.intern_text(&property);
                    lists::sorted(machine, &list, Some(property), true)
                        .map_err(|fault| fault.at(by.span))?
                }
                other => {
                    return Err(values::mistyped(
                        machine,
                        &other,
                        by.span,
                        "`by`",
                        "a property's name",
                    )
                    .hint("put an apostrophe before it, as in 'bargaining"));
                }
            },
            _ => list.to_vec(),
        };
        candidates.reverse();
        Ok(candidates)
    }

    fn next_candidate(
        &mut self,
        machine: &mut Machine,
        role: &Role,
        candidates: &mut Vec<Value>,
    ) -> Option<Value> {
        let Some(luck) = self
            .luck
            .as_mut()
            .filter(|_| role.by.is_none() && !candidates.is_empty())
        else {
            return candidates.pop();
        };
        *luck = mix(&[*luck]);
        let count = candidates.len() as u64;
        let fall = machine.world.dice().rigged_fall(count);
        Some(candidates.swap_remove(fall.unwrap_or(Dice::scale(*luck, count)) as usize))
    }

    /// Whether the roles still to fill have enough people between them. Without this, twelve roles
    /// for eleven people would be tried in every order.
    fn has_hope(&self, machine: &mut Machine) -> Outcome<bool> {
        let Some(fixed_lists) = &self.fixed_lists else {
            return Ok(true);
        };
        let lists: Vec<&List> = fixed_lists[self.chosen.len()..]
            .iter()
            .flatten()
            .map(|list| &**list)
            .collect();
        machine.visit(lists.len() * (lists.len() + self.taken.len()))?;
        Ok(can_match(&lists, &self.taken))
    }

    fn find_fixed_lists(&mut self, machine: &mut Machine) {
        let roles = &self.roles;
        self.fixed_lists.get_or_insert_with(|| {
            let fixed_list = |role: &&Role| {
                let reads = machine.program.reads(&role.from);
                let is_fixed = !reads.has_locals
                    && !roles
                        .iter()
                        .any(|other| reads.variables.contains(&other.name));
                // A list that fails is reported when its own turn comes.
                is_fixed.then(|| list_of(machine, role).ok()).flatten()
            };
            roles.iter().map(fixed_list).collect()
        });
    }
}

pub(crate) fn list_of(machine: &mut Machine, role: &Role) -> Outcome<Arc<List>> {
    let list = match machine.eval(&role.from)? {
        only @ Value::Entity(_) => List::of_distinct(vec![only]).into(),
        list => values::list_in(machine, list, role.from.span, "`cast`")?,
    };
    Ok(machine.world.without_the_dead(list))
}
