//! Makes TOML out of what a word processor does to it. The insides of strings are left alone.

use unicode_ident::is_xid_continue;

/// Straightens curly quotes around strings, odd spaces, dashes for minus, `True`, `07`, and bare keys with accents.
pub(crate) fn straighten(text: String) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => keep(&mut plain, rest, rest.find('\n').unwrap_or(rest.len())),
            '"' | '\'' => keep(&mut plain, rest, straight_string_length(rest, first)),
            '“' | '”' | '„' => curly_string(&mut plain, rest, &['”', '“']),
            '‘' | '’' => curly_string(&mut plain, rest, &['’', '‘']),
            '–' | '−' => replace(&mut plain, first, '-'),
            '\u{c}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => replace(&mut plain, first, ' '),
            space if space.is_whitespace() && !space.is_ascii() => replace(&mut plain, space, ' '),
            letter if is_xid_continue(letter) => word(&mut plain, rest),
            other => keep(&mut plain, rest, other.len_utf8()),
        };
        rest = &rest[length..];
    }
    plain
}

fn keep(plain: &mut String, rest: &str, length: usize) -> usize {
    plain.push_str(&rest[..length]);
    length
}

fn replace(plain: &mut String, typed: char, meant: char) -> usize {
    plain.push(meant);
    typed.len_utf8()
}

fn word(plain: &mut String, rest: &str) -> usize {
    let length = rest.find(|c: char| !is_xid_continue(c) && c != '-').unwrap_or(rest.len());
    let (word, after) = rest.split_at(length);
    let is_key = || after.trim_start_matches(' ').starts_with(['=', '.']) || plain.ends_with('.');
    let is_padded = word.starts_with('0') && word.bytes().all(|byte| byte.is_ascii_digit()) && !after.starts_with(':');
    if !word.is_ascii() && is_key() {
        plain.extend(["\"", word, "\""]);
    } else if is_padded && plain.trim_end_matches(' ').ends_with('=') {
        plain.extend([word[..length - 1].trim_start_matches('0'), &word[length - 1..]]);
    } else {
        let truth = ["true", "false"].into_iter().find(|truth| word.eq_ignore_ascii_case(truth) && !is_key());
        plain.push_str(truth.unwrap_or(word));
    }
    length
}

fn straight_string_length(rest: &str, quote: char) -> usize {
    let (bytes, quote) = (rest.as_bytes(), quote as u8);
    let fence: &[u8] = if bytes.starts_with(&[quote; 3]) { &[quote; 3] } else { &[quote] };
    let mut at = fence.len();
    while at < bytes.len() {
        if bytes[at..].starts_with(fence) {
            // A long string may end in quotes of its own.
            let quotes = bytes[at..].iter().take_while(|&&byte| byte == quote).count();
            return at + if fence.len() == 1 { 1 } else { quotes };
        } else if bytes[at] == b'\n' && fence.len() == 1 {
            return at;
        }
        at += if bytes[at] == b'\\' && quote == b'"' { 2 } else { 1 };
    }
    bytes.len()
}

/// The closing quote is the first that ends a value or a key, since `’` is also an apostrophe.
fn curly_string(plain: &mut String, rest: &str, closers: &[char]) -> usize {
    const QUOTE: usize = '“'.len_utf8();
    let inside = &rest[QUOTE..];
    let ends_value = |after: &str| {
        let mut next = after.chars().skip_while(|&c| c != '\n' && c.is_whitespace());
        next.next().is_none_or(|next| ",]}#=.\n".contains(next))
    };
    let is_end = |&(at, c): &(usize, char)| c == '\n' || (closers.contains(&c) && ends_value(&inside[at + QUOTE..]));
    match inside.char_indices().find(is_end) {
        Some((end, closer)) if closer != '\n' => {
            plain.extend(["\"", &inside[..end].replace("\\\"", "\"").replace('"', "\\\""), "\""]);
            end + 2 * QUOTE
        }
        unclosed => keep(plain, rest, unclosed.map_or(rest.len(), |(end, _)| QUOTE + end)),
    }
}
