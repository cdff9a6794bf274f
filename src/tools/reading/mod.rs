//! A game as a player reads it on a published page.
//!
//! Whatever the player presses becomes a line of `thorp play`. So the page and the terminal cannot
//! disagree, and the lines make a transcript that replays.

mod view;

use std::ops::ControlFlow;

use serde::Deserialize;
pub(crate) use view::{PORTRAIT, Query};

use super::opener::first_script;
use super::screen::{Story, moment};
use super::shell::history::History;
use super::shell::steps::Step;
use super::shell::{Errand, Shell};
use crate::base::{Error, Event, HostValue, Sources, fault};
use crate::engine::{Command, Game, Receiver, action_called, offer_of};
use crate::interpreter::{About, phrasebook};

const WAIT_AN_HOUR: &str = "wait 1 hour";
const WAIT_A_SEASON: &str = "wait season";
/// How long a game that opens in silence is given to say something.
const MOST_SILENT_SEASONS: usize = 8;

pub(crate) struct Reading {
    shell: Shell,
    story: Story,
    history: History,
    /// Whether the story has been told again from its start, since the page last asked.
    is_retold: bool,
    /// Whether the player has typed a word such as "save", which is for the page to carry out.
    wants_menu: bool,
}

/// Where a reading begins.
#[derive(Deserialize)]
pub(crate) struct Bookmark {
    seed: u64,
    language: Option<String>,
    save: Option<String>,
    /// How the save was come to, if that was in this version of the game.
    history: Option<History>,
    /// Whether the page still has the last lines that were read.
    #[serde(default)]
    has_lines: bool,
}

#[derive(Deserialize)]
#[serde(tag = "move", rename_all = "snake_case")]
pub(crate) enum Move {
    Answer {
        line: String,
        question: u64,
    },
    /// The line of an action, an exit or a verb.
    Press {
        line: String,
    },
    Type {
        line: String,
    },
    WaitAnHour,
    WaitASeason,
    Undo,
    Speak {
        language: String,
    },
}

impl Reading {
    pub fn open(game: &Game, bookmark: Bookmark) -> Result<Reading, Error> {
        let is_new = bookmark.save.is_none();
        let language = bookmark.language.filter(|code| game.speaks(code));
        let mut reading = Reading::at_start(
            game,
            History {
                seed: is_new.then_some(bookmark.seed),
                save: bookmark.save,
                language: language.clone(),
                steps: Vec::new(),
            },
            !bookmark.has_lines,
        )?;
        if let Some(mut history) = bookmark.history {
            let reopened = Step::Reopened(language);
            history.steps.pop_if(|last| *last == reopened);
            history.steps.push(reopened);
            reading.history = history;
        }
        if is_new {
            reading.break_silence()?;
        }
        Ok(reading)
    }

    fn at_start(game: &Game, history: History, looks_around: bool) -> Result<Reading, Error> {
        let shell = history.open(game)?;
        // Even an empty file is a world, but no player means to load one.
        if history.save.is_some() && !shell.play.was_saved().0 {
            return Err(fault!("this file is not a save").into_error(&Sources::default()));
        }
        let mut reading = Reading {
            shell,
            story: Story::default(),
            history,
            is_retold: false,
            wants_menu: false,
        };
        // `Shell::begin` would also say what to type.
        reading.telling(|shell, receive| {
            shell.play.stream(Command::Resume, &mut *receive)?;
            let is_free = !shell.play.is_waiting() && !shell.play.is_over();
            if looks_around && is_free && shell.is_placed() {
                shell.look(receive)?;
            }
            Ok(())
        });
        Ok(reading)
    }

    /// A page opens straight into the story, even where `thorp play` would first have to be told
    /// to wait, or could not begin at all.
    fn break_silence(&mut self) -> Result<(), Error> {
        for _ in 0..MOST_SILENT_SEASONS {
            let play = &mut self.shell.play;
            let now = play.inspect(|machine| Ok(moment::now(machine)))?;
            if self.story.has_words() || play.is_waiting() || now.offers_anything() {
                return Ok(());
            }
            if !self.pace()?.waits_a_season {
                let first = first_script(self.shell.play.game());
                return first.map_or(Ok(()), |script| self.take(Step::Run(script), None));
            }
            self.story.clear();
            self.take(Step::Typed(WAIT_A_SEASON.to_owned()), None)?;
        }
        Ok(())
    }

    pub fn make(&mut self, chosen: Move) -> Result<(), Error> {
        let step = match chosen {
            Move::Answer { question, .. }
                if Some(question) != self.shell.play.question_number() =>
            {
                return Ok(());
            }
            // It was pressed before the question came, and is no answer to it.
            Move::Press { .. } | Move::WaitAnHour | Move::WaitASeason
                if self.shell.play.is_waiting() =>
            {
                return Ok(());
            }
            Move::Answer { line, .. } | Move::Press { line } => {
                self.shell.step_for_game(one_line(&line))
            }
            Move::Type { line } => typed(one_line(&line)),
            Move::WaitAnHour => Step::Typed(WAIT_AN_HOUR.to_owned()),
            Move::WaitASeason => Step::Typed(WAIT_A_SEASON.to_owned()),
            Move::Undo if self.shell.play.undoable_changes() == 0 => return Ok(()),
            Move::Undo => Step::Typed("undo".to_owned()),
            Move::Speak { language } => return self.speak(language),
        };
        let echo = self.echo_of(&step);
        self.take(step, echo)
    }

    fn take(&mut self, step: Step, echo: Option<String>) -> Result<(), Error> {
        let changes = self.shell.play.changes();
        if let Some(echo) = echo {
            self.story.echo(echo);
        }
        if matches!(step, Step::Reopened(_)) {
            self.story.outlive_undo();
        }
        let errand = self.telling(|shell, receive| shell.take(&step, receive));
        self.wants_menu = errand.is_some();
        if !matches!(errand, Some(Errand::Quit)) {
            self.history.steps.push(step);
        } else if self.shell.play.changes() != changes {
            // A transcript would end at this line, so what follows needs a start of its own.
            self.history.save = Some(self.shell.play.save()?);
            self.history.seed = None;
            self.history.steps.clear();
        }
        Ok(())
    }

    /// Does some work, and adds what it says to the story. A refusal is said there too.
    fn telling<T: Default>(
        &mut self,
        work: impl FnOnce(&mut Shell, Receiver) -> Result<T, Error>,
    ) -> T {
        let Reading { shell, story, .. } = self;
        let before = shell.play.changes();
        let mut is_over = false;
        let done = work(shell, &mut |event| {
            is_over |= matches!(event, Event::Over { .. });
            // The page has its own ending, in place of the shell's advice on what to type.
            if !(is_over && matches!(event, Event::Over { .. } | Event::Message { .. })) {
                story.hear(event);
            }
            ControlFlow::Continue(())
        });
        if let Err(refusal) = &done {
            story.hear(Event::Message {
                to: Vec::new(),
                text: refusal.to_string(),
                player: true,
            });
        }
        story.settle(before, &shell.play);
        done.unwrap_or_default()
    }

    /// What the story shows of a step.
    fn echo_of(&mut self, step: &Step) -> Option<String> {
        let (Step::Typed(line) | Step::Chosen(line)) = step else {
            return None;
        };
        let play = &mut self.shell.play;
        if play.is_waiting() {
            let is_yes_or_no = matches!(self.story.question(), Some(Event::ChooseYesNo { .. }));
            let answer = match &**line {
                "yes" if is_yes_or_no => play.captions().yes,
                "no" if is_yes_or_no => play.captions().no,
                other => other.to_owned(),
            };
            return Some(self.story.wording_of(&HostValue::Text(answer)));
        }
        let label = play.inspect_for_reader(|machine| match &**line {
            WAIT_AN_HOUR | WAIT_A_SEASON => {
                phrasebook::phrase(machine, "page_time_passes", About::default())
            }
            _ => Ok(line.clone()),
        });
        let offer = play.inspect(|machine| match action_called(machine, line)? {
            Some((action, _)) => offer_of(machine, action),
            None => Ok(None),
        });
        offer.ok().flatten().map(|offer| offer.label).or(label.ok())
    }

    /// Tells the story so far in another language, if the same steps come to the same world in it.
    /// Otherwise only what follows is in that language.
    fn speak(&mut self, language: String) -> Result<(), Error> {
        let game = self.shell.play.game().clone();
        let language = Some(language).filter(|code| game.speaks(code));
        let start = History {
            save: self.history.save.clone(),
            seed: self.history.seed,
            language: language.clone(),
            steps: Vec::new(),
        };
        let mut retold = Reading::at_start(&game, start, true)?;
        for step in &self.history.steps {
            let step = match step {
                Step::Reopened(_) => Step::Reopened(language.clone()),
                other => other.clone(),
            };
            let echo = retold.echo_of(&step);
            retold.take(step, echo)?;
        }
        if retold.shell.play.save()? != self.shell.play.save()? {
            return self.take(Step::Reopened(language), None);
        }
        *self = Reading {
            is_retold: true,
            wants_menu: false,
            ..retold
        };
        Ok(())
    }
}

/// A player who types what a transcript has for a special step means only those words.
fn typed(line: String) -> Step {
    match Step::parse(&line) {
        typed @ Step::Typed(_) => typed,
        _ => Step::Chosen(line),
    }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").trim().to_owned()
}
