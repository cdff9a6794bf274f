//! The bounds that keep any game from hanging the engine or using up its memory.

use std::ops::{Index, IndexMut};

use super::{Cause, Fault, fault};

macro_rules! limits {
    ($($limit:ident $key:literal $default:literal $most:expr, $what:literal, $advice:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Limit { $($limit),* }

        impl Limit {
            pub const ALL: &[Limit] = &[$(Limit::$limit),*];

            pub fn about(self) -> About {
                match self {
                    $(Limit::$limit => About { key: $key, default: $default, most: $most, what: $what, advice: $advice }),*
                }
            }
        }
    };
}

const ANY: u64 = 1 << 53;
/// Places in a file are 32-bit offsets.
const LARGEST_FILE: u64 = 1 << 31;

limits! {
    Nesting "nesting" 100 250, "levels of nesting in a source file",
        "move the inner part into a function or a `define`";
    CallDepth "call_depth" 1_000 100_000, "calls inside each other",
        "look for a script or a `define` that calls itself without end";
    HookDepth "hook_depth" 32 1_000, "watchers, actions and hooks inside each other",
        "look for a chain in which each one sets off the next";
    Steps "steps" 20_000_000 ANY, "loop turns and calls in one run between answers",
        "look for a loop that never ends";
    Visits "visits" 500_000_000 ANY, "list elements visited in one run between answers",
        "look for a long list that is searched or copied inside a loop";
    Work "work" 3_000_000_000 ANY, "small operations with no answer and no time passing",
        "look for a loop that never ends, or a script that triggers itself";
    ScriptsInARow "scripts_in_a_row" 10_000 ANY, "scripts in a row with no answer and no time \
        passing",
        "look for scripts that `trigger` or `goto` each other without end";
    ClockStops "clock_stops" 20_000_000 ANY, "stops of the clock with no answer, at the pace so \
        far",
        "pass less time at once";
    Advances "advances" 10_000 ANY, "runs that `advance` the clock with no answer between them",
        "look for a hook or a scene that passes the time which brings it back";
    Events "events" 100_000 ANY, "events from one run between answers",
        "look for text inside a loop that never ends";
    ValueSize "value_size" 1_000_000 1_000_000_000, "items and characters in one text, list or \
        record",
        "look for a value that is added to itself";
    ValueDepth "value_depth" 100 250, "levels of lists and records inside each other",
        "look for a value that is stored inside itself";
    Memory "memory" 1_000_000_000 ANY, "bytes of values in a world and its run, by an estimate",
        "look for a loop that keeps more and more";
    Dice "dice" 10_000 1_000_000, "dice in one roll",
        "roll fewer dice and multiply";
    Entities "entities" 10_000_000 1_000_000_000, "entities in a world",
        "`Destroy` what is no longer needed";
    Queue "queue" 1_000_000 1_000_000_000, "triggers waiting in the queue",
        "look for a `trigger` inside a loop that never ends";
    CatalogueEntries "catalogue_entries" 2_000_000 ANY,
        "entries in the catalogue, counting inherited ones", "make the types that many others \
         extend smaller";
    PicturePixels "picture_pixels" 100_000_000 1_000_000_000, "pixels in one picture", "scale \
        the picture down";
    Hexes "hexes" 10_000_000 1_000_000_000, "hexes on the map", "make `hex_size` larger";
    SourceBytes "source_bytes" 16_777_216 LARGEST_FILE, "bytes in one source file",
        "split it into several files";
    WorldBytes "world_bytes" 268_435_456 LARGEST_FILE, "bytes in one world file",
        "keep less in the world";
}

pub(crate) struct About {
    /// Its key under `[limits]`.
    pub key: &'static str,
    pub default: u64,
    /// The highest that a game may set it.
    pub most: u64,
    pub what: &'static str,
    advice: &'static str,
}

#[derive(Clone, Debug)]
pub(crate) struct Limits([u64; Limit::ALL.len()]);

impl Limits {
    #[inline]
    pub fn check(&self, limit: Limit, amount: u64) -> Result<(), Fault> {
        if amount > self[limit] {
            Err(self.exceeded(limit))
        } else {
            Ok(())
        }
    }

    #[cold]
    pub fn exceeded(&self, limit: Limit) -> Fault {
        let About {
            key, what, advice, ..
        } = limit.about();
        fault!("the limit `{key}` is passed: more than {} {what}", self[limit];
            "{advice}, or raise `{key}` under [limits] in thorp.toml")
        .because(Cause::Limit)
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits(std::array::from_fn(|index| {
            Limit::ALL[index].about().default
        }))
    }
}

impl Index<Limit> for Limits {
    type Output = u64;
    #[inline]
    fn index(&self, limit: Limit) -> &u64 {
        &self.0[limit as usize]
    }
}

impl IndexMut<Limit> for Limits {
    fn index_mut(&mut self, limit: Limit) -> &mut u64 {
        &mut self.0[limit as usize]
    }
}
