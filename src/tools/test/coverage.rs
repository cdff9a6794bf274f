//! Which lines, responses and scenes were reached.

use std::collections::BTreeMap;

use super::Findings;
use crate::base::{FileId, ScriptId, ScriptKind, Span};
use crate::compile::{Hook, Op, Program, Script};

#[derive(Default)]
pub(crate) struct Coverage {
    /// For each line that has a statement, by its number, whether all that is on it was reached.
    pub(super) lines: BTreeMap<FileId, BTreeMap<usize, bool>>,
    pub(super) responses: Vec<Response>,
    pub(super) scenes: Vec<(ScriptId, bool)>,
}

pub(super) struct Response {
    pub script: ScriptId,
    pub number: u32,
    pub label: Span,
    pub is_reached: bool,
}

impl Coverage {
    pub fn new(program: &Program, findings: &Findings) -> Coverage {
        let mut coverage = Coverage::default();
        for (id, script) in (0..).map(ScriptId).zip(&program.scripts) {
            if !script.hooks.contains(&Hook::Test)
                && !program.sources.path(script.span.file).starts_with("<base>")
            {
                coverage.add(
                    program,
                    (id, script),
                    findings.reached.get(&id).map_or(&[], Vec::as_slice),
                );
            }
        }
        coverage
    }

    /// How many were reached, of how many.
    pub fn totals(&self) -> [(&'static str, usize, usize); 3] {
        fn total(
            noun: &'static str,
            all: impl Iterator<Item = bool>,
        ) -> (&'static str, usize, usize) {
            all.fold((noun, 0, 0), |(noun, reached, all), is_reached| {
                (noun, reached + usize::from(is_reached), all + 1)
            })
        }
        [
            total(
                "scene",
                self.scenes.iter().map(|(_, is_reached)| *is_reached),
            ),
            total(
                "response",
                self.responses.iter().map(|response| response.is_reached),
            ),
            total(
                "line",
                self.lines
                    .values()
                    .flat_map(|lines| lines.values().copied()),
            ),
        ]
    }

    fn add(&mut self, program: &Program, (id, script): (ScriptId, &Script), reached: &[bool]) {
        let is_reached = |pc: usize| reached.get(pc) == Some(&true);
        let mut note = |span: Span, is_reached: bool| {
            *self
                .lines
                .entry(span.file)
                .or_default()
                .entry(program.sources.line(span).0)
                .or_insert(true) &= is_reached;
        };
        for (pc, instruction) in script.code.iter().enumerate().take(script.code.len() - 1) {
            match &instruction.op {
                Op::Menu(menu) => {
                    for response in &menu.responses {
                        let is_reached = is_reached(response.body as usize);
                        note(response.label.span, is_reached);
                        self.responses.push(Response {
                            script: id,
                            number: response.number,
                            label: response.label.span,
                            is_reached,
                        });
                    }
                }
                Op::Jump(_)
                | Op::Repeat(_)
                | Op::Hold(..)
                | Op::Remember(..)
                | Op::BeforeScene
                | Op::OfferToHost => {}
                _ => note(instruction.span, is_reached(pc)),
            }
        }
        self.scenes
            .extend((script.kind != ScriptKind::Code).then_some((id, is_reached(0))));
    }
}
