//! `thorp lsp`: the language server, on standard input and output.

mod answers;
mod framing;
mod project;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::Stop;
use answers::Refusal;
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
    /// What the editor said it can do. `None` until then.
    capabilities: Option<Value>,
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
            Ok(Ok(Message::Notification(notice))) if notice.method == "exit" => {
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
            "initialize" => Ok(self.initialize(&params)),
            _ if self.capabilities.is_none() => Err((
                ErrorCode::ServerNotInitialized,
                "send `initialize` first".to_owned(),
            )),
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => surviving(|| answers::answer(&self.workspace, &method, &params)).flatten(),
        };
        framing::send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        })
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let folders = params["workspaceFolders"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|folder| &folder["uri"]);
        for uri in folders.chain([&params["rootUri"]]) {
            self.workspace.add_folder(uri);
        }
        self.capabilities = Some(params["capabilities"].clone());
        json!({
            "serverInfo": { "name": "thorp", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                // Each change brings the whole text.
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "completionProvider": { "triggerCharacters": [".", "@", "'", "\"", "<"] },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentSymbolProvider": true,
                "renameProvider": { "prepareProvider": true },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    fn take_notice(&mut self, Notification { method, params }: &Notification) -> Result<(), Stop> {
        let Some(capabilities) = &self.capabilities else {
            return Ok(());
        };
        let workspace = &mut self.workspace;
        let document = &params["textDocument"];
        match method.as_str() {
            "initialized"
                if capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"]
                    == true =>
            {
                let options = json!({ "watchers": [{ "globPattern": "**/*.{osl,dat,toml,png}" }] });
                let watch = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
                let all = json!({ "registrations": [watch] });
                return framing::send(Request::new(
                    1.into(),
                    "client/registerCapability".to_owned(),
                    all,
                ));
            }
            "textDocument/didOpen" => workspace.set_text(document, &document["text"]),
            "textDocument/didChange" => {
                let last = params["contentChanges"]
                    .as_array()
                    .and_then(|changes| changes.last());
                if let Some(change) = last {
                    workspace.set_text(document, &change["text"]);
                }
            }
            "textDocument/didClose" => workspace.close(&document["uri"]),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => workspace.look_again(),
            "workspace/didChangeWorkspaceFolders" => {
                let folders = |change| {
                    params["event"][change]
                        .as_array()
                        .into_iter()
                        .flatten()
                        .map(|folder| &folder["uri"])
                };
                for uri in folders("removed") {
                    workspace.remove_folder(uri);
                }
                for uri in folders("added") {
                    workspace.add_folder(uri);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn publish(&mut self) -> Result<(), Stop> {
        let changes = surviving(|| self.workspace.check())
            .unwrap_or_default()
            .into_iter();
        changes
            .map(|params| Notification::new("textDocument/publishDiagnostics".to_owned(), params))
            .try_for_each(framing::send)
    }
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
