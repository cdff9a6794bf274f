//! What `check` and `why` both say of a timetable's entries.

use crate::base::{Entity, Name, Span, Text};
use crate::engine::Game;
use crate::population::{self, Destination, TimetableEntry};
use crate::world::World;

/// `work`, `home` or a location's id.
pub(super) fn destination(world: &World, to: Destination) -> Text {
    match to {
        Destination::Work => "work".into(),
        Destination::Home => "home".into(),
        Destination::Place(place) => world.id(place),
    }
}

/// Where the starting world has an entry, unless play has changed it.
pub(super) fn written_at(
    game: &Game,
    world: &World,
    job: Entity,
    entry: &TimetableEntry,
) -> Option<Span> {
    let start = game.starting_world();
    let id = world.id(job);
    let job = start.find_by_id(&id)?;
    population::entries(start, job)
        .into_iter()
        .find(|written| {
            written.hour == entry.hour
                && destination(start, written.to) == destination(world, entry.to)
        })?;
    let position = start
        .stored(job, Name::TIMETABLE)
        .items()
        .iter()
        .position(|written| {
            written
                .fields()
                .any(|(key, hour)| key.folded() == "hour" && hour.as_whole() == Some(entry.hour))
        })?;
    game.places().element(&id, "timetable", position)
}
