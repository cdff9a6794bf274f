//! What a script must go through on its way to one of its operations.

use crate::base::Span;
use crate::compile::{Contest, Expr, Op, Pc, Response, Script};

/// A place where only one way leads on.
#[derive(Clone, Copy)]
pub(crate) enum Turn<'p> {
    /// A condition, and what it must come to.
    Test(&'p Expr, bool),
    Choice(&'p Response),
    /// And whether it must be won.
    Contest(&'p Contest, Span, bool),
}

/// In order, each with its place.
pub(crate) fn way_to(script: &Script, target: Pc) -> Vec<(Pc, Turn<'_>)> {
    way_between(script, 0, target)
}

/// Jumps back are left out, so a loop counts as taken once at most.
pub(crate) fn way_between(script: &Script, start: Pc, target: Pc) -> Vec<(Pc, Turn<'_>)> {
    if start > target {
        return Vec::new();
    }
    let target = target as usize;
    let mut leads_there = vec![false; target + 1];
    leads_there[target] = true;
    let mut onward = vec![Vec::new(); target];
    for pc in (start as usize..target).rev() {
        let op = &script.code[pc].op;
        let mut next = op.successors(pc as Pc);
        next.retain(|&next| next as usize > pc && leads_there.get(next as usize) == Some(&true));
        // A menu is passed over only when it has run dry.
        if let Op::Menu(menu) = op
            && next.len() > 1
        {
            next.pop_if(|last| *last == menu.end);
        }
        leads_there[pc] = !next.is_empty();
        onward[pc] = next;
    }

    let mut turns = Vec::new();
    let mut is_come_to = vec![false; target + 1];
    is_come_to[start as usize] = true;
    // An operation is on every way unless some way has jumped past it.
    let mut furthest = 0;
    for (pc, next) in onward.iter().enumerate() {
        if !is_come_to[pc] {
            continue;
        }
        if let [only] = next[..]
            && furthest <= pc
        {
            let taken = turns_at(script, pc as Pc, only).into_iter();
            turns.extend(taken.map(|turn| (pc as Pc, turn)));
        }
        for &next in next {
            is_come_to[next as usize] = true;
            furthest = furthest.max(next as usize);
        }
    }
    turns
}

fn turns_at(script: &Script, pc: Pc, next: Pc) -> Vec<Turn<'_>> {
    let instruction = &script.code[pc as usize];
    let mut turns = Vec::new();
    match &instruction.op {
        Op::JumpUnless(condition, _) => turns.push(Turn::Test(condition, next == pc + 1)),
        Op::Contest(contest) => {
            turns.push(Turn::Contest(contest, instruction.span, next == pc + 1))
        }
        Op::OneOf(choice) => {
            let arm = choice.arms.iter().find(|arm| arm.body == next);
            let guard = arm.and_then(|arm| arm.guard.as_ref());
            turns.extend(guard.map(|guard| Turn::Test(guard, true)));
        }
        Op::Menu(menu) => {
            if let Some(response) = menu.responses.iter().find(|response| response.body == next) {
                let needs = response.needs.iter().map(|(condition, _)| condition);
                let conditions = response.guard.iter().chain(needs);
                turns.extend(conditions.map(|condition| Turn::Test(condition, true)));
                turns.push(Turn::Choice(response));
            }
        }
        _ => {}
    }
    turns
}
