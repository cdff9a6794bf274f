//! A run as data: the frames of the scripts that are under way, and one stack for all their values.

use super::Question;
use crate::base::{Entity, ScriptId, Value};
use crate::compile::{Pc, Program};

/// The scripts that are under way. Between commands it is empty or waits at a question.
#[derive(Clone, Default)]
pub(crate) struct Run {
    pub frames: Vec<Frame>,
    pub stack: Vec<Value>,
    /// Whom `<he/she>` means.
    pub last_named: Option<Entity>,
    /// `None` until the question at which the run waits has been put.
    pub question: Option<Question>,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub script: ScriptId,
    /// In a frame that has called another, the call.
    pub pc: Pc,
    /// Where its slots start in the stack.
    pub base: usize,
    pub kind: FrameKind,
}

/// How a frame came to be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FrameKind {
    /// The host is told of its start and end.
    Played,
    Hook,
    Function,
    /// It has its caller's scratch variables on loan.
    Fragment,
    /// Only its staging is being looked at.
    Considered,
}

impl Run {
    /// Gives every scratch variable that is on loan back to the frame that owns it.
    pub fn take_back_scratch(&mut self, program: &Program) {
        for depth in (1..self.frames.len()).rev() {
            if self.frames[depth].kind == FrameKind::Fragment {
                self.swap_scratch_with_caller(program, depth);
            }
        }
    }

    /// Lends a fragment its caller's scratch variables, or gives them back.
    pub fn swap_scratch_with_caller(&mut self, program: &Program, depth: usize) {
        let caller = self.frames[depth - 1];
        let fragment = self.frames[depth];
        for &(name, slot) in &program.script(fragment.script).scratch {
            if let Some(callers) = program.script(caller.script).scratch_slot(name) {
                self.stack.swap(
                    caller.base + callers as usize,
                    fragment.base + slot as usize,
                );
            }
        }
    }
}
