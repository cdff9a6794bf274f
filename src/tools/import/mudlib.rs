//! Finds a mudlib's files by the names that LPC gives them, and reads each once.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use encoding_rs::Encoding;

use super::tokens::{self, Token};
use super::{LpcLine, Notes};
use crate::base::Map;

/// Where mudlibs keep their headers, below the root.
const HEADER_FOLDERS: [&str; 6] = ["include", "sys", "secure/include", "secure/sys", "room", ""];

const GLOBAL_HEADERS: [&str; 2] = ["global.h", "globals.h"];

pub(crate) trait Files {
    /// `None` if there is no such file. The error says why it may not or cannot be read.
    fn read(&self, path: &Path) -> Result<Option<Vec<u8>>, String>;
    /// What the report calls a file.
    fn shown(&self, path: &Path) -> String;
}

pub(crate) struct Mudlib<'a> {
    pub(super) files: &'a dyn Files,
    root: PathBuf,
    includes: Vec<PathBuf>,
    /// The header that the driver puts before every file, if it is not one of the usual ones.
    pub global_header: Option<String>,
    language: &'a str,
    encoding: &'static Encoding,
    sources: Map<PathBuf, Found>,
}

pub(super) struct Source {
    pub path: PathBuf,
    pub tokens: Vec<Token>,
    pub start: LpcLine,
    pub notes: Notes,
}

pub(super) type Found = Result<Option<Rc<Source>>, String>;

impl<'a> Mudlib<'a> {
    /// The folders must be absolute.
    pub fn new(
        files: &'a dyn Files,
        (root, includes): (PathBuf, Vec<PathBuf>),
        language: &'a str,
        encoding: &'static Encoding,
    ) -> Mudlib<'a> {
        Mudlib {
            files,
            root,
            includes,
            global_header: None,
            language,
            encoding,
            sources: Map::default(),
        }
    }

    pub(super) fn source(&mut self, path: &Path) -> Found {
        let path = without_dots(path);
        if let Some(known) = self.sources.get(&path) {
            return known.clone();
        }
        let found = self
            .files
            .read(&path)
            .map(|bytes| bytes.map(|bytes| Rc::new(self.decode(&path, &bytes))));
        self.sources.insert(path, found.clone());
        found
    }

    fn decode(&self, path: &Path, bytes: &[u8]) -> Source {
        let (text, _, is_damaged) = self.encoding.decode(bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let start = LpcLine {
            file: self.files.shown(path).into(),
            number: 1,
        };
        let (tokens, notes) = tokens::read(&text, &start, is_damaged.then(|| self.encoding.name()));
        Source {
            path: path.to_owned(),
            tokens,
            start,
            notes,
        }
    }

    /// The name by which other files know this one, as in `/d/fen/hut.c`.
    pub(super) fn name_of(&self, path: &Path) -> String {
        let inside = path.strip_prefix(&self.root).unwrap_or(path).components();
        let parts = inside.filter(|part| matches!(part, Component::Normal(_)));
        parts.fold(String::new(), |name, part| {
            format!("{name}/{}", part.as_os_str().to_string_lossy())
        })
    }

    /// The files that an exit, a clone or an `inherit` may mean. Older mudlibs leave out the
    /// leading slash.
    pub(super) fn meanings(&self, name: &str, from: &Path) -> Vec<PathBuf> {
        let name = name.trim();
        // Lima's short way to name a domain.
        let name = &match name.strip_prefix('^') {
            Some(in_domain) => format!("/domains/{in_domain}"),
            None => name.to_owned(),
        };
        let file = format!(
            "{}.c",
            name.strip_suffix(".c")
                .unwrap_or(name)
                .trim_start_matches('/')
        );
        let beside = from.parent().filter(|_| !name.starts_with('/'));
        beside
            .into_iter()
            .chain([&*self.root])
            .map(|folder| without_dots(&folder.join(&file)))
            .collect()
    }

    pub(super) fn program(&mut self, name: &str, from: &Path) -> Found {
        self.first_of(self.meanings(name, from))
    }

    pub(super) fn global_header(&mut self) -> Option<Rc<Source>> {
        let names = match self.global_header.clone() {
            Some(given) => vec![given],
            None => GLOBAL_HEADERS.map(str::to_owned).into(),
        };
        let nowhere = Path::new("");
        let mut found = names
            .iter()
            .map(|name| self.header(name, false, [nowhere; 2]));
        found.find_map(|found| found.ok()?)
    }

    pub fn has_global_header(&mut self) -> bool {
        self.global_header().is_some()
    }

    /// `from` holds the file that includes it, and the room that is being read.
    pub(super) fn header(&mut self, name: &str, is_quoted: bool, from: [&Path; 2]) -> Found {
        if name.starts_with('/') {
            return self.source(&self.root.join(name.trim_start_matches('/')));
        }
        let beside: Vec<PathBuf> = from
            .iter()
            .filter_map(|file| file.parent())
            .map(Path::to_owned)
            .collect();
        let common = self
            .includes
            .iter()
            .cloned()
            .chain(HEADER_FOLDERS.map(|folder| self.root.join(folder)));
        let common: Vec<PathBuf> = common.collect();
        let mut paths = Vec::new();
        if name == "language.h" {
            paths.extend(
                beside
                    .iter()
                    .map(|folder| folder.join(format!(".lang.{}.h", self.language))),
            );
        }
        let folders = if is_quoted {
            [beside, common]
        } else {
            [common, beside]
        }
        .concat();
        if let Some(stem) = name
            .strip_suffix(".h")
            .filter(|stem| stem.starts_with("translations/"))
        {
            paths.extend(
                folders
                    .iter()
                    .map(|folder| folder.join(format!("{stem}.{}.h", self.language))),
            );
        }
        paths.extend(folders.iter().map(|folder| folder.join(name)));
        // A header that includes one of its own name means another folder's.
        paths.sort_by_key(|path| path == from[0]);
        self.first_of(paths)
    }

    /// A refusal counts only if it is of the likeliest path, and no other has the file.
    fn first_of(&mut self, paths: Vec<PathBuf>) -> Found {
        let mut first = None;
        for path in paths {
            match self.source(&path) {
                Ok(Some(source)) => return Ok(Some(source)),
                other => first = first.or(Some(other)),
            }
        }
        first.unwrap_or(Ok(None))
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            Component::CurDir => {}
            other => plain.push(other),
        }
    }
    plain
}
