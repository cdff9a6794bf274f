//! Reads a world's `[map]`, and finds each zone's ground on it.

use unicode_normalization::UnicodeNormalization;

use super::hexes::Hexes;
use super::picture::{Pictures, decode};
use super::shapes::{self, MOST_ZONES};
use crate::base::toml_input::Item;
use crate::base::{
    Entity, Fault, Limit, List, Map, Name, Outcome, Text, Value, bail, excerpt, fault,
};
use crate::compile::Program;
use crate::world::{Atlas, Finding, Ground, MapMark, Plan, Shapes, World};

/// In a grid these are water, or whatever else is no zone's, unless a zone has one for its key.
const BLANK_KEYS: [char; 2] = ['.', ' '];

#[derive(Clone, Copy)]
pub(crate) struct MapSources<'a> {
    pub program: &'a Program,
    pub pictures: &'a dyn Pictures,
    /// The starting world's map, whose shapes need not be worked out again.
    pub start: Option<&'a Atlas>,
    /// Whether that map takes the place of the world's own.
    pub is_patched: bool,
}

/// What a `[map]` says. The plan has no zones yet.
struct Settings<'t> {
    plan: Plan,
    art: [Option<Text>; 2],
    /// The `grid` or the `zones`, if they come from this file.
    ground: Option<Item<'t>>,
}

/// In a world that `has_begun`, play may have made a zone that has no ground, or destroyed one that
/// had.
pub(crate) fn read(
    sources: MapSources,
    (world, has_begun): (&mut World, bool),
    table: Option<Item>,
    findings: &mut Vec<Finding>,
) -> Outcome {
    let Settings {
        mut plan,
        art,
        ground,
    } = match (sources.start.filter(|_| sources.is_patched), table) {
        (Some(start), _) => Settings {
            plan: start.shapes.plan.clone(),
            art: start.art.clone(),
            ground: None,
        },
        (None, Some(table)) => settings(sources.pictures, table)?,
        (None, None) => return Ok(()),
    };
    let at_ground = |fault: Fault| {
        ground
            .iter()
            .fold(fault, |fault, ground| fault.at(ground.span()))
    };
    let property = plan.ground.property();
    let (mut faults, marked) = marked_zones(world, property, &drawn_as(world, table)?);
    if !faults.is_empty() && !has_begun {
        findings.append(&mut faults);
        return Ok(());
    } else if marked.len() > MOST_ZONES {
        return Err(at_ground(fault!(
            "a map can have at most {MOST_ZONES} zones"
        )));
    }
    let of_destroyed: Vec<_> = plan
        .marks
        .iter()
        .filter(|&mark| !marked.contains_key(mark))
        .copied()
        .collect();
    plan.blank.extend(of_destroyed);
    plan.marks = marked.keys().copied().collect();
    ground
        .filter(|_| property == Name::KEY && !has_begun)
        .map_or(Ok(()), |grid| check_keys(&plan, grid))?;
    let shapes = match (
        sources.start.filter(|start| start.shapes.plan == plan),
        &plan.ground,
    ) {
        (Some(start), _) => start.shapes.clone(),
        (None, Ground::Grid(rows)) => shapes::of_grid(&plan, rows).into(),
        (None, Ground::Picture(path)) => {
            let pixels = sources
                .pictures
                .bytes(path)
                .and_then(|bytes| decode(path, &bytes, &sources.program.settings.limits));
            shapes::of_picture(&plan, &pixels.map_err(at_ground)?).into()
        }
    };
    for ((mark, &zone), _) in marked
        .iter()
        .zip(&shapes.has_cells)
        .filter(|(_, has_cells)| !**has_cells && !has_begun)
    {
        let what = if property == Name::KEY {
            "the grid has no"
        } else {
            "no pixel of the picture is exactly"
        };
        let empty = fault!(
            "the zone `{}` has no cells: {what} \"{mark}\"", world.id(zone);
            "draw it on the map, or remove the zone"
        );
        findings.push(Finding::new(zone, property, empty));
    }
    findings.extend(
        marked
            .values()
            .filter_map(|&zone| missing_script(sources.program, world, zone, has_begun)),
    );
    let explored = read_explored(
        sources.program,
        &shapes,
        table.and_then(|table| table.get("explored")),
    )
    .map_err(at_ground)?;
    world.set_atlas(Atlas {
        shapes,
        zones: marked.into_values().collect(),
        art,
        explored: explored.into(),
    });
    Ok(())
}

fn settings<'t>(pictures: &dyn Pictures, table: Item<'t>) -> Outcome<Settings<'t>> {
    let mut fields = table.fields()?;
    let [grid, picture, hex_size, _, _] =
        ["grid", "zones", "hex_size", "explored", "drawn_as"].map(|key| fields.take(key));
    let [unexplored, detailed] = ["unexplored", "detailed"]
        .map(|key| fields.take(key).map(|item| art(pictures, item)).transpose());
    let blank = fields.list("blank")?;
    fields.finish()?;
    let ground = match (grid, picture) {
        (Some(grid), None) => Ground::Grid(
            rows(grid)?
                .into_iter()
                .map(|(_, row)| row.into_iter().collect())
                .collect(),
        ),
        (None, Some(picture)) => Ground::Picture(picture.text()?.to_owned()),
        (Some(_), Some(picture)) => {
            bail!(
                picture.key_span =>
                "a map has a `grid` or a picture of `zones`, not both";
                "remove one"
            )
        }
        (None, None) => {
            bail!(
                table.key_span =>
                "this map has no ground";
                "give it grid = [\"aab\", \"abb\"] or zones = \"zones.png\""
            )
        }
    };
    let plan = Plan {
        blank: blank_marks(&blank, ground.property())?,
        ground,
        marks: Vec::new(),
        hex_size: hex_size.map(hex_width).transpose()?,
    };
    Ok(Settings {
        plan,
        art: [unexplored?, detailed?],
        ground: grid.or(picture),
    })
}

impl Ground {
    /// The property by which a zone says which ground is its own.
    fn property(&self) -> Name {
        if matches!(self, Ground::Grid(_)) {
            Name::KEY
        } else {
            Name::COLOR
        }
    }
}

fn art(pictures: &dyn Pictures, item: Item) -> Outcome<Text> {
    pictures
        .bytes(item.text()?)
        .map_err(|fault| fault.at(item.span()))?;
    item.text().map(Text::from)
}

fn hex_width(item: Item) -> Outcome<f64> {
    let width = item
        .raw()
        .as_real()
        .or(item.whole(1..=1_000_000).ok().map(|whole| whole as f64));
    width
        .filter(|width| (0.1..=1e6).contains(width))
        .ok_or_else(|| {
            item.must_be("a number from 0.1 to a million: a hex's width in cells or pixels")
        })
}

/// A list of texts, or one text of several lines.
fn rows(grid: Item) -> Outcome<Vec<(Item, Vec<char>)>> {
    let rows: Vec<(Item, Vec<char>)> = match grid.raw().as_text() {
        Some(text) => text
            .lines()
            .map(str::trim)
            .filter(|row| !row.is_empty())
            .map(|row| (grid, row.nfc().collect()))
            .collect(),
        None => grid
            .items()?
            .map(|row| Ok((row, row.text()?.nfc().collect())))
            .collect::<Outcome<_>>()?,
    };
    let width = rows.first().map_or(0, |(_, row)| row.len());
    match rows
        .iter()
        .zip(1..)
        .find(|((_, row), _)| row.len() != width)
    {
        Some(((item, row), number)) => {
            bail!(
                item.span() =>
                "the grid is ragged: row {number} is {} long, and the first {width}", row.len();
                "make all rows equally long"
            )
        }
        None if width == 0 => {
            bail!(grid.span() => "the grid is empty"; "as in grid = [\"aab\", \"abb\"]")
        }
        None => Ok(rows),
    }
}

fn check_keys(plan: &Plan, grid: Item) -> Outcome {
    let marks = plan
        .marks
        .iter()
        .chain(&plan.blank)
        .copied()
        .chain(BLANK_KEYS.map(MapMark::Key));
    let (rows, marks): (_, crate::base::Set<MapMark>) = (rows(grid)?, marks.collect());
    for ((item, row), number) in rows.iter().zip(1..) {
        if let Some((key, column)) = row
            .iter()
            .zip(1..)
            .find(|(key, _)| !marks.contains(&MapMark::Key(**key)))
        {
            bail!(
                item.span() =>
                "no zone has the key \"{key}\", which is in row {number}, column {column} of the \
                 grid";
                "add a zone with that key, or write `.` for ground of no zone; keys keep their \
                 letter case"
            );
        }
    }
    Ok(())
}

/// A zone keeps the ground that it began with. These are the zones whose `key` or `color` says
/// otherwise by now, each with the mark of its ground, which is empty if it has none.
pub(crate) fn moved_marks(atlas: &Atlas, world: &World) -> Vec<(Entity, String)> {
    let plan = &atlas.shapes.plan;
    let property = plan.ground.property();
    let mut moved = Vec::new();
    for zone in world.of_kind(Name::ZONE) {
        let drawn = atlas.position(zone).map(|position| plan.marks[position]);
        if drawn != mark(property, &world.own(zone, property)).ok() {
            moved.push((zone, drawn.map(|mark| mark.to_string()).unwrap_or_default()));
        }
    }
    moved
}

/// Reads what a save has kept of `moved_marks`.
fn drawn_as(world: &World, map: Option<Item>) -> Outcome<Map<Entity, Value>> {
    let mut marks = Map::default();
    if let Some(table) = map.and_then(|map| map.get("drawn_as")) {
        for entry in table.entries()? {
            if let Some(zone) = world.find_by_id(entry.key) {
                marks.insert(zone, entry.text()?.into());
            }
        }
    }
    Ok(marks)
}

fn marked_zones(
    world: &World,
    property: Name,
    drawn_as: &Map<Entity, Value>,
) -> (Vec<Finding>, Map<MapMark, Entity>) {
    let mut faults = Vec::new();
    let mut marked = Map::default();
    let word = world.spelling(property);
    for zone in world.of_kind(Name::ZONE) {
        let given = drawn_as.get(&zone).unwrap_or(world.stored(zone, property));
        let fault = match (given, mark(property, given)) {
            (Value::Nothing, _) => {
                fault!(
                    "the zone `{}` has no `{word}`, and so no cells", world.id(zone);
                    "give it the {word} that it has on the map"
                )
            }
            (_, Err(fault)) => fault,
            (_, Ok(mark)) => match *marked.entry(mark).or_insert(zone) {
                first if first == zone => continue,
                first => {
                    fault!(
                        "the {word} \"{mark}\" is a duplicate: the zone `{}` has it too",
                        world.id(first);
                        "give each zone its own"
                    )
                }
            },
        };
        faults.push(Finding::new(zone, property, fault));
    }
    (faults, marked)
}

/// A colour may be `[0, 0, 255]`, in the list or in place of it.
fn blank_marks(items: &[Item], property: Name) -> Outcome<Vec<MapMark>> {
    let channels = |items: &[Item]| {
        let channels = items
            .iter()
            .map(|item| item.whole(0..=255).map(Value::Whole));
        Outcome::Ok(Value::from(channels.collect::<Outcome<List>>()?))
    };
    if property == Name::COLOR
        && let Some(first) = items.first()
        && first.whole(i64::MIN..=i64::MAX).is_ok()
    {
        let color = mark(property, &channels(items)?);
        return Ok(vec![color.map_err(|fault| fault.at(first.span()))?]);
    }
    let mut marks = Vec::new();
    for item in items {
        let value = match item.items() {
            Ok(parts) => channels(&Vec::from_iter(parts))?,
            Err(_) => item.text()?.into(),
        };
        marks.push(mark(property, &value).map_err(|fault| fault.at(item.span()))?);
    }
    Ok(marks)
}

fn mark(property: Name, value: &Value) -> Outcome<MapMark> {
    let text: String = match value {
        Value::Whole(digit) => digit.to_string(),
        other => other
            .as_text()
            .map(|text| text.nfc().collect())
            .unwrap_or_default(),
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
        (Value::List(parts), _) => parts
            .iter()
            .map(|part| u8::try_from(part.as_whole()?).ok())
            .collect(),
        (_, Some(digits)) if digits.len() == 3 => {
            digits.bytes().map(|digit| channel(&[digit; 2])).collect()
        }
        (_, digits) => digits
            .filter(|digits| digits.len() == 6)
            .and_then(|digits| digits.as_bytes().chunks(2).map(channel).collect()),
    };
    let color = channels
        .and_then(|channels| channels.try_into().ok())
        .map(MapMark::Color);
    color.ok_or_else(|| fault!("this is not a colour"; "write it as \"#3a7d44\" or [58, 125, 68]"))
}

fn missing_script(
    program: &Program,
    world: &World,
    zone: Entity,
    has_begun: bool,
) -> Option<Finding> {
    let name = world
        .stored(zone, Name::SCRIPT)
        .as_text()
        .filter(|name| !program.is_retired(name))?;
    let missing = program.script_called(name).err()?.hint(format!(
        "an expedition to `{}` triggers it",
        excerpt(&world.id(zone))
    ));
    Some(Finding::new(
        zone,
        Name::SCRIPT,
        if has_begun {
            missing.warning("script-gone")
        } else {
            missing
        },
    ))
}

/// Rows and hexes that a patched map no longer has are passed over.
fn read_explored(program: &Program, shapes: &Shapes, rows: Option<Item>) -> Outcome<Vec<bool>> {
    let hexes = Hexes::over(shapes);
    program
        .settings
        .limits
        .check(Limit::Hexes, hexes.count() as u64)?;
    let mut explored = vec![false; hexes.count()];
    for (row, item) in explored
        .chunks_mut(hexes.columns)
        .zip(rows.map(Item::items).transpose()?.into_iter().flatten())
    {
        for (hex, sign) in row.iter_mut().zip(item.text()?.chars()) {
            *hex = !BLANK_KEYS.contains(&sign);
        }
    }
    Ok(explored)
}
