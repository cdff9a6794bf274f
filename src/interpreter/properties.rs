//! Reading properties of entities, fields of records and positions of lists.

use super::Machine;
use crate::base::{Effects, Entity, Fault, Name, Outcome, Span, Text, Value, bail, excerpt, fault};
use crate::compile::{DefineId, Expr, Key, Node};
use crate::interpreter::eval;
use crate::interpreter::values;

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
            _ => match derivation(self, entity, name) {
                Some(define) => derive(self, entity, define),
                None if self.rules.traits(name).is_supplied => {
                    (self.rules.systems.supplier.read)(self, entity, name)
                }
                None => Ok(self.world.own(entity, name)),
            },
        }
    }
}

/// A property or a field of an element of a list, for a built-in that compares or adds them.
#[inline]
pub(crate) fn measure(machine: &mut Machine, element: &Value, name: Name) -> Outcome<Value> {
    match element {
        Value::Entity(entity) => machine.property(*entity, name),
        Value::Record(record) => Ok(record
            .get(machine.world.spelling(name))
            .cloned()
            .unwrap_or_default()),
        _ => {
            bail!(
                "{} in this list has no property `{}`",
                values::describe(machine, element),
                machine.world.spelling(name);
                "only entities and records have properties"
            )
        }
    }
}

#[inline]
pub(crate) fn derivation(machine: &Machine, entity: Entity, name: Name) -> Option<DefineId> {
    let derivations = machine.program.symbols.derived(name);
    derivations
        .iter()
        .find(|(kind, _)| *kind == machine.world.kind(entity))
        .map(|(_, define)| *define)
}

pub(super) fn access(machine: &mut Machine, key: &Key) -> Outcome<Access> {
    match key {
        Key::Named(key) => Ok(Access::Named(key.name)),
        Key::Computed(key) => machine.eval(key).map(Access::Computed),
    }
}

pub(super) fn read(machine: &mut Machine, owner: &Value, access: &Access) -> Outcome<Value> {
    let found = match owner {
        Value::Entity(entity) => {
            let name = match access {
                Access::Named(name) => Some(*name),
                Access::Computed(_) => machine
                    .world
                    .names()
                    .find_text(&field_key(machine, access)?),
            };
            return name.map_or(Ok(Value::Nothing), |name| machine.property(*entity, name));
        }
        Value::Record(record) => record.get(&field_key(machine, access)?),
        Value::List(list) => usize::try_from(position(machine, access)? - 1)
            .ok()
            .and_then(|index| list.get(index)),
        _ => return Err(has_no_properties(machine, owner)),
    };
    Ok(found.map_or(Value::Nothing, |found| machine.world.living(found)))
}

/// The name of a property or a field. An entity stands for its id, and a script for its name.
pub(super) fn field_key(machine: &Machine, access: &Access) -> Outcome<Text> {
    match access {
        Access::Named(name) => Ok(machine.world.spelling(*name).clone()),
        Access::Computed(key) => key_text(machine, key).ok_or_else(|| {
            fault!(
                "a key must be a name or an entity, but this one is {}",
                values::describe(machine, key);
                "only a list has positions; for a number as a name write \"<n>\""
            )
        }),
    }
}

pub(super) fn key_text(machine: &Machine, key: &Value) -> Option<Text> {
    match key {
        Value::Text(text) => Some(text.clone()),
        Value::Entity(entity) => Some(machine.world.id(*entity)),
        Value::Script(script) => Some(machine.program.script(*script).key.clone()),
        _ => None,
    }
}

pub(super) fn position(machine: &Machine, access: &Access) -> Outcome<i64> {
    match access {
        Access::Computed(key) => key.as_whole().ok_or_else(|| {
            fault!(
                "a position in a list must be a whole number, but this is {}",
                values::describe(machine, key);
                "positions count from 1"
            )
        }),
        Access::Named(name) => bail!(
            "a list has no property `{}`", machine.world.spelling(*name);
            "pick one of its elements first, as in `First(list)`, or use `Count(list)` or \
             `Sum(list, 'property)`"
        ),
    }
}

pub(super) fn has_no_properties(machine: &Machine, owner: &Value) -> Fault {
    fault!(
        "{} has no properties", values::describe(machine, owner);
        "only entities, records and lists have them"
    )
}

/// Says which part of a path was empty, if that is why its last key failed.
#[cold]
pub(super) fn blame(
    machine: &Machine,
    fault: Fault,
    owner: &Value,
    root: &Expr,
    keys: &[Key],
) -> Fault {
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
    let key = excerpt(machine.host.sources.text(key_span(last)));
    let empty = fault!(
        root.span.to(key_span(last)) =>
        "{} is nothing, so it has no `{key}`", values::quoted(machine, owner_span)
    );
    match root.node {
        _ if before.is_empty()
            && root.span
                == (Span {
                    end: root.span.start,
                    ..root.span
                }) =>
        {
            let subject = machine.world.spelling(machine.program.symbols.subject);
            empty.hint(format!(
                "`.{key}` means `{subject}.{key}`; set `{subject}` under [vars] in the world"
            ))
        }
        Node::Global(name) if before.is_empty() => {
            let set = machine
                .world
                .names()
                .all()
                .filter(|&name| !machine.world.slot(name).is_nothing());
            empty.suggest(
                machine.world.spelling(name),
                set.map(|name| machine.world.spelling(name)),
            )
        }
        _ => empty,
    }
    .hint("give it a value first (`Record` is an empty record), or guard the line with a condition")
}

fn derive(machine: &mut Machine, entity: Entity, define: DefineId) -> Outcome<Value> {
    let effects = machine.program.symbols.effects_of(define);
    if machine.scope.is_pure && effects.any(Effects::IMPURE) {
        bail!(
            "this place must be pure, but the property `{}` {}",
            machine.program.define(define).name,
            effects.describe();
            "work it out in a statement and use the variable here"
        );
    }
    eval::call_define(machine, define, [entity.into()])
}
