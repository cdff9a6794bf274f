//! The usual cases of calls, returns and watchers, which move the inner loop to other code.
//!
//! Each method gives the address at which to go on. It gives `None` in any other case, and has then
//! changed nothing.

use super::code::{Address, Code, Instruction, Operand, Register};
use super::places::{Places, overwrite, put_in, put_nothing, put_whole, release};
use super::{Caller, Watching};
use crate::base::{Name, ScriptId, Value};
use crate::compile::{DefineId, Pc};
use crate::interpreter::machine::Nesting;
use crate::interpreter::{Frame, FrameKind, Rules};
use crate::world::is_only_watched;

pub(super) struct Calls<'p, 'c> {
    pub rules: &'c Rules,
    pub code: &'c Code,
    pub frames: &'p mut Vec<Frame>,
    /// The frames up to this depth are not its to return to.
    pub floor: usize,
    pub nesting: &'p mut Nesting,
    pub callers: &'p mut Vec<Caller<'c>>,
    pub watching: &'p mut Vec<Watching<'c>>,
    /// How many more calls there may be inside each other.
    pub spare_depth: i64,
    pub most_hooks: u64,
    /// How long the stack must be for the call or return at which the loop has stopped, if that is why.
    pub wanted_stack: usize,
}

impl<'p, 'c: 'p> Calls<'p, 'c> {
    /// Its arguments lie in the registers from `first` on.
    #[inline(always)]
    pub fn call_define(
        &mut self,
        places: &mut Places<'p>,
        define: DefineId,
        first: Register,
        call: usize,
    ) -> Option<usize> {
        let callee = self.rules.define_code(define);
        let base = self.admit(places, callee, first)?;
        self.nesting.open_defines += 1;
        self.callers.push(Caller {
            code: self.code,
            call: call as Address,
            base: places.base,
            define,
        });
        self.switch(places, callee, base);
        Some(0)
    }

    /// Ends a `define` that other code has called.
    #[inline(always)]
    pub fn give(&mut self, places: &mut Places<'p>, value: Operand) -> Option<usize> {
        let &Caller {
            code, call, base, ..
        } = self.callers.last()?;
        self.hand_back(places, value, places.base)?;
        self.callers.pop();
        self.nesting.open_defines -= 1;
        self.spare_depth += 1;
        self.switch(places, code, base);
        Some(call as usize + 1)
    }

    /// Forgets the `define`s that are under way.
    pub fn abandon_defines(&mut self) {
        self.nesting.open_defines -= self.callers.len();
        self.spare_depth += self.callers.len() as i64;
        self.callers.clear();
    }

    /// Its arguments lie in the first temporaries.
    #[inline(always)]
    pub fn call_script(
        &mut self,
        places: &mut Places<'p>,
        script: ScriptId,
        given: u32,
        pc: Pc,
    ) -> Option<usize> {
        let callee = self.rules.script_code(script);
        if callee.has_roles || self.frames.is_empty() {
            return None;
        }
        let base = self.admit(places, callee, self.code.locals)?;
        self.enter_frame(script, pc, base);
        self.switch(places, callee, base);
        for local in given..callee.locals {
            put_nothing(places.register(local));
        }
        Some(0)
    }

    #[inline(always)]
    pub fn return_from_script(&mut self, places: &mut Places<'p>, value: Operand) -> Option<usize> {
        let [.., caller, callee] = self.frames[self.floor..] else {
            return None;
        };
        if callee.kind != FrameKind::Function {
            return None;
        }
        let code = self.rules.script_code(caller.script);
        let after_call = code.entries[caller.pc as usize + 1] as usize;
        let Instruction::Call { result, .. } = code.instructions[after_call - 1] else {
            return None;
        };
        // The stack is cut back to the callee's slots whenever the loop is left for an operation.
        self.check_stack(places, caller.base, code)?;
        self.hand_back(places, value, caller.base + result as usize)?;
        self.frames.pop();
        self.spare_depth += 1;
        self.switch(places, code, caller.base);
        Some(after_call)
    }

    /// Stores the pending number to a variable that has a watcher, once that has run.
    #[inline(never)]
    pub fn store_watched(
        &mut self,
        places: &mut Places<'p>,
        name: Name,
        store: usize,
    ) -> Option<usize> {
        let number = places.pending;
        let watcher = places.entities.watcher_of(name, places.flags)?;
        if self.nesting.open_watchers.contains(&watcher) || number.equals(places.variable(name)) {
            put_in(places.variable(name), number);
            return Some(store + 1);
        }
        let callee = self.rules.script_code(watcher);
        if !callee.is_simple_watcher || self.nesting.open_hooks >= self.most_hooks {
            return None;
        }
        let base = self.admit(places, callee, self.code.size)?;
        self.enter_frame(watcher, self.code.sites[store].pc, base);
        self.nesting.open_watchers.push(watcher);
        self.nesting.open_hooks += 1;
        self.watching.push(Watching {
            name,
            number,
            code: self.code,
            store: store as Address,
            base: places.base,
        });
        self.switch(places, callee, base);
        for local in 0..callee.locals {
            put_nothing(places.register(local));
        }
        if let Some(slot) = callee.new_value {
            put_in(places.register(slot), number);
        }
        Some(0)
    }

    /// Goes back to the store that waits for a watcher, if one does. A watcher that runs here calls
    /// no script, so any return is its own.
    #[inline(always)]
    pub fn return_from_watcher(&mut self, places: &mut Places<'p>) -> Option<Watching<'c>> {
        let watching = self.watching.pop()?;
        self.release_locals(places);
        self.frames.pop();
        self.nesting.open_watchers.pop();
        self.nesting.open_hooks -= 1;
        self.spare_depth += 1;
        self.switch(places, watching.code, watching.base);
        Some(watching)
    }

    /// Counts a call whose registers start at `first`, and gives where that is in the stack.
    #[inline(always)]
    fn admit(&mut self, places: &mut Places, callee: &Code, first: Register) -> Option<usize> {
        let base = places.base + first as usize;
        self.check_stack(places, base, callee)?;
        if self.spare_depth <= 0 {
            return None;
        }
        places.count_step()?;
        self.spare_depth -= 1;
        Some(base)
    }

    /// Whether the stack holds all the registers of some code.
    #[inline(always)]
    fn check_stack(&mut self, places: &Places, base: usize, code: &Code) -> Option<()> {
        let end = base + code.size as usize;
        if end > places.stack.len() {
            self.wanted_stack = end;
            return None;
        }
        Some(())
    }

    #[inline(always)]
    fn enter_frame(&mut self, script: ScriptId, callers_pc: Pc, base: usize) {
        if let Some(caller) = self.frames.last_mut() {
            caller.pc = callers_pc;
        }
        self.frames.push(Frame {
            script,
            pc: 0,
            base,
            kind: FrameKind::Function,
        });
    }

    /// Lets go of the locals, and puts the result at a place in the stack.
    #[inline(always)]
    fn hand_back(&self, places: &mut Places, value: Operand, place: usize) -> Option<()> {
        // A number that goes as just that is quicker than one that is copied whole.
        if let Value::Whole(whole) = *places.get(value) {
            self.release_locals(places);
            put_whole(&mut places.stack[place], whole);
        } else {
            let value = places.owned(value)?;
            self.release_locals(places);
            overwrite(&mut places.stack[place], value);
        }
        Some(())
    }

    #[inline(always)]
    fn release_locals(&self, places: &mut Places) {
        for local in &mut places.registers()[..self.code.locals as usize] {
            release(local);
        }
    }

    #[inline(always)]
    fn switch(&mut self, places: &mut Places<'p>, code: &'c Code, base: usize) {
        self.code = code;
        places.constants = &code.constants;
        places.base = base;
        places.count_work(CALL_WORK);
    }
}

/// Makes the store that waited for a watcher, unless the world must see it.
#[inline(always)]
pub(super) fn finish_store(places: &mut Places, watching: &Watching) -> Option<()> {
    let is_open = is_only_watched(places.flags[watching.name.index()]);
    is_open.then(|| put_in(places.variable(watching.name), watching.number))
}

/// What a call or a return counts as, beside an instruction on numbers.
const CALL_WORK: i64 = 4;
