//! Habits from other formats, each reported once and in the designer's terms.

use super::{CatalogueEntry, Literal, LiteralKind};
use crate::base::{Fault, excerpt, fault};
use crate::syntax::SourceReader;

impl SourceReader<'_> {
    /// Joins an entry to the one before it, where it is really that one's name or value.
    pub(super) fn mended(
        &mut self,
        siblings: &mut Vec<CatalogueEntry>,
        entry: CatalogueEntry,
    ) -> CatalogueEntry {
        let lacks_value = |entry: &CatalogueEntry| {
            entry.literals.is_empty() && entry.block.is_none() && entry.code.is_none()
        };
        let Some(last) = siblings.last().filter(|last| lacks_value(last)) else {
            return entry;
        };
        if last.is_faulty {
            // The value after the sign of `WEIGHT = 3`.
            return CatalogueEntry {
                is_faulty: entry.is_faulty || entry.word.is_empty(),
                ..entry
            };
        }
        let is_unquoted = lacks_value(&entry)
            && entry.word.contains(char::is_lowercase)
            && !["any", "all", "not"].contains(&entry.word.folded())
            && !self.text[last.span.range().end..entry.span.range().start].contains('\n');
        let Some(mut owner) = siblings.pop_if(|_| is_unquoted) else {
            return entry;
        };
        let word = excerpt(&entry.word);
        self.faults.push(fault!(
            entry.span =>
            "`{word}` needs quotes around it";
            "write `{} \"{word}\"`", excerpt(&owner.word)
        ));
        owner.literals.push(Literal {
            kind: LiteralKind::Plain(entry.word.clone().into()),
            span: entry.span,
        });
        CatalogueEntry {
            extends: entry.extends,
            is_faulty: true,
            ..owner
        }
    }
}

pub(super) fn stray(found: &str) -> Fault {
    let hint = match found {
        "=" | ":" => {
            "a parameter is its name and then its values, with no sign between, as in `RANGE 5`"
        }
        ";" | "," => "entries need nothing between them",
        "(" | ")" => {
            "a condition stands in square brackets, and a list is its values one after another"
        }
        "'" | "’" | "‘" => "put a text in double quotes",
        "/" | "*" => "a comment starts with `#` or `//`",
        _ => "a value is a number, a \"text\" in quotes, `true` or `false`",
    };
    fault!("`{}` was not expected here", excerpt(found); "{hint}")
}
