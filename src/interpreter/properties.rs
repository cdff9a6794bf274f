//! Reading properties of entities, fields of records and positions of lists.

use super::Machine;
use crate::base::{Effects, Entity, Fault, Name, Outcome, Span, Text, Value, bail, excerpt, fault};
use crate::compile::{DefineId, Expr, Key, Node};

/// A key, once evaluated.
#[derive(Clone)]
pub(super) enum Access {
    Named(Name),
    Computed(Value),
}

impl Machine<'_> {
    /// An entity's property: derived if the game derives it, else its own, else its type's.
    #[inline]
    pub fn property(&mut self, entity: Entity, name: Name) -> Outcome<Value> {
        match name {
            Name::ID => Ok(self.world.id(entity).into()),
            Name::KIND => Ok(self.world.spelling(self.world.kind(entity)).clone().into()),
            _ => match self.derivation(entity, name) {
                Some(define) => self.derive(entity, define),
                None => self.own_or_typed(entity, name),
            },
        }
    }

    /// A property or a field of an element of a list, for a built-in that compares or adds them.
    #[inline]
    pub fn measure(&mut self, element: &Value, name: Name) -> Outcome<Value> {
        match element {
            Value::Entity(entity) => self.property(*entity, name),
            Value::Record(record) => Ok(record
                .get(self.world.spelling(name))
                .cloned()
                .unwrap_or_default()),
            _ => {
                bail!("{} in this list has no property `{}`", self.describe(element), self.world.spelling(name);
                "only entities and records have properties")
            }
        }
    }

    /// Whether reading this property of any entity is only a look at its column.
    pub fn is_stored(&self, name: Name) -> bool {
        let catalogue = &self.program.catalogue;
        !matches!(name, Name::ID | Name::KIND | Name::LOCATION | Name::PROPS)
            && self.program.symbols.derived(name).is_empty()
            && !catalogue.defaulted.contains(&name)
            && !catalogue.driven.contains(&name)
    }

    #[inline]
    pub fn derivation(&self, entity: Entity, name: Name) -> Option<DefineId> {
        let derivations = self.program.symbols.derived(name);
        derivations
            .iter()
            .find(|(kind, _)| *kind == self.world.kind(entity))
            .map(|(_, define)| *define)
    }

    pub(super) fn follow(&mut self, root: &Expr, keys: &[Key]) -> Outcome<Value> {
        let mut value = self.eval(root)?;
        for (position, key) in keys.iter().enumerate() {
            value = match (&value, key) {
                (Value::Entity(entity), Key::Named(key)) => self.property(*entity, key.name)?,
                _ => {
                    let access = self.access(key)?;
                    self.read(&value, &access)
                        .map_err(|fault| self.blame(fault, &value, root, &keys[..=position]))?
                }
            };
        }
        Ok(value)
    }

    pub(super) fn access(&mut self, key: &Key) -> Outcome<Access> {
        match key {
            Key::Named(key) => Ok(Access::Named(key.name)),
            Key::Computed(key) => self.eval(key).map(Access::Computed),
        }
    }

    pub(super) fn read(&mut self, owner: &Value, access: &Access) -> Outcome<Value> {
        let found = match owner {
            Value::Entity(entity) => {
                let name = match access {
                    Access::Named(name) => Some(*name),
                    Access::Computed(_) => self.world.names().find_text(&self.field_key(access)?),
                };
                return name.map_or(Ok(Value::Nothing), |name| self.property(*entity, name));
            }
            Value::Record(record) => record.get(&self.field_key(access)?),
            Value::List(list) => usize::try_from(self.position(access)? - 1)
                .ok()
                .and_then(|index| list.get(index)),
            _ => return Err(self.has_no_properties(owner)),
        };
        Ok(found.map_or(Value::Nothing, |found| self.world.living(found)))
    }

    /// The name of a property or a field. An entity stands for its id, and a script for its name.
    pub(super) fn field_key(&self, access: &Access) -> Outcome<Text> {
        match access {
            Access::Named(name) => Ok(self.world.spelling(*name).clone()),
            Access::Computed(key) => self.key_text(key).ok_or_else(|| {
                fault!("a key must be a name or an entity, but this one is {}", self.describe(key); "only a list has positions; for a number as a name write \"<n>\"")
            }),
        }
    }

    pub(super) fn key_text(&self, key: &Value) -> Option<Text> {
        match key {
            Value::Text(text) => Some(text.clone()),
            Value::Entity(entity) => Some(self.world.id(*entity)),
            Value::Script(script) => Some(self.program.script(*script).key.clone()),
            _ => None,
        }
    }

    pub(super) fn position(&self, access: &Access) -> Outcome<i64> {
        match access {
            Access::Computed(key) => key.as_whole().ok_or_else(|| {
                fault!("a position in a list must be a whole number, but this is {}", self.describe(key); "positions count from 1")
            }),
            Access::Named(name) => bail!("a list has no property `{}`", self.world.spelling(*name);
                "pick one of its elements first, as in `First(list)`, or use `Count(list)` or `Sum(list, 'property)`"),
        }
    }

    pub(super) fn has_no_properties(&self, owner: &Value) -> Fault {
        fault!("{} has no properties", self.describe(owner); "only entities, records and lists have them")
    }

    /// Says which part of a path was empty, if that is why its last key failed.
    #[cold]
    pub(super) fn blame(&self, fault: Fault, owner: &Value, root: &Expr, keys: &[Key]) -> Fault {
        let key_span = |key: &Key| match key {
            Key::Named(key) => key.span,
            Key::Computed(key) => key.span,
        };
        let [before @ .., last] = keys else {
            return fault;
        };
        let owner_span = before
            .last()
            .map_or(root.span, |key| root.span.to(key_span(key)));
        if !owner.is_nothing() {
            return fault.at(root.span.to(key_span(last)));
        }
        let key = excerpt(self.host.sources.text(key_span(last)));
        let empty = fault!(root.span.to(key_span(last)) => "{} is nothing, so it has no `{key}`", self.quoted(owner_span));
        match root.node {
            _ if before.is_empty() && root.span == (Span { end: root.span.start, ..root.span }) => {
                let subject = self.world.spelling(self.program.symbols.subject);
                empty.hint(format!("`.{key}` means `{subject}.{key}`; set `{subject}` under [vars] in the world"))
            }
            Node::Global(name) if before.is_empty() => {
                let set = self.world.names().all().filter(|&name| !self.world.slot(name).is_nothing());
                empty.suggest(self.world.spelling(name), set.map(|name| self.world.spelling(name)))
            }
            _ => empty,
        }
        .hint("give it a value first (`Record` is an empty record), or guard the line with a condition")
    }

    fn derive(&mut self, entity: Entity, define: DefineId) -> Outcome<Value> {
        let effects = self.program.symbols.effects_of(define);
        if self.is_pure && effects.any(Effects::IMPURE) {
            bail!("this place must be pure, but the property `{}` {}", self.program.define(define).name, effects.describe();
                "work it out in a statement and use the variable here");
        }
        self.with_it(entity.into(), |machine| machine.call_define(define, &[]))
    }
}
