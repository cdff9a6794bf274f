//! What the hand-written scanners know of single characters, words and strings.

/// Any space, the invisible ones that come with pasted text among them.
pub(super) fn is_space(c: char) -> bool {
    (c.is_whitespace() && c != '\n') || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

pub(super) fn is_word_char(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c))
        && text.chars().all(is_word_char)
}

pub(super) fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn skip_spaces(text: &str) -> &str {
    text.trim_start_matches(is_space)
}

/// The word that a text starts with, and what follows it.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_word_char(c)).unwrap_or(text.len()))
}

pub(super) fn first_line(text: &str) -> &str {
    text.split_once('\n').map_or(text, |(line, _)| line)
}

pub(super) fn opens_string(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

/// Whether a backslash makes this character plain.
pub(super) fn is_escapable(c: char) -> bool {
    matches!(c, '<' | '>' | '/' | ':' | '"' | '\\' | '“' | '”')
}

/// Whether a `<` that stands before this text opens a placeholder.
/// In `1 << 2` neither does.
pub(super) fn opens_placeholder(after: &str) -> bool {
    // Each `<` of a row looks along the rest of it, so the look must end.
    const LONGEST_ROW: usize = 120;
    let row = after
        .bytes()
        .take(LONGEST_ROW)
        .take_while(|&byte| byte == b'<');
    after[row.count()..].starts_with(|c: char| !is_space(c) && c != '\n' && !c.is_ascii_digit())
}

/// The length of the string that `text` starts with, if it closes on its line. Inside the
/// parentheses of a placeholder, a quote opens a string of its own.
pub(super) fn string_length(text: &str) -> Option<usize> {
    #[derive(Default)]
    struct Open {
        is_curly: bool,
        placeholders: usize,
        parentheses: usize,
    }
    let mut chars = text.char_indices().peekable();
    let mut string = Open {
        is_curly: chars.next()?.1 != '"',
        ..Open::default()
    };
    let mut outer = Vec::new();
    while let Some((at, c)) = chars.next() {
        let closes = if string.is_curly {
            matches!(c, '”' | '“')
        } else {
            c == '"'
        };
        match c {
            '\n' => return None,
            '\\' => drop(chars.next_if(|&(_, next)| is_escapable(next))),
            '(' if string.placeholders > 0 => string.parentheses += 1,
            ')' if string.parentheses > 0 => string.parentheses -= 1,
            _ if string.parentheses > 0 && opens_string(c) => {
                outer.push(std::mem::replace(
                    &mut string,
                    Open {
                        is_curly: c != '"',
                        ..Open::default()
                    },
                ));
            }
            _ if string.parentheses > 0 => {}
            _ if closes => match outer.pop() {
                Some(enclosing) => string = enclosing,
                None => return Some(at + c.len_utf8()),
            },
            '<' if opens_placeholder(&text[at + 1..]) => string.placeholders += 1,
            '>' => string.placeholders = string.placeholders.saturating_sub(1),
            _ => {}
        }
    }
    None
}
