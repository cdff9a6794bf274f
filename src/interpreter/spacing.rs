//! Closes the gaps that empty placeholders leave in shown prose.

use crate::base::emphasis::is_mark;

/// Whether prose is rendered for a reader, or as a text that a script may store and compare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spacing {
    Tidy,
    AsTyped,
}

/// Prose that is being rendered.
pub(super) struct Draft {
    pub text: String,
    /// Where a placeholder gave nothing, in order.
    gaps: Vec<usize>,
}

impl Draft {
    pub fn with_capacity(bytes: usize) -> Draft {
        Draft {
            text: String::with_capacity(bytes),
            gaps: Vec::new(),
        }
    }

    /// Notes that a placeholder has been written, which began at `start`.
    #[inline]
    pub fn end_placeholder(&mut self, start: usize) {
        if self.text.len() == start && self.gaps.last() != Some(&start) {
            self.gaps.push(start);
        }
    }

    #[inline]
    pub fn finish(self, spacing: Spacing) -> String {
        if self.gaps.is_empty() || spacing == Spacing::AsTyped {
            self.text
        } else {
            self.tidied()
        }
    }

    /// It works from the end, because what follows a gap may be another gap.
    fn tidied(&self) -> String {
        let mut rest = self.text.as_str();
        let mut backwards = Vec::<char>::new();
        for &gap in self.gaps.iter().rev() {
            let Some((before, after)) = rest.split_at_checked(gap) else {
                continue;
            };
            backwards.extend(after.chars().rev());
            // The marks of emphasis take no room, so the gap reaches across them.
            rest = before.trim_end_matches(is_mark);
            backwards.extend(before.chars().rev().take_while(|c| is_mark(*c)));
            let mut following = backwards.iter().rev().copied().filter(|c| !is_mark(*c));
            let next = following.next();
            if rest.is_empty() || rest.ends_with('\n') {
                // At the start of a line, the only space to take is the one after.
                let first = backwards.iter().rposition(|c| !is_mark(*c));
                if let Some(first) = first.filter(|first| backwards[*first] == ' ') {
                    backwards.remove(first);
                }
            } else if needs_no_space(next, following.next()) {
                rest = rest.strip_suffix(' ').unwrap_or(rest);
            }
        }
        rest.chars().chain(backwards.into_iter().rev()).collect()
    }
}

/// Whether a text that starts with these two characters can stand right after a word.
fn needs_no_space(first: Option<char>, second: Option<char>) -> bool {
    match first {
        None => true,
        // These may open something as well as close it.
        Some('"' | '\'' | '*' | '-') => !second.is_some_and(char::is_alphanumeric),
        Some(first) => first.is_whitespace() || ",.;:!?…)]}”’»—–、。，！？".contains(first),
    }
}
