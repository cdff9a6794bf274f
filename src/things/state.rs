//! What this system keeps beside a world. None of it is saved.

use super::rules::Refusable;
use crate::base::{Entity, Name, Outcome, Text};
use crate::interpreter::Machine;
use crate::world::World;

pub(crate) struct State {
    /// Whom a builder plays, in place of the player.
    pub acting_as: Option<Entity>,
    pub referents: Referents,
    pub people: People,
    pub(super) refusable: Option<Refusable>,
    /// The doors that somebody is going through. They can be opened even in the dark.
    pub(super) doors_in_hand: Vec<Entity>,
}

/// What a typed line can refer back to. A shell keeps these from one command to the next.
#[derive(Default)]
pub(crate) struct Referents {
    /// The things of which the player was last asked "Which do you mean?".
    pub offered: Vec<Entity>,
    /// Those that were then named.
    pub chosen: Vec<Entity>,
    /// Whether the question was "With what?", so that the reply is the command's second thing.
    pub wants_target: bool,
    pub supplied_target: Option<Entity>,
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
    pub attack: fn(&mut Machine, attacker: Entity, victim: Entity) -> Outcome,
    /// Where somebody works who has no `workplace` of their own.
    pub usual_workplace: fn(&World, Entity) -> Option<Entity>,
}

impl State {
    pub fn new(people: People) -> State {
        State {
            acting_as: None,
            referents: Referents::default(),
            people,
            refusable: None,
            doors_in_hand: Vec::new(),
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
