//! Finds where a path really leads, even if nothing is there yet.

use std::io;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows. More than this are taken to go round in a circle.
const MOST_LINKS: usize = 40;

/// An absolute path with no link and no `..` in it. Unlike `canonicalize`, it follows a link to a
/// missing file.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut links = 0;
    follow(&std::path::absolute(path)?, &mut links)
}

fn follow(absolute: &Path, links: &mut usize) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in absolute.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        let next = real.join(part);
        real = if !matches!(part, Component::Normal(_)) {
            next
        } else if let Ok(existing) = next.canonicalize() {
            existing
        } else if let Ok(target) = next.read_link() {
            *links += 1;
            if *links > MOST_LINKS {
                return Err(io::Error::other("its links go round in a circle"));
            }
            follow(&real.join(target), links)?
        } else {
            next
        };
    }
    // A name that ends in a slash is a folder's, and must not become a file's.
    if absolute
        .to_string_lossy()
        .ends_with(std::path::is_separator)
    {
        real.push("");
    }
    Ok(real)
}
