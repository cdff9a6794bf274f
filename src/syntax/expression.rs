//! Builds expressions from pest's flat runs of operands and operators.

use std::iter::Peekable;
use std::ops::Range;

use pest::iterators::{Pair, Pairs};

use super::ast::{Arithmetic, Comparison, Expr, ExprKind, Key, Prose};
use super::characters::{is_name, is_one_of};
use super::keywords::RESERVED;
use super::scan::{self, Expecting};
use super::{Rule, SourceReader};
use crate::base::{Outcome, Span, Value, bail, fault};

type Run<'i> = Peekable<Pairs<'i, Rule>>;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Where,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
}

impl SourceReader<'_> {
    /// The code of a range that holds one expression.
    pub(super) fn masked(&self, range: Range<usize>) -> Outcome<String> {
        let line = scan::line(
            self.file,
            &self.text[..range.end],
            range.start,
            self.limits,
            Expecting::Expression,
        );
        line.fault.map_or(Ok(line.code), Err)
    }

    pub(super) fn expression_in(&mut self, range: Range<usize>) -> Outcome<Expr> {
        // Most placeholders are a single name.
        let text = &self.text[range.clone()];
        let is_dice = text
            .strip_prefix(['d', 'D'])
            .is_some_and(|sides| sides.starts_with(|c: char| c.is_ascii_digit()));
        if text.is_ascii() && is_name(text) && !is_dice && !is_one_of(text, &RESERVED) {
            return Ok(Expr {
                kind: ExprKind::Name(self.names.intern(text)),
                span: self.file.span(range),
            });
        }
        let code = self.masked(range.clone())?;
        self.parse(
            Rule::lone_expression,
            &code,
            range.start,
            |reader, mut pairs| reader.expression_among(&mut pairs),
        )
    }

    /// The next expression among the parts of a rule.
    pub(super) fn expression_among(&mut self, pairs: &mut Pairs<Rule>) -> Outcome<Expr> {
        let pair = self.find(pairs, Rule::expression)?;
        self.expression(pair)
    }

    /// The next condition in brackets among the parts of a rule.
    pub(super) fn condition_among(&mut self, pairs: &mut Pairs<Rule>) -> Outcome<Expr> {
        let condition = self.find(pairs, Rule::condition)?;
        self.expression_among(&mut condition.into_inner())
    }

    pub(super) fn expression(&mut self, pair: Pair<Rule>) -> Outcome<Expr> {
        self.at_least(Level::Where, &mut pair.into_inner().peekable())
    }

    /// The prose between a string's quotes.
    pub(super) fn string(&mut self, pair: &Pair<Rule>) -> Outcome<Prose<Expr>> {
        let range = self.inside_quotes(pair);
        self.prose(range)
    }

    pub(super) fn inside_quotes(&self, pair: &Pair<Rule>) -> Range<usize> {
        let Range { start, end } = self.span(pair).range();
        self.text.ceil_char_boundary(start + 1)..self.text.floor_char_boundary(end - 1)
    }

    /// Takes operands for as long as they are joined at least as tightly as `loosest`.
    fn at_least(&mut self, loosest: Level, run: &mut Run) -> Outcome<Expr> {
        let mut left = self.operand(loosest, run)?;
        while let Some(level) = run
            .peek()
            .map(|operator| level_of(operator.as_str()))
            .filter(|&level| level >= loosest)
        {
            let mut rest = Vec::new();
            while let Some(operator) = run.next_if(|operator| level_of(operator.as_str()) == level)
            {
                rest.push((operator, self.at_least(level.tighter(), run)?));
            }
            left = self.chain(level, left, rest)?;
        }
        Ok(left)
    }

    fn chain(&self, level: Level, first: Expr, rest: Vec<(Pair<Rule>, Expr)>) -> Outcome<Expr> {
        let span = rest
            .last()
            .map_or(first.span, |(_, last)| first.span.to(last.span));
        let mut rest = rest.into_iter();
        let kind = match level {
            Level::Where => ExprKind::Where(first.into(), rest.map(|(_, filter)| filter).collect()),
            Level::Or => ExprKind::Or(
                [first]
                    .into_iter()
                    .chain(rest.map(|(_, term)| term))
                    .collect(),
            ),
            Level::And => ExprKind::And(
                [first]
                    .into_iter()
                    .chain(rest.map(|(_, term)| term))
                    .collect(),
            ),
            Level::Comparison => match (rest.next(), rest.next()) {
                (Some((operator, second)), None) => {
                    ExprKind::Compare(comparison(operator.as_str()), [first, second].into())
                }
                _ => {
                    bail!(
                        span =>
                        "comparisons do not chain";
                        "join two of them with AND, as in `1 < x AND x < 5`"
                    )
                }
            },
            _ => ExprKind::Arithmetic(
                first.into(),
                rest.map(|(operator, term)| (arithmetic(operator.as_str()), term))
                    .collect(),
            ),
        };
        Ok(Expr { kind, span })
    }

    fn operand(&mut self, loosest: Level, run: &mut Run) -> Outcome<Expr> {
        let Some(prefix) = run.next_if(|pair| pair.as_rule() == Rule::prefix) else {
            return self.path(run);
        };
        let start = self.span(&prefix);
        let is_not = prefix.as_str().eq_ignore_ascii_case("not");
        if is_not && loosest > Level::Not {
            bail!(start => "`NOT` needs parentheses here"; "write `(NOT …)`");
        }
        let inner = self.nested(start, |reader| {
            reader.at_least(if is_not { Level::Not } else { Level::Sign }, run)
        })?;
        let span = start.to(inner.span);
        let kind = match inner.kind {
            _ if is_not => ExprKind::Not(inner.into()),
            ExprKind::Literal(Value::Whole(whole)) => ExprKind::Literal(Value::Whole(-whole)),
            ExprKind::Literal(Value::Real(real)) => ExprKind::Literal(Value::Real(-real)),
            _ => ExprKind::Negate(inner.into()),
        };
        Ok(Expr { kind, span })
    }

    pub(super) fn path(&mut self, run: &mut Run) -> Outcome<Expr> {
        let root = match run
            .peek()
            .filter(|pair| pair.as_rule() == Rule::field)
            .map(|field| self.span(field))
        {
            Some(field) => Expr {
                kind: ExprKind::Subject,
                span: Span {
                    end: field.start,
                    ..field
                },
            },
            None => self.primary(run)?,
        };
        let mut span = root.span;
        let mut keys = Vec::new();
        while let Some(field) = run.next_if(|pair| pair.as_rule() == Rule::field) {
            span = span.to(self.span(&field));
            let key = self.next(&mut field.into_inner())?;
            keys.push(if key.as_rule() == Rule::word {
                Key::Named(self.ident(&key))
            } else {
                Key::Computed(self.group(key)?)
            });
        }
        Ok(if keys.is_empty() {
            root
        } else {
            Expr {
                kind: ExprKind::Path(root.into(), keys),
                span,
            }
        })
    }

    fn primary(&mut self, run: &mut Run) -> Outcome<Expr> {
        let pair = self.next(run)?;
        let text = pair.as_str();
        let mut span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::group => return self.group(pair),
            Rule::name => match run.next_if(|next| next.as_rule() == Rule::arguments) {
                None => ExprKind::Name(self.names.intern(text)),
                Some(list) => {
                    span = span.to(self.span(&list));
                    let arguments = self.nested(span, |reader| {
                        list.into_inner()
                            .map(|pair| reader.expression(pair))
                            .collect()
                    })?;
                    ExprKind::Call(self.ident(&pair), arguments)
                }
            },
            Rule::number => {
                let number = text.parse().ok().and_then(Value::number);
                ExprKind::Literal(number.ok_or_else(|| fault!(span => "this number is too large"))?)
            }
            Rule::dice => {
                let (count, sides) = text.split_once(['d', 'D']).unwrap_or_default();
                let digits = |digits: &str| digits.parse().unwrap_or(u64::MAX);
                ExprKind::Dice {
                    count: if count.is_empty() { 1 } else { digits(count) },
                    sides: digits(sides),
                }
            }
            Rule::symbol => ExprKind::Literal(text.trim_start_matches(['\'', '‘', '’']).into()),
            Rule::string => {
                let prose = self.string(&pair)?;
                prose
                    .as_plain()
                    .map(|plain| ExprKind::Literal(plain.into()))
                    .unwrap_or(ExprKind::Prose(prose))
            }
            _ if text.eq_ignore_ascii_case("it") => ExprKind::It,
            _ if text.eq_ignore_ascii_case("nothing") => ExprKind::Literal(Value::Nothing),
            _ => ExprKind::Literal(text.eq_ignore_ascii_case("true").into()),
        };
        Ok(Expr { kind, span })
    }

    pub(super) fn group(&mut self, pair: Pair<Rule>) -> Outcome<Expr> {
        let span = self.span(&pair);
        let inner = self.nested(span, |reader| {
            reader.expression_among(&mut pair.into_inner())
        })?;
        Ok(Expr { span, ..inner })
    }
}

impl Level {
    fn tighter(self) -> Level {
        match self {
            Level::Where => Level::Or,
            Level::Or => Level::And,
            Level::And => Level::Not,
            Level::Not | Level::Comparison => Level::Sum,
            Level::Sum => Level::Product,
            Level::Product | Level::Sign => Level::Sign,
        }
    }
}

fn level_of(operator: &str) -> Level {
    match operator
        .chars()
        .next()
        .map(|first| first.to_ascii_lowercase())
    {
        Some('w') => Level::Where,
        Some('o') => Level::Or,
        Some('a') => Level::And,
        Some('+' | '-' | '–' | '−') => Level::Sum,
        Some('*' | '/' | '%') => Level::Product,
        _ => Level::Comparison,
    }
}

pub(super) fn arithmetic(operator: &str) -> Arithmetic {
    match operator {
        "+" => Arithmetic::Add,
        "*" => Arithmetic::Multiply,
        "/" => Arithmetic::Divide,
        "%" => Arithmetic::Remainder,
        _ => Arithmetic::Subtract,
    }
}

fn comparison(operator: &str) -> Comparison {
    match operator {
        "=" | "==" => Comparison::Equal,
        "<>" | "!=" | "≠" => Comparison::Unequal,
        "<" => Comparison::Less,
        "<=" | "≤" => Comparison::AtMost,
        ">" => Comparison::Greater,
        ">=" | "≥" => Comparison::AtLeast,
        _ => Comparison::In,
    }
}
