//! What earlier imports gave a game. Nothing is given twice, so what a builder removes stays
//! removed.

use toml_edit::{Array, DocumentMut, Item, Table, value};

use crate::base::{Map, Outcome, Set, fault};

const HEADING: &str = "# What `thorp import` has given this game, so that it gives nothing twice.\n\
                       # Remove an entry, and the next import may give it again.\n";

/// By the name in the mudlib of each room's file and each area's folder.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Ledger(pub(super) Map<String, LedgerEntry>);

#[derive(Clone, Default, PartialEq)]
pub(super) struct LedgerEntry {
    pub id: String,
    pub given: Set<String>,
}

impl Ledger {
    pub const FILE: &str = "imported.toml";

    pub fn read(document: &DocumentMut) -> Outcome<Ledger> {
        let entry = |(file, item): (&str, &Item)| {
            let id = item
                .get("id")
                .and_then(Item::as_str)
                .ok_or_else(|| fault!("`{file}` has no `id` in {}", Ledger::FILE))?;
            let given = item
                .get("given")
                .and_then(Item::as_array)
                .into_iter()
                .flatten();
            Ok((
                file.to_owned(),
                LedgerEntry {
                    id: id.to_owned(),
                    given: given
                        .filter_map(|each| each.as_str())
                        .map(str::to_owned)
                        .collect(),
                },
            ))
        };
        document
            .iter()
            .map(entry)
            .collect::<Outcome<_>>()
            .map(Ledger)
    }

    pub fn text(&self) -> String {
        let mut document = DocumentMut::new();
        for (file, LedgerEntry { id, given }) in &self.0 {
            let mut table = Table::from_iter([("id", value(id))]);
            table.extend((!given.is_empty()).then(|| ("given", value(Array::from_iter(given)))));
            document.insert(file, table.into());
        }
        format!("{HEADING}\n{document}")
    }
}
