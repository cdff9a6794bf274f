//! The `renamed` declarations that a save has not been through yet.

use crate::base::{Map, Text};
use crate::compile::Program;

#[derive(Default)]
pub(super) struct Renames(Map<Text, Text>);

/// How a save notes each of the game's renamings, so that a name used anew is not renamed again.
pub(super) fn noted(program: &Program) -> impl Iterator<Item = (String, &Text, &Text)> {
    let pairs = program.symbols.renamed.iter().map(|(old, new)| (program.names.text(*old), program.names.text(*new)));
    pairs.map(|(old, new)| (format!("{} to {}", old.folded(), new.folded()), old, new))
}

impl Renames {
    pub fn new(program: &Program, done: &[String]) -> Renames {
        Renames(
            noted(program)
                .filter(|(note, ..)| !done.contains(note))
                .map(|(_, old, new)| (old.clone(), new.clone()))
                .collect(),
        )
    }

    /// What a name is called now.
    pub fn apply<'a>(&'a self, mut name: &'a str) -> &'a str {
        // A cycle of renamings ends where it has gone round.
        for _ in 0..self.0.len() {
            let Some(new) = self.0.get(&Text::from(name)) else { break };
            name = new;
        }
        name
    }
}
