//! Goes on in a new version of the game.

use std::ops::ControlFlow;

use super::Workbench;
use crate::base::{Error, Event};
use crate::engine::{Command, Game, Playthrough, Rewind};

/// The playthrough whose waiting scene an edit has removed. The next edit may bring that back, as
/// when it is cut from one file and pasted into another.
pub(super) struct Interrupted {
    play: Playthrough,
    /// Of the last line that the story had before the scene.
    serial: u64,
}

/// A playthrough in the new version, with what it has said there.
struct Trial {
    play: Playthrough,
    events: Vec<Event>,
}

impl Workbench {
    /// If it cannot be done, the old version stays in play.
    pub fn reload(&mut self, game: &Game) -> Result<(), Error> {
        if self.bring_scene_back(game)? {
            return Ok(());
        }
        let old = &self.shell.play;
        let new = old.reopened(game)?;
        let Some(scene) = waiting_in(old) else {
            self.go_on_in(resumed(new)?, "Reloaded");
            return Ok(());
        };
        if new.is_waiting() {
            self.go_on_in(resumed(new)?.unless_failed()?, "Reloaded");
        } else if let Some(rewind) = old.rewound(game)? {
            self.start_again(rewind, &scene)?;
        } else {
            let note = format!(
                "Reloaded. The question that `{scene}` waited at is gone, and the save does not \
                 hold the start of that scene. What it had changed stays."
            );
            self.go_on_in(resumed(new)?, &note);
        }
        Ok(())
    }

    fn start_again(&mut self, rewind: Rewind, scene: &str) -> Result<(), Error> {
        let program = rewind.play.game().program();
        let cause = match rewind.scene.map(|id| program.script(id).name()) {
            None => format!("`{scene}` is gone"),
            Some(new) if new == scene => {
                format!("The question that `{scene}` waited at is gone, so the scene starts again")
            }
            Some(new) => format!("`{scene}` is now `{new}`, so the scene starts again"),
        };
        let is_gone = rewind.scene.is_none();
        let mut trial = replayed(rewind);
        if !is_gone {
            trial = trial.unless_failed()?;
        }
        self.story.take_back_scene(scene);
        let serial = self.story.last_serial();
        let note = format!(
            "Reloaded. {cause}. All that has changed since it began is taken back, your own values too."
        );
        let play = self.go_on_in(trial, &note);
        self.interrupted = is_gone.then_some(Interrupted { play, serial });
        Ok(())
    }

    /// Returns whether it has. That is done only if nothing has been played since the scene went.
    fn bring_scene_back(&mut self, game: &Game) -> Result<bool, Error> {
        self.interrupted.take_if(|_| self.shell.play.changes() > 0);
        let Some(Interrupted { play, serial }) = &self.interrupted else {
            return Ok(false);
        };
        let Some(rewind) = play.rewound(game)?.filter(|rewind| rewind.scene.is_some()) else {
            return Ok(false);
        };
        let scene = waiting_in(play).unwrap_or_default();
        let trial = replayed(rewind).unless_failed()?;
        self.story.take_back_after(*serial);
        self.interrupted = None;
        self.go_on_in(
            trial,
            &format!("Reloaded. `{scene}` is back, and starts again."),
        );
        Ok(true)
    }

    /// Gives the playthrough that it leaves.
    fn go_on_in(&mut self, Trial { mut play, events }: Trial, note: &str) -> Playthrough {
        play.number_questions_from(self.next_series_of_questions());
        self.survey(play.game());
        self.version.revision += 1;
        self.story.outlive_undo();
        self.story.note(note, 0);
        for event in events {
            self.story.hear(event);
        }
        self.story.settle(0, &play);
        self.shell.change_to(play)
    }
}

impl Trial {
    /// A run that fails is dropped, so a slip in a label would cost the writer the question.
    fn unless_failed(self) -> Result<Trial, Error> {
        for event in &self.events {
            match event {
                Event::Error(error) => return Err(Error::new(vec![(**error).clone()])),
                Event::End { .. } => break,
                _ => {}
            }
        }
        Ok(self)
    }
}

fn waiting_in(play: &Playthrough) -> Option<String> {
    let scene = play.game().program().script(play.waiting_scene()?);
    Some(scene.name().to_owned())
}

fn resumed(mut play: Playthrough) -> Result<Trial, Error> {
    let events = play.send(Command::Resume)?;
    Ok(Trial { play, events })
}

fn replayed(rewind: Rewind) -> Trial {
    let mut events = Vec::new();
    let play = rewind.replay(&mut |event| {
        events.push(event);
        ControlFlow::Continue(())
    });
    Trial { play, events }
}
