//! What this system keeps beside a world. None of it is saved.

use crate::base::{Entity, Name, Outcome, Text};
use crate::interpreter::Machine;

pub(crate) struct State {
    /// Whom a builder plays, in place of the player.
    pub acting_as: Option<Entity>,
    pub referents: Referents,
    pub people: People,
}

/// What a typed line can refer back to. A shell keeps these from one command to the next.
#[derive(Default)]
pub(crate) struct Referents {
    /// The things of which the player was last asked "Which do you mean?".
    pub offered: Vec<Entity>,
    /// Those that were then named.
    pub chosen: Vec<Entity>,
    /// What "it" means in the next command.
    pub antecedent: Option<Entity>,
    /// The first thing that a command has picked.
    pub picked: Option<Entity>,
}

/// What the population, which lies above this system, lends it.
#[derive(Clone, Copy)]
pub(crate) struct People {
    /// The guard, if any, who stops somebody from leaving by an exit.
    pub barring_guard: fn(&mut Machine, who: Entity, exit: &Text) -> Outcome<Option<Entity>>,
    /// Somebody has left a location, or come to one.
    pub moved: fn(&mut Machine, who: Entity, from: Option<Entity>) -> Outcome,
    /// Gives a character that `Spawn` has made its name, level and kit.
    pub born: fn(&mut Machine, Entity) -> Outcome,
}

impl State {
    pub fn new(people: People) -> State {
        State {
            acting_as: None,
            referents: Referents::default(),
            people,
        }
    }
}

pub(crate) fn people(machine: &Machine) -> People {
    machine.state::<State>().people
}

pub(crate) fn referents<'m>(machine: &'m mut Machine) -> &'m mut Referents {
    &mut machine.state_mut::<State>().referents
}

/// Whoever types the commands.
pub(crate) fn player(machine: &Machine) -> Option<Entity> {
    let own = machine.world.slot(Name::PLAYER).as_entity();
    let player = machine.state::<State>().acting_as.or(own)?;
    machine.world.is_alive(player).then_some(player)
}
