//! `thorp reach`.

use std::path::{Path, PathBuf};

use super::guard::{Guard, Purpose};
use super::{Output, Stop, files, progress};
use crate::base::{Outcome, bail, counted, excerpt};
use crate::engine::{Game, Options, Playthrough};
use crate::tools::reach::{self, Goal, Start, Verdict};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Game folders or single files; a later folder is a mod
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A script that is to start, or a pure expression that is to become true
    goal: String,
    /// A save or a hand-written world to start from; it is only read
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// The seed of the search, and the first that it tries for the dice [default: 1, or a save's own]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How much work to do before giving up; twice the effort takes twice as long
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    effort: u64,
    /// Write the transcript here, and do not print it
    #[arg(long, value_name = "FILE.play")]
    out: Option<PathBuf>,
}

pub(super) fn reach(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let game = files::load_game(&arguments.paths)?;
    let mut guard = Guard::new(&arguments.paths, arguments.world.as_deref());
    if let Some(out) = &arguments.out {
        check_is_transcript(out)?;
        guard.make_room(out, Purpose::Transcript)?;
        guard.check(out, Purpose::Transcript)?;
    }
    let start = arguments.start(&game)?;
    let goal = Goal::read(&game, &start, &arguments.goal)?;
    let name = excerpt(arguments.goal.trim());

    let bar = progress::bar("Searching", 1000);
    let report = |share: f64| bar.set_position((share * 1000.0) as u64);
    let verdict = reach::reach(&game, start, goal, arguments.effort, report);
    bar.finish_and_clear();
    let (history, fails) = match verdict? {
        Verdict::Reached(history, fails) => (history, fails),
        Verdict::Impossible(reasons) => {
            output.print(&format!(
                "`{name}` cannot be reached.\n{}\n",
                reasons.join("\n")
            ))?;
            return Err(Stop::Failed);
        }
        Verdict::NotFound(reasons) => {
            let effort = arguments.effort;
            let reasons = reasons.join("\n");
            output.print(&format!(
                "No way to `{name}` was found with --effort {effort}.\n{reasons}\n"
            ))?;
            return Err(Stop::Undecided);
        }
    };
    let transcript = history.transcript(&game, &format!("A way to reach {name}."))?;
    let steps = counted(history.steps.len(), "step");
    match &arguments.out {
        Some(out) => {
            guard.write(out, Purpose::Transcript, transcript, output)?;
            output.note(&format!(
                "Reached `{name}` in {steps}, which are in {}.",
                out.display()
            ));
        }
        None => {
            output.print(&transcript)?;
            output.note(&format!("Reached `{name}` in {steps}."));
        }
    }
    if fails {
        output.note("A script fails in the last step, and no way was found in which none does.");
    }
    Ok(())
}

fn check_is_transcript(out: &Path) -> Outcome {
    if !out
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("play"))
    {
        bail!("{} cannot be a transcript", out.display(); "its name must end in .play");
    }
    Ok(())
}

impl Arguments {
    fn start(&self, game: &Game) -> Result<Start, Stop> {
        let Some(path) = &self.world else {
            return Ok(Start {
                save: None,
                seed: self.seed.or(Some(1)),
            });
        };
        let world = files::read_world(path, game)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&world.bytes);
        let save = Some(text.into_owned());
        // Opened under its own name, so that a fault in it has its place.
        let play = Playthrough::open(game, Options::default().with_world(world))?;
        let seed = self.seed.or((!play.was_saved().0).then_some(1));
        Ok(Start { save, seed })
    }
}
