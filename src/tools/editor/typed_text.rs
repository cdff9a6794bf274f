//! A TOML file as its writer typed it.
//!
//! Spans are in the straightened text, where `süd = 07` has become `"süd" = 7`. An editor has only
//! what was typed.

use unicode_ident::is_xid_continue;

use crate::base::toml_input::{Replacement, replacements};
use crate::base::{Limit, Limits, Sources};
use crate::engine::{File, Role};

pub(super) struct TypedText {
    /// Its lines end in LF, and it has no byte-order mark.
    pub text: String,
    replacements: Vec<Replacement>,
}

impl TypedText {
    /// `None` if straightening moves nothing in the file.
    pub fn of(file: &File, limits: &Limits) -> Option<TypedText> {
        if !matches!(file.role(), Some(Role::World | Role::Settings)) {
            return None;
        }
        let mut text = String::new();
        // A file that is damaged still has places, and loading reports the damage.
        let _ =
            Sources::default().decode("", &file.bytes, (limits, Limit::WorldBytes), |decoded| {
                text = decoded;
                String::new()
            });
        let replacements = replacements(&text);
        (!replacements.is_empty()).then_some(TypedText { text, replacements })
    }

    pub fn typed_offset(&self, plain: usize) -> usize {
        let passed = self
            .replacements
            .partition_point(|each| each.plain.end <= plain);
        match self.replacements[..passed].last() {
            Some(last) => last.typed.end + (plain - last.plain.end),
            None => plain,
        }
    }

    /// At either end of a key that was given quotes, it is inside them.
    pub fn plain_offset(&self, typed: usize) -> usize {
        let is_before_word = self.text[typed..].starts_with(is_xid_continue);
        let passed = self.replacements.partition_point(|each| {
            let is_closing_quote = each.typed == (typed..typed) && !is_before_word;
            each.typed.end <= typed && !is_closing_quote
        });
        match self.replacements[..passed].last() {
            Some(last) => last.plain.end + (typed - last.typed.end),
            None => typed,
        }
    }
}
