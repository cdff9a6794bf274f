//! Placeholders in the texts of a world file, which are shown as they are typed.

use super::Lints;
use crate::base::{Name, excerpt, fault};
use crate::syntax::is_name;

const SHOWN: [Name; 4] = [
    Name::DESCRIPTION,
    Name::INSCRIPTION,
    Name::NAME,
    Name::SHORT,
];

/// The tags of HTML that nothing closes.
const LONE_TAGS: [&str; 3] = ["br", "hr", "p"];

impl Lints<'_> {
    pub(super) fn placeholders_in_the_world(&mut self) {
        let world = self.world;
        for entity in world.entities() {
            for name in SHOWN {
                let value = world.stored(entity, name);
                let Some(inside) = value.as_text().and_then(|text| first_placeholder(text)) else {
                    continue;
                };
                let id = world.id(entity);
                let property = world.spelling(name);
                let Some(place) = self.game.places().property(&id, property) else {
                    continue;
                };
                let shown = fault!(
                    place =>
                    "a world file's texts take no placeholders, so the player would read `<{}>`",
                    excerpt(inside);
                    "set it from a script, as in `{id}.{property} = \"…\"`, or give it to a type \
                     in a .dat file"
                );
                self.warn("code-in-prose", shown);
            }
        }
    }
}

/// What stands between the first `<` and `>` that a script would take for a placeholder.
fn first_placeholder(text: &str) -> Option<&str> {
    // A text with a closing tag is markup for a host.
    if text.contains("</") {
        return None;
    }
    let bracketed = text.split('<').skip(1);
    let mut bracketed = bracketed.filter_map(|rest| Some(rest.split_once('>')?.0));
    bracketed.find(|inside| is_placeholder(inside))
}

fn is_placeholder(inside: &str) -> bool {
    let head = inside.split([':', '(']).next().unwrap_or_default();
    let is_path = head.trim_start_matches('.').split('.').all(is_name);
    let has_choices = inside.starts_with(char::is_alphabetic) && inside.contains('/');
    let tag = inside.trim_end_matches(['/', ' ']).to_ascii_lowercase();
    let is_markup = LONE_TAGS.contains(&tag.as_str()) || inside.contains("://");
    let has_attributes = inside.contains("=\"") || inside.contains("='");
    (is_path || has_choices || inside.starts_with('(')) && !is_markup && !has_attributes
}
