//! Going: through an exit, or a step on a grid.

use super::deeds::Refusal;
use super::matching::words;
use super::{distance, doors, looking, moving, places, telling};
use crate::base::{Entity, Name, Outcome, Text, Value};
use crate::interpreter::{About, Machine, phrasebook, translation};

/// Where somebody means to go. Each has the name that the hooks are told.
#[derive(Clone)]
pub(super) enum Way {
    Exit(Text, Entity),
    Cell(Text, (i64, i64)),
    /// A direction with no exit.
    Blocked(Text),
}

/// A step on a grid for each of the phrasebook's first directions.
const STEPS: [(i64, i64); 8] = [
    (0, -1),
    (0, 1),
    (1, 0),
    (-1, 0),
    (1, -1),
    (-1, -1),
    (1, 1),
    (-1, 1),
];

impl Way {
    pub fn name(&self) -> &Text {
        let (Way::Exit(name, _) | Way::Cell(name, _) | Way::Blocked(name)) = self;
        name
    }
}

/// Its position among the phrasebook's directions.
pub(super) fn direction(machine: &Machine, typed: &[String]) -> Option<usize> {
    let typed = typed.concat();
    ["directions", "short_directions"].iter().find_map(|list| {
        let position = phrasebook::phrase_list(machine, list)
            .iter()
            .position(|forms| forms.split('/').any(|known| words(known).concat() == typed))?;
        // A translation's list stands before the source's, and is as long.
        position.checked_rem(phrasebook::own_phrase_list(machine, list).len())
    })
}

fn direction_name(machine: &mut Machine, position: usize) -> Option<Text> {
    let names = translation::in_source(machine, |machine| {
        phrasebook::phrase_list(machine, "directions")
    });
    names.get(position).map(|&name| name.into())
}

/// The full name of a direction, and that of the one which leads back.
#[cfg(feature = "tools")]
pub(crate) fn opposite(machine: &mut Machine, typed: &str) -> Option<[Text; 2]> {
    const OPPOSITES: [usize; 10] = [1, 0, 3, 2, 7, 6, 5, 4, 9, 8];
    let there = direction(machine, &words(typed))?;
    let back = *OPPOSITES.get(there)?;
    Some([
        direction_name(machine, there)?,
        direction_name(machine, back)?,
    ])
}

pub(super) fn exits_of(machine: &mut Machine, who: Entity) -> Outcome<Vec<(Text, Entity)>> {
    match machine.world.location_of(who) {
        Some(place) => doors::known_exits(machine, place),
        None => Ok(Vec::new()),
    }
}

/// The one of some exits that these words mean.
pub(super) fn exit_called(
    machine: &Machine,
    exits: &[(Text, Entity)],
    typed: &[String],
) -> Option<(Text, Entity)> {
    let is_translation = |name: &str| {
        let Some(language) = translation::translating(machine) else {
            return false;
        };
        let term = language.term("", name);
        let cases = 0..language.grammar.case_count();
        let mut forms = cases.filter_map(|case| language.plain_form(term?, case));
        forms.any(|form| words(&form) == typed)
    };
    let by_name = exits
        .iter()
        .find(|(name, _)| words(name) == typed || is_translation(name));
    let by_direction = || {
        let meant = direction(machine, typed)?;
        exits
            .iter()
            .find(|(name, _)| direction(machine, &words(name)) == Some(meant))
    };
    by_name.or_else(by_direction).cloned()
}

/// With no exit that way, a step on the grid. `None` if the words are no direction.
pub(super) fn step_toward(machine: &mut Machine, who: Entity, typed: &[String]) -> Option<Way> {
    let position = direction(machine, typed)?;
    let name = direction_name(machine, position)?;
    let (x, y) = distance::position(machine, who);
    let cell = STEPS
        .get(position)
        .map(|(right, down)| (x + right, y + down));
    Some(match cell.zip(machine.world.link(who, Name::AT)) {
        Some((cell, place)) if distance::character_at(machine, place, cell).is_some() => {
            Way::Cell(name, cell)
        }
        _ => Way::Blocked(name),
    })
}

pub(super) fn doors_on(machine: &mut Machine, who: Entity, way: &Way) -> Outcome<Vec<Entity>> {
    match (way, machine.world.location_of(who)) {
        (Way::Exit(exit, to), Some(from)) => doors::in_exit(machine, from, exit, *to),
        _ => Ok(Vec::new()),
    }
}

pub(super) fn refusal<'a>(
    machine: &mut Machine<'a>,
    who: Entity,
    way: &Way,
) -> Outcome<Option<Refusal<'a>>> {
    match way {
        Way::Exit(exit, to) if machine.world.is_alive(*to) => {
            let guard = (super::people(machine).barring_guard)(machine, who, exit)?;
            Ok(guard.map(|guard| Refusal::about("barred", guard)))
        }
        Way::Cell(..) => Ok(None),
        _ => no_such_way(machine, who).map(Some),
    }
}

pub(super) fn no_such_way<'a>(machine: &mut Machine<'a>, who: Entity) -> Outcome<Refusal<'a>> {
    let exits = looking::exit_names(machine, machine.world.location_of(who))?;
    let phrase = if exits.is_empty() {
        "no_way_out"
    } else {
        "no_such_exit"
    };
    Ok(Refusal::Phrase(phrase, About::what(exits)))
}

pub(super) fn perform(machine: &mut Machine, who: Entity, way: &Way) -> Outcome {
    let reply = match way {
        Way::Exit(exit, to) => {
            walk(machine, who, exit, *to)?;
            looking::surroundings(machine, who)?
        }
        Way::Cell(_, cell) => step(machine, who, *cell)?,
        Way::Blocked(_) => String::new(),
    };
    telling::tell(machine, &[who], reply)
}

/// Takes somebody through an exit, in sight of whoever is at either end, if that is loaded.
pub(crate) fn walk(machine: &mut Machine, who: Entity, exit: &Text, to: Entity) -> Outcome {
    let from = machine.world.location_of(who);
    for (place, phrase) in [(from, "leaves"), (Some(to), "arrives")] {
        let Some(place) = place.filter(|&place| places::is_loaded(machine, place)) else {
            continue;
        };
        let mut onlookers = places::at(machine, &[Name::PERSON], place)?;
        onlookers.retain(|&onlooker| onlooker != who);
        let text = phrasebook::phrase(machine, phrase, About::what(exit.clone()).by(who))?;
        telling::tell(machine, &onlookers, text)?;
    }
    moving::put(machine, who, to)
}

fn step(machine: &mut Machine, who: Entity, (x, y): (i64, i64)) -> Outcome<String> {
    if let Some(place) = machine.world.link(who, Name::AT) {
        moving::vacate(machine, who, place, None)?;
    }
    machine.store_property(who, Name::X, Value::Whole(x))?;
    machine.store_property(who, Name::Y, Value::Whole(y))?;
    let cell = distance::cell_under(machine, who)?;
    let phrase = if cell.is_true() {
        "stepped_onto"
    } else {
        "done"
    };
    phrasebook::phrase(machine, phrase, About::what(cell))
}
