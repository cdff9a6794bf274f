//! Gives people homes, and households their families.

use super::areas::{self, Community};
use super::births::style_in;
use super::census::residents;
use super::names::Namer;
use crate::base::{Entity, Name, Outcome, Set, Value, counted, fault};
use crate::interpreter::Machine;
use crate::interpreter::builtins::entities;
use crate::interpreter::prose;
use crate::things::types;
use crate::world::World;

impl Community {
    /// Its houses, but for those that lodge the holders of a job.
    pub fn dwellings(&self, world: &World) -> Vec<Entity> {
        let lodgings: Set<_> = self
            .members(world, Name::JOB)
            .into_iter()
            .filter_map(|job| world.link(job, Name::HOUSE))
            .collect();
        let mut houses = self.members(world, Name::LOCATION);
        houses.retain(|house| {
            world.stored(*house, Name::HOUSE).is_true() && !lodgings.contains(house)
        });
        houses
    }

    /// The job holders and residents who have no home.
    pub fn homeless(&self, machine: &Machine) -> Vec<Entity> {
        let world = &*machine.world;
        let is_resident = |person| match world.stored(person, Name::RESIDENT) {
            Value::Nothing => types::type_of(machine, person)
                .is_some_and(|known| known.constant(Name::RESIDENT).is_true()),
            own => own.is_true(),
        };
        let mut people = self.census(world);
        people.retain(|&person| {
            world.link(person, Name::HOME).is_none()
                && (world.link(person, Name::JOB).is_some() || is_resident(person))
        });
        people
    }
}

pub(super) fn house_everybody(machine: &mut Machine, community: &Community) -> Outcome {
    let people = community.census(&machine.world);
    machine.visit(people.len())?;
    for person in people {
        let lodging = machine
            .world
            .link(person, Name::JOB)
            .and_then(|job| machine.world.link(job, Name::HOUSE));
        if lodging.is_some() && lodging != machine.world.link(person, Name::HOME) {
            machine.store_property(person, Name::HOME, lodging.into())?;
        }
    }
    let homeless = community.homeless(machine);
    let dwellings = community.dwellings(&machine.world);
    let mut free = dwellings
        .iter()
        .filter(|&&house| residents(&machine.world, house).next().is_none())
        .collect::<Vec<_>>()
        .into_iter();
    let mut left_over = Vec::new();
    for household in paired(&machine.world, homeless).chunks(2) {
        match free.next() {
            Some(&house) => {
                for &person in household {
                    machine.store_property(person, Name::HOME, house.into())?;
                }
            }
            None => left_over.extend(household),
        }
    }
    // With no house free, they move in with those who live alone.
    let half_empty: Vec<_> = dwellings
        .into_iter()
        .filter(|&house| residents(&machine.world, house).count() == 1)
        .collect();
    for (&person, &house) in left_over.iter().zip(&half_empty) {
        machine.store_property(person, Name::HOME, house.into())?;
    }
    report_shortage(
        machine,
        community.root,
        left_over.len().saturating_sub(half_empty.len()),
    );
    found_families(machine, community)
}

/// The same people, in an order in which a man and a woman stand together for as long as there are
/// both.
fn paired(world: &World, people: Vec<Entity>) -> Vec<Entity> {
    let is_woman = |person: &Entity| {
        world
            .stored(*person, Name::GENDER)
            .as_text()
            .is_some_and(|gender| gender.folded() == "female")
    };
    let (women, others): (Vec<_>, Vec<_>) = people.into_iter().partition(is_woman);
    let pairs = women.len().min(others.len());
    let couples = women
        .iter()
        .zip(&others)
        .flat_map(|(woman, other)| [woman, other]);
    couples
        .chain(&women[pairs..])
        .chain(&others[pairs..])
        .copied()
        .collect()
}

fn report_shortage(machine: &mut Machine, root: Entity, homeless: usize) {
    let reported = &mut super::state::of(machine).shortages;
    if homeless == 0 {
        reported.swap_remove(&root);
    } else if reported.insert(root) {
        let shortage = fault!(
            "`{}` has a shortage of houses: {homeless} {} no home",
            machine.world.id(root),
            if homeless == 1 { "person has" } else { "people have" };
            "mark {} with `house = true`, or give their job a `house`, and staff the area again",
            counted(homeless.div_ceil(2), "more location")
        );
        machine.warn("house-shortage", shortage);
    }
}

/// In the areas whose map is final, gives each household a family and makes a pair each other's
/// spouse.
pub(super) fn found_families(machine: &mut Machine, community: &Community) -> Outcome {
    let mut houses = community.dwellings(&machine.world);
    machine.visit(houses.len())?;
    let world = &*machine.world;
    houses.retain(|&house| {
        areas::inherited(world, areas::area_of(world, house), Name::MAP_FINAL).is_true()
    });
    let families = houses
        .iter()
        .flat_map(|&house| residents(world, house))
        .filter_map(|person| world.link(person, Name::FAMILY));
    let mut namer = Namer::avoiding(world, families);
    for house in houses {
        let members: Vec<Entity> = residents(&machine.world, house).collect();
        let mut family = members
            .iter()
            .find_map(|&member| machine.world.link(member, Name::FAMILY));
        for &member in &members {
            if family.is_none() {
                let style = style_in(machine, areas::area_of(&machine.world, house));
                let surname = style.and_then(|style| namer.surname(machine, style));
                let surname = surname.map_or_else(|| prose::name_of(machine, member), Ok)?;
                family = Some(entities::create(
                    machine,
                    Name::FAMILY,
                    &[(Name::NAME, surname.into())],
                )?);
            }
            if machine.world.link(member, Name::FAMILY).is_none() {
                machine.store_property(member, Name::FAMILY, family.into())?;
            }
        }
        let is_free = |person| {
            machine
                .world
                .link(person, Name::SPOUSE)
                .is_none_or(|spouse| machine.world.is_dead(spouse))
        };
        if let [one, other] = members[..]
            && is_free(one)
            && is_free(other)
        {
            machine.store_property(one, Name::SPOUSE, other.into())?;
            machine.store_property(other, Name::SPOUSE, one.into())?;
        }
    }
    Ok(())
}
