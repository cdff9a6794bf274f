//! Where the starting world's files say each thing, for a tool that has something to point at.
#![cfg(feature = "tools")]

use super::WorldFile;
use super::listing::Tables;
use crate::base::toml_input::{self, Item};
use crate::base::{Faults, Map, Sources, Span, fold};

/// By folded id.
pub(crate) struct Places(Map<String, Listing>);

struct Listing {
    id: Span,
    /// By folded name: the key, and each element if its value is a list.
    properties: Map<String, (Span, Vec<Span>)>,
}

impl Places {
    /// The files have been read once already, so their faults are known.
    pub(crate) fn read(sources: &Sources, files: &[WorldFile]) -> Places {
        let faults = &mut Faults::default();
        let documents: Vec<_> = files
            .iter()
            .filter_map(|world| Some((world, toml_input::parse(sources, world.file, faults)?)))
            .collect();
        let mut tables = Tables::default();
        for (world, document) in &documents {
            let _ = tables.gather(Item::new(world.file, document), world.layer, faults);
        }
        let property = |item: Item| {
            (
                fold(item.key).into_owned(),
                (
                    item.key_span,
                    item.items().into_iter().flatten().map(Item::span).collect(),
                ),
            )
        };
        let listings = tables.entities.into_iter().map(|(id, listed)| {
            let properties = listed
                .value
                .table
                .exact_entries()
                .into_iter()
                .flatten()
                .map(property)
                .collect();
            (
                id.into_owned(),
                Listing {
                    id: listed.span,
                    properties,
                },
            )
        });
        Places(listings.collect())
    }

    pub fn entity(&self, id: &str) -> Option<Span> {
        self.0.get(&*fold(id)).map(|listing| listing.id)
    }

    pub fn property(&self, id: &str, property: &str) -> Option<Span> {
        let (key, _) = self.0.get(&*fold(id))?.properties.get(&*fold(property))?;
        Some(*key)
    }

    /// An element of a property that is a list, by its position from 0.
    pub fn element(&self, id: &str, property: &str, position: usize) -> Option<Span> {
        let (key, elements) = self.0.get(&*fold(id))?.properties.get(&*fold(property))?;
        Some(*elements.get(position).unwrap_or(key))
    }
}
