//! `thorp why`.

use super::opening::Opening;
use super::{Output, Stop};
use crate::tools::why;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    opening: Opening,
    /// A script, a person, THING.FEATURE, THING.VERB, THING.STATE or a pure expression
    subject: String,
    /// Print each tree as one line of JSON
    #[arg(long)]
    pub json: bool,
}

pub(super) fn why(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let mut play = arguments
        .opening
        .open_to_look_at(&arguments.opening.game()?, output)?;
    let trees = why::why(&mut play, &arguments.subject)?;
    if arguments.json {
        for tree in &trees {
            output.data(tree)?;
        }
        Ok(())
    } else {
        output.print(&(why::render(&trees) + "\n"))
    }
}
