//! What the page of `thorp serve` shows and can do, as data. Every rule is the engine's or the
//! shell's.

mod actions;
mod deck;
mod editing;
mod notation;
mod people;
mod reloading;
mod variables;
mod views;

pub(crate) use actions::Action;
use serde::Serialize;
pub(crate) use views::Query;

use super::lints::{self, Vocabulary};
use super::screen::moment::{self, Moment};
use super::screen::{Story, StoryLine, Words, words};
use super::shell::Shell;
use crate::base::{Diagnostic, Entity, Error, Event, Name};
use crate::engine::{Game, Options, Playthrough};
use crate::interpreter::Machine;
use crate::interpreter::prose;
use crate::things::types;

/// Every playthrough has this many numbers for its questions.
const QUESTION_NUMBERS: u64 = 1 << 24;

pub(crate) struct Workbench {
    pub shell: Shell,
    title: String,
    story: Story,
    /// Why the files as they are now could not take the place of the game in play.
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    vocabulary: Vocabulary,
    version: Version,
    interrupted: Option<reloading::Interrupted>,
    /// How many playthroughs have been opened. With none, the shell has an empty game.
    playthroughs: u64,
    /// Changes whenever the game in play does, and differs from one workbench to the next.
    game_version: u64,
}

/// Changes whenever the page has something new to show.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Version {
    /// Tells this workbench from one that was at the same address before.
    session: u32,
    revision: u64,
}

/// All that is on the page whatever view is open.
#[derive(Serialize)]
pub(crate) struct State<'w> {
    #[serde(flatten)]
    version: Version,
    title: &'w str,
    has_begun: bool,
    lines: Vec<&'w StoryLine>,
    question: Option<&'w Event>,
    question_number: Option<u64>,
    words: Words,
    #[serde(flatten)]
    moment: Moment,
    can_undo: bool,
    errors: usize,
    warnings: usize,
}

impl Workbench {
    /// It has no game until `begin`.
    pub fn new(title: String, session: u32) -> Result<Workbench, Error> {
        let play = Playthrough::open(&Game::load([])?, Options::default())?;
        Ok(Workbench {
            shell: Shell::new(play, true),
            title,
            story: Story::default(),
            errors: Vec::new(),
            warnings: Vec::new(),
            vocabulary: Vocabulary::default(),
            version: Version {
                session,
                revision: 0,
            },
            interrupted: None,
            playthroughs: 0,
            game_version: session.into(),
        })
    }

    pub fn version(&self) -> Version {
        self.version
    }

    pub fn has_begun(&self) -> bool {
        self.playthroughs > 0
    }

    /// Drops the world in play, if there is one.
    pub fn begin(&mut self, mut play: Playthrough) -> Result<(), Error> {
        play.keep_scene_starts();
        play.number_questions_from(self.next_series_of_questions());
        self.interrupted = None;
        self.survey(play.game());
        self.story.clear();
        if let Some(scene) = play.waiting_scene() {
            self.story.join(play.game().program().script(scene));
        }
        self.shell = Shell::new(play, true);
        self.recording(None, |shell, receive| shell.begin(receive))
    }

    /// A page that has not yet seen a playthrough must not be able to answer in it.
    fn next_series_of_questions(&mut self) -> u64 {
        self.playthroughs += 1;
        let series = (u64::from(self.version.session) + self.playthroughs) % QUESTION_NUMBERS;
        series * QUESTION_NUMBERS + 1
    }

    /// Shows why the game's files cannot be played. Whatever is in play stays.
    pub fn show_errors(&mut self, error: &Error) {
        self.version.revision += 1;
        self.errors.clone_from(&error.diagnostics);
    }

    fn survey(&mut self, game: &Game) {
        self.game_version += 1;
        self.errors = Vec::new();
        self.warnings = lints::warnings(game);
        self.vocabulary = Vocabulary::of(game);
    }

    pub fn note(&mut self, text: &str) {
        self.version.revision += 1;
        self.story.note(text, self.shell.play.changes());
    }

    pub fn state(&mut self) -> Result<State<'_>, Error> {
        let has_begun = self.has_begun();
        let play = &mut self.shell.play;
        Ok(State {
            moment: play.inspect(|machine| Ok(moment::now(machine)))?,
            version: self.version,
            title: &self.title,
            has_begun,
            lines: self.story.last_lines(),
            question: self.story.question(),
            question_number: play.question_number(),
            words: words(play),
            can_undo: play.undoable_changes() > 0,
            errors: self.errors.len(),
            warnings: self.warnings.len(),
        })
    }
}

/// An entity's name, or its id if it has none or the name cannot be worded.
fn name_or_id(machine: &mut Machine, entity: Entity) -> String {
    machine.renew_budget();
    let is_named =
        types::is_thing(machine, entity) || machine.world.stored(entity, Name::NAME).is_true();
    let name = is_named
        .then(|| prose::name_of(machine, entity).ok())
        .flatten();
    name.unwrap_or_else(|| machine.world.id(entity)).to_string()
}
