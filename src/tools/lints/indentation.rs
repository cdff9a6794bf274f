//! Indentation that promises a structure which the script does not have.
//!
//! Indentation means nothing to the language, so it is only evidence of what the writer meant. A
//! script that is not indented, or is indented all alike, gives no warning.

use super::Lints;
use crate::base::{Sources, Span, excerpt, fault};
use crate::syntax::ast::{self, ExprKind, Menu, Response, Statement, StatementKind};

/// The blanks that a line starts with.
#[derive(Clone, Copy)]
struct Indent<'s>(&'s str);

impl<'s> Indent<'s> {
    fn of(sources: &'s Sources, span: Span) -> Indent<'s> {
        let (_, line) = sources.line(span);
        let line = sources.text(span.file.span(line));
        Indent(&line[..line.len() - line.trim_start().len()])
    }

    /// One space more is as likely a stray key. Tabs are never weighed against spaces.
    fn is_deeper_than(self, other: Indent) -> bool {
        let more = self.0.strip_prefix(other.0);
        more.is_some_and(|more| !matches!(more, "" | " "))
    }

    fn is_at_most(self, other: Indent) -> bool {
        other.0.starts_with(self.0)
    }
}

impl<'g> Lints<'g> {
    pub(super) fn indentation(&mut self, file: &ast::File) {
        self.lone_conditions(file);
        for script in file.headerless.iter().chain(&file.scripts) {
            for statement in &script.body {
                statement.walk(&mut |inner| {
                    if let StatementKind::Menu(menu) = &inner.kind {
                        self.lines_at_the_margin(file, menu);
                        self.indented_responses(file, menu);
                    }
                });
            }
        }
    }

    fn indent(&self, span: Span) -> Indent<'g> {
        Indent::of(&self.program.sources, span)
    }

    /// That of its first guard, which may have run on over several lines.
    fn margin(&self, file: &ast::File, response: &Response) -> Indent<'g> {
        self.indent(file.layout.line_at(response.span).unwrap_or(response.span))
    }

    fn has_braces(&self, file: &ast::File, response: &Response) -> bool {
        let next = file.layout.piece_after(response.label.span);
        next.is_some_and(|piece| self.program.sources.text(piece).starts_with('{'))
    }

    fn lines_at_the_margin(&mut self, file: &ast::File, menu: &Menu) {
        let Some((last, others)) = menu.responses.split_last() else {
            return;
        };
        for response in others {
            self.line_at_the_margin(file, response, false);
        }
        // Then no other response would have come to the line anyway.
        let is_always_shown = last.guard.is_none() && !last.is_once && last.each.is_none();
        if !others.is_empty() && others.iter().all(leaves) && is_always_shown {
            return;
        }
        // If every other body is indented, however little, the last one would be too.
        let mut are_indented = false;
        for other in others {
            let Some(first) = other.body.first() else {
                continue;
            };
            let is_flush = self.indent(first.span).is_at_most(self.margin(file, other));
            are_indented = !is_flush && !self.has_braces(file, other);
            if !are_indented {
                break;
            }
        }
        self.line_at_the_margin(file, last, are_indented);
    }

    fn is_indented(&self, file: &ast::File, response: &Response) -> bool {
        let margin = self.margin(file, response);
        let first = response.body.first();
        first.is_some_and(|first| self.indent(first.span).is_deeper_than(margin))
    }

    fn line_at_the_margin(&mut self, file: &ast::File, response: &Response, should_indent: bool) {
        if self.has_braces(file, response) || !(should_indent || self.is_indented(file, response)) {
            return;
        }
        let margin = self.margin(file, response);
        let is_at_margin = |line: &&Statement| self.indent(line.span).is_at_most(margin);
        let Some(stray) = response.body.iter().rev().take_while(is_at_margin).last() else {
            return;
        };
        // Braces after `needs` are the body.
        if matches!(stray.kind, StatementKind::Block(_)) {
            return;
        }
        let label = excerpt(self.program.sources.text(response.label.span));
        let swallowed = fault!(
            stray.span =>
            "this line belongs to the response \"{label}\", so it runs only if that is chosen";
            "to run it after any response, put `afterwards:` above it; otherwise indent it"
        );
        self.warn("misleading-indent", swallowed);
    }

    fn indented_responses(&mut self, file: &ast::File, menu: &Menu) {
        let Some(mut outer) = menu.responses.first() else {
            return;
        };
        let mut is_inside = false;
        for response in &menu.responses[1..] {
            if !self.stands_under(file, response, outer) {
                outer = response;
                is_inside = false;
                continue;
            }
            if !is_inside && !self.has_braces(file, outer) {
                let joined = fault!(
                    response.span =>
                    "this response is indented, but it joins the menu above and starts no new one";
                    "for a menu inside a response, put that response's body between `{{` and `}}`"
                );
                self.warn("misleading-indent", joined);
            }
            is_inside = true;
        }
    }

    fn stands_under(&self, file: &ast::File, response: &Response, outer: &Response) -> bool {
        let sources = &self.program.sources;
        let column = |span: Span| {
            let (_, line) = sources.line(span);
            let before = span.file.span(line.start..span.start as usize);
            sources.text(before).chars().count()
        };
        // A writer may line the word `Response` up behind the guards.
        self.margin(file, response)
            .is_deeper_than(self.margin(file, outer))
            && column(response.span) != column(outer.span)
    }

    fn lone_conditions(&mut self, file: &ast::File) {
        let scripts = file.scripts.iter();
        let indented = scripts
            .filter(|script| self.is_all_indented(script))
            .count();
        for script in &file.scripts {
            // Some writers indent everything under a header.
            if indented > 1 && self.is_all_indented(script) {
                continue;
            }
            let Some(condition) = self.condition_above_indent(file, script) else {
                continue;
            };
            let typed = excerpt(self.program.sources.text(condition));
            let staged = fault!(
                condition =>
                "this is the condition of the whole script, and does not guard the line below";
                "for a guard, put the statement on this line, as in `[{typed}] text: …`, or in \
                 braces; otherwise do not indent it"
            );
            self.warn("misleading-indent", staged);
        }
    }

    /// Responses do not count, since they may stand out from an indented body.
    fn is_all_indented(&self, script: &ast::Script) -> bool {
        let margin = self.indent(script.span);
        let lines = script.body.iter();
        let mut lines = lines
            .filter(|line| !matches!(line.kind, StatementKind::Menu(_)))
            .peekable();
        lines.peek().is_some() && lines.all(|line| self.indent(line.span).is_deeper_than(margin))
    }

    /// A script's condition, if it is alone on its line and the next line is indented under it.
    fn condition_above_indent(&self, file: &ast::File, script: &ast::Script) -> Option<Span> {
        let sources = &self.program.sources;
        let condition = script.staging.condition.as_ref()?;
        let staging = file.layout.piece_at(condition.span)?;
        let typed = sources.text(staging).trim();
        let next = file.layout.piece_after(staging)?;
        let first = script.body.first()?.span;
        let is_slip = typed.starts_with('[')
            && typed.ends_with(']')
            && !matches!(condition.kind, ExprKind::Literal(_))
            && sources.line(next).0 == sources.line(first).0
            && self.indent(first).is_deeper_than(self.indent(staging));
        is_slip.then_some(condition.span)
    }
}

/// Whether a response never comes to the end of its menu.
fn leaves(response: &Response) -> bool {
    let last = response.body.last().map(|last| &last.kind);
    matches!(
        last,
        Some(StatementKind::Goto(_) | StatementKind::Return(_))
    )
}
