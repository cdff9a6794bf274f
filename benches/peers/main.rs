//! Runs each workload as a whole process in Thorp and in its peers, checks that the results agree,
//! and prints how many times faster Thorp is. A peer that is not installed is left out.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "it times processes"
)]

mod workloads;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 5;

fn main() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    println!("| Workload | Thorp | Times Lua 5.4 | Times LuaJIT |\n|---|---|---|---|");
    for workload in [workloads::rules(), workloads::pick(), workloads::cast()] {
        let (osl, lua) = (folder.path().join("workload.osl"), folder.path().join("workload.lua"));
        std::fs::write(&osl, &workload.osl)
            .and_then(|()| std::fs::write(&lua, &workload.lua))
            .expect("writing a workload");
        let (result, seconds) =
            best_time(env!("CARGO_BIN_EXE_thorp"), &["run", "--seed", "1"], &osl).expect("thorp runs");
        let [lua, luajit] = ["lua5.4", "luajit"].map(|peer| match best_time(peer, &[], &lua) {
            Some((theirs, their_seconds)) => {
                assert_eq!(theirs, result, "{peer} disagrees on {}", workload.name);
                format!("{:.1}", their_seconds / seconds)
            }
            None => "not installed".to_owned(),
        });
        println!("| {} | {:.0} ms | {lua} | {luajit} |", workload.name, seconds * 1000.0);
    }
}

fn best_time(program: &str, arguments: &[&str], file: &Path) -> Option<(String, f64)> {
    let time = |_| {
        let start = Instant::now();
        let output = Command::new(program).args(arguments).arg(file).output().ok()?;
        assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
        Some((String::from_utf8_lossy(&output.stdout).trim().to_owned(), start.elapsed().as_secs_f64()))
    };
    (0..ROUNDS).filter_map(time).min_by(|a, b| a.1.total_cmp(&b.1))
}
