//! The `renamed` declarations that a save has not been through yet.

use crate::base::{List, Map, Record, Set, Text, Value};
use crate::compile::{Program, Usage};

#[derive(Default)]
pub(crate) struct Renames {
    pairs: Map<Text, Text>,
    /// How the game's code uses each name, if there is anything to rename.
    used: Set<(Usage, Text)>,
}

/// How a save notes each of the game's renamings, so that a name used anew is not renamed again.
pub(super) fn noted(program: &Program) -> impl Iterator<Item = (String, &Text, &Text)> {
    let pairs = program.symbols.renamed.iter().map(|(old, new)| (program.names.text(*old), program.names.text(*new)));
    pairs.map(|(old, new)| (format!("{} to {}", old.folded(), new.folded()), old, new))
}

impl Renames {
    pub fn new(program: &Program, done: &[String]) -> Renames {
        let pending = noted(program).filter(|(note, ..)| !done.contains(note));
        let pairs: Map<_, _> = pending.map(|(_, old, new)| (old.clone(), new.clone())).collect();
        Renames { used: if pairs.is_empty() { Set::default() } else { program.usages() }, pairs }
    }

    /// A value that names types of the catalogue, with what they are called now.
    pub fn of_types(&self, value: Value) -> Value {
        match value {
            _ if self.pairs.is_empty() => value,
            Value::Text(name) => self.apply(&name).into(),
            Value::List(names) => names.iter().map(|name| self.of_types(name.clone())).collect::<List>().into(),
            Value::Record(shares) => {
                shares.iter().map(|(name, share)| (self.apply(name).into(), share.clone())).collect::<Record>().into()
            }
            other => other,
        }
    }

    /// A job's kit, whose slots keep their names.
    pub fn of_kit(&self, kit: Value) -> Value {
        let Value::Record(slots) = &kit else { return kit };
        slots.iter().map(|(slot, types)| (slot.clone(), self.of_types(types.clone()))).collect::<Record>().into()
    }

    /// What a variable or a property is called now. Renaming `gold` leaves `.gold` alone while the code still has that.
    pub fn of<'a>(&'a self, usage: Usage, name: &'a str) -> &'a str {
        let (new, is_used) = (self.apply(name), |name: &str| self.used.contains(&(usage, Text::from(name))));
        if new != name && is_used(name) && !is_used(new) { name } else { new }
    }

    /// A name and the keys inside it, as in `exits.north`. Only the name is renamed.
    pub fn of_path(&self, usage: Usage, path: &str) -> Text {
        let (name, inside) = path.split_at(path.find('.').unwrap_or(path.len()));
        format!("{}{inside}", self.of(usage, name)).into()
    }

    /// Those of a new version of a game that an old one did not have.
    #[cfg(feature = "cli")]
    pub fn between(old: &Program, new: &Program) -> Renames {
        Renames::new(new, &noted(old).map(|(note, ..)| note).collect::<Vec<_>>())
    }

    /// What a name is called now.
    pub fn apply<'a>(&'a self, mut name: &'a str) -> &'a str {
        // A cycle of renamings ends where it has gone round.
        for _ in 0..self.pairs.len() {
            let Some(new) = self.pairs.get(&Text::from(name)) else { break };
            name = new;
        }
        name
    }
}
