//! Finds the variables that only count up and are only compared with fixed numbers.
//!
//! Past the highest of those numbers nothing can tell one value from the next. So a game that
//! counts its seasons for ever still has few states.

use super::relevance::Relevance;
use crate::base::{Map, Name, Set};
use crate::compile::{Expr, Node, Op, Program, Variable};
use crate::syntax::ast::Arithmetic;

#[derive(Default)]
struct Uses {
    highest: Map<Name, i64>,
    /// Those that are used in any other way.
    unfit: Set<Name>,
}

pub(super) fn ceilings(
    program: &Program,
    relevance: &Relevance,
    goal: Option<&Expr>,
) -> Map<Name, i64> {
    if relevance.has_watchers {
        return Map::default();
    }
    let mut uses = Uses::default();
    goal.inspect(|goal| uses.read(program, goal));
    program.for_each_catalogue_expr(&mut |expr| uses.read(program, expr));
    for define in &program.defines {
        uses.read(program, &define.body);
    }
    for id in program.script_ids() {
        let script = program.script(id);
        let needs = script.offer.needs.iter().map(|(condition, _)| condition);
        let staging = [&script.condition, &script.weight, &script.priority];
        let roles = script
            .roles
            .iter()
            .flat_map(|role| role.by.iter().chain([&role.from]));
        for expr in staging.into_iter().flatten().chain(needs).chain(roles) {
            uses.read(program, expr);
        }
        for (pc, instruction) in (0..).zip(&script.code) {
            match &instruction.op {
                _ if !relevance.matters((id, pc)) => {}
                Op::Set(Variable::Global(name), value) if counts_up(*name, value) => {}
                op => op.for_each_expr(&mut |expr| uses.read(program, expr)),
            }
        }
    }
    uses.highest
        .retain(|name, _| !uses.unfit.contains(name) && !name.is_known());
    uses.highest
}

fn counts_up(name: Name, value: &Expr) -> bool {
    let Node::Arithmetic(first, rest) = &value.node else {
        return false;
    };
    let is_a_rise = |(operator, term): &(Arithmetic, Expr)| {
        *operator == Arithmetic::Add && whole(term).is_some_and(|number| number >= 0)
    };
    matches!(first.node, Node::Global(read) if read == name) && rest.iter().all(is_a_rise)
}

fn whole(expr: &Expr) -> Option<i64> {
    match &expr.node {
        Node::Constant(value) => value.as_whole(),
        _ => None,
    }
}

impl Uses {
    fn read(&mut self, program: &Program, expr: &Expr) {
        let mut compared = Vec::new();
        // A comparison comes before its sides.
        for part in program.parts_of(expr) {
            match &part.node {
                Node::Compare(_, sides) => {
                    for [side, other] in [[&sides[0], &sides[1]], [&sides[1], &sides[0]]] {
                        if let (Node::Global(name), Some(bound)) = (&side.node, whole(other)) {
                            let highest = self.highest.entry(*name).or_default();
                            *highest = bound.saturating_add(1).max(*highest);
                            compared.push(side);
                        }
                    }
                }
                Node::Global(_) if compared.iter().any(|side| std::ptr::eq(*side, part)) => {}
                Node::Global(name) | Node::GlobalOr(name, _) => _ = self.unfit.insert(*name),
                _ => {}
            }
        }
    }
}
