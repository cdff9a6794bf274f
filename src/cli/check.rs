//! `thorp check`.

use crate::base::Error;
use std::path::PathBuf;

use super::{Output, Stop, files};
use crate::base::{Event, counted};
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
    let game = files::load_game(&arguments.paths)?;
    let warnings = lints::warnings(&game);
    if warnings.iter().any(|warning| !warning.is_warning) {
        return Err(Error::new(
            warnings
                .into_iter()
                .filter(|warning| !warning.is_warning)
                .collect(),
        )
        .into());
    }
    for warning in &warnings {
        output.event(&Event::Warning(warning.clone().into()))?;
    }
    if !arguments.json {
        let scripts = counted(game.program().script_ids().len(), "script");
        output.note(&format!(
            "Checked {scripts}: {}.",
            if warnings.is_empty() {
                "nothing is amiss".to_owned()
            } else {
                counted(warnings.len(), "warning")
            }
        ));
    }
    if arguments.deny_warnings && !warnings.is_empty() {
        Err(Stop::Failed)
    } else {
        Ok(())
    }
}
