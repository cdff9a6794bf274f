//! Reads a folder's files, keeps those that are rooms, and finds the files that their exits and
//! clones mean.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::evaluate::Evaluator;
use super::lineage::{Ancestor, Programs, Sort};
use super::mudlib::{Mudlib, Source};
use super::room::{Room, plain_name};
use super::{LpcLine, Notes};
use crate::base::{Map, Set, excerpt, fold};

const CALLS_OF_BEINGS: [&str; 6] = [
    "setrace",
    "setracename",
    "setlevel",
    "setgender",
    "basicsetup",
    "setrandomstats",
];
const CALLS_OF_OBJECTS: [&str; 5] = [
    "setweight",
    "setvalue",
    "setmass",
    "setbasecost",
    "setbaseweapon",
];
const CALLS_OF_EITHER: [&str; 4] = ["setname", "setkeyname", "setid", "addalias"];
const FOLDERS_OF_OBJECTS: [&str; 8] = [
    "item", "items", "weapon", "weapons", "armour", "armours", "armor", "armors",
];

#[derive(Default)]
pub(crate) struct ImportedAreas {
    pub(super) places: Vec<Place>,
    pub(super) no_rooms: Vec<String>,
    pub(super) notes: Notes,
}

pub(super) struct Place {
    /// Its name in the mudlib.
    pub file: String,
    /// The name in the mudlib of its area's folder, and the last part of that.
    pub area: (String, String),
    pub stem: String,
    pub poi: Option<&'static str>,
    pub room: Room,
    pub exits: Vec<Exit>,
    pub clones: Map<String, i64>,
}

pub(super) struct Exit {
    pub way: String,
    /// The names in the mudlib of the files that it may mean, likeliest first.
    pub to: Vec<String>,
    pub written: Rc<str>,
    pub is_missing: bool,
    pub at: LpcLine,
}

struct Surveyor<'s, 'm> {
    mudlib: &'s mut Mudlib<'m>,
    programs: Programs,
    sorts: Map<PathBuf, Option<Sort>>,
    survey: ImportedAreas,
}

impl ImportedAreas {
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }
}

pub(crate) fn survey(mudlib: &mut Mudlib, files: &[PathBuf]) -> ImportedAreas {
    let mut surveyor = Surveyor {
        mudlib,
        programs: Programs::default(),
        sorts: Map::default(),
        survey: ImportedAreas::default(),
    };
    let read: Vec<_> = files
        .iter()
        .filter_map(|file| surveyor.read(file))
        .collect();
    let bases: Set<&Path> = read
        .iter()
        .flat_map(|(program, _)| &program.parents)
        .map(|base| &*base.path)
        .collect();
    let bases: Set<PathBuf> = bases.into_iter().map(Path::to_owned).collect();
    let exits = read
        .iter()
        .flat_map(|(program, room)| room.exits.values().map(|(to, _)| (to, &program.path)));
    let entered: Set<PathBuf> = exits
        .flat_map(|(to, from)| surveyor.mudlib.meanings(to, from))
        .collect();
    for (program, room) in read {
        let is_entered = entered.contains(&program.path);
        let is_blank =
            room.calls_taken == 0 && room.short.is_none() && !room.acts_as_room && !room.has_unread;
        match sort(&program, &room).or(is_entered.then_some(Sort::Room(None))) {
            Some(Sort::Room(poi)) if is_entered || !is_blank && !bases.contains(&program.path) => {
                surveyor.add(&program, room, poi)
            }
            sort => {
                if matches!(sort, None | Some(Sort::Room(_))) {
                    surveyor.survey.notes.extend(&room.notes);
                }
                surveyor
                    .survey
                    .no_rooms
                    .push(surveyor.mudlib.files.shown(&program.path));
            }
        }
    }
    surveyor.survey
}

/// By what it inherits, or else by what it does.
fn sort(program: &Ancestor, room: &Room) -> Option<Sort> {
    let calls = |telling: &[&str]| {
        room.passed_over
            .iter()
            .any(|(name, _)| telling.contains(&&*plain_name(name)))
    };
    let poi = program.sorts.iter().find_map(|sort| {
        if let Sort::Room(poi) = sort {
            *poi
        } else {
            None
        }
    });
    match program.sorts.first() {
        Some(Sort::Room(_)) => Some(Sort::Room(poi)),
        _ if !room.exits.is_empty() => Some(Sort::Room(poi)),
        _ if calls(&CALLS_OF_BEINGS) || program.sorts.contains(&Sort::Being) => Some(Sort::Being),
        Some(sort) => Some(*sort),
        None if calls(&CALLS_OF_OBJECTS) => Some(Sort::Object),
        None if calls(&CALLS_OF_EITHER) => None,
        None if room.is_only_described && !room.acts_as_room && room.calls_taken == 0 => None,
        None => (room.acts_as_room || room.calls_taken > 0 || room.short.is_some())
            .then_some(Sort::Room(None)),
    }
}

impl Surveyor<'_, '_> {
    fn read(&mut self, file: &Path) -> Option<(Rc<Ancestor>, Room)> {
        match self.mudlib.source(file) {
            Ok(source) => self.evaluate(&source?),
            Err(why) => {
                self.survey.notes.add(
                    &LpcLine {
                        file: self.mudlib.files.shown(file).into(),
                        number: 1,
                    },
                    format!("this file {why}"),
                );
                None
            }
        }
    }

    fn evaluate(&mut self, source: &Rc<Source>) -> Option<(Rc<Ancestor>, Room)> {
        let program = self.programs.load(self.mudlib, source)?;
        let room = Evaluator::room(&program);
        // Only a room has to be known by its text alone; a cloned file with no more than that may
        // be anything.
        let is_telling = !program.sorts.is_empty() || room.acts_as_room;
        let sort =
            sort(&program, &room).filter(|sort| is_telling || !matches!(sort, Sort::Room(_)));
        self.sorts.insert(source.path.clone(), sort);
        Some((program, room))
    }

    fn add(&mut self, program: &Ancestor, room: Room, poi: Option<&'static str>) {
        self.survey.notes.extend(&room.notes);
        let mut exits = Vec::new();
        for (way, (to, at)) in &room.exits {
            let paths = self.mudlib.meanings(to, &program.path);
            let is_missing = matches!(self.mudlib.program(to, &program.path), Ok(None));
            let written = to.clone();
            let to = paths.iter().map(|path| self.mudlib.name_of(path)).collect();
            exits.push(Exit {
                way: way.clone(),
                to,
                written,
                is_missing,
                at: at.clone(),
            });
        }
        let mut clones = Map::<String, i64>::default();
        for (file, count, at) in &room.clones {
            if let Some(name) = self.being(file, &program.path, at) {
                *clones.entry(name).or_default() += count;
            }
        }
        let folder = program.path.parent().unwrap_or(&program.path);
        // The `/room` of older mudlibs has no parent to be named for.
        let name = self.mudlib.name_of(folder).to_lowercase();
        let is_rooms = name.ends_with("/rooms") || (name.ends_with("/room") && name != "/room");
        let folder = folder.parent().filter(|_| is_rooms).unwrap_or(folder);
        let area = (
            self.mudlib.name_of(folder),
            folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
        );
        let stem = program
            .path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        self.survey.places.push(Place {
            file: program.name.clone(),
            area,
            stem,
            poi,
            room,
            exits,
            clones,
        });
    }

    /// The name of the type for a cloned file, unless that is no being.
    fn being(&mut self, file: &str, from: &Path, at: &LpcLine) -> Option<String> {
        let shown = excerpt(file);
        let folded = fold(file.trim());
        let mut parts = folded.strip_suffix(".c").unwrap_or(&folded).rsplit('/');
        let name = parts.next()?.replace(
            |c| !unicode_ident::is_xid_continue(c) && !"- ".contains(c),
            "_",
        );
        let refusal = match self.mudlib.program(file, from) {
            _ if name.trim().is_empty() => "names no file".to_owned(),
            Ok(Some(source)) => {
                if !self.sorts.contains_key(&source.path) {
                    self.evaluate(&source);
                }
                match self.sorts.get(&source.path).copied().flatten() {
                    None | Some(Sort::Being) => return Some(name),
                    _ => "is an item, and no character".to_owned(),
                }
            }
            Ok(None)
                if parts
                    .next()
                    .is_some_and(|folder| FOLDERS_OF_OBJECTS.contains(&folder)) =>
            {
                "is not found, and its folder is one of items".to_owned()
            }
            Ok(None) => {
                self.survey.notes.add(
                    at,
                    format!(
                        "the cloned {shown} is not found; its cap is kept, so check that it \
                        is a character"
                    ),
                );
                return Some(name);
            }
            Err(why) => why,
        };
        self.survey
            .notes
            .add(at, format!("this clone is left out: {shown} {refusal}"));
        None
    }
}
