//! `thorp compat`.

use std::path::PathBuf;

use super::output::Output;
use super::{Stop, files};
use crate::base::{counted, series};
use crate::tools::compat;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game as it was released
    old: PathBuf,
    /// The update
    new: PathBuf,
    /// Real saves to try in the update as well
    #[arg(value_name = "SAVE")]
    saves: Vec<PathBuf>,
}

pub(super) fn compat(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let [old, new] =
        [&arguments.old, &arguments.new].map(|path| files::load_game(std::slice::from_ref(path)));
    let old = old?;
    let new = new?;
    let compat::Comparison {
        mut losses,
        guesses,
    } = compat::compare(&old, &new);
    for save in &arguments.saves {
        losses.extend(compat::try_save(&old, &new, files::read_world(save, &new)?));
    }
    for loss in &losses {
        let comments = loss.what.lines().map(|line| format!("# {line}\n"));
        output.print(
            &comments
                .chain(
                    loss.mend
                        .iter()
                        .map(|mend| format!("{}\n\n", mend.replace('\n', " "))),
                )
                .collect::<String>(),
        )?;
    }
    for guess in &guesses {
        output.note(guess);
    }
    if losses.is_empty() {
        output.note("Saves of the old game lose nothing in the new one.");
        let retired = compat::newly_retired(&old, &new);
        if !retired.is_empty() {
            let retired = series(retired, "and");
            output.note(&format!("That leaves out what it retires: {retired}."));
        }
        return Ok(());
    }
    output.note(&format!(
        "Saves could lose {}. Check the lines above, and put them in a script file of the update.",
        counted(losses.len(), "thing")
    ));
    Err(Stop::Failed)
}
