//! The last lines that `thorp test` prints.

use unicode_width::UnicodeWidthStr;

use super::{Coverage, Findings, Job, Plan, Standing};
use crate::base::{counted, excerpt, series};
use crate::compile::Program;

const MOST_NAMES: usize = 5;

/// `ways` has, for each ending, its transcript or why it has none.
pub(crate) fn summary(
    program: &Program,
    plan: &Plan,
    findings: &Findings,
    coverage: &Coverage,
    ways: &[String],
) -> String {
    let count = |is_counted: fn(&Job) -> bool, noun| {
        counted(
            findings
                .jobs
                .iter()
                .filter(|(job, _)| is_counted(job))
                .count(),
            noun,
        )
    };
    let tests = count(|job| matches!(job, Job::Script(_)), "test");
    let transcripts = count(|job| matches!(job, Job::Transcript(_)), "transcript");
    let runs = count(|job| matches!(job, Job::Playthrough(_)), "playthrough");
    let years = counted(plan.years as usize, "year");
    let reached = coverage.totals(Standing::Played);
    let reached =
        reached.map(|(noun, reached, all)| format!("{reached} of {}", counted(all, noun)));
    let mut lines = vec![
        format!("Ran {tests}, {transcripts} and {runs} of {years}."),
        format!("Reached {}.", series(reached, "and")),
    ];
    lines.extend(
        Standing::MISSED
            .into_iter()
            .filter_map(|standing| missed(program, coverage, standing)),
    );
    lines.extend(endings(program, coverage, ways));
    lines.push(match findings.failures.len() {
        0 => "Nothing failed.".to_owned(),
        failures => format!("{}.", counted(failures, "failure")),
    });
    lines.join("\n")
}

fn missed(program: &Program, coverage: &Coverage, wanted: Standing) -> Option<String> {
    let scenes = coverage
        .scenes
        .iter()
        .filter(|(_, standing)| *standing == wanted);
    let mut names: Vec<String> = scenes
        .map(|(id, _)| excerpt(program.script(*id).name()).into_owned())
        .collect();
    if names.len() > MOST_NAMES {
        names.truncate(MOST_NAMES);
        names.push("…".to_owned());
    }
    let totals = coverage
        .totals(wanted)
        .into_iter()
        .filter(|(_, count, _)| *count > 0);
    let mut parts: Vec<String> = totals
        .map(|(noun, count, _)| counted(count, noun))
        .collect();
    if !names.is_empty() {
        parts[0] += &format!(" ({})", names.join(", "));
    }
    (!parts.is_empty()).then(|| format!("{}: {}.", wanted.in_words(), series(parts, "and")))
}

fn endings(program: &Program, coverage: &Coverage, ways: &[String]) -> Vec<String> {
    let names = coverage
        .endings
        .iter()
        .map(|ending| program.script(ending.script).name());
    let Some(widest) = names.clone().map(str::width).max() else {
        return Vec::new();
    };
    let mut lines =
        vec!["Endings, with their share of the playthroughs and a way to each:".to_owned()];
    for ((ending, name), way) in coverage.endings.iter().zip(names).zip(ways) {
        let gap = " ".repeat(widest - name.width());
        lines.push(format!("  {name}{gap}  {:>3.0}%  {way}", ending.share));
    }
    lines
}
