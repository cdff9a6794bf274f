//! A script's shape: its outline as text, with each line's code kept apart from the words that a
//! player reads.
//!
//! Comments, spacing and letter case are left out, so two scripts that differ only in those have
//! one shape.

use std::ops::Range;

use crate::base::{QuestionKind, Span, Value};
use crate::compile::{Construct, Node, Op, OutlineLine, Program, Script, Stop};
use crate::syntax::{code_and_strings, is_name, plain_prose};

/// What a save calls each construct.
pub(in crate::save) const CONSTRUCTS: [(Construct, &str); 19] = [
    (Construct::Parameter, "parameter"),
    (Construct::Role, "cast"),
    (Construct::Start, "start"),
    (Construct::Say, "text"),
    (Construct::Do, "do"),
    (Construct::If, "if"),
    (Construct::ElseIf, "else if"),
    (Construct::Else, "else"),
    (Construct::While, "while"),
    (Construct::Foreach, "foreach"),
    (Construct::Test, "test"),
    (Construct::Win, "win"),
    (Construct::Lose, "lose"),
    (Construct::Menu, "menu"),
    (Construct::Response, "response"),
    (Construct::Once, "once"),
    (Construct::InTurn, "in turn"),
    (Construct::OneOf, "one of"),
    (Construct::Arm, "option"),
];

#[derive(Clone, PartialEq)]
pub(in crate::save) struct Shape {
    pub lines: Vec<ShapeLine>,
    /// For each line, the first later one that does not stand under it.
    ends: Vec<usize>,
}

#[derive(Clone, PartialEq)]
pub(in crate::save) struct ShapeLine {
    pub construct: Construct,
    pub depth: usize,
    pub number: u32,
    pub name: String,
    pub code: String,
    pub words: String,
    /// Its `@line_` tag, or else the name after `as`.
    pub id: String,
    /// Whether a world counts its uses.
    pub is_remembered: bool,
    /// What it can wait for, in order: each question, or call of a script that asks.
    pub asks: Vec<String>,
}

impl Shape {
    pub fn new(lines: Vec<ShapeLine>) -> Shape {
        let mut ends = vec![lines.len(); lines.len()];
        let mut open: Vec<usize> = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            while let Some(ended) = open.pop_if(|outer| lines[*outer].depth >= line.depth) {
                ends[ended] = index;
            }
            open.push(index);
        }
        Shape { lines, ends }
    }

    pub fn of(program: &Program, script: &Script) -> Shape {
        let mut lines = Vec::new();
        for (index, line) in script.outline.iter().enumerate() {
            lines.push(shape_line(program, script, index, line));
        }
        Shape::new(lines)
    }

    /// Whether a later shape is this one, but for ids that its lines have gained.
    pub fn is_still(&self, later: &Shape) -> bool {
        let is_kept = |(old, new): (&ShapeLine, &ShapeLine)| {
            old.is_reworded_as(new)
                && old.words == new.words
                && old.is_remembered == new.is_remembered
                && old.asks == new.asks
                && (old.id == new.id || (old.id.is_empty() && new.id.starts_with('@')))
        };
        self.lines.len() == later.lines.len() && self.lines.iter().zip(&later.lines).all(is_kept)
    }

    pub fn all(&self) -> Range<usize> {
        0..self.lines.len()
    }

    /// A line and all that stands under it.
    pub fn extent(&self, line: usize) -> Range<usize> {
        line..self.ends[line]
    }

    /// What stands under a line.
    pub fn inside(&self, line: usize) -> Range<usize> {
        line + 1..self.ends[line]
    }

    /// The lines of a block that stand under no other line of it.
    pub fn outermost(&self, block: Range<usize>) -> Vec<usize> {
        let mut lines = Vec::new();
        let mut line = block.start;
        while line < block.end {
            lines.push(line);
            line = self.ends[line];
        }
        lines
    }

    /// The lines that a line stands under, outermost first.
    pub fn enclosing(&self, line: usize) -> impl Iterator<Item = usize> {
        (0..line).filter(move |&outer| self.ends[outer] > line)
    }

    pub fn holds_a_question(&self, line: usize) -> bool {
        self.lines[self.extent(line)]
            .iter()
            .any(|inner| !inner.asks.is_empty())
    }
}

impl ShapeLine {
    /// Whether the two differ only in what a player reads.
    pub fn is_reworded_as(&self, other: &ShapeLine) -> bool {
        self.construct == other.construct
            && self.depth == other.depth
            && self.number == other.number
            && self.name == other.name
            && self.code == other.code
    }
}

/// The stops of a line at which a run can wait.
pub(super) fn questions_on(script: &Script, line: usize) -> impl Iterator<Item = &Stop> {
    let first = script.stops.partition_point(|stop| stop.line < line);
    script.stops[first..]
        .iter()
        .take_while(move |stop| stop.line == line)
        .filter(|stop| stop.may_wait)
}

/// The code at a span with some of its strings emptied, and what those said.
pub(super) fn split_wording(
    program: &Program,
    span: Span,
    is_wording: impl Fn(Span) -> bool,
) -> (String, String) {
    let (code, strings) =
        code_and_strings(&program.sources, span, &program.settings.limits, is_wording);
    (code, strings.join(" | "))
}

fn shape_line(program: &Program, script: &Script, index: usize, line: &OutlineLine) -> ShapeLine {
    let questions: Vec<&Stop> = questions_on(script, index).collect();
    let is_asked = |string: Span| {
        let mut calls = questions
            .iter()
            .map(|stop| script.code[stop.pc as usize].span);
        calls.any(|call| call.holds(string))
    };
    // In a condition a string decides the branch, as in [name = "Asa"], unless it is the prompt of
    // a question.
    let is_wording = |string: Span| match line.construct {
        Construct::Do | Construct::Role | Construct::Test | Construct::Win | Construct::Lose => {
            true
        }
        Construct::Foreach
            if !is_name(program.sources.text(string).trim_matches(['"', '“', '”'])) =>
        {
            true
        }
        _ => is_asked(string),
    };
    let (code, mut words) = line
        .code
        .map(|span| split_wording(program, span, is_wording))
        .unwrap_or_default();
    if let Some(prose) = line.prose {
        words = plain_prose(program.sources.text(prose));
    }
    ShapeLine {
        construct: line.construct,
        depth: line.depth,
        number: line.number,
        name: line
            .name
            .map(|name| program.names.text(name).folded().to_owned())
            .unwrap_or_default(),
        code,
        words,
        id: line
            .id
            .map(|id| plain_prose(program.sources.text(id)))
            .unwrap_or_default(),
        is_remembered: line.is_remembered,
        asks: questions
            .iter()
            .map(|stop| what_it_asks(program, script, stop))
            .collect(),
    }
}

pub(super) fn what_it_asks(program: &Program, script: &Script, stop: &Stop) -> String {
    let key = |script| program.script(script).key.folded();
    match &script.code[stop.pc as usize].op {
        Op::Call { script, .. } => format!("{}()", key(*script)),
        Op::Fragment(fragment) => match fragment.node {
            Node::Constant(Value::Script(script)) => format!("call {}", key(script)),
            _ => "call".to_owned(),
        },
        Op::Ask {
            kind: QuestionKind::YesNo,
            ..
        } => "?yes or no".to_owned(),
        Op::Ask {
            kind: QuestionKind::Name,
            ..
        } => "?name".to_owned(),
        Op::Ask {
            kind: QuestionKind::Number,
            ..
        } => "?number".to_owned(),
        Op::Ask {
            kind: QuestionKind::From,
            ..
        } => "?from".to_owned(),
        Op::BeforeScene => "?hooks".to_owned(),
        Op::OfferToHost => "?host".to_owned(),
        _ => "?menu".to_owned(),
    }
}
