//! Parses the tokens of one statement or function head with pest.

use std::fmt::Write;
use std::rc::Rc;

use pest::Parser;
use pest::iterators::{Pair, Pairs};

use super::LpcLine;
use super::operators::Value;
use super::tokens::{Kind, Token};
use crate::base::excerpt;

const DEEPEST_BRACKETS: usize = 40;
/// Each `?` and assignment nests what follows it, without a bracket.
const MOST_CHOICES: usize = 100;

/// Loosest first.
const PRECEDENCE: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(pest_derive::Parser)]
#[grammar = "grammar/lpc.pest"]
struct Grammar;

pub(super) enum Expression {
    Constant(Value),
    /// It could not be parsed, and why.
    Unread(Rc<str>),
    Variable(Rc<str>),
    Array(Vec<Expression>),
    Mapping(Vec<[Expression; 2]>),
    Call(Call),
    /// Operators of one precedence, kept flat because a description may have hundreds.
    Chain(Box<Expression>, Vec<(Rc<str>, Expression)>),
    /// Operators with one operand, in the order in which they apply.
    Applied(Box<Expression>, Vec<Unary>),
    Choice(Box<[Expression; 3]>),
    /// With the operator before the `=`, if any.
    Assignment(Box<[Expression; 2]>, Rc<str>),
    Declaration(Vec<(Rc<str>, Expression)>),
    Sequence(Vec<Expression>),
}

pub(super) struct Call {
    pub name: Rc<str>,
    pub arguments: Vec<Expression>,
    /// What stands before `::`, if that does.
    pub parent: Option<Rc<str>>,
    pub at: LpcLine,
}

pub(super) enum Unary {
    Prefix(Rc<str>),
    /// `++` or `--` after a variable.
    Step(Rc<str>),
    Index(Option<Bound>),
    Range([Option<Bound>; 2]),
    Method(Call),
}

pub(super) struct Bound {
    pub is_from_end: bool,
    pub position: Expression,
}

/// Tokens as the grammar reads them.
struct Spelt<'t> {
    tokens: &'t [Token],
    text: String,
    starts: Vec<usize>,
}

pub(super) fn expression(tokens: &[Token]) -> Expression {
    let parsed = Spelt::new(tokens).and_then(|spelt| {
        let parts = spelt
            .parse(Rule::statement)?
            .filter(|pair| pair.as_rule() != Rule::EOI);
        Ok(Expression::Sequence(
            parts.map(|pair| spelt.build(pair)).collect(),
        ))
    });
    parsed.unwrap_or_else(|why| Expression::Unread(why.into()))
}

/// A function's name, and those of its parameters.
pub(super) fn function_head(tokens: &[Token]) -> Option<(Rc<str>, Vec<Rc<str>>)> {
    let spelt = Spelt::new(tokens).ok()?;
    let mut parts = spelt
        .parse(Rule::function_head)
        .ok()?
        .skip_while(|pair| pair.as_rule() != Rule::function_name);
    let name = parts.next()?.as_str().trim().into();
    let last_word = |parameter: Pair<Rule>| {
        parameter
            .into_inner()
            .rfind(|pair| pair.as_rule() == Rule::word)
            .map(|word| word.as_str().into())
    };
    Some((name, parts.filter_map(last_word).collect()))
}

impl<'t> Spelt<'t> {
    fn new(tokens: &'t [Token]) -> Result<Spelt<'t>, String> {
        let mut text = String::new();
        let mut starts = Vec::new();
        let mut depth = 0_usize;
        let mut choices = 0;
        for (position, token) in tokens.iter().enumerate() {
            starts.push(text.len());
            let _ = match token.kind {
                Kind::Word => write!(text, "{} ", token.text),
                Kind::Text | Kind::Number | Kind::Broken => write!(text, "\"{position} "),
                Kind::Sign => {
                    depth = (depth + usize::from(token.is_any(&["(", "[", "{"])))
                        .saturating_sub(token.is_any(&[")", "]", "}"]).into());
                    choices += usize::from(
                        token.is("?")
                            || token.text.ends_with('=')
                                && !token.is_any(&["==", "!=", "<=", ">="]),
                    );
                    write!(text, "{} ", token.text)
                }
            };
            if depth > DEEPEST_BRACKETS || choices > MOST_CHOICES {
                return Err("it is nested too deeply".to_owned());
            }
        }
        Ok(Spelt {
            tokens,
            text,
            starts,
        })
    }

    fn parse(&self, rule: Rule) -> Result<Pairs<'_, Rule>, String> {
        Grammar::parse(rule, &self.text).map_err(|error| {
            let (pest::error::InputLocation::Pos(offset)
            | pest::error::InputLocation::Span((offset, _))) = error.location;
            let broken = self.tokens.iter().find(|token| token.kind == Kind::Broken);
            match (
                broken,
                self.token_at(offset).filter(|_| offset < self.text.len()),
            ) {
                (Some(broken), _) => broken.text.to_string(),
                (_, Some(token)) => {
                    format!(
                        "it is not LPC near `{}` on line {}",
                        excerpt(token.text.trim()),
                        token.at.number
                    )
                }
                _ => "it ends too soon".to_owned(),
            }
        })
    }

    fn token_at(&self, offset: usize) -> Option<&Token> {
        self.tokens.get(
            self.starts
                .partition_point(|&start| start <= offset)
                .checked_sub(1)?,
        )
    }

    fn build(&self, pair: Pair<Rule>) -> Expression {
        crate::base::with_stack(|| self.try_build(pair))
            .unwrap_or_else(|| Expression::Unread("it is not LPC".into()))
    }

    fn try_build(&self, pair: Pair<Rule>) -> Option<Expression> {
        let mut inner = pair.clone().into_inner();
        Some(match pair.as_rule() {
            Rule::declaration => {
                let declare = |declarator: Pair<Rule>| {
                    let mut parts = declarator.into_inner();
                    let name = parts.next()?.as_str().into();
                    Some((
                        name,
                        parts
                            .next()
                            .map_or(Expression::Constant(Value::Number(0)), |value| {
                                self.build(value)
                            }),
                    ))
                };
                Expression::Declaration(inner.filter_map(declare).collect())
            }
            Rule::expression => {
                let first = self.build(inner.next()?);
                let Some(tail) = inner.next() else {
                    return Some(first);
                };
                let mut parts = tail.into_inner();
                let second = parts.next()?;
                let last = self.build(parts.next()?);
                match second.as_rule() {
                    Rule::assigner => Expression::Assignment(
                        [first, last].into(),
                        second.as_str().trim_end_matches('=').into(),
                    ),
                    _ => Expression::Choice([first, self.build(second), last].into()),
                }
            }
            Rule::chain => self.chain(&inner.collect::<Vec<_>>(), 0)?,
            Rule::operand => self.operand(inner)?,
            Rule::array => Expression::Array(inner.map(|item| self.build(item)).collect()),
            Rule::mapping => {
                let entry = |entry: Pair<Rule>| {
                    entry
                        .into_inner()
                        .map(|part| self.build(part))
                        .collect::<Vec<_>>()
                        .try_into()
                        .ok()
                };
                Expression::Mapping(inner.filter_map(entry).collect())
            }
            Rule::closure | Rule::pointer | Rule::inline => {
                Expression::Constant(match inner.next() {
                    Some(name) if !pair.as_str().starts_with('&') => {
                        Value::Function(name.as_str().into())
                    }
                    _ => Value::Unknown("a closure works it out in play".into()),
                })
            }
            Rule::call => Expression::Call(self.call(inner)?),
            Rule::adjacent => {
                let first = self.build(inner.next()?);
                Expression::Chain(
                    first.into(),
                    inner.map(|next| ("".into(), self.build(next))).collect(),
                )
            }
            Rule::word => Expression::Variable(pair.as_str().into()),
            _ => Expression::Constant(Value::of(self.token_at(pair.as_span().start())?)),
        })
    }

    fn chain(&self, parts: &[Pair<Rule>], level: usize) -> Option<Expression> {
        if let [operand] = parts {
            return Some(self.build(operand.clone()));
        }
        let operators = PRECEDENCE.get(level)?;
        let is_joint = |part: &Pair<Rule>| {
            part.as_rule() == Rule::binary && operators.contains(&part.as_str())
        };
        let mut operands = parts
            .split(is_joint)
            .map(|operand| self.chain(operand, level + 1));
        let first = operands.next()??;
        let joints = parts
            .iter()
            .filter(|part| is_joint(part))
            .map(|joint| joint.as_str().into());
        let rest: Vec<_> = joints
            .zip(operands)
            .map(|(joint, operand)| Some((joint, operand?)))
            .collect::<Option<_>>()?;
        Some(if rest.is_empty() {
            first
        } else {
            Expression::Chain(first.into(), rest)
        })
    }

    fn operand(&self, parts: Pairs<Rule>) -> Option<Expression> {
        let mut prefixes = Vec::new();
        let mut applied = Vec::new();
        let mut primary = None;
        for part in parts {
            match part.as_rule() {
                Rule::type_name => {}
                Rule::prefix => prefixes.push(Unary::Prefix(part.as_str().into())),
                Rule::step => applied.push(Unary::Step(part.as_str().into())),
                Rule::method => applied.push(Unary::Method(self.call(part.into_inner())?)),
                Rule::index => applied.push(self.index(part.into_inner())?),
                _ => primary = Some(self.build(part)),
            }
        }
        applied.extend(prefixes.into_iter().rev());
        let primary = match primary? {
            Expression::Chain(only, rest) if rest.is_empty() => *only,
            other => other,
        };
        Some(if applied.is_empty() {
            primary
        } else {
            Expression::Applied(primary.into(), applied)
        })
    }

    fn index(&self, parts: Pairs<Rule>) -> Option<Unary> {
        let mut bounds = [None, None];
        let mut is_range = false;
        for part in parts {
            is_range |= part.as_rule() == Rule::range;
            if part.as_rule() == Rule::bound {
                let is_from_end = part.as_str().starts_with('<');
                bounds[usize::from(is_range)] = Some(Bound {
                    is_from_end,
                    position: self.build(part.into_inner().next_back()?),
                });
            }
        }
        Some(if is_range {
            Unary::Range(bounds)
        } else {
            Unary::Index(bounds[0].take())
        })
    }

    fn call(&self, mut parts: Pairs<Rule>) -> Option<Call> {
        let inherited = parts
            .peek()
            .filter(|first| first.as_rule() == Rule::inherited)
            .and_then(|_| parts.next());
        let named = |pair: Pair<Rule>| {
            Some(
                self.token_at(pair.into_inner().next()?.as_span().start())?
                    .text
                    .clone(),
            )
        };
        let name = self.token_at(parts.next()?.as_span().start())?;
        Some(Call {
            name: name.text.clone(),
            arguments: parts
                .flat_map(Pair::into_inner)
                .map(|argument| self.build(argument))
                .collect(),
            parent: inherited.map(|inherited| named(inherited).unwrap_or_default()),
            at: name.at.clone(),
        })
    }
}
