//! The files in a game's folder that are no part of it. Those under `ignore` are left out, and the
//! error for any other program's `.dat` file says how to list it there.

use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::{File, Game, Role};
use crate::base::{Faults, FileId, Outcome, Sources, same_name};
use crate::syntax::DEFINITION_WORDS;

/// A `thorp.toml` speaks only for its own folder.
pub(super) fn without_ignored(files: impl IntoIterator<Item = File>) -> Vec<File> {
    let mut files: Vec<File> = files.into_iter().collect();
    let all_settings: Vec<File> = files
        .iter()
        .filter(|file| file.role() == Some(Role::Settings))
        .cloned()
        .collect();
    for settings in all_settings {
        let ignored = Game::ignored_by(&settings);
        files.retain(|file| file.folder != settings.folder || !ignored.covers(&file.path));
    }
    files
}

/// The `.dat` files that were found in a folder, and which nobody has vouched for by naming them.
#[derive(Default)]
pub(super) struct Suspects(Vec<Suspect>);

struct Suspect {
    id: FileId,
    /// Within its folder.
    path: String,
}

impl Suspects {
    pub fn note(&mut self, file: &File, decoded: &Outcome<FileId>) {
        let id = match decoded {
            Ok(id) => Some(*id),
            Err(fault) => fault.span().map(|span| span.file),
        };
        if let Some(id) = id
            && file.role() == Some(Role::Catalogue)
            && !file.folder.is_empty()
        {
            self.0.push(Suspect {
                id,
                path: file.path.clone(),
            });
        }
    }

    /// Leaves one error for each file that is nothing like a catalogue, with a hint at `ignore`.
    pub fn point_out(self, sources: &Sources, faults: &mut Faults) {
        for Suspect { id, path } in self.0 {
            let errors = faults.iter().filter(|fault| fault.code().is_none());
            let own = errors.filter(|fault| fault.span().is_some_and(|span| span.file == id));
            let Some(first) = own.min_by_key(|fault| fault.span()).cloned() else {
                continue;
            };
            if sources.file(id).lines().any(starts_definition) {
                continue;
            }
            let quoted = TomlStringBuilder::new(&path).as_basic().to_toml_value();
            let hint = format!(
                "if this file is no part of the game, put ignore = [{quoted}] at the top of \
                 thorp.toml"
            );
            faults.forget(|span| span.file == id);
            faults.push(first.or_hint(&hint));
        }
    }
}

fn starts_definition(line: &str) -> bool {
    let word = line
        .trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap_or_default();
    DEFINITION_WORDS.iter().any(|known| same_name(known, word))
}
