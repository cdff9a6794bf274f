//! Keeps a file that is about to be replaced, as FILE.bak, then FILE.bak.2 and so on. No backup is
//! ever replaced.

use std::io;
use std::path::{Path, PathBuf};

use super::whole;
use crate::base::{Outcome, fault};

/// Returns where the copy is.
pub(super) fn keep(file: &Path) -> Outcome<PathBuf> {
    copy(file).map_err(|error| {
        fault!(
            "cannot keep a copy of {}: {error}", file.display();
            "it is as it was; move it away, or name another file"
        )
    })
}

/// Whether a file, and no link to one, has exactly these bytes.
pub(super) fn holds(path: &Path, bytes: &[u8]) -> bool {
    let is_alike = path
        .symlink_metadata()
        .is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64);
    is_alike && std::fs::read(path).is_ok_and(|content| content == bytes)
}

fn copy(file: &Path) -> io::Result<PathBuf> {
    let bytes = std::fs::read(file)?;
    let mut draft = whole::draft(file, &bytes)?;
    let mut number = 1;
    loop {
        let backup = name(file, number);
        // A script that does the same again and again needs only one copy.
        if holds(&backup, &bytes) {
            return Ok(backup);
        }
        match draft.persist_noclobber(&backup) {
            Ok(_) => return Ok(backup),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => draft = taken.file,
            Err(failed) => return Err(failed.error),
        }
        number += 1;
    }
}

fn name(file: &Path, number: u64) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(".bak");
    if number > 1 {
        name.push(format!(".{number}"));
    }
    name.into()
}
