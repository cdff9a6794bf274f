//! Notices that a game's files have changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Message;
use crate::base::{Outcome, fault};
use crate::cli::files;
use crate::engine::Role;

/// Watches for as long as the result is kept.
pub(super) fn watch(paths: &[PathBuf], sender: Sender<Message>) -> Outcome<RecommendedWatcher> {
    let start = || {
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let real_paths = paths
            .iter()
            .map(|path| path.canonicalize())
            .collect::<Result<Vec<_>, _>>()?;
        let tell = move |event: notify::Result<Event>| {
            // A build that keeps writing to an ignored folder would otherwise put off every reload.
            if !event.is_ok_and(|event| is_ignored(&event, &real_paths)) {
                let _ = sender.send(Message::FilesChanged);
            }
        };
        let mut watcher = RecommendedWatcher::new(tell, config)?;
        // A folder comes after the single files, since it may hold one and the later watch of a
        // path wins.
        let (folders, files): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
        for file in files {
            // An editor often saves by putting a new file in place of the old, which only the
            // folder sees.
            let file = file.canonicalize()?;
            watcher.watch(file.parent().unwrap_or(&file), RecursiveMode::NonRecursive)?;
        }
        for folder in folders {
            watcher.watch(&folder.canonicalize()?, RecursiveMode::Recursive)?;
        }
        notify::Result::Ok(watcher)
    };
    start().map_err(|error| fault!("cannot watch the game's files: {error}"))
}

/// Whether an event is only about files that are ignored by each part of the game that holds them.
fn is_ignored(event: &Event, game: &[PathBuf]) -> bool {
    let mut is_ignored = false;
    for changed in &event.paths {
        for folder in game {
            let Some(path) = files::path_within(folder, changed) else {
                continue;
            };
            if !files::ignored_in(folder).covers(&path) {
                return false;
            }
            is_ignored = true;
        }
    }
    is_ignored
}

/// `None` if the files cannot be read.
pub(super) fn fingerprint(paths: &[PathBuf]) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    for (path, file) in files::read_game(paths).ok()? {
        // A picture is not read until it is needed.
        let modified =
            (file.role() == Some(Role::Picture)).then(|| path.metadata().ok()?.modified().ok());
        (path, file.bytes, modified).hash(&mut hasher);
    }
    Some(hasher.finish())
}
