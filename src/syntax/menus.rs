//! Gathers responses and advice into menus.

use super::ast::{Advice, Block, Expr, Menu, Response, Statement, StatementKind};
use super::blocks::Assembler;
use super::pieces::{Piece, Token};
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
        let mut menu = Menu {
            responses: Vec::new(),
            advice: std::mem::take(&mut self.early_advice),
        };
        loop {
            if self.is_at_response() {
                menu.responses.extend(self.response());
            } else if let Some(Token {
                piece: Piece::Advice(advice),
                ..
            }) = self.take_if(|next| matches!(next, Piece::Advice(_)))
            {
                menu.advice.push(*advice);
            } else {
                break;
            }
        }
        self.check_numbers(&menu.responses);
        Some(Statement {
            span: menu.responses.first()?.span,
            kind: StatementKind::Menu(menu),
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

    fn response(&mut self) -> Option<Response> {
        let guard = Expr::all_of(self.guards());
        let Token {
            piece: Piece::Response(number, label),
            span,
            ..
        } = self.take()?
        else {
            return None;
        };
        let open = self.take_if(|next| matches!(next, Piece::Open));
        let mut needs = Vec::new();
        while let Some(Token {
            piece: Piece::Needs(condition, reason),
            ..
        }) = self.take_if(|next| matches!(next, Piece::Needs(..)))
        {
            needs.push((condition, reason));
        }
        let body = match open {
            Some(open) => self.rest_of_braces(open.span),
            None => self.unbraced_body(),
        };
        Some(Response {
            number,
            guard,
            label,
            needs,
            body,
            span,
        })
    }

    fn unbraced_body(&mut self) -> Block {
        let mut body = Vec::new();
        while !self.is_block_end()
            && !self.is_at_response()
            && !matches!(self.peek(0), Some(Piece::Advice(_)))
        {
            body.extend(self.statement());
        }
        body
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
                    "number it afresh; to start a new menu, end the last response with `}}` and \
                     put a statement between"
                );
                self.faults
                    .push(twice.related("the first is here", first.span));
            }
        }
    }
}
