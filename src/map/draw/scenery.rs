//! Rivers, woods and mountains, for a map that has no art of its own.

use hexx::Vec2;

use super::labels::{Placed, ZonePoints};
use super::path::{chance, drift, rounded, through};
use super::{Land, Sheet, WATER};
use crate::base::{Set, Value};
use crate::world::NO_ZONE;

/// The distance between symbols, in pixels.
const PITCH: f32 = 21.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Terrain {
    Plain,
    Fields,
    Forest,
    Hills,
    Mountains,
    Marsh,
    Water,
}

/// Each terrain's words, its colour, the share of its ground that has a symbol, and that symbol.
const TERRAINS: [(Terrain, &[&str], &str, f32, &str); 7] = [
    (
        Terrain::Plain,
        &["plain"],
        "#cdd49a",
        0.14,
        r##"<path d="M-4 0l-2-4M0 0v-6M4 0l2-4" fill="none" stroke="#7f8b4e"/>"##,
    ),
    (
        Terrain::Fields,
        &["field", "farm"],
        "#e2d695",
        0.2,
        r##"<path d="M-9 0l5-7M-4 0l5-7M1 0l5-7M6 0l5-7" fill="none" stroke="#ad9647"/>"##,
    ),
    (
        Terrain::Forest,
        &["forest", "wood"],
        "#a5bd85",
        0.86,
        r##"<path d="M0 3v-6" stroke="#4b3b24"/><path d="M-7-4c-4-3-2-8 1-9c0-7 12-7 12 0c3 1 5 6 1 9c-3 3-11 3-14 0z" fill="#6f9760" stroke="#3f5d3a"/>"##,
    ),
    (
        Terrain::Hills,
        &["hill", "moor", "down"],
        "#d2c895",
        0.3,
        r##"<path d="M-16 2q9-14 16-13t16 13" fill="#d9cf9c" stroke="#85703f"/><path d="M4-7l-1 5M8-4l-1 4" stroke="#a38f58"/>"##,
    ),
    (
        Terrain::Mountains,
        &["mountain", "peak"],
        "#c7bda7",
        0.42,
        r##"<path d="M-20 4l13-22l3 2l5-12l19 32z" fill="#e7e0cf"/><path d="M1-28l19 32h-15l-5-13l3-7z" fill="#9d917c"/><path d="M-20 4l13-22l3 2l5-12l19 32" fill="none" stroke="#574b39"/>"##,
    ),
    (
        Terrain::Marsh,
        &["marsh", "swamp", "fen", "bog"],
        "#b3c7a8",
        0.36,
        r##"<path d="M-9 0h18M-5 3h10M-3 0l-2-6M0 0v-8M3 0l2-6" fill="none" stroke="#567a6a"/>"##,
    ),
    (
        Terrain::Water,
        &["water", "lake", "sea"],
        WATER,
        0.06,
        r##"<path d="M-10 0q2.5-4 5 0t5 0t5 0t5 0" fill="none" stroke="#6f9aa3"/>"##,
    ),
];

impl Terrain {
    /// A wild zone that does not say is forest.
    pub fn of(terrain: &Value, is_wild: bool) -> Terrain {
        let word = terrain.as_text().map_or("", |word| word.folded());
        let known = TERRAINS
            .iter()
            .find(|(_, words, ..)| words.iter().any(|known| word.contains(known)));
        known.map_or(
            if is_wild {
                Terrain::Forest
            } else {
                Terrain::Plain
            },
            |(terrain, ..)| *terrain,
        )
    }

    pub fn color(self) -> &'static str {
        TERRAINS[self as usize].2
    }
}

pub(super) fn symbols() -> String {
    let sketched = r##"<path id="sketch" d="M-20 4l13-22l3 2l5-12l19 32M1-28l2 12l-3 7" fill="none" stroke="#a48b60" stroke-width="1.3"/>"##;
    let all = TERRAINS.iter().map(|(_, words, .., symbol)| {
        format!("<g id=\"{}\" stroke-width=\"1.2\">{symbol}</g>\n", words[0])
    });
    all.collect::<String>() + sketched
}

/// What the unexplored layer shows, which is only great rivers and some peaks, and what the
/// detailed one does.
pub(super) fn draw(
    sheet: &Sheet,
    lands: &[Land],
    survey: &ZonePoints,
    labels: &[Placed],
) -> [String; 2] {
    let rivers = rivers(sheet, lands, survey);
    let course: String = rivers
        .iter()
        .map(|river| through(river.iter().copied()))
        .collect();
    let mut sketch =
        format!(r##"<path d="{course}" fill="none" stroke="#a48b60" stroke-width="1.6"/>"##);
    let mut detail = format!(
        r##"<path d="{course}" fill="none" stroke="#48656b" stroke-width="8" clip-path="url(#land)"/><path d="{course}" fill="none" stroke="{WATER}" stroke-width="5.5" clip-path="url(#land)"/>"##
    );
    let terrain_at = |point| {
        lands
            .get(usize::from(sheet.zone_at(point)))
            .map_or(Terrain::Water, |land| land.terrain)
    };
    let wet: Vec<Vec2> = rivers.into_iter().flatten().step_by(2).collect();
    let counts = (sheet.size / PITCH).ceil();
    for (x, y) in (0..counts.y as i32).flat_map(|y| (0..counts.x as i32).map(move |x| (x, y))) {
        let [across, down, luck, growth] = [2, 3, 4, 5].map(|roll| chance([x, y, roll]));
        let point = Vec2::new(
            x as f32 + (y % 2) as f32 / 2.0 + across * 0.6,
            y as f32 + down * 0.6,
        ) * PITCH;
        let (terrain, words, _, share, _) = TERRAINS[terrain_at(point) as usize];
        let (middle, reach) = if terrain == Terrain::Mountains {
            (point - Vec2::Y * 12.0, 19.0)
        } else {
            (point - Vec2::Y * 5.0, 11.0)
        };
        let is_clear = || {
            [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                .iter()
                .all(|&side| terrain_at(middle + side * reach * 1.3) == terrain)
                && !labels
                    .iter()
                    .any(|label| label.covers(middle, Vec2::splat(reach * 0.7)))
                && wet.iter().all(|bank| bank.distance(middle) > reach + 6.0)
        };
        if luck < share && is_clear() {
            let place = format!(
                r#"transform="translate({:.0} {:.0}) scale({:.2})""#,
                point.x,
                point.y,
                0.85 + growth * 0.35
            );
            detail += &format!(r##"<use href="#{}" {place}/>"##, words[0]);
            if terrain == Terrain::Mountains && (x + y / 2) % 3 == 0 && y % 2 == 0 {
                sketch += &format!(r##"<use href="#sketch" {place}/>"##);
            }
        }
    }
    [sketch, detail]
}

/// Joins the zones that have a river, with no loops, and leads each river to open water if it comes
/// by any.
fn rivers(sheet: &Sheet, lands: &[Land], survey: &ZonePoints) -> Vec<Vec<Vec2>> {
    let has_river = |zone: &u16| lands[usize::from(*zone)].has_river;
    // Beside the middle, which the zone's name will want.
    let ford = |zone: u16| {
        Some(survey.heart(&[zone]) + Vec2::Y * 34.0)
            .filter(|&point| sheet.zone_at(point) == zone)
            .unwrap_or(survey.heart(&[zone]))
    };
    let next_to = |zone: u16| {
        sheet.atlas.shapes.neighbors[usize::from(zone)]
            .iter()
            .copied()
            .filter(has_river)
    };
    let mut mouths: Vec<(u16, Option<Vec2>)> = (0..lands.len() as u16)
        .filter(has_river)
        .map(|zone| (zone, mouth(sheet, lands, zone, ford(zone))))
        .collect();
    mouths.sort_by_key(|&(zone, mouth)| (mouth.is_none(), next_to(zone).count()));
    let mut joined = Set::default();
    let mut rivers = Vec::<Vec<Vec2>>::new();
    for (first, mouth) in mouths {
        let mut branches = Vec::from_iter(joined.insert(first).then_some((first, mouth)));
        while let Some((mut zone, downstream)) = branches.pop() {
            let is_tributary = downstream.is_none()
                && (zone != first || next_to(zone).any(|next| joined.contains(&next)));
            let mut course: Vec<Vec2> = downstream.into_iter().chain([ford(zone)]).collect();
            while let Some(next) = next_to(zone)
                .filter(|next| !joined.contains(next))
                .min_by_key(|&next| next_to(next).filter(|on| !joined.contains(on)).count())
            {
                joined.insert(next);
                branches.push((zone, None));
                course.push(ford(next));
                zone = next;
            }
            let mut river = if course.len() > 1 {
                meandering(course)
            } else {
                continue;
            };
            // A tributary ends on the water that it runs into.
            let nearest = rivers
                .iter()
                .flatten()
                .min_by(|a, b| a.distance(river[0]).total_cmp(&b.distance(river[0])));
            if let Some(&meeting) = nearest.filter(|_| is_tributary) {
                river.insert(0, meeting);
            }
            rivers.push(river);
        }
    }
    rivers
}

/// The nearest point of open water that can be reached from a point without leaving its zone.
fn mouth(sheet: &Sheet, lands: &[Land], zone: u16, from: Vec2) -> Option<Vec2> {
    let shores = (0..24_u8).filter_map(|turn| {
        let way = Vec2::from_angle(f32::from(turn) * std::f32::consts::TAU / 24.0);
        let shore = (1_u16..500)
            .map(|step| from + way * f32::from(step) * 4.0)
            .find(|&point| sheet.zone_at(point) != zone)?;
        let is_water = lands
            .get(usize::from(sheet.zone_at(shore)))
            .map_or(sheet.zone_at(shore) == NO_ZONE, |land| {
                land.terrain == Terrain::Water
            });
        (is_water && shore.min_element() > 0.0 && shore.cmplt(sheet.size).all())
            .then_some(shore + way * 26.0)
    });
    shores.min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
}

fn meandering(course: Vec<Vec2>) -> Vec<Vec2> {
    let bent = |point: Vec2| point + drift(point, 64.0) * 20.0 + drift(point, 24.0) * 6.0;
    rounded(course).into_iter().map(bent).collect()
}
