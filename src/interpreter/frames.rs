//! Starting scripts, calling them, and coming back.

use super::execute::{Flow, Pause};
use super::{Frame, FrameKind, Machine};
use crate::base::{
    Event, Fault, Limit, Name, Outcome, ScriptId, ScriptKind, Value, bail, counted, with_stack,
};
use crate::compile::{Expr, Hook, Script, Slot, Variable};

impl<'a> Machine<'a> {
    /// Makes a script the run, which must be empty. `with` gives variables their values first.
    pub fn start(
        &mut self,
        id: ScriptId,
        kind: FrameKind,
        arguments: Vec<Value>,
        with: &[(Name, Value)],
    ) -> Outcome {
        let script = self.program.script(id);
        if arguments.len() > script.parameters.len() {
            bail!(
                "`{}` takes {}, but is given {}",
                script.name(),
                counted(script.parameters.len(), "value"),
                arguments.len()
            );
        }
        self.scripts_in_a_row += 1;
        self.limits
            .check(Limit::ScriptsInARow, self.scripts_in_a_row)
            .map_err(|fault| fault.at(script.header()))?;
        self.world.count_turn();
        self.run.last_named = None;
        self.push_frame(id, kind, arguments)?;
        self.trace_start(script);
        for (name, value) in with {
            let Some(variable) = self.given_variable(*name) else {
                continue;
            };
            self.store(variable, self.world.living(value))
                .map_err(|fault| fault.at(script.header()))?;
        }
        self.begin_play(&with.iter().map(|(name, _)| *name).collect::<Vec<_>>())?;
        if kind == FrameKind::Played {
            let (picture, side) = (
                script.picture.as_deref().map(str::to_owned),
                script.side.map(str::to_owned),
            );
            self.host.events.push(Event::Script {
                name: script.name().to_owned(),
                kind: script.kind,
                picture,
                side,
            });
        }
        Ok(())
    }

    /// Makes a frame whose slots are in the stack already the innermost.
    pub fn reenter(&mut self, frame: Frame) {
        self.run.frames.push(frame);
        self.base = frame.base;
        if frame.kind == FrameKind::Fragment {
            self.run
                .swap_scratch_with_caller(self.program, self.run.frames.len() - 1);
        }
    }

    /// Empties the run, and tells the host that its script is over.
    pub fn end_run(&mut self) {
        if let Some(frame) = self
            .run
            .frames
            .first()
            .filter(|frame| frame.kind == FrameKind::Played)
        {
            self.host.events.push(Event::End {
                name: self.program.script(frame.script).name().to_owned(),
            });
        }
        self.unwind_to(0);
        (self.run.question, self.run.last_named) = (None, None);
    }

    /// Looks at a script's staging from inside it, as if a trigger had given it these values.
    pub fn consider<T>(
        &mut self,
        id: ScriptId,
        with: &[(Name, Value)],
        look: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let (depth, base) = (self.run.frames.len(), self.base);
        self.push_frame(id, FrameKind::Considered, [])?;
        let mark = (!with.is_empty()).then(|| self.world.mark());
        for (name, value) in with {
            let Some(variable) = self.given_variable(*name) else {
                continue;
            };
            self.suppose(variable, self.world.living(value));
        }
        let seen = self.look(look).map_err(|fault| {
            fault.within(
                self.program.script(id).name(),
                self.program.script(id).header(),
            )
        });
        mark.inspect(|mark| self.world.go_back_to(mark));
        self.unwind_to(depth);
        self.base = base;
        seen
    }

    /// Runs a script to its end in the middle of an expression or a store. It cannot ask.
    pub fn run_nested(
        &mut self,
        id: ScriptId,
        arguments: Vec<Value>,
        prepare: impl FnOnce(&mut Self),
    ) -> Outcome<Value> {
        let (floor, base) = (self.run.frames.len(), self.base);
        let pause = self.enter_function(id, arguments).and_then(|()| {
            prepare(self);
            with_stack(|| self.execute(Flow::Entered, floor, false))
        });
        self.unwind_to(floor);
        self.base = base;
        match pause? {
            Pause::Ended(value) => Ok(value),
            Pause::Waiting => Ok(Value::Nothing),
        }
    }

    /// Runs the `@on…` hooks of one tag. One that fails is undone alone, with any hooks that it set off.
    pub fn run_hooks(&mut self, hook: Hook, arguments: &[Value]) -> Outcome {
        for &script in self.program.hooks(hook) {
            let arguments = arguments
                .iter()
                .take(self.program.script(script).parameters.len())
                .cloned()
                .collect();
            let (mark, last_named) = (
                (self.open_hooks == 0).then(|| self.world.mark()),
                self.run.last_named.take(),
            );
            let ran = self.deeper_hook(|machine| machine.run_nested(script, arguments, |_| {}));
            self.run.last_named = last_named;
            if let Err(fault) = ran {
                let Some(mark) = mark.filter(|_| self.step().and_then(|()| self.visit(0)).is_ok())
                else {
                    return Err(fault);
                };
                self.world.go_back_to(&mark);
                self.emit(Event::Error(fault.report(&self.host.sources).into()))?;
            }
        }
        Ok(())
    }

    /// Counts a watcher, an action or an `@on…` hook toward the limit on their depth.
    pub fn deeper_hook<T>(&mut self, run: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.limits.check(Limit::HookDepth, self.open_hooks + 1)?;
        self.open_hooks += 1;
        let result = run(self);
        self.open_hooks -= 1;
        result
    }

    pub(super) fn enter_function(&mut self, id: ScriptId, arguments: Vec<Value>) -> Outcome {
        self.step()?;
        self.push_frame(id, FrameKind::Function, arguments)?;
        if self.program.script(id).roles.is_empty() {
            Ok(())
        } else {
            (self.rules.systems.cast)(self, &[])
        }
    }

    pub(super) fn enter_fragment(&mut self, id: ScriptId) -> Outcome {
        self.step()?;
        self.push_frame(id, FrameKind::Fragment, [])?;
        self.run
            .swap_scratch_with_caller(self.program, self.run.frames.len() - 1);
        self.begin_play(&[])
    }

    /// Enters the `@beforeScene` hook that comes after another, if there is one.
    pub(super) fn enter_next_hook(&mut self, after: Option<ScriptId>) -> Outcome<bool> {
        let hooks = self.program.hooks(Hook::BeforeScene);
        let Some(&hook) = hooks.iter().find(|&&hook| Some(hook) > after) else {
            return Ok(false);
        };
        let scene = self.frame().script;
        self.hook_marks
            .push((self.run.frames.len(), self.world.mark()));
        self.push_frame(
            hook,
            FrameKind::Hook,
            [scene.into()]
                .into_iter()
                .take(self.program.script(hook).parameters.len()),
        )?;
        self.begin_play(&[]).map(|()| true)
    }

    pub(super) fn leave_frame(&mut self) -> Frame {
        let (frame, depth) = (*self.frame(), self.run.frames.len() - 1);
        if frame.kind == FrameKind::Fragment {
            self.run.swap_scratch_with_caller(self.program, depth);
        }
        self.unwind_to(depth);
        frame
    }

    pub(super) fn unwind_to(&mut self, depth: usize) {
        if let Some(frame) = self.run.frames.get(depth) {
            self.run.stack.truncate(frame.base);
            self.run.frames.truncate(depth);
        }
        while self
            .hook_marks
            .pop_if(|(hook_depth, _)| *hook_depth >= depth)
            .is_some()
        {}
        self.base = self.run.frames.last().map_or(0, |frame| frame.base);
    }

    /// Adds the frames from `floor` up to a fault's chain.
    pub(super) fn with_chain(&self, fault: Fault, floor: usize) -> Fault {
        self.run
            .frames
            .iter()
            .skip(floor)
            .rev()
            .fold(fault, |fault, frame| {
                let script = self.program.script(frame.script);
                let span = script.code[frame.pc as usize].span;
                fault.at(span).within(script.name(), span)
            })
    }

    /// The scene, news or quest that is playing or being considered, else the run's first script.
    pub fn this_scene(&self) -> Option<ScriptId> {
        let is_scene = |frame: &&Frame| {
            frame.kind == FrameKind::Considered
                || self.program.script(frame.script).kind != ScriptKind::Code
        };
        self.run
            .frames
            .iter()
            .rev()
            .find(is_scene)
            .or(self.run.frames.first())
            .map(|frame| frame.script)
    }

    /// The script of the innermost frame.
    pub fn script(&self) -> Option<&'a Script> {
        self.run
            .frames
            .last()
            .map(|frame| self.program.script(frame.script))
    }

    /// Only for code that runs inside a frame.
    #[inline]
    pub(super) fn frame(&mut self) -> &mut Frame {
        let last = self.run.frames.len() - 1;
        &mut self.run.frames[last]
    }

    #[inline]
    pub(super) fn local(&mut self, slot: Slot) -> &mut Value {
        &mut self.run.stack[self.base + slot as usize]
    }

    /// A scratch variable of the innermost script, or of the caller that lent it its own.
    pub(super) fn callers_scratch(&self, name: Name) -> Value {
        for frame in self.run.frames.iter().rev() {
            match self.program.script(frame.script).scratch_slot(name) {
                Some(slot) => {
                    return self
                        .world
                        .living(&self.run.stack[frame.base + slot as usize]);
                }
                None if frame.kind == FrameKind::Fragment => {}
                None => break,
            }
        }
        Value::Nothing
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Outcome<Vec<Value>> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    pub(super) fn check_call_depth(&self) -> Outcome {
        self.limits.check(
            Limit::CallDepth,
            (self.run.frames.len() + self.open_defines) as u64,
        )
    }

    fn push_frame(
        &mut self,
        id: ScriptId,
        kind: FrameKind,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Outcome {
        self.check_call_depth()?;
        self.base = self.run.stack.len();
        self.run.stack.extend(arguments);
        self.run.stack.resize(
            self.base + self.program.script(id).slots as usize,
            Value::Nothing,
        );
        self.run.frames.push(Frame {
            script: id,
            pc: 0,
            base: self.base,
            kind,
        });
        Ok(())
    }

    /// Casts the innermost script, and counts it as played.
    fn begin_play(&mut self, given: &[Name]) -> Outcome {
        let (id, now) = (self.frame().script, self.world.counters.now);
        if !self.program.script(id).roles.is_empty() {
            (self.rules.systems.cast)(self, given)?;
        }
        let history = self.world.history_mut(id);
        (history.times_played, history.last_played) = (history.times_played + 1, now);
        Ok(())
    }

    /// Where a trigger's `with` puts a value for the innermost script.
    fn given_variable(&self, name: Name) -> Option<Variable> {
        let local = self
            .script()
            .and_then(|script| script.local_slot(name))
            .map(Variable::Local);
        local.or(
            (!name.is_scratch() && self.world.entity_with_id(name).is_none())
                .then_some(Variable::Global(name)),
        )
    }
}

impl super::Run {
    /// Gives every scratch variable that is on loan back to the frame that owns it.
    pub fn take_back_scratch(&mut self, program: &crate::compile::Program) {
        for depth in (1..self.frames.len()).rev() {
            if self.frames[depth].kind == FrameKind::Fragment {
                self.swap_scratch_with_caller(program, depth);
            }
        }
    }

    /// Lends a fragment its caller's scratch variables, or gives them back.
    pub fn swap_scratch_with_caller(&mut self, program: &crate::compile::Program, depth: usize) {
        let (caller, fragment) = (self.frames[depth - 1], self.frames[depth]);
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
