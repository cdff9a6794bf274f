//! Whether some lists can each give a different entity: bipartite matching by augmenting paths.

use crate::base::{Entity, List, Map, Set, with_stack};

pub(super) fn can_match(lists: &[&List], taken: &[Entity]) -> bool {
    let mut holders = Map::default();
    (0..lists.len()).all(|list| {
        give_one(
            lists,
            list,
            &mut holders,
            &mut taken.iter().copied().collect(),
        )
    })
}

/// Finds an element for one list, moving other lists on to other elements if need be.
fn give_one(
    lists: &[&List],
    list: usize,
    holders: &mut Map<Entity, usize>,
    tried: &mut Set<Entity>,
) -> bool {
    for element in lists[list].iter() {
        // Only entities must differ between roles.
        let Some(entity) = element.as_entity() else {
            return true;
        };
        let holder = holders.get(&entity).copied();
        if tried.insert(entity)
            && holder.is_none_or(|holder| with_stack(|| give_one(lists, holder, holders, tried)))
        {
            holders.insert(entity, list);
            return true;
        }
    }
    false
}
