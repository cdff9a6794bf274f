//! Statements as flat operations, so that a run can stop between any two and be saved.

use super::{Expr, Key, Prose, Slot, Variable};
use crate::base::{Cue, Name, QuestionKind, ScriptId, Span, TimeUnit};
use crate::syntax::ast::{Advice, Delivery, LineTags};

/// A position among a script's operations.
pub(crate) type Pc = u32;

/// Something whose uses a world counts, as its line in the script's outline.
pub(crate) type Memory = u32;

#[derive(Debug)]
pub(crate) struct Instruction {
    pub op: Op,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Op {
    Set(Variable, Expr),
    /// Keeps an operand while a call or a question to the right of it is under way.
    Hold(Slot, Expr),
    Assign(Box<Assignment>),
    Perform(Expr),
    Jump(Pc),
    JumpUnless(Expr, Pc),
    /// A jump back, which counts toward the limit on steps.
    Repeat(Pc),
    StartLoop(Loop, Expr),
    /// Gives the loop's variable the next item, or jumps out.
    Next(Loop, Pc),
    /// Counts a use, or jumps if there has been one.
    Once(Memory, Pc),
    /// Notes that a `once` response has been chosen, for the element in a slot if it has a `for`.
    Remember(Memory, Option<Slot>),
    InTurn(Box<Arms>),
    OneOf(Box<Arms>),
    Say(Box<Prose>, Box<Delivery<Expr>>),
    Advance(Expr, TimeUnit),
    Cue(Cue, Expr),
    Expect(Expr),
    Contest(Box<Contest>),
    Trigger(Box<Trigger>),
    Untrigger(Box<Trigger>),
    Return(Expr),
    Goto(Expr),
    /// Runs the `@beforeScene` hooks. It and those below are where a run can wait.
    BeforeScene,
    OfferToHost,
    Call {
        script: ScriptId,
        arguments: Box<[Expr]>,
        result: Slot,
    },
    Fragment(Expr),
    Ask {
        kind: QuestionKind,
        arguments: Box<[(Slot, Span)]>,
        result: Slot,
    },
    Menu(Box<Menu>),
}

/// A store to a property, a field or a position.
#[derive(Debug)]
pub(crate) struct Assignment {
    pub root: Root,
    /// Never empty.
    pub keys: Box<[Key]>,
    /// What owned the last key before a call on the right could change it.
    pub owner: Option<Slot>,
    pub value: Expr,
    /// Slots to empty afterwards.
    pub held: Box<[Slot]>,
}

#[derive(Debug)]
pub(crate) struct Root {
    pub expr: Expr,
    /// Where a changed list or record goes back to, if anywhere.
    pub variable: Option<Variable>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    pub name: Name,
    pub variable: Slot,
    pub list: Slot,
    /// How many items have been taken.
    pub position: Slot,
}

#[derive(Debug)]
pub(crate) struct Contest {
    pub person: Slot,
    pub skill: Name,
    pub opposition: Name,
    pub rule: ContestRule,
    pub margin: Slot,
    pub if_lost: Pc,
}

#[derive(Debug)]
pub(crate) enum ContestRule {
    Standard {
        difficulty: Expr,
        bonus: Expr,
    },
    /// A call of the game's own `ContestScore`.
    Own(Expr),
}

#[derive(Debug)]
pub(crate) struct Trigger {
    pub script: Expr,
    pub delay: Option<(Expr, TimeUnit)>,
    pub with: Box<[(Name, Expr)]>,
}

/// The statements of which `in turn` or `one of` runs one.
#[derive(Debug)]
pub(crate) struct Arms {
    pub arms: Vec<Arm>,
    pub end: Pc,
}

#[derive(Debug)]
pub(crate) struct Arm {
    pub memory: Memory,
    pub guard: Option<Expr>,
    /// Its statement is a `once`, which acts as a guard.
    pub once: Option<Memory>,
    pub body: Pc,
}

#[derive(Debug)]
pub(crate) struct Menu {
    /// If not, those that are shown are numbered from 1.
    pub is_numbered: bool,
    pub responses: Vec<Response>,
    pub advice: Vec<Advice<Expr>>,
    pub end: Pc,
}

#[derive(Debug)]
pub(crate) struct Response {
    /// As written, or else its position.
    pub number: u32,
    pub once: Option<Memory>,
    /// Its `for`. Only the name and the variable of the loop are used.
    pub each: Option<(Loop, Expr)>,
    pub tags: LineTags,
    pub guard: Option<Expr>,
    pub label: Prose,
    pub needs: Vec<(Expr, Prose)>,
    pub body: Pc,
    pub span: Span,
}

/// An operation at which a frame can wait.
#[derive(Debug)]
pub(crate) struct Stop {
    pub pc: Pc,
    /// Its statement, as an index into the script's sites.
    pub site: usize,
    /// How many of the statement's held operands come before it.
    pub held: usize,
    /// Its line in the script's outline.
    pub line: usize,
    /// Whether it asks, or runs a script that can.
    pub may_wait: bool,
}

/// What a save must know of a statement in which a frame can wait.
#[derive(Debug, Default)]
pub(crate) struct Site {
    pub span: Span,
    pub loops: Vec<Loop>,
    /// Each operand that it holds across a call, and where.
    pub held: Vec<(Span, Slot)>,
}
