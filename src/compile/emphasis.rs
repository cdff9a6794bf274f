//! Turns the stars in a line of prose into marks of emphasis, by the rules of CommonMark.
//!
//! A placeholder counts as a word, whatever it will show, and the choices inside one are lines of
//! their own.

use super::Prose;
use crate::base::emphasis::{EMPHASIS, STRONG, is_mark};
use crate::base::with_stack;
use crate::syntax::ast::Part;

/// What stands for a placeholder beside a star.
const WORD: char = 'a';

enum Item {
    Letter(char),
    Stars(Stars),
    /// The position of a placeholder among the parts.
    Placeholder(usize),
}

/// Stars that stand together.
#[derive(Default)]
struct Stars {
    written: usize,
    unused: usize,
    can_open: bool,
    can_close: bool,
    closing_marks: Vec<char>,
    /// Innermost first.
    opening_marks: Vec<char>,
}

pub(super) fn mark(prose: &mut Prose) {
    let mut has_stars = false;
    for part in &mut prose.parts {
        match part {
            Part::Plain(text) => has_stars |= text.contains(|c| c == '*' || is_mark(c)),
            Part::Selector(_, choices) | Part::Alternatives { choices, .. } => {
                for choice in choices {
                    with_stack(|| mark(choice));
                }
            }
            Part::Value(_) | Part::Pronoun { .. } => {}
        }
    }
    if has_stars {
        let mut items = items_of(prose);
        find_flanks(&mut items);
        pair_up(&mut items);
        write_back(&items, prose);
    }
}

fn items_of(prose: &Prose) -> Vec<Item> {
    let mut items = Vec::new();
    for (position, part) in prose.parts.iter().enumerate() {
        let Part::Plain(text) = part else {
            items.push(Item::Placeholder(position));
            continue;
        };
        let mut letters = text.chars().peekable();
        while let Some(letter) = letters.next() {
            items.push(match letter {
                '\\' if letters.next_if_eq(&'*').is_some() => Item::Letter('*'),
                '*' => {
                    let written = 1 + std::iter::from_fn(|| letters.next_if_eq(&'*')).count();
                    Item::Stars(Stars {
                        written,
                        unused: written,
                        ..Stars::default()
                    })
                }
                _ if is_mark(letter) => Item::Letter(char::REPLACEMENT_CHARACTER),
                _ => Item::Letter(letter),
            });
        }
    }
    items
}

fn find_flanks(items: &mut [Item]) {
    let letter_of = |item: Option<&Item>| match item {
        Some(Item::Letter(letter)) => *letter,
        Some(_) => WORD,
        None => ' ',
    };
    // Stars lean on a word, or on a sign if no word is on their other side.
    let leans_on = |inner: char, outer: char| {
        !inner.is_whitespace() && (inner.is_alphanumeric() || !outer.is_alphanumeric())
    };
    for position in 0..items.len() {
        let before = letter_of(items[..position].last());
        let after = letter_of(items.get(position + 1));
        if let Item::Stars(stars) = &mut items[position] {
            stars.can_open = leans_on(after, before);
            stars.can_close = leans_on(before, after);
        }
    }
}

fn pair_up(items: &mut [Item]) {
    /// Keeps a line of stars that never pair from taking quadratic time.
    const FURTHEST: usize = 32;
    let mut open: Vec<&mut Stars> = Vec::new();
    for item in items {
        let Item::Stars(stars) = item else { continue };
        while stars.can_close && stars.unused > 0 {
            let mut nearest = open.iter().rev().take(FURTHEST);
            let Some(back) = nearest.position(|opener| opener.pairs_with(stars)) else {
                break;
            };
            open.truncate(open.len() - back);
            if let Some(opener) = open.last_mut() {
                opener.close_with(stars);
            }
            open.pop_if(|opener| opener.unused == 0);
        }
        if stars.can_open && stars.unused > 0 {
            open.push(stars);
        }
    }
}

impl Stars {
    /// CommonMark's rule of three, by which `*a**b**c*` has strong words inside emphasised ones.
    fn pairs_with(&self, closer: &Stars) -> bool {
        let is_inside_word = self.can_close || closer.can_open;
        !is_inside_word
            || !(self.written + closer.written).is_multiple_of(3)
            || self.written.is_multiple_of(3)
    }

    fn close_with(&mut self, closer: &mut Stars) {
        let used = self.unused.min(closer.unused).min(2);
        let [open, close] = if used == 2 { STRONG } else { EMPHASIS };
        self.unused -= used;
        self.opening_marks.push(open);
        closer.unused -= used;
        closer.closing_marks.push(close);
    }
}

fn write_back(items: &[Item], prose: &mut Prose) {
    let mut text = String::new();
    let mut flush = |text: &mut String, position: Option<usize>| {
        if let Some(Part::Plain(plain)) = position.and_then(|at| prose.parts.get_mut(at)) {
            *plain = std::mem::take(text).into();
        }
    };
    // Plain parts never stand together, so each lies between two placeholders or at an end.
    let mut after_placeholder = 0;
    for item in items {
        match item {
            Item::Letter(letter) => text.push(*letter),
            Item::Stars(stars) => {
                text.extend(&stars.closing_marks);
                text.push_str(&"*".repeat(stars.unused));
                text.extend(stars.opening_marks.iter().rev());
            }
            Item::Placeholder(position) => {
                flush(&mut text, position.checked_sub(1));
                after_placeholder = position + 1;
            }
        }
    }
    flush(&mut text, Some(after_placeholder));
}
