//! `thorp strings`.

use std::path::{Path, PathBuf};

use super::guard::{Guard, Purpose};
use super::output::Output;
use super::writing::in_the_style_of;
use super::{Stop, files};
use crate::base::{counted, fault};
use crate::engine::{File, Game, Role, plain_code};
use crate::tools::strings::{self, Target};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Game folders or single files; the last one gets the PO files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write or update locale/L.po; without it, every PO file there, or else a template
    #[arg(long, value_name = "L", value_parser = language)]
    language: Option<String>,
    /// Print the bare prose for a spell checker, and write nothing
    #[arg(long)]
    plain: bool,
}

pub(super) fn strings(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let found = files::read_game(&arguments.paths)?;
    let game = Game::load(found.iter().map(|(_, file)| file.clone()))?;
    if arguments.plain {
        return output.print(&strings::plain(&game, arguments.language.as_deref())?);
    }
    let homes: Vec<&Path> = arguments
        .paths
        .iter()
        .map(|path| files::home(path))
        .collect();
    let home = homes.last().copied().unwrap_or(Path::new(""));
    let is_wanted = |(path, file): &&(PathBuf, File)| {
        file.role() == Some(Role::Locale)
            && path.parent().and_then(Path::parent) == Some(home)
            && arguments
                .language
                .as_ref()
                .is_none_or(|code| plain_code(code) == file.language())
    };
    let mut targets: Vec<_> = found
        .iter()
        .filter(is_wanted)
        .map(|(path, file)| (path.clone(), file.language(), Some(file)))
        .collect();
    if targets.is_empty() {
        let name = arguments
            .language
            .as_ref()
            .map_or("template.pot".to_owned(), |code| format!("{code}.po"));
        targets.push((
            home.join("locale").join(name),
            arguments.language.clone().unwrap_or_default(),
            None,
        ));
    }
    let folders: Vec<String> = homes
        .iter()
        .map(|home| home.display().to_string())
        .collect();
    let project = home
        .join(".")
        .canonicalize()
        .ok()
        .and_then(|home| Some(home.file_name()?.to_string_lossy().into_owned()));
    let mut guard = Guard::new(&arguments.paths, None);
    for (path, language, old) in targets {
        let target = Target {
            language: &language,
            project: project.as_deref().unwrap_or("game"),
            old,
            folders: &folders,
        };
        let updated = strings::update(&game, &target)?;
        let folder = path.parent().unwrap_or(home);
        if old.is_none() && (folder.is_symlink() || path.is_symlink()) {
            return Err(
                fault!("{} is behind a link, so nothing was written", path.display();
                "a game cannot link to anything outside; make `locale` a folder of its own")
                .into(),
            );
        }
        let purpose = match old {
            Some(_) => Purpose::Rewrite,
            None if arguments.language.is_some() => Purpose::Addition,
            // The game does not load a template, and nobody edits one.
            None => Purpose::Report,
        };
        guard.make_room(&path, purpose)?;
        // gettext refuses a byte-order mark.
        let original = old
            .map(|old| String::from_utf8_lossy(&old.bytes))
            .unwrap_or_default();
        let text = in_the_style_of(original.trim_start_matches('\u{feff}'), &updated.text);
        guard.write(&path, purpose, text, output)?;
        output.note(&format!(
            "Wrote {}: {}, {} untranslated, {} fuzzy.",
            path.display(),
            counted(updated.lines, "line"),
            updated.untranslated,
            updated.fuzzy
        ));
    }
    Ok(())
}

pub(super) fn language(code: &str) -> Result<String, &'static str> {
    let is_code = code
        .split(['-', '_'])
        .all(|part| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric()));
    is_code
        .then(|| code.to_owned())
        .ok_or("write a language's code, such as es or pt_BR")
}
