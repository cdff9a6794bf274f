//! Expressions as the interpreter evaluates them.

use std::any::Any;
use std::sync::OnceLock;

use crate::base::{Name, QuestionKind, ScriptId, Span, Value, WholeTest};
use crate::syntax::ast::{self, Arithmetic, Comparison};

/// A position among a frame's local values.
pub(crate) type Slot = u32;
pub(crate) type Prose = ast::Prose<Expr>;
pub(crate) type Key = ast::Key<Expr>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DefineId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BuiltinId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    Global(Name),
    Local(Slot),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub node: Node,
    pub span: Span,
    /// Whether it holds a call or a question that must become an operation of its own.
    pub(super) may_wait: bool,
    /// Whether it is a string that is written to be shown, as a prompt is, and not to be stored.
    pub is_shown: bool,
    pub cache: Cache,
}

/// What the interpreter has made of an expression. A copy starts without it, since the copy may be changed.
#[derive(Default)]
pub(crate) struct Cache(OnceLock<Box<dyn Any + Send + Sync>>);

impl Cache {
    /// `None` only if it was filled with something of another type.
    #[inline]
    pub fn get_or_init<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Option<&T> {
        self.0.get_or_init(|| Box::new(make())).downcast_ref()
    }
}

impl Clone for Cache {
    fn clone(&self) -> Cache {
        Cache::default()
    }
}

impl std::fmt::Debug for Cache {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Cache")
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Constant(Value),
    Global(Name),
    Local(Slot),
    /// Reads and empties the slot in which an operand was held across a call.
    Take(Slot),
    /// A scratch variable in a `define`, which has none of its own.
    CallersScratch(Name),
    It,
    /// The name of a built-in, unless the world has a variable or an id of that name.
    GlobalOr(Name, Box<Expr>),
    /// A name in the condition of an advice line.
    AdvisorsOr(Name, Box<Expr>),
    Path(Box<Expr>, Box<[Key]>),
    Prose(Box<Prose>),
    Dice {
        count: u64,
        sides: u64,
    },
    SeasonsUntil(usize),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Arithmetic(Box<Expr>, Box<[(Arithmetic, Expr)]>),
    Compare(Comparison, Box<[Expr; 2]>),
    And(Box<[Expr]>),
    Or(Box<[Expr]>),
    If(Box<[Expr; 3]>),
    Where(Box<Expr>, Box<[Expr]>),
    Builtin(BuiltinId, Box<[Expr]>),
    Define(DefineId, Box<[Expr]>),
    /// Left in an expression only where nothing may ask.
    Call(ScriptId, Box<[Expr]>),
    /// Never left in an expression.
    Ask(QuestionKind, Box<[Expr]>),
    /// Who takes a contest: the person given, else the advisor best at the skill.
    Contestant(Name, Option<Box<Expr>>),
}

impl Expr {
    pub(super) fn new(node: Node, span: Span) -> Expr {
        let mut expr = Expr {
            node,
            span,
            may_wait: false,
            is_shown: false,
            cache: Cache::default(),
        };
        let mut may_wait = false;
        expr.for_each_child(&mut |child| may_wait |= child.may_wait);
        expr.may_wait = may_wait;
        expr
    }

    pub fn constant(value: impl Into<Value>, span: Span) -> Expr {
        Expr::new(Node::Constant(value.into()), span)
    }

    pub fn variable(variable: Variable, span: Span) -> Expr {
        Expr::new(variable.into(), span)
    }

    /// The terms of an `AND`, or else the whole.
    pub fn terms(&self) -> &[Expr] {
        if let Node::And(terms) = &self.node {
            terms
        } else {
            std::slice::from_ref(self)
        }
    }

    /// A condition as a test of one subject, which is right whenever that subject acts as a whole
    /// number.
    pub fn as_whole_test(
        &self,
        bound_of: impl Fn(&Expr) -> Option<i64>,
    ) -> Option<(&Expr, WholeTest)> {
        // `side` is -1 where the subject stands on the right, which turns the comparison round.
        let (comparison, subject, bound, side) = match &self.node {
            Node::Compare(comparison, sides) => match bound_of(&sides[1]) {
                Some(bound) => (*comparison, &sides[0], bound, 1),
                None => (*comparison, &sides[1], bound_of(&sides[0])?, -1),
            },
            Node::Not(inner) => (Comparison::Equal, &**inner, 0, 1),
            _ => (Comparison::Unequal, self, 0, 1),
        };
        let [below, at, above] = [-side, 0, side].map(|sign: i8| comparison.decides(sign.cmp(&0)));
        Some((subject, WholeTest::new([below?, at?, above?], bound)))
    }

    pub fn for_each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match &self.node {
            Node::GlobalOr(_, inner)
            | Node::AdvisorsOr(_, inner)
            | Node::Not(inner)
            | Node::Negate(inner) => visit(inner),
            Node::Contestant(_, person) => {
                if let Some(person) = person {
                    visit(person);
                }
            }
            Node::Path(root, keys) => {
                visit(root);
                for key in keys {
                    if let Key::Computed(key) = key {
                        visit(key);
                    }
                }
            }
            Node::Prose(prose) => prose.for_each_expr(visit),
            Node::Arithmetic(first, rest) => {
                for term in [&**first]
                    .into_iter()
                    .chain(rest.iter().map(|(_, term)| term))
                {
                    visit(term);
                }
            }
            Node::Where(list, filters) => {
                for part in [&**list].into_iter().chain(filters) {
                    visit(part);
                }
            }
            Node::Compare(_, sides) => {
                for side in sides.iter() {
                    visit(side);
                }
            }
            Node::If(parts) => {
                for part in parts.iter() {
                    visit(part);
                }
            }
            Node::And(all)
            | Node::Or(all)
            | Node::Builtin(_, all)
            | Node::Define(_, all)
            | Node::Call(_, all)
            | Node::Ask(_, all) => {
                for each in all {
                    visit(each);
                }
            }
            Node::Constant(_)
            | Node::Global(_)
            | Node::Local(_)
            | Node::Take(_)
            | Node::CallersScratch(_)
            | Node::It
            | Node::Dice { .. }
            | Node::SeasonsUntil(_) => {}
        }
    }
}

impl From<Variable> for Node {
    fn from(variable: Variable) -> Node {
        match variable {
            Variable::Global(name) => Node::Global(name),
            Variable::Local(slot) => Node::Local(slot),
        }
    }
}
