//! The one evaluator: a machine for flat register code.
//!
//! A script, a `define` or an expression by itself is turned into `code` when it first runs
//! (`statements`, `expressions`, `conditions`, `paths`). The inner loops (`straight`, `inner`) do
//! the usual case of each instruction: numbers, stored properties, jumps and calls. Where that does
//! not apply they stop, `general` does the same instruction in full, with its errors, watchers and
//! journal, and the loop goes on. So the two never disagree about what an instruction means, and a
//! span is looked up only when something has gone wrong.
//!
//! Registers lie in the run's stack, above a frame's locals. No temporary outlives its statement,
//! so a waiting run has none.

mod builder;
mod calls;
mod code;
mod conditions;
mod cycle;
mod expressions;
mod following;
mod fusing;
mod general;
mod inlining;
mod inner;
mod numbers;
mod operand;
mod paths;
mod places;
mod shortcuts;
mod staging;
mod statements;
mod storing;
mod straight;

use std::sync::OnceLock;

use super::execute::Flow;
use super::{Machine, Rules, assign};
use crate::base::{Fault, Name, Outcome, ScriptId, Value, check_stack, with_stack};
use crate::compile::{DefineId, Expr, Node, Variable};
use builder::Builder;
use code::{Address, Code, Operand, Step};
use general::Next;
use inner::Stop;
pub(super) use paths::MOST_KEYS;
pub(crate) use staging::try_conditions;

/// The code of a program's scripts and `define`s, each made when it first runs.
pub(super) struct CodeCache {
    scripts: Vec<OnceLock<Code>>,
    defines: Vec<OnceLock<Code>>,
    /// The staging conditions, by script.
    conditions: Vec<OnceLock<Code>>,
}

/// Where the evaluator is.
struct Cursor<'c> {
    code: &'c Code,
    next: Address,
    /// Where the registers start in the stack.
    base: usize,
    /// The frames up to this depth are not its to return to.
    floor: usize,
    callers: Vec<Caller<'c>>,
    /// The elements that have passed the `where`s under way.
    kept: Vec<Value>,
    watching: Vec<Watching<'c>>,
}

/// A store that waits for its watcher to return.
struct Watching<'c> {
    name: Name,
    number: numbers::Number,
    code: &'c Code,
    store: Address,
    base: usize,
}

/// Code that has called a `define`.
struct Caller<'c> {
    code: &'c Code,
    call: Address,
    base: usize,
    define: DefineId,
}

/// How a stretch of code ends.
enum End {
    Value(Value),
    /// `None` if the innermost frame stands at an operation that is for `execute`.
    Flow(Option<Flow>),
}

impl CodeCache {
    pub fn new(scripts: usize, defines: usize) -> CodeCache {
        let empty = |count| (0..count).map(|_| OnceLock::new()).collect();
        CodeCache {
            scripts: empty(scripts),
            defines: empty(defines),
            conditions: empty(scripts),
        }
    }
}

impl Rules {
    #[inline]
    fn script_code(&self, id: ScriptId) -> &Code {
        self.code.scripts[id.index()]
            .get_or_init(|| statements::script(self, self.program.script(id)))
    }

    #[inline]
    fn define_code(&self, id: DefineId) -> &Code {
        self.code.defines[id.0 as usize].get_or_init(|| {
            let body = &self.program.define(id).body;
            // A derived property has no parameters, and is given `it` in their place.
            let mut builder = Builder::new(self, &self.program.names, locals_in(body).max(1));
            builder.it = Some(Operand::local(0));
            finish_expression(builder, body)
        })
    }
}

fn locals_in(body: &Expr) -> u32 {
    let mut locals = 0;
    let mut unvisited = vec![body];
    while let Some(expr) = unvisited.pop() {
        if let Node::Local(slot) = expr.node {
            locals = locals.max(slot + 1);
        }
        expr.for_each_child(&mut |child| unvisited.push(child));
    }
    locals
}

fn finish_expression(mut builder: Builder, expr: &Expr) -> Code {
    expressions::give(&mut builder, expr);
    builder.finish()
}

/// Evaluates an expression in the machine's scope.
pub(super) fn evaluate(machine: &mut Machine, expr: &Expr) -> Outcome<Value> {
    let code = expr.cache.get_or_init(|| {
        let mut builder = Builder::new(machine.rules, machine.world.names(), 0);
        builder.owns_locals = false;
        finish_expression(builder, expr)
    });
    let Some(code) = code else {
        return Ok(Value::Nothing);
    };
    let base = machine.run.stack.len();
    give(machine, code, base)
}

/// Evaluates the body of a `define`, whose arguments start at the base of the machine's scope.
pub(super) fn evaluate_define(machine: &mut Machine, id: DefineId) -> Outcome<Value> {
    give(machine, machine.rules.define_code(id), machine.scope.base)
}

fn give(machine: &mut Machine, code: &Code, base: usize) -> Outcome<Value> {
    let outer_base = machine.scope.base;
    let mut cursor = Cursor::new(code, 0, base, 0);
    let end = drive(machine, &mut cursor, Some(outer_base));
    machine.scope.base = outer_base;
    machine.run.stack.truncate(base);
    Ok(if let End::Value(value) = end? {
        value
    } else {
        Value::Nothing
    })
}

/// Runs the innermost frame and the functions that it calls, above `floor`. `None` if the innermost
/// frame has then come to an operation that is for `execute`.
pub(super) fn run_script(machine: &mut Machine, floor: usize) -> Outcome<Option<Flow>> {
    let frame = *machine.frame();
    let code = machine.rules.script_code(frame.script);
    let entry = code.entries[frame.pc as usize];
    if matches!(code.sites[entry as usize].step, Step::Operate) {
        return Ok(None);
    }
    let end = drive(
        machine,
        &mut Cursor::new(code, entry, frame.base, floor),
        None,
    );
    let frame = *machine.frame();
    machine.scope.base = frame.base;
    machine
        .run
        .stack
        .truncate(frame.base + machine.program.script(frame.script).slots as usize);
    Ok(if let End::Flow(flow) = end? {
        flow
    } else {
        None
    })
}

/// `outer_base` is where the locals of an expression are. A script has its own.
fn drive<'a: 'c, 'c>(
    machine: &mut Machine<'a>,
    cursor: &mut Cursor<'c>,
    outer_base: Option<usize>,
) -> Outcome<End> {
    loop {
        machine.scope.base = outer_base.unwrap_or(machine.scope.base);
        let stop = inner::run(machine, cursor);
        if let Stop::Gave(value) = stop {
            return Ok(End::Value(value));
        }
        let site = &cursor.code.sites[cursor.next as usize];
        if outer_base.is_none() {
            let (code, next) = cursor
                .callers
                .first()
                .map_or((cursor.code, cursor.next), |first| (first.code, first.call));
            machine.frame().pc = code.sites[next as usize].pc;
        }
        if outer_base.is_none() || !cursor.callers.is_empty() {
            machine.scope.base = cursor.base;
        }
        let next = match stop {
            Stop::Store(to, number) => Ok(Next::Put(to, number.into())),
            Stop::Watched(name, number) => {
                machine.world.unwatched.set_variable(name, number.into());
                Ok(Next::Instruction)
            }
            _ => check_stack()
                .and_then(|()| with_stack(|| general::step(machine, cursor, &site.step)))
                .map_err(|fault| placed(machine, fault, site)),
        };
        match next.and_then(|next| go_on(machine, cursor, next)) {
            Ok(None) => {}
            Ok(Some(end)) => return Ok(end),
            Err(fault) => return Err(unwind(machine, cursor, fault, outer_base.is_none())),
        }
    }
}

#[inline]
fn go_on(machine: &mut Machine, cursor: &mut Cursor, next: Next) -> Outcome<Option<End>> {
    match next {
        Next::Put(to, value) if to.home == code::Home::Variable => {
            assign::store(machine, Variable::Global(Name::at(to.index)), value)?;
        }
        Next::Put(to, value) => machine.run.stack[cursor.base + to.index as usize] = value,
        Next::Instruction => {}
        Next::ChangeList(to, incoming) => general::change_list(machine, cursor, to, *incoming)?,
        Next::Jump => {
            cursor.next = cursor.code.sites[cursor.next as usize].target;
            return Ok(None);
        }
        Next::End(end) => return Ok(Some(end)),
    }
    cursor.next += 1;
    Ok(None)
}

#[cold]
fn placed(machine: &Machine, mut fault: Fault, site: &code::Site) -> Fault {
    if let Some(span) = site.span {
        fault = fault.at(span);
    }
    for &define in site.inlined.iter().rev() {
        let define = machine.program.define(define);
        fault = fault
            .at(define.body.span)
            .within(&define.name, define.body.span);
    }
    fault
}

/// Leaves the `define`s that are under way, and adds each to a fault's chain.
#[cold]
fn unwind(machine: &mut Machine, cursor: &mut Cursor, mut fault: Fault, is_script: bool) -> Fault {
    while let Some(caller) = cursor.callers.pop() {
        let define = machine.program.define(caller.define);
        fault = fault.within(&define.name, define.body.span);
        fault = placed(machine, fault, &caller.code.sites[caller.call as usize]);
        machine.nesting.open_defines -= 1;
        cursor.code = caller.code;
        cursor.next = caller.call;
        cursor.base = caller.base;
    }
    // The frames of watchers stay for the chain, and go when the run is unwound.
    for _ in cursor.watching.drain(..) {
        machine.nesting.open_watchers.pop();
        machine.nesting.open_hooks -= 1;
    }
    if is_script
        && !matches!(
            cursor.code.sites[cursor.next as usize].step,
            Step::Assign { .. } | Step::Call { .. }
        )
    {
        machine.scope.base = cursor.base;
        return assign::fault_of_target(machine).unwrap_or(fault);
    }
    fault
}

impl<'c> Cursor<'c> {
    fn new(code: &'c Code, next: Address, base: usize, floor: usize) -> Cursor<'c> {
        Cursor {
            code,
            next,
            base,
            floor,
            callers: Vec::new(),
            kept: Vec::new(),
            watching: Vec::new(),
        }
    }

    /// Gives the address of the call, if there was one.
    #[inline(always)]
    fn leave_define(&mut self) -> Option<Address> {
        let caller = self.callers.pop()?;
        self.code = caller.code;
        self.base = caller.base;
        Some(caller.call)
    }
}
