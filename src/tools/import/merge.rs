//! Adds to a game's world files what the rooms have and no earlier import gave.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike};

use super::areas::{ImportedAreas, Place};
use super::ledger::{Ledger, LedgerEntry};
use super::props::{PropTypes, SCENERY};
use super::report::Report;
use super::text::{identifier, looks_plural};
use crate::base::{HostValue, Map, Name, Set, Text, excerpt, fold};
use crate::engine::Game;
use crate::tools::builder::world_files::{child, key_in, push, set, to_toml};

/// The game that is added to.
pub(crate) struct Destination {
    /// Its world files, by their paths within it.
    pub worlds: Map<String, DocumentMut>,
    pub ledger: Ledger,
    /// Catalogue text for the characters that are new.
    pub new_types: String,
}

struct Merger<'a> {
    game: &'a Game,
    to: &'a mut Destination,
    prop_types: PropTypes,
    /// The ids that the ledger has, folded.
    claimed: Set<String>,
    /// The world file of each location and area, by folded id.
    homes: Map<String, usize>,
    new_types: Set<String>,
    report: Report,
}

/// Gives the report.
pub(crate) fn merge(survey: &ImportedAreas, game: &Game, to: &mut Destination) -> String {
    let claimed = to
        .ledger
        .0
        .values()
        .map(|entry| fold(&entry.id).into_owned())
        .collect();
    let mut homes = Map::default();
    for (position, world) in to.worlds.values_mut().enumerate() {
        for kind in ["location", "area"] {
            let members = child(world.as_table_mut(), kind)
                .into_iter()
                .flat_map(|members| members.iter());
            homes.extend(members.map(|(id, _)| (fold(id).into_owned(), position)));
        }
    }
    let prop_types = PropTypes::of(game.program());
    let report = Report::of(survey);
    let mut merger = Merger {
        game,
        to,
        prop_types,
        claimed,
        homes,
        new_types: Set::default(),
        report,
    };
    for place in &survey.places {
        merger.found(place);
    }
    for place in &survey.places {
        merger
            .furnish(place)
            .unwrap_or_else(|| merger.report.removed += 1);
    }
    merger.add_player(&survey.places);
    merger.to.new_types = merger
        .new_types
        .iter()
        .flat_map(|name| ["npc_type \"", name, "\" {}\n"])
        .collect();
    merger.report.text(survey)
}

fn text(text: &str) -> HostValue {
    text.into()
}

impl Merger<'_> {
    /// Gives a room its id and an empty table, unless an earlier import did.
    fn found(&mut self, place: &Place) {
        if self.to.ledger.0.contains_key(&place.file) {
            return;
        }
        let (folder, name) = &place.area;
        let mut prefix = identifier(name);
        if !prefix.starts_with(unicode_ident::is_xid_start) {
            prefix.insert_str(0, "area_");
        }
        let folder = format!("{folder}/");
        let area = match self.to.ledger.0.get(&folder) {
            Some(entry) => entry.id.clone(),
            None => self.claim(&folder, &prefix, Name::AREA),
        };
        let home = self.homes.get(&*fold(&area)).copied().unwrap_or_else(|| {
            let home = self.world_file(&format!("world/{}.toml", identifier(&area)));
            if let Some(table) = self.create(home, "area", &area) {
                set(table, "name", &text(name));
            }
            home
        });
        let wanted = format!("{prefix}_{}", identifier(&place.stem));
        let id = self.claim(&place.file, &wanted, Name::LOCATION);
        if id != wanted {
            self.report.renamed.push(format!(
                "{} is `{id}`, because `{wanted}` is taken.",
                place.file
            ));
        }
        if !self.homes.contains_key(&id) {
            self.create(home, "location", &id);
            self.report.count(&area, Report::LOCATIONS);
        }
    }

    /// An entity of the same kind and id that no import made is taken to be the same place.
    fn claim(&mut self, source: &str, wanted: &str, kind: Name) -> String {
        let world = self.game.starting_world();
        let symbols = &self.game.program().symbols;
        let is_free = |id: &String| {
            let is_used = |name: Name| match world.entity_with_id(name) {
                Some(entity) => world.kind(entity) != kind,
                None => {
                    let is_code = symbols.stores.contains_key(&name) || symbols.get(name).is_some();
                    is_code
                        || name.is_scratch()
                        || name == Name::PLAYER
                        || !world.variable(name).is_nothing()
                }
            };
            !self.claimed.contains(id) && !world.names().find(id).is_some_and(is_used)
        };
        let numbered = (2_u64..).map(|number| format!("{wanted}_{number}"));
        let id = std::iter::once(wanted.to_owned())
            .chain(numbered)
            .find(is_free)
            .unwrap_or_default();
        self.claimed.insert(id.clone());
        self.to.ledger.0.insert(
            source.to_owned(),
            LedgerEntry {
                id: id.clone(),
                given: Set::default(),
            },
        );
        id
    }

    fn world_file(&mut self, path: &str) -> usize {
        let known = self.to.worlds.keys().position(|known| fold(known) == path);
        known.unwrap_or_else(|| {
            self.to
                .worlds
                .insert_full(path.to_owned(), DocumentMut::new())
                .0
        })
    }

    fn create(&mut self, home: usize, kind: &str, id: &str) -> Option<&mut dyn TableLike> {
        self.homes.insert(fold(id).into_owned(), home);
        let top = self.to.worlds[home].as_table_mut();
        if key_in(top, kind).is_none() {
            let mut members = Table::new();
            members.set_implicit(true);
            top.insert(kind, members.into());
        }
        let members = child(top, kind)?;
        members.insert(id, toml_edit::table());
        members.get_mut(id)?.as_table_like_mut()
    }

    /// The id of the location that a file became, if the game still has it.
    fn location_of(&self, file: &str) -> Option<&String> {
        self.to
            .ledger
            .0
            .get(file)
            .map(|entry| &entry.id)
            .filter(|id| self.homes.contains_key(&*fold(id)))
    }

    /// `None` if the location has been removed by hand.
    fn furnish(&mut self, place: &Place) -> Option<()> {
        let id = self.location_of(&place.file)?.clone();
        let area = self.location_of(&format!("{}/", place.area.0)).cloned();
        let exits = self.exits(place);
        self.report.check(&id, place, !exits.is_empty());
        let clones = self.clones(place);
        let given = &mut self.to.ledger.0.get_mut(&place.file)?.given;
        let world = &mut self.to.worlds[self.homes[&*fold(&id)]];
        let table = child(child(world.as_table_mut(), "location")?, &id)?;
        let room = &place.room;
        let shown_area = area.as_ref().unwrap_or(&place.area.1);
        let settings = [
            (
                "name",
                room.short
                    .as_deref()
                    .filter(|short| !short.is_empty())
                    .map(text),
            ),
            (
                "description",
                room.long
                    .as_deref()
                    .filter(|long| !long.is_empty())
                    .map(text),
            ),
            ("area", area.clone().map(HostValue::Entity)),
            (
                "light",
                room.light.map(|light| HostValue::Number(light as f64)),
            ),
            ("poi", place.poi.map(text)),
        ];
        for (key, value) in settings {
            if let Some(value) =
                value.filter(|_| given.insert(key.to_owned()) && key_in(table, key).is_none())
            {
                set(table, key, &value);
                self.report.has_added = true;
            }
        }
        for (key, entries, column) in [
            ("exits", exits, Report::EXITS),
            ("clones", clones, Report::CAPS),
        ] {
            for (name, value) in entries
                .iter()
                .filter(|(name, _)| given.insert(format!("{key}: {name}")))
            {
                if key_in(table, key).is_none() {
                    table.insert(key, toml_edit::value(InlineTable::new()));
                }
                if let Some(members) =
                    child(table, key).filter(|members| key_in(*members, name).is_none())
                {
                    set(members, name, value);
                    self.report.count(shown_area, column);
                    let is_new_type = key == "clones"
                        && !self
                            .game
                            .program()
                            .catalogue
                            .types
                            .contains_key(&Text::from(&**name));
                    self.new_types.extend(is_new_type.then(|| name.clone()));
                }
            }
        }
        let (added, held) = add_props(table, given, place, &self.prop_types);
        for column in added {
            self.report.count(shown_area, column);
        }
        let mut mentioned = self
            .prop_types
            .mentioned_in(room.long.as_deref().unwrap_or_default());
        mentioned.retain(|name| {
            !held.contains(name.folded()) && !given.contains(&format!("prop: {}", name.folded()))
        });
        self.report.suggest(&id, mentioned);
        Some(())
    }

    fn exits(&mut self, place: &Place) -> Vec<(String, HostValue)> {
        let mut exits = Vec::new();
        for exit in &place.exits {
            let known = exit
                .to
                .iter()
                .find(|file| self.to.ledger.0.contains_key(*file));
            if let Some(file) = known {
                exits.extend(
                    self.location_of(file)
                        .map(|id| (exit.way.clone(), HostValue::Entity(id.clone()))),
                );
            } else {
                let file = excerpt(&exit.written);
                let why = if exit.is_missing {
                    "is not found"
                } else {
                    "is not among the imported rooms"
                };
                self.report.notes.add(
                    &exit.at,
                    format!(
                        "the exit `{}` is left out: {file} {why}",
                        excerpt(&exit.way)
                    ),
                );
            }
        }
        exits
    }

    /// A character called `statue` would replace the prop, so it gets a longer name.
    fn clones(&self, place: &Place) -> Vec<(String, HostValue)> {
        let types = &self.game.program().catalogue.types;
        let is_thing = |name: &str| {
            types
                .get(&Text::from(name))
                .is_some_and(|known| [Name::PROP, Name::ITEM].contains(&known.entity_kind()))
        };
        let named = |name: &String| {
            if is_thing(name) {
                format!("{name}_npc")
            } else {
                name.clone()
            }
        };
        place
            .clones
            .iter()
            .map(|(name, &count)| (named(name), HostValue::Number(count as f64)))
            .collect()
    }

    fn add_player(&mut self, places: &[Place]) {
        let world = self.game.starting_world();
        let has_player = world.entity_with_id(Name::PLAYER).is_some()
            || !world.variable(Name::PLAYER).is_nothing()
            || self
                .game
                .program()
                .symbols
                .stores
                .contains_key(&Name::PLAYER);
        if has_player || !self.report.has_added {
            return;
        }
        let Some(start) = best_start(places)
            .and_then(|place| self.location_of(&place.file))
            .cloned()
        else {
            return;
        };
        let home = self.world_file("world.toml");
        if let Some(table) = self.create(home, "person", "player") {
            set(table, "name", &text("Visitor"));
            set(table, "at", &HostValue::Entity(start.clone()));
            self.report.start = Some(start);
        }
    }
}

/// Gives the report's column for each prop that is added, and the folded types of those that were
/// there.
fn add_props(
    table: &mut dyn TableLike,
    given: &mut Set<String>,
    place: &Place,
    types: &PropTypes,
) -> (Vec<usize>, Set<String>) {
    let key = key_in(table, "props").unwrap_or_else(|| "props".to_owned());
    let listed = |property: &str| -> Set<String> {
        let props =
            (0..).map_while(|position: usize| table.get(&key)?.get(position)?.as_table_like());
        props
            .filter_map(|prop| {
                Some(fold(prop.get(&key_in(prop, property)?)?.as_str()?).into_owned())
            })
            .collect()
    };
    let held = listed("type");
    let shorts = listed("short");
    let mut added = Vec::new();
    let is_new = |name: &str| {
        !given.contains(&format!("item: {}", fold(name))) && !shorts.contains(&*fold(name))
    };
    let items: Vec<_> = place
        .room
        .items
        .iter()
        .filter(|item| is_new(&item.names[0]))
        .collect();
    let types = types.for_items(&items, |name| {
        held.contains(name.folded()) || given.contains(&format!("prop: {}", name.folded()))
    });
    for (item, type_name) in items.into_iter().zip(types) {
        given.insert(format!("item: {}", fold(&item.names[0])));
        given.extend(
            type_name
                .as_ref()
                .map(|name| format!("prop: {}", name.folded())),
        );
        let is_sign = type_name.as_deref() == Some("sign");
        let inscription = item.inscription.as_deref();
        let inscription = inscription.or(is_sign.then_some(&item.description));
        let inscription = inscription.filter(|text| !text.is_empty());
        // The description speaks of scenery already.
        let is_unlisted = (type_name.is_none() && item.inscription.is_none()).then_some(true);
        let properties = [
            ("type", text(type_name.as_deref().unwrap_or(SCENERY))),
            ("short", text(&item.names[0])),
            ("inscription", inscription.map_or(HostValue::Nothing, text)),
            (
                "unlisted",
                is_unlisted.map_or(HostValue::Nothing, HostValue::Bool),
            ),
            (
                "name",
                if looks_plural(&item.names[0]) {
                    text(&format!("some {}", item.names[0]))
                } else {
                    HostValue::Nothing
                },
            ),
            (
                "words",
                HostValue::List(item.names.iter().map(|name| text(name)).collect()),
            ),
            ("description", text(&item.description)),
        ];
        let prop = properties
            .iter()
            .filter_map(|(key, value)| Some((*key, to_toml(value)?)))
            .collect();
        push(table.entry(&key).or_insert(Item::from(Array::new())), prop);
        added.push(if type_name.is_some() {
            Report::PROPS
        } else {
            Report::SCENERY
        });
    }
    (added, held)
}

/// The first of the rooms from which the most can be reached.
fn best_start(places: &[Place]) -> Option<&Place> {
    let by_file: Map<&str, &Place> = places.iter().map(|place| (&*place.file, place)).collect();
    let mut best = None;
    let mut most = 0;
    let mut seen = Set::default();
    for start in places {
        // One that an earlier room leads to cannot reach more than that does.
        if seen.contains(&*start.file) {
            continue;
        }
        let mut reached = Set::from_iter([&*start.file]);
        let mut next = 0;
        while let Some(place) = reached.get_index(next).map(|file| by_file[file]) {
            reached.extend(place.exits.iter().filter_map(|exit| {
                exit.to
                    .iter()
                    .map(String::as_str)
                    .find(|to| by_file.contains_key(to))
            }));
            next += 1;
        }
        if reached.len() > most {
            best = Some(start);
            most = reached.len();
        }
        seen.extend(reached);
    }
    best
}
