//! How each line, response, scene and ending stands after the tests.

use std::collections::BTreeMap;

use super::findings::{self, Findings};
use crate::base::{FileId, ScriptId, ScriptKind, Span};
use crate::compile::{Hook, Op, Program};
use crate::engine::is_base_path;
use crate::tools::links::Spot;

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Played,
    Strained,
    NotFound,
    RuledOut,
}

#[derive(Default)]
pub(crate) struct Coverage {
    /// For each line that has a statement, by its number, the worst of all that is on it.
    pub(super) lines: BTreeMap<FileId, BTreeMap<usize, Standing>>,
    pub(super) responses: Vec<Response>,
    pub scenes: Vec<(ScriptId, Standing)>,
    pub endings: Vec<Ending>,
}

pub(super) struct Response {
    pub script: ScriptId,
    pub number: u32,
    pub label: Span,
    pub standing: Standing,
}

pub(crate) struct Ending {
    pub script: ScriptId,
    /// Of the playthroughs, in a hundred.
    pub share: f64,
    pub standing: Standing,
}

impl Standing {
    pub const MISSED: [Standing; 3] = [Standing::Strained, Standing::RuledOut, Standing::NotFound];

    pub fn in_words(self) -> &'static str {
        match self {
            Standing::Played => "Reached in play",
            Standing::Strained => "Only in a lean world, in a test or by a forced contest",
            Standing::NotFound => "Not found",
            Standing::RuledOut => "Cannot be reached",
        }
    }

    fn of(findings: &Findings, spot: Spot) -> Standing {
        if findings.ruled_out.contains(&spot) {
            Standing::RuledOut
        } else if findings::has(&findings.reached, spot) {
            Standing::Played
        } else if findings::has(&findings.strained, spot) {
            Standing::Strained
        } else {
            Standing::NotFound
        }
    }
}

impl Coverage {
    pub fn new(program: &Program, findings: &Findings) -> Coverage {
        let mut coverage = Coverage::default();
        for id in own_scripts(program) {
            let script = program.script(id);
            let standing = |pc| Standing::of(findings, (id, pc));
            for (pc, span) in statements(program, id) {
                let line = program.sources.line(span).0;
                let worst = coverage
                    .lines
                    .entry(span.file)
                    .or_default()
                    .entry(line)
                    .or_insert(Standing::Played);
                *worst = standing(pc).max(*worst);
            }
            for instruction in &script.code {
                let Op::Menu(menu) = &instruction.op else {
                    continue;
                };
                coverage
                    .responses
                    .extend(menu.responses.iter().map(|response| Response {
                        script: id,
                        number: response.number,
                        label: response.label.span,
                        standing: standing(response.body),
                    }));
            }
            if script.kind != ScriptKind::Code {
                coverage.scenes.push((id, standing(0)));
            }
            if script.kind == ScriptKind::Ending {
                let count = findings.endings.get(&id).map_or(0, |(count, _)| *count);
                coverage.endings.push(Ending {
                    script: id,
                    share: 100.0 * count as f64 / findings.samples.len().max(1) as f64,
                    standing: standing(0),
                });
            }
        }
        coverage
    }

    /// How many stand so, of how many.
    pub fn totals(&self, wanted: Standing) -> [(&'static str, usize, usize); 3] {
        let scenes = self.scenes.iter().map(|(_, standing)| *standing).collect();
        let responses = self
            .responses
            .iter()
            .map(|response| response.standing)
            .collect();
        let lines = self
            .lines
            .values()
            .flat_map(|lines| lines.values().copied())
            .collect();
        [("scene", scenes), ("response", responses), ("line", lines)].map(
            |(noun, all): (_, Vec<Standing>)| {
                let count = all.iter().filter(|standing| **standing == wanted).count();
                (noun, count, all.len())
            },
        )
    }
}

/// Every operation whose standing is shown.
pub(super) fn spots_that_count(program: &Program) -> impl Iterator<Item = Spot> {
    own_scripts(program).flat_map(|id| {
        let first = (program.script(id).kind != ScriptKind::Code).then_some(0);
        let rest = statements(program, id).into_iter().map(|(pc, _)| pc);
        first.into_iter().chain(rest).map(move |pc| (id, pc))
    })
}

fn own_scripts(program: &Program) -> impl Iterator<Item = ScriptId> {
    program.script_ids().filter(|&id| {
        let script = program.script(id);
        !script.hooks.contains(&Hook::Test) && !is_base_path(program.sources.path(script.span.file))
    })
}

/// What the writer has written in a script, each with the operation that shows it to be reached.
fn statements(program: &Program, id: ScriptId) -> Vec<(u32, Span)> {
    let code = &program.script(id).code;
    let mut statements = Vec::new();
    for (pc, instruction) in (0..).zip(code).take(code.len() - 1) {
        match &instruction.op {
            Op::Menu(menu) => {
                statements.extend(
                    menu.responses
                        .iter()
                        .map(|response| (response.body, response.label.span)),
                );
            }
            Op::Jump(_)
            | Op::Repeat(_)
            | Op::Hold(..)
            | Op::Remember(..)
            | Op::BeforeScene
            | Op::OfferToHost => {}
            _ => statements.push((pc, instruction.span)),
        }
    }
    statements
}
