//! Parses each line alone into the pieces that scripts and blocks are made of.

mod declarations;
mod prose_lines;
mod statements;

use std::ops::Range;

use pest::iterators::{Pair, Pairs};

use super::ast::{
    Advice, Contest, Declaration, Delivery, Expr, Ident, Prose, Role, Staging, StatementKind,
    Variation,
};
use super::characters::{is_name, is_space, is_word_char, split_word};
use super::heads::keyword_with_colon;
use super::scan::{self, Expecting, ScannedLine};
use super::{Rule, SourceReader, mistakes};
use crate::base::{Duration, Outcome, ScriptKind, Span, Text, fault};
pub(super) use prose_lines::ResponseHead;

pub(super) struct Token {
    pub piece: Piece,
    pub span: Span,
    pub starts_line: bool,
}

pub(super) enum Piece {
    Header {
        kind: ScriptKind,
        name: Option<Ident>,
        parameters: Vec<Ident>,
    },
    Declaration(Box<Declaration>),
    Staging(Box<Staging>),
    Tags(Vec<Ident>),
    Weight(Expr),
    Priority(Expr),
    Rest(Duration),
    Caption(Prose<Expr>),
    Verbs(Vec<Text>),
    Role(Box<Role>),
    Open,
    Close,
    Condition(Expr),
    If(Expr),
    Else,
    Foreach(Ident, Expr),
    While(Expr),
    Varying(Variation),
    Label(Label),
    Contest(Box<Contest>),
    Response(Box<ResponseHead>),
    Afterwards,
    Needs(Expr, Prose<Expr>),
    Advice(Box<Advice<Expr>>),
    Statement(StatementKind),
    /// A line whose error has been reported. Its braces follow it.
    Faulty,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Label {
    Yes,
    No,
    Win,
    Lose,
}

impl SourceReader<'_> {
    pub(super) fn tokens(&mut self, mut start: usize, expecting: Expecting) -> Vec<Token> {
        let mut tokens = Vec::new();
        while start < self.text.len() && !self.faults.is_full() {
            let mut line = self.scan(start, expecting);
            let first = tokens.len();
            if let Err(fault) = self.line(&mut line, &mut tokens) {
                self.faults.push(fault);
                tokens.truncate(first);
                self.salvage(&line, &mut tokens);
            }
            if let Some(token) = tokens.get_mut(first) {
                token.starts_line = true;
            }
            let pieces = tokens[first..].iter().map(|token| token.span);
            self.layout.add(self.file, &line, pieces);
            start = line.next;
        }
        tokens
    }

    pub(super) fn scan(&self, start: usize, expecting: Expecting) -> ScannedLine {
        scan::line(self.file, self.text, start, self.limits, expecting)
    }

    pub(super) fn line(&mut self, line: &mut ScannedLine, tokens: &mut Vec<Token>) -> Outcome {
        if let Some(fault) = line.fault.take() {
            return Err(mistakes::stray_prose(self.file, self.text, line).unwrap_or(fault));
        }
        if let (Some(prose), Some(recommends)) = (line.prose.clone(), line.recommends.clone()) {
            // In `[poor] gold = 0  # see [2]` the last brackets are part of a comment.
            if self.text[prose.clone()].contains('#') {
                let mut as_code = self.scan(line.start, Expecting::NoAdvice);
                let first = tokens.len();
                if self.line(&mut as_code, tokens).is_ok()
                    && !matches!(
                        tokens.last().map(|last| &last.piece),
                        Some(Piece::Staging(_))
                    )
                {
                    // The layout records the reading that was taken.
                    as_code.next = line.next;
                    *line = as_code;
                    return Ok(());
                }
                tokens.truncate(first);
            }
            let span = self.file.span(line.start..recommends.end);
            let advice = self.parse(Rule::adviser, &line.code, line.start, |reader, who| {
                reader.advice(who, prose, recommends)
            })?;
            tokens.push(Token {
                piece: Piece::Advice(advice.into()),
                span,
                starts_line: false,
            });
            return Ok(());
        }
        if line.code.trim_start().is_empty() {
            return Ok(());
        }
        if let Some(token) = self.plain_line(line)? {
            tokens.push(token);
            return Ok(());
        }
        // Most other lines are assignments, which need not be tried against every keyword first.
        let is_assignment = split_word(line.code.trim_start())
            .1
            .trim_start()
            .trim_start_matches(['+', '-'])
            .starts_with('=');
        let rule = if is_assignment && !line.code.contains(['{', '}']) {
            Rule::lone_action
        } else {
            Rule::line
        };
        let parsed = self.parse(rule, &line.code, line.start, |reader, pairs| {
            for pair in pairs.filter(|pair| pair.as_rule() != Rule::EOI) {
                let mut span = reader.span(&pair);
                if matches!(pair.as_rule(), Rule::say | Rule::speech | Rule::label) {
                    span.end = line
                        .prose
                        .as_ref()
                        .map_or(span.end, |prose| prose.end as u32);
                }
                tokens.push(Token {
                    piece: reader.piece(pair, line)?,
                    span,
                    starts_line: false,
                });
            }
            Ok(())
        });
        parsed.map_err(|fault| mistakes::stray_prose(self.file, self.text, line).unwrap_or(fault))
    }

    /// A lone brace, or prose after `text:` or `Response N:`. Half of a story's lines are these,
    /// and the scanner has already found all that there is to them.
    fn plain_line(&mut self, line: &ScannedLine) -> Outcome<Option<Token>> {
        let code = line.code.trim_matches(' ');
        let start = line.start + line.code.len() - line.code.trim_start_matches(' ').len();
        let mut span = self.file.span(start..start + code.len());
        let number = code
            .strip_prefix("Response ")
            .and_then(|rest| rest.strip_suffix(':'))
            .filter(|digits| !digits.starts_with('+'));
        let piece = match (code, &line.prose) {
            ("{", _) => Piece::Open,
            ("}", _) => Piece::Close,
            ("text:", Some(prose)) => {
                span.end = prose.end as u32;
                Piece::Statement(StatementKind::Say {
                    prose: self.prose_of(line)?,
                    delivery: Delivery::plain().into(),
                })
            }
            (_, Some(prose))
                if !prose.is_empty()
                    && let Some(Ok(number)) = number.map(str::parse) =>
            {
                let head = ResponseHead::new(Some(number), self.prose_of(line)?, span);
                Piece::Response(head.into())
            }
            _ => return Ok(None),
        };
        Ok(Some(Token {
            piece,
            span,
            starts_line: false,
        }))
    }

    fn piece(&mut self, pair: Pair<Rule>, line: &ScannedLine) -> Outcome<Piece> {
        let rule = pair.as_rule();
        let span = self.span(&pair);
        let mut parts = pair.clone().into_inner();
        Ok(match rule {
            Rule::header => self.header(parts)?,
            Rule::var | Rule::define | Rule::renamed | Rule::retired => {
                Piece::Declaration(self.declaration(rule, parts)?.into())
            }
            Rule::staging => Piece::Staging(self.staging(parts)?.into()),
            Rule::tags => Piece::Tags(
                parts
                    .map(|tag| Ident {
                        name: self.names.intern(&tag.as_str()[1..]),
                        span: self.span(&tag),
                    })
                    .collect(),
            ),
            Rule::weight => Piece::Weight(self.expression_among(&mut parts)?),
            Rule::priority => Piece::Priority(self.expression_among(&mut parts)?),
            Rule::repeat => Piece::Rest(self.rest(parts)?),
            Rule::label => Piece::Caption(self.caption(line, span)?),
            Rule::verbs => Piece::Verbs(self.verbs(parts)?),
            Rule::cast => Piece::Role(self.role(parts)?.into()),
            Rule::open => Piece::Open,
            Rule::close => Piece::Close,
            Rule::condition => Piece::Condition(self.expression_among(&mut parts)?),
            Rule::if_head => Piece::If(self.condition_among(&mut parts)?),
            Rule::else_head => Piece::Else,
            Rule::foreach_head => Piece::Foreach(
                self.name_among(&mut parts)?,
                self.expression_among(&mut parts)?,
            ),
            Rule::while_head => Piece::While(self.condition_among(&mut parts)?),
            Rule::once_head => Piece::Varying(Variation::Once),
            Rule::in_turn_head => Piece::Varying(Variation::InTurn),
            Rule::one_of_head => Piece::Varying(Variation::OneOf),
            Rule::afterwards => Piece::Afterwards,
            Rule::say | Rule::speech => Piece::Statement(self.say(parts, line)?),
            Rule::outcome => Piece::Label(label(pair.as_str())),
            Rule::contest => Piece::Contest(self.contest(parts)?.into()),
            Rule::response => self.response(parts, line, span)?,
            Rule::needs => {
                let condition = self.condition_among(&mut parts)?;
                Piece::Needs(condition, self.string(&self.next(&mut parts)?)?)
            }
            // A word or a string alone on a line can only be staging.
            Rule::action if is_lone_word(&line.code) => {
                let target = self.next(&mut parts)?;
                Piece::Staging(self.staging(target.into_inner())?.into())
            }
            _ => Piece::Statement(self.statement(pair)?),
        })
    }

    fn prose_of(&mut self, line: &ScannedLine) -> Outcome<Prose<Expr>> {
        mistakes::brace_in_prose(self.file, self.text, line)
            .map_or(Ok(()), |(fault, _)| Err(fault))?;
        self.prose(line.prose.clone().unwrap_or_default())
    }

    fn name_among(&mut self, parts: &mut Pairs<Rule>) -> Outcome<Ident> {
        let name = self.find(parts, Rule::name)?;
        Ok(self.ident(&name))
    }

    fn advice(
        &mut self,
        who: Pairs<Rule>,
        prose: Range<usize>,
        brackets: Range<usize>,
    ) -> Outcome<Advice<Expr>> {
        let has_priority = who.clone().any(|pair| pair.as_rule() == Rule::k_priority);
        let who = who
            .filter(|pair| pair.as_rule() == Rule::expression)
            .map(|pair| self.expression(pair))
            .next()
            .transpose()?;
        let numbers = &self.text[brackets.start + 1..brackets.end - 1];
        let span = self.file.span(brackets);
        let recommends = if numbers.contains(',') {
            let whole = numbers
                .split(|c| c == ',' || is_space(c))
                .filter(|number| !number.is_empty())
                .map(str::parse);
            whole
                .collect::<Result<_, _>>()
                .map_err(|_| fault!(span => "a response's number here is too large"))?
        } else {
            numbers
                .chars()
                .filter_map(|digit| digit.to_digit(10))
                .collect()
        };
        Ok(Advice {
            who,
            has_priority,
            prose: self.prose(prose)?,
            recommends,
            span,
        })
    }

    /// Keeps what the lines after a faulty one depend on: its braces, and that it began a script.
    fn salvage(&mut self, line: &ScannedLine, tokens: &mut Vec<Token>) {
        let span = self.file.span(line.start..line.start + line.code.len());
        let code = line.code.trim_start();
        let leading_names = code
            .split(|c| !is_word_char(c))
            .filter(|word| is_name(word))
            .take(2);
        self.doubtful
            .extend(leading_names.map(|word| self.names.intern(word)));
        let header = keyword_with_colon(code).and_then(|(word, _)| declarations::script_kind(word));
        let stand_in = header.map(|kind| Piece::Header {
            kind,
            name: None,
            parameters: Vec::new(),
        });
        let stray_brace =
            mistakes::brace_in_prose(self.file, self.text, line).map(|(_, brace)| brace);
        let braces = code.chars().chain(stray_brace).filter_map(|c| match c {
            '{' => Some(Piece::Open),
            '}' => Some(Piece::Close),
            _ => None,
        });
        let mut pieces: Vec<Piece> = braces.collect();
        let leading_closes = usize::from(code.starts_with('}'));
        pieces.insert(leading_closes, stand_in.unwrap_or(Piece::Faulty));
        tokens.extend(pieces.into_iter().map(|piece| Token {
            piece,
            span,
            starts_line: false,
        }));
    }
}

fn label(text: &str) -> Label {
    match text.chars().next().map(|first| first.to_ascii_lowercase()) {
        Some('y') => Label::Yes,
        Some('n') => Label::No,
        Some('w') => Label::Win,
        _ => Label::Lose,
    }
}

fn is_lone_word(code: &str) -> bool {
    let code = code.trim();
    is_name(code) || (code.starts_with('"') && code.chars().all(|c| c == '"' || c == '_'))
}
