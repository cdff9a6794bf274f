//! Reads prose and its placeholders. A placeholder's form is decided first, with no fallback,
//! because trying the forms in turn takes exponential time.

use std::ops::Range;

use super::SourceReader;
use super::ast::{Expr, ExprKind, Part, Prose};
use super::characters::{
    is_escapable, is_name, is_one_of, is_space, is_word_char, opens_placeholder, opens_string,
    skip_spaces, string_length,
};
use super::mistakes::GLUE_FORM;
use crate::base::{Fault, Outcome, Span, fault};

const PRONOUNS: [[&str; 3]; 5] = [
    ["he", "she", "they"],
    ["him", "her", "them"],
    ["his", "her", "their"],
    ["his", "hers", "theirs"],
    ["himself", "herself", "themselves"],
];

impl SourceReader<'_> {
    pub(super) fn prose(&mut self, range: Range<usize>) -> Outcome<Prose<Expr>> {
        self.prose_until(&[], &mut range.clone())
    }

    /// Reads from the front of `rest` up to one of `stops`, and leaves `rest` there.
    fn prose_until(&mut self, stops: &[char], rest: &mut Range<usize>) -> Outcome<Prose<Expr>> {
        let start = rest.start;
        let mut parts = Vec::new();
        let mut plain = String::new();
        loop {
            let text = &self.text[rest.clone()];
            let ordinary = text.find(['\\', '<', '/', '>']).unwrap_or(text.len());
            plain.push_str(&text[..ordinary]);
            rest.start += ordinary;
            let Some(sign) = text[ordinary..]
                .chars()
                .next()
                .filter(|sign| !stops.contains(sign))
            else {
                break;
            };
            let after = &text[ordinary + 1..];
            rest.start += 1;
            match (sign, after.chars().next()) {
                ('\\', Some(escaped)) if escaped == 'n' || is_escapable(escaped) => {
                    plain.push(if escaped == 'n' { '\n' } else { escaped });
                    rest.start += escaped.len_utf8();
                }
                ('<', _) if opens_placeholder(after) => {
                    parts.extend(take_plain(&mut plain));
                    let open = self.file.span(rest.start - 1..rest.start);
                    parts.push(self.nested(open, |reader| reader.placeholder(open, rest))?);
                }
                _ => {
                    self.warn_of_digit(sign, rest.start, after);
                    plain.push(sign);
                }
            }
        }
        parts.extend(take_plain(&mut plain));
        Ok(Prose {
            parts,
            span: self.file.span(start..rest.start),
        })
    }

    fn placeholder(&mut self, open: Span, rest: &mut Range<usize>) -> Outcome<Part<Expr>> {
        let text = &self.text[rest.clone()];
        let Some(decisive) = first_sign(text) else {
            return Err(unclosed(open));
        };
        let head = &text[..decisive];
        let head_range = rest.start..rest.start + decisive;
        let after = &text[decisive + 1..];
        if text.starts_with('>') {
            return Err(fault!(
                self.file.span(rest.start - 1..rest.start + 1) =>
                "this placeholder is empty";
                "{GLUE_FORM}; for a plain < write \\<"
            ));
        }
        if text[decisive..].starts_with('>') {
            rest.start += decisive + 1;
            self.warn_of_comparison(open, head, after);
            return self
                .expression_in(head_range)
                .map(Part::Value)
                .map_err(|fault| {
                    fault.hint("a placeholder holds a value, as in <gold>; for a plain < write \\<")
                });
        }
        if text[decisive..].starts_with(':') && is_selectable(head) {
            let subject = self.expression_in(head_range)?;
            if !matches!(subject.kind, ExprKind::Literal(_))
                || head.starts_with('(')
                || is_name(head)
            {
                rest.start = rest.end - skip_spaces(after).len();
                return Ok(Part::Selector(subject, self.choices(open, rest)?));
            }
        }
        let mut choices = self.choices(open, rest)?;
        // `<<gold>>` has nothing to choose from, so its outer brackets are the writer's own.
        if let [only] = &mut choices[..]
            && text.starts_with('<')
        {
            only.parts.insert(0, Part::Plain("<".into()));
            only.parts.push(Part::Plain(">".into()));
        }
        Ok(pronoun(&choices).unwrap_or_else(|| {
            self.warn_of_division(open, head, &choices);
            self.warn_of_habits(open, &choices);
            Part::Alternatives { choices, salt: 0 }
        }))
    }

    fn choices(&mut self, open: Span, rest: &mut Range<usize>) -> Outcome<Vec<Prose<Expr>>> {
        let mut choices = Vec::new();
        loop {
            choices.push(self.prose_until(&['/', '>'], rest)?);
            let stop = self.text[rest.clone()]
                .chars()
                .next()
                .ok_or_else(|| unclosed(open))?;
            rest.start += 1;
            if stop == '>' {
                return Ok(choices);
            }
        }
    }

    fn warn(&mut self, span: Span, fault: Fault) {
        self.faults.push(fault.at(span).warning("placeholder-form"));
    }

    fn warn_of_digit(&mut self, sign: char, at: usize, after: &str) {
        if sign == '<'
            && after.starts_with(|c: char| c.is_ascii_digit())
            && looks_like_choices(after)
        {
            self.warn(
                self.file.span(at - 1..at),
                fault!("a `<` before a digit is plain text, so this is shown as typed";
                "start with a word, as in <three cows/a cow>, or write \\< if you mean the sign"),
            );
        }
    }

    fn warn_of_comparison(&mut self, open: Span, head: &str, after: &str) {
        if head.ends_with(is_space)
            && after
                .split('<')
                .next()
                .is_some_and(|tail| tail.contains('>'))
        {
            self.warn(
                open,
                fault!(
                    "this placeholder ends at its first `>`";
                    "put a comparison in parentheses, as in <(n > 1): a/b>"
                ),
            );
        }
    }

    fn warn_of_habits(&mut self, open: Span, choices: &[Prose<Expr>]) {
        let [first, second, ..] = choices else { return };
        let typed =
            [first, second].map(|choice| choice.as_plain().unwrap_or("…").trim_matches(is_space));
        if typed[0].is_empty()
            && choices.len() == 2
            && is_one_of(typed[1], &["i", "b", "u", "em", "strong"])
        {
            self.warn(
                open,
                fault!(
                    "this is a placeholder, and no tag of HTML";
                    "to hand a tag to a host, write \\<i>word\\</i>"
                ),
            );
        } else if pronoun_forms(
            typed.map(|choice| choice.split([' ', '\'', '’']).next().unwrap_or(choice)),
        )
        .is_some()
        {
            self.warn(
                open,
                fault!(
                    "this picks one wording at random, whoever is meant";
                    "name the person first, as in <envoy: he's/she's/they're>"
                ),
            );
        }
    }

    fn warn_of_division(&mut self, open: Span, head: &str, choices: &[Prose<Expr>]) {
        let [_, second] = choices else { return };
        let divisor = second.as_plain().unwrap_or_default().trim_matches(is_space);
        let is_spaced = head.ends_with(is_space)
            && is_selectable(divisor)
            && second.as_plain() != Some(divisor);
        if is_selectable(head.trim_end_matches(is_space))
            && (is_spaced
                || divisor.starts_with(|c: char| c.is_ascii_digit())
                    && divisor.parse::<f64>().is_ok())
        {
            self.warn(
                open,
                fault!("a `/` in a placeholder picks one wording at random, and does not divide";
                "to divide, add parentheses, as in <(gold / 2)>"),
            );
        }
    }
}

fn take_plain(plain: &mut String) -> Option<Part<Expr>> {
    (!plain.is_empty()).then(|| Part::Plain(std::mem::take(plain).into()))
}

fn unclosed(open: Span) -> Fault {
    fault!(
        open =>
        "this placeholder is never closed";
        "end it with `>` on its line, and close any parenthesis or quote in it; for a plain < \
         write \\<"
    )
}

/// The first `/`, `:`, `<` or `>` outside parentheses and strings.
fn first_sign(text: &str) -> Option<usize> {
    let mut at = 0;
    let mut depth = 0_usize;
    loop {
        let mut rest = text[at..].chars();
        let c = rest.next()?;
        match c {
            '/' | ':' | '<' | '>' if depth == 0 => return Some(at),
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '\\' => at += rest.next().map_or(0, char::len_utf8),
            _ => {}
        }
        at += if opens_string(c) {
            string_length(&text[at..])?
        } else {
            c.len_utf8()
        };
    }
}

/// Whether a text is a name, a path, a call or a parenthesis.
fn is_selectable(head: &str) -> bool {
    let mut at = 0;
    let mut depth = 0_usize;
    while let Some(c) = head[at..].chars().next() {
        match c {
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            _ if depth > 0 || c == '.' || is_word_char(c) => {}
            _ => return false,
        }
        at += opens_string(c)
            .then(|| string_length(&head[at..]))
            .flatten()
            .unwrap_or(c.len_utf8());
    }
    head.ends_with(|c| c == ')' || is_word_char(c))
}

fn looks_like_choices(after: &str) -> bool {
    after
        .find(['<', '>'])
        .is_some_and(|end| after[end..].starts_with('>') && after[..end].contains('/'))
}

fn pronoun(choices: &[Prose<Expr>]) -> Option<Part<Expr>> {
    let typed = |position: usize| Some(choices.get(position)?.as_plain()?.trim_matches(is_space));
    let forms = pronoun_forms([typed(0)?, typed(1)?])?;
    let is_whole =
        choices.len() == 2 || (choices.len() == 3 && typed(2)?.eq_ignore_ascii_case(forms[2]));
    is_whole.then_some(Part::Pronoun {
        forms,
        is_capital: typed(0)?.starts_with(char::is_uppercase),
    })
}

fn pronoun_forms(typed: [&str; 2]) -> Option<&'static [&'static str; 3]> {
    let is_pair =
        |a: &str, b: &str| typed[0].eq_ignore_ascii_case(a) && typed[1].eq_ignore_ascii_case(b);
    PRONOUNS
        .iter()
        .find(|[male, female, _]| is_pair(male, female) || is_pair(female, male))
}
