//! Who owns which zones. A zone's `owner` and its clan's `zones` are kept in step.

use crate::base::{Entity, List, Name, Outcome, Set, Value};
use crate::interpreter::{Bookkeeper, Follower, Machine, Opening};
use crate::world::{Atlas, Stream, World};

impl Atlas {
    pub(super) fn position(&self, zone: Entity) -> Option<usize> {
        self.zones.binary_search(&zone).ok()
    }
}

/// The zones that share an edge with one, in order of creation.
pub(super) fn neighbors(world: &World, zone: Entity) -> impl Iterator<Item = Entity> {
    let place = world
        .atlas()
        .and_then(|atlas| Some((atlas, atlas.position(zone)?)));
    let all = place.into_iter().flat_map(|(atlas, zone)| {
        atlas.shapes.neighbors[zone]
            .iter()
            .map(|&other| atlas.zones[usize::from(other)])
    });
    all.filter(|&other| world.is_alive(other))
}

/// Gives a clan so many free zones that adjoin, or none. Returns whether it could.
pub(super) fn settle(
    machine: &mut Machine,
    clan: Entity,
    offered: &[Entity],
    count: usize,
) -> Outcome<bool> {
    machine.visit(offered.len())?;
    let world = &mut machine.world;
    let is = |zone, flag| world.stored(zone, flag).is_true();
    let takes_spare = offered
        .iter()
        .all(|&zone| is(zone, Name::SPARE) || is(zone, Name::WILD));
    let is_free = |&zone: &Entity| {
        !is(zone, Name::WILD)
            && (takes_spare || !is(zone, Name::SPARE))
            && world.link(zone, Name::OWNER).is_none()
    };
    let free: Set<Entity> = offered.iter().copied().filter(is_free).collect();
    let starts: Vec<Entity> = stretches(world, &free)
        .into_iter()
        .filter(|stretch| stretch.len() >= count)
        .flatten()
        .collect();
    if count == 0 || starts.is_empty() {
        return Ok(count == 0);
    }
    let first = starts[world.dice().below(Stream::Scripts, starts.len() as u64) as usize];
    // A zone is listed once for each chosen one that it touches, which keeps a clan's land compact.
    let mut chosen = Set::default();
    let mut frontier = vec![first];
    while chosen.len() < count && !frontier.is_empty() {
        let zone = frontier
            .swap_remove(world.dice().below(Stream::Scripts, frontier.len() as u64) as usize);
        if chosen.insert(zone) {
            frontier.extend(
                neighbors(world, zone)
                    .filter(|other| free.contains(other) && !chosen.contains(other)),
            );
        }
    }
    chosen
        .into_iter()
        .try_for_each(|zone| machine.store_property(zone, Name::OWNER, clan.into()))
        .map(|()| true)
}

/// Each group of the zones that hangs together.
fn stretches(world: &World, zones: &Set<Entity>) -> Vec<Vec<Entity>> {
    let mut seen = Set::default();
    let mut all = Vec::new();
    for &start in zones {
        let first = seen.len();
        let mut next = seen.len();
        seen.insert(start);
        while let Some(&zone) = seen.get_index(next) {
            seen.extend(neighbors(world, zone).filter(|other| zones.contains(other)));
            next += 1;
        }
        all.push(seen[first..].iter().copied().collect());
    }
    all
}

pub(crate) const FOLLOWER: Follower = Follower {
    kinds: &[Name::ZONE],
    properties: |_| Vec::new(),
    stored,
};

/// Called after each store to a zone.
fn stored(machine: &mut Machine, zone: Entity, name: Name, old: &Value) -> Outcome {
    let old = old.as_entity();
    let new = machine.world.link(zone, Name::OWNER);
    if name != Name::OWNER || machine.world.kind(zone) != Name::ZONE || old == new {
        return Ok(());
    }
    for clan in old.into_iter().chain(new) {
        let zones = with_zone(&machine.world, clan, zone, Some(clan) == new);
        machine.visit(zones.len())?;
        machine.store_property(clan, Name::ZONES, zones.into())?;
    }
    Ok(())
}

/// A hand-written world may give either side alone.
pub(crate) fn match_owners(opening: &mut Opening) -> Outcome {
    let world = opening.world();
    let has_zones = |&clan: &Entity| world.stored(clan, Name::ZONES).is_true();
    for clan in world.entities().filter(has_zones).collect::<Vec<_>>() {
        let zones = opening.world().own(clan, Name::ZONES);
        for zone in zones.items().iter().filter_map(Value::as_entity) {
            let world = opening.world();
            if world.kind(zone) == Name::ZONE && world.link(zone, Name::OWNER).is_none() {
                opening.keep(zone, Name::OWNER, clan.into())?;
            }
        }
    }
    let world = opening.world();
    let owners = world
        .of_kind(Name::ZONE)
        .filter_map(|zone| world.link(zone, Name::OWNER));
    for clan in owners.collect::<Set<Entity>>() {
        let listed = opening.world().own(clan, Name::ZONES);
        let owned = opening
            .world()
            .linked(Name::ZONE, Name::OWNER, clan)
            .map(Value::Entity);
        let zones: List = listed.items().iter().cloned().chain(owned).collect();
        opening.keep(clan, Name::ZONES, zones.into())?;
    }
    Ok(())
}

fn with_zone(world: &World, clan: Entity, zone: Entity, is_theirs: bool) -> List {
    let zones = world.own(clan, Name::ZONES);
    let kept = zones
        .items()
        .iter()
        .filter(|other| is_theirs || other.as_entity() != Some(zone));
    kept.cloned()
        .chain(is_theirs.then_some(zone.into()))
        .collect()
}
