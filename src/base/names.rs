//! Names, which ignore letter case and Unicode normal form.

use std::borrow::Cow;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

use super::{Map, Text};

/// An interned name. It is also the slot of the variable that has this name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name(u32);

/// Every name met so far, each with its spelling. A world extends its game's table.
///
/// A game's names are settled: they keep their first spelling. A name that a world adds is spelt as
/// it was last given, until the world stores something under it. So a mere look at a name leaves
/// nothing for a save to hold.
#[derive(Clone)]
pub(crate) struct Names {
    spellings: Map<Box<str>, Text>,
    /// By name.
    settled: Vec<bool>,
    are_new_ones_settled: bool,
}

macro_rules! known_names {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($constant),* }
        impl Name { $(#[cfg_attr(not(feature = "tools"), allow(dead_code, reason = "only the \
            tools use some"))] pub const $constant: Name = Name(LETTERS + Known::$constant as u32);)* }
        const KNOWN: &[&str] = &[$($text),*];
    };
}

/// The table starts with `a` to `z`, and then `newValue`, which is scratch as they are.
const LETTERS: u32 = 26;

known_names! {
    NEW_VALUE "newValue" ID "id" KIND "kind" NAME "name" GENDER "gender" PERSON "person" SPEAKER "speaker"
    ADVISORS "Advisors" CONTEST_SCORE "ContestScore"
    SELF "self" ACTOR "actor" TARGET "target" PLAYER "player"
    ITEM "item" PROP "prop" CREATURE "creature" LOCATION "location" TYPE "type" AT "at" PROPS "props" COMPONENTS "components" FURNISHED "furnished" LOADED "loaded"
    SHORT "short" PLURAL "plural" WORDS "words" DESCRIPTION "description" MATERIAL "material" MATERIALS "materials" COLOR "color" INSCRIPTION "inscription" LANGUAGE "language" LANGUAGES "languages"
    EXITS "exits" GRID "grid" LEGEND "legend" TERRAIN "terrain" LIGHT "light" WORN "worn" RANGE "range" AMOUNT "amount" CAPACITY "capacity"
    SENTIENT "sentient" AREA "area" JOB "job" HOME "home" PARENT "parent" OWNER "owner" DEAD "dead"
    CLONES "clones" COUNTED "counted" WALK_TO "walk_to" WALK_DUE "walk_due" WALK_SAYS "walk_says"
    SEATS "seats" TYPES "types" WORKPLACE "workplace" SPOTS "spots" HOUSE "house" CLASS "class" COIN "coin" KIT "kit"
    TIMETABLE "timetable" VACANT "vacant" REPOPULATE_AFTER "repopulate_after" MAP_FINAL "map_final" RESIDENT "resident"
    UUID "uuid" LEVEL "level" LEVEL_SWING "level_swing" LEVEL_MODIFIER "level_modifier" RACE "race" RACES "races"
    NAMES "names" CITIZENSHIP "citizenship" ENEMIES "enemies" PURSE "purse" SPOUSE "spouse" FAMILY "family"
    TIMERS "timer-counts" TIMER_DUE "timer-due" SPENT_TYPES "spent-types"
    POI "poi" WATCH "watch" CITIZENS_ONLY "citizens_only"
    ZONE "zone" ZONES "zones" KEY "key" SPARE "spare" WILD "wild" RIVER "river" SCRIPT "script" TRIBE "tribe"
}

impl Name {
    /// Where a contest leaves its margin.
    pub const Q: Name = Name((b'q' - b'a') as u32);

    /// A thing's cell on a grid.
    pub const X: Name = Name((b'x' - b'a') as u32);
    pub const Y: Name = Name((b'y' - b'a') as u32);

    pub fn scratch() -> impl Iterator<Item = Name> {
        (0..=Name::NEW_VALUE.0).map(Name)
    }

    /// The names that mean something to the engine.
    #[cfg(feature = "tools")]
    pub fn known() -> impl Iterator<Item = Name> {
        (LETTERS..LETTERS + KNOWN.len() as u32).map(Name)
    }

    #[cfg(feature = "tools")]
    pub fn is_known(self) -> bool {
        self.index() < LETTERS as usize + KNOWN.len()
    }

    /// The name that has this `index`.
    pub fn at(index: u32) -> Name {
        Name(index)
    }

    pub fn is_scratch(self) -> bool {
        self <= Name::NEW_VALUE
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Names {
            spellings: Map::default(),
            settled: Vec::new(),
            are_new_ones_settled: true,
        };
        for letter in 'a'..='z' {
            names.intern(&letter.to_string());
        }
        for known in KNOWN {
            names.intern(known);
        }
        names
    }
}

impl Names {
    pub fn intern(&mut self, spelling: &str) -> Name {
        let folded = fold(spelling);
        let Some(index) = self.spellings.get_index_of(&*folded) else {
            self.spellings.insert(folded.into(), spelling.into());
            self.settled.push(self.are_new_ones_settled);
            return Name(self.len() as u32 - 1);
        };
        let name = Name(index as u32);
        if !self.is_settled(name) {
            self.respell(name, spelling);
        }
        name
    }

    /// The table for a world of the game.
    pub fn for_a_world(self) -> Names {
        Names {
            are_new_ones_settled: false,
            ..self
        }
    }

    #[inline]
    pub fn is_settled(&self, name: Name) -> bool {
        self.settled[name.index()]
    }

    pub fn set_settled(&mut self, name: Name, is_settled: bool) {
        self.settled[name.index()] = is_settled;
    }

    pub fn reserve(&mut self, more: usize) {
        self.spellings.reserve(more);
    }

    pub fn find(&self, spelling: &str) -> Option<Name> {
        let index = self.spellings.get_index_of(&*fold(spelling))?;
        Some(Name(index as u32))
    }

    /// `find`, for a text that is already folded.
    pub fn find_text(&self, text: &Text) -> Option<Name> {
        self.spellings
            .get_index_of(text.folded())
            .map(|index| Name(index as u32))
    }

    /// A name of another table. If either extends the other, it needs no search.
    pub fn find_from(&self, other: &Names, name: Name) -> Option<Name> {
        let (folded, _) = other.spellings.get_index(name.index())?;
        match self.spellings.get_index(name.index()) {
            Some((own, _)) if own == folded => Some(name),
            _ => Some(Name(self.spellings.get_index_of(folded)? as u32)),
        }
    }

    pub fn text(&self, name: Name) -> &Text {
        &self.spellings[name.index()]
    }

    pub fn respell(&mut self, name: Name, spelling: &str) {
        if *self.spellings[name.index()] != *spelling {
            self.spellings[name.index()] = spelling.into();
        }
    }

    pub fn len(&self) -> usize {
        self.spellings.len()
    }

    pub fn all(&self) -> impl Iterator<Item = Name> + use<> {
        (0..self.len() as u32).map(Name)
    }
}

/// The form in which names and texts are compared.
pub(crate) fn fold(text: &str) -> Cow<'_, str> {
    if !text.is_ascii() {
        Cow::Owned(text.nfd().default_case_fold().nfc().collect())
    } else if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(text.to_ascii_lowercase())
    } else {
        Cow::Borrowed(text)
    }
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || (!(a.is_ascii() && b.is_ascii()) && fold(a) == fold(b))
}

/// The candidate that `typed` is most likely a slip for.
pub(crate) fn nearest<S: AsRef<str>>(
    typed: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<S> {
    const LONGEST_WORTH_COMPARING: usize = 100;
    let typed = fold(typed);
    if typed.len() > LONGEST_WORTH_COMPARING {
        return None;
    }
    let allowed = (typed.chars().count() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len().abs_diff(typed.len()) <= 2 * allowed)
        .map(|candidate| {
            (
                strsim::osa_distance(&typed, &fold(candidate.as_ref())),
                candidate,
            )
        })
        .filter(|(distance, _)| (1..=allowed).contains(distance))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
