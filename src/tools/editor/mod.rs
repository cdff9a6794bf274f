//! What an editor asks of a game whose files may be half typed. Its verdicts are those of loading
//! and of the lints.

mod catalogue_offers;
mod completion;
mod formatting;
mod hover;
mod lookup;
mod mentions;
mod outline;
mod positions;
mod regions;
mod rename;
mod typed_text;

use crate::base::{Diagnostic, FileId, Map, Set, Sources};
use crate::engine::{File, Game, Trees, is_base_path};
use mentions::Mention;
use typed_text::TypedText;

pub(crate) use mentions::Nature;
pub(crate) use outline::Heading;
pub(crate) use positions::Position;

/// A game as it stood at the last update.
#[derive(Default)]
pub(crate) struct Analysis {
    files: Vec<File>,
    trees: Trees,
    /// `None` while it has errors.
    game: Option<Game>,
    diagnostics: Vec<Diagnostic>,
    paths: Map<String, FileId>,
    /// Each file's, in written order.
    mentions: Map<FileId, Vec<Mention>>,
    /// The files whose places in the sources are not those that the editor sees.
    typed: Map<FileId, TypedText>,
}

impl Analysis {
    pub fn update(&mut self, files: Vec<File>) {
        let earlier = self.trees.sources.clone();
        let mut loaded = Game::load_with(files.clone(), &mut self.trees);
        self.find_mentions(&earlier);
        if self.mend_spellings() {
            loaded = Game::load_with(files.clone(), &mut self.trees);
        }
        self.typed.clear();
        for file in &files {
            if let Some(typed) = TypedText::of(file, &self.trees.settings.limits)
                && let Some(id) = self.file(&file.full_path())
            {
                self.typed.insert(id, typed);
            }
        }
        self.diagnostics = match &loaded {
            Ok(game) => super::lints::warnings_with(game, &self.trees),
            Err(error) => error.diagnostics.clone(),
        };
        self.files = files;
        self.game = loaded.ok();
    }

    /// What `thorp check` reports.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn file(&self, path: &str) -> Option<FileId> {
        self.paths.get(path).copied()
    }

    /// A file's path within its game. The base catalogue's have none.
    pub fn path(&self, file: FileId) -> Option<&str> {
        Some(self.trees.sources.path(file)).filter(|path| !is_base_path(path))
    }

    /// The path within its game of a PO file that a diagnostic names.
    pub fn translation_at(&self, full_path: &str) -> Option<&str> {
        let mut files = self.files.iter();
        let file = files.find(|file| file.full_path() == full_path)?;
        (file.role() == Some(crate::engine::Role::Locale)).then_some(&*file.path)
    }

    fn all_mentions(&self) -> impl Iterator<Item = &Mention> {
        self.mentions.values().flatten()
    }

    fn find_mentions(&mut self, earlier: &Sources) {
        let sources = &self.trees.sources;
        let mut kept = std::mem::take(&mut self.mentions);
        self.paths.clear();
        for file in sources.files() {
            let is_same = || {
                earlier.path(file) == sources.path(file) && earlier.file(file) == sources.file(file)
            };
            let found = kept
                .swap_remove(&file)
                .filter(|found| !found.is_empty() && is_same());
            self.mentions.insert(
                file,
                found.unwrap_or_else(|| mentions::find(&self.trees, file)),
            );
            self.paths.insert(sources.path(file).to_owned(), file);
        }
    }

    /// Messages spell a name as the game first does, but the kept names remember how it was first
    /// typed. Returns whether that differed for any.
    fn mend_spellings(&mut self) -> bool {
        let mut seen = Set::default();
        let mut has_changed = false;
        for mention in self.mentions.values().flatten() {
            if let Some(name) = mention
                .interned
                .filter(|&name| !name.is_known() && seen.insert(name))
            {
                has_changed |= **self.trees.names.text(name) != *mention.name;
                self.trees.names.respell(name, &mention.name);
            }
        }
        has_changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_to_a_large_game_parses_one_file_and_reports_what_a_fresh_load_does() {
        let game = |edited: &str| -> Vec<File> {
            let scene = |number| match number {
                800 => edited.to_owned(),
                _ => format!("scene: scene_{number}\n[gold > {number}]\ngold += 1\n"),
            };
            (0..1600)
                .map(|number| File::new(format!("{number}.osl"), scene(number)))
                .collect()
        };
        let mut analysis = Analysis::default();
        analysis.update(game("gold = SILVER\n"));
        for edited in ["gold = (\n", "gold = silver\n", "trigger scene_Gone\n"] {
            let before = analysis.trees.parse_count;
            let mut fresh = Analysis::default();
            analysis.update(game(edited));
            assert_eq!(analysis.trees.parse_count - before, 1);
            fresh.update(game(edited));
            assert_eq!(analysis.diagnostics().len(), 1);
            assert_eq!(analysis.diagnostics(), fresh.diagnostics());
        }
    }
}
