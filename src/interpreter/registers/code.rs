//! Register code.
//!
//! Each step is written down twice. Its `Instruction` is all that the inner loop needs for the
//! usual case. Its `Site` says the same in full, with the places for errors, and is looked at only
//! when the usual case does not apply.

use std::sync::Arc;

use super::cycle::Cycle;
use super::numbers::Divisor;
pub(super) use super::operand::{Home, Operand, Register};
use crate::base::{Name, ScriptId, Span, Text, Value};
use crate::compile::{BuiltinId, DefineId, Expr, Loop, Pc, Prose, Slot};
use crate::interpreter::builtins::Shortcut;
use crate::interpreter::spacing::Spacing;
use crate::interpreter::systems::Traits;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::world::Hint;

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
    /// It takes no values, calls no script and leaves no operation to `execute`.
    pub(super) is_simple_watcher: bool,
    /// Where a watcher has `newValue`, if it reads that.
    pub(super) new_value: Option<Register>,
}

/// The orders of two numbers in which a jump is taken, as bits: less, equal, greater.
#[derive(Clone, Copy)]
pub(super) struct Orders(pub u8);

/// A comparison with a whole number that is known beforehand.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    whole: i32,
    orders: Orders,
    /// The whole numbers that pass run from this one, and may wrap round.
    least: i64,
    span: u64,
}

/// The registers of a `foreach`.
#[derive(Clone, Copy)]
pub(super) struct Turns {
    pub list: Register,
    pub position: Register,
    pub variable: Register,
}

/// A number to add or to take away.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub amount: Operand,
    pub sign: i8,
}

pub(super) struct PropertyTest {
    pub to: Operand,
    pub path: Path,
    pub key: StoredKey,
    pub bound: Bound,
    pub target: Address,
}

pub(super) struct TextTest {
    pub path: Path,
    pub text: Text,
    /// It jumps if they are equal, or else if they are not.
    pub if_equal: bool,
}

/// A property that no system and no `define` has a say in.
#[derive(Clone)]
pub(super) struct StoredKey {
    pub name: Name,
    pub hint: Hint,
}

/// What an assignment stores to.
#[derive(Clone)]
pub(super) struct Destination {
    pub path: Path,
    /// The path's only key, if a store to it is no more than a write to its column.
    pub only_key: Option<StoredKey>,
    pub may_change_root: bool,
}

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
    /// Lets go of a value that nothing reads.
    Release(Register),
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
    /// An `AddWhole` whose sum goes back where its number came from.
    Increase {
        to: Operand,
        right: i32,
    },
    PutWhole {
        to: Operand,
        whole: i64,
    },
    MultiplyWhole {
        to: Operand,
        left: Operand,
        right: i32,
    },
    MultiplyReal {
        to: Operand,
        left: Operand,
        right: f64,
    },
    RemainderWhole {
        to: Operand,
        left: Operand,
        right: Divisor,
    },
    Cycle(Box<Cycle>),
    /// A `Cycle`, and then a `JumpIfOrderToWhole` on its result.
    JumpIfCycle {
        target: Address,
        cycle: Box<Cycle>,
        bound: Bound,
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
        target: Address,
        left: Operand,
        bound: Bound,
    },
    /// `=`, `<>` or `in`, between values that are looked at where they lie.
    JumpIfTest {
        test: Box<Test>,
        target: Address,
    },
    /// A jump back, which counts as a step.
    Repeat {
        target: Address,
        /// Where it stands, or the one that it is a copy of.
        own: Address,
    },
    /// A `Repeat`, and then the `Next` to which it leads.
    RepeatNext {
        target: Address,
        own: Address,
        over: Turns,
    },
    /// Counts the call of a `define` whose body follows, inside so many others of the sort.
    Inlined {
        depth: u32,
    },
    /// `=` or `<>` between a path and a constant text.
    JumpIfText {
        test: Box<TextTest>,
        target: Address,
    },
    /// A property that is only stored. The path is for an owner that turns out to be a record.
    Property {
        to: Operand,
        of: Operand,
        key: StoredKey,
        path: Box<Path>,
    },
    /// Several such properties, from a root that is not a temporary.
    Properties {
        to: Operand,
        path: Box<Path>,
    },
    /// A position in a list. The path is for any other owner.
    Item {
        to: Operand,
        list: Operand,
        position: Operand,
        path: Box<Path>,
    },
    Path {
        to: Operand,
        path: Box<Path>,
    },
    /// A `Property`, and then a `JumpIfOrderToWhole` on what it has read.
    JumpIfProperty(Box<PropertyTest>),
    /// A `Property` or a `Path`, a sum, and the store that puts it back.
    Change {
        to: Operand,
        change: Change,
        destination: Box<Destination>,
    },
    /// A property that a pure `define` derives for one kind.
    Derive {
        of: Operand,
        kind: Name,
        define: DefineId,
        first: Register,
    },
    Store {
        value: Operand,
        destination: Box<Destination>,
    },
    Next {
        over: Turns,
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
        spacing: Spacing,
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
    /// The same keys, as far as they are properties that are only stored.
    pub stored: Box<[StoredKey]>,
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

impl Path {
    pub fn new(root: Operand, keys: Box<[PathKey]>, written: Option<(Arc<Expr>, usize)>) -> Path {
        let stored = keys.iter().map_while(|key| match key {
            PathKey::Named { name, traits, .. } if traits.is_stored() => {
                Some(StoredKey::new(*name))
            }
            _ => None,
        });
        Path {
            root,
            stored: stored.collect(),
            keys,
            written,
        }
    }

    pub fn is_all_stored(&self) -> bool {
        self.stored.len() == self.keys.len()
    }
}

impl StoredKey {
    pub fn new(name: Name) -> StoredKey {
        StoredKey {
            name,
            hint: Hint::default(),
        }
    }
}

impl Bound {
    pub fn new(whole: i32, orders: Orders) -> Bound {
        let bound = i64::from(whole);
        let beside = i64::from(!orders.hold(0, 0));
        let (least, most) = match (orders.hold(0, 1), orders.hold(1, 0)) {
            (true, false) => (i64::MIN, bound - beside),
            (false, true) => (bound + beside, i64::MAX),
            (false, false) => (bound, bound),
            (true, true) => (bound + 1, bound - 1),
        };
        Bound {
            whole,
            orders,
            least,
            span: most.wrapping_sub(least) as u64,
        }
    }

    #[inline(always)]
    pub fn admits(&self, whole: i64) -> bool {
        whole.wrapping_sub(self.least) as u64 <= self.span
    }

    #[inline(always)]
    pub fn admits_real(&self, real: f64) -> bool {
        self.orders.hold(real, self.whole.into())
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
            | Instruction::Repeat { target, .. }
            | Instruction::JumpIfTruth { target, .. }
            | Instruction::JumpIfUnset { target, .. }
            | Instruction::JumpIfOrder { target, .. }
            | Instruction::JumpIfOrderToWhole { target, .. }
            | Instruction::JumpIfTest { target, .. }
            | Instruction::JumpIfText { target, .. }
            | Instruction::Next { exit: target, .. }
            | Instruction::NextElement { exit: target, .. } => Some(target),
            _ => None,
        }
    }
}
