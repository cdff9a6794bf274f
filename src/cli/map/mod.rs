//! `thorp map`.

mod fonts;

use std::path::PathBuf;

use resvg::{tiny_skia, usvg};

use super::Stop;
use super::guard::Purpose;
use super::opening::Opening;
use super::output::Output;
use crate::base::{Event, Outcome, Sources, excerpt, fault};
use crate::map::{View, draw};
use fonts::Fonts;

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
    let mut play = arguments.opening.open_to_look_at(&game, output)?;
    let view = if arguments.zones {
        View::Zones
    } else {
        View::Known
    };
    let fonts = Fonts::of_game(&arguments.opening.paths)?;
    let lettering = |words: &str, rank| fonts.outlines(words, rank);
    let svg =
        play.inspect_for_reader(|machine| draw(machine, game.pictures(), view, &lettering))?;
    let missing = fonts.missing_letters();
    if !missing.is_empty() {
        let fault = fault!(
            "no font has the letters \"{}\", so they are drawn as boxes", excerpt(&missing);
            "put a .ttf or .otf font that has them in the game's folder"
        );
        let warning = fault.warning("missing-asset").report(&Sources::default());
        output.event(&Event::Warning(warning.into()))?;
    }
    let is_svg = arguments
        .out
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    let picture = if is_svg { svg.into_bytes() } else { png(&svg)? };
    Ok(arguments
        .opening
        .guard()
        .write(&arguments.out, Purpose::Map, picture, output)?)
}

fn picture_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_picture = [".png", ".svg"]
        .iter()
        .any(|ending| text.to_lowercase().ends_with(ending));
    is_picture
        .then(|| text.into())
        .ok_or("the name must end in .png or .svg")
}

fn png(svg: &str) -> Outcome<Vec<u8>> {
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default())
        .map_err(|error| fault!("the map cannot be drawn: {error}"))?;
    let size = tree.size().to_int_size();
    let mut pixmap = tiny_skia::Pixmap::new(size.width(), size.height())
        .ok_or_else(|| fault!("the map has no size"))?;
    resvg::render(
        &tree,
        tiny_skia::Transform::identity(),
        &mut pixmap.as_mut(),
    );
    pixmap
        .encode_png()
        .map_err(|error| fault!("the map cannot be written as PNG: {error}"))
}
