//! Stands in for an editor, at the other end of the pipe of `thorp lsp`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use url::Url;

use super::Folder;

pub struct Editor {
    pub folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
    /// By file name.
    open: BTreeMap<String, String>,
    diagnostics: BTreeMap<String, Vec<Value>>,
    /// The codes of errors that answered no request.
    pub refusals: Vec<i64>,
}

impl Editor {
    /// The scratch folder is its workspace.
    pub fn on(files: &[(&str, &str)]) -> Editor {
        let mut command = Command::new(env!("CARGO_BIN_EXE_thorp"));
        let mut server = command
            .args(["lsp", "--stdio"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (open, diagnostics, refusals)) = (
            BufReader::new(server.stdout.take().unwrap()),
            Default::default(),
        );
        let mut editor = Editor {
            folder: Folder::with(files),
            server,
            output,
            open,
            diagnostics,
            refusals,
        };
        editor
            .request(
                "initialize",
                json!({ "rootUri": editor.uri(""), "capabilities": {} }),
            )
            .unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        if name.starts_with("untitled:") {
            name.into()
        } else {
            Url::from_file_path(self.folder.path(name)).unwrap().into()
        }
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    pub fn send_body(&mut self, body: &str) {
        self.send(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_body(
            &json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string(),
        );
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.send_body(
            &json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string(),
        );
        loop {
            let message = self.receive();
            if let Some(all) = message["params"]["diagnostics"].as_array() {
                self.diagnostics.insert(
                    self.name_of(message["params"]["uri"].as_str().unwrap()),
                    all.clone(),
                );
            } else if message["id"].is_null() {
                self.refusals
                    .push(message["error"]["code"].as_i64().unwrap());
            } else {
                return message
                    .get("result")
                    .cloned()
                    .ok_or(message["error"].clone());
            }
        }
    }

    pub fn open(&mut self, name: &str) {
        self.type_in(name, &self.folder.read(name));
    }

    pub fn type_in(&mut self, name: &str, text: &str) {
        let uri = self.uri(name);
        match self.open.insert(name.into(), text.into()) {
            None => self.notify(
                "textDocument/didOpen",
                json!({ "textDocument": { "uri": uri, "text": text } }),
            ),
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({ "textDocument": { "uri": uri }, "contentChanges": [{ "text": text }] }),
            ),
        }
    }

    pub fn close(&mut self, name: &str) {
        self.open.remove(name);
        self.notify(
            "textDocument/didClose",
            json!({ "textDocument": { "uri": self.uri(name) } }),
        );
    }

    /// Asks at the `|` of a piece of a file's text.
    pub fn ask(
        &mut self,
        method: &str,
        name: &str,
        piece: &str,
        mut params: Value,
    ) -> Result<Value, Value> {
        let text = self.text(name);
        let before =
            &text[..text.find(&piece.replace('|', "")).expect(piece) + piece.find('|').unwrap()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        params["position"] =
            json!({ "line": before.matches('\n').count(), "character": character });
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Each as `file:line what it marks`.
    pub fn places(&mut self, method: &str, name: &str, piece: &str) -> Vec<String> {
        let found = self.ask(method, name, piece, json!({})).unwrap();
        found
            .as_array()
            .unwrap()
            .iter()
            .map(|at| self.marked(&self.name_of(at["uri"].as_str().unwrap()), &at["range"]))
            .collect()
    }

    /// All that are showing, each with its place.
    pub fn diagnostics(&mut self) -> Vec<(String, Value)> {
        // Diagnostics that are due are sent before any answer.
        assert_eq!(self.request("none", json!({})).unwrap_err()["code"], -32601);
        let all = self
            .diagnostics
            .iter()
            .flat_map(|(name, all)| all.iter().map(move |each| (name, each)));
        all.map(|(name, each)| (self.marked(name, &each["range"]), each.clone()))
            .collect()
    }

    pub fn marks(&mut self) -> Vec<String> {
        self.diagnostics()
            .into_iter()
            .map(|(place, _)| place)
            .collect()
    }

    /// Applies the edits and saves them, or gives the refusal.
    pub fn rename(&mut self, name: &str, piece: &str, new: &str) -> Result<(), String> {
        let edit = self
            .ask("rename", name, piece, json!({ "newName": new }))
            .map_err(|error| error["message"].to_string())?;
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let (name, edits) = (self.name_of(uri), edits.as_array().unwrap());
            let mut text = self.text(&name);
            for edit in edits.iter().rev() {
                text.replace_range(
                    bytes_of(&text, &edit["range"]),
                    edit["newText"].as_str().unwrap(),
                );
            }
            self.folder.write(&name, &text);
            self.open(&name);
        }
        Ok(())
    }

    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(
                self.output.read_line(&mut header).unwrap() > 0,
                "the server has gone"
            );
        }
        let mut body = vec![
            0;
            header
                .trim_start_matches("Content-Length:")
                .trim()
                .parse()
                .unwrap()
        ];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn text(&self, name: &str) -> String {
        self.open
            .get(name)
            .cloned()
            .unwrap_or_else(|| self.folder.read(name).replace('\u{feff}', ""))
    }

    fn name_of(&self, uri: &str) -> String {
        let name = |path: std::path::PathBuf| {
            path.strip_prefix(self.folder.path(""))
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/")
        };
        Url::parse(uri)
            .unwrap()
            .to_file_path()
            .map_or(uri.into(), name)
    }

    fn marked(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        format!(
            "{name}:{} {}",
            range["start"]["line"].as_u64().unwrap() + 1,
            &text[bytes_of(&text, range)]
        )
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn bytes_of(text: &str, range: &Value) -> std::ops::Range<usize> {
    let [start, end] = ["start", "end"].map(|end| {
        let [line, units] =
            ["line", "character"].map(|part| range[end][part].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start
            + String::from_utf16(&text[start..].encode_utf16().take(units).collect::<Vec<_>>())
                .unwrap()
                .len()
    });
    start..end
}
