//! Locations that nothing leads to, and timetables that ask for a walk which cannot be made.

use super::Lints;
use super::survey::Holder;
use crate::base::{Entity, Map, Name, Named, Purpose, Set, Value, excerpt, fault};
use crate::population::{self, Community, Destination, Routes, TimetableEntry};
use crate::things;
use crate::tools::timetables;

/// The properties by which an entity has a location without anybody being taken there.
const NO_WAY_IN: [Name; 7] = [
    Name::EXITS,
    Name::AT,
    Name::HOME,
    Name::WORKPLACE,
    Name::SPOTS,
    Name::HOUSE,
    Name::TIMETABLE,
];
/// How many of a community's houses are tried as the home of a job's holders.
const MOST_HOUSES: usize = 20;

/// Where somebody is at work and at home. A new hire may get any of several houses.
#[derive(PartialEq, Eq, Hash)]
struct Life {
    work: Vec<Entity>,
    homes: Vec<Entity>,
}

impl Lints<'_> {
    pub(super) fn entrances(&mut self) {
        let survey = self.survey;
        let world = self.world;
        let locations = || world.of_kind(Name::LOCATION);
        let exits =
            locations().flat_map(|from| things::exits(world, from).map(move |(_, to)| (from, to)));
        let mut entered: Set<Entity> = exits
            .filter(|(from, to)| from != to)
            .map(|(_, to)| to)
            .collect();
        let moves = self.changes_exits()
            || survey.stores.contains_key(&Holder::Property(Name::AT))
            || survey
                .calls
                .iter()
                .any(|call| call.signature.is_for(Purpose::Moves));
        let lists_them = survey.arguments(Named::Kind).any(|(_, kind)| {
            kind.as_text()
                .is_none_or(|kind| kind.folded() == "location")
        });
        // A game with no exits has locations that are not for walking.
        if entered.is_empty() || (moves && lists_them) {
            return;
        }
        entered.extend(self.starting_places());
        let mut held: Vec<Value> = world.set_variables().map(|(_, value)| value).collect();
        for entity in world.entities().filter(|_| moves) {
            held.extend(
                world
                    .own_properties(entity)
                    .filter(|(name, _)| !NO_WAY_IN.contains(name))
                    .map(|(_, value)| value),
            );
        }
        while let Some(value) = held.pop().filter(|_| moves) {
            match &value {
                Value::Entity(entity) => drop(entered.insert(*entity)),
                Value::List(list) => held.extend(list.iter().cloned()),
                other => held.extend(other.fields().map(|(_, field)| field.clone())),
            }
        }
        for id in locations()
            .filter(|place| !entered.contains(place))
            .map(|place| world.id(place))
        {
            let is_named = world
                .names()
                .find_text(&id)
                .is_some_and(|name| survey.reads.contains_key(&Holder::Variable(name)));
            if let Some(span) = (!(moves && is_named))
                .then(|| self.game.places().entity(&id))
                .flatten()
            {
                let id = excerpt(&id);
                self.warn(
                    "no-entrance",
                    fault!(
                        span =>
                        "nothing leads to the location `{id}`";
                        "an exit leads only one way; give another location one to \"@{id}\""
                    ),
                );
            }
        }
    }

    /// The player's location. With no player yet, play may begin at the first, or wherever anybody
    /// is.
    fn starting_places(&self) -> Vec<Entity> {
        let world = self.world;
        match world
            .slot(Name::PLAYER)
            .as_entity()
            .and_then(|player| world.location_of(player))
        {
            Some(start)
                if !self
                    .survey
                    .stores
                    .contains_key(&Holder::Variable(Name::PLAYER)) =>
            {
                vec![start]
            }
            _ => world
                .of_kind(Name::PERSON)
                .filter_map(|person| world.location_of(person))
                .chain(world.of_kind(Name::LOCATION).take(1))
                .collect(),
        }
    }

    fn changes_exits(&self) -> bool {
        let exits = Holder::Property(Name::EXITS);
        self.survey.stores.contains_key(&exits)
            || self
                .survey
                .reads
                .get(&exits)
                .is_some_and(|span| !self.game.is_base(span.file))
    }

    pub(super) fn routes(&mut self) {
        let world = self.world;
        let mut routes = Routes::default();
        let mut dwellings = Map::default();
        let people = world.of_kind(Name::PERSON);
        let own = people.filter(|&person| population::owner_for(world, person) == Some(person));
        for job in world
            .of_kind(Name::JOB)
            .chain(own)
            .filter(|_| !self.changes_exits())
            .collect::<Vec<_>>()
        {
            let entries = population::entries(world, job);
            let mut reported = Set::default();
            for life in self.lives(job, &mut dwellings) {
                let stops: Vec<(&TimetableEntry, Vec<Entity>)> = entries
                    .iter()
                    .map(|entry| (entry, life.places(entry.to)))
                    .filter(|(_, places)| !places.is_empty())
                    .collect();
                for ((_, starts), (entry, goals)) in stops.iter().zip(stops.iter().cycle().skip(1))
                {
                    let mut walks = goals
                        .iter()
                        .flat_map(|&to| starts.iter().map(move |&from| (from, to)));
                    if !walks.any(|(from, to)| routes.exists(world, from, to))
                        && reported.insert(entry.moment)
                    {
                        self.no_route(job, entry, [starts[0], goals[0]]);
                    }
                }
            }
        }
    }

    fn no_route(&mut self, job: Entity, entry: &TimetableEntry, ends: [Entity; 2]) {
        let [job_id, from, to] =
            [job, ends[0], ends[1]].map(|entity| excerpt(&self.world.id(entity)).into_owned());
        let walkers = match self.world.kind(job) {
            Name::JOB => format!("holders of the job `{job_id}`"),
            _ => format!("`{job_id}`"),
        };
        let stranded = fault!(
            "there is no route from `{from}` to `{to}`, so {walkers} cannot follow this entry";
            "add the missing exit; an exit leads only one way"
        );
        self.warn(
            "no-route",
            timetables::written_at(self.game, self.world, job, entry)
                .into_iter()
                .fold(stranded, |fault, span| fault.at(span)),
        );
    }

    /// Those of a job's holders, and of whoever may be hired for an empty seat.
    fn lives(&self, job: Entity, dwellings: &mut Map<Entity, Vec<Entity>>) -> Set<Life> {
        let world = self.world;
        let homes = match (world.link(job, Name::HOUSE), world.link(job, Name::AREA)) {
            (Some(house), _) => vec![house],
            (None, Some(area)) => {
                let houses = dwellings
                    .entry(area)
                    .or_insert_with(|| Community::of(world, area).dwellings(world));
                houses.iter().take(MOST_HOUSES).copied().collect()
            }
            (None, None) => Vec::new(),
        };
        let own = |holder| {
            let [work, home] =
                [Destination::Work, Destination::Home].map(|to| to.of(world, holder));
            Life {
                work: Vec::from_iter(work),
                homes: home.map_or_else(|| homes.clone(), |home| vec![home]),
            }
        };
        if world.kind(job) == Name::PERSON {
            return Set::from_iter([own(job)]);
        }
        let mut spots: Vec<Option<Entity>> = world
            .stored(job, Name::SPOTS)
            .items()
            .iter()
            .map(Value::as_entity)
            .collect();
        if spots.is_empty() {
            spots.push(world.link(job, Name::WORKPLACE));
        }
        spots.retain(|_| population::holders(world, job).count() < population::seats(world, job));
        let hires = spots.into_iter().map(|spot| Life {
            work: Vec::from_iter(spot),
            homes: homes.clone(),
        });
        population::holders(world, job)
            .filter(|&holder| population::owner_for(world, holder) == Some(job))
            .map(own)
            .chain(hires)
            .collect()
    }
}

impl Life {
    fn places(&self, to: Destination) -> Vec<Entity> {
        match to {
            Destination::Work => self.work.clone(),
            Destination::Home => self.homes.clone(),
            Destination::Place(place) => vec![place],
        }
    }
}
