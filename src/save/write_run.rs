//! Writes the waiting run of a save: its frames, and the shapes of their scripts.

use super::waiting::{self, CONSTRUCTS, SavedFrame, Shape, ShapeLine, WaitingPlace};
use super::write::{Inline, WorldWriter, quoted};
use crate::base::{Outcome, ScriptId, Set};
use crate::interpreter::{FrameKind, Run};

/// A run with its values written out, which must be done before the `[engine]` table is.
pub(super) struct RunTables {
    last_named: Option<String>,
    is_hook: bool,
    frames: Vec<FrameTable>,
}

struct FrameTable {
    script: ScriptId,
    place: WaitingPlace,
    locals: Vec<Inline>,
    held: Vec<Inline>,
    loops: Vec<Inline>,
}

impl WorldWriter<'_> {
    pub fn run_tables(&mut self, run: &Run) -> Outcome<RunTables> {
        let mut frames = Vec::new();
        for frame in waiting::describe(self.program, run) {
            frames.push(self.frame_table(frame)?);
        }
        let is_hook = run
            .frames
            .first()
            .is_some_and(|first| first.kind == FrameKind::Hook);
        Ok(RunTables {
            last_named: self.value(&run.last_named.into())?,
            is_hook,
            frames,
        })
    }

    pub fn run(&mut self, run: RunTables) {
        if run.frames.is_empty() {
            return;
        }
        self.header("[engine.run]");
        if let Some(person) = run.last_named {
            self.entry("last_named", person);
        }
        if run.is_hook {
            self.entry("hook", true);
        }
        let scripts: Set<ScriptId> = run.frames.iter().map(|frame| frame.script).collect();
        for frame in run.frames {
            self.frame(frame);
        }
        self.header("[engine.run.shapes]");
        for id in scripts {
            let script = self.program.script(id);
            let shape = Shape::of(self.program, script);
            self.array_entry(&script.key, shape.lines.iter().map(shape_line).collect());
        }
    }

    fn frame(&mut self, frame: FrameTable) {
        self.header("[[engine.run.frames]]");
        self.entry("script", quoted(&self.program.script(frame.script).key));
        if let WaitingPlace::InShape { line, question } = frame.place {
            self.entry("line", line + 1);
            if question > 0 {
                self.entry("question", question + 1);
            }
        }
        self.array_entry("locals", frame.locals);
        self.array_entry("held", frame.held);
        self.array_entry("loops", frame.loops);
    }

    fn frame_table(&mut self, frame: SavedFrame) -> Outcome<FrameTable> {
        let mut locals = Vec::new();
        for (name, value) in &frame.locals {
            if let Some(value) = self.value(value)? {
                locals.push(
                    Inline::default()
                        .with("name", quoted(name))
                        .with("value", value),
                );
            }
        }
        let mut held = Vec::new();
        for operand in &frame.held {
            let table = Inline::default()
                .with("of", quoted(&operand.code))
                .with_text("words", &operand.words);
            held.push(table.with_any("value", self.value(&operand.value)?));
        }
        let mut loops = Vec::new();
        for each in &frame.loops {
            let table = Inline::default()
                .with("name", quoted(&each.name))
                .with_any("value", self.value(&each.item)?);
            loops.push(table.with_any("rest", self.value(&each.rest)?));
        }
        Ok(FrameTable {
            script: frame.script,
            place: frame.place,
            locals,
            held,
            loops,
        })
    }
}

pub(super) fn shape_line(line: &ShapeLine) -> Inline {
    let word = CONSTRUCTS
        .iter()
        .find(|(construct, _)| *construct == line.construct)
        .map(|(_, word)| quoted(word));
    Inline::default()
        .with_any("is", word)
        .with_any("depth", (line.depth > 0).then_some(line.depth))
        .with_any("number", (line.number > 0).then_some(line.number))
        .with_text("name", &line.name)
        .with_text("code", &line.code)
        .with_text("words", &line.words)
        .with_text("id", &line.id)
        .with_any("remembered", line.is_remembered.then_some(true))
        .with_array(
            "asks",
            line.asks.iter().map(|asked| quoted(asked)).collect(),
        )
}
