//! Pictures, sounds and speakers whose words are taken for something other than was meant.

use super::Lints;
use super::survey::Holder;
use crate::base::{Name, ScriptKind, Span, excerpt, fault, with_stack};
use crate::compile::{Expr, Key, Node, Op, Symbol};
use crate::syntax::ast;

const MEDIA_EXTENSIONS: [&str; 17] = [
    "aac", "aiff", "flac", "m4a", "mid", "midi", "mp3", "ogg", "opus", "wav", "avif", "bmp", "gif",
    "jpeg", "jpg", "png", "webp",
];

impl Lints<'_> {
    /// A lone word under a header is a picture, even if it is the name of a code script.
    pub(super) fn calls_as_pictures(&mut self, file: &ast::File) {
        for script in &file.scripts {
            let (Some(picture), Some(header)) = (&script.staging.picture, script.name) else {
                continue;
            };
            let name = self.program.names.find_text(picture);
            let symbol = name.and_then(|name| self.program.symbols.get(name));
            if !matches!(
                symbol,
                Some(Symbol::Script {
                    kind: ScriptKind::Code,
                    ..
                })
            ) {
                continue;
            }
            let mut reached = header.span;
            while let Some(piece) = file.layout.piece_after(reached)
                && script.span.holds(piece)
            {
                if self.program.sources.text(piece).trim() == &**picture {
                    let picture = excerpt(picture);
                    let unrun = fault!(
                        piece =>
                        "this line names a picture, so the code script `{picture}` is not run";
                        "to run it, write `{picture}()`; for a picture, write \"{picture}\""
                    );
                    self.warn("call-as-picture", unrun);
                    break;
                }
                reached = piece;
            }
        }
    }

    pub(super) fn unquoted_cues(&mut self) {
        let program = self.program;
        let survey = self.survey;
        let set = survey.stores.keys().chain(&survey.given);
        let variables = self.dictionary(set.filter_map(|holder| holder.variable()));
        for instruction in program.scripts.iter().flat_map(|script| &script.code) {
            let Op::Cue(_, value) = &instruction.op else {
                continue;
            };
            let typed = program.sources.text(value.span);
            let is_text = match value.node {
                // A slip for a variable is left to `never-set`, which names that one.
                Node::Global(name) => {
                    !self.may_be_variable(name) && variables.near(&typed.into()).is_none()
                }
                _ => self.is_file_name(typed),
            };
            if !is_text || self.is_silenced(value.span, "never-set") {
                continue;
            }
            let typed = excerpt(typed);
            let unquoted = fault!(
                value.span =>
                "`{typed}` has no quotes, so it is read as a variable, which nothing sets";
                "write \"{typed}\""
            );
            self.warn("missing-quotes", unquoted);
            note_names(value, &mut |span| _ = self.unquoted.insert(span));
        }
    }

    /// A game with no starting world is given its entities by --world.
    fn may_be_variable(&self, name: Name) -> bool {
        let may_be_entity = self.survey.owners.contains(&name) || name == Name::PLAYER;
        self.survey.is_set(Holder::Variable(name)) || may_be_entity
    }

    fn is_file_name(&self, typed: &str) -> bool {
        let Some((stem, extension)) = typed.rsplit_once('.') else {
            return false;
        };
        let property = self.world.names().find(extension);
        MEDIA_EXTENSIONS.contains(&extension.to_ascii_lowercase().as_str())
            && !stem.is_empty()
            && !stem.contains([' ', '(', '"', '“'])
            && !property.is_some_and(|name| self.survey.is_set(Holder::Property(name)))
    }
}

/// Visits each place where an expression may read a variable or a property.
fn note_names(expr: &Expr, note: &mut dyn FnMut(Span)) {
    note(expr.span);
    if let Node::Path(_, keys) = &expr.node {
        for key in keys {
            if let Key::Named(key) = key {
                note(key.span);
            }
        }
    }
    with_stack(|| expr.for_each_child(&mut |child| note_names(child, note)));
}
