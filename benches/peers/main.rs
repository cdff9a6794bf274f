//! Runs each workload as a whole process in Thorp and in its peers, checks that the results agree,
//! and prints how many times faster Thorp is. A Lua that is not installed is left out.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "it times processes"
)]

mod workloads;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const THORP: &str = env!("CARGO_BIN_EXE_thorp");

struct Timed {
    output: String,
    seconds: f64,
}

/// The words after `--` choose among `suite`, `picking` and `story`. With none, all are run.
fn main() {
    let parts: [(&str, fn()); 3] = [
        ("suite", race_suite),
        ("picking", race_picking),
        ("story", race_story),
    ];
    let chosen: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let folder = tempfile::tempdir().expect("a scratch folder");
    std::env::set_current_dir(&folder).expect("entering the scratch folder");
    println!("| Workload | Thorp | Times as fast as |\n|---|---|---|");
    for (name, race_part) in parts {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            race_part();
        }
    }
}

/// The programs of ordinary rules in `benches/suite`, and the geometric mean of their ratios.
fn race_suite() {
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/suite");
    let mut scripts = Vec::new();
    for entry in std::fs::read_dir(suite).expect("the suite") {
        let path = entry.expect("a file of the suite").path();
        if path.extension().is_some_and(|ending| ending == "osl") {
            scripts.push(path);
        }
    }
    scripts.sort();

    let mut logarithms = Vec::new();
    for script in &scripts {
        std::fs::copy(script, "work.osl").expect("copying the script");
        std::fs::copy(script.with_extension("lua"), "work.lua").expect("copying its twin");
        let name = script.file_stem().expect("a name").to_string_lossy();
        if let Some(ratio) = race_luas(&name, 5) {
            logarithms.push(ratio.ln());
        }
    }
    if !logarithms.is_empty() {
        let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
        println!("| geometric mean | | Lua 5.4: {:.2} |", mean.exp());
    }
}

fn race_picking() {
    for workload in [workloads::rules(), workloads::pick(), workloads::cast()] {
        write("work.osl", &workload.osl);
        write("work.lua", &workload.peer);
        race_luas(workload.name, 11);
    }
}

/// Prints the row of `work.osl` beside `work.lua`, and gives how many times as fast as Lua 5.4 it is.
fn race_luas(name: &str, rounds: usize) -> Option<f64> {
    let entrants = [
        (THORP, "run work.osl --seed 1"),
        ("lua5.4", "work.lua"),
        ("luajit", "work.lua"),
    ];
    let [ours, lua, luajit] = race(rounds, entrants);
    let ours = ours.expect("thorp runs");
    let mut cells = Vec::new();
    for (peer, theirs) in [("Lua 5.4", &lua), ("LuaJIT", &luajit)] {
        let Some(theirs) = theirs else {
            cells.push(format!("{peer} is not installed"));
            continue;
        };
        assert_eq!(theirs.output, ours.output, "{peer} disagrees on {name}");
        cells.push(format!("{peer}: {:.2}", theirs.seconds / ours.seconds));
    }
    print_row(name, &ours, &cells.join("; "));
    lua.map(|lua| lua.seconds / ours.seconds)
}

fn race_story() {
    let ink_peer = build_ink_peer();
    let story = workloads::story();
    write("work.osl", &story.osl);
    write("work.ink", &story.peer);
    for (name, rounds, flags, choices) in [
        ("story: 500,000 choices", 3, " --auto", " choices"),
        ("story: to the first choice", 21, "", ""),
    ] {
        let for_thorp = format!("run work.osl --seed 1{flags}");
        let for_ink = format!("work.ink{choices}");
        let (prose, made) = as_ink_prints(&time(THORP, &for_thorp).expect("thorp runs").output);
        write("choices", &made);
        let entrants = [
            (THORP, &*for_thorp),
            (&*ink_peer.to_string_lossy(), &*for_ink),
        ];
        let [ours, theirs] = race(rounds, entrants).map(|timed| timed.expect("both run"));
        // It ends each choice with an empty line.
        let their_prose = theirs.output.lines().filter(|line| !line.is_empty());
        assert!(
            their_prose.eq(prose.lines()),
            "bladeink tells another story"
        );
        let ratio = theirs.seconds / ours.seconds;
        print_row(name, &ours, &format!("bladeink: {ratio:.1}"));
    }
}

fn write(name: &str, text: &str) {
    std::fs::write(name, text).expect("writing a workload");
}

fn print_row(name: &str, ours: &Timed, peers: &str) {
    println!("| {name} | {:.0} ms | {peers} |", ours.seconds * 1000.0);
}

/// It is a package of its own, so that bladeink is no dependency of Thorp's.
fn build_ink_peer() -> PathBuf {
    let (manifest, target) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/ink/Cargo.toml"),
        Path::new(env!("CARGO_TARGET_TMPDIR")),
    );
    let mut cargo = Command::new(env!("CARGO"));
    let built = cargo
        .args([
            "build",
            "--quiet",
            "--release",
            "--examples",
            "--manifest-path",
        ])
        .arg(manifest)
        .arg("--target-dir")
        .arg(target)
        .status();
    assert!(
        built.is_ok_and(|status| status.success()),
        "the ink peer does not build"
    );
    target.join("release/examples/ink-peer")
}

/// Thorp's story without its numbers and answers, and each answer as a position among the visible responses.
fn as_ink_prints(output: &str) -> (String, String) {
    let (mut prose, mut choices, mut visible) = (String::new(), String::new(), Vec::new());
    for line in output.lines() {
        if let Some(answer) = line.strip_prefix("> ") {
            choices += &visible
                .drain(..)
                .position(|number| number == answer)
                .expect("a visible response")
                .to_string();
        } else if let Some((number, label)) = line
            .strip_prefix("  ")
            .and_then(|response| response.split_once(". "))
        {
            visible.push(number);
            prose.extend(["  ", label, "\n"]);
        } else {
            prose.extend([line, "\n"]);
        }
    }
    (prose, choices)
}

/// Each program's best round. They take turns, so that a busy minute on the machine does not fall on one alone.
fn race<const N: usize>(rounds: usize, entrants: [(&str, &str); N]) -> [Option<Timed>; N] {
    let mut best = [const { None }; N];
    for _ in 0..rounds {
        for (best, (program, arguments)) in best.iter_mut().zip(entrants) {
            let both = best.take().into_iter().chain(time(program, arguments));
            *best = both.min_by(|a: &Timed, b| a.seconds.total_cmp(&b.seconds));
        }
    }
    best
}

fn time(program: &str, arguments: &str) -> Option<Timed> {
    let (file, start) = (
        std::fs::File::create("output").expect("a file for the output"),
        Instant::now(),
    );
    let ran = Command::new(program)
        .args(arguments.split(' '))
        .stdin(Stdio::null())
        .stdout(file)
        .output()
        .ok()?;
    let seconds = start.elapsed().as_secs_f64();
    assert!(
        matches!(ran.status.code(), Some(0 | 3)),
        "{arguments}: {}",
        String::from_utf8_lossy(&ran.stderr)
    );
    Some(Timed {
        output: std::fs::read_to_string("output").expect("the output"),
        seconds,
    })
}
