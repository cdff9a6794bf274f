//! Gives an edited source the encoding, byte-order mark and line ends that its writer saved it with.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::base::Map;

/// The reverse of `Sources::decode`. If no line has come or gone, each keeps its own end.
pub(super) fn saved_like(original: &[u8], text: &str) -> Vec<u8> {
    let (typed, encoding, _) = UTF_8.decode(original);
    let mut ends = line_ends(&typed);
    let usual = commonest(&ends);
    if ends.len() != text.matches('\n').count() {
        ends.clear();
    }
    let mut saved = String::new();
    if Encoding::for_bom(original).is_some() {
        saved.push('\u{feff}');
    }
    for (number, line) in text.split_inclusive('\n').enumerate() {
        match line.strip_suffix('\n') {
            Some(line) => saved.extend([line, ends.get(number).unwrap_or(&usual)]),
            None => saved.push_str(line),
        }
    }
    // encoding_rs reads UTF-16 but does not write it.
    if encoding == UTF_16LE {
        saved.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        saved.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        saved.into_bytes()
    }
}

fn line_ends(typed: &str) -> Vec<&str> {
    let has_ordinary_ends = typed.trim_end().contains(['\n', '\r']);
    let mut ends = Vec::new();
    for (at, end) in typed.match_indices(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']) {
        match end {
            "\r" if typed[at..].starts_with("\r\n") => {}
            "\n" if typed[..at].ends_with('\r') => ends.push("\r\n"),
            "\n" | "\r" => ends.push(end),
            _ if has_ordinary_ends => {}
            _ => ends.push(end),
        }
    }
    ends
}

fn commonest<'t>(ends: &[&'t str]) -> &'t str {
    let mut counts = Map::<&str, usize>::default();
    for end in ends {
        *counts.entry(end).or_default() += 1;
    }
    let most = counts.into_iter().max_by_key(|(_, count)| *count);
    most.map_or("\n", |(end, _)| end)
}
