//! Cuts LPC source into tokens.

use std::rc::Rc;

use super::{LpcLine, Notes};

const LONG_SIGNS: [&str; 23] = [
    "...", "..", "::", "->", "++", "--", "||", "&&", "==", "!=", "<=", ">=", "<<", ">>", "+=",
    "-=", "*=", "/=", "%=", "|=", "&=", "^=", "##",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    Number,
    /// Its text is what the string holds.
    Text,
    Sign,
    /// Its text says what is wrong with it.
    Broken,
}

#[derive(Clone)]
pub(super) struct Token {
    pub kind: Kind,
    pub text: Rc<str>,
    pub at: LpcLine,
    pub starts_line: bool,
    pub follows_space: bool,
}

impl Token {
    pub fn is(&self, spelling: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Sign) && *self.text == *spelling
    }

    pub fn is_any(&self, spellings: &[&str]) -> bool {
        spellings.iter().any(|spelling| self.is(spelling))
    }

    /// Another token in this one's place.
    pub fn with(&self, kind: Kind, text: &str) -> Token {
        Token {
            kind,
            text: text.into(),
            ..self.clone()
        }
    }
}

/// `misread_as` names the encoding if some bytes were not of it.
pub(super) fn read(source: &str, start: &LpcLine, misread_as: Option<&str>) -> (Vec<Token>, Notes) {
    let mut tokens = Vec::new();
    let mut notes = Notes::default();
    let mut at = start.clone();
    let mut rest = source;
    let mut starts_line = true;
    let mut follows_space = false;
    while let Some(first) = rest.chars().next() {
        let length = if let Some(length) = blank(rest, &at, &mut notes) {
            starts_line = starts_line || first == '\n';
            follows_space = true;
            length
        } else {
            let (mut kind, mut text, length) = token(rest, first);
            if let Some(encoding) =
                misread_as.filter(|_| text.contains(char::REPLACEMENT_CHARACTER))
            {
                kind = Kind::Broken;
                text = format!(
                    "this text is not {encoding}; name its encoding, as in --encoding latin1"
                );
            }
            tokens.push(Token {
                kind,
                text: text.into(),
                at: at.clone(),
                starts_line,
                follows_space,
            });
            starts_line = false;
            follows_space = false;
            length
        };
        at.number += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    (tokens, notes)
}

/// The length of a space, a comment or a line continuation.
fn blank(rest: &str, at: &LpcLine, notes: &mut Notes) -> Option<usize> {
    if rest.starts_with("//") {
        return Some(line_length(rest));
    } else if let Some(inside) = rest.strip_prefix("/*") {
        return inside.find("*/").map(|end| end + 4).or_else(|| {
            notes.add(
                at,
                "this comment is never closed, so the rest of the file is lost",
            );
            Some(rest.len())
        });
    } else if let Some(after) = rest.strip_prefix('\\') {
        return after
            .trim_start_matches([' ', '\t'])
            .strip_prefix('\n')
            .map(|next| rest.len() - next.len());
    }
    rest.chars()
        .next()
        .filter(|c| c.is_whitespace() || c.is_control())
        .map(char::len_utf8)
}

fn line_length(rest: &str) -> usize {
    rest.find('\n').unwrap_or(rest.len())
}

fn word_length(rest: &str) -> usize {
    rest.find(|c| !unicode_ident::is_xid_continue(c))
        .unwrap_or(rest.len())
}

fn token(rest: &str, first: char) -> (Kind, String, usize) {
    let plain = |kind, length: usize| (kind, rest[..length].to_owned(), length);
    let special = match first {
        '"' => Some(string(rest, &['"'])),
        '“' | '”' => Some(string(rest, &['”', '“'])),
        '\'' => character(rest),
        '@' => text_block(rest),
        _ => None,
    };
    special.unwrap_or_else(|| match word_length(rest) {
        0 => {
            let long = LONG_SIGNS.iter().find(|sign| rest.starts_with(**sign));
            plain(Kind::Sign, long.map_or(first.len_utf8(), |sign| sign.len()))
        }
        length if first.is_ascii_digit() => {
            let fraction = rest[length..]
                .strip_prefix('.')
                .filter(|after| after.starts_with(|c: char| c.is_ascii_digit()));
            plain(
                Kind::Number,
                length + fraction.map_or(0, |digits| 1 + word_length(digits)),
            )
        }
        length => plain(Kind::Word, length),
    })
}

/// Some drivers let a string run over lines. One that would then end where no string can has lost
/// its quote.
fn string(rest: &str, closers: &[char]) -> (Kind, String, usize) {
    let mut text = String::new();
    let mut inside = rest.chars();
    let mut has_lines = false;
    inside.next();
    while let Some(c) = inside.next() {
        match c {
            '\\' => text.extend(escape(&mut inside)),
            _ if closers.contains(&c) => {
                if has_lines
                    && !inside
                        .as_str()
                        .trim_start()
                        .starts_with([')', ',', '+', ';', '"', ']', '}'])
                {
                    break;
                }
                return (Kind::Text, text, rest.len() - inside.as_str().len());
            }
            _ => {
                has_lines |= c == '\n';
                text.push(c);
            }
        }
    }
    let line = rest[..line_length(rest)].trim_end().trim_end_matches(';');
    (
        Kind::Broken,
        "this string has no closing quote".to_owned(),
        line.len(),
    )
}

/// What follows a backslash.
fn escape(inside: &mut std::str::Chars) -> Option<char> {
    let mut code = |skipped: usize, radix: u32, most: usize| {
        let rest = &inside.as_str()[skipped..];
        let digits = rest
            .chars()
            .take(most)
            .take_while(|c| c.is_digit(radix))
            .count();
        let code = u32::from_str_radix(&rest[..digits], radix)
            .ok()
            .and_then(char::from_u32)?;
        *inside = rest[digits..].chars();
        Some(code)
    };
    if let Some(octal) = code(0, 8, 3) {
        return Some(octal);
    }
    if let Some(digits) = inside
        .as_str()
        .strip_prefix('x')
        .and_then(|rest| rest.get(..2))
        && let Ok(hexadecimal) = u8::from_str_radix(digits, 16)
    {
        inside.nth(2);
        return Some(hexadecimal.into());
    }
    match inside.next()? {
        '\n' | 'r' | 'a' | 'b' => None,
        'n' => Some('\n'),
        't' => Some('\t'),
        'e' => Some('\u{1b}'),
        other => Some(other),
    }
}

fn character(rest: &str) -> Option<(Kind, String, usize)> {
    let mut inside = rest[1..].chars();
    let character = match inside.next().filter(|&c| c != '\n')? {
        '\\' => escape(&mut inside)?,
        plain => plain,
    };
    let after = inside.as_str().strip_prefix('\'')?;
    Some((
        Kind::Number,
        u32::from(character).to_string(),
        rest.len() - after.len(),
    ))
}

/// `@END`, then lines up to one that starts with `END`.
fn text_block(rest: &str) -> Option<(Kind, String, usize)> {
    let opening = &rest[1..];
    let (mark, after) = opening.split_at(word_length(opening));
    let body = after
        .trim_start_matches([' ', '\t'])
        .strip_prefix('\n')
        .filter(|_| !mark.is_empty())?;
    let mut length = 0;
    for line in body.split_inclusive('\n') {
        if let Some(tail) = line
            .trim_start()
            .strip_prefix(mark)
            .filter(|tail| word_length(tail) == 0)
        {
            let end = rest.len() - body.len() + length + line.len() - tail.len();
            return Some((Kind::Text, body[..length].to_owned(), end));
        }
        length += line.len();
    }
    Some((
        Kind::Broken,
        format!("no line starts with `{mark}` to end this text"),
        rest.len(),
    ))
}
