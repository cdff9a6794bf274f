//! `thorp run` and `thorp check`, flag by flag.

use std::process::Stdio;

use crate::support::{Folder, snapshot};

const GATE: &str = "scene: gate\nwall, left\nmusic: 'drums\nsagaText: A knock.\nResponse 1: Open.\ngold += d1\n\
                    test Wit(asa) vs Guile 50\nResponse 2: Wait.\ntext: Gold <gold>.\n";
const WORLD: &str = "[vars]\ngold = 3\nspare = [1.5, \"@@home\"]\n[person.asa]\nname = \"Asa\"\n";

fn gate() -> Folder {
    Folder::with(&[
        ("g/gate.osl", GATE),
        ("g/world.toml", WORLD),
        ("g/.hidden/junk.osl", "(("),
    ])
}

#[test]
fn events_come_as_json_lines() {
    snapshot(
        "json_events",
        &gate()
            .thorp("run g --script gate --seed 1 --choose 1 --json")
            .ends(0)
            .out,
    );
}

#[test]
fn a_trace_shows_statements_tests_rolls_and_stores() {
    let folder = Folder::with(&[(
        "a.osl",
        "gold = 2d1\n[gold > 1] x = Half(gold)\ncode: Half(n)\nreturn n / 2\n",
    )]);
    snapshot(
        "trace",
        &folder.thorp("run a.osl --seed 1 --trace").ends(0).err,
    );
}

#[test]
fn a_run_stops_at_the_end_of_input_and_goes_on_with_the_rest_of_its_request() {
    let folder = gate();
    folder.write(
        "g/later.osl",
        "code: seasonal\n@eachSeason\ntext: <Season>\n",
    );
    folder
        .thorp("run g --script gate --seed 1 --advance 1season --save w.toml")
        .ends(3)
        .reports("saved in w.toml");
    snapshot("waiting_save", &folder.read("w.toml"));
    let ran = folder
        .typing("run g --world w.toml --set gold=gold*2", "seven\n2\r\n")
        .ends(0)
        .reports("answer 1 or 2");
    ran.prints("  1. Open.\n  2. Wait.\n> seven\n> 2\nGold 6.\nFire\n");
}

#[test]
fn a_new_world_reports_the_seed_that_repeats_it() {
    let folder = Folder::with(&[("a.osl", "x = d1000000\ntext: <x>\n")]);
    let first = folder.thorp("run a.osl --save w.toml").ends(0);
    let seed = first.err.trim().rsplit(' ').next().unwrap();
    folder
        .thorp(&format!("run a.osl --seed {seed}"))
        .prints(&first.out);
    folder
        .thorp(&format!("run a.osl --world w.toml --seed {seed}"))
        .prints(&first.out);
    assert_eq!(folder.thorp("run a.osl --world w.toml").ends(0).err, "");
}

#[test]
fn random_answers_give_the_same_save_as_those_answers_chosen() {
    let folder = Folder::with(&[(
        "a.osl",
        "foreach i in Range(1, 6) {\nsum += d6 * ChooseNumber(\"?\", 1, 99)\n}\n",
    )]);
    let out = folder
        .thorp("run a.osl --seed 5 --auto --save auto.toml")
        .ends(0)
        .out;
    let answers: Vec<_> = out
        .lines()
        .filter_map(|line| line.strip_prefix("> "))
        .collect();
    folder
        .thorp(&format!(
            "run a.osl --seed 5 --choose {} --save chosen.toml",
            answers.join(",")
        ))
        .ends(0);
    assert_eq!(folder.read("auto.toml"), folder.read("chosen.toml"));
}

#[test]
fn the_default_script_is_each_named_file_s_own_or_else_its_first() {
    let folder = Folder::with(&[
        ("a.osl", "text: own\n"),
        (
            "b.osl",
            "code: opening\n@start\ntext: start\nnews: first\ntext: first\n",
        ),
    ]);
    folder.thorp("run b.osl a.osl").prints("start\nown\n");
    folder.thorp("run b.osl").prints("start\nfirst\n");
    folder.thorp("run b.osl --advance 1hour").prints("start\n");
    folder.thorp("run . --script A").prints("start\nown\n");
}

#[test]
fn a_mod_replaces_definitions_but_one_game_may_not_repeat_them() {
    let folder = Folder::with(&[
        (
            "g/a.osl",
            "var toll = 1\ncode: main\ntext: <toll> <Greeting> <elk.cattle>\ndefine Greeting = 'hello\n",
        ),
        ("g/world/clans.toml", "[clan.elk]\ncattle = 1\n"),
        ("m/b.osl", "var toll = 2\ndefine Greeting = 'hail\n"),
        ("m/world.toml", "[clan.elk]\ncattle = 9\n"),
    ]);
    folder.thorp("run g m --script main").prints("2 hail 9\n");
    folder
        .thorp("run g m/b.osl --script main")
        .ends(1)
        .reports("m/b.osl:1:5")
        .reports("g/a.osl:1:5");
    folder.write("m/thorp.toml", "[limits]\nsteps = 5\n");
    folder
        .thorp("check g m")
        .ends(1)
        .reports("a mod cannot set [limits]");
}

#[test]
fn a_failed_run_writes_no_save() {
    let folder = Folder::with(&[
        (
            "a.osl",
            "gold = 1\ntrigger fails 1\ncode: fails\nx = 1 / 0\n",
        ),
        ("w.toml", "# mine\n"),
    ]);
    folder
        .thorp("run a.osl --world w.toml --advance 1year --save w.toml")
        .ends(1)
        .reports("a.osl:4:9");
    assert_eq!(folder.read("w.toml"), "# mine\n");
}

#[test]
fn a_save_that_cannot_be_written_is_refused_before_play() {
    gate()
        .thorp("run g --script gate --save missing/w.toml")
        .ends(1)
        .prints("")
        .reports("cannot write missing/w.toml");
}

#[test]
fn bad_usage_is_status_2_and_a_missing_file_is_status_1() {
    let folder = gate();
    folder
        .thorp("run g --advance soon")
        .ends(2)
        .reports("not a span of time");
    folder.thorp("run g --set gold").ends(2).reports("gold=5");
    folder
        .thorp("run g/gat.osl")
        .ends(1)
        .reports("did you mean `gate.osl`?");
    folder.thorp("run g/world.toml").ends(1).reports("--world");
}

#[test]
fn warnings_fail_a_check_only_when_denied() {
    let folder = Folder::with(&[("a.osl", "text: Half:\ntext: <gold / 2>\n")]);
    folder.thorp("check a.osl").ends(0).reports("1 warning");
    let json = folder
        .thorp("check a.osl --deny-warnings --json")
        .ends(1)
        .out;
    let warning: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(
        (&warning["code"], &warning["line"], &warning["column"]),
        (&"placeholder-form".into(), &2.into(), &7.into())
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let folder = Folder::with(&[(
        "a.osl",
        "n = ChooseName(\"\u{1b}[2J\", \"\")\ntext: <n>\u{9b}\nx = n + 1 # \u{7}\n",
    )]);
    for flags in ["", "--json", "--trace"] {
        let ran = folder
            .typing(&format!("run a.osl {flags}"), "\u{1b}]0;title\u{7}\n")
            .ends(1);
        assert!(
            !(ran.out + &ran.err).contains(|c: char| c.is_control() && c != '\n'),
            "with {flags:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with(&[("a.osl", "code: hourly\n@eachHour\ntext: Tick.\n")]);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_thorp"));
    command
        .args(["run", "--seed", "1", "--advance", "99years"])
        .arg(folder.path("a.osl"));
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(0), &b""[..])
    );
}

#[test]
fn a_save_never_replaces_a_file_of_the_game() {
    let files = [
        ("g/a.osl", "code: opening\n@start\ngold = 1\n"),
        ("g/world.toml", "# Mine.\n"),
    ];
    let folder = Folder::with(&files);
    for (path, text) in files {
        folder
            .thorp(&format!("run g --save {path}"))
            .ends(1)
            .reports("the game's own files");
        folder
            .typing("play g", &format!("save {path}\n"))
            .ends(0)
            .reports("the game's own files");
        assert_eq!(folder.read(path), text);
    }
}

#[test]
fn a_script_named_as_a_path_or_by_half_its_name_gets_a_hint() {
    let folder = Folder::with(&[("g/a.osl", "scene: scene_Wreck\ntext: Planks.\n")]);
    folder
        .thorp("run g scene_Wreck")
        .ends(1)
        .reports("`--script scene_Wreck`");
    folder
        .thorp("why g Wreck")
        .ends(1)
        .reports("did you mean `scene_Wreck`?");
}
