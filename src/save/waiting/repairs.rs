//! What a resumed run lacks because its scripts have been edited, and only running code can give
//! it: the value of a new operand or parameter, a reworded prompt, and somebody for a new role.

use crate::base::{Effects, Fault, Name, Outcome, Span, fault};
use crate::compile::{Expr, Node, Op, Program, Script, Slot, Stop};
use crate::interpreter::Machine;
use crate::interpreter::frames;
use crate::story;

#[derive(Clone, Default)]
pub(crate) struct Repairs {
    /// Each with the depth of the frame that it is done in.
    pending: Vec<(usize, Repair)>,
}

#[derive(Clone)]
pub(super) enum Repair {
    /// Puts a value at a position in the stack.
    Evaluate { expr: Expr, position: usize },
    /// Casts the roles but for those that are filled.
    Cast { filled: Vec<Name> },
}

impl Repairs {
    pub(super) fn add(&mut self, depth: usize, repair: Repair) {
        self.pending.push((depth, repair));
    }

    /// If one fails, the run is dropped with a warning and the world is as it was.
    pub fn carry_out(self, machine: &mut Machine) {
        if self.pending.is_empty() {
            return;
        }
        let mark = machine.world.mark();
        if let Err(fault) = self.in_each_frame(machine) {
            machine.world.go_back_to(&mark);
            machine.replace_run(Default::default());
            machine.warn("run-dropped", fault);
        }
    }

    fn in_each_frame(&self, machine: &mut Machine) -> Outcome {
        let mut run = machine.replace_run(Default::default());
        run.take_back_scratch(machine.program);
        let saved_frames = std::mem::take(&mut run.frames);
        machine.replace_run(run);
        for (depth, frame) in saved_frames.into_iter().enumerate() {
            frames::reenter(machine, frame);
            for (_, repair) in self.pending.iter().filter(|(wanted, _)| *wanted == depth) {
                let repaired = match repair {
                    Repair::Evaluate { expr, position } => {
                        frames::evaluate_into(machine, expr, *position)
                    }
                    Repair::Cast { filled } => story::cast(machine, filled),
                };
                repaired.map_err(|cause| dropped(machine.program.script(frame.script), &cause))?;
            }
        }
        Ok(())
    }
}

fn dropped(script: &Script, cause: &Fault) -> Fault {
    let place = cause.span().unwrap_or(script.header());
    fault!(
        place =>
        "`{}` has been edited since this save waited in it, and {}, so its run is dropped",
        script.name(),
        cause.message();
        "what the run had changed stays"
    )
}

/// The code of an operand that a statement holds, if working it out again would change nothing.
pub(super) fn operand<'a>(
    program: &Program,
    script: &'a Script,
    stop: &Stop,
    span: Span,
    slot: Slot,
) -> Option<&'a Expr> {
    let mut on_its_line = script.stops.iter().filter(|other| other.line == stop.line);
    if on_its_line.any(|other| span.holds(script.code[other.pc as usize].span)) {
        return None;
    }
    let expr = script.code[..stop.pc as usize]
        .iter()
        .rev()
        .find_map(|instruction| match &instruction.op {
            Op::Hold(held_in, expr) if *held_in == slot && expr.span == span => Some(expr),
            _ => None,
        })?;
    is_repeatable(program, expr).then_some(expr)
}

pub(super) fn is_repeatable(program: &Program, expr: &Expr) -> bool {
    let mut unvisited = vec![expr];
    while let Some(expr) = unvisited.pop() {
        let effects = match &expr.node {
            Node::Take(_) | Node::Dice { .. } | Node::Call(..) | Node::Ask(..) => return false,
            Node::Builtin(id, _) => program.symbols.signature(*id).effects,
            Node::Define(id, _) => program.symbols.effects_of(*id),
            _ => Effects::NONE,
        };
        if effects.any(Effects::IMPURE) {
            return false;
        }
        expr.for_each_child(&mut |child| unvisited.push(child));
    }
    true
}
