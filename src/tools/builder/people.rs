//! The builder's tables of jobs, people and houses.

use super::arguments;
use super::jobs::community;
use crate::base::{Entity, Name, Outcome, Value, counted};
use crate::interpreter::Machine;
use crate::interpreter::prose;
use crate::interpreter::values;
use crate::population;
use crate::tools::table::table;
use crate::tools::timetables::{condition, destination};

pub(super) fn vacancies(machine: &mut Machine, typed: &str) -> Outcome<String> {
    if !typed.is_empty() {
        return job(machine, arguments::entity(machine, Name::JOB, typed)?);
    }
    let jobs = community(machine, "")?.members(&machine.world, Name::JOB);
    let row = |&job: &Entity| {
        let [workplace, house] =
            [Name::WORKPLACE, Name::HOUSE].map(|name| cell(machine, job, name));
        let hours: Vec<_> = population::entries(&machine.world, job)
            .iter()
            .map(|entry| {
                let time = match entry.moment % 60 {
                    0 => (entry.moment / 60).to_string(),
                    minute => format!("{}:{minute:02}", entry.moment / 60),
                };
                format!(
                    "{time} {}{}",
                    destination(&machine.world, entry.to),
                    condition(entry)
                )
            })
            .collect();
        [
            machine.world.id(job).to_string(),
            filled(machine, job),
            types(machine, job),
            workplace,
            house,
            hours.join(", "),
        ]
    };
    Ok(match jobs.is_empty() {
        true => "There are no jobs here. Declare one with `vacancy add JOB SEATS TYPE`.".to_owned(),
        false => table(
            ["Job", "Filled", "Types", "Workplace", "House", "Hours"],
            jobs.iter().map(row),
        ),
    })
}

pub(super) fn job(machine: &mut Machine, job: Entity) -> Outcome<String> {
    let mut rows = vec![
        ["filled".to_owned(), filled(machine, job)],
        ["types".to_owned(), types(machine, job)],
    ];
    for name in [
        Name::WORKPLACE,
        Name::SPOTS,
        Name::HOUSE,
        Name::CLASS,
        Name::COIN,
    ] {
        rows.push([
            machine.world.spelling(name).to_string(),
            cell(machine, job, name),
        ]);
    }
    rows.extend(
        machine
            .world
            .own(job, Name::KIT)
            .fields()
            .map(|(slot, types)| [format!("kit: {slot}"), plain(machine, types)]),
    );
    for entry in population::entries(&machine.world, job) {
        let says = entry
            .says
            .as_ref()
            .map(|says| format!(": {says}"))
            .unwrap_or_default();
        rows.push([
            format!("at {}{}", entry.time(), condition(&entry)),
            format!("{}{says}", destination(&machine.world, entry.to)),
        ]);
    }
    rows.push([
        "holders".to_owned(),
        names(machine, population::holders(&machine.world, job).collect())?,
    ]);
    Ok(table(
        ["Job", &machine.world.id(job)],
        rows.into_iter().filter(|[_, value]| !value.is_empty()),
    ))
}

pub(super) fn census(machine: &mut Machine, typed: &str) -> Outcome<String> {
    let community = community(machine, typed)?;
    let mut rows = Vec::new();
    for person in community.census(&machine.world) {
        let [kind, race, level, job, home, at, going] = [
            Name::TYPE,
            Name::RACE,
            Name::LEVEL,
            Name::JOB,
            Name::HOME,
            Name::AT,
            Name::WALK_TO,
        ]
        .map(|name| cell(machine, person, name));
        let at = if going.is_empty() {
            at
        } else {
            format!("{at} → {going}")
        };
        rows.push([
            machine.world.id(person).to_string(),
            prose::name_of(machine, person)?.to_string(),
            kind,
            race,
            level,
            job,
            home,
            at,
        ]);
    }
    Ok(match rows.len() {
        0 => format!(
            "Nobody belongs to {} yet. `staff` fills its jobs.",
            prose::name_of(machine, community.root)?
        ),
        _ => table(
            ["Id", "Name", "Type", "Race", "Level", "Job", "Home", "At"],
            rows,
        ),
    })
}

pub(super) fn houses(machine: &mut Machine, typed: &str) -> Outcome<String> {
    let community = community(machine, typed)?;
    let lodgings = community.members(&machine.world, Name::JOB).into_iter();
    let lodgings =
        lodgings.filter_map(|job| Some((machine.world.link(job, Name::HOUSE)?, Some(job))));
    let all: Vec<_> = community
        .dwellings(&machine.world)
        .into_iter()
        .map(|house| (house, None))
        .chain(lodgings)
        .collect();
    let mut rows = Vec::new();
    for (house, job) in all {
        let residents: Vec<Entity> = population::residents(&machine.world, house).collect();
        let family = residents
            .iter()
            .find_map(|&resident| machine.world.link(resident, Name::FAMILY));
        let household = match (job, family) {
            (Some(job), _) => format!("lodges {}", machine.world.id(job)),
            (_, Some(family)) => prose::name_of(machine, family)?.to_string(),
            _ => if residents.is_empty() { "free" } else { "" }.to_owned(),
        };
        rows.push([
            machine.world.id(house).to_string(),
            household,
            names(machine, residents)?,
        ]);
    }
    let mut reply = match rows.is_empty() {
        true => "There are no houses here. A location with `house = true` is one.".to_owned(),
        false => table(["House", "Household", "Residents"], rows),
    };
    let homeless = community.homeless(machine);
    if !homeless.is_empty() {
        reply += &format!(
            "\nShort of {}, for {}.",
            counted(homeless.len().div_ceil(2), "house"),
            names(machine, homeless)?
        );
    }
    Ok(reply)
}

fn filled(machine: &Machine, job: Entity) -> String {
    format!(
        "{}/{}",
        population::holders(&machine.world, job).count(),
        population::seats(&machine.world, job)
    )
}

fn types(machine: &Machine, job: Entity) -> String {
    let table = machine.world.own(job, Name::TYPES);
    let weighed: Vec<_> = table
        .fields()
        .map(|(name, weight)| format!("{name}*{}", plain(machine, weight)))
        .collect();
    match table.fields().next() {
        Some((only, _)) if weighed.len() == 1 => only.to_string(),
        Some(_) => weighed.join(", "),
        None => plain(machine, &table),
    }
}

fn names(machine: &mut Machine, people: Vec<Entity>) -> Outcome<String> {
    let names = people
        .into_iter()
        .map(|person| Ok(prose::name_of(machine, person)?.to_string()));
    Ok(names.collect::<Outcome<Vec<_>>>()?.join(", "))
}

fn cell(machine: &Machine, entity: Entity, name: Name) -> String {
    plain(machine, &machine.world.own(entity, name))
}

/// Entities go by their ids, which is what a builder types.
fn plain(machine: &Machine, value: &Value) -> String {
    let word = |item: &Value| {
        item.as_text()
            .map_or_else(|| values::literal(machine, item), |text| text.to_string())
    };
    value
        .items()
        .iter()
        .map(word)
        .collect::<Vec<_>>()
        .join(", ")
}
