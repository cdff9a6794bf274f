//! Reads and compares properties, fields and positions, in the cases that need no journal, watcher,
//! system or error.

use super::code::{Home, Operand, Path, PathKey, StoredKey, Test};
use super::places::{Places, Read};
use crate::base::{Entity, Name, Record, Text, Value};
use crate::interpreter::systems::Traits;
use crate::syntax::ast::Comparison;
use crate::world::Hint;

/// Lists and texts up to this size are compared without counting it as work.
pub(super) const SMALL: u64 = 128;
/// What following one key counts as, beside an instruction on numbers.
pub(super) const KEY_WORK: i64 = 6;

impl Places<'_> {
    /// What an entity holds for a property that is only stored.
    #[inline(always)]
    pub fn stored(&self, of: Operand, key: &StoredKey) -> Option<&Value> {
        Some(self.entities.stored(self.entity(of)?, key.name, &key.hint))
    }

    #[inline(always)]
    pub fn property(&mut self, to: Operand, of: Operand, key: &StoredKey) -> Read {
        self.put_found(
            to,
            #[inline(always)]
            |places| places.stored(of, key),
        )
    }

    /// An item of a list that is not a temporary.
    #[inline(always)]
    pub fn item(&mut self, to: Operand, list: Operand, position: Operand) -> Read {
        self.put_found(
            to,
            #[inline(always)]
            |places| {
                let Value::List(list) = places.living(list)? else {
                    return None;
                };
                let Value::Whole(position) = *places.get(position) else {
                    return None;
                };
                list.get(usize::try_from(position - 1).ok()?)
            },
        )
    }

    #[inline(never)]
    pub fn path(&mut self, to: Operand, path: &Path) -> Read {
        let read = self.put_found(
            to,
            #[inline(always)]
            |places| places.follow_keys(path.root, &path.keys),
        );
        if path.root.home == Home::Temporary && !matches!(read, Read::Unusual) && path.root != to {
            self.release(path.root);
        }
        self.count_work(KEY_WORK * path.keys.len() as i64);
        read
    }

    #[inline(always)]
    pub fn properties(&mut self, to: Operand, path: &Path) -> Read {
        self.put_found(
            to,
            #[inline(always)]
            |places| places.follow_stored(path),
        )
    }

    /// Whether a path, whose root is not a temporary, leads to a given text.
    #[inline(always)]
    pub fn leads_to(&self, path: &Path, wanted: &Text) -> Option<bool> {
        match self.follow(path)? {
            Value::Text(text) => Some(*text == *wanted),
            Value::Nothing => Some(wanted.is_empty()),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn entity(&self, operand: Operand) -> Option<Entity> {
        self.get(operand)
            .as_entity()
            .filter(|&entity| self.entities.is_alive(entity))
    }

    #[inline(always)]
    fn follow(&self, path: &Path) -> Option<&Value> {
        if path.is_all_stored()
            && let Some(found) = self.follow_stored(path)
        {
            return self.entities.living(found);
        }
        self.follow_any(path)
    }

    /// Follows the stored properties with which a path begins. What it finds may have been destroyed.
    #[inline(always)]
    fn follow_stored(&self, path: &Path) -> Option<&Value> {
        let mut value = self.get(path.root);
        for key in &path.stored {
            let entity = value
                .as_entity()
                .filter(|&entity| self.entities.is_alive(entity))?;
            value = self.entities.stored(entity, key.name, &key.hint);
        }
        Some(value)
    }

    #[inline(never)]
    fn follow_any(&self, path: &Path) -> Option<&Value> {
        self.follow_keys(path.root, &path.keys)
    }

    #[inline(always)]
    pub fn follow_keys(&self, root: Operand, keys: &[PathKey]) -> Option<&Value> {
        let mut value = self.living(root)?;
        for key in keys {
            value = self.read(value, key)?;
        }
        Some(value)
    }

    #[inline(always)]
    pub fn read<'v>(&'v self, owner: &'v Value, key: &PathKey) -> Option<&'v Value> {
        let found = match (key, owner) {
            (
                PathKey::Named {
                    name, traits, hint, ..
                },
                &Value::Entity(entity),
            ) if traits.is_stored() => self.entities.stored(entity, *name, hint),
            (PathKey::Named { text, .. }, Value::Record(record)) => {
                record.at(record.index_of(text))
            }
            (PathKey::Computed { key, .. }, Value::Record(record)) => {
                record.at(self.field_for(record, self.living(*key)?)?)
            }
            _ => self.read_other(owner, key)?,
        };
        self.entities.living(found)
    }

    #[inline(never)]
    fn read_other<'v>(&'v self, owner: &'v Value, key: &PathKey) -> Option<&'v Value> {
        match owner {
            Value::List(list) => Some(list.get(self.position(key)?).unwrap_or(&Value::Nothing)),
            Value::Entity(entity) => self.own_property(*entity, key),
            _ => None,
        }
    }

    #[inline(always)]
    fn own_property(&self, entity: Entity, key: &PathKey) -> Option<&Value> {
        let (name, traits, hint) = self.property_of_key(key)?;
        let own = self.entities.stored(entity, name, hint);
        let is_own = traits.is_stored() || (traits.is_own_if_set() && !own.is_nothing());
        is_own.then_some(own)
    }

    #[inline(always)]
    pub fn property_of_key<'k>(&self, key: &'k PathKey) -> Option<(Name, Traits, &'k Hint)> {
        match key {
            PathKey::Named {
                name, traits, hint, ..
            } => Some((*name, *traits, hint)),
            PathKey::Computed { key, hint } => {
                let name = self.entities.name_of(self.get(*key).as_text()?)?;
                Some((name, self.rules.traits(name), hint))
            }
        }
    }

    /// Where a record has a key. The inner `None` if it has no such field.
    #[inline(always)]
    pub fn field(&self, record: &Record, key: &PathKey) -> Option<Option<usize>> {
        match key {
            PathKey::Named { text, .. } => Some(record.index_of(text)),
            PathKey::Computed { key, .. } => self.field_for(record, self.living(*key)?),
        }
    }

    #[inline(always)]
    fn field_for(&self, record: &Record, key: &Value) -> Option<Option<usize>> {
        match key {
            Value::Text(text) => Some(record.index_of(text)),
            Value::Entity(entity) => Some(record.search(self.entities.id(*entity)?)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn position(&self, key: &PathKey) -> Option<usize> {
        match key {
            PathKey::Computed { key, .. } if let Value::Whole(position) = self.get(*key) => {
                usize::try_from(position - 1).ok()
            }
            _ => None,
        }
    }

    #[inline(never)]
    pub fn test(&mut self, test: &Test) -> Option<bool> {
        let holds = self.holds(test)?;
        self.release(test.sides[0].root);
        self.release(test.sides[1].root);
        // It may have looked through a short list.
        self.count_work(if test.comparison == Comparison::In {
            20
        } else {
            10
        });
        Some(holds)
    }

    #[inline(always)]
    fn holds(&self, test: &Test) -> Option<bool> {
        let left = self.follow(&test.sides[0])?;
        let right = self.follow(&test.sides[1])?;
        if test.comparison == Comparison::In {
            return self.contains(right, left);
        }
        let are_equal = match (left, right) {
            (Value::Text(left), Value::Text(right)) if right.characters() as u64 <= SMALL => {
                *left == *right
            }
            (Value::Entity(left), Value::Entity(right)) => left == right,
            (Value::Whole(left), Value::Whole(right)) => left == right,
            _ if right.size() <= SMALL => left.equals(right),
            _ => return None,
        };
        Some(are_equal == (test.comparison == Comparison::Equal))
    }

    fn contains(&self, whole: &Value, part: &Value) -> Option<bool> {
        match (whole, part) {
            (Value::Record(record), _) => Some(self.field_for(record, part)?.is_some()),
            _ if whole.size() > SMALL => None,
            (Value::List(list), Value::Entity(wanted)) => {
                Some(list.iter().any(|item| item.as_entity() == Some(*wanted)))
            }
            (Value::List(list), Value::Whole(wanted)) => Some(list.iter().any(|item| match item {
                Value::Whole(whole) => whole == wanted,
                other => other.equals(part),
            })),
            (Value::List(list), _) => Some(list.iter().any(|item| item.equals(part))),
            _ => None,
        }
    }
}
