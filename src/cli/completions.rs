//! `thorp completions`.

use clap::CommandFactory;

use super::Stop;
use super::output::Output;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The shell to write them for
    shell: clap_complete::Shell,
}

pub(super) fn completions(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let mut script = Vec::new();
    clap_complete::generate(
        arguments.shell,
        &mut super::Arguments::command(),
        "thorp",
        &mut script,
    );
    output.print(&String::from_utf8_lossy(&script))
}
