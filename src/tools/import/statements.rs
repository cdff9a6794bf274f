//! Finds a file's functions and statements. Each goes to the grammar alone, so that an odd one
//! loses only itself.

use std::rc::Rc;

use super::LpcLine;
use super::expressions::{Expression, expression, function_head};
use super::tokens::{Kind, Token};
use crate::base::{Map, with_stack};

const DEEPEST_BLOCKS: usize = 200;

#[derive(Default)]
pub(super) struct Program {
    pub inherits: Vec<(Expression, LpcLine)>,
    pub globals: Vec<Statement>,
    pub functions: Map<Rc<str>, Function>,
}

pub(super) struct Function {
    pub parameters: Vec<Rc<str>>,
    pub body: Vec<Statement>,
    /// The strings that stand in it.
    pub texts: Vec<Rc<str>>,
}

pub(super) enum Statement {
    Simple(Expression, LpcLine),
    /// Where a stray operator was taken out.
    Stray(Token),
    Block(Vec<Statement>),
    If(Expression, Box<[Statement; 2]>),
    Switch(Expression, Vec<Statement>),
    /// The first and last value of a `case`, or neither for `default`.
    Label(Vec<Expression>),
    Loop {
        condition: Expression,
        step: Option<Expression>,
        body: Box<Statement>,
        tests_first: bool,
    },
    Foreach(Vec<Rc<str>>, Expression, Box<Statement>),
    Return(Option<Expression>, LpcLine),
    Break,
    Continue,
}

struct StatementParser<'t> {
    rest: &'t [Token],
    program: Program,
    depth: usize,
}

pub(super) fn program(tokens: &[Token]) -> Program {
    let mut reader = StatementParser {
        rest: tokens,
        program: Program::default(),
        depth: 0,
    };
    while !reader.rest.is_empty() {
        let statements = reader.block();
        reader.program.globals.extend(statements);
    }
    reader.program
}

impl<'t> StatementParser<'t> {
    fn take(&mut self, count: usize) -> &'t [Token] {
        let (taken, rest) = self.rest.split_at(count.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn skip(&mut self, spelling: &str) -> bool {
        let is_next = self.rest.first().is_some_and(|next| next.is(spelling));
        self.take(is_next.into());
        is_next
    }

    /// Up to and past a `}`.
    fn block(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        while !self.rest.is_empty() && !self.skip("}") {
            statements.push(self.statement());
        }
        statements
    }

    fn statement(&mut self) -> Statement {
        let Some(first) = self.rest.first().filter(|first| !first.is("}")) else {
            return Statement::Block(Vec::new());
        };
        if self.depth > DEEPEST_BLOCKS {
            self.rest = &[];
            return Statement::Simple(
                Expression::Unread(
                    "it is nested too deeply, and the file is read no further".into(),
                ),
                first.at.clone(),
            );
        }
        self.depth += 1;
        let statement = with_stack(|| self.compound(first).unwrap_or_else(|| self.simple(first)));
        self.depth -= 1;
        statement
    }

    fn compound(&mut self, first: &Token) -> Option<Statement> {
        let keywords = [
            "{", ";", "if", "switch", "case", "default", "for", "foreach", "while", "do", "return",
            "break", "continue",
        ];
        self.take(first.is_any(&keywords).then_some(1)?);
        Some(match &*first.text {
            "{" => Statement::Block(self.block()),
            "if" => {
                let condition = expression(self.bracketed());
                let then = self.statement();
                let otherwise = if self.skip("else") {
                    self.statement()
                } else {
                    Statement::Block(Vec::new())
                };
                Statement::If(condition, [then, otherwise].into())
            }
            "switch" => Statement::Switch(
                expression(self.bracketed()),
                if self.skip("{") {
                    self.block()
                } else {
                    Vec::new()
                },
            ),
            "case" | "default" => {
                let label = self.take(
                    self.rest
                        .iter()
                        .take_while(|token| !token.is_any(&[":", ";"]))
                        .count(),
                );
                self.skip(":");
                Statement::Label(
                    label
                        .split(|token| token.is(".."))
                        .filter(|_| first.is("case"))
                        .map(expression)
                        .collect(),
                )
            }
            "for" | "foreach" | "while" => self.repetition(first),
            "do" => {
                let body = self.statement().into();
                self.skip("while");
                Statement::Loop {
                    body,
                    condition: expression(self.bracketed()),
                    step: None,
                    tests_first: false,
                }
            }
            "return" => {
                let value = self.take(self.length());
                self.skip(";");
                Statement::Return(
                    (!value.is_empty()).then(|| expression(value)),
                    first.at.clone(),
                )
            }
            ";" => Statement::Block(Vec::new()),
            word => {
                self.skip(";");
                if word == "break" {
                    Statement::Break
                } else {
                    Statement::Continue
                }
            }
        })
    }

    fn repetition(&mut self, first: &Token) -> Statement {
        let head = self.bracketed();
        let body = Box::new(self.statement());
        let optional = |tokens: &[Token]| (!tokens.is_empty()).then(|| expression(tokens));
        if let Some(joint) = head
            .iter()
            .position(|token| token.is_any(&["in", ":"]))
            .filter(|_| first.is("foreach"))
        {
            let names = head[..joint]
                .split(|token| token.is(","))
                .filter_map(|name| Some(name.last()?.text.clone()));
            return Statement::Foreach(names.collect(), expression(&head[joint + 1..]), body);
        }
        let [start, condition, step] = head.split(|token| token.is(";")).collect::<Vec<_>>()[..]
        else {
            return Statement::Loop {
                condition: expression(head),
                step: None,
                body,
                tests_first: true,
            };
        };
        let condition =
            optional(condition).unwrap_or_else(|| expression(&[first.with(Kind::Number, "1")]));
        let start = optional(start).map(|start| Statement::Simple(start, first.at.clone()));
        Statement::Block(
            start
                .into_iter()
                .chain([Statement::Loop {
                    condition,
                    step: optional(step),
                    body,
                    tests_first: true,
                }])
                .collect(),
        )
    }

    /// What is inside the next round brackets. If they are not closed, it ends where a block begins
    /// or ends.
    fn bracketed(&mut self) -> &'t [Token] {
        let mut depth = usize::from(self.skip("("));
        let is_inside = |&(position, token): &(usize, &Token)| {
            depth = (depth + usize::from(token.is("("))).saturating_sub(token.is(")").into());
            depth > 0 && !(token.is("{") && position > 0 && !self.rest[position - 1].is("("))
        };
        let length = self.rest.iter().enumerate().take_while(is_inside).count();
        let inside = self.take(length);
        self.skip(")");
        inside
    }

    /// Of the next statement or function head. A `;` ends it even inside brackets, which may have
    /// been left open.
    fn length(&self) -> usize {
        let mut brackets = 0_usize;
        let mut braces = Vec::new();
        let is_call = self.depth > 1 && self.rest.get(1).is_some_and(|second| second.is("("));
        for (position, token) in self.rest.iter().enumerate() {
            let follows = |sign| position > 0 && self.rest[position - 1].is(sign);
            let lacks_semicolon = is_call
                && brackets == 0
                && follows(")")
                && token.kind == Kind::Word
                && token.starts_line;
            match if token.kind == Kind::Sign {
                &*token.text
            } else {
                ""
            } {
                _ if lacks_semicolon => return position,
                "(" => brackets += 1,
                ")" => brackets = brackets.saturating_sub(1),
                "{" if brackets == 0 => return position,
                // True for the body of an inline function, and false for an array.
                "{" => braces.push(follows(")")),
                "}" if braces.pop().is_none() && (brackets == 0 || token.starts_line) => {
                    return position;
                }
                ";" if !braces.contains(&true) => return position,
                _ => {}
            }
        }
        self.rest.len()
    }

    fn simple(&mut self, first: &Token) -> Statement {
        let tokens = self.take(self.length().max(1));
        if self.skip("{") {
            let from_start = self.rest;
            let body = self.block();
            let inside = from_start[..from_start.len() - self.rest.len()].iter();
            let texts = inside.filter(|token| token.kind == Kind::Text);
            let texts = texts.map(|token| token.text.clone()).collect();
            if let Some((name, parameters)) =
                function_head(tokens).or_else(|| last_line_as_head(tokens))
            {
                self.program.functions.insert(
                    name,
                    Function {
                        parameters,
                        body,
                        texts,
                    },
                );
            } else if !tokens
                .iter()
                .any(|token| token.is_any(&["class", "struct"]))
            {
                return Statement::Simple(
                    Expression::Unread("it heads a block, but is no function".into()),
                    first.at.clone(),
                );
            }
            return Statement::Block(Vec::new());
        }
        self.skip(";");
        if let Some(keyword) = tokens.iter().position(|token| token.is("inherit")) {
            // DGD lets a label stand before the name.
            let is_labelled = matches!(&tokens[keyword + 1..], [label, name] if name.kind == Kind::Text && label.text.starts_with(char::is_lowercase) && label.kind == Kind::Word);
            self.program.inherits.push((
                expression(&tokens[keyword + 1 + usize::from(is_labelled)..]),
                first.at.clone(),
            ));
            return Statement::Block(Vec::new());
        } else if self.depth == 1 && function_head(tokens).is_some() {
            return Statement::Block(Vec::new());
        }
        let (tokens, strays) = without_strays(tokens);
        let statement =
            (!tokens.is_empty()).then(|| Statement::Simple(expression(&tokens), first.at.clone()));
        Statement::Block(
            strays
                .into_iter()
                .map(Statement::Stray)
                .chain(statement)
                .collect(),
        )
    }
}

/// A macro from a missing header may stand before a function, with no semicolon to part them.
fn last_line_as_head(tokens: &[Token]) -> Option<(Rc<str>, Vec<Rc<str>>)> {
    function_head(&tokens[tokens.iter().rposition(|token| token.starts_line)?..])
}

/// Parts the tokens from the operators that have nothing to work on.
fn without_strays(tokens: &[Token]) -> (Vec<Token>, Vec<Token>) {
    let mut kept = Vec::<Token>::new();
    let mut strays = Vec::new();
    for (position, token) in tokens.iter().enumerate() {
        let last = kept.last();
        let next = tokens.get(position + 1);
        let lacks_left = last.is_none_or(|last| last.is_any(&["(", "{", ",", "+", "=", ":"]));
        let lacks_right = next.is_none_or(|next| next.is_any(&[")", "}", ",", "]"]));
        let is_at_edge = (last.is_none() || next.is_none())
            && token.is_any(&["+", "-", "*", "/", ".", ",", ":", "\\", "|", "&"]);
        if token.is("+") && lacks_left && next.is_some_and(|next| next.kind == Kind::Number) {
            continue;
        } else if token.is("++") && last.is_some_and(|last| last.kind == Kind::Text) {
            kept.push(token.with(Kind::Sign, "+"));
            strays.push(token.with(Kind::Sign, "+"));
        } else if is_at_edge || token.is("+") && (lacks_left || lacks_right) {
            strays.push(token.clone());
        } else {
            kept.push(token.clone());
        }
    }
    (kept, strays)
}
