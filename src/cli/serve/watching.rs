//! Notices that a game's files have changed.
//!
//! It looks at them again and again. The system's own notices stop when a folder is replaced, and
//! know nothing of which files a game is made of.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant, SystemTime};

use super::Message;
use crate::base::{Outcome, fault};
use crate::cli::files;
use crate::engine::Role;

/// An editor may take several steps to save a file, and the game must not be read between them.
const PAUSE: Duration = Duration::from_millis(120);
/// How many times as long as a look the pause after it is at least, for the sake of a large game.
const IDLE_SHARE: u32 = 10;

/// Each file's length and the time of its last change. `None` for one that has just gone.
type Stamps = Vec<(PathBuf, Option<(u64, SystemTime)>)>;

/// Watches on a thread of its own until the program ends.
pub(super) fn watch(paths: Vec<PathBuf>, sender: Sender<Message>) -> Outcome {
    let mut told = stamps(&paths);
    let mut seen = told.clone();
    let watch = move || loop {
        let start = Instant::now();
        let now = stamps(&paths);
        if now == seen && now != told {
            told.clone_from(&now);
            if sender.send(Message::FilesChanged).is_err() {
                return;
            }
        }
        seen = now;
        std::thread::sleep(PAUSE.max(start.elapsed() * IDLE_SHARE));
    };
    let thread = std::thread::Builder::new().spawn(watch);
    thread
        .map(drop)
        .map_err(|error| fault!("cannot watch the game's files: {error}"))
}

/// An `Err` is why they cannot be listed, which is news too when it changes.
fn stamps(paths: &[PathBuf]) -> Result<Stamps, String> {
    let listed = files::list_game(paths);
    let listed = listed.map_err(|fault| fault.into_error(&Default::default()).to_string())?;
    let stamp = |path: PathBuf| {
        let facts = path.metadata();
        let facts = facts.and_then(|facts| Ok((facts.len(), facts.modified()?)));
        (path, facts.ok())
    };
    Ok(listed.into_iter().map(stamp).collect())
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
