//! `thorp run`.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::guard::Purpose;
use super::input::Input;
use super::opening::Opening;
use super::{Output, Stop, files};
use crate::base::{
    Duration, Event, Fault, HostValue, Minutes, Sources, TimeUnit, counted, excerpt, fault,
};
use crate::compile::{Origin, Program, Script};
use crate::engine::{Command, Options, Playthrough};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    opening: Opening,
    /// The script to run; without it, that of each .osl file named
    #[arg(long, value_name = "NAME")]
    script: Option<String>,
    /// Time to pass afterwards, such as 3seasons or "8 hours"
    #[arg(long, value_name = "SPAN", value_parser = span)]
    advance: Option<String>,
    /// Where to write the world at the end, or when stopped at a question
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Set a variable or an entity.property first; may be repeated
    #[arg(long, value_name = "NAME=EXPR", value_parser = assignment)]
    set: Vec<String>,
    /// The first answers; write \, for a comma within one
    #[arg(long, value_name = "A,B…", allow_hyphen_values = true)]
    choose: Vec<String>,
    /// Answer at random once --choose is used up, and take actions while time passes
    #[arg(long)]
    auto: bool,
    /// How the first contests come out, whatever the dice say
    #[arg(
        long,
        value_name = "win,lose…",
        value_delimiter = ',',
        ignore_case = true,
        hide_possible_values = true
    )]
    force: Vec<Verdict>,
    /// A line for the player to type first, as in `thorp play`
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    act: Option<String>,
    /// Print events, one JSON object a line
    #[arg(long)]
    pub json: bool,
    /// Print each statement, test, roll and store on standard error
    #[arg(long)]
    trace: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Verdict {
    Win,
    Lose,
}

struct Run<'a> {
    play: Playthrough,
    output: &'a mut Output,
    has_shown_anything: bool,
    /// What is left of --choose.
    chosen: VecDeque<String>,
    is_auto: bool,
    is_json: bool,
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let is_word =
        |path: &&PathBuf| !path.exists() && path.to_str().is_some_and(crate::syntax::is_name);
    if let Some(word) = arguments
        .opening
        .paths
        .iter()
        .skip(1)
        .find(is_word)
        .map(|word| word.display())
    {
        return Err(fault!(
            "there is no file or folder `{word}`";
            "to run a script, write `--script {word}`"
        )
        .into());
    }
    let game = arguments.opening.game()?;
    let mut guard = arguments.opening.guard();
    if let Some(path) = &arguments.save {
        guard.check(path, Purpose::Save)?;
    }
    let named_script = arguments
        .script
        .as_deref()
        .map(|name| game.program().script_called(name).map(|_| name))
        .transpose()?;
    let options = Options {
        assignments: arguments.set.clone(),
        trace: arguments.trace,
        ..Options::default()
    };
    let mut run = Run {
        play: arguments.opening.open(&game, options, output)?,
        output,
        has_shown_anything: false,
        chosen: split_choices(&arguments.choose),
        is_auto: arguments.auto,
        is_json: arguments.json,
    };
    let scripts = match (named_script, run.play.was_saved()) {
        (Some(name), _) => vec![name],
        (None, (_, true)) => Vec::new(),
        (None, _) => default_scripts(game.program(), arguments),
    };

    run.play.force_contests(
        arguments
            .force
            .iter()
            .map(|&verdict| verdict == Verdict::Win),
    );
    let was_over = run.play.is_over();
    run.send(Command::Resume)?;
    if let Some(line) = &arguments.act {
        run.send(Command::act(line))?;
    }
    for script in &scripts {
        run.send_unless_over(Command::run(*script))?;
    }
    match &arguments.advance {
        Some(span) if arguments.auto && !game.program().actions().is_empty() => {
            run.pass_time_acting(&span.parse()?)?;
        }
        Some(span) => run.send_unless_over(Command::advance(span))?,
        None => {}
    }
    run.answer_questions()?;
    run.warn_of_unused_answers()?;
    if was_over {
        run.output
            .note("This save is of a game that is over, so nothing more was played.");
    }
    run.output.flush()?;
    if let Some(path) = &arguments.save {
        guard.write(path, Purpose::Save, run.play.save()?, run.output)?;
    } else if !run.has_shown_anything && scripts.is_empty() && arguments.advance.is_none() {
        run.output
            .note("Nothing was played. Name a script with --script, or pass time with --advance.");
    }
    let is_waiting = run.play.is_waiting();
    // The process is about to end, which frees a large game faster than taking it apart would.
    std::mem::forget(run.play);
    if !is_waiting {
        return Ok(());
    }
    run.output.note(&match &arguments.save {
        Some(path) => {
            format!(
                "Stopped at a question, and saved in {}. Give that file to --world to go on.",
                path.display()
            )
        }
        None => {
            "Stopped at a question. With --save FILE you could go on from here later.".to_owned()
        }
    });
    Err(Stop::AtQuestion)
}

/// Each named file's own statements. If none has any, and no time is to pass, each one's first
/// script.
fn default_scripts<'p>(program: &'p Program, arguments: &Arguments) -> Vec<&'p str> {
    let first_in_each_file = |is_wanted: fn(&Script) -> bool| {
        let first = |path: &PathBuf| {
            let is_in_file = |script: &&Script| {
                files::is_same(Path::new(program.sources.path(script.span.file)), path)
            };
            program
                .scripts
                .iter()
                .filter(|script| is_wanted(script))
                .find(is_in_file)
                .map(|script| &*script.key)
        };
        arguments
            .opening
            .paths
            .iter()
            .filter(|path| !path.is_dir())
            .filter_map(first)
            .collect::<Vec<_>>()
    };
    match first_in_each_file(|script| script.origin == Origin::File) {
        own if own.is_empty() && arguments.advance.is_none() => {
            first_in_each_file(|script| script.origin == Origin::Header && script.can_open_game())
        }
        own => own,
    }
}

impl Run<'_> {
    /// Shows what a command brings, up to the first error.
    fn send(&mut self, command: Command) -> Result<(), Stop> {
        let mut shown = Ok(());
        self.play.stream(command, |event| {
            if shown.is_ok() {
                self.has_shown_anything = true;
                shown = self
                    .output
                    .event(&event)
                    .and(if matches!(event, Event::Error(_)) {
                        Err(Stop::Failed)
                    } else {
                        Ok(())
                    });
            }
            if shown.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        shown
    }

    fn send_unless_over(&mut self, command: Command) -> Result<(), Stop> {
        if self.play.is_over() {
            return Ok(());
        }
        self.send(command)
    }

    /// Passes time in pieces, between which the player may act. An action's own time is part of it.
    fn pass_time_acting(&mut self, span: &Duration) -> Result<(), Stop> {
        const FEWEST_PIECES: Minutes = 10;
        self.answer_questions()?;
        let calendar = &self.play.game().program().settings.calendar;
        let minutes = calendar.minutes(span);
        let end = calendar.after(self.play.now(), minutes)?;
        let piece = (minutes / FEWEST_PIECES).clamp(1, calendar.length(TimeUnit::Season));
        while self.play.now() < end && !self.play.is_over() {
            // The answers that were given are meant for the game's own questions.
            if self.chosen.is_empty()
                && let Some(action) = self.play.random_action()
            {
                self.output.echo(&action.as_str().into())?;
                self.send(Command::act(action))?;
                self.answer_questions()?;
            }
            let minutes = piece.min(end - self.play.now()).max(0);
            self.send_unless_over(Command::advance(format!("{minutes} minutes")))?;
            self.answer_questions()?;
        }
        Ok(())
    }

    /// Until no question is left, or no answer.
    fn answer_questions(&mut self) -> Result<(), Stop> {
        let mut input = None;
        while self.play.is_waiting() {
            let given = self
                .chosen
                .pop_front()
                .map(HostValue::Text)
                .or_else(|| self.is_auto.then(|| self.play.random_answer())?);
            if let Some(answer) = given {
                self.output.echo(&answer)?;
                self.send(Command::answer(answer))?;
                continue;
            }
            let input = input.get_or_insert_with(|| Input::new(!self.is_json));
            self.output.flush()?;
            let Some(line) = input.line()?.map(HostValue::Text) else {
                break;
            };
            if !input.is_echoed() {
                self.output.echo(&line)?;
            }
            match self.send(Command::answer(line)) {
                Err(Stop::Refused(refusal)) => self.output.refused_answer(&refusal)?,
                other => other?,
            }
        }
        Ok(())
    }

    fn warn_of_unused_answers(&mut self) -> Result<(), Stop> {
        let chosen = std::mem::take(&mut self.chosen);
        if !chosen.is_empty() {
            let unused = fault!(
                "{} of --choose went unused: {}",
                counted(chosen.len(), "answer"),
                excerpt(&Vec::from(chosen).join(","))
            );
            self.output.event(&Event::Warning(
                unused
                    .warning("unused-answers")
                    .report(&Sources::default())
                    .into(),
            ))?;
        }
        Ok(())
    }
}

fn span(text: &str) -> Result<String, String> {
    let refusal = |fault: Fault| fault.into_error(&Sources::default()).to_string();
    text.parse::<Duration>()
        .map(|_| text.to_owned())
        .map_err(refusal)
}

fn assignment(text: &str) -> Result<String, &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() && !value.trim().is_empty() => {
            Ok(text.to_owned())
        }
        _ => Err("write a name, `=` and a value, as in gold=5 or elk.mood='glad"),
    }
}

/// The answers in the values of `--choose`. A backslash keeps a comma in an answer.
fn split_choices(lists: &[String]) -> VecDeque<String> {
    let mut answers = VecDeque::new();
    for list in lists {
        let mut answer = String::new();
        for piece in list.split(',') {
            match piece.strip_suffix('\\') {
                Some(before_comma) => answer.extend([before_comma, ","]),
                None => answers.push_back(std::mem::take(&mut answer) + piece),
            }
        }
        answers.extend(answer.strip_suffix(',').map(|last| format!("{last}\\")));
    }
    answers
}
