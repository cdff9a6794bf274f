//! Lines that are for the game: one command or several, and replies that finish an earlier one.

use super::{Errand, Shell, say, split_command};
use crate::base::{Entity, Error, Event, HostValue, Outcome, typed_form};
use crate::engine::{Command, Receiver};
use crate::interpreter::{About, Machine, answers, phrasebook, prose};
use crate::things::state::{Referents, referents};
use crate::things::{self, Acted, Request};

/// A command that was answered with "Which do you mean?" or "With what?".
pub(super) struct Unfinished {
    line: String,
    offered: Vec<Entity>,
    wants_target: bool,
    /// What earlier replies have settled, when both the thing and the target were in doubt.
    chosen: Vec<Entity>,
}

/// A line can hold no more, so that a pasted page is not played as a game.
const MOST_COMMANDS: usize = 100;

impl Shell {
    /// Carries out each command of a line, until one is refused or a question comes.
    pub(super) fn in_turn(
        &mut self,
        commands: &[String],
        receive: Receiver,
    ) -> Result<Option<Errand>, Error> {
        for command in commands {
            self.was_refused = false;
            let errand = self.command(command, receive)?;
            if errand.is_some() || self.was_refused || self.play.is_waiting() || self.play.is_over()
            {
                return Ok(errand);
            }
        }
        Ok(None)
    }

    /// The commands that `then` and full stops part a line into. A line that makes sense whole is
    /// left so, unless each part is plainly a command: "take lamp. up" is no "take lamp up".
    pub(super) fn commands_in(&mut self, line: &str) -> Result<Vec<String>, Error> {
        let (parts, is_plainly_several) = self.play.inspect_for_reader(|machine| {
            let parts = parts_of(machine, line);
            let is_plainly_several = parts.len() > 1 && are_commands(machine, &parts)?;
            Ok((parts, is_plainly_several))
        })?;
        let is_several = (2..=MOST_COMMANDS).contains(&parts.len())
            && !self.play.is_waiting()
            && (is_plainly_several || !self.is_understood(line));
        Ok(if is_several {
            parts
        } else {
            vec![line.to_owned()]
        })
    }

    /// Whether the game makes anything of a line. It is tried, and taken back.
    pub(super) fn is_understood(&mut self, line: &str) -> bool {
        let tried = self.play.inspect_for_reader(|machine| {
            let Some(player) = things::player(machine).filter(|&it| !machine.world.is_dead(it))
            else {
                return Ok(false);
            };
            let request = Request {
                may_change: false,
                ..Request::new(player, line)
            };
            Ok(things::act(machine, &request)? != Acted::NotUnderstood)
        });
        // One that fails is the game's all the same, and typing it will say what is wrong.
        tried.unwrap_or(true) || self.is_action(line)
    }

    pub(super) fn act(
        &mut self,
        line: &str,
        unfinished: Option<Unfinished>,
        receive: Receiver,
    ) -> Result<(), Error> {
        let has_player = self
            .play
            .inspect(|machine| Ok(things::player(machine).is_some()))?;
        if !self.play.is_waiting() {
            if has_player || self.is_action(line) {
                return self.act_or_finish(line, unfinished, receive);
            }
            self.was_refused = true;
            return self.say_how_to_play(receive);
        }
        // Looking around is allowed at a question. Anything else was meant as its answer.
        let events = if has_player {
            self.play.send(Command::act(line))?
        } else {
            Vec::new()
        };
        if events.contains(&Event::Acted { worked: true }) {
            let _ = events.into_iter().try_for_each(receive);
        } else if let Err(refusal) = self
            .play
            .inspect_for_reader(|machine| answers::understand(machine, &HostValue::from(line)))
        {
            say(receive, refusal.to_string());
        } else {
            self.reply(receive, "answer_first", About::default())?;
        }
        Ok(())
    }

    /// A line that names one of the things just offered finishes the command before it.
    fn act_or_finish(
        &mut self,
        line: &str,
        unfinished: Option<Unfinished>,
        receive: Receiver,
    ) -> Result<(), Error> {
        // With everything in reach on offer, "east" would name a door.
        let unfinished =
            unfinished.filter(|earlier| !earlier.wants_target || !self.is_understood(line));
        let antecedent = self.last_thing;
        let (line, chosen) = self.play.inspect_for_reader(|machine| {
            let (line, next) = finishing(machine, line, unfinished)?;
            let chosen = next.chosen.clone();
            *referents(machine) = Referents { antecedent, ..next };
            Ok((line, chosen))
        })?;
        let mut was_refused = false;
        let acted = self.play.stream(Command::act(&*line), |event| {
            was_refused |= event == Event::Acted { worked: false };
            receive(event)
        });
        let after = self
            .play
            .inspect(|machine| Ok(std::mem::take(referents(machine))))?;
        self.was_refused = was_refused;
        self.last_command = Some(line.clone());
        self.last_thing = after.picked.or(self.last_thing);
        self.unfinished = (!after.offered.is_empty()).then_some(Unfinished {
            line,
            offered: after.offered,
            wants_target: after.wants_target,
            chosen,
        });
        acted
    }
}

/// The command that a line comes to, and what the line has settled for it.
fn finishing(
    machine: &mut Machine,
    line: &str,
    unfinished: Option<Unfinished>,
) -> Outcome<(String, Referents)> {
    let mut settled = Referents::default();
    let Some(earlier) = unfinished else {
        return Ok((line.to_owned(), settled));
    };
    let Some(named) = things::find_among(machine, &earlier.offered, line)? else {
        return Ok((line.to_owned(), settled));
    };
    settled.chosen = earlier.chosen;
    if earlier.wants_target {
        settled.supplied_target = Some(named);
    } else {
        settled.chosen.push(named);
    }
    Ok((earlier.line, settled))
}

/// Whether each part starts with a verb, and no stop between two is part of a name, as in "Mr. North".
fn are_commands(machine: &mut Machine, parts: &[String]) -> Outcome<bool> {
    let Some(player) = things::player(machine) else {
        return Ok(false);
    };
    if !parts
        .iter()
        .all(|part| things::starts_with_verb(machine, part))
    {
        return Ok(false);
    }
    let reach = things::sight::in_reach(machine, player)?;
    let names = things::listed(machine, &reach)?;
    let names = typed_form(&prose::show(machine, &names.into())?).into_owned();
    Ok(!parts.windows(2).any(|pair| {
        let last = pair[0].rsplit(' ').next().unwrap_or_default();
        let (next, _) = split_command(&pair[1]);
        names.contains(&*typed_form(&format!("{last}. {next}")))
    }))
}

/// A full stop parts two commands only before a space, so that "monday.toml" stays whole.
fn parts_of(machine: &Machine, line: &str) -> Vec<String> {
    const STOPS: [char; 2] = ['.', ';'];
    let is = |word: &str, list| phrasebook::is_among(machine, &typed_form(word), list);
    let mut parts = vec![Vec::new()];
    for word in line.split_whitespace() {
        let bare = word.trim_end_matches(STOPS);
        let is_then = is(bare.trim_end_matches(','), "then");
        if let Some(part) = parts.last_mut() {
            part.extend(Some(bare).filter(|bare| !bare.is_empty() && !is_then));
            part.pop_if(|last| is_then && is(last, "and"));
        }
        if is_then || bare != word {
            parts.push(Vec::new());
        }
    }
    let parts = parts.into_iter().filter(|part| !part.is_empty());
    parts
        .map(|part| part.join(" ").trim_end_matches(',').to_owned())
        .collect()
}
