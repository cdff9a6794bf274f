//! Code that has strayed into prose, where the player would read it as typed.

use super::Lints;
use super::survey::Holder;
use crate::base::{excerpt, fault};
use crate::compile::{Op, Prose};
use crate::syntax::ast::Part;
use crate::syntax::is_name;

impl<'g> Lints<'g> {
    pub(super) fn code_in_prose(&mut self) {
        for prose in self.shown_prose() {
            self.braces(prose);
            self.arrow(prose);
        }
        for instruction in self.program.scripts.iter().flat_map(|script| &script.code) {
            if let Op::Menu(menu) = &instruction.op {
                for response in &menu.responses {
                    self.label(&response.label);
                }
                for advice in &menu.advice {
                    self.stray_priority(&advice.prose);
                }
            }
        }
    }

    /// Every line of the scripts that is written to be read.
    pub(super) fn shown_prose(&self) -> impl Iterator<Item = &'g Prose> + use<'g> {
        let code = self.program.scripts.iter().flat_map(|script| &script.code);
        let offers = self.program.scripts.iter().map(|script| &script.offer);
        let offered = offers.flat_map(|offer| {
            let reasons = offer.needs.iter().map(|(_, reason)| reason);
            offer.label.iter().chain(reasons)
        });
        code.flat_map(|instruction| prose_of(&instruction.op))
            .chain(offered)
    }

    fn label(&mut self, label: &Prose) {
        if let Some(Part::Plain(start)) = label.parts.first()
            && let Some((inside, _)) = start
                .strip_prefix('[')
                .and_then(|rest| rest.split_once(']'))
            && let Some((left, _)) = inside.split_once(['=', '>', '<', '≥', '≤', '≠'])
            && self.is_held(left.trim())
        {
            let shown = fault!(
                label.span =>
                "this condition is part of the label, so the player would read it";
                "put it first: `[{}] Response …`", excerpt(inside)
            );
            self.warn("code-in-prose", shown);
        }
    }

    fn stray_priority(&mut self, advice: &Prose) {
        let typed = self.program.sources.text(advice.span);
        let rest = typed.strip_prefix("Priority ").unwrap_or_default();
        if rest.starts_with(|first: char| first.is_uppercase() || "<\"“".contains(first)) {
            let shown = fault!(
                advice.span =>
                "`Priority` is part of the advice here, so the player would read it";
                "put it inside the first brackets, as in `[lore > 3 Priority]`"
            );
            self.warn("code-in-prose", shown);
        }
    }

    fn braces(&mut self, prose: &Prose) {
        let typed = self.program.sources.text(prose.span);
        let braced = typed.split('{').skip(1);
        for inside in braced.filter_map(|rest| Some(rest.split_once('}')?.0)) {
            if let Some(hint) = self.in_place_of_braces(inside.trim()) {
                let shown = fault!(
                    prose.span =>
                    "`{{{}}}` is plain text, so the player would read it as typed", excerpt(inside)
                );
                return self.warn("code-in-prose", shown.hint(hint));
            }
        }
    }

    /// What to write, if braces hold what ink or Yarn would take for code.
    fn in_place_of_braces(&self, inside: &str) -> Option<String> {
        let name = inside.trim_start_matches('$');
        if self.is_held(name) || (inside.starts_with('$') && is_name(name)) {
            return Some(format!("for its value, write <{}>", excerpt(name)));
        }
        let has_choices = inside.contains('|');
        if let Some((condition, choices)) = name.split_once(':')
            && (has_choices || self.is_held(condition.trim()))
        {
            let condition = excerpt(condition.trim());
            let choices = choices.trim().replace('|', "/");
            let choices = excerpt(&choices);
            return Some(if is_name(&condition) {
                format!("write <{condition}: {choices}>")
            } else {
                format!("write <({condition}): {choices}>")
            });
        }
        let choices = inside.trim_start_matches(['~', '&', '!']).replace('|', "/");
        has_choices.then(|| {
            format!(
                "for one at random, write <{}>; for one line after another, use `in turn {{ … }}`",
                excerpt(&choices)
            )
        })
    }

    /// `-> yard` at the end of a line, but not `wood -> planks`.
    fn arrow(&mut self, prose: &Prose) {
        let typed = self.program.sources.text(prose.span);
        let Some((before, target)) = typed.rsplit_once("->") else {
            return;
        };
        let before = before.trim_end();
        let target = target.trim();
        if !is_name(target) || before.contains("->") || before.ends_with('-') {
            return;
        }
        let is_script = self.program.script_with_key(target).is_some();
        let follows_sentence = before.is_empty()
            || before.ends_with(['.', '!', '?', '…', '"', '”', ']'])
            || (before.split(' ').count() > 2 && target.starts_with(char::is_lowercase));
        let is_end = matches!(target, "END" | "DONE");
        if !is_script && !follows_sentence && !is_end {
            return;
        }
        let target = excerpt(target);
        let shown = fault!(
            prose.span =>
            "`-> {target}` is plain text, so the player would read it and go nowhere"
        );
        let hint = if is_end {
            "write `return` on a line of its own".to_owned()
        } else {
            format!("write `goto {target}` on a line of its own, for a script or a `part:`")
        };
        self.warn("code-in-prose", shown.hint(hint));
    }

    /// Whether a text is a variable of the game, or a property of its subject.
    fn is_held(&self, typed: &str) -> bool {
        self.world
            .names()
            .find(typed.trim_start_matches('.'))
            .is_some_and(|name| {
                (!name.is_scratch() && self.survey.is_set(Holder::Variable(name)))
                    || self.subject_has(name)
            })
    }
}

/// What an operation shows to the player.
pub(super) fn prose_of(op: &Op) -> Vec<&Prose> {
    let mut lines = Vec::new();
    match op {
        Op::Say(prose, _) => lines.push(&**prose),
        Op::Menu(menu) => {
            for response in &menu.responses {
                lines.push(&response.label);
                lines.extend(response.needs.iter().map(|(_, reason)| reason));
            }
            lines.extend(menu.advice.iter().map(|advice| &advice.prose));
        }
        _ => {}
    }
    lines
}
