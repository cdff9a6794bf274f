//! Time and memory, for the benchmarks that run in one process.

#![allow(dead_code, reason = "each benchmark uses some of these")]

use std::time::Instant;

/// In seconds.
pub fn best_time(rounds: usize, mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..rounds).map(time).fold(f64::MAX, f64::min)
}

/// Of this process so far. It is known only on Linux, and elsewhere is not a number.
pub fn peak_megabytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
    kilobytes.unwrap_or(f64::NAN) / 1024.0
}
