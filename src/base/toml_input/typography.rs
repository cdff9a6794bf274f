//! Makes TOML out of what a word processor does to it. The insides of strings are left alone.

use std::ops::Range;

use unicode_ident::is_xid_continue;

/// A piece of the typed text, and the piece of the straightened text that stands for it. Either may
/// be empty.
#[cfg_attr(
    not(feature = "tools"),
    expect(dead_code, reason = "only an editor needs the way back")
)]
pub(crate) struct Replacement {
    pub typed: Range<usize>,
    pub plain: Range<usize>,
}

struct Straightener<'a> {
    typed: &'a str,
    /// How much of `typed` has been dealt with.
    at: usize,
    plain: String,
    replacements: Vec<Replacement>,
}

/// Straightens curly quotes around strings, odd spaces, dashes for minus, `True`, `07`, and bare
/// keys with accents.
pub(crate) fn straighten(text: String) -> String {
    Straightener::run(&text).plain
}

/// Where `straighten` changes the length of a text, in order.
#[cfg(feature = "tools")]
pub(crate) fn replacements(text: &str) -> Vec<Replacement> {
    Straightener::run(text).replacements
}

impl<'a> Straightener<'a> {
    fn run(typed: &'a str) -> Straightener<'a> {
        let mut this = Straightener {
            typed,
            at: 0,
            plain: String::with_capacity(typed.len()),
            replacements: Vec::new(),
        };
        while let Some(first) = this.rest().chars().next() {
            let rest = this.rest();
            match first {
                '#' => this.keep(rest.find('\n').unwrap_or(rest.len())),
                '"' | '\'' => this.keep(straight_string_length(rest, first)),
                '“' | '”' | '„' => this.curly_string(&['”', '“']),
                '‘' | '’' => this.curly_string(&['’', '‘']),
                '–' | '−' => this.replace(first.len_utf8(), "-"),
                '\u{c}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {
                    this.replace(first.len_utf8(), " ")
                }
                space if space.is_whitespace() && !space.is_ascii() => {
                    this.replace(space.len_utf8(), " ")
                }
                letter if is_xid_continue(letter) => this.word(),
                other => this.keep(other.len_utf8()),
            }
        }
        this
    }

    fn rest(&self) -> &'a str {
        &self.typed[self.at..]
    }

    fn keep(&mut self, length: usize) {
        self.plain.push_str(&self.rest()[..length]);
        self.at += length;
    }

    fn replace(&mut self, length: usize, meant: &str) {
        if length != meant.len() {
            let start = self.plain.len();
            self.replacements.push(Replacement {
                typed: self.at..self.at + length,
                plain: start..start + meant.len(),
            });
        }
        self.plain.push_str(meant);
        self.at += length;
    }

    fn insert(&mut self, meant: &str) {
        self.replace(0, meant);
    }

    fn word(&mut self) {
        let rest = self.rest();
        let length = rest
            .find(|c: char| !is_xid_continue(c) && c != '-')
            .unwrap_or(rest.len());
        let (word, after) = rest.split_at(length);
        let is_key =
            || after.trim_start_matches(' ').starts_with(['=', '.']) || self.plain.ends_with('.');
        let is_padded = word.starts_with('0')
            && word.bytes().all(|byte| byte.is_ascii_digit())
            && !after.starts_with(':');
        let truth = ["true", "false"]
            .into_iter()
            .find(|truth| word.eq_ignore_ascii_case(truth) && !is_key());
        if !word.is_ascii() && is_key() {
            self.insert("\"");
            self.keep(length);
            self.insert("\"");
        } else if is_padded && self.plain.trim_end_matches(' ').ends_with('=') {
            let digits = word.trim_start_matches('0').len().max(1);
            self.replace(length - digits, "");
            self.keep(digits);
        } else {
            self.replace(length, truth.unwrap_or(word));
        }
    }

    /// The closing quote is the first that ends a value or a key, since `’` is also an apostrophe.
    fn curly_string(&mut self, closers: &[char]) {
        const QUOTE: usize = '“'.len_utf8();
        let inside = &self.rest()[QUOTE..];
        let ends_value = |after: &str| {
            let mut next = after
                .chars()
                .skip_while(|&c| c != '\n' && c.is_whitespace());
            next.next().is_none_or(|next| ",]}#=.\n".contains(next))
        };
        let is_end = |&(at, c): &(usize, char)| {
            c == '\n' || (closers.contains(&c) && ends_value(&inside[at + QUOTE..]))
        };
        let end = match inside.char_indices().find(is_end) {
            Some((end, '\n')) => return self.keep(QUOTE + end),
            Some((end, _)) => end,
            None => return self.keep(QUOTE + inside.len()),
        };
        self.replace(QUOTE, "\"");
        for letter in inside[..end].chars() {
            if letter == '"' && !self.plain.ends_with('\\') {
                self.insert("\\");
            }
            self.keep(letter.len_utf8());
        }
        self.replace(QUOTE, "\"");
    }
}

fn straight_string_length(rest: &str, quote: char) -> usize {
    let bytes = rest.as_bytes();
    let quote = quote as u8;
    let fence: &[u8] = if bytes.starts_with(&[quote; 3]) {
        &[quote; 3]
    } else {
        &[quote]
    };
    let mut at = fence.len();
    while at < bytes.len() {
        if bytes[at..].starts_with(fence) {
            // A long string may end in quotes of its own.
            let quotes = bytes[at..]
                .iter()
                .take_while(|&&byte| byte == quote)
                .count();
            return at + if fence.len() == 1 { 1 } else { quotes };
        } else if bytes[at] == b'\n' && fence.len() == 1 {
            return at;
        }
        at += if bytes[at] == b'\\' && quote == b'"' {
            2
        } else {
            1
        };
    }
    bytes.len()
}
