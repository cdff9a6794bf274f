//! The warnings that take a look at the whole game. Loading does not pay for them.
//!
//! A false alarm is worse than a miss, so whatever might be reached, set or read in a way that
//! cannot be followed counts as if it were.

mod assets;
mod contests;
mod cues;
mod descriptions;
mod dictionary;
mod hiding;
mod indentation;
mod menus;
mod money;
mod names;
mod places;
mod pronouns;
mod reach;
mod roles;
mod selectors;
mod settings;
mod sorts;
mod speakers;
mod survey;
mod symbols;
mod tags;
mod unseen;
mod vocabulary;
mod wording;
mod world_survey;

use crate::base::{Diagnostic, Error, Fault, Faults, Name, Set, Span};
use crate::compile::Program;
use crate::engine::{Game, Trees};
use crate::world::World;
use survey::GameFacts;
pub(crate) use vocabulary::Vocabulary;

/// All that is probably a mistake in a game, with what loading it found, in the order of the files.
pub(crate) fn warnings(game: &Game) -> Vec<Diagnostic> {
    warnings_with(game, &Trees::of_scripts(game))
}

/// The same, for whoever has kept the trees that the game was loaded from.
pub(crate) fn warnings_with(game: &Game, trees: &Trees) -> Vec<Diagnostic> {
    let survey = &GameFacts::of(game);
    let mut lints = Lints {
        game,
        program: game.program(),
        world: game.starting_world(),
        survey,
        faults: Faults::default(),
        unquoted: Set::default(),
    };
    for parsed in trees.scripts.values() {
        lints.indentation(&parsed.tree);
        lints.calls_as_pictures(&parsed.tree);
    }
    lints.unquoted_cues();
    lints.missing_assets();
    lints.hidden_builtins();
    lints.variables();
    lints.properties();
    lints.scratch_variables();
    lints.arguments();
    lints.comparisons();
    lints.seasons_of_conditions();
    lints.reach();
    lints.tags();
    lints.endless_menus();
    lints.money();
    lints.contests();
    lints.uncarried_roles();
    lints.code_in_prose();
    lints.placeholders_in_the_world();
    lints.selectors();
    lints.pronouns();
    lints.speakers();
    lints.advice_without_advisors();
    lints.long_rests();
    lints.entrances();
    lints.routes();
    lints.settings();
    let mut all = lints
        .faults
        .finish(&game.program().sources)
        .unwrap_or_else(|error| error.diagnostics);
    all.extend_from_slice(game.warnings());
    for code in game.languages() {
        all.extend(
            game.language(&code)
                .map_or_else(|error| error.diagnostics, |(_, warnings)| warnings),
        );
    }
    let more = all
        .extract_if(.., |warning| stands_for_more(warning))
        .last();
    all.sort_by_cached_key(|warning| {
        warning
            .place
            .as_ref()
            .map(|place| (place.file.clone(), place.line, place.column))
    });
    all.extend(more);
    all
}

/// A translation that cannot be read is found among the warnings, but is an error.
pub(crate) fn warnings_or_errors(mut found: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Error> {
    if found.iter().all(|warning| warning.is_warning) {
        return Ok(found);
    }
    found.retain(|warning| !warning.is_warning);
    Err(Error::new(found))
}

/// Whether this only says that warnings have been left out. It comes last.
pub(crate) fn stands_for_more(warning: &Diagnostic) -> bool {
    warning.code.as_deref() == Some(Faults::MORE_WARNINGS)
}

struct Lints<'g> {
    game: &'g Game,
    program: &'g Program,
    /// The starting world. Its names are the program's and some more.
    world: &'g World,
    survey: &'g GameFacts<'g>,
    faults: Faults,
    /// The names that `missing-quotes` has explained, and that `never-set` leaves alone.
    unquoted: Set<Span>,
}

impl Lints<'_> {
    fn warn(&mut self, code: &'static str, fault: Fault) {
        if !fault
            .span()
            .is_some_and(|span| self.is_silenced(span, code))
        {
            self.faults.push(fault.warning(code));
        }
    }

    /// Whether the starting world gives the subject this property.
    fn subject_has(&self, property: Name) -> bool {
        let subject = self
            .world
            .variable(self.program.symbols.subject)
            .as_entity();
        subject.is_some_and(|subject| !self.world.stored(subject, property).is_nothing())
    }

    /// The base catalogue reads much that a game may never set.
    fn is_silenced(&self, span: Span, code: &str) -> bool {
        let is_explained = code == "never-set" && self.unquoted.contains(&span);
        is_explained || self.game.is_base(span.file) || self.game.allows(span, code)
    }
}
