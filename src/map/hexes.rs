//! The grid of exploration: pointed hexes over the same ground as the zones, numbered row after
//! row.

use hexx::{Hex, HexLayout, HexOrientation, OffsetHexMode, Vec2};

use super::shapes::runs;
use crate::base::Set;
use crate::world::{Atlas, NO_ZONE, Shapes};

/// How many hexes lie along the longer side of a map that does not say.
const USUAL_SPAN: f32 = 40.0;

pub(super) struct Hexes {
    pub layout: HexLayout,
    pub columns: usize,
    pub rows: usize,
    width: f32,
}

impl Hexes {
    pub fn over(shapes: &Shapes) -> Hexes {
        let usual = (shapes.width.max(shapes.height) as f32 / USUAL_SPAN).max(1.0);
        let width = shapes.plan.hex_size.map_or(usual, |size| size as f32);
        let radius = width / 3_f32.sqrt();
        // Shifted, so that the middle of a cell is never on the line between two hexes of a row.
        let layout = HexLayout::pointy()
            .with_hex_size(radius)
            .with_origin(Vec2::new(-width / 4.0, 0.0));
        let along = |length: usize, pitch: f32| (length as f32 / pitch) as usize + 2;
        Hexes {
            layout,
            columns: along(shapes.width, width),
            rows: along(shapes.height, 1.5 * radius),
            width,
        }
    }

    pub fn count(&self) -> usize {
        self.columns.saturating_mul(self.rows)
    }

    pub fn hex(&self, number: u32) -> Hex {
        let column = number as usize % self.columns;
        let row = number as usize / self.columns;
        Hex::from_offset_coordinates(
            [column as i32, row as i32],
            OffsetHexMode::Odd,
            HexOrientation::Pointy,
        )
    }

    pub fn number(&self, hex: Hex) -> Option<u32> {
        let [column, row] = hex
            .to_offset_coordinates(OffsetHexMode::Odd, HexOrientation::Pointy)
            .map(|along| along as usize);
        (column < self.columns && row < self.rows).then(|| (row * self.columns + column) as u32)
    }

    /// Some hexes, and all within so many steps of them.
    pub fn around(&self, start: &[u32], steps: i64) -> Set<u32> {
        let (mut reached, mut ring): (Set<u32>, _) = (start.iter().copied().collect(), 0);
        for _ in 0..steps.min((self.columns + self.rows) as i64) {
            for position in std::mem::replace(&mut ring, reached.len())..ring {
                reached.extend(
                    self.hex(reached[position])
                        .all_neighbors()
                        .into_iter()
                        .filter_map(|hex| self.number(hex)),
                );
            }
        }
        reached
    }
}

/// The hexes that have their middle in a zone, or hold the middle of one of its cells.
pub(super) fn of_zone(shapes: &Shapes, zone: usize) -> &[u32] {
    &shapes.hexes.get_or_init(|| {
        let hexes = Hexes::over(shapes);
        let mut all = vec![Vec::<u32>::new(); shapes.neighbors.len()];
        let stride = (hexes.width / 4.0).max(1.0) as usize;
        for (y, row) in shapes.cells.chunks(shapes.width).enumerate() {
            for (run, zone) in runs(row).filter(|(_, zone)| *zone != NO_ZONE) {
                let points = run
                    .clone()
                    .step_by(stride)
                    .chain([run.end - 1])
                    .map(|x| Vec2::new(x as f32 + 0.5, y as f32 + 0.5));
                all[usize::from(zone)].extend(
                    points.filter_map(|point| hexes.number(hexes.layout.world_pos_to_hex(point))),
                );
            }
        }
        for number in 0..hexes.count() as u32 {
            // A hex at the rim belongs to the ground that it overhangs.
            let middle = hexes.layout.hex_to_world_pos(hexes.hex(number));
            let is_near = middle.x < shapes.width as f32 + hexes.width / 2.0
                && middle.y < shapes.height as f32 + hexes.width / 2.0;
            let x = (middle.x as usize).min(shapes.width - 1);
            let y = (middle.y as usize).min(shapes.height - 1);
            if let Some(own) = all
                .get_mut(usize::from(shapes.cells[y * shapes.width + x]))
                .filter(|_| is_near)
            {
                own.push(number);
            }
        }
        for own in &mut all {
            own.sort_unstable();
            own.dedup();
        }
        all
    })[zone]
}

pub(super) fn is_explored(atlas: &Atlas, zone: usize) -> bool {
    of_zone(&atlas.shapes, zone)
        .iter()
        .all(|&hex| atlas.explored[hex as usize])
}

/// As a save holds them: `#` for an explored hex and `.` for another, with nothing after the last
/// `#`.
pub(crate) fn explored_rows(atlas: &Atlas) -> Vec<String> {
    let row = |hexes: &[bool]| {
        hexes
            .iter()
            .map(|&is_explored| if is_explored { '#' } else { '.' })
            .collect::<String>()
    };
    let rows = atlas
        .explored
        .chunks(Hexes::over(&atlas.shapes).columns)
        .map(|hexes| row(hexes).trim_end_matches('.').to_owned());
    let mut rows: Vec<String> = rows.collect();
    while rows.pop_if(|last| last.is_empty()).is_some() {}
    rows
}
