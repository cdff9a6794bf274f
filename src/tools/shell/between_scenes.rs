//! The shell's words for a game's actions and status pages.

use super::{Shell, say};
use crate::base::{Error, Event, Outcome, Value};
use crate::engine::{Command, Receiver, action_called, offer_of, verbs_of};
use crate::interpreter::{About, Machine, phrasebook, translation};
use crate::story::actions;

impl Shell {
    /// Whether a line names an action that the player is shown now.
    pub(super) fn is_action(&mut self, line: &str) -> bool {
        let is_free = !self.play.is_waiting() && !self.play.is_over();
        // One that fails is the game's all the same, and taking it will say what is wrong.
        is_free
            && !matches!(
                self.play.inspect(|machine| action_called(machine, line)),
                Ok(None)
            )
    }

    pub(super) fn list_actions(&mut self, receive: Receiver) -> Result<(), Error> {
        let lines = self.play.inspect(action_lines)?;
        if lines.is_empty() {
            return self.reply(receive, "no_actions", About::default());
        }
        say(receive, lines.join("\n"));
        Ok(())
    }

    pub(super) fn show_status(&mut self, name: &str, receive: Receiver) -> Result<(), Error> {
        let command = match name {
            "" => Command::status(),
            name => Command::status_of(name),
        };
        match self.play.send(command) {
            Err(refusal) => say(receive, refusal.to_string()),
            Ok(events) => {
                let is_page = |event: &Event| matches!(event, Event::Status { .. });
                let has_page = events.iter().any(is_page);
                let _ = events.into_iter().try_for_each(&mut *receive);
                if !has_page {
                    self.reply(receive, "no_status", About::default())?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn say_how_to_play(&mut self, receive: Receiver) -> Result<(), Error> {
        let phrase = if self.play.is_over() {
            "game_is_over"
        } else if self.play.game().program().actions().is_empty() {
            "how_to_play"
        } else {
            "how_to_act"
        };
        self.reply(receive, phrase, About::default())
    }
}

/// What can be typed for the actions that are open.
pub(super) fn verbs(machine: &mut Machine) -> Vec<String> {
    let mut verbs = Vec::new();
    for action in actions::open(machine) {
        verbs.extend(verbs_of(machine, action).next().map(str::to_owned));
    }
    verbs
}

pub(super) fn page_names(machine: &Machine) -> Vec<String> {
    let pages = machine.program.status_pages().iter();
    pages
        .map(|&page| machine.program.script(page).name().to_owned())
        .collect()
}

/// Each action that is shown: what to type, and then its label.
fn action_lines(machine: &mut Machine) -> Outcome<Vec<String>> {
    let mut rows = Vec::new();
    for &action in machine.program.actions() {
        let Some(offer) = offer_of(machine, action)? else {
            continue;
        };
        let verb = verbs_of(machine, action).next().unwrap_or_default();
        let mut about = Vec::from_iter(Some(offer.label).filter(|label| label != verb));
        if let Some(reason) = offer.locked {
            about.push(translation::for_reader(machine, |machine| {
                phrasebook::phrase(machine, "locked", About::what(Value::from(reason)))
            })?);
        }
        rows.push((verb, about.join(" ")));
    }
    let width = |verb: &str| unicode_width::UnicodeWidthStr::width(verb);
    let widest = rows
        .iter()
        .map(|(verb, _)| width(verb))
        .max()
        .unwrap_or_default();
    let mut lines = Vec::new();
    for (verb, about) in rows {
        let gap = " ".repeat(widest - width(verb) + 2);
        lines.push(format!("{verb}{gap}{about}").trim_end().to_owned());
    }
    Ok(lines)
}
