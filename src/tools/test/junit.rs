//! The results as JUnit XML, with a test case for each job.

use super::{Findings, Job, Plan};
use crate::base::{Diagnostic, Error};
use crate::engine::Game;
use crate::tools::markup::Escaped;

/// `told` is the full text of each failure, in their order.
pub(crate) fn junit(game: &Game, plan: &Plan, findings: &Findings, told: &[String]) -> String {
    let mut cases = String::new();
    for (job, met) in &findings.jobs {
        let class = match job {
            Job::Script(_) => "scripts",
            Job::Transcript(_) => "transcripts",
            Job::Playthrough(_) => "playthroughs",
            Job::Search => "search",
        };
        cases += &format!(
            "    <testcase classname=\"{class}\" name=\"{}\">",
            Escaped(&plan.name_of(game, *job))
        );
        let failures: Vec<_> = met
            .iter()
            .filter_map(|key| findings.failures.get_full(key))
            .collect();
        if let Some((.., first)) = failures.first() {
            let texts: Vec<&str> = failures
                .iter()
                .map(|(position, ..)| &*told[*position])
                .collect();
            cases += &format!(
                "<failure message=\"{}\">{}</failure>",
                Escaped(&first.error.text),
                Escaped(&texts.join("\n\n"))
            );
        }
        cases += "</testcase>\n";
    }
    let failed = findings
        .jobs
        .iter()
        .filter(|(_, met)| !met.is_empty())
        .count();
    document(&cases, findings.jobs.len(), failed)
}

/// One failed case, for tests that could not be run, as when the game does not load.
pub(crate) fn junit_of_refusal(error: &Error) -> String {
    let lines: Vec<String> = error.diagnostics.iter().map(Diagnostic::one_line).collect();
    let message = error.diagnostics.first().map_or("", |first| &first.text);
    let failure = format!(
        "<failure message=\"{}\">{}</failure>",
        Escaped(message),
        Escaped(&lines.join("\n"))
    );
    document(
        &format!("    <testcase classname=\"game\" name=\"can be tested\">{failure}</testcase>\n"),
        1,
        1,
    )
}

fn document(cases: &str, count: usize, failed: usize) -> String {
    let counts = format!("tests=\"{count}\" failures=\"{failed}\" errors=\"0\"");
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite \
         name=\"thorp test\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}
