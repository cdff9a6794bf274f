//! One game: its files on the disk, with the editor's unsaved text laid over them.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use url::Url;
use walkdir::WalkDir;

use super::workspace::Document;
use crate::base::{Diagnostic, Ignored, Map, Sources};
use crate::cli::files;
use crate::engine::{File, Role};
use crate::tools::editor::Analysis;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Home {
    /// A folder with settings or a world.
    Game(PathBuf),
    /// A folder that the editor has open, without the games inside it.
    Workspace(PathBuf),
    /// One document, by its URI.
    Alone(String),
}

pub(super) struct Project {
    pub analysis: Analysis,
    /// Why the folder could not be read.
    pub unreadable: Option<Diagnostic>,
    /// By path: each open document's URI, and whether the editor counts a byte-order mark in it.
    pub open: Map<String, (String, bool)>,
    home: Home,
    stamps: Vec<Stamp>,
    saved: Map<String, File>,
    /// By path: whether its lines end in CRLF.
    has_crlf: Map<String, bool>,
}

/// A file's path, size and time of change.
type Stamp = (String, Option<(u64, SystemTime)>);

impl Project {
    pub fn new(home: Home) -> Project {
        Project {
            analysis: Default::default(),
            unreadable: Default::default(),
            open: Default::default(),
            home,
            stamps: Default::default(),
            saved: Default::default(),
            has_crlf: Default::default(),
        }
    }

    pub fn load(&mut self, documents: &[&Document]) {
        self.read_changes();
        let mut files = self.saved.clone();
        let open = documents.iter();
        files.extend(open.clone().map(|open| {
            (
                open.path.clone(),
                File::new(&*open.path, &*open.text).in_folder("."),
            )
        }));
        self.open = open
            .map(|open| {
                (
                    open.path.clone(),
                    (open.uri.clone(), open.text.starts_with('\u{feff}')),
                )
            })
            .collect();
        let has_crlf = |file: &File| {
            file.bytes
                .split(|&byte| byte == b'\n')
                .next()
                .is_some_and(|line| line.ends_with(b"\r"))
        };
        self.has_crlf = files
            .iter()
            .map(|(path, file)| (path.clone(), has_crlf(file)))
            .collect();
        self.analysis.update(files.into_values().collect());
    }

    /// An open document keeps the editor's own spelling of its URI.
    pub fn uri(&self, path: &str) -> Option<String> {
        match (self.open.get(path), &self.home) {
            (Some((uri, _)), _) | (None, Home::Alone(uri)) => Some(uri.clone()),
            (None, Home::Game(folder) | Home::Workspace(folder)) => {
                Url::from_file_path(folder.join(path)).ok().map(Into::into)
            }
        }
    }

    pub fn line_end(&self, path: &str) -> &'static str {
        if self.has_crlf.get(path) == Some(&true) {
            "\r\n"
        } else {
            "\n"
        }
    }

    /// Not every editor tells of changes on the disk, so each load looks for them.
    fn read_changes(&mut self) {
        let (Home::Game(folder) | Home::Workspace(folder)) = &self.home else {
            return;
        };
        let ignored = files::ignored_in(folder);
        let is_own = |entry: &walkdir::DirEntry| {
            let is_another_game = matches!(self.home, Home::Workspace(_))
                && entry.file_type().is_dir()
                && is_game_folder(entry.path());
            let path = files::path_within(folder, entry.path()).unwrap_or_default();
            entry.depth() == 0 || !(is_another_game || files::is_passed_over(&path, &ignored))
        };
        let stamp = |entry: walkdir::DirEntry| {
            let path = path_within(folder, entry.path())?;
            Some((
                path,
                entry
                    .path()
                    .metadata()
                    .ok()
                    .and_then(|about| Some((about.len(), about.modified().ok()?))),
            ))
        };
        let mut stamps: Vec<Stamp> = WalkDir::new(folder)
            .into_iter()
            .filter_entry(is_own)
            .flatten()
            .filter_map(stamp)
            .collect();
        stamps.sort();
        if stamps == self.stamps && self.unreadable.is_none() {
            return;
        }
        let is_empty = stamps
            .iter()
            .all(|(path, _)| Role::of(path) == Some(Role::Picture));
        let read = if is_empty {
            Ok(Vec::new())
        } else {
            files::read_game(std::slice::from_ref(folder))
        };
        self.unreadable = read
            .as_ref()
            .err()
            .map(|fault| fault.clone().report(&Sources::default()));
        if let Ok(read) = read {
            let placed = read.into_iter().filter_map(|(on_disk, file)| {
                Some((path_within(folder, &on_disk)?, file.in_folder(".")))
            });
            self.saved = placed
                .filter(|(path, _)| stamps.binary_search_by(|(own, _)| own.cmp(path)).is_ok())
                .collect();
        }
        self.stamps = stamps;
    }
}

pub(super) fn is_game_folder(folder: &Path) -> bool {
    let mut in_world = std::fs::read_dir(folder.join("world"))
        .into_iter()
        .flatten()
        .flatten();
    let is_world = |file: PathBuf| {
        path_within(folder, &file).is_some_and(|path| Role::of(&path) == Some(Role::World))
    };
    ["thorp.toml", "world.toml"]
        .iter()
        .any(|name| folder.join(name).is_file())
        || in_world.any(|entry| is_world(entry.path()))
}

/// `None` for a file that is hidden, or of no kind that a game loads.
pub(super) fn path_within(folder: &Path, file: &Path) -> Option<String> {
    let path = files::path_within(folder, file)?;
    (Role::of(&path).is_some() && !files::is_passed_over(&path, &Ignored::default()))
        .then_some(path)
}
