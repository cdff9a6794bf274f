//! Emphasis in a text that is being put together.
//!
//! The compiler turns a writer's stars into marks, which are characters that Unicode keeps out of
//! all text. They pass through placeholders and translation with the words around them, and are
//! taken out when the line becomes an event.

use serde::{Deserialize, Serialize};

/// Each is the mark that opens, and the one that closes.
pub(crate) const EMPHASIS: [char; 2] = ['\u{fdd0}', '\u{fdd1}'];
pub(crate) const STRONG: [char; 2] = ['\u{fdd2}', '\u{fdd3}'];

/// A stretch of a line that is all set alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TextPart {
    /// Its words.
    pub text: String,
    /// Whether it was written `*so*`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub emphasis: bool,
    /// Whether it was written `**so**`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub strong: bool,
}

impl TextPart {
    pub(crate) fn plain(text: String) -> TextPart {
        TextPart {
            text,
            emphasis: false,
            strong: false,
        }
    }
}

pub(crate) fn is_mark(c: char) -> bool {
    EMPHASIS.contains(&c) || STRONG.contains(&c)
}

/// The text without its marks, and its parts if any of them is emphasised.
pub(crate) fn split(marked: String) -> (String, Vec<TextPart>) {
    if marked.is_ascii() || !marked.contains(is_mark) {
        return (marked, Vec::new());
    }
    let mut parts = Vec::new();
    let mut open_emphasis = 0;
    let mut open_strong = 0;
    for piece in marked.split_inclusive(is_mark) {
        let part = TextPart {
            text: piece.trim_end_matches(is_mark).to_owned(),
            emphasis: open_emphasis > 0,
            strong: open_strong > 0,
        };
        append(&mut parts, part);
        let change = |[open, close]: [char; 2]| {
            i64::from(piece.ends_with(open)) - i64::from(piece.ends_with(close))
        };
        open_emphasis += change(EMPHASIS);
        open_strong += change(STRONG);
    }
    let text = marked.replace(is_mark, "");
    if !parts.iter().any(|part| part.emphasis || part.strong) {
        parts.clear();
    }
    (text, parts)
}

/// Adds a part, as more of the last one if that is set alike.
pub(crate) fn append(parts: &mut Vec<TextPart>, part: TextPart) {
    match parts.last_mut() {
        _ if part.text.is_empty() => {}
        Some(last) if last.emphasis == part.emphasis && last.strong == part.strong => {
            last.text.push_str(&part.text);
        }
        _ => parts.push(part),
    }
}
