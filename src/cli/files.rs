//! Finds and reads the files of a game.

use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Stop;
use crate::base::{Fault, Ignored, Limit, Limits, Outcome, Set, bail, fault};
use crate::engine::{File, Game, Role, asset_name};

/// A file that has been found and not yet read.
struct Found {
    on_disk: PathBuf,
    folder: String,
    path: String,
    /// `None` for an asset, which only a page uses.
    role: Option<Role>,
}

/// Loads game folders and single files as one game.
pub(super) fn load_game(paths: &[PathBuf]) -> Result<Game, Stop> {
    Ok(Game::load(
        read_game(paths)?.into_iter().map(|(_, file)| file),
    )?)
}

/// Each file of a game, and where it is on the disk.
pub(super) fn read_game(paths: &[PathBuf]) -> Outcome<Vec<(PathBuf, File)>> {
    Ok(read_all(find_game(paths)?)?
        .into_iter()
        .map(|(found, file)| (found.on_disk, file))
        .collect())
}

/// Where each file of a game is on the disk.
pub(super) fn list_game(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    Ok(find_game(paths)?
        .into_iter()
        .map(|found| found.on_disk)
        .collect())
}

fn find_game(paths: &[PathBuf]) -> Outcome<Vec<Found>> {
    let mut found = Vec::new();
    for path in paths {
        let more = if path.is_dir() {
            find_in(path)?
        } else {
            [single(path)?]
                .into_iter()
                .chain(locales_beside(path)?)
                .collect()
        };
        if more
            .iter()
            .all(|file| matches!(file.role, None | Some(Role::Picture | Role::Locale)))
        {
            bail!(
                "{} holds no game", path.display();
                "a game's folder has .osl or .dat files in it or below it"
            );
        }
        found.extend(more);
    }
    Ok(found)
}

/// Whatever a folder has of a game, even if that is nothing, by the paths within it.
pub(super) fn read_any(folder: &Path) -> Outcome<Vec<(String, File)>> {
    Ok(read_all(find_in(folder)?)?
        .into_iter()
        .map(|(found, file)| (found.path, file))
        .collect())
}

fn read_all(mut found: Vec<Found>) -> Outcome<Vec<(Found, File)>> {
    let mut seen = Set::default();
    found.retain(|file| {
        seen.insert(
            file.on_disk
                .canonicalize()
                .unwrap_or_else(|_| file.on_disk.clone()),
        )
    });
    let settings = found.iter().find(|file| file.role == Some(Role::Settings));
    let limits = Game::limits_in(
        settings
            .map(|settings| settings.read(&Limits::default()))
            .transpose()?,
    );
    found
        .into_iter()
        .map(|found| found.read(&limits).map(|file| (found, file)))
        .collect()
}

pub(super) fn read_world(path: &Path, game: &Game) -> Outcome<File> {
    Ok(File::new(
        path.display().to_string(),
        read(path, game.program().settings.limits[Limit::WorldBytes])?,
    ))
}

/// The files `tests/*.play` of a game's folders, in order.
pub(super) fn read_transcripts(paths: &[PathBuf], game: &Game) -> Outcome<Vec<(PathBuf, Vec<u8>)>> {
    let mut transcripts = Vec::new();
    for folder in paths.iter().filter(|folder| folder.join("tests").is_dir()) {
        let ignored = ignored_in(folder);
        let is_wanted = |entry: &DirEntry| {
            path_within(folder, entry.path()).is_some_and(|path| !ignored.covers(&path))
        };
        for entry in WalkDir::new(folder.join("tests"))
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted)
        {
            let path = entry
                .map_err(|error| fault!("cannot read the game's tests: {error}"))?
                .into_path();
            if path_within(folder, &path).is_some_and(|path| is_transcript(&path, &ignored)) {
                check_inside(folder, &path)?;
                let bytes = read(&path, game.program().settings.limits[Limit::SourceBytes])?;
                transcripts.push((path, bytes));
            }
        }
    }
    Ok(transcripts)
}

/// The fonts in a game's folders, a mod's first.
pub(super) fn read_fonts(paths: &[PathBuf]) -> Outcome<Vec<Vec<u8>>> {
    const LARGEST_FONT: u64 = 200 << 20;
    let mut fonts = Vec::new();
    for folder in paths.iter().rev().filter(|path| path.is_dir()) {
        for entry in walk(folder, &ignored_in(folder)).flatten() {
            let path = entry.path();
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            if ["ttf", "otf", "ttc"].iter().any(|font| ending == *font) && !path.is_dir() {
                check_inside(folder, path)?;
                fonts.push(read(path, LARGEST_FONT)?);
            }
        }
    }
    Ok(fonts)
}

/// `path` is within a game's folder.
pub(super) fn is_transcript(path: &str, ignored: &Ignored) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    path.starts_with("tests/")
        && !name.starts_with('.')
        && name.to_lowercase().ends_with(".play")
        && !ignored.covers(path)
}

pub(super) fn read(path: &Path, limit: u64) -> Outcome<Vec<u8>> {
    read_up_to(path, limit).map_err(|error| unreadable(path, &error))
}

/// Reads one byte more than the limit at most, which is enough for the file to be refused.
pub(super) fn read_up_to(path: &Path, limit: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map(|_| bytes)
}

pub(super) fn unreadable(path: &Path, error: &std::io::Error) -> Fault {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let neighbors = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    fault!("cannot read {}: {error}", path.display()).suggest(
        &path.file_name().unwrap_or_default().to_string_lossy(),
        neighbors,
    )
}

fn single(path: &Path) -> Outcome<Found> {
    path.metadata().map_err(|error| unreadable(path, &error))?;
    let name = path.display().to_string();
    match Role::of(&name) {
        Some(role @ (Role::Script | Role::Catalogue)) => Ok(Found {
            on_disk: path.to_owned(),
            folder: String::new(),
            path: name,
            role: Some(role),
        }),
        _ if name.to_lowercase().ends_with(".toml") => {
            bail!("{name} is not a script"; "give a world with --world, or name the game's folder")
        }
        _ => {
            bail!(
                "{name} is not a script or a game's folder";
                "a script's name ends in .osl, and a catalogue's in .dat"
            )
        }
    }
}

pub(super) fn is_same(a: &Path, b: &Path) -> bool {
    a == b
        || (a.file_name() == b.file_name()
            && a.canonicalize()
                .is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b)))
}

/// The folder that holds a path's `locale` folder.
pub(super) fn home(path: &Path) -> &Path {
    if path.is_dir() {
        path
    } else {
        path.parent().unwrap_or(path)
    }
}

/// The translations of a file that is named by itself.
pub(super) fn translations_beside(file: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(home(file).join("locale"))
        .max_depth(1)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    entries
        .filter(|entry| is_translation(&entry.file_name().to_string_lossy()))
        .map(DirEntry::into_path)
        .collect()
}

/// `name` is within a `locale` folder.
pub(super) fn is_translation(name: &str) -> bool {
    !name.starts_with('.') && Role::of(&format!("locale/{name}")) == Some(Role::Locale)
}

fn locales_beside(file: &Path) -> Outcome<Vec<Found>> {
    let mut found = Vec::new();
    for on_disk in translations_beside(file) {
        check_inside(&home(file).join("."), &on_disk)?;
        let path = on_disk
            .display()
            .to_string()
            .replace(std::path::MAIN_SEPARATOR, "/");
        found.push(Found {
            on_disk,
            folder: String::new(),
            path,
            role: Some(Role::Locale),
        });
    }
    Ok(found)
}

/// What a folder's `thorp.toml` says to pass over. Any fault in that file is reported when the game
/// is loaded.
pub(super) fn ignored_in(folder: &Path) -> Ignored {
    settings_in(folder).map_or_else(Ignored::default, |settings| Game::ignored_by(&settings))
}

pub(super) fn settings_in(folder: &Path) -> Option<File> {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if Role::of(&name) == Some(Role::Settings)
            && check_inside(folder, &entry.path()).is_ok()
            && let Ok(bytes) = read(&entry.path(), Limits::default()[Limit::SourceBytes])
        {
            return Some(File::new(name, bytes));
        }
    }
    None
}

/// Whether a path within a game's folder is hidden or ignored.
pub(super) fn is_passed_over(path: &str, ignored: &Ignored) -> bool {
    path.split('/').any(|part| part.starts_with('.')) || ignored.covers(path)
}

/// A file's path from a folder, with `/` between its parts. `None` if it is not in that folder.
pub(super) fn path_within(folder: &Path, file: &Path) -> Option<String> {
    let parts: Vec<_> = file
        .strip_prefix(folder)
        .ok()?
        .iter()
        .map(|part| part.to_string_lossy())
        .collect();
    Some(parts.join("/"))
}

/// All that is in a game's folder and is not passed over, in order.
pub(super) fn walk(
    folder: &Path,
    ignored: &Ignored,
) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let is_wanted = move |entry: &DirEntry| {
        path_within(folder, entry.path()).is_some_and(|path| !is_passed_over(&path, ignored))
    };
    WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
}

fn find_in(folder: &Path) -> Outcome<Vec<Found>> {
    let mut found = Vec::new();
    for entry in walk(folder, &ignored_in(folder)) {
        let on_disk = entry
            .map_err(|error| fault!("cannot read the game's folder: {error}"))?
            .into_path();
        let path = path_within(folder, &on_disk).unwrap_or_default();
        let role = Role::of(&path).filter(|_| !on_disk.is_dir());
        // A folder is listed too, since even an empty `assets` says that the game is to have some.
        let path = if on_disk.is_dir() { path + "/" } else { path };
        if role.is_none() && asset_name(&path).is_none() {
            continue;
        }
        if role.is_some_and(|role| role != Role::Picture) {
            check_inside(folder, &on_disk)?;
        }
        found.push(Found {
            on_disk,
            folder: folder.display().to_string(),
            path,
            role,
        });
    }
    Ok(found)
}

fn check_inside(folder: &Path, file: &Path) -> Outcome {
    let [root, real] = [folder, file].map(|path| {
        path.canonicalize()
            .map_err(|error| unreadable(path, &error))
    });
    if !real?.starts_with(root?) || !file.is_file() {
        bail!(
            "{} is not a file inside the game's folder", file.display();
            "a game cannot link to anything outside; copy the file in, or name it on the command \
             line"
        );
    }
    Ok(())
}

impl Found {
    fn read(&self, limits: &Limits) -> Outcome<File> {
        if matches!(self.role, None | Some(Role::Picture)) {
            let on_disk = self.on_disk.clone();
            let folder = PathBuf::from(&self.folder);
            let limit = limits[Limit::PicturePixels].saturating_mul(9);
            return Ok(File::deferred(&self.path, move || {
                check_inside(&folder, &on_disk).and_then(|()| read(&on_disk, limit))
            })
            .in_folder(&*self.folder));
        }
        let limit = if self.role == Some(Role::World) {
            Limit::WorldBytes
        } else {
            Limit::SourceBytes
        };
        Ok(File::new(&*self.path, read(&self.on_disk, limits[limit])?).in_folder(&*self.folder))
    }
}

/// What to call a game that has no title.
pub(super) fn name_of(path: &Path) -> String {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = if real.is_dir() {
        real.file_name()
    } else {
        real.file_stem()
    };
    name.unwrap_or_default().to_string_lossy().into_owned()
}
