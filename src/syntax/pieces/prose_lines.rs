//! The heads of lines of prose: who speaks, to whom, and what a response is.

use pest::iterators::{Pair, Pairs};

use super::Piece;
use crate::base::{Outcome, Span, Text, bail, fault};
use crate::syntax::ast::{Audience, Delivery, Expr, LineTags, Prose, Response, StatementKind};
use crate::syntax::scan::ScannedLine;
use crate::syntax::{Rule, SourceReader};

/// A response's own line. Its guard and its body are still to be fitted to it.
pub(in crate::syntax) struct ResponseHead {
    pub response: Response,
    pub is_numbered: bool,
}

impl ResponseHead {
    pub(super) fn new(number: Option<u32>, label: Prose<Expr>, span: Span) -> ResponseHead {
        let response = Response {
            number: number.unwrap_or_default(),
            is_once: false,
            counter: None,
            each: None,
            tags: LineTags::default(),
            guard: None,
            label,
            needs: Vec::new(),
            body: Vec::new(),
            span,
        };
        ResponseHead {
            response,
            is_numbered: number.is_some(),
        }
    }
}

impl SourceReader<'_> {
    pub(super) fn say(&mut self, parts: Pairs<Rule>, line: &ScannedLine) -> Outcome<StatementKind> {
        let mut delivery = Delivery::plain();
        let mut plus = None;
        for part in parts {
            match part.as_rule() {
                Rule::say_word => delivery.audience = audience(part.as_str()),
                Rule::speaker => {
                    delivery.speaker = Some(self.path(&mut part.into_inner().peekable())?);
                }
                Rule::tag => self.add_tag(&part, &mut delivery.tags)?,
                Rule::joins_last => {
                    delivery.joins_last = true;
                    plus = Some(self.span(&part));
                }
                Rule::stays_open => {
                    delivery.stays_open = true;
                    plus = Some(self.span(&part));
                }
                _ => {}
            }
        }
        if let Some(plus) = plus.filter(|_| delivery.audience == Audience::Saga) {
            bail!(
                plus =>
                "a line of the saga is not shown, so it has no paragraph to join";
                "remove the `+`"
            );
        }
        Ok(StatementKind::Say {
            prose: self.prose_of(line)?,
            delivery: delivery.into(),
        })
    }

    pub(super) fn response(
        &mut self,
        parts: Pairs<Rule>,
        line: &ScannedLine,
        span: Span,
    ) -> Outcome<Piece> {
        let digits = parts.clone().find(|part| part.as_rule() == Rule::digits);
        let number = digits
            .map(|digits| digits.as_str().parse())
            .transpose()
            .map_err(|_| fault!(span => "this response's number is too large"))?;
        let label = self.prose_of(line)?;
        if label.parts.is_empty() {
            bail!(
                span =>
                "this response has no label";
                "write what the player reads after the colon"
            );
        }
        let mut head = ResponseHead::new(number, label, span);
        for part in parts {
            self.add_to_response(part, &mut head)?;
        }
        Ok(Piece::Response(head.into()))
    }

    fn add_to_response(&mut self, part: Pair<Rule>, head: &mut ResponseHead) -> Outcome {
        let span = self.span(&part);
        let response = &mut head.response;
        let is_twice = match part.as_rule() {
            Rule::tag => return self.add_tag(&part, &mut response.tags),
            Rule::k_once => std::mem::replace(&mut response.is_once, true),
            Rule::counter => {
                let name = self.name_among(&mut part.into_inner())?;
                response.counter.replace(name).is_some()
            }
            Rule::each if head.is_numbered => {
                bail!(
                    span =>
                    "`for` gives several responses, so they cannot have one number";
                    "leave out the numbers in this menu"
                )
            }
            Rule::each => {
                let mut parts = part.into_inner();
                let variable = self.name_among(&mut parts)?;
                let list = self.expression_among(&mut parts)?;
                response.each.replace((variable, list)).is_some()
            }
            _ => false,
        };
        if is_twice {
            bail!(span => "this response already has such a part"; "keep one");
        }
        Ok(())
    }

    fn add_tag(&mut self, tag: &Pair<Rule>, tags: &mut LineTags) -> Outcome {
        let word = Text::from(&tag.as_str()[1..]);
        let span = self.span(tag);
        if !LineTags::is_id(&word) {
            tags.others.push(word);
        } else if tags.id.replace((word, span)).is_some() {
            bail!(span => "this line already has an id"; "keep one `@line_…` tag");
        }
        Ok(())
    }
}

fn audience(word: &str) -> Audience {
    if word.eq_ignore_ascii_case("text") {
        Audience::Player
    } else if word.eq_ignore_ascii_case("saga") {
        Audience::Saga
    } else {
        Audience::Both
    }
}
