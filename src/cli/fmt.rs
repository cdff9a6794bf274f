//! `thorp fmt`.

use std::path::{Path, PathBuf};

use super::guard::{Guard, Purpose};
use super::{Output, Stop, files};
use crate::base::{Ignored, Limit, Limits, Map, Outcome, Set, counted};
use crate::engine::{File, Game, Role};
use crate::tools::format::format;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Folders or single files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing: name the files that would change, and end with status 1 if there are any
    #[arg(long)]
    check: bool,
}

/// A script or a catalogue, and the limits of its game.
struct Source {
    path: PathBuf,
    limits: Limits,
}

/// What the `thorp.toml` of each folder says, if it has one. A path may hold several games, or only
/// a part of one.
#[derive(Default)]
struct Games(Map<PathBuf, Option<(Ignored, Limits)>>);

pub(super) fn fmt(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let sources = find_sources(&arguments.paths)?;
    let mut changed = 0;
    let mut failed = 0;
    for source in &sources {
        match format_file(source, arguments, output) {
            Ok(has_changed) => changed += usize::from(has_changed),
            Err(Stop::Refused(error)) => {
                output.refusal(&error);
                output.note(&format!("{} is left as it was.", source.path.display()));
                failed += 1;
            }
            // Whoever stops reading the names must still get the verdict.
            Err(Stop::PipeClosed) => return Err(Stop::Failed),
            Err(stop) => return Err(stop),
        }
    }
    let all = counted(sources.len(), "file");
    if changed > 0 && arguments.check {
        output.note(&format!("`thorp fmt` would change {changed} of {all}."));
    } else if changed == 0 && failed == 0 {
        output.note(&format!("Checked {all}: nothing to change."));
    }
    if failed > 0 || (changed > 0 && arguments.check) {
        return Err(Stop::Failed);
    }
    Ok(())
}

/// Returns whether it was in need of it.
fn format_file(source: &Source, arguments: &Arguments, output: &mut Output) -> Result<bool, Stop> {
    let Source { path, limits } = source;
    let bytes = files::read(path, limits[Limit::SourceBytes])?;
    let file = File::new(path.display().to_string(), bytes);
    let formatted = format(&file, limits)?;
    if formatted == file.bytes {
        return Ok(false);
    }
    if arguments.check {
        output.print(&format!("{}\n", path.display()))?;
    } else {
        Guard::new(&arguments.paths, None).write(path, Purpose::Rewrite, formatted, output)?;
        output.note(&format!("Formatted {}.", path.display()));
    }
    Ok(true)
}

fn find_sources(paths: &[PathBuf]) -> Outcome<Vec<Source>> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut games = Games::default();
    let mut seen = Set::default();
    let mut sources = Vec::new();
    for named in paths {
        for path in files::list_game(std::slice::from_ref(named))? {
            let role = Role::of(&path.to_string_lossy());
            if matches!(role, Some(Role::Script | Role::Catalogue))
                && let Some(limits) = games.limits_unless_ignored(&real(&path), &real(named))
                && seen.insert(real(&path))
            {
                sources.push(Source { path, limits });
            }
        }
    }
    Ok(sources)
}

impl Games {
    /// What has been named on the command line is never ignored.
    fn limits_unless_ignored(&mut self, file: &Path, named: &Path) -> Option<Limits> {
        for folder in file.ancestors().skip(1) {
            let game = self.0.entry(folder.to_owned()).or_insert_with(|| {
                let settings = files::settings_in(folder)?;
                Some((Game::ignored_by(&settings), Game::limits_in(Some(settings))))
            });
            if let Some((ignored, limits)) = game {
                let is_covered = |path| {
                    files::path_within(folder, path).is_some_and(|path| ignored.covers(&path))
                };
                return (!is_covered(file) || is_covered(named)).then(|| limits.clone());
            }
        }
        Some(Limits::default())
    }
}
