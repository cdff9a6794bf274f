//! Sends the story to standard output and diagnostics to standard error.

use std::fmt::Write as _;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use std::ops::ControlFlow;

use miette::{GraphicalReportHandler, GraphicalTheme};

use super::Stop;
use super::progress::Progress;
use crate::base::{Diagnostic, Error, Event, HostValue, counted, fault};
use crate::engine::{Captions, Receiver, json_line};
use crate::tools::story_text::{StoryText, printable};

pub(super) struct Output {
    stdout: BufWriter<StdoutLock<'static>>,
    /// `None` for JSON.
    story: Option<StoryText>,
    reports: GraphicalReportHandler,
    line: String,
    pub progress: Progress,
    pub captions: Captions,
}

impl Output {
    pub fn new(is_json: bool) -> Output {
        let has_color = std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
        let width = || textwrap::termwidth().saturating_sub(1).clamp(20, 88);
        let story =
            (!is_json).then(|| StoryText::new(io::stdout().is_terminal().then(width), has_color));
        let on_terminal = io::stderr().is_terminal();
        let theme = if on_terminal && has_color {
            GraphicalTheme::unicode()
        } else {
            GraphicalTheme::unicode_nocolor()
        };
        let reports = GraphicalReportHandler::new_themed(theme)
            .with_links(false)
            .with_context_lines(0)
            .with_wrap_lines(on_terminal);
        let reports = reports
            .with_width(textwrap::termwidth().max(40))
            .with_break_words(false);
        Output {
            stdout: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            story,
            reports,
            line: String::new(),
            progress: Progress::default(),
            captions: Captions::default(),
        }
    }

    pub fn event(&mut self, event: &Event) -> Result<(), Stop> {
        self.line.clear();
        match (event, &mut self.story) {
            (Event::Warning(diagnostic) | Event::Error(diagnostic), story) => {
                if story.is_none() {
                    self.json(event)?;
                }
                self.diagnostic(diagnostic);
                Ok(())
            }
            (_, None) => self.json(event),
            (Event::Trace { file, line, text }, _) => {
                self.note(&format!("{file}:{line}: {text}"));
                Ok(())
            }
            (_, Some(story)) => {
                story.render(event, &self.captions, &mut self.line);
                self.write_line()
            }
        }
    }

    /// Shows each event that some work gives, and stops the work if the output fails.
    pub fn showing<T>(&mut self, work: impl FnOnce(Receiver) -> T) -> Result<T, Stop> {
        let mut shown = Ok(());
        let done = work(&mut |event| {
            if shown.is_ok() {
                shown = self.event(&event);
            }
            if shown.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        shown.map(|()| done)
    }

    /// Shows an answer that nobody typed at the terminal, so that the story reads through.
    pub fn echo(&mut self, answer: &HostValue) -> Result<(), Stop> {
        self.line.clear();
        if let Some(story) = &mut self.story {
            story.echo(answer, &self.captions, &mut self.line);
        }
        self.write_line()
    }

    pub fn refusal(&mut self, error: &Error) {
        for diagnostic in &error.diagnostics {
            // Standard error has it even if the pipe is closed.
            if self
                .event(&Event::Error(diagnostic.clone().into()))
                .is_err()
            {
                self.diagnostic(diagnostic);
            }
        }
        if error.diagnostics.len() > 1 {
            self.note(&counted(error.diagnostics.len(), "error"));
        }
    }

    /// An answer from the input that did not fit. The question stands, so this is no error.
    pub fn refused_answer(&mut self, refusal: &Error) -> Result<(), Stop> {
        for diagnostic in &refusal.diagnostics {
            if self.story.is_none() {
                self.line.clear();
                let warning = Diagnostic {
                    is_warning: true,
                    code: Some("bad-answer".to_owned()),
                    ..diagnostic.clone()
                };
                self.json(&Event::Warning(warning.into()))?;
            }
        }
        self.note(&refusal.to_string());
        Ok(())
    }

    /// A tool's own report, for standard output.
    pub fn print(&mut self, text: &str) -> Result<(), Stop> {
        self.line = printable(text).into_owned();
        self.write_line()
    }

    /// One line of JSON for standard output.
    pub fn data(&mut self, value: &impl serde::Serialize) -> Result<(), Stop> {
        self.line.clear();
        self.json(value)
    }

    /// A line for standard error, after all that the story has said so far.
    pub fn note(&mut self, text: &str) {
        self.write_error(&format!("{}\n", printable(text)));
    }

    pub fn flush(&mut self) -> Result<(), Stop> {
        self.progress.hide();
        self.stdout.flush().map_err(unwritable)
    }

    fn json(&mut self, event: &impl serde::Serialize) -> Result<(), Stop> {
        self.line.push_str(&json_line(event));
        self.write_line()
    }

    fn write_line(&mut self) -> Result<(), Stop> {
        if self.stdout.buffer().len() + self.line.len() >= self.stdout.capacity() {
            self.progress.hide();
        }
        self.stdout
            .write_all(self.line.as_bytes())
            .map_err(unwritable)
    }

    /// An error, and under it how it came about.
    pub fn failure(&mut self, error: &Diagnostic, account: &str) {
        self.write_error(&format!(
            "{}\n{}\n\n",
            self.drawn(error),
            printable(account)
        ));
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.write_error(&format!("{}\n\n", self.drawn(diagnostic)));
    }

    fn drawn(&self, diagnostic: &Diagnostic) -> String {
        let mut diagnostic = made_printable(diagnostic.clone());
        let mut report = String::new();
        // Miette would head each related place as an error of its own.
        let related = std::mem::take(&mut diagnostic.related);
        let _ = self.reports.render_report(&mut report, &diagnostic);
        for (note, place) in related
            .iter()
            .filter_map(|related| Some((&related.text, related.place.as_ref()?)))
        {
            let _ = writeln!(
                report,
                "  note: {note}, at {place}\n        {}",
                place.source.trim()
            );
        }
        // The script at fault is worth naming only as the end of a chain.
        let is_chain = diagnostic.chain.iter().any(|caller| {
            Some(caller.place.line) != diagnostic.place.as_ref().map(|place| place.line)
        });
        for (depth, caller) in diagnostic.chain.iter().enumerate().filter(|_| is_chain) {
            let _ = writeln!(
                report,
                "  {} {} at {}",
                if depth == 0 { "in" } else { "reached from" },
                caller.script,
                caller.place
            );
        }
        report.trim_matches('\n').to_owned()
    }

    fn write_error(&mut self, text: &str) {
        self.progress.hide();
        let _ = self.stdout.flush();
        let _ = io::stderr().write_all(text.as_bytes());
    }
}

fn unwritable(error: io::Error) -> Stop {
    if error.kind() == io::ErrorKind::BrokenPipe {
        Stop::PipeClosed
    } else {
        fault!("cannot write the output: {error}").into()
    }
}

fn made_printable(mut diagnostic: Diagnostic) -> Diagnostic {
    let places = diagnostic.place.iter_mut().map(|place| &mut place.file);
    let callers = diagnostic
        .chain
        .iter_mut()
        .flat_map(|caller| [&mut caller.script, &mut caller.place.file]);
    for text in [&mut diagnostic.text]
        .into_iter()
        .chain(&mut diagnostic.hint)
        .chain(places)
        .chain(callers)
    {
        *text = printable(text).into_owned();
    }
    diagnostic.related = diagnostic.related.into_iter().map(made_printable).collect();
    diagnostic
}
