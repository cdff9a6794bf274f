//! A `.play` file: lines that a player types, each followed by what `thorp play` prints.

use similar::{ChangeTag, TextDiff};

use super::findings::{Failure, Findings, Repeat};
use super::{Job, Plan};
use crate::base::{
    Diagnostic, Error, Event, FileId, Limit, Limits, Outcome, Sources, Span, excerpt, fault,
    same_name,
};
use crate::engine::Game;
use crate::interpreter::Probe;
use crate::tools::shell::history::{History, WORLD_HEADING, WORLD_MARGIN};
use crate::tools::shell::steps::{Step, escaped};
use crate::tools::shell::{Errand, Shell};

pub(crate) struct Transcript {
    pub path: String,
    sources: Sources,
    /// Its own, so that `--seed` does not change what it prints.
    seed: Option<u64>,
    pub is_builder: bool,
    language: Option<String>,
    /// The save that it starts from.
    world: Option<String>,
    /// The first has no typed line: it is how the game opens.
    exchanges: Vec<Exchange>,
    closing: Vec<String>,
}

#[derive(Default)]
struct Exchange {
    /// The comments and blank lines above it.
    above: Vec<String>,
    typed: Option<String>,
    at: Span,
    printed: Vec<(String, Span)>,
}

impl Transcript {
    pub fn read(path: &str, bytes: &[u8], limits: &Limits) -> Result<Transcript, Error> {
        let sources = Sources::default();
        let exchanges = Vec::new();
        let closing = Vec::new();
        let mut transcript = Transcript {
            path: path.to_owned(),
            sources,
            seed: None,
            is_builder: false,
            language: None,
            world: None,
            exchanges,
            closing,
        };
        let file = transcript
            .sources
            .decode(path, bytes, (limits, Limit::SourceBytes), |text| text);
        file.and_then(|file| transcript.parse(file))
            .map_err(|fault| fault.into_error(&transcript.sources))?;
        Ok(transcript)
    }

    fn parse(&mut self, file: FileId) -> Outcome {
        let mut exchange = Exchange {
            at: file.span(0..0),
            ..Exchange::default()
        };
        let mut start = 0;
        for whole in self.sources.file(file).split_inclusive('\n') {
            let line = whole.trim_end();
            let span = file.span(start..start + line.len());
            start += whole.len();
            if let Some(typed) = line.strip_prefix('>') {
                let mut above = std::mem::take(&mut self.closing);
                let typed = Some(typed.trim().to_owned());
                if self.exchanges.is_empty() && exchange.printed.is_empty() {
                    // What heads the file stays there when the game's opening is filled in.
                    exchange.above.append(&mut above);
                }
                self.exchanges.push(std::mem::replace(
                    &mut exchange,
                    Exchange {
                        above,
                        typed,
                        at: span,
                        printed: Vec::new(),
                    },
                ));
            } else if let Some(world) = &mut self.world
                && let Some(saved) = whole.strip_prefix(WORLD_MARGIN)
            {
                world.push_str(saved);
                self.closing
                    .push(whole.trim_end_matches(['\r', '\n']).to_owned());
            } else if line.is_empty() || line.starts_with('#') {
                let (key, value) = line
                    .trim_start_matches('#')
                    .split_once(':')
                    .unwrap_or_default();
                if same_name(key.trim(), "seed") {
                    self.seed = value.trim().parse().map(Some).map_err(
                        |_| fault!(span => "a seed is a whole number"; "as in `# seed: 7`"),
                    )?;
                }
                if same_name(key.trim(), "language") {
                    self.language = Some(value.trim().to_owned());
                }
                if line == WORLD_HEADING {
                    self.world = Some(String::new());
                }
                self.is_builder |= same_name(line.trim_start_matches('#').trim(), "builder");
                self.closing.push(line.to_owned());
            } else {
                if exchange.typed.is_none() && exchange.printed.is_empty() {
                    exchange.above.append(&mut self.closing);
                }
                exchange
                    .printed
                    .push((line.strip_prefix('\\').unwrap_or(line).to_owned(), span));
            }
        }
        self.exchanges.push(exchange);
        Ok(())
    }

    pub(super) fn play(&self, game: &Game, plan: &Plan, index: usize) -> Result<Findings, Error> {
        let job = Job::Transcript(index);
        let mut replies = Vec::new();
        let mut findings = Findings::of(job);
        let history = self.history(game);
        let mut shell = Shell::new(history.open(game)?.play, self.is_builder);
        shell.play.swap_probe(Probe::default());
        for (position, exchange) in self.exchanges.iter().enumerate() {
            let step = exchange.typed.as_deref().map(Step::parse);
            let mut errors = Vec::new();
            let (lines, errand) = shell.replay(step.as_ref(), |event| match event {
                Event::Error(error) => errors.push(*error),
                Event::Warning(warning) => findings.warn(*warning),
                _ => {}
            });
            let place = self.sources.place(exchange.at);
            let failure = match errors.into_iter().next() {
                Some(error) => Some((error, format!("Found by {}:{}.", place.file, place.line))),
                None => self
                    .difference(exchange, &lines)
                    .filter(|_| !plan.is_updating),
            };
            if let Some((error, account)) = failure {
                let repeat = Repeat::Transcript(self.up_to(position, &history));
                findings.fail(Failure {
                    error,
                    account,
                    is_lean: false,
                    repeat,
                });
                break;
            }
            replies.push(lines);
            if matches!(errand, Some(Errand::Quit)) {
                break;
            }
        }
        let differs = |(exchange, lines): (&Exchange, &Vec<String>)| {
            self.difference(exchange, lines).is_some()
        };
        if findings.failures.is_empty() && self.exchanges.iter().zip(&replies).any(differs) {
            findings
                .rewritten
                .push((index, self.with_replies(&replies)));
        }
        // A builder can do what no player can.
        findings.note_reach(shell.play.swap_probe(Probe::default()), !self.is_builder);
        if let Some(ending) = shell.play.ending().filter(|_| !self.is_builder) {
            findings
                .ending_transcripts
                .insert(ending, self.path.clone());
        }
        Ok(findings)
    }

    /// A transcript of only what is typed, as far as one exchange.
    fn up_to(&self, last: usize, history: &History) -> String {
        let mut lines = history.heading(&format!("The start of {}", self.path));
        if self.is_builder {
            lines.push("# builder".to_owned());
        }
        for exchange in &self.exchanges[..=last] {
            lines.extend(exchange.typed.iter().map(|typed| format!("> {typed}")));
        }
        lines.join("\n") + "\n"
    }

    pub fn history(&self, game: &Game) -> History {
        let typed = self
            .exchanges
            .iter()
            .filter_map(|exchange| exchange.typed.as_deref());
        History {
            seed: self.seed.or(self.world.is_none().then_some(1)),
            save: self.world.clone(),
            // Any other word after "language:" is only a comment.
            language: self.language.clone().filter(|code| game.speaks(code)),
            steps: typed.map(Step::parse).collect(),
        }
    }

    fn difference(&self, exchange: &Exchange, lines: &[String]) -> Option<(Diagnostic, String)> {
        const MOST_LINES: usize = 40;
        let expected: Vec<&str> = exchange.printed.iter().map(|(line, _)| &**line).collect();
        let printed: Vec<&str> = lines.iter().map(String::as_str).collect();
        let first = (0..expected.len().max(printed.len()))
            .find(|&line| expected.get(line) != printed.get(line))?;
        let at = exchange
            .printed
            .get(first)
            .or(exchange.printed.last())
            .map_or(exchange.at, |(_, span)| *span);
        let when = exchange
            .typed
            .as_ref()
            .map_or("as it opens".to_owned(), |typed| {
                format!("after `> {}`", excerpt(typed))
            });
        let fault = fault!(
            at =>
            "the game prints something else {when}";
            "if the change is meant, run the tests with --update"
        );
        let window = |lines: &[&str]| first.saturating_sub(2)..lines.len().min(first + MOST_LINES);
        let diff = TextDiff::from_slices(&expected[window(&expected)], &printed[window(&printed)]);
        let changes = diff.iter_all_changes().map(|change| match change.tag() {
            ChangeTag::Equal => format!("\n    {}", change.value()),
            ChangeTag::Delete => format!("\n  - {}", change.value()),
            ChangeTag::Insert => format!("\n  + {}", change.value()),
        });
        Some((
            fault.report(&self.sources),
            format!(
                "The transcript has - and the game has +:{}",
                changes.collect::<String>()
            ),
        ))
    }

    fn with_replies(&self, replies: &[Vec<String>]) -> String {
        let mut lines = Vec::new();
        for (position, exchange) in self.exchanges.iter().enumerate() {
            lines.extend(exchange.above.iter().cloned());
            lines.extend(
                exchange
                    .typed
                    .iter()
                    .map(|typed| format!("> {typed}").trim_end().to_owned()),
            );
            lines.extend(
                replies
                    .get(position)
                    .into_iter()
                    .flatten()
                    .map(|line| escaped(line)),
            );
        }
        lines
            .iter()
            .chain(&self.closing)
            .flat_map(|line| [line, "\n"])
            .collect()
    }
}
