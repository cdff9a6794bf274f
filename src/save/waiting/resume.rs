//! Builds the frames of a saved run in the game as it is now.

use super::locals::is_scratch;
use super::repairs::{self, Repair, Repairs};
use super::revision::{Placement, Revision};
use super::{SavedFrame, Shape, WaitingPlace, format1};
use crate::base::{Fault, Map, Name, Outcome, ScriptId, Value, bail, fault, fold};
use crate::compile::{Construct, Node, Op, Program, Script, Stop, Variable};
use crate::interpreter::{Frame, FrameKind, Run};
use crate::save::renames::Renames;
use crate::world::World;

/// A waiting run as a save holds it.
pub(in crate::save) struct SavedRun {
    pub frames: Vec<SavedFrame>,
    pub shapes: Map<ScriptId, Shape>,
    pub is_hook: bool,
}

/// One saved frame, and what has become of its script.
struct Resumed<'a> {
    saved: &'a SavedFrame,
    script: &'a Script,
    /// `None` in a save of format 1.
    revision: Option<&'a Revision<'a>>,
    placement: Placement<'a>,
    /// The depth of the frame whose scratch variables it uses, which for a fragment is not its own.
    owner: usize,
}

struct Builder<'a> {
    program: &'a Program,
    renames: &'a Renames,
    world: &'a mut World,
    frames: Vec<Resumed<'a>>,
    run: Run,
    repairs: Repairs,
}

/// The error is the reason why the run is dropped.
pub(in crate::save) fn resume(
    program: &Program,
    saved: &SavedRun,
    renames: &Renames,
    world: &mut World,
) -> Outcome<(Run, Repairs)> {
    if saved.frames.is_empty() {
        bail!("this waiting run has no frames, so it is dropped");
    }
    let mut revisions = Map::default();
    for (&script, shape) in &saved.shapes {
        let mut waiting = Vec::new();
        for frame in saved.frames.iter().filter(|frame| frame.script == script) {
            if let WaitingPlace::InShape { line, .. } = frame.place {
                waiting.push(line);
            }
        }
        waiting.sort();
        revisions.insert(
            script,
            Revision::new(shape, &waiting, program, program.script(script), renames),
        );
    }
    let mut builder = Builder {
        program,
        renames,
        world,
        frames: Vec::new(),
        run: Run::default(),
        repairs: Repairs::default(),
    };
    let mut kind = if saved.is_hook {
        FrameKind::Hook
    } else {
        FrameKind::Played
    };
    for (depth, frame) in saved.frames.iter().enumerate() {
        let script = program.script(frame.script);
        let stop = builder
            .place(frame, revisions.get(&frame.script), kind)
            .ok_or_else(|| lost(script))?;
        let callee = saved.frames.get(depth + 1).map(|next| next.script);
        kind = kind_of_callee(&script.code[stop.pc as usize].op, callee)
            .ok_or_else(|| lost(script))?;
    }
    for depth in 0..builder.frames.len() {
        builder.fill_locals(depth);
    }
    for depth in 0..builder.frames.len() {
        builder
            .fill_loops(depth)
            .ok_or_else(|| lost(builder.frames[depth].script))?;
        builder.fill_new_parameters(depth);
        builder.fill_roles(depth);
        builder.fill_operands(depth);
    }
    for depth in 1..builder.frames.len() {
        if builder.run.frames[depth].kind == FrameKind::Fragment {
            builder.run.swap_scratch_with_caller(program, depth);
        }
    }
    Ok((builder.run, builder.repairs))
}

fn lost(script: &Script) -> Fault {
    fault!(
        "`{}` has been edited, and the place where this save was waiting cannot be told for \
         sure, so its run is dropped",
        script.name();
        "what the run had changed stays; `thorp compat OLD NEW` says which edit did it, and how \
         to keep old saves going"
    )
}

/// How the next frame came to be. `None` if an operation cannot have led to it, or cannot be the
/// last.
fn kind_of_callee(op: &Op, callee: Option<ScriptId>) -> Option<FrameKind> {
    match (op, callee) {
        (Op::Call { script, .. }, Some(callee)) if *script == callee => Some(FrameKind::Function),
        (Op::Fragment(fragment), Some(callee)) => match fragment.node {
            Node::Constant(Value::Script(script)) if script != callee => None,
            _ => Some(FrameKind::Fragment),
        },
        (Op::BeforeScene, Some(_)) => Some(FrameKind::Hook),
        (Op::Ask { .. } | Op::Menu(_) | Op::OfferToHost, None) => Some(FrameKind::Played),
        _ => None,
    }
}

impl<'a> Builder<'a> {
    /// Adds a frame with empty slots.
    fn place(
        &mut self,
        saved: &'a SavedFrame,
        revision: Option<&'a Revision<'a>>,
        kind: FrameKind,
    ) -> Option<&'a Stop> {
        let script = self.program.script(saved.script);
        let (placement, revision) = match &saved.place {
            WaitingPlace::InShape { line, question } => (
                revision?.place(*line, *question, &saved.held).ok()?,
                revision,
            ),
            WaitingPlace::Format1(landmarks) => (
                format1::place(self.program, saved, landmarks, self.renames)?,
                None,
            ),
        };
        let stop = placement.stop;
        let base = self.run.stack.len();
        self.run.frames.push(Frame {
            script: saved.script,
            pc: stop.pc,
            base,
            kind,
        });
        self.run
            .stack
            .resize(base + script.slots as usize, Value::Nothing);
        let owner = match self.frames.last() {
            Some(caller) if kind == FrameKind::Fragment => caller.owner,
            _ => self.frames.len(),
        };
        self.frames.push(Resumed {
            saved,
            script,
            revision,
            placement,
            owner,
        });
        Some(stop)
    }

    /// Where in the stack a frame keeps a parameter or a scratch variable.
    fn position_of(&self, depth: usize, name: Name) -> Option<usize> {
        let depth = if name.is_scratch() {
            self.frames[depth].owner
        } else {
            depth
        };
        let slot = self.frames[depth].script.local_slot(name)?;
        Some(self.run.frames[depth].base + slot as usize)
    }

    /// What the save has for a local of a frame, by its old name.
    fn saved_local(&self, depth: usize, name: &str) -> Option<&'a Value> {
        let depth = if is_scratch(name) {
            self.frames[depth].owner
        } else {
            depth
        };
        let saved = self.frames[depth].saved;
        saved
            .locals
            .iter()
            .find(|(other, _)| fold(other) == name)
            .map(|(_, value)| value)
    }

    fn fill_locals(&mut self, depth: usize) {
        let Resumed {
            saved,
            revision,
            script,
            owner,
            ..
        } = self.frames[depth];
        let mut moved = Vec::new();
        // A fragment may have renamed a scratch variable that is saved with its caller.
        let lent = self.frames[owner]
            .saved
            .locals
            .iter()
            .filter(|(name, _)| owner != depth && is_scratch(name));
        for (name, value) in saved.locals.iter().chain(lent) {
            let name = fold(name);
            let now = match revision {
                Some(revision) => revision.new_name(&name).to_owned(),
                None => format1::new_name(self.program, script, saved, &name, self.renames),
            };
            if now != name {
                moved.push((now, value));
            }
            if !is_scratch(&name) || owner == depth {
                self.give(depth, &name, value, false);
            }
        }
        for (now, value) in moved {
            self.give(depth, &now, value, true);
        }
    }

    /// A local that has been given a longer name is a variable of the world now.
    fn give(&mut self, depth: usize, name: &str, value: &Value, is_renamed: bool) {
        let Some(name) = self.program.names.find(name) else {
            return;
        };
        if let Some(position) = self.position_of(depth, name) {
            self.run.stack[position] = value.clone();
        } else if is_renamed
            && self.program.symbols.stores.contains_key(&name)
            && self.world.entity_with_id(name).is_none()
        {
            let is_unset =
                self.world.default_of(name).is_some() || self.world.variable(name).is_nothing();
            if is_unset {
                self.world.set_variable(name, value.clone());
            }
        }
    }

    /// `None` if the frame now stands in other loops.
    fn fill_loops(&mut self, depth: usize) -> Option<()> {
        let Resumed {
            saved,
            script,
            ref placement,
            ..
        } = self.frames[depth];
        let loops = &script.sites[placement.stop.site].loops;
        if loops.len() != saved.loops.len() {
            return None;
        }
        let base = self.run.frames[depth].base;
        for (over, each) in loops.iter().zip(&saved.loops) {
            self.run.stack[base + over.list as usize] = each.rest.clone();
            self.run.stack[base + over.position as usize] = Value::Whole(0);
            let name = fold(&each.name);
            let item = if is_scratch(&name) {
                self.saved_local(depth, &name)
            } else {
                Some(&each.item)
            };
            let own_slot = base + over.variable as usize;
            let position = if over.name.is_scratch() {
                self.position_of(depth, over.name)?
            } else {
                own_slot
            };
            self.run.stack[position] = item.cloned().unwrap_or_default();
        }
        Some(())
    }

    /// A new parameter gets what the call would give it now.
    fn fill_new_parameters(&mut self, depth: usize) {
        let Resumed {
            script,
            ref placement,
            ..
        } = self.frames[depth];
        let Op::Call { arguments, .. } = &script.code[placement.stop.pc as usize].op else {
            return;
        };
        let Some(&Resumed {
            script: callee,
            revision: Some(revision),
            ..
        }) = self.frames.get(depth + 1)
        else {
            return;
        };
        for (&name, expr) in callee.parameters.iter().zip(arguments) {
            let is_new =
                !revision.had(Construct::Parameter, self.program.names.text(name).folded());
            if let Some(position) = self.position_of(depth + 1, name)
                && is_new
                && repairs::is_repeatable(self.program, expr)
            {
                self.repairs.add(
                    depth,
                    Repair::Evaluate {
                        expr: expr.clone(),
                        position,
                    },
                );
            }
        }
    }

    fn fill_roles(&mut self, depth: usize) {
        let Resumed {
            saved,
            script,
            revision,
            ..
        } = self.frames[depth];
        let mut filled = Vec::new();
        for role in &script.roles {
            let name = self.program.names.text(role.name).folded();
            let was_cast = match revision {
                Some(revision) => revision.had(Construct::Role, name),
                None => {
                    format1::is_unedited(self.program, saved)
                        || self.has_value(depth, role.name, role.variable)
                }
            };
            if was_cast {
                filled.push(role.name);
            }
            let old_name = revision
                .and_then(|revision| revision.inferred_renames().find(|(_, now)| *now == name));
            if let Some(old_name) = old_name
                .and_then(|(old, _)| self.world.names().find(old))
                .filter(|old| !old.is_scratch())
            {
                let actor = self.world.variable(old_name);
                match self.position_of(depth, role.name) {
                    Some(position) => self.run.stack[position] = actor,
                    None if self.world.entity_with_id(role.name).is_none() => {
                        self.world.set_variable(role.name, actor)
                    }
                    None => {}
                }
            }
        }
        if filled.len() < script.roles.len() {
            self.repairs.add(depth, Repair::Cast { filled });
        }
    }

    fn has_value(&self, depth: usize, name: Name, variable: Variable) -> bool {
        match variable {
            Variable::Global(name) => !self.world.variable(name).is_nothing(),
            Variable::Local(_) => self
                .position_of(depth, name)
                .is_some_and(|at| !self.run.stack[at].is_nothing()),
        }
    }

    fn fill_operands(&mut self, depth: usize) {
        let base = self.run.frames[depth].base;
        let placement = &self.frames[depth].placement;
        for (slot, value) in &placement.saved_operands {
            self.run.stack[base + *slot as usize] = value.clone();
        }
        for &(slot, expr) in &placement.fresh_operands {
            self.repairs.add(
                depth,
                Repair::Evaluate {
                    expr: expr.clone(),
                    position: base + slot as usize,
                },
            );
        }
    }
}
