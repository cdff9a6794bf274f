//! How long `thorp lsp` takes from an edit to its diagnostics in a game of 1,600 scripts, beside `thorp check`.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "it times processes"
)]

use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::json;

const SCRIPTS: usize = 1600;
const ROUNDS: usize = 11;

fn scene(number: usize) -> String {
    let response = |choice| {
        format!(
            "Response {choice}: Offer <gold> <cows/hides>.\n{{\n[gold > {choice}] gold -= d6\n\
             text: They <take/refuse> it, and leave us <gold>.\ntrigger scene_{} 2\n}}\n",
            (number + choice) % SCRIPTS
        )
    };
    let responses: String = (1..=4).map(response).collect();
    format!(
        "scene: scene_{number}\nhall, [gold > {number} AND Season <> 'Storm]\ntext: Envoys come.\n{responses}"
    )
}

fn median(mut work: impl FnMut(usize)) -> Duration {
    let time = |round| {
        let start = Instant::now();
        work(round);
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..ROUNDS).map(time).collect();
    times.sort();
    times[ROUNDS / 2]
}

fn main() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let scenes = (0..SCRIPTS).map(|number| (format!("{number}.osl"), scene(number)));
    for (name, text) in scenes.chain([("thorp.toml".to_owned(), String::new())]) {
        std::fs::write(folder.path().join(name), text).expect("writing the game");
    }
    let thorp = || Command::new(env!("CARGO_BIN_EXE_thorp"));
    let check = median(|_| {
        assert!(
            thorp()
                .arg("check")
                .arg(folder.path())
                .output()
                .expect("thorp runs")
                .status
                .success()
        )
    });

    let mut server = thorp()
        .arg("lsp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("thorp runs");
    let (mut input, mut output) = (
        server.stdin.take().expect("a pipe"),
        BufReader::new(server.stdout.take().expect("a pipe")),
    );
    let mut exchange = move |message: Message| {
        message
            .write(&mut input)
            .and_then(|()| Message::read(&mut output))
            .expect("an answer");
    };
    let uri = url::Url::from_file_path(folder.path().join("800.osl"))
        .expect("a full path")
        .to_string();
    exchange(Request::new(1.into(), "initialize".into(), json!({})).into());
    exchange(
        Notification::new(
            "textDocument/didOpen".into(),
            json!({ "textDocument": { "uri": uri, "text": scene(800) } }),
        )
        .into(),
    );
    let edit = median(move |round| {
        let changes = json!([{ "text": format!("{}gold += {round}\n", scene(800)) }]);
        let params = json!({ "textDocument": { "uri": uri }, "contentChanges": changes });
        exchange(Notification::new("textDocument/didChange".into(), params).into());
    });
    server.wait().expect("it ends with its input");
    println!(
        "An edit takes {edit:.0?} and `thorp check` {check:.0?}, which is {:.1} times as long.",
        check.div_duration_f64(edit)
    );
}
