//! Pictures, sounds and portraits that name no file, in a game that has an `assets` folder.

use super::Lints;
use super::survey::Holder;
use crate::base::{Cue, Span, Value, excerpt, fault};
use crate::compile::{Node, Op};
use crate::tools::reading::PORTRAIT;

impl Lints<'_> {
    pub(super) fn missing_assets(&mut self) {
        if !self.game.assets().has_folder {
            return;
        }
        for script in &self.program.scripts {
            if let Some(picture) = &script.picture {
                self.asset("image", picture, Some(script.header()));
            }
            for instruction in &script.code {
                let (sort, value) = match &instruction.op {
                    Op::Cue(Cue::Picture, value) => ("image", value),
                    Op::Cue(Cue::Music | Cue::Sound, value) => ("audio", value),
                    _ => continue,
                };
                if let Node::Constant(Value::Text(name)) = &value.node {
                    self.asset(sort, name, Some(value.span));
                }
            }
        }
        self.missing_portraits();
    }

    fn missing_portraits(&mut self) {
        let Some(property) = self.world.names().find(PORTRAIT) else {
            return;
        };
        let holder = Holder::Property(property);
        let places = self.game.places();
        for portrait in self.survey.values.get(&holder).into_iter().flatten() {
            let has_it =
                |entity: &_| self.world.stored(*entity, property).as_text() == Some(portrait);
            let in_world = self.world.entities().find(has_it);
            let span = match in_world {
                Some(entity) => places.element(&self.world.id(entity), PORTRAIT, usize::MAX),
                None => self.survey.stores.get(&holder).copied(),
            };
            self.asset("image", portrait, span);
        }
    }

    /// An empty name asks for silence, or for no picture.
    fn asset(&mut self, sort: &str, name: &str, span: Option<Span>) {
        let assets = self.game.assets();
        if name.is_empty() || assets.has(sort, name) {
            return;
        }
        let (what, endings) = match sort {
            "image" => ("picture", ".svg, .png, .jpg or .webp"),
            _ => ("sound", ".mp3, .m4a, .ogg or .wav"),
        };
        let missing = fault!(
            "there is no {what} \"{}\" in the `assets` folder",
            excerpt(name)
        )
        .suggest(name, assets.of_sort(sort).map(|asset| asset.stem()))
        .or_hint(&format!(
            "put a file of that name there, such as a {endings}"
        ));
        let missing = match span {
            Some(span) => missing.at(span),
            None => missing,
        };
        self.warn("missing-asset", missing);
    }
}
