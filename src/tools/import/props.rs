//! Finds the type of prop that an item is, and those that a description mentions.

use super::room::Item;
use crate::base::{Map, Name, Set, Text, Value};
use crate::compile::Program;
use crate::things::{english, words};

pub(super) const SCENERY: &str = "scenery";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    OwnName,
    Synonym,
    OwnPlural,
    PluralOfSynonym,
}

/// By the words of each name, the type that answers to it best.
pub(super) struct PropTypes(Map<Vec<String>, (Likeness, Text)>);

impl PropTypes {
    pub fn of(program: &Program) -> PropTypes {
        let mut names = Vec::new();
        let mut best = Map::default();
        let types = program.catalogue.types.values();
        for each in
            types.filter(|each| each.entity_kind() == Name::PROP && each.name.folded() != SCENERY)
        {
            let synonyms = [Name::WORDS, Name::SHORT]
                .into_iter()
                .flat_map(|name| each.constant(name).items());
            let synonyms = synonyms
                .filter_map(Value::as_text)
                .map(|word| (word, Likeness::Synonym, Likeness::PluralOfSynonym));
            for (word, one, several) in
                synonyms.chain([(&each.name, Likeness::OwnName, Likeness::OwnPlural)])
            {
                names.extend([
                    (one, words(word), &each.name),
                    (several, words(&english::plural(word)), &each.name),
                ]);
            }
        }
        names.sort_by_key(|(likeness, ..)| *likeness);
        for (likeness, name, type_name) in names.into_iter().filter(|(_, name, _)| !name.is_empty())
        {
            best.entry(name).or_insert((likeness, type_name.clone()));
        }
        PropTypes(best)
    }

    /// Each item's type, or `None` for scenery. A type goes to the item most like it, unless it is
    /// `taken`.
    pub fn for_items(&self, items: &[&Item], taken: impl Fn(&Text) -> bool) -> Vec<Option<Text>> {
        let best = |item: &Item| {
            // A cottage may answer to "window", so the first name must itself end as a prop's does.
            let first = words(&item.names[0]);
            (0..first.len()).find(|&start| self.0.contains_key(&first[start..]))?;
            let names = item.names.iter().map(|name| words(name));
            names
                // Nor is a window seat a window.
                .filter(|name| *name == first || !first.starts_with(name))
                .filter_map(|name| self.0.get(&name))
                .min_by_key(|(likeness, _)| *likeness)
        };
        let mut claims: Vec<_> = items
            .iter()
            .enumerate()
            .filter_map(|(position, item)| Some((position, best(item)?)))
            .collect();
        claims.sort_by_key(|(_, (likeness, _))| *likeness);
        let mut types = vec![None; items.len()];
        let mut given = Set::default();
        for (position, (_, name)) in claims {
            types[position] = (!taken(name) && given.insert(name)).then(|| name.clone());
        }
        types
    }

    pub fn mentioned_in(&self, description: &str) -> Set<&Text> {
        let words = words(description);
        let runs =
            (0..words.len()).flat_map(|start| (1..=4).map(move |length| start..start + length));
        runs.filter_map(|run| self.0.get(words.get(run)?))
            .map(|(_, name)| name)
            .collect()
    }
}
