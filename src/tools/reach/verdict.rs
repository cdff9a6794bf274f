//! What `thorp reach` says of one goal.

use super::bounds::Bounds;
use super::steering::When;
use super::{Find, Quest, Search, Start, Survey, bounds_in};
use crate::base::{Error, ScriptId, Set, Span, counted, excerpt};
use crate::compile::{Expr, Program};
use crate::engine::Game;
use crate::interpreter::values;
use crate::tools::links::{self, Turn, way_to};
use crate::tools::lints::Vocabulary;
use crate::tools::shell::history::History;

/// Shortening a way may take this part of the work that the search was allowed.
const SHORTENING_SHARE: u64 = 8;
const MOST_REASONS: usize = 6;

#[derive(Clone, Copy)]
pub(crate) enum Goal<'t> {
    Script(ScriptId),
    Expression(&'t str),
}

/// Each but the first has the lines that say why.
pub(crate) enum Verdict {
    /// And whether a script fails in its last move.
    Reached(History, bool),
    Impossible(Vec<String>),
    NotFound(Vec<String>),
}

impl<'t> Goal<'t> {
    /// A name that is neither a script nor a variable is refused, rather than found never to be true.
    pub fn read(game: &Game, start: &Start, text: &'t str) -> Result<Goal<'t>, Error> {
        let program = game.program();
        let script = program.script_called(text.trim());
        if let Ok(script) = script {
            return Ok(Goal::Script(script));
        }
        let vocabulary = Vocabulary::of(game);
        let mut play = start.history(None).open(game)?.play;
        let checked = play.with_expression(text, |machine, expr| vocabulary.check(machine, expr));
        match (checked, script) {
            (Err(_), Err(unknown)) if crate::syntax::is_name(text.trim()) => {
                Err(unknown.into_error(&program.sources))
            }
            (checked, _) => checked.map(|()| Goal::Expression(text)),
        }
    }
}

pub(crate) fn reach(
    game: &Game,
    start: Start,
    goal: Goal,
    effort: u64,
    report: impl Fn(f64),
) -> Result<Verdict, Error> {
    let (find, quest) = match goal {
        Goal::Script(id) => (
            Find::Target((id, 0)),
            Quest {
                targets: Set::from_iter([(id, 0)]),
                ..Quest::default()
            },
        ),
        Goal::Expression(text) => (
            Find::Goal,
            Quest {
                goal: Some(text),
                ..Quest::default()
            },
        ),
    };
    let survey = Survey::new(game, start, quest)?;
    if let Some(reasons) = ruled_out(&survey, goal)? {
        return Ok(Verdict::Impossible(reasons));
    }
    let mut search = Search::new(&survey, effort)?;
    search.run(report);
    if let Some(history) = search.history_of(&find, SHORTENING_SHARE)? {
        return Ok(Verdict::Reached(history, false));
    }
    if let Find::Target(spot) = find
        && let Some(history) = search.history_of(&Find::FailingTarget(spot), SHORTENING_SHARE)?
    {
        return Ok(Verdict::Reached(history, true));
    }
    let was_met = search.path_to(&find).is_some();
    let mut lines = nearness(&mut search);
    Ok(match search.exhaustion.proof().filter(|_| !was_met) {
        Some(states) => {
            lines.insert(0, all_tried(states));
            Verdict::Impossible(lines)
        }
        None => {
            for (_, error) in search.faults().into_iter().take(MOST_REASONS) {
                lines.extend(
                    error.map(|error| format!("A script fails on the way: {}", error.one_line())),
                );
            }
            let doubt = search
                .exhaustion
                .doubt
                .unwrap_or("not all of its states were visited");
            lines.push(format!("It is not ruled out, since {doubt}."));
            Verdict::NotFound(lines)
        }
    })
}

/// Why the code alone shows that a goal cannot be reached, if it does.
fn ruled_out(survey: &Survey, goal: Goal) -> Result<Option<Vec<String>>, Error> {
    let cursor = survey.cursor()?;
    let Some(bounds) = bounds_in(survey.program, &cursor, &survey.entries) else {
        return Ok(None);
    };
    Ok(match (goal, &cursor.goal) {
        (Goal::Script(id), _) if !bounds.is_possible((id, 0)) => {
            Some(why_not(survey.program, &bounds, id))
        }
        (_, Some(condition)) if bounds.truth(condition) == Some(false) => {
            let sources = cursor.stage.play.sources();
            let facts = bounds.facts(condition).into_iter();
            Some(
                facts
                    .map(|(span, fact)| format!("`{}` {fact}.", sources.text(span)))
                    .collect(),
            )
        }
        _ => None,
    })
}

/// Why a script cannot be reached, once a search has shown that.
pub(crate) fn why_ruled_out(search: &Search, script: ScriptId) -> Result<Vec<String>, Error> {
    let by_the_code = ruled_out(search.survey, Goal::Script(script))?;
    Ok(by_the_code.unwrap_or_else(|| Vec::from_iter(search.exhaustion.proof().map(all_tried))))
}

fn all_tried(states: usize) -> String {
    let states = counted(states, "state");
    format!("Every way to play was tried, with every fall of the dice: {states} in all.")
}

fn why_not(program: &Program, bounds: &Bounds, goal: ScriptId) -> Vec<String> {
    let links = links::links(program);
    let mut lines = Vec::new();
    let mut scripts = Set::from_iter([goal]);
    let mut next = 0;
    while let Some(&id) = scripts
        .get_index(next)
        .filter(|_| lines.len() < MOST_REASONS)
    {
        next += 1;
        let script = program.script(id);
        let needs = script.offer.needs.iter().map(|(condition, _)| condition);
        let mut barriers: Vec<(&Expr, bool)> = script
            .condition
            .iter()
            .chain(needs)
            .map(|it| (it, true))
            .collect();
        let ways_in: Vec<_> = links.iter().filter(|link| link.to == id).collect();
        for link in &ways_in {
            let (from, pc) = link.from;
            if !bounds.is_possible((from, 0)) {
                lines.push(format!(
                    "`{}` leads to `{}`, but cannot be reached itself.",
                    program.script(from).name(),
                    script.name()
                ));
                scripts.insert(from);
                continue;
            }
            for (_, turn) in way_to(program.script(from), pc) {
                if let Turn::Test(condition, wanted) = turn {
                    barriers.push((condition, wanted));
                }
            }
        }
        barriers.retain(|(condition, wanted)| bounds.truth(condition) == Some(!wanted));
        for (condition, wanted) in &barriers {
            let facts = bounds.facts(condition).into_iter();
            let facts: Set<String> = facts
                .map(|(span, fact)| format!(" `{}` {fact}.", program.sources.text(span)))
                .collect();
            let verdict = if *wanted {
                "can never hold"
            } else {
                "always holds"
            };
            lines.push(format!(
                "{} {verdict}.{}",
                quoted(&program.sources, condition.span),
                String::from_iter(facts)
            ));
        }
        if ways_in.is_empty() && barriers.is_empty() {
            lines.push(format!("Nothing leads to `{}`.", script.name()));
        }
    }
    if lines.is_empty() {
        lines.push("No line that leads there can be come to.".to_owned());
    }
    lines
}

fn quoted(sources: &crate::base::Sources, span: Span) -> String {
    let code = sources
        .text(span)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let code: String = code.chars().take(300).collect();
    match sources.place(span) {
        place if place.file == "expression" => format!("[{code}]"),
        place => format!("[{code}] at {}:{}", place.file, place.line),
    }
}

/// The guards that never came out as they had to, with their values when they were nearest.
fn nearness(search: &mut Search) -> Vec<String> {
    let steering = &search.survey.steering;
    let mut lines = Vec::new();
    for (number, aim) in steering.aims.iter().enumerate() {
        if aim.rank > 0 || !aim.is_quotable || lines.len() >= 2 * MOST_REASONS {
            continue;
        }
        let tried = search.explorations.iter().enumerate();
        let bests = tried
            .filter_map(|(which, each)| Some((which, each.archive.best.get(&(number, false))?)));
        let Some((which, best)) = bests.min_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance))
        else {
            continue;
        };
        if best.distance == 0.0 {
            continue;
        }
        let seen = best.values.clone();
        search.explorations[which]
            .cursor
            .stage
            .with_machine(|machine| {
                let verdict = match (aim.wanted, aim.when) {
                    (true, When::Standing(None)) => "was never true",
                    (true, _) => "never held",
                    (false, _) => "always held",
                };
                lines.push(format!(
                    "{} {verdict}.",
                    quoted(machine.sources(), aim.span)
                ));
                let mut shown = Set::default();
                for (span, value) in &seen {
                    let code = excerpt(machine.sources().text(*span)).into_owned();
                    let value = match value {
                        // It may have been made in a world that has since been taken back.
                        crate::base::Value::Entity(_)
                        | crate::base::Value::List(_)
                        | crate::base::Value::Record(_) => continue,
                        plain => values::literal(machine, plain),
                    };
                    if code.trim_start_matches('\'').trim_matches('"') != value.trim_matches('"') {
                        shown.insert(format!("{code} = {value}"));
                    }
                }
                if !shown.is_empty() {
                    lines.push(format!("  Nearest: {}", Vec::from_iter(shown).join(", ")));
                }
            });
    }
    lines
}
