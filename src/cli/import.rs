//! `thorp import`.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use toml_edit::DocumentMut;
use walkdir::WalkDir;

use super::guard::{Guard, Purpose};
use super::writing::{as_typed, document, in_the_style_of};
use super::{Output, Stop, files, shell_words};
use crate::base::{Limit, Limits, Map, Outcome, Set, bail, fault};
use crate::engine::{File, Game, Role};
use crate::tools::import::{self, Destination, Files, Ledger, Mudlib};

const TYPES_FILE: &str = "imported.dat";
const TYPES_HEADING: &str =
    "# The characters that imported rooms clone. Each is bare, and yours to describe.\n";

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Format {
    /// Turn the rooms of an LPC mudlib into locations
    Lpc(Lpc),
}

#[derive(clap::Args)]
struct Lpc {
    /// The folder of rooms, or one room's file
    #[arg(value_name = "ROOMS")]
    rooms: PathBuf,
    /// The folder that the MUD's own paths start from
    #[arg(long, value_name = "ROOT")]
    mudlib: PathBuf,
    /// The game's folder; if there is a game in it, only what is new is added
    #[arg(long, value_name = "GAME")]
    out: PathBuf,
    /// Which translation's headers to read
    #[arg(long, value_name = "CODE", default_value = "en")]
    language: String,
    /// Another folder of headers; may be repeated
    #[arg(long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// The header that the driver includes in every file, unless it is global.h or globals.h
    #[arg(long, value_name = "NAME")]
    global_include: Option<String>,
    /// The encoding of the MUD's files, such as latin1
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = encoding)]
    encoding: &'static Encoding,
}

/// The folders that may be read: where each really is, and how it was typed.
struct Folders(Vec<(PathBuf, PathBuf)>);

pub(super) fn import(
    Arguments {
        format: Format::Lpc(lpc),
    }: &Arguments,
    output: &mut Output,
) -> Result<(), Stop> {
    let folders = std::iter::once(&lpc.mudlib)
        .chain(&lpc.include)
        .map(|typed| Ok((real_folder(typed)?, typed.clone())));
    let folders = Folders(folders.collect::<Outcome<_>>()?);
    let mut real = folders.0.iter().map(|(real, _)| real.clone());
    let mut mudlib = Mudlib::new(
        &folders,
        (real.next().unwrap_or_default(), real.collect()),
        &lpc.language,
        lpc.encoding,
    );
    mudlib.global_header.clone_from(&lpc.global_include);
    if let Some(name) = &lpc.global_include
        && !mudlib.has_global_header()
    {
        return Err(fault!(
            "the header {name} is not found";
            "name it as `#include` would, as in /include/auto.h"
        )
        .into());
    }
    let survey = import::survey(&mut mudlib, &folders.programs_in(&lpc.rooms)?);

    let mut game = existing_game(&lpc.out)?;
    let worlds = game
        .iter()
        .filter(|(_, file)| file.role() == Some(Role::World));
    let worlds =
        worlds.map(|(path, file)| Ok((path.clone(), document(&lpc.out.join(path), &file.bytes)?)));
    let ledger = read_ledger(&lpc.out.join(Ledger::FILE))?;
    let mut to = Destination {
        worlds: worlds.collect::<Outcome<_>>()?,
        ledger: ledger.clone(),
        new_types: String::new(),
    };
    let before: Vec<String> = to.worlds.values().map(DocumentMut::to_string).collect();
    let report = import::merge(&survey, &Game::load(game.values().cloned())?, &mut to);
    if survey.is_empty() {
        output.print(&report)?;
        return Err(fault!(
            "{} holds no rooms, so nothing was written", lpc.rooms.display();
            "a room is a .c file that inherits a room or makes an exit"
        )
        .into());
    }

    let mut changed = changed_files(&game, &to, &before);
    let folder = lpc.out.display().to_string();
    let mut read: Set<String> = game.keys().cloned().collect();
    if lpc.out.join(Ledger::FILE).exists() {
        read.insert(Ledger::FILE.to_owned());
    }
    game.extend(changed.iter().map(|(path, text)| {
        (
            path.clone(),
            File::new(path, text.clone()).in_folder(&folder),
        )
    }));
    Game::load(game.into_values())?;
    // Last, so that an import that is cut short claims nothing that it did not write.
    changed.extend((to.ledger != ledger).then(|| (Ledger::FILE.to_owned(), to.ledger.text())));
    write_all(&lpc.out, &changed, &read, output)?;
    output.print(&format!(
        "{report}\nTo walk it: thorp play {}\n",
        shell_words::path(&lpc.out)
    ))
}

fn encoding(label: &str) -> Result<&'static Encoding, String> {
    // People write latin-1 and utf_8 as often as the labels themselves.
    let spellings = [
        label.to_owned(),
        label.replace('_', "-"),
        label.replace(['-', '_'], ""),
    ];
    let known = spellings
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    known.ok_or_else(|| {
        "no encoding has this name; some that do are utf-8, latin1, koi8-r and gbk".to_owned()
    })
}

fn real_folder(path: &Path) -> Outcome<PathBuf> {
    let real = path
        .canonicalize()
        .map_err(|error| files::unreadable(path, &error))?;
    if !real.is_dir() {
        bail!("{} is not a folder", path.display());
    }
    Ok(real)
}

/// By their paths within it. A folder with none of a game's files is an empty game.
fn existing_game(folder: &Path) -> Outcome<Map<String, File>> {
    if folder.is_file() {
        bail!("{} is a file", folder.display(); "name a folder for the game");
    }
    let found = if folder.is_dir() {
        files::read_any(folder)?
    } else {
        Vec::new()
    };
    Ok(found.into_iter().collect())
}

fn read_ledger(path: &Path) -> Outcome<Ledger> {
    if !path.exists() {
        return Ok(Ledger::default());
    }
    Ledger::read(&document(
        path,
        &files::read(path, Limits::default()[Limit::WorldBytes])?,
    )?)
}

fn changed_files(
    game: &Map<String, File>,
    to: &Destination,
    worlds_before: &[String],
) -> Vec<(String, String)> {
    let old = |path: &str| {
        game.get(path)
            .map(|file| String::from_utf8_lossy(&file.bytes).into_owned())
    };
    let mut changed = Vec::new();
    if !to.new_types.is_empty() {
        let old = old(TYPES_FILE).unwrap_or(TYPES_HEADING.to_owned());
        let joint = if old.ends_with('\n') { "" } else { "\n" };
        changed.push((
            TYPES_FILE.to_owned(),
            in_the_style_of(&old, &format!("{old}{joint}{}", to.new_types)),
        ));
    }
    for (position, (path, world)) in to.worlds.iter().enumerate() {
        let text = world.to_string();
        if worlds_before.get(position) != Some(&text) {
            changed.push((
                path.clone(),
                as_typed(&old(path).unwrap_or_default(), &text),
            ));
        }
    }
    changed
}

/// `read` has the paths of the files that the new texts were made from.
fn write_all(
    game: &Path,
    changed: &[(String, String)],
    read: &Set<String>,
    output: &mut Output,
) -> Outcome {
    let paths = [game.to_owned()];
    let mut guard = Guard::new(&paths, None);
    let purpose = |path: &String| {
        if read.contains(path) {
            Purpose::Rewrite
        } else {
            Purpose::Addition
        }
    };
    for (path, _) in changed {
        guard.check(&game.join(path), purpose(path))?;
    }
    for (path, text) in changed {
        guard.write(&game.join(path), purpose(path), text, output)?;
    }
    Ok(())
}

impl Folders {
    fn hold(&self, path: &Path) -> bool {
        self.0.iter().any(|(folder, _)| path.starts_with(folder))
    }

    fn programs_in(&self, rooms: &Path) -> Outcome<Vec<PathBuf>> {
        let real = rooms
            .canonicalize()
            .map_err(|error| files::unreadable(rooms, &error))?;
        if !self.hold(&real) {
            bail!(
                "{} is outside the mudlib", rooms.display();
                "--mudlib names the folder that the MUD's own paths start from"
            );
        }
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        let mut programs = Vec::new();
        for entry in WalkDir::new(real)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_visible)
        {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry)
                    if entry
                        .path()
                        .extension()
                        .is_none_or(|extension| !extension.eq_ignore_ascii_case("c")) => {}
                Ok(entry) => programs.push(entry.into_path()),
                // Reading it fails too, and so it is reported with the rest.
                Err(error) => programs.extend(error.path().map(|folder| folder.join("*.c"))),
            }
        }
        Ok(programs)
    }
}

impl Files for Folders {
    fn read(&self, path: &Path) -> Result<Option<Vec<u8>>, String> {
        const OUTSIDE: &str = "is outside the mudlib and the include folders, and is not read";
        if !self.hold(path) {
            return Err(OUTSIDE.to_owned());
        }
        let limit = Limits::default()[Limit::SourceBytes];
        match path.canonicalize() {
            Ok(real) if !self.hold(&real) => Err(OUTSIDE.to_owned()),
            Ok(real) if !real.is_file() => Ok(None),
            Ok(real) => match files::read_up_to(&real, limit) {
                Ok(bytes) if bytes.len() as u64 > limit => {
                    Err(format!("has more than {limit} bytes, and is not read"))
                }
                read => read
                    .map(Some)
                    .map_err(|error| format!("cannot be read: {error}")),
            },
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
                Err(format!("cannot be read: {error}"))
            }
            Err(_) => Ok(None),
        }
    }

    fn shown(&self, path: &Path) -> String {
        let typed = self
            .0
            .iter()
            .find_map(|(real, typed)| Some(typed.join(path.strip_prefix(real).ok()?)));
        typed.as_deref().unwrap_or(path).display().to_string()
    }
}
