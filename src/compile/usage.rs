//! Which names a program uses as variables, and which as properties.

use super::{Program, Target};
use crate::base::{Set, Text};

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
            for reference in script.code.iter().flat_map(|each| each.references()) {
                if let Target::Property(name) = reference.target {
                    properties.push(name);
                }
            }
        }
        self.for_each_expr(&mut |expr| {
            for reference in expr.references(&self.symbols) {
                match reference.target {
                    Target::Variable(name) => variables.push(name),
                    Target::Property(name) => properties.push(name),
                    Target::Text(text) => {
                        used.insert((Usage::Property, text.clone()));
                    }
                    _ => {}
                }
            }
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
