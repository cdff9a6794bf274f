//! What the systems above the interpreter lend it. It knows none of them by name.

use std::any::Any;

use super::registers::CodeCache;
use super::{Builtin, Machine};
use crate::base::{Effects, Entity, Name, Outcome, Text, Value};
use crate::compile::Program;
use crate::world::World;

pub(crate) struct Systems {
    /// Fills the roles of the innermost frame's script, but for those given.
    pub cast: fn(&mut Machine, given: &[Name]) -> Outcome,
    pub supplier: Supplier,
    pub followers: &'static [Follower],
    /// What each system keeps beside a world that has just been opened.
    pub new_states: fn() -> States,
}

/// Gives entities properties that they do not hold themselves, such as the defaults of a type.
pub(crate) struct Supplier {
    /// Any other property is read straight from its column.
    pub properties: fn(&Program) -> Vec<Name>,
    /// Those of them that may differ from what the entity holds, or that may not be assigned to.
    pub overriding: fn(&Program) -> Vec<Name>,
    pub read: fn(&mut Machine, Entity, Name) -> Outcome<Value>,
    pub check_assignable: fn(&Machine, Entity, Name) -> Outcome,
    /// Whether a value is what the entity would read without it, and so need not be kept.
    pub is_default: fn(&Machine, Entity, Name, &Value) -> bool,
    /// What to call an entity that has no `name`.
    pub common_name: fn(&mut Machine, Entity) -> Outcome<Option<Text>>,
    /// The same for one whose `name` is only a noun, such as "smith". `None` for a proper name.
    pub name_with_article: fn(&mut Machine, Entity) -> Outcome<Option<Text>>,
}

/// A system that acts on some stores, after they are made.
pub(crate) struct Follower {
    /// It follows every property of these kinds.
    pub kinds: &'static [Name],
    /// And these properties of every kind.
    pub properties: fn(&Program) -> Vec<Name>,
    pub stored: fn(&mut Machine, Entity, Name, old: &Value) -> Outcome,
}

/// One value for each system, of the system's own type.
pub(crate) struct States(pub Vec<Box<dyn Any + Send>>);

/// A program with its systems, and what follows from the two.
pub(crate) struct Rules {
    pub program: Program,
    pub systems: Systems,
    /// In the order of the program's `BuiltinId`s.
    pub(super) builtins: Vec<&'static Builtin>,
    /// By name. One that a world has added has the default.
    traits: Vec<Traits>,
    pub(super) code: CodeCache,
    /// Whether reading some derived property rolls dice or changes the world.
    pub(super) derives_with_effects: bool,
}

/// What sets a property or a kind apart from those that are only stored.
#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    pub is_supplied: bool,
    pub is_overridden: bool,
    /// The world keeps an index of it.
    pub is_indexed: bool,
    /// It is `id` or `kind`, or a `define` derives it for some kind.
    pub is_worked_out: bool,
    /// One bit for each follower.
    pub followers_of_property: u8,
    pub followers_of_kind: u8,
}

impl Traits {
    #[inline(always)]
    pub fn is_stored(self) -> bool {
        !self.is_supplied && !self.is_worked_out
    }

    /// Whether an entity that holds a value for it reads that value.
    #[inline(always)]
    pub fn is_own_if_set(self) -> bool {
        !self.is_overridden && !self.is_worked_out
    }

    /// Whether a store to it is no more than a write to its column, in a kind that no system
    /// follows.
    #[inline(always)]
    pub fn is_freely_stored(self) -> bool {
        self.is_own_if_set() && !self.is_indexed && self.followers_of_property == 0
    }
}

impl Rules {
    pub fn new(program: Program, builtins: Vec<&'static Builtin>, systems: Systems) -> Rules {
        let mut traits = vec![Traits::default(); program.names.len()];
        for name in program.names.all() {
            traits[name.index()].is_indexed = World::is_indexed(name);
            let is_derived = !program.symbols.derived(name).is_empty();
            traits[name.index()].is_worked_out =
                is_derived || matches!(name, Name::ID | Name::KIND);
        }
        for name in (systems.supplier.properties)(&program) {
            traits[name.index()].is_supplied = true;
        }
        for (position, follower) in systems.followers.iter().enumerate() {
            for name in (follower.properties)(&program) {
                traits[name.index()].followers_of_property |= 1 << position;
            }
            for kind in follower.kinds {
                traits[kind.index()].followers_of_kind |= 1 << position;
            }
        }
        for name in (systems.supplier.overriding)(&program) {
            traits[name.index()].is_overridden = true;
        }
        let code = CodeCache::new(program.scripts.len(), program.defines.len());
        let symbols = &program.symbols;
        let mut derivations = program.names.all().flat_map(|name| symbols.derived(name));
        let derives_with_effects =
            derivations.any(|(_, define)| symbols.effects_of(*define).any(Effects::IMPURE));
        drop(derivations);
        Rules {
            program,
            systems,
            builtins,
            traits,
            code,
            derives_with_effects,
        }
    }

    #[inline]
    pub(super) fn traits(&self, name: Name) -> Traits {
        self.traits.get(name.index()).copied().unwrap_or_default()
    }

    /// Whether some system follows the stores to entities of a kind.
    #[inline(always)]
    pub(super) fn is_followed(&self, kind: Name) -> bool {
        let traits = self.traits.get(kind.index());
        traits.is_some_and(|traits| traits.followers_of_kind != 0)
    }

    /// Whether no system has a say in what this property reads as.
    pub fn is_stored_or_derived(&self, name: Name) -> bool {
        !self.traits(name).is_supplied
    }

    /// Whether reading this property of any entity is only a look at its column.
    pub fn is_stored(&self, name: Name) -> bool {
        self.traits(name).is_stored()
    }
}

const GIVEN: &str = "`Systems::new_states` gives each system its state";

impl States {
    pub fn get<State: Any>(&self) -> &State {
        self.0
            .iter()
            .find_map(|state| state.downcast_ref())
            .expect(GIVEN)
    }

    pub fn get_mut<State: Any>(&mut self) -> &mut State {
        self.0
            .iter_mut()
            .find_map(|state| state.downcast_mut())
            .expect(GIVEN)
    }
}
