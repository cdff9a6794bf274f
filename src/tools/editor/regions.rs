//! Finds the regions of a line of any of a game's files.

use crate::base::Span;
use crate::engine::Trees;
use crate::syntax::Regions;

pub(super) fn regions_of(trees: &Trees, line: Span) -> Regions<'_> {
    let text = trees.sources.text(line);
    match trees.scripts.get(&line.file) {
        Some(parsed) => Regions::in_script(text, line.range().start, &parsed.tree.layout),
        // What a world file says is written as in a catalogue.
        None => Regions::in_catalogue(text),
    }
}
