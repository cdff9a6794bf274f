//! Finds a picture among a game's files.

use std::borrow::Cow;

use super::File;
use crate::base::{Outcome, bail, excerpt, fault, same_name};
use crate::map::Pictures;

/// In the order of their folders, so a mod's come last.
#[derive(Default)]
pub(crate) struct Album(pub(super) Vec<File>);

impl Pictures for Album {
    fn bytes(&self, path: &str) -> Outcome<Cow<'_, [u8]>> {
        let plain = path.replace('\\', "/");
        let plain = plain.trim_start_matches("./");
        if plain.starts_with('/')
            || plain.contains(':')
            || plain.split('/').any(|part| part == "..")
        {
            bail!(
                "\"{}\" is outside the game's folder", excerpt(path);
                "copy the picture in, and name it from there"
            );
        }
        let exact = self.0.iter().rfind(|file| file.path == plain);
        let file = exact
            .or_else(|| {
                self.0
                    .iter()
                    .rfind(|file| same_name(file.path.trim_start_matches("./"), plain))
            })
            .ok_or_else(|| {
                fault!(
                    "the picture \"{}\" is missing from the game's folder",
                    excerpt(path)
                )
                .suggest(plain, self.0.iter().map(|file| &file.path))
                .hint("a picture is a .png file, named by its path from the game's folder")
            })?;
        file.content()
    }
}
