//! The variables and properties that a game has, by which a slip in a typed expression is found.
//! In a script an unknown name is only `nothing`.

use super::survey::{GameFacts, Holder};
use crate::base::{Fault, Name, Outcome, Set, excerpt, fault};
use crate::compile::{Expr, Key, Node};
use crate::engine::Game;
use crate::interpreter::Machine;

#[derive(Default)]
pub(crate) struct Vocabulary {
    /// Read or set anywhere.
    pub variables: Set<Name>,
    properties: Set<Name>,
    /// Each variable or id, with a property that a script reads from it.
    pub paths: Set<(Name, Name)>,
}

impl Vocabulary {
    pub fn of(game: &Game) -> Vocabulary {
        let facts = GameFacts::of(game);
        let mut vocabulary = Vocabulary::default();
        let holders = facts.reads.keys().chain(facts.stores.keys());
        for holder in holders.chain(&facts.given) {
            match *holder {
                Holder::Variable(name) => vocabulary.variables.insert(name),
                Holder::Property(name) => vocabulary.properties.insert(name),
            };
        }
        vocabulary.properties.extend(facts.spelt);
        vocabulary.paths = facts.paths;
        vocabulary
    }

    /// Refuses an expression with a name that neither the game nor this world has.
    pub fn check(&self, machine: &Machine, expr: &Expr) -> Outcome {
        let mut unvisited = vec![expr];
        while let Some(expr) = unvisited.pop() {
            expr.for_each_child(&mut |child| unvisited.push(child));
            match &expr.node {
                Node::Global(name) if !self.is_variable(machine, *name) => {
                    return Err(self.unknown_variable(machine, *name).at(expr.span));
                }
                Node::Path(_, keys) => {
                    for key in keys {
                        if let Key::Named(key) = key
                            && !self.is_property(machine, key.name)
                        {
                            return Err(self.unknown_property(machine, key.name).at(expr.span));
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn is_variable(&self, machine: &Machine, name: Name) -> bool {
        self.variables.contains(&name) || !machine.world.variable(name).is_nothing()
    }

    fn is_property(&self, machine: &Machine, name: Name) -> bool {
        let world = &*machine.world;
        name.is_known()
            || self.properties.contains(&name)
            || !machine.program.symbols.derived(name).is_empty()
            || world.kinds().any(|kind| world.has_column(kind, name))
    }

    fn unknown_variable(&self, machine: &Machine, name: Name) -> Fault {
        let world = &*machine.world;
        let spelling = world.spelling(name);
        let variables = self.variables.iter().copied();
        let ids = world.entities().filter_map(|entity| world.named_id(entity));
        let names = variables.chain(ids).map(|known| &**world.spelling(known));
        fault!(
            "there is no variable or entity called `{}`",
            excerpt(spelling)
        )
        .suggest(spelling, names.chain(["true", "false", "nothing"]))
        .hint("write a number in digits, and a text in \"quotes\"")
    }

    fn unknown_property(&self, machine: &Machine, name: Name) -> Fault {
        let spelling = machine.world.spelling(name);
        let known = self
            .properties
            .iter()
            .map(|&known| machine.world.spelling(known));
        fault!(
            "nothing in this game has a property `{}`",
            excerpt(spelling)
        )
        .suggest(spelling, known)
    }
}
