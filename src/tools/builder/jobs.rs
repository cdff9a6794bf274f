//! The commands that declare jobs and points of interest.

use super::{Bench, Change, Hour, arguments, here, usage};
use crate::base::{
    Entity, List, Name, Outcome, Record, Text, Value, bail, counted, excerpt, fault, fold, series,
};
use crate::interpreter::Bookkeeper;
use crate::interpreter::Machine;
use crate::interpreter::host_values;
use crate::interpreter::prose;
use crate::population::{self, Community, POINTS_OF_INTEREST};
use crate::tools::shell::split_command;

const EDITS: [&str; 7] = [
    "add",
    "timetable",
    "spot",
    "kit",
    "house",
    "class",
    "remove",
];

pub(super) fn vacancy(bench: &mut Bench, line: &str) -> Outcome<String> {
    let (edit, rest) = split_command(line);
    let (id, rest) = split_command(rest);
    let edit = &*fold(edit);
    if !EDITS.contains(&edit) {
        return Err(usage("vacancy "));
    } else if id.is_empty()
        || (rest.is_empty() && matches!(edit, "add" | "timetable" | "kit" | "class"))
    {
        return Err(usage(&format!("vacancy {edit}")));
    } else if edit == "add" {
        return add(bench, id, rest);
    }
    let job = arguments::entity(bench.machine, Name::JOB, id)?;
    let is_none = fold(rest) == "none";
    match edit {
        "remove" => return remove(bench, job),
        "timetable" => timetable(bench, job, rest)?,
        "kit" => kit(bench, job, rest)?,
        "class" => bench.set(
            job,
            Name::CLASS,
            (!is_none).then_some(rest.trim_matches('"')).into(),
        )?,
        "spot" if is_none => bench.set(job, Name::SPOTS, Value::Nothing)?,
        "house" if is_none => bench.set(job, Name::HOUSE, Value::Nothing)?,
        "house" => bench.set(job, Name::HOUSE, place(bench.machine, rest)?.into())?,
        _ => spot(bench, job, rest)?,
    }
    super::people::job(bench.machine, job)
}

pub(super) fn poi(bench: &mut Bench, line: &str) -> Outcome<String> {
    let place = here(bench.machine)?;
    let given = arguments::read(bench.machine, line)?;
    let [kind] = &given.words[..] else {
        return Err(usage("poi"));
    };
    let kind = fold(kind);
    let name = prose::name_of(bench.machine, place)?;
    if kind != "none" && !POINTS_OF_INTEREST.contains(&&*kind) {
        let unknown = fault!("\"{}\" is no point of interest", excerpt(&kind))
            .suggest(&kind, POINTS_OF_INTEREST);
        return Err(unknown.hint(format!("use {}, or none", POINTS_OF_INTEREST.join(", "))));
    }
    bench.set(place, Name::POI, (kind != "none").then_some(&*kind).into())?;
    for (name, value) in given.settings {
        let exits: Vec<Text> = crate::things::exits(&bench.machine.world, place)
            .map(|(exit, _)| exit.clone())
            .collect();
        if let Some(watched) = value
            .as_text()
            .filter(|&exit| name == Name::WATCH && !exits.contains(exit))
        {
            bail!(
                "there is no exit \"{}\" here to watch", excerpt(watched);
                "the exits are: {}", series(exits, "and")
            );
        }
        bench.set(place, name, value)?;
    }
    Ok(if kind == "none" {
        format!("{name} is no point of interest now.")
    } else {
        format!("{name} is now marked: {kind}.")
    })
}

/// Hiring is play, so `write` does not keep it.
pub(super) fn staff(bench: &mut Bench, line: &str) -> Outcome<String> {
    let community = community(bench.machine, line)?;
    let hired = population::staff(bench.machine, &community)?;
    Ok(format!(
        "Hired {hired} {} in {}.",
        if hired == 1 { "person" } else { "people" },
        prose::name_of(bench.machine, community.root)?
    ))
}

/// That of a named area, else of the builder's location, else of the only area there is.
pub(super) fn community(machine: &Machine, typed: &str) -> Outcome<Community> {
    let area = if typed.is_empty() {
        area_here(machine)?
    } else {
        arguments::entity(machine, Name::AREA, typed)?
    };
    Ok(Community::of(&machine.world, area))
}

fn area_here(machine: &Machine) -> Outcome<Entity> {
    let world = &*machine.world;
    let place = here(machine);
    let only = world
        .of_kind(Name::AREA)
        .next()
        .filter(|_| world.of_kind(Name::AREA).nth(1).is_none());
    match place
        .as_ref()
        .ok()
        .and_then(|&place| world.link(place, Name::AREA))
        .or(only)
    {
        Some(area) => Ok(area),
        None => {
            bail!(
                "`{}` is in no area", world.id(place?);
                "give it area = \"@id\" in the world, with an [area.id], and `reload`"
            )
        }
    }
}

fn place(machine: &Machine, typed: &str) -> Outcome<Entity> {
    if typed.is_empty() || fold(typed) == "here" {
        here(machine)
    } else {
        arguments::entity(machine, Name::LOCATION, typed)
    }
}

fn add(bench: &mut Bench, id: &str, rest: &str) -> Outcome<String> {
    let (seats, types) = split_command(rest);
    let seats = seats
        .parse::<u32>()
        .ok()
        .filter(|_| !types.is_empty())
        .ok_or_else(|| usage("vacancy add"))?;
    let weighed = |typed: &str| {
        let (name, weight) = typed.rsplit_once('*').unwrap_or((typed, "1"));
        let weight = weight.trim().parse().ok().and_then(Value::number);
        let weight = weight.ok_or_else(
            || fault!("`{}` is not a type and a weight", excerpt(typed); "as in watchman*6"),
        )?;
        Ok((name.trim().trim_matches('"').into(), weight))
    };
    let types = types.split(',').map(weighed).collect::<Outcome<Record>>()?;
    let job = match arguments::entity(bench.machine, Name::JOB, id) {
        Ok(declared) => declared,
        Err(_) => {
            let area = area_here(bench.machine)?;
            let workplace = here(bench.machine)?;
            let job = bench.create(Name::JOB, id)?;
            bench.note(job, Change::Add);
            bench.set(job, Name::AREA, area.into())?;
            bench
                .set(job, Name::WORKPLACE, workplace.into())
                .map(|()| job)?
        }
    };
    bench.set(job, Name::SEATS, Value::Whole(seats.into()))?;
    bench.set(job, Name::TYPES, types.into())?;
    Ok(format!(
        "{}\nNobody is hired until you type `staff`.",
        super::people::job(bench.machine, job)?
    ))
}

fn spot(bench: &mut Bench, job: Entity, rest: &str) -> Outcome {
    let spot = Value::from(place(bench.machine, rest)?);
    bench.note(
        job,
        Change::Include {
            key: "spots".to_owned(),
            value: host_values::for_host(bench.machine, &spot),
        },
    );
    let old = bench.machine.world.own(job, Name::SPOTS);
    let spots: List = old.items().iter().cloned().chain([spot]).collect();
    bench.machine.store_property(job, Name::SPOTS, spots.into())
}

fn timetable(bench: &mut Bench, job: Entity, rest: &str) -> Outcome {
    let (hour, rest) = split_command(rest);
    let (to, says) = split_command(rest);
    let (hour, minute) = hour.split_once(':').unwrap_or((hour, "0"));
    let time = hour
        .parse::<i32>()
        .ok()
        .zip(minute.parse::<u8>().ok().filter(|minute| *minute < 60));
    let (hour, minute) = time
        .filter(|_| !to.is_empty())
        .ok_or_else(|| usage("vacancy timetable"))?;
    let moment = i64::from(hour) * 60 + i64::from(minute);
    let to = match &*fold(to) {
        "none" => Value::Nothing,
        word @ ("work" | "home") => word.into(),
        _ => place(bench.machine, to)?.into(),
    };
    let unquoted = says
        .strip_prefix(['"', '“'])
        .and_then(|says| says.strip_suffix(['"', '”']));
    let says = Some(
        unquoted
            .filter(|inside| !inside.contains(['"', '“', '”']))
            .unwrap_or(says),
    )
    .filter(|says| !says.is_empty());
    if let Some(stray) = says.and_then(crate::tools::timetables::foreign_placeholder) {
        return Err(stray);
    }
    let typed = Hour {
        moment,
        to: host_values::for_host(bench.machine, &to),
        says: says.map(Into::into).unwrap_or_default(),
    };
    bench.note(job, Change::SetHour(typed));
    // An entry with a `when` is left alone, and stays after the usual one.
    let place_in_day = |entry: &Value| match entry {
        Value::Record(entry) => (
            population::moment_of(entry),
            !entry.field("when").is_nothing(),
        ),
        _ => (None, false),
    };
    let mut entries = bench
        .machine
        .world
        .own(job, Name::TIMETABLE)
        .items()
        .to_vec();
    entries.retain(|entry| place_in_day(entry) != (Some(moment), false));
    if !to.is_nothing() {
        let fields = [
            ("hour", Value::Whole(hour.into())),
            (
                "minute",
                (minute > 0).then_some(Value::Whole(minute.into())).into(),
            ),
            ("to", to),
            ("says", says.into()),
        ];
        entries.push(
            fields
                .into_iter()
                .map(|(key, value)| (key.into(), value))
                .collect::<Record>()
                .into(),
        );
    }
    entries.sort_by_key(place_in_day);
    bench.machine.store_property(
        job,
        Name::TIMETABLE,
        (!entries.is_empty())
            .then(|| List::from_iter(entries))
            .into(),
    )
}

fn kit(bench: &mut Bench, job: Entity, rest: &str) -> Outcome {
    let (slot, types) = rest.split_once('=').unwrap_or_else(|| split_command(rest));
    let slot = Text::from(slot.trim());
    let types = types
        .split([',', '|'])
        .map(|name| name.trim().trim_matches('"'));
    let types: List = types.filter(|name| !name.is_empty()).collect();
    if types.is_empty() {
        return Err(usage("vacancy kit"));
    }
    let types = if types[0].equals(&"none".into()) {
        Value::Nothing
    } else {
        types.into()
    };
    let value = host_values::for_host(bench.machine, &types);
    bench.note(
        job,
        Change::SetField {
            key: "kit".to_owned(),
            field: slot.to_string(),
            value,
        },
    );
    let old = bench.machine.world.own(job, Name::KIT);
    let others = old
        .fields()
        .filter(|(other, _)| **other != slot)
        .map(|(other, types)| (other.clone(), types.clone()));
    let kit: Record = others.chain([(slot.clone(), types)]).collect();
    bench
        .machine
        .store_property(job, Name::KIT, (kit.len() > 0).then_some(kit).into())
}

/// Its holders stay in the census, with no job.
fn remove(bench: &mut Bench, job: Entity) -> Outcome<String> {
    let (holders, id): (Vec<Entity>, _) = (
        population::holders(&bench.machine.world, job).collect(),
        bench.machine.world.id(job),
    );
    for &holder in &holders {
        bench
            .machine
            .keep(holder, Name::WORKPLACE, Value::Nothing)?;
    }
    bench.note(job, Change::Remove);
    bench.machine.world.destroy(job);
    Ok(format!(
        "Removed {id}, which had {}.",
        counted(holders.len(), "holder")
    ))
}
