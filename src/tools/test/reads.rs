//! What one script reads, assigns and leads to, by its text alone.

use crate::base::{Name, ScriptId, Set, Text, Value, with_stack};
use crate::compile::{
    ContestRule, DefineId, Expr, Key, Node, Op, Program, Prose, Script, Variable,
};

/// A thing that a lean world could take away.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Read {
    Variable(Name),
    /// A variable or an id, and properties from there.
    Path(Name, Vec<Name>),
    /// A property of whoever the script picks.
    Property(Text),
    Kind(Text),
}

#[derive(Default)]
pub(super) struct Uses {
    pub reads: Set<Read>,
    /// Those of `reads` that decide whether it can play. They come first.
    pub staging_reads: usize,
    /// Its roles too.
    pub assigns: Set<Name>,
    /// The scripts that it could start, now or later.
    pub starts: Set<ScriptId>,
    /// Those of them that run before any time passes.
    pub runs: Set<ScriptId>,
    /// Any of these may name a script or a tag.
    pub texts: Set<Text>,
    /// The names that it hands to `Destroy`.
    pub destroys: Set<Name>,
}

struct ReadFinder<'p> {
    program: &'p Program,
    uses: Uses,
    entered: Set<DefineId>,
}

impl Uses {
    pub fn of(program: &Program, script: &Script) -> Uses {
        let mut reader = ReadFinder {
            program,
            uses: Uses::default(),
            entered: Set::default(),
        };
        let casting = script
            .roles
            .iter()
            .flat_map(|role| [&role.from].into_iter().chain(&role.by));
        script
            .condition
            .iter()
            .chain(&script.weight)
            .chain(casting)
            .for_each(|expr| reader.expr(expr));
        reader.uses.staging_reads = reader.uses.reads.len();
        reader
            .uses
            .assigns
            .extend(script.roles.iter().map(|role| role.name));
        script
            .code
            .iter()
            .for_each(|instruction| reader.op(&instruction.op));
        reader.uses
    }
}

impl ReadFinder<'_> {
    fn op(&mut self, op: &Op) {
        match op {
            Op::Set(variable, value) => {
                if let Variable::Global(name) = variable {
                    self.uses.assigns.insert(*name);
                }
                self.expr(value);
            }
            Op::Hold(_, expr)
            | Op::Perform(expr)
            | Op::JumpUnless(expr, _)
            | Op::StartLoop(_, expr)
            | Op::Cue(_, expr)
            | Op::Expect(expr)
            | Op::Return(expr) => self.expr(expr),
            Op::Goto(script) | Op::Fragment(script) => self.run(script),
            Op::Assign(assignment) => {
                self.path(
                    &assignment.root.expr,
                    &assignment.keys[..assignment.keys.len() - 1],
                );
                self.expr(&assignment.root.expr);
                self.expr(&assignment.value);
            }
            Op::Say(prose, _) => self.prose(prose),
            Op::Contest(contest) => match &contest.rule {
                ContestRule::Standard { difficulty, bonus } => [difficulty, bonus]
                    .into_iter()
                    .for_each(|part| self.expr(part)),
                ContestRule::Own(score) => self.expr(score),
            },
            Op::Trigger(trigger) => match &trigger.delay {
                Some((delay, _)) => [&trigger.script, delay]
                    .into_iter()
                    .for_each(|part| self.expr(part)),
                None => self.run(&trigger.script),
            },
            Op::Call {
                script, arguments, ..
            } => {
                self.call(*script);
                arguments.iter().for_each(|argument| self.expr(argument));
            }
            Op::Menu(menu) => {
                for response in &menu.responses {
                    let conditions = response.needs.iter().map(|(condition, _)| condition);
                    response
                        .guard
                        .iter()
                        .chain(conditions)
                        .for_each(|condition| self.expr(condition));
                    self.prose(&response.label);
                    response
                        .needs
                        .iter()
                        .for_each(|(_, reason)| self.prose(reason));
                }
                for advice in &menu.advice {
                    advice.who.iter().for_each(|who| self.expr(who));
                    self.prose(&advice.prose);
                }
            }
            Op::BeforeScene => self
                .program
                .hooks(crate::compile::Hook::BeforeScene)
                .iter()
                .for_each(|&hook| self.call(hook)),
            Op::Untrigger(_)
            | Op::Jump(_)
            | Op::Repeat(_)
            | Op::Next(..)
            | Op::OfferToHost
            | Op::Ask { .. } => {}
        }
    }

    fn run(&mut self, script: &Expr) {
        match script.node {
            Node::Constant(Value::Script(script)) => self.call(script),
            _ => self.expr(script),
        }
    }

    fn call(&mut self, script: ScriptId) {
        self.uses.starts.insert(script);
        self.uses.runs.insert(script);
    }

    fn prose(&mut self, prose: &Prose) {
        prose.for_each_expr(&mut |expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.node {
            Node::Constant(Value::Script(script)) => drop(self.uses.starts.insert(*script)),
            Node::Constant(Value::Text(text)) => drop(self.uses.texts.insert(text.clone())),
            Node::Global(name) | Node::GlobalOr(name, _) => {
                self.uses.reads.insert(Read::Variable(*name));
            }
            Node::Path(root, keys) => self.path(root, keys),
            Node::Define(define, _) => self.define(*define),
            Node::Call(script, _) => self.call(*script),
            Node::Builtin(id, arguments) => {
                let nodes: Vec<&Node> = arguments.iter().map(|argument| &argument.node).collect();
                match (self.program.symbols.signature(*id).name, &nodes[..]) {
                    ("All", [Node::Constant(Value::Text(kind))]) => {
                        self.uses.reads.insert(Read::Kind(kind.clone()));
                    }
                    ("Sum", [_, Node::Constant(Value::Text(property))]) => {
                        self.uses.reads.insert(Read::Property(property.clone()));
                    }
                    ("Destroy", [Node::Global(name)]) => drop(self.uses.destroys.insert(*name)),
                    // These speak of a script without starting it.
                    (
                        "TimesPlayed" | "HasSceneTag" | "AddSceneTag" | "RemoveSceneTag",
                        [Node::Constant(_), ..],
                    ) => {
                        return;
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        with_stack(|| expr.for_each_child(&mut |child| self.expr(child)));
    }

    fn path(&mut self, root: &Expr, keys: &[Key]) {
        let mut known = if let Node::Global(name) = root.node {
            Some((name, Vec::new()))
        } else {
            None
        };
        for key in keys {
            let Key::Named(key) = key else {
                known = None;
                continue;
            };
            self.program
                .symbols
                .derived(key.name)
                .iter()
                .for_each(|&(_, define)| self.define(define));
            self.uses.reads.insert(match &mut known {
                Some((root, names)) => {
                    names.push(key.name);
                    Read::Path(*root, names.clone())
                }
                None => Read::Property(self.program.names.text(key.name).clone()),
            });
        }
    }

    fn define(&mut self, define: DefineId) {
        if self.entered.insert(define) {
            with_stack(|| self.expr(&self.program.define(define).body));
        }
    }
}
