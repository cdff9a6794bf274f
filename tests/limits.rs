//! Each limit lets a game come up to it, and refuses by name what goes past.

use thorp::{Command, File, Game, Options, Playthrough};

use crate::support::said;

/// The first error from loading and running a script, on a thread with a small stack.
fn first_error(settings: &str, script: String) -> Option<String> {
    let files = [File::new("thorp.toml", format!("[limits]\n{settings}")), File::new("a.osl", script)];
    let run = || match Game::load(files) {
        Err(error) => Some(error.diagnostics[0].text.clone()),
        Ok(game) => {
            let mut play = Playthrough::open(&game, Options::default()).unwrap();
            let events = play.send(Command::run("a")).unwrap();
            let error = said(&events).into_iter().find(|line| line.starts_with("error"));
            error.or_else(|| play.save().err().map(|error| error.to_string()))
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap()
}

#[track_caller]
fn check(key: &str, settings: &str, most: usize, script: impl Fn(usize) -> String) {
    assert_eq!(first_error(settings, script(most)), None);
    let error = first_error(settings, script(most + 1)).unwrap_or_default();
    assert!(error.contains(&format!("limit `{key}`")), "{error}");
}

#[test]
fn nesting_is_limited_with_or_without_brackets() {
    let shapes = [
        ("x = ", "(1 + ", "1", ")"),
        ("x = ", "Abs(", "1", ")"),
        ("x = ", "NOT ", "1", ""),
        ("x = ", "-", "y", ""),
        ("", "[true] {\n", "x = 1\n", "}\n"),
        ("", "if [true] ", "x = 1", ""),
        ("text: ", "<a/", "b", ">"),
    ];
    for (start, open, middle, close) in shapes {
        let script = |depth: usize| format!("{start}{}{middle}{}\n", open.repeat(depth), close.repeat(depth));
        check("nesting", "", 100, script);
        assert!(first_error("", script(100_000)).unwrap().contains("limit `nesting`"), "{open}");
    }
}

#[test]
fn flat_chains_may_be_long() {
    let chains = [
        ("x = 1", " + 1"),
        ("x = 1", " AND 1"),
        ("e = Create('k)\ne.e = e\nx = e", ".e"),
        ("if [y] { x = 1 }", " else if [y] { x = 1 }"),
    ];
    for (start, link) in chains {
        assert_eq!(first_error("", format!("{start}{}\n", link.repeat(20_000))), None);
    }
    assert_eq!(first_error("", format!("{}x = 1\n", "[true] ".repeat(20_000))), None);
}

#[test]
fn calls_are_limited_in_depth_however_they_nest() {
    check("call_depth", "", 1000, |n| format!("Down({n})\ncode: Down(n)\n[n > 1] Down(n - 1)\n"));
    check("call_depth", "", 1000, |n| format!("x = Down({n})\ndefine Down(n) = If(n > 1, Down(n - 1), 0)\n"));
    check("call_depth", "", 1000, |n| {
        format!("Down({n})\ncode: Down(n)\nreturn List(1) where n > 1 AND Down(n - 1)\n")
    });
    check("hook_depth", "", 32, |n| {
        let watchers = (0..n).map(|i| format!("code: fragment_v{i}WillChange\nv{} = 1\n", i + 1));
        (0..n).map(|i| format!("StartWatching(\"v{i}\")\n")).chain(["v0 = 1\n".to_owned()]).chain(watchers).collect()
    });
}

#[test]
fn work_is_limited() {
    check("steps", "", 20_000_000, |n| format!("x = 0\nwhile [x < {n}] {{ x += 1 }}\n"));
    check("visits", "visits = 500", 250, |n| format!("x = Sum(Range(1, {n}))\n"));
    check("events", "", 100_000, |n| format!("foreach i in Range(1, {n}) {{\ntext: Moo.\n}}\n"));
    check("scripts_in_a_row", "", 10_000, |n| {
        format!("goto again\ncode: again\nruns += 1\n[runs + 1 < {n}] trigger again\n")
    });
    check("dice", "", 10_000, |n| format!("x = {n}d6\n"));
    check("dice", "", 10_000, |n| format!("x = Roll(\"d6+{}d6\")\n", n - 1));
}

#[test]
fn sizes_are_limited() {
    check("value_size", "", 1_000_000, |n| format!("x = Range(1, {n})\n"));
    check("value_size", "", 19, |n| format!("t = \"é\"\nforeach i in Range(1, {n}) {{ t = \"<t><t>\" }}\n"));
    check("value_size", "", 18, |n| format!("l = List()\nforeach i in Range(1, {n}) {{ l = List(l, l) }}\n"));
    check("value_depth", "", 100, |n| {
        format!("foreach i in Range(1, {n}) {{\nr = Record\nr.inner = deep\ndeep = r\n}}\n")
    });
    check("entities", "entities = 50", 50, |n| format!("foreach i in Range(1, {n}) {{ Create('cow) }}\n"));
    check("queue", "queue = 50", 50, |n| format!("foreach i in Range(1, {n}) {{ trigger later 1 }}\ncode: later\n"));
    check("source_bytes", "source_bytes = 50", 50, |n| format!("{:n$}", "x = 1"));
    check("world_bytes", "world_bytes = 5000", 1, |n| format!("herd = Range(1, {})\n", n * 500));
}

#[test]
fn what_a_catalogue_inherits_counts_toward_its_size() {
    let load = |heirs: usize| {
        let parameters: String = (0..1000).map(|n| format!("P{n} 1 ")).collect();
        let heirs: String = (0..heirs).map(|n| format!("item_type \"t{n}\" extends \"big\" {{}}\n")).collect();
        let types = File::new("a.dat", format!("item_type \"big\" {{ {parameters} }}\n{heirs}"));
        Game::load([File::new("thorp.toml", "[limits]\ncatalogue_entries = 10000"), types]).map(drop)
    };
    load(8).unwrap();
    assert!(load(9).unwrap_err().diagnostics[0].text.contains("limit `catalogue_entries`"));
}

#[test]
fn more_roles_than_people_is_found_out_at_once() {
    let roles: String = (0..30).map(|role| format!("cast role{role} from All('person)\n")).collect();
    let script = format!(
        "foreach i in Range(1, 29) {{ Create('person) }}\nexpect [NOT EligibleScenes]\nscene: crowd\n[true]\n{roles}"
    );
    assert_eq!(first_error("steps = 2000", script), None);
}
