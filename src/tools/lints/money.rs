//! A player whose money stands under a name that no trader looks for.

use super::Lints;
use super::survey::Holder;
use crate::base::{Name, fault};

const OTHER_NAMES: [&str; 6] = ["money", "coins", "cash", "gold", "silver", "pennies"];

impl Lints<'_> {
    pub(super) fn money(&mut self) {
        let Some(trader) = crate::things::first_trader(self.program) else {
            return;
        };
        let Some(player) = self.world.entity_with_id(Name::PLAYER) else {
            return;
        };
        let has = |name: Name| !self.world.stored(player, name).is_nothing();
        let mut names = OTHER_NAMES.into_iter();
        let other = names.find(|name| self.world.names().find(name).is_some_and(has));
        let is_read = |name: &&str| {
            let name = self.world.names().find(name);
            name.is_some_and(|name| self.survey.reads.contains_key(&Holder::Property(name)))
        };
        if let Some(other) = other.filter(|other| !has(Name::PURSE) && !is_read(other)) {
            let fault = fault!(
                trader =>
                "the player has `{other}`, but a trader looks only at the player's `purse`";
                "call it `purse` in the world"
            );
            self.warn("no-purse", fault);
        }
    }
}
