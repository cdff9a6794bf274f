//! Makes names in the manner of a style's samples, by joining the start of one to the end of
//! another.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::state;
use crate::base::{Entity, Map, Name, Set, Text, Value};
use crate::compile::NameStyle;
use crate::interpreter::Machine;
use crate::world::{Stream, World};

/// Of starts, and of ends. It bounds the pool that a very long list of samples gives.
const MOST_PIECES: usize = 200;

/// Hands out names that no neighbour has, for as long as there are any.
pub(super) struct Namer {
    taken: Set<Text>,
    used_up: Set<(Text, List)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum List {
    Male,
    Female,
    Either,
    Family,
}

/// Every name that each list of each style can give.
#[derive(Default)]
pub(super) struct Pools(Map<(Text, List), Arc<[Text]>>);

type Style<'a> = (&'a Text, &'a NameStyle);

impl Namer {
    pub fn avoiding(world: &World, neighbors: impl IntoIterator<Item = Entity>) -> Namer {
        let taken = neighbors
            .into_iter()
            .filter_map(|neighbor| world.stored(neighbor, Name::NAME).as_text().cloned());
        Namer {
            taken: taken.collect(),
            used_up: Set::default(),
        }
    }

    pub fn given_name(
        &mut self,
        machine: &mut Machine,
        style: Style,
        gender: &Value,
    ) -> Option<Text> {
        let list = match gender.as_text().map(Text::folded) {
            Some("male") if !style.1.male.is_empty() => List::Male,
            Some("female") if !style.1.female.is_empty() => List::Female,
            _ => List::Either,
        };
        self.draw(machine, style, list)
    }

    pub fn surname(&mut self, machine: &mut Machine, style: Style) -> Option<Text> {
        self.draw(
            machine,
            style,
            if style.1.family.is_empty() {
                List::Either
            } else {
                List::Family
            },
        )
    }

    fn draw(&mut self, machine: &mut Machine, (name, style): Style, list: List) -> Option<Text> {
        let key = (name.clone(), list);
        let pool = state::with_cache(
            machine,
            |caches| &mut caches.pools,
            |_, Pools(pools)| {
                let samples = || match list {
                    List::Male => style.male.clone(),
                    List::Female => style.female.clone(),
                    List::Either => [&style.male[..], &style.female].concat(),
                    List::Family => style.family.clone(),
                };
                pools
                    .entry(key.clone())
                    .or_insert_with(|| match style.is_unspliced {
                        true => Set::<Text>::from_iter(samples()).into_iter().collect(),
                        false => pool(&samples()),
                    })
                    .clone()
            },
        );
        let start = machine
            .world
            .dice()
            .below(Stream::Population, pool.len() as u64) as usize;
        let searched = if self.used_up.contains(&key) {
            0
        } else {
            pool.len()
        };
        match pool[start..]
            .iter()
            .chain(&pool[..start])
            .take(searched)
            .find(|&name| !self.taken.contains(name))
        {
            Some(free) => {
                self.taken.insert(free.clone());
                Some(free.clone())
            }
            None => {
                self.used_up.insert(key);
                pool.get(start).cloned()
            }
        }
    }
}

/// The samples, and each join of a start and an end that is about as long as they are.
fn pool(samples: &[Text]) -> Arc<[Text]> {
    let mut starts = Set::<String>::default();
    let mut ends = Set::<String>::default();
    for sample in samples.iter().filter(|sample| sample.len() < 100) {
        for cut in cuts(sample) {
            let (start, end) = sample.split_at(cut);
            starts.extend(
                Some(start.to_owned()).filter(|start| start.ends_with(char::is_alphabetic)),
            );
            ends.extend(
                Some(end)
                    .filter(|end| end.chars().nth(1).is_some() || !end.is_ascii())
                    .map(lower_first),
            );
        }
    }
    let lengths = || samples.iter().map(|sample| sample.chars().count());
    let fitting = lengths().min().unwrap_or_default()..=lengths().max().unwrap_or_default() + 1;
    let joins = starts.iter().take(MOST_PIECES).flat_map(|start| {
        ends.iter()
            .take(MOST_PIECES)
            .filter(|end| !stutters(start, end))
            .map(move |end| format!("{start}{end}"))
    });
    let names: Set<Text> = samples
        .iter()
        .cloned()
        .chain(
            joins
                .filter(|name| fitting.contains(&name.chars().count()))
                .map(Text::from),
        )
        .collect();
    names.into_iter().collect()
}

/// Before each run of vowels, and after a last consonant, so that every join can be spoken. A
/// script whose vowels are not known here is cut between any two letters.
fn cuts(sample: &str) -> Vec<usize> {
    let is_vowel = |c: char| {
        c.to_lowercase()
            .nfd()
            .next()
            .is_some_and(|base| "aeiouyæøœаеиоуыэюяαεηιουω".contains(base))
    };
    if !sample.contains(is_vowel) {
        return sample.char_indices().skip(1).map(|(at, _)| at).collect();
    }
    let follows_consonant = |&at: &usize| !sample[..at].ends_with(is_vowel);
    sample
        .match_indices(is_vowel)
        .map(|(at, _)| at)
        .chain([sample.len()])
        .filter(follows_consonant)
        .collect()
}

/// As "Ketil" and "il" would.
fn stutters(start: &str, end: &str) -> bool {
    start
        .to_lowercase()
        .contains(&end.chars().take(2).collect::<String>())
}

fn lower_first(piece: &str) -> String {
    let mut rest = piece.chars();
    rest.next()
        .into_iter()
        .flat_map(char::to_lowercase)
        .chain(rest)
        .collect()
}
