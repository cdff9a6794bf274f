//! A game and one playthrough of it. Each call gives the protocol's events, and the last is `ready`.

use godot::prelude::*;
use serde_json::{Value, json};
use thorp::{Event, File, Game, Options, Playthrough};

use crate::values::{to_json, to_variant};

#[derive(GodotClass)]
#[class(init, base = RefCounted)]
struct ThorpEngine {
    files: Vec<File>,
    game: Option<Game>,
    play: Option<Playthrough>,
}

#[godot_api]
impl ThorpEngine {
    #[func]
    fn add_file(&mut self, folder: String, path: String, content: PackedByteArray) {
        self.files
            .push(File::new(path, content.to_vec()).in_folder(folder));
    }

    /// Makes the game from the files that were added. The playthrough goes on with its own.
    #[func]
    fn load_game(&mut self) -> Variant {
        self.game = None;
        match Game::load(std::mem::take(&mut self.files)) {
            Ok(game) => {
                let warnings = game.warnings().iter().cloned();
                let events = warnings
                    .map(|warning| json!(Event::Warning(warning.into())))
                    .collect();
                self.game = Some(game);
                self.reply(events, true)
            }
            Err(error) => self.reply(errors_of(error), false),
        }
    }

    /// If it fails, the playthrough that was open goes on.
    #[func]
    fn open(&mut self, options: Variant) -> Variant {
        let options = match read_options(&options) {
            Ok(options) => options,
            Err(cause) => return self.refusal(&format!("these are not options: {cause}")),
        };
        let Some(game) = &self.game else {
            return self.refusal("no game is loaded");
        };
        match Playthrough::open(game, options) {
            Ok(play) => {
                self.play = Some(play);
                self.reply(Vec::new(), true)
            }
            Err(error) => self.reply(errors_of(error), false),
        }
    }

    #[func]
    fn send(&mut self, command: Variant) -> Variant {
        let command = match to_json(&command, 0) {
            Ok(command) => command.to_string(),
            Err(cause) => return self.refusal(&cause),
        };
        // A panic, which `godot` catches, may leave the world half changed. It is then not put back.
        let Some(mut play) = self.play.take() else {
            return self.refusal("no playthrough is open; call `open`");
        };
        let events = play.send_json(command);
        self.play = Some(play);
        to_variant(&json!(events))
    }
}

impl ThorpEngine {
    fn refusal(&self, text: &str) -> Variant {
        self.reply(vec![json!({"event": "error", "text": text})], false)
    }

    fn reply(&self, mut events: Vec<Value>, ok: bool) -> Variant {
        let question = self.play.as_ref().and_then(Playthrough::question_number);
        let mut ready = json!({"event": "ready", "ok": ok, "waiting": question.is_some()});
        if let Some(number) = question {
            ready["question"] = number.into();
        }
        events.push(ready);
        to_variant(&Value::Array(events))
    }
}

fn read_options(options: &Variant) -> Result<Options, String> {
    let mut fields = to_json(options, 0)?;
    let save = fields
        .as_object_mut()
        .and_then(|fields| fields.remove("save"));
    let options: Options = serde_json::from_value(fields).map_err(|error| error.to_string())?;
    match save {
        None => Ok(options),
        // It is what Godot gives for a file that it cannot read, and would start a new game.
        Some(Value::String(save)) if save.is_empty() => Err("the save is empty".to_owned()),
        Some(Value::String(save)) => Ok(options.with_world(File::new("save", save))),
        Some(_) => Err("a save is the String that `save` gave".to_owned()),
    }
}

fn errors_of(error: thorp::Error) -> Vec<Value> {
    let diagnostics = error.diagnostics.into_iter();
    diagnostics
        .map(|each| json!(Event::Error(each.into())))
        .collect()
}
