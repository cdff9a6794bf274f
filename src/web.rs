//! The engine as `bindings/web/engine.js` calls it. It is not part of the library's API.
//!
//! A request is a line of JSON, and then the bytes of any files. The reply is `{"value":…}` or
//! `{"errors":[…]}`. What is opened is known by a number until it is closed.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::base::{Error, Fault, Map, Sources, fault};
use crate::engine::{File, Game, Options, Playthrough};
use crate::tools::reading::{Bookmark, Move, Query, Reading};

/// Everything that JavaScript has open.
#[derive(Default)]
pub struct Engine {
    games: Map<u32, Game>,
    playthroughs: Map<u32, Playthrough>,
    readings: Map<u32, Reading>,
    last_handle: u32,
}

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
enum Request {
    Load {
        files: Vec<Entry>,
    },
    Open {
        game: u32,
        options: Options,
        save: Option<String>,
    },
    /// The command follows the line.
    Send {
        playthrough: u32,
    },
    Close {
        handle: u32,
    },
    Read {
        game: u32,
        bookmark: Bookmark,
    },
    Make {
        reading: u32,
        chosen: Move,
    },
    LookUp {
        reading: u32,
        query: Query,
    },
}

#[derive(Deserialize)]
struct Entry {
    folder: String,
    path: String,
    length: usize,
}

impl Engine {
    /// Carries out a request.
    pub fn call(&mut self, request: &[u8]) -> String {
        let mut parts = request.splitn(2, |&byte| byte == b'\n');
        let request = serde_json::from_slice(parts.next().unwrap_or_default())
            .map_err(|error| refusal(fault!("the engine cannot take this: {error}")));
        let body = parts.next().unwrap_or_default();
        match request.and_then(|request| self.carry_out(request, body)) {
            Ok(value) => json!({ "value": value }),
            Err(error) => json!({ "errors": error.diagnostics }),
        }
        .to_string()
    }

    fn carry_out(&mut self, request: Request, body: &[u8]) -> Result<Json, Error> {
        self.last_handle = self.last_handle.wrapping_add(1);
        let handle = self.last_handle;
        match request {
            Request::Load { files } => {
                let game = Game::load(unpack(files, body))?;
                let loaded = json!({"handle": handle, "warnings": game.warnings()});
                self.games.insert(handle, game);
                Ok(loaded)
            }
            Request::Open {
                game,
                mut options,
                save,
            } => {
                options.world = save.map(|save| File::new("save", save));
                let play = Playthrough::open(held(&mut self.games, game)?, options)?;
                self.playthroughs.insert(handle, play);
                Ok(json!({ "handle": handle }))
            }
            Request::Send { playthrough } => Ok(json!(
                held(&mut self.playthroughs, playthrough)?.send_json(body)
            )),
            Request::Close { handle } => {
                self.games.swap_remove(&handle);
                self.playthroughs.swap_remove(&handle);
                self.readings.swap_remove(&handle);
                Ok(Json::Null)
            }
            Request::Read { game, bookmark } => {
                let mut reading = Reading::open(held(&mut self.games, game)?, bookmark)?;
                let opened = json!({"handle": handle, "state": reading.state()?});
                self.readings.insert(handle, reading);
                Ok(opened)
            }
            Request::Make { reading, chosen } => {
                let reading = held(&mut self.readings, reading)?;
                reading.make(chosen)?;
                reading.state()
            }
            Request::LookUp { reading, query } => held(&mut self.readings, reading)?.look_up(query),
        }
    }
}

fn unpack(entries: Vec<Entry>, mut body: &[u8]) -> Vec<File> {
    let mut files = Vec::new();
    for entry in entries {
        let bytes = body.split_off(..entry.length).unwrap_or_default();
        files.push(File::new(entry.path, bytes).in_folder(entry.folder));
    }
    files
}

fn held<T>(all: &mut Map<u32, T>, handle: u32) -> Result<&mut T, Error> {
    let closed = || refusal(fault!("this has been closed, and cannot be used again"));
    all.get_mut(&handle).ok_or_else(closed)
}

fn refusal(fault: Fault) -> Error {
    fault.into_error(&Sources::default())
}
