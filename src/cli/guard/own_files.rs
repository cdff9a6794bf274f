//! Which files are a game's own, and which would become so. It goes by paths, so it answers for a
//! game that does not load too.

use std::path::{Path, PathBuf};

use same_file::Handle;

use super::links::real_path;
use crate::base::{Ignored, Limit, same_name};
use crate::cli::{files, writing};
use crate::engine::Role;
use crate::tools::builder::world_files::child;
use crate::tools::import::Ledger;

pub(super) struct OwnFiles<'a> {
    folders: Vec<Folder<'a>>,
    /// The files that were named by themselves.
    singles: Vec<&'a Path>,
    /// The pictures that count, by their paths within a folder. `None` is all of them.
    pictures: Option<Vec<String>>,
}

struct Folder<'a> {
    path: &'a Path,
    ignored: Ignored,
}

impl<'a> OwnFiles<'a> {
    pub fn of(paths: &'a [PathBuf]) -> OwnFiles<'a> {
        let mut own = OwnFiles {
            folders: Vec::new(),
            singles: Vec::new(),
            pictures: None,
        };
        for path in paths {
            if path.is_file() {
                own.singles.push(path);
            } else {
                own.folders.push(Folder {
                    path,
                    ignored: files::ignored_in(path),
                });
            }
        }
        own
    }

    /// Leaves out the pictures that no `[map]` names, such as a map that was drawn earlier.
    pub fn keep_only_map_pictures(&mut self, opened_world: Option<&Path>) {
        let mut pictures = opened_world.map(pictures_named_in).unwrap_or_default();
        for folder in &self.folders {
            for file in self.files_in(folder) {
                if files::path_within(folder.path, &file).and_then(|path| Role::of(&path))
                    == Some(Role::World)
                {
                    pictures.extend(pictures_named_in(&file));
                }
            }
        }
        self.pictures = Some(pictures);
    }

    /// Whether a file is one of the game's, under this name or any other.
    pub fn has(&self, real: &Path) -> bool {
        let Some(wanted) = identity(real) else {
            return false;
        };
        let mut all = Vec::new();
        for &single in &self.singles {
            all.push(single.to_owned());
            all.extend(files::translations_beside(single));
        }
        for folder in &self.folders {
            all.extend(self.files_in(folder));
        }
        all.iter()
            .any(|file| identity(file).as_ref() == Some(&wanted))
    }

    /// Whether a file at this place would be one of the game's.
    pub fn would_load(&self, real: &Path) -> bool {
        let below = |folder: &Path| files::path_within(&real_path(folder).ok()?, real);
        for single in &self.singles {
            if below(&files::home(single).join("locale"))
                .is_some_and(|name| files::is_translation(&name))
            {
                return true;
            }
        }
        for folder in &self.folders {
            if below(folder.path).is_some_and(|path| self.is_own(folder, &path)) {
                return true;
            }
            // Of a game's folders, only this one is read through a link.
            if let Some(path) = below(&folder.path.join("tests"))
                && files::is_transcript(&format!("tests/{path}"), &folder.ignored)
            {
                return true;
            }
        }
        false
    }

    fn files_in(&self, folder: &Folder) -> Vec<PathBuf> {
        let mut own = Vec::new();
        for entry in files::walk(folder.path, &folder.ignored).flatten() {
            if files::path_within(folder.path, entry.path())
                .is_some_and(|path| self.is_own(folder, &path))
            {
                own.push(entry.into_path());
            }
        }
        own
    }

    /// `path` is within the folder.
    fn is_own(&self, folder: &Folder, path: &str) -> bool {
        if path == Ledger::FILE || files::is_transcript(path, &folder.ignored) {
            return true;
        }
        if files::is_passed_over(path, &folder.ignored) {
            return false;
        }
        match (Role::of(path), &self.pictures) {
            (Some(Role::Picture), Some(pictures)) => {
                pictures.iter().any(|picture| same_name(picture, path))
            }
            (role, _) => role.is_some(),
        }
    }
}

/// Equal for all the names of one file. A pipe has none here, since opening it would wait.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Each file is asked, since a mod's map hides that of its game once they are loaded.
pub(crate) fn pictures_named_in(world: &Path) -> Vec<String> {
    let mut pictures = Vec::new();
    if world.is_file()
        && let Ok(bytes) = files::read(world, Limit::WorldBytes.about().most)
        && let Ok(mut document) = writing::document(world, &bytes)
        && let Some(map) = child(document.as_table_mut(), "map")
    {
        for text in map.iter().filter_map(|(_, value)| value.as_str()) {
            pictures.push(text.replace('\\', "/").trim_start_matches("./").to_owned());
        }
    }
    pictures
}
