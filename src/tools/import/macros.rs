//! Defines and expands macros, within a budget.

use std::rc::Rc;

use super::Notes;
use super::tokens::{self, Kind, Token};
use crate::base::{Map, Set, excerpt};

/// What one use of a macro may come to, and all the uses in one room: a token, or 64 bytes of a
/// long one, counts 1.
const MOST_IN_A_USE: usize = 50_000;
const MOST_IN_A_FILE: usize = 500_000;
/// Macros in the arguments of macros.
const DEEPEST: usize = 50;

struct Macro {
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

#[derive(Default)]
pub(super) struct Macros {
    defined: Map<Rc<str>, Rc<Macro>>,
    /// Those that are being expanded.
    open: Set<Rc<str>>,
    runaways: Set<Rc<str>>,
    spent: usize,
    allowed: usize,
}

/// What is still to be read, last first. `None` ends the innermost open macro.
type Input = Vec<Option<Token>>;

impl Macros {
    /// From all that follows `#define`.
    pub fn define(&mut self, line: &[Token]) -> Option<()> {
        let (name, mut body) = line
            .split_first()
            .filter(|(name, _)| name.kind == Kind::Word)?;
        let mut parameters = None;
        if body
            .first()
            .is_some_and(|open| open.is("(") && !open.follows_space)
        {
            let close = body.iter().position(|token| token.is(")"))?;
            let names = body[1..close].iter().filter(|token| !token.is(","));
            parameters = Some(
                names
                    .map(|name| {
                        if name.is("...") {
                            "__VA_ARGS__".into()
                        } else {
                            name.text.clone()
                        }
                    })
                    .collect(),
            );
            body = &body[close + 1..];
        }
        self.defined.insert(
            name.text.clone(),
            Rc::new(Macro {
                parameters,
                body: body.to_vec(),
            }),
        );
        Some(())
    }

    pub fn forget(&mut self, name: &str) {
        self.defined.swap_remove(name);
    }

    pub fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn expand(&mut self, tokens: Vec<Token>, notes: &mut Notes) -> Vec<Token> {
        let (mut input, mut output): (Input, _) =
            (tokens.into_iter().rev().map(Some).collect(), Vec::new());
        while let Some(first) = input.last().cloned().flatten() {
            let unread = input.len() - 1;
            let written = output.len();
            self.allowed = MOST_IN_A_FILE.min(self.spent + MOST_IN_A_USE);
            if self.runaways.contains(&first.text) && first.kind == Kind::Word
                || self.next(&mut input, &mut output, 0, notes).is_none()
            {
                let ends = input.iter().position(Option::is_none).unwrap_or(unread);
                input.truncate(ends.min(unread));
                output.truncate(written);
                self.open.clear();
                let why = format!(
                    "the macro `{}` grows too large, and is refused",
                    excerpt(&first.text)
                );
                notes.add(&first.at, &why);
                output.push(first.with(Kind::Broken, &why));
                self.runaways.insert(first.text);
            }
        }
        output
    }

    /// Expands the next token, and all that it becomes. `None` if the budget runs out.
    fn next(
        &mut self,
        input: &mut Input,
        output: &mut Vec<Token>,
        depth: usize,
        notes: &mut Notes,
    ) -> Option<()> {
        let outer = self.open.len();
        while let Some(item) = input.pop() {
            match item {
                None => drop(self.open.pop()),
                Some(token) => match self.called(&token, input) {
                    Some(_) if self.open.contains(&token.text) => {
                        let name = excerpt(&token.text);
                        notes.add(
                            &token.at,
                            format!("the macro `{name}` is defined by itself, and is refused"),
                        );
                        output.push(token);
                    }
                    Some(called) => {
                        let arguments = if called.parameters.is_some() {
                            self.arguments(input)
                        } else {
                            Some(Vec::new())
                        };
                        let body = match arguments {
                            Some(arguments) => {
                                self.fill(&called, &token, arguments, depth, notes)?
                            }
                            None => vec![
                                token.with(Kind::Broken, "this macro's bracket is never closed"),
                            ],
                        };
                        self.open.insert(token.text);
                        input.push(None);
                        input.extend(body.into_iter().rev().map(Some));
                    }
                    None => output.push(token),
                },
            }
            if self.open.len() <= outer {
                break;
            }
        }
        Some(())
    }

    fn called(&self, token: &Token, input: &Input) -> Option<Rc<Macro>> {
        let called = self
            .defined
            .get(&token.text)
            .filter(|_| token.kind == Kind::Word)?;
        let has_arguments = || {
            input
                .iter()
                .rev()
                .flatten()
                .next()
                .is_some_and(|next| next.is("("))
        };
        (called.parameters.is_none() || has_arguments()).then(|| called.clone())
    }

    fn arguments(&mut self, input: &mut Input) -> Option<Vec<Vec<Token>>> {
        let mut depth = 0_usize;
        let close = input.iter().rposition(|item| {
            depth += usize::from(item.as_ref().is_some_and(|token| token.is("(")));
            let closes = item.as_ref().is_some_and(|token| token.is(")"));
            depth -= usize::from(closes);
            closes && depth == 0
        });
        self.spent += (input.len() - close.unwrap_or_default()) / 16;
        let mut arguments: Vec<Vec<Token>> = Vec::new();
        for item in input.drain(close?..).rev() {
            let Some(token) = item else {
                self.open.pop();
                continue;
            };
            depth -= usize::from(token.is(")"));
            let opens = token.is("(");
            match depth {
                0 if opens => arguments.push(Vec::new()),
                0 => {}
                1 if token.is(",") => arguments.push(Vec::new()),
                _ => arguments.last_mut()?.push(token),
            }
            depth += usize::from(opens);
        }
        Some(arguments)
    }

    /// A macro's body with its arguments put in. All of it stands on the line where it is used.
    fn fill(
        &mut self,
        called: &Macro,
        name: &Token,
        mut arguments: Vec<Vec<Token>>,
        depth: usize,
        notes: &mut Notes,
    ) -> Option<Vec<Token>> {
        let parameters = called.parameters.as_deref().unwrap_or_default();
        if parameters
            .last()
            .is_some_and(|last| &**last == "__VA_ARGS__")
            && arguments.len() >= parameters.len()
        {
            let rest = arguments
                .split_off(parameters.len() - 1)
                .join(&name.with(Kind::Sign, ","));
            arguments.push(rest);
        }
        if arguments.len() != parameters.len()
            && arguments.iter().any(|argument| !argument.is_empty())
        {
            let why = format!(
                "the macro `{}` is given the wrong number of values",
                excerpt(&name.text)
            );
            return Some(vec![name.with(Kind::Broken, &why)]);
        }
        self.spend(1).filter(|()| depth < DEEPEST)?;
        let mut filled: Vec<Token> = Vec::new();
        for (position, token) in called
            .body
            .iter()
            .enumerate()
            .filter(|(_, token)| !token.is("##"))
        {
            let follows = |sign| position > 0 && called.body[position - 1].is(sign);
            let argument = parameters
                .iter()
                .position(|parameter| token.is(parameter))
                .and_then(|nth| arguments.get(nth));
            let mut piece = match argument {
                Some(argument) if follows("#") => {
                    filled.pop();
                    let spaced = argument
                        .iter()
                        .flat_map(|each| [if each.follows_space { " " } else { "" }, &*each.text]);
                    vec![name.with(Kind::Text, spaced.collect::<String>().trim_start())]
                }
                Some(argument)
                    if follows("##")
                        || called
                            .body
                            .get(position + 1)
                            .is_some_and(|next| next.is("##")) =>
                {
                    argument.clone()
                }
                Some(argument) => {
                    let (mut input, mut output): (Input, _) = (
                        argument.iter().rev().cloned().map(Some).collect(),
                        Vec::new(),
                    );
                    while !input.is_empty() {
                        self.next(&mut input, &mut output, depth + 1, notes)?;
                    }
                    output
                }
                None => vec![Token {
                    at: name.at.clone(),
                    starts_line: false,
                    ..token.clone()
                }],
            };
            let is_joinable = |token: &Token| matches!(token.kind, Kind::Word | Kind::Number);
            if follows("##")
                && let Some(right) = piece.first_mut().filter(|right| is_joinable(right))
                && let Some(left) = filled.pop_if(|left| is_joinable(left))
            {
                *right = tokens::read(&format!("{}{}", left.text, right.text), &name.at, None)
                    .0
                    .into_iter()
                    .next()?;
            }
            self.spend(piece.iter().map(|token| 1 + token.text.len() / 64).sum())?;
            filled.extend(piece);
        }
        Some(filled)
    }

    fn spend(&mut self, amount: usize) -> Option<()> {
        self.spent += amount;
        (self.spent <= self.allowed).then_some(())
    }
}
