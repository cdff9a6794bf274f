//! The builder's `write`.

use std::path::{Path, PathBuf};

use similar::{Algorithm, DiffTag};
use toml_edit::DocumentMut;

use super::guard::{Guard, Purpose};
use super::{Output, Stop, files};
use crate::base::toml_input::straighten;
use crate::base::{Outcome, fault, series};
use crate::engine::{File, Game, Role};
use crate::tools::builder;
use crate::tools::shell::Shell;

/// Changes no file unless the game would still load. Returns what to tell the builder.
pub(super) fn write(
    shell: &mut Shell,
    paths: &[PathBuf],
    output: &mut Output,
) -> Result<String, Stop> {
    let Some(builder) = shell
        .builder
        .as_mut()
        .filter(|builder| !builder.unwritten().is_empty())
    else {
        return Ok("There is nothing to write.".to_owned());
    };
    let edits = builder.unwritten();
    let mut game = files::read_game(paths)?;
    let mut worlds: Vec<&mut (PathBuf, File)> = game
        .iter_mut()
        .filter(|(_, file)| file.role() == Some(Role::World))
        .collect();
    if worlds.is_empty() {
        return Err(fault!(
            "this game has no starting world to write to";
            "put a world.toml in the game's folder, and name that folder"
        )
        .into());
    }
    let mut documents = worlds
        .iter()
        .map(|(path, file)| document(path, &file.bytes))
        .collect::<Outcome<Vec<_>>>()?;
    let before: Vec<String> = documents.iter().map(DocumentMut::to_string).collect();
    let missing = builder::apply(&mut documents, &edits);
    let mut changed = Vec::new();
    for (((path, file), text), _) in worlds
        .iter_mut()
        .map(|world| &mut **world)
        .zip(documents.iter().map(DocumentMut::to_string))
        .zip(before)
        .filter(|((_, text), before)| text != before)
    {
        let text = as_typed(&String::from_utf8_lossy(&file.bytes), &text);
        file.bytes = text.clone().into();
        changed.push((path.clone(), text));
    }
    Game::load(game.into_iter().map(|(_, file)| file))?;
    let mut guard = Guard::new(paths, None);
    for (path, _) in &changed {
        guard.check(path, Purpose::Rewrite)?;
    }
    for (path, text) in &changed {
        guard.write(path, Purpose::Rewrite, text, output)?;
    }
    builder.mark_written();
    let mut reply = match changed.is_empty() {
        true => "No file needed changing.".to_owned(),
        false => format!(
            "Wrote the changes to {}.",
            series(
                changed.iter().map(|(path, _)| path.display().to_string()),
                "and"
            )
        ),
    };
    if !missing.is_empty() {
        reply += &format!(
            "\nLeft out, because the starting world's files do not list them where they are: {}.",
            series(missing, "and")
        );
    }
    Ok(reply)
}

/// The text of an edited `document`, with each line that the edit left alone as its writer typed
/// it.
pub(super) fn as_typed(original: &str, edited: &str) -> String {
    let typed = original
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n");
    let straightened = straighten(typed.clone());
    // Straightening keeps each line in its place.
    let typed: Vec<&str> = typed.lines().collect();
    let before: Vec<&str> = straightened.lines().collect();
    let after: Vec<&str> = edited.lines().collect();
    let mut text = String::new();
    for stretch in similar::capture_diff_slices(Algorithm::Myers, &before, &after) {
        let kept = typed
            .get(stretch.old_range())
            .filter(|_| stretch.tag() == DiffTag::Equal);
        for line in kept.unwrap_or(&after[stretch.new_range()]) {
            text.extend([line, "\n"]);
        }
    }
    if !edited.ends_with('\n') {
        text.pop();
    }
    in_the_style_of(original, &text)
}

/// `toml_edit` drops a byte-order mark and writes plain line ends.
pub(super) fn in_the_style_of(original: &str, text: &str) -> String {
    let mark = if original.starts_with('\u{feff}') {
        "\u{feff}"
    } else {
        ""
    };
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    format!(
        "{mark}{}",
        if original.contains("\r\n") {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    )
}

/// A TOML file, with its comments and layout.
pub(super) fn document(path: &Path, bytes: &[u8]) -> Outcome<DocumentMut> {
    let text = std::str::from_utf8(bytes)
        .map_err(|error| fault!("{} is not UTF-8 text: {error}", path.display()))?;
    let parsed = straighten(text.trim_start_matches('\u{feff}').to_owned()).parse::<DocumentMut>();
    parsed.map_err(|error| fault!("{} is not valid TOML: {}", path.display(), error.message()))
}
