//! `thorp map`.

use std::path::PathBuf;

use resvg::{tiny_skia, usvg};

use super::opening::Opening;
use super::output::Output;
use super::{Stop, saving};
use crate::base::{Event, Outcome, fault};
use crate::engine::{Command, Options};
use crate::map::{View, draw};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    opening: Opening,
    /// The picture to write; its name ends in .png or .svg
    #[arg(long, value_name = "FILE", value_parser = picture_path)]
    out: PathBuf,
    /// Show every zone, tinted and named, whatever has been explored
    #[arg(long)]
    zones: bool,
}

pub(super) fn map(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let game = arguments.opening.game()?;
    // The same command is to give the same picture, so a new world does not get a random seed.
    let mut play = arguments.opening.open_as_it_is(&game, Options::default())?;
    // A new world is shown as its @start scripts leave it, or as it stands at their first question.
    let events = if play.was_saved().0 { Vec::new() } else { play.send(Command::Resume)? };
    for event in events.iter().filter(|event| matches!(event, Event::Error(_) | Event::Warning(_))) {
        output.event(event)?;
    }
    if events.iter().any(|event| matches!(event, Event::Error(_))) {
        return Err(Stop::Failed);
    }
    let svg = play
        .inspect(|machine| draw(machine, game.pictures(), if arguments.zones { View::Zones } else { View::Known }))?;
    let is_svg = arguments.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    Ok(saving::write_whole(&arguments.out, &if is_svg { svg.into_bytes() } else { png(&svg)? })?)
}

fn picture_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_picture = [".png", ".svg"].iter().any(|ending| text.to_lowercase().ends_with(ending));
    is_picture.then(|| text.into()).ok_or("the name must end in .png or .svg")
}

fn png(svg: &str) -> Outcome<Vec<u8>> {
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default())
        .map_err(|error| fault!("the map cannot be drawn: {error}"))?;
    let size = tree.size().to_int_size();
    let mut pixmap =
        tiny_skia::Pixmap::new(size.width(), size.height()).ok_or_else(|| fault!("the map has no size"))?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixmap.as_mut());
    pixmap.encode_png().map_err(|error| fault!("the map cannot be written as PNG: {error}"))
}
