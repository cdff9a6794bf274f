//! The pictures, sounds and fonts under a game's `assets` folder. Only a page shows or plays them.
#![cfg(feature = "tools")]

use std::borrow::Cow;

use super::File;
use crate::base::{Outcome, fold};

const FOLDER: &str = "assets/";

/// Each ending that a browser knows, with its media type. Where several files share a name, the
/// first ending here is taken.
const MEDIA_TYPES: [(&str, &str); 19] = [
    ("svg", "image/svg+xml"),
    ("avif", "image/avif"),
    ("webp", "image/webp"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("mp3", "audio/mpeg"),
    ("m4a", "audio/mp4"),
    ("aac", "audio/aac"),
    ("ogg", "audio/ogg"),
    ("opus", "audio/ogg"),
    ("flac", "audio/flac"),
    ("wav", "audio/wav"),
    ("woff2", "font/woff2"),
    ("woff", "font/woff"),
    ("ttf", "font/ttf"),
    ("otf", "font/otf"),
    ("css", "text/css"),
];

/// In the order of their folders, so a mod's come last.
#[derive(Default)]
pub(crate) struct Assets {
    files: Vec<Asset>,
    pub has_folder: bool,
}

pub(crate) struct Asset {
    /// Its path within the folder.
    pub name: String,
    pub media_type: &'static str,
    preference: usize,
    file: File,
}

/// What follows `assets/` in a path within a game's folder.
pub(crate) fn asset_name(path: &str) -> Option<&str> {
    let (folder, name) = path.split_at_checked(FOLDER.len())?;
    folder.eq_ignore_ascii_case(FOLDER).then_some(name)
}

impl Assets {
    pub(super) fn note(&mut self, file: &File) {
        let Some(name) = asset_name(&file.path) else {
            return;
        };
        self.has_folder = true;
        let (_, ending) = name.rsplit_once('.').unwrap_or_default();
        let is_ending = |(known, _): &(&str, &str)| known.eq_ignore_ascii_case(ending);
        if let Some(preference) = MEDIA_TYPES.iter().position(is_ending) {
            self.files.push(Asset {
                name: name.to_owned(),
                media_type: MEDIA_TYPES[preference].1,
                preference,
                file: file.clone(),
            });
        }
    }

    /// Of several with one name or stem, the one to use comes last.
    pub fn in_order(&self) -> Vec<&Asset> {
        let mut all: Vec<&Asset> = self.files.iter().collect();
        for folder in all.chunk_by_mut(|a, b| a.file.folder == b.file.folder) {
            folder.sort_by_key(|asset| std::cmp::Reverse(asset.preference));
        }
        all
    }

    /// `sort` is `image` or `audio`. The page looks them up in the same way.
    pub fn has(&self, sort: &str, name: &str) -> bool {
        let name = fold(asset_name(name).unwrap_or(name));
        self.of_sort(sort)
            .any(|asset| fold(&asset.name) == name || fold(asset.stem()) == name)
    }

    pub fn of_sort(&self, sort: &str) -> impl Iterator<Item = &Asset> {
        let all = self.files.iter();
        all.filter(move |asset| asset.media_type.starts_with(sort))
    }
}

impl Asset {
    pub fn stem(&self) -> &str {
        self.name.rsplit_once('.').unwrap_or_default().0
    }

    pub fn bytes(&self) -> Outcome<Cow<'_, [u8]>> {
        self.file.content()
    }
}
