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
    let (ink_peer, folder) = (build_ink_peer(), tempfile::tempdir().expect("a scratch folder"));
    std::env::set_current_dir(&folder).expect("entering the scratch folder");
    let write = |name: &str, text: &str| std::fs::write(name, text).expect("writing a workload");
    let row =
        |name: &str, ours: &Timed, peers: &str| println!("| {name} | {:.0} ms | {peers} |", ours.seconds * 1000.0);
    println!("| Workload | Thorp | Times as fast as |\n|---|---|---|");
    for workload in [workloads::rules(), workloads::pick(), workloads::cast()] {
        write("work.osl", &workload.osl);
        write("work.lua", &workload.peer);
        let ours = best_of(7, THORP, "run work.osl --seed 1").expect("thorp runs");
        let peers = [("lua5.4", "Lua 5.4"), ("luajit", "LuaJIT")].map(|(program, name)| {
            match best_of(7, program, "work.lua") {
                Some(theirs) => {
                    assert_eq!(theirs.output, ours.output, "{name} disagrees on {}", workload.name);
                    format!("{name}: {:.1}", theirs.seconds / ours.seconds)
                }
                None => format!("{name} is not installed"),
            }
        });
        row(workload.name, &ours, &peers.join("; "));
    }
    let story = workloads::story();
    write("work.osl", &story.osl);
    write("work.ink", &story.peer);
    for (name, rounds, flags, choices) in
        [("story: 500,000 choices", [3, 1], " --auto", " choices"), ("story: to the first choice", [9, 9], "", "")]
    {
        let ours = best_of(rounds[0], THORP, &format!("run work.osl --seed 1{flags}")).expect("thorp runs");
        let (prose, made) = as_ink_prints(&ours.output);
        write("choices", &made);
        let theirs = best_of(rounds[1], &ink_peer, &format!("work.ink{choices}")).expect("the ink peer runs");
        // It ends each choice with an empty line.
        assert!(
            theirs.output.lines().filter(|line| !line.is_empty()).eq(prose.lines()),
            "bladeink tells another story"
        );
        row(name, &ours, &format!("bladeink: {:.1}", theirs.seconds / ours.seconds));
    }
}

/// It is a package of its own, so that bladeink is no dependency of Thorp's.
fn build_ink_peer() -> PathBuf {
    let (manifest, target) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/ink/Cargo.toml"), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let mut cargo = Command::new(env!("CARGO"));
    let built = cargo
        .args(["build", "--quiet", "--release", "--manifest-path"])
        .arg(manifest)
        .arg("--target-dir")
        .arg(target)
        .status();
    assert!(built.is_ok_and(|status| status.success()), "the ink peer does not build");
    target.join("release/ink-peer")
}

/// Thorp's story without its numbers and answers, and each answer as a position among the visible responses.
fn as_ink_prints(output: &str) -> (String, String) {
    let (mut prose, mut choices, mut visible) = (String::new(), String::new(), Vec::new());
    for line in output.lines() {
        if let Some(answer) = line.strip_prefix("> ") {
            choices += &visible.drain(..).position(|number| number == answer).expect("a visible response").to_string();
        } else if let Some((number, label)) = line.strip_prefix("  ").and_then(|response| response.split_once(". ")) {
            visible.push(number);
            prose.extend(["  ", label, "\n"]);
        } else {
            prose.extend([line, "\n"]);
        }
    }
    (prose, choices)
}

fn best_of(rounds: usize, program: impl AsRef<Path>, arguments: &str) -> Option<Timed> {
    let time = |_| {
        let (file, start) = (std::fs::File::create("output").expect("a file for the output"), Instant::now());
        let mut command = Command::new(program.as_ref());
        let ran = command.args(arguments.split(' ')).stdin(Stdio::null()).stdout(file).output().ok()?;
        assert!(matches!(ran.status.code(), Some(0 | 3)), "{arguments}: {}", String::from_utf8_lossy(&ran.stderr));
        Some(start.elapsed().as_secs_f64())
    };
    let seconds = (0..rounds).filter_map(time).min_by(f64::total_cmp)?;
    Some(Timed { output: std::fs::read_to_string("output").expect("the output"), seconds })
}
