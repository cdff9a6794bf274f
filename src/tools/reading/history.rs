//! All that a player has done, from which a transcript replays their game.

use serde::{Deserialize, Serialize};

use crate::base::{Error, Event, Sources, fault};
use crate::engine::{File, Game, Options, Playthrough};
use crate::tools::shell::Shell;
use crate::tools::shell::steps::{Step, escaped};

/// In a transcript, these stand above the save that it starts from, and before each of its lines.
pub(crate) const WORLD_HEADING: &str = "# It starts from this save:";
pub(crate) const WORLD_MARGIN: &str = "#|";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct History {
    pub start: Start,
    pub language: Option<String>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Start {
    Seed(u64),
    /// A save that came as a file, or from another version of the game.
    Save(String),
}

impl History {
    pub fn open(&self, game: &Game) -> Result<Shell, Error> {
        let options = Options {
            language: self.language.clone(),
            ..Options::default()
        };
        let options = match &self.start {
            Start::Seed(seed) => options.with_seed(*seed),
            Start::Save(save) => options.with_world(File::new("save", &**save)),
        };
        let play = Playthrough::open(game, options)?;
        // Even an empty file is a world, but no player means to load one.
        if matches!(self.start, Start::Save(_)) && !play.was_saved().0 {
            return Err(fault!("this file is not a save").into_error(&Sources::default()));
        }
        Ok(Shell::new(play, false))
    }

    /// Plays it all again, and writes down what `thorp play` would print.
    pub fn transcript(&self, game: &Game) -> Result<String, Error> {
        let mut lines = self.heading();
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

    fn heading(&self) -> Vec<String> {
        let mut lines = vec![
            "# A player's report. Put it in the game's tests folder, and `thorp test` replays it."
                .to_owned(),
        ];
        if let Some(language) = &self.language {
            lines.push(format!("# language: {language}"));
        }
        match &self.start {
            Start::Seed(seed) => lines.push(format!("# seed: {seed}")),
            Start::Save(save) => {
                lines.push(WORLD_HEADING.to_owned());
                let save = save.trim_start_matches('\u{feff}');
                lines.extend(save.lines().map(|line| format!("{WORLD_MARGIN}{line}")));
            }
        }
        lines
    }
}
