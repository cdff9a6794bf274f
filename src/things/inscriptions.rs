//! Written text: framed, and garbled for a reader who lacks its language.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::matching::words;
use crate::base::{Entity, Name, Outcome, Set, fold, hash_text, mix};
use crate::interpreter::phrasebook;
use crate::interpreter::values;
use crate::interpreter::{About, Machine};
use crate::things::nouns;
use crate::world::Dice;

const WIDEST_LINE: usize = 56;

pub(super) fn read(machine: &mut Machine, thing: Entity, reader: Entity) -> Outcome<String> {
    let text = nouns::wording(machine, thing, Name::INSCRIPTION)?
        .map(|text| text.to_string())
        .unwrap_or_default();
    let language = machine.property(thing, Name::LANGUAGE)?;
    let known = machine.property(reader, Name::LANGUAGES)?;
    machine.visit(text.len())?;
    let (phrase, text) =
        match !language.is_true() || known.items().iter().any(|known| known.equals(&language)) {
            true => ("reads", text),
            false => (
                "reads_foreign",
                garbled(
                    &text,
                    hash_text(&fold(&values::literal(machine, &language))),
                ),
            ),
        };
    Ok(format!(
        "{}\n{}",
        phrasebook::phrase(machine, phrase, About::thing(thing))?,
        framed(&text)
    ))
}

fn framed(text: &str) -> String {
    let text = text
        .replace('\t', " ")
        .replace("\r\n", "\n")
        .replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    let lines = textwrap::wrap(text.trim_matches('\n'), WIDEST_LINE);
    let width = lines
        .iter()
        .map(|line| line.width())
        .max()
        .unwrap_or_default();
    let rows: String = lines
        .iter()
        .map(|line| format!("│ {line}{} │\n", " ".repeat(width - line.width())))
        .collect();
    let edge = "─".repeat(width + 2);
    format!("┌{edge}┐\n{rows}└{edge}┘")
}

/// Letters depend on their place and not on what they hide, so the result is no cipher to be
/// broken.
fn garbled(text: &str, language: u64) -> String {
    let (real, salt): (Set<String>, _) = (
        words(text).into_iter().collect(),
        mix(&[language, hash_text(text)]),
    );
    let is_letter = |c: char| c.is_alphanumeric() || unicode_ident::is_xid_continue(c) && c != '_';
    let mut garbled = String::new();
    for piece in text.split_inclusive(|c| !is_letter(c)) {
        let word = piece.trim_end_matches(|c| !is_letter(c));
        let start = garbled.len() as u64;
        let attempt = |attempt: u64| -> String {
            let letters = word.chars().filter(|c| c.width() != Some(0)).zip(0..);
            letters
                .map(|(c, place)| stand_in(c, place + start, mix(&[salt, start, place, attempt])))
                .collect()
        };
        garbled.extend(
            (0..20)
                .map(attempt)
                .find(|made| !real.contains(&*fold(made)))
                .or_else(|| Some("?".repeat(word.width()))),
        );
        garbled.push_str(&piece[word.len()..]);
    }
    garbled
}

/// Another character of the same width and case. Vowels alternate with consonants, so that it looks
/// like speech.
fn stand_in(c: char, place: u64, bits: u64) -> char {
    let pool = match c {
        _ if c.width() == Some(2) => "乂丫卞弋乇丏尢屮巛廾彐爿疋禸耒艮襾豸隶鬯",
        _ if c.is_numeric() => "0123456789",
        _ if place.is_multiple_of(2) => "bdgkhlmnrstvz",
        _ => "aeiouy",
    };
    let others: Vec<char> = pool
        .chars()
        .filter(|other| !other.eq_ignore_ascii_case(&c))
        .collect();
    let other = others[Dice::scale(bits, others.len() as u64) as usize];
    if c.is_uppercase() {
        other.to_ascii_uppercase()
    } else {
        other
    }
}
