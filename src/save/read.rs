//! Reads world files: the clock, the variables and the entities.

use std::borrow::Cow;
use std::sync::Arc;

use super::listing::{Claim, Inline, Listed, Tables};
use super::renames::{Namespace, Renames};
use super::{Saved, StartingWorld, WorldFile, ending};
use crate::base::toml_input::{self, Item};
use crate::base::{
    Calendar, Date, Entity, Fault, Faults, Limit, Map, Minutes, Name, Outcome, Sources, Span,
    Value, bail, excerpt, fault, fold, same_name,
};
use crate::compile::{Program, Symbol, Usage};
use crate::map::{self, MapSources, Pictures};
use crate::systems;
use crate::things::prop_id;
use crate::world::{Finding, Id, World};

pub(super) struct WorldReader<'a> {
    pub program: &'a Program,
    pub faults: &'a mut Faults,
    pub saved: Saved,
    pub renames: Renames,
    pub tables: &'a Tables<'a>,
    /// What was made of each entity in `tables`.
    pub entities: Vec<Option<Entity>>,
    /// The pieces of deeply nested values, until each is used.
    pub parts: Vec<Option<Item<'a>>>,
}

/// What a world is read against.
pub(crate) struct GameParts<'a> {
    pub program: &'a Program,
    pub pictures: &'a dyn Pictures,
    /// `None` while that itself is read.
    pub starting_world: Option<&'a Arc<StartingWorld>>,
}

/// Reports every fault that it finds. If there is an error, what it returns is of no use.
pub(crate) fn read(
    GameParts {
        program,
        pictures,
        starting_world,
    }: GameParts,
    sources: &Sources,
    files: &[WorldFile],
    faults: &mut Faults,
) -> Saved {
    let mut documents = Vec::new();
    for world in files {
        let whole = faults.keep(ending::check_end(sources, world.file));
        documents.push(whole.and_then(|()| toml_input::parse(sources, world.file, faults)));
    }
    let mut tables = Tables::default();
    for (world, document) in files.iter().zip(&documents) {
        let gathered = document
            .as_ref()
            .map(|document| tables.gather(Item::new(world.file, document), world.layer, faults));
        faults.keep(gathered.unwrap_or(Ok(())));
    }
    let engine = tables.sections.get("engine").map(|engine| engine.value);
    let start = engine
        .and_then(|engine| engine.get("start"))
        .zip(starting_world);
    let names = match start {
        Some((_, start)) => start.state.world.names(),
        None => &program.names,
    };
    let mut world = World::new(names.clone(), program.scripts.len(), 0);
    for (name, default) in &program.symbols.defaults {
        world.declare(*name, default.clone());
    }
    let late = engine
        .and_then(|engine| engine.get("late_props"))
        .map(|late| {
            late.items()?
                .map(|position| Ok(position.whole(0..=i64::MAX)? as usize))
                .collect::<Outcome<Vec<_>>>()
        });
    tables.add_props(
        &late.and_then(|late| faults.keep(late)).unwrap_or_default(),
        faults,
    );
    let saved = Saved {
        world,
        run: Default::default(),
        repairs: Default::default(),
        agenda: Default::default(),
        update_notes: Default::default(),
        has_begun: engine.is_some(),
        was_interrupted: false,
    };
    let mut reader = WorldReader {
        program,
        faults,
        saved,
        renames: Renames::default(),
        tables: &tables,
        entities: Vec::new(),
        parts: Vec::new(),
    };

    let engine = engine
        .map(|engine| reader.begin_engine(engine))
        .and_then(|fields| reader.faults.keep(fields));
    if starting_world.is_some() {
        reader.renames = Renames::new(program, &reader.saved.update_notes.renames);
        tables.note_held_names(&mut reader.renames);
    }
    let made = reader.contents();
    reader.saved.world.counters.players_place = reader.saved.world.place_of_player();
    if let Some(engine) = engine {
        let read = reader.engine(engine);
        reader.faults.keep(read);
    }
    let is_patched = start.is_some_and(|(table, start)| {
        let followed = reader.follow(start, table);
        reader.faults.keep(followed).unwrap_or_default()
    });
    let atlas = starting_world.and_then(|start| start.state.world.atlas());
    reader.prepare(
        &made,
        MapSources {
            program,
            pictures,
            start: atlas,
            is_patched,
        },
    );
    reader.saved
}

impl<'a> WorldReader<'a> {
    /// By its id as written.
    pub fn find(&self, id: &str) -> Option<Entity> {
        let position = self.tables.entities.get_index_of(&*fold(id))?;
        *self.entities.get(position)?
    }

    fn contents(&mut self) -> Vec<(Entity, &'a Claim<Listed<'a>>)> {
        let tables = self.tables;
        let mut made = Vec::new();
        let mut ids = Vec::new();
        self.entities.reserve(tables.entities.len());
        self.saved
            .world
            .add_names(|names| names.reserve(tables.entities.len()));
        let written: Vec<_> = tables
            .entities
            .values()
            .map(|listed| (&*listed.value.id, listed.span))
            .collect();
        let new_ids = self.new_names(None, &written);
        for (listed, new_id) in tables.entities.values().zip(new_ids) {
            let created = self.create(listed, &new_id);
            let created = self.faults.keep(created);
            self.entities.push(created.map(|(entity, _)| entity));
            let Some((entity, id)) = created else {
                continue;
            };
            made.push((entity, listed));
            if let Id::Named(name) = id {
                ids.push((name, self.saved.world.spelling(name).clone()));
            }
        }
        for &(entity, listed) in &made {
            let filled = self.properties(entity, &listed.value);
            self.faults.keep(filled);
        }
        let written: Vec<_> = tables
            .variables
            .values()
            .map(|variable| (variable.value.key, variable.span))
            .collect();
        for (variable, name) in tables
            .variables
            .values()
            .zip(self.new_names(Some(Usage::Variable), &written))
        {
            let set = self.variable(variable.value, &name);
            self.faults.keep(set);
        }
        // A property may have been spelt otherwise since, and events must give an id as it was
        // written.
        self.saved.world.add_names(|names| {
            for (name, id) in &ids {
                names.respell(*name, id);
            }
        });
        if let Some(clock) = tables.sections.get("clock") {
            let now = self.moment(clock.value);
            self.saved.world.counters.now = self.faults.keep(now).unwrap_or_default();
        }
        made
    }

    /// Lets the systems check the world and add to it.
    fn prepare(&mut self, made: &[(Entity, &Claim<Listed>)], sources: MapSources) {
        let world = &mut self.saved.world;
        let has_begun = self.saved.has_begun;
        let prepared = systems::prepare_world(self.program, world, has_begun);
        let mut findings = self.faults.keep(prepared).unwrap_or_default();
        self.faults.keep(map::read(
            sources,
            (world, has_begun),
            self.tables.sections.get("map").map(|map| map.value),
            &mut findings,
        ));
        let made: Map<_, _> = made
            .iter()
            .filter(|_| !findings.is_empty())
            .copied()
            .collect();
        for Finding {
            entity,
            property,
            inside,
            fault,
        } in findings
        {
            let place = made.get(&entity).map(|listed| {
                let item = listed.value.table.get(self.saved.world.spelling(property));
                item.map_or(listed.span, |item| {
                    inside
                        .iter()
                        .fold(item, |item, step| item.part(step))
                        .span()
                })
            });
            self.faults.push(place.into_iter().fold(fault, Fault::at));
        }
    }

    fn create(
        &mut self,
        Claim {
            span,
            value: listed,
            ..
        }: &Claim<Listed>,
        new_id: &str,
    ) -> Outcome<(Entity, Id)> {
        let kind = listed.kind;
        let id = &*listed.id;
        if id.trim().is_empty() || id.contains(['@', ':']) {
            bail!(
                *span =>
                "an id cannot be empty or hold `@` or `:`";
                "`@` stands only before an id that is referred to"
            );
        }
        // Components and the builder add to a world that is at the limit, and its save must open.
        if !self.saved.has_begun {
            let count = self.saved.world.entity_count() + 1;
            self.program
                .settings
                .limits
                .check(Limit::Entities, count)
                .map_err(|fault| fault.at(*span))?;
        }
        // Whatever its kind, no id that is generated later may come out the same.
        if let Some((word, serial)) = id
            .rsplit_once('-')
            .and_then(|(word, _)| Some((word, Id::serial_in(id, word)?)))
        {
            let kind = self.saved.world.intern(self.renames.apply(word));
            self.saved.world.reserve_serial(kind, serial);
        }
        let is_also_given = |id: &str| self.tables.entities.contains_key(&*fold(id));
        // Before the id, whose spelling must win if the two are one name.
        let kind_name = if listed.inline.is_some() {
            Name::PROP
        } else {
            self.name(None, kind)
        };
        let id = match (&listed.inline, Id::serial_in(id, kind)) {
            (_, Some(serial)) => Id::Generated(serial),
            (
                Some(Inline {
                    place,
                    numbered: Some((type_name, number)),
                }),
                _,
            ) => {
                let renamed = prop_id(
                    self.renames.apply(place),
                    self.renames.apply(type_name),
                    *number,
                );
                Id::Named(self.saved.world.spell(if is_also_given(&renamed) {
                    id
                } else {
                    &renamed
                }))
            }
            _ => Id::Named(self.saved.world.spell(new_id)),
        };
        if let Id::Named(name) = id {
            self.check_id(name, *span);
        }
        Ok((self.saved.world.create(kind_name, Some(id)), id))
    }

    fn check_id(&mut self, id: Name, at: Span) {
        let spelling = excerpt(self.saved.world.spelling(id));
        if self.saved.world.entity_with_id(id).is_some() {
            self.faults.push(fault!(
                at =>
                "two entities are renamed to `{spelling}`";
                "give each an id of its own"
            ));
        } else if let Some(&store) = self.program.symbols.stores.get(&id) {
            let assigned = fault!(
                store =>
                "`{spelling}` is an entity's id, so it cannot be assigned to";
                "rename the variable or the entity"
            );
            self.faults.push(assigned.related("the entity is here", at));
        } else if let Some(symbol) = self.program.symbols.get(id) {
            let other = if matches!(symbol, Symbol::Script { .. }) {
                "script"
            } else {
                "`define`"
            };
            let hidden = fault!(
                at =>
                "the id `{spelling}` is also the name of a {other}, which is what code will mean \
                 by it";
                "rename one of the two"
            );
            self.faults.push(hidden.warning("hidden-id"));
        }
    }

    fn properties(&mut self, entity: Entity, listed: &Listed<'a>) -> Outcome {
        let entries = listed.table.entries()?;
        if let Some(place) = listed
            .inline
            .as_ref()
            .and_then(|inline| self.find(&inline.place))
        {
            self.saved
                .world
                .set_property(entity, Name::AT, place.into());
        }
        let written: Vec<_> = entries
            .iter()
            .map(|item| (item.key, item.key_span))
            .collect();
        for (item, name) in entries
            .iter()
            .zip(self.new_names(Some(Usage::Property), &written))
        {
            let name = self.saved.world.spell(&name);
            match name {
                Name::PROPS if same_name(listed.kind, "location") => continue,
                Name::ID if listed.inline.is_some() => continue,
                Name::AT if listed.inline.is_some() => {
                    bail!(item.key_span => "a prop is at the location that lists it"; "remove `at`")
                }
                _ => {}
            }
            let value = self.value(*item).map(|value| match name {
                Name::TYPE
                | Name::COMPONENTS
                | Name::FURNISHED
                | Name::TYPES
                | Name::CLONES
                | Name::COUNTED => self.renames.of_types(value),
                Name::SCRIPT if same_name(listed.kind, "zone") => self.renames.of_types(value),
                Name::KIT => self.renames.of_kit(value),
                _ => value,
            });
            let Some(value) = self.faults.keep(value) else {
                continue;
            };
            let world = &mut self.saved.world;
            match name {
                Name::ID if value.equals(&world.id(entity).into()) => {}
                Name::KIND if value.equals(&world.spelling(world.kind(entity)).clone().into()) => {}
                Name::ID | Name::KIND => self.faults.push(fault!(
                    item.key_span =>
                    "an entity's `{}` comes from its table's name, [kind.id]", item.key;
                    "use a property of another name, such as `type`"
                )),
                _ => world.set_property(entity, name, value),
            }
        }
        Ok(())
    }

    fn variable(&mut self, item: Item<'a>, name: &str) -> Outcome {
        let name = self.saved.world.spell(name);
        let value = self.value(item)?;
        match self.saved.world.entity_with_id(name) {
            Some(entity) if value.equals(&Value::Entity(entity)) => {}
            Some(_) => {
                bail!(
                    item.key_span =>
                    "`{}` is an entity's id, so it cannot be a variable too", excerpt(item.key);
                    "rename one of the two"
                )
            }
            None if name.is_scratch() => {
                bail!(
                    item.key_span =>
                    "`{}` is a scratch variable, which each run starts without", item.key;
                    "use a longer name"
                )
            }
            None => self.saved.world.set_variable(name, value),
        }
        Ok(())
    }

    /// The name that a key has now.
    pub fn name(&mut self, namespace: Namespace, key: &str) -> Name {
        self.saved.world.spell(self.renames.of(namespace, key))
    }

    /// The same for all the keys of one table, of which none may take the place of another.
    fn new_names<'k>(
        &mut self,
        namespace: Namespace,
        keys: &[(&'k str, Span)],
    ) -> Vec<Cow<'k, str>> {
        let written = keys.iter().map(|(key, _)| *key);
        if self.renames.is_empty() {
            return written.map(Cow::Borrowed).collect();
        }
        let names = self.renames.of_all(namespace, &written.collect::<Vec<_>>());
        for (&(key, span), &name) in keys.iter().zip(&names) {
            let wanted = self.renames.of(namespace, key);
            if wanted != name {
                let clash = fault!(
                    span =>
                    "`{}` is renamed to `{}`, which this save has too, so it keeps its old name",
                    excerpt(key),
                    excerpt(wanted);
                    "both values are kept; to use this one, rename it to a name of its own"
                );
                self.faults.push(clash.warning("rename-clash"));
            }
        }
        names
            .into_iter()
            .map(|name| Cow::Owned(name.to_owned()))
            .collect()
    }

    pub fn moment(&self, table: Item) -> Outcome<Minutes> {
        let calendar = &self.program.settings.calendar;
        let mut fields = table.fields()?;
        let season = |item: Item| {
            let name = self.renames.apply(item.text()?.trim());
            calendar.season_named(name).or_else(|fault| {
                if self.program.is_retired(name) {
                    Ok(0)
                } else {
                    Err(fault.at(item.span()))
                }
            })
        };
        let date = Date {
            year: fields.whole_or("year", 1..=Calendar::LAST_YEAR + 1, 1)?,
            season: fields.take("season").map_or(Ok(0), season)?,
            // An update may have made the seasons shorter.
            day: fields
                .whole_or(
                    "day",
                    1..=if self.saved.has_begun {
                        i64::MAX
                    } else {
                        calendar.days_per_season
                    },
                    1,
                )?
                .min(calendar.days_per_season),
            hour: fields.whole_or("hour", 0..=23, 0)?,
            minute: fields.whole_or("minute", 0..=59, 0)?,
        };
        fields.finish().map(|()| calendar.moment(date))
    }
}
