//! `thorp lsp`: the language server, on standard input and output.

mod answers;
mod capabilities;
mod framing;
mod params;
mod project;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidChangeWorkspaceFolders, DidCloseTextDocument,
    DidOpenTextDocument, DidSaveTextDocument, Exit, Initialized, Notification as _,
    PublishDiagnostics,
};
use lsp_types::request::{Initialize, RegisterCapability, Request as _, Shutdown};
use serde_json::Value;

use super::Stop;
use params::{Params, Refusal};
use workspace::Workspace;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Speak on standard input and output, as it always does
    #[arg(long)]
    stdio: bool,
}

#[derive(Default)]
struct Server {
    workspace: Workspace,
    is_initialized: bool,
    /// Whether the editor said that it can watch files for the server.
    can_watch: bool,
    is_shut_down: bool,
}

pub(super) fn lsp() -> Result<(), Stop> {
    let (sender, incoming) = mpsc::channel();
    std::thread::spawn(move || {
        framing::messages(std::io::stdin().lock()).try_for_each(|message| sender.send(message))
    });
    let mut server = Server::default();
    loop {
        // Checking waits for a pause, so a burst of keys costs one check.
        let next = match incoming.try_recv() {
            Ok(next) => Ok(next),
            Err(_) => server.publish().map(|()| incoming.recv())?,
        };
        match next {
            Ok(Ok(Message::Request(request))) => server.answer(request)?,
            Ok(Ok(Message::Notification(notice))) if notice.method == Exit::METHOD => {
                return if server.is_shut_down {
                    Ok(())
                } else {
                    Err(Stop::Failed)
                };
            }
            Ok(Ok(Message::Notification(notice))) => server.take_notice(&notice)?,
            Ok(Ok(Message::Response(_))) => {}
            Ok(Err(unreadable)) => framing::refuse(&unreadable)?,
            Err(mpsc::RecvError) => return Ok(()),
        }
    }
}

impl Server {
    fn answer(&mut self, Request { id, method, params }: Request) -> Result<(), Stop> {
        self.publish()?;
        let answer = match method.as_str() {
            _ if self.is_shut_down => Err((
                ErrorCode::InvalidRequest,
                "the server has shut down".to_owned(),
            )),
            Initialize::METHOD => self.initialize(Params(&params)),
            _ if !self.is_initialized => Err((
                ErrorCode::ServerNotInitialized,
                "send `initialize` first".to_owned(),
            )),
            Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => surviving(|| answers::answer(&self.workspace, &method, Params(&params))).flatten(),
        };
        framing::send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        })
    }

    fn initialize(&mut self, params: Params) -> Result<Value, Refusal> {
        for uri in folders(params, "workspaceFolders").chain(params.get("rootUri")) {
            self.workspace.add_folder(uri);
        }
        self.is_initialized = true;
        self.can_watch = params
            .get("capabilities.workspace.didChangeWatchedFiles.dynamicRegistration")
            .unwrap_or(false);
        let can_prepare_rename = params
            .get("capabilities.textDocument.rename.prepareSupport")
            .unwrap_or(false);
        answers::reply(capabilities::introduction(can_prepare_rename))
    }

    fn take_notice(&mut self, notice: &Notification) -> Result<(), Stop> {
        if !self.is_initialized {
            return Ok(());
        }
        let params = Params(&notice.params);
        match notice.method.as_str() {
            Initialized::METHOD if self.can_watch => {
                let method = RegisterCapability::METHOD.to_owned();
                return framing::send(Request::new(1.into(), method, capabilities::file_watch()));
            }
            DidOpenTextDocument::METHOD => self.set_text(params, params.get("textDocument.text")),
            DidChangeTextDocument::METHOD => {
                let last = params.each("contentChanges").last();
                self.set_text(params, last.and_then(|change| change.get("text")));
            }
            DidCloseTextDocument::METHOD => {
                self.workspace
                    .close(params.get("textDocument.uri").unwrap_or_default());
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {
                self.workspace.look_again()
            }
            DidChangeWorkspaceFolders::METHOD => {
                for uri in folders(params, "event.removed") {
                    self.workspace.remove_folder(uri);
                }
                for uri in folders(params, "event.added") {
                    self.workspace.add_folder(uri);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn set_text(&mut self, params: Params, text: Option<&str>) {
        if let Some((identity, text)) = params.get("textDocument").zip(text) {
            self.workspace.set_text(identity, text);
        }
    }

    fn publish(&mut self) -> Result<(), Stop> {
        for change in surviving(|| self.workspace.check()).unwrap_or_default() {
            framing::send(Notification::new(
                PublishDiagnostics::METHOD.to_owned(),
                change,
            ))?;
        }
        Ok(())
    }
}

/// The URIs of the folders that are listed at a path.
fn folders<'a>(params: Params<'a>, path: &str) -> impl Iterator<Item = &'a str> {
    params.each(path).filter_map(|folder| folder.get("uri"))
}

/// A bug in Thorp must not cost a writer the editor's help. The panic's message still goes to the
/// editor's log.
fn surviving<T>(work: impl FnOnce() -> T) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        (
            ErrorCode::InternalError,
            "this met a bug in Thorp".to_owned(),
        )
    })
}
