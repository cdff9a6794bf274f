//! The date, and what the player could do now, in the reader's language.

use serde::Serialize;

use crate::base::{ActionOffer, ExitOffer, Outcome, Text, ThingOffer, Value};
use crate::engine::offer_of;
use crate::interpreter::builtins::clock;
use crate::interpreter::translation::{self, terms};
use crate::interpreter::{About, Machine, phrasebook, prose};
use crate::story::actions::label;
use crate::story::is_eligible;
use crate::things::{self, Offerer};

/// Each of their verbs is tried after every step.
const MOST_THINGS: usize = 40;

#[derive(Serialize)]
pub(crate) struct Moment {
    date: String,
    day: i64,
    time: String,
    place: Option<Surroundings>,
    actions: Vec<ActionOffer>,
    pages: Vec<StatusPage>,
    is_over: bool,
}

impl Moment {
    pub fn offers_anything(&self) -> bool {
        self.place.is_some() || !self.actions.is_empty()
    }
}

#[derive(Serialize)]
struct StatusPage {
    name: String,
    label: String,
}

#[derive(Serialize)]
struct Surroundings {
    name: String,
    exits: Vec<Exit>,
    things: Vec<ThingOffer>,
}

#[derive(Serialize)]
struct Exit {
    #[serde(flatten)]
    offer: ExitOffer,
    /// The name of where it leads.
    to: String,
}

/// A catalogue that fails here says so when the player looks, and must not take the page with it.
pub(crate) fn now(machine: &mut Machine) -> Moment {
    let date = clock::date(machine);
    let season = &machine.program.settings.calendar.seasons[date.season];
    let is_over = machine.world.is_over();
    let may_act = machine.run().frames.is_empty() && !is_over;
    let (season, place) = translation::for_reader(machine, |machine| {
        let season = season_of_year(machine, season, date.year);
        (season, may_act.then(|| surroundings(machine)))
    });
    Moment {
        date: season.unwrap_or_default(),
        day: date.day,
        time: format!("{:02}:{:02}", date.hour, date.minute),
        place: place.and_then(Result::ok).flatten(),
        actions: if may_act {
            actions(machine)
        } else {
            Vec::new()
        },
        pages: pages(machine),
        is_over,
    }
}

pub(crate) fn season_of_year(machine: &mut Machine, season: &Text, year: i64) -> Outcome<String> {
    machine.renew_budget();
    let about = About {
        count: Value::Whole(year),
        ..About::what(terms::translated(machine, season, None))
    };
    phrasebook::phrase(machine, "season_of_year", about)
}

fn actions(machine: &mut Machine) -> Vec<ActionOffer> {
    let mut offers = Vec::new();
    for &action in machine.program.actions() {
        offers.extend(offer_of(machine, action).unwrap_or_default());
    }
    offers
}

fn pages(machine: &mut Machine) -> Vec<StatusPage> {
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
    machine.renew_budget();
    let Some(player) = things::player(machine) else {
        return Ok(None);
    };
    let Some(place) = machine.world.location_of(player) else {
        return Ok(None);
    };
    let mut offerer = Offerer::new(machine, player, true);
    let offered = offerer.exits()?;
    let things = offerer.things(MOST_THINGS)?;
    let mut exits = Vec::new();
    for (name, to) in things::doors::known_exits(machine, place)? {
        let name = terms::translated(machine, &name, None);
        if let Some(offer) = offered.iter().find(|offer| offer.name == *name) {
            exits.push(Exit {
                offer: offer.clone(),
                to: prose::name_of(machine, to)?.to_string(),
            });
        }
    }
    Ok(Some(Surroundings {
        name: prose::name_of(machine, place)?.to_string(),
        exits,
        things,
    }))
}
