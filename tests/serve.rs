//! The real server of `thorp serve`, over its own port. The page is tested in a browser, from `web/tests`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Folder, project, snapshot};

const FORD: &str = "var cattle = 3\ncode: begin\n@start\ntrigger ford\ntrigger flood 2 seasons\n\n\
    scene: ford\ntext: A river.\nResponse 1: Wade.\n  sagaText: We waded.\n  cattle -= 1\n\
    [cattle > 5] Response 2: Pay.\n  text: Dry.\n\n\
    scene: feast\n[cattle > 5]\ntext: Beef.\n\nnews: flood\ntext: Water.\n";
const JSON: &str = "Content-Type: application/json\r\n";

struct Server {
    child: Child,
    host: String,
    folder: Folder,
}

impl Server {
    fn of(files: &[(&str, &str)], path: &str) -> Server {
        let folder = Folder::with(files);
        let mut child = Command::new(env!("CARGO_BIN_EXE_thorp"))
            .args(["serve", path, "--port", "0", "--seed", "1"])
            .current_dir(folder.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut url)
            .unwrap();
        let port = url
            .strip_prefix("http://127.0.0.1:")
            .expect("it did not start")
            .trim_end_matches("/\n");
        Server {
            host: format!("127.0.0.1:{port}"),
            child,
            folder,
        }
    }

    fn ford() -> Server {
        Server::of(&[("game/ford.osl", FORD), ("secret.txt", "hush")], "game")
    }

    /// The status, the headers and the body.
    fn exchange(&self, start: &str, headers: &str, body: &str) -> (u16, String, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        let request = format!(
            "{start} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        // A server that refuses may close before it has read everything.
        let _ = stream.write_all(request.as_bytes());
        let _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        (
            head[9..12].parse().unwrap(),
            head.to_owned(),
            body.to_owned(),
        )
    }

    fn send(&self, start: &str, headers: &str, body: &str) -> (u16, String, String) {
        self.exchange(start, &format!("Host: {}\r\n{headers}", self.host), body)
    }

    #[track_caller]
    fn expect(&self, status: u16, call: Value) -> Value {
        let (got, _, body) = self.send("POST /api", JSON, &call.to_string());
        assert_eq!(got, status, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    fn state(&self) -> Value {
        self.expect(200, json!("state"))
    }

    fn act(&self, action: Value) -> Value {
        self.expect(200, json!({ "act": action }))
    }

    fn list(&self, view: &str, search: &str, limit: usize) -> Value {
        self.expect(
            200,
            json!({ "view": { "view": view, "search": search, "limit": limit } }),
        )
    }

    fn once(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let mut states = (0..1200)
            .map(|_| self.state())
            .inspect(|_| std::thread::sleep(Duration::from_millis(50)));
        states
            .find(holds)
            .unwrap_or_else(|| panic!("it stays at {}", self.state()))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn each<'v>(rows: &'v Value, field: &str) -> Vec<&'v str> {
    rows.as_array()
        .unwrap()
        .iter()
        .filter_map(|row| row[field].as_str())
        .collect()
}

fn labels(state: &Value) -> Vec<&str> {
    each(&state["question"]["responses"], "label")
}

#[test]
fn it_refuses_other_hosts_and_origins_and_changes_nothing_for_them() {
    let (server, answer) = (Server::ford(), r#"{"act":{"action":"answer","value":1}}"#);
    let (own, port) = (&server.host, server.host.split_once(':').unwrap().1);
    for host in [
        format!("other.test:{port}"),
        format!("localhost.other.test:{port}"),
        "127.0.0.1".to_owned(),
    ] {
        assert_eq!(
            server.exchange("GET /", &format!("Host: {host}\r\n"), "").0,
            403,
            "{host}"
        );
        assert_eq!(
            server
                .exchange("POST /api", &format!("Host: {host}\r\n{JSON}"), answer)
                .0,
            403,
            "{host}"
        );
    }
    assert_eq!(server.exchange("GET /", "", "").0, 403);
    for origin in [
        "http://other.test",
        "null",
        "http://127.0.0.1",
        &format!("http://{own}.other.test"),
    ] {
        assert_eq!(
            server
                .send("POST /api", &format!("Origin: {origin}\r\n{JSON}"), answer)
                .0,
            403,
            "{origin}"
        );
    }
    assert_eq!(labels(&server.state()), ["Wade."]);
    assert_eq!(
        server
            .exchange("GET /", &format!("Host: localhost:{port}\r\n"), "")
            .0,
        200
    );
    assert_eq!(
        server
            .send(
                "POST /api",
                &format!("Origin: http://{own}\r\n{JSON}"),
                answer
            )
            .0,
        200
    );
    assert_eq!(server.state()["question"], Value::Null);
}

#[test]
fn it_takes_only_small_json_posts() {
    let (server, answer) = (Server::ford(), r#"{"act":{"action":"answer","value":1}}"#);
    for start in ["GET /api", "PUT /api", "OPTIONS /api", "POST /"] {
        assert_eq!(server.send(start, JSON, answer).0, 405, "{start}");
    }
    for kind in [
        "",
        "Content-Type: text/plain\r\n",
        "Content-Type: text/plain; application/json\r\n",
    ] {
        assert_eq!(server.send("POST /api", kind, answer).0, 415, "{kind}");
    }
    assert_eq!(
        server
            .send(
                "POST /api",
                JSON,
                &format!("{answer}{}", " ".repeat(66_000))
            )
            .0,
        413
    );
    assert_eq!(server.send("POST /api", JSON, r#"{"act":"#).0, 400);
    assert_eq!(labels(&server.state()), ["Wade."]);
}

#[test]
fn it_serves_every_file_of_its_page_and_no_other() {
    let server = Server::ford();
    let page = project("web/page");
    let entries = walkdir::WalkDir::new(&page).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let path = file.path().strip_prefix(&page).unwrap();
        let (status, head, body) = server.send(&format!("GET /{}", path.display()), "", "");
        assert_eq!(
            (status, body),
            (200, std::fs::read_to_string(file.path()).unwrap())
        );
        assert!(
            head.contains("content-security-policy: default-src 'none'; script-src 'self';"),
            "{head}"
        );
    }
    for path in [
        "/secret.txt",
        "/../secret.txt",
        "/%2e%2e/secret.txt",
        "/ford.osl",
        "/game/ford.osl",
    ] {
        assert_eq!(server.send(&format!("GET {path}"), "", "").0, 404, "{path}");
    }
    server.act(json!({ "action": "type", "text": "save secret.txt" }));
    assert_eq!(server.folder.read("secret.txt"), "hush");
}

#[test]
fn a_port_in_use_is_reported() {
    let server = Server::ford();
    let port = server.host.split_once(':').unwrap().1;
    server
        .folder
        .thorp(&format!("serve game --port {port}"))
        .ends(1)
        .reports(&format!("cannot listen on port {port}"));
}

#[test]
fn a_saved_file_is_reloaded_at_the_same_question_and_a_faulty_one_leaves_the_old_game() {
    for path in ["game", "game/ford.osl"] {
        let server = Server::of(&[("game/ford.osl", FORD)], path);
        server.act(
            json!({ "action": "set", "name": "cattle", "to": { "expression": "cattle * 3" } }),
        );
        server
            .folder
            .write("game/.swap", FORD.replace("Wade.", "Swim."));
        std::fs::rename(
            server.folder.path("game/.swap"),
            server.folder.path("game/ford.osl"),
        )
        .unwrap();
        server.once(|state| labels(state) == ["Swim.", "Pay."]);

        server.folder.write(
            "game/ford.osl",
            FORD.replace("trigger ford", "trigger frod"),
        );
        assert_eq!(
            labels(&server.once(|state| state["errors"] == 1)),
            ["Swim.", "Pay."]
        );
        assert_eq!(server.list("problems", "frod", 9)["rows"][0]["line"], 4);
        assert!(
            each(
                &server.act(json!({ "action": "answer", "value": 2 }))["lines"],
                "text"
            )
            .ends_with(&["Pay.", "Dry."])
        );

        server.folder.write("game/ford.osl", FORD);
        server.once(|state| state["errors"] == 0);
        assert_eq!(
            each(&server.list("variables", "cattle", 9)["rows"], "value"),
            ["9"]
        );
    }
}

#[test]
fn undo_takes_back_each_action_with_what_it_said() {
    let server = Server::ford();
    let before = server.state();
    for action in [
        json!({ "action": "answer", "value": 1 }),
        json!({ "action": "start", "script": "feast" }),
        json!({ "action": "set", "name": "cattle", "to": { "expression": "7" } }),
        json!({ "action": "type", "text": "1" }),
    ] {
        let changed = server.act(action);
        assert!(
            changed["lines"] != before["lines"] && changed["question"] != before["question"],
            "{changed}"
        );
        let undone = server.act(json!({ "action": "undo" }));
        for part in ["lines", "question", "can_undo"] {
            assert_eq!(undone[part], before[part]);
        }
    }
    let refusal = server.expect(
        422,
        json!({ "act": { "action": "start", "script": "faest" } }),
    );
    assert_eq!(refusal[0]["text"], "there is no script called `faest`");
    assert_eq!(server.state()["question"], before["question"]);
}

#[test]
fn the_deck_the_queue_and_the_saga_follow_the_world() {
    let server = Server::ford();
    let deck = server.list("deck", "feast", 9);
    assert_eq!(
        (&deck["counts"], &deck["rows"][0]["why"]["text"]),
        (&json!([0, 1, 3]), &json!("feast is not in the deck"))
    );
    server.act(json!({ "action": "set", "name": "cattle", "to": { "expression": "7" } }));
    assert_eq!(server.list("deck", "", 1)["rows"][0]["odds"], 1.0);
    assert_eq!(
        each(&server.list("queue", "", 9)["rows"], "due"),
        ["at the start of Earth of year 1"]
    );
    server.act(json!({ "action": "answer", "value": 1 }));
    assert_eq!(
        each(&server.list("saga", "", 9)["rows"], "text"),
        ["We waded."]
    );
    assert!(
        each(
            &server.act(json!({ "action": "wait", "span": "season" }))["lines"],
            "text"
        )
        .contains(&"Beef.")
    );
    assert_eq!(labels(&server.expect(200, json!("restart"))), ["Wade."]);
}

#[test]
fn a_large_game_is_searched_and_sent_a_page_at_a_time() {
    let scripts: String = (0..1600)
        .map(|n| format!("scene: s{n}\n[Year > {}]\ntext: {n}.\n", n % 2))
        .collect();
    let people: String = (0..10_000)
        .map(|n| format!("[person.p{n}]\nname = \"N{n}\"\nat = \"@hall\"\n"))
        .collect();
    let world = format!("[location.hall]\nname = \"Hall\"\n{people}");
    let server = Server::of(
        &[("game/all.osl", &scripts), ("game/world.toml", &world)],
        "game",
    );
    let (deck, people) = (
        server.list("deck", "", 2),
        server.list("people", "HALL n999", 2),
    );
    assert_eq!(
        (&deck["counts"], each(&deck["rows"], "name")),
        (&json!([800, 800, 0]), vec!["s0", "s2"])
    );
    assert_eq!(
        (&people["total"], each(&people["rows"], "name")),
        (&json!(11), vec!["N999", "N9990"])
    );
    server.act(
        json!({ "action": "set", "owner": "p7", "name": "name", "to": { "text": "@Ada \"A\"" } }),
    );
    assert_eq!(
        each(&server.list("entities", "ada", 9)["rows"], "name"),
        ["@Ada \"A\""]
    );
}

#[test]
fn it_reloads_past_ignored_files() {
    let server = Server::of(
        &[
            ("game/ford.osl", FORD),
            ("game/thorp.toml", "ignore = [\"build\"]"),
        ],
        "game",
    );
    server.folder.write("game/build/engine.dat", "\0");
    server
        .folder
        .write("game/ford.osl", FORD.replace("Wade.", "Swim."));
    assert_eq!(
        labels(&server.once(|state| labels(state) != ["Wade."])),
        ["Swim."]
    );
}

const ODD_VALUES: &str = r#"
[vars]
tiny = 1e-7
third = 0.30000000000000004
huge = -1.5e300
number_text = "12"
marked = "@@home <b> \"q\" \\ /"
lines = "one\ntwo\r\n\tthree\u0007"
empty = ""
list = ["a\"b", "<b>", "x, (y", 1e-7, true, [], ["@asa", "@script:ford"], "@person-3"]
record = { z = 1, "two words" = { "a:b" = ["é"], "" = "@asa" }, a = {} }
legend = { a = 1, A = 2, B = 3 }
script = "@script:ford"
[person.person-3]
spouse = "@asa"
[person.asa]
spouse = "@person-3"
"#;

#[test]
fn every_value_that_is_shown_is_read_back_the_same() {
    let town = project("scripts/town").display().to_string();
    for path in ["game", &town] {
        let server = Server::of(
            &[("game/ford.osl", FORD), ("game/world.toml", ODD_VALUES)],
            path,
        );
        let save = || server.expect(200, json!({ "view": { "view": "save" } }));
        let before = save();
        let mut lists = vec![server.list("variables", "", 1000)];
        for id in each(&server.list("entities", "", 60)["rows"], "id") {
            lists.push(server.expect(200, json!({ "view": { "view": "properties", "id": id } })));
        }
        for row in lists
            .iter()
            .flat_map(|list| list["rows"].as_array().unwrap())
        {
            let to = json!({ row["form"].as_str().unwrap(): row["value"] });
            let set =
                json!({ "action": "set", "owner": row["owner"], "name": row["name"], "to": to });
            // A value that was read as any other would be stored, as a step to undo.
            assert_eq!(server.act(set)["can_undo"], false, "{row}");
        }
        assert_eq!(save(), before);
    }
}

#[test]
fn a_mistyped_value_is_refused_and_changes_nothing() {
    let world = "[location.pub]\n[person.asa]\nat = \"@pub\"\nage = 3\n[clan.elk]\n[vars]\nourClan = \"@elk\"\n";
    let server = Server::of(
        &[("game/ford.osl", FORD), ("game/world.toml", world)],
        "game",
    );
    let mut replies = String::new();
    for (name, typed) in [
        ("age", "fifty"),
        ("age", "ture"),
        ("age", "catle + 1"),
        ("age", "asa.aeg * 2"),
        ("age", "pub.age"),
        ("age", " "),
        ("age", "1e999"),
        ("age", "List(asa, assa)"),
        ("age", "List(1, , 2)"),
        ("age", "Record(a 1)"),
        ("age", "Record(cows: 1, Cows: 2)"),
        ("age", "cattle = 3"),
        ("age", "@nobody"),
        (
            "age",
            &format!("{}{}", "List(".repeat(5000), ")".repeat(5000)),
        ),
        ("at", "pubb"),
        ("at", "5"),
        ("at", "\"pub\""),
        ("id", "1"),
        ("two words", "1"),
    ] {
        let to = json!({ "expression": typed });
        let set = json!({ "action": "set", "owner": "asa", "name": name, "to": to });
        let refusal = server.expect(422, json!({ "act": set }));
        let [text, hint] = ["text", "hint"].map(|field| each(&refusal, field).concat());
        replies += &format!("{name} = {typed:.30}\n  {text}\n  {hint}\n");
        assert_eq!(server.state()["can_undo"], false, "{typed}");
    }
    snapshot("workbench_refusals", &replies);
}
