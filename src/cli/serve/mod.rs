//! `thorp serve`. This thread owns the game; the server and the file watcher send it messages.

mod guards;
mod http;
mod page;
mod watching;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use tokio::sync::oneshot;

use super::opening::Opening;
use super::output::Output;
use super::{Stop, writing};
use crate::base::{Error, fault};
use crate::engine::Options;
use crate::tools::shell::Errand;
use crate::tools::workbench::{Action, Query, Workbench};

/// An editor may take several steps to save a file, and the game must not be read between them.
const QUIET: Duration = Duration::from_millis(120);

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    opening: Opening,
    /// The port to listen on, for this computer only; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8467)]
    port: u16,
}

enum Message {
    Call(Call, oneshot::Sender<Result<String, Error>>),
    FilesChanged,
}

/// The body of a request.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Call {
    Revision,
    State,
    Restart,
    Act(Action),
    View(Query),
}

struct Desk<'d> {
    bench: Workbench,
    opening: &'d Opening,
    output: &'d mut Output,
    /// Of the files when they were last read.
    fingerprint: Option<u64>,
}

pub(super) fn serve(arguments: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let opening = &arguments.opening;
    let (sender, messages) = mpsc::channel();
    let fingerprint = watching::fingerprint(&opening.paths);
    let game = opening.game()?;
    let _watcher = watching::watch(&opening.paths, sender.clone())?;
    let address = http::listen(arguments.port, sender)?;
    let bench = Workbench::new(
        title(opening),
        opening.open(&game, Options::default(), output)?,
    )?;
    output.print(&format!("http://{address}/\n"))?;
    output.note("Open that address in a browser. Ctrl+C stops the workbench.");
    let mut desk = Desk {
        bench,
        opening,
        output,
        fingerprint,
    };
    let mut reload_at = Some(Instant::now());
    loop {
        desk.output.flush()?;
        if reload_at.take_if(|at| *at <= Instant::now()).is_some() {
            desk.reload_if_changed();
        }
        let patience = reload_at.map_or(Duration::MAX, |at| {
            at.saturating_duration_since(Instant::now())
        });
        match messages.recv_timeout(patience) {
            Ok(Message::FilesChanged) => reload_at = Some(Instant::now() + QUIET),
            // The page may have been closed since it asked.
            Ok(Message::Call(call, reply)) => drop(reply.send(desk.answer(call).map_err(refusal))),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

impl Desk<'_> {
    fn answer(&mut self, call: Call) -> Result<String, Stop> {
        match call {
            Call::Revision => return json(&self.bench.revision()),
            Call::View(query) => return json(&self.bench.view(&query)?),
            Call::State => {}
            Call::Restart => self.bench.restart(self.opening.open(
                &self.opening.game()?,
                Options::default(),
                self.output,
            )?)?,
            Call::Act(action) => match self.bench.act(action)? {
                None => {}
                Some(Errand::Reload) => self.reload(),
                Some(Errand::Restart) => return self.answer(Call::Restart),
                Some(Errand::Load(_)) => self
                    .bench
                    .note("To go on from a save, start `thorp serve` with --world."),
                Some(Errand::Write) => {
                    let reply =
                        writing::write(&mut self.bench.shell, &self.opening.paths, self.output)?;
                    self.bench.note(&reply);
                }
                Some(Errand::Save(_)) => self
                    .bench
                    .note("Save, at the top of the page, downloads this world."),
                Some(Errand::Quit) => self
                    .bench
                    .note("Ctrl+C in its terminal stops the workbench."),
            },
        }
        json(&self.bench.state()?)
    }

    /// A reload ends what can be undone, so a file that is no part of the game must not cause one.
    fn reload_if_changed(&mut self) {
        let fingerprint = watching::fingerprint(&self.opening.paths);
        if std::mem::replace(&mut self.fingerprint, fingerprint) != fingerprint
            || fingerprint.is_none()
        {
            self.reload();
        }
    }

    fn reload(&mut self) {
        match self.bench.reload(self.opening.game().map_err(refusal)) {
            Ok(()) => self.output.note("Reloaded."),
            Err(error) => self.output.refusal(&error),
        }
    }
}

fn title(opening: &Opening) -> String {
    let paths = opening
        .paths
        .iter()
        .filter_map(|path| path.canonicalize().ok());
    let names = paths.filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    names.collect::<Vec<_>>().join(" + ")
}

fn json(value: &impl serde::Serialize) -> Result<String, Stop> {
    Ok(serde_json::to_string(value)
        .map_err(|error| fault!("the reply cannot be written as JSON: {error}"))?)
}

fn refusal(stop: Stop) -> Error {
    match stop {
        Stop::Refused(error) => error,
        _ => fault!("that failed; the terminal says why").into_error(&Default::default()),
    }
}
