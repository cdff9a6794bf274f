//! `thorp check`.

use std::path::PathBuf;

use super::{Output, Stop, files};
use crate::base::{Event, counted};
use crate::engine::{Game, Trees};
use crate::tools::lints;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Game folders or single files; a later folder is a mod
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also print each error and warning on standard output, as one JSON object a line
    #[arg(long)]
    pub json: bool,
    /// End with status 1 if there is any warning
    #[arg(long)]
    deny_warnings: bool,
}

pub(super) fn check(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let files = files::read_game(&arguments.paths)?;
    let mut trees = Trees::default();
    let game = Game::load_with(files.into_iter().map(|(_, file)| file), &mut trees)?;
    let warnings = lints::warnings_or_errors(lints::warnings_with(&game, &trees))?;
    for warning in &warnings {
        output.event(&Event::Warning(warning.clone().into()))?;
    }
    if !arguments.json {
        let scripts = counted(game.program().script_ids().len(), "script");
        let verdict = match warnings.split_last() {
            None => "nothing is amiss".to_owned(),
            Some((last, shown)) if lints::stands_for_more(last) => {
                format!("more than {}", counted(shown.len(), "warning"))
            }
            Some(_) => counted(warnings.len(), "warning"),
        };
        output.note(&format!("Checked {scripts}: {verdict}."));
    }
    if arguments.deny_warnings && !warnings.is_empty() {
        Err(Stop::Failed)
    } else {
        Ok(())
    }
}
