//! Masks a definition byte for byte, so that pest sees only its entries.

use crate::base::fault;
use crate::syntax::characters::{
    first_line, is_one_of, is_space, is_word_char, opens_string, skip_spaces, split_word,
    string_length,
};
use crate::syntax::keywords::DEFINITION_WORDS;
use crate::syntax::scan::{self, Expecting};
use crate::syntax::{SourceReader, mistakes};

impl SourceReader<'_> {
    /// From `start` to the brace that closes a definition, or to the end of the file.
    pub(in crate::syntax) fn masked_definition(&mut self, start: usize) -> String {
        let text = self.text;
        let mut code = String::new();
        let mut depth = 0_usize;
        let mut last_word = "";
        while let Some(c) = text[start + code.len()..].chars().next() {
            let at = start + code.len();
            let rest = &text[start + code.len()..];
            if c == '#' || rest.starts_with("//") {
                fill(&mut code, ' ', first_line(rest).len());
                continue;
            } else if c == '\n' || is_space(c) {
                fill(&mut code, ' ', c.len_utf8());
                continue;
            }
            let is_after_do = std::mem::take(&mut last_word).eq_ignore_ascii_case("do");
            match c {
                '{' if is_after_do => self.mask_code(at, &mut code),
                '[' => self.mask_condition(at, &mut code),
                _ if opens_string(c) => self.mask_string(at, &mut code),
                '`' => code.push('?'),
                _ if is_word_char(c) => {
                    last_word = split_word(rest).0;
                    code.push_str(last_word);
                }
                _ => code.push(c),
            }
            match c {
                '{' if !is_after_do => depth += 1,
                '}' if depth <= 1 => break,
                '}' => depth -= 1,
                _ => {}
            }
        }
        code
    }

    fn mask_string(&mut self, at: usize, code: &mut String) {
        let rest = &self.text[at..];
        match string_length(rest) {
            Some(length) => enclose(code, ['"', '_', '"'], length),
            None => {
                let span = self.file.span(at..at + first_line(rest).len());
                self.faults.push(fault!(
                    span =>
                    "this string is never closed";
                    "end it on its line, with the kind of quote that opened it"
                ));
                pass_over(code, first_line(rest));
            }
        }
    }

    fn mask_condition(&mut self, at: usize, code: &mut String) {
        let line = scan::line(self.file, self.text, at, self.limits, Expecting::Condition);
        match line.fault {
            None => enclose(code, ['[', '_', ']'], line.code.len()),
            Some(fault) => {
                self.faults.push(fault);
                pass_over(code, first_line(&self.text[at..]));
            }
        }
    }

    /// The script scanner finds the closing brace, since prose inside may hold braces of its own.
    fn mask_code(&mut self, open: usize, code: &mut String) {
        let mut at = open;
        let mut depth = 0_usize;
        while at < self.text.len() && !starts_definition(&self.text[at..]) {
            let line = scan::line(
                self.file,
                self.text,
                at,
                self.limits,
                Expecting::ClosingBrace,
            );
            depth += line.code.matches('{').count();
            if let Some((fault, '}')) =
                mistakes::brace_in_prose(self.file, self.text, &line).filter(|_| depth == 1)
            {
                let end = fault.span().map_or(line.next, |brace| brace.range().end);
                self.faults.push(fault);
                return blank_code(code, end - open);
            }
            at = line.next;
            depth -= usize::from(line.code.ends_with('}'));
            if depth == 0 {
                return if at - open > 2 {
                    enclose(code, ['{', '$', '}'], at - open)
                } else {
                    blank_code(code, 2)
                };
            }
        }
        self.faults.push(fault!(
            self.file.span(open..open + 1) =>
            "this `{{` is never closed";
            "add the `}}` that ends its block"
        ));
        blank_code(code, at - open);
    }
}

/// Hides a block that is empty or has been refused, and the `do` before it.
fn blank_code(code: &mut String, length: usize) {
    let end = code.len() + length;
    code.truncate(code.trim_end().len() - "do".len());
    fill(code, ' ', end - code.len());
}

/// Stands in for the rest of a faulty line with one literal, and keeps the braces that end it.
fn pass_over(code: &mut String, line: &str) {
    let faulty = line.trim_end_matches(['}', '{', ' ']).len();
    if faulty < 2 {
        fill(code, ' ', faulty)
    } else {
        enclose(code, ['`', '_', '`'], faulty)
    }
}

fn starts_definition(line: &str) -> bool {
    let (word, rest) = split_word(skip_spaces(line));
    is_one_of(word, &DEFINITION_WORDS) && skip_spaces(rest).starts_with(opens_string)
}

fn enclose(code: &mut String, [open, filler, close]: [char; 3], length: usize) {
    code.push(open);
    fill(code, filler, length - 2);
    code.push(close);
}

fn fill(code: &mut String, filler: char, length: usize) {
    code.extend(std::iter::repeat_n(filler, length));
}
