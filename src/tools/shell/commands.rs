//! Lines that are for the game: one command or several, and replies that finish an earlier one.

use super::{Errand, Shell, say};
use crate::base::{Entity, Error, Event, HostValue, Outcome, typed_form, writing};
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
            let mut parts = parts_of(machine, line, "");
            if parts.len() > 1 {
                let names = names_in_reach(machine)?;
                parts = parts_of(machine, line, &names);
            }
            let is_command = |part: &String| things::starts_with_verb(machine, part);
            let is_plainly_several =
                things::player(machine).is_some() && parts.iter().all(is_command);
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

/// What the things that the player can reach are called, as one text.
fn names_in_reach(machine: &mut Machine) -> Outcome<String> {
    let Some(player) = things::player(machine) else {
        return Ok(String::new());
    };
    let reach = things::sight::in_reach(machine, player)?;
    let names = things::listed(machine, &reach)?;
    Ok(typed_form(&prose::show(machine, &names.into())?).into_owned())
}

/// A full stop parts two commands only before a space, so that "monday.toml" stays whole, and only
/// if it is in none of the names, as in "Mr. North".
fn parts_of(machine: &Machine, line: &str, names: &str) -> Vec<String> {
    const STOPS: [char; 2] = ['.', ';'];
    let is = |word: &str, list| phrasebook::is_among(machine, &typed_form(word), list);
    let mut line = line.replace('。', ". ");
    for then in phrasebook::phrase_list(machine, "then") {
        if then.starts_with(writing::is_unspaced) {
            line = line.replace(then, &format!(" {then} "));
        }
    }
    let mut parts = vec![Vec::new()];
    let mut words = line.split_whitespace().peekable();
    while let Some(word) = words.next() {
        let is_in_name = words.peek().is_some_and(|next| {
            let next = next.trim_end_matches(['.', ';', ',']);
            names.contains(&*typed_form(&format!("{word} {next}")))
        });
        let bare = if is_in_name {
            word
        } else {
            word.trim_end_matches(STOPS)
        };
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
