//! Lays out a file as `thorp fmt` would.

use super::Analysis;
use crate::base::{FileId, Span};
use crate::engine::Role;
use crate::tools::format::format;

impl Analysis {
    /// The whole file, and what takes its place.
    ///
    /// `None` if the file has errors, is no script or catalogue, or is laid out already.
    pub fn formatted(&self, file: FileId) -> Option<(Span, String)> {
        let path = self.path(file)?;
        let typed = self.files.iter().find(|own| own.full_path() == path)?;
        if !matches!(typed.role(), Some(Role::Script | Role::Catalogue)) {
            return None;
        }
        let bytes = format(typed, &self.trees.settings.limits).ok()?;
        if bytes == typed.bytes {
            return None;
        }
        let whole = file.span(0..self.trees.sources.file(file).len());
        Some((whole, encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }
}
