//! Cuts a graph into groups that can be read, and has dagre lay out each.
//!
//! Drawn as one, a story is a tangle: most scenes stand alone, and a few functions are called from
//! everywhere. So each group of linked scripts is a panel, the lone ones stand in rows, and the
//! common functions have no arrows.

use dagre::graph::GraphOptions;
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use unicode_width::UnicodeWidthStr;

use super::{Graph, Line, NodeId, Role};
use crate::base::{Map, Set, with_stack_of};

/// With more scripts than this, the functions that lead to no scene have no arrows.
const MOST_WITH_FUNCTIONS: usize = 30;
/// A larger group is cut up, since nobody could follow its lines, and laying it out takes long.
const LARGEST_GROUP: usize = 70;
const MOST_EDGES: usize = 140;
pub(super) const NAME_SIZE: f64 = 14.0;
pub(super) const NOTE_SIZE: f64 = 10.5;
pub(super) const LINE_HEIGHT: f64 = 1.3;
/// A generous guess for Georgia, in ems.
const LETTER_WIDTH: f64 = 0.54;
const ELSEWHERE: &str = "drawn elsewhere";
const NOTE_LETTERS: usize = 30;
const MOST_NOTE_LINES: usize = 3;

#[derive(Default)]
pub(super) struct Panel {
    pub size: [f64; 2],
    pub boxes: Vec<Block>,
    pub arrows: Vec<Arrow>,
}

pub(super) struct Block {
    pub id: NodeId,
    pub middle: [f64; 2],
    pub size: [f64; 2],
    pub name: Vec<String>,
    pub note: Vec<String>,
    /// Whether it only points to a script that is drawn in another panel.
    pub is_elsewhere: bool,
}

pub(super) struct Arrow {
    pub line: Line,
    pub points: Vec<[f64; 2]>,
    pub label: Vec<String>,
    pub label_at: [f64; 2],
}

pub(super) struct Arrangement {
    pub panels: Vec<Panel>,
    /// The scripts with no arrow, under their headings.
    pub rows: Vec<(&'static str, Vec<Block>)>,
}

type Ends = (NodeId, NodeId);

pub(super) fn arrange(graph: &Graph) -> Arrangement {
    let functions = functions(graph);
    let is_drawn = |(ends, _): &(&Ends, &super::Edge)| !functions.contains_key(&ends.1);
    let edges: Vec<Ends> = graph
        .edges
        .iter()
        .filter(is_drawn)
        .map(|(ends, _)| *ends)
        .collect();

    let mut neighbours = Map::<NodeId, Vec<NodeId>>::default();
    for &(from, to) in &edges {
        neighbours.entry(from).or_default().push(to);
        neighbours.entry(to).or_default().push(from);
    }
    let mut in_order: Vec<NodeId> = graph.nodes.keys().copied().collect();
    in_order.sort_by_key(|id| graph.nodes[id].role);
    let mut placed = Set::default();
    let mut panels = Vec::new();
    let mut rows = Map::<&str, Vec<Block>>::default();
    for id in in_order {
        if !neighbours.contains_key(&id) {
            let callers = functions.get(&id).map(|callers| called_by(callers));
            let heading = match callers {
                Some(_) => "Functions that lead to no scene",
                None => heading_of(graph.nodes[&id].role),
            };
            rows.entry(heading)
                .or_default()
                .push(block(graph, id, callers.as_deref()));
        } else if !placed.contains(&id) {
            for part in group_around(id, &neighbours, &mut placed).chunks(LARGEST_GROUP) {
                let own: Vec<Ends> = edges
                    .iter()
                    .copied()
                    .filter(|(from, _)| part.contains(from))
                    .collect();
                let mut members = part;
                for edges in own
                    .chunks(MOST_EDGES)
                    .chain(own.is_empty().then_some(&[][..]))
                {
                    panels.push(lay_out(graph, std::mem::take(&mut members), edges));
                }
            }
        }
    }
    Arrangement {
        panels,
        rows: rows.into_iter().collect(),
    }
}

/// The code scripts from which no link leads to a scene, each with the names of those that run it.
fn functions(graph: &Graph) -> Map<NodeId, Vec<&str>> {
    let mut functions = Map::<NodeId, Vec<&str>>::default();
    for (from, to) in graph
        .edges
        .keys()
        .filter(|_| graph.nodes.len() > MOST_WITH_FUNCTIONS)
    {
        if graph.nodes[to].role == Role::Code {
            functions
                .entry(*to)
                .or_default()
                .push(&graph.nodes[from].name);
        }
    }
    loop {
        let leads_on =
            |(from, to): &&Ends| functions.contains_key(from) && !functions.contains_key(to);
        let leading: Vec<NodeId> = graph
            .edges
            .keys()
            .filter(leads_on)
            .map(|(from, _)| *from)
            .collect();
        if leading.is_empty() {
            return functions;
        }
        functions.retain(|id, _| !leading.contains(id));
    }
}

fn called_by(callers: &[&str]) -> String {
    match callers.len() {
        ..=2 => format!("from {}", callers.join(" and ")),
        count => format!("from {count} scripts"),
    }
}

fn heading_of(role: Role) -> &'static str {
    match role {
        Role::Start | Role::Hook => "Hooks that lead to no other script",
        Role::Deck => "In the deck, and complete in themselves",
        Role::Action => "Actions that are complete in themselves",
        Role::Held => "Named in the world, and complete in themselves",
        Role::Ending => "Endings that no script leads to",
        Role::Status => "Status pages",
        _ => "No script leads to these",
    }
}

/// All that is linked to a node, the nearest first.
fn group_around(
    first: NodeId,
    neighbours: &Map<NodeId, Vec<NodeId>>,
    placed: &mut Set<NodeId>,
) -> Vec<NodeId> {
    let mut group = vec![first];
    placed.insert(first);
    let mut next = 0;
    while let Some(id) = group.get(next).copied() {
        next += 1;
        group.extend(
            neighbours[&id]
                .iter()
                .filter(|&&other| placed.insert(other)),
        );
    }
    group
}

fn lay_out(graph: &Graph, members: &[NodeId], edges: &[Ends]) -> Panel {
    let mut blocks = Map::default();
    for &id in members
        .iter()
        .chain(edges.iter().flat_map(|(from, to)| [from, to]))
    {
        blocks
            .entry(id)
            .or_insert_with(|| block(graph, id, (!members.contains(&id)).then_some(ELSEWHERE)));
    }
    // Dagre breaks a circle by going round it from the first node, which should be a start.
    blocks.sort_by_cached_key(|id, _| graph.nodes[id].role);
    let key = |id: &NodeId| blocks.get_index_of(id).unwrap_or_default().to_string();
    let mut drawing = dagre::graph::Graph::with_options(GraphOptions {
        directed: true,
        multigraph: true,
        compound: true,
    });
    for (id, block) in &blocks {
        let [width, height] = block.size;
        drawing.set_node(
            key(id),
            Some(NodeLabel {
                width,
                height,
                ..NodeLabel::default()
            }),
        );
    }
    let labels: Vec<Vec<String>> = edges
        .iter()
        .map(|ends| {
            graph.edges[ends]
                .label()
                .iter()
                .flat_map(|line| wrapped(line, NOTE_LETTERS, 2))
                .collect()
        })
        .collect();
    for ((from, to), label) in edges.iter().zip(&labels) {
        let [width, height] = size_of(label, NOTE_SIZE);
        let label = EdgeLabel {
            width,
            height,
            labelpos: LabelPos::Center,
            ..EdgeLabel::default()
        };
        drawing.set_edge(key(from), key(to), Some(label), None);
    }
    let options = LayoutOptions {
        rankdir: RankDir::LR,
        nodesep: 14.0,
        edgesep: 14.0,
        ranksep: 72.0,
        ..LayoutOptions::default()
    };
    with_stack_of(8 << 20, || dagre::layout(&mut drawing, Some(options)));

    let mut panel = Panel::default();
    for (ends @ (from, to), label) in edges.iter().zip(labels) {
        let Some(edge) = drawing.edge(&key(from), &key(to), None) else {
            continue;
        };
        let arrow = Arrow {
            line: graph.edges[ends].line,
            points: edge.points.iter().map(|point| [point.x, point.y]).collect(),
            label_at: [edge.x, edge.y].map(Option::unwrap_or_default),
            label,
        };
        arrow
            .points
            .iter()
            .for_each(|&point| panel.cover(point, [0.0; 2]));
        panel.cover(arrow.label_at, size_of(&arrow.label, NOTE_SIZE));
        panel.arrows.push(arrow);
    }
    for (position, mut block) in blocks.into_values().enumerate() {
        if let Some(node) = drawing.node(&position.to_string()) {
            block.middle = [node.x, node.y].map(Option::unwrap_or_default);
        }
        panel.cover(block.middle, block.size);
        panel.boxes.push(block);
    }
    panel
}

impl Panel {
    fn cover(&mut self, middle: [f64; 2], size: [f64; 2]) {
        self.size = [0, 1].map(|axis| self.size[axis].max(middle[axis] + size[axis] / 2.0));
    }
}

fn block(graph: &Graph, id: NodeId, other_note: Option<&str>) -> Block {
    let node = &graph.nodes[&id];
    let name = wrapped(&node.name, NOTE_LETTERS, MOST_NOTE_LINES);
    let note = other_note.unwrap_or(&node.note);
    let note = wrapped(note, NOTE_LETTERS, MOST_NOTE_LINES);
    let [name_size, note_size] = [size_of(&name, NAME_SIZE), size_of(&note, NOTE_SIZE)];
    Block {
        id,
        middle: [0.0; 2],
        size: [
            name_size[0].max(note_size[0]) + 26.0,
            name_size[1] + note_size[1] + 16.0,
        ],
        name,
        note,
        is_elsewhere: other_note == Some(ELSEWHERE),
    }
}

fn wrapped(text: &str, letters: usize, most_lines: usize) -> Vec<String> {
    let lines = textwrap::wrap(text, letters)
        .into_iter()
        .filter(|line| !line.is_empty());
    let mut lines: Vec<String> = lines.map(String::from).collect();
    if lines.len() > most_lines {
        lines.truncate(most_lines);
        lines[most_lines - 1].push('…');
    }
    lines
}

pub(super) fn size_of(lines: &[String], font_size: f64) -> [f64; 2] {
    let letters = lines
        .iter()
        .map(|line| line.width())
        .max()
        .unwrap_or_default();
    [
        letters as f64 * LETTER_WIDTH,
        lines.len() as f64 * LINE_HEIGHT,
    ]
    .map(|ems| ems * font_size)
}
