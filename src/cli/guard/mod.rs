//! The one way to write a file. A command says what the file is for, and the guard decides whether
//! it may go there, and whether what is there must be kept. It judges a path by where it really
//! leads.

mod backup;
mod links;
mod own_files;
mod whole;

use std::io;
use std::path::{Path, PathBuf};

use super::output::Output;
use crate::base::{Fault, Outcome, Set, bail, fault};
pub(super) use links::real_path;
use own_files::OwnFiles;
pub(super) use own_files::pictures_named_in;

/// The endings of the files that hold somebody's work, in whichever game.
const SOURCE_ENDINGS: [&str; 5] = ["osl", "dat", "toml", "po", "play"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Save,
    /// What a command can make again at any time, such as a JUnit file.
    Report,
    /// A report under `.thorp`, where nothing is anybody's work.
    Scratch,
    /// A report that may lie among the game's pictures.
    Map,
    /// One that may lie among the game's tests.
    Transcript,
    /// A new text for a file of the game that the command has read.
    Rewrite,
    /// A file that the game is to have from now on.
    Addition,
}

pub(super) struct Guard<'a> {
    /// The game's folders and single files.
    paths: &'a [PathBuf],
    /// What `--world` names.
    world: Option<&'a Path>,
    /// The real paths of this playthrough's own files: the one that it came from, and those that it
    /// was saved to.
    own_saves: Set<PathBuf>,
}

impl<'a> Guard<'a> {
    pub fn new(paths: &'a [PathBuf], world: Option<&'a Path>) -> Guard<'a> {
        let own_saves = world
            .and_then(|world| real_path(world).ok())
            .into_iter()
            .collect();
        Guard {
            paths,
            world,
            own_saves,
        }
    }

    /// Finds out, before any work is done, whether a file could be written.
    pub fn check(&self, path: &Path, purpose: Purpose) -> Outcome {
        if is_device(path) {
            return Ok(());
        }
        let real = self.admit(path, purpose)?;
        if purpose == Purpose::Addition {
            make_folder_for(path)?;
        }
        whole::check_writable(&real).map_err(|error| unwritable(path, &error))
    }

    /// Writes a file whole or not at all, and tells of any backup that it makes.
    pub fn write(
        &mut self,
        path: &Path,
        purpose: Purpose,
        bytes: impl AsRef<[u8]>,
        output: &mut Output,
    ) -> Outcome {
        let bytes = bytes.as_ref();
        let failed = |error| unwritable(path, &error);
        // A device or a pipe, such as /dev/stdout, must not be replaced by a file.
        if is_device(path) {
            return std::fs::write(path, bytes).map_err(failed);
        }
        let real = self.admit(path, purpose)?;
        if purpose == Purpose::Addition {
            make_folder_for(path)?;
        }
        let draft = whole::draft(&real, bytes).map_err(failed)?;
        let mut kept = None;
        if self.must_keep(&real, purpose, bytes) {
            // A link's own name says nothing of where the old file lay.
            kept = Some(backup::keep(if path.is_symlink() { &real } else { path })?);
        }
        whole::replace(&real, draft).map_err(failed)?;
        if let Some(kept) = kept {
            output.note(&format!(
                "{} was there already. The old one is kept as {}.",
                path.display(),
                kept.display()
            ));
        }
        if purpose == Purpose::Save {
            self.own_saves.insert(real);
        }
        Ok(())
    }

    /// Makes the folder for a file, unless the file itself would be refused.
    pub fn make_room(&self, path: &Path, purpose: Purpose) -> Outcome {
        self.admit(path, purpose)?;
        make_folder_for(path)
    }

    /// Where a path really leads, if such a file may go there.
    fn admit(&self, path: &Path, purpose: Purpose) -> Outcome<PathBuf> {
        let real = real_path(path).map_err(|error| unwritable(path, &error))?;
        let shown = path.display();
        let mut own = OwnFiles::of(self.paths);
        if purpose == Purpose::Map {
            own.keep_only_map_pictures(self.world);
        }
        match purpose {
            Purpose::Save | Purpose::Report | Purpose::Scratch | Purpose::Map => {
                if own.has(&real) {
                    bail!(
                        "{shown} is one of the game's own files, so nothing is written over it";
                        "name another file"
                    );
                }
                if own.would_load(&real) {
                    bail!(
                        "{shown} would be loaded as one of the game's own files, so it is not \
                         written";
                        "give it another name, or put it outside the game's folder"
                    );
                }
                if purpose != Purpose::Save && self.own_saves.contains(&real) {
                    bail!(
                        "{shown} is the world that was opened, so nothing is written over it";
                        "name another file"
                    );
                }
            }
            Purpose::Transcript => {
                if ending(&real) != "play" && (own.has(&real) || own.would_load(&real)) {
                    bail!(
                        "{shown} is a link to one of the game's own files, so nothing is written \
                         over it";
                        "remove the link"
                    );
                }
            }
            Purpose::Rewrite => {
                if ending(path) != ending(&real) && own.would_load(&real) {
                    bail!(
                        "{shown} is a link to another of the game's own files, so nothing is \
                         written over it";
                        "remove the link"
                    );
                }
            }
            Purpose::Addition => {
                if !own.would_load(&real) {
                    bail!("the game would not load {shown}, so it is not written";
                        "it must not be behind a link, or under `ignore` in thorp.toml");
                }
                if real.exists() {
                    bail!(
                        "{shown} is there already, so nothing is written over it";
                        "move it away first"
                    );
                }
            }
        }
        Ok(real)
    }

    /// Whether replacing a file could lose somebody's work.
    fn must_keep(&self, real: &Path, purpose: Purpose, new: &[u8]) -> bool {
        let has_content = real.metadata().is_ok_and(|old| old.len() > 0);
        match purpose {
            Purpose::Save => has_content && !self.own_saves.contains(real),
            Purpose::Report | Purpose::Map | Purpose::Transcript => {
                has_content && SOURCE_ENDINGS.contains(&&*ending(real)) && !backup::holds(real, new)
            }
            Purpose::Scratch | Purpose::Rewrite | Purpose::Addition => false,
        }
    }
}

fn make_folder_for(file: &Path) -> Outcome {
    let Some(folder) = file.parent() else {
        return Ok(());
    };
    std::fs::create_dir_all(folder)
        .map_err(|error| fault!("cannot make {}: {error}", folder.display()))
}

fn ending(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

fn is_device(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|existing| !existing.is_file() && !existing.is_dir())
}

fn unwritable(path: &Path, error: &io::Error) -> Fault {
    fault!("cannot write {}: {error}", path.display(); "any earlier file of that name is as it was")
}
