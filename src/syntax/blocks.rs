//! Fits the pieces of lines together into statements and blocks.

use std::collections::VecDeque;

use super::ast::{Advice, Block, Contest, Expr, Statement, StatementKind, Variation};
use super::pieces::{Label, Piece, Token};
use crate::base::{Faults, Limit, Limits, Span, fault, with_stack};

pub(super) struct Assembler<'a> {
    pub tokens: VecDeque<Token>,
    pub faults: &'a mut Faults,
    /// Advice that had no menu above it, and so belongs to the next.
    pub early_advice: Vec<Advice<Expr>>,
    /// The end of the token taken last.
    pub reached: Span,
    /// Whether this script has a faulty line, whose effects on the next are not worth reporting.
    pub has_faulty_line: bool,
    limits: &'a Limits,
    depth: u64,
}

impl<'a> Assembler<'a> {
    pub fn new(tokens: Vec<Token>, limits: &'a Limits, faults: &'a mut Faults) -> Self {
        Assembler {
            tokens: tokens.into(),
            faults,
            early_advice: Default::default(),
            reached: Default::default(),
            has_faulty_line: false,
            limits,
            depth: 0,
        }
    }

    pub fn peek(&self, ahead: usize) -> Option<&Piece> {
        self.tokens.get(ahead).map(|token| &token.piece)
    }

    pub fn take(&mut self) -> Option<Token> {
        self.tokens
            .pop_front()
            .inspect(|token| self.reached = token.span)
    }

    pub fn take_if(&mut self, is_wanted: impl FnOnce(&Piece) -> bool) -> Option<Token> {
        if self.peek(0).is_some_and(is_wanted) {
            self.take()
        } else {
            None
        }
    }

    pub fn is_block_end(&self) -> bool {
        matches!(
            self.peek(0),
            None | Some(Piece::Close | Piece::Header { .. } | Piece::Declaration(_))
        )
    }

    fn line_goes_on(&self) -> bool {
        self.tokens.front().is_some_and(|token| !token.starts_line) && !self.is_block_end()
    }

    /// Adds statements to a block up to its end, which is left untaken.
    pub fn statements(&mut self, block: &mut Block) {
        while !self.is_block_end() {
            if self.is_at_response() {
                block.extend(self.menu());
            } else if let Some(Token {
                piece: Piece::Advice(advice),
                ..
            }) = self.take_if(|next| matches!(next, Piece::Advice(_)))
            {
                self.place_advice(*advice, block);
            } else {
                block.extend(self.statement());
            }
        }
    }

    /// The conditions in brackets that come next on one line.
    pub fn guards(&mut self) -> Vec<Expr> {
        let mut guards = Vec::new();
        while guards.is_empty() || self.line_goes_on() {
            match self.take_if(|next| matches!(next, Piece::Condition(_))) {
                Some(Token {
                    piece: Piece::Condition(guard),
                    ..
                }) => guards.push(guard),
                _ => break,
            }
        }
        guards
    }

    pub fn statement(&mut self) -> Option<Statement> {
        if matches!(self.peek(0)?, Piece::Condition(_)) {
            return self.guarded();
        }
        let Token { piece, span, .. } = self.take()?;
        let kind = match piece {
            Piece::Statement(kind) => kind,
            Piece::If(condition) => self.conditional(condition, span),
            Piece::Foreach(variable, list) => StatementKind::Foreach {
                variable,
                list,
                body: self.body(span),
            },
            Piece::While(condition) => StatementKind::While {
                condition,
                body: self.body(span),
            },
            Piece::Varying(variation) => self.varying(variation, span),
            Piece::Contest(contest) => {
                let [win, lose] = self.outcomes([Label::Win, Label::Lose]);
                StatementKind::Contest(
                    Contest {
                        win,
                        lose,
                        ..*contest
                    }
                    .into(),
                )
            }
            Piece::Open => StatementKind::Block(self.rest_of_braces(span)),
            misplaced => self.misplaced(misplaced, span),
        };
        Some(Statement { kind, span })
    }

    fn guarded(&mut self) -> Option<Statement> {
        let mut guards = self.guards();
        let last = guards.last()?.span;
        let body = if matches!(self.peek(0), Some(Piece::Label(Label::Yes | Label::No))) {
            let [yes, no] = self
                .outcomes([Label::Yes, Label::No])
                .map(Option::unwrap_or_default);
            vec![Statement {
                kind: StatementKind::If {
                    arms: vec![(guards.pop()?, yes)],
                    otherwise: no,
                },
                span: last,
            }]
        } else {
            self.body(last)
        };
        let Some(guard) = Expr::all_of(guards) else {
            return body.into_iter().next();
        };
        Some(Statement {
            span: guard.span,
            kind: StatementKind::If {
                arms: vec![(guard, body)],
                otherwise: Vec::new(),
            },
        })
    }

    fn varying(&mut self, variation: Variation, head: Span) -> StatementKind {
        let body = self.body(head);
        let part = body
            .iter()
            .find(|statement| matches!(statement.kind, StatementKind::Part(_)));
        if let Some(part) = part.filter(|_| variation != Variation::Once) {
            self.faults.push(fault!(
                part.span =>
                "each statement here is one of several to pick from, so this part would be empty";
                "put it in {{ }} with the lines that belong to it"
            ));
        }
        StatementKind::Varying(variation, body)
    }

    fn conditional(&mut self, condition: Expr, head: Span) -> StatementKind {
        let mut arms = vec![(condition, self.body(head))];
        let mut otherwise = Vec::new();
        while let Some(word) = self.take_if(|next| matches!(next, Piece::Else)) {
            match self.take_if(|next| matches!(next, Piece::If(_))) {
                Some(Token {
                    piece: Piece::If(condition),
                    span,
                    ..
                }) => arms.push((condition, self.body(span))),
                _ => {
                    otherwise = self.body(word.span);
                    break;
                }
            }
        }
        StatementKind::If { arms, otherwise }
    }

    /// The blocks of `yes:` and `no:`, or of `win:` and `lose:`, in either order.
    fn outcomes(&mut self, labels: [Label; 2]) -> [Option<Block>; 2] {
        let mut blocks = [None, None];
        while let Some(index) = labels
            .iter()
            .position(|wanted| matches!(self.peek(0), Some(Piece::Label(label)) if label == wanted))
        {
            let Some(Token { span, .. }) = self.take() else {
                break;
            };
            if blocks[index].replace(self.body(span)).is_some() {
                self.faults.push(
                    fault!(span => "this outcome is given twice"; "join the two blocks into one"),
                );
            }
        }
        blocks
    }

    /// What a head governs: a block, or one statement on its line.
    fn body(&mut self, head: Span) -> Block {
        if let Some(open) = self.take_if(|next| matches!(next, Piece::Open)) {
            self.rest_of_braces(open.span)
        } else if self.line_goes_on() {
            self.deeper(head, |assembler| Vec::from_iter(assembler.statement()))
        } else {
            if !matches!(self.peek(0), Some(Piece::Faulty)) {
                self.faults.push(
                    fault!(head => "nothing follows this on its line, so it has no effect";
                    "put a statement on the same line, or a block in {{ }} after it"),
                );
            }
            Vec::new()
        }
    }

    pub fn rest_of_braces(&mut self, open: Span) -> Block {
        let block = self.deeper(open, |assembler| {
            let mut block = Vec::new();
            assembler.statements(&mut block);
            block
        });
        self.close(open);
        block
    }

    pub fn close(&mut self, open: Span) {
        if self.take_if(|next| matches!(next, Piece::Close)).is_none() {
            let unclosed = fault!(
                open =>
                "this `{{` is never closed";
                "end its block with a `}}` on a line of its own"
            );
            self.faults.push(match self.tokens.front() {
                Some(Token {
                    piece: Piece::Declaration(_),
                    span,
                    ..
                }) => unclosed.related("a declaration ends the script here", *span),
                _ => unclosed,
            });
        }
    }

    /// Reads one level further in. Past the limit, it passes over the rest of the enclosing block.
    pub fn deeper(&mut self, at: Span, read: impl FnOnce(&mut Self) -> Block) -> Block {
        if self.depth < self.limits[Limit::Nesting] {
            self.depth += 1;
            let block = with_stack(|| read(self));
            self.depth -= 1;
            return block;
        }
        self.faults
            .push(self.limits.exceeded(Limit::Nesting).at(at));
        let mut open = 0_usize;
        while !self.is_block_end() || (open > 0 && matches!(self.peek(0), Some(Piece::Close))) {
            match self.take().map(|token| token.piece) {
                Some(Piece::Open) => open += 1,
                Some(Piece::Close) => open -= 1,
                _ => {}
            }
        }
        Vec::new()
    }

    /// Reports a piece that cannot start a statement. Any block after it is still checked.
    fn misplaced(&mut self, piece: Piece, span: Span) -> StatementKind {
        let may_be_an_effect = matches!(
            piece,
            Piece::Faulty | Piece::Else | Piece::Label(_) | Piece::Needs(..) | Piece::Afterwards
        );
        self.has_faulty_line |= matches!(piece, Piece::Faulty);
        let fault = match piece {
            Piece::Else => {
                fault!(
                    "this `else` follows no `if`";
                    "write `if [condition] then {{ … }} else {{ … }}`, or use `yes:` and `no:`"
                )
            }
            Piece::Label(Label::Yes | Label::No) => {
                fault!("no condition stands before this"; "put `[condition]` on the line above")
            }
            Piece::Label(_) => {
                fault!(
                    "no `test` stands before this";
                    "put `test Skill vs Opposition 3` on the line above"
                )
            }
            Piece::Needs(..) => {
                fault!(
                    "`needs` must come first in the body of a response, or under `action:`";
                    "move it up, or use a guard: `[condition] …`"
                )
            }
            Piece::Response(..) => {
                fault!("a response must start its line"; "only guards may stand before it")
            }
            Piece::Afterwards => {
                fault!(
                    "there is no menu here for `afterwards:` to end";
                    "put it on a line of its own after the last response, outside its braces"
                )
            }
            Piece::Staging(staging) if staging.picture.is_some() && staging.condition.is_none() => {
                fault!(
                    "this is not a statement";
                    "prose starts with `text:`, a call needs its parentheses, and staging stands \
                     once, under the header"
                )
            }
            _ => {
                fault!(
                    "this belongs under a header, before the script's first statement";
                    "move it up, or add a header such as `scene: name` above it"
                )
            }
        };
        if !(may_be_an_effect && self.has_faulty_line) {
            self.faults.push(fault.at(span));
        }
        StatementKind::Block(Vec::new())
    }
}
