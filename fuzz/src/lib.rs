//! What the fuzz targets share. An input's first byte picks a stage, and the rest is one file for it.

mod session;

use std::path::Path;
use std::sync::LazyLock;

pub use session::Session;
use thorp::{File, Game};

/// `fuzz/run` numbers its seeds in this order.
const FOLDERS: [&str; 9] = [
    "tests/language",
    "tests/catalogue",
    "tests/population",
    "scripts/ford",
    "scripts/inn",
    "scripts/town",
    "scripts/valley",
    "scripts/luggage",
    "scripts/starter",
];

/// That of a fuzzed translation.
pub const LANGUAGE: &str = "ru";

/// So low that an input which takes seconds has found a way round them.
const LIMITS: &str = "
[limits]
steps = 20000
visits = 200000
call_depth = 100
scripts_in_a_row = 100
events = 1000
value_size = 10000
entities = 1000
queue = 1000
catalogue_entries = 20000
hexes = 10000
";

static STAGES: LazyLock<[Stage; 9]> = LazyLock::new(|| FOLDERS.map(Stage::read));

/// A sound game, for an input to take its place in.
pub struct Stage {
    files: Vec<(String, String)>,
    pub game: Game,
}

impl Stage {
    pub fn pick(input: &[u8]) -> Option<(&'static Stage, &[u8])> {
        let (first, rest) = input.split_first()?;
        Some((
            &STAGES[usize::from(first.wrapping_sub(b'0')) % FOLDERS.len()],
            rest,
        ))
    }

    /// The game with one file in place of all that have its extension, if it still loads.
    pub fn with(&self, extension: &str, content: &[u8]) -> Option<Game> {
        let name = format!("input{extension}");
        // Most inputs have errors of syntax. A few of those go on, since the compiler sees them too.
        let is_source = [".osl", ".dat"].contains(&extension);
        if is_source && !thorp::fuzz::parses(&name, content) && !content.len().is_multiple_of(16) {
            return None;
        }
        let name = if extension == ".po" {
            format!("locale/{LANGUAGE}.po")
        } else {
            name
        };
        let kept = self
            .files
            .iter()
            .filter(|(name, _)| !name.ends_with(extension));
        let files = kept.map(|(name, text)| File::new(name, text.as_str()));
        session::shown(Game::load(files.chain([File::new(name, content)])))
    }

    fn read(folder: &str) -> Stage {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../..")
            .join(folder);
        let mut files: Vec<(String, String)> = Vec::new();
        let mut settings = String::new();
        for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            let Ok(text) = std::fs::read_to_string(&path) else {
                continue;
            };
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
            // A folder of tests has scripts that each run alone, and worlds of which the last is taken.
            match (folder.starts_with("tests"), name) {
                _ if name.starts_with("assets") => {}
                (_, "thorp.toml") => settings = text,
                (true, _) if name.ends_with(".osl") => {}
                (true, _) if name.ends_with(".toml") => {
                    files.retain(|(name, _)| name != "world.toml");
                    files.push(("world.toml".to_owned(), text));
                }
                _ => files.push((name.to_owned(), text)),
            }
        }
        files.push(("thorp.toml".to_owned(), settings + LIMITS));
        let game = Game::load(
            files
                .iter()
                .map(|(name, text)| File::new(name, text.as_str())),
        );
        Stage {
            game: game.unwrap_or_else(|error| panic!("{folder}: {error}")),
            files,
        }
    }
}
