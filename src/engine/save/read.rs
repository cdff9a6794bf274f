//! Reads world files: the clock, the variables and the entities.

use super::renames::Renames;
use super::{FORMAT, Saved, WorldFile};
use crate::base::toml_input::{self, Item};
use crate::base::{
    Calendar, Date, Entity, Faults, Limit, Map, Minutes, Name, Outcome, Sources, Span, Value, bail, excerpt, fault,
    fold, nearest, same_name,
};
use crate::compile::{Program, Symbol};
use crate::syntax::is_name;
use crate::world::{Id, World};

pub(super) struct Reader<'a> {
    pub program: &'a Program,
    pub faults: &'a mut Faults,
    pub saved: Saved,
    pub renames: Renames,
    /// By their folded ids as written.
    pub entities: Map<String, Entity>,
    /// The pieces of deeply nested values, until each is used.
    pub parts: Vec<Option<Item<'a>>>,
}

/// The tables of all the files, with what a mod replaces left out.
#[derive(Default)]
struct Tables<'a> {
    sections: Map<&'static str, (usize, Item<'a>)>,
    variables: Map<String, (usize, Item<'a>)>,
    entities: Map<String, (usize, Item<'a>)>,
    kinds: Map<String, Item<'a>>,
}

/// Reports every fault that it finds. If there is an error, what it returns is of no use.
pub(in crate::engine) fn read(
    program: &Program,
    sources: &Sources,
    files: &[WorldFile],
    may_be_old: bool,
    faults: &mut Faults,
) -> Saved {
    let documents: Vec<_> = files.iter().map(|world| toml_input::parse(sources, world.file, faults)).collect();
    let mut tables = Tables::default();
    for (world, document) in files.iter().zip(&documents) {
        let gathered =
            document.as_ref().map(|document| tables.gather(Item::new(world.file, document), world.layer, faults));
        faults.keep(gathered.unwrap_or(Ok(())));
    }
    let mut world = World::new(program.names.clone(), program.scripts.len(), 0);
    program.symbols.defaults.iter().for_each(|(name, default)| world.declare(*name, default.clone()));
    let engine = tables.sections.get("engine").map(|(_, engine)| *engine);
    let (run, agenda, strays) = Default::default();
    let saved = Saved { world, run, agenda, strays, has_begun: engine.is_some(), was_interrupted: false };
    let mut reader =
        Reader { program, faults, saved, renames: Renames::default(), entities: Map::default(), parts: Vec::new() };

    let engine = engine.map(|engine| reader.begin_engine(engine)).and_then(|fields| reader.faults.keep(fields));
    if may_be_old {
        reader.renames = Renames::new(program, &reader.saved.strays.renames);
    }
    reader.contents(&tables);
    if let Some(engine) = engine {
        let read = reader.engine(engine);
        reader.faults.keep(read);
    }
    reader.saved
}

impl<'a> Tables<'a> {
    fn gather(&mut self, document: Item<'a>, layer: usize, faults: &mut Faults) -> Outcome {
        let entries = document.exact_entries()?.collect::<Vec<_>>();
        if let Some(format) = entries.iter().find(|entry| same_name(entry.key, "format")) {
            let number = format.whole(1..=i64::MAX)?;
            if number > FORMAT {
                bail!(format.span() => "this save has the newer format {number}, and this Thorp reads up to {FORMAT}"; "open it with a newer Thorp");
            }
        }
        let mut entities = Vec::new();
        for entry in entries {
            let gathered = match World::NOT_KINDS.into_iter().find(|section| same_name(section, entry.key)) {
                Some("format") => Ok(()),
                Some("vars") => entry.entries().map(|variables| {
                    for variable in variables {
                        faults.keep(claim(&mut self.variables, fold(variable.key).into_owned(), layer, variable));
                    }
                }),
                Some(section) => claim(&mut self.sections, section, layer, entry),
                None => members_of_kind(entry)
                    .map(|members| entities.extend(members.into_iter().map(|member| (entry, member)))),
            };
            faults.keep(gathered);
        }
        // `[Person.a]` and `[person.b]` are one kind, and keep their order in the file.
        entities.sort_by_key(|(_, entity)| entity.key_span);
        for (kind, entity) in entities {
            if faults.keep(claim(&mut self.entities, fold(entity.key).into_owned(), layer, entity)).is_some() {
                self.kinds.insert(fold(entity.key).into_owned(), kind);
            }
        }
        Ok(())
    }
}

fn claim<'a, K: std::hash::Hash + Eq>(
    claims: &mut Map<K, (usize, Item<'a>)>,
    key: K,
    layer: usize,
    item: Item<'a>,
) -> Outcome {
    match claims.get(&key) {
        Some((first_layer, first)) if *first_layer == layer => {
            let twice = fault!(item.key_span => "`{}` is a duplicate: it is given twice", excerpt(item.key);
                "an id is unique in the whole world, whatever its kind or letter case");
            Err(twice.related("it is first given here", first.key_span))
        }
        _ => {
            claims.insert(key, (layer, item));
            Ok(())
        }
    }
}

fn members_of_kind(kind: Item) -> Outcome<Vec<Item>> {
    let name = excerpt(kind.key);
    let slip = || nearest(kind.key, World::NOT_KINDS).or(same_name(kind.key, "variables").then_some("vars"));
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
            bail!(bare.key_span => "[{name}] is a kind, so it holds entities and not `{}`", excerpt(bare.key);
            "give the entity an id, as in [{name}.some_id]")
        }
        None if !is_name(kind.key) => {
            bail!(kind.key_span => "`{name}` cannot be a kind of entity"; "a kind is one word")
        }
        None => Ok(members),
    }
}

impl<'a> Reader<'a> {
    fn contents(&mut self, tables: &Tables<'a>) {
        let made: Vec<Option<Entity>> = tables
            .entities
            .iter()
            .map(|(id, (_, item))| {
                let entity = self.create(tables.kinds[id].key, *item, tables);
                let entity = self.faults.keep(entity)?;
                self.entities.insert(id.clone(), entity);
                Some(entity)
            })
            .collect();
        for (entity, (_, item)) in made.iter().zip(tables.entities.values()) {
            let filled = entity.map_or(Ok(()), |entity| self.properties(entity, *item));
            self.faults.keep(filled);
        }
        for (_, item) in tables.variables.values() {
            let set = self.variable(*item, |name| tables.variables.contains_key(&*fold(name)));
            self.faults.keep(set);
        }
        // A property may have been spelt otherwise since, and events must give an id as it was written.
        for (_, item) in tables.entities.values() {
            let id = self.renames.apply(item.key);
            self.saved.world.add_names(|names| names.find(id).inspect(|&name| names.respell(name, id)));
        }
        if let Some((_, clock)) = tables.sections.get("clock") {
            let now = self.moment(*clock);
            self.saved.world.counters.now = self.faults.keep(now).unwrap_or_default();
        }
        if let Some((_, map)) = tables.sections.get("map") {
            self.faults.push(fault!(map.key_span => "this Thorp has no maps"; "remove [map]"));
        }
    }

    fn create(&mut self, kind: &str, item: Item, tables: &Tables) -> Outcome<Entity> {
        let serial = Id::serial_in(item.key, kind);
        if item.key.trim().is_empty() || item.key.contains(['@', ':']) {
            bail!(item.key_span => "an id cannot be empty or hold `@` or `:`"; "`@` stands only before an id that is referred to");
        }
        self.program
            .settings
            .limits
            .check(Limit::Entities, self.saved.world.entity_count() + 1)
            .map_err(|fault| fault.at(item.key_span))?;
        // Whatever its kind, no id that is generated later may come out the same.
        let counters = &mut self.saved.world.counters;
        counters.serial = counters
            .serial
            .max(item.key.rsplit_once('-').and_then(|(word, _)| Id::serial_in(item.key, word)).unwrap_or(0));
        let kind = self.name(kind, |_| false);
        let id = serial.map_or_else(
            || Id::Named(self.name(item.key, |id| tables.entities.contains_key(&*fold(id)))),
            Id::Generated,
        );
        if let Id::Named(name) = id {
            self.check_id(name, item.key_span);
        }
        Ok(self.saved.world.create(kind, Some(id)))
    }

    fn check_id(&mut self, id: Name, at: Span) {
        let spelling = excerpt(self.saved.world.spelling(id));
        if self.saved.world.entity_with_id(id).is_some() {
            self.faults.push(fault!(at => "two entities are renamed to `{spelling}`"; "give each an id of its own"));
        } else if let Some(&store) = self.program.symbols.stores.get(&id) {
            let assigned = fault!(store => "`{spelling}` is an entity's id, so it cannot be assigned to"; "rename the variable or the entity");
            self.faults.push(assigned.related("the entity is here", at));
        } else if let Some(symbol) = self.program.symbols.get(id) {
            let other = if matches!(symbol, Symbol::Script { .. }) { "script" } else { "`define`" };
            let hidden = fault!(at => "the id `{spelling}` is also the name of a {other}, which is what code will mean by it"; "rename one of the two");
            self.faults.push(hidden.warning("hidden-id"));
        }
    }

    fn properties(&mut self, entity: Entity, table: Item<'a>) -> Outcome {
        let entries = table.entries()?;
        for item in &entries {
            let name = self.name(item.key, |name| entries.iter().any(|other| same_name(other.key, name)));
            let value = self.value(*item);
            let Some(value) = self.faults.keep(value) else { continue };
            let world = &mut self.saved.world;
            match name {
                Name::ID if value.equals(&world.id(entity).into()) => {}
                Name::KIND if value.equals(&world.spelling(world.kind(entity)).clone().into()) => {}
                Name::ID | Name::KIND => self
                    .faults
                    .push(fault!(item.key_span => "an entity's `{}` comes from its table's name, [kind.id]", item.key;
                    "use a property of another name, such as `type`")),
                _ => world.set_property(entity, name, value),
            }
        }
        Ok(())
    }

    fn variable(&mut self, item: Item<'a>, is_also_given: impl Fn(&str) -> bool) -> Outcome {
        let (name, value) = (self.name(item.key, is_also_given), self.value(item)?);
        match self.saved.world.entity_with_id(name) {
            Some(entity) if value.equals(&Value::Entity(entity)) => {}
            Some(_) => {
                bail!(item.key_span => "`{}` is an entity's id, so it cannot be a variable too", excerpt(item.key); "rename one of the two")
            }
            None if name.is_scratch() => {
                bail!(item.key_span => "`{}` is a scratch variable, which each run starts without", item.key; "use a longer name")
            }
            None => self.saved.world.set_variable(name, value),
        }
        Ok(())
    }

    /// The name that a key has now. It is not renamed to one that is also given, which would lose a value.
    pub fn name(&mut self, key: &str, is_also_given: impl Fn(&str) -> bool) -> Name {
        let present = Some(self.renames.apply(key)).filter(|&new| new == key || !is_also_given(new)).unwrap_or(key);
        self.saved.world.add_names(|names| {
            let name = names.intern(present);
            names.respell(name, present);
            name
        })
    }

    pub fn moment(&self, table: Item) -> Outcome<Minutes> {
        let (calendar, mut fields) = (&self.program.settings.calendar, table.fields()?);
        let season = |item: Item| {
            calendar.season_named(self.renames.apply(item.text()?.trim())).map_err(|fault| fault.at(item.span()))
        };
        let date = Date {
            year: fields.whole_or("year", 1..=Calendar::LAST_YEAR + 1, 1)?,
            season: fields.take("season").map_or(Ok(0), season)?,
            day: fields.whole_or("day", 1..=calendar.days_per_season, 1)?,
            hour: fields.whole_or("hour", 0..=23, 0)?,
            minute: fields.whole_or("minute", 0..=59, 0)?,
        };
        fields.finish().map(|()| calendar.moment(date))
    }
}
