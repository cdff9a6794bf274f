//! What a line typed in `thorp play` means.

mod between_scenes;

use super::builder::{self, Builder};
use crate::base::{
    Duration, Entity, Error, Event, HostValue, Name, Outcome, TimeUnit, Value, excerpt, typed_form,
};
use crate::engine::{Command, Playthrough, Receiver};
use crate::interpreter::answers;
use crate::interpreter::builtins::clock;
use crate::interpreter::phrasebook;
use crate::interpreter::translation::{self, terms};
use crate::interpreter::{About, Machine, Question};
use crate::things;

pub(crate) struct Shell {
    pub play: Playthrough,
    pub builder: Option<Builder>,
    unfinished: Option<Unfinished>,
    /// What "it" means.
    last_thing: Option<Entity>,
}

/// A command that was answered with "Which do you mean?".
struct Unfinished {
    line: String,
    offered: Vec<Entity>,
    /// What earlier replies have settled, when both the thing and the target were in doubt.
    chosen: Vec<Entity>,
}

/// What only the shell's host can do.
pub(crate) enum Errand {
    Quit,
    Save(String),
    Write,
    Reload,
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Wait,
    Saga,
    Undo,
    Save,
    Help,
    Quit,
    Actions,
    Status,
}

const WORDS: [(Word, &str); 8] = [
    (Word::Wait, "wait_verbs"),
    (Word::Saga, "saga_verbs"),
    (Word::Undo, "undo_verbs"),
    (Word::Save, "save_verbs"),
    (Word::Help, "help_verbs"),
    (Word::Quit, "quit_verbs"),
    (Word::Actions, "actions_verbs"),
    (Word::Status, "status_verbs"),
];

/// The shell's own words in this game, each with its list in the phrasebook. A game with no use for
/// one keeps that word for itself.
fn own_words(machine: &Machine) -> Vec<(Word, &'static str)> {
    let mut words = WORDS.to_vec();
    words.retain(|(word, _)| match word {
        Word::Actions => !machine.program.actions().is_empty(),
        Word::Status => !machine.program.status_pages().is_empty(),
        _ => true,
    });
    words
}

/// A line from the shell itself.
pub(crate) fn say(receive: Receiver, text: String) {
    if !text.is_empty() {
        let _ = receive(Event::Message {
            to: Vec::new(),
            text,
            player: true,
        });
    }
}

/// The first word of a line, and the rest.
pub(super) fn split_command(line: &str) -> (&str, &str) {
    let line = line.trim();
    let (word, rest) = line.split_at(if line.starts_with('=') {
        1
    } else {
        line.find(char::is_whitespace).unwrap_or(line.len())
    });
    (word, rest.trim())
}

impl Shell {
    pub fn new(play: Playthrough, is_builder: bool) -> Shell {
        Shell {
            play,
            builder: is_builder.then(Builder::default),
            unfinished: None,
            last_thing: None,
        }
    }

    /// Plays what is pending, and shows where the player is.
    pub fn begin(&mut self, receive: Receiver) -> Result<(), Error> {
        self.play.stream(Command::Resume, &mut *receive)?;
        match self.is_placed() {
            _ if self.play.is_waiting() => Ok(()),
            _ if self.play.is_over() => self.reply(receive, "after_the_end", About::default()),
            true => self.look(receive),
            false => self.say_how_to_play(receive),
        }
    }

    pub fn line(&mut self, line: &str, receive: Receiver) -> Result<Option<Errand>, Error> {
        let unfinished = self.unfinished.take();
        let (first, rest) = split_command(line);
        let (word, takes_any_text) = self.play.inspect_for_reader(|machine| {
            let word = own_words(machine)
                .into_iter()
                .find(|(_, list)| phrasebook::is_among(machine, &typed_form(first), list));
            let takes_any_text = matches!(machine.run().question, Some(Question::Name { .. }));
            let word =
                word.filter(|(_, list)| !takes_any_text || !may_be_name(machine, first, list));
            Ok((word.map(|(word, _)| word), takes_any_text))
        })?;
        // Where any text is an answer, only a lone word is a command.
        let word = word.filter(|&word| {
            !takes_any_text || (rest.is_empty() && word != Word::Wait && word != Word::Saga)
        });
        let is_action = match word {
            None => false,
            Some(Word::Quit | Word::Save | Word::Undo) if rest.is_empty() => false,
            Some(_) => {
                self.is_action(line)
                    || self
                        .play
                        .inspect_for_reader(|machine| is_offered(machine, first, rest))?
            }
        };
        let word = word.filter(|_| !is_action);
        let is_answer = self
            .play
            .inspect_for_reader(|machine| Ok(answers::understand(machine, &line.into()).is_ok()))?;
        let was_over = self.play.is_over();
        match word {
            Some(Word::Actions | Word::Status) if is_answer && !takes_any_text => {
                self.play.stream(Command::answer(line), &mut *receive)?
            }
            Some(Word::Quit) => return Ok(Some(Errand::Quit)),
            Some(Word::Save) => return Ok(Some(Errand::Save(rest.to_owned()))),
            Some(Word::Help) => self.help(receive)?,
            Some(Word::Saga) => say(receive, self.play.inspect_for_reader(saga)?),
            Some(Word::Undo) => self.undo(receive)?,
            Some(Word::Status) => self.show_status(rest, receive)?,
            Some(Word::Wait | Word::Actions) if was_over => {
                self.reply(receive, "game_is_over", About::default())?
            }
            Some(Word::Wait | Word::Actions) if self.play.is_waiting() => {
                self.reply(receive, "answer_first", About::default())?
            }
            Some(Word::Actions) => self.list_actions(receive)?,
            Some(Word::Wait) => self.wait(rest, receive)?,
            None if is_answer => self.play.stream(Command::answer(line), &mut *receive)?,
            None if first.is_empty() => {}
            None if self.builder.is_some() && builder::is_command(first) => {
                return self.build(first, rest, receive);
            }
            None => self.act(line, unfinished, receive)?,
        }
        if self.play.is_over() && !was_over {
            self.reply(receive, "after_the_end", About::default())?;
        }
        Ok(None)
    }

    /// Words to complete a line with: for its first word, and for the others.
    pub fn completions(&mut self) -> [Vec<String>; 2] {
        let is_builder = self.builder.is_some();
        let listed = self.play.inspect_for_reader(|machine| {
            let [mut verbs, mut nouns] = crate::things::player(machine)
                .map_or(Ok(Default::default()), |player| {
                    things::typeable_words(machine, player)
                })?;
            verbs.extend(between_scenes::verbs(machine));
            nouns.extend(between_scenes::page_names(machine));
            verbs.extend(own_words(machine).iter().filter_map(|(_, list)| {
                phrasebook::phrase_list(machine, list)
                    .first()
                    .map(|word| word.to_string())
            }));
            if is_builder {
                verbs.extend(builder::command_words().map(str::to_owned));
                nouns.extend(builder::nouns(machine));
            }
            Ok([verbs, nouns])
        });
        listed.unwrap_or_default()
    }

    pub fn reply(&mut self, receive: Receiver, phrase: &str, about: About) -> Result<(), Error> {
        self.play
            .inspect_for_reader(|machine| phrasebook::phrase(machine, phrase, about))
            .map(|text| say(receive, text))
    }

    pub(super) fn look(&mut self, receive: Receiver) -> Result<(), Error> {
        let view = self.play.inspect_for_reader(|machine| {
            crate::things::player(machine).map_or(Ok(String::new()), |player| {
                things::surroundings(machine, player)
            })
        })?;
        say(receive, view);
        Ok(())
    }

    fn is_placed(&mut self) -> bool {
        self.play
            .inspect_for_reader(|machine| {
                Ok(crate::things::player(machine)
                    .and_then(|player| machine.world.location_of(player)))
            })
            .is_ok_and(|place| place.is_some())
    }

    fn act(
        &mut self,
        line: &str,
        unfinished: Option<Unfinished>,
        receive: Receiver,
    ) -> Result<(), Error> {
        let has_player = self
            .play
            .inspect_for_reader(|machine| Ok(crate::things::player(machine).is_some()))?;
        if !self.play.is_waiting() {
            return if has_player || self.is_action(line) {
                self.act_or_finish(line, unfinished, receive)
            } else {
                self.say_how_to_play(receive)
            };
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
        let (line, chosen) = self.play.inspect_for_reader(|machine| {
            let (line, chosen) = match unfinished {
                Some(earlier)
                    if let Some(named) = things::find_among(machine, &earlier.offered, line)? =>
                {
                    (earlier.line, [earlier.chosen, vec![named]].concat())
                }
                _ => (line.to_owned(), Vec::new()),
            };
            crate::things::state::referents(machine).offered = Vec::new();
            crate::things::state::referents(machine).chosen = chosen.clone();
            crate::things::state::referents(machine).antecedent = self.last_thing;
            crate::things::state::referents(machine).picked = None;
            Ok((line, chosen))
        })?;
        let acted = self.play.stream(Command::act(&*line), receive);
        let (offered, picked) = self.play.inspect_for_reader(|machine| {
            Ok((
                std::mem::take(&mut crate::things::state::referents(machine).offered),
                crate::things::state::referents(machine).picked,
            ))
        })?;
        self.last_thing = picked.or(self.last_thing);
        self.unfinished = (!offered.is_empty()).then_some(Unfinished {
            line,
            offered,
            chosen,
        });
        acted
    }

    pub(super) fn wait(&mut self, span: &str, receive: Receiver) -> Result<(), Error> {
        let is_placed = self.is_placed();
        let typed = span;
        let span = &*self
            .play
            .inspect_for_reader(|machine| Ok(plain_span(machine, span)))?;
        let until_next = if span.is_empty() && !is_placed {
            Some(TimeUnit::Season)
        } else {
            TimeUnit::named(span)
        };
        let span = match until_next {
            Some(unit) => self.play.inspect_for_reader(|machine| {
                let now = machine.world.counters.now;
                Ok(format!(
                    "{} minutes",
                    machine.program.settings.calendar.start_of_next(unit, now) - now
                ))
            })?,
            None if span.is_empty() => "1 hour".to_owned(),
            None if span.parse::<Duration>().is_err() => {
                return self.reply(receive, "no_span", About::what(&*excerpt(typed)));
            }
            None => span.to_owned(),
        };
        match self.play.stream(Command::advance(span), &mut *receive) {
            Err(refusal) => say(receive, refusal.to_string()),
            Ok(()) if self.play.is_waiting() || self.play.is_over() => {}
            Ok(()) => say(
                receive,
                self.play
                    .inspect_for_reader(|machine| date(machine, is_placed))?,
            ),
        }
        Ok(())
    }

    pub(super) fn undo(&mut self, receive: Receiver) -> Result<(), Error> {
        let Ok(events) = self.play.send(Command::Undo) else {
            return self.reply(receive, "nothing_to_undo", About::default());
        };
        self.reply(receive, "undone", About::default())?;
        if let Some(builder) = &mut self.builder {
            say(receive, builder.forget_after(self.play.changes()));
        }
        let _ = events.into_iter().try_for_each(receive);
        Ok(())
    }

    fn help(&mut self, receive: Receiver) -> Result<(), Error> {
        let is_placed = self.is_placed();
        let lines = self.play.inspect_for_reader(|machine| {
            let lists = [
                ("help_walking", is_placed),
                ("help_actions", !machine.program.actions().is_empty()),
                ("help_status", !machine.program.status_pages().is_empty()),
                ("help", true),
            ];
            Ok(lists
                .iter()
                .filter(|(_, is_wanted)| *is_wanted)
                .flat_map(|(list, _)| phrasebook::own_phrase_list(machine, list))
                .collect::<Vec<_>>()
                .join("\n"))
        })?;
        say(receive, lines);
        if self.builder.is_some() {
            say(receive, builder::help());
        }
        Ok(())
    }
}

/// Whether one of the shell's words is only a short or a second form, such as "Q", and has letters.
fn may_be_name(machine: &mut Machine, typed: &str, list: &str) -> bool {
    let is_full_form = |machine: &mut Machine| {
        phrasebook::position_in(machine, &typed_form(typed), list) == Some(0)
    };
    typed.contains(char::is_alphabetic)
        && !is_full_form(machine)
        && !translation::in_source(machine, is_full_form)
}

/// Whether a line such as "save princess" is an action that a thing offers, and so not the shell's
/// own command.
fn is_offered(machine: &mut Machine, verb: &str, noun: &str) -> Outcome<bool> {
    let Some(player) = crate::things::player(machine).filter(|_| !noun.is_empty()) else {
        return Ok(false);
    };
    // A catalogue that fails here must not keep the player from saving.
    let [verbs, _] = things::typeable_words(machine, player).unwrap_or_default();
    let is_verb = verbs
        .iter()
        .any(|known| typed_form(split_command(known).0) == typed_form(verb));
    Ok(is_verb && things::find(machine, player, noun)?.is_some())
}

/// A span in the player's words, as the calendar reads it.
fn plain_span(machine: &Machine, typed: &str) -> String {
    const UNITS: [&str; 5] = ["minutes", "hours", "days", "seasons", "years"];
    let typed = typed_form(typed);
    let words = typed
        .split_whitespace()
        .filter(|word| !phrasebook::is_among(machine, word, "span_fillers"));
    let plain = words.map(|word| {
        let (digits, rest) = word.split_at(
            word.find(|c: char| !c.is_ascii_digit())
                .unwrap_or(word.len()),
        );
        let position = |list| phrasebook::position_in(machine, rest, list);
        let unit = position("time_units")
            .and_then(|unit| UNITS.get(unit))
            .map(|unit| format!("{digits} {unit}"));
        unit.or_else(|| {
            position("numbers")
                .filter(|_| digits.is_empty())
                .map(|index| (index + 1).to_string())
        })
        .unwrap_or_else(|| {
            if phrasebook::is_among(machine, word, "articles") {
                "1"
            } else {
                word
            }
            .to_owned()
        })
    });
    plain.collect::<Vec<_>>().join(" ").trim().to_owned()
}

fn saga(machine: &mut Machine) -> Outcome<String> {
    let mut lines = Vec::new();
    for line in machine.world.saga().to_vec() {
        let season = terms::translated(machine, &line.season, None);
        let date = phrasebook::phrase(
            machine,
            "season_of_year",
            About {
                count: Value::Whole(line.year.into()),
                ..About::what(season)
            },
        )?;
        lines.push(format!("{date}: {}", line.text));
    }
    if lines.is_empty() {
        phrasebook::phrase(machine, "empty_saga", About::default())
    } else {
        Ok(lines.join("\n"))
    }
}

fn date(machine: &mut Machine, with_hour: bool) -> Outcome<String> {
    let now = clock::date(machine);
    let season = terms::translated(
        machine,
        &machine.program.settings.calendar.seasons[now.season],
        None,
    );
    let mut date = phrasebook::phrase(
        machine,
        "season_of_year",
        About {
            count: Value::Whole(now.year),
            ..About::what(season)
        },
    )?;
    if with_hour
        || machine.world.of_kind(Name::LOCATION).next().is_some()
        || (now.day, now.hour, now.minute) != (1, 0, 0)
    {
        let day = phrasebook::phrase(
            machine,
            "day_of_season",
            About {
                count: Value::Whole(now.day),
                ..About::what(date)
            },
        )?;
        date = format!("{:02}:{:02}, {day}", now.hour, now.minute);
    }
    phrasebook::phrase(machine, "it_is_now", About::what(date))
}
