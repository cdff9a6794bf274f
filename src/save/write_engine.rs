//! Writes the `[engine]` table of a save.

use super::write::{Inline, WorldWriter, quoted};
use super::{UpdateNotes, renames};
use crate::base::{Name, Outcome, ScriptId, Text, Value};
use crate::interpreter::Run;
use crate::world::{Agenda, Task};
use crate::world::{Due, Stream, Watched};

impl WorldWriter<'_> {
    pub fn engine(&mut self, run: &Run, agenda: &Agenda, update_notes: &UpdateNotes) -> Outcome {
        let world = self.world;
        // Every value is written out first, because the parts of deep ones must come before any
        // subtable.
        let queue = self.queue()?;
        let tasks = agenda
            .tasks()
            .map(|task| self.task(task))
            .collect::<Outcome<Vec<_>>>()?;
        let run = self.run_tables(run)?;

        self.header("[engine]");
        self.counters();
        self.spellings(update_notes);
        let mut renamed: Vec<String> = renames::noted(self.program)
            .map(|(note, ..)| note)
            .chain(update_notes.renames.clone())
            .collect();
        renamed.sort();
        renamed.dedup();
        self.array_entry("renamed", renamed.iter().map(|note| quoted(note)).collect());
        let late = super::write_props::late_props(world);
        if !late.is_empty() {
            self.entry("late_props", super::write::array(late));
        }
        self.array_entry("queue", queue);
        self.array_entry("watches", self.watches());
        let saga = world.saga().iter().map(|line| {
            Inline::default()
                .with("year", line.year)
                .with("season", quoted(&line.season))
                .with("text", quoted(&line.text))
        });
        self.array_entry("saga", saga.collect());
        self.array_entry("agenda", tasks);
        let parts = std::mem::take(&mut self.parts);
        self.array_entry("parts", parts);
        self.histories(update_notes);
        self.memories(update_notes);
        if let Some(origin) = &update_notes.origin {
            self.origin(origin);
        }
        self.run(run);
        Ok(())
    }

    fn counters(&mut self) {
        let counters = &self.world.counters;
        self.entry("seed", counters.dice.seed() as i64);
        let rolls = Stream::ALL.into_iter().map(|(stream, key)| {
            (
                key,
                Some(counters.dice.rolls(stream)).filter(|&rolls| rolls > 0),
            )
        });
        self.entry(
            "rolls",
            rolls.fold(Inline::default(), |table, (key, rolls)| {
                table.with_any(key, rolls)
            }),
        );
        self.entry("occasion", counters.runs_and_answers);
        if let Some(ending) = &counters.ending {
            self.entry("ending", quoted(ending));
        }
        if counters.added_time > 0 {
            self.entry("added_minutes", counters.added_time);
        }
        self.last_ids(self.world);
        let was_at = counters
            .players_place
            .filter(|&place| self.world.is_alive(place));
        if was_at != self.world.place_of_player() {
            let place = was_at.map(|place| quoted(&format!("@{}", self.world.id(place))));
            self.entry("player_was_at", place.as_deref().unwrap_or("false"));
        }
    }

    fn histories(&mut self, update_notes: &UpdateNotes) {
        let program = self.program;
        let world = self.world;
        let known = program
            .script_ids()
            .map(|id| (&program.script(id).key, world.history(id)));
        let mut all: Vec<_> = known
            .chain(
                update_notes
                    .histories
                    .iter()
                    .map(|(key, history)| (key, history)),
            )
            .collect();
        all.retain(|(_, history)| !history.is_blank());
        all.sort_by_key(|(key, _)| key.folded());
        if !all.is_empty() {
            self.header("[engine.scripts]");
        }
        for (key, history) in all {
            let tags = |tags: &[Text]| tags.iter().map(|tag| quoted(tag)).collect();
            let has_played = history.times_played > 0;
            let table = Inline::default()
                .with_any("played", has_played.then_some(history.times_played))
                .with_any("last", has_played.then(|| self.moment(history.last_played)))
                .with_any("started", history.has_started.then_some(true))
                .with_array("added_tags", tags(&history.added_tags))
                .with_array("removed_tags", tags(&history.removed_tags));
            self.entry(key, table);
        }
    }

    /// In the order queued.
    fn queue(&mut self) -> Outcome<Vec<Inline>> {
        let mut queue: Vec<_> = self.world.queue().collect();
        queue.sort_by_key(|(ticket, _)| ticket.order);
        let entries = queue.into_iter().map(|(ticket, queued)| {
            let due = if let Due::At(due) = ticket.due {
                Some(self.moment(due))
            } else {
                None
            };
            let table = Inline::default()
                .with("script", self.script(queued.script))
                .with_any("due", due);
            Ok(table.with_array("with", self.named_values(&queued.with)?))
        });
        entries.collect()
    }

    fn watches(&self) -> Vec<String> {
        let is_kept = |(watched, _): &(Watched, ScriptId)| !matches!(watched, Watched::Property(owner, _) if self.forgotten.contains(owner));
        let watches = self
            .world
            .watches()
            .filter(is_kept)
            .map(|(watched, watcher)| {
                let (owner, name) = match watched {
                    Watched::Variable(name) => (None, name),
                    Watched::Property(owner, name) => {
                        (Some(quoted(&format!("@{}", self.world.id(owner)))), name)
                    }
                };
                let table = Inline::default()
                    .with("name", quoted(self.world.spelling(name)))
                    .with_any("of", owner);
                table.with("script", self.script(watcher)).to_string()
            });
        let mut watches: Vec<String> = watches.collect();
        watches.sort();
        watches
    }

    fn task(&mut self, task: &Task) -> Outcome<Inline> {
        let kind = |kind: &str| Inline::default().with("task", quoted(kind));
        Ok(match task {
            Task::Start(script) => kind("start").with("script", self.script(*script)),
            Task::Hook(script) => kind("hook").with("script", self.script(*script)),
            Task::AfterAction(script) => kind("acted").with("script", self.script(*script)),
            Task::Run(script, arguments) => {
                let arguments = arguments
                    .iter()
                    .map(|argument| self.with_value(Inline::default(), argument))
                    .collect::<Outcome<_>>()?;
                kind("run")
                    .with("script", self.script(*script))
                    .with_array("arguments", arguments)
            }
            Task::Assign(text) => kind("assign").with("text", quoted(text)),
            Task::Advance(minutes) => kind("advance").with("minutes", minutes),
            Task::Round => kind("round"),
            Task::DueTriggers => kind("triggers"),
            Task::Draw(scenes) => kind("draw").with("scenes", scenes),
        })
    }

    fn named_values(&mut self, values: &[(Name, Value)]) -> Outcome<Vec<Inline>> {
        let named = values.iter().map(|(name, value)| {
            self.with_value(
                Inline::default().with("name", quoted(self.world.spelling(*name))),
                value,
            )
        });
        named.collect()
    }

    fn with_value(&mut self, table: Inline, value: &Value) -> Outcome<Inline> {
        Ok(table.with_any("value", self.value(value)?))
    }

    fn script(&self, script: ScriptId) -> String {
        quoted(&self.program.script(script).key)
    }
}
