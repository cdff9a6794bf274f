//! `thorp graph`: a story's scripts, and the ways between them.

mod dot;
mod inside;
mod layout;
mod svg;

pub(crate) use dot::dot;
pub(crate) use svg::{Picture, picture};

use super::links::{self, Link, Manner, Turn};
use crate::base::{Map, ScriptId, ScriptKind, Set};
use crate::compile::{Hook, Origin, Pc, Program, Script};
use crate::engine::{Game, is_base_path};

/// An arrow stands for any number of lines, but names only this many.
const MOST_WAYS: usize = 3;

#[derive(Default)]
pub(crate) struct Graph {
    nodes: Map<NodeId, Node>,
    edges: Map<(NodeId, NodeId), Edge>,
}

/// A script, or a place inside the one that is shown in full.
type NodeId = (ScriptId, Option<Pc>);

struct Node {
    role: Role,
    name: String,
    /// When it comes: its condition, its hook or its label.
    note: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Role {
    Start,
    Hook,
    Deck,
    Action,
    /// A scene that the starting world names.
    Held,
    Scene,
    Ending,
    Status,
    Code,
    Response,
    Part,
}

struct Edge {
    line: Line,
    /// For each line of the script that it stands for, what must happen and how long it takes.
    ways: Set<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Line {
    Goto,
    Trigger,
    Call,
}

impl Role {
    /// Each with what the legend calls it, its fill and its ink.
    const LOOKS: [(Role, &str, &str, &str); 11] = [
        (Role::Start, "start", "#2f6456", "#ffffff"),
        (Role::Hook, "by the clock or an event", "#d3e5dc", "#1e4137"),
        (Role::Deck, "in the deck", "#f6dfa4", "#55400b"),
        (Role::Action, "action", "#cddfee", "#1f3f5a"),
        (Role::Held, "named in the world", "#dfe8c4", "#39451a"),
        (Role::Scene, "scene", "#ffffff", "#2b2520"),
        (Role::Ending, "ending", "#96402a", "#ffffff"),
        (Role::Status, "status page", "#e4dcec", "#43335a"),
        (Role::Code, "code", "#ebe6da", "#574f43"),
        (Role::Response, "response", "#fdf0e4", "#6b3418"),
        (Role::Part, "part", "#dedbd2", "#2b2520"),
    ];

    fn of(script: &Script) -> Role {
        match script.kind {
            ScriptKind::Ending => Role::Ending,
            ScriptKind::Action => Role::Action,
            ScriptKind::Status => Role::Status,
            _ if script.hooks.contains(&Hook::Start) || script.origin == Origin::File => {
                Role::Start
            }
            _ if script.hooks.iter().any(|hook| *hook != Hook::Host) => Role::Hook,
            _ if script.origin == Origin::Action => Role::Hook,
            ScriptKind::Code => Role::Code,
            _ if script.is_card() && !script.tags.contains(&"manual".into()) => Role::Deck,
            _ => Role::Scene,
        }
    }

    /// Its fill and its ink.
    fn colours(self) -> [&'static str; 2] {
        let (.., fill, ink) = Role::LOOKS[self as usize];
        [fill, ink]
    }
}

impl Graph {
    /// With `from`, what that script leads to, and its inside. `depth` counts links from there, or
    /// from whatever starts by itself.
    pub fn of(game: &Game, from: Option<ScriptId>, depth: Option<usize>) -> Graph {
        let program = game.program();
        let is_shown = |id: ScriptId| {
            let script = program.script(id);
            let is_aside = script.hooks.contains(&Hook::Test)
                || is_base_path(program.sources.path(script.span.file));
            !is_aside || Some(id) == from
        };
        let mut links = links::links(program);
        links.retain(|link| is_shown(link.from.0) && is_shown(link.to));
        let is_root = |id: &ScriptId| match (from, depth) {
            (Some(from), _) => *id == from,
            (None, Some(_)) => !matches!(
                Role::of(program.script(*id)),
                Role::Scene | Role::Code | Role::Ending
            ),
            // A `do` block that leads nowhere is no part of the story's shape.
            (None, None) => {
                program.script(*id).origin != Origin::Action
                    || links.iter().any(|link| link.from.0 == *id)
            }
        };
        let mut shown: Set<ScriptId> = program
            .script_ids()
            .filter(|&id| is_shown(id))
            .filter(is_root)
            .collect();
        for _ in 0..depth.unwrap_or(usize::MAX) {
            let onward = links
                .iter()
                .filter(|link| shown.contains(&link.from.0) && !shown.contains(&link.to));
            let onward: Vec<ScriptId> = onward.map(|link| link.to).collect();
            if onward.is_empty() {
                break;
            }
            shown.extend(onward);
        }
        links.retain(|link| shown.contains(&link.from.0) && shown.contains(&link.to));

        let mut graph = Graph::default();
        let named = links::named_in_world(game.starting_world());
        for id in shown {
            let mut node = script_node(program, id);
            if let Some(holder) = named.get(&id).filter(|_| node.role == Role::Scene) {
                node.role = Role::Held;
                node.note = format!("{holder} {}", node.note);
            }
            graph.nodes.insert((id, None), node);
        }
        for link in links.iter().filter(|link| Some(link.from.0) != from) {
            graph.add_link(program, (link.from.0, None), link);
        }
        if let Some(from) = from {
            inside::add(&mut graph, program, from, &links);
        }
        graph
    }

    fn add_link(&mut self, program: &Program, from: NodeId, link: &Link) {
        let script = program.script(link.from.0);
        let mut way = way_in_words(
            program,
            &links::way_between(script, from.1.unwrap_or(0), link.from.1),
        );
        let line = match link.manner {
            Manner::Goto => Line::Goto,
            Manner::Trigger(_) => Line::Trigger,
            Manner::Call | Manner::Watch | Manner::Mention => Line::Call,
        };
        // The line's look says the first word.
        let manner = links::manner_in_words(program, link);
        let rest = ["goto", "trigger", "call"]
            .iter()
            .find_map(|word| manner.strip_prefix(word));
        way.extend(Some(rest.unwrap_or(&manner).trim().to_owned()).filter(|rest| !rest.is_empty()));
        self.add_edge((from, (link.to, None)), line, way);
    }

    fn add_edge(&mut self, ends: (NodeId, NodeId), line: Line, way: Vec<String>) {
        let edge = self.edges.entry(ends).or_insert(Edge {
            line,
            ways: Set::default(),
        });
        edge.line = edge.line.min(line);
        edge.ways.insert(way);
    }
}

impl Edge {
    /// The lines of its label.
    fn label(&self) -> Vec<String> {
        // One way that is always open makes the others beside the point.
        if self.ways.iter().any(Vec::is_empty) {
            return Vec::new();
        }
        let mut lines = Vec::new();
        for (position, way) in self.ways.iter().take(MOST_WAYS).enumerate() {
            let first = lines.len();
            lines.extend(way.iter().cloned());
            if position > 0 {
                lines[first].insert_str(0, "or ");
            }
        }
        let more = self.ways.len().saturating_sub(MOST_WAYS);
        lines.extend((more > 0).then(|| format!("or {more} more")));
        lines
    }
}

fn script_node(program: &Program, id: ScriptId) -> Node {
    let script = program.script(id);
    let hooks = Hook::ALL
        .iter()
        .filter(|(hook, ..)| script.hooks.contains(hook));
    let mut notes: Vec<String> = hooks.map(|(_, tag, _)| format!("@{tag}")).collect();
    notes.extend(
        script
            .offer
            .label
            .iter()
            .map(|label| links::prose_in_brief(program, label)),
    );
    let condition = script
        .condition
        .iter()
        .map(|condition| links::code(program, condition.span));
    notes.extend(
        condition
            .filter(|code| code != "true")
            .map(|code| format!("[{code}]")),
    );
    Node {
        role: Role::of(script),
        name: script.name().to_owned(),
        note: notes.join(" "),
    }
}

/// The last of a row of guards that must fail stands for them all, and none is needed beside
/// something that must happen.
fn way_in_words(program: &Program, turns: &[(Pc, Turn)]) -> Vec<String> {
    let is_failing = |turn: &Turn| matches!(turn, Turn::Test(_, false));
    let mut words = Vec::new();
    for (position, (_, turn)) in turns.iter().enumerate() {
        let is_last = position + 1 == turns.len();
        let follows_another = position > 0 && is_failing(&turns[position - 1].1);
        match is_failing(turn) {
            true if !is_last => {}
            true if follows_another => words.push("otherwise".to_owned()),
            _ => words.push(links::turn_in_words(program, turn)),
        }
    }
    words
}
