//! Gathers responses and advice into menus.

use super::ast::{Advice, Block, Expr, Menu, Response, Statement, StatementKind};
use super::blocks::Assembler;
use super::pieces::{Piece, ResponseHead, Token};
use crate::base::{Map, fault};

impl Assembler<'_> {
    /// Whether a response comes next, with or without guards.
    pub fn is_at_response(&self) -> bool {
        let mut line = self
            .tokens
            .iter()
            .enumerate()
            .take_while(|(ahead, token)| *ahead == 0 || !token.starts_line);
        let head = line.find(|(_, token)| !matches!(token.piece, Piece::Condition(_)));
        matches!(
            head,
            Some((
                _,
                Token {
                    piece: Piece::Response(..),
                    ..
                }
            ))
        )
    }

    pub fn menu(&mut self) -> Option<Statement> {
        let mut heads = Vec::new();
        let mut advice = std::mem::take(&mut self.early_advice);
        loop {
            if self.is_at_response() {
                heads.extend(self.response());
            } else if let Some(Token {
                piece: Piece::Advice(line),
                ..
            }) = self.take_if(|next| matches!(next, Piece::Advice(_)))
            {
                advice.push(*line);
            } else {
                break;
            }
        }
        self.take_if(|next| matches!(next, Piece::Afterwards));
        let is_numbered = heads.first()?.is_numbered;
        let responses = self.numbered(heads)?;
        Some(Statement {
            span: responses.first()?.span,
            kind: StatementKind::Menu(Menu {
                responses,
                advice,
                is_numbered,
            }),
        })
    }

    /// Gives advice to the nearest menu above it in its block, else to the next one below.
    pub fn place_advice(&mut self, advice: Advice<Expr>, block: &mut Block) {
        let above = block
            .iter_mut()
            .rev()
            .find_map(|statement| match &mut statement.kind {
                StatementKind::Menu(menu) => Some(&mut menu.advice),
                _ => None,
            });
        above.unwrap_or(&mut self.early_advice).push(advice);
    }

    pub fn report_advice_with_no_menu(&mut self) {
        for advice in std::mem::take(&mut self.early_advice) {
            let stray = fault!(
                advice.span =>
                "this advice belongs to no menu, so it is never shown";
                "put it after the responses that it speaks of, outside their braces"
            );
            self.faults.push(stray.warning("stray-advice"));
        }
    }

    fn response(&mut self) -> Option<ResponseHead> {
        let guard = Expr::all_of(self.guards());
        let Piece::Response(mut head) = self.take()?.piece else {
            return None;
        };
        let response = &mut head.response;
        response.guard = guard;
        let open = self.take_if(|next| matches!(next, Piece::Open));
        while let Some(Token {
            piece: Piece::Needs(condition, reason),
            ..
        }) = self.take_if(|next| matches!(next, Piece::Needs(..)))
        {
            response.needs.push((condition, reason));
        }
        response.body = match open {
            Some(open) => self.rest_of_braces(open.span),
            None => self.unbraced_body(),
        };
        Some(*head)
    }

    fn unbraced_body(&mut self) -> Block {
        let mut body = Vec::new();
        while !self.is_block_end() && !self.is_at_response() {
            match self.peek(0) {
                Some(
                    Piece::Advice(_) | Piece::Afterwards | Piece::Statement(StatementKind::Part(_)),
                ) => break,
                _ => body.extend(self.statement()),
            }
        }
        body
    }

    /// Responses that the writer has not numbered get their positions.
    fn numbered(&mut self, heads: Vec<ResponseHead>) -> Option<Vec<Response>> {
        let first = heads.first()?;
        let odd = heads
            .iter()
            .find(|head| head.is_numbered != first.is_numbered);
        if let Some(odd) = odd {
            let mixed = fault!(
                odd.response.span =>
                "some responses of this menu have numbers, and some do not";
                "number all or none; to start a new menu, put `afterwards:` between"
            );
            self.faults
                .push(mixed.related("the menu starts here", first.response.span));
        }
        let is_numbered = first.is_numbered && odd.is_none();
        let mut responses: Vec<Response> = heads.into_iter().map(|head| head.response).collect();
        if is_numbered {
            self.check_numbers(&responses);
        } else {
            for (position, response) in (1..).zip(&mut responses) {
                response.number = position;
            }
        }
        Some(responses)
    }

    /// Two responses may share a number only if guards can keep them apart.
    fn check_numbers(&mut self, responses: &[Response]) {
        let mut by_number: Map<u32, &Response> = Map::default();
        for response in responses {
            let first = by_number.insert(response.number, response);
            if let Some(first) =
                first.filter(|first| first.guard.is_none() || response.guard.is_none())
            {
                let twice = fault!(
                    response.span =>
                    "this menu already has a response {}", response.number;
                    "number it afresh; to start a new menu, put `afterwards:` between"
                );
                self.faults
                    .push(twice.related("the first is here", first.span));
            }
        }
    }
}
