//! The map as a world holds it: shapes that never change, and which hexes are explored.

use std::sync::{Arc, OnceLock};

use super::World;
use super::journal::Undo;
use crate::base::{Entity, Text};

/// Stands for a cell of no zone.
pub(crate) const NO_ZONE: u16 = u16::MAX;

#[derive(Clone)]
pub(crate) struct Atlas {
    pub shapes: Arc<Shapes>,
    /// In the order of the shapes. Some may have been destroyed since.
    pub zones: Vec<Entity>,
    /// The pictures for the unexplored and the detailed layer.
    pub art: [Option<Text>; 2],
    /// By hex, row after row.
    pub explored: Arc<Vec<bool>>,
}

/// What the shapes are made from. Two worlds with one plan can share them.
#[derive(Clone, PartialEq)]
pub(crate) struct Plan {
    pub ground: Ground,
    /// The mark of each zone.
    pub marks: Vec<Mark>,
    /// The marks of ground that belongs to no zone.
    pub blank: Vec<Mark>,
    /// A hex's width, in cells.
    pub hex_size: Option<f64>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Ground {
    Grid(Vec<String>),
    Picture(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Mark {
    Key(char),
    Color([u8; 3]),
}

pub(crate) struct Shapes {
    pub plan: Plan,
    pub width: usize,
    pub height: usize,
    /// The zone of each cell or pixel, row after row.
    pub cells: Vec<u16>,
    pub neighbors: Vec<Vec<u16>>,
    pub has_cells: Vec<bool>,
    /// The hexes of each zone, once anything has asked.
    pub hexes: OnceLock<Vec<Vec<u32>>>,
}

impl World {
    pub fn atlas(&self) -> Option<&Atlas> {
        self.atlas.as_ref()
    }

    /// Only for a world being opened.
    pub fn set_atlas(&mut self, atlas: Atlas) {
        self.atlas = Some(atlas);
    }

    pub fn explore(&mut self, hexes: impl IntoIterator<Item = u32>) {
        let Some(atlas) = &mut self.atlas else { return };
        let explored = Arc::make_mut(&mut atlas.explored);
        let new: Vec<u32> = hexes
            .into_iter()
            .filter(|&hex| !std::mem::replace(&mut explored[hex as usize], true))
            .collect();
        self.journal.record(Undo::Explored(new.into()));
    }

    pub(super) fn unexplore(&mut self, hexes: &[u32]) {
        if let Some(atlas) = &mut self.atlas {
            let explored = Arc::make_mut(&mut atlas.explored);
            for &hex in hexes {
                explored[hex as usize] = false;
            }
        }
    }
}

impl std::fmt::Display for Mark {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Mark::Key(key) => write!(f, "{key}"),
            Mark::Color([red, green, blue]) => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
        }
    }
}
