//! Words for a command that somebody is to paste into a shell.

use std::borrow::Cow;
use std::path::Path;

pub(super) fn quoted(word: &str) -> Cow<'_, str> {
    // Answers such as 1,3 need no quotes, and read better without.
    if !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == ',') {
        return word.into();
    }
    shlex::Quoter::new()
        .allow_nul(true)
        .quote(word)
        .unwrap_or_default()
}

/// One that starts with a dash would be taken for an option.
pub(super) fn path(path: &Path) -> String {
    let path = path.display().to_string();
    quoted(&if path.starts_with('-') {
        format!("./{path}")
    } else {
        path
    })
    .into_owned()
}
