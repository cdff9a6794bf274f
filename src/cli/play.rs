//! `thorp play`.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::dismissal::Dismissal;
use super::guard::{Guard, Purpose};
use super::input::{self, Input};
use super::opening::Opening;
use super::{Output, Stop, files, shell_words, writing};
use crate::base::{Limit, fault};
use crate::engine::{Command, Game, Options, Playthrough, Receiver};
use crate::interpreter::About;
use crate::tools::opener;
use crate::tools::shell::steps::Step;
use crate::tools::shell::{Errand, Shell, say};
use crate::tools::test::Transcript;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    opening: Opening,
    /// Where `save` writes the world; it is also written on leaving
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Allow the commands that change and inspect the world; `help` lists them
    #[arg(long, conflicts_with = "json")]
    builder: bool,
    /// Play a transcript first, with its seed, and go on from where it ends
    #[arg(long, value_name = "FILE.play", conflicts_with_all = ["json", "world", "seed", "language"])]
    replay: Option<PathBuf>,
    /// Take one command a line and print events, as JSON
    #[arg(long)]
    pub json: bool,
}

pub(super) fn play(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let game = arguments.opening.game()?;
    let mut guard = arguments.opening.guard();
    if let Some(save) = &arguments.save {
        guard.check(save, Purpose::Save)?;
        // Leaving writes the save, so a player who forgot --world could not back out.
        if std::io::stdin().is_terminal() && arguments.opening.world.is_none() && save.is_file() {
            let shown = save.display();
            let typed = shell_words::path(save);
            return Err(fault!(
                "{shown} is there already, and a new game would replace it";
                "to go on from it, add `--world {typed}`; or name another file"
            )
            .into());
        }
    }
    let (mut shell, steps) = match &arguments.replay {
        Some(path) => open_transcript(path, &game, arguments.builder, output)?,
        None => {
            let play = arguments.opening.open(&game, Options::default(), output)?;
            // A builder and a host can start any script.
            let is_stuck = !arguments.builder && !arguments.json && !play.was_saved().0;
            if let Some(advice) = opener::advice(&game).filter(|_| is_stuck) {
                output.note(&advice);
            }
            (Shell::new(play, arguments.builder), Vec::new())
        }
    };
    let mut dismissal = Dismissal::default();
    if arguments.save.is_some() {
        dismissal
            .watch()
            .map_err(|error| fault!("cannot arrange to save when the terminal closes: {error}"))?;
    }
    let played = if arguments.json {
        serve_lines(&mut shell.play, &dismissal, output)
    } else {
        converse(
            &mut shell, &steps, arguments, &mut guard, &dismissal, output,
        )
    };
    dismissal.restore_terminal();
    if shell
        .builder
        .as_ref()
        .is_some_and(|builder| !builder.unwritten().is_empty())
    {
        output.note("The builder's last changes were not written to the starting world.");
    }
    // Play that has happened is kept even if the input or the output has failed.
    if let Some(path) = &arguments.save {
        guard.write(path, Purpose::Save, shell.play.save()?, output)?;
    }
    dismissal.obey();
    played
}

fn open_transcript(
    path: &Path,
    game: &Game,
    is_builder: bool,
    output: &mut Output,
) -> Result<(Shell, Vec<Step>), Stop> {
    let limits = &game.program().settings.limits;
    let bytes = files::read(path, limits[Limit::SourceBytes])?;
    let transcript = Transcript::read(&path.display().to_string(), &bytes, limits)?;
    let history = transcript.history(game);
    let mut play = history.open(game)?.play;
    output.progress.follow(&mut play);
    output.captions = play.captions();
    Ok((
        Shell::new(play, is_builder || transcript.is_builder),
        history.steps,
    ))
}

fn converse(
    shell: &mut Shell,
    steps: &[Step],
    arguments: &Arguments,
    guard: &mut Guard,
    dismissal: &Dismissal,
    output: &mut Output,
) -> Result<(), Stop> {
    let mut input = Input::new(true);
    show(output, dismissal, |receive| shell.begin(receive))??;
    for step in steps {
        output.echo(&step.to_string().into())?;
        // As in a test, a transcript saves and writes nothing.
        if let Err(refusal) = show(output, dismissal, |receive| shell.take(step, receive))? {
            output.refusal(&refusal);
        }
        output.captions = shell.play.captions();
    }
    loop {
        output.flush()?;
        input.complete_with(|| shell.completions());
        let Some(line) = input.command()? else {
            return Ok(());
        };
        if dismissal.has_come() {
            return Ok(());
        }
        let done = match show(output, dismissal, |receive| shell.line(&line, receive))? {
            Ok(None) => Ok(()),
            Ok(Some(Errand::Quit)) => return Ok(()),
            Ok(Some(Errand::Save(typed))) => save(shell, &typed, arguments, guard, output),
            Ok(Some(Errand::Load(typed))) => load(shell, &typed, arguments, output),
            Ok(Some(Errand::Restart)) => begin_anew(shell, None, arguments, output),
            Ok(Some(Errand::Write)) => writing::write(shell, &arguments.opening.paths, output)
                .and_then(|reply| output.showing(|receive| say(receive, reply))),
            Ok(Some(Errand::Reload)) => reload(shell, arguments, output),
            Err(refusal) => Err(refusal.into()),
        };
        match done {
            Err(Stop::Refused(refusal)) => output.refusal(&refusal),
            other => other?,
        }
    }
}

/// As `Output::showing`, but a dismissal cuts the work short. What is left of it is kept in the
/// save.
fn show<T>(
    output: &mut Output,
    dismissal: &Dismissal,
    work: impl FnOnce(Receiver) -> T,
) -> Result<T, Stop> {
    output.showing(|receive| {
        work(&mut |event| {
            if dismissal.has_come() {
                ControlFlow::Break(())
            } else {
                receive(event)
            }
        })
    })
}

fn save(
    shell: &mut Shell,
    typed: &str,
    arguments: &Arguments,
    guard: &mut Guard,
    output: &mut Output,
) -> Result<(), Stop> {
    let Some(path) = Some(Path::new(typed))
        .filter(|_| !typed.is_empty())
        .or(arguments.save.as_deref())
    else {
        return Ok(output.showing(|receive| shell.reply(receive, "save_where", About::default()))??);
    };
    guard.write(path, Purpose::Save, shell.play.save()?, output)?;
    Ok(output.showing(|receive| {
        shell.reply(receive, "saved", About::what(path.display().to_string()))
    })??)
}

fn load(
    shell: &mut Shell,
    typed: &str,
    arguments: &Arguments,
    output: &mut Output,
) -> Result<(), Stop> {
    if typed.is_empty() {
        return Ok(output.showing(|receive| shell.reply(receive, "load_what", About::default()))??);
    }
    begin_anew(shell, Some(Path::new(typed)), arguments, output)
}

/// Goes on from a save, or from the starting world. If that cannot be opened, play stays as it is.
fn begin_anew(
    shell: &mut Shell,
    world: Option<&Path>,
    arguments: &Arguments,
    output: &mut Output,
) -> Result<(), Stop> {
    let game = shell.play.game().clone();
    let opening = arguments.opening.with_world(world);
    shell.change_to(opening.open(&game, Options::default(), output)?);
    if let Some(path) = world {
        let about = About::what(path.display().to_string());
        output.showing(|receive| shell.reply(receive, "loaded", about))??;
    }
    Ok(output.showing(|receive| shell.begin(receive))??)
}

fn reload(shell: &mut Shell, arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    shell.play = shell.play.reopened(&arguments.opening.game()?)?;
    output.progress.follow(&mut shell.play);
    output.captions = shell.play.captions();
    if let Some(builder) = &mut shell.builder {
        builder.outlive_undo();
    }
    output.showing(|receive| say(receive, "Reloaded.".to_owned()))?;
    Ok(output.showing(|receive| shell.play.stream(Command::Resume, receive))??)
}

/// The protocol over a pipe.
fn serve_lines(
    play: &mut Playthrough,
    dismissal: &Dismissal,
    output: &mut Output,
) -> Result<(), Stop> {
    while let Some(line) = input::piped_line()? {
        match &line {
            _ if dismissal.has_come() => break,
            Ok(line) if line.trim_ascii().is_empty() => continue,
            Ok(_) => {}
            Err(_) => input::skip_line()?,
        }
        show(output, dismissal, |receive| play.stream_json(line, receive))?;
        output.flush()?;
    }
    Ok(())
}
