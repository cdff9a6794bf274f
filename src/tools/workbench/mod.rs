//! What the page of `thorp serve` shows and can do, as data. Every rule is the engine's or the
//! shell's.

mod actions;
mod deck;
mod people;
mod story;
mod variables;
mod views;

pub(crate) use actions::Action;
use serde::Serialize;
use story::Story;
pub(crate) use views::Query;

use super::lints;
use super::shell::Shell;
use crate::base::{ActionOffer, Diagnostic, Entity, Error, Name, Outcome, Set};
use crate::engine::{Command, Game, Playthrough, offer_of};
use crate::interpreter::Machine;
use crate::interpreter::builtins::clock;
use crate::interpreter::prose;
use crate::story::actions::label;
use crate::story::is_eligible;
use crate::things;
use crate::things::types;

pub(crate) struct Workbench {
    pub shell: Shell,
    title: String,
    story: Story,
    /// Why the files as they are now could not take the place of the game in play.
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    revision: u64,
}

/// All that is on the page whatever view is open.
#[derive(Serialize)]
pub(crate) struct State<'w> {
    revision: u64,
    title: &'w str,
    #[serde(flatten)]
    story: &'w Story,
    #[serde(flatten)]
    moment: Moment,
    can_undo: bool,
    errors: usize,
    warnings: usize,
}

#[derive(Serialize)]
struct Moment {
    year: i64,
    season: String,
    day: i64,
    time: String,
    place: Option<Surroundings>,
    actions: Vec<ActionOffer>,
    pages: Vec<StatusPage>,
    is_over: bool,
}

#[derive(Serialize)]
struct StatusPage {
    name: String,
    label: String,
}

/// Where the player is, and lines that could be typed there.
#[derive(Serialize)]
struct Surroundings {
    name: String,
    exits: Vec<Exit>,
    deeds: Vec<String>,
}

#[derive(Serialize)]
struct Exit {
    name: String,
    to: String,
}

impl Workbench {
    pub fn new(title: String, play: Playthrough) -> Result<Workbench, Error> {
        let warnings = lints::warnings(play.game());
        let shell = Shell::new(play, true);
        let mut bench = Workbench {
            shell,
            title,
            story: Story::default(),
            errors: Vec::new(),
            warnings,
            revision: 0,
        };
        bench.recording(None, |shell, receive| shell.begin(receive))?;
        Ok(bench)
    }

    /// Goes up whenever the page has something new to show.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn restart(&mut self, play: Playthrough) -> Result<(), Error> {
        self.errors = Vec::new();
        self.warnings = lints::warnings(play.game());
        self.shell = Shell::new(play, true);
        self.story.clear();
        self.recording(None, |shell, receive| shell.begin(receive))
    }

    /// Goes on in a new version of the game. If that cannot be done, the old one stays in play.
    pub fn reload(&mut self, game: Result<Game, Error>) -> Result<(), Error> {
        self.revision += 1;
        let reopened = game.and_then(|game| self.shell.play.reopened(&game));
        self.shell.play =
            reopened.inspect_err(|refusal| self.errors.clone_from(&refusal.diagnostics))?;
        (self.errors, self.warnings) = (Vec::new(), lints::warnings(self.shell.play.game()));
        if let Some(builder) = &mut self.shell.builder {
            builder.outlive_undo();
        }
        self.story.outlive_undo();
        self.note("Reloaded");
        self.recording(None, |shell, receive| {
            shell.play.stream(Command::Resume, receive)
        })
    }

    pub fn note(&mut self, text: &str) {
        self.revision += 1;
        self.story.note(text, self.shell.play.changes());
    }

    pub fn state(&mut self) -> Result<State<'_>, Error> {
        Ok(State {
            moment: self.shell.play.inspect(|machine| Ok(moment(machine)))?,
            revision: self.revision,
            title: &self.title,
            story: &self.story,
            can_undo: self.shell.play.changes() > 0,
            errors: self.errors.len(),
            warnings: self.warnings.len(),
        })
    }
}

fn moment(machine: &mut Machine) -> Moment {
    let date = clock::date(machine);
    Moment {
        year: date.year,
        season: machine.program.settings.calendar.seasons[date.season].to_string(),
        day: date.day,
        time: format!("{:02}:{:02}", date.hour, date.minute),
        // A catalogue that fails here says so when the player looks, and must not take the page
        // with it.
        place: surroundings(machine).unwrap_or_default(),
        actions: shown_actions(machine),
        pages: shown_pages(machine),
        is_over: machine.world.is_over(),
    }
}

fn shown_actions(machine: &mut Machine) -> Vec<ActionOffer> {
    let mut offers = Vec::new();
    for &action in machine.program.actions() {
        offers.extend(offer_of(machine, action).unwrap_or_default());
    }
    offers
}

fn shown_pages(machine: &mut Machine) -> Vec<StatusPage> {
    let mut pages = Vec::new();
    for &page in machine.program.status_pages() {
        machine.renew_budget();
        if is_eligible(machine, page, &[]).unwrap_or_default()
            && let Ok(label) = label(machine, page)
        {
            pages.push(StatusPage {
                name: machine.program.script(page).name().to_owned(),
                label: label.for_reader,
            });
        }
    }
    pages
}

fn surroundings(machine: &mut Machine) -> Outcome<Option<Surroundings>> {
    const MOST_DEEDS: usize = 200;
    machine.renew_budget();
    let Some(player) = crate::things::player(machine) else {
        return Ok(None);
    };
    let Some(place) = machine.world.location_of(player) else {
        return Ok(None);
    };
    let ways: Vec<_> = things::doors::known_exits(machine, place)?
        .into_iter()
        .map(|(name, to)| (name.to_string(), to))
        .collect();
    let exits = ways.into_iter().map(|(name, to)| {
        Ok(Exit {
            name,
            to: prose::name_of(machine, to)?.to_string(),
        })
    });
    let exits = exits.collect::<Outcome<_>>()?;
    let [_, deeds] = things::sample_lines(machine, player, false)?;
    let deeds = deeds
        .into_iter()
        .collect::<Set<_>>()
        .into_iter()
        .take(MOST_DEEDS)
        .collect();
    Ok(Some(Surroundings {
        name: prose::name_of(machine, place)?.to_string(),
        exits,
        deeds,
    }))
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
