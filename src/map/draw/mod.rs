//! Draws the map as SVG.

mod borders;
pub(crate) mod labels;
pub(crate) mod lettering;
mod path;
mod scenery;

use base64::Engine;
use hexx::Vec2;

use super::hexes::{self, Hexes};
use super::picture::{Pictures, decode};
use crate::base::{Entity, Map, Name, Outcome, Text, Value, fault};
use crate::interpreter::Machine;
use crate::interpreter::prose;
use crate::world::{Atlas, NO_ZONE};
use borders::Border;
use labels::{Label, Rank};
use lettering::Lettering;
pub(crate) use lettering::live_text;
use scenery::Terrain;

/// Of the longer side, in pixels.
const SPAN: f32 = 1500.0;
const MARGIN: f32 = 26.0;
const INK: &str = "#3d2f1e";
const WATER: &str = "#a7c6cc";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum View {
    /// What the player has explored, over what the ancestors remember.
    Known,
    /// Every zone, tinted and named.
    Zones,
}

/// The map's ground at the size of the picture.
struct Sheet<'a> {
    atlas: &'a Atlas,
    /// Pixels to a cell.
    scale: f32,
    size: Vec2,
}

/// What the picture shows of one zone.
struct Land {
    /// Its name, if it is to be shown.
    name: Option<Text>,
    terrain: Terrain,
    has_river: bool,
    owner: Option<Entity>,
}

pub(crate) fn draw(
    machine: &mut Machine,
    pictures: &dyn Pictures,
    view: View,
    lettering: Lettering,
) -> Outcome<String> {
    let no_map = || fault!("this world has no map"; "give it a [map] and some [zone.id] tables");
    let atlas = &machine.world.atlas().cloned().ok_or_else(no_map)?;
    let cells = Vec2::new(atlas.shapes.width as f32, atlas.shapes.height as f32);
    let scale = SPAN / cells.max_element();
    let sheet = Sheet {
        atlas,
        scale,
        size: (cells * scale).round().max(Vec2::ONE),
    };
    let lands = (0..atlas.zones.len())
        .map(|zone| land(machine, atlas, zone, view))
        .collect::<Outcome<Vec<_>>>()?;
    let borders = borders::trace(&sheet);
    let survey = labels::ZonePoints::of(&sheet);
    let labels = labels::place(
        &sheet,
        &survey,
        wanted_labels(machine, &lands, view)?,
        lettering,
    );
    let [old_art, new_art] = atlas.art.each_ref().map(|path| {
        path.as_ref()
            .map(|path| art(machine, pictures, path, &sheet))
            .transpose()
    });
    let layers = match view {
        View::Zones => tinted(&borders),
        View::Known => {
            let [sketch, detail] = scenery::draw(&sheet, &lands, &survey, &labels);
            let known = borders::known_world(&sheet);
            let is_wet = |zone: u16| {
                lands
                    .get(usize::from(zone))
                    .is_none_or(|land| land.terrain == Terrain::Water)
            };
            let coast = borders::lines(&borders, |zone, other| is_wet(zone) != is_wet(other));
            let unexplored = old_art?.unwrap_or_else(|| {
                format!(r##"<path d="{coast}" fill="none" stroke="#9a8158" stroke-width="1.6" stroke-dasharray="7 5"/>{sketch}"##)
            });
            let detailed =
                new_art?.unwrap_or_else(|| countryside(&sheet, &borders, &lands, &coast) + &detail);
            format!(
                r##"<g id="unexplored">{unexplored}</g>
<path d="{known}" fill="#5a4220" fill-opacity=".5" filter="url(#shadow)"/>
<clipPath id="known"><path d="{known}"/></clipPath>
<g id="detailed" clip-path="url(#known)">{detailed}{}</g>
<path d="{known}" fill="none" stroke="{INK}" stroke-width="2.2"/>"##,
                territories(&borders, &lands)
            )
        }
    };
    Ok(page(
        &sheet,
        &layers,
        &labels.iter().map(labels::Placed::svg).collect::<String>(),
    ))
}

fn land(machine: &mut Machine, atlas: &Atlas, position: usize, view: View) -> Outcome<Land> {
    let zone = atlas.zones[position];
    let is_named = machine.world.is_alive(zone)
        && (view == View::Zones || hexes::is_explored(atlas, position));
    Ok(Land {
        name: is_named
            .then(|| prose::name_of(machine, zone))
            .transpose()?,
        terrain: Terrain::of(
            &machine.property(zone, Name::TERRAIN)?,
            machine.world.stored(zone, Name::WILD).is_true(),
        ),
        has_river: machine.property(zone, Name::RIVER)?.is_true(),
        owner: machine.world.link(zone, Name::OWNER),
    })
}

/// In the order in which they get room.
fn wanted_labels(machine: &mut Machine, lands: &[Land], view: View) -> Outcome<Vec<Label>> {
    let mut clans = Map::<Entity, Vec<u16>>::default();
    let mut tribes = Map::<Text, Vec<u16>>::default();
    for (owner, zone) in lands
        .iter()
        .zip(0..)
        .filter_map(|(land, zone)| Some((land.owner.filter(|_| view == View::Known)?, zone)))
    {
        clans.entry(owner).or_default().push(zone);
    }
    let mut labels = Vec::new();
    for (clan, zones) in clans {
        if let tribe @ (Value::Entity(_) | Value::Text(_)) = machine.property(clan, Name::TRIBE)? {
            tribes
                .entry(prose::show(machine, &tribe)?.into())
                .or_default()
                .extend(&zones);
        }
        labels.push(Label {
            text: prose::name_of(machine, clan)?,
            rank: Rank::Clan,
            zones,
        });
    }
    let named = lands
        .iter()
        .zip(0..)
        .filter_map(|(land, zone)| Some((land.name.clone()?, zone)));
    labels.extend(named.map(|(text, zone)| Label {
        text,
        rank: Rank::Zone,
        zones: vec![zone],
    }));
    labels.extend(tribes.into_iter().map(|(text, zones)| Label {
        text,
        rank: Rank::Tribe,
        zones,
    }));
    Ok(labels)
}

fn art(machine: &Machine, pictures: &dyn Pictures, path: &str, sheet: &Sheet) -> Outcome<String> {
    let bytes = pictures.bytes(path)?;
    decode(path, &bytes, machine.limits)?;
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    let Vec2 { x, y } = sheet.size;
    Ok(format!(
        r#"<image width="{x}" height="{y}" preserveAspectRatio="none" href="data:image/png;base64,{data}"/>"#
    ))
}

fn tinted(borders: &[Vec<Border>]) -> String {
    let fills = borders.iter().enumerate().map(|(zone, own)| {
        format!(
            r#"<path d="{}" fill-rule="evenodd" fill="{}"/>"#,
            borders::outline(own),
            tint(zone, 55, 76 + zone % 3 * 4)
        )
    });
    let lines = borders::lines(borders, |_, _| true);
    format!(
        r#"{}<path d="{lines}" fill="none" stroke="{INK}" stroke-width="1.4"/>"#,
        fills.collect::<String>()
    )
}

fn countryside(sheet: &Sheet, borders: &[Vec<Border>], lands: &[Land], coast: &str) -> String {
    let mut svg = format!(
        r#"<rect width="{}" height="{}" fill="{WATER}"/>"#,
        sheet.size.x, sheet.size.y
    );
    for (width, opacity) in [(46, 0.14), (26, 0.2), (10, 0.4)] {
        svg += &format!(
            r##"<path d="{coast}" fill="none" stroke="#eef5ee" stroke-width="{width}" opacity="{opacity}"/>"##
        );
    }
    let dry = borders
        .iter()
        .zip(lands)
        .filter(|(_, land)| land.terrain != Terrain::Water);
    let dry: String = dry.map(|(own, _)| borders::outline(own)).collect();
    svg += &format!(r#"<clipPath id="land"><path d="{dry}"/></clipPath>"#);
    for (own, land) in borders.iter().zip(lands) {
        let outline = borders::outline(own);
        let color = land.terrain.color();
        svg += &format!(
            r#"<path d="{outline}" fill-rule="evenodd" fill="{color}" stroke="{color}"/>"#
        );
    }
    svg + &format!(r##"<path d="{coast}" fill="none" stroke="#48656b" stroke-width="1.8"/>"##)
}

/// Faint lines between zones, and a band of its own colour inside each clan's border.
fn territories(borders: &[Vec<Border>], lands: &[Land]) -> String {
    let inland = borders::lines(borders, |_, other| other != NO_ZONE);
    let mut svg = format!(
        r#"<path d="{inland}" fill="none" stroke="{INK}" stroke-opacity=".4" stroke-width="1.3" stroke-dasharray="1 5"/>"#
    );
    let owner = |zone: u16| lands.get(usize::from(zone)).and_then(|land| land.owner);
    let mut clans: Vec<Entity> = lands.iter().filter_map(|land| land.owner).collect();
    clans.sort_unstable();
    clans.dedup();
    for (number, clan) in clans.into_iter().enumerate() {
        let own = borders
            .iter()
            .zip(lands)
            .filter(|(_, land)| land.owner == Some(clan));
        let (ground, color): (String, _) = (
            own.map(|(own, _)| borders::outline(own)).collect(),
            tint(number, 58, 42),
        );
        let edge = borders::lines(borders, |zone, other| {
            (owner(zone) == Some(clan)) != (owner(other) == Some(clan))
        });
        svg += &format!(
            r#"<clipPath id="clan{number}"><path d="{ground}" clip-rule="evenodd"/></clipPath><g clip-path="url(#clan{number})" fill="none" stroke="{color}"><path d="{edge}" stroke-width="24" stroke-opacity=".26"/><path d="{edge}" stroke-width="5"/></g>"#
        );
    }
    svg
}

/// Steps of the golden angle keep any few colours far apart.
fn tint(number: usize, saturation: usize, lightness: usize) -> String {
    format!(
        "hsl({:.0},{saturation}%,{lightness}%)",
        (number as f32 * 137.5 + 8.0) % 360.0
    )
}

fn page(sheet: &Sheet, layers: &str, labels: &str) -> String {
    let Vec2 { x, y } = sheet.size;
    let whole = sheet.size + 2.0 * MARGIN;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="-{MARGIN} -{MARGIN} {0} {1}" stroke-linejoin="round" stroke-linecap="round">
<defs>
<radialGradient id="paper" r=".75"><stop offset=".4" stop-color="#eee0bd"/><stop offset="1" stop-color="#d6bd8a"/></radialGradient>
<filter id="shadow"><feGaussianBlur stdDeviation="8"/></filter>
<clipPath id="sheet"><rect width="{x}" height="{y}"/></clipPath>
{2}</defs>
<rect x="-{MARGIN}" y="-{MARGIN}" width="{0}" height="{1}" fill="url(#paper)"/>
<g clip-path="url(#sheet)">{layers}</g>
<g id="names">{labels}</g>
<g fill="none" stroke="{INK}"><rect width="{x}" height="{y}" stroke-width="1.5"/><rect x="-8" y="-8" width="{3}" height="{4}" stroke-width="3.5"/></g>
</svg>
"##,
        whole.x,
        whole.y,
        scenery::symbols(),
        x + 16.0,
        y + 16.0
    )
}

impl Sheet<'_> {
    fn zone_at(&self, point: Vec2) -> u16 {
        let shapes = &self.atlas.shapes;
        let cell = point / self.scale;
        let is_inside = cell.min_element() >= 0.0
            && (cell.x as usize) < shapes.width
            && (cell.y as usize) < shapes.height;
        if is_inside {
            shapes.cells[cell.y as usize * shapes.width + cell.x as usize]
        } else {
            NO_ZONE
        }
    }

    fn hexes(&self) -> Hexes {
        Hexes::over(&self.atlas.shapes)
    }
}
