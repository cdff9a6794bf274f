//! Roles that a later scene speaks of, and that another script may have cast anew by then.

use super::Lints;
use crate::base::{Map, Name, Set, Value, excerpt, fault};
use crate::compile::{Expr, Node, Op, Script, Variable};

impl Lints<'_> {
    pub(super) fn uncarried_roles(&mut self) {
        let mut casts = Map::<Name, usize>::default();
        for role in self.program.scripts.iter().flat_map(|script| &script.roles) {
            *casts.entry(role.name).or_default() += 1;
        }
        for script in self
            .program
            .scripts
            .iter()
            .filter(|script| script.roles.iter().any(|role| casts[&role.name] > 1))
        {
            for instruction in &script.code {
                let Op::Trigger(trigger) = &instruction.op else {
                    continue;
                };
                let is_delayed = trigger.delay.as_ref().is_some_and(|(delay, _)| {
                    !matches!(delay.node, Node::Constant(Value::Whole(0)))
                });
                let (Node::Constant(Value::Script(later)), true) =
                    (&trigger.script.node, is_delayed)
                else {
                    continue;
                };
                let mut lost = inherited(self.program.script(*later));
                lost.retain(|name| trigger.with.iter().all(|(carried, _)| carried != name));
                if let Some(role) = script
                    .roles
                    .iter()
                    .find(|role| casts[&role.name] > 1 && lost.contains(&role.name))
                {
                    let role = excerpt(self.world.spelling(role.name));
                    let later = excerpt(self.program.script(*later).name());
                    let recast = fault!(
                        instruction.span =>
                        "`{later}` speaks of `{role}`, whom another script may have cast anew by \
                         then";
                        "to keep this one, add `with {role}`"
                    );
                    self.warn("uncarried-role", recast);
                }
            }
        }
    }
}

/// The variables that a script reads, and neither casts nor assigns.
fn inherited(script: &Script) -> Set<Name> {
    let mut unvisited = Vec::<&Expr>::new();
    let mut names = Set::default();
    script.for_each_expr(&mut |expr| unvisited.push(expr));
    while let Some(expr) = unvisited.pop() {
        names.extend(if let Node::Global(name) = expr.node {
            Some(name)
        } else {
            None
        });
        expr.for_each_child(&mut |child| unvisited.push(child));
    }
    let assigned = script.code.iter().filter_map(|each| {
        if let Op::Set(Variable::Global(name), _) = each.op {
            Some(name)
        } else {
            None
        }
    });
    &names
        - &assigned
            .chain(script.roles.iter().map(|role| role.name))
            .collect::<Set<_>>()
}
