//! Goes on in a new version of the game.

use std::ops::ControlFlow;

use super::Workbench;
use crate::base::Error;
use crate::engine::{Command, Game, Playthrough, Rewind};

impl Workbench {
    /// If it cannot be done, the old version stays in play.
    pub fn reload(&mut self, game: &Game) -> Result<(), Error> {
        let old = &self.shell.play;
        let new = old.reopened(game)?;
        let Some(scene) = old.waiting_scene().filter(|_| !new.is_waiting()) else {
            return self.go_on_in(new, "Reloaded");
        };
        let scene = old.game().program().script(scene).name().to_owned();
        let Some(rewind) = old.rewound(game)? else {
            let note = format!(
                "Reloaded. The question that `{scene}` waited at is gone, and the save does not \
                 hold the start of that scene. What it had changed stays."
            );
            return self.go_on_in(new, &note);
        };
        self.start_again(rewind, &scene);
        Ok(())
    }

    fn go_on_in(&mut self, play: Playthrough, note: &str) -> Result<(), Error> {
        self.leave_version(play.game(), note);
        self.shell.change_to(play);
        self.recording(None, |shell, receive| {
            shell.play.stream(Command::Resume, receive)
        })
    }

    fn start_again(&mut self, rewind: Rewind, scene: &str) {
        let game = rewind.play.game();
        let note = match rewind.scene.map(|id| game.program().script(id).name()) {
            None => {
                format!("Reloaded. `{scene}` is gone, so the world is back as it was before it.")
            }
            Some(new) if new == scene => format!(
                "Reloaded. The question that `{scene}` waited at is gone, so the scene starts again."
            ),
            Some(new) => format!("Reloaded. `{scene}` is now `{new}`, so the scene starts again."),
        };
        self.story.take_back_scene(scene);
        self.leave_version(game, &note);
        let play = rewind.replay(&mut |event| {
            self.story.hear(event);
            ControlFlow::Continue(())
        });
        self.story.settle(0, &play);
        self.shell.change_to(play);
    }

    fn leave_version(&mut self, new: &Game, note: &str) {
        self.survey(new);
        self.version.revision += 1;
        self.story.outlive_undo();
        self.story.note(note, 0);
    }
}
