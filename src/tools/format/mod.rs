//! `thorp fmt`: lays a script or a catalogue out, so that its indentation shows what will happen.
//!
//! Only blanks change. The file's lexemes are dealt into `lines`, each line gets its depth from
//! `nesting`, and `printing` writes them with their `spacing`. The result is read again, and is
//! refused unless it has the same lexemes in the same statements.

mod lines;
mod nesting;
mod printing;
mod spacing;
#[cfg(test)]
mod tests;

use super::saved_text::saved_like;
use crate::base::{Cause, Error, Faults, FileId, Limit, Limits, Names, Sources, fault};
use crate::engine::{File, Role};
use crate::syntax::{CatalogueEntry, DEFINITION_WORDS, Lexeme, SourceReader};

const SCRIPT_INDENT: usize = 4;
const CATALOGUE_INDENT: usize = 2;

/// A file without errors.
struct Reading {
    sources: Sources,
    file: FileId,
    lexemes: Vec<Lexeme>,
}

/// The new content of an `.osl` or `.dat` file. It needs no other file of its game.
pub(crate) fn format(file: &File, limits: &Limits) -> Result<Vec<u8>, Error> {
    let before = Reading::of(file, &file.bytes, limits)?;
    let step = match file.role() {
        Some(Role::Catalogue) => CATALOGUE_INDENT,
        _ => SCRIPT_INDENT,
    };
    let mut lines = lines::deal(before.text(), &before.lexemes);
    nesting::set_depths(&mut lines);
    let text = printing::print(before.text(), &lines, step);
    if text == before.text() {
        return Ok(file.bytes.clone());
    }
    let bytes = saved_like(&file.bytes, &text);
    let fault = match Reading::of(file, &bytes, limits) {
        Ok(after) => match before.first_difference(&after) {
            None => return Ok(bytes),
            Some(lexeme) => fault!(
                before.file.span(lexeme.range.clone()) =>
                "this would be read in another way if it were laid out";
                "put each statement and each brace here on a line of its own"
            ),
        },
        Err(error) => {
            let first = error.diagnostics.first();
            let cause = first.map_or("", |first| &first.text);
            fault!(
                "{} would have an error if it were laid out: {cause}",
                file.full_path()
            )
        }
    };
    Err(fault.into_error(&before.sources))
}

impl Reading {
    fn of(original: &File, bytes: &[u8], limits: &Limits) -> Result<Reading, Error> {
        let mut sources = Sources::default();
        let path = original.full_path();
        let file = sources
            .decode(&path, bytes, (limits, Limit::SourceBytes), |text| text)
            .map_err(|fault| fault.because(Cause::Syntax).into_error(&sources))?;
        let is_catalogue = original.role() == Some(Role::Catalogue);
        let mut names = Names::default();
        let mut faults = Faults::default();

        let reader = SourceReader::new(&sources, file, &mut names, limits, &mut faults);
        if is_catalogue {
            let entries = reader.catalogue_file();
            refuse_other_data(&entries, &mut faults);
        } else {
            reader.script_file();
        }
        faults.blame(Cause::Syntax);
        faults.finish(&sources)?;

        let mut warnings = Faults::default();
        let reader = SourceReader::new(&sources, file, &mut names, limits, &mut warnings);
        let lexemes = match is_catalogue {
            true => reader.catalogue_lexemes(),
            false => reader.script_lexemes(),
        };
        Ok(Reading {
            lexemes: lexemes.map_err(|fault| fault.into_error(&sources))?,
            sources,
            file,
        })
    }

    fn text(&self) -> &str {
        self.sources.file(self.file)
    }

    fn first_difference(&self, other: &Reading) -> Option<&Lexeme> {
        for (own, theirs) in self.lexemes.iter().zip(&other.lexemes) {
            let is_same = own.is_read_as(theirs)
                && self.text()[own.range.clone()] == other.text()[theirs.range.clone()];
            if !is_same {
                return Some(own);
            }
        }
        let has_as_many = self.lexemes.len() == other.lexemes.len();
        self.lexemes.last().filter(|_| !has_as_many)
    }
}

/// Another program's `.dat` file may parse, as rows of numbers do, and must not be rewritten.
fn refuse_other_data(entries: &[CatalogueEntry], faults: &mut Faults) {
    let is_definition = |entry: &&CatalogueEntry| {
        entry.block.is_some() && DEFINITION_WORDS.contains(&entry.word.folded())
    };
    let stray = entries.iter().find(|entry| !is_definition(entry));
    if let Some(stray) = stray.filter(|_| !faults.has_errors()) {
        faults.push(fault!(
            stray.span =>
            "this is not a definition, such as `item_type \"sword\" {{ … }}`";
            "if the file is no part of the game, list it under `ignore` in thorp.toml"
        ));
    }
}
