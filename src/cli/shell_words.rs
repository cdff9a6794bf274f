//! Words for a command that somebody is to paste into a shell.

use std::borrow::Cow;
use std::path::Path;

pub(super) fn quoted(word: &str) -> Cow<'_, str> {
    if cfg!(windows) {
        return for_windows(word);
    }
    // Answers such as 1,3 need no quotes, and read better without.
    if !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == ',') {
        return word.into();
    }
    shlex::Quoter::new()
        .allow_nul(true)
        .quote(word)
        .unwrap_or_default()
}

/// Both cmd and PowerShell take double quotes, but each obeys some signs inside them. A word with
/// one of those is quoted for PowerShell.
fn for_windows(word: &str) -> Cow<'_, str> {
    const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
    let is_plain = |c: char| c.is_alphanumeric() || r"\/:._-".contains(c);
    let is_obeyed = |c: char| c.is_control() || "\"“”„%$`!".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    if !word.contains(is_obeyed) && !word.ends_with('\\') {
        return format!("\"{word}\"").into();
    }
    let mut quoted = String::from('\'');
    for c in word.chars() {
        quoted.push(c);
        if SINGLE_QUOTES.contains(&c) {
            quoted.push(c);
        }
    }
    (quoted + "'").into()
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

#[test]
fn words_are_quoted_for_the_shells_of_windows() {
    assert_eq!(for_windows(r"C:\games\inn"), r"C:\games\inn");
    assert_eq!(for_windows("1,3"), r#""1,3""#);
    assert_eq!(for_windows("it's a & b"), r#""it's a & b""#);
    assert_eq!(for_windows("it's $HOME"), "'it''s $HOME'");
}
