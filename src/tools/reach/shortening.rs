//! Drops the moves that a way to play does not need, and checks what is left as `thorp play` would.

use super::cursor::Cursor;
use super::genes::Plan;
use super::moves::{Move, Path};
use super::whims::Whims;
use super::{Find, Survey};
use crate::base::{Error, Event};
use crate::interpreter::Probe;
use crate::tools::shell::history::History;
use crate::tools::shell::steps::Step;

/// It stops when no stretch can be dropped, or the work is spent.
pub(super) fn shortened(
    survey: &Survey,
    cursor: &mut Cursor,
    find: &Find,
    path: &Path,
    work: u64,
) -> Path {
    let spent = cursor.spent().saturating_add(work);
    let mut best = path.clone();
    let mut stretch = best.moves.len().div_ceil(2);
    while stretch > 0 {
        let length = best.moves.len();
        let mut at = 0;
        while at < best.moves.len() && cursor.spent() < spent {
            let mut moves = best.moves.clone();
            moves.drain(at..moves.len().min(at + stretch));
            match comes_to(
                survey,
                cursor,
                find,
                Path {
                    seed: best.seed,
                    moves,
                },
            ) {
                Some(shorter) if shorter.moves.len() < best.moves.len() => best = shorter,
                _ => at += if stretch > 4 { stretch } else { 1 },
            }
        }
        let has_helped = best.moves.len() < length;
        stretch = match stretch {
            1 if has_helped => 4,
            ..=4 => stretch - 1,
            _ => (stretch / 2).max(4),
        };
    }
    let joined = with_waits_joined(survey, cursor, &best);
    let best = comes_to(survey, cursor, find, joined).unwrap_or(best);
    let plain = Path {
        seed: survey.start.seed,
        moves: best.moves.clone(),
    };
    let plain = comes_to(survey, cursor, find, plain);
    plain
        .filter(|plain| plain.moves.len() <= best.moves.len())
        .unwrap_or(best)
}

fn with_waits_joined(survey: &Survey, cursor: &mut Cursor, path: &Path) -> Path {
    let calendar = &survey.program.settings.calendar;
    let mut moves = Vec::new();
    // How long the last move waits.
    let mut waited = None;
    cursor.rewind(path.seed);
    cursor.begin(survey.opener);
    for made in &path.moves {
        let minutes = made.minutes(calendar, cursor.stage.world().counters.now);
        cursor.make(made);
        let joined = waited.zip(minutes).map(|(before, more)| before + more);
        match joined {
            Some(minutes) => {
                moves.pop();
                moves.push(Move::wait_for(calendar, minutes));
            }
            None => moves.push(made.clone()),
        }
        waited = joined.or(minutes);
    }
    Path {
        moves,
        seed: path.seed,
    }
}

/// The moves that were really made, if they come to the same find.
fn comes_to(survey: &Survey, cursor: &mut Cursor, find: &Find, tried: Path) -> Option<Path> {
    let mut whims = Whims::new(survey, 0);
    let mut plan = Plan::same(&tried.moves);
    let mut moves = Vec::new();
    if let Find::Target(spot) | Find::FailingTarget(spot) = find {
        cursor.watcher().forget(*spot);
    }
    cursor.rewind(tried.seed);
    cursor.begin(survey.opener);
    loop {
        let is_there = match find {
            Find::Target(_) | Find::Goal | Find::DeadEnd(_) if cursor.error.is_some() => false,
            Find::Target(spot) | Find::FailingTarget(spot) => cursor.watcher().has_seen(*spot),
            Find::Goal => cursor.is_goal_true(),
            Find::Fault(_) => cursor.error.as_ref().map(Find::fault).as_ref() == Some(find),
            Find::DeadEnd(scene) => cursor.last_scene() == *scene && cursor.is_dead_end(survey),
        };
        if is_there {
            return Some(Path { moves, ..tried });
        }
        if cursor.error.is_some() || moves.len() > tried.moves.len() {
            return None;
        }
        moves.push(plan.play_next(survey, cursor, &mut whims)?);
    }
}

/// A path as lines to type. `None` if typing them does not come to the find, which would be a bug.
pub(super) fn checked(survey: &Survey, find: &Find, path: &Path) -> Result<Option<History>, Error> {
    let mut history = survey.start.history(path.seed);
    let mut shell = history.open(survey.game)?;
    shell.play.swap_probe(Probe::default());
    let mut faults = Vec::new();
    let mut note = |event| {
        if let Event::Error(error) = event {
            faults.push(Find::fault(&error));
        }
    };
    shell.replay(None, &mut note);
    if let Some(opener) = survey.opener {
        let step = Step::Run(survey.program.script(opener).key.to_string());
        shell.replay(Some(&step), &mut note);
        history.steps.push(step);
    }
    for made in &path.moves {
        let line = made.line();
        let is_games = matches!(made, Move::Answer(..) | Move::Act(_));
        let step = if is_games {
            shell.step_for_game(line)
        } else {
            Step::Typed(line)
        };
        shell.replay(Some(&step), &mut note);
        history.steps.push(step);
    }
    let reached = shell.play.swap_probe(Probe::default()).reached;
    let is_there = match find {
        Find::Target((id, pc)) | Find::FailingTarget((id, pc)) => {
            reached.get(id).is_some_and(|reached| reached[*pc as usize])
        }
        Find::Goal => shell
            .play
            .with_expression(survey.goal.unwrap_or_default(), |machine, goal| {
                machine.holds(goal)
            })?,
        Find::Fault(_) => faults.contains(find),
        Find::DeadEnd(_) => !shell.play.is_waiting() && !shell.play.is_over(),
    };
    Ok(is_there.then_some(history))
}
