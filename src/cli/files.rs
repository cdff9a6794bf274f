//! Finds and reads the files of a game.

use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Stop;
use crate::base::{Fault, Limit, Limits, Outcome, Set, bail, fault};
use crate::engine::{File, Game, Role};

/// A file that has been found and not yet read.
struct Found {
    on_disk: PathBuf,
    folder: String,
    path: String,
    role: Role,
}

/// Loads game folders and single files as one game.
pub(super) fn load_game(paths: &[PathBuf]) -> Result<Game, Stop> {
    Ok(Game::load(read_game(paths)?.into_iter().map(|(_, file)| file))?)
}

/// Each file of a game, and where it is on the disk.
pub(super) fn read_game(paths: &[PathBuf]) -> Outcome<Vec<(PathBuf, File)>> {
    let mut found = Vec::new();
    for path in paths {
        let more = if path.is_dir() {
            find_in(path)?
        } else {
            [single(path)?].into_iter().chain(locales_beside(path)?).collect()
        };
        if more.iter().all(|file| matches!(file.role, Role::Picture | Role::Locale)) {
            bail!("{} holds no game", path.display(); "a game's folder has .osl or .dat files in it or below it");
        }
        found.extend(more);
    }
    Ok(read_all(found)?.into_iter().map(|(found, file)| (found.on_disk, file)).collect())
}

/// Whatever a folder has of a game, even if that is nothing, by the paths within it.
pub(super) fn read_any(folder: &Path) -> Outcome<Vec<(String, File)>> {
    Ok(read_all(find_in(folder)?)?.into_iter().map(|(found, file)| (found.path, file)).collect())
}

fn read_all(mut found: Vec<Found>) -> Outcome<Vec<(Found, File)>> {
    let mut seen = Set::default();
    found.retain(|file| seen.insert(file.on_disk.canonicalize().unwrap_or_else(|_| file.on_disk.clone())));
    let settings = found.iter().find(|file| file.role == Role::Settings);
    let limits = Game::limits_in(settings.map(|settings| settings.read(&Limits::default())).transpose()?);
    found.into_iter().map(|found| found.read(&limits).map(|file| (found, file))).collect()
}

pub(super) fn read_world(path: &Path, game: &Game) -> Outcome<File> {
    Ok(File::new(path.display().to_string(), read(path, game.program().settings.limits[Limit::WorldBytes])?))
}

/// The files `tests/*.play` of a game's folders, in order.
pub(super) fn read_transcripts(paths: &[PathBuf], game: &Game) -> Outcome<Vec<(PathBuf, Vec<u8>)>> {
    let mut transcripts = Vec::new();
    for folder in paths.iter().filter(|folder| folder.join("tests").is_dir()) {
        for entry in WalkDir::new(folder.join("tests")).sort_by_file_name() {
            let path = entry.map_err(|error| fault!("cannot read the game's tests: {error}"))?.into_path();
            let is_hidden = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
            if !is_hidden && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("play")) {
                check_inside(folder, &path)?;
                let bytes = read(&path, game.program().settings.limits[Limit::SourceBytes])?;
                transcripts.push((path, bytes));
            }
        }
    }
    Ok(transcripts)
}

pub(super) fn read(path: &Path, limit: u64) -> Outcome<Vec<u8>> {
    read_up_to(path, limit).map_err(|error| unreadable(path, &error))
}

/// Reads one byte more than the limit at most, which is enough for the file to be refused.
pub(super) fn read_up_to(path: &Path, limit: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(limit + 1).read_to_end(&mut bytes).map(|_| bytes)
}

pub(super) fn unreadable(path: &Path, error: &std::io::Error) -> Fault {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let neighbors = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    fault!("cannot read {}: {error}", path.display())
        .suggest(&path.file_name().unwrap_or_default().to_string_lossy(), neighbors)
}

fn single(path: &Path) -> Outcome<Found> {
    path.metadata().map_err(|error| unreadable(path, &error))?;
    let name = path.display().to_string();
    match Role::of(&name) {
        Some(role @ (Role::Script | Role::Catalogue)) => {
            Ok(Found { on_disk: path.to_owned(), folder: String::new(), path: name, role })
        }
        _ if name.to_lowercase().ends_with(".toml") => {
            bail!("{name} is not a script"; "give a world with --world, or name the game's folder")
        }
        _ => {
            bail!("{name} is not a script or a game's folder"; "a script's name ends in .osl, and a catalogue's in .dat")
        }
    }
}

pub(super) fn is_same(a: &Path, b: &Path) -> bool {
    a == b || (a.file_name() == b.file_name() && a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b)))
}

/// The folder that holds a path's `locale` folder.
pub(super) fn home(path: &Path) -> &Path {
    if path.is_dir() { path } else { path.parent().unwrap_or(path) }
}

/// The translations of a file that is named by itself.
fn locales_beside(file: &Path) -> Outcome<Vec<Found>> {
    let mut found = Vec::new();
    for entry in WalkDir::new(home(file).join("locale")).max_depth(1).sort_by_file_name().into_iter().flatten() {
        let path = entry.path().display().to_string().replace(std::path::MAIN_SEPARATOR, "/");
        if Role::of(&path) == Some(Role::Locale) && !entry.file_name().to_string_lossy().starts_with('.') {
            check_inside(&home(file).join("."), entry.path())?;
            found.push(Found { on_disk: entry.into_path(), folder: String::new(), path, role: Role::Locale });
        }
    }
    Ok(found)
}

fn find_in(folder: &Path) -> Outcome<Vec<Found>> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let on_disk = entry.map_err(|error| fault!("cannot read the game's folder: {error}"))?.into_path();
        let parts = on_disk.strip_prefix(folder).unwrap_or(&on_disk).iter().map(|part| part.to_string_lossy());
        let path = parts.collect::<Vec<_>>().join("/");
        let Some(role) = Role::of(&path).filter(|_| !on_disk.is_dir()) else { continue };
        if role != Role::Picture {
            check_inside(folder, &on_disk)?;
        }
        found.push(Found { on_disk, folder: folder.display().to_string(), path, role });
    }
    Ok(found)
}

fn check_inside(folder: &Path, file: &Path) -> Outcome {
    let [root, real] = [folder, file].map(|path| path.canonicalize().map_err(|error| unreadable(path, &error)));
    if !real?.starts_with(root?) || !file.is_file() {
        bail!("{} is not a file inside the game's folder", file.display(); "a game cannot link to anything outside; copy the file in, or name it on the command line");
    }
    Ok(())
}

impl Found {
    fn read(&self, limits: &Limits) -> Outcome<File> {
        if self.role == Role::Picture {
            let (on_disk, folder, limit) =
                (self.on_disk.clone(), PathBuf::from(&self.folder), limits[Limit::PicturePixels].saturating_mul(9));
            return Ok(File::deferred(&self.path, move || {
                check_inside(&folder, &on_disk).and_then(|()| read(&on_disk, limit))
            })
            .in_folder(&*self.folder));
        }
        let limit = if self.role == Role::World { Limit::WorldBytes } else { Limit::SourceBytes };
        Ok(File::new(&*self.path, read(&self.on_disk, limits[limit])?).in_folder(&*self.folder))
    }
}
