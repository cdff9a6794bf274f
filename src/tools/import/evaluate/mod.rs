//! Follows a room's setup as far as constants lead. Whatever hangs on play is unknown, and is never
//! guessed.

mod by_hand;
mod flow;
mod values;

use std::rc::Rc;

use super::expressions::{Call, Expression};
use super::lineage::{Ancestor, Sort};
use super::operators::{Value, Why};
use super::room::{self, Room};
use super::{LpcLine, functions};
use crate::base::{Map, Set, excerpt};
use by_hand::Visit;
use flow::Flow;

const MOST_STEPS: usize = 500_000;
const DEEPEST_CALLS: usize = 50;
const ENTRIES: [&str; 7] = [
    "create",
    "setup",
    "create_room",
    "create_monster",
    "create_object",
    "create_weapon",
    "create_armour",
];

#[derive(Default)]
pub(super) struct Evaluator {
    room: Room,
    /// The file that is imported.
    top: Option<Rc<Ancestor>>,
    globals: Map<Rc<str>, Value>,
    /// Where each global was last assigned.
    assigned_at: Map<Rc<str>, LpcLine>,
    frames: Vec<Frame>,
    has_run: Set<Rc<str>>,
    /// Why the present statement may or may not run.
    doubt: Option<Why>,
    at: Option<LpcLine>,
    steps: usize,
    /// While one of the room's functions is tried as a player would call it.
    visit: Option<Visit>,
}

struct Frame {
    owner: Rc<Ancestor>,
    locals: Map<Rc<str>, Value>,
    /// Why the function may have returned already.
    may_have_returned: Option<Why>,
}

impl Evaluator {
    pub fn constant(expression: &Expression) -> Value {
        Evaluator::default().value(expression)
    }

    pub fn room(top: &Rc<Ancestor>) -> Room {
        let mut evaluator = Evaluator {
            top: Some(top.clone()),
            ..Evaluator::default()
        };
        let mut all = Vec::new();
        top.with_ancestors(&mut all);
        // The mudlib's own setup is not run, but a builder's may count on its variables.
        let mut machinery = Vec::new();
        top.with_machinery(&mut machinery);
        for base in &machinery {
            if !all.iter().any(|ancestor| Rc::ptr_eq(ancestor, base)) {
                evaluator.declare_globals(base);
            }
        }
        evaluator.room = Room::default();
        evaluator.assigned_at.clear();
        for ancestor in &all {
            evaluator.declare_globals(ancestor);
            if !ancestor.is_library || Rc::ptr_eq(ancestor, top) {
                evaluator.room.notes.extend(&ancestor.notes);
            }
        }
        let has_entry = ENTRIES
            .iter()
            .any(|entry| top.program.functions.contains_key(*entry));
        // LPMud 2.4.5 sets a room up in its first `reset`.
        for entry in ENTRIES.into_iter().chain((!has_entry).then_some("reset")) {
            if let Some(owner) = owner_of(top, entry).filter(|_| !evaluator.has_run.contains(entry))
            {
                evaluator.run(&owner, entry, Vec::new());
            }
        }
        for (name, at) in std::mem::take(&mut evaluator.assigned_at) {
            if let Some(value) = evaluator.globals.get(&name) {
                evaluator.room.take_variable(&name, value, &at);
            }
        }
        if matches!(top.sorts.first(), None | Some(Sort::Room(_))) {
            evaluator.visit_by_hand();
        }
        if let Some(at) = evaluator.at.take().filter(|_| evaluator.is_spent()) {
            evaluator.room.notes.add(
                &at,
                "this takes too long to work out, so the rest of the room is left out",
            );
        }
        evaluator.room
    }

    fn declare_globals(&mut self, owner: &Rc<Ancestor>) {
        self.frames.push(Frame {
            owner: owner.clone(),
            locals: Map::default(),
            may_have_returned: None,
        });
        self.block(&owner.program.globals);
        if let Some(frame) = self.frames.pop() {
            self.globals.extend(frame.locals);
        }
    }

    fn is_spent(&self) -> bool {
        self.steps > MOST_STEPS
    }

    /// A mudlib's own programs are full of what only a driver understands, and are not the
    /// builder's to mend.
    fn is_in_library(&self) -> bool {
        self.frames
            .last()
            .zip(self.top.as_ref())
            .is_some_and(|(frame, top)| frame.owner.is_library && !Rc::ptr_eq(&frame.owner, top))
    }

    fn note(&mut self, at: &LpcLine, text: String) {
        if !self.is_in_library() {
            self.room.notes.add(at, text);
        }
    }

    fn present_doubt(&self) -> Option<Why> {
        // What follows an early return of the setup itself is still what the room is like.
        self.doubt.clone().or_else(|| {
            self.frames
                .iter()
                .skip(1)
                .find_map(|frame| frame.may_have_returned.clone())
        })
    }

    fn call(&mut self, call: &Call) -> Result<Value, Why> {
        let arguments: Vec<Value> = call
            .arguments
            .iter()
            .map(|argument| self.value(argument))
            .collect();
        if let Some(result) = self.call_in_visit(call, &arguments) {
            return Ok(result);
        }
        // Whatever guards a room's setup, it runs once. `room` will run it.
        if call.parent.is_none() && ENTRIES.contains(&&*call.name) && self.present_doubt().is_some()
        {
            return Ok(Value::Number(0));
        }
        let owner = match (&call.parent, self.frames.last()) {
            (Some(label), Some(frame)) => {
                let owners = || {
                    frame
                        .owner
                        .parents
                        .iter()
                        .filter_map(|parent| Some((parent, owner_of(parent, &call.name)?)))
                };
                let is_meant = |parent: &Ancestor| {
                    label.is_empty() || parent.name.ends_with(&format!("/{label}.c"))
                };
                owners()
                    .find(|(parent, _)| is_meant(parent))
                    .map(|(_, owner)| owner)
            }
            _ => self.top.as_ref().and_then(|top| owner_of(top, &call.name)),
        };
        // A builder's own `set_long` or `add_exit` counts as the mudlib's, unless it hands on to
        // that.
        let taken_before = self.room.calls_taken;
        let result = owner.map(|owner| self.run(&owner, &call.name, arguments.clone()));
        if room::is_taken(&call.name) && self.room.calls_taken == taken_before && !self.is_spent() {
            let arguments: Vec<Value> = arguments
                .iter()
                .map(|argument| self.settled(argument, 0))
                .collect();
            let doubt = self.present_doubt();
            if !(self.is_in_library()
                && (doubt.is_some() || arguments.iter().any(|argument| argument.truth().is_err())))
            {
                self.room.take(call, &arguments, doubt);
            }
        } else if let Some(result) = result
            .map(Ok)
            .or_else(|| functions::pure(&call.name, &arguments))
        {
            return result;
        } else if let (Some(top), "file_name" | "base_name" | "object_name", [] | [Value::This]) =
            (&self.top, &*call.name, &arguments[..])
        {
            return Ok(top.name.trim_end_matches(".c").to_owned().into());
        } else if call.parent.is_none() {
            self.pass_over(&call.name, &call.at);
        }
        Err(format!("only play can tell what `{}` gives", excerpt(&call.name)).into())
    }

    fn pass_over(&mut self, name: &str, at: &LpcLine) {
        if !self.is_in_library() {
            self.room.pass_over(name, at);
        }
    }

    /// With each closure replaced by what its function gives, if that is always the same.
    fn settled(&mut self, value: &Value, depth: usize) -> Value {
        match value {
            Value::Function(name) => self.result_in_play(name),
            // The CD mudlib names a function inside a text.
            Value::Text(text) => match text
                .strip_prefix("@@")
                .map(|name| name.trim_end().trim_end_matches("@@"))
            {
                Some(name)
                    if self
                        .top
                        .as_ref()
                        .is_some_and(|top| owner_of(top, name).is_some()) =>
                {
                    self.result_in_play(name)
                }
                _ => value.clone(),
            },
            Value::Array(items) if depth < 2 => Value::Array(
                items
                    .iter()
                    .map(|item| self.settled(item, depth + 1))
                    .collect(),
            ),
            Value::Mapping(entries) if depth == 0 => Value::Mapping(
                entries
                    .iter()
                    .map(|[key, value]| [key.clone(), self.settled(value, 1)])
                    .collect(),
            ),
            _ => value.clone(),
        }
    }

    /// By then any global may have changed, and what the function does is no part of the setup.
    fn result_in_play(&mut self, name: &str) -> Value {
        let unknown = Value::Unknown(format!("`{}` works it out in play", excerpt(name)).into());
        let Some(owner) = self.top.as_ref().and_then(|top| owner_of(top, name)) else {
            return unknown;
        };
        let before = (
            std::mem::take(&mut self.globals),
            std::mem::take(&mut self.room),
        );
        let arguments = vec![unknown.clone(); owner.program.functions[name].parameters.len()];
        let result = self.run(&owner, name, arguments);
        (self.globals, self.room) = before;
        if result.text().is_ok() {
            result
        } else {
            unknown
        }
    }

    fn run(&mut self, owner: &Rc<Ancestor>, name: &str, arguments: Vec<Value>) -> Value {
        if self.frames.len() >= DEEPEST_CALLS {
            let why = format!("`{}` calls itself without end", excerpt(name));
            for at in self.at.clone().iter() {
                self.note(at, why.clone());
            }
            return Value::Unknown(why.into());
        }
        let function = &owner.program.functions[name];
        let values = arguments
            .into_iter()
            .chain(std::iter::repeat(Value::Number(0)));
        let locals = function.parameters.iter().cloned().zip(values).collect();
        self.has_run.insert(name.into());
        self.frames.push(Frame {
            owner: owner.clone(),
            locals,
            may_have_returned: None,
        });
        let flow = self.block(&function.body);
        match (
            self.frames.pop().and_then(|frame| frame.may_have_returned),
            flow,
        ) {
            // An early return is for some visitors, such as one who cannot see.
            (_, Flow::Return(value)) if self.visit.is_some() && self.frames.is_empty() => value,
            (Some(why), _) => Value::Unknown(why),
            (_, Flow::Return(value)) => value,
            _ => Value::Number(0),
        }
    }
}

/// The program whose function of this name would run.
fn owner_of(program: &Rc<Ancestor>, name: &str) -> Option<Rc<Ancestor>> {
    let mut all = Vec::new();
    program.with_ancestors(&mut all);
    all.into_iter()
        .rfind(|ancestor| ancestor.program.functions.contains_key(name))
}
