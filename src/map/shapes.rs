//! Works out the shape of each zone, and which zones share an edge.

use std::ops::Range;
use std::sync::OnceLock;

use super::picture::Pixels;
use crate::base::Map;
use crate::world::{MapMark, NO_ZONE, Plan, Shapes};

/// A pixel of no listed colour, until it has joined a zone.
const STRAY: u16 = NO_ZONE - 1;
pub(super) const MOST_ZONES: usize = STRAY as usize;

/// The rows must be equally long.
pub(super) fn of_grid(plan: &Plan, rows: &[String]) -> Shapes {
    let zones = zones_by_mark(plan);
    let cells = rows
        .iter()
        .flat_map(|row| row.chars())
        .map(|key| zones.get(&MapMark::Key(key)).copied().unwrap_or(NO_ZONE));
    finish(
        plan,
        rows.first().map_or(0, |row| row.chars().count()),
        rows.len(),
        cells.collect(),
    )
}

pub(super) fn of_picture(plan: &Plan, pixels: &Pixels) -> Shapes {
    let zones = zones_by_mark(plan);
    let mut cells = Vec::with_capacity(pixels.width * pixels.height);
    let mut strays = Vec::new();
    let mut paint = |pixel: &[u8], length: usize| {
        let (color, alpha) = match *pixel {
            [red, green, blue, ref alpha @ ..] => ([red, green, blue], alpha.first()),
            [grey, ref alpha @ ..] => ([grey; 3], alpha.first()),
            [] => return,
        };
        let zone = match alpha {
            Some(0) => NO_ZONE,
            _ => zones.get(&MapMark::Color(color)).copied().unwrap_or(STRAY),
        };
        strays.extend((zone == STRAY).then_some(cells.len()..cells.len() + length));
        cells.resize(cells.len() + length, zone);
    };
    let mut rest = &pixels.bytes[..];
    let size = pixels.channels;
    while rest.len() >= size {
        // Bytes that equal those one pixel on are the same colour, however many channels it has.
        let length = alike(rest, &rest[size..]) / size + 1;
        paint(&rest[..size], length);
        rest = &rest[length * size..];
    }
    absorb(&mut cells, pixels.width, &strays);
    finish(plan, pixels.width, pixels.height, cells)
}

/// Each stretch of one zone in a row.
pub(super) fn runs(row: &[u16]) -> impl Iterator<Item = (Range<usize>, u16)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (zone, rest) = row[start..].split_first()?;
        let run = start..start + 1 + alike(&row[start..], rest);
        start = run.end;
        Some((run, *zone))
    })
}

/// How far two slices agree. It compares blocks first, since a painted map is mostly long stretches
/// of one colour.
fn alike<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    const BLOCK: usize = 16;
    let blocks = a
        .as_chunks::<BLOCK>()
        .0
        .iter()
        .zip(b.as_chunks::<BLOCK>().0)
        .take_while(|(a, b)| a == b)
        .count()
        * BLOCK;
    blocks
        + a[blocks..]
            .iter()
            .zip(&b[blocks..])
            .take_while(|(a, b)| a == b)
            .count()
}

fn zones_by_mark(plan: &Plan) -> Map<MapMark, u16> {
    plan.blank
        .iter()
        .map(|&mark| (mark, NO_ZONE))
        .chain(plan.marks.iter().copied().zip(0..))
        .collect()
}

/// Gives each stray pixel to the nearest zone, a ring at a time.
fn absorb(cells: &mut [u16], width: usize, strays: &[Range<usize>]) {
    let count = cells.len();
    let around = |cell: usize| {
        let x = cell % width;
        let sides = [
            (x > 0).then(|| cell - 1),
            cell.checked_sub(width),
            (x + 1 < width).then_some(cell + 1),
            Some(cell + width),
        ];
        sides
            .into_iter()
            .flatten()
            .filter(move |&side| side < count)
    };
    let joined = |cell| {
        Some((
            cell,
            around(cell)
                .map(|side| cells[side])
                .find(|&zone| zone != STRAY)?,
        ))
    };
    let mut reached: Vec<(usize, u16)> = strays
        .iter()
        .cloned()
        .flatten()
        .filter_map(joined)
        .collect();
    for &(cell, zone) in &reached {
        cells[cell] = zone;
    }
    while !reached.is_empty() {
        for (cell, zone) in std::mem::take(&mut reached) {
            for side in around(cell) {
                if cells[side] == STRAY {
                    cells[side] = zone;
                    reached.push((side, zone));
                }
            }
        }
    }
    if cells.first() == Some(&STRAY) {
        cells.fill(NO_ZONE);
    }
}

fn finish(plan: &Plan, width: usize, height: usize, cells: Vec<u16>) -> Shapes {
    let mut neighbors = vec![Vec::new(); plan.marks.len()];
    let mut above = Vec::<(Range<usize>, u16)>::new();
    // A zone is listed among its own until the end, which shows that it has cells.
    let mut meet = |a: u16, b: u16| {
        if a != NO_ZONE && b != NO_ZONE && !neighbors[usize::from(a)].contains(&b) {
            neighbors[usize::from(a)].push(b);
            neighbors[usize::from(b)].extend(Some(a).filter(|_| a != b));
        }
    };
    for row in cells.chunks(width.max(1)) {
        let (row, mut first): (Vec<_>, _) = (runs(row).collect(), 0);
        for pair in row.windows(2) {
            meet(pair[0].1, pair[1].1);
        }
        for (run, zone) in &row {
            meet(*zone, *zone);
            first += above[first..]
                .iter()
                .take_while(|(other, _)| other.end <= run.start)
                .count();
            for (_, other) in above[first..]
                .iter()
                .take_while(|(other, _)| other.start < run.end)
            {
                meet(*zone, *other);
            }
        }
        above = row;
    }
    let has_cells = neighbors.iter().map(|own| !own.is_empty()).collect();
    for (own, zone) in neighbors.iter_mut().zip(0..) {
        own.retain(|&other| other != zone);
        own.sort_unstable();
    }
    Shapes {
        plan: plan.clone(),
        width,
        height,
        cells,
        neighbors,
        has_cells,
        hexes: OnceLock::new(),
    }
}
