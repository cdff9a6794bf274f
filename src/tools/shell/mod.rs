//! What a line typed in `thorp play` means.

mod between_scenes;
mod commands;
pub(crate) mod history;
pub(crate) mod steps;
mod time;

use super::builder::{self, Builder};
use crate::base::{Entity, Error, Event, Outcome, Value, typed_form};
use crate::engine::{Command, Playthrough, Receiver};
use crate::interpreter::answers;
use crate::interpreter::phrasebook;
use crate::interpreter::translation::{self, terms};
use crate::interpreter::{About, Machine, Question};
use crate::things;
use commands::Unfinished;

pub(crate) struct Shell {
    pub play: Playthrough,
    pub builder: Option<Builder>,
    /// False where a host has another way to answer, or the line was typed at an earlier question.
    pub takes_answers: bool,
    unfinished: Option<Unfinished>,
    /// What "it" means.
    last_thing: Option<Entity>,
    /// What "again" means.
    last_command: Option<String>,
    was_refused: bool,
}

/// What only the shell's host can do.
pub(crate) enum Errand {
    Quit,
    Save(String),
    Load(String),
    Restart,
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
    Exit,
    Again,
    Time,
    Restart,
    Load,
}

const WORDS: [(Word, &str); 13] = [
    (Word::Wait, "wait_verbs"),
    (Word::Saga, "saga_verbs"),
    (Word::Undo, "undo_verbs"),
    (Word::Save, "save_verbs"),
    (Word::Help, "help_verbs"),
    (Word::Quit, "quit_verbs"),
    (Word::Actions, "actions_verbs"),
    (Word::Status, "status_verbs"),
    (Word::Exit, "exit_verbs"),
    (Word::Again, "again_verbs"),
    (Word::Time, "time_verbs"),
    (Word::Restart, "restart_verbs"),
    (Word::Load, "load_verbs"),
];

impl Word {
    /// Whether it is the shell's only where the game makes nothing of the line.
    fn yields(self) -> bool {
        matches!(
            self,
            Word::Exit | Word::Again | Word::Time | Word::Restart | Word::Load
        )
    }
}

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
            takes_answers: true,
            unfinished: None,
            last_thing: None,
            last_command: None,
            was_refused: false,
        }
    }

    /// Only the command line has one, and saying so keeps its code out of a published page.
    fn has_builder(&self) -> bool {
        cfg!(feature = "cli") && self.builder.is_some()
    }

    /// Goes on in another world, and gives the one that it leaves.
    pub fn change_to(&mut self, play: Playthrough) -> Playthrough {
        let old = std::mem::replace(self, Shell::new(play, false));
        self.builder = old.builder;
        if let Some(builder) = &mut self.builder {
            builder.outlive_undo();
        }
        old.play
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
        let (first, _) = split_command(line);
        // These take a file's name, or code.
        let is_literal = (self.builder.is_some() && builder::is_command(first))
            || self.play.inspect_for_reader(|machine| {
                let lists = ["save_verbs", "load_verbs"];
                Ok(lists
                    .into_iter()
                    .any(|list| phrasebook::is_among(machine, &typed_form(first), list)))
            })?;
        let commands = if is_literal {
            vec![line.to_owned()]
        } else {
            self.commands_in(line)?
        };
        self.in_turn(&commands, receive)
    }

    fn command(&mut self, line: &str, receive: Receiver) -> Result<Option<Errand>, Error> {
        let unfinished = self.unfinished.take();
        let turned = self
            .play
            .inspect_for_reader(|machine| Ok(time::with_wait_first(machine, line)))?;
        let (first, rest) = split_command(turned.as_deref().unwrap_or(line));
        let takes_answers = self.takes_answers;
        let (word, takes_any_text) = self.play.inspect_for_reader(|machine| {
            let word = own_words(machine)
                .into_iter()
                .find(|(_, list)| phrasebook::is_among(machine, &typed_form(first), list));
            let takes_any_text =
                takes_answers && matches!(machine.run().question, Some(Question::Name { .. }));
            let word =
                word.filter(|(_, list)| !takes_any_text || !may_be_name(machine, first, list));
            Ok((word.map(|(word, _)| word), takes_any_text))
        })?;
        // Where any text is an answer, only a lone word is a command.
        let word = word.filter(|&word| {
            !takes_any_text || (rest.is_empty() && word != Word::Wait && word != Word::Saga)
        });
        let is_answer = takes_answers
            && self.play.inspect_for_reader(|machine| {
                Ok(answers::understand(machine, &line.into()).is_ok())
            })?;
        let is_action = match word {
            None => false,
            // In Polish, "z" is west before it is the source's word for waiting.
            Some(word) if rest.is_empty() && self.is_only_sources(word, first)? => {
                self.is_understood(line) || (word.yields() && is_answer)
            }
            Some(word) if word.yields() => {
                is_answer
                    || (word != Word::Load && !rest.is_empty())
                    || self.is_understood(line)
                    || (word == Word::Load && self.is_games_verb(line))
            }
            Some(Word::Quit | Word::Save | Word::Undo) if rest.is_empty() => false,
            Some(_) => {
                self.is_action(line)
                    || self
                        .play
                        .inspect_for_reader(|machine| is_offered(machine, first, rest))?
            }
        };
        let word = word.filter(|_| !is_action);
        let was_over = self.play.is_over();
        match word {
            Some(Word::Actions | Word::Status) if is_answer && !takes_any_text => {
                self.play.stream(Command::answer(line), &mut *receive)?
            }
            Some(Word::Load) => return Ok(Some(Errand::Load(rest.to_owned()))),
            Some(Word::Restart) => return Ok(Some(Errand::Restart)),
            Some(Word::Time) => self.tell_time(receive)?,
            Some(Word::Again) => match self.last_command.clone() {
                Some(_) if self.play.is_waiting() => {
                    self.reply(receive, "answer_first", About::default())?
                }
                // It is forgotten first, in case it was a word of the game's that is now "again".
                Some(last) => {
                    self.last_command = None;
                    return self.command(&last, receive);
                }
                None => self.reply(receive, "nothing_to_repeat", About::default())?,
            },
            Some(Word::Quit | Word::Exit) => return Ok(Some(Errand::Quit)),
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
            Some(Word::Wait) => {
                self.last_command = Some(line.to_owned());
                self.wait(rest, receive)?
            }
            None if is_answer => self.play.stream(Command::answer(line), &mut *receive)?,
            None if first.is_empty() => {}
            None if self.has_builder()
                && builder::is_command(first)
                && !(first == "dig" && self.is_understood(line)) =>
            {
                return self.build(first, rest, receive);
            }
            None => self.act(line, unfinished, receive)?,
        }
        if self.play.is_over() && !was_over {
            self.reply(receive, "after_the_end", About::default())?;
        }
        Ok(None)
    }

    /// Whether a word of the shell was typed in the source's language, and the reader has another.
    fn is_only_sources(&mut self, word: Word, typed: &str) -> Result<bool, Error> {
        self.play.inspect_for_reader(|machine| {
            let mut lists = WORDS.iter().filter(|(known, _)| *known == word);
            let typed = typed_form(typed);
            Ok(lists.all(|(_, list)| phrasebook::position_in(machine, &typed, list).is_none()))
        })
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

    /// "load gun" is the game's where there is no gun, but "load monday.toml" never is.
    fn is_games_verb(&mut self, line: &str) -> bool {
        !line.contains(['.', '/', '\\'])
            && self
                .play
                .inspect_for_reader(|machine| Ok(things::starts_with_verb(machine, line)))
                .unwrap_or_default()
    }

    pub(super) fn is_placed(&mut self) -> bool {
        self.play
            .inspect_for_reader(|machine| {
                Ok(crate::things::player(machine)
                    .and_then(|player| machine.world.location_of(player)))
            })
            .is_ok_and(|place| place.is_some())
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
                ("help_people", is_placed),
                (
                    "help_trade",
                    things::first_trader(machine.program).is_some(),
                ),
                ("help_actions", !machine.program.actions().is_empty()),
                ("help_status", !machine.program.status_pages().is_empty()),
                ("help", true),
                ("help_more", true),
            ];
            Ok(lists
                .iter()
                .filter(|(_, is_wanted)| *is_wanted)
                .flat_map(|(list, _)| phrasebook::own_phrase_list(machine, list))
                .collect::<Vec<_>>()
                .join("\n"))
        })?;
        say(receive, lines);
        if self.has_builder() {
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
