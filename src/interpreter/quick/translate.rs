//! Translates the operations that work only on whole numbers into steps.

use super::{Code, Operand, SPARES, Step};
use crate::base::{Value, with_stack};
use crate::compile::{Expr, Node, Op, Pc, Script, Variable};
use crate::syntax::ast::{Arithmetic, Comparison};

/// Until the end, jumps lead to labels. The first labels are the script's operations.
struct Translator {
    steps: Vec<Step>,
    labels: Vec<u32>,
}

impl Code {
    pub fn new(script: &Script) -> Code {
        let mut translator = Translator {
            steps: Vec::new(),
            labels: vec![0; script.code.len()],
        };
        let mut owners = Vec::new();
        for (pc, instruction) in (0..).zip(&script.code) {
            let start = translator.steps.len();
            translator.place(pc);
            if translator.operation(&instruction.op).is_none() {
                translator.steps.truncate(start);
                translator.steps.push(Step::Leave);
            }
            owners.resize(translator.steps.len(), pc);
        }
        let Translator {
            mut steps,
            mut labels,
        } = translator;
        for step in &mut steps {
            if let Step::Jump(label)
            | Step::Repeat(label)
            | Step::JumpIfEqual(_, label)
            | Step::JumpIfUnequal(_, label)
            | Step::JumpIfBelow(_, label)
            | Step::JumpIfAbove(_, label) = step
            {
                *label = labels[*label as usize];
            }
        }
        labels.truncate(script.code.len());
        Code {
            steps,
            owners,
            entries: labels,
        }
    }
}

impl Translator {
    fn operation(&mut self, op: &Op) -> Option<()> {
        let last = match *op {
            Op::Jump(target) => Step::Jump(target),
            Op::Repeat(target) => Step::Repeat(target),
            Op::JumpUnless(ref condition, target) => return self.jump_if(false, condition, target),
            Op::Set(variable, ref value) => {
                self.number(value, true, 0)?;
                match variable {
                    Variable::Global(name) => Step::StoreGlobal(name),
                    Variable::Local(slot) => Step::StoreLocal(slot),
                }
            }
            _ => return None,
        };
        self.steps.push(last);
        Some(())
    }

    fn place(&mut self, label: Pc) {
        self.labels[label as usize] = self.steps.len() as u32;
    }

    /// Jumps when a condition's truth is `wanted`.
    fn jump_if(&mut self, wanted: bool, condition: &Expr, label: u32) -> Option<()> {
        let (comparison, constant) = match &condition.node {
            Node::Not(inner) => return with_stack(|| self.jump_if(!wanted, inner, label)),
            Node::And(terms) => {
                return with_stack(|| self.short_circuit(terms, false, wanted, label));
            }
            Node::Or(terms) => {
                return with_stack(|| self.short_circuit(terms, true, wanted, label));
            }
            Node::Constant(value) => {
                self.steps.push(Step::Constant(value.is_true().into()));
                (Comparison::Unequal, 0)
            }
            Node::Compare(comparison, sides) => match self.operands(&sides[0], &sides[1])? {
                Operand::Constant(constant) => (*comparison, constant),
                operand => {
                    self.steps.push(Step::Difference(operand));
                    (*comparison, 0)
                }
            },
            _ => self
                .number(condition, false, 0)
                .map(|()| (Comparison::Unequal, 0))?,
        };
        let [below, at, above] = [-1, 0, 1].map(|side: i8| {
            comparison
                .decides(side.cmp(&0))
                .map(|holds| holds == wanted)
        });
        self.steps.push(match [below?, at?, above?] {
            [false, true, false] => Step::JumpIfEqual(constant, label),
            [true, false, true] => Step::JumpIfUnequal(constant, label),
            [true, at, _] => Step::JumpIfBelow(constant + i64::from(at), label),
            [false, at, _] => Step::JumpIfAbove(constant - i64::from(at), label),
        });
        Some(())
    }

    /// The first term whose truth is `decisive` decides the whole.
    fn short_circuit(
        &mut self,
        terms: &[Expr],
        decisive: bool,
        wanted: bool,
        label: u32,
    ) -> Option<()> {
        let (last, others) = terms.split_last()?;
        let after = self.labels.len() as u32;
        self.labels.push(0);
        for term in others {
            self.jump_if(
                decisive,
                term,
                if decisive == wanted { label } else { after },
            )?;
        }
        self.jump_if(wanted, last, label)?;
        self.place(after);
        Some(())
    }

    /// Leaves a comparison's left side in the accumulator, and gives its right.
    fn operands(&mut self, left: &Expr, right: &Expr) -> Option<Operand> {
        self.number(left, false, 0)?;
        self.right_operand(right, 0)
    }

    /// Leaves an expression's value in the accumulator. If it is to be stored, it must really be a number.
    fn number(&mut self, expr: &Expr, is_stored: bool, spare: usize) -> Option<()> {
        let step = match (&expr.node, operand(expr)) {
            (Node::Constant(Value::Whole(constant)), _) => Step::Constant(*constant),
            (Node::Global(name), _) if is_stored => Step::Global(*name),
            (Node::Local(slot), _) if is_stored => Step::Local(*slot),
            (_, Some(operand)) if !is_stored => Step::Load(operand),
            (Node::Negate(inner), _) => with_stack(|| self.number(inner, false, spare))
                .map(|()| Step::MultiplyConstant(-1))?,
            (Node::Arithmetic(first, rest), _) => {
                with_stack(|| self.number(first, is_stored, spare))?;
                return rest
                    .iter()
                    .try_for_each(|(operator, term)| self.apply(*operator, term, spare));
            }
            _ => return None,
        };
        self.steps.push(step);
        Some(())
    }

    fn apply(&mut self, operator: Arithmetic, term: &Expr, spare: usize) -> Option<()> {
        let step = match (operator, self.right_operand(term, spare)?) {
            (Arithmetic::Add, Operand::Constant(constant)) => Step::AddConstant(constant),
            (Arithmetic::Subtract, Operand::Constant(constant)) => Step::AddConstant(-constant),
            (Arithmetic::Multiply, Operand::Constant(constant)) => Step::MultiplyConstant(constant),
            (Arithmetic::Remainder, Operand::Constant(divisor @ 1..=0xffff_ffff)) => {
                Step::RemainderConstant(divisor as u32)
            }
            (Arithmetic::Add, Operand::Variable(Variable::Global(name))) => Step::AddGlobal(name),
            (operator, operand) => Step::Apply(operator, operand),
        };
        self.steps.push(step);
        Some(())
    }

    /// Makes an operand of an expression, and leaves the accumulator as it was.
    fn right_operand(&mut self, expr: &Expr, spare: usize) -> Option<Operand> {
        operand(expr).or_else(|| {
            let (left, right) = (
                spare as u8,
                Some(spare + 1).filter(|&right| right < SPARES)? as u8,
            );
            self.steps.push(Step::SetAside(left));
            self.number(expr, false, spare + 1)?;
            self.steps
                .extend([Step::SetAside(right), Step::Load(Operand::Spare(left))]);
            Some(Operand::Spare(right))
        })
    }
}

fn operand(expr: &Expr) -> Option<Operand> {
    match &expr.node {
        Node::Constant(value) => value.as_whole().map(Operand::Constant),
        Node::Global(name) => Some(Operand::Variable(Variable::Global(*name))),
        Node::Local(slot) => Some(Operand::Variable(Variable::Local(*slot))),
        _ => None,
    }
}
