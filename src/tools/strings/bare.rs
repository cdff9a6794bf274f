//! Prose without its placeholders, with each of their choices as whole words of its own.

use crate::base::emphasis::is_mark;
use crate::base::with_stack;
use crate::syntax::ast::{Part, Prose};

/// A longer start or end of a word is not repeated, so that the result stays in proportion.
const LONGEST_AFFIX: usize = 100;

pub(super) fn bare<E>(prose: &Prose<E>) -> String {
    let mut words = String::new();
    write(prose, &mut words);
    words
}

fn write<E>(prose: &Prose<E>, words: &mut String) {
    let mut is_after_placeholder = false;
    for (position, part) in prose.parts.iter().enumerate() {
        match part {
            Part::Plain(text) => words.extend(text.chars().filter(|&c| !is_mark(c))),
            Part::Value(_) => keep_apart(words),
            Part::Pronoun { forms, .. } => {
                keep_apart(words);
                words.push_str(forms[0]);
            }
            Part::Alternatives { choices, .. } | Part::Selector(_, choices) => {
                let choices: Vec<String> = with_stack(|| choices.iter().map(bare).collect());
                if is_after_placeholder && starts_word(&choices) {
                    words.push(' ');
                }
                let after = match prose.parts.get(position + 1) {
                    Some(Part::Plain(text)) => text,
                    _ => "",
                };
                write_choices(&choices, after, words);
            }
        }
        is_after_placeholder = !matches!(part, Part::Plain(_) | Part::Value(_));
    }
}

fn keep_apart(words: &mut String) {
    if words.ends_with(char::is_alphanumeric) {
        words.push(' ');
    }
}

/// Signs do not, and nor do endings as in `<cow/bull><n: /s>`.
fn starts_word(choices: &[String]) -> bool {
    let has_letter_first = |choice: &String| choice.starts_with(char::is_alphanumeric);
    let could_be_ending = |choice: &String| choice.chars().all(char::is_lowercase);
    let are_endings = choices.iter().any(String::is_empty) && choices.iter().all(could_be_ending);
    choices.iter().any(has_letter_first) && !are_endings
}

/// A choice within a word, as in `cow<n: /s>` or `<un/re>do`, is written with the rest of the word.
fn write_choices(choices: &[String], after: &str, words: &mut String) {
    let joins_stem = choices.iter().any(|choice| choice.starts_with(is_in_word));
    let joins_ending = choices.iter().any(|choice| choice.ends_with(is_in_word));
    let stem = affix(words.rsplit(|c| !is_in_word(c)).next(), joins_stem);
    let ending = affix(after.split(|c| !is_in_word(c)).next(), joins_ending);
    for (position, choice) in choices.iter().enumerate() {
        if position > 0 {
            if words.ends_with(is_in_word) || choices[position - 1].is_empty() {
                words.push_str(&ending);
            }
            words.push(' ');
            if choice.is_empty() || choice.starts_with(is_in_word) {
                words.push_str(&stem);
            }
        }
        words.push_str(choice);
    }
}

fn affix(letters: Option<&str>, is_joined: bool) -> String {
    let is_wanted = |letters: &&str| {
        is_joined && letters.len() < LONGEST_AFFIX && letters.contains(char::is_alphabetic)
    };
    letters.filter(is_wanted).unwrap_or_default().to_owned()
}

fn is_in_word(c: char) -> bool {
    c.is_alphabetic() || matches!(c, '\'' | '’')
}
