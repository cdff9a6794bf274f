//! The `ignore` of a `thorp.toml`: the files and folders beside it that are no part of the game.

use super::toml_input::Item;
use super::{Outcome, bail, excerpt, same_name};

/// Each path as its parts, from the game's folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ignored(Vec<Vec<String>>);

impl Ignored {
    pub fn read(list: Item) -> Outcome<Ignored> {
        let mut paths = Vec::new();
        for item in list
            .items()
            .map_err(|fault| fault.hint("as in ignore = [\"build\"]"))?
        {
            let typed = item.text()?.trim();
            let path: Vec<String> = parts(typed).map(str::to_owned).collect();
            let is_absolute =
                typed.starts_with(['/', '\\']) || typed.contains(":\\") || typed.contains(":/");
            if path.is_empty() || is_absolute || path.iter().any(|part| part == "..") {
                bail!(
                    item.span() =>
                    "\"{}\" is not a file or folder inside the game's folder", excerpt(typed);
                    "write its path from there, as in \"build\" or \"art/old.dat\""
                );
            }
            if typed.contains(['*', '?']) {
                bail!(
                    item.span() =>
                    "`ignore` takes no patterns";
                    "name each file, or the folder that holds them"
                );
            }
            if same_name(&path.join("/"), "thorp.toml") {
                bail!(item.span() => "thorp.toml cannot ignore itself"; "take it out of the list");
            }
            paths.push(path);
        }
        Ok(Ignored(paths))
    }

    /// Whether a path within the game's folder is listed, or lies in a folder that is.
    pub fn covers(&self, path: &str) -> bool {
        self.0.iter().any(|listed| {
            let mut own = parts(path);
            listed
                .iter()
                .all(|part| own.next().is_some_and(|own| same_name(own, part)))
        })
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\'])
        .filter(|part| !part.is_empty() && *part != ".")
}
