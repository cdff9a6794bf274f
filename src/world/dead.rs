//! The dead. Unlike the destroyed they can still be named, but they take no part in anything.

use std::sync::Arc;

use super::World;
use crate::base::{Entity, List, Name, Value};

impl World {
    #[inline]
    pub fn is_dead(&self, entity: Entity) -> bool {
        self.stored(entity, Name::DEAD).is_true() && World::can_die(self.kind(entity))
    }

    #[inline]
    pub(super) fn can_die(kind: Name) -> bool {
        matches!(kind, Name::PERSON | Name::CREATURE)
    }

    pub fn without_the_dead(&self, list: Arc<List>) -> Arc<List> {
        let is_dead = |item: &Value| item.as_entity().is_some_and(|entity| self.is_dead(entity));
        if !list.iter().any(is_dead) {
            return list;
        }
        List::of_distinct(list.iter().filter(|item| !is_dead(item)).cloned().collect()).into()
    }
}
