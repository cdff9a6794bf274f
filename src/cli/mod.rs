//! The command line. Nothing else in the crate touches a file or the terminal.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this is where I/O belongs"
)]

mod check;
mod compat;
mod completions;
mod dismissal;
mod export;
mod files;
mod fmt;
mod graph;
mod guard;
mod import;
mod input;
mod lsp;
mod map;
mod new;
mod opening;
mod output;
mod play;
mod progress;
mod reach;
mod run;
mod serve;
mod shell_words;
mod strings;
mod test;
mod why;
mod writing;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::{Error, Fault, Sources};
use output::Output;

#[derive(Parser)]
#[command(
    name = "thorp",
    version,
    about = "Plays story and simulation games that are written as scripts and data"
)]
#[command(
    after_help = "Exit status: 0 done; 1 the game, world or an answer is at fault; 2 bad usage; \
        3 stopped at a question; 4 `reach` has given up."
)]
struct Arguments {
    #[command(subcommand)]
    command: Subcommands,
}

#[derive(Subcommand)]
enum Subcommands {
    /// Make a small game to start from
    New(new::Arguments),
    /// Run a script against a world
    Run(run::Arguments),
    /// Play a game at a prompt, or drive it with JSON
    Play(play::Arguments),
    /// Report a game's errors and warnings
    Check(check::Arguments),
    /// Lay out scripts and catalogues, so that indentation shows what will happen
    Fmt(fmt::Arguments),
    /// Run a game's tests, play it at random, and try every response
    Test(test::Arguments),
    /// Find a way to play that reaches a script, or prove that there is none
    Reach(reach::Arguments),
    /// Draw the story: its scripts, and what leads from one to another
    Graph(graph::Arguments),
    /// Explain why a script can play, a thing works, or a person is where they are
    Why(why::Arguments),
    /// Open the workbench: play and inspect a game in a browser, as its files change
    Serve(serve::Arguments),
    /// Publish a game as a web page that plays anywhere, with no server
    Export(export::Arguments),
    /// Find what an update would lose of old saves
    Compat(compat::Arguments),
    /// Write or update the PO files that translators fill in, or list the lines for actors
    Strings(strings::Arguments),
    /// Draw the map, as PNG or SVG
    Map(map::Arguments),
    /// Bring in the rooms of an old MUD
    Import(import::Arguments),
    /// Serve an editor: errors as you type, completion, references and renaming
    Lsp(lsp::Arguments),
    /// Print completions for a shell
    Completions(completions::Arguments),
}

/// Why a command ends early.
enum Stop {
    Refused(Error),
    /// What is at fault has been reported.
    Failed,
    AtQuestion,
    /// A search has neither found its goal nor ruled it out.
    Undecided,
    /// Whoever was reading the output has gone.
    PipeClosed,
}

/// The whole of the `thorp` binary. It is not part of the library's API.
pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let mut output = Output::new(command.prints_json());
    let status = match command.carry_out(&mut output).and_then(|()| output.flush()) {
        Ok(()) | Err(Stop::PipeClosed) => 0,
        Err(Stop::AtQuestion) => 3,
        Err(Stop::Undecided) => 4,
        Err(Stop::Failed) => 1,
        Err(Stop::Refused(error)) => {
            output.refusal(&error);
            1
        }
    };
    // The status already says what went wrong, if the output cannot.
    let _ = output.flush();
    ExitCode::from(status)
}

impl Subcommands {
    fn prints_json(&self) -> bool {
        match self {
            Subcommands::Run(arguments) => arguments.json,
            Subcommands::Play(arguments) => arguments.json,
            Subcommands::Check(arguments) => arguments.json,
            Subcommands::Why(arguments) => arguments.json,
            _ => false,
        }
    }

    fn carry_out(&self, output: &mut Output) -> Result<(), Stop> {
        match self {
            Subcommands::New(arguments) => new::new(arguments, output),
            Subcommands::Run(arguments) => run::run(arguments, output),
            Subcommands::Play(arguments) => play::play(arguments, output),
            Subcommands::Check(arguments) => check::check(arguments, output),
            Subcommands::Fmt(arguments) => fmt::fmt(arguments, output),
            Subcommands::Test(arguments) => test::test(arguments, output),
            Subcommands::Reach(arguments) => reach::reach(arguments, output),
            Subcommands::Graph(arguments) => graph::graph(arguments, output),
            Subcommands::Why(arguments) => why::why(arguments, output),
            Subcommands::Serve(arguments) => serve::serve(arguments, output),
            Subcommands::Export(arguments) => export::export(arguments, output),
            Subcommands::Compat(arguments) => compat::compat(arguments, output),
            Subcommands::Strings(arguments) => strings::strings(arguments, output),
            Subcommands::Map(arguments) => map::map(arguments, output),
            Subcommands::Import(arguments) => import::import(arguments, output),
            Subcommands::Completions(arguments) => completions::completions(arguments, output),
            Subcommands::Lsp(_) => lsp::lsp(),
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Refused(error)
    }
}

/// For faults that have no place in a file.
impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Refused(fault.into_error(&Sources::default()))
    }
}
