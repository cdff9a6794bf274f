//! What the tools can ask of a game about where its parts came from.
#![cfg(feature = "tools")]

use std::sync::OnceLock;

use super::Game;
use crate::base::{FileId, Signature, same_name};
use crate::save::{Places, WorldFile};
use crate::systems::{BASE_CATALOGUE, builtin_groups};

pub(super) struct Origins {
    world_files: Vec<WorldFile>,
    loose_scripts: Vec<FileId>,
    /// Read when first asked for, so that playing never pays for them.
    places: OnceLock<Places>,
}

impl Origins {
    pub fn new(world_files: Vec<WorldFile>, loose_scripts: Vec<FileId>) -> Origins {
        Origins {
            world_files,
            loose_scripts,
            places: OnceLock::new(),
        }
    }
}

impl Game {
    pub(crate) fn is_base(&self, file: FileId) -> bool {
        is_base_path(self.program().sources.path(file))
    }

    pub(crate) fn has_world_files(&self) -> bool {
        !self.0.origins.world_files.is_empty()
    }

    /// The files that were named by themselves, and not found in a folder.
    pub(crate) fn loose_scripts(&self) -> &[FileId] {
        &self.0.origins.loose_scripts
    }

    pub(crate) fn places(&self) -> &Places {
        self.0
            .origins
            .places
            .get_or_init(|| Places::read(&self.program().sources, &self.0.origins.world_files))
    }
}

pub(crate) fn is_base_path(path: &str) -> bool {
    BASE_CATALOGUE.iter().any(|(base, _)| *base == path)
}

pub(crate) fn builtin_signatures() -> impl Iterator<Item = &'static Signature> {
    builtin_groups()
        .flat_map(|group| group.builtins)
        .map(|builtin| &builtin.signature)
}

pub(crate) fn builtin_called(name: &str) -> Option<&'static Signature> {
    builtin_signatures().find(|builtin| same_name(builtin.name, name))
}
