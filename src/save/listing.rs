//! Lists the entities and variables of some world files, with what a mod replaces left out.

use std::borrow::Cow;

use indexmap::map::Entry;

use super::FORMAT;
use super::renames::Renames;
use crate::base::toml_input::Item;
use crate::base::{
    Cause, Faults, Map, Outcome, Span, bail, excerpt, fault, fold, nearest, same_name,
};
use crate::compile::Usage;
use crate::syntax::is_name;
use crate::things::prop_id;
use crate::world::World;

#[derive(Default)]
pub(super) struct Tables<'a> {
    pub sections: Map<&'static str, Claim<Item<'a>>>,
    pub variables: Map<String, Claim<Item<'a>>>,
    /// By their folded ids as written, in order of creation.
    pub entities: Map<Cow<'a, str>, Claim<Listed<'a>>>,
}

pub(super) struct Claim<T> {
    layer: usize,
    pub span: Span,
    pub value: T,
}

pub(super) struct Listed<'a> {
    pub kind: &'a str,
    pub id: Cow<'a, str>,
    pub table: Item<'a>,
    pub inline: Option<Inline<'a>>,
}

/// Of a prop that is listed inside its location.
pub(super) struct Inline<'a> {
    pub place: String,
    /// Its type and its number, if its id is made of those.
    pub numbered: Option<(&'a str, u64)>,
}

impl<'a> Listed<'a> {
    fn props(&self) -> Option<Item<'a>> {
        same_name(self.kind, "location").then(|| self.table.get("props"))?
    }
}

impl<'a> Tables<'a> {
    pub fn gather(&mut self, document: Item<'a>, layer: usize, faults: &mut Faults) -> Outcome {
        let entries = document.exact_entries()?.collect::<Vec<_>>();
        if let Some(format) = entries.iter().find(|entry| same_name(entry.key, "format")) {
            let number = format.whole(1..=i64::MAX)?;
            if number > FORMAT {
                let newer = fault!(
                    format.span() =>
                    "this save has the newer format {number}, and this Thorp reads up to {FORMAT}";
                    "open it with a newer Thorp"
                );
                return Err(newer.because(Cause::NewerSave));
            }
        }
        let mut entities = Vec::new();
        for entry in entries {
            let claimed = |value: Item<'a>| Claim {
                layer,
                span: value.key_span,
                value,
            };
            let gathered = match World::NOT_KINDS
                .into_iter()
                .find(|section| same_name(section, entry.key))
            {
                Some("format") => Ok(()),
                Some("vars") => entry.entries().map(|variables| {
                    for variable in variables {
                        faults.keep(claim(
                            &mut self.variables,
                            fold(variable.key).into_owned(),
                            variable.key,
                            claimed(variable),
                        ));
                    }
                }),
                Some(section) => claim(&mut self.sections, section, entry.key, claimed(entry)),
                None => members_of_kind(entry).map(|members| {
                    entities.extend(members.into_iter().map(|member| (entry.key, member)))
                }),
            };
            faults.keep(gathered);
        }
        // `[Person.a]` and `[person.b]` are one kind, and keep their order in the file.
        entities.sort_by_key(|(_, entity)| entity.key_span);
        self.entities.reserve(entities.len());
        for (kind, table) in entities {
            let listed = Claim {
                layer,
                span: table.key_span,
                value: Listed {
                    kind,
                    id: table.key.into(),
                    table,
                    inline: None,
                },
            };
            faults.keep(claim(
                &mut self.entities,
                fold(table.key),
                table.key,
                listed,
            ));
        }
        Ok(())
    }

    /// Tells the renamings which names have values, so that no chain of them runs over one.
    pub fn note_held_names(&self, renames: &mut Renames) {
        if renames.is_empty() {
            return;
        }
        for name in self.variables.keys() {
            renames.hold(Some(Usage::Variable), name);
        }
        for Claim { value: listed, .. } in self.entities.values() {
            renames.hold(None, listed.kind);
            renames.hold(None, &listed.id);
            for property in listed.table.exact_entries().into_iter().flatten() {
                renames.hold(Some(Usage::Property), property.key);
            }
            if let Some(Ok(type_name)) = listed.table.get("type").map(Item::text) {
                renames.hold(None, type_name);
            }
        }
        let Some(engine) = self.sections.get("engine").map(|engine| engine.value) else {
            return;
        };
        for history in engine
            .get("scripts")
            .and_then(|scripts| scripts.exact_entries().ok())
            .into_iter()
            .flatten()
        {
            renames.hold(None, history.key);
        }
        for queued in engine
            .get("queue")
            .and_then(|queue| queue.items().ok())
            .into_iter()
            .flatten()
        {
            if let Some(Ok(script)) = queued.get("script").map(Item::text) {
                renames.hold(None, script);
            }
        }
    }

    /// Lists each location's props after it, and then moves the props at some positions to the end.
    pub fn add_props(&mut self, late: &[usize], faults: &mut Faults) {
        let has_props = |listed: &Claim<Listed>| listed.value.props().is_some();
        if self.entities.values().any(has_props) {
            self.list_props(faults);
        }
        if !late.is_empty() {
            let props: Vec<&Cow<str>> = self
                .entities
                .iter()
                .filter(|(_, listed)| same_name(listed.value.kind, "prop"))
                .map(|(key, _)| key)
                .collect();
            let ranks: Map<Cow<str>, usize> = late
                .iter()
                .filter_map(|&position| props.get(position))
                .map(|&key| key.clone())
                .zip(1..)
                .collect();
            self.entities
                .sort_by_cached_key(|key, _| ranks.get(key).copied());
        }
    }

    fn list_props(&mut self, faults: &mut Faults) {
        let room = Map::with_capacity_and_hasher(self.entities.len(), Default::default());
        for (key, mut listed) in std::mem::replace(&mut self.entities, room) {
            let props = props_of(&listed.value, faults);
            let id = listed.value.table.key;
            listed.layer = 0;
            faults.keep(claim(&mut self.entities, key, id, listed));
            for prop in props {
                let id = prop.value.id.clone();
                let key = fold(&id).into_owned().into();
                faults.keep(claim(&mut self.entities, key, &id, prop));
            }
        }
    }
}

fn props_of<'a>(place: &Listed<'a>, faults: &mut Faults) -> Vec<Claim<Listed<'a>>> {
    let list = place.props().map(|list| {
        list.items()
            .map_err(|fault| fault.hint("as in props = [{ type = \"chair\" }]"))
    });
    let mut numbers = Map::<String, u64>::default();
    let mut list_prop = |table: Item<'a>| {
        let untyped = || {
            fault!(
                table.span() =>
                "a prop is a table with a `type`";
                "as in {{ type = \"chair\" }}"
            )
        };
        let type_name = table.get("type").ok_or_else(untyped)?.text()?;
        let (id, numbered) = match table.get("id") {
            Some(id) if id.raw().is_text() => (id.text()?.to_owned(), None),
            given => {
                let last = numbers.entry(fold(type_name).into_owned()).or_default();
                *last = given.map_or(Ok(*last + 1), |number| {
                    number
                        .whole(1..=1 << 53)
                        .map(|number| number as u64)
                        .map_err(|_| number.must_be("text in quotes"))
                })?;
                (
                    prop_id(&place.id, type_name, *last),
                    Some((type_name, *last)),
                )
            }
        };
        let value = Listed {
            kind: "prop",
            id: id.into(),
            table,
            inline: Some(Inline {
                place: place.id.to_string(),
                numbered,
            }),
        };
        Ok(Claim {
            layer: 0,
            span: table.get("id").unwrap_or(table).span(),
            value,
        })
    };
    let tables: Vec<Item> = list
        .and_then(|list| faults.keep(list))
        .into_iter()
        .flatten()
        .collect();
    tables
        .into_iter()
        .filter_map(|table| faults.keep(list_prop(table)))
        .collect()
}

fn claim<K: std::hash::Hash + Eq, T>(
    claims: &mut Map<K, Claim<T>>,
    key: K,
    spelling: &str,
    claim: Claim<T>,
) -> Outcome {
    match claims.entry(key) {
        Entry::Occupied(first) if first.get().layer == claim.layer => {
            let twice = fault!(
                claim.span =>
                "`{}` is a duplicate: it is given twice", excerpt(spelling);
                "an id is unique in the whole world, whatever its kind or letter case"
            );
            Err(twice.related("it is first given here", first.get().span))
        }
        entry => {
            entry.insert_entry(claim);
            Ok(())
        }
    }
}

fn members_of_kind(kind: Item) -> Outcome<Vec<Item>> {
    let name = excerpt(kind.key);
    let slip = || {
        nearest(kind.key, World::NOT_KINDS).or(same_name(kind.key, "variables").then_some("vars"))
    };
    let Ok(members) = kind.exact_entries().map(Vec::from_iter) else {
        let stray = fault!(kind.key_span => "`{name}` is not a part of a world");
        return Err(stray
            .suggest(kind.key, ["format"])
            .hint("a variable stands under [vars], and an entity is a table such as [clan.elk]"));
    };
    match members.iter().find(|member| !member.raw().is_table()) {
        Some(_) if let Some(meant) = slip() => {
            bail!(kind.key_span => "[{name}] is not a part of a world"; "did you mean [{meant}]?")
        }
        Some(bare) => {
            bail!(
                bare.key_span =>
                "[{name}] is a kind, so it holds entities and not `{}`", excerpt(bare.key);
                "give the entity an id, as in [{name}.some_id]"
            )
        }
        None if !is_name(kind.key) => {
            bail!(kind.key_span => "`{name}` cannot be a kind of entity"; "a kind is one word")
        }
        None => Ok(members),
    }
}
