//! A page's own labels, from the phrasebook and in the reader's language.

use crate::base::Map;
use crate::engine::Playthrough;
use crate::interpreter::{About, phrasebook};

const PREFIX: &str = "page_";

/// By the phrase's name, without its `PAGE_`.
#[derive(serde::Serialize)]
pub(crate) struct Words(serde_json::Map<String, serde_json::Value>);

pub(crate) fn words(play: &mut Playthrough) -> Words {
    let labels = play.inspect_for_reader(|machine| {
        let mut labels = Map::default();
        for key in machine.program.catalogue.phrases.keys() {
            if let Some(name) = key.strip_prefix(PREFIX) {
                let label = phrasebook::phrase(machine, key, About::default());
                labels.insert(name.to_owned(), label.unwrap_or_default());
            }
        }
        Ok(labels)
    });
    let mut labels = labels.unwrap_or_default();
    let captions = play.captions();
    labels.insert("yes".to_owned(), captions.yes);
    labels.insert("no".to_owned(), captions.no);
    labels.insert("the_end".to_owned(), captions.the_end);
    let labels = labels.into_iter();
    Words(labels.map(|(name, label)| (name, label.into())).collect())
}
