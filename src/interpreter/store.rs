//! The world as everything outside the interpreter sees it.
//!
//! A `Store` reads as a `World`, but it keeps the world's setters to itself. So a system can give a
//! variable or a property a value only through the machine, which runs the watcher first, or while
//! nobody can yet be watching: in `create_with`, or through an `Opening`. What a `Store` does pass
//! on is nothing that a script can watch.

use std::ops::Deref;
use std::sync::Arc;

use crate::base::{Calendar, Entity, List, Minutes, Name, Names, Outcome, ScriptId, Text, Value};
use crate::world::{Dice, Due, History, Id, Mark, Queued, Ticket, World};

pub(crate) struct Store<'a> {
    pub(super) unwatched: &'a mut World,
}

/// A world that is being opened, in which no script has run.
pub(crate) struct Opening<'a>(Store<'a>);

/// For the bookkeeping that a system does both on opening and in play.
pub(crate) trait Bookkeeper {
    fn world(&self) -> &World;

    /// Sets a property. Its watcher hears of it, but no system follows it up.
    fn keep(&mut self, entity: Entity, name: Name, value: Value) -> Outcome;

    /// Its id is the first of `stem/1`, `stem/2` and so on that the world has never had.
    fn create_numbered(&mut self, kind: Name, stem: &str, properties: &[(Name, Value)]) -> Entity;
}

impl<'a> Opening<'a> {
    pub fn new(world: &'a mut World) -> Opening<'a> {
        Opening(Store { unwatched: world })
    }
}

impl Bookkeeper for Opening<'_> {
    fn world(&self) -> &World {
        &self.0
    }

    fn keep(&mut self, entity: Entity, name: Name, value: Value) -> Outcome {
        self.0.unwatched.set_property(entity, name, value);
        Ok(())
    }

    fn create_numbered(&mut self, kind: Name, stem: &str, properties: &[(Name, Value)]) -> Entity {
        let id = self.0.unwatched.next_numbered(stem);
        self.0.create_with(kind, Some(Id::Named(id)), properties)
    }
}

impl Deref for Store<'_> {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        self.unwatched
    }
}

impl Store<'_> {
    /// Makes an entity and gives it its first properties. A named id must be free.
    pub fn create_with(
        &mut self,
        kind: Name,
        id: Option<Id>,
        properties: &[(Name, Value)],
    ) -> Entity {
        let entity = self.unwatched.create(kind, id);
        for (name, value) in properties {
            self.unwatched.set_property(entity, *name, value.clone());
        }
        entity
    }

    pub fn destroy(&mut self, entity: Entity) {
        self.unwatched.destroy(entity);
    }

    pub fn revive(&mut self, entity: Entity) {
        self.unwatched.revive(entity);
    }

    pub fn all(&mut self, kind: Name) -> (Arc<List>, usize) {
        self.unwatched.all(kind)
    }

    #[inline]
    pub fn dice(&mut self) -> &mut Dice {
        &mut self.unwatched.counters.dice
    }

    pub fn set_clock(&mut self, now: Minutes) {
        self.unwatched.counters.now = now;
    }

    /// Asks for more time to pass once the present run or command is over.
    pub fn add_time(&mut self, minutes: Minutes, calendar: &Calendar) -> Outcome {
        let counters = &mut self.unwatched.counters;
        let added = counters.added_time.saturating_add(minutes);
        calendar.after(counters.now, added)?;
        counters.added_time = added;
        Ok(())
    }

    /// Takes what `advance` has asked for.
    pub fn take_added_time(&mut self) -> Minutes {
        std::mem::take(&mut self.unwatched.counters.added_time)
    }

    /// Counts a run, an answer or an action, each of which varies the wording.
    pub fn count_turn(&mut self) {
        self.unwatched.counters.runs_and_answers += 1;
    }

    /// Notes where the player is, and returns where that was last noted.
    pub fn swap_players_place(&mut self, place: Option<Entity>) -> Option<Entity> {
        std::mem::replace(&mut self.unwatched.counters.players_place, place)
    }

    pub fn intern(&mut self, spelling: &str) -> Name {
        self.unwatched.intern(spelling)
    }

    pub fn intern_text(&mut self, text: &Text) -> Name {
        self.unwatched.intern_text(text)
    }

    pub fn add_names<T>(&mut self, add: impl FnOnce(&mut Names) -> T) -> T {
        self.unwatched.add_names(add)
    }

    pub fn mark(&mut self) -> Mark {
        self.unwatched.mark()
    }

    pub fn go_back_to(&mut self, mark: &Mark) {
        self.unwatched.go_back_to(mark);
    }

    pub fn forget_before(&mut self, mark: Option<&Mark>) {
        self.unwatched.forget_before(mark);
    }

    pub fn history_mut(&mut self, script: ScriptId) -> &mut History {
        self.unwatched.history_mut(script)
    }

    pub fn enqueue(&mut self, due: Due, queued: Queued) {
        self.unwatched.enqueue(due, queued);
    }

    pub fn enqueue_at(&mut self, ticket: Ticket, queued: Queued) {
        self.unwatched.enqueue_at(ticket, queued);
    }

    pub fn dequeue(&mut self, ticket: Ticket) -> Option<Queued> {
        self.unwatched.dequeue(ticket)
    }

    pub fn explore(&mut self, hexes: impl IntoIterator<Item = u32>) {
        self.unwatched.explore(hexes);
    }

    pub fn observe(&mut self, name: Name) {
        self.unwatched.observe(name);
    }

    pub fn take_changed(&mut self) -> Option<Name> {
        self.unwatched.take_changed()
    }
}
