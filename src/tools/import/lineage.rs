//! Loads a program with those that it inherits, and tells from their names what it is.

use std::path::PathBuf;
use std::rc::Rc;

use super::evaluate::Evaluator;
use super::expressions::Expression;
use super::mudlib::{Mudlib, Source};
use super::preprocess::preprocess;
use super::statements::{self, Program};
use super::{Notes, room};
use crate::base::{Map, excerpt};

const MOST_ANCESTORS: usize = 64;
/// Where a mudlib keeps its own programs, as against its builders'.
const LIBRARY: [&str; 8] = [
    "/inherit/",
    "/std/",
    "/lib/",
    "/obj/",
    "/secure/",
    "/global/",
    "/sys/",
    "/room/room",
];

const PUBS: &[&str] = &["pub", "tavern", "taberna"];
const SHOPS: &[&str] = &["shop", "store", "tienda"];
const ROOMS: &[&str] = &[
    "room",
    "outside",
    "outdoor",
    "outdoors",
    "inside",
    "indoor",
    "indoors",
    "underground",
    "underwater",
    "location",
];
const BEINGS: &[&str] = &[
    "monster",
    "npc",
    "sentient",
    "living",
    "creature",
    "mob",
    "humanoid",
    "adversary",
    "animal",
    "vendor",
    "barkeep",
];
const OBJECTS: &[&str] = &[
    "item",
    "object",
    "obj",
    "thing",
    "weapon",
    "armour",
    "armor",
    "shield",
    "clothing",
    "container",
    "storage",
    "treasure",
    "food",
    "meal",
    "drink",
    "torch",
    "key",
    "book",
    "board",
    "door",
    "furniture",
    "daemon",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    /// With its point of interest.
    Room(Option<&'static str>),
    Being,
    Object,
}

pub(super) struct Ancestor {
    pub name: String,
    pub path: PathBuf,
    pub program: Program,
    pub parents: Vec<Rc<Ancestor>>,
    /// The parents whose functions are not followed.
    machinery: Vec<Rc<Ancestor>>,
    /// What it inherits, at any remove, nearest first.
    pub sorts: Vec<Sort>,
    pub is_library: bool,
    pub notes: Notes,
}

/// Each program is parsed once. One that is `None` is still being loaded.
#[derive(Default)]
pub(super) struct Programs {
    loaded: Map<PathBuf, Option<Rc<Ancestor>>>,
    depth: usize,
}

impl Programs {
    pub fn load(&mut self, mudlib: &mut Mudlib, source: &Rc<Source>) -> Option<Rc<Ancestor>> {
        if let Some(known) = self.loaded.get(&source.path) {
            return known.clone();
        } else if self.depth > MOST_ANCESTORS {
            return None;
        }
        self.loaded.insert(source.path.clone(), None);
        self.depth += 1;
        let name = mudlib.name_of(&source.path);
        let mut notes = Notes::default();
        let program = statements::program(&preprocess(mudlib, source, &mut notes));
        let mut parents = Vec::new();
        let mut machinery = Vec::new();
        let mut sorts = Vec::new();
        for (written, at) in &program.inherits {
            let inherited = match Evaluator::constant(written).text() {
                Ok(inherited) => inherited,
                Err(why) => {
                    // A macro from a missing header still says much by its name, as `LIB_SHOP`
                    // does.
                    if let Expression::Sequence(parts) = written
                        && let [Expression::Variable(name)] = &parts[..]
                    {
                        sorts.extend(sort_of(name));
                    }
                    notes.add(at, format!("this `inherit` is not followed: {why}"));
                    continue;
                }
            };
            let shown = excerpt(&inherited);
            let parent = match mudlib.program(&inherited, &source.path) {
                Ok(Some(parent)) => self
                    .load(mudlib, &parent)
                    .ok_or("is inherited in a circle, or too deeply".to_owned())
                    .map(Some),
                Ok(None) if sort_of(&inherited).is_some() => Ok(None),
                Ok(None) => Err("is not found".to_owned()),
                Err(why) => Err(why),
            };
            let parent = parent
                .map_err(|why| notes.add(at, format!("the inherited {shown} {why}")))
                .ok()
                .flatten();
            // A builder's `guard_room` or `shop_street` may be anything, so what it inherits counts
            // first.
            let own = parent
                .as_ref()
                .filter(|parent| !parent.is_library && !parent.sorts.is_empty());
            sorts.extend(own.iter().flat_map(|parent| &parent.sorts));
            sorts.extend(sort_of(&inherited));
            sorts.extend(parent.iter().flat_map(|parent| &parent.sorts));
            match parent {
                Some(parent) if parent.is_machinery() => machinery.push(parent),
                parent => parents.extend(parent),
            }
        }
        sorts.dedup();
        sorts.truncate(MOST_ANCESTORS);
        let is_library = LIBRARY.iter().any(|folder| name.starts_with(folder));
        let loaded = Rc::new(Ancestor {
            name,
            path: source.path.clone(),
            program,
            parents,
            machinery,
            sorts,
            is_library,
            notes,
        });
        self.depth -= 1;
        self.loaded
            .insert(source.path.clone(), Some(loaded.clone()));
        Some(loaded)
    }
}

impl Ancestor {
    /// It is where the mudlib defines the calls that rooms make, so there is nothing in it to
    /// import.
    fn is_machinery(&self) -> bool {
        let defined = self
            .program
            .functions
            .keys()
            .filter(|name| room::is_taken(name))
            .count();
        // A builder's own base may wrap one or two of them.
        self.name == "/room/room.c" || defined > if self.is_library { 0 } else { 2 }
    }

    /// As `with_ancestors`, and with the mudlib's machinery among them.
    pub fn with_machinery(self: &Rc<Ancestor>, all: &mut Vec<Rc<Ancestor>>) {
        if !all.iter().any(|known| Rc::ptr_eq(known, self)) {
            for parent in self.machinery.iter().chain(&self.parents) {
                parent.with_machinery(all);
            }
            all.push(self.clone());
        }
    }

    /// It and all that it inherits, each after its own parents.
    pub fn with_ancestors(self: &Rc<Ancestor>, all: &mut Vec<Rc<Ancestor>>) {
        if !all.iter().any(|known| Rc::ptr_eq(known, self)) {
            for parent in &self.parents {
                parent.with_ancestors(all);
            }
            all.push(self.clone());
        }
    }
}

fn sort_of(name: &str) -> Option<Sort> {
    let name = name.to_lowercase();
    let (folder, file) = name
        .strip_suffix(".c")
        .unwrap_or(&name)
        .rsplit_once('/')
        .unwrap_or(("", &name));
    let words: Vec<&str> = file
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    let is_telling = |word: &&&str| !["room", "base", "std", "inherit", "lib", "c"].contains(*word);
    let last = words.iter().rfind(is_telling).copied().unwrap_or_default();
    if PUBS.contains(&last) || SHOPS.contains(&last) {
        return Some(Sort::Room(Some(
            if words.iter().any(|word| PUBS.contains(word)) {
                "pub"
            } else {
                "shop"
            },
        )));
    }
    let sort = |word: &str| {
        let sorts = [
            (ROOMS, Sort::Room(None)),
            (BEINGS, Sort::Being),
            (OBJECTS, Sort::Object),
        ];
        sorts
            .into_iter()
            .find(|(words, _)| words.contains(&word))
            .map(|(_, sort)| sort)
    };
    // Beings and objects alike are kept in a folder called `obj`.
    let of_folder = || {
        folder
            .rsplit('/')
            .next()
            .filter(|folder| *folder != "obj")
            .and_then(sort)
    };
    words
        .iter()
        .rev()
        .find_map(|word| sort(word))
        .or_else(|| file.ends_with("room").then_some(Sort::Room(None)))
        .or_else(of_folder)
}
