//! `thorp reach`: finds a way to play that comes to something, or proves that there is none.
//!
//! Three things look. `bounds` reads the code, and rules out what nothing leads to. `exhaustion`
//! visits every state with rigged dice, which proves the rest if there are few enough. `exploration`
//! plays with real dice, and steers by the guards. The last two work side by side, in rounds of
//! counted work, so that the result depends on neither the clock nor the number of cores.

mod archive;
mod bounds;
mod clock;
mod counters;
mod cursor;
mod exhaustion;
mod exploration;
mod gauge;
mod genes;
mod key;
mod moves;
mod relevance;
mod search;
mod shortening;
mod steering;
mod verdict;
mod watcher;
mod whims;

use std::sync::Arc;

pub(crate) use moves::{Move, Path};
pub(crate) use search::Search;
pub(crate) use verdict::{Goal, Verdict, reach, why_ruled_out};

use super::links::{self, Spot};
use super::opener::opener;
use super::shell::history::History;
use super::test::FaultKey;
use crate::base::{Diagnostic, Error, Map, Name, Purpose, ScriptId, Set};
use crate::compile::{Node, Origin, Program, Script};
use crate::engine::Game;
use clock::Pace;
use cursor::Cursor;
use relevance::{Holder, Relevance};
use steering::Steering;

/// The world in which a search begins.
#[derive(Clone, Default)]
pub(crate) struct Start {
    pub save: Option<String>,
    /// The first to try. A save may keep its own dice instead.
    pub seed: Option<u64>,
}

/// What a way to play can come to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Find {
    Target(Spot),
    /// The same, in a move in which a script fails.
    FailingTarget(Spot),
    /// The expression is true.
    Goal,
    Fault(FaultKey),
    /// With the last scene that was played.
    DeadEnd(Option<ScriptId>),
}

/// What is sought.
#[derive(Default)]
pub(crate) struct Quest<'q> {
    pub targets: Set<Spot>,
    pub goal: Option<&'q str>,
    /// Whether errors and dead ends are sought too.
    pub seeks_faults: bool,
}

/// All that is known of a game and a quest before any search.
pub(crate) struct Survey<'g> {
    game: &'g Game,
    program: &'g Program,
    start: Start,
    /// Those that `bounds` has not ruled out.
    targets: Set<Spot>,
    goal: Option<&'g str>,
    seeks_faults: bool,
    seeks_dead_ends: bool,
    /// Whether reading the status pages could come to a target.
    seeks_status: bool,
    /// The script that begins a game which nothing else does.
    opener: Option<ScriptId>,
    /// The scripts that a host may play of its own accord.
    entries: Vec<ScriptId>,
    /// Why visiting every state would prove nothing.
    doubt: Option<&'static str>,
    relevance: Relevance,
    /// The variables that matter.
    variables: Vec<Name>,
    /// For those that only count up, the value from which no guard can tell one from the next.
    ceilings: Map<Name, i64>,
    pace: Pace,
    steering: Arc<Steering>,
    /// The texts that the game compares things with.
    words: Vec<String>,
    /// Whether there are locations to walk in.
    is_placed: bool,
    has_deck: bool,
    has_draws: bool,
}

impl Start {
    fn history(&self, seed: Option<u64>) -> History {
        History {
            save: self.save.clone(),
            seed: seed.or(self.seed),
            ..History::default()
        }
    }
}

impl Find {
    fn fault(error: &Diagnostic) -> Find {
        Find::Fault(FaultKey::of(error))
    }
}

impl<'g> Survey<'g> {
    pub fn new(game: &'g Game, start: Start, quest: Quest<'g>) -> Result<Survey<'g>, Error> {
        let program = game.program();
        let cursor = Cursor::new(game, &start, quest.goal)?;
        let opener = opener(game).filter(|_| !cursor.stage.play.was_saved().0);
        let entries = entries(game, opener);
        let mut targets = quest.targets;
        let is_placed = cursor
            .stage
            .world()
            .of_kind(Name::LOCATION)
            .next()
            .is_some();
        let bounds = bounds_in(program, &cursor, &entries);
        if let Some(bounds) = &bounds {
            targets.retain(|&spot| bounds.is_possible(spot));
        }

        let can_intervene = !program.actions().is_empty() || quest.goal.is_some() || is_placed;
        let has_own_time = cursor.has_own_time() || cursor.stage.world().next_in_queue().is_some();
        let world = cursor.stage.world();
        let relevance = Relevance::of(
            program,
            world,
            bounds.as_ref(),
            &targets,
            cursor.goal.as_ref(),
        );
        let can_intervene = can_intervene || relevance.has_systems;
        let has_own_time = has_own_time || (relevance.has_systems && has_timers(program));
        let doubt = match entries.iter().any(|&entry| Some(entry) != opener) {
            true => Some("a host may play scripts of its own accord"),
            false => relevance
                .has_varied_wording
                .then_some("it depends on wording that varies"),
        };
        let mut has_draws = false;
        program.for_each_expr(&mut |expr| {
            if let Node::Builtin(id, _) = expr.node {
                has_draws |= program.symbols.signature(id).is_for(Purpose::Draws);
            }
        });
        Ok(Survey {
            game,
            program,
            start,
            goal: quest.goal,
            seeks_faults: quest.seeks_faults,
            seeks_dead_ends: quest.seeks_faults && !program.endings().is_empty() && doubt.is_none(),
            seeks_status: leads_from_status(program, &targets),
            opener,
            entries,
            doubt,
            variables: Vec::from_iter(
                world
                    .names()
                    .all()
                    .filter(|&name| relevance.has(Holder::Variable(name))),
            ),
            ceilings: counters::ceilings(program, &relevance, cursor.goal.as_ref()),
            pace: Pace::of(program, &relevance.clock, can_intervene, has_own_time),
            steering: Steering::of(program, &targets, cursor.goal.as_ref()).into(),
            words: compared_words(program),
            has_deck: program.scripts.iter().any(Script::is_card),
            is_placed,
            has_draws,
            targets,
            relevance,
        })
    }

    fn cursor(&self) -> Result<Cursor, Error> {
        Cursor::new(self.game, &self.start, self.goal)
    }

    /// Whether having played, or resting, can keep a script out of a draw.
    fn may_be_drawn(&self, script: &Script) -> bool {
        script.is_card() || (self.has_draws && script.kind.can_be_drawn())
    }

    fn is_satisfied(&self, found: &Map<Find, Path>) -> bool {
        let is_found = |&spot: &Spot| found.contains_key(&Find::Target(spot));
        !self.seeks_faults
            && self.targets.iter().all(is_found)
            && (self.goal.is_none() || found.contains_key(&Find::Goal))
    }
}

/// `None` for a save, whose run and queue may hold anything.
fn bounds_in<'c>(
    program: &'c Program,
    cursor: &'c Cursor,
    entries: &[ScriptId],
) -> Option<bounds::Bounds<'c>> {
    let world = cursor.stage.world();
    let is_new = !cursor.stage.play.was_saved().0 && world.next_in_queue().is_none();
    is_new.then(|| bounds::Bounds::of(program, world, entries))
}

fn entries(game: &Game, opener: Option<ScriptId>) -> Vec<ScriptId> {
    let program = game.program();
    let mut files = Set::default();
    let is_entry = |id: &ScriptId| {
        let script = program.script(*id);
        let is_first = script.origin != Origin::Action
            && script.can_open_game()
            && files.insert(script.span.file);
        Some(*id) == opener
            || (opener.is_some() && is_first)
            || game.allows(script.header(), "unreachable")
    };
    program.script_ids().filter(is_entry).collect()
}

/// Whether the game's own catalogue could set a timer going. The base one has none that run a script.
fn has_timers(program: &Program) -> bool {
    let is_own =
        |script: &Script| !crate::engine::is_base_path(program.sources.path(script.span.file));
    program
        .scripts
        .iter()
        .any(|script| script.origin == Origin::Action && is_own(script))
}

fn leads_from_status(program: &Program, targets: &Set<Spot>) -> bool {
    let mut scripts: Set<ScriptId> = program.status_pages().iter().copied().collect();
    let links = links::links(program);
    let mut next = 0;
    while let Some(&script) = scripts.get_index(next) {
        next += 1;
        scripts.extend(
            links
                .iter()
                .filter(|link| link.from.0 == script)
                .map(|link| link.to),
        );
    }
    targets.iter().any(|(id, _)| scripts.contains(id))
}

fn compared_words(program: &Program) -> Vec<String> {
    let mut words = Set::default();
    program.for_each_expr(&mut |expr| {
        if matches!(expr.node, Node::Compare(..))
            && !crate::engine::is_base_path(program.sources.path(expr.span.file))
        {
            let texts = program
                .parts_of(expr)
                .into_iter()
                .filter_map(|part| part.as_text());
            words.extend(
                texts
                    .filter(|text| !text.contains(char::is_control))
                    .map(|text| text.trim().to_owned()),
            );
        }
    });
    words.into_iter().collect()
}
