//! Which names a program uses as variables, and which as properties.

use super::{Key, Node, Op, Program};
use crate::base::{Name, Set, Text, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Usage {
    Variable,
    Property,
}

impl Program {
    /// Any text counts as a property, as in `Best(list, 'lore)`.
    pub fn usages(&self) -> Set<(Usage, Text)> {
        let mut variables = Vec::from_iter(self.symbols.stores.keys().copied());
        let mut properties = Vec::new();
        let mut used = Set::default();
        for script in &self.scripts {
            variables.extend(script.roles.iter().map(|role| role.name));
            for instruction in &script.code {
                if let Op::Assign(assignment) = &instruction.op {
                    properties.extend(named(&assignment.keys));
                }
            }
        }
        self.for_each_expr(&mut |expr| match &expr.node {
            Node::Global(name) | Node::GlobalOr(name, _) => variables.push(*name),
            Node::AdvisorsOr(name, _) | Node::Contestant(name, _) => properties.push(*name),
            Node::Path(_, keys) => properties.extend(named(keys)),
            Node::Constant(Value::Text(text)) => drop(used.insert((Usage::Property, text.clone()))),
            _ => {}
        });
        for known in self.catalogue.types.values() {
            properties.extend(
                known
                    .states
                    .iter()
                    .map(|state| state.name)
                    .chain(known.defaults.keys().copied()),
            );
        }
        for (usage, names) in [(Usage::Variable, variables), (Usage::Property, properties)] {
            used.extend(
                names
                    .into_iter()
                    .map(|name| (usage, self.names.text(name).clone())),
            );
        }
        used
    }
}

fn named(keys: &[Key]) -> impl Iterator<Item = Name> {
    keys.iter().filter_map(|key| {
        if let Key::Named(key) = key {
            Some(key.name)
        } else {
            None
        }
    })
}
