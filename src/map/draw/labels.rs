//! Finds each name a place in its own land where it covers no other.

use hexx::Vec2;

use super::lettering::{LetteredLine, Lettering, UNITS, escaped};
use super::{INK, Sheet};
use crate::base::{Text, excerpt};
use crate::world::NO_ZONE;

/// The distance between the points that are tried, in pixels.
const PITCH: f32 = 7.0;
const LINE_HEIGHT: f32 = 1.12;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rank {
    Tribe,
    Clan,
    Zone,
}

pub(super) struct Label {
    pub text: Text,
    pub rank: Rank,
    pub zones: Vec<u16>,
}

pub(super) struct Placed {
    label: Label,
    lines: Vec<LetteredLine>,
    size: f32,
    middle: Vec2,
    /// From the middle to a corner.
    reach: Vec2,
}

/// Points spread evenly over each zone. Every zone has at least one.
pub(super) struct ZonePoints(Vec<Vec<Vec2>>);

impl ZonePoints {
    pub fn of(sheet: &Sheet) -> ZonePoints {
        let mut zones = vec![Vec::new(); sheet.atlas.zones.len()];
        let counts = (sheet.size / PITCH).ceil();
        for (x, y) in (0..counts.y as u32).flat_map(|y| (0..counts.x as u32).map(move |x| (x, y))) {
            let point = (Vec2::new(x as f32, y as f32) + 0.5) * PITCH;
            if let Some(points) = zones.get_mut(usize::from(sheet.zone_at(point))) {
                points.push(point);
            }
        }
        let shapes = &sheet.atlas.shapes;
        for (cell, &zone) in shapes
            .cells
            .iter()
            .enumerate()
            .filter(|(_, zone)| **zone != NO_ZONE)
        {
            if zones[usize::from(zone)].is_empty() {
                zones[usize::from(zone)].push(
                    (Vec2::new((cell % shapes.width) as f32, (cell / shapes.width) as f32) + 0.5)
                        * sheet.scale,
                );
            }
        }
        ZonePoints(zones)
    }

    /// The point of some zones that is nearest their centre of area.
    pub fn heart(&self, zones: &[u16]) -> Vec2 {
        let center = self.points(zones).sum::<Vec2>() / self.points(zones).count() as f32;
        self.points(zones)
            .min_by(|a, b| a.distance(center).total_cmp(&b.distance(center)))
            .unwrap_or_default()
    }

    fn points(&self, zones: &[u16]) -> impl Iterator<Item = Vec2> {
        zones
            .iter()
            .flat_map(|&zone| &self.0[usize::from(zone)])
            .copied()
    }
}

/// A name for which there is no room, even small, is left out.
pub(super) fn place(
    sheet: &Sheet,
    survey: &ZonePoints,
    labels: Vec<Label>,
    lettering: Lettering,
) -> Vec<Placed> {
    let mut placed = Vec::<Placed>::new();
    for label in labels {
        let heart = survey.heart(&label.zones);
        let breadth = (survey.points(&label.zones).count() as f32).sqrt() * PITCH;
        let (usual, least) = match label.rank {
            Rank::Tribe => (27.0, 13.0),
            Rank::Clan => ((breadth / 9.0).clamp(22.0, 40.0), 12.0),
            Rank::Zone => ((breadth / 11.0).clamp(17.0, 28.0), 9.0),
        };
        let mut best: Option<(f32, usize, f32, Vec2, Vec2)> = None;
        let mut forms = forms(&label, lettering);
        for (form, lines) in forms.iter().enumerate() {
            for size in [1.0, 0.85, 0.7, 0.5].map(|share| (usual * share).max(least)) {
                let width = lines.iter().map(|line| line.width).fold(0.0, f32::max);
                let reach = Vec2::new(width, lines.len() as f32 * LINE_HEIGHT) * size / 2.0 + 3.0;
                let handicap = (1.0 - size / usual) * 5.0 + form as f32 * 0.5;
                for middle in survey
                    .points(&label.zones)
                    .map(|point| point.min(sheet.size - reach).max(reach))
                {
                    let stray = handicap + middle.distance(heart) / breadth * 2.5;
                    if best.is_some_and(|(cost, ..)| cost <= stray)
                        || placed.iter().any(|other| other.covers(middle, reach))
                    {
                        continue;
                    }
                    let probes = [-1.0, -0.5, 0.0, 0.5, 1.0].into_iter().flat_map(|x| {
                        [-1.0, 1.0].map(|y| middle + (reach + 5.0) * Vec2::new(x, y))
                    });
                    let cost = stray
                        + probes
                            .filter(|&probe| !label.zones.contains(&sheet.zone_at(probe)))
                            .count() as f32
                            * 0.5;
                    best = best
                        .filter(|(least, ..)| *least <= cost)
                        .or(Some((cost, form, size, middle, reach)));
                }
            }
        }
        placed.extend(best.map(|(_, form, size, middle, reach)| Placed {
            label,
            lines: forms.swap_remove(form),
            size,
            middle,
            reach,
        }));
    }
    placed
}

/// On one line, and on two if it has a space.
fn forms(label: &Label, lettering: Lettering) -> Vec<Vec<LetteredLine>> {
    let text = excerpt(&label.text)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let set = |words: &str| match label.rank {
        Rank::Tribe => lettering(&words.to_uppercase(), Rank::Tribe),
        rank => lettering(words, rank),
    };
    let middle = text
        .match_indices(' ')
        .map(|(at, _)| at)
        .min_by_key(|at| at.abs_diff(text.len() / 2));
    [vec![set(&text)]]
        .into_iter()
        .chain(middle.map(|at| vec![set(&text[..at]), set(&text[at + 1..])]))
        .collect()
}

impl Placed {
    pub fn covers(&self, middle: Vec2, reach: Vec2) -> bool {
        (self.middle - middle).abs().cmplt(self.reach + reach).all()
    }

    pub fn svg(&self) -> String {
        let color = if self.label.rank == Rank::Tribe {
            "#7c2d1c"
        } else {
            INK
        };
        let mut svg = format!(
            r#"<g fill="{color}"><title>{}</title>"#,
            escaped(&self.label.text)
        );
        for (line, row) in self.lines.iter().zip(0_u8..) {
            let down = (f32::from(row) - self.lines.len() as f32 / 2.0) * LINE_HEIGHT + 0.87;
            let Vec2 { x, y } = self.middle + Vec2::new(-line.width / 2.0, down) * self.size;
            svg += &format!(
                r##"<g transform="translate({x:.1} {y:.1}) scale({:.3})" stroke="#f6eed6" stroke-opacity=".75" stroke-width="20" paint-order="stroke">{}</g>"##,
                self.size / UNITS,
                line.svg
            );
        }
        svg + "</g>\n"
    }
}
