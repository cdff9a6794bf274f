//! What a world remembers of its scripts: plays, tags, watches and the saga.

use std::collections::{BTreeMap, BTreeSet};

use super::World;
use super::journal::Undo;
use crate::base::{Entity, Minutes, Name, ScriptId, Text};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct History {
    pub times_played: u64,
    pub last_played: Minutes,
    /// Whether it has run as a `@start` hook.
    pub has_started: bool,
    pub added_tags: Vec<Text>,
    pub removed_tags: Vec<Text>,
    pub memories: Memories,
}

/// What has been seen of a script's `once`, `in turn` and `one of`, by the lines of its outline.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Memories {
    pub uses: BTreeMap<u32, u64>,
    /// The elements for which a `once` response with a `for` has been chosen.
    pub elements: BTreeMap<u32, BTreeSet<Box<str>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Watched {
    Variable(Name),
    Property(Entity, Name),
}

#[derive(Clone, Debug)]
pub(crate) struct SagaLine {
    pub text: Text,
    pub year: u32,
    pub season: Text,
}

impl World {
    #[inline]
    pub fn history(&self, script: ScriptId) -> &History {
        &self.histories[script.index()]
    }

    pub fn history_mut(&mut self, script: ScriptId) -> &mut History {
        if std::mem::replace(
            &mut self.history_epochs[script.index()],
            self.journal.epoch(),
        ) != self.journal.epoch()
        {
            self.journal
                .record(Undo::History(script, self.history(script).clone().into()));
        }
        self.history_writes += 1;
        &mut self.histories[script.index()]
    }

    /// It grows whenever any script's history changes, by undo too.
    pub fn history_revision(&self) -> u64 {
        self.history_writes
    }

    pub fn saga(&self) -> &[SagaLine] {
        &self.saga
    }

    pub fn write_in_saga(&mut self, line: SagaLine) {
        self.saga.push(line);
        self.journal.record(Undo::SagaLine);
    }

    #[inline]
    pub fn watcher(&self, watched: Watched) -> Option<ScriptId> {
        if self.watches.is_empty() {
            None
        } else {
            self.watches.get(&watched).copied()
        }
    }

    pub fn watches(&self) -> impl Iterator<Item = (Watched, ScriptId)> {
        let is_live = |watched: &Watched| !matches!(watched, Watched::Property(entity, _) if !self.is_alive(*entity));
        self.watches
            .iter()
            .filter(move |(watched, _)| is_live(watched))
            .map(|(watched, script)| (*watched, *script))
    }

    pub fn set_watcher(&mut self, watched: Watched, watcher: Option<ScriptId>) {
        if watcher.is_some() {
            let (Watched::Variable(name) | Watched::Property(_, name)) = watched;
            self.settle(name);
        }
        let old = self.put_watch(watched, watcher);
        if old != watcher {
            self.journal.record(Undo::Watch(watched, old));
        }
        if self.watches.len() > 2 * self.watches_kept {
            self.drop_watches_on_the_freed();
        }
    }

    fn drop_watches_on_the_freed(&mut self) {
        self.watches.retain(|watched, _| match watched {
            Watched::Property(entity, _) => self.tables[entity.table as usize].is_kept(entity.row),
            Watched::Variable(_) => true,
        });
        self.watches_kept = self.watches.len();
    }

    pub(super) fn put_watch(
        &mut self,
        watched: Watched,
        watcher: Option<ScriptId>,
    ) -> Option<ScriptId> {
        if let Watched::Variable(name) = watched {
            self.variables.set_watched(name, watcher.is_some());
        }
        match watcher {
            Some(script) => self.watches.insert(watched, script),
            None => self.watches.swap_remove(&watched),
        }
    }
}

impl Memories {
    pub fn is_empty(&self) -> bool {
        self.uses.is_empty() && self.elements.is_empty()
    }

    pub fn uses_of(&self, line: u32) -> u64 {
        self.uses.get(&line).copied().unwrap_or_default()
    }

    pub fn has_element(&self, line: u32, element: &str) -> bool {
        self.elements
            .get(&line)
            .is_some_and(|chosen| chosen.contains(element))
    }

    /// In items and characters.
    pub(super) fn size(&self) -> u64 {
        let elements = self.elements.values().flatten();
        let characters: usize = elements.map(|element| 1 + element.len()).sum();
        (self.uses.len() + characters) as u64
    }
}

impl History {
    /// Whether it holds nothing but memories.
    pub fn is_blank(&self) -> bool {
        self.times_played == 0 && !self.has_started && self.tags().next().is_none()
    }

    pub(super) fn tags(&self) -> impl Iterator<Item = &Text> {
        self.added_tags.iter().chain(&self.removed_tags)
    }

    /// Adds what another script has done.
    pub fn merge(&mut self, other: History) {
        self.times_played += other.times_played;
        self.last_played = self.last_played.max(other.last_played);
        self.has_started |= other.has_started;
        self.added_tags.extend(other.added_tags);
        self.removed_tags.extend(other.removed_tags);
    }
}
