//! Adds to a survey what is given as data: the starting world, the catalogue's defaults and
//! declarations.

use super::sorts::Sort;
use super::survey::{GameFacts, Holder};
use crate::base::{Name, Value, with_stack};
use crate::compile::{Program, Symbol};
use crate::story::bare_tag;
use crate::world::World;

impl GameFacts<'_> {
    pub fn declarations(&mut self, context @ (program, _): (&Program, &World)) {
        let symbols = &program.symbols;
        for (&name, default) in &symbols.defaults {
            self.stores.extend(
                symbols
                    .stores
                    .get(&name)
                    .map(|&span| (Holder::Variable(name), span)),
            );
            self.give(context, Holder::Variable(name), default);
        }
        for known in program.catalogue.types.values() {
            for &name in known.defaults.keys() {
                self.give(context, Holder::Property(name), known.constant(name));
            }
            self.given.extend(
                known
                    .states
                    .iter()
                    .map(|state| Holder::Property(state.name)),
            );
        }
        let derived = program
            .names
            .all()
            .filter(|&name| !symbols.derived(name).is_empty());
        self.given.extend(derived.map(Holder::Property));
        // Old saves bring these.
        for &name in symbols.renamed.values() {
            self.given
                .extend([Holder::Variable(name), Holder::Property(name)]);
            if let Some(Symbol::Script { id, .. }) = symbols.get(name) {
                self.mentions.push((None, id));
            }
        }
        self.given.extend(Name::known().map(Holder::Property));
        self.given.insert(Holder::Variable(Name::SPEAKER));
        self.perhaps_read
            .extend([Name::SPEAKER, Name::PLAYER, Name::ADVISORS, symbols.subject]);
        self.texts.extend(["male", "female"].map(Into::into));
        self.texts
            .extend(program.settings.calendar.seasons.iter().cloned());
    }

    pub fn world(&mut self, context @ (_, world): (&Program, &World)) {
        for (name, value) in world.set_variables() {
            self.give(context, Holder::Variable(name), &value);
        }
        let ids = world
            .names()
            .all()
            .filter(|&name| world.entity_with_id(name).is_some());
        self.given.extend(ids.map(Holder::Variable));
        for entity in world.entities() {
            for (name, value) in world.own_properties(entity) {
                self.in_world.insert(name);
                self.give(context, Holder::Property(name), &value);
            }
        }
        let waiting = world
            .queue()
            .map(|(_, queued)| queued.script)
            .chain(world.watches().map(|(_, watcher)| watcher));
        self.mentions.extend(waiting.map(|script| (None, script)));
    }

    pub fn value(&mut self, context @ (program, world): (&Program, &World), value: &Value) {
        match value {
            Value::Script(script) => self.mentions.push((self.within, *script)),
            Value::Text(text) => {
                self.mentions.extend(
                    program
                        .script_with_text(text)
                        .map(|script| (self.within, script)),
                );
                self.texts.insert(text.clone());
                if text.starts_with('@') {
                    self.texts.insert(bare_tag(text));
                }
                // A timetable's `says` has placeholders, and a text may be handed to
                // `StartWatching`.
                if text.contains('<') {
                    self.words(world, text);
                } else if !text.contains(' ') {
                    self.spelt.extend(names_in(world, text));
                }
            }
            Value::List(list) => {
                for item in list.iter() {
                    with_stack(|| self.value(context, item));
                }
            }
            Value::Record(record) => {
                for (key, field) in record.iter() {
                    self.given
                        .extend(world.names().find_text(key).map(Holder::Property));
                    with_stack(|| {
                        [&key.clone().into(), field].map(|part| self.value(context, part))
                    });
                }
            }
            _ => {}
        }
    }

    /// Counts each name in a text as one that may be read.
    pub fn words(&mut self, world: &World, text: &str) {
        self.perhaps_read.extend(names_in(world, text));
    }

    fn give(&mut self, context: (&Program, &World), holder: Holder, value: &Value) {
        self.given.insert(holder);
        self.note_sort(holder, Sort::of_value(value));
        if let Value::Text(text) = value {
            self.values.entry(holder).or_default().insert(text.clone());
        }
        self.value(context, value);
    }
}

fn names_in(world: &World, text: &str) -> impl Iterator<Item = Name> {
    let words = text.split(|letter| !unicode_ident::is_xid_continue(letter));
    words.filter_map(|word| world.names().find(word))
}
