//! `thorp graph`.

use std::path::PathBuf;

use super::guard::{Guard, Purpose};
use super::{Output, Stop, files};
use crate::tools::graph::{self, Graph};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Game folders or single files; a later folder is a mod
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The file to write; its name ends in .svg for a picture, or in .dot or .gv for Graphviz
    #[arg(long, value_name = "FILE", value_parser = graph_path)]
    out: PathBuf,
    /// Show this script with its responses and parts, and only what it leads to
    #[arg(long, value_name = "SCRIPT")]
    from: Option<String>,
    /// Follow only so many links, from that script or from those that start by themselves
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
}

pub(super) fn graph(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let game = files::load_game(&arguments.paths)?;
    let program = game.program();
    let from = arguments
        .from
        .as_deref()
        .map(|name| program.script_called(name));
    let from = from.transpose()?;
    let graph = Graph::of(&game, from, arguments.depth);
    let is_svg = arguments
        .out
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("svg"));
    let text = if is_svg {
        let title = match from {
            Some(script) => Some(program.script(script).name().to_owned()),
            None => program.settings.title_page.title.clone(),
        };
        graph::picture(
            &graph,
            &title.unwrap_or_else(|| files::name_of(&arguments.paths[0])),
        )
        .svg
    } else {
        graph::dot(&graph)
    };
    Ok(Guard::new(&arguments.paths, None).write(&arguments.out, Purpose::Report, text, output)?)
}

fn graph_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_graph = [".svg", ".dot", ".gv"]
        .iter()
        .any(|ending| text.to_lowercase().ends_with(ending));
    is_graph
        .then(|| text.into())
        .ok_or("the name must end in .svg, .dot or .gv")
}
