//! `thorp serve`. This thread owns the game; the server and the file watcher send it messages.

mod guards;
mod http;
mod page;
mod watching;

use std::sync::mpsc;

use serde::Deserialize;
use tokio::sync::oneshot;

use super::opening::Opening;
use super::output::Output;
use super::{Stop, writing};
use crate::base::{Error, fault};
use crate::engine::Options;
use crate::tools::shell::Errand;
use crate::tools::workbench::{Action, Query, Workbench};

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
    Version,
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
    watching::watch(opening.paths.clone(), sender.clone())?;
    let mut desk = Desk {
        bench: Workbench::new(title(opening), rand::random())?,
        opening,
        output,
        fingerprint: watching::fingerprint(&opening.paths),
    };
    match opening.game() {
        Ok(game) => desk
            .bench
            .begin(opening.open(&game, Options::default(), desk.output)?)?,
        // A mistyped path is not mended by waiting.
        Err(stop) if !opening.paths.iter().all(|path| path.exists()) => return Err(stop),
        Err(stop) => desk.show_errors(stop),
    }
    let address = http::listen(arguments.port, sender)?;
    desk.output.print(&format!("http://{address}/\n"))?;
    desk.output
        .note("Open that address in a browser. Ctrl+C stops the workbench.");
    desk.output.flush()?;
    for message in messages {
        match message {
            Message::FilesChanged => desk.reload_if_changed(),
            // The page may have been closed since it asked.
            Message::Call(call, reply) => drop(reply.send(desk.answer(call).map_err(refusal))),
        }
        desk.output.flush()?;
    }
    Ok(())
}

impl Desk<'_> {
    fn answer(&mut self, call: Call) -> Result<String, Stop> {
        match call {
            Call::Version => return json(&self.bench.version()),
            Call::View(query) => return json(&self.bench.view(&query)?),
            Call::State => {}
            Call::Restart => self.begin()?,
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

    /// A reload ends what can be undone, so saving a file unchanged must not cause one.
    fn reload_if_changed(&mut self) {
        let fingerprint = watching::fingerprint(&self.opening.paths);
        if std::mem::replace(&mut self.fingerprint, fingerprint) != fingerprint
            || fingerprint.is_none()
        {
            self.reload();
        }
    }

    fn begin(&mut self) -> Result<(), Stop> {
        let game = self.opening.game()?;
        let play = self.opening.open(&game, Options::default(), self.output)?;
        Ok(self.bench.begin(play)?)
    }

    fn reload(&mut self) {
        let reloaded = if self.bench.has_begun() {
            self.opening
                .game()
                .and_then(|game| Ok(self.bench.reload(&game)?))
        } else {
            self.begin()
        };
        match reloaded {
            Ok(()) => self.output.note("Reloaded."),
            Err(stop) => self.show_errors(stop),
        }
    }

    fn show_errors(&mut self, stop: Stop) {
        let error = refusal(stop);
        self.output.refusal(&error);
        self.bench.show_errors(&error);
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
