//! Turns a waiting run into names, and finds its place again in scripts that may have been edited.
//!
//! A save keeps the `shape` of each script that is under way, and the line of it at which each
//! frame waits. On opening, a `revision` compares that shape with the script as it is now: it works
//! out which `locals` have new names, and pairs the old lines with the new ones block by block
//! (`align`), by what they still have in common (`clues`). Then `resume` builds the frames, and
//! leaves to `repairs` whatever needs code to be run, such as casting a new role. A save of format
//! 1 has no shape, and goes by `format1`.
//!
//! The `memories` of a script's `once`, `in turn` and `one of` find their lines again the same way.

mod align;
mod candidates;
mod clues;
pub(super) mod format1;
mod guards;
mod locals;
mod memories;
mod moves;
mod repairs;
mod resume;
mod revision;
mod shape;

use crate::base::{List, ScriptId, Value};
use crate::compile::{Program, Script, Stop};
use crate::interpreter::Run;
#[cfg(feature = "tools")]
pub(crate) use memories::memory_changes;
pub(super) use memories::{SavedMemories, carry_over};
pub(crate) use repairs::Repairs;
pub(super) use resume::{SavedRun, resume};
#[cfg(feature = "tools")]
pub(crate) use revision::{Doubt, Revision};
pub(super) use shape::{CONSTRUCTS, Shape, ShapeLine};

/// A frame as a save holds it.
pub(super) struct SavedFrame {
    pub script: ScriptId,
    pub place: WaitingPlace,
    pub locals: Vec<(String, Value)>,
    pub held: Vec<Operand>,
    /// Outermost first.
    pub loops: Vec<SavedLoop>,
}

pub(super) enum WaitingPlace {
    /// A line of the script's shape, and one of the questions that it asks. Both count from 0.
    InShape {
        line: usize,
        question: usize,
    },
    Format1(format1::Landmarks),
}

/// A value that a statement has worked out before its question, as `gold` in
/// `gold + ChooseNumber(…)`.
pub(super) struct Operand {
    pub code: String,
    pub words: String,
    pub value: Value,
}

pub(super) struct SavedLoop {
    pub name: String,
    pub item: Value,
    pub rest: Value,
}

pub(super) fn describe(program: &Program, run: &Run) -> Vec<SavedFrame> {
    // Scratch variables are saved with the frame that owns them.
    let mut run = run.clone();
    run.take_back_scratch(program);
    let mut frames = Vec::new();
    for frame in &run.frames {
        let stops = &program.script(frame.script).stops;
        if let Some(stop) = stops.iter().find(|stop| stop.pc == frame.pc) {
            frames.push(describe_frame(
                program,
                frame.script,
                stop,
                &run.stack[frame.base..],
            ));
        }
    }
    frames
}

fn describe_frame(program: &Program, id: ScriptId, stop: &Stop, slots: &[Value]) -> SavedFrame {
    let script = program.script(id);
    let question = shape::questions_on(script, stop.line)
        .take_while(|other| other.pc != stop.pc)
        .count();
    let mut held = Vec::new();
    for &(span, slot) in &script.sites[stop.site].held[..stop.held] {
        let (code, words) = shape::split_wording(program, span, |_| true);
        held.push(Operand {
            code,
            words,
            value: slots[slot as usize].clone(),
        });
    }
    SavedFrame {
        script: id,
        place: WaitingPlace::InShape {
            line: stop.line,
            question,
        },
        locals: describe_locals(program, script, slots),
        held,
        loops: describe_loops(program, script, stop, slots),
    }
}

fn describe_locals(program: &Program, script: &Script, slots: &[Value]) -> Vec<(String, Value)> {
    let mut locals = Vec::new();
    for (name, value) in script.parameters.iter().zip(slots) {
        if !name.is_scratch() {
            locals.push((program.names.text(*name).to_string(), value.clone()));
        }
    }
    let mut scratch = script.scratch.clone();
    scratch.sort();
    for (name, slot) in scratch {
        locals.push((
            program.names.text(name).to_string(),
            slots[slot as usize].clone(),
        ));
    }
    locals
}

fn describe_loops(
    program: &Program,
    script: &Script,
    stop: &Stop,
    slots: &[Value],
) -> Vec<SavedLoop> {
    let mut loops = Vec::new();
    for over in &script.sites[stop.site].loops {
        let taken = slots[over.position as usize].as_whole().unwrap_or_default() as usize;
        let rest = slots[over.list as usize]
            .items()
            .iter()
            .skip(taken)
            .cloned()
            .collect();
        // A single letter is among the locals already.
        let item = if over.name.is_scratch() {
            Value::Nothing
        } else {
            slots[over.variable as usize].clone()
        };
        let name = program.names.text(over.name).to_string();
        loops.push(SavedLoop {
            name,
            item,
            rest: List::of_distinct(rest).into(),
        });
    }
    loops
}
