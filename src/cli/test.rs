//! `thorp test`.

use std::path::{Path, PathBuf};

use super::guard::{Guard, Purpose};
use super::output::Output;
use super::{Stop, files, progress, shell_words, writing};
use crate::base::{Event, Outcome, ScriptId, hash_text, series};
use crate::compile::Program;
use crate::tools::test::{
    self, Coverage, Failure, Findings, Plan, Repeat, Report, Standing, Transcript,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Game folders or single files; a later folder is a mod
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The seed of the @test scripts and the playthroughs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many random playthroughs to make
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    runs: u32,
    /// How long each playthrough lasts
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(..=10_000))]
    years: u32,
    /// How hard to search for what the playthroughs miss, as for `reach`; 0 does not search
    #[arg(long, value_name = "N", default_value_t = 5)]
    effort: u64,
    /// Do only the Ith of N shares of the work
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (usize, usize),
    /// Rewrite each transcript with what the game prints now
    #[arg(long)]
    update: bool,
    /// Write a page of what was reached, how often each scene came, and plots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// What the report plots, in place of what the scripts change most; may be repeated
    #[arg(
        long,
        value_name = "EXPR",
        requires = "report",
        allow_hyphen_values = true
    )]
    plot: Vec<String>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Where to write the failures' worlds and the endings' transcripts [default: under .thorp in the game's folder]
    #[arg(long, value_name = "DIR")]
    failures: Option<PathBuf>,
}

pub(super) fn test(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let mut guard = Guard::new(&arguments.paths, None);
    let Some(junit) = &arguments.junit else {
        return run_tests(arguments, &mut guard, output);
    };
    guard.check(junit, Purpose::Report)?;
    let tested = run_tests(arguments, &mut guard, output);
    // The file of an earlier run would go on saying that all is well.
    if let Err(Stop::Refused(error)) = &tested
        && let Err(unwritten) = guard.write(
            junit,
            Purpose::Report,
            test::junit_of_refusal(error),
            output,
        )
    {
        output.refusal(&unwritten.into_error(&Default::default()));
    }
    tested
}

fn run_tests(arguments: &Arguments, guard: &mut Guard, output: &mut Output) -> Result<(), Stop> {
    let game = files::load_game(&arguments.paths)?;
    if let Some(path) = &arguments.report {
        guard.check(path, Purpose::Report)?;
    }
    let program = game.program();
    let transcripts = files::read_transcripts(&arguments.paths, &game)?;
    let read = |(path, bytes): &(PathBuf, Vec<u8>)| {
        Transcript::read(&path.display().to_string(), bytes, &program.settings.limits)
    };
    let mut plan = Plan {
        seed: arguments.seed,
        runs: arguments.runs,
        years: arguments.years,
        shard: arguments.shard,
        plots: if arguments.report.is_some() && arguments.plot.is_empty() {
            test::likely_plots(&game)?
        } else {
            arguments.plot.clone()
        },
        transcripts: transcripts.iter().map(read).collect::<Result<_, _>>()?,
        is_updating: arguments.update,
        effort: arguments.effort,
    };
    let mut warnings = Vec::new();
    if !arguments.plot.is_empty() {
        warnings = plan.check_plots(&game)?;
    }
    let bar = progress::bar("Testing", plan.jobs(&game).len() as u64);
    bar.tick();
    let findings = test::run(&game, &plan, || bar.inc(1));
    bar.finish_and_clear();
    let mut findings = findings?;
    let bar = progress::bar("Searching", 1000);
    let searched = test::search(&game, &plan, &mut findings, |share| {
        bar.set_position((share * 1000.0) as u64)
    });
    bar.finish_and_clear();
    searched?;

    warnings.extend(findings.warnings.values().cloned());
    for warning in &warnings {
        output.event(&Event::Warning(warning.clone().into()))?;
    }
    let told: Vec<String> = findings
        .failures
        .values()
        .map(|failure| arguments.tell(failure, guard, output))
        .collect();
    for (index, text) in &findings.rewritten {
        let (path, old) = &transcripts[*index];
        let text = writing::in_the_style_of(&String::from_utf8_lossy(old), text);
        guard.write(path, Purpose::Rewrite, text, output)?;
        output.note(&format!("Rewrote {}.", path.display()));
    }
    let coverage = Coverage::new(program, &findings);
    let ways_to_endings: Vec<String> = coverage
        .endings
        .iter()
        .map(|ending| {
            arguments.way_to(
                ending.script,
                ending.standing,
                program,
                &findings,
                guard,
                output,
            )
        })
        .collect();
    output.note(&test::summary(
        program,
        &plan,
        &findings,
        &coverage,
        &ways_to_endings,
    ));
    if let Some(path) = &arguments.report {
        let title = &arguments.title();
        let are_plots_chosen = !arguments.plot.is_empty();
        let report = Report {
            title,
            program,
            plan: &plan,
            findings: &findings,
            coverage: &coverage,
            told: &told,
            ways_to_endings: &ways_to_endings,
            warnings: &warnings,
            are_plots_chosen,
        };
        guard.write(path, Purpose::Report, report.page(), output)?;
        output.note(&format!("The report is in {}.", path.display()));
    }
    if let Some(path) = &arguments.junit {
        guard.write(
            path,
            Purpose::Report,
            test::junit(&game, &plan, &findings, &told),
            output,
        )?;
    }
    if told.is_empty() {
        Ok(())
    } else {
        Err(Stop::Failed)
    }
}

impl Arguments {
    /// Reports a failure, and returns it as plain text.
    fn tell(&self, failure: &Failure, guard: &mut Guard, output: &mut Output) -> String {
        let repeat = match self.command_for(&failure.repeat, guard, output) {
            Ok(Some(command)) => format!("\nTo see it again:\n  {command}"),
            Ok(None) => String::new(),
            Err(unwritten) => format!("\n{}", unwritten.into_error(&Default::default())),
        };
        let account = format!("{}{repeat}", failure.account);
        output.failure(
            &failure.error,
            &format!("  {}", account.replace('\n', "\n  ")),
        );
        let source = failure
            .error
            .place
            .as_ref()
            .map_or_else(String::new, |place| {
                format!("\n    {}", place.source.trim())
            });
        format!("{}{source}\n{account}", failure.error.one_line())
    }

    fn command_for(
        &self,
        repeat: &Repeat,
        guard: &mut Guard,
        output: &mut Output,
    ) -> Outcome<Option<String>> {
        let paths = self
            .paths
            .iter()
            .map(|path| shell_words::path(path))
            .collect::<Vec<_>>()
            .join(" ");
        Ok(Some(match repeat {
            Repeat::Needless => return Ok(None),
            Repeat::Transcript(text) => {
                let file = self.write_failure(text, "play", guard, output)?;
                format!("thorp play {paths} --replay {}", shell_words::path(&file))
            }
            Repeat::Run(rerun) => {
                let list = |words: Vec<&str>| (!words.is_empty()).then(|| words.join(","));
                let options = [
                    ("script", rerun.script.clone()),
                    ("act", rerun.act.clone()),
                    (
                        "choose",
                        list(rerun.answers.iter().map(String::as_str).collect()),
                    ),
                    (
                        "force",
                        list(
                            rerun
                                .wins
                                .iter()
                                .map(|&is_won| if is_won { "win" } else { "lose" })
                                .collect(),
                        ),
                    ),
                ];
                let options = options.iter().filter_map(|(name, value)| {
                    Some(format!(
                        " --{name} {}",
                        shell_words::quoted(value.as_ref()?)
                    ))
                });
                format!(
                    "thorp run {paths} --world {}{}",
                    shell_words::path(&self.write_failure(&rerun.world, "toml", guard, output)?),
                    options.collect::<String>()
                )
            }
        }))
    }

    /// It is named by its content, so that shards and later runs never change what a printed
    /// command means.
    fn write_failure(
        &self,
        text: &str,
        ending: &str,
        guard: &mut Guard,
        output: &mut Output,
    ) -> Outcome<PathBuf> {
        let name = format!("{:012x}.{ending}", hash_text(text) >> 16);
        self.write_aside("failures", &name, text, guard, output)
    }

    /// The path of a transcript that reaches an ending, or why there is none.
    fn way_to(
        &self,
        ending: ScriptId,
        standing: Standing,
        program: &Program,
        findings: &Findings,
        guard: &mut Guard,
        output: &mut Output,
    ) -> String {
        if let Some(own) = findings.ending_transcripts.get(&ending) {
            return own.clone();
        }
        let Some(text) = findings.ways_to_endings.get(&ending) else {
            let is_ruled_out = standing == Standing::RuledOut;
            return if is_ruled_out {
                "cannot be reached"
            } else {
                "no way found; try `thorp reach`"
            }
            .to_owned();
        };
        let name = format!("{}.play", program.script(ending).name());
        match self.write_aside("endings", &name, text, guard, output) {
            Ok(path) => path.display().to_string(),
            Err(unwritten) => unwritten.into_error(&Default::default()).to_string(),
        }
    }

    /// Writes into a folder under the game's `.thorp`, unless --failures names another.
    fn write_aside(
        &self,
        folder: &str,
        name: &str,
        text: &str,
        guard: &mut Guard,
        output: &mut Output,
    ) -> Outcome<PathBuf> {
        let hidden = self
            .paths
            .first()
            .map_or(Path::new(""), |path| files::home(path))
            .join(".thorp");
        let path = self
            .failures
            .clone()
            .unwrap_or_else(|| hidden.join(folder))
            .join(name);
        guard
            .make_room(&path, Purpose::Scratch)
            .map_err(|fault| fault.or_hint("name another folder with --failures"))?;
        let git_ignore = hidden.join(".gitignore");
        if self.failures.is_none() && git_ignore.symlink_metadata().is_err() {
            guard.write(&git_ignore, Purpose::Report, "*\n", output)?;
        }
        // A folder that was named may hold somebody's own transcripts.
        let purpose = if self.failures.is_none() {
            Purpose::Scratch
        } else {
            Purpose::Report
        };
        guard.write(&path, purpose, text, output)?;
        Ok(path)
    }

    fn title(&self) -> String {
        let name = |path: &PathBuf| {
            let whole = path.canonicalize().unwrap_or_else(|_| path.clone());
            whole
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        series(self.paths.iter().map(name), "and")
    }
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(share, all)| share.trim().parse().ok().zip(all.trim().parse().ok()));
    let fitting = numbers.filter(|(share, all)| (1..=*all).contains(share));
    fitting
        .map(|(share, all)| (share - 1, all))
        .ok_or("write which share of how many, counting from 1, as in 2/4")
}
