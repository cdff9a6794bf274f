//! Each limit lets a game come up to it, and refuses by name what goes past.

use thorp::{Command, File, Game, Options, Playthrough};

use crate::support::{game, new_world, said};

/// The first error from loading and running a script, on a thread with a small stack.
fn first_error(settings: &str, script: String) -> Option<String> {
    first_error_in(settings, File::new("a.osl", script))
}

fn first_error_in(settings: &str, file: File) -> Option<String> {
    let files = [
        File::new("thorp.toml", format!("[limits]\n{settings}")),
        file,
    ];
    let run = || match Game::load(files) {
        Err(error) => Some(error.diagnostics[0].text.clone()),
        Ok(game) => {
            let mut play = Playthrough::open(&game, Options::default()).unwrap();
            let events = play.send(Command::run("a")).unwrap();
            let error = said(&events)
                .into_iter()
                .find(|line| line.starts_with("error"));
            error.or_else(|| play.save().err().map(|error| error.to_string()))
        }
    };
    std::thread::Builder::new()
        .stack_size(2 << 20)
        .spawn(run)
        .unwrap()
        .join()
        .unwrap()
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
        let script = |depth: usize| {
            format!(
                "{start}{}{middle}{}\n",
                open.repeat(depth),
                close.repeat(depth)
            )
        };
        check("nesting", "", 100, script);
        assert!(
            first_error("", script(100_000))
                .unwrap()
                .contains("limit `nesting`"),
            "{open}"
        );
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
        assert_eq!(
            first_error("", format!("{start}{}\n", link.repeat(20_000))),
            None
        );
    }
    assert_eq!(
        first_error("", format!("{}x = 1\n", "[true] ".repeat(20_000))),
        None
    );
}

#[test]
fn calls_are_limited_in_depth_however_they_nest() {
    check("call_depth", "", 1000, |n| {
        format!("Down({n})\ncode: Down(n)\n[n > 1] Down(n - 1)\n")
    });
    check("call_depth", "", 1000, |n| {
        format!("x = Down({n})\ndefine Down(n) = If(n > 1, Down(n - 1), 0)\n")
    });
    check("call_depth", "", 1000, |n| {
        format!("Down({n})\ncode: Down(n)\nreturn List(1) where n > 1 AND Down(n - 1)\n")
    });
    check("hook_depth", "", 32, |n| {
        let watchers = (0..n).map(|i| format!("code: fragment_v{i}WillChange\nv{} = 1\n", i + 1));
        (0..n)
            .map(|i| format!("StartWatching(\"v{i}\")\n"))
            .chain(["v0 = 1\n".to_owned()])
            .chain(watchers)
            .collect()
    });
}

#[test]
fn work_is_limited() {
    check("steps", "", 20_000_000, |n| {
        format!("x = 0\nwhile [x < {n}] {{ x += 1 }}\n")
    });
    check("visits", "visits = 500", 250, |n| {
        format!("x = Sum(Range(1, {n}))\n")
    });
    check("events", "", 100_000, |n| {
        format!("foreach i in Range(1, {n}) {{\ntext: Moo.\n}}\n")
    });
    check("scripts_in_a_row", "", 10_000, |n| {
        format!("goto again\ncode: again\nruns += 1\n[runs + 1 < {n}] trigger again\n")
    });
    check("dice", "", 10_000, |n| format!("x = {n}d6\n"));
    check("dice", "", 10_000, |n| {
        format!("x = Roll(\"d6+{}d6\")\n", n - 1)
    });
}

#[test]
fn sizes_are_limited() {
    check("value_size", "", 1_000_000, |n| {
        format!("x = Range(1, {n})\n")
    });
    check("value_size", "", 19, |n| {
        format!("t = \"é\"\nforeach i in Range(1, {n}) {{ t = \"<t><t>\" }}\n")
    });
    check("value_size", "", 18, |n| {
        format!("l = List()\nforeach i in Range(1, {n}) {{ l = List(l, l) }}\n")
    });
    check("value_depth", "", 100, |n| {
        format!("foreach i in Range(1, {n}) {{\nr = Record\nr.inner = deep\ndeep = r\n}}\n")
    });
    check("entities", "entities = 50", 50, |n| {
        format!("foreach i in Range(1, {n}) {{ Create('cow) }}\n")
    });
    check("queue", "queue = 50", 50, |n| {
        format!("foreach i in Range(1, {n}) {{ trigger later 1 }}\ncode: later\n")
    });
    check("source_bytes", "source_bytes = 50", 50, |n| {
        format!("{:n$}", "x = 1")
    });
    check("world_bytes", "world_bytes = 5000", 1, |n| {
        format!("herd = Range(1, {})\n", n * 500)
    });
}

#[test]
fn what_a_catalogue_inherits_counts_toward_its_size() {
    let load = |heirs: usize| {
        let parameters: String = (0..1000).map(|n| format!("P{n} 1 ")).collect();
        let heirs: String = (0..heirs)
            .map(|n| format!("item_type \"t{n}\" extends \"big\" {{}}\n"))
            .collect();
        let types = File::new(
            "a.dat",
            format!("item_type \"big\" {{ {parameters} }}\n{heirs}"),
        );
        Game::load([
            File::new("thorp.toml", "[limits]\ncatalogue_entries = 10000"),
            types,
        ])
        .map(drop)
    };
    load(8).unwrap();
    assert!(
        load(9).unwrap_err().diagnostics[0]
            .text
            .contains("limit `catalogue_entries`")
    );
}

#[test]
fn the_values_and_features_that_a_type_takes_over_count_too() {
    let parameters: String = (0..1000)
        .map(|n| format!("param \"P{n}\" number 1 "))
        .collect();
    for content in [
        format!("WORDS {}", "\"word\" ".repeat(1000)),
        "feature \"wide\" {}".to_owned(),
    ] {
        let heirs: String = (0..10)
            .map(|n| format!("item_type \"t{n}\" extends \"big\" {{}}\n"))
            .collect();
        let types = format!(
            "feature_type \"wide\" {{ {parameters} }}\nitem_type \"big\" {{ {content} }}\n{heirs}"
        );
        let files = [
            File::new("thorp.toml", "[limits]\ncatalogue_entries = 10000"),
            File::new("a.dat", types),
        ];
        assert!(
            Game::load(files).unwrap_err().diagnostics[0]
                .text
                .contains("limit `catalogue_entries`")
        );
    }
}

#[test]
fn one_command_gives_a_thousand_warnings_at_most() {
    let game = game(&[("a.osl", &format!("text: {}\n", "<unset> ".repeat(1500)))]);
    let said = said(&new_world(&game, 1).send(Command::run("a")).unwrap());
    assert_eq!(
        said.iter()
            .filter(|line| line.starts_with("warning"))
            .count(),
        1000
    );
}

#[test]
fn more_roles_than_people_is_found_out_at_once() {
    let roles: String = (0..30)
        .map(|role| format!("cast role{role} from All('person)\n"))
        .collect();
    let script = format!(
        "foreach i in Range(1, 29) {{ Create('person) }}\nexpect [NOT EligibleScenes]\nscene: crowd\n[true]\n{roles}"
    );
    assert_eq!(first_error("steps = 2000", script), None);
}

#[track_caller]
fn check_refused(key: &str, settings: &str, script: &str) {
    let error = first_error(settings, script.to_owned()).unwrap_or_default();
    assert!(error.contains(&format!("limit `{key}`")), "{error}");
}

const LONG_TEXT: &str = "t = \"a\"\nforeach i in Range(1, 16) { t = \"<t><t>\" }\n";

#[test]
fn memory_is_limited_wherever_values_are_kept() {
    let keepers = [
        "while [true] {\ne = Create('k)\ne.text = \"<t>\"\n}\n",
        "while [true] {\nu = \"<t>\"\ntrigger later 1 with u\n}\ncode: later\n",
        "Down(t)\ncode: Down(u)\nDown(\"<u>\")\n",
        "e = Create('k)\nwhile [true] {\nn += 1\ne.(\"<t><n>\") = 1\n}\n",
    ];
    keepers.iter().for_each(|keeper| {
        check_refused(
            "memory",
            "memory = 4000000",
            &format!("{LONG_TEXT}{keeper}"),
        )
    });
    let sharer = "foreach i in Range(1, 200) {\ne = Create('k)\ne.text = t\nu = \"<t>\"\n}\n";
    assert_eq!(
        first_error("memory = 4000000", format!("{LONG_TEXT}{sharer}")),
        None
    );
}

#[test]
fn work_that_one_step_hides_counts_as_visits() {
    let workers = [
        "while [t <= t] {}\n",
        "e = Create('k)\nl = Range(1, 5000) + e\nDestroy(e)\nwhile [true] { x = l }\n",
        "e = Create('k)\ne.name = t\nforeach i in Range(1, 99) { l += List(List(e)) }\nx = ChooseFrom(\"?\", l)\n",
    ];
    for worker in workers {
        check_refused(
            "visits",
            "visits = 500000\nsteps = 1000",
            &format!("{LONG_TEXT}{worker}"),
        );
    }
}

#[test]
fn a_span_that_would_take_hours_is_refused_early() {
    let game = game(&[("a.osl", "code: hourly\n@eachHour\nhours += 1\n")]);
    let mut play = new_world(&game, 1);
    assert!(
        said(&play.send(Command::advance("999999 years")).unwrap())[0]
            .contains("limit `clock_stops`")
    );
    assert!(play.save().unwrap().contains("hours = 99999\n"));
}

#[test]
fn the_clock_may_stop_as_often_as_its_limit_says() {
    let game = game(&[
        ("a.osl", "code: hourly\n@eachHour\n"),
        ("thorp.toml", "[limits]\nclock_stops = 24"),
    ]);
    let mut play = new_world(&game, 1);
    assert_eq!(
        said(&play.send(Command::advance("24 hours")).unwrap()),
        [""; 0]
    );
    assert!(
        said(&play.send(Command::advance("25 hours")).unwrap())[0].contains("limit `clock_stops`")
    );
}

#[test]
fn undo_lets_go_of_large_old_values() {
    let script = format!("code: hourly\n@eachHour\n{LONG_TEXT}kept = t\n");
    let game = game(&[
        ("a.osl", &script),
        ("thorp.toml", "[limits]\nmemory = 15000000"),
    ]);
    assert_eq!(
        said(
            &new_world(&game, 1)
                .send(Command::advance("300 hours"))
                .unwrap()
        ),
        [""; 0]
    );
}

#[test]
fn a_world_file_is_refused_at_the_value_that_passes_a_limit() {
    let (deep, long) = (
        format!("[vars]\nlist = {}", "[".repeat(9999)),
        format!("[vars]\ntext = '{:101}'", ""),
    );
    let crowded = "[location.yard]\nclones = { rat = 999999999 }".to_owned();
    for (world, limit) in [
        (deep, "80 levels"),
        (long, "limit `value_size`"),
        (crowded, "limit `entities`"),
    ] {
        let files = [
            File::new("thorp.toml", "[limits]\nvalue_size = 100"),
            File::new("world.toml", world),
        ];
        let error = Game::load(files).unwrap_err().to_string();
        assert!(
            error.starts_with("world.toml:2:") && error.contains(limit),
            "{error}"
        );
    }
}

#[test]
fn the_highest_settings_fit_a_small_stack() {
    check("nesting", "nesting = 250", 250, |n| {
        format!("x = {}1{}\n", "Abs(".repeat(n), ")".repeat(n))
    });
    check("nesting", "nesting = 250", 250, |n| {
        format!(
            "{}x = 1\n{}",
            "while [NOT x] {\n".repeat(n),
            "}\n".repeat(n)
        )
    });
    check("value_depth", "value_depth = 250", 250, |n| {
        format!(
            "e = Create('k)\ndeep = e\nforeach i in Range(1, {n}) {{ deep = List(deep) }}\nDestroy(e)\ntext: <deep>\nmusic: deep\nx = deep = deep\n"
        )
    });
    check("call_depth", "call_depth = 100000", 100_000, |n| {
        format!("x = Down({n})\ndefine Down(n) = If(n > 1, Down(n - 1), 0)\n")
    });
}

#[test]
fn deep_worlds_and_catalogues_are_refused_on_a_small_stack() {
    let (keys, nots) = ("a.".repeat(78), "not { ".repeat(9999) + &"}".repeat(9999));
    let world = format!(
        "[vars]\ndeep = {}1{}",
        format!("{{{keys}a=").repeat(78),
        "}".repeat(78)
    );
    assert!(
        first_error_in("", File::new("world.toml", world))
            .unwrap()
            .contains("limit `value_depth`")
    );
    let types = format!("item_type \"lamp\" {{ feature \"light\" {{ {nots} }} }}");
    assert!(
        first_error_in("", File::new("a.dat", types))
            .unwrap()
            .contains("limit `nesting`")
    );
}
