//! The documents that an editor has open, and the games that they belong to.

use std::path::{Path, PathBuf};

use lsp_types::{Diagnostic, PublishDiagnosticsParams};
use url::Url;

use super::answers;
use super::params::Identity;
use super::project::{Home, Project, is_game_folder};
use crate::base::{Map, Set};
use crate::engine::Role;

#[derive(Default)]
pub(super) struct Workspace {
    folders: Vec<PathBuf>,
    /// By the URI that the editor gave.
    documents: Map<String, Document>,
    projects: Map<Home, Project>,
    /// The documents that have changed since the last check.
    edited: Set<String>,
    /// Whether any file may have changed.
    is_stale: bool,
    /// The diagnostics that the editor is showing, by URI.
    shown: Map<String, Vec<Diagnostic>>,
}

pub(super) struct Document {
    pub uri: String,
    pub text: String,
    /// Its path within its game.
    pub path: String,
    home: Home,
    version: Option<i32>,
    is_catalogue: bool,
}

impl Workspace {
    pub fn add_folder(&mut self, uri: &str) {
        self.folders.extend(path_of(uri));
        self.look_again();
    }

    pub fn remove_folder(&mut self, uri: &str) {
        self.folders
            .retain(|folder| Some(folder) != path_of(uri).as_ref());
        self.look_again();
    }

    pub fn set_text(&mut self, identity: Identity, text: &str) {
        let uri = identity.uri.as_str();
        let document = self
            .documents
            .entry(uri.to_owned())
            .or_insert_with(|| Document {
                uri: uri.to_owned(),
                text: String::new(),
                path: String::new(),
                home: Home::Alone(uri.to_owned()),
                version: None,
                is_catalogue: identity.language_id.as_deref() == Some("thorp-catalogue"),
            });
        document.text = text.to_owned();
        document.version = identity.version;
        self.edited.insert(uri.to_owned());
    }

    pub fn close(&mut self, uri: &str) {
        self.documents.shift_remove(uri);
        self.look_again();
    }

    pub fn look_again(&mut self) {
        self.is_stale = true;
    }

    /// The game of a file, which need not be open if another of the game's is, and the file's path
    /// in it.
    pub fn project_of(&self, uri: &str) -> Option<(&Project, String)> {
        let (home, path) = self.place(
            uri,
            self.documents
                .get(uri)
                .is_some_and(|document| document.is_catalogue),
        );
        Some((self.projects.get(&home)?, path))
    }

    /// Loads the games that have changed. Returns the diagnostics of each edited document, and any
    /// others that differ.
    pub fn check(&mut self) -> Vec<PublishDiagnosticsParams> {
        let edited = std::mem::take(&mut self.edited);
        let mut is_stale = std::mem::take(&mut self.is_stale);
        if edited.is_empty() && !is_stale {
            return Vec::new();
        }
        for position in 0..self.documents.len() {
            let (home, path) = self.place(
                &self.documents[position].uri,
                self.documents[position].is_catalogue,
            );
            let document = &mut self.documents[position];
            is_stale |= home != document.home && !document.path.is_empty();
            document.home = home;
            document.path = path;
        }
        let mut open = Map::<&Home, Vec<&Document>>::default();
        for document in self.documents.values() {
            open.entry(&document.home).or_default().push(document);
        }
        self.projects.retain(|home, _| open.contains_key(home));
        for (home, documents) in open {
            if is_stale
                || documents
                    .iter()
                    .any(|document| edited.contains(&document.uri))
            {
                self.projects
                    .entry(home.clone())
                    .or_insert_with(|| Project::new(home.clone()))
                    .load(&documents);
            }
        }
        self.changes(&edited)
    }

    fn changes(&mut self, edited: &Set<String>) -> Vec<PublishDiagnosticsParams> {
        let mut now = Map::<String, Vec<Diagnostic>>::default();
        for (uri, diagnostic) in self.projects.values().flat_map(answers::diagnostics) {
            now.entry(uri).or_default().push(diagnostic);
        }
        let differing = self
            .shown
            .keys()
            .chain(now.keys())
            .filter(|uri| self.shown.get(*uri) != now.get(*uri));
        // The edited ones come last, so whoever waits for those has all the others.
        let uris: Set<&String> = differing
            .filter(|uri| !edited.contains(*uri))
            .chain(edited)
            .collect();
        let changes = uris.into_iter().filter_map(|uri| {
            Some(PublishDiagnosticsParams {
                uri: Url::parse(uri).ok()?,
                diagnostics: now.get(uri).cloned().unwrap_or_default(),
                version: self
                    .documents
                    .get(uri)
                    .and_then(|document| document.version),
            })
        });
        let changes = changes.collect();
        self.shown = now;
        changes
    }

    fn place(&self, uri: &str, is_catalogue: bool) -> (Home, String) {
        let on_disk = path_of(uri);
        on_disk
            .as_deref()
            .and_then(|file| self.place_in_folder(file))
            .unwrap_or_else(|| {
                let name = on_disk
                    .as_deref()
                    .and_then(Path::file_name)
                    .map(|name| name.to_string_lossy().into_owned());
                let untitled = if is_catalogue {
                    "untitled.dat"
                } else {
                    "untitled.osl"
                };
                let is_known = |name: &String| Role::of(name).is_some() || name.ends_with(".toml");
                (
                    Home::Alone(uri.to_owned()),
                    name.filter(is_known).unwrap_or_else(|| untitled.to_owned()),
                )
            })
    }

    fn place_in_folder(&self, file: &Path) -> Option<(Home, String)> {
        let above = || file.ancestors().skip(1);
        let game = above().find(|folder| is_game_folder(folder));
        let folder = game
            .or_else(|| above().find(|folder| self.folders.iter().any(|known| known == folder)))?;
        let path = super::project::path_within(folder, file)?;
        let home = if game.is_some() {
            Home::Game
        } else {
            Home::Workspace
        };
        Some((home(folder.to_owned()), path))
    }
}

fn path_of(uri: &str) -> Option<PathBuf> {
    Url::parse(uri)
        .ok()
        .filter(|url| url.scheme() == "file")?
        .to_file_path()
        .ok()
}
