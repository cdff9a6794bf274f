//! What making register code needs at every point: registers, constants and jumps.

use super::code::{Address, Code, Home, Instruction, Operand, Register, Site, Step};
use super::fusing;
use crate::base::{Effects, Names, Span, Value};
use crate::compile::{DefineId, Expr, Key, Node, Pc};
use crate::interpreter::Rules;

pub(super) struct Builder<'a> {
    pub rules: &'a Rules,
    pub names: &'a Names,
    pub code: Code,
    /// The first register that is not in use.
    pub free: Register,
    /// The operation of the script that is being translated.
    pub pc: Pc,
    /// Where `it` is, unless the machine's scope has it.
    pub it: Option<Operand>,
    /// False for an expression by itself, whose locals are another frame's.
    pub owns_locals: bool,
    /// False if no save can see what the slots hold.
    pub can_wait: bool,
    /// The `define`s whose bodies are being put in the place of their calls, and the parameters of
    /// the last.
    pub inlined: Vec<DefineId>,
    pub parameters: Option<Vec<Operand>>,
}

/// Jumps whose target is not known yet.
pub(super) type Jumps = Vec<Address>;

impl<'a> Builder<'a> {
    pub fn new(rules: &'a Rules, names: &'a Names, locals: u32) -> Builder<'a> {
        let code = Code {
            locals,
            size: locals,
            ..Code::default()
        };
        Builder {
            rules,
            names,
            code,
            free: locals,
            pc: 0,
            it: None,
            owns_locals: true,
            can_wait: true,
            inlined: Vec::new(),
            parameters: None,
        }
    }

    pub fn finish(mut self) -> Code {
        fusing::fuse(&mut self.code);
        self.code
    }

    pub fn here(&self) -> Address {
        self.code.instructions.len() as Address
    }

    pub fn emit(
        &mut self,
        instruction: Instruction,
        step: Step,
        span: impl Into<Option<Span>>,
    ) -> Address {
        self.code.instructions.push(instruction);
        self.code.sites.push(Site {
            pc: self.pc,
            span: span.into(),
            step,
            inlined: self.inlined.as_slice().into(),
            target: 0,
        });
        self.here() - 1
    }

    pub fn emit_general(&mut self, step: Step, span: impl Into<Option<Span>>) -> Address {
        self.emit(Instruction::General, step, span)
    }

    pub fn emit_move(&mut self, to: Operand, from: Operand) {
        self.emit(
            Instruction::Move { to, from },
            Step::Move { to, from },
            None,
        );
    }

    pub fn emit_jump(&mut self) -> Address {
        self.emit(Instruction::Jump(0), Step::Simple, None)
    }

    pub fn aim(&mut self, jump: Address, target: Address) {
        self.code.sites[jump as usize].target = target;
        if let Some(own) = self.code.instructions[jump as usize].target_mut() {
            *own = target;
        }
    }

    /// Makes earlier jumps lead to the next instruction.
    pub fn land(&mut self, jumps: impl IntoIterator<Item = Address>) {
        for jump in jumps {
            self.aim(jump, self.here());
        }
    }

    pub fn reserve(&mut self, count: u32) -> Register {
        self.free += count;
        self.code.size = self.code.size.max(self.free);
        self.free - count
    }

    pub fn temporary(&mut self) -> Operand {
        Operand::temporary(self.reserve(1))
    }

    pub fn constant(&mut self, value: impl Into<Value>) -> Operand {
        self.code.constants.push(value.into());
        Operand::constant(self.code.constants.len() - 1)
    }

    pub fn constant_in(&self, operand: Operand) -> Option<&Value> {
        let is_constant = operand.home == Home::Constant;
        is_constant.then(|| &self.code.constants[operand.position()])
    }

    /// The value of a constant that is a small whole number.
    pub fn whole_in(&self, operand: Operand) -> Option<i32> {
        match self.constant_in(operand)? {
            Value::Whole(whole) => i32::try_from(*whole).ok(),
            _ => None,
        }
    }

    /// Whether evaluating an expression can change a variable or an entity, so that what stands to
    /// its left must be read before it.
    pub fn may_change_the_world(&self, expr: &Expr) -> bool {
        let changing = Effects::CHANGES | Effects::RUNS_CODE;
        let symbols = &self.rules.program.symbols;
        let mut unvisited = vec![expr];
        while let Some(expr) = unvisited.pop() {
            let changes = match &expr.node {
                Node::Call(..) => true,
                Node::Builtin(id, _) => symbols.signature(*id).effects.any(changing),
                Node::Define(id, _) => symbols.effects_of(*id).any(changing),
                Node::Path(_, keys) => keys.iter().any(|key| match key {
                    Key::Named(key) => symbols
                        .derived(key.name)
                        .iter()
                        .any(|(_, id)| symbols.effects_of(*id).any(changing)),
                    Key::Computed(_) => self.rules.derives_with_effects,
                }),
                _ => false,
            };
            if changes {
                return true;
            }
            expr.for_each_child(&mut |child| unvisited.push(child));
        }
        false
    }
}
