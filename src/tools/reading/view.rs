//! What a published page shows of a reading, as JSON.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::Reading;
use crate::base::{Error, Event, Outcome, Set};
use crate::compile::Hook;
use crate::engine::Command;
use crate::interpreter::Machine;
use crate::map;
use crate::tools::screen::{moment, words};

/// The property that names a person's picture.
pub(crate) const PORTRAIT: &str = "portrait";

const REPORT_TITLE: &str =
    "A player's report. Put it in the game's tests folder, and `thorp test` replays it.";

/// What the page shows only when the player asks.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Query {
    Words,
    Status,
    Saga,
    Map,
    Report,
}

/// What time means in a game. A page shows no clock and no button for it that would do nothing.
#[derive(Serialize)]
pub(super) struct Pace {
    has_seasons: bool,
    has_hours: bool,
    pub waits_a_season: bool,
}

impl Reading {
    /// All that is on the page after a step, and all that it must keep to come back to it.
    pub fn state(&mut self) -> Result<Json, Error> {
        let pace = self.pace()?;
        let speakers = speakers(self.story.events().chain(self.story.question()));
        let play = &mut self.shell.play;
        let (moment, portraits, has_saga, has_map) = play.inspect(|machine| {
            let has_saga = !machine.world.saga().is_empty();
            let has_map = machine.world.atlas().is_some();
            Ok((
                moment::now(machine),
                portraits(machine, &speakers),
                has_saga,
                has_map,
            ))
        })?;
        Ok(json!({
            "lines": self.story.last_lines(),
            "question": self.story.question(),
            "question_number": play.question_number(),
            "moment": moment,
            "pace": pace,
            "portraits": portraits,
            "music": self.story.music(),
            "has_saga": has_saga,
            "has_map": has_map,
            "can_undo": play.undoable_changes() > 0,
            "is_retold": std::mem::take(&mut self.is_retold),
            "wants_menu": std::mem::take(&mut self.wants_menu),
            "save": play.save()?,
            "history": self.history,
        }))
    }

    pub fn look_up(&mut self, query: Query) -> Result<Json, Error> {
        let play = &mut self.shell.play;
        let game = play.game().clone();
        Ok(match query {
            Query::Words => json!(words(play)),
            Query::Status => json!(play.send(Command::status())?),
            Query::Saga => json!(play.inspect_for_reader(saga)?),
            Query::Map => json!(play.inspect_for_reader(|machine| {
                map::draw(machine, game.pictures(), map::View::Known, &map::live_text)
            })?),
            Query::Report => json!(self.history.transcript(&game, REPORT_TITLE)?),
        })
    }

    pub(super) fn pace(&mut self) -> Result<Pace, Error> {
        let has_hours = self.shell.is_placed();
        self.shell.play.inspect(|machine| {
            let program = machine.program;
            let has_hook = |hook| !program.hooks(hook).is_empty();
            let has_seasons =
                has_hook(Hook::EachSeason) || program.scripts.iter().any(|script| script.is_card());
            let mut endings = program.endings().iter();
            let may_bring_something = has_hook(Hook::EachDay)
                || has_hook(Hook::EachHour)
                || machine.world.next_in_queue().is_some()
                || endings.any(|&ending| program.script(ending).condition.is_some());
            Ok(Pace {
                has_seasons,
                has_hours,
                waits_a_season: has_seasons || (may_bring_something && !has_hours),
            })
        })
    }
}

/// The ids of those who speak or advise.
fn speakers<'e>(events: impl Iterator<Item = &'e Event>) -> Set<&'e str> {
    let mut ids = Set::default();
    for event in events {
        match event {
            Event::Text { speaker, .. } => ids.extend(speaker.as_deref()),
            Event::Menu { advice, .. } => ids.extend(advice.iter().map(|advice| &*advice.who)),
            _ => {}
        }
    }
    ids
}

/// Each id with the name of its picture.
fn portraits<'i>(machine: &mut Machine, ids: &Set<&'i str>) -> Vec<(&'i str, String)> {
    let Some(property) = machine.world.names().find(PORTRAIT) else {
        return Vec::new();
    };
    let mut portraits = Vec::new();
    for &id in ids {
        if let Some(person) = machine.world.find_by_id(id)
            && let Ok(portrait) = machine.property(person, property)
            && let Some(name) = portrait.as_text()
        {
            portraits.push((id, name.to_string()));
        }
    }
    portraits
}

/// Each line with its date.
fn saga(machine: &mut Machine) -> Outcome<Vec<[String; 2]>> {
    let mut lines = Vec::new();
    for line in machine.world.saga().to_vec() {
        let date = moment::season_of_year(machine, &line.season, line.year.into())?;
        lines.push([date, line.text.to_string()]);
    }
    Ok(lines)
}
