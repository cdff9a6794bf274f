//! All that a player has done, from which a transcript replays their game.

use serde::{Deserialize, Serialize};

use super::Shell;
use super::steps::{Step, escaped};
use crate::base::{Error, Event};
use crate::engine::{File, Game, Options, Playthrough};

/// In a transcript, these stand above the save that it starts from, and before each of its lines.
pub(crate) const WORLD_HEADING: &str = "# It starts from this save:";
pub(crate) const WORLD_MARGIN: &str = "#|";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct History {
    /// What it starts from, if not the game's beginning.
    pub save: Option<String>,
    /// Without one, a save keeps its own dice.
    pub seed: Option<u64>,
    pub language: Option<String>,
    pub steps: Vec<Step>,
}

impl History {
    pub fn open(&self, game: &Game) -> Result<Shell, Error> {
        let options = Options {
            world: self.save.as_deref().map(|save| File::new("save", save)),
            seed: self.seed,
            language: self.language.clone(),
            ..Options::default()
        };
        Ok(Shell::new(Playthrough::open(game, options)?, false))
    }

    /// Plays it all again, and writes down what `thorp play` would print.
    pub fn transcript(&self, game: &Game, title: &str) -> Result<String, Error> {
        let mut lines = self.heading(title);
        let mut shell = self.open(game)?;
        let steps = self.steps.iter().map(Some);
        for step in [None].into_iter().chain(steps) {
            if let Some(step) = step {
                lines.push(format!("> {step}").trim_end().to_owned());
            }
            let mut faults = Vec::new();
            let (printed, _) = shell.replay(step, |event| {
                if let Event::Error(error) = event {
                    faults.push(error.one_line().replace(char::is_control, " "));
                }
            });
            lines.extend(printed.iter().map(|line| escaped(line)));
            lines.extend(faults.iter().map(|fault| format!("# error: {fault}")));
        }
        Ok(lines.join("\n") + "\n")
    }

    pub fn heading(&self, title: &str) -> Vec<String> {
        let mut lines = vec![format!("# {}", title.replace(char::is_control, " "))];
        lines.extend(
            self.language
                .iter()
                .map(|code| format!("# language: {code}")),
        );
        lines.extend(self.seed.map(|seed| format!("# seed: {seed}")));
        if let Some(save) = &self.save {
            lines.push(WORLD_HEADING.to_owned());
            let save = save.trim_start_matches('\u{feff}');
            lines.extend(save.lines().map(|line| format!("{WORLD_MARGIN}{line}")));
        }
        lines
    }
}
