//! Writes a file whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::base::{Fault, Outcome, fault};

/// Finds out before anybody plays whether a save could be written here.
pub(super) fn check_writable(path: &Path) -> Outcome {
    let tried = if is_device(path) { Ok(()) } else { temporary_beside(&resolved(path)).map(drop) };
    tried.map_err(|error| unwritable(path, &error))
}

pub(super) fn write_whole(path: &Path, text: &impl AsRef<[u8]>) -> Outcome {
    // A device or a pipe, such as /dev/stdout, must not be replaced by a file.
    let written = if is_device(path) { std::fs::write(path, text) } else { replace(&resolved(path), text.as_ref()) };
    written.map_err(|error| unwritable(path, &error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Unless this signal is caught, a quota on the size of files ends the program without a word.
    #[cfg(unix)]
    signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false)),
    )?;
    let mut file = temporary_beside(path)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // The new name lasts only once its folder is synced too. Not every system can do that.
    let _ = std::fs::File::open(folder_of(path)).and_then(|folder| folder.sync_all());
    Ok(())
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|existing| existing.is_dir()) {
        return Err(io::ErrorKind::IsADirectory.into());
    } else if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // Opened as any new file is, so that it gets the usual permissions and errors name no temporary path.
    let create = |path: &Path| std::fs::File::create_new(path);
    let file = tempfile::Builder::new().prefix(".thorp-").make_in(folder_of(path), create)?;
    existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
    Ok(file)
}

/// Saving through a link changes the file that it leads to.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|existing| !existing.is_file() && !existing.is_dir())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn unwritable(path: &Path, error: &io::Error) -> Fault {
    fault!("cannot write {}: {error}", path.display(); "any earlier file of that name is as it was")
}
