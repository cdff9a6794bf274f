//! The loop over a script's operations.

use super::{FrameKind, Machine, quick};
use crate::base::{Fault, Outcome, ScriptId, Value, fault};
use crate::compile::{Instruction, Op, Pc};

/// Why a run is no longer running.
pub(super) enum Pause {
    Ended(Value),
    Waiting,
}

/// What an operation leads to.
pub(super) enum Flow {
    Next,
    Jump(Pc),
    /// Another frame is now innermost.
    Entered,
    Return(Value),
    Goto(ScriptId),
    Wait,
}

impl Machine<'_> {
    /// Goes on with the run until it ends or waits. If it fails, it is for the caller to undo.
    pub fn go_on(&mut self) -> Outcome {
        self.go_on_with(Flow::Entered)
    }

    pub(super) fn go_on_with(&mut self, flow: Flow) -> Outcome {
        self.base = self.run.frames.last().map_or(0, |frame| frame.base);
        self.run.question = None;
        let pause = self.execute(flow, 0, true);
        self.hook_marks.clear();
        if let Pause::Ended(_) = pause? {
            self.end_run();
        }
        Ok(())
    }

    /// Runs until the frame above `floor` returns, and leaves that frame for the caller to remove.
    pub(super) fn execute(&mut self, first: Flow, floor: usize, may_ask: bool) -> Outcome<Pause> {
        let mut flow = Ok(first);
        loop {
            flow = match flow {
                Ok(Flow::Wait) => return Ok(Pause::Waiting),
                Ok(Flow::Return(value)) if self.run.frames.len() == floor + 1 => {
                    return Ok(Pause::Ended(value));
                }
                Ok(Flow::Return(value)) => self.return_to_caller(value),
                Ok(Flow::Goto(script)) => self.goto(script),
                Ok(_) => self.run_frame(may_ask),
                Err(fault) => {
                    let hook = self.undo_failed_hook(fault, floor)?;
                    self.next_hook(Some(hook))
                }
            };
        }
    }

    /// Runs the innermost frame until control leaves it.
    fn run_frame(&mut self, may_ask: bool) -> Outcome<Flow> {
        let (id, depth, mut pc) = (
            self.frame().script,
            self.run.frames.len() - 1,
            self.frame().pc,
        );
        let (script, is_followed) = (
            self.program.script(id),
            self.host.is_tracing || self.host.probe.is_some(),
        );
        let quick = self.rules.quick[id.index()].get_or_init(|| quick::Code::new(script));
        loop {
            if is_followed {
                self.follow_operation(id, pc);
            } else if let Some(entry) = quick.entry(pc) {
                pc = self.run_quickly(quick, entry);
            }
            self.run.frames[depth].pc = pc;
            self.count_items_searched()?;
            match self.operate(&script.code[pc as usize], may_ask)? {
                Flow::Next => pc += 1,
                Flow::Jump(target) => pc = target,
                other => return Ok(other),
            }
        }
    }

    #[inline]
    pub(super) fn operate(
        &mut self,
        &Instruction { ref op, span }: &Instruction,
        may_ask: bool,
    ) -> Outcome<Flow> {
        match op {
            Op::Set(variable, value) => self.set(*variable, value)?,
            Op::Hold(slot, value) => *self.local(*slot) = self.eval(value)?,
            Op::Assign(assignment) => self.assign(assignment)?,
            Op::Perform(call) => drop(self.eval(call)?),
            Op::Jump(target) => return Ok(Flow::Jump(*target)),
            Op::JumpUnless(condition, target) => {
                let holds = self.holds(condition)?;
                self.trace_test(condition, holds);
                return Ok(if holds {
                    Flow::Next
                } else {
                    Flow::Jump(*target)
                });
            }
            Op::Repeat(start) => return self.step().map(|()| Flow::Jump(*start)),
            Op::StartLoop(over, list) => self.start_loop(over, list)?,
            Op::Next(over, exit) => {
                return Ok(if self.next_turn(over) {
                    Flow::Next
                } else {
                    Flow::Jump(*exit)
                });
            }
            Op::Say(prose, audience) => self.say(prose, *audience)?,
            Op::Cue(cue, value) => self.cue(*cue, value)?,
            Op::Expect(condition) => self.expect(condition)?,
            Op::Contest(contest) => {
                return Ok(if self.contest(contest, span)? {
                    Flow::Next
                } else {
                    Flow::Jump(contest.if_lost)
                });
            }
            Op::Trigger(trigger) => self.trigger(trigger)?,
            Op::Untrigger(trigger) => self.untrigger(trigger)?,
            Op::Return(value) => return self.eval(value).map(Flow::Return),
            Op::BeforeScene => return self.next_hook(None),
            Op::Call {
                script, arguments, ..
            } => {
                let arguments = self.values(arguments)?;
                return self
                    .enter_function(*script, arguments)
                    .map(|()| Flow::Entered);
            }
            Op::Fragment(script) => {
                let script = self.eval_script(script)?;
                return self.enter_fragment(script).map(|()| Flow::Entered);
            }
            Op::OfferToHost
                if !self
                    .host
                    .claimed
                    .contains(&self.run.frames[self.run.frames.len() - 1].script) => {}
            Op::Goto(_) | Op::Ask { .. } | Op::Menu(_) | Op::OfferToHost if !may_ask => {
                return Err(fault!("a script cannot ask a question or `goto` here";
                    "it was reached from `where`, a `define`, a watcher, an action or an @on… hook; `trigger` a scene instead"));
            }
            Op::Goto(script) => return self.eval_script(script).map(Flow::Goto),
            Op::OfferToHost => return self.offer_to_host(),
            Op::Ask {
                kind,
                arguments,
                result,
            } => return self.ask(*kind, arguments, *result),
            Op::Menu(menu) => return self.offer_menu(menu, span),
        }
        Ok(Flow::Next)
    }

    pub(super) fn return_to_caller(&mut self, value: Value) -> Outcome<Flow> {
        let left = self.leave_frame();
        let caller = *self.frame();
        match self.program.script(caller.script).code[caller.pc as usize].op {
            Op::Call { result, .. } => *self.local(result) = value,
            Op::BeforeScene => return self.next_hook(Some(left.script)),
            _ => {}
        }
        self.frame().pc += 1;
        Ok(Flow::Entered)
    }

    fn next_hook(&mut self, after: Option<ScriptId>) -> Outcome<Flow> {
        if !self.enter_next_hook(after)? {
            self.frame().pc += 1;
        }
        Ok(Flow::Entered)
    }

    fn goto(&mut self, script: ScriptId) -> Outcome<Flow> {
        let from = *self.frame();
        self.end_run();
        self.start(script, FrameKind::Played, Vec::new(), &[])
            .map_err(|fault| {
                let from_script = self.program.script(from.script);
                self.unwind_to(0);
                fault.within(from_script.name(), from_script.code[from.pc as usize].span)
            })?;
        Ok(Flow::Entered)
    }

    /// A `@beforeScene` hook that fails is undone alone. Any other fault is handed back, with its chain.
    fn undo_failed_hook(&mut self, fault: Fault, floor: usize) -> Outcome<ScriptId> {
        let fault = self.with_chain(fault, floor);
        let frames = self.run.frames.len();
        let Some((depth, mark)) = self
            .hook_marks
            .pop_if(|(depth, _)| (floor + 1..frames).contains(depth))
        else {
            return Err(fault);
        };
        let hook = self.run.frames[depth].script;
        self.world.go_back_to(&mark);
        self.unwind_to(depth);
        self.run.last_named = None;
        self.report(fault);
        Ok(hook)
    }
}
