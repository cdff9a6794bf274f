//! Lines: joining, smoothing and writing them.

use std::fmt::Write;
use std::hash::Hash;

use hexx::Vec2;

use crate::base::{Map, mix};

/// Joins steps that each lead from one corner to another into closed loops of the steps' own
/// values.
pub(super) fn loops<K: Hash + Eq + Copy, T>(steps: Vec<(K, K, T)>) -> Vec<Vec<(K, T)>> {
    let mut leaving = Map::<K, Vec<(K, T)>>::default();
    let mut all = Vec::new();
    for (from, to, value) in steps {
        leaving.entry(from).or_default().push((to, value));
    }
    for first in 0..leaving.len() {
        while !leaving[first].is_empty() {
            let mut at = leaving.get_index(first).map(|(corner, _)| *corner);
            let mut round = Vec::new();
            while let Some((from, (to, value))) =
                at.and_then(|from| Some((from, leaving.get_mut(&from)?.pop()?)))
            {
                round.push((from, value));
                at = Some(to);
            }
            all.push(round);
        }
    }
    all
}

/// Draws each point toward its neighbours, but for the two ends.
pub(super) fn relaxed(mut points: Vec<Vec2>, rounds: usize) -> Vec<Vec2> {
    for _ in 0..rounds {
        let inner: Vec<Vec2> = points
            .windows(3)
            .map(|three| (three[0] + three[1] * 2.0 + three[2]) / 4.0)
            .collect();
        for (point, moved) in points.iter_mut().skip(1).zip(inner) {
            *point = moved;
        }
    }
    points
}

/// Cuts corners until no stretch is long enough to look straight.
pub(super) fn rounded(mut points: Vec<Vec2>) -> Vec<Vec2> {
    const SHORT_ENOUGH: f32 = 7.0;
    while points
        .windows(2)
        .any(|pair| pair[0].distance(pair[1]) > SHORT_ENOUGH)
    {
        let cuts = points
            .windows(2)
            .flat_map(|pair| [0.25, 0.75].map(|share| pair[0].lerp(pair[1], share)));
        points = points
            .first()
            .copied()
            .into_iter()
            .chain(cuts)
            .chain(points.last().copied())
            .collect();
    }
    points
}

/// From 0 to 1, and the same for the same numbers.
pub(super) fn chance(parts: [i32; 3]) -> f32 {
    (mix(&parts.map(|part| part as u64)) >> 40) as f32 / (1 << 24) as f32
}

/// A smooth random drift of up to 1 in each direction, which turns about once in a `wavelength`.
pub(super) fn drift(point: Vec2, wavelength: f32) -> Vec2 {
    let corner = (point / wavelength).floor();
    let within = (point / wavelength).fract_gl();
    let eased = within * within * (3.0 - 2.0 * within);
    let at = |right: i32, down: i32| {
        Vec2::from([0, 1].map(|axis| {
            chance([corner.x as i32 + right, corner.y as i32 + down, axis]) * 2.0 - 1.0
        }))
    };
    at(0, 0)
        .lerp(at(1, 0), eased.x)
        .lerp(at(0, 1).lerp(at(1, 1), eased.x), eased.y)
}

pub(super) fn through(points: impl IntoIterator<Item = Vec2>) -> String {
    let mut data = String::new();
    for Vec2 { x, y } in points {
        let _ = write!(
            data,
            "{}{x:.1} {y:.1}",
            if data.is_empty() { 'M' } else { ' ' }
        );
    }
    data
}
