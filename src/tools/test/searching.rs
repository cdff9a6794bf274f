//! Searches as `thorp reach` does for all that the playthroughs have missed, and for the endings.

use super::coverage::spots_that_count;
use super::findings::{self, Failure, Findings, Repeat};
use super::{Job, Plan};
use crate::base::{Error, ScriptId, excerpt, fault};
use crate::engine::Game;
use crate::tools::reach::{self, Find, Quest, Search, Start, Survey};

/// Shortening one way may take this part of the work that the search was allowed.
const SHORTENING_SHARE: u64 = 25;

pub(super) fn search(
    game: &Game,
    plan: &Plan,
    findings: &mut Findings,
    report: impl Fn(f64),
) -> Result<(), Error> {
    let program = game.program();
    let mut quest = Quest {
        seeks_faults: true,
        ..Quest::default()
    };
    let unproven = |ending: &&ScriptId| !findings.ending_transcripts.contains_key(*ending);
    let endings: Vec<ScriptId> = program.endings().iter().filter(unproven).copied().collect();
    quest
        .targets
        .extend(endings.iter().map(|&ending| (ending, 0)));
    quest
        .targets
        .extend(spots_that_count(program).filter(|&spot| !findings::has(&findings.reached, spot)));
    let targets = quest.targets.clone();
    let start = Start {
        save: None,
        seed: Some(plan.seed),
    };
    let survey = Survey::new(game, start, quest)?;
    let mut search = Search::new(&survey, plan.effort)?;
    for (&ending, (_, path)) in &findings.endings {
        search.suggest((ending, 0), path.clone());
    }
    search.run(report);

    findings.jobs.push((Job::Search, Default::default()));
    for spot @ (id, pc) in targets {
        if search
            .path_to(&Find::Target(spot))
            .or(search.path_to(&Find::FailingTarget(spot)))
            .is_some()
        {
            let length = program.script(id).code.len();
            findings
                .reached
                .entry(id)
                .or_insert_with(|| vec![false; length])[pc as usize] = true;
        } else if search.is_ruled_out(spot) {
            findings.ruled_out.insert(spot);
        }
    }
    for ending in endings {
        let script = program.script(ending);
        let name = excerpt(script.name());
        if findings.ruled_out.contains(&(ending, 0)) {
            let unreachable = fault!(script.header() => "the ending `{name}` cannot be reached");
            findings.fail(Failure {
                error: unreachable.report(&program.sources),
                account: reach::why_ruled_out(&search, ending)?.join("\n"),
                is_lean: false,
                repeat: Repeat::Needless,
            });
        } else if let Some(history) =
            search.history_of(&Find::Target((ending, 0)), SHORTENING_SHARE)?
        {
            let transcript = history.transcript(game, &format!("A way to reach {name}."))?;
            findings.ways_to_endings.insert(ending, transcript);
        }
    }
    note_faults(game, &search, findings)
}

fn note_faults(game: &Game, search: &Search, findings: &mut Findings) -> Result<(), Error> {
    let program = game.program();
    for (find, error) in search.faults() {
        let error = error.unwrap_or_else(|| {
            let text = "the story stops without an ending: nothing can be done, and nothing more can come";
            let stuck = fault!("{text}"; "lead on from here with `goto` or `trigger`, or add an ending whose condition holds");
            match find {
                Find::DeadEnd(Some(scene)) => stuck.at(program.script(scene).header()),
                _ => stuck,
            }
            .report(&program.sources)
        });
        if findings.is_news(&error, false)
            && let Some(history) = search.history_of(&find, SHORTENING_SHARE)?
        {
            let what = if matches!(find, Find::DeadEnd(_)) {
                "A dead end"
            } else {
                "A fault"
            };
            findings.fail(Failure {
                account: format!(
                    "{what}, found by searching, after {}.",
                    crate::base::counted(history.steps.len(), "step")
                ),
                repeat: Repeat::Transcript(history.transcript(game, &error.text)?),
                is_lean: false,
                error,
            });
        }
    }
    Ok(())
}
