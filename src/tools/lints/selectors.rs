//! Placeholders with choices that will not choose, or not read, as they seem to.

use super::Lints;
use super::sorts::Sort;
use crate::base::{Set, excerpt, fault, with_stack};
use crate::compile::{Expr, Prose};
use crate::syntax::ast::Part;
use crate::things::english;

const CODE: &str = "placeholder-form";

/// What is rightly joined to the word before it, besides anything of one or two letters.
const ENDINGS: &str = "ies ves ren ing est ess ness ish ful less ling lings ette ine ers ted ned \
    red ped ged led ier iest ily man men woman women folk self selves ship hood like ward wards";

/// How a writer starts a condition.
const CONDITION_WORDS: &str = "if when unless not first second once after";

const SINGULAR_WORDS: &str = "a an one once first only single lone alone sole is was has does \
    isn't wasn't hasn't doesn't it its it's this that he she him his her i me my man person";
const PLURAL_WORDS: &str = "are were have do aren't weren't haven't don't they them their \
    they're these those we us our some many several few all both each times people cattle";
/// In the second choice, these show that 1 is meant to be the first time.
const LATER_WORDS: &str = "again back another more still";
/// In the second choice, these show that it is meant for 0.
const NONE_WORDS: &str = "no none nothing nobody never empty";

impl Lints<'_> {
    pub(super) fn selectors(&mut self) {
        for line in self.shown_prose() {
            self.selectors_in(line);
        }
    }

    fn selectors_in(&mut self, prose: &Prose) {
        let sources = &self.program.sources;
        let mut shown = Set::default();
        for part in &prose.parts {
            if let Part::Value(value) = part {
                shown.insert(sources.text(value.span));
                value.for_each_child(&mut |inner| _ = shown.insert(sources.text(inner.span)));
            }
        }
        let mut before = None;
        for part in &prose.parts {
            match part {
                Part::Selector(subject, choices) if touches_a_word(before) => {
                    self.joined_words(subject, choices, before);
                }
                Part::Selector(subject, choices) if !shown.contains(sources.text(subject.span)) => {
                    self.count_as_truth(subject, choices);
                }
                Part::Alternatives { choices, .. } => self.phrase_as_condition(choices),
                _ => {}
            }
            if let Part::Selector(_, choices) | Part::Alternatives { choices, .. } = part {
                for choice in choices {
                    with_stack(|| self.selectors_in(choice));
                }
            }
            before = Some(part);
        }
    }

    /// `word<calm: softly>`, but not `cow<n: /s>` or `grand<heir: son/daughter>`.
    fn joined_words(&mut self, subject: &Expr, choices: &[Prose], before: Option<&Part<Expr>>) {
        let ends_word = match before {
            Some(Part::Plain(text)) => !text.ends_with(is_spaced_letter),
            _ => false,
        };
        let is_truth = self.survey.sort_of(self.program, subject) == Sort::Truth;
        let given: Vec<&Prose> = choices.iter().filter(|it| !it.parts.is_empty()).collect();
        let is_own_word = |choice: &&Prose| {
            let typed = self.program.sources.text(choice.span);
            let word = typed.split(|c: char| !c.is_alphabetic()).next();
            let word = word.unwrap_or_default();
            let is_ending = word.chars().count() <= 2 || is_among(word, ENDINGS);
            typed.starts_with(is_spaced_letter) && (ends_word || !is_ending)
        };
        let may_be_compound = given.len() > 1 && !is_truth && !ends_word;
        let Some(first) = given.first() else {
            return;
        };
        if may_be_compound || !given.iter().all(is_own_word) {
            return;
        }
        let words = excerpt(self.program.sources.text(first.span));
        let joined = fault!(
            first.span =>
            "\"{words}\" runs into the word before it, because spaces after the colon do not count";
            "put the space before the `<`; it is dropped when the placeholder gives nothing"
        );
        self.warn(CODE, joined);
    }

    /// `<visits: Welcome back/Hello>`, but not `<visits: is/are>`.
    fn count_as_truth(&mut self, subject: &Expr, choices: &[Prose]) {
        let [one, other] = choices else {
            return;
        };
        let sources = &self.program.sources;
        if self.survey.sort_of(self.program, subject) != Sort::Count
            || other.as_plain().is_none()
            || are_singular_and_plural(sources.text(one.span), sources.text(other.span))
        {
            return;
        }
        let typed = excerpt(sources.text(subject.span));
        let counted = fault!(
            subject.span =>
            "`{typed}` is a number, so the first choice is for exactly 1, and the second for 0 \
             and for 2 or more";
            "to ask whether there is any, write <({typed} > 0): …/…>"
        );
        self.warn(CODE, counted);
    }

    /// `<first time: Hello/Hello again>`, but not `<He says: go/She says: stay>`.
    fn phrase_as_condition(&mut self, choices: &[Prose]) {
        let sources = &self.program.sources;
        let Some((first, others)) = choices.split_first() else {
            return;
        };
        let Some((head, rest)) = sources.text(first.span).split_once(':') else {
            return;
        };
        let words: Vec<&str> = head.split_whitespace().collect();
        let is_condition = head.contains(['=', '≥', '≤', '≠'])
            || words
                .first()
                .is_some_and(|word| is_among(word, CONDITION_WORDS))
            || (words.len() <= 3 && head.starts_with(char::is_lowercase));
        let is_wording = head.contains(['<', '\\', ','])
            || words.len() > 6
            || rest.starts_with(|c: char| c.is_ascii_digit() || c == '\\')
            || rest.trim_start().starts_with(['"', '“', '‘', '\''])
            || others
                .iter()
                .any(|other| sources.text(other.span).contains(':'));
        if !is_condition || is_wording {
            return;
        }
        let head = excerpt(head);
        let random = fault!(
            first.span =>
            "`{head}` is not one name, so it is shown as text, and the choice is made at random";
            "put a condition in parentheses, as in <(visits = 0): a/b>; for a first time, use \
             `once {{ … }}` or `in turn {{ … }}`; for a plain colon, write \\:"
        );
        self.warn(CODE, random);
    }
}

fn touches_a_word(before: Option<&Part<Expr>>) -> bool {
    match before {
        Some(Part::Plain(text)) => {
            text.ends_with(is_spaced_letter) || text.ends_with([',', '.', ';', '!', '?'])
        }
        Some(Part::Value(_) | Part::Pronoun { .. }) => true,
        _ => false,
    }
}

/// A letter of Latin, Greek, Cyrillic or Armenian. Many later scripts put no space between words.
fn is_spaced_letter(letter: char) -> bool {
    letter.is_alphabetic() && letter < '\u{590}'
}

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

fn are_singular_and_plural(one: &str, other: &str) -> bool {
    let one = lower_case_words(one);
    let other = lower_case_words(other);
    let has_more = |these: &[String], those: &[String], list| {
        let mut own = these.iter().filter(|word| !those.contains(word));
        own.any(|word| is_among(word, list))
    };
    if has_more(&other, &one, NONE_WORDS) || has_more(&one, &other, LATER_WORDS) {
        return false;
    }
    let is_inflected = |word: &String| other.iter().any(|form| are_forms_of_one_word(word, form));
    one.is_empty()
        || has_more(&one, &other, SINGULAR_WORDS)
        || has_more(&other, &one, PLURAL_WORDS)
        || has_more(&other, &one, LATER_WORDS)
        || one.iter().any(is_inflected)
}

/// Enough of them to judge by, since each is compared with each.
fn lower_case_words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphabetic() && !matches!(c, '\'' | '’'));
    let words = words.filter(|word| !word.is_empty()).take(40);
    words
        .map(|word| word.to_lowercase().replace('’', "'"))
        .collect()
}

/// "ox" and "oxen", "goes" and "go", or in any language two words with one stem.
fn are_forms_of_one_word(one: &str, other: &str) -> bool {
    let stem = one.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    one != other
        && (stem.count() >= 3 || english::plural(one) == other || one == format!("{other}es"))
}
