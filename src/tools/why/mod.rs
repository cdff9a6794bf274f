//! Explains why a script can play, a feature is active, an action works or a person is where they
//! are.
//!
//! Every verdict and value comes from the code that play uses. This folder only asks it about one
//! part at a time.

mod exits;
mod expressions;
mod memories;
mod paths;
mod people;
mod reason;
mod scripts;
mod subjects;
mod things;

use crate::base::{
    Entity, Error, Fault, Map, Minutes, Name, Outcome, ScriptId, Span, excerpt, with_stack,
};
use crate::engine::{Game, Playthrough};
use crate::interpreter::Machine;
use crate::things::types;
pub(crate) use reason::{Reason, render};

/// How many members of a list are explained one by one.
const MOST_MEMBERS: usize = 8;
/// These two cut the tree of a `define` that calls itself.
const MOST_REASONS: usize = 500;
const DEEPEST: usize = 40;

/// What lasts from one subject to the next while the world stands still.
struct Inquiry<'g> {
    game: &'g Game,
    /// Each script of the deck with its weight, once it has been dealt.
    deck: Option<Map<ScriptId, f64>>,
    /// Whether a script that is not in the deck is shown with what leads to it.
    shows_ways_in: bool,
    reasons: usize,
    depth: usize,
}

/// One tree for each thing that the subject can mean. The world is left as it was.
pub(crate) fn why(play: &mut Playthrough, subject: &str) -> Result<Vec<Reason>, Error> {
    inquire(play, [subject], true)
}

/// The trees of several subjects, such as every scene. The deck is dealt only once.
pub(crate) fn why_each<'s>(
    play: &mut Playthrough,
    subjects: impl IntoIterator<Item = &'s str>,
) -> Result<Vec<Reason>, Error> {
    inquire(play, subjects, false)
}

fn inquire<'s>(
    play: &mut Playthrough,
    subjects: impl IntoIterator<Item = &'s str>,
    shows_ways_in: bool,
) -> Result<Vec<Reason>, Error> {
    let game = play.game().clone();
    let mut inquiry = Inquiry {
        game: &game,
        deck: None,
        shows_ways_in,
        reasons: 0,
        depth: 0,
    };
    let mut trees = Vec::new();
    for subject in subjects {
        inquiry.reasons = 0;
        trees.extend(play.inspect(|machine| inquiry.subject(machine, subject))?);
    }
    Ok(trees)
}

impl Inquiry<'_> {
    /// Goes one level down, unless the tree is large enough.
    fn deeper(&mut self, explain: impl FnOnce(&mut Self) -> Vec<Reason>) -> Vec<Reason> {
        if self.depth == DEEPEST || self.reasons >= MOST_REASONS {
            return vec![Reason::fact("…")];
        }
        self.depth += 1;
        self.reasons += 1;
        let reasons = with_stack(|| explain(self));
        self.depth -= 1;
        reasons
    }
}

/// Explains the first few members of a list, and counts the rest.
fn some_of<T>(
    members: impl IntoIterator<Item = T>,
    explain: impl FnMut(T) -> Reason,
) -> Vec<Reason> {
    let mut members = members.into_iter();
    let mut reasons: Vec<Reason> = members.by_ref().take(MOST_MEMBERS).map(explain).collect();
    let rest = members.count();
    reasons.extend((rest > 0).then(|| Reason::fact(format!("and {rest} more"))));
    reasons
}

fn failure(machine: &Machine, fault: Fault) -> Reason {
    let report = fault.report(machine.sources());
    Reason {
        place: report.place,
        ..Reason::verdict(false, format!("error: {}", report.text))
    }
}

fn or_failure(machine: &Machine, explained: Outcome<Vec<Reason>>) -> Vec<Reason> {
    explained.unwrap_or_else(|fault| vec![failure(machine, fault)])
}

/// Code on one line. What stands unseen before `.cattle` is named.
fn code(machine: &Machine, span: Span) -> String {
    match machine.sources().text(span) {
        "" => machine
            .world
            .spelling(machine.program.symbols.subject)
            .to_string(),
        code => code
            .split_whitespace()
            .take(100)
            .collect::<Vec<_>>()
            .join(" "),
    }
}

/// An entity's id, with its name where the id says little.
fn called(machine: &Machine, entity: Entity) -> String {
    let id = machine.world.id(entity);
    match machine
        .world
        .stored(entity, Name::NAME)
        .as_text()
        .or(machine.world.stored(entity, Name::TYPE).as_text())
    {
        Some(name) if types::is_thing(machine, entity) && !id.folded().contains(name.folded()) => {
            format!("{} ({id})", excerpt(name))
        }
        _ => id.to_string(),
    }
}

pub(super) fn date(machine: &Machine, moment: Minutes) -> String {
    let calendar = &machine.program.settings.calendar;
    let date = calendar.date(moment);
    let season = format!("{} of year {}", calendar.seasons[date.season], date.year);
    match (date.day, date.hour, date.minute) {
        (1, 0, 0) => format!("the start of {season}"),
        (day, hour, minute) => format!("{hour:02}:{minute:02} on day {day} of {season}"),
    }
}
