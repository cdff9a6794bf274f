//! Register code.
//!
//! Each step is written down twice. Its `Instruction` is all that the inner loop needs for the
//! usual case. Its `Site` says the same in full, with the places for errors, and is looked at only
//! when the usual case does not apply.

use std::sync::Arc;

use super::numbers::Divisor;
use crate::base::{Name, ScriptId, Span, Text, Value};
use crate::compile::{BuiltinId, DefineId, Expr, Loop, Pc, Prose, Slot};
use crate::interpreter::builtins::Shortcut;
use crate::interpreter::systems::Traits;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::world::Hint;

/// A position in a frame: its locals first, and then its temporaries.
pub(super) type Register = u32;
/// A position among the instructions.
pub(super) type Address = u32;

#[derive(Default)]
pub(crate) struct Code {
    pub(super) instructions: Vec<Instruction>,
    /// One for each instruction.
    pub(super) sites: Vec<Site>,
    pub(super) constants: Vec<Value>,
    /// For a script, where each of its operations starts.
    pub(super) entries: Vec<Address>,
    pub(super) locals: u32,
    /// Its locals and temporaries together.
    pub(super) size: u32,
    pub(super) has_roles: bool,
    /// It calls no script and leaves no operation to `execute`.
    pub(super) is_self_contained: bool,
}

/// A value that is read in place.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Operand {
    pub home: Home,
    pub index: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Home {
    Local,
    /// It is read once. A list or record is then let go, so that its owner can change it without a
    /// copy.
    Temporary,
    Variable,
    Constant,
}

/// The orders of two numbers in which a jump is taken, as bits: less, equal, greater.
#[derive(Clone, Copy)]
pub(super) struct Orders(pub u8);

// A byte of its own makes the choice among instructions one jump.
#[repr(u8)]
pub(super) enum Instruction {
    /// It has no usual case.
    General,
    Move {
        to: Operand,
        from: Operand,
    },
    Take {
        to: Operand,
        from: Register,
    },
    /// A local of the frame in which an expression is evaluated by itself.
    Outer {
        to: Operand,
        slot: Slot,
    },
    Add {
        to: Operand,
        left: Operand,
        right: Operand,
    },
    Subtract {
        to: Operand,
        left: Operand,
        right: Operand,
    },
    Multiply {
        to: Operand,
        left: Operand,
        right: Operand,
    },
    Divide {
        to: Operand,
        left: Operand,
        right: Operand,
    },
    Remainder {
        to: Operand,
        left: Operand,
        right: Operand,
    },
    AddWhole {
        to: Operand,
        left: Operand,
        right: i32,
    },
    MultiplyWhole {
        to: Operand,
        left: Operand,
        right: i32,
    },
    RemainderWhole {
        to: Operand,
        left: Operand,
        right: Divisor,
    },
    Shortcut {
        to: Operand,
        shortcut: Shortcut,
        given: [Operand; 3],
    },
    Jump(Address),
    JumpIfTruth {
        of: Operand,
        truth: bool,
        target: Address,
    },
    JumpIfUnset {
        of: Operand,
        target: Address,
    },
    JumpIfOrder {
        left: Operand,
        right: Operand,
        orders: Orders,
        target: Address,
    },
    JumpIfOrderToWhole {
        left: Operand,
        right: i32,
        orders: Orders,
        target: Address,
    },
    /// `=`, `<>` or `in`, between values that are looked at where they lie.
    JumpIfTest {
        test: Box<Test>,
        target: Address,
    },
    /// A jump back, which counts as a step.
    Repeat(Address),
    /// Counts the call of a `define` whose body follows, inside so many others of the sort.
    Inlined {
        depth: u32,
    },
    /// A property that is only stored.
    Property {
        to: Operand,
        of: Operand,
        name: Name,
        hint: Hint,
    },
    Path {
        to: Operand,
        path: Box<Path>,
    },
    /// A property that a pure `define` derives for one kind.
    Derive {
        of: Operand,
        kind: Name,
        define: DefineId,
        first: Register,
    },
    SetProperty {
        of: Operand,
        name: Name,
        hint: Hint,
        value: Operand,
    },
    SetPath {
        path: Box<Path>,
        value: Operand,
        may_change_root: bool,
    },
    Next {
        list: Register,
        position: Register,
        variable: Register,
        exit: Address,
    },
    NextElement {
        filter: Filter,
        exit: Address,
    },
    Keep {
        filter: Filter,
        again: Address,
    },
    Tally {
        filter: Filter,
        again: Address,
    },
    /// Its arguments lie in the registers from `first` on, and so does its value afterwards.
    CallDefine {
        define: DefineId,
        first: Register,
    },
    /// Ends a `define`, or an expression that is evaluated by itself.
    Give(Operand),
    /// Its arguments lie in the first temporaries.
    Call {
        script: ScriptId,
        given: u32,
        pc: Pc,
        result: Register,
    },
    Return(Operand),
}

pub(super) struct Site {
    /// In a script, the operation that it is part of.
    pub pc: Pc,
    /// The expression to blame for an error that has no more exact place.
    pub span: Option<Span>,
    pub step: Step,
    /// The `define`s whose bodies it is part of, outermost first.
    pub inlined: Box<[DefineId]>,
    /// Where it jumps to, if it does.
    pub target: Address,
}

/// An operand, and where it was written.
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub operand: Operand,
    pub span: Span,
}

/// What an instruction does, in full.
pub(super) enum Step {
    /// The usual case is the only one.
    Simple,
    Move {
        to: Operand,
        from: Operand,
    },
    Take {
        to: Operand,
        from: Register,
    },
    Outer {
        to: Operand,
        slot: Slot,
        is_taken: bool,
    },
    /// `is_stored` if its result is all that a statement stores, so that a list can be changed in
    /// place.
    Arithmetic {
        to: Operand,
        operator: Arithmetic,
        left: Input,
        right: Input,
        is_stored: bool,
    },
    Negate {
        to: Operand,
        of: Input,
    },
    Builtin {
        to: Operand,
        id: BuiltinId,
        given: Box<[Operand]>,
        spans: Box<[Span]>,
    },
    JumpIfTruth {
        of: Operand,
        truth: bool,
    },
    JumpIfUnset(Operand),
    JumpIfTest(Test, Span),
    Repeat,
    Inlined {
        depth: u32,
    },
    Path {
        to: Operand,
        path: Path,
    },
    /// The assignment that is the script's operation.
    Assign {
        keys: Box<[PathKey]>,
        value: Operand,
    },
    Prose {
        to: Operand,
        prose: Box<Prose>,
        it: Option<Operand>,
    },
    /// An expression that has no parts, such as a roll of dice.
    Leaf {
        to: Operand,
        expr: Box<Expr>,
    },
    AdvisorsProperty {
        to: Operand,
        name: Name,
    },
    Contestant {
        to: Operand,
        skill: Name,
        person: Option<Input>,
    },
    ToList {
        to: Operand,
        from: Input,
        user: &'static str,
    },
    Next(Loop),
    /// Jumps if the columns have given the answer.
    BeginFilter {
        filter: Filter,
        condition: Box<Expr>,
        only_counts: bool,
    },
    EndFilter(Filter),
    CallDefine {
        define: DefineId,
        first: Register,
        given: u32,
    },
    Give(Operand),
    /// A call from where nothing may ask.
    CallNested {
        to: Operand,
        script: ScriptId,
        first: Register,
        given: u32,
    },
    Call {
        script: ScriptId,
        given: u32,
    },
    Return(Operand),
    /// The script's operation is for `execute` to carry out.
    Operate,
}

/// The four registers of a `where`, by the first.
#[derive(Clone, Copy)]
pub(super) struct Filter(pub Register);

#[derive(Clone)]
pub(super) struct Test {
    pub comparison: Comparison,
    /// Either may have no keys.
    pub sides: [Path; 2],
    /// The outcome on which it jumps.
    pub truth: bool,
}

/// Some keys of a path, and the value that they start from.
#[derive(Clone)]
pub(super) struct Path {
    pub root: Operand,
    pub keys: Box<[PathKey]>,
    /// The whole path as written, and how many of its keys come before these.
    pub written: Option<(Arc<Expr>, usize)>,
}

#[derive(Clone)]
pub(super) enum PathKey {
    Named {
        name: Name,
        text: Text,
        traits: Traits,
        hint: Hint,
    },
    Computed {
        key: Operand,
        hint: Hint,
    },
}

impl Operand {
    pub fn local(index: Register) -> Operand {
        Operand {
            home: Home::Local,
            index,
        }
    }

    pub fn temporary(index: Register) -> Operand {
        Operand {
            home: Home::Temporary,
            index,
        }
    }

    pub fn variable(name: Name) -> Operand {
        Operand {
            home: Home::Variable,
            index: name.index() as u32,
        }
    }
}

impl Orders {
    /// `None` for `in`.
    pub fn of(comparison: Comparison, truth: bool) -> Option<Orders> {
        let mut bits = 0;
        for (bit, side) in [-1, 0, 1].into_iter().enumerate() {
            bits |= u8::from(comparison.decides(side.cmp(&0))? == truth) << bit;
        }
        Some(Orders(bits))
    }

    /// The same with the two sides changed round.
    pub fn reversed(self) -> Orders {
        Orders(self.0 & 2 | self.0 >> 2 | (self.0 & 1) << 2)
    }

    #[inline(always)]
    pub fn hold<N: PartialOrd>(self, left: N, right: N) -> bool {
        self.0 >> (u8::from(left >= right) + u8::from(left > right)) & 1 == 1
    }
}

impl Filter {
    pub const REGISTERS: u32 = 4;

    pub fn list(self) -> Register {
        self.0
    }

    pub fn position(self) -> Register {
        self.0 + 1
    }

    pub fn it(self) -> Register {
        self.0 + 2
    }

    /// How many have passed, or where among all that are kept those start.
    pub fn count(self) -> Register {
        self.0 + 3
    }
}

impl Instruction {
    pub fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Instruction::Jump(target)
            | Instruction::Repeat(target)
            | Instruction::JumpIfTruth { target, .. }
            | Instruction::JumpIfUnset { target, .. }
            | Instruction::JumpIfOrder { target, .. }
            | Instruction::JumpIfOrderToWhole { target, .. }
            | Instruction::JumpIfTest { target, .. }
            | Instruction::Next { exit: target, .. }
            | Instruction::NextElement { exit: target, .. } => Some(target),
            _ => None,
        }
    }
}
