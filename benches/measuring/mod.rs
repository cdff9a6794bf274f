//! Time and memory, for the benchmarks that run in one process.

#![allow(dead_code, reason = "each benchmark uses some of these")]

use std::time::Instant;

/// What the work gives, and the seconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

/// In seconds.
pub fn best_time(rounds: usize, mut work: impl FnMut()) -> f64 {
    (0..rounds)
        .map(|_| timed(&mut work).1)
        .fold(f64::MAX, f64::min)
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// Of this process so far. It is known only on Linux, and elsewhere is not a number.
pub fn peak_megabytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim_end_matches("kB")
            .trim()
            .parse()
            .ok()
    });
    kilobytes.unwrap_or(f64::NAN) / 1024.0
}
