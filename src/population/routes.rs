//! Shortest routes between locations.
//!
//! Of several shortest routes a walker takes the one whose exits are written first. So the rest of
//! a route is the route from where the walker stands, and a save need hold only the destination.

use std::sync::Arc;

use crate::base::{Entity, Map, Name};
use crate::things;
use crate::world::World;

/// Past this many steps in all, the routes that are known are forgotten.
const MOST_STEPS: usize = 20_000_000;
const UNREACHED: u32 = u32::MAX;

/// Locations are known here by their rows.
type Route = Arc<[u32]>;

#[derive(Default)]
pub(crate) struct Routes {
    revision: u64,
    exits: Vec<Vec<u32>>,
    entrances: Vec<Vec<u32>>,
    search: Search,
    known: Map<(u32, u32), Option<Route>>,
    steps_known: usize,
    /// By person: the route, and how far along it they are.
    walks: Map<Entity, (Route, usize)>,
}

/// A search back from one destination. It goes no further than it must, and is taken up again for
/// the next walker.
#[derive(Default)]
struct Search {
    distances: Vec<u32>,
    /// In the order found. The first is the destination.
    reached: Vec<u32>,
    expanded: usize,
}

impl Routes {
    /// The location that somebody at `from` goes to next. `None` if there is no route.
    pub fn next(
        &mut self,
        world: &World,
        walker: Entity,
        from: Entity,
        to: Entity,
    ) -> Option<Entity> {
        self.catch_up(world);
        if self.walks.len() as u64 > 2 * world.entity_count() {
            self.walks.retain(|&walker, _| world.is_alive(walker));
        }
        let still_good = self.walks.swap_remove(&walker).and_then(|(route, taken)| {
            let taken = (taken..taken + 2).find(|&taken| route.get(taken) == Some(&from.row))?;
            (route.last() == Some(&to.row)).then_some((route, taken))
        });
        let (route, taken) = still_good.or_else(|| Some((self.route(from.row, to.row)?, 0)))?;
        let row = *route.get(taken + 1)?;
        self.walks.insert(walker, (route, taken));
        Some(Entity { row, ..from })
    }

    /// The locations of the route that `next` last gave a walker, from where they stood.
    pub(super) fn rest_of_walk(&self, walker: Entity, from: Entity) -> Vec<Entity> {
        let walk = self.walks.get(&walker);
        let rows = walk.map_or(&[][..], |(route, taken)| &route[*taken..]);
        rows.iter().map(|&row| Entity { row, ..from }).collect()
    }

    #[cfg(feature = "tools")]
    pub fn exists(&mut self, world: &World, from: Entity, to: Entity) -> bool {
        self.catch_up(world);
        self.route(from.row, to.row).is_some()
    }

    fn catch_up(&mut self, world: &World) {
        let revision = world.revision(Name::LOCATION, &[Name::EXITS]);
        if self.revision == revision {
            return;
        }
        let rows = world
            .of_kind(Name::LOCATION)
            .last()
            .map_or(0, |last| last.row as usize + 1);
        let search = Search {
            distances: vec![UNREACHED; rows],
            ..Search::default()
        };
        *self = Routes {
            revision,
            exits: vec![Vec::new(); rows],
            entrances: vec![Vec::new(); rows],
            search,
            ..Routes::default()
        };
        for place in world.of_kind(Name::LOCATION) {
            for (_, to) in things::exits(world, place).filter(|(_, to)| to.table == place.table) {
                self.exits[place.row as usize].push(to.row);
                self.entrances[to.row as usize].push(place.row);
            }
        }
    }

    fn route(&mut self, from: u32, to: u32) -> Option<Route> {
        if let Some(known) = self.known.get(&(from, to)) {
            return known.clone();
        } else if self.steps_known > MOST_STEPS {
            (self.known, self.steps_known) = Default::default();
        }
        self.search.reach(from, to, &self.entrances);
        let distance = |row: u32| self.search.distances[row as usize];
        let nearer = |&here: &u32| {
            let wanted = distance(here).checked_sub(1)?;
            self.exits[here as usize]
                .iter()
                .copied()
                .find(|&next| distance(next) == wanted)
        };
        let route = (distance(from) != UNREACHED)
            .then(|| std::iter::successors(Some(from), nearer).collect::<Route>());
        self.steps_known += route.as_ref().map_or(1, |route| route.len());
        self.known.insert((from, to), route.clone());
        route
    }
}

impl Search {
    fn reach(&mut self, from: u32, to: u32, entrances: &[Vec<u32>]) {
        if self.reached.first() != Some(&to) {
            for row in self.reached.drain(..) {
                self.distances[row as usize] = UNREACHED;
            }
            self.distances[to as usize] = 0;
            self.expanded = 0;
            self.reached.push(to);
        }
        while let Some(&row) = self
            .reached
            .get(self.expanded)
            .filter(|_| self.distances[from as usize] == UNREACHED)
        {
            self.expanded += 1;
            for &before in &entrances[row as usize] {
                if self.distances[before as usize] == UNREACHED {
                    self.distances[before as usize] = self.distances[row as usize] + 1;
                    self.reached.push(before);
                }
            }
        }
    }
}
