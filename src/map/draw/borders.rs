//! Turns the staircases between cells into smooth borders, and the explored hexes into one outline.

use hexx::Vec2;

use super::Sheet;
use super::path::{drift, loops, relaxed, rounded, through};
use crate::world::NO_ZONE;

/// What lies beyond the rim of the map.
const OUTSIDE: u16 = NO_ZONE - 1;

type Corner = (i32, i32);

/// A stretch of a zone's border along which one thing lies on the other side.
pub(super) struct Border {
    other: u16,
    points: Vec<Vec2>,
    starts_loop: bool,
}

/// The borders of each zone. Two neighbours get exactly the same line, so that no gap shows between
/// them.
pub(super) fn trace(sheet: &Sheet) -> Vec<Vec<Border>> {
    let shapes = &sheet.atlas.shapes;
    let width = shapes.width as i32;
    let height = shapes.height as i32;
    let cell = |x: i32, y: i32| match (0..width).contains(&x) && (0..height).contains(&y) {
        true => shapes.cells[y as usize * shapes.width + x as usize],
        false => OUTSIDE,
    };
    let mut steps = vec![Vec::new(); sheet.atlas.zones.len()];
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let zone = cell(x, y);
        let corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)];
        for (side, other) in [
            cell(x, y - 1),
            cell(x + 1, y),
            cell(x, y + 1),
            cell(x - 1, y),
        ]
        .into_iter()
        .enumerate()
        {
            if other != zone && zone != NO_ZONE {
                steps[usize::from(zone)].push((corners[side], corners[(side + 1) % 4], other));
            }
        }
    }
    let is_junction = |(x, y): Corner| {
        let around = [
            cell(x - 1, y - 1),
            cell(x, y - 1),
            cell(x, y),
            cell(x - 1, y),
        ];
        (0..4)
            .filter(|&side| around[side] != around[(side + 1) % 4])
            .count()
            > 2
            || (x % width == 0 && y % height == 0)
    };
    steps
        .into_iter()
        .map(|own| {
            loops(own)
                .into_iter()
                .flat_map(|round| stretches(sheet, round, is_junction))
                .collect()
        })
        .collect()
}

fn stretches(
    sheet: &Sheet,
    mut round: Vec<(Corner, u16)>,
    is_junction: impl Fn(Corner) -> bool,
) -> Vec<Border> {
    let topmost = (0..round.len()).min_by_key(|&step| round[step].0);
    let first = round
        .iter()
        .position(|&(corner, _)| is_junction(corner))
        .or(topmost)
        .unwrap_or_default();
    round.rotate_left(first);
    round.extend(round.first().copied());
    let mut borders = Vec::new();
    let mut start = 0;
    for end in
        (1..round.len()).filter(|&step| step + 1 == round.len() || is_junction(round[step].0))
    {
        let corners = round[start..=end]
            .iter()
            .map(|&(corner, _)| corner)
            .collect();
        borders.push(Border {
            other: round[start].1,
            points: smooth(sheet, corners),
            starts_loop: start == 0,
        });
        start = end;
    }
    borders
}

fn smooth(sheet: &Sheet, mut corners: Vec<Corner>) -> Vec<Vec2> {
    // The zone on the other side meets this stretch backwards.
    let is_backwards = corners.iter().rev().lt(corners.iter());
    if is_backwards {
        corners.reverse();
    }
    let stride = (3.0 / sheet.scale).ceil() as usize;
    let kept = corners[..corners.len() - 1]
        .iter()
        .step_by(stride)
        .chain(corners.last());
    let points: Vec<Vec2> = kept
        .map(|&(x, y)| Vec2::new(x as f32, y as f32) * sheet.scale)
        .collect();
    let rounds = (points.len() / 5).clamp(1, 3);
    let mut points: Vec<Vec2> = rounded(relaxed(points, rounds))
        .into_iter()
        .map(|point| weathered(sheet, point))
        .collect();
    if is_backwards {
        points.reverse();
    }
    points
}

/// A coarse grid's borders wander a little, as real ones do. A painted map's are left as painted.
fn weathered(sheet: &Sheet, point: Vec2) -> Vec2 {
    let reach = ((sheet.scale - 4.0) * 0.3).clamp(0.0, 22.0);
    let inland = (point.min(sheet.size - point) / (3.0 * reach + 1.0)).clamp(Vec2::ZERO, Vec2::ONE);
    point
        + (drift(point, 6.0 * reach + 1.0) + drift(point, 2.2 * reach + 1.0) * 0.35)
            * reach
            * inland
}

pub(super) fn outline(borders: &[Border]) -> String {
    let rounds = borders.chunk_by(|_, next| !next.starts_loop);
    rounds
        .map(|round| {
            through(
                round
                    .iter()
                    .flat_map(|border| border.points.iter().copied()),
            ) + "Z"
        })
        .collect()
}

/// Each border once, of those that are wanted by the zones on their two sides.
pub(super) fn lines(borders: &[Vec<Border>], is_wanted: impl Fn(u16, u16) -> bool) -> String {
    let all = borders
        .iter()
        .zip(0..)
        .flat_map(|(own, zone)| own.iter().map(move |border| (zone, border)));
    let wanted = all.filter(|&(zone, border)| {
        zone < border.other && border.other != OUTSIDE && is_wanted(zone, border.other)
    });
    wanted
        .map(|(_, border)| through(border.points.iter().copied()))
        .collect()
}

/// The outline of the explored hexes.
pub(super) fn known_world(sheet: &Sheet) -> String {
    let hexes = sheet.hexes();
    let explored = &sheet.atlas.explored;
    let mut steps = Vec::new();
    for hex in (0..explored.len() as u32)
        .filter(|&number| explored[number as usize])
        .map(|number| hexes.hex(number))
    {
        let around = hex.all_neighbors();
        for side in (0..6).filter(|&side| {
            hexes
                .number(around[side])
                .is_none_or(|other| !explored[other as usize])
        }) {
            // The sum of the three hexes that meet at a corner names it exactly.
            let [from, to] =
                [side + 5, side + 1].map(|beside| hex + around[side] + around[beside % 6]);
            steps.push(((from.x, from.y), (to.x, to.y), ()));
        }
    }
    let place = |((x, y), ()): (Corner, ())| {
        hexes
            .layout
            .fract_hex_to_world_pos(Vec2::new(x as f32, y as f32) / 3.0)
            * sheet.scale
    };
    loops(steps)
        .into_iter()
        .map(|round| through(round.into_iter().map(place)) + "Z")
        .collect()
}
