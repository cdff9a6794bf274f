//! Writes a save's `[map]`.

use super::write::{Writer, quoted};
use crate::map::explored_rows;
use crate::world::Ground;

impl Writer<'_> {
    pub fn map(&mut self) {
        let world = self.world;
        let Some(atlas) = world.atlas() else { return };
        let (plan, texts) = (&atlas.shapes.plan, |texts: &[String]| texts.iter().map(|text| quoted(text)).collect());
        self.header("[map]");
        match &plan.ground {
            Ground::Grid(rows) => self.array_entry("grid", texts(rows)),
            Ground::Picture(path) => self.entry("zones", quoted(path)),
        }
        plan.hex_size.into_iter().for_each(|size| self.entry("hex_size", size));
        for (key, path) in ["unexplored", "detailed"].into_iter().zip(&atlas.art) {
            path.iter().for_each(|path| self.entry(key, quoted(path)));
        }
        let of_destroyed =
            plan.marks.iter().zip(&atlas.zones).filter(|(_, zone)| !world.is_alive(**zone)).map(|(mark, _)| mark);
        let mut blank: Vec<String> = plan.blank.iter().chain(of_destroyed).map(ToString::to_string).collect();
        blank.sort();
        self.array_entry("blank", texts(&blank));
        self.array_entry("explored", texts(&explored_rows(atlas)));
    }
}
