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

fn main() {
    let (ink_peer, folder) = (
        build_ink_peer(),
        tempfile::tempdir().expect("a scratch folder"),
    );
    std::env::set_current_dir(&folder).expect("entering the scratch folder");
    let write = |name: &str, text: &str| std::fs::write(name, text).expect("writing a workload");
    let row = |name: &str, ours: &Timed, peers: &str| {
        println!("| {name} | {:.0} ms | {peers} |", ours.seconds * 1000.0)
    };
    println!("| Workload | Thorp | Times as fast as |\n|---|---|---|");
    for workload in [workloads::rules(), workloads::pick(), workloads::cast()] {
        write("work.osl", &workload.osl);
        write("work.lua", &workload.peer);
        let entrants = [
            (THORP, "run work.osl --seed 1"),
            ("lua5.4", "work.lua"),
            ("luajit", "work.lua"),
        ];
        let [ours, lua, luajit] = race(11, entrants);
        let ours = ours.expect("thorp runs");
        let peers = [("Lua 5.4", lua), ("LuaJIT", luajit)].map(|(name, theirs)| match theirs {
            Some(theirs) => {
                assert_eq!(
                    theirs.output, ours.output,
                    "{name} disagrees on {}",
                    workload.name
                );
                format!("{name}: {:.1}", theirs.seconds / ours.seconds)
            }
            None => format!("{name} is not installed"),
        });
        row(workload.name, &ours, &peers.join("; "));
    }
    let story = workloads::story();
    write("work.osl", &story.osl);
    write("work.ink", &story.peer);
    for (name, rounds, flags, choices) in [
        ("story: 500,000 choices", 3, " --auto", " choices"),
        ("story: to the first choice", 21, "", ""),
    ] {
        let (for_thorp, for_ink) = (
            format!("run work.osl --seed 1{flags}"),
            format!("work.ink{choices}"),
        );
        let (prose, made) = as_ink_prints(&time(THORP, &for_thorp).expect("thorp runs").output);
        write("choices", &made);
        let entrants = [
            (THORP, &*for_thorp),
            (&*ink_peer.to_string_lossy(), &*for_ink),
        ];
        let [ours, theirs] = race(rounds, entrants).map(|timed| timed.expect("both run"));
        // It ends each choice with an empty line.
        assert!(
            theirs
                .output
                .lines()
                .filter(|line| !line.is_empty())
                .eq(prose.lines()),
            "bladeink tells another story"
        );
        row(
            name,
            &ours,
            &format!("bladeink: {:.1}", theirs.seconds / ours.seconds),
        );
    }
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
