//! Reads a world's `[map]`, and finds each zone's ground on it.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::hexes::Hexes;
use super::picture::{Pictures, decode};
use super::shapes::{self, MOST_ZONES};
use crate::base::toml_input::Item;
use crate::base::{Entity, Limit, Map, Name, Outcome, Text, Value, bail, excerpt, fault};
use crate::compile::Program;
use crate::world::{Atlas, Finding, Ground, MapMark, Plan, Shapes, World};

/// In a grid these are water, or whatever else is no zone's, unless a zone has one for its key.
const BLANK_KEYS: [char; 2] = ['.', ' '];

/// `known` saves working the same shapes out twice. In a world that `has_begun`, play may have made a zone that has no
/// ground.
pub(crate) fn read(
    (program, pictures, known): (&Program, &dyn Pictures, Option<&Atlas>),
    (world, has_begun): (&mut World, bool),
    table: Item,
    findings: &mut Vec<Finding>,
) -> Outcome {
    let mut fields = table.fields()?;
    let (grid, picture, hex_size) = (fields.take("grid"), fields.take("zones"), fields.take("hex_size"));
    let (blank, explored) = (fields.list("blank")?, fields.list("explored")?);
    let [unexplored, detailed] =
        ["unexplored", "detailed"].map(|key| fields.take(key).map(|item| art(pictures, item)).transpose());
    fields.finish()?;
    let (source, ground) = match (grid, picture) {
        (Some(grid), None) => {
            (grid, Ground::Grid(rows(grid)?.into_iter().map(|(_, row)| row.into_iter().collect()).collect()))
        }
        (None, Some(picture)) => (picture, Ground::Picture(picture.text()?.to_owned())),
        (Some(_), Some(picture)) => {
            bail!(picture.key_span => "a map has a `grid` or a picture of `zones`, not both"; "remove one")
        }
        (None, None) => {
            bail!(table.key_span => "this map has no ground"; "give it grid = [\"aab\", \"abb\"] or zones = \"zones.png\"")
        }
    };
    let property = if grid.is_some() { Name::KEY } else { Name::COLOR };
    let (mut faults, marked) = marked_zones(world, property);
    let blank =
        blank.into_iter().map(|item| mark(property, &item.text()?.into()).map_err(|fault| fault.at(item.span())));
    let hex_size = hex_size.map(hex_width).transpose()?;
    let plan =
        Plan { ground, marks: marked.keys().copied().collect(), blank: blank.collect::<Outcome<_>>()?, hex_size };
    if !faults.is_empty() && !has_begun {
        findings.append(&mut faults);
        return Ok(());
    } else if plan.marks.len() > MOST_ZONES {
        bail!(table.key_span => "a map can have at most {MOST_ZONES} zones");
    }
    let shapes = match known.filter(|known| known.shapes.plan == plan) {
        Some(known) => known.shapes.clone(),
        None => Arc::new(work_out(program, pictures, &plan, source).map_err(|fault| fault.at(source.span()))?),
    };
    for ((mark, &zone), _) in marked.iter().zip(&shapes.has_cells).filter(|(_, has_cells)| !**has_cells && !has_begun) {
        let what = if grid.is_some() { "the grid has no" } else { "no pixel of the picture is exactly" };
        let empty = fault!("the zone `{}` has no cells: {what} \"{mark}\"", world.id(zone); "draw it on the map, or remove the zone");
        findings.push(Finding::new(zone, property, empty));
    }
    findings.extend(marked.values().filter_map(|&zone| missing_script(program, world, zone, has_begun)));
    let explored = read_explored(program, &shapes, &explored).map_err(|fault| fault.at(source.span()))?;
    world.set_atlas(Atlas {
        shapes,
        zones: marked.into_values().collect(),
        art: [unexplored?, detailed?],
        explored: explored.into(),
    });
    Ok(())
}

fn art(pictures: &dyn Pictures, item: Item) -> Outcome<Text> {
    pictures.bytes(item.text()?).map_err(|fault| fault.at(item.span()))?;
    item.text().map(Text::from)
}

fn hex_width(item: Item) -> Outcome<f64> {
    let width = item
        .raw()
        .as_float()
        .and_then(|float| float.as_str().parse().ok())
        .or(item.whole(1..=1_000_000).ok().map(|whole| whole as f64));
    width
        .filter(|width| (0.1..=1e6).contains(width))
        .ok_or_else(|| item.must_be("a number from 0.1 to a million: a hex's width in cells or pixels"))
}

/// A list of texts, or one text of several lines.
fn rows(grid: Item) -> Outcome<Vec<(Item, Vec<char>)>> {
    let rows: Vec<(Item, Vec<char>)> = match grid.raw().as_str() {
        Some(text) => {
            text.lines().map(str::trim).filter(|row| !row.is_empty()).map(|row| (grid, row.nfc().collect())).collect()
        }
        None => grid.items()?.map(|row| Ok((row, row.text()?.nfc().collect()))).collect::<Outcome<_>>()?,
    };
    let width = rows.first().map_or(0, |(_, row)| row.len());
    match rows.iter().zip(1..).find(|((_, row), _)| row.len() != width) {
        Some(((item, row), number)) => {
            bail!(item.span() => "the grid is ragged: row {number} has {} cells, and the first has {width}", row.len(); "make all rows equally long")
        }
        None if width == 0 => bail!(grid.span() => "the grid is empty"; "as in grid = [\"aab\", \"abb\"]"),
        None => Ok(rows),
    }
}

fn work_out(program: &Program, pictures: &dyn Pictures, plan: &Plan, source: Item) -> Outcome<Shapes> {
    if let Ground::Picture(path) = &plan.ground {
        return Ok(shapes::of_picture(plan, &decode(path, &pictures.bytes(path)?, &program.settings.limits)?));
    }
    let marks = plan.marks.iter().chain(&plan.blank).copied().chain(BLANK_KEYS.map(MapMark::Key));
    let (rows, marks): (_, crate::base::Set<MapMark>) = (rows(source)?, marks.collect());
    for ((item, row), number) in rows.iter().zip(1..) {
        if let Some((key, column)) = row.iter().zip(1..).find(|(key, _)| !marks.contains(&MapMark::Key(**key))) {
            bail!(item.span() => "no zone has the key \"{key}\", which is in row {number}, column {column} of the grid";
                "add a zone with that key, or write `.` for ground of no zone; keys keep their letter case");
        }
    }
    Ok(shapes::of_grid(plan, &rows.into_iter().map(|(_, row)| row).collect::<Vec<_>>()))
}

fn marked_zones(world: &World, property: Name) -> (Vec<Finding>, Map<MapMark, Entity>) {
    let (mut faults, mut marked, word) = (Vec::new(), Map::default(), world.spelling(property));
    for zone in world.of_kind(Name::ZONE) {
        let fault = match (world.stored(zone, property), mark(property, world.stored(zone, property))) {
            (Value::Nothing, _) => {
                fault!("the zone `{}` has no `{word}`, and so no cells", world.id(zone); "give it the {word} that it has on the map")
            }
            (_, Err(fault)) => fault,
            (_, Ok(mark)) => match *marked.entry(mark).or_insert(zone) {
                first if first == zone => continue,
                first => {
                    fault!("the {word} \"{mark}\" is a duplicate: the zone `{}` has it too", world.id(first); "give each zone its own")
                }
            },
        };
        faults.push(Finding::new(zone, property, fault));
    }
    (faults, marked)
}

fn mark(property: Name, value: &Value) -> Outcome<MapMark> {
    let text: String = match value {
        Value::Whole(digit) => digit.to_string(),
        other => other.as_text().map(|text| text.nfc().collect()).unwrap_or_default(),
    };
    if property == Name::KEY {
        return text
            .parse()
            .map(MapMark::Key)
            .map_err(|_| fault!("a zone's `key` is one character in quotes"; "as in key = \"a\""));
    }
    let digits = Some(text.trim().trim_start_matches('#'))
        .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    let channel = |digits: &[u8]| u8::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok();
    let channels: Option<Vec<u8>> = match (value, digits) {
        (Value::List(parts), _) => parts.iter().map(|part| u8::try_from(part.as_whole()?).ok()).collect(),
        (_, Some(digits)) if digits.len() == 3 => digits.bytes().map(|digit| channel(&[digit; 2])).collect(),
        (_, digits) => digits
            .filter(|digits| digits.len() == 6)
            .and_then(|digits| digits.as_bytes().chunks(2).map(channel).collect()),
    };
    let color = channels.and_then(|channels| channels.try_into().ok()).map(MapMark::Color);
    color.ok_or_else(|| fault!("this is not a colour"; "write it as \"#3a7d44\" or [58, 125, 68]"))
}

fn missing_script(program: &Program, world: &World, zone: Entity, has_begun: bool) -> Option<Finding> {
    let name = world.stored(zone, Name::SCRIPT).as_text().filter(|name| !program.is_retired(name))?;
    let missing =
        program.script_called(name).err()?.hint(format!("an expedition to `{}` triggers it", excerpt(&world.id(zone))));
    Some(Finding::new(zone, Name::SCRIPT, if has_begun { missing.warning("script-gone") } else { missing }))
}

/// Rows and hexes that a patched map no longer has are passed over.
fn read_explored(program: &Program, shapes: &Shapes, rows: &[Item]) -> Outcome<Vec<bool>> {
    let hexes = Hexes::over(shapes);
    program.settings.limits.check(Limit::Hexes, hexes.count() as u64)?;
    let mut explored = vec![false; hexes.count()];
    for (row, item) in explored.chunks_mut(hexes.columns).zip(rows) {
        row.iter_mut().zip(item.text()?.chars()).for_each(|(hex, sign)| *hex = !BLANK_KEYS.contains(&sign));
    }
    Ok(explored)
}
