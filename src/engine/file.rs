//! A file of a game, as its host hands it over.

use std::borrow::Cow;
use std::sync::Arc;

use crate::base::Outcome;

/// The name and content of one file. The engine reads no files itself.
#[derive(Clone, Debug)]
pub struct File {
    pub(crate) folder: String,
    pub(crate) path: String,
    pub(crate) bytes: Vec<u8>,
    pub(super) deferred: Option<Deferred>,
}

/// Reads a picture when it is asked for. A game's folder may hold a great deal of art that no map
/// uses.
#[derive(Clone)]
pub(super) struct Deferred(pub Arc<dyn Fn() -> Outcome<Vec<u8>> + Send + Sync>);

/// What a file is to a game, which its path decides.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Settings,
    Script,
    Catalogue,
    World,
    Picture,
    Locale,
}

impl File {
    /// `path` is the file's place within its game's folder: `thorp.toml`, `world.toml`,
    /// `world/*.toml`, any `.osl` or `.dat` file, `locale/*.po`, or a map's `.png`. A game passes
    /// over other files, and those that the `ignore` of its `thorp.toml` lists.
    pub fn new(path: impl Into<String>, content: impl Into<Vec<u8>>) -> File {
        File {
            folder: String::new(),
            path: path.into().replace('\\', "/"),
            bytes: content.into(),
            deferred: None,
        }
    }

    #[cfg(feature = "tools")]
    pub(crate) fn deferred(
        path: &str,
        read: impl Fn() -> Outcome<Vec<u8>> + Send + Sync + 'static,
    ) -> File {
        File {
            deferred: Some(Deferred(Arc::new(read))),
            ..File::new(path, [])
        }
    }

    /// Names the folder that the file comes from. Each folder after a game's first is a mod.
    #[must_use]
    pub fn in_folder(self, folder: impl Into<String>) -> File {
        File {
            folder: folder.into(),
            ..self
        }
    }

    pub(crate) fn content(&self) -> Outcome<Cow<'_, [u8]>> {
        match &self.deferred {
            Some(read) => (read.0)().map(Cow::Owned),
            None => Ok(Cow::Borrowed(&self.bytes)),
        }
    }

    pub(crate) fn role(&self) -> Option<Role> {
        Role::of(&self.path)
    }

    /// What messages call it.
    pub(crate) fn full_path(&self) -> String {
        match self.folder.as_str() {
            "" | "." | "./" => self.path.clone(),
            folder => format!("{}/{}", folder.trim_end_matches('/'), self.path),
        }
    }
}

impl Role {
    pub fn of(path: &str) -> Option<Role> {
        let path = path.trim_start_matches("./").to_lowercase();
        let is_in_world_folder = path
            .strip_prefix("world/")
            .is_some_and(|name| !name.contains('/'));
        match path.rsplit_once('.')? {
            ("thorp", "toml") => Some(Role::Settings),
            (stem, "toml") if stem == "world" || is_in_world_folder => Some(Role::World),
            (_, "osl") => Some(Role::Script),
            (_, "png") => Some(Role::Picture),
            (stem, "po") if stem.rsplit('/').nth(1) == Some("locale") => Some(Role::Locale),
            (_, "dat") => Some(Role::Catalogue),
            _ => None,
        }
    }
}

impl std::fmt::Debug for Deferred {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Deferred")
    }
}
