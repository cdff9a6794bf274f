//! Runs the small scripts under tests/language, tests/catalogue, tests/population and tests/errors.
//!
//! A comment `#$ FLAGS` runs its file with those flags, and the `#>` comments after it are the lines
//! that this must print. What an error case reports is kept as a snapshot.

use std::path::Path;

use crate::support::{Ran, files_in, snapshot, thorp_in};

/// Each run that a file asks for, and what it should print.
fn runs(file: &Path) -> Vec<(String, Ran, String)> {
    let (name, mut runs) = (
        file.file_name().unwrap().to_str().unwrap(),
        Vec::<(String, Ran, String)>::new(),
    );
    for line in std::fs::read_to_string(file)
        .unwrap()
        .lines()
        .map(str::trim_start)
    {
        if let Some(flags) = line.strip_prefix("#$") {
            let arguments = if flags.trim() == "check" {
                format!("check {name}")
            } else {
                format!("run {name} --seed 1{flags}")
            };
            let ran = thorp_in(file.parent().unwrap(), &arguments, "");
            runs.push((arguments, ran, String::new()));
        } else if let Some(expected) = line.strip_prefix("#>") {
            runs.last_mut()
                .unwrap()
                .2
                .extend([expected.strip_prefix(' ').unwrap_or(expected), "\n"]);
        }
    }
    assert!(!runs.is_empty(), "{name} has no #$ line");
    runs
}

#[test]
fn cases_print_what_their_comments_say() {
    let all = ["tests/language", "tests/catalogue", "tests/population"]
        .into_iter()
        .flat_map(|folder| files_in(folder, "osl"))
        .flat_map(|file| runs(&file));
    let failures =
        all.filter(|(_, ran, expected)| (ran.status, &*ran.err, &ran.out) != (0, "", expected));
    let reports: Vec<_> = failures
        .map(|(arguments, ran, expected)| {
            format!(
                "{arguments}\n{}{}-- expected:\n{expected}",
                ran.out, ran.err
            )
        })
        .collect();
    assert!(reports.is_empty(), "{}", reports.join("\n"));
}

#[test]
fn error_cases_report_what_their_snapshots_say() {
    for file in ["osl", "dat"]
        .into_iter()
        .flat_map(|extension| files_in("tests/errors", extension))
    {
        let reports = runs(&file).into_iter().map(|(arguments, ran, _)| {
            format!(
                "$ thorp {arguments}\n{}{}status {}\n",
                ran.out, ran.err, ran.status
            )
        });
        snapshot(
            &format!("errors_{}", file.file_stem().unwrap().display()),
            &reports.collect::<Vec<_>>().join("\n"),
        );
    }
}
