//! A script's outline: its statements and what they stand under, in the order written.
//!
//! Running a script needs none of this. A save keeps the outline of a script that waits, so that
//! the run can find its place after the script has been edited.

use super::{Hook, Node, Op, Program, Stop};
use crate::base::{Map, Name, ScriptId, Span, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Construct {
    Parameter,
    Role,
    /// Where `@beforeScene` hooks run, or a `@host` script is offered.
    Start,
    Say,
    /// Any other statement that holds no block.
    Do,
    If,
    ElseIf,
    Else,
    While,
    Foreach,
    Test,
    Win,
    Lose,
    Menu,
    Response,
    Once,
    InTurn,
    OneOf,
    /// One statement of either of those two.
    Arm,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct OutlineLine {
    pub construct: Construct,
    /// How many lines it stands under.
    pub depth: usize,
    /// Of a response.
    pub number: u32,
    /// The parameter, role or loop variable that it declares.
    pub name: Option<Name>,
    /// The statement, or the condition, list or contest that its block depends on.
    pub code: Option<Span>,
    pub prose: Option<Span>,
    /// Its `@line_` tag, or else the name after `as`.
    pub id: Option<Span>,
    /// Whether a world counts its uses.
    pub is_remembered: bool,
}

impl OutlineLine {
    pub(super) fn new(construct: Construct) -> OutlineLine {
        OutlineLine {
            construct,
            depth: 0,
            number: 0,
            name: None,
            code: None,
            prose: None,
            id: None,
            is_remembered: matches!(construct, Construct::Once | Construct::Arm),
        }
    }

    pub(super) fn with_code(construct: Construct, code: Span) -> OutlineLine {
        OutlineLine {
            code: Some(code),
            ..OutlineLine::new(construct)
        }
    }
}

/// Marks the stops that can lead to a question. Most calls cannot.
pub(super) fn mark_waiting_stops(program: &mut Program) {
    let mut callers: Map<ScriptId, Vec<(usize, usize)>> = Map::default();
    let mut waiting = Vec::new();
    for (script_index, script) in program.scripts.iter().enumerate() {
        for (stop_index, stop) in script.stops.iter().enumerate() {
            let place = (script_index, stop_index);
            let Some(callees) = callees(program, script_index, stop) else {
                waiting.push(place);
                continue;
            };
            for callee in callees {
                callers.entry(callee).or_default().push(place);
            }
        }
    }
    while let Some((script_index, stop_index)) = waiting.pop() {
        program.scripts[script_index].stops[stop_index].may_wait = true;
        let script = ScriptId(script_index as u32);
        waiting.extend(callers.swap_remove(&script).unwrap_or_default());
    }
}

/// The scripts that a stop runs. `None` if it asks by itself, or could run any script.
fn callees(program: &Program, script_index: usize, stop: &Stop) -> Option<Vec<ScriptId>> {
    match &program.scripts[script_index].code[stop.pc as usize].op {
        Op::Call { script, .. } => Some(vec![*script]),
        Op::Fragment(fragment) => match fragment.node {
            Node::Constant(Value::Script(script)) => Some(vec![script]),
            _ => None,
        },
        Op::BeforeScene => Some(program.hooks(Hook::BeforeScene).to_vec()),
        _ => None,
    }
}
