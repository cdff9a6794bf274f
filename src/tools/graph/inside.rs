//! The responses and parts of one script, as nodes of their own.

use super::{Graph, Line, Node, NodeId, Role, way_in_words};
use crate::base::{Map, ScriptId, Set};
use crate::compile::{Op, Pc, Program, Script};
use crate::tools::links::{self, Link, Turn};

pub(super) fn add(graph: &mut Graph, program: &Program, id: ScriptId, links: &[Link]) {
    let script = program.script(id);
    let places = places(program, script);
    let node_at = |pc: Pc| -> NodeId { (id, Some(pc)) };
    let mut unvisited = vec![(id, None)];
    while let Some(from) = unvisited.pop() {
        let start = from.1.unwrap_or(0);
        let mut seen = Set::default();
        let mut steps = vec![(start, start)];
        while let Some((before, pc)) = steps.pop() {
            let is_own_start = from.1 == Some(pc) && seen.is_empty();
            if let Some((role, name)) = places.get(&pc).filter(|_| !is_own_start) {
                if !graph.nodes.contains_key(&node_at(pc)) {
                    let node = Node {
                        role: *role,
                        name: name.clone(),
                        note: String::new(),
                    };
                    graph.nodes.insert(node_at(pc), node);
                    unvisited.push(node_at(pc));
                }
                let mut turns =
                    links::way_between(script, start, if pc > before { pc } else { before });
                turns.retain(|(_, turn)| !matches!(turn, Turn::Choice(_)));
                graph.add_edge(
                    (from, node_at(pc)),
                    Line::Goto,
                    way_in_words(program, &turns),
                );
                continue;
            }
            if !seen.insert(pc) {
                continue;
            }
            for link in links.iter().filter(|link| link.from == (id, pc)) {
                graph.add_link(program, from, link);
            }
            let op = &script.code[pc as usize].op;
            let mut next = op.successors(pc);
            // A menu is passed over only when it runs dry, which takes a `once`.
            if matches!(op, Op::Menu(menu) if menu.responses.iter().any(|response| response.once.is_none()))
            {
                next.pop();
            }
            steps.extend(next.into_iter().rev().map(|next| (pc, next)));
        }
    }
}

/// Where each response and part begins. A menu that is asked again gets a place too.
fn places(program: &Program, script: &Script) -> Map<Pc, (Role, String)> {
    let mut places = Map::default();
    for (pc, instruction) in (0..).zip(&script.code) {
        let Op::Menu(menu) = &instruction.op else {
            continue;
        };
        let is_asked_again = script
            .code
            .iter()
            .any(|other| matches!(other.op, Op::Repeat(to) if to == pc));
        if is_asked_again {
            places
                .entry(pc)
                .or_insert((Role::Part, "the question".to_owned()));
        }
        let goes_on = !matches!(
            script.code[menu.end as usize].op,
            Op::Return(_) | Op::Jump(_) | Op::Repeat(_)
        );
        if goes_on {
            places
                .entry(menu.end)
                .or_insert((Role::Part, "afterwards".to_owned()));
        }
        for response in &menu.responses {
            places.insert(
                response.body,
                (
                    Role::Response,
                    links::prose_in_brief(program, &response.label),
                ),
            );
        }
    }
    for &(name, pc) in &script.parts {
        places.insert(pc, (Role::Part, program.names.text(name).to_string()));
    }
    places
}
