//! What `check` and `why` both say of a timetable's entries.

use crate::base::{Entity, Fault, Name, Span, Text, Value, excerpt, fault};
use crate::engine::Game;
use crate::population::{self, Destination, TimetableEntry};
use crate::syntax::is_name;
use crate::world::World;

/// `work`, `home` or a location's id.
pub(super) fn destination(world: &World, to: Destination) -> Text {
    match to {
        Destination::Work => "work".into(),
        Destination::Home => "home".into(),
        Destination::Place(place) => world.id(place),
    }
}

/// Empty for an entry that always applies.
pub(super) fn condition(entry: &TimetableEntry) -> String {
    let when = entry.when.as_ref();
    when.map(|name| format!(" when {name}")).unwrap_or_default()
}

/// Where the starting world has an entry of a job or a person, unless play has changed it.
pub(super) fn written_at(
    game: &Game,
    world: &World,
    owner: Entity,
    entry: &TimetableEntry,
) -> Option<Span> {
    let start = game.starting_world();
    let id = world.id(owner);
    let owner = start.find_by_id(&id)?;
    population::entries(start, owner)
        .into_iter()
        .find(|written| {
            written.moment == entry.moment
                && destination(start, written.to) == destination(world, entry.to)
        })?;
    let is_it = |written: &Value| {
        matches!(written, Value::Record(written)
            if population::moment_of(written) == Some(entry.moment) && written.field("when").as_text() == entry.when.as_ref())
    };
    let position = start
        .stored(owner, Name::TIMETABLE)
        .items()
        .iter()
        .position(is_it)?;
    game.places().element(&id, "timetable", position)
}

/// Objects to a MUD's `$name$` in a `says`.
pub(super) fn foreign_placeholder(says: &str) -> Option<Fault> {
    let pieces: Vec<&str> = says.split('$').collect();
    let inner = pieces.get(1..pieces.len() - 1)?;
    let word = inner.iter().find(|word| is_name(word))?;
    Some(fault!(
        "`${}$` is plain text, so the player would read it as typed", excerpt(word);
        "write <actor> for whoever sets off, and <he/she> or <his/her> for a pronoun"
    ))
}
