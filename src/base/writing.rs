//! How the world's writing systems differ, where that touches what a player reads or types.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::fold;

/// The zero of each set of digits that keyboards give. Full-width digits decompose to ASCII.
const ZEROS: [char; 17] = [
    '\u{660}', '\u{6f0}', '\u{7c0}', '\u{966}', '\u{9e6}', '\u{a66}', '\u{ae6}', '\u{b66}',
    '\u{be6}', '\u{c66}', '\u{ce6}', '\u{d66}', '\u{e50}', '\u{ed0}', '\u{f20}', '\u{1040}',
    '\u{17e0}',
];

/// The form in which a player's words are compared: folded, with ASCII digits, and without the
/// marks that people leave out when they type.
pub(crate) fn typed_form(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return fold(text);
    }
    let bare: String = text
        .nfkd()
        .filter(|&c| !is_left_out(c))
        .map(ascii_number)
        .collect();
    Cow::Owned(fold(&bare).into_owned())
}

fn is_left_out(c: char) -> bool {
    let is_accent = matches!(c, '\u{300}'..='\u{36f}');
    let is_hebrew_point = matches!(c, '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}');
    let is_arabic_sign = matches!(c, '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}');
    let is_direction = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2066}'..='\u{2069}'
    );
    is_accent || is_hebrew_point || is_arabic_sign || is_direction
}

fn ascii_number(c: char) -> char {
    const ARABIC_DECIMAL_POINT: char = '\u{66b}';
    if c == ARABIC_DECIMAL_POINT {
        return '.';
    }
    let digit = |zero: &char| char::from_digit((c as u32).checked_sub(*zero as u32)?, 10);
    ZEROS.iter().find_map(digit).unwrap_or(c)
}

/// Chinese and Japanese letters and signs, which have no spaces between them.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{2e80}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}'
        | '\u{ff01}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether a letter's script joins words, or joins particles to them. Latin, Greek, Cyrillic and
/// Armenian, which come before Hebrew, do not.
pub(crate) fn joins_words(c: char) -> bool {
    c >= '\u{590}' && !matches!(c, '\u{1e00}'..='\u{1fff}')
}

/// What goes between two pieces of one paragraph.
pub(crate) fn gap(before: &str, after: &str) -> &'static str {
    match (before.chars().next_back(), after.chars().next()) {
        (Some(last), Some(next)) if last.is_whitespace() || next.is_whitespace() => "",
        (Some(last), Some(next)) if is_unspaced(last) && is_unspaced(next) => "",
        (Some(_), Some(_)) => " ",
        _ => "",
    }
}
