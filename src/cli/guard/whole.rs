//! Writes a file whole or not at all: as a draft beside it, which then takes its name.
//!
//! A draft is locked for as long as it is being written. One that is not locked was left by a
//! program that was killed.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".thorp-";

pub(super) fn check_writable(path: &Path) -> io::Result<()> {
    empty_draft(path).map(drop)
}

/// The new content of a file, safely on the disk beside it. Dropping the draft removes it.
pub(super) fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Unless this signal is caught, a quota on the size of files ends the program without a word.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    remove_abandoned_drafts(path);
    let mut draft = empty_draft(path)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

pub(super) fn replace(path: &Path, draft: NamedTempFile) -> io::Result<()> {
    draft.persist(path)?;
    // The new name lasts only once its folder is synced too. Not every system can do that.
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
    Ok(())
}

fn empty_draft(path: &Path) -> io::Result<NamedTempFile> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let permissions = path.metadata().ok().map(|existing| existing.permissions());
    if permissions
        .as_ref()
        .is_some_and(|permissions| permissions.readonly())
    {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "the file is read-only",
        ));
    }
    let draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder_of(path), create_locked)?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    Ok(draft)
}

/// Opened as any new file is, so that it gets the usual permissions and errors name no temporary
/// path.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Until it is locked, another program may take it for abandoned. This error has `tempfile` try
    // a new name.
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

/// One that cannot be removed is no reason to lose a save.
fn remove_abandoned_drafts(beside: &Path) {
    let Ok(entries) = folder_of(beside).read_dir() else {
        return;
    };
    for entry in entries.flatten() {
        let name = entry.file_name();
        if is_draft_name(&name.to_string_lossy())
            && beside.file_name() != Some(&name)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// A name such as `.thorp-notes.txt` is somebody's own.
fn is_draft_name(name: &str) -> bool {
    name.strip_prefix(DRAFT_PREFIX)
        .is_some_and(|rest| !rest.contains('.'))
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
