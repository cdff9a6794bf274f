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
    /// Write or update locale/L.po; without it, every PO file there, or else a template. A
    /// template that is there is always updated
    #[arg(long, value_name = "L", value_parser = language)]
    language: Option<String>,
    /// Print the bare prose for a spell checker, and write nothing
    #[arg(long)]
    plain: bool,
    /// Print how many words each file and each speaker has, and write no PO file
    #[arg(long, conflicts_with_all = ["language", "plain"])]
    count: bool,
    /// Write each line as a row for a spreadsheet, and no PO file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["language", "plain"])]
    csv: Option<PathBuf>,
    /// Put an @line_ id on each `say` line that has none, and write no PO file
    #[arg(long, conflicts_with_all = ["language", "plain"])]
    add_ids: bool,
}

pub(super) fn strings(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let found = files::read_game(&arguments.paths)?;
    let game = Game::load(found.iter().map(|(_, file)| file.clone()))?;
    if arguments.plain {
        return output.print(&strings::plain(&game, arguments.language.as_deref())?);
    }
    if arguments.add_ids || arguments.count || arguments.csv.is_some() {
        return for_actors(arguments, found, game, output);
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
    if let Some(code) = arguments.language.as_ref().filter(|_| targets.is_empty()) {
        targets.push((home.join(format!("locale/{code}.po")), code.clone(), None));
    }
    // Weblate and msgmerge would bring old lines back from a stale template.
    let template = home.join("locale").join("template.pot");
    if targets.is_empty() || template.is_file() {
        targets.push((template, String::new(), None));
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
            None if !language.is_empty() => Purpose::Addition,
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

/// Ids come first, so that a sheet which is made along with them has them.
fn for_actors(
    arguments: &Arguments,
    found: Vec<(PathBuf, File)>,
    mut game: Game,
    output: &mut Output,
) -> Result<(), Stop> {
    let mut guard = Guard::new(&arguments.paths, None);
    if let Some(path) = &arguments.csv {
        guard.check(path, Purpose::Report)?;
    }
    if arguments.add_ids {
        game = add_ids(found, &game, &mut guard, output)?;
    }
    if let Some(path) = &arguments.csv {
        let (sheet, lines) = strings::sheet(&game)?;
        guard.write(path, Purpose::Report, sheet, output)?;
        let lines = counted(lines, "line");
        output.note(&format!("Wrote {}: {lines}.", path.display()));
    }
    if arguments.count {
        output.print(&strings::count(&game))?;
    }
    Ok(())
}

/// Changes no file unless all can be written and the game would still load.
fn add_ids(
    found: Vec<(PathBuf, File)>,
    game: &Game,
    guard: &mut Guard,
    output: &mut Output,
) -> Result<Game, Stop> {
    let (paths, mut files): (Vec<PathBuf>, Vec<File>) = found.into_iter().unzip();
    let all_tagged = strings::add_ids(game, &files, rand::random());
    if all_tagged.is_empty() {
        output.note("No `say` line lacks an id.");
        return Ok(game.clone());
    }
    for tagged in &all_tagged {
        guard.check(&paths[tagged.position], Purpose::Rewrite)?;
        files[tagged.position].bytes.clone_from(&tagged.bytes);
    }
    let game = Game::load(files)?;
    for tagged in all_tagged {
        let path = &paths[tagged.position];
        guard.write(path, Purpose::Rewrite, tagged.bytes, output)?;
        let ids = counted(tagged.ids, "id");
        output.note(&format!("Added {ids} to {}.", path.display()));
    }
    Ok(game)
}

pub(super) fn language(code: &str) -> Result<String, &'static str> {
    let is_code = code
        .split(['-', '_', '@'])
        .all(|part| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric()));
    is_code
        .then(|| code.to_owned())
        .ok_or("write a language's code, such as es, pt_BR or sr@latin")
}
