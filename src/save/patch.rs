//! Brings a save into line with a starting world that has changed, in all that play has not
//! touched.

use std::sync::Arc;

use super::read::WorldReader;
use super::start::{Counterparts, Notes, Origin, carried_over, id_in, named};
use super::{Saved, StartingWorld, forgotten};
use crate::base::toml_input::Item;
use crate::base::{Entity, MAX_WHOLE, Map, Name, Outcome, Record, Set, Text, Value, with_stack};
use crate::compile::Usage;
use crate::world::{Id, World};

impl WorldReader<'_> {
    /// Reads `[engine.start]` and acts on it. Returns whether the starting world had changed.
    pub fn follow(&mut self, start: &Arc<StartingWorld>, table: Item) -> Outcome<bool> {
        let mut fields = table.fields()?;
        let mut origin = Origin::new(start);
        let is_patched = fields.need("fingerprint")?.text()? != origin.fingerprint(self.program);
        // A prop's id is made of its location's and its type.
        let renamed = |id: &str| {
            Text::from(
                id.split('/')
                    .map(|part| self.renames.apply(part))
                    .collect::<Vec<_>>()
                    .join("/"),
            )
        };
        let keys = |usage, paths: Vec<String>| {
            paths
                .iter()
                .map(|path| self.renames.of_path(usage, path))
                .collect()
        };
        let mut notes = Notes {
            variables: keys(Usage::Variable, fields.texts("vars")?),
            ..Notes::default()
        };
        notes.added = fields
            .texts("added")?
            .iter()
            .map(|id| renamed(id))
            .collect();
        notes.destroyed = fields
            .texts("destroyed")?
            .iter()
            .map(|id| renamed(id))
            .collect();
        for entity in fields.table("changed")? {
            let paths = entity
                .items()?
                .map(|path| path.text().map(str::to_owned))
                .collect::<Outcome<_>>()?;
            notes
                .changed
                .insert(renamed(entity.key), keys(Usage::Property, paths));
        }
        let serials = fields
            .table("last_ids")?
            .into_iter()
            .map(|last| Ok((renamed(last.key), last.whole(0..=MAX_WHOLE)? as u64)));
        let serials: Map<Text, u64> = serials.collect::<Outcome<_>>()?;
        fields.finish()?;
        // A game given as bare scripts has no starting world, which is not to say that its old one
        // was emptied.
        if is_patched && !start.has_files {
            return Ok(false);
        } else if is_patched {
            apply(&mut self.saved, origin.start(), &notes, &serials);
        }
        origin.hidden = still_hidden(notes, &origin, &self.saved.world);
        self.saved.update_notes.origin = Some(origin);
        Ok(is_patched)
    }
}

fn apply(saved: &mut Saved, start: &World, notes: &Notes, serials: &Map<Text, u64>) {
    let world = &mut saved.world;
    let is_plays = |world: &World, entity: Entity| {
        let id = world.id(entity);
        let kind = world.spelling(world.kind(entity));
        notes.added.contains(&id)
            || Id::serial_in(&id, kind)
                .is_some_and(|serial| serial > serials.get(kind).copied().unwrap_or_default())
    };
    let counterparts = Counterparts::new(start, world);
    let mut pairs = Map::default();
    for old in start.entities() {
        pairs.extend(counterparts.of(old).map(|new| (old, new)));
    }
    for old in start
        .entities()
        .filter(|&old| !notes.destroyed.contains(&start.id(old)))
    {
        pairs.entry(old).or_insert_with(|| {
            let kind = world.intern_text(start.spelling(start.kind(old)));
            let id = id_in(world, start, old);
            world.create(kind, Some(id))
        });
    }
    let counterpart = |old| pairs.get(&old).copied();
    let untouched = Set::default();
    for (&old, &new) in &pairs {
        if !is_plays(world, new) {
            let patched = carried_over(start, start.own_properties(old), &counterpart);
            let played = named(world, world.own_properties(new));
            let result = merged(
                &patched,
                &played,
                "",
                notes.changed.get(&world.id(new)).unwrap_or(&untouched),
            );
            for (key, _) in played.iter().chain(result.iter()) {
                let name = world.intern_text(key);
                world.set_property(new, name, result.get(key).cloned().unwrap_or_default());
            }
        }
    }
    let patched = carried_over(start, start.set_variables(), &counterpart);
    let played = named(world, world.set_variables());
    for (key, value) in merged(&patched, &played, "", &notes.variables).iter() {
        let name = world.intern_text(key);
        if world.entity_with_id(name).is_none() {
            world.set_variable(name, value.clone());
        }
    }
    // What the patch removed goes, unless play changed it or anything that stays refers to it.
    let followed: Set<Entity> = pairs.into_values().collect();
    let is_removed = |&entity: &Entity| {
        !followed.contains(&entity)
            && !is_plays(world, entity)
            && !notes.changed.contains_key(&world.id(entity))
    };
    let removed = world.entities().filter(is_removed).collect();
    for entity in forgotten::unreferenced(removed, (world, &saved.run, &saved.agenda)) {
        world.destroy(entity);
    }
    break_cycles(world);
}

/// The patch's fields, but for those that play has changed.
fn merged(patched: &Record, played: &Record, path: &str, changed: &Set<Text>) -> Record {
    let field = |key: &Text| {
        let path = format!("{path}{key}");
        let inside = format!("{path}.");
        let is_changed_inside = || {
            changed
                .iter()
                .any(|note| note.folded().starts_with(&*crate::base::fold(&inside)))
        };
        match (patched.get(key), played.get(key)) {
            (_, played) if changed.contains(&Text::from(path)) => played.cloned().into(),
            (Some(Value::Record(patched)), Some(Value::Record(played))) => {
                with_stack(|| merged(patched, played, &inside, changed)).into()
            }
            (None, Some(Value::Record(played))) if is_changed_inside() => {
                with_stack(|| merged(&Record::default(), played, &inside, changed)).into()
            }
            (_, Some(played @ Value::Record(_))) if is_changed_inside() => played.clone(),
            (patched, _) => patched.cloned().into(),
        }
    };
    let keys = patched
        .iter()
        .chain(played.iter().filter(|(key, _)| patched.get(key).is_none()));
    keys.map(|(key, _)| (key.clone(), field(key))).collect()
}

/// Play may have put the bag in the box, and the patch the box in the bag.
fn break_cycles(world: &mut World) {
    for property in [Name::AT, Name::PARENT] {
        for entity in world.entities().collect::<Vec<_>>() {
            let onward = std::iter::successors(world.link(entity, property), |&next| {
                world.link(next, property)
            });
            let is_ruled = property == Name::AT
                || matches!(world.kind(entity), Name::AREA | Name::CITIZENSHIP);
            if is_ruled
                && onward
                    .take(World::DEEPEST_HOLDING)
                    .any(|next| next == entity)
            {
                world.set_property(entity, property, Value::Nothing);
            }
        }
    }
}

/// Those of a save's notes that the next save would otherwise lose.
fn still_hidden(mut notes: Notes, origin: &Origin, world: &World) -> Notes {
    if notes.changed.is_empty() && notes.variables.is_empty() && notes.destroyed.is_empty() {
        return Notes::default();
    }
    let shown = origin.notes(world, &Set::default());
    let exists = |id: &Text| world.find_by_id(id).is_some();
    notes
        .variables
        .retain(|name| !shown.variables.contains(name));
    notes
        .destroyed
        .retain(|id| !shown.destroyed.contains(id) && !exists(id));
    notes.added.clear();
    notes.changed.retain(|id, keys| {
        keys.retain(|key| {
            shown
                .changed
                .get(id)
                .is_none_or(|shown| !shown.contains(key))
        });
        !keys.is_empty() && !shown.added.contains(id) && exists(id)
    });
    notes
}
