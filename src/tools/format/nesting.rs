//! How deep each line stands, and where blank lines go. It follows `syntax/menus.rs`: a response
//! without braces owns all that comes after it, up to the next thing that ends it.

use super::lines::{Line, is_closing_brace};
use crate::syntax::{Lexeme, Sort, Unit};

#[derive(Default)]
struct Nesting {
    block: Block,
    outer_blocks: Vec<Block>,
    /// Whether a `{` would now be a response's own.
    is_after_label: bool,
}

#[derive(Clone, Copy, Default)]
struct Block {
    depth: usize,
    /// Whether a response without braces is open in it.
    is_in_response: bool,
}

pub(super) fn set_depths(lines: &mut [Line]) {
    let mut nesting = Nesting::default();
    let mut first_comment = 0;
    for index in 0..lines.len() {
        if lines[index].is_comment() {
            continue;
        }
        let depth_above = nesting.depth();
        lines[index].depth = nesting.pass(&lines[index]);
        let (comments, rest) = lines[first_comment..].split_at_mut(index - first_comment);
        place_comments(comments, depth_above, rest.first());
        first_comment = index + 1;
    }
    place_comments(&mut lines[first_comment..], nesting.depth(), None);
    set_blank_lines(lines);
}

impl Nesting {
    fn depth(&self) -> usize {
        self.block.depth + usize::from(self.block.is_in_response)
    }

    /// Goes over a line, and gives its depth.
    fn pass(&mut self, line: &Line) -> usize {
        let mut depth = None;
        for lexeme in line.lexemes {
            self.end_before(lexeme, depth.is_none());
            // A line that begins nothing goes on with a parameter's values, or in brackets.
            depth.get_or_insert(self.depth() + usize::from(lexeme.begins.is_none()));
            self.start_after(lexeme);
        }
        depth.unwrap_or_default()
    }

    fn end_before(&mut self, lexeme: &Lexeme, starts_line: bool) {
        let ends_response = match lexeme.begins {
            Some(Unit::Header | Unit::Declaration | Unit::Response) => true,
            Some(Unit::AfterResponses) => starts_line,
            _ => lexeme.sort == Sort::OpenBrace && self.is_after_label,
        };
        if ends_response {
            self.block.is_in_response = false;
        }
        if is_closing_brace(lexeme) {
            self.block = self.outer_blocks.pop().unwrap_or_default();
        }
    }

    fn start_after(&mut self, lexeme: &Lexeme) {
        if let Some(unit) = lexeme.begins {
            self.is_after_label = unit == Unit::Response;
            self.block.is_in_response |= self.is_after_label;
        }
        if lexeme.sort == Sort::OpenBrace {
            self.outer_blocks.push(self.block);
            self.block = Block {
                depth: self.depth() + 1,
                is_in_response: false,
            };
        }
    }
}

/// A comment goes with the line below it. Where that line ends a block or a response, the comment
/// stays inside: always before a `}`, and otherwise if the writer has indented it.
fn place_comments(comments: &mut [Line], depth_above: usize, below: Option<&Line>) {
    let depth_below = below.map_or(0, |line| line.depth);
    let margin = below.map_or(0, |line| line.typed_indent);
    let is_before_brace = below.is_some_and(Line::closes_block);
    let mut is_inside = depth_above > depth_below;
    for comment in comments {
        is_inside &= is_before_brace || comment.typed_indent > margin;
        comment.depth = if is_inside { depth_above } else { depth_below };
    }
}

/// One stands above each header and its comments, and none just inside a block.
fn set_blank_lines(lines: &mut [Line]) {
    for index in 1..lines.len() {
        let above = &lines[index - 1];
        if above.opens_block() || (lines[index].closes_block() && !above.is_comment()) {
            lines[index].has_blank_above = false;
        }
        if lines[index].begins() != Some(Unit::Header) {
            continue;
        }
        // `# allow:` must stay just above its line.
        let mut top = index;
        while top > 0 && !lines[top].has_blank_above && lines[top - 1].is_comment() {
            top -= 1;
        }
        lines[top].has_blank_above |= lines[top].depth == 0;
    }
    if let Some(first) = lines.first_mut() {
        first.has_blank_above = false;
    }
}
