//! What code reads, writes and calls, said once for every tool that asks.
//!
//! An expression or an instruction gives only its own references, and none of those of the
//! expressions inside it. So a caller walks as it needs to: into `define`s or not, and past what it
//! has dealt with in its own way. A computed key names nothing, and gives no reference.

use super::{ContestRule, DefineId, Expr, Instruction, Key, Node, Op, Symbols, Variable};
use crate::base::{Name, Named, Purpose, ScriptId, Span, Text, Value};

#[derive(Clone, Copy)]
#[cfg_attr(
    not(feature = "tools"),
    expect(dead_code, reason = "only tools point at one")
)]
pub(crate) struct Reference<'p> {
    pub target: Target<'p>,
    pub access: Access,
    pub span: Span,
}

#[derive(Clone, Copy)]
#[cfg_attr(
    not(feature = "tools"),
    expect(dead_code, reason = "only tools ask for some")
)]
pub(crate) enum Target<'p> {
    Variable(Name),
    /// A record's field counts as one.
    Property(Name),
    Script(ScriptId),
    Define(DefineId),
    /// Any text, since it could be used as a name while the game runs.
    Text(&'p Text),
    /// A text that a built-in is known to take as a name.
    Argument(Named, &'p Text),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Reads,
    /// The name may turn out to mean something else, or to be passed over.
    MayRead,
    /// A contest picks its contestant by this skill.
    Ranks,
    /// Stores a value in it, or for a kind or a tag brings it about.
    Writes,
    /// A trigger keeps the variable's value for its script.
    Carries,
    /// A trigger gives its script a local's value under this name.
    Gives,
    Calls,
    /// By `goto` or as a fragment.
    Plays,
    /// Has it as a value.
    Holds,
}

impl<'p> Target<'p> {
    fn at(self, access: Access, span: Span) -> Reference<'p> {
        Reference {
            target: self,
            access,
            span,
        }
    }
}

impl Expr {
    pub fn references(&self, symbols: &Symbols) -> Vec<Reference<'_>> {
        let (target, access) = match &self.node {
            Node::Global(name) => (Target::Variable(*name), Access::Reads),
            Node::GlobalOr(name, _) => (Target::Variable(*name), Access::MayRead),
            Node::AdvisorsOr(name, _) => (Target::Property(*name), Access::MayRead),
            Node::Contestant(skill, _) => (Target::Property(*skill), Access::Ranks),
            Node::Constant(Value::Script(script)) => (Target::Script(*script), Access::Holds),
            Node::Constant(Value::Text(text)) => (Target::Text(text), Access::Holds),
            Node::Call(script, _) => (Target::Script(*script), Access::Calls),
            Node::Define(define, _) => (Target::Define(*define), Access::Calls),
            Node::Path(_, keys) => return properties(keys, Access::Reads).collect(),
            Node::Builtin(id, arguments) => {
                let signature = symbols.signature(*id);
                let access = match signature.purpose {
                    Some(Purpose::Creates | Purpose::AddsTag) => Access::Writes,
                    _ => Access::Reads,
                };
                let named = arguments
                    .iter()
                    .enumerate()
                    .filter_map(|(position, argument)| {
                        let target =
                            Target::Argument(signature.named_by(position)?, argument.as_text()?);
                        Some(target.at(access, argument.span))
                    });
                return named.collect();
            }
            _ => return Vec::new(),
        };
        vec![target.at(access, self.span)]
    }

    /// The text, if this is one that is spelt out.
    pub fn as_text(&self) -> Option<&Text> {
        match &self.node {
            Node::Constant(value) => value.as_text(),
            _ => None,
        }
    }
}

impl Instruction {
    pub fn references(&self) -> Vec<Reference<'_>> {
        let (target, access) = match &self.op {
            Op::Set(Variable::Global(name), _) => (Target::Variable(*name), Access::Writes),
            Op::Call { script, .. } => (Target::Script(*script), Access::Calls),
            Op::Contest(contest) => match contest.rule {
                ContestRule::Standard { .. } => (Target::Property(contest.skill), Access::Reads),
                ContestRule::Own(_) => (Target::Property(contest.skill), Access::MayRead),
            },
            Op::Goto(played) | Op::Fragment(played)
                if let Node::Constant(Value::Script(script)) = played.node =>
            {
                return vec![Target::Script(script).at(Access::Plays, played.span)];
            }
            Op::Assign(assignment) => {
                let (owners, last) = assignment.keys.split_at(assignment.keys.len() - 1);
                let written = properties(last, Access::Writes);
                return properties(owners, Access::Reads).chain(written).collect();
            }
            Op::Trigger(trigger) => {
                let carried = trigger.with.iter().map(|(name, value)| {
                    let access = match value.node {
                        Node::Global(_) => Access::Carries,
                        _ => Access::Gives,
                    };
                    Target::Variable(*name).at(access, value.span)
                });
                return carried.collect();
            }
            _ => return Vec::new(),
        };
        vec![target.at(access, self.span)]
    }
}

fn properties(keys: &[Key], access: Access) -> impl Iterator<Item = Reference<'_>> {
    keys.iter().filter_map(move |key| match key {
        Key::Named(key) => Some(Target::Property(key.name).at(access, key.span)),
        Key::Computed(_) => None,
    })
}
