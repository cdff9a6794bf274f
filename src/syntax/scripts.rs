//! Divides a file into its scripts and declarations.

use super::ast::{File, Ident, Offer, Script, Staging};
use super::blocks::Assembler;
use super::pieces::{Label, Piece, Token};
use crate::base::{Faults, Limits, ScriptKind, Span, fault};

pub(super) fn assemble(tokens: Vec<Token>, limits: &Limits, faults: &mut Faults) -> File {
    let mut assembler = Assembler::new(tokens, limits, faults);
    let mut file = File::default();
    let mut is_before_headers = true;
    while let Some(span) = assembler.tokens.front().map(|token| token.span) {
        match assembler
            .take_if(|next| matches!(next, Piece::Header { .. } | Piece::Declaration(_)))
            .map(|token| token.piece)
        {
            Some(Piece::Declaration(declaration)) => file.declarations.push(*declaration),
            Some(Piece::Header {
                kind,
                name,
                parameters,
            }) => {
                assembler.end_script();
                is_before_headers = false;
                let mut script = empty_script(kind, name, parameters, span);
                assembler.preamble(&mut script);
                assembler.script_body(&mut script);
                assembler.end_script();
                file.scripts.push(script);
            }
            _ if is_before_headers => {
                assembler.script_body(
                    file.headerless.get_or_insert_with(|| {
                        empty_script(ScriptKind::Code, None, Vec::new(), span)
                    }),
                );
            }
            _ => assembler.stray_statements(span),
        }
    }
    assembler.end_script();
    file
}

fn empty_script(
    kind: ScriptKind,
    name: Option<Ident>,
    parameters: Vec<Ident>,
    span: Span,
) -> Script {
    Script {
        kind,
        name,
        parameters,
        staging: Staging::default(),
        tags: Vec::new(),
        weight: None,
        priority: None,
        rest: None,
        offer: Offer::default(),
        roles: Vec::new(),
        body: Vec::new(),
        span,
    }
}

impl Assembler<'_> {
    /// Takes the lines between a header and the first statement.
    fn preamble(&mut self, script: &mut Script) {
        let mut is_staged = false;
        while self.is_at_preamble(script.kind, is_staged) {
            let Some(Token { piece, span, .. }) = self.take() else {
                break;
            };
            let staging = match piece {
                Piece::Staging(staging) => *staging,
                Piece::Condition(condition) => Staging {
                    condition: Some(condition),
                    ..Staging::default()
                },
                other => {
                    self.add_to_preamble(other, span, script);
                    continue;
                }
            };
            if staging.may_repeat {
                self.warn_if_never_drawn(script, span);
            }
            if script.kind == ScriptKind::Code && staging.picture.is_some() {
                self.faults.push(
                    fault!(span => "this is not a statement, and a code script has no picture";
                    "a call needs its parentheses, as in `Name()`; prose starts with `text:`"),
                );
            } else if std::mem::replace(&mut is_staged, true) {
                self.faults.push(fault!(
                    span =>
                    "this script already has a staging line";
                    "join them into one, as in `picture, left, [a AND b], mayRepeat`; prose \
                     starts with `text:`"
                ));
            }
            script.staging = staging;
        }
    }

    fn is_at_preamble(&self, kind: ScriptKind, is_staged: bool) -> bool {
        match self.peek(0) {
            Some(Piece::Staging(_) | Piece::Tags(_) | Piece::Weight(_) | Piece::Role(_)) => true,
            Some(Piece::Priority(_) | Piece::Rest(_) | Piece::Caption(_) | Piece::Verbs(_)) => true,
            Some(Piece::Needs(..)) => kind == ScriptKind::Action,
            Some(Piece::Faulty) => self.tokens.get(1).is_none_or(|next| next.starts_line),
            Some(Piece::Condition(_)) => self.tokens.get(1).is_none_or(|next| {
                let governs_next = matches!(
                    next.piece,
                    Piece::Open | Piece::Label(Label::Yes | Label::No)
                );
                next.starts_line
                    && !governs_next
                    && !(is_staged && matches!(next.piece, Piece::Statement(_)))
            }),
            _ => false,
        }
    }

    fn add_to_preamble(&mut self, piece: Piece, span: Span, script: &mut Script) {
        if matches!(
            piece,
            Piece::Weight(_) | Piece::Priority(_) | Piece::Rest(_)
        ) {
            self.warn_if_never_drawn(script, span);
        }
        let is_action = script.kind == ScriptKind::Action;
        let mut twice = None;
        match piece {
            Piece::Tags(tags) => script.tags.extend(tags),
            Piece::Role(role) => script.roles.push(*role),
            Piece::Weight(weight) => twice = script.weight.replace(weight).and(Some("a weight")),
            Piece::Priority(priority) => {
                twice = script.priority.replace(priority).and(Some("a priority"));
            }
            Piece::Rest(rest) => twice = script.rest.replace(rest).and(Some("a `repeat:` line")),
            Piece::Caption(label) if is_action || script.kind == ScriptKind::Status => {
                twice = script.offer.label.replace(label).and(Some("a label"));
            }
            Piece::Caption(_) => self.faults.push(fault!(
                span =>
                "only an action or a status page has a label";
                "for a place to `goto`, write `part: NAME`; prose starts with `text:`"
            )),
            Piece::Verbs(verbs) if is_action => script.offer.verbs.extend(verbs),
            Piece::Verbs(_) => self.faults.push(fault!(
                span =>
                "only an action has verbs";
                "for something that the player may do at will, write `action: NAME`"
            )),
            Piece::Needs(condition, reason) => script.offer.needs.push((condition, reason)),
            _ => self.has_faulty_line = true,
        }
        if let Some(what) = twice {
            self.faults
                .push(fault!(span => "this script already has {what}"; "keep one"));
        }
    }

    fn warn_if_never_drawn(&mut self, script: &Script, span: Span) {
        if script.kind.can_be_drawn() {
            return;
        }
        let idle = fault!(
            span =>
            "endings, actions and status pages are never drawn, so this has no effect";
            "remove it; to make an action wait, give it a condition or `needs`"
        );
        self.faults.push(idle.warning("never-drawn"));
    }

    fn script_body(&mut self, script: &mut Script) {
        self.statements(&mut script.body);
        while let Some(close) = self.take_if(|next| matches!(next, Piece::Close)) {
            self.faults.push(fault!(
                close.span =>
                "this `}}` closes nothing";
                "remove it, or add the `{{` that it belongs to"
            ));
            self.statements(&mut script.body);
        }
        script.span = script.span.to(self.reached);
    }

    fn end_script(&mut self) {
        self.report_advice_with_no_menu();
        self.has_faulty_line = false;
    }

    fn stray_statements(&mut self, span: Span) {
        if self.take_if(|next| matches!(next, Piece::Faulty)).is_none() {
            self.faults.push(fault!(
                span =>
                "this belongs to no script, because the declaration above it ended the last \
                 one";
                "move `var`, `define`, `renamed` and `retired` lines out from among a \
                 script's statements"
            ));
            self.script_body(&mut empty_script(ScriptKind::Code, None, Vec::new(), span));
        }
    }
}
