//! Writes lines out, and lines up those that go on inside brackets.

use unicode_width::UnicodeWidthStr;

use super::lines::Line;
use super::spacing;
use crate::syntax::{Lexeme, Sort};

/// Lines are not lined up behind a bracket that is further into its line than this.
const FURTHEST_BRACKET: usize = 40;

struct Printer<'t> {
    source: &'t str,
    /// The columns to one step of depth.
    step: usize,
    printed: String,
    open_brackets: Vec<Bracket>,
}

/// The columns at which lines start while a bracket is open.
#[derive(Clone, Copy)]
struct Bracket {
    inside: usize,
    /// For a line that starts by closing it.
    closing: usize,
}

pub(super) fn print(source: &str, lines: &[Line], step: usize) -> String {
    let mut printer = Printer {
        source,
        step,
        printed: String::new(),
        open_brackets: Vec::new(),
    };
    for line in lines {
        printer.line(line);
    }
    printer.printed
}

impl Printer<'_> {
    fn line(&mut self, line: &Line) {
        if line.has_blank_above {
            self.printed.push('\n');
        }
        let indent = match self.open_brackets.last() {
            Some(bracket) if line.lexemes[0].sort == Sort::CloseBracket => bracket.closing,
            Some(bracket) => bracket.inside,
            None => line.depth * self.step,
        };
        self.printed.extend(std::iter::repeat_n(' ', indent));
        let mut width = 0;
        for (index, lexeme) in line.lexemes.iter().enumerate() {
            let previous = line.lexemes[..index].last();
            let gap = previous.map_or("", |previous| spacing::between(previous, lexeme));
            let text = &self.source[lexeme.range.clone()];
            self.printed.extend([gap, text]);
            width += gap.len() + text.width();
            match lexeme.sort {
                Sort::OpenBracket | Sort::OpenArguments | Sort::OpenDelay => {
                    self.open_bracket(indent, width, line.lexemes.get(index + 1));
                }
                Sort::CloseBracket => _ = self.open_brackets.pop(),
                _ => {}
            }
        }
        self.printed.push('\n');
    }

    /// Only the outermost is lined up behind, so that a chain of `If`s does not drift to the right.
    fn open_bracket(&mut self, indent: usize, width: usize, next: Option<&Lexeme>) {
        let hanging = Bracket {
            inside: indent + self.step,
            closing: indent,
        };
        let ends_line = next.is_none_or(|next| next.sort == Sort::Comment);
        self.open_brackets.push(match self.open_brackets.last() {
            _ if ends_line => hanging,
            Some(outer) => *outer,
            None if width > FURTHEST_BRACKET => hanging,
            None => Bracket {
                inside: indent + width,
                closing: indent,
            },
        });
    }
}
