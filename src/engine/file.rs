//! A file of a game, as its host hands it over.

/// The name and content of one file. The engine reads no files itself.
#[derive(Clone, Debug)]
pub struct File {
    pub(super) folder: String,
    pub(super) path: String,
    pub(crate) bytes: Vec<u8>,
}

/// What a file is to a game, which its path decides.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Settings,
    Script,
    Catalogue,
    World,
}

impl File {
    /// `path` is the file's place within its game, with `/` between folders: `thorp.toml`,
    /// `world.toml`, `world/*.toml`, or any `.osl` or `.dat` file. A game passes over other files.
    pub fn new(path: impl Into<String>, content: impl Into<Vec<u8>>) -> File {
        File { folder: String::new(), path: path.into(), bytes: content.into() }
    }

    /// Names the folder that the file comes from. Each folder after a game's first is a mod.
    pub fn in_folder(self, folder: impl Into<String>) -> File {
        File { folder: folder.into(), ..self }
    }

    pub(crate) fn role(&self) -> Option<Role> {
        Role::of(&self.path)
    }

    /// What messages call it.
    pub(super) fn full_path(&self) -> String {
        match self.folder.as_str() {
            "" | "." | "./" => self.path.clone(),
            folder => format!("{}/{}", folder.trim_end_matches('/'), self.path),
        }
    }
}

impl Role {
    pub fn of(path: &str) -> Option<Role> {
        let path = path.to_lowercase();
        let is_in_world_folder = path.strip_prefix("world/").is_some_and(|name| !name.contains('/'));
        match path.rsplit_once('.')? {
            ("thorp", "toml") => Some(Role::Settings),
            (stem, "toml") if stem == "world" || is_in_world_folder => Some(Role::World),
            (_, "osl") => Some(Role::Script),
            (_, "dat") => Some(Role::Catalogue),
            _ => None,
        }
    }
}
