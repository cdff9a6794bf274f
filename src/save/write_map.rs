//! Writes a save's `[map]`.

use super::write::{Inline, WorldWriter, array, quoted};
use crate::map::{explored_rows, moved_marks};
use crate::world::{Atlas, Ground, World};

/// The lines that say what a map is made from.
pub(super) fn source(atlas: &Atlas, world: &World) -> Vec<String> {
    let plan = &atlas.shapes.plan;
    let mut lines = vec![match &plan.ground {
        Ground::Grid(rows) => format!("grid = {}", one_to_a_line(rows)),
        Ground::Picture(path) => format!("zones = {}", quoted(path)),
    }];
    lines.extend(plan.hex_size.map(|size| format!("hex_size = {size}")));
    let art = ["unexplored", "detailed"].into_iter().zip(&atlas.art);
    lines.extend(art.filter_map(|(key, path)| Some(format!("{key} = {}", quoted(path.as_ref()?)))));
    let of_destroyed = plan
        .marks
        .iter()
        .zip(&atlas.zones)
        .filter(|(_, zone)| !world.is_alive(**zone))
        .map(|(mark, _)| mark);
    let mut blank: Vec<String> = plan
        .blank
        .iter()
        .chain(of_destroyed)
        .map(|mark| quoted(&mark.to_string()))
        .collect();
    blank.sort();
    blank.dedup();
    lines.extend((!blank.is_empty()).then(|| format!("blank = {}", array(blank))));
    lines
}

fn one_to_a_line(rows: &[String]) -> String {
    format!(
        "[\n{}]",
        rows.iter()
            .map(|row| format!("  {},\n", quoted(row)))
            .collect::<String>()
    )
}

impl WorldWriter<'_> {
    pub fn map(&mut self) {
        let Some(atlas) = self.world.atlas() else {
            return;
        };
        self.header(&format!("[map]\n{}", source(atlas, self.world).join("\n")));
        let moved = moved_marks(atlas, self.world);
        if !moved.is_empty() {
            let mut table = Inline::default();
            for (zone, mark) in moved {
                table = table.with(&self.world.id(zone), quoted(&mark));
            }
            self.entry("drawn_as", table);
        }
        let explored = explored_rows(atlas);
        if !explored.is_empty() {
            self.entry("explored", one_to_a_line(&explored));
        }
    }
}
