//! The syntax tree of scripts.

use std::cmp::Ordering;

use super::layout::Layout;
use crate::base::{Cue, Duration, Name, ScriptKind, Span, Text, TimeUnit, Value};

#[derive(Default)]
pub(crate) struct File {
    /// The statements before the first header, if there are any.
    pub headerless: Option<Script>,
    pub scripts: Vec<Script>,
    pub declarations: Vec<Declaration>,
    /// Names that lines with errors may have defined. Their uses are not reported as well.
    pub doubtful: Vec<Name>,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ident {
    pub name: Name,
    pub span: Span,
}

pub(crate) enum Declaration {
    Var { name: Ident, value: Value },
    Define(Define),
    Renamed { old: Ident, new: Ident },
    Retired(Ident),
}

pub(crate) struct Define {
    /// The kind of entity, for a derived property.
    pub kind: Option<Name>,
    pub name: Ident,
    pub parameters: Vec<Ident>,
    pub body: Expr,
}

pub(crate) struct Script {
    pub kind: ScriptKind,
    /// `None` for the statements before a file's first header.
    pub name: Option<Ident>,
    pub parameters: Vec<Ident>,
    pub staging: Staging,
    pub tags: Vec<Ident>,
    pub weight: Option<Expr>,
    pub priority: Option<Expr>,
    /// What `repeat:` gives.
    pub rest: Option<Duration>,
    pub offer: Offer<Expr>,
    pub roles: Vec<Role>,
    pub body: Block,
    pub span: Span,
}

#[derive(Default)]
pub(crate) struct Staging {
    pub picture: Option<Text>,
    pub side: Option<&'static str>,
    pub condition: Option<Expr>,
    pub may_repeat: bool,
}

/// How an action or a status page is put to the player.
pub(crate) struct Offer<E> {
    pub label: Option<Prose<E>>,
    pub verbs: Vec<Text>,
    pub needs: Vec<(E, Prose<E>)>,
}

pub(crate) struct Role {
    pub name: Ident,
    pub from: Expr,
    pub by: Option<Expr>,
}

pub(crate) type Block = Vec<Statement>;

/// The span of a statement that holds blocks is that of its head.
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub(crate) enum StatementKind {
    Assign {
        target: Expr,
        operator: Option<Arithmetic>,
        value: Expr,
    },
    /// A call whose value is not used.
    Perform(Expr),
    /// Guards and `yes:`/`no:` are this too.
    If {
        arms: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    Foreach {
        variable: Ident,
        list: Expr,
        body: Block,
    },
    While {
        condition: Expr,
        body: Block,
    },
    Break,
    Continue,
    Say {
        prose: Prose<Expr>,
        delivery: Box<Delivery<Expr>>,
    },
    Cue(Cue, Expr),
    Return(Option<Expr>),
    /// Of a name, or of a call that gives a script. So are the next two.
    Call(Expr),
    Goto(Expr),
    Trigger {
        script: Expr,
        delay: Option<Delay>,
        with: Vec<Ident>,
    },
    Untrigger {
        script: Ident,
        with: Vec<Ident>,
    },
    Contest(Box<Contest>),
    Expect(Expr),
    Menu(Menu),
    AskAgain,
    Part(Ident),
    Varying(Variation, Block),
    Advance(Expr, TimeUnit),
    Block(Block),
}

pub(crate) struct Delay {
    pub count: Expr,
    pub unit: TimeUnit,
    /// It is all in parentheses and has no unit, as in `trigger Draw(omens)`.
    pub may_be_argument: bool,
}

/// How a block goes by what has been seen of it before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variation {
    Once,
    InTurn,
    OneOf,
}

/// All that stands before the colon of a line of prose.
#[derive(Debug)]
pub(crate) struct Delivery<E> {
    pub audience: Audience,
    pub speaker: Option<E>,
    pub tags: LineTags,
    pub joins_last: bool,
    pub stays_open: bool,
}

/// Without their `@`.
#[derive(Clone, Debug, Default)]
pub(crate) struct LineTags {
    pub id: Option<(Text, Span)>,
    pub others: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    Player,
    Saga,
    Both,
}

pub(crate) struct Contest {
    pub skill: Ident,
    pub person: Option<Expr>,
    pub opposition: Ident,
    pub difficulty: Expr,
    pub bonus: Option<Expr>,
    pub win: Option<Block>,
    pub lose: Option<Block>,
}

pub(crate) struct Menu {
    pub responses: Vec<Response>,
    pub advice: Vec<Advice<Expr>>,
    /// Whether the writer has given the responses their numbers.
    pub is_numbered: bool,
}

pub(crate) struct Response {
    /// As written, or else its position.
    pub number: u32,
    pub is_once: bool,
    /// The name after `as`.
    pub counter: Option<Ident>,
    /// The variable and the list after `for`.
    pub each: Option<(Ident, Expr)>,
    pub tags: LineTags,
    pub guard: Option<Expr>,
    pub label: Prose<Expr>,
    pub needs: Vec<(Expr, Prose<Expr>)>,
    pub body: Block,
    /// Of `Response N:`.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Advice<E> {
    /// `None` for `Default`.
    pub who: Option<E>,
    pub has_priority: bool,
    pub prose: Prose<E>,
    pub recommends: Vec<u32>,
    /// Of the last brackets.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Chains are flat, so the depth of the tree is bounded by the limit on nesting.
#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Literal(Value),
    /// A string with placeholders.
    Prose(Prose<Expr>),
    Dice {
        count: u64,
        sides: u64,
    },
    Name(Name),
    It,
    /// What stands unseen before the dot of `.cattle`.
    Subject,
    Call(Ident, Vec<Expr>),
    Path(Box<Expr>, Vec<Key<Expr>>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Compare(Comparison, Box<[Expr; 2]>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Where(Box<Expr>, Vec<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) enum Key<E> {
    Named(Ident),
    Computed(E),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
}

/// A line of prose, whose placeholders hold expressions of type `E`.
#[derive(Clone, Debug)]
pub(crate) struct Prose<E> {
    pub parts: Vec<Part<E>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Part<E> {
    Plain(Box<str>),
    Value(E),
    /// The salt makes each set of alternatives vary by itself. The compiler sets it.
    Alternatives {
        choices: Vec<Prose<E>>,
        salt: u64,
    },
    /// The words for a man, a woman and anybody else.
    Pronoun {
        forms: &'static [&'static str; 3],
        is_capital: bool,
    },
    Selector(E, Vec<Prose<E>>),
}

impl LineTags {
    pub fn is_id(tag: &str) -> bool {
        tag.get(..5)
            .is_some_and(|start| start.eq_ignore_ascii_case("line_"))
    }
}

impl<E> Default for Offer<E> {
    fn default() -> Offer<E> {
        Offer {
            label: None,
            verbs: Vec::new(),
            needs: Vec::new(),
        }
    }
}

impl<E> Delivery<E> {
    /// That of `text:`.
    pub fn plain() -> Delivery<E> {
        Delivery {
            audience: Audience::Player,
            speaker: None,
            tags: LineTags::default(),
            joins_last: false,
            stays_open: false,
        }
    }
}

impl Expr {
    pub fn name(Ident { name, span }: Ident) -> Expr {
        Expr {
            kind: ExprKind::Name(name),
            span,
        }
    }

    pub fn as_name(&self) -> Option<Ident> {
        let ExprKind::Name(name) = self.kind else {
            return None;
        };
        Some(Ident {
            name,
            span: self.span,
        })
    }

    /// The conditions of several guards, as one.
    pub fn all_of(mut conditions: Vec<Expr>) -> Option<Expr> {
        let span = conditions.first()?.span.to(conditions.last()?.span);
        if conditions.len() == 1 {
            conditions.pop()
        } else {
            Some(Expr {
                kind: ExprKind::And(conditions),
                span,
            })
        }
    }
}

impl Statement {
    /// Visits this statement and all that it holds.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        visit(self);
        let mut walk_block = |block: &'a Block| {
            for statement in block {
                statement.walk(visit);
            }
        };
        match &self.kind {
            StatementKind::If { arms, otherwise } => {
                for body in arms.iter().map(|(_, body)| body).chain([otherwise]) {
                    walk_block(body);
                }
            }
            StatementKind::Foreach { body, .. }
            | StatementKind::While { body, .. }
            | StatementKind::Varying(_, body)
            | StatementKind::Block(body) => walk_block(body),
            StatementKind::Contest(contest) => {
                for body in contest.win.iter().chain(&contest.lose) {
                    walk_block(body);
                }
            }
            StatementKind::Menu(menu) => {
                for body in menu.responses.iter().map(|response| &response.body) {
                    walk_block(body);
                }
            }
            _ => {}
        }
    }
}

impl Arithmetic {
    pub fn symbol(self) -> char {
        match self {
            Arithmetic::Add => '+',
            Arithmetic::Subtract => '-',
            Arithmetic::Multiply => '*',
            Arithmetic::Divide => '/',
            Arithmetic::Remainder => '%',
        }
    }
}

impl Comparison {
    /// Whether it holds of two values in this order. `in` does not go by order.
    #[inline]
    pub fn decides(self, order: Ordering) -> Option<bool> {
        Some(match self {
            Comparison::Equal => order.is_eq(),
            Comparison::Unequal => order.is_ne(),
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Greater => order.is_gt(),
            Comparison::AtLeast => order.is_ge(),
            Comparison::In => return None,
        })
    }
}

impl<E> Prose<E> {
    /// The text, if it has no placeholders.
    pub fn as_plain(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [] => Some(""),
            [Part::Plain(text)] => Some(text),
            _ => None,
        }
    }

    /// Visits the expressions of all its placeholders.
    pub fn for_each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a E)) {
        for part in &self.parts {
            if let Part::Value(expr) | Part::Selector(expr, _) = part {
                visit(expr);
            }
            if let Part::Alternatives { choices, .. } | Part::Selector(_, choices) = part {
                for choice in choices {
                    choice.for_each_expr(visit);
                }
            }
        }
    }
}
