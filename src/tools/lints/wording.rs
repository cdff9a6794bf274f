//! Code that has strayed into prose, where the player would read it as typed.

use super::Lints;
use super::survey::Holder;
use crate::base::{excerpt, fault};
use crate::compile::{Op, Prose};
use crate::syntax::ast::Part;

impl Lints<'_> {
    pub(super) fn code_in_prose(&mut self) {
        for instruction in self.program.scripts.iter().flat_map(|script| &script.code) {
            match &instruction.op {
                Op::Say(prose, _) => self.braced_names(prose),
                Op::Menu(menu) => {
                    for response in &menu.responses {
                        self.label(&response.label);
                    }
                }
                _ => {}
            }
        }
    }

    fn label(&mut self, label: &Prose) {
        self.braced_names(label);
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

    fn braced_names(&mut self, prose: &Prose) {
        let plain = prose.parts.iter().filter_map(|part| {
            if let Part::Plain(text) = part {
                Some(text)
            } else {
                None
            }
        });
        let mut braced = plain
            .flat_map(|text| text.split('{').skip(1))
            .filter_map(|rest| Some(rest.split_once('}')?.0));
        if let Some(name) = braced.find(|name| self.is_held(name)) {
            let shown = fault!(
                prose.span =>
                "`{{{name}}}` is plain text, so the player would read it as typed";
                "for its value, write <{name}>"
            );
            self.warn("code-in-prose", shown);
        }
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
