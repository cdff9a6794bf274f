//! `thorp export`.

mod page;

use std::path::{Path, PathBuf};

use super::guard::{Guard, Purpose, pictures_named_in, real_path};
use super::{Output, Stop, files, shell_words};
use crate::base::{Map, Outcome, bail, counted, fault, fold};
use crate::engine::{File, Game, Role};
use crate::tools::opener;
use crate::tools::{lints, packing};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Game folders or single files; a later folder is a mod
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The page to write; a name with no .html is a folder, with index.html and the assets as files
    #[arg(long, value_name = "FILE|DIR")]
    out: PathBuf,
}

pub(super) fn export(
    Arguments { paths, out }: &Arguments,
    output: &mut Output,
) -> Result<(), Stop> {
    let found = files::read_game(paths)?;
    let all_files: Vec<File> = found.iter().map(|(_, file)| file.clone()).collect();
    let game = Game::load(all_files.clone())?;
    let warnings = lints::warnings_or_errors(lints::warnings(&game))?;

    let mut map_pictures = Vec::new();
    for (path, file) in &found {
        if file.role() == Some(Role::World) {
            map_pictures.extend(pictures_named_in(path));
        }
    }
    let published = packing::files_to_publish(&game, &all_files, &map_pictures)?;
    if let Err(error) = Game::load(published.clone()) {
        output.note("Tests are not published, and this game does not load without them.");
        return Err(error.into());
    }

    let assets = assets_of(&game)?;
    let is_one_file = is_page(out);
    let contents = page::Contents {
        game: &game,
        untitled: files::name_of(&paths[0]),
        files: &published,
        assets: &assets,
        is_one_file,
    };
    let html = page::html(&contents).map_err(|error| fault!("cannot pack the game: {error}"))?;
    let mut outputs = Vec::new();
    if !is_one_file {
        for (asset, bytes) in assets.iter().filter(|(asset, _)| page::is_linked(asset)) {
            outputs.push((out.join("assets").join(&asset.name), &**bytes));
        }
    }
    let page = if is_one_file {
        out.clone()
    } else {
        out.join("index.html")
    };
    outputs.push((page.clone(), html.as_bytes()));

    if !is_one_file {
        check_apart(out, paths)?;
    }
    let mut guard = Guard::new(paths, None);
    for (path, _) in &outputs {
        guard.make_room(path, Purpose::Report)?;
    }
    for (path, bytes) in &outputs {
        guard.write(path, Purpose::Report, bytes, output)?;
    }

    let bytes: usize = outputs.iter().map(|(_, bytes)| bytes.len()).sum();
    let megabytes = bytes as f64 / 1e6;
    output.note(&format!(
        "Wrote {} ({megabytes:.1} MB). Open it in a browser.",
        page.display()
    ));
    if game.program().settings.title_page.title.is_none() {
        output.note(
            "The game has no title, so its players' saves stay with the page's address. Give it \
             one under [game] in thorp.toml.",
        );
    }
    if let Some(advice) = opener::advice(&game) {
        output.note(&advice);
    }
    if !warnings.is_empty() {
        let typed: Vec<_> = paths.iter().map(|path| shell_words::path(path)).collect();
        let warnings = counted(warnings.len(), "warning");
        output.note(&format!(
            "It has {warnings}; see `thorp check {}`.",
            typed.join(" ")
        ));
    }
    Ok(())
}

/// The folder's `assets` must not be the game's, nor lie among them.
fn check_apart(out: &Path, paths: &[PathBuf]) -> Outcome {
    let real_assets = |folder: &Path| real_path(&folder.join("assets")).ok();
    let mut own = paths.iter().filter_map(|path| real_assets(path));
    if real_assets(out).is_some_and(|written| own.any(|own| written.starts_with(own))) {
        bail!(
            "{} would be written among the game's own assets", out.display();
            "name a folder outside the game's"
        );
    }
    Ok(())
}

fn is_page(out: &Path) -> bool {
    let ending = out.extension().unwrap_or_default();
    ending.eq_ignore_ascii_case("html") || ending.eq_ignore_ascii_case("htm")
}

/// A mod's file takes the place of the game's.
fn assets_of(game: &Game) -> Outcome<Vec<page::ReadAsset<'_>>> {
    let mut by_name = Map::default();
    for asset in game.assets().in_order() {
        let name = fold(&asset.name);
        if asset.media_type != "text/css" || name == page::THEME {
            by_name.shift_remove(&name);
            by_name.insert(name, asset);
        }
    }
    let assets = by_name.into_values();
    assets.map(|asset| Ok((asset, asset.bytes()?))).collect()
}
