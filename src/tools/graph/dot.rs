//! A graph in Graphviz's language.

use super::{Graph, Line, NodeId, Role};

pub(crate) fn dot(graph: &Graph) -> String {
    // A script is known by its name, so that the file can be read and edited.
    let name_of = |id @ (script, place): &NodeId| match place {
        None => quoted(&[&graph.nodes[id].name]),
        Some(pc) => quoted(&[&format!("{} {pc}", graph.nodes[&(*script, None)].name)]),
    };
    let mut lines = vec![
        "digraph story {".to_owned(),
        "  rankdir=LR".to_owned(),
        r#"  node [shape=box, style="rounded,filled", fontname=Georgia]"#.to_owned(),
        "  edge [fontname=Georgia, fontsize=10]".to_owned(),
    ];
    for (id, node) in &graph.nodes {
        let [fill, ink] = node.role.colours();
        let label = quoted(&[&node.name, &node.note]);
        let outlines = if node.role == Role::Ending { 2 } else { 1 };
        lines.push(format!(
            r#"  {} [label={label}, fillcolor="{fill}", fontcolor="{ink}", peripheries={outlines}]"#,
            name_of(id)
        ));
    }
    for ((from, to), edge) in &graph.edges {
        let style = match edge.line {
            Line::Goto => "solid",
            Line::Trigger => "dashed",
            Line::Call => "dotted",
        };
        let ways: Vec<String> = edge.ways.iter().map(|way| way.join(" ")).collect();
        let label = quoted(&Vec::from_iter(&ways));
        lines.push(format!(
            "  {} -> {} [label={label}, style={style}]",
            name_of(from),
            name_of(to)
        ));
    }
    lines.join("\n") + "\n}\n"
}

/// Some lines as one string. Graphviz gives a meaning to backslashes, and to what `&` begins.
fn quoted(lines: &[&String]) -> String {
    let escaped = lines.iter().filter(|line| !line.is_empty()).map(|line| {
        let line = line.replace(char::is_control, " ").replace('&', "&amp;");
        line.replace('\\', "\\\\").replace('"', "\\\"")
    });
    format!("\"{}\"", escaped.collect::<Vec<_>>().join("\\n"))
}
