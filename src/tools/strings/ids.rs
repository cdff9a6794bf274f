//! Gives each `say` line an `@line_` id.
//!
//! Ids are random. One that was counted up, or made from the line's words, would come back after
//! its line was deleted, and the old recording would play for the new line.

use crate::base::{Map, Set, fold, mix};
use crate::compile::Op;
use crate::engine::{File, Game, Role};
use crate::syntax::words;
use crate::tools::saved_text::saved_like;

const PREFIX: &str = "line_";
const HEX_DIGITS: usize = 10;

pub(crate) struct Tagged {
    /// Among the files that were given.
    pub position: usize,
    pub bytes: Vec<u8>,
    pub ids: usize,
}

struct Ids {
    /// In lower case.
    taken: Set<String>,
    seed: u64,
}

/// The new content of those of a game's files that lack ids.
pub(crate) fn add_ids(game: &Game, files: &[File], seed: u64) -> Vec<Tagged> {
    let mut ids = Ids {
        taken: mentioned_ids(files),
        seed,
    };
    let lacking = lacking_ids(game);
    let mut tagged = Vec::new();
    for (position, file) in files.iter().enumerate() {
        let Some((source, places)) = lacking.get(file.full_path().as_str()) else {
            continue;
        };
        let mut text = String::new();
        let mut reached = 0;
        for &place in places {
            text.extend([&source[reached..place], " @", &ids.fresh()]);
            reached = place;
        }
        text.push_str(&source[reached..]);
        tagged.push(Tagged {
            position,
            bytes: saved_like(&file.bytes, &text),
            ids: places.len(),
        });
    }
    tagged
}

/// By path: a file's text, and in order each place where an id belongs.
fn lacking_ids(game: &Game) -> Map<&str, (&str, Set<usize>)> {
    let program = game.program();
    let mut lacking = Map::default();
    for instruction in program.scripts.iter().flat_map(|script| &script.code) {
        if let Op::Say(prose, delivery) = &instruction.op
            && delivery.speaker.is_some()
            && delivery.tags.id.is_none()
            && let text = program.sources.file(prose.span.file)
            && let Some(colon) = text[..prose.span.range().start].rfind(':')
        {
            let path = program.sources.path(prose.span.file);
            let (_, places) = lacking.entry(path).or_insert((text, Set::default()));
            places.insert(text[..colon].trim_end().len());
        }
    }
    for (_, places) in lacking.values_mut() {
        places.sort();
    }
    lacking
}

/// Also those in comments, in scripts that a mod replaces, and in a translation's old entries.
fn mentioned_ids(files: &[File]) -> Set<String> {
    let mut ids = Set::default();
    for file in files {
        if matches!(
            file.role(),
            Some(Role::Script | Role::Catalogue | Role::Locale)
        ) {
            let (text, ..) = encoding_rs::UTF_8.decode(&file.bytes);
            let text = fold(&text);
            let found = words(&text).filter(|word| word.starts_with(PREFIX));
            ids.extend(found.map(str::to_owned));
        }
    }
    ids
}

impl Ids {
    fn fresh(&mut self) -> String {
        loop {
            self.seed = mix(&[self.seed]);
            let number = self.seed >> (64 - 4 * HEX_DIGITS);
            let id = format!("{PREFIX}{number:0HEX_DIGITS$x}");
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_that_only_a_translation_still_has_is_not_given_again() {
        let script = File::new("a.osl", "say \"Zoe\": Yes.\n");
        let game = Game::load([script.clone()]).unwrap();
        let id_given = |files: &[File]| {
            let text = String::from_utf8(add_ids(&game, files, 1).remove(0).bytes).unwrap();
            text.split(['@', ':']).nth(1).unwrap().to_owned()
        };
        let first = id_given(std::slice::from_ref(&script));
        assert_eq!(id_given(std::slice::from_ref(&script)), first);
        let old_entry = format!("#~ msgctxt \"{}\"\n", first.to_uppercase());
        let translation = File::new("locale/es.po", old_entry);
        assert_ne!(id_given(&[script, translation]), first);
    }
}
