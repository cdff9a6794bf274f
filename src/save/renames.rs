//! The `renamed` declarations that a save has not been through yet.
//!
//! Lines such as `gold to silver` and `silver to copper` may be two updates of one name, or one
//! update of two. A chain is followed, but it ends at a name that was another thing's in the save:
//! one that the save holds, or one that the game still uses and had freed in an earlier line.

use crate::base::{List, Map, Record, Set, Text, Value};
use crate::compile::{Program, Usage};

/// Variables and properties are renamed apart. `None` is for scripts, ids, kinds, types and
/// seasons.
pub(crate) type Namespace = Option<Usage>;

#[derive(Default)]
pub(crate) struct Renames {
    /// In the order written.
    pairs: Map<Text, Text>,
    /// How the game uses each name, if there is anything to rename.
    used: Set<(Namespace, Text)>,
    /// The names that the save has a value for.
    held: Set<(Namespace, Text)>,
}

/// How a save notes each of the game's renamings, so that a name used anew is not renamed again.
pub(super) fn noted(program: &Program) -> impl Iterator<Item = (String, &Text, &Text)> {
    let pairs = program
        .symbols
        .renamed
        .iter()
        .map(|(old, new)| (program.names.text(*old), program.names.text(*new)));
    pairs.map(|(old, new)| (format!("{} to {}", old.folded(), new.folded()), old, new))
}

impl Renames {
    pub fn new(program: &Program, done: &[String]) -> Renames {
        let mut renames = Renames::default();
        for (_, old, new) in noted(program).filter(|(note, ..)| !done.contains(note)) {
            renames.pairs.insert(old.clone(), new.clone());
        }
        if !renames.is_empty() {
            renames.used.extend(
                program
                    .usages()
                    .into_iter()
                    .map(|(usage, name)| (Some(usage), name)),
            );
            renames.used.extend(
                program
                    .script_ids()
                    .map(|id| (None, program.script(id).key.clone())),
            );
            renames.used.extend(
                program
                    .catalogue
                    .types
                    .values()
                    .map(|known| (None, known.name.clone())),
            );
        }
        renames
    }

    /// Those of a new version of a game that an old one did not have.
    #[cfg(feature = "tools")]
    pub fn between(old: &Program, new: &Program) -> Renames {
        Renames::new(new, &noted(old).map(|(note, ..)| note).collect::<Vec<_>>())
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn old_names(&self) -> impl Iterator<Item = &Text> {
        self.pairs.keys()
    }

    /// Notes that the save has a value for a name.
    pub fn hold(&mut self, namespace: Namespace, name: &str) {
        self.held.insert((namespace, name.into()));
    }

    pub fn holds_variable(&self, name: &str) -> bool {
        self.held.contains(&(Some(Usage::Variable), name.into()))
    }

    /// A value that names types of the catalogue, with what they are called now.
    pub fn of_types(&self, value: Value) -> Value {
        match value {
            _ if self.is_empty() => value,
            Value::Text(name) => self.apply(&name).into(),
            Value::List(names) => names
                .iter()
                .map(|name| self.of_types(name.clone()))
                .collect::<List>()
                .into(),
            Value::Record(shares) => shares
                .iter()
                .map(|(name, share)| (self.apply(name).into(), share.clone()))
                .collect::<Record>()
                .into(),
            other => other,
        }
    }

    /// A job's kit, whose slots keep their names.
    pub fn of_kit(&self, kit: Value) -> Value {
        let Value::Record(slots) = &kit else {
            return kit;
        };
        slots
            .iter()
            .map(|(slot, types)| (slot.clone(), self.of_types(types.clone())))
            .collect::<Record>()
            .into()
    }

    /// A name and the keys inside it, as in `exits.north`. Only the name is renamed.
    pub fn of_path(&self, usage: Usage, path: &str) -> Text {
        let (name, inside) = path.split_at(path.find('.').unwrap_or(path.len()));
        format!("{}{inside}", self.of(Some(usage), name)).into()
    }

    /// What a script, an id, a kind, a type or a season is called now.
    pub fn apply<'a>(&'a self, name: &'a str) -> &'a str {
        self.of(None, name)
    }

    /// What a name is called now.
    pub fn of<'a>(&'a self, namespace: Namespace, name: &'a str) -> &'a str {
        self.given_held(namespace, name, |other| {
            self.held.contains(&(namespace, other.into()))
        })
    }

    /// What a name would be called in a save that holds some others.
    pub fn given_held<'a>(
        &'a self,
        namespace: Namespace,
        name: &'a str,
        is_held: impl Fn(&str) -> bool,
    ) -> &'a str {
        if self.is_empty() {
            return name;
        }
        let is_used = |name: &str| self.used.contains(&(namespace, name.into()));
        let new = self.follow_until(name, |next, was_freed| {
            is_held(next) || (was_freed && is_used(next))
        });
        // Renaming `gold` leaves `.gold` alone while the code still has that.
        if namespace.is_some() && is_used(name) && !is_used(new) {
            name
        } else {
            new
        }
    }

    /// Follows a chain as far as a name that was in use beside the first.
    pub fn follow<'a>(&'a self, name: &'a str, was_in_use: impl Fn(&str) -> bool) -> &'a str {
        self.follow_until(name, |next, _| was_in_use(next))
    }

    /// `is_last` is told whether an earlier line has renamed the name that the chain has come to.
    fn follow_until<'a>(
        &'a self,
        mut name: &'a str,
        is_last: impl Fn(&str, bool) -> bool,
    ) -> &'a str {
        let mut followed = Set::default();
        while let Some((line, _, next)) = self.pairs.get_full(&Text::from(name)) {
            followed.insert(line);
            let next_line = self.pairs.get_index_of(next);
            // A circle ends before it has gone round.
            if next_line.is_some_and(|next_line| followed.contains(&next_line)) {
                break;
            }
            name = next;
            if is_last(next, next_line.is_some_and(|next_line| next_line < line)) {
                break;
            }
        }
        name
    }

    /// What some names of one table are called now. One that would fall on another keeps its old
    /// name.
    pub fn of_all<'a>(&'a self, namespace: Namespace, names: &[&'a str]) -> Vec<&'a str> {
        let mut now: Vec<&str> = names.iter().map(|name| self.of(namespace, name)).collect();
        while !self.is_empty()
            && let Some(clashing) = first_clash(names, &now)
        {
            now[clashing] = names[clashing];
        }
        now
    }
}

/// The position of a name that has been renamed to what another is called.
fn first_clash(old: &[&str], now: &[&str]) -> Option<usize> {
    let has_moved = |position: &usize| Text::from(old[*position]) != Text::from(now[*position]);
    let (moved, stayed): (Vec<usize>, Vec<usize>) = (0..old.len()).partition(has_moved);
    let mut taken: Set<Text> = stayed
        .into_iter()
        .map(|position| now[position].into())
        .collect();
    moved
        .into_iter()
        .find(|&position| !taken.insert(now[position].into()))
}
