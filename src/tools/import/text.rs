//! Makes plain text and names out of a MUD's.

const COLORS: [&str; 17] = [
    "RESET",
    "BOLD",
    "FLASH",
    "BLACK",
    "RED",
    "GREEN",
    "ORANGE",
    "YELLOW",
    "BLUE",
    "MAGENTA",
    "CYAN",
    "WHITE",
    "UNDERLINE",
    "REVERSE",
    "NOBOLD",
    "GREY",
    "GRAY",
];

/// Without colour codes, terminal escapes or the last line break.
pub(super) fn plain(text: &str) -> String {
    let mut plain = without_escapes(&without_colors(text));
    plain.truncate(plain.trim_end().len());
    plain
}

/// A description that was written by hand ends by listing the exits, which Thorp does itself.
pub(super) fn without_exits(text: &str) -> String {
    let mut lines: Vec<&str> = text.trim_end().lines().collect();
    if lines.len() > 1 {
        lines.pop_if(|last| last.contains("obvious exit") && !last.trim_end().contains(". "));
    }
    plain(&lines.join("\n"))
}

/// As a name, which has one line.
pub(super) fn one_line(text: &str) -> String {
    plain(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Codes may share their marks, as in `%^BOLD%^RED%^`, so a known colour is a code wherever it
/// stands.
fn without_colors(text: &str) -> String {
    let mut kept = String::new();
    let mut is_open = false;
    let last = text.matches("%^").count();
    for (position, piece) in text.split("%^").enumerate() {
        let is_color = position > 0 && COLORS.contains(&piece.strip_prefix("B_").unwrap_or(piece));
        let looks_like_code = !piece.is_empty()
            && piece
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_#:".contains(c));
        let is_code = is_color && (is_open || position < last)
            || is_open && position < last && looks_like_code;
        if !is_code {
            kept.push_str(piece);
        }
        is_open = !is_code;
    }
    kept
}

fn without_escapes(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        if c == '\u{1b}' && rest.next_if_eq(&'[').is_some() {
            rest.find(|c| ('@'..='~').contains(c));
        } else if !c.is_control() || c == '\n' || c == '\t' {
            kept.push(c);
        }
    }
    kept
}

/// As part of a name that a script can write.
pub(super) fn identifier(text: &str) -> String {
    crate::base::fold(text).replace(|c| !unicode_ident::is_xid_continue(c), "_")
}

/// Whether an item's name would read wrongly after "a". Only a single word is judged.
pub(super) fn looks_plural(name: &str) -> bool {
    let is_plain_word = name.chars().all(|c| c.is_ascii_lowercase());
    is_plain_word
        && name.ends_with('s')
        && !["ss", "us", "is"]
            .iter()
            .any(|ending| name.ends_with(ending))
}
