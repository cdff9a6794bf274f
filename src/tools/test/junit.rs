//! The results as JUnit XML, with a test case for each job.

use super::markup::Escaped;
use super::{Findings, Job, Plan};
use crate::engine::Game;

/// `told` is the full text of each failure, in their order.
pub(crate) fn junit(game: &Game, plan: &Plan, findings: &Findings, told: &[String]) -> String {
    let mut cases = String::new();
    for (job, met) in &findings.jobs {
        let class = match job {
            Job::Script(_) => "scripts",
            Job::Transcript(_) => "transcripts",
            Job::Playthrough(_) => "playthroughs",
        };
        cases += &format!("    <testcase classname=\"{class}\" name=\"{}\">", Escaped(&plan.name_of(game, *job)));
        let failures: Vec<_> = met.iter().filter_map(|key| findings.failures.get_full(key)).collect();
        if let Some((.., first)) = failures.first() {
            let texts: Vec<&str> = failures.iter().map(|(position, ..)| &*told[*position]).collect();
            cases += &format!(
                "<failure message=\"{}\">{}</failure>",
                Escaped(&first.error.text),
                Escaped(&texts.join("\n\n"))
            );
        }
        cases += "</testcase>\n";
    }
    let failed = findings.jobs.iter().filter(|(_, met)| !met.is_empty()).count();
    let counts = format!("tests=\"{}\" failures=\"{failed}\" errors=\"0\"", findings.jobs.len());
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"thorp test\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}
