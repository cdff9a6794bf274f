//! Finds the `renamed` lines that would put a value under the wrong name, or could not be followed.

use super::names::{Category, Inventory};
use super::{Loss, renamed_line, word};
use crate::base::Text;
use crate::save::Renames;

pub(super) fn losses(
    before: &Inventory,
    renames: &Renames,
    is_accepted: impl Fn(&str) -> bool,
) -> Vec<Loss> {
    let mut losses = Vec::new();
    for category in Category::ALL
        .into_iter()
        .filter(|category| category.has_values())
    {
        let namespace = category.namespace();
        let names = before.saved(category);
        for (&name, possible) in names.iter().zip(renames.of_all(namespace, &names)) {
            let wanted = renames.of(namespace, name);
            let alone = renames.given_held(namespace, name, |other| {
                before.is_in_every_save(category, other)
            });
            let what = category.word();
            if is_accepted(name) {
                continue;
            } else if Text::from(possible) != Text::from(wanted) {
                let what = format!(
                    "the {what} `{name}` is renamed to `{wanted}`, which a save may have too; \
                     `{name}` would then keep its old name.\nGive it a name of its own, or \
                     accept that:"
                );
                losses.push(Loss {
                    what,
                    mend: Some(format!("retired {}", word(name))),
                });
            } else if Text::from(alone) != Text::from(wanted) {
                let what = format!(
                    "in a save that has the {what} `{name}` and no `{wanted}`, its value would \
                     go on to `{alone}`.\nMove the line `{}` above `{}`.",
                    renamed_line(wanted, renames.follow(wanted, |_| true)),
                    renamed_line(name, wanted)
                );
                losses.push(Loss { what, mend: None });
            }
        }
    }
    losses
}
