//! What a world gives its things and places that would have no effect, or not the one it seems to.

use super::Lints;
use super::dictionary::Dictionary;
use super::survey::Holder;
use crate::base::{Entity, Fault, Name, Text, Value, excerpt, fault, series};
use crate::compile::{ActionRole, Type};
use crate::population;
use crate::things::{self, types};
use crate::tools::timetables;

impl Lints<'_> {
    pub(super) fn settings(&mut self) {
        let world = self.world;
        for entity in world.entities() {
            if let Some(known) = types::type_in(&self.program.catalogue, world, entity) {
                let unlisted =
                    things::unlisted_material(known, world.stored(entity, Name::MATERIAL));
                self.warn_of("unlisted-material", entity, "material", unlisted);
                self.door(entity, known);
            }
            self.sayings(entity);
        }
        for place in world.of_kind(Name::LOCATION) {
            self.post(place);
            self.darkness(place);
        }
        self.conversations();
    }

    fn warn_of(
        &mut self,
        code: &'static str,
        entity: Entity,
        property: &str,
        fault: Option<Fault>,
    ) {
        let Some(fault) = fault else { return };
        let id = self.world.id(entity);
        let places = self.game.places();
        let listed = || {
            let place = self.world.link(entity, Name::AT)?;
            let position = self
                .world
                .linked(Name::PROP, Name::AT, place)
                .position(|prop| prop == entity)?;
            places.element(&self.world.id(place), "props", position)
        };
        if let Some(place) = places
            .property(&id, property)
            .or(places.entity(&id))
            .or_else(listed)
        {
            self.warn(code, fault.at(place));
        }
    }

    fn darkness(&mut self, place: Entity) {
        let Some(dark) = self.world.names().find("dark") else {
            return;
        };
        let is_read = self.survey.reads.contains_key(&Holder::Property(dark));
        if matches!(self.world.stored(place, dark), Value::Bool(true)) && !is_read {
            let idle =
                fault!("`dark` means nothing to the engine"; "write components = [\"dark\"]");
            self.warn_of("misspelt-setting", place, "dark", Some(idle));
        }
    }

    fn own_text(&self, entity: Entity, property: &str) -> Option<Text> {
        let name = self.world.names().find(property)?;
        self.world.stored(entity, name).as_text().cloned()
    }

    fn door(&mut self, door: Entity, known: &Type) {
        let world = self.world;
        let catalogue = &self.program.catalogue;
        let has = |role, name| {
            catalogue
                .actions_of(known)
                .any(|(it, _)| it.role == role && it.name.folded() == name)
        };
        if let Some(exit) = self
            .own_text(door, "exit")
            .filter(|_| has(ActionRole::Before, "go"))
            && !self
                .survey
                .stores
                .contains_key(&Holder::Property(Name::EXITS))
        {
            let place = world
                .link(door, Name::AT)
                .filter(|_| world.kind(door) == Name::PROP);
            let exits = place
                .into_iter()
                .flat_map(|place| things::exits(world, place));
            let exits: Vec<&Text> = exits.map(|(name, _)| name).collect();
            let hint = match (place, &exits[..]) {
                (None, _) => "only a prop of a location can stand in an exit".to_owned(),
                (_, []) => "give its location an exit".to_owned(),
                _ => format!("use {}", series(&exits, "or")),
            };
            let lost = fault!(
                "there is no exit \"{}\" for `{}` to stand in",
                excerpt(&exit),
                world.id(door)
            );
            let lost = lost.suggest(&exit, &exits).hint(hint);
            self.warn_of(
                "bad-door",
                door,
                "exit",
                (!exits.contains(&&exit)).then_some(lost),
            );
        }
        let is_lockable = known.features.iter().any(|feature| {
            let kind = &catalogue.features[feature.kind];
            kind.is_base && kind.name.folded() == "lockable"
        });
        let key = self
            .own_text(door, "key")
            .or(known.constant(Name::KEY).as_text().cloned());
        if let Some(key) = key.filter(|key| is_lockable && !catalogue.types.contains_key(key))
            && world.find_by_id(&key).is_none()
        {
            let items = world
                .of_kind(Name::ITEM)
                .take(10_000)
                .map(|item| world.id(item));
            let unknown = fault!(
                "no item or type is called \"{}\", so nothing fits this lock",
                excerpt(&key)
            )
            .suggest(&key, items.chain(catalogue.types.keys().cloned()))
            .hint("name one item as \"@id\", or a type of item");
            self.warn_of("bad-door", door, "key", Some(unknown));
        }
    }

    fn sayings(&mut self, owner: Entity) {
        for entry in population::entries(self.world, owner) {
            let stray = entry
                .says
                .as_deref()
                .and_then(timetables::foreign_placeholder);
            if let Some(stray) = stray
                && let Some(place) = timetables::written_at(self.game, self.world, owner, &entry)
            {
                self.warn("code-in-prose", stray.at(place));
            }
        }
    }

    fn post(&mut self, place: Entity) {
        let world = self.world;
        let is_guard = |name: &Value| name.as_text().is_some_and(|name| name.folded() == "guard");
        let has_guards = self.program.catalogue.types.values().any(|known| {
            known
                .constant(Name::COMPONENTS)
                .items()
                .iter()
                .any(is_guard)
        });
        if !population::is_post(world, place) || !has_guards {
            return;
        }
        let mut jobs = world.of_kind(Name::JOB);
        let job = jobs.find(|&job| world.link(job, Name::WORKPLACE) == Some(place));
        if job.is_some_and(|job| {
            population::watched_exits(world, place, world.link(job, Name::AREA)).is_empty()
        }) {
            let idle = fault!(
                "no exit of `{}` leads into its community, so a guard there stops nobody", world.id(place);
                "give the location inside an `area`, or name the exit with `watch`"
            );
            self.warn_of("bad-post", place, "poi", Some(idle));
        }
    }

    /// A game that reads `.talk` itself may keep anything there.
    fn conversations(&mut self) {
        let program = self.program;
        let Some(talk) = self.world.names().find("talk") else {
            return;
        };
        if self.survey.reads.contains_key(&Holder::Property(talk)) {
            return;
        }
        let scripts = Dictionary::of(program.scripts.iter().map(|script| &script.key));
        let unknown = |value: &Value| {
            let name = value
                .as_text()
                .filter(|name| program.script_with_text(name).is_none())?;
            let unknown = fault!(
                "there is no script called `{}` for `talk` to play",
                excerpt(name)
            );
            Some(
                unknown
                    .suggest(name, scripts.near(name))
                    .hint("write it under a header such as `scene:`"),
            )
        };
        for known in program.catalogue.types.values() {
            if let Some((fault, default)) =
                unknown(known.constant(talk)).zip(known.defaults.get(&talk))
            {
                self.warn("no-conversation", fault.at(default.span));
            }
        }
        for being in things::BEINGS
            .into_iter()
            .flat_map(|kind| self.world.of_kind(kind))
            .collect::<Vec<_>>()
        {
            self.warn_of(
                "no-conversation",
                being,
                "talk",
                unknown(self.world.stored(being, talk)),
            );
        }
    }
}
