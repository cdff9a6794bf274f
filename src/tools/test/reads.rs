//! What one script reads, assigns and leads to, by its text alone.

use crate::base::{Name, Named, Purpose, ScriptId, Set, Text, Value, with_stack};
use crate::compile::{
    Access, DefineId, Expr, Instruction, Key, Node, Op, Program, Reference, Script, Target,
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
        for expr in script.preamble_exprs().into_iter().chain(casting) {
            reader.expr(expr);
        }
        reader.uses.staging_reads = reader.uses.reads.len();
        reader
            .uses
            .assigns
            .extend(script.roles.iter().map(|role| role.name));
        for instruction in &script.code {
            reader.instruction(instruction);
        }
        reader.uses
    }
}

impl ReadFinder<'_> {
    fn instruction(&mut self, instruction: &Instruction) {
        for reference in instruction.references() {
            match (reference.target, reference.access) {
                (Target::Variable(name), Access::Writes) => {
                    self.uses.assigns.insert(name);
                }
                (Target::Script(script), _) => self.call(script),
                _ => {}
            }
        }
        match &instruction.op {
            Op::Assign(assignment) => {
                let owners = &assignment.keys[..assignment.keys.len() - 1];
                self.path(&assignment.root.expr, owners);
                self.expr(&assignment.root.expr);
                self.expr(&assignment.value);
            }
            Op::Trigger(trigger) => match &trigger.delay {
                Some((delay, _)) => {
                    self.expr(&trigger.script);
                    self.expr(delay);
                }
                None => self.run(&trigger.script),
            },
            Op::BeforeScene => {
                for &hook in self.program.hooks(crate::compile::Hook::BeforeScene) {
                    self.call(hook);
                }
            }
            Op::Untrigger(_) => {}
            other => other.for_each_expr(&mut |expr| self.expr(expr)),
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

    fn expr(&mut self, expr: &Expr) {
        for reference in expr.references(&self.program.symbols) {
            self.note(reference);
        }
        match &expr.node {
            Node::Path(root, keys) => self.path(root, keys),
            Node::Builtin(id, arguments) => {
                let signature = self.program.symbols.signature(*id);
                let nodes: Vec<&Node> = arguments.iter().map(|argument| &argument.node).collect();
                match (signature.purpose, &nodes[..]) {
                    (Some(Purpose::Sums), [_, Node::Constant(Value::Text(property))]) => {
                        self.uses.reads.insert(Read::Property(property.clone()));
                    }
                    (Some(Purpose::Destroys), [Node::Global(name)]) => {
                        self.uses.destroys.insert(*name);
                    }
                    // It speaks of a script without starting it.
                    (_, [Node::Constant(_), ..])
                        if signature.named_by(0) == Some(Named::Script) =>
                    {
                        return;
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        with_stack(|| expr.for_each_child(&mut |child| self.expr(child)));
    }

    fn note(&mut self, reference: Reference) {
        match (reference.target, reference.access) {
            (Target::Script(script), Access::Calls) => self.call(script),
            (Target::Script(script), _) => {
                self.uses.starts.insert(script);
            }
            (Target::Text(text), _) => {
                self.uses.texts.insert(text.clone());
            }
            (Target::Variable(name), _) => {
                self.uses.reads.insert(Read::Variable(name));
            }
            (Target::Define(define), _) => self.define(define),
            (Target::Argument(Named::Kind, kind), Access::Reads) => {
                self.uses.reads.insert(Read::Kind(kind.clone()));
            }
            _ => {}
        }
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
            for &(_, define) in self.program.symbols.derived(key.name).iter() {
                self.define(define);
            }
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
