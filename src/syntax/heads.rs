//! Knows the head of a line of prose, such as `text:` or `say mabel @weary:`, before any parsing.
//!
//! Its words are not reserved, so `say` in `foreach x in say text: …` is a list's name. A head with
//! more than a keyword is therefore looked for only where a statement could start.

use super::characters::{
    is_one_of, is_word_char, opens_string, skip_spaces, split_word, string_length,
};
use super::keywords::{PROSE_WORDS, RESERVED};
use super::wording::words;

/// The word before a colon that a text starts with, and what follows the colon. `Response` may
/// have a number between.
pub(super) fn keyword_with_colon(text: &str) -> Option<(&str, &str)> {
    let (word, after) = split_word(text);
    if let Some(bare) = response_word(word) {
        let after_number = skip_spaces(after).trim_start_matches(|c: char| c.is_ascii_digit());
        return Some((bare, skip_spaces(after_number).strip_prefix(':')?));
    }
    Some((word, skip_spaces(after).strip_prefix(':')?)).filter(|_| !word.is_empty())
}

/// What follows `text:`, `Response 2:` and their like.
pub(super) fn after_short_head(text: &str) -> Option<&str> {
    let (word, after) = keyword_with_colon(text)?;
    (is_one_of(word, &PROSE_WORDS) || word.eq_ignore_ascii_case("response")).then_some(after)
}

pub(super) fn may_start_head(word: &str) -> bool {
    is_one_of(word, &PROSE_WORDS)
        || is_one_of(word, &["say", "label"])
        || response_word(word).is_some()
}

/// Where the colon stands in any other head that a text starts with. `before` is the code of its
/// line so far.
pub(super) fn colon_of_long_head(before: &str, text: &str) -> Option<usize> {
    let (word, after) = split_word(text);
    let next = skip_spaces(after);
    let from_colon = if word.eq_ignore_ascii_case("say") {
        let may_speak = ends_before_statement(before) || ends_with_loops_list(before);
        to_colon(next, &['=']).filter(|_| may_speak)?
    } else if word.eq_ignore_ascii_case("label") {
        Some(next).filter(|_| before.trim().is_empty())?
    } else if response_word(word).is_some() {
        let has_parts = next.starts_with(|c| c == '@' || is_word_char(c));
        to_colon(next, &[]).filter(|_| has_parts && ends_before_statement(before))?
    } else if is_one_of(word, &PROSE_WORDS) {
        after_marks(next)
    } else {
        return None;
    };
    from_colon
        .starts_with(':')
        .then(|| text.len() - from_colon.len())
}

/// `Response` without any digits that are joined to it.
fn response_word(word: &str) -> Option<&str> {
    let bare = word.trim_end_matches(|c: char| c.is_ascii_digit());
    bare.eq_ignore_ascii_case("response").then_some(bare)
}

fn after_marks(mut text: &str) -> &str {
    loop {
        if let Some(tag) = text.strip_prefix('@') {
            text = skip_spaces(split_word(tag).1);
        } else if let Some(after) = text.strip_prefix('+') {
            text = skip_spaces(after);
        } else {
            return text;
        }
    }
}

/// The text from its first colon outside strings and parentheses, unless something that no head
/// holds comes first.
fn to_colon<'t>(mut text: &'t str, also_barred: &[char]) -> Option<&'t str> {
    let mut depth = 0_usize;
    loop {
        let c = text.chars().next()?;
        let mut length = c.len_utf8();
        match c {
            ':' if depth == 0 => return Some(text),
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1)?,
            '\n' | '#' | '{' | '}' | '[' | ']' => return None,
            _ if depth == 0 && also_barred.contains(&c) => return None,
            _ if opens_string(c) => length = string_length(text)?,
            _ => {}
        }
        text = &text[length..];
    }
}

fn last_word(code: &str) -> &str {
    let code = code.trim_end();
    &code[code.trim_end_matches(is_word_char).len()..]
}

fn ends_before_statement(code: &str) -> bool {
    let code = code.trim_end();
    match code.strip_suffix(':') {
        Some(labelled) => is_one_of(
            last_word(labelled),
            &["yes", "no", "win", "lose", "afterwards"],
        ),
        None => {
            code.is_empty()
                || code.ends_with([']', '{', '}'])
                || is_one_of(last_word(code), &["then", "else", "once"])
        }
    }
}

/// As in `foreach guest in guests`. Only a contest has two values with nothing between them.
fn ends_with_loops_list(code: &str) -> bool {
    code.trim_end().ends_with(|c| c == ')' || is_word_char(c))
        && !is_one_of(last_word(code), &RESERVED)
        && !words(code).any(|word| word.eq_ignore_ascii_case("vs"))
}
